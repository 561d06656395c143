#pragma once

#include "font.h"
#include "glyphs.h"

typedef struct {
    font_library fonts;
    glyph_cache glyphs;
    bool drew_too_early;
} text_state;

extern text_state *state;
