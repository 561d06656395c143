// What every other header stands on: vectors, rectangles, colours, and the macros behind
// interfaces and descriptors. Units are pixels, seconds and radians; y points down.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus) && !defined(CGLM_USE_ANONYMOUS_STRUCT)
#define CGLM_USE_ANONYMOUS_STRUCT 1
#endif
#include <cglm/types-struct.h>

#define RKN_VERSION "0.1.0"

#define RKN_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RKN_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define RKN_TEXT_(token) #token
#define RKN_TEXT(token) RKN_TEXT_(token)
#define RKN_JOIN_AGAIN_(a, b) a##b
#define RKN_JOIN_(a, b) RKN_JOIN_AGAIN_(a, b)
#define RKN_HERE __FILE__ ":" RKN_TEXT(__LINE__)

// Inlined even at -O0, so that a debug build pays for one call, not three.
#define RKN_INLINE static inline __attribute__((always_inline, unused))

// Geometry and colour

RKN_INLINE vec2s rkn_vec2(float x, float y) {
    vec2s v = {{x, y}};
    return v;
}

typedef struct {
    float x, y, w, h;
} rkn_rect;

RKN_INLINE rkn_rect rkn_rect_at(float x, float y, float w, float h) {
    rkn_rect rect = {x, y, w, h};
    return rect;
}

// Its left and top edges are inside it; its right and bottom edges are not.
RKN_INLINE bool rkn_rect_contains(rkn_rect rect, vec2s point) {
    return point.raw[0] >= rect.x && point.raw[0] < rect.x + rect.w && point.raw[1] >= rect.y &&
           point.raw[1] < rect.y + rect.h;
}

// Touching is not overlapping.
RKN_INLINE bool rkn_rect_overlaps(rkn_rect a, rkn_rect b) {
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

typedef uint32_t rkn_color; // 0xRRGGBBAA, not premultiplied.

#define RKN_RGBA(r, g, b, a)                                                                        \
    ((rkn_color)(uint8_t)(r) << 24 | (rkn_color)(uint8_t)(g) << 16 | (rkn_color)(uint8_t)(b) << 8 | \
     (uint8_t)(a))
#define RKN_RGB(r, g, b) RKN_RGBA(r, g, b, 255)
#define RKN_WHITE 0xffffffffU
#define RKN_BLACK 0x000000ffU
#define RKN_CLEAR 0x00000000U

// Multiplies its alpha by `opacity`, which is clamped to 0 to 1.
RKN_INLINE rkn_color rkn_color_fade(rkn_color color, float opacity) {
    if (opacity >= 1) return color;
    return (color & ~255U) | (opacity > 0 ? (rkn_color)((float)(color & 255) * opacity + 0.5F) : 0);
}

// From `from` at an `amount` of 0 or less to `to` at 1 or more, in all four channels.
RKN_INLINE rkn_color rkn_color_mix(rkn_color from, rkn_color to, float amount) {
    if (!(amount > 0 && amount < 1)) return amount >= 1 ? to : from;
    rkn_color color = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        float channel = (float)(from >> shift & 255) * (1 - amount) + (float)(to >> shift & 255) * amount;
        color |= (rkn_color)(channel + 0.5F) << shift;
    }
    return color;
}

typedef struct {
    const void *data;
    size_t size;
} rkn_bytes;

// Interfaces
//
// An interface is a table of functions, NAME_api, that only grows at the end. RKN_INTERFACE defines
// NAME_table(), which returns this file's hidden copy of it. Calling that is what imports the interface:
// the record inside reaches the binary only if the function is used, and the host fills the copy from it.

typedef enum {
    RKN_REQUIRED, // Its provider is started first.
    RKN_OPTIONAL, // While nothing provides it, its functions do nothing and return zero (never a float or
                  // struct).
} rkn_need;

typedef struct {
    const char *id;     // With the major version: "rkn.render/1".
    const char *module; // Its key under [modules], and the default provider.
    uint32_t minor;
    uint32_t need; // rkn_need
    size_t size;
    const void *table;
} rkn_link;

