// Walks a tree of files, for the commands that copy one.
#pragma once

#include <stdbool.h>

// `name` is the path below the root. Return false, after rkn_fail(), to stop.
typedef bool tree_visitor(const char *path, const char *name, void *user);

// Every file below `root`, through links, in byte order; but none whose name or folder begins with a dot.
bool tree_each_file(const char *root, tree_visitor *visit, void *user);

// Interned, like the next.
const char *path_join(const char *folder, const char *name);
const char *path_folder(const char *path);
const char *path_name(const char *path);
