// Layers that are zip files. Names are checked when the zip is opened, and an entry's size and checksum when
// it is read.
#include "internal.h"

#include <stdio.h>
#include <zip.h>

enum {
    MAX_ENTRIES = 1000000,
    PIECE = 65536,       // Read under the lock at one time, so that a long read starves no stream.
    ABSURD_RATIO = 1100, // Beyond what deflate can reach.
    SUSPECT_RATIO = 200, // Allowed up to SUSPECT_SIZE.
    SUSPECT_SIZE = 1 << 25,
};

struct zip_archive {
    zip_t *zip;
    rkn_lock *lock; // libzip allows one thread at a time in an archive.
    const char *native;
    rkn_os_info info;
    catalog names; // Whole paths, with their entries' numbers.
    uint32_t users;
};

struct zip_stream {
    zip_archive *archive;
    zip_file_t *file;
    uint64_t index, size, position;
    bool stored;
};

static bool is_link(zip_t *zip, uint64_t index) {
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    return zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && (attributes >> 16 & 0170000) == 0120000;
}

static bool is_litter(const char *name) { return starts_with(name, "__MACOSX/"); }

// Zipping the assets folder itself, not what is in it, puts its name in front of every entry.
static bool wraps_assets_folder(zip_t *zip, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        const char *name = zip_get_name(zip, i, ZIP_FL_ENC_GUESS);
        if (name && !is_litter(name) && !starts_with(name, "assets/") && !starts_with(name, "assets\\"))
            return false;
    }
    return true;
}

static bool add_entry(zip_archive *archive, uint64_t index, size_t skipped) {
    const char *name = zip_get_name(archive->zip, index, ZIP_FL_ENC_GUESS);
    if (!name || !*name || is_litter(name)) return true;
    rkn_path path;
    if (strchr("/\\", *name) || path_mount_length(name) || is_link(archive->zip, index) ||
        !path_normalize(name + skipped, NULL, &path)) {
        rkn_log_warn("%s: ignored the entry \"%.200s\", which is a link or lies outside the zip",
                     archive->native, name);
        return true;
    }
    rkn_os_kind kind = strchr("/\\", name[strlen(name) - 1]) ? RKN_OS_FOLDER : RKN_OS_FILE;
    return !*path_inside(&path) || catalog_add(&archive->names, path_inside(&path), kind, index);
}

static bool read_names(zip_archive *archive) {
    int code = 0;
    archive->zip = zip_open(archive->native, ZIP_RDONLY, &code);
    if (!archive->zip) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        (void)rkn_fail("%s: cannot be read as a zip file: %s", archive->native, zip_error_strerror(&error));
        zip_error_fini(&error);
        return false;
    }
    uint64_t count = (uint64_t)zip_get_num_entries(archive->zip, 0);
    if (count > MAX_ENTRIES) return rkn_fail("%s: has more than %d entries", archive->native, MAX_ENTRIES);
    size_t skipped = wraps_assets_folder(archive->zip, count) ? strlen("assets/") : 0;
    for (uint64_t i = 0; i < count; i++)
        if (!add_entry(archive, i, skipped)) return false;
    catalog_sort(&archive->names);
    catalog_report_twins(&archive->names, archive->native);
    return true;
}

zip_archive *archive_open(const char *native) {
    zip_archive *archive = rkn_alloc(sizeof *archive);
    if (!archive) return NULL;
    *archive = (zip_archive){.lock = rkn_lock_create(), .native = native, .users = 1};
    rkn_os_stat(native, &archive->info);
    if (archive->lock && read_names(archive)) return archive;
    archive_release(archive);
    return NULL;
}

zip_archive *archive_share(zip_archive *archive) {
    __atomic_add_fetch(&archive->users, 1, __ATOMIC_RELAXED);
    return archive;
}

void archive_release(zip_archive *archive) {
    if (!archive || __atomic_sub_fetch(&archive->users, 1, __ATOMIC_ACQ_REL) > 0) return;
    if (archive->zip) zip_discard(archive->zip);
    rkn_lock_destroy(archive->lock);
    catalog_free(&archive->names);
    rkn_free(archive);
}

// Folders need no entries of their own: they are the runs of names that share a beginning.
static size_t first_inside(const zip_archive *archive, const char *folder, rkn_path *prefix) {
    char text[RKN_MAX_PATH + 1];
    (void)snprintf(text, sizeof text, "%s%s", folder, *folder ? "/" : "");
    return fold_text(text, prefix) ? catalog_lower_bound(&archive->names, prefix->text) : SIZE_MAX;
}

static bool is_inside(const zip_archive *archive, size_t at, const rkn_path *prefix) {
    return at < archive->names.items.count &&
           starts_with(archive->names.items.items[at].folded, prefix->text);
}

static zip_stat_t entry_stat(zip_archive *archive, uint64_t index) {
    zip_stat_t stat;
    zip_stat_init(&stat);
    rkn_lock_enter(archive->lock);
    zip_stat_index(archive->zip, index, 0, &stat);
    rkn_lock_leave(archive->lock);
    return stat;
}

