// protobuf-c, as a stream of messages that each follow a length byte. That spares
// it a sizing pass and a tree of messages; unpacking allocates from a scratch buffer.

#include "peer.h"

#include "objects.pb-c.h"

enum { MAX_MESSAGE_SIZE = 128 };

typedef struct {
    _Alignas(16) char bytes[1024];
    size_t used;
} scratch;

static uint8_t *stream;

static void *scratch_alloc(void *context, size_t size) {
    scratch *memory = context;
    if (size > sizeof memory->bytes - memory->used) return NULL;
    void *block = memory->bytes + memory->used;
    memory->used += (size + 15) & ~(size_t)15;
    return block;
}

static void scratch_free(void *context, void *block) {
    (void)context;
    (void)block;
}

static void write_objects(const bench_object *objects, size_t count) {
    if (!stream) stream = bench_alloc(count, 1 + MAX_MESSAGE_SIZE);
    uint8_t *at = stream;
    Object message = OBJECT__INIT;
    for (const bench_object *object = objects; object < objects + count; object++) {
        message.born = object->born;
        message.id = object->id;
        message.kind = object->kind;
        message.flags = object->flags;
        message.color = object->color;
        message.target = object->target;
        message.health = object->health;
        message.position_x = object->position.x;
        message.position_y = object->position.y;
        message.velocity_x = object->velocity.x;
        message.velocity_y = object->velocity.y;
        message.angle = object->angle;
        message.scale = object->scale;
        message.name = (ProtobufCBinaryData){sizeof object->name, (uint8_t *)object->name};
        message.items = (ProtobufCBinaryData){sizeof object->items, (uint8_t *)object->items};
        at[0] = (uint8_t)object__pack(&message, at + 1);
        at += 1 + at[0];
    }
}

static void read_objects(bench_object *objects, size_t count) {
    scratch memory;
    ProtobufCAllocator allocator = {scratch_alloc, scratch_free, &memory};
    const uint8_t *at = stream;
    for (bench_object *object = objects; object < objects + count; object++, at += 1 + at[0]) {
        memory.used = 0;
        const Object *message = object__unpack(&allocator, at[0], at + 1);
        bench_require(message != NULL, "protobuf-c refused its own message");
        object->born = message->born;
        object->id = message->id;
        object->kind = message->kind;
        object->flags = message->flags;
        object->color = message->color;
        object->target = message->target;
        object->health = message->health;
        object->position = (bench_point){message->position_x, message->position_y};
        object->velocity = (bench_point){message->velocity_x, message->velocity_y};
        object->angle = message->angle;
        object->scale = message->scale;
        memcpy(object->name, message->name.data, sizeof object->name);
        memcpy(object->items, message->items.data, sizeof object->items);
    }
}

int main(int argc, char **argv) { return bench_main(argc, argv, serial_workloads); }
