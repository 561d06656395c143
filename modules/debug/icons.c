// Icons, as a few strokes and fills on a grid of points around their middle.
#include "gui.h"

#include <math.h>

enum { MAX_PIECES = 4, MAX_CORNERS = 9 };

typedef struct {
    uint8_t count;
    bool filled;
    float corners[MAX_CORNERS][2];
} icon_piece;

// clang-format off
static const icon_piece icons[][MAX_PIECES] = {
    [ICON_PLAY] = {{3, true, {{-4, -6}, {6, 0}, {-4, 6}}}},
    [ICON_PAUSE] = {{4, true, {{-4, -5}, {-1, -5}, {-1, 5}, {-4, 5}}}, {4, true, {{1, -5}, {4, -5}, {4, 5}, {1, 5}}}},
    [ICON_BACK] = {{3, true, {{4, -5}, {4, 5}, {-3, 0}}}, {4, true, {{-5, -5}, {-3, -5}, {-3, 5}, {-5, 5}}}},
    [ICON_FORWARD] = {{3, true, {{-4, -5}, {3, 0}, {-4, 5}}}, {4, true, {{3, -5}, {5, -5}, {5, 5}, {3, 5}}}},
    [ICON_RESTART] = {{9, false, {{-3.5F, -3.5F}, {0, -5}, {3.5F, -3.5F}, {5, 0}, {4.3F, 2.5F}, {2.5F, 4.3F}, {0, 5}, {-2.8F, 4.1F}, {-4.7F, 1.7F}}},
                      {3, true, {{-6, -6}, {-1, -1}, {-6, -1}}}},
    [ICON_LOOP] = {{4, false, {{-6, 1}, {-6, -2}, {-4.5F, -3.5F}, {3, -3.5F}}}, {3, true, {{2, -6.5F}, {6.5F, -3.5F}, {2, -0.5F}}},
                   {4, false, {{6, -1}, {6, 2}, {4.5F, 3.5F}, {-3, 3.5F}}}, {3, true, {{-2, 6.5F}, {-6.5F, 3.5F}, {-2, 0.5F}}}},
    [ICON_UNDO] = {{7, false, {{-3, -2.5F}, {2, -2.5F}, {4.5F, -1.5F}, {5.5F, 1}, {4.5F, 3.5F}, {2, 4.5F}, {-2, 4.5F}}},
                   {3, true, {{-2, -6}, {-2, 1}, {-6.5F, -2.5F}}}},
    [ICON_CLOSE] = {{2, false, {{-3.5F, -3.5F}, {3.5F, 3.5F}}}, {2, false, {{3.5F, -3.5F}, {-3.5F, 3.5F}}}},
    [ICON_TICK] = {{3, false, {{-3.5F, 0}, {-1, 2.5F}, {3.5F, -3}}}},
    [ICON_FOLDED] = {{3, false, {{-2, -3.5F}, {1.5F, 0}, {-2, 3.5F}}}},
    [ICON_UNFOLDED] = {{3, false, {{-3.5F, -1.5F}, {0, 2}, {3.5F, -1.5F}}}},
    [ICON_PLOT] = {{4, false, {{-6, 4}, {-2, -2}, {1.5F, 2}, {6, -4}}}},
    [ICON_TRAIL] = {{6, false, {{-6, 5}, {-4.5F, 0}, {-2.5F, -3}, {0, -4}, {2.5F, -3}, {4, -0.5F}}},
                    {4, true, {{5, 0}, {7.5F, 2.5F}, {5, 5}, {2.5F, 2.5F}}}},
    [ICON_PICK] = {{4, true, {{-5, -6}, {6, -1}, {1, 1}, {-1, 6}}}},
};
// clang-format on

void paint_icon(rkn_rect rect, gui_icon icon, rkn_color color) {
    vec2s middle = middle_of(rect), points[MAX_CORNERS];
    for (const icon_piece *piece = icons[icon]; piece < icons[icon] + MAX_PIECES && piece->count; piece++) {
        for (size_t i = 0; i < piece->count; i++)
            points[i] =
                rkn_vec2(floorf(middle.x) + piece->corners[i][0], floorf(middle.y) + piece->corners[i][1]);
        rkn_draw_polygon(.points = points, .count = piece->count, .color = color, .smooth = true,
                         .thickness = piece->filled ? 0 : 1.5F, .open = !piece->filled);
    }
}
