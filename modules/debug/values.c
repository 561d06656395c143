#include "values.h"

#include "state.h"

#include <rekindle/loader.h>
#include <rekindle/world.h>

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 24, SUMMARY_ITEMS = 4 };

// What a value is

bool is_number(const rkn_type *type) { return type->kind >= RKN_KIND_BOOL && type->kind <= RKN_KIND_ENUM; }
bool is_text(const rkn_type *type) {
    return type->kind == RKN_KIND_ARRAY && type->element->kind == RKN_KIND_CHAR;
}
bool is_entity(const rkn_type *type) {
    return strcmp(type->name, "rkn_entity") == 0 && type->size == sizeof(rkn_entity);
}

bool is_point(const rkn_type *type) {
    return type->kind == RKN_KIND_STRUCT && type->count >= 2 && strcmp(type->fields[0].name, "x") == 0 &&
           strcmp(type->fields[1].name, "y") == 0;
}

// The schema has no typedefs, so a colour is known by its field's name.
bool is_color(const rkn_field *field) {
    const char *name = field->name;
    return field->type->kind == RKN_KIND_UNSIGNED && field->type->size == sizeof(rkn_color) &&
           !field->bit_count && (strstr(name, "color") || strstr(name, "colour") || strstr(name, "tint"));
}

bool is_zero(const uint8_t *bytes, size_t size) {
    while (size > 0 && bytes[size - 1] == 0) size--;
    return size == 0;
}

tree_node member_of(tree_node parent, const rkn_field *field) {
    tree_node member = {*field, parent.address + field->offset, 1, parent.depth, parent.in_world};
    member.field.offset = 0;
    return member;
}

const uint8_t *pointer_in(tree_node node) {
    const uint8_t *pointer;
    memcpy(&pointer, node.address, sizeof pointer);
    return pointer;
}

size_t readable_items(tree_node node) {
    const rkn_type *item = node.field.type->element;
    const uint8_t *target = pointer_in(node), *end = NULL;
    if (!target || !item || !item->size || item->kind == RKN_KIND_FUNCTION) return 0;
    const rkn_block *block = rkn_world_block_holding(target);
    const rkn_loaded *code = rkn_loader_holding(target);
    const rkn_symbol *symbol = code ? rkn_symbol_at(target) : NULL;
    if (block) end = (const uint8_t *)block->items + block->count * block->stride;
    if (symbol && item->kind != RKN_KIND_CHAR)
        end = (const uint8_t *)(code->base + symbol->address + symbol->size);
    size_t room = end && end > target ? (size_t)(end - target) / item->size : 0;
    return room < node.count ? room : node.count;
}

size_t list_count(tree_node node) {
    const rkn_type *type = node.field.type;
    if (type->kind != RKN_KIND_STRUCT || type->count < 2 || type->fields[0].type->kind != RKN_KIND_POINTER ||
        strcmp(type->fields[1].name, "count") != 0 || !is_number(type->fields[1].type))
        return SIZE_MAX;
    return (size_t)fmin(fmax(rkn_field_number(&type->fields[1], node.address), 0), UINT32_MAX);
}

bool has_children(tree_node node) {
    const rkn_type *type = node.field.type;
    if (node.depth >= MAX_DEPTH || is_text(type) || is_entity(type) || rkn_codec_of(type)) return false;
    return type->kind == RKN_KIND_POINTER ? readable_items(node) > 0
                                          : type->kind >= RKN_KIND_ARRAY && type->count > 0;
}

// Values as text

const char *scalar_text(tree_node node) {
    const rkn_type *type = node.field.type;
    double number = rkn_field_number(&node.field, node.address);
    if (is_color(&node.field)) return rkn_text_format("0x%08x", (unsigned)number);
    if (type->kind == RKN_KIND_BOOL) return number != 0 ? "true" : "false";
    for (uint32_t i = 0; type->kind == RKN_KIND_ENUM && i < type->count; i++)
        if ((double)type->enumerators[i].value == number) return type->enumerators[i].name;
    return number_text(number);
}

static const char *pointer_text(tree_node node) {
    const rkn_type *item = node.field.type->element;
    const uint8_t *target = pointer_in(node);
    if (!target) return "null";
    if (item && item->kind == RKN_KIND_CHAR && rkn_literal_at(target))
        return rkn_text_format("\"%.200s\"", rkn_literal_at(target));
    const rkn_symbol *symbol = rkn_symbol_at(target);
    if (symbol) return rkn_text_format(symbol->kind == RKN_SYMBOL_FUNCTION ? "%s()" : "&%s", symbol->name);
    if (!rkn_world_block_holding(target)) return "outside the world";
    return rkn_text_format("→ %s", item && *item->name ? item->name : "the world");
}

// The first few members, if they are plain numbers.
static const char *summary_text(tree_node node) {
    const rkn_type *type = node.field.type;
    if (type->kind == RKN_KIND_ARRAY) return rkn_text_format("%s[%u]", type->element->name, type->count);
    if (list_count(node) != SIZE_MAX)
        return rkn_text_format("%zu item%s", list_count(node), list_count(node) == 1 ? "" : "s");
    const char *text = "";
    for (uint32_t i = 0; type->kind == RKN_KIND_STRUCT && i < type->count; i++) {
        if (type->count > SUMMARY_ITEMS || !is_number(type->fields[i].type))
            return *type->name ? type->name : "{…}";
        text = rkn_text_format("%s%s%s", text, i ? ", " : "", scalar_text(member_of(node, &type->fields[i])));
    }
    return *text ? text : *type->name ? type->name : "{…}";
}

const char *value_text(tree_node node, rkn_color *color) {
    const rkn_type *type = node.field.type;
    const rkn_codec *codec = rkn_codec_of(type);
    *color = type->kind == RKN_KIND_ENUM ? COLOR_PURPLE : is_number(type) ? COLOR_BLUE : COLOR_GREEN;
    if (is_number(type)) return scalar_text(node);
    if (is_text(type)) return rkn_text_format("\"%.*s\"", (int)type->count, (const char *)node.address);
    bool is_null =
        (codec || is_entity(type) || type->kind == RKN_KIND_POINTER) && is_zero(node.address, type->size);
    const char *handle = codec && codec->to_text && !is_null ? codec->to_text(node.address) : NULL;
    if (handle) return handle;
    if (type->kind == RKN_KIND_POINTER && !is_null) return pointer_text(node);
    *color = COLOR_DIM;
    return is_null ? "null" : summary_text(node);
}
