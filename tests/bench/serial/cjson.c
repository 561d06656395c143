// cJSON, to show what a text format costs.

#define PEER_REPEATS 1 // One takes about a second.
#include "peer.h"

#include <cjson/cJSON.h>

static char *text;

static void put(cJSON *json, const char *key, double number) {
    cJSON_AddItemToObjectCS(json, key, cJSON_CreateNumber(number));
}

static double get(const cJSON *json, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(json, key));
}

static cJSON *to_json(const bench_object *object) {
    cJSON *json = cJSON_CreateObject(), *items = cJSON_CreateArray();
    put(json, "born", (double)object->born);
    put(json, "id", object->id);
    put(json, "kind", object->kind);
    put(json, "flags", object->flags);
    put(json, "color", object->color);
    put(json, "target", object->target);
    put(json, "health", object->health);
    put(json, "x", object->position.x);
    put(json, "y", object->position.y);
    put(json, "vx", object->velocity.x);
    put(json, "vy", object->velocity.y);
    put(json, "angle", object->angle);
    put(json, "scale", object->scale);
    cJSON_AddItemToObjectCS(json, "name", cJSON_CreateStringReference(object->name));
    for (int i = 0; i < BENCH_ITEM_COUNT; i++)
        cJSON_AddItemToArray(items, cJSON_CreateNumber(object->items[i]));
    cJSON_AddItemToObjectCS(json, "items", items);
    return json;
}

static bench_object from_json(const cJSON *json) {
    bench_object object = {
        .born = (uint64_t)get(json, "born"),
        .id = (uint32_t)get(json, "id"),
        .kind = (uint32_t)get(json, "kind"),
        .flags = (uint32_t)get(json, "flags"),
        .color = (uint32_t)get(json, "color"),
        .target = (uint32_t)get(json, "target"),
        .health = (int32_t)get(json, "health"),
        .position = {(float)get(json, "x"), (float)get(json, "y")},
        .velocity = {(float)get(json, "vx"), (float)get(json, "vy")},
        .angle = (float)get(json, "angle"),
        .scale = (float)get(json, "scale"),
    };
    strncpy(object.name, cJSON_GetObjectItemCaseSensitive(json, "name")->valuestring, sizeof object.name - 1);
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(json, "items")->child;
    for (int i = 0; item && i < BENCH_ITEM_COUNT; i++, item = item->next)
        object.items[i] = (uint16_t)item->valueint;
    return object;
}

static void write_objects(const bench_object *objects, size_t count) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) cJSON_AddItemToArray(list, to_json(&objects[i]));
    cJSON_free(text);
    text = cJSON_PrintUnformatted(list);
    cJSON_Delete(list);
}

static void read_objects(bench_object *objects, size_t count) {
    cJSON *list = cJSON_Parse(text);
    bench_require(list != NULL, "cJSON refused its own text");
    const cJSON *json = list->child;
    for (size_t i = 0; json && i < count; i++, json = json->next) objects[i] = from_json(json);
    cJSON_Delete(list);
}

int main(int argc, char **argv) { return bench_main(argc, argv, serial_workloads); }
