// Aseprite's exported sheets: a picture, and JSON whose frames are an array or a hash.
#include "sheet.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <jansson.h>
#include <string.h>

enum { MAX_JSON_BYTES = 64 << 20 };

typedef struct {
    int x, y, w, h;
} box;

typedef struct {
    box source;  // In the picture.
    box placed;  // In the whole frame,
    box whole;   // which has this size.
    int rotated; // A quarter turn clockwise, in the picture.
    int milliseconds;
} exported_frame;

typedef rkn_array(exported_frame) exported_frames;

static rkn_rect rect_of(box from) {
    return rkn_rect_at((float)from.x, (float)from.y, (float)from.w, (float)from.h);
}

// What is absent keeps its value.
static bool read_box(json_t *parent, const char *name, box *out) {
    json_t *value = json_object_get(parent, name);
    json_error_t error;
    if (!value || json_unpack_ex(value, &error, 0, "{s?i s?i s?i s?i}", "x", &out->x, "y", &out->y, "w",
                                 &out->w, "h", &out->h) == 0)
        return true;
    return rkn_fail("%s: %s", name, error.text);
}

static bool is_sane(box b) {
    return b.x >= 0 && b.y >= 0 && b.w >= 0 && b.h >= 0 && (int64_t)b.x + b.w <= RKN_MAX_TEXTURE_SIZE &&
           (int64_t)b.y + b.h <= RKN_MAX_TEXTURE_SIZE;
}

static bool read_frame(json_t *from, exported_frames *frames) {
    exported_frame frame = {.milliseconds = 100};
    json_t *source;
    json_error_t error;
    if (json_unpack_ex(from, &error, 0, "{s:o s?b s?i}", "frame", &source, "rotated", &frame.rotated,
                       "duration", &frame.milliseconds) != 0)
        return rkn_fail("%s", error.text);
    if (!read_box(from, "frame", &frame.source)) return false;
    frame.placed = frame.whole = (box){0, 0, frame.source.w, frame.source.h};
    if (!read_box(from, "spriteSourceSize", &frame.placed) || !read_box(from, "sourceSize", &frame.whole))
        return false;
    if (!is_sane(frame.source) || !is_sane(frame.placed) || !is_sane(frame.whole) || !frame.whole.w ||
        !frame.whole.h)
        return rkn_fail("its rectangles are empty or reach beyond %d pixels", RKN_MAX_TEXTURE_SIZE);
    if (frame.milliseconds < 1 || frame.milliseconds > MAX_FRAME_MILLISECONDS)
        return rkn_fail("its duration must be from 1 to %d", MAX_FRAME_MILLISECONDS);
    // With inner padding the picture holds a border around each frame.
    int padding = frame.source.w - frame.placed.w;
    if (padding > 0 && padding == frame.source.h - frame.placed.h)
        frame.source =
            (box){frame.source.x + padding / 2, frame.source.y + padding / 2, frame.placed.w, frame.placed.h};
    return frames->count < MAX_FRAMES ? rkn_array_push(frames, frame)
                                      : rkn_fail("more than %d frames", MAX_FRAMES);
}

static bool read_frames(json_t *list, exported_frames *frames) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_frame(json_array_get(list, i), frames)) return rkn_fail("frames[%zu]: %s", i, rkn_error());
    for (void *at = json_object_iter(list); at; at = json_object_iter_next(list, at))
        if (!read_frame(json_object_iter_value(at), frames))
            return rkn_fail("frames[\"%.80s\"]: %s", json_object_iter_key(at), rkn_error());
    return frames->count > 0 || rkn_fail("it has no \"frames\"; is it a sheet that Aseprite exported?");
}

static bool copy_frame(sheet *self, size_t index, const exported_frame *frame, const rkn_image *picture) {
    box from = frame->source;
    int across = frame->rotated ? from.h : from.w, down = frame->rotated ? from.w : from.h;
    if (from.x + across > picture->width || from.y + down > picture->height)
        return rkn_fail("frame %zu lies outside the picture, which is %dx%d", index + 1, picture->width,
                        picture->height);
    rkn_rect room = self->frames.items[index].source;
    for (int y = 0; y < from.h && frame->placed.y + y < (int)room.h; y++) {
        for (int x = 0; x < from.w && frame->placed.x + x < (int)room.w; x++) {
            size_t u = (size_t)from.x + (size_t)(frame->rotated ? from.h - 1 - y : x);
            size_t v = (size_t)from.y + (size_t)(frame->rotated ? x : y);
            memcpy(sheet_pixel(self, index, frame->placed.x + x, frame->placed.y + y),
                   picture->pixels + 4 * (v * (size_t)picture->width + u), 4);
        }
    }
    return true;
}

