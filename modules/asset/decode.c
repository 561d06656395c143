// The part of a load that runs on a worker.
#include "internal.h"

#define MAX_FILE_BYTES ((size_t)1 << 30)

bool decode_cancelled(const rkn_load *load) {
    rkn_lock_enter(assets->lock);
    bool abandoned = load->abandoned;
    rkn_lock_leave(assets->lock);
    return abandoned;
}

static bool resolve(const rkn_load *load, const char *path, rkn_path *normal) {
    return rkn_path_normalize(path ? path : load->entry->spelling, load->entry->spelling, normal);
}

// Before the file is read, so that no change can fall between the two.
static bool add_file(rkn_load *load, const rkn_path *normal) {
    rkn_path folded;
    if (!rkn_path_fold(normal->text, &folded)) return false;
    const char *path = rkn_intern(folded.text);
    rkn_lock_enter(assets->lock);
    bool known = false;
    rkn_array_each (each, &load->files) known |= *each == path;
    bool good = known || rkn_array_push(&load->files, path);
    rkn_lock_leave(assets->lock);
    return good;
}

bool decode_watch(rkn_load *load, const char *path) {
    rkn_path normal;
    rkn_os_info info;
    if (!resolve(load, path, &normal) || !add_file(load, &normal)) return false;
    if (rkn_mounts_stat(normal.text, &info) == RKN_OS_FILE) mix_stamp(&load->product, info.size);
    return true;
}

rkn_bytes decode_read(rkn_load *load, const char *path) {
    rkn_path normal;
    rkn_buffer contents = {0};
    bool good = resolve(load, path, &normal) && add_file(load, &normal) &&
                (!decode_cancelled(load) || rkn_fail("the load was cancelled")) &&
                rkn_mounts_read(normal.text, MAX_FILE_BYTES, &contents) &&
                rkn_array_push(&load->contents, contents);
    if (!good) {
        rkn_buffer_free(&contents);
        return (rkn_bytes){0};
    }
    load->knows_contents = true;
    mix_stamp(&load->product, rkn_hash(rkn_buffer_text(&contents), contents.size));
    rkn_lock_enter(assets->lock);
    assets->bytes_read += contents.size;
    rkn_lock_leave(assets->lock);
    return (rkn_bytes){rkn_buffer_text(&contents), contents.size};
}

rkn_asset decode_depend(rkn_load *load, const char *kind, const char *path, rkn_need need) {
    rkn_path normal;
    const entry *needed = resolve(load, path, &normal) ? entry_for(kind, normal.text) : NULL;
    if (!needed) return (rkn_asset){0};
    dependency *earlier = depends_on(&load->product, needed->asset);
    if (earlier && need == RKN_REQUIRED) earlier->need = need;
    bool good = earlier || rkn_array_push(&load->product.dependencies, (dependency){needed->asset, need});
    return good ? needed->asset : (rkn_asset){0};
}

void decode_describe(rkn_load *load, size_t bytes, const rkn_asset_facts *facts, size_t facts_size) {
    load->product.bytes = bytes;
    take_facts(&load->product, facts, facts_size);
}

const char *error_about(const entry *item) {
    if (strstr(rkn_error(), item->spelling)) return rkn_intern(rkn_error());
    return rkn_intern_printf("%s: %s", item->spelling, rkn_error());
}

// Waits out asset.delay. False if the load is no longer wanted.
static bool begin(rkn_load *load) {
    rkn_lock_enter(assets->lock);
    load->began_ns = rkn_os_now_ns();
    uint64_t end = load->began_ns + load->delay_ns;
    for (uint64_t now = load->began_ns; now < end && !load->abandoned && !assets->parked;
         now = rkn_os_now_ns())
        rkn_lock_wait(assets->lock, end - now);
    bool wanted = !load->abandoned;
    rkn_lock_leave(assets->lock);
    return wanted;
}

void decode_job(void *user) {
    rkn_load *load = user;
    if (begin(load)) {
        if (decode_watch(load, NULL)) {
            (void)rkn_fail("it cannot be read as a %s", load->entry->kind); // If `decode` gives no cause.
            load->product.data = load->decode(load, load->entry->spelling);
        }
        if (!load->product.data) load->error = error_about(load->entry);
    }
    rkn_array_each (each, &load->contents) rkn_buffer_free(each);
    rkn_array_free(&load->contents);

    rkn_lock_enter(assets->lock);
    load->decoded = true;
    rkn_lock_notify(assets->lock);
    rkn_lock_leave(assets->lock);
}
