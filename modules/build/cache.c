// The cache folder of one recipe. Runs of the same project take turns in it, and share what they make.
#include "builder.h"

#include <rekindle/loop.h>

#define KEPT_SECONDS (30 * 24 * 3600)

bool is_cancelled(rkn_builder *builder) {
    if (!builder->was_cancelled && builder->desc.cancelled)
        builder->was_cancelled = builder->desc.cancelled(builder->desc.user);
    return builder->was_cancelled;
}

bool cache_enter(rkn_builder *builder) {
    const char *lock = rkn_intern_printf("%s/lock", builder->cache);
    for (;;) {
        if (!rkn_os_make_folders(builder->cache) || !rkn_process_claim(lock, &builder->claim))
            return rkn_fail("%s; builds need a cache folder, which XDG_CACHE_HOME can name", rkn_error());
        if (builder->claim) break;
        if (is_cancelled(builder)) return false;
        rkn_os_sleep(CANCEL_CHECK_NS);
    }
    rkn_os_info info = {0};
    builder->began_ns = rkn_os_now_ns();
    rkn_os_stat(lock, &info);
    builder->began_file_ns = info.changed_ns;
    return true;
}

void cache_leave(rkn_builder *builder) {
    rkn_process_unclaim(builder->claim);
    builder->claim = NULL;
    rkn_map_free(&builder->fingerprints);
}

static bool prune_if_unused(const char *name, rkn_os_kind kind, void *builds) {
    rkn_buffer path = {0};
    rkn_os_info lock;
    if (kind == RKN_OS_FOLDER && rkn_buffer_printf(&path, "%s/%s/lock", (const char *)builds, name) &&
        rkn_os_stat(path.data, &lock) == RKN_OS_FILE &&
        rkn_os_unix_time() - (int64_t)(lock.changed_ns / 1000000000U) > KEPT_SECONDS) {
        rkn_buffer_truncate(&path, path.size - strlen("/lock"));
        rkn_os_remove_tree(path.data);
    }
    rkn_buffer_free(&path);
    return true;
}

void cache_prune(const rkn_builder *builder) {
    const char *builds =
        rkn_intern_bytes(builder->cache, (size_t)(file_name(builder->cache) - builder->cache));
    rkn_os_list(builds, prune_if_unused, (void *)builds);
}

const char *cache_path(const rkn_builder *builder, const char *name, uint64_t key, const char *suffix) {
    return rkn_intern_printf("%s/%s-%016llx%s", builder->cache, name, (unsigned long long)key, suffix);
}

// Without the wait for the disk that rkn_os_replace() has: a lost file here only costs a compile.
bool write_file(const char *path, const rkn_buffer *contents) {
    rkn_os_file *file = contents->failed ? NULL : rkn_os_open(path, RKN_OS_WRITE);
    if (!file) return false;
    bool written = rkn_os_write(file, contents->data, contents->size);
    return rkn_os_close(file) && written;
}
