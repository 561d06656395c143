// What plan_convert.c and plan_unions.c share. Each function returns false without memory, and its `defaults`
// is the default for the whole of `to`, or NULL.
#pragma once

#include "plan.h"

typedef struct {
    plan *steps;
    plan_source source;
} converter;

// An old struct, the new one, and what match_fields() has made of them.
typedef struct {
    const rkn_field *from, *to;
    const int *sources;
} struct_pair;

static inline const uint8_t *inside(const uint8_t *defaults, size_t offset) {
    return defaults ? defaults + offset : NULL;
}

// plan_convert.c

bool convert(converter *out, const rkn_field *from, const rkn_field *to, const uint8_t *defaults);
bool convert_pointer(converter *out, op_kind kind, const rkn_field *from, const rkn_field *to);

// For what has no old value. It is zero already.
bool start_afresh(converter *out, const rkn_field *to, const uint8_t *defaults);

// Warns, unless the value is zero.
bool lose(converter *out, const rkn_field *from, const char *reason);

// plan_unions.c

bool convert_untagged(converter *out, const rkn_field *from, const rkn_field *to);

// Field `index` of the new struct, which may be a union, or may have come out of one.
bool convert_field(converter *out, const struct_pair *pair, uint32_t index, const uint8_t *defaults);
