// Paths as text: one normal form, and one folded form for comparing.
#include "internal.h"

#include <utf8proc.h>

static bool is_slash(char c) { return c == '/' || c == '\\'; }
static char lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

static bool fail_too_long(const char *path) {
    return rkn_fail("%.60s...: a path may have at most %d bytes", path, RKN_MAX_PATH - 1);
}

size_t path_mount_length(const char *path) {
    size_t length = strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return path[length] == ':' ? length : 0;
}

const char *path_inside(const rkn_path *normal) { return normal->text + path_mount_length(normal->text) + 2; }

static size_t without_last_name(const char *text, size_t root, size_t length) {
    while (length > root && text[--length] != '/') {
    }
    return length;
}

// Adds the names of `rest` to `normal`, whose first `root` bytes are its mount.
static bool append_names(const char *path, const char *rest, size_t root, rkn_path *normal) {
    size_t length = strlen(normal->text);
    while (*rest) {
        size_t size = strcspn(rest, "/\\");
        if (size == 2 && starts_with(rest, "..")) {
            if (length == root)
                return rkn_fail("%s: \"..\" leads out of %.*s", path, (int)root, normal->text);
            length = without_last_name(normal->text, root, length);
        } else if (size > 1 || (size == 1 && *rest != '.')) {
            if (length + 1 + size >= RKN_MAX_PATH) return fail_too_long(path);
            if (length > root) normal->text[length++] = '/';
            memcpy(normal->text + length, rest, size);
            length += size;
        }
        rest += size + (rest[size] != 0);
    }
    normal->text[length] = 0;
    return true;
}

bool path_normalize(const char *path, const char *beside, rkn_path *normal) {
    if (!path) return rkn_fail("the path is NULL");
    rkn_path result = {"asset:/"};
    size_t mount = path_mount_length(path);
    if (mount + 3 > RKN_MAX_PATH) return fail_too_long(path);
    if (mount) {
        for (size_t i = 0; i < mount; i++) result.text[i] = lower(path[i]);
        memcpy(result.text + mount, ":/", 3);
    } else if (beside && !path_normalize(beside, NULL, &result)) {
        return false;
    }
    size_t root = path_mount_length(result.text) + 2;
    result.text[is_slash(*path) ? root : without_last_name(result.text, root, strlen(result.text))] = 0;
    if (!append_names(path, mount ? path + mount + 1 : path, root, &result)) return false;
    *normal = result;
    return true;
}

bool fold_text(const char *text, rkn_path *folded) {
    size_t size = strlen(text);
    if (size >= RKN_MAX_PATH) return fail_too_long(text);
    bool ascii = true;
    for (size_t i = 0; i <= size; i++) {
        folded->text[i] = lower(text[i]);
        ascii &= (uint8_t)text[i] < 0x80;
    }
    if (ascii) return true;

    utf8proc_int32_t points[RKN_MAX_PATH + 1];
    const utf8proc_option_t options = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD;
    utf8proc_ssize_t count =
        utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)size, points, RKN_MAX_PATH, options);
    if (count < 0) return true; // Not UTF-8: only its ASCII letters fold.
    if (count <= RKN_MAX_PATH) count = utf8proc_reencode(points, count, options);
    if (count < 0 || count >= RKN_MAX_PATH) return fail_too_long(text);
    memcpy(folded->text, points, (size_t)count + 1);
    return true;
}

bool path_fold(const char *path, rkn_path *folded) {
    rkn_path normal;
    return path_normalize(path, NULL, &normal) && fold_text(normal.text, folded);
}
