// The linker takes this only for a program that has no RKN_GAME of its own.
#include <rekindle/game.h>

typedef struct {
    int unused;
} empty_game;

RKN_GAME(empty_game, .version = 0);
