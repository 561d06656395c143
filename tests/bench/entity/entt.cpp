// EnTT. Only iteration uses an owning group, since a group slows creating and destroying.

#include "../workloads/entity.h"

#include <entt/entity/registry.hpp>
#include <vector>

struct world {
    entt::registry registry;
    std::vector<entt::entity> handles;

    explicit world(const bench_run *run) : handles(bench_entity_count(run)) {}

    void populate() {
        // Holding the storages saves a look-up by type for every component.
        auto &positions = registry.storage<bench_position>();
        auto &velocities = registry.storage<bench_velocity>();
        for (uint32_t i = 0; i < handles.size(); i++) {
            entt::entity entity = handles[i] = registry.create();
            positions.emplace(entity, bench_position_at(i));
            velocities.emplace(entity, bench_velocity_at(i));
        }
    }

    void destroy_each() {
        for (entt::entity entity : handles) registry.destroy(entity);
    }

    size_t alive() { return registry.storage<entt::entity>().free_list(); }

    uint64_t check() {
        uint64_t sum = 0;
        for (bench_position position : registry.storage<bench_position>())
            sum += bench_position_check(position);
        return sum;
    }
};

static void create(bench_run *run) {
    world world(run);
    while (bench_next(run, BENCH_ENTITY_REPEATS)) {
        if (run->index > 0) world.destroy_each();
        bench_start(run);
        world.populate();
        bench_stop(run);
    }
    run->check = world.check();
}

static void destroy(bench_run *run) {
    world world(run);
    while (bench_next(run, BENCH_ENTITY_REPEATS)) {
        world.populate();
        size_t alive_before = world.alive();
        bench_start(run);
        world.destroy_each();
        bench_stop(run);
        run->check = alive_before - world.alive();
    }
}

static void iterate(bench_run *run) {
    world world(run);
    auto moving = world.registry.group<bench_position, bench_velocity>();
    world.populate();
    while (bench_next(run, BENCH_ITERATE_REPEATS)) {
        bench_start(run);
        moving.each([](bench_position &position, const bench_velocity &velocity) {
            position.x += velocity.x;
            position.y += velocity.y;
        });
        bench_stop(run);
    }
    run->check = world.check();
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"entity-create", create}, {"entity-destroy", destroy}, {"entity-iterate", iterate}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
