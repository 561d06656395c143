// Checks TrueType outlines before stb_truetype sees them, since it trusts every offset and count.
#include "typeface.h"

#include <rekindle/log.h>

enum { HEADER_SIZE = 10, MAX_NESTING = 8, MAX_PARTS = 128, MAX_POINTS = 16384 };

enum { X_IS_BYTE = 2, Y_IS_BYTE = 4, REPEATS = 8, X_IS_SAME = 16, Y_IS_SAME = 32 };
enum {
    WORD_ARGUMENTS = 1,
    PLACED_BY_OFFSET = 2,
    ONE_SCALE = 8,
    MORE_PARTS = 32,
    TWO_SCALES = 64,
    MATRIX = 128
};

typedef struct {
    size_t points, parts;
    bool placed_by_points; // Legal but very rare, and stb_truetype would misread it.
} survey;

static size_t glyph_offset(const typeface *face, size_t glyph) {
    return face->long_offsets ? span_u32(face->loca, 4 * glyph) : 2 * (size_t)span_u16(face->loca, 2 * glyph);
}

static size_t coordinate_size(uint32_t flags, uint32_t is_byte, uint32_t is_same) {
    if (flags & is_byte) return 1;
    return flags & is_same ? 0 : 2;
}

static bool survey_contours(span glyph, size_t contours, survey *found) {
    size_t points = 0, at = HEADER_SIZE;
    for (size_t i = 0; i < contours; i++, at += 2) {
        if (span_u16(glyph, at) < points) return false;
        points = span_u16(glyph, at) + 1;
    }
    found->points += points;
    if (found->points > MAX_POINTS) return false;
    at += 2 + span_u16(glyph, at); // Hints.

    size_t coordinates = 0;
    for (size_t done = 0; done < points && at <= glyph.size;) {
        uint32_t flags = span_u8(glyph, at++);
        size_t run = 1 + (flags & REPEATS ? span_u8(glyph, at++) : 0);
        if (run > points - done) run = points - done;
        coordinates += run * (coordinate_size(flags, X_IS_BYTE, X_IS_SAME) +
                              coordinate_size(flags, Y_IS_BYTE, Y_IS_SAME));
        done += run;
    }
    return span_holds(glyph, at, coordinates);
}

static size_t part_size(uint32_t flags) {
    size_t size = flags & WORD_ARGUMENTS ? 8 : 6;
    if (flags & ONE_SCALE) return size + 2;
    if (flags & TWO_SCALES) return size + 4;
    return flags & MATRIX ? size + 8 : size;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_NESTING deep.
static bool survey_glyph(const typeface *face, uint32_t index, unsigned depth, survey *found) {
    if (index >= face->glyph_count || depth > MAX_NESTING) return false;
    size_t begin = glyph_offset(face, index), end = glyph_offset(face, (size_t)index + 1);
    if (begin == end) return true;
    span glyph = span_part(face->glyf, begin, end - begin);
    if (glyph.size < HEADER_SIZE) return false;
    int32_t contours = span_i16(glyph, 0);
    if (contours >= 0) return contours == 0 || survey_contours(glyph, (size_t)contours, found);

    uint32_t flags = MORE_PARTS;
    for (size_t at = HEADER_SIZE; flags & MORE_PARTS; at += part_size(flags)) {
        flags = span_u16(glyph, at);
        if (!(flags & PLACED_BY_OFFSET)) found->placed_by_points = true;
        if (++found->parts > MAX_PARTS || !span_holds(glyph, at, part_size(flags))) return false;
        if (!survey_glyph(face, span_u16(glyph, at + 2), depth + 1, found)) return false;
    }
    return true;
}

bool truetype_check(const typeface *face) {
    if (!span_holds(face->loca, 0, ((size_t)face->glyph_count + 1) * (face->long_offsets ? 4 : 2)))
        return rkn_fail("its \"loca\" table is too short for its glyphs");
    for (uint32_t glyph = 0; glyph < face->glyph_count; glyph++)
        if (!survey_glyph(face, glyph, 0, &(survey){0}))
            return rkn_fail("glyph %u is damaged or too complex", glyph);
    return true;
}

bool truetype_can_draw(const typeface *face, uint32_t glyph) {
    survey found = {0};
    return survey_glyph(face, glyph, 0, &found) && !found.placed_by_points;
}
