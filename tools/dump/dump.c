// `rekindle dump FILE` prints a save as JSON. A save describes itself, so the game is not needed.
#include <stdio.h>

#include <rekindle/command.h>
#include <rekindle/log.h>
#include <rekindle/os.h>
#include <rekindle/serial.h>

static bool print_save(const char *path, rkn_buffer *save, rkn_buffer *json) {
    if (!rkn_os_read_all(path, RKN_ENCODED_MAX_BYTES, save)) return false;
    if (!rkn_encoded_to_json(rkn_buffer_bytes(save), json)) return rkn_fail("%s: %s", path, rkn_error());
    bool written = fwrite(json->data, 1, json->size, stdout) == json->size && fflush(stdout) == 0;
    return written || rkn_fail("cannot write to standard output");
}

static int run(void) {
    rkn_buffer save = {0}, json = {0};
    bool printed = print_save(rkn_loop_launch()->target, &save, &json);
    if (!printed) rkn_log_error("%s", rkn_error());
    rkn_buffer_free(&save);
    rkn_buffer_free(&json);
    return printed ? 0 : 1;
}

static const rkn_command_api table = {.run = run};

RKN_MODULE("command-dump", RKN_PROVIDES(RKN_TABLE(RKN_COMMAND_INTERFACE, table)));
