// Seeded random scenes. The conformance suite in ../draw has the cases that every back end must pass.
#include "engine.h"
#include "model.h"

#include <math.h>
#include <rekindle/containers.h>
#include <rekindle/os.h>
#include <stdlib.h>
#include <string.h>

// The target is a little over two tiles each way. The sheet's upper half is opaque.
enum { WIDTH = 271, HEIGHT = 139, PIXELS = WIDTH * HEIGHT, SHEET = 300, MAX_QUADS = 140000 };

static const rkn_render_area whole = {0, 0, WIDTH, HEIGHT};
static uint32_t texels[SHEET * SHEET], sheet, target;
static uint32_t before[PIXELS], after[PIXELS];
static rkn_render_quad quads[MAX_QUADS];
static rkn_render_batch batches[64];
static uint64_t seed;

static int below(int limit) { return (int)(test_random(&seed) % (uint32_t)limit); }

static void start(const char *setting) {
    engine_start("modules.render=soft", "window.size=16x16", setting);
    for (int i = 0; i < SHEET * SHEET; i++) {
        int alpha = i < SHEET * SHEET / 2 ? 255 : (int[]){0, 255, below(256)}[i / 23 % 3];
        texels[i] = (uint32_t)alpha << 24 |
                    (uint32_t)(below(alpha + 1) << 16 | below(alpha + 1) << 8 | below(alpha + 1));
    }
    sheet = rkn_render_image_create(&(rkn_render_image_desc){SHEET, SHEET, 1, false});
    target = rkn_render_image_create(&(rkn_render_image_desc){WIDTH, HEIGHT, 1, true});
    rkn_render_image_write(sheet, 0, (rkn_render_area){0, 0, SHEET, SHEET}, texels, SHEET);
}

// Whole, half and arbitrary coordinates each take other paths, and meet other ties.
static float coordinate(int range) {
    return (float)(below(range + 60) - 60) +
           (float[]){0, 0, 0.5F, 0.504F, (float)below(1000) / 1000}[below(5)];
}

static rkn_render_quad random_quad(int most_texels) {
    int width = 1 + below(most_texels), height = 1 + below(most_texels < SHEET ? most_texels : SHEET / 2);
    float x = coordinate(WIDTH), y = coordinate(HEIGHT);
    float scale = (float[]){1, 1, 1, 4, 3, 1.37F, 0.3F, 40}[below(most_texels < 10 ? 7 : 8)];
    float angle = (float[]){0, 0, 0, 0, (float)below(628) / 100, 0.78539816F, 1.5707964F}[below(7)];
    float across = (float)width * scale * (below(6) ? 1.0F : -1.0F),
          down = (float)height * scale * (below(6) ? 1.0F : -1.0F);
    return (rkn_render_quad){
        x,
        y,
        x + across * cosf(angle),
        y + across * sinf(angle),
        x - down * sinf(angle),
        y + down * cosf(angle),
        (uint16_t)below(SHEET - width + 1),
        (uint16_t)below(SHEET - height + 1),
        (uint16_t)width,
        (uint16_t)height,
        (rkn_color[]){RKN_WHITE, RKN_WHITE, test_random(&seed) | 0xff, test_random(&seed)}[below(4)],
        0,
        (uint16_t)((below(3) ? 0 : RKN_RENDER_LINEAR) | (below(6) ? 0 : RKN_RENDER_TRIANGLE))};
}

static rkn_render_pass random_pass(uint32_t batch_count, uint32_t each, int most_texels) {
    static const rkn_render_view views[] = {{0, 0, 1, 0, 0, 1, 0, 0},
                                            {0, 0, 1, 0, 0, 1, 0, 0},
                                            {7.25F, 3, 2, 0, 0, 2, 1, 0},
                                            {135, 70, 0.8F, -0.6F, 0.6F, 0.8F, 135, 70}};
    for (uint32_t i = 0; i < batch_count; i++) {
        rkn_render_area part = {below(100), below(50), 1 + below(WIDTH - 100), 1 + below(HEIGHT - 50)};
        batches[i] = (rkn_render_batch){i * each,
                                        each,
                                        sheet,
                                        (uint32_t[]){0, 0, 1, 2}[below(4)],
                                        RKN_RENDER_LINEAR | RKN_RENDER_TRIANGLE,
                                        .view = views[below(4)],
                                        .clip = below(4) ? whole : part};
    }
    size_t count = (size_t)batch_count * each;
    for (size_t i = 0; i < count; i++)
        quads[i] = random_quad(most_texels < 10 || below(2) ? most_texels : 30);
    return (rkn_render_pass){quads, count,      batches, batch_count, sizeof *batches, target,
                             true,  0x80402010, 0};
}

