// The commands and their options, and --help. The host has those that run a game; the others are modules.
#include "host.h"

#include "loader/loader.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

#define PREFIX "command-"

static const command_info game_commands[] = {
    {"run", .about = {.target = "GAME",
                      .summary = "Run a module file or a project folder; reload when it is replaced"}},
    {"dev", .about = {.target = "PATH",
                      .summary = "Build and run a project folder or a .c file; reload on each save"}},
    {"view", .about = {.target = "FILE", .summary = "Show an image, animation, map or font"}},
};

enum { SHARED_OPTIONS = 2 }; // Every command takes the first of these, and a game all.

static const option_info options[] = {
    {"--config", "FILE", "The config; by default rekindle.ini beside the game"},
    {"--set", "SECTION.KEY=VALUE", "Override one setting; may repeat"},
    {"--headless", NULL, "No window, display or sound device; real-time pace"},
    {"--ticks", "N", "Run N steps flat out with a fixed seed, then exit"},
    {"--screenshot", "FILE", "Write the last frame as PNG"},
    {"--load", "FILE", "Start from a save"},
    {"--save", "FILE", "Write a save at exit"},
    {"--record", "FILE", "Record the run"},
    {"--replay", "FILE", "Play a recording to its end"},
    {"--hash", NULL, "Print the world's hash at exit"},
};

static const command_info *game_command(const char *name) {
    for (size_t i = 0; i < RKN_COUNT(game_commands); i++)
        if (strcmp(game_commands[i].name, name) == 0) return &game_commands[i];
    return NULL;
}

static const char *file_of(const char *name) { return catalog_file(rkn_intern_printf(PREFIX "%s", name)); }

bool command_exists(const char *name) {
    return game_command(name) || (!strchr(name, '/') && platform_exists(file_of(name)));
}

bool command_open(const char *name, command_info *command) {
    if (game_command(name)) {
        *command = *game_command(name);
        return true;
    }
    build *code = build_open(file_of(name));
    if (!code) return false;
    *command = (command_info){name, code->command, code};
    return (code->command.run && code->command.summary) ||
           rkn_fail("%s is no command; end its source with RKN_COMMAND(...), with .summary and .run",
                    code->loaded.path);
}

// NULL if that module file is not a command's.
static const char *command_in(const char *file) {
    return strncmp(file, PREFIX, strlen(PREFIX)) == 0 ? file + strlen(PREFIX) : NULL;
}

static void consider_file(const char *file, void *nearest) {
    if (command_in(file)) rkn_nearest_consider(nearest, command_in(file));
}

const char *command_nearest(const char *word) {
    rkn_nearest nearest = {.word = word};
    for (size_t i = 0; i < RKN_COUNT(game_commands); i++)
        rkn_nearest_consider(&nearest, game_commands[i].name);
    catalog_each_file(consider_file, &nearest);
    return nearest.best;
}

const char *command_arguments(const command_info *command) {
    const char *target = command->about.target ? command->about.target : "", *output = command->about.output;
    return output ? rkn_intern_printf("%s%s-o %s", target, *target ? " " : "", output) : target;
}

option_info command_option(const command_info *command, size_t index) {
    size_t first_own = command->code ? SHARED_OPTIONS : RKN_COUNT(options);
    if (index < first_own) return options[index];
    if (command->about.output && index == first_own++)
        return (option_info){"-o", command->about.output, "Where the result goes"};
    if (!command->about.switches) return (option_info){0};
    const rkn_switch *own = &command->about.switches[index - first_own];
    return (option_info){own->name, NULL, own->summary};
}

// Help

static void print_row(const char *name, const char *argument, const char *summary) {
    printf("  %s %-*s %s\n", name, 24 - (int)strlen(name), argument ? argument : "", summary);
}

static void print_options(const command_info *command) {
    option_info option;
    for (size_t i = 0; (option = command_option(command, i)).name; i++)
        print_row(option.name, option.value, option.summary);
    print_row("--help", NULL, "Print this");
}

static void print_command(const char *name) {
    command_info command;
    if (command_open(name, &command))
        print_row(name, command_arguments(&command), command.about.summary);
    else
        rkn_log_warn("%s", rkn_error());
}

static void print_file(const char *file, void *unused) {
    (void)unused;
    if (command_in(file)) print_command(command_in(file));
}

static void print_overview(void) {
    printf("Rekindle " RKN_VERSION ": edit plain C while the game runs.\n\n"
           "Usage: rekindle COMMAND [OPTION]...\n"
           "       rekindle GAME [OPTION]...    the same as `run`\n\n"
           "Commands:\n");
    for (size_t i = 0; i < RKN_COUNT(game_commands); i++) print_command(game_commands[i].name);
    if (!catalog_each_file(print_file, NULL)) rkn_log_warn("%s", rkn_error());
    printf("\nOptions of run, dev, view and a packed game:\n");
    print_options(game_command("run"));
    print_row("--version", NULL, "Print the version");
    printf(
        "\nKeys in development: F1 overlay, F5 restart, F6 pause, F7 and F8 step back and forward, F9 loop.\n"
        "Exit status: 0 success, 1 the game, a module or a file failed, 2 wrong usage or config.\n"
        "To begin: rekindle new hello && rekindle dev hello\n");
}

void command_print_help(const command_info *command) {
    if (launch.packed) {
        printf("Usage: %s [OPTION]...\n\nOptions:\n", launch_default_name());
        print_options(game_command("run"));
    } else if (command) {
        const char *arguments = command_arguments(command);
        printf("Usage: rekindle %s %s%s[OPTION]...\n%s.\n\nOptions:\n", command->name, arguments,
               *arguments ? " " : "", command->about.summary);
        print_options(command);
    } else {
        print_overview();
    }
}
