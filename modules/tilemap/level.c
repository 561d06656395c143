// The module: maps as assets, levels as entities, and what games ask of them.
#include "level.h"

#include <rekindle/events.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/scene.h>
#include <rekindle/str.h>
#include <rekindle/time.h>

#include <string.h>

RKN_STATE(tilemap_state, tilemaps);

static const char KIND[] = "tilemap";

// Maps

static void unload(rkn_asset asset, void *data) {
    (void)asset;
    pictures_outdate();
    model_free(data);
}

static rkn_tilemap load(const char *path) {
    return (rkn_tilemap){rkn_asset_request(.path = path, .kind = KIND).id};
}

static const map_level *find_level(rkn_tilemap handle, const map_model *map, const char *name) {
    if (!name || !*name) return map->levels.items;
    rkn_nearest nearest = {.word = name};
    rkn_array_each (level, &map->levels) {
        if (rkn_equal_nocase(level->name, name)) return level;
        rkn_nearest_consider(&nearest, level->name);
    }
    if (nearest.best)
        rkn_log_error("%s has no level \"%s\"; did you mean \"%s\"?", rkn_asset_path(handle), name,
                      nearest.best);
    else
        rkn_log_error("%s has no level \"%s\"; its first is \"%s\"", rkn_asset_path(handle), name,
                      map->levels.items[0].name);
    return NULL;
}

static rkn_level_info info_of(const map_model *map, const map_level *level, vec2s pos) {
    rkn_level_info info = {.name = level->name,
                           .properties = model_properties(map, level->properties),
                           .rect = level->bounds,
                           .background = level->background,
                           .ready = true};
    info.rect.x += pos.x, info.rect.y += pos.y;
    each_in (layer, map->layers, level->layers) {
        if (layer->kind != LAYER_TILES || info.columns) continue;
        info.cell_size = layer->cell_size;
        info.columns = layer->cells.columns, info.rows = layer->cells.rows;
    }
    return info;
}

static bool level_at(rkn_tilemap handle, size_t index, rkn_level_info *out, size_t size) {
    const map_model *map = handle.id ? rkn_asset_data(handle) : NULL;
    const map_level *level = map && index < map->levels.count ? &map->levels.items[index] : NULL;
    rkn_level_info info = level ? info_of(map, level, level->world_pos) : (rkn_level_info){.name = ""};
    RKN_WRITE_OUT(out, size, info);
    return info.ready;
}

static void draw_map(const rkn_tilemap_draw_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_tilemap_draw_desc, desc, size, RKN_TILEMAP_DRAW_DEFAULTS);
    level_view view = {.map = desc->map.id ? rkn_asset_data(desc->map) : NULL, .pos = desc->pos};
    view.level = view.map ? find_level(desc->map, view.map, desc->name) : NULL;
    if (view.level) level_draw(&view, desc->layer, (double)desc->seconds, desc->parallax);
}

// Levels

static bool open_view(rkn_entity entity, level_view *view) {
    const rkn_level *settings = rkn_get(entity, rkn_level);
    const map_model *map = settings ? rkn_asset_data(settings->map) : NULL;
    if (!map) return false;
    *view = (level_view){entity, settings, map, find_level(settings->map, map, settings->name),
                         rkn_drawn_pos(entity)};
    return view->level != NULL;
}

static const map_layer *find_layer(const level_view *view, const char *name, bool of_tiles) {
    rkn_nearest nearest = {.word = name ? name : ""};
    each_in (layer, view->map->layers, view->level->layers) {
        if (of_tiles && layer->kind != LAYER_TILES) continue;
        if (!name || rkn_equal_nocase(layer->name, name)) return layer;
        rkn_nearest_consider(&nearest, layer->name);
    }
    rkn_log_error("%s has no layer%s named \"%s\"%s%s%s", rkn_asset_path(view->settings->map),
                  of_tiles ? " of tiles" : "", nearest.word, nearest.best ? "; did you mean \"" : "",
                  nearest.best ? nearest.best : "", nearest.best ? "\"?" : "");
    return NULL;
}

static void keep_current(rkn_entity entity) {
    level_view view;
    if (!open_view(entity, &view)) return;
    uint32_t built = view.settings->built_version, version = rkn_asset_version(view.settings->map);
    if (built == version) {
        collision_follow(&view);
        return;
    }
    rkn_get(entity, rkn_level)->built_version = version;
    const char *solid = view.settings->solid;
    for (rkn_bytes item; rkn_next_item(&solid, &item);)
        find_layer(&view, rkn_intern_bytes(item.data, item.size), true);
    collision_build(&view);
    rkn_publish(rkn_level_loaded, .level = entity, .again = built != 0);
}

static const char *kept_text(const char *text) { return rkn_intern(text ? text : ""); }

