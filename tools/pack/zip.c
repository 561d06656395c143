// Zip files whose bytes depend on nothing but their entries' names and contents.
#include "pack.h"

#include <zip.h>

#define LARGE_BYTES ((uint64_t)32 << 20)
#define FIRST_DOS_DATE (1 << 5 | 1) // 1 January 1980.

typedef struct {
    zip_t *zip;
    const char *prefix, *program;
} archive;

// Deflating these gains nothing, and would make a stream slow to seek in.
static bool is_compressed(const char *name) {
    const char *const extensions[] = {".flac", ".jpeg", ".jpg", ".mp3", ".oga",
                                      ".ogg",  ".opus", ".png", ".zip"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < RKN_COUNT(extensions); i++)
        if (rkn_equal_nocase(dot, extensions[i])) return true;
    return false;
}

// The file system refuses a large entry that has shrunk a great deal, as one that may be a trap.
static bool is_large(const char *path) {
    rkn_os_info info;
    return rkn_os_stat(path, &info) == RKN_OS_FILE && info.size > LARGE_BYTES;
}

static bool add_file(const char *path, const char *name, void *user) {
    const archive *into = user;
    zip_source_t *source = zip_source_file(into->zip, path, 0, -1);
    zip_int64_t added =
        source ? zip_file_add(into->zip, rkn_intern_printf("%s%s", into->prefix, name), source, 0) : -1;
    if (added < 0) zip_source_free(source);
    zip_uint64_t index = (zip_uint64_t)added;
    zip_uint32_t mode = into->program && strcmp(name, into->program) == 0 ? 0100755 : 0100644;
    zip_int32_t method = is_compressed(name) || is_large(path) ? ZIP_CM_STORE : ZIP_CM_DEFLATE;
    bool good = added >= 0 && zip_file_set_dostime(into->zip, index, 0, FIRST_DOS_DATE, 0) == 0 &&
                zip_file_set_external_attributes(into->zip, index, 0, ZIP_OPSYS_UNIX, mode << 16) == 0 &&
                zip_set_file_compression(into->zip, index, method, 6) == 0;
    return good || rkn_fail("%s: %s", name, zip_strerror(into->zip));
}

bool zip_write(const char *path, const char *folder, const char *prefix, const char *program) {
    int error = 0;
    archive into = {zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, &error), prefix, program};
    if (!into.zip) return rkn_fail("cannot make %s (libzip error %d)", path, error);
    if (tree_each_file(folder, add_file, &into)) {
        if (zip_set_archive_comment(into.zip, PACK_MARK, sizeof PACK_MARK - 1) == 0 &&
            zip_close(into.zip) == 0)
            return true;
        (void)rkn_fail("cannot write %s: %s", path, zip_strerror(into.zip));
    }
    zip_discard(into.zip);
    return false;
}

bool zip_is_ours(const char *path) {
    zip_t *zip = zip_open(path, ZIP_RDONLY, NULL);
    if (!zip) return false;
    const char *comment = zip_get_archive_comment(zip, NULL, 0);
    bool is_ours = comment && strcmp(comment, PACK_MARK) == 0;
    zip_discard(zip);
    return is_ours;
}
