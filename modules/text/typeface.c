// Opens a font file: its table directory, checksums, metrics and character map.
#include "typeface.h"

#include "outline.h"
#include "pixel_face.h"

#include <rekindle/log.h>
#include <string.h>

typedef struct {
    span head, hhea, maxp, hmtx, cmap, loca, glyf, cff, gpos, kern;
} tables;

static const struct {
    char tag[5];
    size_t member;
    size_t least_size; // Zero: optional.
} wanted_tables[] = {
    {"head", offsetof(tables, head), 54}, {"hhea", offsetof(tables, hhea), 36},
    {"maxp", offsetof(tables, maxp), 6},  {"hmtx", offsetof(tables, hmtx), 4},
    {"cmap", offsetof(tables, cmap), 12}, {"loca", offsetof(tables, loca), 0},
    {"glyf", offsetof(tables, glyf), 0},  {"CFF ", offsetof(tables, cff), 0},
    {"GPOS", offsetof(tables, gpos), 0},  {"kern", offsetof(tables, kern), 0},
};

static bool has_tag(span from, size_t at, const char *tag) {
    return span_holds(from, at, 4) && memcmp(from.data + at, tag, 4) == 0;
}

static bool checksum_agrees(span table, bool is_head, uint32_t expected) {
    if (expected == 0) return true; // Some tools leave them out.
    uint32_t sum = 0;
    for (size_t at = 0; at < table.size; at += 4) sum += span_u32(table, at);
    // The head holds the whole file's checksum, which most tools leave out of the head's own.
    return sum == expected || (is_head && sum - span_u32(table, 8) == expected);
}

static bool find_directory(span file, span *directory) {
    if (has_tag(file, 0, "wOFF") || has_tag(file, 0, "wOF2"))
        return rkn_fail("it is a compressed web font; convert it to .ttf or .otf");
    *directory = has_tag(file, 0, "ttcf") ? span_from(file, span_u32(file, 12)) : file;
    if (span_u32(*directory, 0) != 0x10000 && !has_tag(*directory, 0, "OTTO") &&
        !has_tag(*directory, 0, "true"))
        return rkn_fail("it is not a TrueType or OpenType font");
    size_t count = span_u16(*directory, 4);
    if (!span_holds(*directory, 12, count * 16)) return rkn_fail("it is cut short in its list of tables");
    *directory = span_part(*directory, 12, count * 16);
    for (size_t at = 0; at < directory->size; at += 16) {
        size_t offset = span_u32(*directory, at + 8), size = span_u32(*directory, at + 12);
        if (size && !span_holds(file, offset, size))
            return rkn_fail("it is cut short: it has %zu bytes, and a table ends at %zu", file.size,
                            offset + size);
    }
    return true;
}

static bool find_tables(span file, tables *found) {
    span directory;
    if (!find_directory(file, &directory)) return false;
    for (size_t i = 0; i < RKN_COUNT(wanted_tables); i++) {
        const char *tag = wanted_tables[i].tag;
        size_t at = 0;
        while (at < directory.size && !has_tag(directory, at, tag)) at += 16;
        span table = span_part(file, span_u32(directory, at + 8), span_u32(directory, at + 12));
        if (table.size < wanted_tables[i].least_size)
            return rkn_fail("its \"%s\" table is missing or too short", tag);
        if (!checksum_agrees(table, i == 0, span_u32(directory, at + 4)))
            return rkn_fail("its \"%s\" table is damaged: the checksum is wrong", tag);
        memcpy((char *)found + wanted_tables[i].member, &table, sizeof table);
    }
    return true;
}

// The character map

static int rate_encoding(uint32_t platform, uint32_t encoding, uint32_t format) {
    if (format != 0 && format != 4 && format != 6 && format != 12) return 0;
    if (platform == 0 || (platform == 3 && (encoding == 1 || encoding == 10))) return format == 12 ? 3 : 2;
    return platform == 3 && encoding == 0;
}

static bool choose_cmap(typeface *face, span cmap) {
    int best = 0;
    for (size_t i = 0, at = 4; i < span_u16(cmap, 2) && span_holds(cmap, at, 8); i++, at += 8) {
        span subtable = span_from(cmap, span_u32(cmap, at + 4));
        int rating = rate_encoding(span_u16(cmap, at), span_u16(cmap, at + 2), span_u16(subtable, 0));
        if (rating <= best || !subtable.size) continue;
        best = rating;
        face->cmap = subtable;
    }
    face->is_symbol_font = best == 1;
    return best > 0 || rkn_fail("it has no Unicode character map");
}

