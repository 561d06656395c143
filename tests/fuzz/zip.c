// Any bytes as the zip behind a mount, whose files are all listed and read; and as a path.
// Seeds: tests/fixtures/*.zip
#include "fuzz.h"

#include <rekindle/mounts.h>

#include <stdio.h>

static bool visit(const char *name, rkn_os_kind kind, void *folder) {
    rkn_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", (const char *)folder, name) >= RKN_MAX_PATH)
        return true;
    rkn_buffer contents = {0};
    if (kind == RKN_OS_FOLDER)
        rkn_mounts_list(path.text, visit, path.text);
    else
        rkn_mounts_read(path.text, 1 << 20, &contents);
    rkn_buffer_free(&contents);
    return true;
}

static void try_path(const uint8_t *data, size_t size) {
    char text[2 * RKN_MAX_PATH] = "";
    memcpy(text, data, size < sizeof text ? size : sizeof text - 1);
    rkn_path normal, again;
    if (!rkn_path_normalize(text, "asset:/a/b", &normal)) return;
    rkn_assert(!strstr(normal.text, "/../") && !strchr(normal.text, '\\'));
    rkn_assert(rkn_path_normalize(normal.text, NULL, &again) && strcmp(normal.text, again.text) == 0);
    rkn_path_fold(text, &again);
}

static void start(void) { engine_start("log.level=off", "mounts.asset=fuzzed.zip"); }

static void try_input(const uint8_t *data, size_t size) {
    if (size == 0) return;
    try_path(data, size);

    // A new file each time, which the mount follows within a few frames.
    engine_write("next.zip", data, size);
    rkn_assert(rkn_os_rename(engine_path("next.zip"), engine_path("fuzzed.zip")));
    engine_frames(8);
    rkn_mounts_list("asset:/", visit, (char[]){"asset:"});
}
