// Assertions about files.
#pragma once

#include "engine.h"

#include <rekindle/mounts.h>

#include <stdio.h>
#include <string.h>

static inline const char *text_of(const char *path) {
    rkn_bytes file = rkn_file_read(path);
    return file.data ? file.data : rkn_error();
}

#define assert_file(path, text) assert_string_equal(text_of(path), text)

#define assert_refused(path, cause)                                   \
    do {                                                              \
        assert_null(rkn_file_read(path).data);                        \
        if (!strstr(rkn_error(), cause)) fail_msg("%s", rkn_error()); \
    } while (0)

static inline const char *names_in(const char *folder) {
    static char text[1024];
    rkn_listing listing = rkn_file_list(folder);
    size_t length = 0;
    text[0] = 0;
    for (size_t i = 0; i < listing.count && length < sizeof text; i++)
        length +=
            (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? " " : "", listing.names[i]);
    return text;
}

static inline bool has_changed(const char *path) {
    for (size_t i = 0; rkn_mounts_changed_at(i); i++)
        if (strcmp(rkn_mounts_changed_at(i), path) == 0) return true;
    return false;
}
