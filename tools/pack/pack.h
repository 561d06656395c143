// What the parts of `rekindle pack` share. Paths and names are interned.
#pragma once

#include "../common/tree.h"

#include <rekindle/command.h>
#include <rekindle/containers.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/process.h>

#include <string.h>

#define MAX_FILE_SIZE ((size_t)2 << 30)
#define PACK_MARK "Made by rekindle pack, which may replace it."

typedef rkn_array(const char *) names;

typedef struct {
    const char *source;
    const char *name; // Below the pack's folder.
} binary;

typedef struct {
    const char *output;
    rkn_claim *claim;

    // All is made in `work`, beside the output, and moved into place at the end.
    const char *work, *game, *symbols, *archive;

    rkn_array(binary) modules, libraries;
    rkn_buffer mounts; // The lines of [mounts].
} pack;

// pack.c
bool write_file(const char *path, const void *data, size_t size);
bool copy_file(const char *from, const char *to);
bool copy_tree(const char *from, const char *to);
int capture(const char *const *arguments, rkn_buffer *output);
bool has_name(const names *list, const char *name);

bool output_begin(pack *made);
bool output_commit(const pack *made);
void output_end(pack *made);

bool binaries_write(pack *made, const char *game_module);
bool elf_prepare(const char *path, names *needed);
bool licenses_write(const pack *made);
bool assets_write(pack *made);
bool config_write(const pack *made);
bool config_append(rkn_buffer *config, const char *name, const char *value);
const char *list_append(const char *list, const char *item); // Comma-separated.

// Entries are named `prefix` and then their path below `folder`. `program`, if any, is marked executable.
bool zip_write(const char *path, const char *folder, const char *prefix, const char *program);
bool zip_is_ours(const char *path);
