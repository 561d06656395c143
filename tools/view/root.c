// Nothing can be read from outside a mount, and a map often names "../tiles/cave.tsx". So the mount goes as
// many folders up as the file, and the files that it names, need.
#include "viewer.h"

#include <rekindle/os.h>
#include <string.h>

enum { MAX_SCANNED_BYTES = 64 << 20, MAX_SCANNED_FILES = 256 };

typedef struct {
    size_t root_length;
    const char *scanned[MAX_SCANNED_FILES];
    size_t scanned_count;
} search;

static size_t parent_length(const char *path, size_t length) {
    while (length > 0 && path[--length] != '/') continue;
    return length;
}

static void scan(search *self, const char *path);

static void follow(search *self, const char *from, const char *name, size_t size) {
    size_t folder = parent_length(from, strlen(from));
    // JSON may write a slash as "\/".
    for (size_t step;
         size > 3 && name[0] == '.' && name[1] == '.' && (step = 2 + strspn(name + 2, "/\\")) > 2;) {
        folder = parent_length(from, folder);
        name += step, size -= step;
    }
    const char *path = rkn_intern_printf("%.*s/%.*s", (int)folder, from, (int)size, name);
    if (!has_extension(path, "tsx, tsj, tx, tj, json, png, jpg, jpeg, tga, bmp, ldtkl")) return;
    if (folder < self->root_length) self->root_length = folder;
    scan(self, path);
}

static void scan(search *self, const char *path) {
    for (size_t i = 0; i < self->scanned_count; i++)
        if (self->scanned[i] == path) return;
    if (self->scanned_count == MAX_SCANNED_FILES ||
        !has_extension(path, "tmx, tmj, tsx, tsj, tx, tj, json, ldtk"))
        return;
    self->scanned[self->scanned_count++] = path;
    rkn_buffer text = {0};
    rkn_os_read_all(path, MAX_SCANNED_BYTES, &text);
    for (const char *at = rkn_buffer_text(&text); (at = strchr(at, '"'));) {
        size_t size = strcspn(++at, "\"\n");
        if (size < RKN_MAX_PATH && memchr(at, '.', size)) follow(self, path, at, size);
    }
    rkn_buffer_free(&text);
}

const char *root_for(const char *native_path) {
    search self = {.root_length = parent_length(native_path, strlen(native_path))};
    scan(&self, rkn_intern(native_path));
    return self.root_length ? rkn_intern_bytes(native_path, self.root_length) : "/";
}
