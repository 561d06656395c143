#include "document.h"

#include <rekindle/log.h>
#include <rekindle/mounts.h>

#include <expat.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TREE_BYTES ((size_t)2 << 30)
#define MAX_MAGNITUDE 1e9

typedef struct {
    documents *owner;
    XML_Parser parser;
    node *open[MAX_DOCUMENT_DEPTH + 1], *last_child[MAX_DOCUMENT_DEPTH + 1];
    size_t depth;
    rkn_buffer characters;
} tree_builder;

static const node *root_of(const node *at) {
    while (at->parent) at = at->parent;
    return at;
}

static const char *json_trail(const node *at) {
    if (!at->parent->parent) return "";
    const char *outer = json_trail(at->parent);
    if (at->parent->kind == NODE_ARRAY) return rkn_intern_printf("%s[%u]", outer, at->place);
    return rkn_intern_printf("%s%s%.40s", outer, *outer ? "." : ": ", at->name);
}

const char *node_place(const node *at) {
    const node *root = root_of(at);
    if (at == root) return root->text;
    if (root->first->kind == NODE_ELEMENT) return rkn_intern_printf("%s:%u", root->text, at->place);
    return rkn_intern_printf("%s%s", root->text, json_trail(at));
}

bool node_fail(documents *self, const node *at, const char *format, ...) {
    if (self->failed) return false;
    self->failed = true;
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return at ? rkn_fail("%s: %s", node_place(at), cause) : rkn_fail("%s", cause);
}

// Building

static const char *keep_text(tree_builder *builder, const char *text, size_t size) {
    char *copy = rkn_arena_alloc(builder->owner->arena, size + 1);
    if (!copy) {
        node_fail(builder->owner, builder->open[0], "%s", rkn_error());
        return "";
    }
    copy[size] = 0;
    return memcpy(copy, text, size);
}

static node *add_node(tree_builder *builder, const char *name, node_kind kind, uint32_t place) {
    node *added = builder->owner->failed ? NULL : rkn_arena_alloc(builder->owner->arena, sizeof *added);
    if (!added) {
        node_fail(builder->owner, builder->open[0], "%s", rkn_error());
        return NULL;
    }
    node *parent = builder->open[builder->depth], **last = &builder->last_child[builder->depth];
    *added =
        (node){*name ? keep_text(builder, name, strlen(name)) : "", "", parent, .place = place, .kind = kind};
    *(*last ? &(*last)->next : &parent->first) = added;
    return *last = added;
}

static bool descend(tree_builder *builder, node *into) {
    if (builder->depth == MAX_DOCUMENT_DEPTH)
        return node_fail(builder->owner, into, "it is nested more than %d deep", MAX_DOCUMENT_DEPTH);
    builder->open[++builder->depth] = into;
    builder->last_child[builder->depth] = NULL;
    return true;
}

static void begin_element(void *user, const char *name, const char **attributes) {
    tree_builder *builder = user;
    uint32_t line = (uint32_t)XML_GetCurrentLineNumber(builder->parser);
    node *element = add_node(builder, name, NODE_ELEMENT, line);
    for (bool good = element && descend(builder, element); good && *attributes; attributes += 2) {
        node *attribute = add_node(builder, attributes[0], NODE_TEXT, line);
        if (attribute) attribute->text = keep_text(builder, attributes[1], strlen(attributes[1]));
    }
    rkn_buffer_truncate(&builder->characters, 0);
    if (builder->owner->failed) XML_StopParser(builder->parser, false);
}

static void end_element(void *user, const char *name) {
    (void)name;
    tree_builder *builder = user;
    if (builder->characters.failed) node_fail(builder->owner, builder->open[0], "%s", rkn_error());
    if (builder->owner->failed) return;
    builder->open[builder->depth--]->text =
        keep_text(builder, rkn_buffer_text(&builder->characters), builder->characters.size);
    rkn_buffer_truncate(&builder->characters, 0);
}

static void add_characters(void *user, const char *text, int size) {
    rkn_buffer_append(&((tree_builder *)user)->characters, text, (size_t)size);
}

