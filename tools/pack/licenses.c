// The licences of the engine, of what is compiled into it, and of each library that is shipped. The system's
// package manager knows which package a library came from.
#include "pack.h"

#include <ctype.h>

#define COMMON_LICENSES "/usr/share/common-licenses/"

// Debian's files leave the usual licences' texts to a folder that a player may not have.
static bool copy_mentioned(const char *copyright, const char *folder) {
    rkn_buffer text = {0};
    bool good = rkn_os_read_all(copyright, MAX_FILE_SIZE, &text);
    for (const char *at = rkn_buffer_text(&text); good && (at = strstr(at, COMMON_LICENSES)); at++) {
        size_t length = strlen(COMMON_LICENSES);
        while (isalnum((unsigned char)at[length]) || at[length] == '-' ||
               (at[length] == '.' && isdigit((unsigned char)at[length + 1])))
            length++;
        const char *path = rkn_intern_bytes(at, length);
        if (rkn_os_stat(path, NULL) == RKN_OS_FILE)
            good = copy_file(path, rkn_intern_printf("%s/common-licenses/%s", folder, path_name(path)));
    }
    rkn_buffer_free(&text);
    return good;
}

// dpkg is slow to start, so it is asked about all at once. It knows a file under either /lib or /usr/lib.
static bool ask_dpkg(const pack *made, rkn_buffer *answer) {
    if (!rkn_process_find("dpkg-query")) return true;
    names arguments = {0};
    bool good = rkn_array_push(&arguments, "dpkg-query") && rkn_array_push(&arguments, "--search");
    rkn_array_each (library, &made->libraries) {
        const char *path = library->source + (strncmp(library->source, "/usr/", 5) == 0 ? 4 : 0);
        good = good && rkn_array_push(&arguments, path) &&
               rkn_array_push(&arguments, rkn_intern_printf("/usr%s", path));
    }
    good = good && rkn_array_push(&arguments, NULL) && capture(arguments.items, answer) >= 0;
    rkn_array_free(&arguments);
    return good;
}

// From a line such as "zlib1g:amd64: /lib/libz.so.1"; NULL if there is none.
static const char *debian_package(const char *answer, const char *library) {
    const char *ending = rkn_intern_printf("/%s\n", path_name(library));
    for (const char *at = answer; (at = strstr(at, ending)); at++) {
        const char *line = at;
        while (line > answer && line[-1] != '\n') line--;
        if (strncmp(line, "dpkg-query:", 11) != 0) return rkn_intern_bytes(line, strcspn(line, ":,"));
    }
    return NULL;
}

static const char *other_package(const char *library) {
    const char *const *questions[] = {
        (const char *[]){"rpm", "-qf", "--queryformat", "%{NAME}\n", library, NULL},
        (const char *[]){"pacman", "-Qqo", library, NULL}};
    const char *package = NULL;
    for (size_t i = 0; !package && i < RKN_COUNT(questions); i++) {
        rkn_buffer answer = {0};
        if (capture(questions[i], &answer) == 0 && answer.size)
            package = rkn_intern_bytes(answer.data, strcspn(answer.data, "\n"));
        rkn_buffer_free(&answer);
    }
    return package;
}

static bool copy_license(const binary *library, const char *dpkg_answer, const char *folder,
                         rkn_buffer *index) {
    const char *package = debian_package(dpkg_answer, library->source);
    if (!package) package = other_package(library->source);
    if (package) {
        rkn_buffer_printf(index, "%s: from the package %s\n", library->name, package);
        const char *copyright = rkn_intern_printf("/usr/share/doc/%s/copyright", package);
        const char *licenses = path_join("/usr/share/licenses", package);
        if (rkn_os_stat(copyright, NULL) == RKN_OS_FILE)
            return copy_file(copyright, rkn_intern_printf("%s/%s.txt", folder, package)) &&
                   copy_mentioned(copyright, folder);
        if (rkn_os_stat(licenses, NULL) == RKN_OS_FOLDER)
            return copy_tree(licenses, path_join(folder, package));
    }
    const char *own = rkn_intern_printf("%s.txt", path_name(library->name));
    if (rkn_os_stat(path_join(folder, own), NULL) == RKN_OS_MISSING)
        rkn_log_warn("no licence was found for %s: put its text in the project as licenses/%s",
                     library->source, own);
    return true;
}

// A module that has code or data of others compiled in has a file of its name.
static bool copy_engine_licenses(const pack *made, const char *folder) {
    const char *known = path_join(rkn_loop_launch()->resources, "licenses");
    rkn_array_each (module, &made->modules) {
        const char *file = path_name(module->name);
        const char *name = rkn_intern_printf("%.*s.txt", (int)strcspn(file, "."), file);
        if (rkn_os_stat(path_join(known, name), NULL) == RKN_OS_FILE &&
            !copy_file(path_join(known, name), path_join(folder, name)))
            return false;
    }
    return copy_file(path_join(known, "rekindle.txt"), path_join(folder, "rekindle.txt"));
}

bool licenses_write(const pack *made) {
    const rkn_launch *launch = rkn_loop_launch();
    const char *folder = path_join(made->game, "licenses");
    rkn_buffer answer = {0}, index = {0};
    bool good = copy_engine_licenses(made, folder) &&
                copy_tree(path_join(launch->project, "licenses"), folder) && ask_dpkg(made, &answer);
    rkn_array_each (library, &made->libraries)
        good = good && copy_license(library, rkn_buffer_text(&answer), folder, &index);
    good = good && !index.failed &&
           write_file(path_join(folder, "libraries.txt"), rkn_buffer_text(&index), index.size);
    rkn_buffer_free(&answer);
    rkn_buffer_free(&index);
    return good;
}