static void draw_and_read(const rkn_render_pass *pass, uint32_t *pixels) {
    rkn_render_draw(pass);
    assert_true(rkn_render_image_read(target, whole, pixels, WIDTH));
}

static void each_quad_gives_the_pixels_that_the_contract_describes(void **unused) {
    start(NULL);
    for (int round = 0; round < 500; round++) {
        rkn_render_pass pass = random_pass(1, 1, SHEET);
        pass.clear = false;
        for (int i = 0; i < PIXELS; i++) before[i] = texels[SHEET * SHEET - 1 - i];
        rkn_render_image_write(target, 0, whole, before, WIDTH);
        draw_and_read(&pass, after);
        for (int i = round % 3; i < PIXELS; i += 3) {
            modelled expected = model_pixel(batches, quads, texels, SHEET, i % WIDTH, i / WIDTH, before[i]);
            for (int shift = 0; shift < 32 && !expected.in_doubt; shift += 8)
                if (abs((int)(after[i] >> shift & 0xff) - (int)(expected.pixel >> shift & 0xff)) >
                    1 + (batches->blend == RKN_RENDER_MULTIPLY))
                    fail_msg("round %d: (%d, %d) is %08x, not %08x", round, i % WIDTH, i / WIDTH, after[i],
                             expected.pixel);
        }
    }
}

static const char *device(void) {
    rkn_render_info info;
    rkn_render_read_info(&info);
    return info.device;
}

static void avx2_and_the_portable_path_give_the_same_bytes(void **unused) {
    rkn_cpu_info cpu;
    start(NULL);
    rkn_os_cpu(&cpu);
    if (!cpu.has_avx2) skip();
    enum { SCENES = 150 };
    uint64_t hashes[2][SCENES];
    for (int portable = 0; portable < 2; portable++) {
        assert_string_equal(device(), portable ? "portable" : "AVX2");
        seed = 1;
        for (int scene = 0; scene < SCENES; scene++) {
            rkn_render_pass pass = random_pass(4, 10, scene % 2 ? SHEET : 40);
            draw_and_read(&pass, after);
            hashes[portable][scene] = rkn_hash(after, sizeof after);
        }
        assert_true(rkn_config_store("soft.avx2", "false"));
        engine_frames(1);
    }
    assert_memory_equal(hashes[0], hashes[1], sizeof hashes[0]);
}

// So neither threads, nor slices, nor skipping what is hidden changes the order or the result.
static void assert_same_in_small_passes(rkn_render_pass pass, uint32_t step) {
    draw_and_read(&pass, before);
    for (size_t i = 0; i < pass.batch_count; i++) {
        for (uint32_t at = 0; at < batches[i].count; at += step) {
            rkn_render_batch part = batches[i];
            part.first = 0;
            part.count = step;
            rkn_render_draw(&(rkn_render_pass){quads + batches[i].first + at, step, &part, 1, sizeof part,
                                               target, i == 0 && at == 0, pass.clear_pixel, 0});
        }
    }
    assert_true(rkn_render_image_read(target, whole, after, WIDTH));
    assert_memory_equal(before, after, sizeof after);
}

static void a_pass_gives_what_its_quads_give_one_by_one(void **unused) {
    start(NULL);
    for (int scene = 0; scene < 100; scene++) assert_same_in_small_passes(random_pass(4, 5, SHEET), 1);
}

static void a_very_long_pass_keeps_its_order(void **unused) {
    start(NULL);
    rkn_render_pass pass = random_pass(14, MAX_QUADS / 14, 3);
    batches[9] = (rkn_render_batch){batches[9].first,          batches[9].count,           sheet,
                                    .flags = batches[9].flags, .view = {.xx = 1, .yy = 1}, .clip = whole};
    quads[batches[9].first + 5] = (rkn_render_quad){0, 0, 200, 0, 0, 100, 0, 0, 50, 25, RKN_WHITE, 0, 0};
    assert_same_in_small_passes(pass, 1000);
}

static void shaders_are_reported_as_lacking(void **unused) {
    start("soft.avx2=no");
    rkn_render_info info;
    rkn_render_read_info(&info);
    assert_int_equal(info.abilities, RKN_RENDER_CAN_DRAW);
    assert_string_equal(info.device, "portable");
    assert_int_equal(rkn_render_shader_create("wave.glsl", ""), 0);
    assert_non_null(strstr(rkn_error(), "wave.glsl: the soft renderer has no shaders"));
}

TESTS(cmocka_unit_test(each_quad_gives_the_pixels_that_the_contract_describes),
      cmocka_unit_test(avx2_and_the_portable_path_give_the_same_bytes),
      cmocka_unit_test(a_pass_gives_what_its_quads_give_one_by_one),
      cmocka_unit_test(a_very_long_pass_keeps_its_order), cmocka_unit_test(shaders_are_reported_as_lacking))
