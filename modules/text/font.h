// Fonts as the rest of the module sees them: loaded or built in, and chained to their fallbacks.
#pragma once

#include "typeface.h"

#include <rekindle/text.h>
#include <rekindle/world.h>

enum { FACE_COUNT = RKN_FACE_PIXEL + 1, ASCII = 128, MAX_FALLBACKS = 16, KERNING_MEMO_SIZE = 1024 };

typedef struct {
    uint16_t glyph, advance;
} font_character;

typedef struct {
    uint32_t pair;
    int32_t adjustment;
} kerned_pair;

typedef struct {
    typeface face;
    uint16_t serial; // Tells its glyphs from all others in the cache. Never 0 once it is in use.
    font_character ascii[ASCII];
    kerned_pair kerning_memo[KERNING_MEMO_SIZE];
} font;

typedef struct {
    font built_in[FACE_COUNT]; // Each is opened when it is first used.
    rkn_block *fallbacks;
    uint16_t last_serial;
} font_library;

// The fonts that one call draws from, in order. Only the first is looked up until a character needs more.
typedef struct {
    font *fonts[2 * MAX_FALLBACKS + 3];
    size_t count;
    rkn_font named;
    rkn_face face;
    bool complete;
} font_chain;

bool fonts_start(void);
void fonts_resume(void);
void fonts_stop(void);

rkn_font font_load(const char *path);
bool font_add_fallback(rkn_font to, rkn_font fallback);
bool font_has(rkn_font named, uint32_t codepoint);

void font_chain_begin(font_chain *chain, rkn_font named, uint32_t face);

// The first font that has the character, with its glyph; or NULL.
font *font_chain_find(font_chain *chain, uint32_t codepoint, uint32_t *glyph);

int32_t font_kerning(font *from, uint32_t left, uint32_t right);
