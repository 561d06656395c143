// `rekindle settings` lists the keys that the engine's modules declare.
#include <rekindle/command.h>
#include <rekindle/loader.h>

#include <stdio.h>

static void print_settings(const char *name, const rkn_module *module, void *unused) {
    (void)name, (void)unused;
    for (const rkn_setting *setting = module->settings; setting && setting->key; setting++) {
        printf("%s = %s\n    %s", setting->key, setting->fallback ? setting->fallback : "",
               setting->help ? setting->help : "");
        if (setting->choices) printf(" One of: %s.", setting->choices);
        printf("\n");
    }
}

static bool run(void) { return rkn_loader_each_installed(print_settings, NULL); }

RKN_COMMAND("settings", .summary = "List every key of the config, with its default", .run = run);