static rkn_entity spawn(const rkn_level_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_level_desc, desc, size, RKN_LEVEL_DEFAULTS);
    if (!desc->map.id) {
        rkn_log_error("rkn_level_spawn() needs a .map, from rkn_tilemap_load()");
        return (rkn_entity){0};
    }
    rkn_entity entity = rkn_spawn(desc->pos);
    if (rkn_add(entity, rkn_level, .map = desc->map, .name = kept_text(desc->name),
                .solid = kept_text(desc->solid), .tags = kept_text(desc->tags), .layer = desc->layer,
                .physics_layer = desc->physics_layer))
        keep_current(entity);
    return entity;
}

static void describe(rkn_entity level, rkn_level_info *out, size_t size) {
    level_view view;
    rkn_level_info info =
        open_view(level, &view) ? info_of(view.map, view.level, view.pos) : (rkn_level_info){.name = ""};
    RKN_WRITE_OUT(out, size, info);
}

// Objects

static void show_object(const level_view *view, uint32_t index, rkn_object *out, size_t size) {
    const map_model *map = view->map;
    const map_object *kept = &map->objects.items[view->level->objects.first + index];
    rkn_object object = kept->shown;
    object.cursor = index + 1;
    object.properties = model_properties(map, kept->properties);
    object.points = kept->points.count ? map->points.items + kept->points.first : NULL;
    object.point_count = kept->points.count;
    object.texture = map->images.items[kept->image].texture;
    object.pos = rkn_vec2(object.pos.x + view->pos.x, object.pos.y + view->pos.y);
    object.rect.x += view->pos.x, object.rect.y += view->pos.y;
    RKN_WRITE_OUT(out, size, object);
}

// One function may fill many maps, so a type that a map lacks is a slip only if it has one much like it.
static void check_type(const level_view *view, const char *type) {
    uint64_t key = (rkn_hash(type, strlen(type)) + 2 * (uint64_t)view->settings->map.id) | 1;
    if (rkn_map_find(&tilemaps->checked_types, key) || !rkn_map_put(&tilemaps->checked_types, key, true))
        return;
    rkn_nearest nearest = {.word = type};
    rkn_array_each (object, &view->map->objects) {
        if (rkn_equal_nocase(object->shown.type, type)) return;
        if (object->shown.type[0]) rkn_nearest_consider(&nearest, object->shown.type);
    }
    if (nearest.best)
        rkn_log_warn("%s has no object of the type \"%s\"; did you mean \"%s\"?",
                     rkn_asset_path(view->settings->map), type, nearest.best);
}

static bool next_object(rkn_entity level, const char *type, rkn_object *out, size_t size) {
    level_view view;
    if (!open_view(level, &view)) return false;
    for (uint32_t i = out->cursor; i < view.level->objects.count; i++) {
        if (type &&
            !rkn_equal_nocase(view.map->objects.items[view.level->objects.first + i].shown.type, type))
            continue;
        show_object(&view, i, out, size);
        return true;
    }
    if (type && out->cursor == 0) check_type(&view, type);
    return false;
}

static bool find_object(rkn_entity level, const char *name_or_id, rkn_object *out, size_t size) {
    level_view view;
    if (!open_view(level, &view)) return false;
    for (uint32_t i = 0; i < view.level->objects.count; i++) {
        const rkn_object *object = &view.map->objects.items[view.level->objects.first + i].shown;
        if (strcmp(object->id, name_or_id) != 0 && !rkn_equal_nocase(object->name, name_or_id)) continue;
        show_object(&view, i, out, size);
        return true;
    }
    return false;
}

static bool hide_object(rkn_entity level, const char *id) {
    return rkn_has(level, rkn_level) &&
           edits_set_style((level_style){.level = level, .object_id = rkn_intern(id)});
}

// Cells and layers

static rkn_cell cell_of(const level_view *view, const map_layer *layer, int32_t column, int32_t row) {
    rkn_tile used = level_top_tile(view->map, level_raw_cell(view, layer, column, row));
    const map_tile *tile = model_tile_in(view->map, layer, used);
    vec2s corner = grid_corner(view->level, layer->cell_size, column, row);
    return (rkn_cell){.type = tile->type,
                      .properties = model_properties(view->map, tile->properties),
                      .tile = used,
                      .texture = view->map->images.items[tile->image].texture,
                      .source = {tile->u, tile->v, tile->width, tile->height},
                      .rect = {view->pos.x + layer->offset.x + corner.x,
                               view->pos.y + layer->offset.y + corner.y, layer->cell_size.x,
                               layer->cell_size.y},
                      .column = column,
                      .row = row};
}

static const map_layer *open_tiles(rkn_entity level, const char *name, level_view *view) {
    return open_view(level, view) ? find_layer(view, name, true) : NULL;
}

static void read_cell(rkn_entity level, const char *name, int32_t column, int32_t row, rkn_cell *out,
                      size_t size) {
    level_view view;
    const map_layer *layer = open_tiles(level, name, &view);
    rkn_cell cell = layer ? cell_of(&view, layer, column, row) : (rkn_cell){.type = ""};
    RKN_WRITE_OUT(out, size, cell);
}

