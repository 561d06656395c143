// Says in one line how types have changed: "game.player +stamina, hp int -> float, -old_score".
#include "migrate.h"

enum { MAX_LINE = 600, MAX_STRUCTS = 64 };

typedef struct {
    rkn_buffer *line;
    const rkn_type *told[MAX_STRUCTS]; // A struct that is used twice is described once.
    size_t told_count;
} report;

// The struct or union whose changes are being listed.
typedef struct {
    report *to;
    const char *path;
    bool begun;
} section;

static void note(section *in, label change) {
    rkn_buffer *line = in->to->line;
    if (line->size > MAX_LINE) return;
    if (in->begun)
        rkn_buffer_printf(line, ", %s", change.text);
    else
        rkn_buffer_printf(line, "%s%s %s", line->size ? "; " : "", in->path, change.text);
    if (line->size > MAX_LINE) rkn_buffer_printf(line, " ...");
    in->begun = true;
}

#define NOTE(in, ...)                    \
    do {                                 \
        label change = {""};             \
        label_add(&change, __VA_ARGS__); \
        note(in, change);                \
    } while (0)

// As near as can be to what the source says.
static label spelled(const rkn_field *field) {
    const rkn_type *element = innermost(field->type);
    label made = is_number(element) && *element->name ? (label){""} : type_label(element);
    if (!*made.text) label_add(&made, "%s", element->name);
    for (const rkn_type *row = field->type; row != element; row = row->element)
        label_add(&made, "[%u]", row->count);
    if (field->bit_count) label_add(&made, ":%u", field->bit_count);
    return made;
}

static const char *name_of(const rkn_field *field) {
    return *field->name ? field->name : field->type->kind == RKN_KIND_UNION ? "(union)" : "(struct)";
}

static void note_field(section *in, const rkn_type *from, const rkn_field *old, const rkn_type *to,
                       const rkn_field *new) {
    if (!same_text(old->name, new->name)) NOTE(in, "%s renamed to %s", name_of(old), name_of(new));
    if (old->bit_count != new->bit_count || !same_label(old->type, new->type))
        NOTE(in, "%s %s -> %s%s", name_of(new), spelled(old).text, spelled(new).text,
             can_convert(old->type, new->type) ? "" : " (reset)");

    const rkn_type *old_item = innermost(old->type), *new_item = innermost(new->type);
    if (old_item->kind != new_item->kind || same_layout(old_item, new_item)) return;
    if (new_item->kind == RKN_KIND_ENUM) NOTE(in, "%s by enumerator name", name_of(new));
    if (new_item->kind == RKN_KIND_UNION && (old->tag || new->tag))
        NOTE(in, "%s by its tag %s", name_of(new),
             new->tag ? to->fields[new->tag->field].name : from->fields[old->tag->field].name);
}

// Whether an anonymous union of `type` has a member of that field's name.
static bool is_in_a_union(const rkn_type *type, const rkn_field *field) {
    rkn_field found;
    int holder = find_member(type, field->name, strlen(field->name), &found);
    return holder >= 0 && !*type->fields[holder].name;
}

static bool is_told(report *to, const rkn_type *type) {
    for (size_t i = 0; i < to->told_count; i++)
        if (to->told[i] == type) return true;
    if (to->told_count < MAX_STRUCTS) to->told[to->told_count++] = type;
    return false;
}

static void describe(report *out, const char *root, const rkn_type *from, const rkn_type *to) {
    from = innermost(from);
    to = innermost(to);
    if (!has_fields(from) || from->kind != to->kind || is_told(out, to)) return;
    const int *sources = match_fields(from, to);
    if (!sources) return;

    section in = {out, root, false};
    bool reordered = false;
    int last = -1;
    for (uint32_t i = 0; i < to->count; i++) {
        if (sources[i] < 0) {
            NOTE(&in, is_in_a_union(from, &to->fields[i]) ? "%s out of a union" : "+%s",
                 name_of(&to->fields[i]));
            continue;
        }
        note_field(&in, from, &from->fields[sources[i]], to, &to->fields[i]);
        reordered |= sources[i] < last;
        last = sources[i];
    }
    for (uint32_t i = 0; i < from->count; i++)
        if (!matched_field(to, sources, i))
            NOTE(&in, is_in_a_union(to, &from->fields[i]) ? "%s into a union" : "-%s",
                 name_of(&from->fields[i]));
    if (reordered) NOTE(&in, "reordered");

    for (uint32_t i = 0; i < to->count; i++) {
        const rkn_field *field = &to->fields[i];
        if (sources[i] < 0 || !has_fields(innermost(field->type))) continue;
        label inner = {""};
        label_add(&inner, "%s%s%s%s", root, *field->name ? "." : "", field->name,
                  field->type->kind == RKN_KIND_ARRAY ? "[]" : "");
        describe(out, inner.text, from->fields[sources[i]].type, field->type);
    }
}

void describe_changes(rkn_buffer *changes, const char *root, const rkn_type *from, const rkn_type *to) {
    if (from == to) return;
    report out = {.line = changes};
    rkn_field old = whole_of(from), new = whole_of(to);
    if (!same_label(from, to))
        NOTE((&(section){&out, root, false}), "%s -> %s", spelled(&old).text, spelled(&new).text);
    describe(&out, root, from, to);
}
