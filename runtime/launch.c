// From the command line and the program's place on disk to rkn_launch.
#include "host.h"

#include "platform/platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

rkn_launch launch;
launch_extras launch_options;

// Everything is found from the program, so that an installed or packed folder can be moved.
static void locate_engine(const char *home) {
    launch.program = platform_program_path();
    if (!home) home = platform_parent(launch.program);
    launch.user_cache = platform_absolute(platform_user_folder(USER_CACHE), "rekindle");
    launch.modules = platform_absolute(home, "modules");
    bool is_build_folder = platform_exists(platform_absolute(home, "engine/include"));
    const char *game = platform_absolute(home, "game" PLATFORM_LIBRARY_SUFFIX);
    launch.packed = !is_build_folder && platform_exists(game) && platform_exists(launch.modules);
    if (launch.packed) {
        launch.target = game;
        launch.resources = platform_absolute(home, "resources");
    } else {
        launch.include = platform_absolute(home, is_build_folder ? "engine/include" : "../include");
        launch.resources = platform_absolute(home, is_build_folder ? "engine/assets" : "../share/rekindle");
        if (!is_build_folder) launch.modules = platform_absolute(home, "../lib/rekindle");
    }
}

bool launch_is(const char *command) { return strcmp(launch.command, command) == 0; }
bool launch_runs_a_game(void) { return launch_is("run") || launch_is("dev") || launch_is("view"); }

const char *launch_default_name(void) {
    const char *path = launch.packed ? launch.program : launch.target ? launch.target : "rekindle";
    const char *name = platform_file_name(path), *dot = strrchr(name, '.');
    bool has_suffix = dot && dot != name && rkn_os_stat(path, NULL) != RKN_OS_FOLDER;
    return rkn_intern_bytes(name, has_suffix ? (size_t)(dot - name) : strlen(name));
}

void launch_name_user_folders(const char *game_name) {
    char id[128];
    size_t size = 0;
    for (const char *at = game_name; *at && size + 1 < sizeof id; at++) {
        char letter = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
            (unsigned char)letter >= 0x80)
            id[size++] = letter;
        else if (letter != '\'' && size > 0 && id[size - 1] != '-')
            id[size++] = '-';
    }
    if (size > 0 && id[size - 1] == '-') size--;
    launch.game_id = size ? rkn_intern_bytes(id, size) : "game";
    launch.user_data = platform_absolute(platform_user_folder(USER_DATA), launch.game_id);
    launch.user_config = platform_absolute(platform_user_folder(USER_CONFIG), launch.game_id);
}

static bool take_ticks(const char *value) {
    char *end;
    errno = 0;
    launch.ticks = strtoull(value, &end, 10);
    launch.has_ticks = true;
    if (value[0] >= '0' && value[0] <= '9' && !*end && errno == 0) return true;
    return rkn_fail("--ticks takes a whole number, not \"%s\"", value);
}

static bool take_setting(const char *value) {
    const char *dot = strchr(value, '.'), *equals = strchr(value, '=');
    if (dot && equals && dot > value && dot + 1 < equals)
        return rkn_array_push(&launch_options.settings, rkn_intern(value));
    return rkn_fail("--set takes section.key=value, not \"%s\"", value);
}

static bool take_value(const char *name, const char *value) {
    const struct {
        const char *name, **path;
    } paths[] = {{"--config", &launch_options.config},
                 {"--screenshot", &launch.screenshot},
                 {"--load", &launch.load},
                 {"--save", &launch.save},
                 {"--record", &launch.record},
                 {"--replay", &launch.replay},
                 {"-o", &launch.output}};
    for (size_t i = 0; i < RKN_COUNT(paths); i++)
        if (strcmp(name, paths[i].name) == 0) *paths[i].path = platform_absolute(NULL, value);
    if (strcmp(name, "--ticks") == 0) return take_ticks(value);
    return strcmp(name, "--set") != 0 || take_setting(value);
}

static bool take_switch(const char *name) {
    launch.headless |= strcmp(name, "--headless") == 0;
    launch.hash |= strcmp(name, "--hash") == 0;
    return rkn_array_push(&launch_options.switches, name);
}

