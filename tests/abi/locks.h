// What locked.c is written in. Offsets and sizes are those of a 64-bit target.
#pragma once

#include <rekindle/animation.h>
#include <rekindle/archive.h>
#include <rekindle/asset.h>
#include <rekindle/asset_loader.h>
#include <rekindle/audio.h>
#include <rekindle/base.h>
#include <rekindle/build.h>
#include <rekindle/camera.h>
#include <rekindle/command.h>
#include <rekindle/config.h>
#include <rekindle/containers.h>
#include <rekindle/controls.h>
#include <rekindle/debug.h>
#include <rekindle/delta.h>
#include <rekindle/device.h>
#include <rekindle/draw.h>
#include <rekindle/ease.h>
#include <rekindle/entity.h>
#include <rekindle/events.h>
#include <rekindle/fault.h>
#include <rekindle/game.h>
#include <rekindle/guard.h>
#include <rekindle/heap.h>
#include <rekindle/input.h>
#include <rekindle/jobs.h>
#include <rekindle/journal.h>
#include <rekindle/keeper.h>
#include <rekindle/live.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <rekindle/memory.h>
#include <rekindle/migrate.h>
#include <rekindle/module.h>
#include <rekindle/mounts.h>
#include <rekindle/os.h>
#include <rekindle/particles.h>
#include <rekindle/physics.h>
#include <rekindle/place.h>
#include <rekindle/process.h>
#include <rekindle/random.h>
#include <rekindle/reflect.h>
#include <rekindle/render.h>
#include <rekindle/replay.h>
#include <rekindle/save.h>
#include <rekindle/scene.h>
#include <rekindle/schema.h>
#include <rekindle/serial.h>
#include <rekindle/shader.h>
#include <rekindle/snapshot.h>
#include <rekindle/sound.h>
#include <rekindle/str.h>
#include <rekindle/surface.h>
#include <rekindle/text.h>
#include <rekindle/texture.h>
#include <rekindle/tilemap.h>
#include <rekindle/time.h>
#include <rekindle/timeline.h>
#include <rekindle/timers.h>
#include <rekindle/ui.h>
#include <rekindle/undo.h>
#include <rekindle/vfs.h>
#include <rekindle/window.h>
#include <rekindle/world.h>

#define SAME_TYPE(a, ...) __builtin_types_compatible_p(__typeof__(a), __VA_ARGS__)

#define LOCK_VALUE(expression, value) _Static_assert((expression) == (value), #expression " has changed")
#define LOCK_TYPE(type, ...) _Static_assert(SAME_TYPE(type, __VA_ARGS__), #type " has changed")
#define LOCK_FUNCTION(function, ...) LOCK_TYPE(function, __VA_ARGS__)
#define LOCK_FIELD(type, field, offset, ...)                                                        \
    _Static_assert(offsetof(type, field) == (offset) && SAME_TYPE(((type *)0)->field, __VA_ARGS__), \
                   #type "." #field " has moved or changed")
