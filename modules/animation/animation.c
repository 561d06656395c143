// The module: sheets as assets, and the component that plays them. The frame is a function of one clock.
#include "sheet.h"

#include <rekindle/events.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/scene.h>
#include <rekindle/str.h>
#include <rekindle/time.h>

#include <math.h>
#include <string.h>

// Both a tick and a millisecond are whole numbers of the clock's units.
enum {
    UNITS_PER_MILLISECOND = RKN_STEPS_PER_SECOND,
    UNITS_PER_TICK = 1000,
    UNITS_PER_SECOND = 1000 * RKN_STEPS_PER_SECOND
};

static const char KIND[] = "sheet";

// A run of frames, from a sheet or a grid.
typedef struct {
    const sheet *sheet;
    const rkn_animation_desc *desc;
    uint32_t first, count, columns, passes;
    bool reversed, bounces;
} clip;

typedef struct {
    uint32_t frame;
    uint64_t passes_done;
} moment;

// Sheets

static rkn_sheet load(const char *path) {
    return (rkn_sheet){rkn_asset_request(.path = path, .kind = KIND).id};
}

static const sheet *data_of(rkn_sheet handle) { return handle.id ? rkn_asset_data(handle) : NULL; }

static const char *tag_at(rkn_sheet handle, size_t index) {
    const sheet *self = data_of(handle);
    return self && index < self->tags.count ? self->tags.items[index].name : NULL;
}

static void find_slice(rkn_sheet handle, const char *name, uint32_t frame, rkn_slice *out, size_t size) {
    const sheet *self = data_of(handle);
    slice_key latest = {0};
    for (size_t i = 0; self && i < self->slices.count; i++) {
        const slice_key *key = &self->slices.items[i];
        if (key->frame <= frame && key->frame >= latest.frame && rkn_equal_nocase(key->name, name))
            latest = *key;
    }
    RKN_WRITE_OUT(out, size, latest.slice);
}

// Clips

static const sheet_tag *find_tag(const sheet *self, const rkn_animation_desc *desc) {
    rkn_array_each (tag, &self->tags)
        if (tag->name == desc->tag) return tag;
    rkn_nearest nearest = {.word = desc->tag};
    rkn_array_each (tag, &self->tags)
        if (rkn_equal_nocase(tag->name, desc->tag)) return tag;
    rkn_array_each (tag, &self->tags) rkn_nearest_consider(&nearest, tag->name);
    rkn_log_warn("%s has no tag \"%s\", so all its frames play%s%s%s", rkn_asset_path(desc->sheet), desc->tag,
                 nearest.best ? "; did you mean \"" : "", nearest.best ? nearest.best : "",
                 nearest.best ? "\"?" : "");
    return NULL;
}

static bool open_clip(const rkn_animation_desc *desc, clip *self) {
    *self = (clip){.sheet = data_of(desc->sheet), .desc = desc, .passes = desc->passes};
    rkn_play_direction direction = desc->direction;
    if (self->sheet) {
        const sheet_tag *tag = desc->tag && *desc->tag ? find_tag(self->sheet, desc) : NULL;
        self->first = tag ? tag->first : 0;
        self->count = tag ? tag->count : (uint32_t)self->sheet->frames.count;
        if (tag && direction == RKN_PLAY_AS_TAGGED) direction = tag->direction;
        if (tag && desc->passes == 0) self->passes = tag->passes;
    } else if (!desc->sheet.id && desc->frame_width && desc->frame_height) {
        vec2s size = rkn_texture_size(desc->texture);
        self->columns = (uint32_t)size.x / desc->frame_width;
        uint32_t all = self->columns * ((uint32_t)size.y / desc->frame_height),
                 rest = all > desc->first ? all - desc->first : 0;
        self->first = desc->first;
        self->count = desc->count && desc->count < rest ? desc->count : rest < MAX_FRAMES ? rest : MAX_FRAMES;
    }
    self->reversed = direction == RKN_PLAY_REVERSE || direction == RKN_PLAY_PING_PONG_REVERSE;
    self->bounces = direction >= RKN_PLAY_PING_PONG && self->count > 1;
    return self->count > 0;
}

static uint64_t to_units(float amount, float units_each) {
    return (uint64_t)fminf(fmaxf(amount * units_each + 0.5F, 0), 1e15F);
}

static uint64_t grid_duration(float frame_seconds) {
    uint64_t units = to_units(fminf(frame_seconds, 1e6F), UNITS_PER_SECOND);
    return units ? units : 1;
}

// A ping-pong's places go on past its last frame, and back.
static uint32_t frame_at(const clip *self, uint32_t place) {
    uint32_t last = self->count - 1, offset = place > last ? 2 * last - place : place;
    return self->first + (self->reversed ? last - offset : offset);
}

static uint64_t duration_at(const clip *self, uint32_t place) {
    if (self->sheet)
        return (uint64_t)self->sheet->frames.items[frame_at(self, place)].milliseconds *
               UNITS_PER_MILLISECOND;
    return grid_duration(self->desc->frame_seconds);
}

static moment moment_at(const clip *self, uint64_t clock) {
    uint32_t places = self->bounces ? 2 * self->count - 2 : self->count, place = 0;
    uint64_t cycle = duration_at(self, 0);
    for (uint32_t i = 1; i < places; i++) cycle += duration_at(self, i);
    uint64_t cycles = clock / cycle;
    for (uint64_t rest = clock % cycle; rest >= duration_at(self, place); place++)
        rest -= duration_at(self, place);

    // The way back ends only when the first frame has been shown again.
    uint64_t done = !self->bounces         ? cycles
                    : place >= self->count ? 2 * cycles + 1
                                           : 2 * cycles - (place == 0 && cycles > 0);
    if (self->passes == 0 || done < self->passes) return (moment){frame_at(self, place), done};
    return (moment){frame_at(self, self->bounces && self->passes % 2 == 0 ? 0 : self->count - 1),
                    self->passes};
}