static uint32_t map_segments(span cmap, uint32_t codepoint) {
    size_t column = span_u16(cmap, 6);
    size_t row = 2 * span_search(span_from(cmap, 14), column / 2, 2, 2, codepoint);
    uint32_t first = span_u16(cmap, 16 + column + row), delta = span_u16(cmap, 16 + 2 * column + row);
    if (row >= column || codepoint < first) return 0;
    size_t list_at = 16 + 3 * column + row, list = span_u16(cmap, list_at);
    if (!list) return (codepoint + delta) & 0xffff;
    uint32_t glyph = span_u16(cmap, list_at + list + 2 * (size_t)(codepoint - first));
    return glyph ? (glyph + delta) & 0xffff : 0;
}

static uint32_t map_groups(span cmap, uint32_t codepoint) {
    size_t count = span_u32(cmap, 12);
    size_t group = span_search(span_from(cmap, 20), count, 12, 4, codepoint);
    uint32_t first = span_u32(cmap, 16 + group * 12);
    return group < count && codepoint >= first ? span_u32(cmap, 24 + group * 12) + codepoint - first : 0;
}

static uint32_t map_character(span cmap, uint32_t codepoint) {
    uint32_t format = span_u16(cmap, 0);
    if (format == 4) return map_segments(cmap, codepoint);
    if (format == 12) return map_groups(cmap, codepoint);
    if (format == 0) return codepoint < 256 ? span_u8(cmap, 6 + (size_t)codepoint) : 0;
    size_t index = codepoint - span_u16(cmap, 6);
    return index < span_u16(cmap, 8) ? span_u16(cmap, 10 + 2 * index) : 0;
}

uint32_t typeface_glyph(const typeface *face, uint32_t codepoint) {
    if (face->outlines == OUTLINES_PIXELS) return pixel_face_glyph(codepoint);
    uint32_t glyph = map_character(face->cmap, codepoint);
    if (!glyph && face->is_symbol_font && codepoint < 256)
        glyph = map_character(face->cmap, 0xf000 + codepoint);
    if (glyph >= face->glyph_count) return 0;
    return face->outlines == OUTLINES_CFF || truetype_can_draw(face, glyph) ? glyph : 0;
}

int32_t typeface_advance(const typeface *face, uint32_t glyph) {
    if (face->outlines == OUTLINES_PIXELS) return pixel_face_advance(glyph);
    size_t entry = glyph < face->advance_count ? glyph : face->advance_count - 1;
    return (int32_t)span_u16(face->hmtx, 4 * entry);
}

// Opening

static bool read_metrics(typeface *face, const tables *found) {
    face->em = (int32_t)span_u16(found->head, 18);
    face->long_offsets = span_u16(found->head, 50) != 0;
    face->glyph_count = span_u16(found->maxp, 4);
    face->advance_count = span_u16(found->hhea, 34);
    face->ascent = span_i16(found->hhea, 4);
    face->descent = span_i16(found->hhea, 6);
    face->line_gap = span_i16(found->hhea, 8) > 0 ? span_i16(found->hhea, 8) : 0;
    if (face->descent < 0) face->descent = -face->descent; // It should be, but not every font agrees.
    if (face->ascent <= 0) face->ascent = face->em;
    if (face->em < 16 || face->em > 16384)
        return rkn_fail("it has %d units to the em, where 16 to 16384 are allowed", face->em);
    if (!face->glyph_count) return rkn_fail("it has no glyphs");
    if (!face->advance_count || !span_holds(face->hmtx, 0, 4 * (size_t)face->advance_count))
        return rkn_fail("its \"hmtx\" table is too short for its glyphs");
    return true;
}

static int32_t height_of(const typeface *face, char letter) {
    uint32_t glyph = typeface_glyph(face, (uint32_t)letter);
    return glyph ? outline_top(face, glyph) : 0;
}

bool typeface_open(typeface *face, const uint8_t *data, size_t size) {
    if (size > TYPEFACE_MAX_BYTES) return rkn_fail("it is larger than %d MiB", TYPEFACE_MAX_BYTES >> 20);
    span file = {data, size};
    tables found = {0};
    if (!find_tables(file, &found)) return false;
    if (!found.glyf.size && !found.cff.size)
        return rkn_fail("it has no TrueType or CFF outlines; bitmap and CFF2 fonts are not supported");

    *face = (typeface){.file = file,
                       .hmtx = found.hmtx,
                       .loca = found.loca,
                       .glyf = found.glyf,
                       .cff = found.cff,
                       .outlines = found.glyf.size ? OUTLINES_TRUETYPE : OUTLINES_CFF};
    if (!read_metrics(face, &found) || !choose_cmap(face, found.cmap)) return false;
    if (!(face->outlines == OUTLINES_CFF ? outline_check_cff(face) : truetype_check(face))) return false;
    kerning_open(face, found.gpos, found.kern);
    face->x_height = height_of(face, 'z');
    face->cap_height = height_of(face, 'H');
    return true;
}
