// FlatBuffers with a reused builder. Reading skips the verifier.

#include "peer.h"

#include "objects_generated.h"

#include <vector>

static flatbuffers::FlatBufferBuilder builder;

static void write_objects(const bench_object *objects, size_t count) {
    static std::vector<flatbuffers::Offset<flat::Object>> offsets;
    offsets.clear();
    builder.Clear();
    builder.ForceDefaults(true); // Every table then has one shape, which makes sharing vtables cheap.
    for (const bench_object *object = objects; object < objects + count; object++) {
        flat::Point position(object->position.x, object->position.y);
        flat::Point velocity(object->velocity.x, object->velocity.y);
        flat::Name name(
            flatbuffers::make_span(reinterpret_cast<const uint8_t(&)[BENCH_NAME_SIZE]>(object->name)));
        flat::Items items(flatbuffers::make_span(object->items));
        offsets.push_back(flat::CreateObject(builder, object->born, object->id, object->kind, object->flags,
                                             object->color, object->target, object->health, &position,
                                             &velocity, object->angle, object->scale, &name, &items));
    }
    builder.Finish(flat::CreateWorld(builder, builder.CreateVector(offsets)));
}

static void read_objects(bench_object *object, size_t count) {
    const auto &tables = *flat::GetWorld(builder.GetBufferPointer())->objects();
    bench_require(tables.size() == count, "FlatBuffers lost objects");
    for (const flat::Object *table : tables) {
        object->born = table->born();
        object->id = table->id();
        object->kind = table->kind();
        object->flags = table->flags();
        object->color = table->color();
        object->target = table->target();
        object->health = table->health();
        object->position = {table->position()->x(), table->position()->y()};
        object->velocity = {table->velocity()->x(), table->velocity()->y()};
        object->angle = table->angle();
        object->scale = table->scale();
        memcpy(object->name, table->name()->letters()->data(), sizeof object->name);
        memcpy(object->items, table->items()->ids()->data(), sizeof object->items);
        object++;
    }
}

int main(int argc, char **argv) { return bench_main(argc, argv, serial_workloads); }
