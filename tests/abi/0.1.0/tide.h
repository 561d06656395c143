// An interface from outside the engine.
#pragma once

#include <rekindle/base.h>

typedef struct {
    int32_t (*height)(void);
} tide_api;

#define TIDE_INTERFACE "test.tide/1", "tide", 0, RKN_REQUIRED
RKN_INTERFACE(tide, TIDE_INTERFACE)

RKN_INLINE int32_t tide_height(void) { return tide_table()->height(); }
