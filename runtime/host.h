// The host's parts, as they know each other. Each also offers its table, like any module.
#pragma once

#include <rekindle/command.h>
#include <rekindle/journal.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/time.h>
#include <rekindle/world.h>

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE, STATUS_RUNNING = -1 };

// host.c

// For a test or benchmark that is linked with the host.
typedef struct {
    const rkn_module *game;
    const char *home; // The build folder.
} host_embedding;

// STATUS_RUNNING if there is a game to run; otherwise the work is done, and this is the exit status.
// Either way host_stop() follows, which gives the final status. `embedding` and `leaks` may be NULL.
int host_start(int argc, const char *const *argv, const host_embedding *embedding);
int host_stop(int status, size_t *leaks);
void host_reload_config(void);

// services.c

extern const rkn_module host_module, window_module;

// commands.c

typedef struct {
    const char *name;
    rkn_command about;
    struct build *code; // NULL for those that run a game.
} command_info;

typedef struct {
    const char *name, *value, *summary;
} option_info;

bool command_exists(const char *name);
const char *command_nearest(const char *word); // NULL if none is near.
bool command_open(const char *name, command_info *command);
const char *command_arguments(const command_info *command);            // Such as "PATH -o DIR".
option_info command_option(const command_info *command, size_t index); // Past the last, its name is NULL.
void command_print_help(const command_info *command);                  // NULL: the whole program's.

// launch.c

typedef struct {
    command_info command;
    const char *config;
    rkn_array(const char *) settings, switches;
} launch_extras;

extern rkn_launch launch;
extern launch_extras launch_options;

int launch_parse(int argc, const char *const *argv, const char *home);
const char *launch_default_name(void);
void launch_name_user_folders(const char *game_name);
bool launch_is(const char *command);
bool launch_runs_a_game(void);

// log.c

extern const rkn_log_api log_table;

void log_configure(void);
void log_unfolded(rkn_log_level level, const char *text);
void log_end_frame(void);
void log_flush_repeats(void);
void log_close(void);

// str.c

extern const rkn_str_api str_table;

void str_release_interned(void);

// world.c

extern const rkn_world_api world_table;

void world_blank(void);
void world_release(void);

// journal.c

extern const rkn_journal_api journal_table;

bool journal_start(void);
void journal_begin_step(void);
void journal_end_step(void);
void journal_release(void);

// clock.c

extern const rkn_time_api time_table;

bool clock_start(void);
bool clock_has_begun(void); // Whether `init` has run in this world.
void clock_post_seed(void);
void clock_begin(void);
void clock_count_step(void);
uint32_t clock_earn_ticks(void);
void clock_count_tick(void);
void clock_set_frame(float step_fraction, float frames_per_second);

// loop.c

extern const rkn_loop_api loop_table;

bool loop_start(void);
bool loop_frame(void); // False when it was the last.
void loop_run_phase(rkn_phase phase);
void loop_run_exit(void);
bool loop_gather_hooks(void);
int loop_status(void);
void loop_release(void);
