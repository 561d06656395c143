-- The table that workloads.c exports, and the frame loop that every workload uses.
local ffi = require("ffi")

ffi.cdef([[
typedef struct bench_run bench_run;
typedef struct { float x, y, angle; int texture; } bench_sprite;
typedef struct { bench_sprite *sprites; int count, size, texture_count, frames; bool rotated; } bench_sprite_scene;

extern const struct {
    bench_run *run;
    int (*constant)(const char *);
    int (*frame)(void);
    void (*report)(uint64_t);
    void (*begin)(bench_run *, const char *, int);
    bool (*next)(bench_run *, int);
    void (*start)(bench_run *);
    void (*stop)(bench_run *);
    void (*save_picture)(const bench_run *, const void *, bool);
    bench_sprite_scene (*sprite_scene_make)(const bench_run *);
    float (*sprite_shift)(const bench_run *);
    void (*sprite_pixels)(uint8_t *, int, int);
    int (*tile_at)(int, int, int);
    int (*camera_x)(int);
    int (*camera_y)(int);
    void (*tileset_pixels)(uint8_t *);
    void (*text_line)(char *, int, int);
    int (*line_x)(int);
    int (*line_y)(int);
} bench_shared;

void glFinish(void);
]])

-- Kept in the module, as a collected library is unloaded.
local bench = { library = ffi.load(os.getenv("BENCH_WORKLOADS_LIBRARY")), gl = ffi.load("libGL.so.1") }
local shared = bench.library.bench_shared
bench.shared = shared

function bench.image(size, fill)
    local pixels = love.image.newImageData(size, size)
    fill(pixels:getFFIPointer())
    local image = love.graphics.newImage(pixels)
    image:setFilter("nearest")
    return image
end

function bench.sprite_image(size, index)
    return bench.image(size, function(rgba) shared.sprite_pixels(rgba, size, index) end)
end

local function save_picture(pixels) shared.save_picture(shared.run, pixels:getFFIPointer(), false) end

-- Times draw() in each frame. prepare(), if given, runs before it and is not timed.
function bench.frames(count, draw, prepare)
    while shared.next(shared.run, count) do
        if prepare then prepare(shared.frame()) end
        shared.start(shared.run)
        love.graphics.clear(0, 0, 0, 1)
        draw()
        love.graphics.flushBatch()
        bench.gl.glFinish()
        shared.stop(shared.run)
        if os.getenv("BENCH_PICTURE") then love.graphics.captureScreenshot(save_picture) end
        love.graphics.present()
    end
end

return bench
