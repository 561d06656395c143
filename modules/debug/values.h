// A value of the world with its type: what kind of thing it is, what it leads to, and how it reads.
#pragma once

#include <rekindle/schema.h>

typedef struct {
    rkn_field field; // With an offset of zero.
    const uint8_t *address;
    size_t count; // Of the items that a pointer leads to.
    int depth;
    bool in_world;
} tree_node;

bool is_number(const rkn_type *type);
bool is_text(const rkn_type *type);
bool is_entity(const rkn_type *type);
bool is_point(const rkn_type *type);
bool is_color(const rkn_field *field);
bool is_zero(const uint8_t *bytes, size_t size);
tree_node member_of(tree_node parent, const rkn_field *field);
const uint8_t *pointer_in(tree_node node);

// How many items can safely be read through a pointer: those in the world, or in a named constant.
size_t readable_items(tree_node node);

// The count of an rkn_list(), or of any struct that begins as one does; otherwise SIZE_MAX.
size_t list_count(tree_node node);
bool has_children(tree_node node);
const char *scalar_text(tree_node node);
const char *value_text(tree_node node, rkn_color *color);
