// A whole replacement for the physics module, in which bodies fall onto one endless floor and meet nothing
// else.
//
//     cc -g -shared -fPIC $(pkg-config --cflags rekindle) simple_physics.c -o simple_physics.so
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/physics.h>
#include <rekindle/time.h>
#include <rekindle/world.h>

typedef struct {
    vec2s gravity;
    bool has_gravity; // A blank block has to mean that nothing was set.
} simple_world;

typedef struct {
    simple_world *world;
} simple_state;

static RKN_STATE(simple_state, simple);

static vec2s gravity(void) {
    return simple->world->has_gravity ? simple->world->gravity : rkn_vec2(0, RKN_DEFAULT_GRAVITY);
}

static void set_gravity(vec2s wanted) { *simple->world = (simple_world){wanted, true}; }

static void tick(void) {
    float floor = (float)rkn_config_number("simple_physics.floor");
    rkn_each (entity, (rkn_body, body), (rkn_transform, at)) {
        if (body->kind != RKN_BODY_DYNAMIC) continue;
        body->velocity.x += gravity().x * body->gravity_scale * RKN_DT;
        body->velocity.y += gravity().y * body->gravity_scale * RKN_DT;
        at->pos.x += body->velocity.x * RKN_DT;
        at->pos.y += body->velocity.y * RKN_DT;
        float lowest = floor - body->box.y - body->box.h;
        body->on_ground = at->pos.y >= lowest;
        if (!body->on_ground) continue;
        at->pos.y = lowest;
        body->velocity.y = 0;
    }
}

static void cast(const rkn_cast_desc *desc, size_t size, rkn_hit *hit, size_t hit_size) {
    RKN_READ_DESC(rkn_cast_desc, desc, size, RKN_CAST_DEFAULTS);
    float lowest = (float)rkn_config_number("simple_physics.floor") - desc->size.y / 2;
    rkn_hit found = {.pos = desc->to, .fraction = 1};
    if (desc->from.y <= lowest && desc->to.y > lowest) {
        float fraction = (lowest - desc->from.y) / (desc->to.y - desc->from.y);
        found = (rkn_hit){.pos = {{desc->from.x + (desc->to.x - desc->from.x) * fraction, lowest}},
                          .normal = {{0, -1}},
                          .fraction = fraction,
                          .hit = true};
    }
    RKN_WRITE_OUT(hit, hit_size, found);
}

// A table has no gaps, so what this world lacks is refused, or comes up empty.

static bool grid_create(const rkn_grid_desc *desc, size_t size) {
    return rkn_fail("simple_physics has no grids");
}

static bool grid_set(rkn_entity grid, int32_t column, int32_t row, const rkn_shape *shapes, size_t count,
                     size_t stride) {
    return rkn_fail("simple_physics has no grids");
}

static size_t overlap(const rkn_overlap_desc *desc, size_t size) { return 0; }

static const rkn_pair *pairs(uint32_t mask, size_t *count) {
    *count = 0;
    return NULL;
}

static void visit(const rkn_physics_visitor *visitor, size_t size) {}

static bool start(void) {
    rkn_block *block =
        rkn_world_block(.name = "simple_physics", .type = RKN_TYPE(simple_world), .flags = RKN_BLOCK_SINGLE);
    if (block) simple->world = block->items;
    return block != NULL;
}

static void resume(void) {
    static const rkn_body defaults = {RKN_BODY_DEFAULTS};
    rkn_component_declare(.type = RKN_TYPE(rkn_body), .defaults = &defaults);
}

static const rkn_physics_api table = {gravity, set_gravity, grid_create, grid_set,
                                      cast,    overlap,     pairs,       visit};

RKN_MODULE("simple_physics", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_PHYSICS_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_TICK, 200, tick}),
           RKN_SETTINGS({"simple_physics.floor", "100", "The floor's y.", RKN_SETTING_NUMBER}),
           .start = start, .resume = resume);
