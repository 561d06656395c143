#include "tree.h"

#include <rekindle/log.h>
#include <rekindle/os.h>

#include <string.h>

#define MAX_DEPTH 32

typedef struct {
    tree_visitor *visit;
    void *user;
    size_t root_length;
    const char *folder;
    int depth;
    bool failed;
} walk;

static bool walk_folder(walk in);

static bool walk_entry(const char *name, rkn_os_kind kind, void *user) {
    walk *in = user;
    if (name[0] == '.') return true;
    walk below = *in;
    const char *path = below.folder = path_join(in->folder, name);
    below.depth++;
    if (kind == RKN_OS_FOLDER)
        in->failed = !walk_folder(below);
    else if (kind == RKN_OS_FILE)
        in->failed = !in->visit(path, path + in->root_length + 1, in->user);
    else
        rkn_log_warn("%s is left out: it is not a file, or is a link to nothing", path);
    return !in->failed;
}

static bool walk_folder(walk in) {
    if (in.depth > MAX_DEPTH)
        return rkn_fail("%s: folders nest more than %d deep; does a link lead back?", in.folder, MAX_DEPTH);
    return rkn_os_list(in.folder, walk_entry, &in) && !in.failed;
}

bool tree_each_file(const char *root, tree_visitor *visit, void *user) {
    return walk_folder((walk){.visit = visit, .user = user, .root_length = strlen(root), .folder = root});
}

const char *path_join(const char *folder, const char *name) {
    return rkn_intern_printf("%s/%s", folder, name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    return length ? rkn_intern_bytes(path, length > 1 ? length - 1 : 1) : ".";
}
