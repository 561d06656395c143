// `rekindle schema MODULE -o FILE` writes a copy of a module that carries its schema, stripped or not.
#include <rekindle/command.h>
#include <rekindle/log.h>
#include <rekindle/schema.h>

static int run(void) {
    const rkn_launch *launch = rkn_loop_launch();
    if (rkn_schema_embed(launch->target, launch->output)) return 0;
    rkn_log_error("%s", rkn_error());
    return 1;
}

static const rkn_command_api table = {.run = run};

RKN_MODULE("command-schema", RKN_PROVIDES(RKN_TABLE(RKN_COMMAND_INTERFACE, table)));
