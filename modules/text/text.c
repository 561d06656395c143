// The text module. typeface.c reads font files, layout.c sets lines, raster.c and glyphs.c make and keep the
// pictures of glyphs, and paint.c hands them to draw.h.
#include "layout.h"
#include "state.h"

#include <rekindle/module.h>
#include <stdarg.h>
#include <stdio.h>

RKN_STATE(text_state, state);

RKN_PRINTF(1, 2) static const char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : rkn_frame_alloc((size_t)length + 1);
    if (!text) return "";
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static void read_settings(void) { state->glyphs.budget = (size_t)rkn_config_int("text.cache"); }

static bool start(void) {
    read_settings();
    return fonts_start();
}

static void stop(void) {
    fonts_stop();
    glyphs_stop();
}

static const rkn_text_api table = {
    .draw = text_draw,
    .measure = text_measure,
    .caret = text_caret,
    .offset_at = text_offset_at,
    .format = format_text,
    .font_load = font_load,
    .font_add_fallback = font_add_fallback,
    .font_has = font_has,
};

RKN_MODULE("text", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_TEXT_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 0, glyphs_trim}, {RKN_PHASE_CONFIG_CHANGED, 0, read_settings}),
           RKN_SETTINGS({.key = "text.cache",
                         .fallback = "16M",
                         .kind = RKN_SETTING_BYTES,
                         .help = "Texture memory for glyphs, beyond which those not in use are dropped."}),
           .start = start, .resume = fonts_resume, .stop = stop);
