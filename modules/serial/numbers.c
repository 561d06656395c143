// Reads, converts and writes numbers of any width, bitfields and enums included.
#include "types.h"
#include "wire.h"

#include <float.h>
#include <math.h>

static bool is_signed(const rkn_type *type) {
    return type->kind == RKN_KIND_SIGNED || (type->kind == RKN_KIND_CHAR && (char)-1 < 0) ||
           type->flags & RKN_TYPE_NEGATIVE;
}

static unsigned width_of(const rkn_field *field) {
    return field->bit_count ? field->bit_count : field->type->size * 8;
}
static uint64_t low_bits(unsigned count) { return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1; }

static uint64_t read_bits(const rkn_field *field, const uint8_t *at) {
    if (!field->bit_count) return field->type->size == 4 ? load(at, 4) : load(at, field->type->size);
    size_t size = field_bytes(field);
    uint64_t bits = load(at, smaller(size, 8)) >> field->bit_offset;
    if (size > 8) bits |= (uint64_t)at[8] << (64 - field->bit_offset);
    return bits & low_bits(field->bit_count);
}

static void write_bits(const rkn_field *field, uint8_t *at, uint64_t bits) {
    size_t size = field_bytes(field);
    uint64_t mask = low_bits(width_of(field));
    bits &= mask;
    uint64_t word = (load(at, smaller(size, 8)) & ~(mask << field->bit_offset)) | bits << field->bit_offset;
    memcpy(at, &word, smaller(size, 8));
    if (size > 8)
        at[8] = (uint8_t)((at[8] & ~(mask >> (64 - field->bit_offset))) | bits >> (64 - field->bit_offset));
}

static double read_real(const uint8_t *at, size_t size) {
    union {
        float single;
        double twice;
        long double wide;
    } real;
    memcpy(&real, at, size);
    return size == sizeof(float)    ? (double)real.single
           : size == sizeof(double) ? real.twice
                                    : (double)real.wide;
}

number number_read(const rkn_field *field, const void *parent) {
    const uint8_t *at = (const uint8_t *)parent + field->offset;
    if (field->type->kind == RKN_KIND_FLOAT)
        return (number){NUMBER_REAL, .real = read_real(at, field->type->size)};
    uint64_t bits = read_bits(field, at);
    if (!is_signed(field->type)) return (number){NUMBER_UNSIGNED, .bits = bits};
    uint64_t sign = (uint64_t)1 << (width_of(field) - 1);
    return (number){NUMBER_SIGNED, .bits = (bits ^ sign) - sign};
}

double number_real(number value) {
    return value.kind == NUMBER_REAL     ? value.real
           : value.kind == NUMBER_SIGNED ? (double)value.integer
                                         : (double)value.bits;
}

static bool write_real(uint8_t *at, size_t size, number value) {
    double real = number_real(value);
    if (size == sizeof(float)) {
        bool fits = !isfinite(real) || fabs(real) <= (double)FLT_MAX;
        float single = (float)(fits ? real : copysign((double)FLT_MAX, real));
        // Straight from the integer: rounding twice can differ.
        if (value.kind != NUMBER_REAL)
            single = value.kind == NUMBER_SIGNED ? (float)value.integer : (float)value.bits;
        memcpy(at, &single, sizeof single);
        return fits;
    }
    long double wide = (long double)real;
    memcpy(at, size == sizeof(double) ? (const void *)&real : &wide, smaller(size, LONG_DOUBLE_BYTES));
    return true;
}

// Towards zero, as C does.
static bool make_whole(number *value) {
    double real = value->real;
    if (real >= 0x1p64)
        *value = (number){NUMBER_UNSIGNED, .bits = UINT64_MAX};
    else if (real >= 0)
        *value = (number){NUMBER_UNSIGNED, .bits = (uint64_t)real};
    else if (real >= -0x1p63)
        *value = (number){NUMBER_SIGNED, .integer = (int64_t)real};
    else
        *value = (number){NUMBER_SIGNED, .integer = isnan(real) ? 0 : INT64_MIN};
    return real >= -0x1p63 && real < 0x1p64;
}

bool number_write(const rkn_field *field, void *parent, number value) {
    uint8_t *at = (uint8_t *)parent + field->offset;
    if (field->type->kind == RKN_KIND_FLOAT) return write_real(at, field->type->size, value);
    if (field->type->kind == RKN_KIND_BOOL) {
        write_bits(field, at, number_real(value) != 0);
        return true;
    }
    bool fits = value.kind != NUMBER_REAL || make_whole(&value);
    uint64_t highest = low_bits(width_of(field) - is_signed(field->type));
    int64_t lowest = is_signed(field->type) ? -(int64_t)highest - 1 : 0;
    bool negative = value.kind == NUMBER_SIGNED && value.integer < 0;
    bool in_range = negative ? value.integer >= lowest : value.bits <= highest;
    write_bits(field, at, in_range ? value.bits : negative ? (uint64_t)lowest : highest);
    return fits && in_range;
}

// By any of the value's names; failing that, a new name for the same value is taken as a renaming.
static bool convert_enumerator(const rkn_type *from, const rkn_type *to, int64_t *value) {
    for (uint32_t i = 0; i < from->count; i++) {
        const rkn_enumerator *next =
            from->enumerators[i].value == *value ? enumerator_named(to, from->enumerators[i].name) : NULL;
        if (!next) continue;
        *value = next->value;
        return true;
    }
    const rkn_enumerator *heir = enumerator_of(to, *value);
    return heir && !enumerator_named(from, heir->name);
}

bool enum_convert(const rkn_type *from, const rkn_type *to, int64_t *value) {
    bool named = enumerator_of(from, *value) != NULL;
    if (named && convert_enumerator(from, to, value)) return true;
    if (*value == 0) return !named || !enumerator_of(to, 0);

    bool is_int = from->flags & RKN_TYPE_NEGATIVE && from->size == 4;
    uint64_t bits = is_int ? (uint32_t)*value : (uint64_t)*value;
    if (bits & ~flag_bits(from)) {
        if (named) *value = 0;
        return !named; // A plain number kept in an enum stays that number.
    }
    bool whole = true;
    *value = 0;
    for (; bits; bits &= bits - 1) {
        uint64_t lowest = bits & (0 - bits);
        int64_t flag = is_int ? (int32_t)lowest : (int64_t)lowest;
        if (convert_enumerator(from, to, &flag))
            *value |= flag;
        else
            whole = false;
    }
    return whole;
}
