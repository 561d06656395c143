#include "../draw/picture.h"

#include <math.h>
#include <rekindle/asset_loader.h>
#include <rekindle/mounts.h>
#include <rekindle/serial.h>
#include <rekindle/world.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    rkn_entity level;
    int loads, reloads;
} game;

static rkn_level_desc wanted = {RKN_LEVEL_DEFAULTS};
static const char *map_path;

static void count_load(game *g, const rkn_level_loaded *event) {
    *(event->again ? &g->reloads : &g->loads) += 1;
}

static void init(game *g) {
    wanted.map = rkn_tilemap_load(map_path);
    g->level = rkn_level_spawn_with(&wanted);
    rkn_subscribe(rkn_level_loaded, count_load);
}

RKN_GAME(game, .init = init);

#define G ((game *)rkn_loop_game_state())
#define assert_rect(r, X, Y, W, H) assert_memory_equal(&(r), (&(rkn_rect){X, Y, W, H}), sizeof(rkn_rect))

static void write_picture(const char *name, int width, int height, rkn_color (*color_at)(int x, int y)) {
    static uint8_t file[18 + 96 * 64 * 4];
    memcpy(file,
           (uint8_t[18]){[2] = 2, [12] = (uint8_t)width, [14] = (uint8_t)height, [16] = 32, [17] = 0x28}, 18);
    for (int i = 0; i < width * height; i++) {
        rkn_color c = color_at(i % width, i / width);
        memcpy(file + 18 + 4 * i,
               (uint8_t[]){(uint8_t)(c >> 8), (uint8_t)(c >> 16), (uint8_t)(c >> 24), (uint8_t)c}, 4);
    }
    engine_write(name, file, 18 + (size_t)(width * height * 4));
}

static rkn_color plain_tiles(int x, int y) { return color_of_letter("rgbymw"[x / 16]); }

static void start_map(const char *name, const char *text) {
    engine_write_text(name, text);
    map_path = name + strlen("assets/");
    engine_start("modules.render=soft", "window.size=96x64");
    engine_frames(2);
}

