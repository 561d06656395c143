// Watches sources, module files and the config, and builds in the background. This is what it shows of
// itself, for an overlay; a swap itself is told by rkn_loader_last_swap(). None of it is recorded, so keep it
// out of the world. Main thread only.
//
//     const rkn_build_error *error = rkn_live_error();
//     if (error) show(error->file, error->line, error->message);
#pragma once

#include <rekindle/build.h>

typedef struct {
    bool (*building)(void);
    const rkn_build_error *(*error)(void);
} rkn_live_api;

#define RKN_LIVE_INTERFACE "rkn.live/1", "live", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_live, RKN_LIVE_INTERFACE)

RKN_INLINE bool rkn_live_building(void) { return rkn_live_table()->building(); }

// Why the last build failed; NULL if it did not. Valid during this frame.
RKN_INLINE const rkn_build_error *rkn_live_error(void) { return rkn_live_table()->error(); }
