// Writes a font whose every length is known: 1000 units to the em, 800 above the baseline and 200
// below. Its two letters are the same solid square, 500 units a side, standing at the pen.
#pragma once

#include "engine.h"

#include <string.h>

typedef enum { NO_KERNING, KERN_TABLE, GPOS_PAIRS, GPOS_CLASSES_IN_EXTENSION } kerning_form;

typedef struct {
    uint16_t first; // The first letter; the second follows it.
    uint16_t advance;
    kerning_form kerning; // Moves the second letter 100 units closer to the first.
    bool is_cff;
    bool is_endless; // A TrueType letter contains itself; a CFF one makes 20^9 calls.
} font_recipe;

typedef struct {
    uint8_t bytes[1024];
    size_t size, tables;
} made_font;

enum { MADE_TABLES = 8, MINUS_100 = 0x10000 - 100, MINUS_200 = 0x10000 - 200, MINUS_500 = 0x10000 - 500 };

static inline void put_big_endian(uint8_t *to, size_t size, uint32_t value) {
    for (size_t i = 0; i < size; i++) to[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

static inline void add_words(made_font *font, const char *tag, const uint32_t *words, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        put_big_endian(font->bytes + font->size + 2 * i, 2, words[i]);
        sum += i % 2 ? words[i] : words[i] << 16;
    }
    uint8_t *entry = font->bytes + 12 + 16 * font->tables++;
    memcpy(entry, tag, 4);
    put_big_endian(entry + 4, 4, sum);
    put_big_endian(entry + 8, 4, (uint32_t)font->size);
    put_big_endian(entry + 12, 4, (uint32_t)(2 * count));
    put_big_endian(font->bytes + 4, 2, (uint32_t)font->tables);
    font->size += (count + 1) / 2 * 4;
}

#define ADD_TABLE(font, tag, ...) \
    add_words(font, tag, (const uint32_t[]){__VA_ARGS__}, RKN_COUNT(((const uint32_t[]){__VA_ARGS__})))

#define SQUARE 1, 0, 0, 500, 500, 3, 0, 0x0101, 0x0101, 0, 0, 500, 0, 0, 500, 0, MINUS_500
#define ONE_KERN_LOOKUP 1, 0, 0, 10, 24, 1, 0x6b65, 0x726e, 8, 0, 1, 0, 1, 4

static inline void add_kerning(made_font *font, kerning_form form) {
    if (form == KERN_TABLE) ADD_TABLE(font, "kern", 0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, MINUS_100);
    if (form == GPOS_PAIRS)
        ADD_TABLE(font, "GPOS", ONE_KERN_LOOKUP, 2, 0, 1, 8, 1, 12, 5, 0, 1, 18, 1, 1, 1, 1, 2, 7, MINUS_100);
    if (form == GPOS_CLASSES_IN_EXTENSION)
        ADD_TABLE(font, "GPOS", ONE_KERN_LOOKUP, 9, 0, 1, 8, 1, 2, 0, 8, 2, 24, 4, 0, 34, 42, 2, 2, 0, 0, 0,
                  MINUS_100, 2, 1, 1, 1, 0, 1, 1, 1, 1, 2, 1, 2, 2, 1);
}

typedef struct {
    uint8_t bytes[512];
    size_t size;
} cff_table;

static inline void add_index(cff_table *table, const char *const *items, size_t count) {
    put_big_endian(table->bytes + table->size, 3, (uint32_t)count << 8 | 2);
    uint8_t *offsets = table->bytes + table->size + 3, *data = offsets + 2 * (count + 1);
    size_t size = 0;
    for (size_t i = 0; i <= count; i++) {
        put_big_endian(offsets + 2 * i, 2, (uint32_t)size + 1);
        for (const char *each = i < count ? items[i] : ""; *each; each++) data[size++] = (uint8_t)*each;
    }
    table->size = (size_t)(data - table->bytes) + size;
}

static inline void add_cff(made_font *font, bool is_endless) {
    enum { SUBROUTINES = 10, CALLS = 20, NUMBER_OF_FIRST = 32, CALL_GLOBAL = 29, RETURN = 11 };
    char code[SUBROUTINES][2 * CALLS + 2] = {[SUBROUTINES - 1] =
                                                 "\x8b\x8b\x15\xf8\x88\xf8\x88\xfc\x88\x06\x0b"};
    const char *subroutines[SUBROUTINES] = {[SUBROUTINES - 1] = code[SUBROUTINES - 1]};
    for (int i = 0; i < SUBROUTINES - 1; i++) {
        char *next = code[i];
        for (int call = 0; call < (is_endless ? CALLS : 1); call++) {
            *next++ = (char)(NUMBER_OF_FIRST + i + 1);
            *next++ = CALL_GLOBAL;
        }
        *next = RETURN;
        subroutines[i] = code[i];
    }
    // The header, a name, a dictionary that says where the glyphs are, and no strings.
    cff_table table = {{1, 0, 4, 1, 0, 1, 1, 1, 2, 'A', 0, 1, 1, 1, 5, 28, 0, 0, 17, 0, 0}, 21};
    add_index(&table, subroutines, SUBROUTINES);
    put_big_endian(table.bytes + 16, 2, (uint32_t)table.size);
    add_index(&table, (const char *[]){"\x0e", "\x20\x1d\x0e", "\x20\x1d\x0e"}, 3);
    uint32_t words[sizeof table.bytes / 2];
    for (size_t i = 0; i < RKN_COUNT(words); i++)
        words[i] = (uint32_t)table.bytes[2 * i] << 8 | table.bytes[2 * i + 1];
    add_words(font, "CFF ", words, (table.size + 1) / 2);
}

static inline made_font make_font(font_recipe recipe) {
    made_font font = {.bytes = {0, 1}, .size = 12 + 16 * MADE_TABLES};
    uint32_t first = recipe.first;
    ADD_TABLE(&font, "head", [0] = 1, [9] = 1000, [26] = 0);
    ADD_TABLE(&font, "hhea", 1, 0, 800, MINUS_200, [17] = 1);
    ADD_TABLE(&font, "maxp", 0, 0x5000, 3);
    ADD_TABLE(&font, "hmtx", recipe.advance, 0, 0, 0);
    ADD_TABLE(&font, "cmap", 0, 1, 3, 1, 0, 12, 4, 32, 0, 4, 4, 1, 0, first + 1, 0xffff, 0, first, 0xffff,
              0x10001 - first, 1, 0, 0);
    add_kerning(&font, recipe.kerning);
    if (recipe.is_cff) {
        add_cff(&font, recipe.is_endless);
        return font;
    }
    ADD_TABLE(&font, "loca", 0, 0, 17, 34);
    if (recipe.is_endless)
        ADD_TABLE(&font, "glyf", SQUARE, 0xffff, 0, 0, 500, 500, 2, 2, [33] = 0);
    else
        ADD_TABLE(&font, "glyf", SQUARE, SQUARE);
    return font;
}

static inline void write_font(const char *name, font_recipe recipe) {
    made_font font = make_font(recipe);
    engine_write(name, font.bytes, font.size);
}

// 'A' and 'B', each 6 pixels wide at size 10.
#define SQUARES ((font_recipe){.first = 'A', .advance = 600})
