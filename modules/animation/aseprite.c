// Reads the chunks of an .aseprite file, as its specification lays them out.
#include "aseprite.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <zlib.h>

enum {
    FILE_MAGIC = 0xa5e0,
    FRAME_MAGIC = 0xf1fa,
    HEADER_BYTES = 128,
    FRAME_HEADER_BYTES = 16,
    CHUNK_HEADER_BYTES = 6
};
enum { MAX_UNPACKED_BYTES = 1 << 29, MAX_DEFLATE_RATIO = 1032, MAX_LAYERS = 4096 };
enum { HAS_LAYER_OPACITY = 1, HAS_GROUP_BLENDING = 2 };
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { LAYER_IMAGE, LAYER_GROUP, LAYER_TILEMAP };
enum { CEL_RAW, CEL_LINKED, CEL_COMPRESSED, CEL_TILEMAP };
enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_OLD_6_BIT_PALETTE = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_SLICE = 0x2022,
    CHUNK_TILESET = 0x2023,
};

// Reading past the end gives zeros, and is noticed once at the end of the chunk.
typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} cursor;

static size_t left(const cursor *in) { return (size_t)(in->end - in->at); }

static cursor take(cursor *in, size_t size) {
    in->overrun |= size > left(in);
    cursor part = {in->at, in->at + (size > left(in) ? left(in) : size), false};
    in->at = part.end;
    return part;
}

static uint32_t read_number(cursor *in, size_t size) {
    cursor bytes = take(in, size);
    uint32_t number = 0;
    while (bytes.end > bytes.at) number = number << 8 | *--bytes.end;
    return number;
}

static uint8_t read_u8(cursor *in) { return (uint8_t)read_number(in, 1); }
static uint16_t read_u16(cursor *in) { return (uint16_t)read_number(in, 2); }
static uint32_t read_u32(cursor *in) { return read_number(in, 4); }

static const char *read_text(cursor *in) {
    cursor text = take(in, read_u16(in));
    return rkn_intern(rkn_intern_bytes((const char *)text.at, left(&text))); // Up to any zero byte.
}

static vec2s read_point(cursor *in) {
    float x = (float)(int32_t)read_u32(in);
    return rkn_vec2(x, (float)(int32_t)read_u32(in));
}

static rkn_rect read_rect(cursor *in) {
    vec2s corner = read_point(in), size = read_point(in);
    return rkn_rect_at(corner.x, corner.y, size.x, size.y);
}

static bool read_pixels(ase_file *file, cursor packed, bool compressed, uint64_t size, uint8_t **pixels) {
    if (size > left(&packed) * (compressed ? MAX_DEFLATE_RATIO : 1))
        return rkn_fail("its pixels are cut short");
    if ((file->unpacked_bytes += size) > MAX_UNPACKED_BYTES)
        return rkn_fail("its cels take more than %d bytes, which is the limit", MAX_UNPACKED_BYTES);
    *pixels = rkn_alloc(size);
    if (!*pixels || size == 0) return *pixels != NULL;
    uLongf made = size;
    if (!compressed) __builtin_memcpy(*pixels, packed.at, size);
    if (!compressed || (uncompress(*pixels, &made, packed.at, left(&packed)) == Z_OK && made == size))
        return true;
    return rkn_fail("its compressed pixels are damaged");
}

// Chunks

static bool read_old_palette(ase_file *file, cursor *in, bool has_6_bits) {
    size_t index = 0;
    for (uint16_t packets = read_u16(in); packets > 0 && !in->overrun && !file->has_new_palette; packets--) {
        index += read_u8(in);
        for (unsigned count = (uint8_t)(read_u8(in) - 1) + 1U; count > 0; count--, index++) {
            uint8_t parts[3];
            for (size_t i = 0; i < 3; i++) {
                uint8_t value = read_u8(in);
                parts[i] = (uint8_t)(has_6_bits ? value << 2 | value >> 4 : value);
            }
            if (index < RKN_COUNT(file->palette))
                file->palette[index] = (rgba){parts[0], parts[1], parts[2], 255};
        }
    }
    return true;
}

static bool read_palette(ase_file *file, cursor *in) {
    take(in, 4);
    uint32_t first = read_u32(in), last = read_u32(in);
    take(in, 8);
    for (uint64_t index = first; index <= last && !in->overrun; index++) {
        bool has_name = read_u16(in) & 1;
        uint32_t color = read_u32(in);
        if (has_name) take(in, read_u16(in));
        if (index < RKN_COUNT(file->palette))
            file->palette[index] =
                (rgba){(uint8_t)color, (uint8_t)(color >> 8), (uint8_t)(color >> 16), (uint8_t)(color >> 24)};
    }
    return file->has_new_palette = true;
}

