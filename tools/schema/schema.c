// `rekindle schema MODULE -o FILE` writes a copy of a module that carries its schema, stripped or not.
#include <rekindle/command.h>
#include <rekindle/schema.h>

static bool run(void) { return rkn_schema_embed(rkn_loop_launch()->target, rkn_loop_launch()->output); }

RKN_COMMAND("schema", .target = "MODULE", .output = "FILE", .run = run,
            .summary = "Copy a module with its schema inside, so that it can be stripped");
