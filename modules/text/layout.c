#include "layout.h"

#include "breaks.h"
#include "raster.h"

#include <string.h>
#include <utf8proc.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, FIRST_MARK = 0x300, SPACES_IN_TAB = 4 };

static float snapped(const layout *text, float length) {
    return text->pixelated ? floorf(length + 0.5F) : length;
}

void layout_begin(layout *text, const rkn_text_desc *desc) {
    const char *bytes = desc->text ? desc->text : "";
    const char *zero = desc->length == RKN_TEXT_WHOLE ? strchr(bytes, 0) : memchr(bytes, 0, desc->length);
    text->desc = desc;
    text->text = (const uint8_t *)bytes;
    text->length = zero ? (size_t)(zero - bytes) : desc->length;
    text->paragraph_begin = text->paragraph_next = 0;
    font_chain_begin(&text->chain, desc->font, desc->face);

    const typeface *face = &text->chain.fonts[0]->face;
    text->size = desc->size > 0 && isfinite(desc->size) ? desc->size : 0;
    text->scale = text->size / (float)face->em;
    text->pixelated = desc->pixelated || face->outlines == OUTLINES_PIXELS;
    text->plain = !text->pixelated && !kerning_exists(face) && desc->letter_spacing == 0;
    text->ascent = snapped(text, (float)face->ascent * text->scale);
    text->descent = snapped(text, (float)face->descent * text->scale);
    float natural = text->ascent + text->descent + (float)face->line_gap * text->scale;
    text->line_height = snapped(text, natural * desc->line_spacing);
}

// Characters

// A malformed sequence reads as one replacement character.
static uint32_t decode(const layout *text, size_t *at) {
    utf8proc_int32_t character;
    utf8proc_ssize_t size =
        utf8proc_iterate(text->text + *at, (utf8proc_ssize_t)(text->length - *at), &character);
    if (size > 0) {
        *at += (size_t)size;
        return (uint32_t)character;
    }
    do ++*at;
    while (*at < text->length && (text->text[*at] & 0xc0) == 0x80);
    return REPLACEMENT_CHARACTER;
}

static bool is_mark(uint32_t character) {
    return character >= FIRST_MARK && utf8proc_category((utf8proc_int32_t)character) == UTF8PROC_CATEGORY_MN;
}

static bool is_invisible(uint32_t character) {
    const utf8proc_property_t *property = utf8proc_get_property((utf8proc_int32_t)character);
    return property->category == UTF8PROC_CATEGORY_CC || property->ignorable;
}

