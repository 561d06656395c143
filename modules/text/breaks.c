#include "breaks.h"

#include <uchar.h>

enum { ZERO_WIDTH_SPACE = 0x200b };

static bool is_among(uint32_t character, const char32_t *set) {
    while (*set && *set != character) set++;
    return *set != 0;
}

// Chinese, Japanese and emoji, which are written without spaces. Korean has spaces.
static bool is_ideographic(uint32_t character) {
    static const uint32_t ranges[][2] = {{0x2e80, 0x312f},  {0x3190, 0xa4cf}, {0xf900, 0xfaff},
                                         {0xfe30, 0xfe4f},  {0xff00, 0xff9f}, {0x1f000, 0x1faff},
                                         {0x20000, 0x3ffff}};
    for (size_t i = 0; i < RKN_COUNT(ranges) && character >= ranges[i][0]; i++)
        if (character <= ranges[i][1]) return true;
    return false;
}

static bool cannot_begin_line(uint32_t character) {
    return is_among(character,
                    U"!%),.:;?]}»’”…‥、。〉》」』】〕〗〙〟々〻ゝゞヽヾ・ー〜！％），．：；？］｝～｡｣､･ｰ"
                    U"ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ");
}

static bool cannot_end_line(uint32_t character) {
    return is_among(character, U"$([{£¥«‘“〈《「『【〔〖〘〝＄（［｛｢￡￥");
}

static bool is_glue(uint32_t character) { return is_among(character, U"\u00a0\u200d\u202f\u2060"); }

bool may_break_between(uint32_t before, uint32_t after) {
    if (is_breaking_space(after)) return false;
    if (is_breaking_space(before) || before == ZERO_WIDTH_SPACE) return true;
    bool after_dash = is_among(before, U"-‐–—") && after != before && !(after >= '0' && after <= '9');
    if (!after_dash && !is_ideographic(before) && !is_ideographic(after)) return false;
    return !cannot_begin_line(after) && !cannot_end_line(before) && !is_glue(before) && !is_glue(after);
}