// Returns how many words it used: none on failure.
static int take_option(const command_info *command, const char *word, const char *next_word) {
    const char *name = rkn_intern_bytes(word, strcspn(word, "=")), *attached = strchr(word, '=');
    rkn_nearest nearest = {.word = name};
    option_info option;
    for (size_t i = 0; (option = command_option(command, i)).name; i++) {
        rkn_nearest_consider(&nearest, option.name);
        if (strcmp(option.name, name) != 0) continue;
        if (!option.value) return attached ? rkn_fail("%s takes no value", name) : take_switch(name);
        const char *value = attached ? attached + 1 : next_word;
        if (!value || !*value) return rkn_fail("%s needs a value: %s %s", name, name, option.value);
        return take_value(name, value) ? 2 - (attached != NULL) : 0;
    }
    return nearest.best ? rkn_fail("unknown option %s; did you mean %s?", name, nearest.best)
                        : rkn_fail("unknown option %s", name);
}

static bool take_words(const command_info *command, int count, const char *const *words) {
    bool only_paths = false;
    for (int at = 0, used; at < count; at += used) {
        used = 1;
        if (!only_paths && strcmp(words[at], "--") == 0)
            only_paths = true;
        else if (!only_paths && words[at][0] == '-')
            used = take_option(command, words[at], at + 1 < count ? words[at + 1] : NULL);
        else if (launch.target || !command->about.target)
            used = rkn_fail("unexpected argument \"%s\"", words[at]);
        else
            launch.target = platform_absolute(NULL, words[at]);
        if (used == 0) return false;
    }
    bool lacks_target = !launch.target && command->about.target && *command->about.target != '[';
    if (lacks_target || (!launch.output && command->about.output))
        return rkn_fail("an argument is missing: rekindle %s %s", command->name, command_arguments(command));
    if (launch.load && launch.replay)
        return rkn_fail("--load cannot go with --replay, which has its own start");
    return rkn_array_push(&launch_options.switches, NULL);
}

// `rekindle GAME` means `run`, but a bare word that names no file is a slip.
static bool may_be_a_game(const char *word) {
    if (word[0] == '-' || strpbrk(word, "./") || platform_exists(word)) return true;
    const char *nearest = command_nearest(word);
    return nearest ? rkn_fail("no command or file is named \"%s\"; did you mean %s?", word, nearest)
                   : rkn_fail("no command or file is named \"%s\"", word);
}

static bool has_option(int argc, const char *const *argv, const char *option) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], option) == 0) return true;
    return false;
}

int launch_parse(int argc, const char *const *argv, const char *home) {
    locate_engine(home);
    bool asks_help = argc > 1 && strcmp(argv[1], "help") == 0;
    int at = asks_help ? 2 : 1;
    bool is_named = at < argc && !launch.packed && command_exists(argv[at]);
    command_info *command = &launch_options.command;
    launch.command = is_named ? rkn_intern(argv[at]) : "run";
    if (!command_open(launch.command, command)) {
        rkn_log_error("%s", rkn_error());
        return STATUS_FAILED;
    }
    asks_help |= has_option(argc, argv, "--help") || has_option(argc, argv, "-h");
    if (asks_help || (argc < 2 && !launch.packed)) {
        launch.command = "help"; // No game runs, so modules are opened where they lie.
        command_print_help(is_named ? command : NULL);
        return asks_help ? STATUS_OK : STATUS_USAGE;
    }
    if (has_option(argc, argv, "--version")) {
        printf("rekindle " RKN_VERSION "\n");
        return STATUS_OK;
    }
    at += is_named;
    if (!(is_named || launch.packed || may_be_a_game(argv[1])) ||
        !take_words(command, argc - at, argv + at)) {
        rkn_log_error("%s (see --help)", rkn_error());
        return STATUS_USAGE;
    }
    launch.switches = launch_options.switches.items;
    launch.headless |= launch_is("view") && launch.screenshot;
    bool is_file = launch.target && rkn_os_stat(launch.target, NULL) != RKN_OS_FOLDER;
    launch.project = is_file         ? platform_parent(launch.target)
                     : launch.target ? launch.target
                                     : platform_absolute(NULL, ".");
    return STATUS_RUNNING;
}
