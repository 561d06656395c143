// The module loader. A build is one opened file; a slot is one key of [modules] and the build that serves it.
#pragma once

#include <rekindle/command.h>
#include <rekindle/containers.h>
#include <rekindle/loader.h>

typedef struct build {
    rkn_loaded loaded;
    rkn_module module; // Copies, with zero for the fields that an older module lacks.
    rkn_game game;
    rkn_command command;
    struct build *replaced; // The one before it in its slot.
    struct build *next_opened;
} build;

typedef enum { SLOT_IDLE, SLOT_RUNNING, SLOT_STOPPED } slot_stage;

typedef struct slot {
    const char *key;     // Interned.
    const char *choices; // What the config listed when it was chosen; NULL if the config has no say.
    build *code;
    void *state;
    slot_stage stage;
    bool suspended;
    bool restarting;
    struct slot *wanted_by; // While its imports are being started.
} slot;

enum { MAX_SLOTS = 64 };

typedef struct {
    slot *slots[MAX_SLOTS]; // In start order.
    size_t count;
    slot *starting;      // The innermost whose imports are being started.
    const slot *calling; // Whose lifecycle callback is running.
} slot_list;

extern slot_list started;
extern const rkn_loader_api loader_table;

// builds.c

build *build_open(const char *path);
build *build_of_program(const rkn_module *module);
const rkn_loaded *build_holding(const void *address);
void builds_release(void);

// catalog.c

// The engine's own module files, by their names without the suffix.
const char *catalog_file(const char *name);
bool catalog_each_file(void (*each)(const char *name, void *user), void *user);
bool loader_each_installed(rkn_installed_fn *each, void *user);

// Tries each choice that the config lists for `key` until `accept` takes one.
typedef bool choice_fn(const char *path, void *user);
bool catalog_choose(const char *key, choice_fn *accept, void *user);
const char *catalog_choices(const char *key);
const char *catalog_path(const char *key, const char *choice);
bool catalog_is_installed(const char *key);
bool loader_choice_is_path(const char *choice);

// Whether `key` means anything under [modules]. Offers those that do to `nearest`, which may be NULL.
bool loader_knows_key(const char *key, rkn_nearest *nearest);

// links.c

const char *link_key(const rkn_link *import);
bool link_is_required(const build *consumer, const rkn_link *import); // Of another module's slot.
bool build_serves(const build *code, const char *key);
bool links_check_imports(const build *code);
bool links_check_consumers(const slot *provider, const build *code);
void links_fill(const build *code);
void links_fill_all(const build *only_of); // The imports of what that build provides; with NULL, all.
void loader_link_host(void);
bool slot_imports(const slot *consumer, const slot *provider);

// slots.c

slot *slot_find(const char *key);
slot *slot_add(const char *key, build *code);
bool slot_admit(slot *self, const build *code); // Starts its imports and checks it; calls nothing of it.
void slot_set_code(slot *self, build *code);
bool slot_start(slot *self);
void slot_resume(slot *self);
void slot_suspend(slot *self);
void slot_stop(slot *self);
void slot_release(slot *self);
void slots_sort(void);

bool loader_start_built_in(const rkn_module *module);
bool loader_require(const char *key);
bool loader_start_build(const char *key, build *code);
bool loader_start_listed(const char *keys); // Those that are installed, and not turned off.
void loader_stop_all(void);

// swap.c

bool loader_start_game(build *code);
void *loader_game_state(void);
void loader_apply_offers(void);
void loader_follow_config(void);
void loader_drop_offers(void);

// plan.c

// The modules that start whatever the game calls, before and after the window.
const char *loader_early_modules(bool packed);
const char *loader_late_modules(bool packed);

bool loader_each_needed(const rkn_loaded *game, bool packed, rkn_needed_fn *each, void *user);
