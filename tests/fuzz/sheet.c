// Seeds: game/platformer/assets/sprites/hero.json ../shared/corpus/aseprite/**/*.ase*
// Seeds: ../shared/corpus/aseprite/**/*.json
//
// Reads the input as an Aseprite file or JSON sheet, and plays its tags.
#include "asset_file.h"

static rkn_sheet sheet;

static void request(void) { sheet = rkn_sheet_load(input_name); }

static void use(void) {
    for (size_t i = 0; i < 4; i++) {
        rkn_frame frame =
            rkn_animation_frame(.sheet = sheet, .tag = rkn_sheet_tag_at(sheet, i), .start = 1.3F);
        rkn_sheet_slice(sheet, "Slice 1", frame.index);
    }
}

static void start(void) { start_with_assets(NULL); }

static void try_input(const uint8_t *data, size_t size) { feed_asset(data, size, request, use); }
