// Reading a file, whether it lies in a folder or in a zip.
#include "internal.h"

static bool open_located(rkn_reader *reader, const location *found) {
    if (found->info.kind == RKN_OS_MISSING) return fail_missing(&reader->path);
    if (found->info.kind != RKN_OS_FILE)
        return rkn_fail("%s: is %s, not a file", reader->path.text,
                        found->info.kind == RKN_OS_FOLDER ? "a folder" : "a device or a pipe");
    reader->size = found->info.size;
    if (found->zip)
        reader->entry = archive_open_entry(found->zip, found->zip_index);
    else
        reader->file = rkn_os_open(found->native, RKN_OS_READ);
    return reader->entry || reader->file || rkn_fail("%s: %s", reader->path.text, rkn_error());
}

rkn_reader *reader_open(const char *path) {
    rkn_path normal;
    location found;
    if (!path_normalize(path, NULL, &normal) || !locate(&normal, &found)) return NULL;
    rkn_reader *reader = rkn_alloc(sizeof *reader);
    if (reader) reader->path = normal;
    if (reader && !open_located(reader, &found)) {
        rkn_free(reader);
        reader = NULL;
    }
    archive_release(found.zip);
    return reader;
}

uint64_t reader_size(const rkn_reader *reader) { return reader->size; }

static size_t available(const rkn_reader *reader, uint64_t offset, size_t size) {
    if (offset >= reader->size) return 0;
    return size < reader->size - offset ? size : (size_t)(reader->size - offset);
}

int64_t reader_read(rkn_reader *reader, uint64_t offset, void *data, size_t size) {
    size = available(reader, offset, size);
    if (size == 0 && (reader->size || offset)) return 0; // An empty entry is still checked.
    int64_t count = -1;
    if (reader->file)
        count = rkn_os_read(reader->file, offset, data, size);
    else if (archive_read_entry(reader->entry, offset, data, size))
        count = (int64_t)size;
    if (count < 0) (void)rkn_fail("%s: %s", reader->path.text, rkn_error());
    return count;
}

bool reader_append(rkn_reader *reader, uint64_t offset, size_t size, rkn_buffer *contents) {
    size = available(reader, offset, size);
    size_t before = contents->size;
    char *room = rkn_buffer_extend(contents, size);
    if (!room) return rkn_fail("%s: %s", reader->path.text, rkn_error());
    int64_t count = reader_read(reader, offset, room, size);
    rkn_buffer_truncate(contents, before + (count < 0 ? 0 : (size_t)count));
    return count >= 0;
}

void reader_close(rkn_reader *reader) {
    if (!reader) return;
    if (reader->file) (void)rkn_os_close(reader->file); // Nothing was written, so nothing can be lost.
    if (reader->entry) archive_close_entry(reader->entry);
    rkn_free(reader);
}

bool mounts_read_all(const char *path, size_t max_size, rkn_buffer *contents) {
    rkn_buffer_truncate(contents, 0);
    rkn_reader *reader = reader_open(path);
    if (!reader) return false;
    bool good = reader->size <= max_size
                    ? reader_append(reader, 0, SIZE_MAX, contents)
                    : rkn_fail("%s: has %llu bytes, and the limit is %zu", reader->path.text,
                               (unsigned long long)reader->size, max_size);
    reader_close(reader);
    return good;
}
