// The module: its tables, its codecs and its life.
#include "image.h"

// Address space only: a migration may copy the whole world.
#define WORK_BYTES ((size_t)16 << 30)

RKN_STATE(serial_state, serial);

bool first_warning(const char *about) {
    uint64_t key = hash_text(about) | 1;
    if (rkn_map_find(&serial->warned, key)) return false;
    (void)rkn_map_put(&serial->warned, key, 0); // Without memory it is said again.
    return true;
}

void for_each_piece(size_t count, rkn_parallel_fn *run, void *user) {
    enum { WORTH_A_THREAD = 8 };
    if (count >= WORTH_A_THREAD && rkn_parallel_lanes() > 1)
        rkn_parallel_for(count, run, user);
    else
        for (size_t i = 0; i < count; i++) run(i, 0, user);
}

static void remove_codec(const char *type) {
    for (size_t i = 0; i < serial->codecs.count; i++)
        if (same_text(serial->codecs.items[i].type, type)) rkn_array_remove(&serial->codecs, i);
}

static bool add_codec(const rkn_codec *given, size_t size) {
    rkn_codec codec = {0};
    memcpy(&codec, given, smaller(size, sizeof codec));
    if (!codec.type || !codec.to_text != !codec.from_text)
        return rkn_fail("a codec needs a type, and both functions or neither");
    codec.type = rkn_intern(codec.type);
    remove_codec(codec.type);
    return rkn_array_push(&serial->codecs, codec);
}

static double field_number(const rkn_field *field, const void *parent) {
    return is_number(field->type) ? number_real(number_read(field, parent)) : 0;
}

static void set_field_number(const rkn_field *field, void *parent, double value) {
    if (is_number(field->type)) number_write(field, parent, (number){NUMBER_REAL, .real = value});
}

static const rkn_schema_api schema_table = {
    .resolve = resolve_type,
    .symbol_at = symbol_at,
    .add_codec = add_codec,
    .remove_codec = remove_codec,
    .codec = codec_of,
    .number = field_number,
    .set_number = set_field_number,
    .active_member = active_member,
    .literal = literal_at,
    .embed = embed_schema,
};

static const rkn_serial_api serial_table = {
    .encode = encode_items,
    .decode = decode_items,
    .encode_world = encode_world,
    .decode_world = decode_world,
    .inspect = inspect_encoded,
    .hash_world = hash_world,
    .difference = encoded_difference,
    .to_json = encoded_to_json,
    .restore_world = restore_world,
    .raw_difference = raw_difference,
};

// Reads schemas and touches fresh pages now, so that the first reload does not while it holds the frame.
static void prepare_for_reloads(void) {
    enum { MOST_BYTES = 2 << 20 };
    if (rkn_loop_launch()->packed) return;
    size_t bytes = 0;
    rkn_block *block;
    for (size_t i = 0; (block = rkn_world_block_at(i)); i++) {
        resolve_type(block->type);
        bytes += block->count * block->stride;
    }
    rkn_scratch work = work_begin();
    work_alloc(smaller(bytes, MOST_BYTES), 1);
    rkn_scratch_end(work);
}

static bool start(void) {
    serial->arena = rkn_arena_create(WORK_BYTES);
    serial->lock = rkn_lock_create();
    return serial->arena && serial->lock;
}

static void release(void) {
    forget_all_builds();
    free_stand_ins();
    if (serial->arena) rkn_arena_destroy(serial->arena);
    if (serial->lock) rkn_lock_destroy(serial->lock);
    rkn_array_free(&serial->codecs);
    rkn_array_free(&serial->heaps);
    rkn_buffer_free(&serial->types);
    rkn_buffer_free(&serial->names);
    rkn_map_free(&serial->warned);
    rkn_map_free(&serial->heap_index);
    rkn_map_free(&serial->type_ids);
    rkn_map_free(&serial->name_ids);
}

RKN_MODULE("serial", .state = &rkn_state, .cannot_restart = true, .optional = "jobs",
           RKN_PROVIDES(RKN_TABLE(RKN_KEEPER_INTERFACE, keeper_table),
                        RKN_TABLE(RKN_SCHEMA_INTERFACE, schema_table),
                        RKN_TABLE(RKN_SERIAL_INTERFACE, serial_table),
                        RKN_TABLE(RKN_MIGRATE_INTERFACE, migrate_table),
                        RKN_TABLE(RKN_HEAP_INTERFACE, heap_table)),
           RKN_HOOKS({RKN_PHASE_READY, 0, prepare_for_reloads}), .start = start, .release = release);