void archive_locate(zip_archive *archive, const char *inside, location *found) {
    const catalog_item *item = catalog_find(&archive->names, inside);
    rkn_path prefix;
    found->zip = archive;
    found->info = (rkn_os_info){.changed_ns = archive->info.changed_ns, .identity = archive->info.identity};
    if (item) {
        found->zip_index = item->value;
        found->info.kind = item->kind;
        found->info.size = entry_stat(archive, item->value).size;
    } else if (!*inside || is_inside(archive, first_inside(archive, inside, &prefix), &prefix)) {
        found->info.kind = RKN_OS_FOLDER;
    }
}

bool archive_list(const zip_archive *archive, const char *inside, catalog *names) {
    rkn_path prefix, name, last = {""};
    for (size_t at = first_inside(archive, inside, &prefix); is_inside(archive, at, &prefix); at++) {
        const catalog_item *item = &archive->names.items.items[at];
        // Folding changes lengths, so the prefix is skipped by its slashes.
        const char *rest = item->name;
        for (const char *c = prefix.text; *c; c++)
            if (*c == '/') rest += strcspn(rest, "/") + 1;
        size_t size = strcspn(rest, "/");
        (void)snprintf(name.text, sizeof name.text, "%.*s", (int)size, rest);
        if (strcmp(name.text, last.text) == 0) continue;
        if (!catalog_add(names, name.text, rest[size] ? RKN_OS_FOLDER : item->kind, 0)) return false;
        memcpy(last.text, name.text, size + 1);
    }
    return true;
}

static bool fail_damaged(const zip_archive *archive, const char *cause) {
    return rkn_fail("its entry in %s is damaged or unsupported: %s", archive->native, cause);
}

static bool size_is_credible(const zip_archive *archive, const zip_stat_t *stat) {
    if (stat->comp_size > archive->info.size) return fail_damaged(archive, "it is larger than the zip");
    uint64_t ratio = stat->size / (stat->comp_size + 1);
    if (ratio > (stat->size > SUSPECT_SIZE ? SUSPECT_RATIO : ABSURD_RATIO))
        return rkn_fail("its entry in %s would expand from %llu to %llu bytes, which is refused; store it "
                        "uncompressed if it is real",
                        archive->native, (unsigned long long)stat->comp_size, (unsigned long long)stat->size);
    return true;
}

static void close_file(zip_stream *stream) {
    if (stream->file) zip_fclose(stream->file);
    stream->file = NULL;
}

static bool fail_stream(zip_stream *stream, const char *cause) {
    fail_damaged(stream->archive, cause);
    close_file(stream); // The next read starts afresh.
    return false;
}

// Under the lock. libzip checks the checksum only on a read past the end.
static bool read_piece(zip_stream *stream, void *data, size_t size) {
    zip_int64_t count = size ? zip_fread(stream->file, data, size) : 0;
    if (count < 0) return fail_stream(stream, zip_file_strerror(stream->file));
    if ((size_t)count < size) return fail_stream(stream, "it is shorter than it claims");
    stream->position += size;
    if (stream->position < stream->size) return true;
    char extra;
    count = zip_fread(stream->file, &extra, 1);
    return count == 0 ||
           fail_stream(stream, count < 0 ? zip_file_strerror(stream->file) : "it is longer than it claims");
}

// Under the lock. Leaves the stream at or before `offset`.
static bool approach(zip_stream *stream, uint64_t offset) {
    if (offset < stream->position && (!stream->stored || offset == 0)) close_file(stream);
    if (!stream->file) {
        stream->position = 0;
        stream->file = zip_fopen_index(stream->archive->zip, stream->index, 0);
        if (!stream->file) return fail_damaged(stream->archive, zip_strerror(stream->archive->zip));
    }
    if (!stream->stored || offset == stream->position) return true;
    if (zip_fseek(stream->file, (zip_int64_t)offset, SEEK_SET) != 0)
        return fail_stream(stream, zip_file_strerror(stream->file));
    stream->position = offset;
    return true;
}

// The range lies within the entry.
bool archive_read_entry(zip_stream *stream, uint64_t offset, void *data, size_t size) {
    uint8_t skipped[PIECE / 4], *to = data;
    bool good = true;
    do {
        rkn_lock_enter(stream->archive->lock);
        good = approach(stream, offset);
        if (good && stream->position < offset) {
            uint64_t gap = offset - stream->position;
            good = read_piece(stream, skipped, gap < sizeof skipped ? (size_t)gap : sizeof skipped);
        } else if (good) {
            size_t piece = size < PIECE ? size : PIECE;
            good = read_piece(stream, to, piece);
            to += piece;
            offset += piece;
            size -= piece;
        }
        rkn_lock_leave(stream->archive->lock);
    } while (good && size);
    return good;
}

zip_stream *archive_open_entry(zip_archive *archive, uint64_t index) {
    zip_stat_t stat = entry_stat(archive, index);
    zip_stream *stream = size_is_credible(archive, &stat) ? rkn_alloc(sizeof *stream) : NULL;
    if (!stream) return NULL;
    *stream = (zip_stream){.archive = archive_share(archive),
                           .index = index,
                           .size = stat.size,
                           .stored = stat.comp_method == ZIP_CM_STORE};
    return stream;
}

void archive_close_entry(zip_stream *stream) {
    rkn_lock_enter(stream->archive->lock);
    close_file(stream);
    rkn_lock_leave(stream->archive->lock);
    archive_release(stream->archive);
    rkn_free(stream);
}
