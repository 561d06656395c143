// Whether a product is up to date. Beside each lies a stamp: a signature on its first line, then the files
// that it was made from. The signature covers their sizes, times and identities, and the product's own.
#include "builder.h"

#include <stdlib.h>

#define MAX_LIST_SIZE ((size_t)16 << 20)
#define CLOCK_GRAIN_NS 20000000U
#define UNSETTLED 1 // The fingerprint of a file that may have changed after the compiler read it.

static uint64_t fingerprint_of(const rkn_os_info *info) {
    return hash_with(hash_with(info->size, info->changed_ns), info->identity);
}

// Zero if it is missing.
uint64_t fingerprint(const char *path) {
    rkn_os_info info;
    return rkn_os_stat(path, &info) == RKN_OS_MISSING ? 0 : fingerprint_of(&info);
}

// The fingerprint as this run first saw it, so that a save during a compile leaves the product out of date.
// A header that is first heard of afterwards is trusted if it did not change while the run went on.
uint64_t first_fingerprint(rkn_builder *builder, const char *path) {
    const uint64_t *known = rkn_map_find(&builder->fingerprints, key_of(path));
    if (known) return *known;
    rkn_os_info info = {0};
    uint64_t value = rkn_os_stat(path, &info) == RKN_OS_MISSING ? UNSETTLED : fingerprint_of(&info);
    uint64_t now = builder->began_file_ns + (rkn_os_now_ns() - builder->began_ns) + CLOCK_GRAIN_NS;
    if (info.changed_ns > builder->began_file_ns && info.changed_ns <= now) value = UNSETTLED;
    return rkn_map_put(&builder->fingerprints, key_of(path), value) ? value : UNSETTLED;
}

// Zero never matches.
static uint64_t signature(rkn_builder *builder, const char *product, uint64_t salt, const words *inputs) {
    uint64_t hash = hash_with(salt, fingerprint(product));
    bool settled = !inputs->failed;
    rkn_array_each (input, inputs) {
        uint64_t value = first_fingerprint(builder, *input);
        settled &= value != UNSETTLED && inputs_add(builder, *input);
        hash = hash_with(hash_text(hash, *input), value);
    }
    return settled ? hash : 0;
}

// If it is, what it was made from is added to `inputs`, which may be NULL.
bool stamp_is_current(rkn_builder *builder, const char *product, uint64_t salt, words *inputs) {
    rkn_buffer stamp = {0};
    words listed = {0};
    bool current = false;
    if (rkn_os_read_all(rkn_intern_printf("%s.stamp", product), MAX_LIST_SIZE, &stamp) && stamp.size) {
        char *at = NULL;
        uint64_t written = strtoull(stamp.data, &at, 16);
        for (size_t length = 0; *at == '\n' && (length = strcspn(at + 1, "\n")); at += length + 1)
            words_add(&listed, rkn_intern_bytes(at + 1, length));
        current = signature(builder, product, salt, &listed) == written && written != 0;
    }
    if (current && inputs) words_add_all(inputs, listed.items);
    words_free(&listed);
    rkn_buffer_free(&stamp);
    return current;
}

bool stamp_write(rkn_builder *builder, const char *product, uint64_t salt, const words *inputs) {
    rkn_buffer stamp = {0};
    rkn_buffer_printf(&stamp, "%llx\n", (unsigned long long)signature(builder, product, salt, inputs));
    rkn_array_each (input, inputs) rkn_buffer_printf(&stamp, "%s\n", *input);
    bool written = write_file(rkn_intern_printf("%s.stamp", product), &stamp);
    rkn_buffer_free(&stamp);
    return written;
}

// Unescapes one name of a make rule in place, and moves `cursor` past it. Its length is zero at the rule's
// end.
static rkn_bytes next_name(char **cursor) {
    char *at = *cursor;
    while (*at == ' ' || (at[0] == '\\' && at[1] == '\n')) at += *at == ' ' ? 1 : 2;
    char *name = at, *end = at;
    for (; *at && *at != ' ' && *at != '\n'; *end++ = *at++)
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) at++;
    *cursor = at;
    return (rkn_bytes){name, (size_t)(end - name)};
}

// Adds the files that the compiler listed in PRODUCT.d, but for those in the cache.
bool read_dependencies(rkn_builder *builder, const char *product, words *inputs) {
    rkn_buffer rule = {0};
    if (!rkn_os_read_all(rkn_intern_printf("%s.d", product), MAX_LIST_SIZE, &rule)) return false;
    char *cursor = rule.size ? strstr(rule.data, ": ") : NULL;
    if (cursor) {
        cursor++;
        for (rkn_bytes name; (name = next_name(&cursor)).size;) {
            const char *path = absolute_path(builder, rkn_intern_bytes(name.data, name.size));
            if (!is_inside(path, builder->cache)) words_add(inputs, path);
        }
    }
    rkn_buffer_free(&rule);
    return cursor != NULL;
}
