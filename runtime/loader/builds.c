// Opening a module file and checking its one exported struct.
#include "loader.h"

#include "../host.h"
#include "../platform/platform.h"

#include <stdatomic.h>
#include <string.h>

static build *_Atomic opened; // Only ever added to, so that a signal handler can walk it.

static bool check_tables(const rkn_module *module) {
    for (const rkn_link *table = module->provides; table && table->id; table++) {
        for (size_t entry = 0; entry < table->size / sizeof(uintptr_t); entry++) {
            uintptr_t function;
            memcpy(&function, (const uintptr_t *)table->table + entry, sizeof function);
            if (!function)
                return rkn_fail("entry %zu of its table %s is null; every function must be given", entry + 1,
                                table->id);
        }
    }
    return true;
}

static bool check_entry(const rkn_module *module) {
    if (!module)
        return rkn_fail("it is no Rekindle module; end its source with RKN_GAME(...) or RKN_MODULE(...)");
    if (module->abi != RKN_ABI || module->size < offsetof(rkn_module, provides))
        return rkn_fail("it was built for ABI %u, and this is ABI %d; build it against this engine's headers",
                        module->abi, RKN_ABI);
    const rkn_game *game = module->game;
    const rkn_command *command = module->command;
    if (module->size > sizeof *module || (game && game->size > sizeof *game) ||
        (command && command->size > sizeof *command))
        return rkn_fail("it was built for a newer version of Rekindle than " RKN_VERSION
                        "; upgrade the engine, or build it against this one's headers");
    return module->name || rkn_fail("it has no name");
}

static build *adopt(const rkn_module *module, const platform_library *library, const char *path,
                    const char *file) {
    build *code = check_entry(module) ? rkn_alloc(sizeof *code) : NULL;
    if (!code) return NULL;
    memcpy(&code->module, module, module->size);
    const rkn_game *game = module->game;
    if (game) {
        memcpy(&code->game, game, game->size);
        code->module.settings = code->game.settings;
    }
    const rkn_command *command = module->command;
    if (command) memcpy(&code->command, command, command->size);
    if (!check_tables(&code->module)) {
        rkn_free(code);
        return NULL;
    }
    code->loaded = (rkn_loaded){.module = &code->module,
                                .game = game ? &code->game : NULL,
                                .path = path,
                                .file = file,
                                .build_id = rkn_intern(library->build_id),
                                .base = library->base,
                                .begin = library->begin,
                                .end = library->end};
    code->next_opened = opened;
    while (!atomic_compare_exchange_weak(&opened, &code->next_opened, code)) continue;
    return code;
}

// The original will be rewritten by the next build, and a path that was loaded once gives the old code again.
static const char *private_copy(const char *path) {
    static atomic_uint serial;
    const char *folder = platform_temporary_folder();
    if (!folder) return NULL;
    const char *copy = rkn_intern_printf("%s/%u-%.200s", folder, ++serial, platform_file_name(path));
    return rkn_os_copy(path, copy) ? copy : NULL;
}

build *build_open(const char *path) {
    path = rkn_intern(path);
    bool copies = !launch.packed && launch_runs_a_game();
    const char *file = copies ? private_copy(path) : path;
    if (!file || !platform_exists(file)) return NULL;
    platform_library library;
    if (platform_library_open(file, path, &library)) {
        build *code = adopt(platform_library_find(&library, "rkn_module_entry"), &library, path, file);
        if (code) return code;
        platform_library_close(&library);
    }
    if (copies) rkn_os_remove(file);
    rkn_fail("%s is refused: %s", path, rkn_error());
    return NULL;
}

build *build_of_program(const rkn_module *module) {
    platform_library library;
    platform_library_of_program(&library);
    return adopt(module, &library, launch.program, launch.program);
}

const rkn_loaded *build_holding(const void *address) {
    const rkn_loaded *found = NULL;
    // The program holds several built-in modules, and in a test the game, which is the one of interest.
    for (const build *code = opened; code && !(found && found->game); code = code->next_opened)
        if ((uintptr_t)address >= code->loaded.begin && (uintptr_t)address < code->loaded.end)
            found = &code->loaded;
    return found;
}

// The code stays mapped: a driver's thread may still be in it, and the leak table points into it.
void builds_release(void) {
    for (build *code = atomic_exchange(&opened, NULL), *next; code; code = next) {
        next = code->next_opened;
        rkn_free(code);
    }
}
