// Which files a build reads: its sources, and all else that the compiler has opened.
#include "builder.h"

#define MAX_DEPTH 32

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// `extensions` is a run such as ".c.h".
bool has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(file_name(path), '.');
    if (!dot) return false;
    size_t length = strlen(dot);
    for (const char *at = extensions; (at = strstr(at, dot)); at += length)
        if (at[length] == '.' || at[length] == 0) return true;
    return false;
}

bool is_inside(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

// As the compiler, which runs in the project's folder, is given it and names it.
const char *shown_path(const rkn_builder *builder, const char *path) {
    if (!is_inside(path, builder->project)) return path;
    const char *relative = path + strlen(builder->project) + 1;
    return relative[0] == '-' || relative[0] == '@' ? path : relative;
}

const char *absolute_path(const rkn_builder *builder, const char *path) {
    while (path[0] == '.' && path[1] == '/') path += 2;
    int length = (int)strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    if (path[0] == '/') return rkn_intern_bytes(path, (size_t)length);
    if (length == 0 || strcmp(path, ".") == 0) return builder->project;
    return rkn_intern_printf("%s/%.*s", builder->project, length, path);
}

static bool add_one(rkn_builder *builder, const char *path) {
    if (rkn_map_find(&builder->is_input, key_of(path))) return true;
    words_add(&builder->inputs, path);
    return !builder->inputs.failed && rkn_map_put(&builder->is_input, key_of(path), 1);
}

// A save is reported under the file's real path, so that is kept beside the one with links and "..".
bool inputs_add(rkn_builder *builder, const char *path) {
    if (rkn_map_find(&builder->is_input, key_of(path))) return true;
    rkn_buffer real = {0};
    bool added =
        add_one(builder, path) && (!rkn_os_real_path(path, &real) || add_one(builder, rkn_intern(real.data)));
    rkn_buffer_free(&real);
    return added;
}

typedef struct {
    rkn_builder *builder;
    const char *folder;
    int depth;
    bool failed;
} search;

static bool add_source(rkn_builder *builder, const char *path) {
    rkn_array_each (known, &builder->sources)
        if (*known == path) return true;
    words_add(&builder->sources, path);
    return !builder->sources.failed && inputs_add(builder, path);
}

static bool search_folder(rkn_builder *builder, const char *folder, int depth);

static bool visit(const char *name, rkn_os_kind kind, void *user) {
    search *in = user;
    if (name[0] == '.' || (kind != RKN_OS_FOLDER && (kind != RKN_OS_FILE || !has_extension(name, ".c"))))
        return true;
    const char *path = rkn_intern_printf("%s/%s", in->folder, name);
    in->failed = kind == RKN_OS_FOLDER ? !search_folder(in->builder, path, in->depth + 1)
                                       : !add_source(in->builder, path);
    return !in->failed;
}

static bool search_folder(rkn_builder *builder, const char *folder, int depth) {
    if (depth > MAX_DEPTH)
        return rkn_fail("%s: folders of sources nest more than %d deep; does a link lead back?", folder,
                        MAX_DEPTH);
    search in = {builder, folder, depth, false};
    return rkn_os_list(folder, visit, &in) && !in.failed;
}

bool sources_find(rkn_builder *builder) {
    words_free(&builder->sources);
    rkn_array_each (root, &builder->roots) {
        rkn_os_kind kind = rkn_os_stat(*root, NULL);
        if (kind == RKN_OS_MISSING && *root == builder->desc.target) return rkn_fail("%s is gone", *root);
        if (kind == RKN_OS_MISSING)
            return rkn_fail("%s is missing: a project keeps its .c files in src, or where build.sources says",
                            *root);
        if (!(kind == RKN_OS_FOLDER ? search_folder(builder, *root, 0) : add_source(builder, *root)))
            return false;
    }
    return builder->sources.count > 0 ||
           rkn_fail("there are no .c files in %s",
                    builder->roots.count ? builder->roots.items[0] : builder->project);
}

bool inputs_may_read(const rkn_builder *builder, const char *path) {
    const char *name = file_name(path);
    if (builder->command) return name[0] != '.' && external_may_read(builder, path);

    rkn_array_each (input, &builder->inputs)
        if (strcmp(*input, path) == 0 || is_inside(*input, path)) return true;
    if (name[0] == '.') return false;

    // A compiler that fails may not list what it read, and a header that was missing is in no list.
    const char *output = builder->result.error.output;
    if (output[0] && (has_extension(name, ".h") || (strchr(name, '.') && strstr(output, name)))) return true;
    if (!has_extension(name, ".c") && rkn_os_stat(path, NULL) != RKN_OS_FOLDER) return false;
    rkn_array_each (input, &builder->inputs)
        if (is_inside(path, *input)) return true;
    return false;
}
