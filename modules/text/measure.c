// Questions about where text would go.
#include "layout.h"

void text_measure(const rkn_text_desc *desc, size_t size, rkn_text_metrics *metrics, size_t metrics_size) {
    RKN_READ_DESC(rkn_text_desc, desc, size, RKN_TEXT_DEFAULTS);
    layout text;
    layout_begin(&text, desc);
    rkn_text_metrics found = {.line_height = text.line_height, .ascent = text.ascent};
    line widest = {0};
    for (line row = {0}; row.next <= text.length; found.lines++) {
        row = layout_line(&text, row.next);
        float width = layout_width(&text, row);
        if (width <= found.bounds.w) continue;
        found.bounds.w = width;
        widest = row;
    }
    found.bounds.x = desc->pos.x + layout_left(&text, widest);
    found.bounds.y = desc->pos.y + layout_top(&text);
    found.bounds.h = layout_height(&text, found.lines);
    RKN_WRITE_OUT(metrics, metrics_size, found);
}

rkn_rect text_caret(const rkn_text_desc *desc, size_t size, size_t offset) {
    RKN_READ_DESC(rkn_text_desc, desc, size, RKN_TEXT_DEFAULTS);
    layout text;
    layout_begin(&text, desc);
    size_t index = 0;
    line row = layout_line(&text, 0);
    for (; offset >= row.next && row.next <= text.length; index++) row = layout_line(&text, row.next);

    pen nib = {.at = row.begin};
    while (nib.at < row.end && nib.at <= offset) pen_pass(&nib, &text);
    float x = layout_left(&text, row) + (nib.at > offset ? nib.x : nib.end);
    float y = layout_top(&text) + (float)index * text.line_height;
    return (rkn_rect){desc->pos.x + x, desc->pos.y + y, 0, layout_height(&text, 1)};
}

size_t text_offset_at(const rkn_text_desc *desc, size_t size, vec2s point) {
    RKN_READ_DESC(rkn_text_desc, desc, size, RKN_TEXT_DEFAULTS);
    layout text;
    layout_begin(&text, desc);
    // Lines share the gap between them evenly.
    float y = point.y - desc->pos.y - layout_top(&text) + (text.line_height - layout_height(&text, 1)) / 2;
    line row = layout_line(&text, 0);
    for (size_t index = 1; y >= (float)index * text.line_height && row.next <= text.length; index++)
        row = layout_line(&text, row.next);

    float x = point.x - desc->pos.x - layout_left(&text, row);
    for (pen nib = {.at = row.begin}; nib.at < row.end;) {
        size_t at = nib.at;
        pen_pass(&nib, &text);
        if (nib.takes_room && x < (nib.x + nib.end) / 2) return at;
    }
    return row.end;
}
