// rekindle new DIR [--module]
#include "../common/tree.h"

#include <rekindle/command.h>
#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/os.h>

#include <ctype.h>
#include <string.h>

#define MAX_TEMPLATE_SIZE ((size_t)1 << 20)

typedef struct {
    const char *folder;
    struct {
        const char *from, *to;
    } names[2]; // What the template calls itself, and what the new project does.
    rkn_array(const char *) written;
} project;

static void fill_in(const project *made, const char *text, rkn_buffer *filled) {
    while (*text) {
        size_t i = 0;
        while (i < RKN_COUNT(made->names) &&
               !(made->names[i].from && strncmp(text, made->names[i].from, strlen(made->names[i].from)) == 0))
            i++;
        if (i == RKN_COUNT(made->names)) {
            rkn_buffer_append(filled, text++, 1);
            continue;
        }
        rkn_buffer_printf(filled, "%s", made->names[i].to);
        text += strlen(made->names[i].from);
    }
}

static bool write_file(project *made, const char *path, const rkn_buffer *contents) {
    if (rkn_os_stat(path, NULL) != RKN_OS_MISSING) return true; // A repository's own .gitignore.
    return !contents->failed && rkn_array_push(&made->written, path) &&
           rkn_os_make_folders(path_folder(path)) &&
           rkn_os_replace(path, contents->data, contents->size, NULL);
}

static bool copy_file(const char *path, const char *name, void *user) {
    project *made = user;
    rkn_buffer contents = {0}, filled = {0}, new_name = {0};
    fill_in(made, strcmp(name, "gitignore") == 0 ? ".gitignore" : name, &new_name);
    bool copied = !new_name.failed && rkn_os_read_all(path, MAX_TEMPLATE_SIZE, &contents);
    if (copied) {
        bool is_text = strlen(rkn_buffer_text(&contents)) == contents.size;
        if (is_text) fill_in(made, rkn_buffer_text(&contents), &filled);
        copied = write_file(made, path_join(made->folder, new_name.data), is_text ? &filled : &contents);
    }
    rkn_buffer_free(&contents);
    rkn_buffer_free(&filled);
    rkn_buffer_free(&new_name);
    return copied;
}

// "coin-run" gives "Coin Run". What the config would read as a comment or a quote becomes a space.
static void name_game(project *made, const char *folder_name) {
    rkn_buffer title = {0};
    bool starts_word = true;
    for (const unsigned char *at = (const unsigned char *)folder_name; *at; at++) {
        bool is_gap = *at <= ' ' || strchr("-_;#\"", *at);
        if (!is_gap)
            rkn_buffer_printf(&title, "%s%c", starts_word && title.size ? " " : "",
                              starts_word && *at < 128 ? toupper(*at) : *at);
        starts_word = is_gap;
    }
    made->names[0].from = "Star Catcher";
    made->names[0].to = title.size ? rkn_intern(title.data) : made->names[0].from;
    rkn_buffer_free(&title);
}

static bool name_module(project *made, const char *folder_name) {
    char lower[48] = {0}, upper[sizeof lower] = {0};
    for (size_t i = 0; folder_name[i]; i++) {
        unsigned char letter = folder_name[i] == '-' ? '_' : (unsigned char)folder_name[i];
        if (i + 1 == sizeof lower || letter >= 128 ||
            !(isalpha(letter) || (i && (isdigit(letter) || letter == '_'))))
            return rkn_fail(
                "\"%s\" cannot name a module in C: use up to %zu of a-z, 0-9, - and _, a letter first",
                folder_name, sizeof lower - 1);
        lower[i] = (char)tolower(letter);
        upper[i] = (char)toupper(letter);
    }
    const char *built_in = rkn_intern_printf("%s/rekindle/%s.h", rkn_loop_launch()->include, lower);
    if (rkn_os_stat(built_in, NULL) != RKN_OS_MISSING)
        return rkn_fail("the engine has a \"%s\" of its own: choose another name, even to replace it", lower);
    made->names[0].from = "sample";
    made->names[0].to = rkn_intern(lower);
    made->names[1].from = "SAMPLE";
    made->names[1].to = rkn_intern(upper);
    return true;
}

static bool find_visible(const char *name, rkn_os_kind kind, void *found) {
    (void)kind;
    if (name[0] != '.') *(bool *)found = true;
    return true;
}

static bool is_free(const char *folder) {
    rkn_os_kind kind = rkn_os_stat(folder, NULL);
    if (kind == RKN_OS_MISSING) return true;
    bool has_files = kind != RKN_OS_FOLDER;
    if (!has_files && !rkn_os_list(folder, find_visible, &has_files)) return false;
    return !has_files || rkn_fail("%s exists and is not an empty folder: name a new one", folder);
}

static bool write_project(project *made, const char *template) {
    bool is_new = rkn_os_stat(made->folder, NULL) == RKN_OS_MISSING;
    bool done = tree_each_file(path_join(rkn_loop_launch()->resources, template), copy_file, made);
    const char *cause = rkn_intern(rkn_error());
    rkn_array_each (path, &made->written)
        if (!done) rkn_os_remove(*path);
    if (!done && is_new) rkn_os_remove_tree(made->folder);
    rkn_array_free(&made->written);
    return done || rkn_fail("cannot make the project: %s", cause);
}

static bool run(void) {
    project made = {.folder = rkn_loop_launch()->target};
    if (!is_free(made.folder)) return false;
    if (rkn_command_has_switch("--module")) {
        if (!name_module(&made, path_name(made.folder)) || !write_project(&made, "module-template"))
            return false;
        rkn_log_info("made %s. In that folder, run: rekindle build . -o %s.so && rekindle dev example",
                     made.folder, made.names[0].to);
    } else {
        name_game(&made, path_name(made.folder));
        if (!write_project(&made, "template")) return false;
        rkn_log_info("made %s. In that folder, run `rekindle dev .`, then edit src/game.c and save",
                     made.folder);
    }
    return true;
}

RKN_COMMAND("new", .target = "DIR", .summary = "Write a small playable project", .run = run,
            RKN_SWITCHES({"--module", "Start an engine module instead of a game"}));
