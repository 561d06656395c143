// Undo and redo, of any value or of the whole world. A history is just a name. It lives in the world, so it
// is saved, rewound and replayed with it, and lasts through changes to the value's struct. In a step only.
//
//     if (moving) rkn_undo_mark("board", &g->board); // Before the change.
//     if (rkn_pressed("undo")) rkn_undo("board", &g->board);
#pragma once

#include <rekindle/base.h>

#define RKN_UNDO_WORLD "world" // The name of the whole world's history.

typedef enum { RKN_UNDO_MARK_, RKN_UNDO_BACK_, RKN_UNDO_FORWARD_ } rkn_undo_action_;

typedef struct {
    bool (*act)(rkn_undo_action_ action, const char *history, rkn_type_ref *type, void *value);
    bool (*act_on_world)(rkn_undo_action_ action);
    size_t (*count)(const char *history, bool of_redo);
    void (*clear)(const char *history);
} rkn_undo_api;

#define RKN_UNDO_INTERFACE "rkn.undo/1", "archive", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_undo, RKN_UNDO_INTERFACE)

#define RKN_UNDO_ACT_(action, history, value) \
    rkn_undo_table()->act(action, history, RKN_TYPE(__typeof__(*(value))), (void *)(value))

// Remembers the value as it is, and forgets what could be redone. Beyond the setting undo.budget, the oldest
// states go.
#define rkn_undo_mark(history, value) RKN_UNDO_ACT_(RKN_UNDO_MARK_, history, value)

// False, with the value untouched, if there is nothing to go to.
#define rkn_undo(history, value) RKN_UNDO_ACT_(RKN_UNDO_BACK_, history, value)
#define rkn_redo(history, value) RKN_UNDO_ACT_(RKN_UNDO_FORWARD_, history, value)

// The same for everything but the histories themselves. A mark is taken at once; going back or forward
// happens when the step ends, once however often it is asked for.
RKN_INLINE bool rkn_undo_mark_world(void) { return rkn_undo_table()->act_on_world(RKN_UNDO_MARK_); }
RKN_INLINE bool rkn_undo_world(void) { return rkn_undo_table()->act_on_world(RKN_UNDO_BACK_); }
RKN_INLINE bool rkn_redo_world(void) { return rkn_undo_table()->act_on_world(RKN_UNDO_FORWARD_); }

RKN_INLINE size_t rkn_undo_count(const char *history) { return rkn_undo_table()->count(history, false); }
RKN_INLINE size_t rkn_redo_count(const char *history) { return rkn_undo_table()->count(history, true); }
RKN_INLINE void rkn_undo_clear(const char *history) { rkn_undo_table()->clear(history); }
