// Seeds: tests/fixtures/maps/* ../shared/corpus/tiled/**/*.tm[xj] ../shared/corpus/ldtk/*.ldtk
//
// Reads the input as a Tiled map or an LDtk project, spawns it, draws it and asks it things.
#include "asset_file.h"

static rkn_entity level;

static void request(void) {
    rkn_entity_destroy(level);
    level = rkn_level_spawn(.map = rkn_tilemap_load(input_name), .tags = "hazard");
}

static void use(void) {
    rkn_each_object (object, level, NULL) rkn_property_find(object.properties, "text");
    rkn_cell cell = rkn_level_cell_at(level, NULL, rkn_vec2(20, 20));
    rkn_level_set_tile(level, NULL, cell.column + 1, cell.row, cell.tile);
}

static void start(void) { start_with_assets(NULL); }

static void try_input(const uint8_t *data, size_t size) { feed_asset(data, size, request, use); }
