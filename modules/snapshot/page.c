#include "page.h"

#include <rekindle/os.h>

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { WORD_BYTES = 4, LINE_WORDS = LINE_BYTES / WORD_BYTES };

typedef uint64_t lines_fn(const uint8_t *shadow, const uint8_t *now);
typedef unsigned words_fn(const uint8_t *shadow, const uint8_t *now);

// Finding a page's changed lines first, without a branch, keeps the scan as fast as memory.
RKN_INLINE uint8_t *differ_with(lines_fn *changed_lines, words_fn *changed_words, uint8_t *out,
                                uint8_t *shadow, const uint8_t *now, uint32_t index, size_t count) {
    for (; count > 0; count--, index++, shadow += PAGE_BYTES, now += PAGE_BYTES) {
        page_header header = {.index = index, .lines = changed_lines(shadow, now)};
        if (!header.lines) continue;
        uint8_t *body = out + sizeof header, *end = body;
        for (uint64_t lines = header.lines; lines; lines &= lines - 1) {
            size_t at = (size_t)__builtin_ctzll(lines) * LINE_BYTES;
            unsigned words = changed_words(shadow + at, now + at);
            memcpy(end, &(uint16_t){(uint16_t)words}, sizeof(uint16_t));
            end += sizeof(uint16_t);
            for (; words; words &= words - 1, end += WORD_BYTES)
                memcpy(end, now + at + (size_t)__builtin_ctz(words) * WORD_BYTES, WORD_BYTES);
            memcpy(shadow + at, now + at, LINE_BYTES);
        }
        header.size = (uint32_t)(end - body);
        if (header.size >= PAGE_BYTES) {
            header = (page_header){.index = index, .size = PAGE_BYTES};
            memcpy(body, now, PAGE_BYTES);
        }
        memcpy(out, &header, sizeof header);
        out = body + header.size;
    }
    return out;
}

RKN_INLINE uint64_t portable_lines(const uint8_t *shadow, const uint8_t *now) {
    uint64_t lines = 0;
    for (size_t line = 0; line < PAGE_LINES; line++) {
        uint64_t a[LINE_BYTES / 8], b[LINE_BYTES / 8], changed = 0;
        memcpy(a, shadow + line * LINE_BYTES, LINE_BYTES);
        memcpy(b, now + line * LINE_BYTES, LINE_BYTES);
        for (size_t i = 0; i < RKN_COUNT(a); i++) changed |= a[i] ^ b[i];
        lines |= (uint64_t)(changed != 0) << line;
    }
    return lines;
}

RKN_INLINE unsigned portable_words(const uint8_t *shadow, const uint8_t *now) {
    unsigned words = 0;
    for (size_t i = 0; i < LINE_WORDS; i++)
        words |= (unsigned)(memcmp(shadow + i * WORD_BYTES, now + i * WORD_BYTES, WORD_BYTES) != 0) << i;
    return words;
}

uint8_t *page_differ_portable(uint8_t *out, uint8_t *shadow, const uint8_t *now, uint32_t index,
                              size_t count) {
    return differ_with(portable_lines, portable_words, out, shadow, now, index, count);
}

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

AVX2 RKN_INLINE __m256i equal_words(const uint8_t *shadow, const uint8_t *now) {
    return _mm256_cmpeq_epi32(_mm256_loadu_si256((const void *)shadow),
                              _mm256_loadu_si256((const void *)now));
}

AVX2 RKN_INLINE __m256i equal_line(const uint8_t *shadow, const uint8_t *now, size_t line) {
    size_t at = line * LINE_BYTES;
    return _mm256_and_si256(equal_words(shadow + at, now + at), equal_words(shadow + at + 32, now + at + 32));
}

