// A slot is "save:/NAME.save", and the save before it is "save:/NAME.save.old".
#include "internal.h"

#include <rekindle/mounts.h>

#include <stdio.h>
#include <stdlib.h>

#define NEWEST ".save"
#define PREVIOUS ".save.old"

#define WRITTEN_RECORD RKN_RECORD_KIND('S', 'W', 'R', 'I') // One byte: whether it was written.
#define BYTES_RECORD RKN_RECORD_KIND('S', 'R', 'E', 'A')   // The save; empty if there is none.
#define INFO_RECORD RKN_RECORD_KIND('S', 'I', 'N', 'F')    // An rkn_save_info, or empty.

static uint64_t question(const char *slot) { return rkn_hash(slot, strlen(slot)); }

static rkn_path path_of(const char *slot, const char *suffix) {
    rkn_path path;
    (void)snprintf(path.text, sizeof path.text, "save:/%s%s", slot, suffix);
    return path;
}

bool logged(const char *action, const char *slot) {
    return rkn_refuse("cannot %s the save \"%.80s\": %s", action, slot ? slot : "", rkn_error());
}

bool check_slot_name(const char *slot) {
    if (!slot || !*slot || strlen(slot) >= RKN_MAX_SLOT_NAME)
        return rkn_fail("a slot's name has 1 to %d bytes", RKN_MAX_SLOT_NAME - 1);
    for (const char *c = slot; *c; c++)
        if ((uint8_t)*c < ' ' || strchr("/\\:*?\"<>|", *c))
            return rkn_fail("a slot's name cannot hold control characters or any of / \\ : * ? \" < > |");
    return true;
}

// Files

typedef enum { FILE_MISSING, FILE_UNREADABLE, FILE_DAMAGED, FILE_WHOLE } file_health;

static file_health read_file(const char *slot, const char *suffix, rkn_buffer *bytes, rkn_save_info *info) {
    rkn_path path = path_of(slot, suffix);
    rkn_os_info file;
    rkn_encoded_info encoded;
    rkn_os_kind kind = rkn_mounts_stat(path.text, &file);
    if (kind == RKN_OS_MISSING) return FILE_MISSING;
    if (kind == RKN_OS_UNKNOWN || !rkn_mounts_read(path.text, RKN_ENCODED_MAX_BYTES, bytes))
        return FILE_UNREADABLE;
    if (!rkn_encoded_inspect(rkn_buffer_bytes(bytes), &encoded)) {
        (void)rkn_fail("%s: %s", path.text, rkn_error());
        return FILE_DAMAGED;
    }
    *info = (rkn_save_info){(int64_t)(file.changed_ns / 1000000000), bytes->size, encoded.version,
                            encoded.is_world, 0};
    return FILE_WHOLE;
}

// Into `save->bytes`. With `tell`, damage is logged.
static bool read_best_file(const char *slot, rkn_save_info *info, bool tell) {
    file_health newest = read_file(slot, NEWEST, &save->bytes, info);
    if (newest == FILE_WHOLE) return true;
    char cause[512];
    (void)snprintf(cause, sizeof cause, "%s",
                   newest == FILE_MISSING ? "its newest file is missing" : rkn_error());
    file_health previous = read_file(slot, PREVIOUS, &save->bytes, info);
    info->is_fallback = previous == FILE_WHOLE;
    if (!tell || (newest == FILE_MISSING && previous == FILE_MISSING)) return previous == FILE_WHOLE;
    if (previous == FILE_WHOLE)
        rkn_log_warn("the save \"%s\" falls back to the one before it: %s", slot, cause);
    else
        rkn_log_error("cannot read the save \"%s\": %s", slot, newest == FILE_MISSING ? rkn_error() : cause);
    return previous == FILE_WHOLE;
}

// A write that was killed leaves "NAME.save.NUMBERS.tmp" behind.
static bool remove_leftover(const char *name, rkn_os_kind kind, void *slot) {
    rkn_path path = path_of(name, ""), own = path_of(slot, NEWEST ".");
    size_t length = strlen(own.text);
    if (kind != RKN_OS_FILE || strncmp(path.text, own.text, length) != 0) return true;
    if (strcmp(path.text + length + strspn(path.text + length, "0123456789-"), ".tmp") == 0)
        (void)rkn_mounts_remove(path.text);
    return true;
}

