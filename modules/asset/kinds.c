// The kinds of asset that modules have registered, their handles' codecs, and the one built-in kind.
#include "internal.h"

#include <rekindle/schema.h>

const rkn_asset_kind *kind_named(const char *kind) {
    rkn_array_each (each, &assets->kinds)
        if (strcmp(each->kind, kind) == 0) return each;
    return NULL;
}

static bool claims(const rkn_asset_kind *kind, const char *extension) {
    const char *list = kind->extensions ? kind->extensions : "";
    for (rkn_bytes item; rkn_next_item(&list, &item);)
        if (item.size == strlen(extension) && memcmp(item.data, extension, item.size) == 0) return true;
    return false;
}

// Where two claim it, the first by name wins, whichever started first.
const char *kind_for(const char *path) {
    rkn_path folded;
    const char *dot = rkn_path_fold(path, &folded) ? strrchr(folded.text, '.') : NULL, *found = NULL;
    rkn_array_each (each, &assets->kinds)
        if (dot && claims(each, dot + 1) && (!found || strcmp(each->kind, found) < 0)) found = each->kind;
    return found;
}

// Takes a kind's name and a space off the front of "texture icons/logo.dat".
const char *kind_prefix(const char **text) {
    rkn_array_each (each, &assets->kinds) {
        size_t length = strlen(each->kind);
        if (strncmp(*text, each->kind, length) != 0 || (*text)[length] != ' ') continue;
        *text += length + strspn(*text + length, " ");
        return each->kind;
    }
    return NULL;
}

// Codecs

static const char *path_text(const void *handle) {
    const entry *item = entry_of(*(const rkn_asset *)handle);
    return item ? item->path : NULL;
}

static bool from_path_text(const char *type, const char *text, void *handle) {
    rkn_array_each (each, &assets->kinds)
        if (each->handle && strcmp(each->handle->name, type) == 0) {
            *(rkn_asset *)handle = asset_find(each->kind, text);
            return ((rkn_asset *)handle)->id != 0;
        }
    return rkn_fail("%s: no running module loads a %s", text, type);
}

// An rkn_asset can be of any kind, so its text names that too.
static const char *kind_and_path_text(const void *handle) {
    const entry *item = entry_of(*(const rkn_asset *)handle);
    return item ? item->label : NULL;
}

static bool from_kind_and_path_text(const char *type, const char *text, void *handle) {
    (void)type;
    const char *space = strchr(text, ' ');
    if (!space || space == text) return rkn_fail("\"%s\" is not a kind of asset and a path", text);
    *(rkn_asset *)handle = asset_find(rkn_intern_bytes(text, (size_t)(space - text)), space + 1);
    return ((rkn_asset *)handle)->id != 0;
}

static bool add_codec(const rkn_asset_kind *kind) {
    return !kind->handle || rkn_codec_add(&(rkn_codec){kind->handle->name, path_text, from_path_text});
}

// Registering

static bool register_kind(const rkn_asset_kind *kind) {
    if (!kind->kind || !*kind->kind || strchr(kind->kind, ' ') || !kind->decode || !kind->unload)
        return rkn_fail("a kind of asset needs a name without spaces, `decode` and `unload`");
    if (kind->handle && kind->handle->size != sizeof(rkn_asset))
        return rkn_fail("%s must be a struct of one uint32_t to be an asset's handle", kind->handle->name);
    if (!add_codec(kind)) return false;

    const rkn_asset_kind *earlier = kind_named(kind->kind);
    if (earlier) {
        assets->kinds.items[earlier - assets->kinds.items] = *kind;
        return true;
    }
    if (!rkn_array_push(&assets->kinds, *kind)) return false;
    each_entry (item)
        if (item->record) cache_want(item, 0, 0);
    return true;
}

// Modules register in `resume`, which cannot fail, so the failure is told here.
bool kind_add(const rkn_asset_kind *kind, size_t size) {
    RKN_READ_DESC(rkn_asset_kind, kind, size, 0);
    if (register_kind(kind)) return true;
    rkn_log_error("cannot register the kind of asset \"%s\": %s", kind->kind ? kind->kind : "", rkn_error());
    return false;
}

void kind_remove(const char *name) {
    if (!kind_named(name)) return;
    each_entry (item)
        if (strcmp(item->kind, name) == 0) cache_evict(item);
    loads_drain(name);
    while (cache_unload_one(name)) {
    }
    const rkn_asset_kind *kind = kind_named(name);
    if (kind->handle) rkn_codec_remove(kind->handle->name);
    size_t index = (size_t)(kind - assets->kinds.items);
    rkn_array_remove(&assets->kinds, index);
}

// Blobs

static void *decode_blob(rkn_load *load, const char *path) {
    (void)path;
    rkn_bytes file = decode_read(load, NULL);
    rkn_bytes *blob = file.data ? rkn_alloc(sizeof *blob + file.size + 1) : NULL;
    if (!blob) return NULL;
    *blob = (rkn_bytes){memcpy(blob + 1, file.data, file.size), file.size};
    decode_describe(load, file.size, &(rkn_asset_facts){.count = (uint32_t)file.size},
                    sizeof(rkn_asset_facts));
    return blob;
}

static void unload_blob(rkn_asset asset, void *blob) {
    (void)asset;
    rkn_free(blob);
}

void kinds_resume(void) {
    const rkn_asset_kind blob = {"blob", "txt, csv, bin, dat", RKN_TYPE(rkn_blob), decode_blob,
                                 NULL,   unload_blob};
    bool good = kind_add(&blob, sizeof blob) &&
                rkn_codec_add(&(rkn_codec){"rkn_asset", kind_and_path_text, from_kind_and_path_text});
    if (!good) rkn_log_error("assets cannot be saved: %s", rkn_error());
}

void kinds_stop(void) {
    while (assets->kinds.count) kind_remove(assets->kinds.items[assets->kinds.count - 1].kind);
    rkn_codec_remove("rkn_asset");
}