#if defined(__has_attribute) && __has_attribute(retain)
#define RKN_KEPT_IN(name) __attribute__((used, retain, aligned(8), section(name)))
#else
#define RKN_KEPT_IN(name) __attribute__((used, aligned(8), section(name)))
#endif

// The second argument is a macro that lists id, module, minor version and need.
#define RKN_INTERFACE(name, ...)                                                                           \
    RKN_INLINE const name##_api *name##_table(void) {                                                      \
        static name##_api rkn_copy;                                                                        \
        RKN_KEPT_IN("rkn_imports") static rkn_link rkn_import = {__VA_ARGS__, sizeof rkn_copy, &rkn_copy}; \
        return &rkn_copy;                                                                                  \
    }

// Who is calling: filled in by the host, one for each module.
typedef struct {
    const char *name;
    uint32_t tag;
    uint32_t reserved;
} rkn_identity;

#ifdef __cplusplus
#define RKN_EXTERN extern "C"
#else
#define RKN_EXTERN extern
#endif

RKN_EXTERN __attribute__((visibility("hidden"))) rkn_identity rkn_self;

// Descriptors
//
// Options travel in a struct. rkn_thing(.field = value) fills in the defaults that aren't zero and calls
// rkn_thing_with(&desc). A few calls first take, without names, what they always need. For an array, a
// component or C++, start from {RKN_THING_DEFAULTS}.

// A value of `type`: the defaults, then the named fields that override them.
#define RKN_MAKE(type, defaults, ...)                            \
    __extension__({                                              \
        RKN_NAMED_(__VA_ARGS__);                                 \
        RKN_DECLARE_DESC_(type, defaults, __VA_ARGS__) rkn_desc; \
    })

// Calls `function` with the address of such a value. Where all defaults are zero, name any one of them.
#define RKN_CALL(function, type, defaults, ...)                             \
    __extension__({                                                         \
        RKN_NAMED_(__VA_ARGS__);                                            \
        RKN_DECLARE_DESC_(type, defaults, __VA_ARGS__) function(&rkn_desc); \
    })

