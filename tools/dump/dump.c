// `rekindle dump FILE` prints a save as JSON. A save describes itself, so the game is not needed.
#include <rekindle/command.h>
#include <rekindle/log.h>
#include <rekindle/os.h>
#include <rekindle/serial.h>

#include <stdio.h>

static bool print_save(const char *path, rkn_buffer *save, rkn_buffer *json) {
    if (!rkn_os_read_all(path, RKN_ENCODED_MAX_BYTES, save)) return false;
    if (!rkn_encoded_to_json(rkn_buffer_bytes(save), json)) return rkn_fail("%s: %s", path, rkn_error());
    bool written = fwrite(json->data, 1, json->size, stdout) == json->size && fflush(stdout) == 0;
    return written || rkn_fail("cannot write to standard output");
}

static bool run(void) {
    rkn_buffer save = {0}, json = {0};
    bool printed = print_save(rkn_loop_launch()->target, &save, &json);
    rkn_buffer_free(&save);
    rkn_buffer_free(&json);
    return printed;
}

RKN_COMMAND("dump", .target = "FILE", .summary = "Print a save as JSON", .run = run);
