// first-frame: the least game that shows something. The runner times it from outside.
#include <rekindle.h>

typedef struct {
    int unused;
} game;

static void draw(const game *g) {
    (void)g;
    rkn_draw_rect(.rect = {100, 100, 200, 200});
}

RKN_GAME(game, .draw = draw);