static rkn_frame picture_of(const clip *self, uint32_t frame) {
    if (self->sheet) return (rkn_frame){self->sheet->texture, self->sheet->frames.items[frame].source, frame};
    uint32_t width = self->desc->frame_width, height = self->desc->frame_height, row = frame / self->columns;
    rkn_rect source = {(float)(frame % self->columns * width), (float)(row * height), (float)width,
                       (float)height};
    return (rkn_frame){self->desc->texture, source, frame};
}

static void find_frame(const rkn_animation_desc *desc, size_t size, rkn_frame *out, size_t out_size) {
    RKN_READ_DESC(rkn_animation_desc, desc, size, RKN_ANIMATION_DEFAULTS);
    clip self;
    rkn_frame frame = {0};
    if (open_clip(desc, &self))
        frame =
            picture_of(&self, moment_at(&self, to_units(desc->start * desc->speed, UNITS_PER_SECOND)).frame);
    RKN_WRITE_OUT(out, out_size, frame);
}

// The component

// Returns whether a pass has ended. The clock waits for the sheet.
static bool advance(rkn_animation *animation, rkn_sprite *sprite, uint64_t units) {
    clip self;
    if (!open_clip(&animation->playing, &self)) return false;
    if (!animation->finished) animation->clock += units;
    moment now = moment_at(&self, animation->clock);
    rkn_frame picture = picture_of(&self, now.frame);
    sprite->texture = picture.texture;
    sprite->source = picture.source;
    bool has_ended = (uint16_t)now.passes_done != animation->passes_done;
    animation->frame = now.frame;
    animation->passes_done = (uint16_t)now.passes_done;
    animation->finished = self.passes && now.passes_done == self.passes;
    return has_ended;
}

static bool is_same_clip(const rkn_animation_desc *a, const rkn_animation_desc *b) {
    return a->sheet.id == b->sheet.id && a->texture.id == b->texture.id && a->first == b->first &&
           a->count == b->count && a->frame_width == b->frame_width && a->frame_height == b->frame_height &&
           a->direction == b->direction && a->passes == b->passes &&
           rkn_equal_nocase(a->tag ? a->tag : "", b->tag ? b->tag : "");
}

static void fill_in_source(rkn_animation_desc *wanted, const rkn_animation_desc *last) {
    if (wanted->sheet.id || wanted->texture.id) return;
    wanted->sheet = last->sheet;
    wanted->texture = last->texture;
    if (!wanted->frame_width)
        wanted->frame_width = last->frame_width, wanted->frame_height = last->frame_height;
}

// The clock is scaled, so that the grid keeps its place.
static void set_frame_seconds(rkn_animation *animation, float seconds) {
    double stretch = (double)grid_duration(seconds) / (double)grid_duration(animation->playing.frame_seconds);
    animation->clock = (uint64_t)fmin(round((double)animation->clock * stretch), 0x1p62);
    animation->playing.frame_seconds = seconds;
}

static bool animate(rkn_entity entity, const rkn_animation_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_animation_desc, desc, size, RKN_ANIMATION_DEFAULTS);
    rkn_animation *animation = rkn_get(entity, rkn_animation);
    rkn_animation_desc wanted = *desc;
    if (animation) fill_in_source(&wanted, &animation->playing);
    if (!wanted.sheet.id && !(wanted.texture.id && wanted.frame_width && wanted.frame_height)) {
        rkn_log_error("rkn_animate() needs a .sheet, or a .texture with .frame_width and .frame_height");
        return rkn_fail("there is nothing to play");
    }
    if (animation && !wanted.restart && is_same_clip(&wanted, &animation->playing)) {
        animation->playing.speed = wanted.speed;
        if (desc->texture.id && !desc->sheet.id) set_frame_seconds(animation, wanted.frame_seconds);
        return true;
    }
    wanted.tag = rkn_intern(wanted.tag ? wanted.tag : "");
    animation =
        rkn_add(entity, rkn_animation, .clock = to_units(wanted.start, UNITS_PER_SECOND), .playing = wanted);
    if (!animation) return false;
    rkn_sprite *sprite =
        rkn_has(entity, rkn_sprite) ? rkn_get(entity, rkn_sprite) : rkn_add(entity, rkn_sprite, .layer = 0);
    if (sprite) advance(animation, sprite, 0);
    return sprite != NULL;
}

static void tick(void) {
    rkn_each (entity, (rkn_animation, animation), (rkn_sprite, sprite))
        if (advance(animation, sprite, to_units(animation->playing.speed, UNITS_PER_TICK)))
            rkn_publish(rkn_animation_end, .entity = entity, .tag = animation->playing.tag,
                        .finished = animation->finished);
}

static void resume(void) {
    rkn_asset_register(.kind = KIND, .extensions = "aseprite, ase, json", .handle = RKN_TYPE(rkn_sheet),
                       .decode = sheet_decode, .finish = sheet_finish, .unload = sheet_unload);
    rkn_component_declare(.type = RKN_TYPE(rkn_animation));
}

static void stop(void) { rkn_asset_unregister(KIND); }

static const rkn_animation_api table = {
    .load = load,
    .animate = animate,
    .frame = find_frame,
    .slice = find_slice,
    .tag_at = tag_at,
};

// Before the game's tick, so that what it starts there shows its first frame for the whole of its time.
RKN_MODULE("animation", RKN_PROVIDES(RKN_TABLE(RKN_ANIMATION_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_TICK, -100, tick}), .resume = resume, .stop = stop);