static char *fixture(const char *name) {
    static char text[8192];
    char path[64];
    snprintf(path, sizeof path, "tests/fixtures/maps/%s", name);
    FILE *file = fopen(source_path(path), "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    write_picture("assets/tiles.tga", 96, 16, plain_tiles);
    return text;
}

static void start_cave(void) {
    wanted.tags = "ice, hazard";
    start_map("assets/cave.tmx", fixture("cave.tmx"));
}

static void nothing(void) {}
static rkn_hit drop_at(float x) {
    return rkn_cast(.from = rkn_vec2(x, -1), .to = rkn_vec2(x, 100), .triggers = true);
}

static void properties_keep_their_types(void **state) {
    start_cave();
    rkn_level_info info = rkn_level_describe(G->level);
    assert_int_equal(G->loads, 1);
    assert_rect(info.rect, 0, 0, 96, 64);
    assert_int_equal(info.background, 0x102030ff);
    assert_string_equal(rkn_property_text(info.properties, "Title", ""), "Höhle 洞");
    assert_true(rkn_property_float(info.properties, "gravity", 0) == 9.5F);
    assert_int_equal(rkn_property_color(info.properties, "fog", 0), 0xff402080);
    assert_string_equal(rkn_property_text(info.properties, "music", ""), "asset:/cave.ogg");
    assert_int_equal(rkn_property_int(info.properties, "boss.hp", 0), 12);
    assert_int_equal(rkn_property_int(info.properties, "waves", 0), 2);
    assert_int_equal(rkn_property_int(info.properties, "waves[1]", 0), 5);
    assert_int_equal(rkn_property_int(info.properties, "absent", -4), -4);
    rkn_properties of_layer = rkn_level_layer_properties(G->level, "things");
    assert_string_equal(rkn_property_at(of_layer, 0)->name, "dim");
    assert_null(rkn_property_at(of_layer, 1));
}

static void one_query_finds_type_and_class(void **state) {
    start_cave();
    int doors = 0;
    rkn_each_object (door, G->level, "Door") doors++;
    assert_int_equal(doors, 2);
    rkn_object path, target;
    assert_true(rkn_level_find_object(G->level, "path", &path));
    assert_rect(path.rect, 10, 5, 20, 5);
    assert_int_equal(path.point_count, 2);
    assert_true(rkn_level_find_object(G->level, rkn_property_text(path.properties, "leads_to", ""), &target));
    assert_string_equal(target.name, "old");
}

static void a_slip_in_a_type_of_object_is_named_once(void **state) {
    start_cave();
    static const char *const types[] = {"doors", "doors", "door", "dragon"};
    int found = 0;
    for (size_t i = 0; i < RKN_COUNT(types); i++)
        rkn_each_object (object, G->level, types[i]) found++;
    assert_int_equal(found, 2);
    assert_logged("no object of the type \"doors\"; did you mean \"door\"?");
    assert_int_equal(engine_logged("no object"), 1);
}

#define ONE_CELL(image, tile)                                                                        \
    "<map width='1' height='1' tilewidth='16' tileheight='16'><tileset firstgid='1' tilewidth='16' " \
    "tileheight='16'>" image tile                                                                    \
    "</tileset><layer width='1' height='1'><data encoding='csv'>1</data></layer>"                    \
    "</map>"

static const char ledge[] =
    ONE_CELL("<image source='tiles.tga'/>",
             "<tile id='0' type='one_way'><objectgroup><object width='16' height='4'/></objectgroup></tile>");

static void the_type_of_a_tile_marks_its_shapes(void **state) {
    fixture("cave.tmx");
    start_map("assets/ledge.tmx", ledge);
    assert_true(drop_at(8).hit);
    assert_false(rkn_cast(.from = rkn_vec2(8, 40), .to = rkn_vec2(8, -9)).hit);
}

static void the_picture_of_a_sheet_is_read_once(void **state) {
    fixture("cave.tmx");
    start_map("assets/ledge.tmx", ledge);
    rkn_asset_stats stats;
    rkn_asset_read_stats(&stats);
    assert_int_equal(stats.bytes_read, strlen(ledge) + 18 + 96 * 16 * 4);
}

static rkn_color green(int x, int y) { return GREEN; }

static void a_keyed_picture_outlasts_a_reload_and_is_told_from_its_namesake(void **state) {
    static const char keyed[] = ONE_CELL("<image source='tiles.tga' trans='ff00ff'/>", "");
    fixture("cave.tmx");
    write_picture("mod/tiles.tga", 16, 16, green);
    engine_write_text("mod/keyed.tmx", keyed);
    start_map("assets/keyed.tmx", keyed);
    assert_true(rkn_mounts_add("mod", engine_path("mod")));
    rkn_asset_wait(rkn_tilemap_load("mod:/keyed.tmx"));
    shoot(nothing);
    assert_pixel(8, 8, RED);
    engine_write_text("assets/keyed.tmx", keyed);
    frames_until(rkn_asset_version(wanted.map) == 2);
    engine_frames(4);
    shoot(nothing);
    assert_pixel(8, 8, RED);
}

static void hide_chest(void) { assert_true(rkn_level_hide_object(G->level, "1")); }

static void tile_object_stands_on_its_position(void **state) {
    start_cave();
    rkn_object chest = {0};
    assert_true(rkn_level_next_object(G->level, "chest", &chest));
    assert_rect(chest.rect, 32, 32, 16, 16);
    assert_int_equal(rkn_property_int(chest.properties, "gold", 0), 7);
    shoot(nothing);
    assert_int_equal(count_pixels(RKN_WHITE), 16 * 16);
    assert_pixel(32, 32, RKN_WHITE);
    assert_pixel(47, 47, RKN_WHITE);
    engine_frame_with(RKN_PHASE_TICK, hide_chest);
    shoot(nothing);
    assert_int_equal(count_pixels(RKN_WHITE), 0);
}

static void triangles_are_slopes_and_follow_their_flips(void **state) {
    start_cave();
    assert_true(drop_at(8).pos.y == 48);
    assert_true(fabsf(drop_at(20).pos.y - 44) < 0.01F && drop_at(20).normal.x < 0);
    assert_true(fabsf(drop_at(36).pos.y - 36) < 0.01F && drop_at(36).normal.x > 0);
    assert_int_equal(drop_at(56).tags, 2);
    assert_true(rkn_cast(.from = rkn_vec2(56, 0), .to = rkn_vec2(56, 100)).pos.y == 48);
    assert_true(drop_at(72).pos.y == 16);
    assert_false(rkn_cast(.from = rkn_vec2(72, 40), .to = rkn_vec2(72, 0)).hit);
    assert_int_equal(engine_logged("tile 4 collides as a polygon"), 1);
    assert_string_equal(rkn_get(drop_at(8).entity, rkn_level_part)->layer, "Ground");
}

static void dig(void) {
    assert_true(rkn_level_set_tile(G->level, "ground", 0, 3, 0));
    assert_true(rkn_level_set_tile(G->level, "ground", 1, 0, 1));
    assert_false(rkn_level_set_tile(G->level, "ground", 6, 0, 1));
    assert_false(rkn_level_set_tile(G->level, "ground", 0, 0, 99));
    assert_false(rkn_level_set_tile(G->level, "gruond", 0, 0, 1));
}

static void edits_change_picture_and_collision_and_are_saved(void **state) {
    start_cave();
    rkn_buffer before = {0}, after = {0};
    assert_true(rkn_encode_world(&before, 0));
    engine_frame_with(RKN_PHASE_TICK, dig);
    assert_logged("did you mean \"Ground\"");
    assert_true(rkn_encode_world(&after, 0));
    for (int edited = 0; edited < 2; edited++) {
        const rkn_buffer *world = edited ? &after : &before;
        assert_true(rkn_decode_world((rkn_bytes){world->data, world->size}));
        shoot(nothing);
        assert_pixel(8, 56, edited ? RKN_BLACK : RED);
        assert_pixel(24, 8, edited ? RED : RKN_BLACK);
        assert_int_equal(drop_at(8).hit, !edited);
        assert_int_equal(rkn_level_cell_at(G->level, "Ground", rkn_vec2(17, 1)).tile, edited);
    }
    rkn_buffer_free(&before);
    rkn_buffer_free(&after);
}

static void change_in_draw(void) {
    assert_false(rkn_level_set_tile(G->level, "ground", 0, 3, 0));
    assert_false(rkn_level_style(G->level, .name = "ground", .tint = RKN_CLEAR));
    assert_false(rkn_level_hide_object(G->level, "1"));
}

static void draw_cannot_change_a_level(void **state) {
    start_cave();
    shoot(change_in_draw);
    assert_logged("a level cannot be changed from draw");
    assert_pixel(8, 56, RED);
}

static void remove_level(void) { rkn_entity_destroy(G->level); }

static void a_level_takes_its_collision_and_edits_along(void **state) {
    start_cave();
    engine_frame_with(RKN_PHASE_TICK, dig);
    engine_frame_with(RKN_PHASE_TICK, remove_level);
    assert_int_equal(rkn_entity_count(), 0);
    assert_int_equal(rkn_world_find("tilemap.patches")->count, 0);
}

static void ldtk_gives_values_tiles_entities_and_fields(void **state) {
    wanted.name = "tower", wanted.solid = "Walls", wanted.tags = "ladder";
    start_map("assets/world.ldtk", fixture("world.ldtk"));
    rkn_level_info info;
    assert_true(rkn_tilemap_level_at(wanted.map, 1, &info));
    assert_rect(info.rect, 32, 0, 48, 32);
    assert_true(rkn_property_bool(info.properties, "dark", false));
    rkn_object guard = {0};
    assert_true(rkn_level_next_object(G->level, "Guard", &guard));
    assert_rect(guard.rect, 19, 12, 10, 20);
    assert_string_equal(rkn_property_text(guard.properties, "loot", ""), "Key");
    assert_true(rkn_property_point(guard.properties, "patrol[1]", rkn_vec2(7, 7)).x == 40);
    assert_true(rkn_property_point(guard.properties, "loot", rkn_vec2(7, 7)).x == 7);
    assert_null(rkn_property_find(guard.properties, "friend"));
    assert_string_equal(rkn_level_cell(G->level, "Walls", 2, 0).type, "ladder");
    assert_string_equal(
        rkn_property_text(rkn_level_cell(G->level, "Walls tiles", 1, 1).properties, "data", ""), "slippery");
    assert_int_equal(drop_at(40).tags, 1);
    assert_true(rkn_cast(.from = rkn_vec2(40, -1), .to = rkn_vec2(40, 99)).pos.y == 16);
    shoot(nothing);
    assert_pixel(8, 24, RED);
    assert_pixel(24, 24, 0x7f0080ff);
    assert_pixel(40, 8, RKN_BLACK);
}

static void spawn_unknown_levels(void) {
    rkn_level_spawn(.map = wanted.map, .name = "Towr");
    rkn_level_spawn(.map = wanted.map, .name = "Basement");
}

static void slips_in_tags_and_level_names_are_named(void **state) {
    wanted.name = "tower", wanted.tags = "wall, ladders, quicksand";
    start_map("assets/world.ldtk", fixture("world.ldtk"));
    assert_logged("tagged \"ladders\"; did you mean \"ladder\"?");
    assert_int_equal(engine_logged("is tagged"), 1);
    engine_frame_with(RKN_PHASE_TICK, spawn_unknown_levels);
    assert_logged("no level \"Towr\"; did you mean \"Tower\"?");
    assert_logged("no level \"Basement\"; its first is \"Hall\"");
}

// Each texel is unique, and the two frames differ in blue.
static rkn_color ramp(int x, int y) { return RKN_RGB(x % 16 * 16, y * 8, x / 16 * 255); }

static void all_eight_flips_of_a_tall_animated_tile(void **state) {
    write_picture("assets/tall.tga", 32, 32, ramp);
    engine_write_text(
        "assets/flips.tmj",
        "{\"width\":8,\"height\":1,\"tilewidth\":32,\"tileheight\":32,\"tilesets\":[{\"firstgid\":1,"
        "\"image\":\"tall.tga\",\"tilewidth\":16,\"tileheight\":32,\"tiles\":[{\"id\":0,\"animation\":["
        "{\"tileid\":0,\"duration\":100},{\"tileid\":1,\"duration\":100}]}]}],\"layers\":[{\"type\":"
        "\"tilelayer\",\"width\":8,\"height\":1,\"data\":[1,536870913,1073741825,1610612737,2147483649,"
        "2684354561,3221225473,3758096385]}]}");
    map_path = "flips.tmj";
    engine_start("modules.render=soft", "window.size=256x32");
    for (int frame = 0; frame < 2; frame++) {
        engine_frames(3);
        shoot(nothing);
        for (int flips = 0; flips < 8; flips++) {
            int width = flips & 1 ? 32 : 16, height = 48 - width;
            for (int i = 0; i < width * height; i++) {
                int x = flips & 4 ? width - 1 - i % width : i % width,
                    y = flips & 2 ? height - 1 - i / width : i / width;
                assert_pixel(flips * 32 + i % width, 32 - height + i / width,
                             flips & 1 ? ramp(frame * 16 + y, x) : ramp(frame * 16 + x, y));
            }
        }
        assert_int_equal(count_pixels(RKN_BLACK), 8 * 512 + (frame == 0 ? 8 : 0));
    }
}

static void pan(void) {
    rkn_camera_jump(rkn_camera_main(), rkn_vec2(48 + 40, 32));
    assert_true(rkn_level_style(G->level, .name = "far", .tint = 0x00ff00ff));
    assert_false(rkn_level_style(G->level, .name = "sky", .tint = RKN_CLEAR));
    assert_logged("\"sky\" is a group");
}

static void parallax_repeat_and_styles_apply(void **state) {
    fixture("cave.tmx");
    start_map("assets/far.tmx",
              "<map width='9' height='4' tilewidth='16' tileheight='16' parallaxoriginx='48'>"
              "<group name='sky' parallaxx='0.5' offsety='8'>"
              "<imagelayer name='far' parallaxx='0.5' repeatx='1'>"
              "<image source='tiles.tga'/></imagelayer></group></map>");
    engine_frame_with(RKN_PHASE_TICK, pan);
    shoot(nothing);
    assert_letters(5, 7, ".. .g"); // The camera moved 40, the picture 10.
    assert_letters(85, 23, "g. ..");
}

static void the_middle_of_each_cell_is_in_that_cell(void **state) {
    static const char *const grids[] = {"'isometric'", "'staggered' staggeraxis='x'",
                                        "'staggered' staggerindex='even'", "'hexagonal' hexsidelength='8'",
                                        "'hexagonal' hexsidelength='12' staggeraxis='x'"};
    static char names[RKN_COUNT(grids)][32];
    for (size_t i = 0; i < RKN_COUNT(grids); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "<map width='5' height='5' tilewidth='32' tileheight='20' orientation=%s>"
                 "<layer width='5' height='5'/></map>",
                 grids[i]);
        snprintf(names[i], sizeof names[i], "assets/%zu.tmx", i);
        engine_write_text(names[i], text);
    }
    start_map("assets/empty.tmx", "<map width='1' height='1' tilewidth='1' tileheight='1'/>");
    for (size_t i = 0; i < RKN_COUNT(grids); i++) {
        rkn_tilemap map = rkn_tilemap_load(names[i] + strlen("assets/"));
        rkn_asset_wait(map);
        rkn_entity level = rkn_level_spawn(.map = map);
        for (int at = 0; at < 25 * 3; at++) {
            rkn_rect box = rkn_level_cell(level, NULL, at % 5, at / 5 % 5).rect;
            int side = at / 25 - 1;
            rkn_cell found =
                rkn_level_cell_at(level, NULL, rkn_vec2(box.x + 16 + (float)side * 14, box.y + 10));
            assert_true(box.w == 32);
            assert_int_equal(found.row * 5 + found.column, at % 25);
        }
    }
}

