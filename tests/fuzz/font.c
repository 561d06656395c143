// Font files. The reader is linked in, so that every glyph of an accepted font is drawn, not only those that
// some text happens to use.
//
// Seeds: tests/fixtures/fonts/*
#include "../../modules/text/raster.h"
#include "fuzz.h"

enum { MAX_GLYPHS = 16 };

// A zero checksum is not checked. Otherwise no mutation would reach what lies behind it.
static void clear_checksums(uint8_t *file, size_t size) {
    size_t tables = span_u16((span){file, size}, 4);
    for (size_t at = 16; tables > 0 && at + 4 <= size; at += 16, tables--) memset(file + at, 0, 4);
}

static void use_font(const typeface *face) {
    static const uint32_t characters[] = {0, ' ', 'A', 'B', 0xe7, 0x4e1c, 0xffff, 0x1f600};
    for (size_t i = 0; i < RKN_COUNT(characters); i++)
        if (typeface_glyph(face, characters[i]) >= face->glyph_count) abort();
    for (uint32_t glyph = 1; glyph < face->glyph_count && glyph < MAX_GLYPHS; glyph++) {
        if (face->outlines == OUTLINES_TRUETYPE && !truetype_can_draw(face, glyph)) continue;
        typeface_advance(face, glyph);
        kerning_between(face, glyph, glyph % 2 + 1);
        rkn_scratch scratch = rkn_scratch_begin();
        raster_request request = {face, glyph, glyph % 3 ? 9 : 70, 0.25F, (float)(glyph % 2), glyph % 4 == 2};
        raster_glyph(&request, scratch.arena, &(glyph_mask){0});
        rkn_scratch_end(scratch);
    }
}

static void start(void) { engine_start(NULL); }

static void try_input(const uint8_t *data, size_t size) {
    uint8_t *file = malloc(size);
    if (!file) return;
    clear_checksums(memcpy(file, data, size), size);
    typeface face;
    if (typeface_open(&face, file, size)) use_font(&face);
    free(file);
}