static bool read_layer(ase_file *file, cursor *in) {
    uint16_t flags = read_u16(in), type = read_u16(in);
    ase_layer layer = {.depth = read_u16(in),
                       .is_background = flags & LAYER_BACKGROUND,
                       .shown = flags & LAYER_VISIBLE && !(flags & LAYER_REFERENCE)};
    take(in, 4);
    layer.blend = read_u16(in);
    layer.opacity = read_u8(in);
    take(in, 3);
    const char *name = read_text(in);
    if (type == LAYER_TILEMAP) layer.tileset = read_u32(in);
    if (!(file->flags & (type == LAYER_GROUP ? HAS_GROUP_BLENDING : HAS_LAYER_OPACITY))) layer.opacity = 255;
    if (type == LAYER_GROUP && file->flags & HAS_GROUP_BLENDING &&
        (layer.blend != BLEND_NORMAL || layer.opacity < 255))
        rkn_log_warn("%s: blending the group \"%s\" as a whole is not supported; its opacity goes to each of "
                     "its layers",
                     file->path, name);
    if (layer.blend >= BLEND_MODE_COUNT || type > LAYER_TILEMAP)
        rkn_log_warn("%s: the layer \"%s\" has a type (%u) or blend mode (%u) that is not supported",
                     file->path, name, type, layer.blend);
    for (size_t i = file->layers.count; layer.depth > 0 && i-- > 0;) {
        const ase_layer *group = &file->layers.items[i];
        if (group->depth >= layer.depth) continue;
        layer.shown &= group->shown;
        layer.opacity = (uint8_t)blend_scale(layer.opacity, group->opacity);
        break;
    }
    if (file->layers.count == MAX_LAYERS) return rkn_fail("it has more than %d layers", MAX_LAYERS);
    return rkn_array_push(&file->layers, layer);
}

static uint64_t cel_key(size_t frame, uint16_t layer) { return (uint64_t)(frame + 1) << 16 | layer; }

static bool read_cel_image(ase_file *file, cursor *in, uint16_t type, ase_image *image) {
    image->width = read_u16(in);
    image->height = read_u16(in);
    uint64_t item_bytes = file->bytes_per_pixel;
    if (type == CEL_TILEMAP) {
        uint16_t bits = read_u16(in);
        image->tile_mask = read_u32(in);
        image->flip_x_mask = read_u32(in);
        image->flip_y_mask = read_u32(in);
        image->flip_diagonal_mask = read_u32(in);
        take(in, 10);
        if (bits != 32 || !image->tile_mask) return rkn_fail("tiles of %u bits are not supported", bits);
        item_bytes = 4;
    }
    uint64_t size = (uint64_t)image->width * (uint64_t)image->height * item_bytes;
    return read_pixels(file, *in, type != CEL_RAW, size, &image->data);
}

static bool read_cel(ase_file *file, cursor *in, size_t frame) {
    if (!rkn_array_push(&file->cels, (ase_cel){.layer = read_u16(in)})) return false;
    ase_cel *cel = &file->cels.items[file->cels.count - 1];
    cel->x = (int16_t)read_u16(in);
    cel->y = (int16_t)read_u16(in);
    cel->opacity = read_u8(in);
    uint16_t type = read_u16(in);
    cel->z_index = (int16_t)read_u16(in);
    take(in, 5);
    if (cel->layer >= file->layers.count)
        return rkn_fail("a cel is on layer %u, which does not exist", cel->layer);
    if (type > CEL_TILEMAP) return rkn_fail("cels of type %u are not supported", type);
    if (type == CEL_LINKED) {
        uint16_t target = read_u16(in);
        const uint64_t *place = rkn_map_find(&file->cel_places, cel_key(target, cel->layer));
        if (!place) return rkn_fail("a cel is linked to frame %u, which has none on its layer", target + 1);
        cel->image = file->cels.items[*place].image;
        cel->is_link = true;
    }
    return (cel->is_link || read_cel_image(file, in, type, &cel->image)) &&
           rkn_map_put(&file->cel_places, cel_key(frame, cel->layer), file->cels.count - 1);
}

static bool read_tileset(ase_file *file, cursor *in) {
    enum { LINKS_TO_FILE = 1, HAS_PIXELS = 2 };
    if (!rkn_array_push(&file->tilesets, (ase_tileset){.id = read_u32(in)})) return false;
    ase_tileset *tileset = &file->tilesets.items[file->tilesets.count - 1];
    uint32_t flags = read_u32(in), count = read_u32(in);
    tileset->width = read_u16(in);
    tileset->height = read_u16(in);
    take(in, 16);
    const char *name = read_text(in);
    if (flags & LINKS_TO_FILE) take(in, 8);
    if (!(flags & HAS_PIXELS)) {
        rkn_log_warn("%s: the tileset \"%s\" lies in another file, which is not supported", file->path, name);
        return true;
    }
    if (count > MAX_UNPACKED_BYTES) return rkn_fail("a tileset has %u tiles", count);
    tileset->count = count;
    uint64_t size = (uint64_t)tileset->width * (uint64_t)tileset->height * file->bytes_per_pixel * count;
    return read_pixels(file, take(in, read_u32(in)), true, size, &tileset->pixels);
}

static bool read_tags(ase_file *file, cursor *in) {
    uint16_t count = read_u16(in);
    take(in, 8);
    for (; count > 0 && !in->overrun; count--) {
        uint16_t from = read_u16(in), to = read_u16(in);
        rkn_play_direction direction = (rkn_play_direction)(RKN_PLAY_FORWARD + read_u8(in) % 4);
        uint16_t passes = read_u16(in);
        take(in, 10);
        if (!sheet_add_tag(file->sheet, read_text(in), from, to, direction, passes)) return false;
    }
    return true;
}

