// The calls of vfs.h. Each is a question to the journal, whose answer is one byte that tells success from
// failure, then the result or the error's text.
#include "internal.h"

#include <rekindle/journal.h>

enum { MAX_READ = 256 << 20 };

#define READ_RECORD RKN_RECORD_KIND('F', 'R', 'E', 'A')
#define SIZE_RECORD RKN_RECORD_KIND('F', 'S', 'I', 'Z')
#define LIST_RECORD RKN_RECORD_KIND('F', 'L', 'I', 'S')
#define WRITE_RECORD RKN_RECORD_KIND('F', 'W', 'R', 'I')
#define REMOVE_RECORD RKN_RECORD_KIND('F', 'R', 'E', 'M')

typedef struct {
    uint32_t kind;
    const char *path;
    uint64_t offset;
    size_t size;
    const void *data;
} question;

// Appends the result to `answer`.
typedef bool answer_fn(const question *asked, rkn_buffer *answer);

static void log_once(void) {
    rkn_lock_enter(vfs->lock);
    bool first = first_report(rkn_error());
    rkn_lock_leave(vfs->lock);
    if (first) rkn_log_error("%s", rkn_error());
}

static rkn_bytes answer_live(const question *asked, answer_fn *find, rkn_buffer *answer) {
    if (!rkn_buffer_append(answer, "\1", 1) || !find(asked, answer)) {
        rkn_buffer_truncate(answer, 0);
        if (!rkn_buffer_printf(answer, "%c%s", 2, rkn_error())) return (rkn_bytes){"\2out of memory", 14};
    }
    return (rkn_bytes){answer->data, answer->size};
}

// A copy of the result in the frame's arena, with a zero byte after it.
static rkn_bytes unpack(rkn_bytes answer) {
    const char *bytes = answer.data;
    if (answer.size == 0 || *bytes != 1) {
        (void)rkn_fail("%.*s", answer.size ? (int)(answer.size - 1) : 0, answer.size ? bytes + 1 : "");
        return (rkn_bytes){0};
    }
    char *copy = rkn_frame_alloc(answer.size);
    if (!copy) return (rkn_bytes){0};
    memcpy(copy, bytes + 1, answer.size - 1);
    copy[answer.size - 1] = 0;
    return (rkn_bytes){copy, answer.size - 1};
}

static rkn_bytes ask(question asked, answer_fn *find) {
    uint64_t parts[] = {asked.path ? text_key(asked.path) : 0, asked.offset, asked.data ? 0 : asked.size};
    uint64_t key = rkn_hash(parts, sizeof parts);
    rkn_buffer live = {0};
    rkn_bytes answer;
    if (!rkn_journal_recall(asked.kind, key, &answer))
        answer = rkn_journal_note(asked.kind, key, answer_live(&asked, find, &live));
    rkn_bytes result = unpack(answer);
    rkn_buffer_free(&live);
    if (!result.data) log_once();
    return result;
}

void recorded_drop_reader(void) {
    reader_close(vfs->last_reader);
    vfs->last_reader = NULL;
}

static bool find_contents(const question *asked, rkn_buffer *answer) {
    if (!asked->path) return rkn_fail("the path is NULL");
    if (vfs->last_reader_key != text_key(asked->path)) recorded_drop_reader();
    if (!vfs->last_reader) vfs->last_reader = reader_open(asked->path);
    rkn_reader *reader = vfs->last_reader;
    if (!reader) return false;
    vfs->last_reader_key = text_key(asked->path);
    bool too_big =
        asked->size > MAX_READ && asked->offset < reader->size && reader->size - asked->offset > MAX_READ;
    bool good = too_big ? rkn_fail("%s: one read may take at most %d MiB; use rkn_file_read_part()",
                                   asked->path, MAX_READ >> 20)
                        : reader_append(reader, asked->offset, asked->size, answer);
    if (!reader->entry || asked->size == SIZE_MAX) recorded_drop_reader();
    return good;
}

static rkn_bytes file_read(const char *path, uint64_t offset, size_t size) {
    return ask((question){READ_RECORD, path, offset, size, NULL}, find_contents);
}

// A missing file has an empty result.
static bool find_size(const question *asked, rkn_buffer *answer) {
    rkn_os_info info;
    if (mounts_info(asked->path, &info, sizeof info) != RKN_OS_FILE) return true;
    return rkn_buffer_append(answer, &info.size, sizeof info.size);
}

static int64_t file_size(const char *path) {
    rkn_bytes result = ask((question){.kind = SIZE_RECORD, .path = path}, find_size);
    int64_t size = -1;
    if (result.data && result.size == sizeof size) memcpy(&size, result.data, sizeof size);
    return size;
}

static bool append_name(const char *name, rkn_os_kind kind, void *answer) {
    return rkn_buffer_printf(answer, "%s%s", name, kind == RKN_OS_FOLDER ? "/" : "") &&
           rkn_buffer_append(answer, "", 1);
}

// The result is the names, each with its terminator.
static bool find_names(const question *asked, rkn_buffer *answer) {
    rkn_path path;
    location found;
    if (!path_normalize(asked->path, NULL, &path) || !locate(&path, &found)) return false;
    archive_release(found.zip);
    return found.info.kind != RKN_OS_FOLDER ||
           (mounts_list(path.text, append_name, answer) && !answer->failed);
}

static rkn_listing file_list(const char *folder) {
    rkn_bytes result = ask((question){.kind = LIST_RECORD, .path = folder}, find_names);
    const char *text = result.data;
    size_t count = 0;
    for (size_t at = 0; at < result.size; at += strlen(text + at) + 1) count++;
    const char **names = count ? rkn_frame_alloc(count * sizeof *names) : NULL;
    if (!names) return (rkn_listing){0};
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1) names[i] = text;
    return (rkn_listing){names, count};
}

// A recorded step that asks for a write it did not make before still writes nothing.
static bool may_write(void) {
    return !rkn_loop_in_step() || !(rkn_loop_rerunning() || rkn_journal_replaying());
}

static bool find_written(const question *asked, rkn_buffer *answer) {
    (void)answer;
    if (!may_write()) return true;
    recorded_drop_reader();
    return asked->kind == REMOVE_RECORD ? mounts_remove(asked->path)
                                        : mounts_write(asked->path, asked->data, asked->size, NULL);
}

static bool file_write(const char *path, const void *data, size_t size) {
    rkn_assert(data || size == 0);
    return ask((question){WRITE_RECORD, path, 0, size, data ? data : ""}, find_written).data != NULL;
}

static bool file_remove(const char *path) {
    return ask((question){.kind = REMOVE_RECORD, .path = path}, find_written).data != NULL;
}

const rkn_vfs_api recorded_files = {
    .read = file_read, .size = file_size, .list = file_list, .write = file_write, .remove = file_remove};
