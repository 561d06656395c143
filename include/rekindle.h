// Everything that a game calls. Each header below begins with how to use it.
#pragma once

#if __has_include(<rekindle/animation.h>)
#include <rekindle/animation.h>
#endif
#if __has_include(<rekindle/archive.h>)
#include <rekindle/archive.h>
#endif
#if __has_include(<rekindle/asset.h>)
#include <rekindle/asset.h>
#endif
#if __has_include(<rekindle/camera.h>)
#include <rekindle/camera.h>
#endif
#if __has_include(<rekindle/config.h>)
#include <rekindle/config.h>
#endif
#if __has_include(<rekindle/debug.h>)
#include <rekindle/debug.h>
#endif
#if __has_include(<rekindle/draw.h>)
#include <rekindle/draw.h>
#endif
#if __has_include(<rekindle/ease.h>)
#include <rekindle/ease.h>
#endif
#if __has_include(<rekindle/events.h>)
#include <rekindle/events.h>
#endif
#if __has_include(<rekindle/game.h>)
#include <rekindle/game.h>
#endif
#if __has_include(<rekindle/heap.h>)
#include <rekindle/heap.h>
#endif
#if __has_include(<rekindle/input.h>)
#include <rekindle/input.h>
#endif
#if __has_include(<rekindle/log.h>)
#include <rekindle/log.h>
#endif
#if __has_include(<rekindle/memory.h>)
#include <rekindle/memory.h>
#endif
#if __has_include(<rekindle/migrate.h>)
#include <rekindle/migrate.h>
#endif
#if __has_include(<rekindle/particles.h>)
#include <rekindle/particles.h>
#endif
#if __has_include(<rekindle/physics.h>)
#include <rekindle/physics.h>
#endif
#if __has_include(<rekindle/random.h>)
#include <rekindle/random.h>
#endif
#if __has_include(<rekindle/save.h>)
#include <rekindle/save.h>
#endif
#if __has_include(<rekindle/scene.h>)
#include <rekindle/scene.h>
#endif
#if __has_include(<rekindle/shader.h>)
#include <rekindle/shader.h>
#endif
#if __has_include(<rekindle/sound.h>)
#include <rekindle/sound.h>
#endif
#if __has_include(<rekindle/text.h>)
#include <rekindle/text.h>
#endif
#if __has_include(<rekindle/texture.h>)
#include <rekindle/texture.h>
#endif
#if __has_include(<rekindle/tilemap.h>)
#include <rekindle/tilemap.h>
#endif
#if __has_include(<rekindle/time.h>)
#include <rekindle/time.h>
#endif
#if __has_include(<rekindle/timers.h>)
#include <rekindle/timers.h>
#endif
#if __has_include(<rekindle/ui.h>)
#include <rekindle/ui.h>
#endif
#include <rekindle/undo.h>
#if __has_include(<rekindle/vfs.h>)
#include <rekindle/vfs.h>
#endif
#if __has_include(<rekindle/window.h>)
#include <rekindle/window.h>
#endif
