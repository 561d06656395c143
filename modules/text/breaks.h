// Where a line may end: the part of Unicode's line-breaking rules that games meet.
#pragma once

#include <rekindle/base.h>

// Whether a line may end with `before` and the next begin with `after`.
bool may_break_between(uint32_t before, uint32_t after);

// Such a space may hang past the end of a line. No-break spaces are not among them.
static inline bool is_breaking_space(uint32_t character) {
    return character == ' ' || character == '\t' || character == 0x3000;
}