static bool read_slice(ase_file *file, cursor *in) {
    enum { HAS_CENTER = 1, HAS_PIVOT = 2 };
    uint32_t count = read_u32(in), flags = read_u32(in);
    take(in, 4);
    const char *name = read_text(in);
    for (; count > 0 && !in->overrun; count--) {
        slice_key key = {name, read_u32(in), {.found = true}};
        key.slice.rect = read_rect(in);
        if (flags & HAS_CENTER) key.slice.center = read_rect(in);
        if (flags & HAS_PIVOT) key.slice.pivot = read_point(in);
        if (!rkn_array_push(&file->sheet->slices, key)) return false;
    }
    return true;
}

static bool read_chunk(ase_file *file, cursor *in, size_t frame) {
    uint16_t type = read_u16(in);
    switch (type) {
    case CHUNK_OLD_PALETTE:
    case CHUNK_OLD_6_BIT_PALETTE: return read_old_palette(file, in, type == CHUNK_OLD_6_BIT_PALETTE);
    case CHUNK_PALETTE: return read_palette(file, in);
    case CHUNK_LAYER: return read_layer(file, in);
    case CHUNK_CEL: return read_cel(file, in, frame);
    case CHUNK_TILESET: return read_tileset(file, in);
    case CHUNK_TAGS: return read_tags(file, in);
    case CHUNK_SLICE: return read_slice(file, in);
    default: return true; // User data, colour profiles and the like do not change the picture.
    }
}

// Frames. `place` follows the part that is being read, for the error.

static bool read_frame(ase_file *file, cursor *in, size_t frame, const uint8_t **place) {
    *place = in->at;
    uint32_t size = read_u32(in);
    if (size < FRAME_HEADER_BYTES || size - 4 > left(in)) return rkn_fail("the file is cut short");
    cursor body = take(in, size - 4);
    if (read_u16(&body) != FRAME_MAGIC) return rkn_fail("no frame begins here");
    uint16_t old_count = read_u16(&body), milliseconds = read_u16(&body);
    take(&body, 2);
    uint32_t count = read_u32(&body);
    if (milliseconds) file->sheet->frames.items[frame].milliseconds = milliseconds;
    size_t first_cel = file->cels.count;
    for (count = count ? count : old_count; count > 0; count--) {
        *place = body.at;
        uint32_t chunk_size = read_u32(&body);
        if (chunk_size < CHUNK_HEADER_BYTES || chunk_size - 4 > left(&body))
            return rkn_fail("a chunk overruns its frame");
        cursor chunk = take(&body, chunk_size - 4);
        bool good = read_chunk(file, &chunk, frame);
        if (!good || chunk.overrun) return chunk.overrun && rkn_fail("a chunk is cut short");
    }
    return aseprite_compose(file, frame, first_cel);
}

static bool read_header(ase_file *file, cursor *in) {
    cursor header = take(in, HEADER_BYTES);
    take(&header, 4);
    if (read_u16(&header) != FILE_MAGIC) return rkn_fail("it is neither an Aseprite file nor a JSON sheet");
    uint16_t frames = read_u16(&header);
    file->width = read_u16(&header);
    file->height = read_u16(&header);
    uint16_t depth = read_u16(&header);
    file->flags = read_u32(&header);
    uint16_t milliseconds = read_u16(&header);
    take(&header, 8);
    file->transparent_index = read_u8(&header);
    file->bytes_per_pixel = depth / 8U;
    if (in->overrun || frames > left(in) / FRAME_HEADER_BYTES) return rkn_fail("the file is cut short");
    if (depth != 8 && depth != 16 && depth != 32)
        return rkn_fail("a colour depth of %u bits is not supported", depth);
    if (!sheet_lay_out(file->sheet, frames, file->width, file->height)) return false;
    rkn_array_each (frame, &file->sheet->frames)
        frame->milliseconds = milliseconds ? milliseconds : frame->milliseconds;
    return true;
}

bool aseprite_read(sheet *self, const char *path, rkn_bytes bytes) {
    ase_file file = {.sheet = self, .path = path};
    const uint8_t *start = bytes.data, *place = start;
    cursor in = {start, start + bytes.size, false};
    bool good = read_header(&file, &in) || rkn_fail("%s: in its header: %s", path, rkn_error());
    for (size_t frame = 0; good && frame < self->frames.count; frame++)
        good = read_frame(&file, &in, frame, &place) ||
               rkn_fail("%s: frame %zu, byte %td: %s", path, frame + 1, place - start, rkn_error());
    rkn_array_each (cel, &file.cels) rkn_free(cel->is_link ? NULL : cel->image.data);
    rkn_array_each (tileset, &file.tilesets) rkn_free(tileset->pixels);
    rkn_array_free(&file.layers);
    rkn_array_free(&file.tilesets);
    rkn_array_free(&file.cels);
    rkn_map_free(&file.cel_places);
    return good;
}
