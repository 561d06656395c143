// The host as a module: the tables that it offers, and the settings that it reads.
#include "host.h"

#include "config/config.h"
#include "loader/loader.h"
#include "memory/memory.h"
#include "platform/platform.h"

#include <rekindle/guard.h>
#include <rekindle/process.h>

#define LOG_LEVELS "trace, debug, info, warn, error, off"

extern const rkn_guard_api guard_table;
extern const rkn_process_api process_table;

rkn_identity rkn_self;

const rkn_module host_module = {
    .abi = RKN_ABI,
    .size = sizeof(rkn_module),
    .name = "host",
    .imports = rkn_imports_begin_,
    .imports_end = rkn_imports_end_,
    .provides =
        (const rkn_link[]){
            RKN_TABLE(RKN_OS_INTERFACE, os_table),
            RKN_TABLE(RKN_PROCESS_INTERFACE, process_table),
            RKN_TABLE(RKN_GUARD_INTERFACE, guard_table),
            RKN_TABLE(RKN_MEMORY_INTERFACE, memory_table),
            RKN_TABLE(RKN_CONTAINERS_INTERFACE, containers_table),
            RKN_TABLE(RKN_STR_INTERFACE, str_table),
            RKN_TABLE(RKN_LOG_INTERFACE, log_table),
            RKN_TABLE(RKN_TIME_INTERFACE, time_table),
            RKN_TABLE(RKN_LOOP_INTERFACE, loop_table),
            RKN_TABLE(RKN_JOURNAL_INTERFACE, journal_table),
            RKN_TABLE(RKN_CONFIG_INTERFACE, config_table),
            RKN_TABLE(RKN_LOADER_INTERFACE, loader_table),
            RKN_TABLE(RKN_WORLD_INTERFACE, world_table),
            {.id = NULL},
        },
    .settings =
        (const rkn_setting[]){
            {"game.name",
             .help =
                 "The window's title, and the name of the user's folders. By default the game's file name."},
            {"game.seed", .help = "Fixes the random seed.", .kind = RKN_SETTING_INT},
            {"modules.render", "gl, soft", .help = "The first of these that starts draws the picture."},
            {"modules.audio", "openal, null", .help = "The first of these that starts plays the sound."},
            {"modules.start", .help = "Modules to start although nothing calls them."},
            {"modules.*",
             .help = "The provider of any module or interface: a name, the path of a module file, or none."},
            {"log.level", "info", "The least that is logged.", RKN_SETTING_CHOICE, .choices = LOG_LEVELS},
            {"log.file", .help = "A file that gets the log too."},
            {"log.*", .help = "The level for one module, or for game.", .kind = RKN_SETTING_CHOICE,
             .choices = LOG_LEVELS},
            {"memory.*", .help = "The budget of one tag, or of the whole heap.", .kind = RKN_SETTING_BYTES},
            {.key = NULL},
        },
};