// For providers. Leaves `desc` alone when the caller's struct is whole; when it is an older, shorter
// one, points it at a copy whose tail holds the defaults.
#define RKN_READ_DESC(type, desc, size, ...)          \
    type desc##_whole;                                \
    if (__builtin_expect((size) < sizeof(type), 0)) { \
        static const type defaults = {__VA_ARGS__};   \
        desc##_whole = defaults;                      \
        __builtin_memcpy(&desc##_whole, desc, size);  \
        (desc) = &desc##_whole;                       \
    }                                                 \
    (void)0

// For providers. Hands `value` to a caller whose struct may be an older, shorter one.
#define RKN_WRITE_OUT(out, size, value) \
    __builtin_memcpy(out, &(value), (size) < sizeof(value) ? (size) : sizeof(value))

// Types
//
// RKN_TYPE(enemy) names a C type to the engine, which reads its layout from the module's schema.

typedef struct rkn_type rkn_type;

typedef struct {
    const char *name; // As written in the source.
    uint32_t size, align;
    const rkn_type *resolved; // Filled in on first use.
} rkn_type_ref;

// The unused pointer makes the compiler describe the type, and ties that description to this address.
#define RKN_TYPE_ANCHOR(variable, type) \
    static struct {                     \
        rkn_type_ref rkn_anchor;        \
        __typeof__(type) *rkn_witness;  \
    } variable = {{#type, sizeof(type), __alignof__(type), NULL}, NULL}

// Without the empty asm clang may fold this into a constant initializer, and then leaves the anchor zeroed.
#define RKN_TYPE(type)                          \
    __extension__({                             \
        RKN_TYPE_ANCHOR(rkn_type_anchor, type); \
        __asm__ volatile("");                   \
        &rkn_type_anchor.rkn_anchor;            \
    })

// How the macros work

// clang-format off
#ifdef __cplusplus
#define RKN_STATIC_ASSERT_ static_assert
#else
#define RKN_STATIC_ASSERT_ __extension__ _Static_assert
#endif

#if defined(__clang__)
#define RKN_OVERRIDE_WARNING_ _Pragma("GCC diagnostic ignored \"-Winitializer-overrides\"")
#elif defined(__cplusplus)
#define RKN_OVERRIDE_WARNING_ _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#else
#define RKN_OVERRIDE_WARNING_ \
    _Pragma("GCC diagnostic ignored \"-Woverride-init\"") \
    _Pragma("GCC diagnostic ignored \"-Woverride-init-side-effects\"")
#endif

#define RKN_DECLARE_DESC_(type, ...)                                                                    \
    _Pragma("GCC diagnostic push") RKN_OVERRIDE_WARNING_ _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"") /* For .pos = {x, y}. */                     \
    const type rkn_desc = {__VA_ARGS__};                                                                \
    _Pragma("GCC diagnostic pop")

// Without a name, the first option would fill whichever field follows the last default.
#define RKN_NAMED_(...) \
    RKN_STATIC_ASSERT_(RKN_IS_NAMED_(#__VA_ARGS__ ".or_none"), "this call takes its options by name, as in .field = value")

// It begins with a dot, and not as .5 does.
#define RKN_IS_NAMED_(text) \
    (__builtin_strncmp(text, ".", 1) == 0 && (__builtin_strcmp(text, ".0") < 0 || __builtin_strcmp(text, ".:") > 0))

// The argument at a place, counted from 0; nothing if there are fewer.
#define RKN_ARGUMENT_(place, ...) RKN_ARGUMENT_##place##_(__VA_ARGS__, , , , , )
#define RKN_ARGUMENT_1_(a, b, ...) b
#define RKN_ARGUMENT_2_(a, b, c, ...) c
#define RKN_ARGUMENT_3_(a, b, c, d, ...) d
#define RKN_ARGUMENT_4_(a, b, c, d, e, ...) e

// Code in which a function of the wrong type is an error.
#if defined(__cplusplus)
#define RKN_STRICT_POINTERS_
#elif defined(__clang__)
#define RKN_STRICT_POINTERS_ _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")
#else // Once installed these are system headers, about whose macros gcc would say nothing.
#define RKN_STRICT_POINTERS_ \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"") _Pragma("GCC diagnostic warning \"-Wsystem-headers\"")
#endif
#define RKN_STRICT_BEGIN_ \
    _Pragma("GCC diagnostic push") RKN_STRICT_POINTERS_ _Pragma("GCC diagnostic error \"-Wcast-function-type\"")
#define RKN_STRICT_END_ _Pragma("GCC diagnostic pop")

// A callback is `function` or `(function, value)`. This expands to plain(function, ...) or valued(function,
// value, ...).
#define RKN_CALLBACK_(plain, valued, callback, ...) \
    RKN_EXPAND_(RKN_ARGUMENT_(2, RKN_OPEN_(callback), valued, plain), RKN_OPEN_(callback), __VA_ARGS__)
#define RKN_OPEN_(argument) RKN_OPEN_AS_(RKN_ARGUMENT_(1, RKN_PROBE_ argument, RKN_KEEP_), argument)
#define RKN_PROBE_(...) ~, RKN_STRIP_
#define RKN_OPEN_AS_(macro, argument) macro(argument)
#define RKN_KEEP_(...) __VA_ARGS__
#define RKN_STRIP_(argument) RKN_KEEP_ argument
#define RKN_EXPAND_(macro, ...) macro(__VA_ARGS__)

// `function` as the `stored` type. The game's struct is unknown here, so two checks share the work: a call that
// is never made, of the number of parameters and the types of the pointers; and a cast, of the rest.
#define RKN_CHECKED_(stored, function, parameters, arguments) \
    ((void)sizeof(((function)arguments, 0)), (stored *)(void (*)(void))(void(*) parameters)(function))
// clang-format on
