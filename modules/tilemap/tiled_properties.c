// What every part of a Tiled map can have: properties, a type, points.
#include "tiled.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <string.h>

enum { MAX_NAME_BYTES = 1024 };

static void add_property(tiled_reader *self, const node *from, const char *name);

static void add_members(tiled_reader *self, const node *owner, const char *prefix) {
    const node *list = owner && owner->kind == NODE_ELEMENT ? node_child(owner, "properties") : owner;
    each_item (each, list, "property", "properties")
        add_property(self, each, rkn_intern_printf("%s%s", prefix, node_text(each, "name", "")));
}

static rkn_property_kind kind_named(const char *type) {
    static const char *const names[] = {
        [RKN_PROPERTY_BOOL] = "bool", [RKN_PROPERTY_NUMBER] = "float",  [RKN_PROPERTY_COLOR] = "color",
        [RKN_PROPERTY_FILE] = "file", [RKN_PROPERTY_OBJECT] = "object", [RKN_PROPERTY_CLASS] = "class",
        [RKN_PROPERTY_LIST] = "list"};
    for (size_t kind = 0; kind < RKN_COUNT(names); kind++)
        if (names[kind] && strcmp(type, names[kind]) == 0) return (rkn_property_kind)kind;
    return strcmp(type, "int") == 0 ? RKN_PROPERTY_NUMBER : RKN_PROPERTY_TEXT;
}

static bool add_value(tiled_reader *self, const node *value, const char *name, rkn_property_kind kind) {
    if (strlen(name) > MAX_NAME_BYTES) return node_fail(self->files, value, "a property's name is too long");
    rkn_property property = {.name = name, .text = rkn_intern(value->text), .kind = kind};
    if (kind == RKN_PROPERTY_COLOR) property.color = node_color(self->files, value, RKN_CLEAR);
    if (kind == RKN_PROPERTY_FILE) property.text = document_file_value(value);
    if (kind == RKN_PROPERTY_CLASS || kind == RKN_PROPERTY_LIST) property.text = "";
    // Before Tiled had types, numbers and flags were written as text.
    if (kind == RKN_PROPERTY_TEXT)
        property.number = rkn_equal_nocase(value->text, "true") ? 1 : rkn_parse_number(value->text, NULL);
    if (kind == RKN_PROPERTY_BOOL || kind == RKN_PROPERTY_NUMBER || kind == RKN_PROPERTY_OBJECT) {
        property.number = value->kind == NODE_ELEMENT ? 0 : node_value(self->files, value, 0);
        property.text = property_number_text(&property);
    }
    return model_add(self->reader, value, properties, property);
}

// JSON gives the members of a class, and the properties of Tiled before 1.2, without their types.
static void add_untyped(tiled_reader *self, const node *object, const char *prefix) {
    for (const node *member = object->first; member; member = member->next) {
        const char *name = rkn_intern_printf("%s%s", prefix, member->name);
        rkn_property_kind kind = member->kind == NODE_OBJECT   ? RKN_PROPERTY_CLASS
                                 : member->kind == NODE_BOOL   ? RKN_PROPERTY_BOOL
                                 : member->kind == NODE_NUMBER ? RKN_PROPERTY_NUMBER
                                                               : RKN_PROPERTY_TEXT;
        if (add_value(self, member, name, kind) && kind == RKN_PROPERTY_CLASS)
            add_untyped(self, member, rkn_intern_printf("%s.", name));
    }
}

static void add_property(tiled_reader *self, const node *from, const char *name) {
    rkn_property_kind kind = kind_named(node_text(from, "type", ""));
    const node *value = node_child(from, "value");
    size_t index = self->map->properties.count;
    if (!add_value(self, value ? value : from, name, kind)) return;
    if (kind == RKN_PROPERTY_CLASS && value) add_untyped(self, value, rkn_intern_printf("%s.", name));
    if (kind == RKN_PROPERTY_CLASS && !value) add_members(self, from, rkn_intern_printf("%s.", name));
    if (kind != RKN_PROPERTY_LIST) return;
    unsigned count = 0;
    each_item (item, from, "item", "value")
        add_property(self, item, rkn_intern_printf("%s[%u]", name, count++));
    self->map->properties.items[index].number = count;
}

void tiled_add_properties(tiled_reader *self, const node *owner) {
    const node *list = node_child(owner, "properties");
    if (list && list->kind == NODE_OBJECT)
        add_untyped(self, list, "");
    else
        add_members(self, owner, "");
}

range tiled_properties(tiled_reader *self, const node *owner) {
    size_t first = self->map->properties.count;
    tiled_add_properties(self, owner);
    return range_since(self->map->properties, first);
}

// Tiled 1.9 alone calls it the class.
const char *tiled_type(const node *owner) {
    const char *type = node_text(owner, "type", "");
    if (!*type) type = node_text(owner, "class", "");
    return *type ? rkn_intern(type) : NULL;
}

static void add_points_from_text(tiled_reader *self, const node *polygon) {
    const char *at = node_text(polygon, "points", "");
    while (*(at += strspn(at, " \t\r\n")) && !self->files->failed) {
        const char *comma, *end = at;
        double x = rkn_parse_number(at, &comma), y = *comma == ',' ? rkn_parse_number(comma + 1, &end) : 0;
        if (comma == at || end <= comma + 1 || !(x * x + y * y < 1e18))
            node_fail(self->files, polygon, "expected a point such as 8,16, not \"%.20s\"", at);
        else
            (void)model_add(self->reader, polygon, points, rkn_vec2((float)x, (float)y));
        at = end;
    }
}

range tiled_points(tiled_reader *self, const node *polygon) {
    size_t first = self->map->points.count;
    if (polygon->kind == NODE_ELEMENT) add_points_from_text(self, polygon);
    for (const node *point = polygon->kind == NODE_ARRAY ? polygon->first : NULL; point; point = point->next)
        (void)model_add(
            self->reader, point, points,
            rkn_vec2(node_float(self->files, point, "x", 0), node_float(self->files, point, "y", 0)));
    return range_since(self->map->points, first);
}