// Eight lines at a time. Each round of packing halves the bytes that stand for a line, and only all ones,
// which means equal, stays all ones.
AVX2 RKN_INLINE uint64_t avx2_lines(const uint8_t *shadow, const uint8_t *now) {
    uint64_t equal = 0;
    for (size_t line = 0; line < PAGE_LINES; line += 8) {
        __m256i ab = _mm256_packs_epi32(equal_line(shadow, now, line), equal_line(shadow, now, line + 1));
        __m256i cd = _mm256_packs_epi32(equal_line(shadow, now, line + 2), equal_line(shadow, now, line + 3));
        __m256i ef = _mm256_packs_epi32(equal_line(shadow, now, line + 4), equal_line(shadow, now, line + 5));
        __m256i gh = _mm256_packs_epi32(equal_line(shadow, now, line + 6), equal_line(shadow, now, line + 7));
        __m256i first = _mm256_packs_epi16(ab, cd), second = _mm256_packs_epi16(ef, gh);
        __m256i halves = _mm256_and_si256(_mm256_permute2x128_si256(first, second, 0x20),
                                          _mm256_permute2x128_si256(first, second, 0x31));
        __m256i whole = _mm256_cmpeq_epi32(halves, _mm256_set1_epi32(-1));
        equal |= (uint64_t)(unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(whole)) << line;
    }
    return ~equal;
}

AVX2 RKN_INLINE unsigned avx2_words(const uint8_t *shadow, const uint8_t *now) {
    unsigned low = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(equal_words(shadow, now)));
    unsigned high = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(equal_words(shadow + 32, now + 32)));
    return (low | high << 8) ^ 0xffffU;
}

AVX2 static uint8_t *differ_avx2(uint8_t *out, uint8_t *shadow, const uint8_t *now, uint32_t index,
                                 size_t count) {
    return differ_with(avx2_lines, avx2_words, out, shadow, now, index, count);
}

#endif

page_differ *page_fastest_differ(void) {
#ifdef __x86_64__
    rkn_cpu_info cpu;
    rkn_os_cpu(&cpu);
    if (cpu.has_avx2) return differ_avx2;
#endif
    return page_differ_portable;
}

bool bytes_are_zero(const void *bytes, size_t size) {
    const uint8_t *first = bytes;
    return size == 0 || (*first == 0 && memcmp(first, first + 1, size - 1) == 0);
}

uint8_t *page_write_whole(uint8_t *out, const uint8_t *page, uint32_t index) {
    if (bytes_are_zero(page, PAGE_BYTES)) return out;
    page_header header = {.index = index, .size = PAGE_BYTES};
    memcpy(out, &header, sizeof header);
    memcpy(out + sizeof header, page, PAGE_BYTES);
    return out + sizeof header + PAGE_BYTES;
}

static unsigned take_word_mask(const uint8_t **body) {
    uint16_t words;
    memcpy(&words, *body, sizeof words);
    *body += sizeof words;
    return words;
}

static const uint8_t *apply_line(const uint8_t *body, uint8_t *line) {
    for (unsigned words = take_word_mask(&body); words; words &= words - 1, body += WORD_BYTES)
        memcpy(line + (size_t)__builtin_ctz(words) * WORD_BYTES, body, WORD_BYTES);
    return body;
}

void page_apply(const page_header *header, const uint8_t *body, uint8_t *page) {
    if (!header->lines) memcpy(page, body, PAGE_BYTES);
    for (uint64_t lines = header->lines; lines; lines &= lines - 1)
        body = apply_line(body, page + (size_t)__builtin_ctzll(lines) * LINE_BYTES);
}

void page_peek(const page_header *header, const uint8_t *body, size_t offset, uint8_t *bytes, size_t size) {
    uint8_t page[PAGE_BYTES];
    memcpy(page + offset, header->lines ? bytes : body + offset, size);
    for (uint64_t lines = header->lines; lines; lines &= lines - 1) {
        size_t at = (size_t)__builtin_ctzll(lines) * LINE_BYTES;
        if (at >= offset + size) break;
        if (at + LINE_BYTES > offset) {
            body = apply_line(body, page + at);
        } else {
            size_t words = (size_t)__builtin_popcount(take_word_mask(&body));
            body += words * WORD_BYTES;
        }
    }
    memcpy(bytes, page + offset, size);
}
