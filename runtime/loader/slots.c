// The life of modules: started after what they import, and stopped in two phases, in reverse.
#include "loader.h"

#include "../config/config.h"
#include "../host.h"

#include <string.h>

slot_list started;

slot *slot_find(const char *key) {
    for (size_t i = 0; i < started.count; i++)
        if (strcmp(started.slots[i]->key, key) == 0) return started.slots[i];
    return NULL;
}

static void point_at_state(const slot *self) {
    for (const build *code = self->code; code; code = code->replaced)
        if (code->module.state)
            memcpy(code->module.state->pointer, (const void *)&self->state, sizeof self->state);
}

void slot_set_code(slot *self, build *code) {
    if (self->code && self->code->replaced != code && strcmp(self->code->module.name, code->module.name) == 0)
        code->replaced = self->code;
    self->code = code;
    if (code->module.self)
        *code->module.self = (rkn_identity){.name = rkn_intern(code->module.name),
                                            .tag = rkn_memory_tag(code->module.name).index};
    if (!code->loaded.game) point_at_state(self);
    links_fill(code);
}

slot *slot_add(const char *key, build *code) {
    if (started.count == MAX_SLOTS) {
        rkn_fail("more than %d modules", MAX_SLOTS);
        return NULL;
    }
    slot *self = rkn_alloc(sizeof *self);
    if (!self) return NULL;
    self->key = rkn_intern(key);
    started.slots[started.count++] = self;
    slot_set_code(self, code);
    return self;
}

// Lifecycle

static void call(const slot *self, void (*callback)(void), const char *what) {
    const slot *outer = started.calling;
    started.calling = self;
    if (callback) callback();
    started.calling = outer;
    if (what) rkn_log(RKN_LOG_DEBUG, "%s %s", what, self->code->module.name);
}

void slot_resume(slot *self) {
    if (self->stage != SLOT_RUNNING || !self->suspended) return;
    self->suspended = false;
    call(self, self->code->module.resume, NULL);
}

void slot_suspend(slot *self) {
    if (self->stage != SLOT_RUNNING || self->suspended) return;
    self->suspended = true;
    call(self, self->code->module.suspend, NULL);
}

void slot_stop(slot *self) {
    if (self->stage != SLOT_RUNNING) return;
    call(self, self->code->module.stop, "stopped");
    self->stage = SLOT_STOPPED;
    links_fill_all(self->code);
}

void slot_release(slot *self) {
    if (self->stage != SLOT_STOPPED) return;
    call(self, self->code->module.release, "released");
    rkn_free(self->state);
    self->state = NULL;
    self->stage = SLOT_IDLE;
    point_at_state(self);
}

bool slot_start(slot *self) {
    const rkn_module *module = &self->code->module;
    links_fill(self->code);
    if (module->state) {
        self->state = rkn_alloc_tagged(rkn_memory_tag(module->name), module->state->type->size);
        if (!self->state) return rkn_fail("%s cannot start: %s", module->name, rkn_error());
        point_at_state(self);
    }
    rkn_fail("it gave no reason");
    if (module->start && !module->start()) {
        const char *why = rkn_intern(rkn_error());
        self->stage = SLOT_STOPPED;
        slot_release(self);
        return rkn_fail("%s cannot start: %s", module->name, why);
    }
    self->stage = SLOT_RUNNING;
    self->suspended = true;
    links_fill_all(self->code);
    rkn_log(RKN_LOG_DEBUG, "started %s", module->name);
    return true;
}

// Admission

static bool fail_cycle(const char *path) {
    return rkn_fail("its imports form a cycle, %s; break it with an event, or list one of them in .optional",
                    path);
}

// "a -> b -> goal" if `from` needs `goal`, however indirectly; otherwise NULL.
static const char *route(const slot *from, const slot *goal) {
    if (from == goal) return goal->key;
    for (size_t i = 0; started.slots[i] != from; i++) {
        const char *rest = slot_imports(from, started.slots[i]) ? route(started.slots[i], goal) : NULL;
        if (rest) return rkn_intern_printf("%s -> %s", from->key, rest);
    }
    return NULL;
}

static bool start_imports(const slot *self, const build *code) {
    bool replaces_provider = self->code && !code->loaded.game;
    for (const rkn_link *import = code->module.imports; import != code->module.imports_end; import++) {
        if (!link_is_required(code, import)) continue;
        const char *key = link_key(import);
        if (!loader_require(key)) return false;
        const char *back = replaces_provider ? route(slot_find(key), self) : NULL;
        if (back) return fail_cycle(rkn_intern_printf("%s -> %s", self->key, back));
    }
    return true;
}

bool slot_admit(slot *self, const build *code) {
    self->wanted_by = started.starting;
    started.starting = self;
    bool admitted = (strcmp(self->key, "game") == 0 || build_serves(code, self->key)) &&
                    start_imports(self, code) && links_check_imports(code) &&
                    links_check_consumers(self, code);
    started.starting = self->wanted_by;
    if (!admitted) return rkn_fail("%s is refused: %s", code->loaded.path, rkn_error());
    links_fill(code); // A setting's check may call its imports.
    return settings_declare(code->module.settings);
}

static bool start_in_new_slot(const char *key, build *code) {
    slot *self = slot_add(key, code);
    if (!self) return false;
    if (!slot_start(self)) {
        rkn_free(started.slots[--started.count]);
        return false;
    }
    slot_resume(self);
    return true;
}

bool loader_start_build(const char *key, build *code) {
    return slot_admit(&(slot){.key = rkn_intern(key)}, code) && start_in_new_slot(key, code);
}

static bool start_choice(const char *path, void *key) {
    build *code = build_open(path);
    return code && loader_start_build(key, code);
}

bool loader_require(const char *key) {
    if (slot_find(key)) return true;
    const char *path = key;
    for (const slot *waiting = started.starting; waiting; waiting = waiting->wanted_by) {
        path = rkn_intern_printf("%s -> %s", waiting->key, path);
        if (strcmp(waiting->key, key) == 0) return fail_cycle(path);
    }
    if (!catalog_choose(key, start_choice, (void *)key)) return false;
    slot_find(key)->choices = catalog_choices(key);
    return true;
}

bool loader_start_listed(const char *keys) {
    for (rkn_bytes item; rkn_next_item(&keys, &item);) {
        const char *key = rkn_intern_bytes(item.data, item.size);
        if (catalog_is_installed(key) && !loader_require(key)) return false;
    }
    return true;
}

bool loader_start_built_in(const rkn_module *module) {
    build *code = build_of_program(module);
    return code && settings_declare(module->settings) && start_in_new_slot(module->name, code);
}

// A swap can give a module an import that started after it. That one moves ahead; the rest keep their order.
void slots_sort(void) {
    for (size_t at = 0; at < started.count;) {
        size_t late = at + 1;
        while (late < started.count && !slot_imports(started.slots[at], started.slots[late])) late++;
        if (late == started.count) {
            at++;
            continue;
        }
        slot *moved = started.slots[late];
        for (; late > at; late--) started.slots[late] = started.slots[late - 1];
        started.slots[at] = moved;
    }
}

void loader_stop_all(void) {
    for (size_t i = started.count; i-- > 0;) slot_suspend(started.slots[i]);
    for (size_t i = started.count; i-- > 0;) slot_stop(started.slots[i]);
    for (size_t i = started.count; i-- > 0;) slot_release(started.slots[i]);
    while (started.count > 0) rkn_free(started.slots[--started.count]);
    loader_drop_offers();
    builds_release();
}
