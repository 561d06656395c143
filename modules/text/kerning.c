// Pair kerning, from the "kern" feature of the GPOS table or else the old kern table. stb_truetype's own
// reader checks no bounds and misses the extension lookups in which large fonts keep their pairs.
#include "typeface.h"

enum { KERN_TAG = 0x6b65726e, PAIR_LOOKUP = 2, EXTENSION_LOOKUP = 9, X_ADVANCE = 4, MAX_SUBTABLES = 256 };

#define NOT_COVERED SIZE_MAX

static void add_lookup(typeface *face, span lookup) {
    for (size_t i = 0; i < face->kerning_lookup_count; i++)
        if (face->kerning_lookups[i].data == lookup.data) return;
    if (lookup.size && face->kerning_lookup_count < TYPEFACE_MAX_KERNING_LOOKUPS)
        face->kerning_lookups[face->kerning_lookup_count++] = lookup;
}

void kerning_open(typeface *face, span gpos, span kern) {
    span features = span_follow(gpos, 6), lookups = span_follow(gpos, 8);
    for (size_t i = 0; i < span_u16(features, 0); i++) {
        if (span_u32(features, 2 + 6 * i) != KERN_TAG) continue;
        span feature = span_follow(features, 6 + 6 * i);
        for (size_t j = 0; j < span_u16(feature, 2) && j < TYPEFACE_MAX_KERNING_LOOKUPS; j++)
            add_lookup(face, span_follow(lookups, 2 + 2 * (size_t)span_u16(feature, 4 + 2 * j)));
    }
    bool plain_horizontal_pairs = span_u16(kern, 0) == 0 && span_u16(kern, 8) == 1;
    if (!face->kerning_lookup_count && plain_horizontal_pairs)
        face->kern_pairs = span_part(kern, 18, 6 * (size_t)span_u16(kern, 10));
}

// Coverage and class tables share a form: sorted ranges of first glyph, last glyph and value.
static span find_range(span table, uint32_t glyph) {
    size_t count = span_u16(table, 2), index = span_search(span_from(table, 6), count, 6, 2, glyph);
    span range = span_part(table, 4 + 6 * index, index < count ? 6 : 0);
    return span_u16(range, 0) <= glyph ? range : (span){NULL, 0};
}

static size_t coverage_index(span coverage, uint32_t glyph) {
    if (span_u16(coverage, 0) == 2) {
        span range = find_range(coverage, glyph);
        return range.size ? span_u16(range, 4) + glyph - span_u16(range, 0) : NOT_COVERED;
    }
    size_t count = span_u16(coverage, 2), index = span_search(span_from(coverage, 4), count, 2, 2, glyph);
    return index < count && span_u16(coverage, 4 + 2 * index) == glyph ? index : NOT_COVERED;
}

static size_t class_of(span classes, uint32_t glyph) {
    if (span_u16(classes, 0) == 2) return span_u16(find_range(classes, glyph), 4);
    size_t index = glyph - span_u16(classes, 2);
    return index < span_u16(classes, 4) ? span_u16(classes, 6 + 2 * index) : 0;
}

static size_t values_size(uint32_t format) { return 2 * (size_t)__builtin_popcount(format & 0xff); }

// Whether the subtable has the pair; if so, adds its adjustment.
static bool apply_pairs(span pairs, uint32_t left, uint32_t right, int32_t *total) {
    size_t covered = coverage_index(span_follow(pairs, 2), left);
    if (covered == NOT_COVERED) return false;
    uint32_t format = span_u16(pairs, 4);
    size_t size = values_size(format) + values_size(span_u16(pairs, 6));
    span values;
    if (span_u16(pairs, 0) == 1) {
        span set = span_follow(pairs, 10 + 2 * covered);
        size_t count = span_u16(set, 0), index = span_search(span_from(set, 2), count, 2 + size, 2, right);
        if (index == count || span_u16(set, 2 + index * (2 + size)) != right) return false;
        values = span_from(set, 4 + index * (2 + size));
    } else {
        size_t row = class_of(span_follow(pairs, 8), left), column = class_of(span_follow(pairs, 10), right);
        if (row >= span_u16(pairs, 12) || column >= span_u16(pairs, 14)) return false;
        values = span_from(pairs, 16 + (row * span_u16(pairs, 14) + column) * size);
    }
    if (format & X_ADVANCE) *total += span_i16(values, values_size(format & (X_ADVANCE - 1)));
    return true;
}

// Whether any of its subtables has the pair.
static bool apply_lookup(span lookup, uint32_t left, uint32_t right, int32_t *total) {
    for (size_t i = 0; i < span_u16(lookup, 4) && i < MAX_SUBTABLES; i++) {
        span subtable = span_follow(lookup, 6 + 2 * i);
        uint32_t type = span_u16(lookup, 0);
        if (type == EXTENSION_LOOKUP) {
            type = span_u16(subtable, 2);
            subtable = span_from(subtable, span_u32(subtable, 4));
        }
        if (type == PAIR_LOOKUP && apply_pairs(subtable, left, right, total)) return true;
    }
    return false;
}

int32_t kerning_between(const typeface *face, uint32_t left, uint32_t right) {
    // The lookups of all scripts are pooled here, and they often repeat a pair: the first to move it decides.
    int32_t adjustment = 0;
    for (size_t i = 0; i < face->kerning_lookup_count; i++)
        if (apply_lookup(face->kerning_lookups[i], left, right, &adjustment) && adjustment) return adjustment;

    uint32_t pair = left << 16 | right;
    size_t at = 6 * span_search(face->kern_pairs, face->kern_pairs.size / 6, 6, 4, pair);
    return span_u32(face->kern_pairs, at) == pair ? span_i16(face->kern_pairs, at + 4) : 0;
}