// Trimmed or turned frames are laid out whole again, so that a sprite's origin holds through all of them.
static bool restore_frames(sheet *self, rkn_load *load, const char *image, const exported_frames *frames) {
    box size = {0};
    rkn_array_each (frame, frames) {
        if (frame->whole.w > size.w) size.w = frame->whole.w;
        if (frame->whole.h > size.h) size.h = frame->whole.h;
    }
    rkn_bytes file = rkn_load_read(load, image);
    rkn_image picture = {0};
    bool good = file.data && rkn_image_decode(image, file, &picture) &&
                sheet_lay_out(self, frames->count, size.w, size.h);
    for (size_t i = 0; good && i < frames->count; i++) {
        good = copy_frame(self, i, &frames->items[i], &picture);
        self->frames.items[i].milliseconds = (uint32_t)frames->items[i].milliseconds;
    }
    rkn_free(picture.pixels);
    return good;
}

static bool use_frames(sheet *self, rkn_load *load, const char *image, const exported_frames *frames) {
    rkn_array_each (frame, frames)
        if (frame->rotated || frame->source.w != frame->whole.w || frame->source.h != frame->whole.h)
            return restore_frames(self, load, image, frames);
    rkn_array_each (frame, frames)
        if (!rkn_array_push(&self->frames,
                            (sheet_frame){rect_of(frame->source), (uint32_t)frame->milliseconds}))
            return false;
    self->texture.id = rkn_load_depend(load, "texture", image, RKN_REQUIRED).id;
    return self->texture.id != 0;
}

// Aseprite may name the picture by a path of the artist's machine, or not at all.
static const char *picture_path(const char *path, json_t *meta) {
    const char *image = json_string_value(json_object_get(meta, "image"));
    if (!image || !*image) {
        const char *dot = strrchr(path, '.');
        return rkn_intern_printf("%.*s.png", (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
    }
    bool is_absolute = *image == '/' || *image == '\\' || image[1] == ':';
    for (const char *at = image; is_absolute && *at; at++)
        if (*at == '/' || *at == '\\') image = at + 1;
    return image;
}

static bool read_tag(sheet *self, json_t *tag) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    const char *name, *direction = directions[0];
    int from, to;
    json_error_t error;
    if (json_unpack_ex(tag, &error, 0, "{s:s s:i s:i s?s}", "name", &name, "from", &from, "to", &to,
                       "direction", &direction) != 0)
        return rkn_fail("%s", error.text);
    json_t *repeat = json_object_get(tag, "repeat"); // Aseprite writes this number as text.
    double passes = json_is_string(repeat) ? rkn_parse_number(json_string_value(repeat), NULL)
                                           : json_number_value(repeat);
    for (size_t i = 0; i < RKN_COUNT(directions); i++)
        if (strcmp(direction, directions[i]) == 0)
            return sheet_add_tag(self, rkn_intern(name), from, to, (rkn_play_direction)(RKN_PLAY_FORWARD + i),
                                 passes >= 0 && passes <= UINT16_MAX ? (uint16_t)passes : 0);
    return rkn_fail("the direction \"%.40s\" is not supported", direction);
}

static bool read_slice(sheet *self, json_t *slice) {
    const char *name = json_string_value(json_object_get(slice, "name"));
    json_t *keys = json_object_get(slice, "keys");
    for (size_t i = 0; name && i < json_array_size(keys); i++) {
        json_t *key = json_array_get(keys, i);
        box bounds = {0}, center = {0}, pivot = {0};
        if (!read_box(key, "bounds", &bounds) || !read_box(key, "center", &center) ||
            !read_box(key, "pivot", &pivot))
            return false;
        slice_key kept = {rkn_intern(name),
                          (uint32_t)json_integer_value(json_object_get(key, "frame")),
                          {rect_of(bounds), rect_of(center), rkn_vec2((float)pivot.x, (float)pivot.y), true}};
        if (!rkn_array_push(&self->slices, kept)) return false;
    }
    return true;
}

static bool read_list(sheet *self, json_t *meta, const char *name, bool (*read)(sheet *self, json_t *item)) {
    json_t *list = json_object_get(meta, name);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(self, json_array_get(list, i))) return rkn_fail("meta.%s[%zu]: %s", name, i, rkn_error());
    return true;
}

bool json_sheet_read(sheet *self, rkn_load *load, const char *path, rkn_bytes file) {
    if (file.size > MAX_JSON_BYTES)
        return rkn_fail("%s: it has %zu bytes, and the limit is %d", path, file.size, MAX_JSON_BYTES);
    size_t mark = strspn(file.data, "\xef\xbb\xbf");
    json_error_t error;
    json_t *top = json_loadb((const char *)file.data + mark, file.size - mark, 0, &error);
    if (!top) return rkn_fail("%s:%d: bad JSON: %s", path, error.line, error.text);
    json_t *meta = json_object_get(top, "meta");
    exported_frames frames = {0};
    bool good = read_frames(json_object_get(top, "frames"), &frames) &&
                use_frames(self, load, picture_path(path, meta), &frames) &&
                read_list(self, meta, "frameTags", read_tag) && read_list(self, meta, "slices", read_slice);
    rkn_array_free(&frames);
    json_decref(top);
    return good || rkn_fail("%s: %s", path, rkn_error());
}
