// Which widget the keyboard and pads act on, and how that moves.
#include "internal.h"

#include <math.h>
#include <string.h>

const ui_item *top_modal(void) {
    const ui_item *top = NULL;
    each_item (item)
        if (item->modal) top = item;
    return top;
}

bool panel_has_keys(const ui_item *panel) { return top_modal() ? panel == top_modal() : !panel->mouse_only; }

bool can_focus(const ui_item *item) {
    return item->kind >= ITEM_BUTTON && !item->disabled && panel_has_keys(panel_of(item));
}

void focus_set(const ui_item *item) {
    ui_interaction *now = interaction();
    if (item->id == now->focus) return;
    now->focus = item->id;
    now->row = item->kind == ITEM_LIST
                   ? (int32_t)clamp((float)item->selected, item->scroll, item->scroll + (float)item->rows - 1)
                   : 0;
    ui->news |= RKN_UI_FOCUS_MOVED;
}

void list_show_row(ui_item *list, int32_t row) {
    list->scroll = clamp(clamp(list->scroll, (float)(row - list->rows + 1), (float)row), 0, list->max_scroll);
}

// In the order that the game made them.
void focus_step(int direction) {
    const ui_item *from = item_with_id(interaction()->focus);
    size_t count = ui->items->count, at = from ? (size_t)(from - item_at(0)) : 0;
    for (size_t tries = 0; tries < count; tries++) {
        at = (at + (direction > 0 ? 1 : count - 1)) % count;
        if (can_focus(item_at(at))) break;
    }
    if (can_focus(item_at(at))) focus_set(item_at(at));
    ui->reveal_focus = true;
}

// With x and y exchanged or mirrored, so that `push` leads towards greater x.
static rkn_rect facing(const ui_item *item, rkn_push push) {
    rkn_rect r = item->kind >= ITEM_KEY_BINDING ? item->part : item->rect;
    if (push == RKN_PUSH_DOWN || push == RKN_PUSH_UP) r = rkn_rect_at(r.y, r.x, r.h, r.w);
    if (push == RKN_PUSH_LEFT || push == RKN_PUSH_UP) r.x = -r.x - r.w;
    return r;
}

// Up and down keep to the panel and wrap around; left and right keep to the row, or cross to another panel.
static float distance_to(const ui_item *from, const ui_item *to, rkn_push push) {
    const float far = 1e5F;
    rkn_rect a = facing(from, push), b = facing(to, push);
    float ahead = b.x - (a.x + a.w), aside = fmaxf(0, fmaxf(b.y - (a.y + a.h), a.y - (b.y + b.h)) + 1);
    bool same_panel = from->panel == to->panel;
    if (push == RKN_PUSH_LEFT || push == RKN_PUSH_RIGHT)
        return ahead < 0 || (same_panel && aside > 0) ? INFINITY : ahead + aside;
    bool behind = b.x + b.w <= a.x;
    if ((ahead < 0 && !behind) || (!same_panel && aside > 0)) return INFINITY;
    return (behind ? far : 0) + ahead + aside / 64;
}

static bool push_within_list(ui_item *list, rkn_push push) {
    int direction = push == RKN_PUSH_DOWN || push == RKN_PUSH_RIGHT ? 1 : -1;
    int32_t row = interaction()->row + direction;
    if (push == RKN_PUSH_LEFT || push == RKN_PUSH_RIGHT) {
        focus_step(direction); // The short way out of a long list.
        return true;
    }
    if (row < 0 || (float)row >= list->max_scroll + (float)list->rows) return false;
    interaction()->row = row;
    list_show_row(list, row);
    ui->news |= RKN_UI_FOCUS_MOVED;
    return true;
}

void focus_push(rkn_push push) {
    ui_item *from = item_with_id(interaction()->focus);
    ui->reveal_focus = true;
    if (!from || (from->kind == ITEM_LIST && push_within_list(from, push))) return;
    const ui_item *best = from;
    float least = INFINITY;
    each_item (item) {
        float distance = item == from ? INFINITY : distance_to(from, item, push);
        if (distance < least && can_focus(item)) {
            least = distance;
            best = item;
        }
    }
    if (best == from && (push == RKN_PUSH_DOWN || push == RKN_PUSH_UP))
        focus_step(push == RKN_PUSH_DOWN ? 1 : -1);
    else
        focus_set(best);
}

// After the game's `ui`

static const ui_item *usable(uint32_t id) {
    const ui_item *item = id ? item_with_id(id) : NULL;
    return item && !item->disabled && (!top_modal() || panel_of(item) == top_modal()) ? item : NULL;
}

// Coming back from a pop-up or another page, one finds the focus where one left it. A pop-up starts afresh.
static void remember(const ui_item *focus) {
    focus_memory *memories = interaction()->memories, kept[MAX_MEMORIES];
    memset(kept, 0, sizeof kept);
    size_t count = 0;
    if (focus) kept[count++] = (focus_memory){panel_of(focus)->id, focus->id, panel_of(focus)->modal};
    for (size_t i = 0; i < MAX_MEMORIES && count < MAX_MEMORIES; i++)
        if (memories[i].panel != kept[0].panel && (!memories[i].modal || item_with_id(memories[i].panel)))
            kept[count++] = memories[i];
    memcpy(memories, kept, sizeof kept);
}

static const ui_item *choose_focus(void) {
    const ui_interaction *now = interaction();
    const ui_item *first = NULL, *asking = NULL, *current = item_with_id(now->focus);
    each_item (item) {
        if (!can_focus(item)) continue;
        if (!first) first = item;
        if (item->wants_focus && !previous_item(item->id)) asking = item;
    }
    if (current && can_focus(current)) return asking ? asking : current;
    for (size_t i = 0; i < MAX_MEMORIES; i++) {
        const ui_item *remembered = item_with_id(now->memories[i].focus);
        if (remembered && can_focus(remembered)) return remembered;
    }
    return asking ? asking : first;
}

void focus_settle(void) {
    ui_interaction *now = interaction();
    if (ui->items->count == 0) {
        memset(now, 0, sizeof *now);
        return;
    }
    const ui_item *focus = choose_focus();
    uint32_t news = ui->news;
    if (focus)
        focus_set(focus);
    else
        now->focus = 0;
    ui->news = news; // The player did not move it.
    remember(focus);
    if (!usable(now->editing)) now->editing = 0;
    if (!usable(now->listening)) now->listening = 0;
    if (!usable(now->pressed)) now->pressed = 0;
    if (!usable(now->hover)) now->hover = 0;
    if (focus && focus->kind == ITEM_FIELD && focus->wants_focus && !previous_item(focus->id))
        start_editing(focus);
}