static void build_from_xml(tree_builder *builder, const char *text, size_t size) {
    XML_Parser parser = builder->parser = XML_ParserCreate(NULL);
    if (!parser) {
        node_fail(builder->owner, builder->open[0], "out of memory");
        return;
    }
    XML_SetUserData(parser, builder);
    XML_SetElementHandler(parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parser, add_characters);
    if (XML_Parse(parser, text, (int)size, true) != XML_STATUS_OK)
        node_fail(builder->owner, NULL, "%s:%lu: bad XML: %s", builder->open[0]->text,
                  XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    rkn_buffer_free(&builder->characters);
}

static void add_json(tree_builder *builder, const char *name, size_t index, json_t *value) {
    if (json_is_null(value)) return;
    node_kind kind = json_is_object(value)   ? NODE_OBJECT
                     : json_is_array(value)  ? NODE_ARRAY
                     : json_is_string(value) ? NODE_TEXT
                     : json_is_number(value) ? NODE_NUMBER
                                             : NODE_BOOL;
    node *added = add_node(builder, name, kind, (uint32_t)index);
    if (!added) return;
    added->number = kind == NODE_BOOL ? json_is_true(value) : json_number_value(value);
    if (kind == NODE_TEXT)
        added->text = keep_text(builder, json_string_value(value), json_string_length(value));
    if ((kind != NODE_OBJECT && kind != NODE_ARRAY) || !descend(builder, added)) return;
    for (size_t i = 0; i < json_array_size(value); i++) add_json(builder, "", i, json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        add_json(builder, json_object_iter_key(at), 0, json_object_iter_value(at));
    builder->depth--;
}

static void build_from_json(tree_builder *builder, const char *text, size_t size) {
    json_error_t error;
    json_t *top = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &error);
    if (top)
        add_json(builder, "", 0, top);
    else
        node_fail(builder->owner, NULL, "%s:%d: bad JSON: %s", builder->open[0]->text, error.line,
                  error.text);
    json_decref(top);
}

static const node *parse(documents *self, const char *path, rkn_bytes file) {
    node *root = rkn_arena_alloc(self->arena, sizeof *root);
    if (!root) return NULL;
    *root = (node){.name = "", .text = path, .kind = NODE_OBJECT};
    const char *text = file.data;
    size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0,
           start = mark + strspn(text + mark, " \t\r\n");
    tree_builder builder = {.owner = self, .open = {root}};
    if (file.size > MAX_DOCUMENT_BYTES)
        node_fail(self, root, "it has %zu bytes, and the limit is %d", file.size, MAX_DOCUMENT_BYTES);
    else if (start == file.size)
        node_fail(self, root, "the file is empty");
    else if (text[start] == '{')
        build_from_json(&builder, text + mark, file.size - mark);
    else
        build_from_xml(&builder, text + start, file.size - start);
    return self->failed ? NULL : root->first;
}

const char *document_resolve(documents *self, const node *from, const char *path) {
    rkn_path normal;
    if (rkn_path_normalize(path, root_of(from)->text, &normal)) return rkn_intern(normal.text);
    node_fail(self, from, "%s", rkn_error());
    return "";
}

const node *document_open(documents *self, const node *from, const char *path) {
    path = from ? document_resolve(self, from, path) : rkn_intern(path);
    const uint64_t *known = rkn_map_find(&self->roots, (uintptr_t)path);
    if (known || self->failed) return known ? (const node *)(uintptr_t)*known : NULL;
    if (self->roots.count == MAX_DOCUMENTS)
        node_fail(self, from, "the map uses more than %d files", MAX_DOCUMENTS);
    if (!self->arena) self->arena = rkn_arena_create(MAX_TREE_BYTES);
    rkn_bytes file =
        self->arena && !self->failed ? rkn_load_read(self->load, from ? path : NULL) : (rkn_bytes){0};
    const node *top = file.data ? parse(self, path, file) : NULL;
    if (top && rkn_map_put(&self->roots, (uintptr_t)path, (uintptr_t)top)) return top;
    node_fail(self, from, "%s", rkn_error());
    return NULL;
}

void documents_close(documents *self) {
    rkn_arena_destroy(self->arena);
    rkn_map_free(&self->roots);
}

// Reading

static const node *named_from(const node *at, const char *name) {
    while (at && strcmp(at->name, name) != 0) at = at->next;
    return at;
}

const node *node_child(const node *parent, const char *name) {
    return parent ? named_from(parent->first, name) : NULL;
}

const node *node_first_item(const node *parent, const char *singular, const char *plural) {
    if (parent && parent->kind == NODE_ELEMENT) return node_child(parent, singular);
    const node *array = node_child(parent, plural);
    return array && array->kind == NODE_ARRAY ? array->first : NULL;
}

const node *node_next_item(const node *item) { return named_from(item->next, item->name); }

const char *node_text(const node *parent, const char *name, const char *otherwise) {
    const node *found = node_child(parent, name);
    return found && found->kind == NODE_TEXT ? found->text : otherwise;
}

double node_value(documents *self, const node *at, double otherwise) {
    if (!at) return otherwise;
    if (at->kind == NODE_NUMBER || at->kind == NODE_BOOL) return at->number;
    if (rkn_equal_nocase(at->text, "true") || rkn_equal_nocase(at->text, "false"))
        return strlen(at->text) == 4;
    const char *end;
    double number = rkn_parse_number(at->text, &end);
    if (end != at->text && !end[strspn(end, " \t\r\n")] && isfinite(number)) return number;
    node_fail(self, at, "%.40s should be a number, not \"%.40s\"", *at->name ? at->name : "this", at->text);
    return otherwise;
}

static double within(documents *self, const node *at, double otherwise, double least, double most) {
    double number = node_value(self, at, otherwise);
    if (!at || (number >= least && number <= most)) return number;
    node_fail(self, at, "%s is %.10g, and must be from %.10g to %.10g", at->name, number, least, most);
    return otherwise;
}

float node_float(documents *self, const node *parent, const char *name, float otherwise) {
    return (float)within(self, node_child(parent, name), (double)otherwise, -MAX_MAGNITUDE, MAX_MAGNITUDE);
}

int32_t node_int(documents *self, const node *parent, const char *name, int32_t otherwise, int32_t least,
                 int32_t most) {
    const node *found = node_child(parent, name);
    if (found || (otherwise >= least && otherwise <= most))
        return (int32_t)within(self, found, otherwise, least, most);
    node_fail(self, parent, "%s is missing", name);
    return least;
}

bool node_bool(documents *self, const node *parent, const char *name, bool otherwise) {
    return node_value(self, node_child(parent, name), otherwise) != 0;
}

rkn_color node_color(documents *self, const node *at, rkn_color otherwise) {
    if (!at || !*at->text) return otherwise;
    const char *digits = at->text + (*at->text == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 6 && count != 8)) {
        node_fail(self, at, "%.40s should be a colour such as #80ff4020, not \"%.40s\"", at->name, at->text);
        return otherwise;
    }
    uint32_t argb = (uint32_t)strtoul(digits, NULL, 16);
    return argb << 8 | (count == 6 ? 0xff : argb >> 24);
}

const char *document_file_value(const node *at) {
    rkn_path normal;
    return rkn_intern(*at->text && rkn_path_normalize(at->text, root_of(at)->text, &normal) ? normal.text
                                                                                            : at->text);
}
