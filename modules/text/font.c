#include "pixel_face.h"
#include "state.h"

#include <rekindle/asset_loader.h>
#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <string.h>

#define EMBED(name, file)                                                                           \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" GO_FONTS "/" file "\"\n" #name "_end:\n" \
            ".popsection");                                                                         \
    extern __attribute__((visibility("hidden"))) const uint8_t name[],                              \
        name##_end[] // NOLINT(*-macro-parentheses)

EMBED(go_regular, "Go-Regular.ttf");
EMBED(go_bold, "Go-Bold.ttf");
EMBED(go_mono, "Go-Mono.ttf");

typedef struct {
    rkn_font font, fallback;
} font_fallback;

static void index_ascii(font *opened) {
    for (uint32_t character = ' '; character <= '~'; character++) {
        uint32_t glyph = typeface_glyph(&opened->face, character);
        opened->ascii[character] =
            (font_character){(uint16_t)glyph, (uint16_t)typeface_advance(&opened->face, glyph)};
    }
}

static void assign_serial(font *opened) {
    if (++state->fonts.last_serial == 0) state->fonts.last_serial = 1;
    opened->serial = state->fonts.last_serial;
}

static font *built_in(rkn_face face) {
    static const uint8_t *const files[][2] = {[RKN_FACE_REGULAR] = {go_regular, go_regular_end},
                                              [RKN_FACE_BOLD] = {go_bold, go_bold_end},
                                              [RKN_FACE_MONO] = {go_mono, go_mono_end}};
    font *wanted = &state->fonts.built_in[face];
    if (wanted->serial) return wanted;
    if (face == RKN_FACE_PIXEL) {
        wanted->face = pixel_face();
    } else if (!typeface_open(&wanted->face, files[face][0],
                              (uintptr_t)files[face][1] - (uintptr_t)files[face][0])) {
        rkn_log_error("the engine was built with a damaged Go font: %s", rkn_error());
        wanted->face = pixel_face();
    }
    index_ascii(wanted);
    assign_serial(wanted);
    return wanted;
}

// The asset is a font, followed by its file.

static void *decode(rkn_load *load, const char *path) {
    rkn_bytes file = rkn_load_read(load, NULL);
    font *loaded = file.data ? rkn_alloc(sizeof *loaded + file.size) : NULL;
    if (!loaded) return NULL;
    if (!typeface_open(&loaded->face, memcpy(loaded + 1, file.data, file.size), file.size)) {
        (void)rkn_fail("%s: cannot use this font: %s", path, rkn_error());
        rkn_free(loaded);
        return NULL;
    }
    index_ascii(loaded);
    rkn_load_describe(load, sizeof *loaded + file.size,
                      &(rkn_asset_facts){.count = loaded->face.glyph_count});
    return loaded;
}

static rkn_finish finish(rkn_asset asset, void *loaded) {
    (void)asset;
    assign_serial(loaded);
    return RKN_FINISH_DONE;
}

static void unload(rkn_asset asset, void *loaded) {
    (void)asset;
    glyphs_forget(((font *)loaded)->serial);
    rkn_free(loaded);
}

bool fonts_start(void) {
    state->fonts.fallbacks =
        rkn_world_block(.name = "text.fallbacks", .type = RKN_TYPE(font_fallback), .max_bytes = 1 << 20);
    return state->fonts.fallbacks != NULL;
}

void fonts_resume(void) {
    if (!rkn_asset_register(.kind = "font", .extensions = "ttf, otf, ttc, otc", .handle = RKN_TYPE(rkn_font),
                            .decode = decode, .finish = finish, .unload = unload))
        rkn_log_error("fonts cannot be loaded: %s", rkn_error());
}

void fonts_stop(void) { rkn_asset_unregister("font"); }

rkn_font font_load(const char *path) {
    return (rkn_font){rkn_asset_request(.path = path, .kind = "font").id};
}

// Fallbacks

static bool add_fallback(rkn_font to, rkn_font fallback) {
    if (!rkn_loop_in_step()) return rkn_fail("it changes the world, so call it in init, tick or ui");
    if (!fallback.id) return rkn_fail("the fallback is a null font");
    rkn_block *block = state->fonts.fallbacks;
    font_fallback *links = block->items;
    size_t siblings = 0;
    for (size_t i = 0; i < block->count; i++) {
        if (links[i].font.id != to.id) continue;
        if (links[i].fallback.id == fallback.id) return true;
        siblings++;
    }
    if (siblings >= MAX_FALLBACKS) return rkn_fail("a font can have at most %d fallbacks", MAX_FALLBACKS);
    if (!rkn_block_resize(block, block->count + 1)) return false;
    ((font_fallback *)block->items)[block->count - 1] = (font_fallback){to, fallback};
    return true;
}

bool font_add_fallback(rkn_font to, rkn_font fallback) {
    if (add_fallback(to, fallback)) return true;
    rkn_log_error("rkn_font_add_fallback: %s", rkn_error());
    return false;
}

static void append(font_chain *chain, font *next) {
    if (next && chain->count < RKN_COUNT(chain->fonts)) chain->fonts[chain->count++] = next;
}

static void append_fallbacks(font_chain *chain, rkn_font of) {
    const font_fallback *links = state->fonts.fallbacks->items;
    for (size_t i = 0; i < state->fonts.fallbacks->count; i++)
        if (links[i].font.id == of.id) append(chain, rkn_asset_data(links[i].fallback));
}

void font_chain_begin(font_chain *chain, rkn_font named, uint32_t face) {
    chain->named = named;
    chain->face = face < FACE_COUNT ? (rkn_face)face : RKN_FACE_REGULAR;
    chain->complete = false;
    font *loaded = named.id ? rkn_asset_data(named) : NULL;
    chain->fonts[0] = loaded ? loaded : built_in(chain->face);
    chain->count = 1;
}

static bool complete(font_chain *chain) {
    if (chain->complete) return false;
    if (chain->named.id) {
        append_fallbacks(chain, chain->named);
        append(chain, built_in(chain->face));
    }
    append_fallbacks(chain, (rkn_font){0});
    append(chain, built_in(RKN_FACE_REGULAR));
    return chain->complete = true;
}

font *font_chain_find(font_chain *chain, uint32_t codepoint, uint32_t *glyph) {
    for (size_t i = 0; i < chain->count || complete(chain); i++) {
        *glyph = typeface_glyph(&chain->fonts[i]->face, codepoint);
        if (*glyph) return chain->fonts[i];
    }
    return NULL;
}

bool font_has(rkn_font named, uint32_t codepoint) {
    const font *asked = named.id ? rkn_asset_data(named) : built_in(RKN_FACE_REGULAR);
    return asked && typeface_glyph(&asked->face, codepoint);
}

int32_t font_kerning(font *from, uint32_t left, uint32_t right) {
    uint32_t pair = left << 16 | right;
    kerned_pair *memo = &from->kerning_memo[(left * 37 + right) % KERNING_MEMO_SIZE];
    if (memo->pair != pair) {
        memo->pair = pair;
        memo->adjustment = kerning_between(&from->face, left, right);
    }
    return memo->adjustment;
}
