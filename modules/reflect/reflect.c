#include "reflect.h"

#include <rekindle/module.h>

static const rkn_reflect_api table = {.read = read_debug_info, .locate = locate_address};

static bool start(void) {
    return elf_version(EV_CURRENT) != EV_NONE || rkn_fail("libelf is too old: %s", elf_errmsg(-1));
}

RKN_MODULE("reflect", RKN_PROVIDES(RKN_TABLE(RKN_REFLECT_INTERFACE, table)), .start = start);