// Some systems store "ç" as "c" and a cedilla. Fonts are far more likely to have the whole letter.
static uint32_t take_accents(layout *text, uint32_t letter, size_t *at) {
    for (size_t next = *at; next < text->length && text->text[next] >= ASCII; *at = next) {
        utf8proc_int32_t pair[] = {(utf8proc_int32_t)letter, (utf8proc_int32_t)decode(text, &next)};
        uint32_t glyph;
        if (!is_mark((uint32_t)pair[1]) ||
            utf8proc_normalize_utf32(pair, 2, UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1 ||
            !font_chain_find(&text->chain, (uint32_t)pair[0], &glyph))
            break;
        letter = (uint32_t)pair[0];
    }
    return letter;
}

static float advance_of(const layout *text, const font *from, uint32_t glyph) {
    if (glyph == MISSING_GLYPH) return snapped(text, text->size * MISSING_GLYPH_ADVANCE);
    return snapped(text, (float)typeface_advance(&from->face, glyph) * (text->size / (float)from->face.em));
}

static float next_tab_stop(layout *text, float x) {
    uint32_t glyph;
    const font *from = font_chain_find(&text->chain, ' ', &glyph);
    float tab = SPACES_IN_TAB * advance_of(text, from, glyph);
    return tab > 0 ? (floorf(x / tab + 0.001F) + 1) * tab : x;
}

// Leaves `from` NULL for a space that no font has, and the glyph missing.
static void choose_glyph(pen *nib, layout *text) {
    font *first = text->chain.fonts[0];
    nib->glyph = nib->character < ASCII ? first->ascii[nib->character].glyph : MISSING_GLYPH;
    nib->from = nib->glyph ? first : font_chain_find(&text->chain, nib->character, &nib->glyph);
    if (!nib->from && utf8proc_category((utf8proc_int32_t)nib->character) != UTF8PROC_CATEGORY_ZS)
        nib->from = first;
}

pen pen_passed(pen last, layout *text) {
    pen nib = last;
    nib.character = decode(text, &nib.at);
    nib.x = nib.end;
    if (is_invisible(nib.character)) {
        nib.from = NULL;
        nib.takes_room = nib.character == '\t';
        if (nib.takes_room) nib.end = next_tab_stop(text, nib.end);
        return nib;
    }
    nib.character = take_accents(text, nib.character, &nib.at);
    choose_glyph(&nib, text);
    float advance = advance_of(text, nib.from, nib.glyph);
    nib.takes_room = advance > 0;
    if (nib.takes_room && nib.has_begun) nib.x += snapped(text, text->desc->letter_spacing);
    if (nib.glyph && last.glyph && nib.from == last.from && kerning_exists(&nib.from->face))
        nib.x += snapped(text, (float)font_kerning(nib.from, last.glyph, nib.glyph) *
                                   (text->size / (float)nib.from->face.em));
    nib.end = nib.x + advance;
    nib.has_begun = true;
    return nib;
}

// Lines

static line wrap(layout *text, line whole) {
    float limit = text->desc->wrap + 0.01F; // Text fits the width that it was measured to have.
    line at_break = {0};
    size_t ink_end = whole.begin; // After the last character that is not a space.
    uint32_t before = 0;
    pen nib = {.at = whole.begin};
    while (nib.at < whole.end) {
        size_t at = nib.at;
        bool follows_something = nib.end > 0;
        pen_pass(&nib, text);
        bool is_ink = nib.takes_room && !is_breaking_space(nib.character);
        line up_to_here = {whole.begin, ink_end, at};
        if (is_ink && ink_end > whole.begin && may_break_between(before, nib.character))
            at_break = up_to_here;
        // A word that is too long for any line is cut where it overflows.
        if (is_ink && follows_something && nib.end > limit) return at_break.next ? at_break : up_to_here;
        if (is_ink || (!nib.takes_room && at == ink_end)) ink_end = nib.at;
        // The dash of "-x" belongs to its word, and an accent to its letter.
        if (nib.character == '-' && (!before || is_breaking_space(before)))
            before = 'x';
        else if (!is_mark(nib.character))
            before = nib.character;
    }
    if (nib.end > limit) whole.end = ink_end;
    return whole;
}

line layout_line(layout *text, size_t begin) {
    // Wrapping looks no further than it needs, so a long paragraph is searched for its end only once.
    if (begin < text->paragraph_begin || begin >= text->paragraph_next) {
        const uint8_t *newline = memchr(text->text + begin, '\n', text->length - begin);
        text->paragraph_begin = begin;
        text->paragraph_next = (newline ? (size_t)(newline - text->text) : text->length) + 1;
    }
    line whole = {begin, text->paragraph_next - 1, text->paragraph_next};
    if (whole.end > begin && text->text[whole.end - 1] == '\r') whole.end--;
    return text->desc->wrap > 0 ? wrap(text, whole) : whole;
}

float layout_width(layout *text, line row) {
    pen nib = {.at = row.begin};
    while (nib.at < row.end) pen_pass(&nib, text);
    return nib.end;
}

float layout_left(layout *text, line row) {
    if (text->desc->align == RKN_ALIGN_CENTER) return snapped(text, -layout_width(text, row) / 2);
    return text->desc->align == RKN_ALIGN_RIGHT ? -layout_width(text, row) : 0;
}

float layout_height(const layout *text, size_t lines) {
    return text->ascent + text->descent + (float)(lines - 1) * text->line_height;
}

float layout_top(layout *text) {
    uint32_t valign = text->desc->valign;
    if (valign == RKN_VALIGN_BASELINE) return -text->ascent;
    if (valign != RKN_VALIGN_MIDDLE && valign != RKN_VALIGN_BOTTOM) return 0;
    size_t lines = 0;
    for (size_t at = 0; at <= text->length; at = layout_line(text, at).next) lines++;
    return valign == RKN_VALIGN_BOTTOM ? -layout_height(text, lines)
                                       : snapped(text, -layout_height(text, lines) / 2);
}
