// Sprites through the soft renderer.
#include "../gl/sprites.h"

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"soft-w1", bench_sprites}, {"soft-w2", bench_sprites}, {"soft-w3", bench_sprites}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
