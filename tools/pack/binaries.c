// The program, the game, its modules, and the libraries that they need.
#include "pack.h"

#include <rekindle/schema.h>

// The C library, and what has to match the player's display, drivers and desktop.
static bool is_the_players(const char *library) {
    static const char *const beginnings[] = {
        "ld-linux",      "libc.so",  "libm.so",    "libmvec.so",   "libdl.so",
        "libpthread.so", "librt.so", "libutil.so", "libresolv.so", "libgcc_s.so",
        "libstdc++.so",  "libX",     "libxcb",     "libGL.so",     "libGLX",
        "libGLdispatch", "libEGL",   "libOpenGL",  "libwayland-",
    };
    for (size_t i = 0; i < RKN_COUNT(beginnings); i++)
        if (strncmp(library, beginnings[i], strlen(beginnings[i])) == 0) return true;
    return false;
}

typedef struct {
    pack *made;
    names needed;
    rkn_buffer found; // What ldd printed.
    bool failed;
} shipment;

// The whole file is kept aside; players get one that is stripped but carries its schema.
static bool ship(shipment *load, const char *source, const char *name) {
    const char *kept = path_join(load->made->symbols, name), *shipped = path_join(load->made->game, name);
    // Embedding over a copy keeps the permission to execute.
    return copy_file(source, kept) && rkn_schema_embed(source, kept) && copy_file(kept, shipped) &&
           capture((const char *[]){"strip", "--strip-unneeded", shipped, NULL}, NULL) == 0 &&
           elf_prepare(shipped, &load->needed) &&
           capture((const char *[]){"ldd", source, NULL}, &load->found) == 0;
}

static void ship_module(const rkn_loaded *module, void *user) {
    shipment *load = user;
    pack *made = load->made;
    binary file = {rkn_intern(module->path), path_join("modules", path_name(module->path))};
    if (load->failed) return;
    // One from outside may have the name of a built-in one, or of another from outside.
    if (strcmp(path_folder(module->path), rkn_loop_launch()->modules) != 0)
        file.name = rkn_intern_printf("modules/own/%zu-%s", made->modules.count, path_name(module->path));
    load->failed = !ship(load, file.source, file.name) || !rkn_array_push(&made->modules, file);
}

// From a line such as "\tlibz.so.1 => /lib/libz.so.1 (0x7f00)".
static const char *find_library(const shipment *load, const char *name) {
    const char *lead = rkn_intern_printf("\t%s => /", name);
    const char *path = strchr(name, '/') ? NULL : strstr(rkn_buffer_text(&load->found), lead);
    const char *end = path ? strstr(path, " (0x") : NULL;
    if (!end) return NULL;
    path += strlen(lead) - 1;
    return rkn_intern_bytes(path, (size_t)(end - path));
}

// The list grows as each library's own needs are read.
static bool ship_libraries(shipment *load) {
    for (size_t i = 0; i < load->needed.count; i++) {
        const char *name = load->needed.items[i];
        if (is_the_players(name)) continue;
        binary library = {find_library(load, name), path_join("lib", name)};
        if (!library.source)
            return rkn_fail("the library %s cannot be found by that name: link it with -l and -Wl,-rpath",
                            name);
        const char *shipped = path_join(load->made->game, library.name);
        if (!copy_file(library.source, shipped) || !elf_prepare(shipped, &load->needed) ||
            !rkn_array_push(&load->made->libraries, library))
            return false;
    }
    return true;
}

bool binaries_write(pack *made, const char *game_module) {
    if (!rkn_process_find("strip")) return rkn_fail("%s: install binutils", rkn_error());
    const rkn_loaded *game = rkn_loader_inspect(game_module);
    if (!game) return false;
    if (!game->game)
        return rkn_fail("%s is a module, not a game: it has no RKN_GAME", rkn_loop_launch()->target);

    shipment load = {.made = made};
    bool done = ship(&load, rkn_loop_launch()->program, rkn_loop_launch()->game_id) &&
                ship(&load, game_module, "game.so") &&
                rkn_loader_each_needed(game, true, ship_module, &load) && !load.failed &&
                ship_libraries(&load);
    rkn_array_free(&load.needed);
    rkn_buffer_free(&load.found);
    return done;
}
