// Starting and stopping the whole program: platform, memory, log, config, loader, world, then the modules.
#include "host.h"

#include "config/config.h"
#include "loader/loader.h"
#include "memory/memory.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

static bool has_run_a_game;

static int report_failure(void) {
    rkn_log_error("%s", rkn_error());
    return config_was_to_blame() ? STATUS_USAGE : STATUS_FAILED;
}

static int run_command(void) {
    const command_info *command = &launch_options.command;
    return loader_start_build("command", command->code) && command->about.run() ? STATUS_OK
                                                                                : report_failure();
}

static bool target_is_source(void) {
    const char *suffix = strrchr(platform_file_name(launch.target), '.');
    return rkn_os_stat(launch.target, NULL) == RKN_OS_FOLDER || (suffix && rkn_equal_nocase(suffix, ".c"));
}

static bool start_extra_modules(void) {
    const char *keys = rkn_config_text("modules.start");
    for (rkn_bytes item; rkn_next_item(&keys, &item);)
        if (!loader_require(rkn_intern_bytes(item.data, item.size))) return false;
    return true;
}

static bool start_game(const rkn_module *linked_game) {
    // A module file is opened first, so that a bad one is refused before a window appears.
    bool is_source = !linked_game && !launch_is("view") && target_is_source();
    build *game = linked_game ? build_of_program(linked_game)
                  : is_source ? NULL
                              : build_open(launch_is("view") ? catalog_file("view") : launch.target);
    if (!game && !is_source) return false;
    if (!journal_start() || !clock_start() || !loader_start_listed(loader_early_modules(launch.packed)))
        return false;
    if (is_source && !loader_require("live")) return false;
    return loader_start_built_in(&window_module) && loader_start_listed(loader_late_modules(launch.packed)) &&
           start_extra_modules() && (is_source || loader_start_game(game)) && loop_gather_hooks();
}

static bool named_files_exist(void) {
    return (!launch_runs_a_game() || platform_exists(launch.target)) &&
           (!launch_options.config || platform_exists(launch_options.config));
}

int host_start(int argc, const char *const *argv, const host_embedding *embedding) {
    loader_link_host();
    rkn_self = (rkn_identity){.name = "host", .tag = rkn_memory_tag("host").index};
    int status = launch_parse(argc, argv, embedding ? embedding->home : NULL);
    if (status != STATUS_RUNNING) return status;
    if (!named_files_exist() || !loop_start() || !loader_start_built_in(&host_module))
        return report_failure();
    if (!config_load()) {
        config_take_blame();
        return report_failure();
    }
    log_configure();
    if (!launch_runs_a_game()) return run_command();

    memory_configure();
    platform_catch_interrupts();
    if (launch.hash) platform_track_output();
    has_run_a_game = start_game(embedding ? embedding->game : NULL);
    return has_run_a_game ? STATUS_RUNNING : report_failure();
}

void host_reload_config(void) {
    if (!config_load()) {
        rkn_log_error("%s. The old settings stay.", rkn_error());
        return;
    }
    log_configure();
    memory_configure();
    loader_follow_config();
    if (!start_extra_modules() || !loop_gather_hooks()) rkn_log_error("%s", rkn_error());
    if (rkn_loader_game()) settings_warn_of_unknown_keys();
    loop_run_phase(RKN_PHASE_CONFIG_CHANGED);
}

int host_stop(int status, size_t *leaks) {
    if (has_run_a_game) loop_run_exit();
    if (loop_status() > status) status = loop_status();
    loader_stop_all();
    loop_release();
    journal_release();
    world_release();
    config_release();
    rkn_array_free(&launch_options.settings);
    rkn_array_free(&launch_options.switches);
    memory_release_arenas();
    log_close();
    platform_remove_temporary();
    str_release_interned();
    size_t leaked = memory_report_leaks();
    if (leaks) *leaks = leaked;
    return fflush(stdout) == 0 || status != STATUS_OK ? status : STATUS_FAILED;
}
