// State migrates by field name, on a reload and from a save alike, and as a rule needs no help. Where it
// does, say so beside the type:
//
//     RKN_RENAMED(player, health, "hp");
//     RKN_DEFAULT(player, .stamina = 100);
//
// When a value changes its meaning, raise `.version` in RKN_GAME and convert it in `.migrate`:
//
//     static void migrate(game *g, const rkn_old *old) {
//         if (rkn_old_version(old) < 2) g->seconds = (float)rkn_old_number(old, "frames") / 60;
//     }
#pragma once

#include <rekindle/game.h>

// Rules. Write them at file scope, in any file of the module.

// `field` of the struct or union `type` used to be called `old_name`.
#define RKN_RENAMED(type, field, old_name) \
    RKN_RULE_(type, RKN_RULE_RENAMED_, RKN_FIELD_NAME_(type, field), old_name, 0, NULL)

// For a component or an allocated type that was renamed and changed in one edit.
#define RKN_RENAMED_TYPE(type, old_name) RKN_RULE_(type, RKN_RULE_RENAMED_TYPE_, "", old_name, 0, NULL)

// What fields that are new to old state start as, in place of zero. Once for each type.
#define RKN_DEFAULT(type, ...) RKN_DEFAULT_(RKN_JOIN_(rkn_default_, __COUNTER__), type, __VA_ARGS__)

// In the struct `type`, `tag` says which member of `union_field` is in use: the one whose name ends the
// enumerator's, or, if none do, the one in the same position. For an anonymous union, name any member.
#define RKN_UNION_TAG(type, tag, union_field) \
    RKN_RULE_(type, RKN_RULE_TAG_, RKN_FIELD_NAME_(type, tag), RKN_FIELD_NAME_(type, union_field), 0, NULL)

// The same, one value at a time: RKN_UNION_CASE(shape, kind, ROUND, as.circle).
#define RKN_UNION_CASE(type, tag, value, member) \
    RKN_RULE_(type, RKN_RULE_CASE_, RKN_FIELD_NAME_(type, tag), RKN_FIELD_NAME_(type, member), value, NULL)

// Reading the old state, inside `migrate`. A path starts in the game's struct, and is formatted as by
// printf: rkn_old_number(old, "enemies[%d].hp", i). One that leads nowhere reads as zero, with a warning.

typedef struct {
    uint64_t (*version)(const rkn_old *old);
    bool (*has)(const rkn_old *old, const char *path, ...) RKN_PRINTF(2, 3);
    int64_t (*integer)(const rkn_old *old, const char *path, ...) RKN_PRINTF(2, 3);
    double (*number)(const rkn_old *old, const char *path, ...) RKN_PRINTF(2, 3);
    const char *(*text)(const rkn_old *old, const char *path, ...)RKN_PRINTF(2, 3);
    size_t (*count)(const rkn_old *old, const char *path, ...) RKN_PRINTF(2, 3);
    bool (*read)(const rkn_old *old, rkn_type_ref *type, void *value, const char *path, ...) RKN_PRINTF(4, 5);
} rkn_migrate_api;

#define RKN_MIGRATE_INTERFACE "rkn.migrate/1", "serial", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_migrate, RKN_MIGRATE_INTERFACE)

RKN_INLINE uint64_t rkn_old_version(const rkn_old *old) { return rkn_migrate_table()->version(old); }

#define rkn_old_has(old, ...) rkn_migrate_table()->has(old, __VA_ARGS__)
#define rkn_old_int(old, ...) rkn_migrate_table()->integer(old, __VA_ARGS__)
#define rkn_old_number(old, ...) rkn_migrate_table()->number(old, __VA_ARGS__)

// Of a char array, a literal, an enumerator or an asset's path. It lasts until exit, and is never NULL.
#define rkn_old_text(old, ...) rkn_migrate_table()->text(old, __VA_ARGS__)

// The length of an array.
#define rkn_old_count(old, ...) rkn_migrate_table()->count(old, __VA_ARGS__)

// Migrates any old value into a new place: rkn_old_read(old, &g->players[0], "player").
#define rkn_old_read(old, pointer, ...) \
    rkn_migrate_table()->read(old, RKN_TYPE(__typeof__(*(pointer))), pointer, __VA_ARGS__)

// How a rule is laid down: an anchor, as RKN_TYPE leaves, with the rule behind it.

enum { RKN_RULE_RENAMED_, RKN_RULE_RENAMED_TYPE_, RKN_RULE_DEFAULT_, RKN_RULE_TAG_, RKN_RULE_CASE_ };

typedef struct {
    int64_t kind;
    const char *field, *other;
    int64_t value;
    const void *defaults;
} rkn_rule_;

// The field's name, which the compiler checks.
#define RKN_FIELD_NAME_(type, field) &#field[0 * sizeof(((void)((type *)0)->field, 0))]

#define RKN_RULE_(type, ...)              \
    __attribute__((used)) static struct { \
        rkn_type_ref rkn_anchor;          \
        type *rkn_witness;                \
        rkn_rule_ rkn_rule;               \
    } RKN_JOIN_(rkn_rule_,                \
                __COUNTER__) = {{#type, sizeof(type), __alignof__(type), NULL}, NULL, {__VA_ARGS__}}

#define RKN_DEFAULT_(variable, type, ...)       \
    static const type variable = {__VA_ARGS__}; \
    RKN_RULE_(type, RKN_RULE_DEFAULT_, "", "", 0, &(variable))
