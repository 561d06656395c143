// Where a pack goes: DIR, DIR.symbols and DIR.zip. Either all are replaced or none, and only if a pack made
// them.
#include "pack.h"

#define MARK_FILE ".rekindle-pack"

static const char *const suffixes[] = {"", ".symbols", ".zip"};

static const char *final_path(const pack *made, size_t part) {
    return rkn_intern_printf("%s%s", made->output, suffixes[part]);
}

static const char *work_path(const pack *made, const char *age, size_t part) {
    return path_join(made->work, rkn_intern_printf("%s%s", age, suffixes[part]));
}

static size_t part_count(const pack *made) { return made->archive ? 3 : 2; }
static bool exists(const char *path) { return rkn_os_stat(path, NULL) != RKN_OS_MISSING; }

static bool find_any(const char *name, rkn_os_kind kind, void *found) {
    (void)name, (void)kind;
    *(bool *)found = true;
    return false;
}

static bool holds_project(const char *folder) {
    rkn_buffer outer = {0}, project = {0};
    bool holds = rkn_os_real_path(folder, &outer) && rkn_os_real_path(rkn_loop_launch()->project, &project) &&
                 strncmp(project.data, outer.data, outer.size) == 0 && strchr("/", project.data[outer.size]);
    rkn_buffer_free(&outer);
    rkn_buffer_free(&project);
    return holds;
}

static bool may_replace(const char *path, bool is_archive) {
    rkn_os_info info = {0};
    rkn_os_kind kind = rkn_os_stat(path, &info);
    if (info.is_link) return rkn_fail("%s is a link: name the place that it leads to", path);
    if (kind == RKN_OS_MISSING) return true;
    if (is_archive && kind == RKN_OS_FILE && zip_is_ours(path)) return true;
    if (!is_archive && kind == RKN_OS_FOLDER && !holds_project(path)) {
        bool has_files = false;
        if (exists(path_join(path, MARK_FILE)) || (rkn_os_list(path, find_any, &has_files) && !has_files))
            return true;
    }
    return rkn_fail("%s exists, and no pack made it: name another place, or remove it yourself", path);
}

// Two packs into one place would share their work folder.
static bool claim_output(pack *made) {
    const char *folder = path_join(rkn_loop_launch()->user_cache, "packs");
    unsigned long long key = rkn_hash(made->output, strlen(made->output));
    if (!rkn_os_make_folders(folder) ||
        !rkn_process_claim(rkn_intern_printf("%s/%016llx", folder, key), &made->claim))
        return false;
    return made->claim || rkn_fail("another pack is writing %s", made->output);
}

// Also mends what a pack that was killed between two renames left behind.
static bool put_back_earlier(const pack *made) {
    bool restored = true;
    for (size_t part = 0; part < RKN_COUNT(suffixes); part++)
        if (exists(work_path(made, "old", part)) && !exists(final_path(made, part)))
            restored &= rkn_os_rename(work_path(made, "old", part), final_path(made, part));
    return restored;
}

static bool mark(const char *folder) {
    return write_file(path_join(folder, MARK_FILE), PACK_MARK "\n", sizeof PACK_MARK);
}

bool output_begin(pack *made) {
    if (!claim_output(made)) return false;
    made->work =
        path_join(path_folder(made->output), rkn_intern_printf(".%s.packing", path_name(made->output)));
    made->game = work_path(made, "new", 0);
    made->symbols = work_path(made, "new", 1);
    made->archive = rkn_command_has_switch("--archive") ? work_path(made, "new", 2) : NULL;
    if (!put_back_earlier(made)) return false;
    for (size_t part = 0; part < part_count(made); part++)
        if (!may_replace(final_path(made, part), part == 2)) return false;
    return rkn_os_remove_tree(made->work) && mark(made->game) && mark(made->symbols);
}

bool output_commit(const pack *made) {
    size_t moved = 0;
    for (; moved < part_count(made); moved++) {
        const char *path = final_path(made, moved);
        if (!may_replace(path, moved == 2) ||
            (exists(path) && !rkn_os_rename(path, work_path(made, "old", moved))) ||
            !rkn_os_rename(work_path(made, "new", moved), path))
            break;
    }
    if (moved == part_count(made)) return true;
    const char *cause = rkn_intern(rkn_error());
    while (moved-- > 0) rkn_os_rename(final_path(made, moved), work_path(made, "new", moved));
    return rkn_fail("%s", cause);
}

void output_end(pack *made) {
    if (made->work && (!put_back_earlier(made) || !rkn_os_remove_tree(made->work)))
        rkn_log_warn("%s is left behind: %s", made->work, rkn_error());
    rkn_process_unclaim(made->claim);
}
