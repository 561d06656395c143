// XML and JSON files as one kind of tree, so that one reader serves both of Tiled's formats. An XML attribute
// is a child like any other. The first failure sticks: later reads give their fallbacks, so a reader checks
// only where it would loop or allocate.
#pragma once

#include <rekindle/asset_loader.h>
#include <rekindle/containers.h>

enum { MAX_DOCUMENT_BYTES = 64 << 20, MAX_DOCUMENT_DEPTH = 64, MAX_DOCUMENTS = 4096 };

typedef enum { NODE_ELEMENT, NODE_OBJECT, NODE_ARRAY, NODE_TEXT, NODE_NUMBER, NODE_BOOL } node_kind;

typedef struct node {
    const char *name; // "" in an array.
    const char *text; // An element's is what lies between its tags. A root's is the file's path.
    const struct node *parent, *first, *next;
    double number;
    uint32_t place; // The line in XML; the index in a JSON array.
    node_kind kind;
} node;

typedef struct {
    rkn_load *load;
    rkn_arena *arena;
    rkn_map roots; // By interned path.
    bool failed;
} documents;

// A file's top element or object; NULL on failure. `from` is the node that names it, or NULL for the asset's
// own.
const node *document_open(documents *self, const node *from, const char *path);
void documents_close(documents *self);

// `path` as it is meant by the file that holds `from`; interned.
const char *document_resolve(documents *self, const node *from, const char *path);

// The same for a property, which may lead anywhere: what lies outside the mount stays as written.
const char *document_file_value(const node *at);

// "cave.tmx:12" or "cave.tmj: layers[2].data".
const char *node_place(const node *at);
bool node_fail(documents *self, const node *at, const char *format, ...) RKN_PRINTF(3, 4);

// All of these take NULL for a missing node. JSON's null is missing too.
const node *node_child(const node *parent, const char *name);
const char *node_text(const node *parent, const char *name, const char *otherwise);
double node_value(documents *self, const node *at, double otherwise);
float node_float(documents *self, const node *parent, const char *name, float otherwise);
int32_t node_int(documents *self, const node *parent, const char *name, int32_t otherwise, int32_t least,
                 int32_t most);
bool node_bool(documents *self, const node *parent, const char *name, bool otherwise);
rkn_color node_color(documents *self, const node *at, rkn_color otherwise);

// The items of the JSON array `plural`, or the XML children named `singular`.
const node *node_first_item(const node *parent, const char *singular, const char *plural);
const node *node_next_item(const node *item);

#define each_item(item, parent, singular, plural) \
    for (const node *item = node_first_item(parent, singular, plural); item; (item) = node_next_item(item))
