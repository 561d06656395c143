// Random numbers: PCG32 (XSH RR), on the stream that its reference demonstration uses. Saves and replays rely
// on every result here, so none may ever change.
#include <rekindle/module.h>
#include <rekindle/random.h>
#include <rekindle/time.h>
#include <rekindle/world.h>

#include <math.h>

#define MULTIPLIER 6364136223846793005U
#define INCREMENT 109U

typedef struct {
    rkn_rng rng;
    bool is_seeded;
} random_world;

typedef struct {
    rkn_block *block;
    rkn_rng outside_steps;
} random_state;

static RKN_STATE(random_state, state);

static uint32_t bits(rkn_rng *rng) {
    uint64_t old = rng->state;
    rng->state = old * MULTIPLIER + INCREMENT;
    uint32_t mixed = (uint32_t)((old >> 18 ^ old) >> 27), turn = (uint32_t)(old >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

static rkn_rng seeded(uint64_t seed) { return (rkn_rng){(seed + INCREMENT) * MULTIPLIER + INCREMENT}; }

static rkn_rng *shared(void) {
    if (!rkn_loop_in_step()) return &state->outside_steps;
    random_world *world = state->block->items;
    if (!world->is_seeded) {
        world->rng = seeded(rkn_time_seed());
        world->is_seeded = true;
    }
    return &world->rng;
}

// `bound` is from 1 to 2^32. Draws that would favour some results are thrown away.
static uint32_t below(rkn_rng *rng, uint64_t bound) {
    uint64_t product = bits(rng) * bound;
    if ((uint32_t)product < bound)
        while ((uint32_t)product < ((uint64_t)1 << 32) % bound) product = bits(rng) * bound;
    return (uint32_t)(product >> 32);
}

static int32_t integer(rkn_rng *rng, int32_t min, int32_t max) {
    int64_t low = min < max ? min : max, high = min < max ? max : min;
    return (int32_t)(low + below(rng, (uint64_t)(high - low + 1)));
}

static float number(rkn_rng *rng, float min, float max) {
    double unit = (bits(rng) >> 8) * 0x1p-24;
    float value = (float)((double)min + ((double)max - (double)min) * unit);
    return value == max ? min : value; // Rounding can reach it.
}

// Without sine or cosine, which differ between C libraries.
static vec2s direction(rkn_rng *rng) {
    for (;;) {
        float x = number(rng, -1, 1);
        float y = number(rng, -1, 1);
        float length = sqrtf(x * x + y * y);
        if (length > 0.001F && length <= 1) return rkn_vec2(x / length, y / length);
    }
}

static void shuffle(rkn_rng *rng, void *items, size_t count, size_t stride) {
    for (; count > 1; count--) {
        uint8_t *last = (uint8_t *)items + (count - 1) * stride;
        uint8_t *chosen = (uint8_t *)items + below(rng, count) * stride;
        for (size_t i = 0; i < stride; i++) {
            uint8_t byte = last[i];
            last[i] = chosen[i];
            chosen[i] = byte;
        }
    }
}

static bool start(void) {
    state->outside_steps = seeded(1);
    state->block =
        rkn_world_block(.name = "random", .type = RKN_TYPE(random_world), .flags = RKN_BLOCK_SINGLE);
    return state->block != NULL;
}

static const rkn_random_api table = {
    .shared = shared,
    .seeded = seeded,
    .bits = bits,
    .integer = integer,
    .number = number,
    .direction = direction,
    .shuffle = shuffle,
};

RKN_MODULE("random", .state = &rkn_state, .start = start,
           RKN_PROVIDES(RKN_TABLE(RKN_RANDOM_INTERFACE, table)));
