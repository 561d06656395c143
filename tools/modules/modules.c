// `rekindle modules [GAME]` lists the modules, their interfaces and the start order. It starts none of them.
#include <rekindle/command.h>
#include <rekindle/loader.h>
#include <rekindle/os.h>
#include <rekindle/str.h>

#include <stdio.h>
#include <string.h>

enum { WRAP_COLUMN = 80 };

static void print_tables(const char *name, const rkn_module *module, void *unused) {
    (void)unused;
    int column = printf("  %-16s", name);
    for (const rkn_link *table = module->provides; table && table->id; table++) {
        if (column > WRAP_COLUMN) column = printf("\n  %-16s", "");
        column += printf(" %s.%u", table->id, table->minor);
    }
    printf("%s\n", module->game ? " (a game)" : module->command ? " (a command)" : "");
}

static void print_name(const rkn_loaded *module, void *unused) {
    (void)unused;
    printf(" %s", module->module->name);
}

static bool run(void) {
    const rkn_launch *launch = rkn_loop_launch();
    rkn_os_kind kind = launch->target ? rkn_os_stat(launch->target, NULL) : RKN_OS_FOLDER;
    if (kind == RKN_OS_MISSING) return false;
    // Only a built game tells what it calls. A project or a source file gives just its config.
    const char *dot = kind == RKN_OS_FILE ? strrchr(launch->target, '.') : ".c";
    bool is_built = !dot || !rkn_equal_nocase(dot, ".c");
    const rkn_loaded *game = is_built ? rkn_loader_inspect(launch->target) : NULL;
    if (is_built && !game) return false;

    printf("Modules in %s, with their interfaces and versions:\n", launch->modules);
    if (!rkn_loader_each_installed(print_tables, NULL)) return false;
    printf("\nStart order:\n  host");
    bool listed = rkn_loader_each_needed(game, false, print_name, NULL);
    printf(game ? " game\n" : "\n  then what the game calls, and the game\n");
    return listed;
}

RKN_COMMAND("modules", .target = "[GAME]", .run = run,
            .summary = "List the modules, their interfaces and the start order");
