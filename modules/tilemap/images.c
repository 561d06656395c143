// The pictures that a map names. Each is a texture that loads before the map; but one with a transparent
// colour is decoded here, and becomes a texture of its own.
#include "model.h"

#include <rekindle/log.h>
#include <rekindle/mounts.h>
#include <rekindle/str.h>

#include <string.h>

// The texture's own load reads all of the file, so as a rule this reads only its beginning.
static bool read_size(rkn_load *load, const char *path, vec2s *size) {
    char head[4096];
    rkn_reader *reader = rkn_load_watch(load, path) ? rkn_reader_open(path) : NULL;
    if (!reader) return false;
    int64_t count = rkn_reader_read(reader, 0, head, sizeof head);
    rkn_reader_close(reader);
    if (count < 0) return false;
    if (rkn_image_measure(path, (rkn_bytes){head, (size_t)count}, size)) return true;
    rkn_bytes file = rkn_load_read(load, path);
    return file.data && rkn_image_measure(path, file, size);
}

static bool read_keyed(rkn_load *load, const char *path, rkn_color key, map_image *image, vec2s *size) {
    rkn_bytes file = rkn_load_read(load, path);
    rkn_image *keyed = &image->keyed;
    if (!file.data || !rkn_image_decode(path, file, keyed)) return false;
    const uint8_t wanted[3] = {(uint8_t)(key >> 24), (uint8_t)(key >> 16), (uint8_t)(key >> 8)};
    for (size_t i = 0; i < (size_t)keyed->width * (size_t)keyed->height; i++)
        if (memcmp(keyed->pixels + 4 * i, wanted, sizeof wanted) == 0) memset(keyed->pixels + 4 * i, 0, 4);
    image->name =
        rkn_intern_printf("keyed %06x %.*s%s", key >> 8, (int)strcspn(path, ":"), path, strchr(path, '/'));
    *size = rkn_vec2((float)keyed->width, (float)keyed->height);
    return true;
}

uint32_t images_add(map_reader *reader, const node *at, const char *path, rkn_color key, vec2s *size,
                    bool measure) {
    path = document_resolve(&reader->files, at, path);
    if (reader->files.failed) return 0;
    rkn_load *load = reader->files.load;
    map_image image = {0};
    bool knows_size = !measure && size->x > 0 && size->y > 0;
    bool good = key ? read_keyed(load, path, key, &image, size) : knows_size || read_size(load, path, size);
    // If it is missing, its texture says so, and shows the placeholder.
    if (!good && !rkn_load_cancelled(load)) {
        const char *why = rkn_intern(rkn_error());
        if (rkn_mounts_stat(path, NULL) != RKN_OS_MISSING)
            rkn_log_warn("a map goes without the %s of a picture: %s", key ? "transparent colour" : "size",
                         why);
    }
    if (!image.name) {
        image.texture.id = rkn_load_depend(load, "texture", path, RKN_OPTIONAL).id;
        if (!image.texture.id) return node_fail(&reader->files, at, "%s", rkn_error());
    }
    // The tiles of a collection are often parts of one picture.
    const map_image *last = &reader->map->images.items[reader->map->images.count - 1];
    bool is_repeat = !image.name && image.texture.id == last->texture.id;
    if (is_repeat || model_add(reader, at, images, image)) return (uint32_t)reader->map->images.count - 1;
    rkn_free(image.keyed.pixels);
    return 0;
}

rkn_finish images_finish(rkn_asset asset, void *map) {
    (void)asset;
    rkn_array_each (image, &((map_model *)map)->images) {
        rkn_image keyed = image->keyed;
        if (!keyed.pixels) continue;
        image->texture = rkn_texture_create(.name = image->name, .pixels = keyed.pixels, .width = keyed.width,
                                            .height = keyed.height, .shared = true);
        rkn_free(keyed.pixels);
        image->keyed.pixels = NULL;
        return image->texture.id ? RKN_FINISH_MORE : RKN_FINISH_FAILED;
    }
    return RKN_FINISH_DONE;
}

void images_release(map_model *map) {
    rkn_array_each (image, &map->images) {
        rkn_free(image->keyed.pixels);
        if (image->name && image->texture.id) rkn_texture_destroy(image->texture);
    }
}