#define MAP "<map width='2' height='1' tilewidth='8' tileheight='8'>\n"

static void damage_is_named_with_its_place(void **state) {
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {MAP "<layer>\n</map>", ":3: bad XML: mismatched tag"},
        {MAP "<layer name='a' width='2' height='1'>\n<data encoding='csv'>0</data></layer></map>",
         ":3: the layer \"a\" has 1 cells"},
        {MAP "<layer width='2' height='1'><data encoding='csv'>0,x</data></layer></map>",
         ":2: cell 2 should be"},
        {MAP
         "<layer width='2' height='1'><data encoding='base64' compression='zlib'>AAAA</data></layer></map>",
         "damaged"},
        {MAP "<layer width='2' height='1'><data encoding='base64' compression='lzma'/></layer></map>",
         "\"lzma\" is not supported"},
        {MAP "<layer width='99999' height='99999'/></map>", ":2: the layer spans 99999x99999"},
        {MAP "<layer opacity='0,5' width='2' height='1'/></map>",
         ":2: opacity should be a number, not \"0,5\""},
        {MAP "<tileset firstgid='1' source='gone.tsx'/></map>", "gone.tsx"},
        {MAP "<tileset firstgid='99999999' tilewidth='1'/></map>", "must be from 1 to 262144"},
        {"{\"layers\": [\n{},\n]}", ":3: bad JSON"},
        {"{\"width\":1,\"height\":1,\"tilewidth\":1,\"tileheight\":1,\"layers\":[{\"type\":\"tilelayer\","
         "\"width\":\"x\"}]}",
         ": layers[0].width: width should be a number"},
        {"{\"a\":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]"
         "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}",
         "nested more than 64 deep"},
        {"<tileset/>", "neither a Tiled map nor an LDtk project"},
    };
    char name[32];
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        snprintf(name, sizeof name, "assets/bad%zu.tmx", i);
        engine_write_text(name, cases[i][0]);
    }
    start_cave();
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        snprintf(name, sizeof name, "bad%zu.tmx", i);
        rkn_tilemap map = rkn_tilemap_load(name);
        rkn_asset_wait(map);
        assert_int_equal(rkn_asset_state_of(map), RKN_ASSET_FAILED);
        if (engine_logged(name) != 1 || engine_logged(cases[i][1]) == 0) fail_msg("no \"%s\"", cases[i][1]);
    }
}