// A damaged save must not push a whole one out.
static bool write_file(const char *slot, rkn_bytes bytes) {
    rkn_buffer old = {0};
    rkn_save_info info;
    file_health health = read_file(slot, NEWEST, &old, &info);
    rkn_buffer_free(&old);
    const char *cause = health == FILE_UNREADABLE ? rkn_intern(rkn_error()) : NULL;
    (void)rkn_mounts_list("save:/", remove_leftover, (void *)slot);
    rkn_path path = path_of(slot, NEWEST), previous = path_of(slot, PREVIOUS);
    bool keep_old = health == FILE_WHOLE || (cause && rkn_mounts_stat(previous.text, NULL) == RKN_OS_MISSING);
    if (cause && !keep_old)
        rkn_log_warn("the save \"%s\" keeps its older fallback, since the last one cannot be read: %s", slot,
                     cause);
    return rkn_mounts_write(path.text, bytes.data, bytes.size, keep_old ? previous.text : NULL);
}

// What steps learn

bool slot_store(const char *slot, rkn_bytes bytes) {
    rkn_bytes answer;
    if (rkn_journal_recall(WRITTEN_RECORD, question(slot), &answer))
        return (answer.size == 1 && *(const uint8_t *)answer.data) ||
               rkn_fail("the save \"%s\" failed when this was recorded", slot);
    bool pretend = rkn_loop_in_step() && (rkn_loop_rerunning() || rkn_journal_replaying());
    uint8_t written = pretend || write_file(slot, bytes) || logged("write", slot);
    rkn_journal_note(WRITTEN_RECORD, question(slot), (rkn_bytes){&written, 1});
    return written;
}

rkn_bytes slot_fetch(const char *slot) {
    rkn_bytes answer = {"", 0};
    if (!check_slot_name(slot)) {
        logged("read", slot);
        return answer;
    }
    rkn_save_info info = {0};
    if (!rkn_journal_recall(BYTES_RECORD, question(slot), &answer))
        answer = rkn_journal_note(BYTES_RECORD, question(slot),
                                  read_best_file(slot, &info, true) ? rkn_buffer_bytes(&save->bytes)
                                                                    : (rkn_bytes){"", 0});
    if (!answer.size) (void)rkn_fail("the slot \"%s\" holds no save that can be read", slot);
    return answer;
}

bool slot_write(const char *slot, rkn_type_ref *type, const void *value) {
    if (!check_slot_name(slot) || !rkn_encode_as(&save->bytes, type, value, 1)) return logged("write", slot);
    return slot_store(slot, rkn_buffer_bytes(&save->bytes));
}

bool slot_read(const char *slot, rkn_type_ref *type, void *value) {
    rkn_bytes bytes = slot_fetch(slot);
    return bytes.size && (rkn_decode_as(bytes, type, value, 1, NULL) || logged("read", slot));
}

bool slot_inspect(const char *slot, rkn_save_info *info, size_t size) {
    memset(info, 0, size);
    if (!check_slot_name(slot)) return false;
    rkn_save_info found = {0};
    rkn_bytes answer;
    if (!rkn_journal_recall(INFO_RECORD, question(slot), &answer))
        answer =
            rkn_journal_note(INFO_RECORD, question(slot),
                             (rkn_bytes){&found, read_best_file(slot, &found, false) ? sizeof found : 0});
    if (!answer.size) return rkn_fail("the slot \"%s\" holds no save that can be read", slot);
    memcpy(info, answer.data, size < answer.size ? size : answer.size);
    return true;
}

static size_t length_without(const char *name, const char *suffix) {
    size_t length = strlen(name), tail = strlen(suffix);
    return length > tail && rkn_equal_nocase(name + length - tail, suffix) ? length - tail : 0;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

rkn_listing slot_list(void) {
    rkn_listing files = rkn_file_list("save:/");
    const char **names = files.count ? rkn_frame_alloc(files.count * sizeof *names) : NULL;
    if (!names) return (rkn_listing){0};
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < files.count; i++) {
        size_t length = length_without(files.names[i], NEWEST) + length_without(files.names[i], PREVIOUS);
        const char *name = length ? rkn_intern_bytes(files.names[i], length) : NULL;
        if (name && check_slot_name(name)) names[count++] = name;
    }
    qsort((void *)names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || names[i] != names[i - 1]) names[distinct++] = names[i];
    return (rkn_listing){names, distinct};
}

// The older goes first, or an interruption would bring it back.
bool slot_remove(const char *slot) {
    if (!check_slot_name(slot)) return logged("remove", slot);
    rkn_path path = path_of(slot, NEWEST), previous = path_of(slot, PREVIOUS);
    return rkn_file_remove(previous.text) && rkn_file_remove(path.text);
}
