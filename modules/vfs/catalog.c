// Names sorted by their folded form, so that any spelling finds them in logarithmic time.
#include "internal.h"

#include <stdlib.h>

bool catalog_add(catalog *names, const char *name, rkn_os_kind kind, uint64_t value) {
    rkn_path folded;
    if (!fold_text(name, &folded)) return true; // Too long for any path to reach.
    catalog_item item = {.text_at = names->text.size, .value = value, .kind = kind};
    return rkn_buffer_append(&names->text, name, strlen(name) + 1) &&
           rkn_buffer_append(&names->text, folded.text, strlen(folded.text) + 1) &&
           rkn_array_push(&names->items, item);
}

static int compare_items(const void *left, const void *right) {
    const catalog_item *a = left, *b = right;
    int order = strcmp(a->folded, b->folded);
    return order ? order : (a->text_at > b->text_at) - (a->text_at < b->text_at);
}

// Names that fold alike stay in the order of their adding.
void catalog_sort(catalog *names) {
    rkn_array_each (item, &names->items) {
        item->name = names->text.data + item->text_at;
        item->folded = item->name + strlen(item->name) + 1;
    }
    if (names->items.count)
        qsort(names->items.items, names->items.count, sizeof(catalog_item), compare_items);
}

void catalog_report_twins(const catalog *names, const char *place) {
    for (size_t i = 1; i < names->items.count; i++) {
        const catalog_item *a = &names->items.items[i - 1], *b = a + 1;
        if (strcmp(a->folded, b->folded) != 0 || strcmp(a->name, b->name) == 0) continue;
        const char *message = rkn_intern_printf(
            "%s: \"%s\" and \"%s\" differ only in case or in how accents are stored, so they count as one "
            "file: rename one",
            place, a->name, b->name);
        if (first_report(message)) rkn_log_warn("%s", message);
    }
}

size_t catalog_lower_bound(const catalog *names, const char *folded) {
    size_t low = 0, high = names->items.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names->items.items[middle].folded, folded) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The exact spelling if there is one, or else the first that folds alike.
const catalog_item *catalog_find(const catalog *names, const char *name) {
    rkn_path folded;
    if (!fold_text(name, &folded)) return NULL;
    const catalog_item *found = NULL;
    for (size_t i = catalog_lower_bound(names, folded.text); i < names->items.count; i++) {
        const catalog_item *item = &names->items.items[i];
        if (strcmp(item->folded, folded.text) != 0) break;
        if (!found || strcmp(item->name, name) == 0) found = item;
    }
    return found;
}

void catalog_free(catalog *names) {
    rkn_array_free(&names->items);
    rkn_buffer_free(&names->text);
}
