// One kind of file that `rekindle view` shows. To add a kind: write a file like image.c, declare its viewer
// below, and list it in view.c and meson.build.
#pragma once

#include <rekindle.h>

typedef struct {
    rkn_asset asset; // Nothing but `open` runs until this is ready. If it fails, so does the viewer.
    float seconds;   // Since it was ready, for what moves. Always 0 in a screenshot.
} view_subject;

typedef struct {
    const char *formats; // For people: "PNG, JPEG".

    // In `init`. Requests the file if it is of this kind, and otherwise returns null.
    rkn_asset (*open)(const char *path);

    // The part of the world that the picture covers, one unit to a pixel.
    rkn_rect (*bounds)(const view_subject *subject);

    // In the world, through a camera or a transform that the viewer has set. A screenshot calls it once for
    // each piece of a large picture.
    void (*draw)(const view_subject *subject);

    // Optional: the screenshot's own pixels, as rkn_texture_read() gives them. Drawing would round the
    // colours of what is nearly transparent.
    bool (*read)(const view_subject *subject, rkn_image *picture);
} viewer;

extern const viewer image_viewer;
extern const viewer font_viewer;
extern const viewer map_viewer;
extern const viewer animation_viewer;

// Whether `path` ends with a dot and one of a comma-separated list, in any case.
bool has_extension(const char *path, const char *extensions);

// root.c. The nearest folder that holds a file and all that it refers to; interned.
const char *root_for(const char *native_path);

// screenshot.c. From `draw`, each frame until it exits the program.
void screenshot_advance(const viewer *shown_by, const view_subject *subject, const char *native_path);