TESTS(cmocka_unit_test(properties_keep_their_types), cmocka_unit_test(one_query_finds_type_and_class),
      cmocka_unit_test(a_slip_in_a_type_of_object_is_named_once),
      cmocka_unit_test(the_type_of_a_tile_marks_its_shapes),
      cmocka_unit_test(the_picture_of_a_sheet_is_read_once),
      cmocka_unit_test(a_keyed_picture_outlasts_a_reload_and_is_told_from_its_namesake),
      cmocka_unit_test(tile_object_stands_on_its_position),
      cmocka_unit_test(triangles_are_slopes_and_follow_their_flips),
      cmocka_unit_test(edits_change_picture_and_collision_and_are_saved),
      cmocka_unit_test(draw_cannot_change_a_level),
      cmocka_unit_test(a_level_takes_its_collision_and_edits_along),
      cmocka_unit_test(slips_in_tags_and_level_names_are_named),
      cmocka_unit_test(ldtk_gives_values_tiles_entities_and_fields),
      cmocka_unit_test(all_eight_flips_of_a_tall_animated_tile),
      cmocka_unit_test(parallax_repeat_and_styles_apply),
      cmocka_unit_test(the_middle_of_each_cell_is_in_that_cell),
      cmocka_unit_test(damage_is_named_with_its_place))
