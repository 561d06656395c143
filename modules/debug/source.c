// A few lines of a source file, coloured as C.
#include "state.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 16 << 20, TAB_WIDTH = 4, GUTTER = 48 };

static void copy_line(char *line, const char *text, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < size && length + TAB_WIDTH < EXCERPT_COLUMNS; i++) {
        if (text[i] != '\t' && text[i] != '\r') line[length++] = text[i];
        for (size_t spaces = text[i] == '\t' ? TAB_WIDTH - length % TAB_WIDTH : 0; spaces > 0; spaces--)
            line[length++] = ' ';
    }
    line[length] = 0;
}

// Past a tab or a wide character, compilers count columns in different ways.
static bool is_certain(const char *text, size_t size, uint32_t column) {
    for (size_t i = 0; i < size && i < column; i++)
        if (text[i] == '\t' || (uint8_t)text[i] >= 0x80) return false;
    return true;
}

void source_read(source_excerpt *excerpt, const char *path, uint32_t line, uint32_t column) {
    *excerpt =
        (source_excerpt){.first = line > EXCERPT_LINES / 2 ? line - EXCERPT_LINES / 2 : 1, .line = line};
    rkn_buffer file = {0};
    const char *text = line && rkn_os_read_all(path, MAX_SOURCE_BYTES, &file) ? rkn_buffer_text(&file) : "";
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    for (uint32_t number = 1; *text && excerpt->count < EXCERPT_LINES; number++) {
        size_t size = strcspn(text, "\n");
        if (number >= excerpt->first) copy_line(excerpt->lines[excerpt->count++], text, size);
        if (number == line && is_certain(text, size, column)) excerpt->column = column;
        text += size + (text[size] == '\n');
    }
    rkn_buffer_free(&file);
}

static bool is_word_character(char c) { return isalnum((uint8_t)c) || c == '_' || (uint8_t)c >= 0x80; }

static bool is_keyword(const char *word, size_t length) {
    return strstr(
        " bool break case char const continue default do double else enum false float for goto if int long "
        "NULL return short sizeof static struct switch true typedef union unsigned void while ",
        rkn_text_format(" %.*s ", (int)length, word));
}

static size_t next_token(const char *text, rkn_color *color) {
    size_t length = 1;
    *color = COLOR_SOFT;
    if (strncmp(text, "//", 2) == 0) {
        *color = COLOR_DIM;
        length = strlen(text);
    } else if (*text == '"' || *text == '\'') {
        *color = COLOR_GREEN;
        while (text[length] && text[length] != *text)
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        length += text[length] != 0;
    } else if (is_word_character(*text) || *text == '#') {
        while (is_word_character(text[length])) length++;
        *color = isdigit((uint8_t)*text)                    ? COLOR_ACCENT
                 : *text == '#' || is_keyword(text, length) ? COLOR_PURPLE
                 : text[length] == '('                      ? COLOR_BLUE
                                                            : COLOR_TEXT;
    }
    return length;
}

static void paint_code(rkn_rect row, const char *line, uint32_t column) {
    rkn_text_desc whole = text_style(FONT_CODE, line);
    for (size_t at = 0, length; line[at]; at += length) {
        rkn_color color;
        length = next_token(line + at, &color);
        float left = rkn_text_caret(&whole, at).x, width = rkn_text_caret(&whole, at + length).x - left;
        paint_text(rkn_rect_at(row.x + left, row.y, width + 1, row.h), FONT_CODE, color,
                   rkn_text_format("%.*s", (int)length, line + at));
        bool is_blamed = column > at && (column <= at + length || !line[at + length]);
        if (is_blamed) paint_fill(rkn_rect_at(row.x + left, row.y + row.h - 2, width, 2), COLOR_RED);
    }
}

void source_paint(const source_excerpt *excerpt, rkn_rect rect) {
    paint_round(rect, 6, 0x0b0c10ffU);
    rect = inset(rect, 0, PADDING / 2.0F);
    rkn_draw_push_clip(rect);
    for (uint32_t i = 0; i < excerpt->count; i++) {
        rkn_rect row = cut_top(&rect, CODE_ROW);
        bool is_blamed = excerpt->first + i == excerpt->line;
        if (is_blamed) paint_fill(row, rkn_color_fade(COLOR_RED, 0.16F));
        paint_text_right(cut_left(&row, GUTTER - 8), FONT_CODE, is_blamed ? COLOR_RED : COLOR_DIM,
                         number_text(excerpt->first + i));
        cut_left(&row, 14);
        paint_code(row, excerpt->lines[i], is_blamed ? excerpt->column : 0);
    }
    rkn_draw_pop();
}
