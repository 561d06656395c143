#include "../gl/frames.h"
#include "../workloads/tilemap.h"

static const bench_run *current;

static void write_map(void) {
    FILE *map = fopen(engine_path("assets/map.tmx"), "w");
    bench_require(map != NULL, "cannot write the map");
    fprintf(map,
            "<map width='%d' height='%d' tilewidth='%d' tileheight='%d'><tileset firstgid='1' tilewidth='%d' "
            "tileheight='%d'><image source='tiles.tga'/></tileset>",
            BENCH_MAP_SIDE, BENCH_MAP_SIDE, BENCH_TILE_SIZE, BENCH_TILE_SIZE, BENCH_TILE_SIZE,
            BENCH_TILE_SIZE);
    for (int layer = 0; layer < BENCH_MAP_LAYERS; layer++) {
        fprintf(map, "<layer width='%d' height='%d'><data encoding='csv'>", BENCH_MAP_SIDE, BENCH_MAP_SIDE);
        for (int i = 0; i < BENCH_MAP_SIDE * BENCH_MAP_SIDE; i++)
            fprintf(map, "%d,", bench_tile_at(layer, i % BENCH_MAP_SIDE, i / BENCH_MAP_SIDE));
        fprintf(map, "</data></layer>");
    }
    fprintf(map, "</map>");
    bench_require(fclose(map) == 0, "cannot write the map");
}

static void write_tileset(void) {
    enum { HEADER = 18, BYTES = BENCH_TILESET_SIZE * BENCH_TILESET_SIZE * 4 };
    static uint8_t file[HEADER + BYTES] = {
        [2] = 2, [13] = BENCH_TILESET_SIZE >> 8, [15] = BENCH_TILESET_SIZE >> 8, [16] = 32, [17] = 0x28};
    bench_tileset_pixels(file + HEADER);
    for (uint8_t *pixel = file + HEADER; pixel < file + sizeof file; pixel += 4) {
        uint8_t red = pixel[0]; // TGA has blue first.
        pixel[0] = pixel[2], pixel[2] = red;
    }
    engine_write("assets/tiles.tga", file, sizeof file);
}

static void spawn(void) { rkn_level_spawn(.map = rkn_tilemap_load("map.tmx")); }

static void scroll(void) {
    rkn_camera_jump(rkn_camera_main(), rkn_vec2((float)bench_camera_x(current->index) + BENCH_WIDTH / 2.0F,
                                                (float)bench_camera_y(current->index) + BENCH_HEIGHT / 2.0F));
}

static void tilemap(bench_run *run) {
    current = run;
    write_tileset();
    write_map();
    bench_start_engine("gl");
    engine_frame_with(RKN_PHASE_TICK, spawn);
    engine_frames(1);
    bench_time_phase(run, BENCH_TILEMAP_FRAMES, RKN_PHASE_TICK, scroll);
    run->check = (uint64_t)run->index + 1;
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"tilemap", tilemap}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
