// One zip for each mount. The files are read through vfs, so a pack holds just what a development run sees.
#include "pack.h"

#include <rekindle/config.h>
#include <rekindle/mounts.h>

#define MAX_DEPTH 32

typedef struct {
    const char *from, *to;
    size_t *count;
    int depth;
    bool failed;
} gathering;

static bool gather(gathering in);

static bool gather_file(const char *from, const char *to) {
    rkn_buffer contents = {0};
    bool copied =
        rkn_mounts_read(from, MAX_FILE_SIZE, &contents) && write_file(to, contents.data, contents.size);
    rkn_buffer_free(&contents);
    return copied;
}

static bool gather_entry(const char *name, rkn_os_kind kind, void *user) {
    gathering *in = user;
    if (name[0] == '.' || name[strlen(name) - 1] == '~') return true;
    gathering below = {path_join(in->from, name), path_join(in->to, name), in->count, in->depth + 1, false};
    in->failed = !(kind == RKN_OS_FOLDER ? gather(below) : gather_file(below.from, below.to));
    *in->count += kind != RKN_OS_FOLDER;
    return !in->failed;
}

static bool gather(gathering in) {
    if (in.depth > MAX_DEPTH) return rkn_fail("%s: folders nest more than %d deep", in.from, MAX_DEPTH);
    return rkn_mounts_list(path_join(in.from, ""), gather_entry, &in) && !in.failed;
}

static bool is_other_mount(const char *item) {
    size_t name = strcspn(item, ":/");
    return name > 1 && item[name] == ':';
}

static bool add_layer(const pack *made, const char *key, const char *item, const char *mount,
                      size_t *layers) {
    const char *path = rkn_config_path(key, item);
    if (rkn_os_stat(path, NULL) == RKN_OS_MISSING) {
        if (strcmp(rkn_config_place(key), "default") != 0)
            rkn_log_warn("%s: %s is missing, so it is left out", rkn_config_place(key), path);
        return true;
    }
    if (strncmp(made->output, path, strlen(path)) == 0 && made->output[strlen(path)] == '/')
        return rkn_fail("%s is inside %s, so each pack would hold the last: name another place", made->output,
                        path);
    ++*layers;
    return rkn_mounts_add(mount, path);
}

// Lays a run of folders and zips over each other, makes one zip of them, and adds that to `packed`.
static bool pack_run(pack *made, const char *mount, const char *zip, const char **packed) {
    const char *folder = path_join(made->work, mount);
    size_t files = 0;
    if (!gather((gathering){rkn_intern_printf("%s:", mount), folder, &files, 0, false})) return false;
    if (files) *packed = list_append(*packed, zip);
    return !files || zip_write(path_join(made->game, zip), folder, "", NULL);
}

// Folders of other mounts stay as written, and keep their place among the layers.
static bool pack_mount(pack *made, const char *key, size_t number) {
    const char *name = key + strlen("mounts."), *list = rkn_config_text(key), *packed = "";
    if (strcmp(name, "save") == 0 || strcmp(name, "config") == 0) // The player's own, not yours.
        return config_append(&made->mounts, name, list);
    const char *stem = strcmp(name, "asset") == 0 ? "assets" : rkn_intern_printf("mount-%s", name);
    size_t runs = 0, layers = 0;
    for (bool more = true; more;) {
        rkn_bytes bytes;
        more = rkn_next_item(&list, &bytes);
        const char *item = more ? rkn_intern_bytes(bytes.data, bytes.size) : NULL;
        const char *mount = rkn_intern_printf("packing%zu-%zu", number, runs);
        if (item && !is_other_mount(item)) {
            if (!add_layer(made, key, item, mount, &layers)) return false;
            continue;
        }
        const char *zip =
            runs ? rkn_intern_printf("%s.%zu.zip", stem, runs + 1) : rkn_intern_printf("%s.zip", stem);
        if (layers && !pack_run(made, mount, zip, &packed)) return false;
        runs += layers > 0;
        layers = 0;
        if (item) packed = list_append(packed, item);
    }
    return !*packed || config_append(&made->mounts, name, packed);
}

bool assets_write(pack *made) {
    const char *key = NULL;
    for (size_t i = 0; (key = rkn_config_key_at("mounts", i)); i++)
        if (!pack_mount(made, key, i)) return false;
    return true;
}
