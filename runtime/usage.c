// The command line's grammar, and --help.
#include "host.h"

#include <stdio.h>
#include <string.h>

#define CONFIG_OPTIONS "--config, --set"
#define GAME_OPTIONS \
    CONFIG_OPTIONS ", --headless, --ticks, --screenshot, --load, --save, --record, --replay, --hash"

const command_info commands[] = {
    {"run", "GAME", "Run a module file or a project folder; reload when it is replaced", GAME_OPTIONS},
    {"dev", "PATH", "Build and run a project folder or a .c file; reload on each save", GAME_OPTIONS},
    {"new", "DIR", "Write a small playable project", "--module"},
    {"build", "PATH -o FILE", "Build the game module", CONFIG_OPTIONS ", -o, --release"},
    {"pack", "PATH -o DIR", "Make the folder that players get", CONFIG_OPTIONS ", -o, --archive"},
    {"view", "FILE", "Show an image, animation, map or font", GAME_OPTIONS},
    {"dump", "FILE", "Print a save as JSON", ""},
    {"modules", "[GAME]", "List the modules, their interfaces and the start order", CONFIG_OPTIONS},
    {"settings", "", "List every key of the config, with its default", ""},
    {"schema", "MODULE -o FILE", "Copy a module with its schema inside, so that it can be stripped", "-o"},
    {0},
};

const option_info options[] = {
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
    {"-o", "PATH", "Where the result goes"},
    {"--release", NULL, "Optimise it, as pack does"},
    {"--module", NULL, "Start an engine module instead of a game"},
    {"--release", NULL, "Optimise, as for a packed game"},
    {"--archive", NULL, "Also make an archive of the folder"},
    {0},
};

bool command_takes(const command_info *command, const char *option) {
    const char *list = command->options;
    for (rkn_bytes item; rkn_next_item(&list, &item);)
        if (item.size == strlen(option) && memcmp(item.data, option, item.size) == 0) return true;
    return false;
}

static void print_row(const char *name, const char *argument, const char *summary) {
    printf("  %s %-*s %s\n", name, 24 - (int)strlen(name), argument ? argument : "", summary);
}

static void print_options(const command_info *command) {
    for (const option_info *option = options; option->name; option++)
        if (command_takes(command, option->name)) print_row(option->name, option->value, option->summary);
    print_row("--help", NULL, "Print this");
}

void usage_print(const command_info *command) {
    if (launch.packed) {
        printf("Usage: %s [OPTION]...\n\nOptions:\n", launch_default_name());
        print_options(&commands[0]);
    } else if (command) {
        printf("Usage: rekindle %s %s [OPTION]...\n%s.\n\nOptions:\n", command->name, command->arguments,
               command->summary);
        print_options(command);
    } else {
        printf("Rekindle " RKN_VERSION ": edit plain C while the game runs.\n\n"
               "Usage: rekindle COMMAND [OPTION]...\n       rekindle GAME [OPTION]...    the same as "
               "`run`\n\nCommands:\n");
        for (const command_info *each = commands; each->name; each++)
            print_row(each->name, each->arguments, each->summary);
        printf("\nOptions of run, dev, view and a packed game:\n");
        print_options(&commands[0]);
        print_row("--version", NULL, "Print the version");
        printf(
            "\nKeys in development: F1 overlay, F5 restart, F6 pause, F7 and F8 one step back and forward.\n"
            "Exit status: 0 success, 1 the game, a module or a file failed, 2 wrong usage or config.\n"
            "To begin: rekindle new hello && rekindle dev hello\n");
    }
}
