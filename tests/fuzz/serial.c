// Every reader of the save format. The checksum of a small save is made right first, or nothing would get
// past it.
//
// Seeds: tests/fixtures/*.save
#include "fuzz.h"

#include <rekindle/serial.h>
#include <rekindle/world.h>

typedef struct node {
    struct node *next;
    float value;
} node;

// Near to the struct of the stored save, so that its fields are converted.
typedef struct {
    char name[4];
    vec2s pos[2];
    enum { HARD, EASY } mode;
    enum { WET = 1, SOLID = 2 } flags;
    int big : 7;
    float third;
    node *ring;
    const short *entry;
    const char *motto;
    struct {
        enum { IS_REAL, IS_INT } is;
        union {
            double real;
            char int_;
        } as;
    } cell;
} game;

static void init(game *g) { g->ring = rkn_new(node); }

RKN_GAME(game, .init = init);

// A load makes the blocks that a save names, and they last until exit.
static bool has_room_for_blocks(void) { return rkn_world_block_at(200) == NULL; }

static rkn_buffer first, text;

static void start(void) {
    engine_start("log.level=off");
    if (!rkn_encode_world(&first, 0)) abort();
}

static void try_input(const uint8_t *data, size_t size) {
    uint64_t before, after;
    uint8_t *sealed = size >= sizeof before ? malloc(size) : NULL;
    if (!sealed) return;
    uint64_t checksum = rkn_hash(data, size - sizeof checksum);
    memcpy(sealed, data, size);
    memcpy(sealed + size - sizeof checksum, &checksum, sizeof checksum);

    rkn_bytes bytes = {sealed, size};
    game loose[2];
    rkn_encoded_to_json(bytes, &text);
    rkn_encoded_difference(rkn_buffer_bytes(&first), bytes, &text);
    rkn_decode(bytes, loose, RKN_COUNT(loose), NULL);

    rkn_hash_world(&before);
    bool loaded = has_room_for_blocks() && rkn_decode_world(bytes);
    rkn_hash_world(&after);
    if (!loaded && after != before) abort();
    if (loaded) {
        rkn_encode_world(&text, 0);
        rkn_delete(rkn_new(node));
        if (!rkn_decode_world(rkn_buffer_bytes(&first))) abort();
    }
    free(sealed);
}
