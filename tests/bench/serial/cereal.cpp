// cereal's binary archive, field by field, over a reused buffer.

#include "peer.h"

#include <cereal/archives/binary.hpp>
#include <istream>
#include <ostream>
#include <vector>

template <class Archive> void serialize(Archive &archive, bench_point &point) { archive(point.x, point.y); }

template <class Archive> void serialize(Archive &archive, bench_object &object) {
    archive(object.born, object.id, object.kind, object.flags, object.color, object.target, object.health,
            object.position, object.velocity, object.angle, object.scale, object.name, object.items);
}

// Faster than a stringstream, which grows, copies, and moves bytes in a general loop.
struct memory_buffer final : std::streambuf {
    std::vector<char> bytes;
    size_t at = 0;

    std::streamsize xsputn(const char *from, std::streamsize size) override {
        if (at + size > bytes.size()) bytes.resize(2 * (at + size));
        memcpy(&bytes[at], from, size);
        at += size;
        return size;
    }

    std::streamsize xsgetn(char *to, std::streamsize size) override {
        if (at + size > bytes.size()) return 0;
        memcpy(to, &bytes[at], size);
        at += size;
        return size;
    }
};

static memory_buffer buffer;

static void write_objects(const bench_object *objects, size_t count) {
    buffer.at = 0;
    std::ostream stream(&buffer);
    cereal::BinaryOutputArchive archive(stream);
    for (size_t i = 0; i < count; i++) archive(objects[i]);
}

static void read_objects(bench_object *objects, size_t count) {
    buffer.at = 0;
    std::istream stream(&buffer);
    cereal::BinaryInputArchive archive(stream);
    for (size_t i = 0; i < count; i++) archive(objects[i]);
}

int main(int argc, char **argv) { return bench_main(argc, argv, serial_workloads); }