static void read_cell_at(rkn_entity level, const char *name, vec2s point, rkn_cell *out, size_t size) {
    level_view view;
    const map_layer *layer = open_tiles(level, name, &view);
    rkn_cell cell = {.type = ""};
    if (layer) {
        point = rkn_vec2(point.x - view.pos.x - layer->offset.x, point.y - view.pos.y - layer->offset.y);
        grid_cell_at(view.level, layer->cell_size, point, &cell.column, &cell.row);
        cell = cell_of(&view, layer, cell.column, cell.row);
    }
    RKN_WRITE_OUT(out, size, cell);
}

static bool set_tile(rkn_entity level, const char *name, int32_t column, int32_t row, rkn_tile tile) {
    level_view view;
    const map_layer *layer = open_tiles(level, name, &view);
    if (!layer) return rkn_fail("the level is not ready, or has no such layer");
    if (!area_holds(layer->cells, column, row))
        return rkn_fail("(%d, %d) is outside \"%s\"", column, row, layer->name);
    if (tile && !model_tile_in(view.map, layer, tile)->color) {
        rkn_log_error("%s has no tile %u for \"%s\"", rkn_asset_path(view.settings->map),
                      RKN_TILE_NUMBER(tile), layer->name);
        return rkn_fail("there is no tile %u", RKN_TILE_NUMBER(tile));
    }
    if (!edits_set_tile(level, layer->name, column, row, tile)) return false;
    collision_update_cell(&view, layer, column, row);
    return true;
}

static bool set_style(rkn_entity level, const rkn_layer_style *style, size_t size) {
    RKN_READ_DESC(rkn_layer_style, style, size, RKN_LAYER_STYLE_DEFAULTS);
    level_view view;
    if (!open_view(level, &view)) {
        rkn_log_error("rkn_level_style(): the level is not ready; call it on rkn_level_loaded");
        return rkn_fail("the level is not ready");
    }
    const map_layer *layer = find_layer(&view, style->name, false);
    if (layer && layer->kind == LAYER_GROUP) {
        rkn_log_error("rkn_level_style(): \"%s\" is a group; name each of the layers in it", layer->name);
        return rkn_fail("a group has no style");
    }
    return layer && edits_set_style((level_style){level, layer->name, NULL, style->layer, style->tint});
}

static rkn_properties layer_properties(rkn_entity level, const char *name) {
    level_view view;
    const map_layer *layer = open_view(level, &view) ? find_layer(&view, name, false) : NULL;
    return layer ? model_properties(view.map, layer->properties) : (rkn_properties){0};
}

static const rkn_property *property_at(rkn_properties properties, size_t index) {
    return index < properties.count ? (const rkn_property *)properties.items + index : NULL;
}

// The module

static void update_levels(void) {
    rkn_each (entity, (rkn_level, settings)) keep_current(entity);
}

static void draw_levels(void) {
    rkn_each (entity, (rkn_level, settings)) {
        level_view view;
        if (open_view(entity, &view)) level_draw(&view, settings->layer, rkn_time_world(), true);
    }
}

static void on_removal(rkn_entity entity, void *component) {
    (void)component;
    collision_remove(entity);
    edits_forget(entity);
}

static void resume(void) {
    rkn_asset_register(.kind = KIND, .extensions = "tmx, tmj, ldtk", .handle = RKN_TYPE(rkn_tilemap),
                       .decode = model_decode, .finish = images_finish, .unload = unload);
    rkn_component_declare(.type = RKN_TYPE(rkn_level), .removing = on_removal);
}

static void stop(void) {
    rkn_component_declare(.type = RKN_TYPE(rkn_level));
    rkn_asset_unregister(KIND);
}

static void release(void) {
    pictures_release();
    rkn_map_free(&tilemaps->places);
    rkn_map_free(&tilemaps->checked_types);
}

static const rkn_tilemap_api table = {
    .load = load,
    .level_at = level_at,
    .draw = draw_map,
    .spawn = spawn,
    .describe = describe,
    .next_object = next_object,
    .find_object = find_object,
    .hide_object = hide_object,
    .cell = read_cell,
    .cell_at = read_cell_at,
    .set_tile = set_tile,
    .style = set_style,
    .layer_properties = layer_properties,
    .property_at = property_at,
    .property = property_find,
};

// Levels catch up before `ui`, so that a saved map shows in a paused game too.
RKN_MODULE("tilemap", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_TILEMAP_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_UI, -300, update_levels}, {RKN_PHASE_DRAW, 90, draw_levels},
                     {RKN_PHASE_DRAW, 1000, pictures_end_frame}, {RKN_PHASE_WORLD_REPLACED, 0, edits_index}),
           .start = edits_start, .resume = resume, .stop = stop, .release = release);
