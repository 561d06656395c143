// The contract of render.h, for every back end. Expected pictures come from that page's arithmetic, in
// doubles. To check a back end of your own, add it to the list at the end.
#include "picture.h"

#include <math.h>
#include <rekindle/render.h>
#include <string.h>

enum { WIDTH = 150, HEIGHT = 70, SHEET = 32, PAGES = 3 };
static const rkn_render_area WHOLE = {0, 0, WIDTH, HEIGHT};
static const rkn_render_view UNMOVED = {.xx = 1, .yy = 1};

static uint32_t sheet[PAGES][SHEET][SHEET], sheet_image;
static uint32_t expected[HEIGHT][WIDTH];
static bool doubtful[HEIGHT][WIDTH];  // So near a slanted or scaled edge that rounding decides.
static uint8_t blends[HEIGHT][WIDTH]; // In this pass. Each may round by 2.
static uint64_t seed = 7;

static double between(double low, double high) {
    return low + (high - low) * test_random(&seed) / 4294967296.0;
}
static uint16_t below(int limit) { return (uint16_t)(test_random(&seed) % (uint32_t)limit); }
static double channel(uint32_t pixel, int index) { return (pixel >> 8 * index & 255) / 255.0; }

static uint32_t random_pixel(void) {
    uint32_t alpha = below(3) == 0 ? 255 : below(8) == 0 ? 0 : below(256), pixel = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8) pixel |= (uint32_t)below((int)alpha + 1) << shift;
    return pixel;
}

static void start(void **state) {
    start_on(state, "window.size=150x70");
    sheet_image = rkn_render_image_create(&(rkn_render_image_desc){SHEET, SHEET, PAGES, false});
    assert_int_not_equal(sheet_image, 0);
    for (int page = 0; page < PAGES; page++) {
        for (int i = 0; i < SHEET * SHEET; i++) sheet[page][i / SHEET][i % SHEET] = random_pixel();
        sheet[page][0][0] = 0xffffffff;
        rkn_render_image_write(sheet_image, page, (rkn_render_area){0, 0, SHEET, SHEET}, sheet[page][0],
                               SHEET);
    }
}

// The model

typedef struct {
    double x, y;
} point;

static point corner(const rkn_render_view *view, float x, float y) {
    float dx = x - view->from_x, dy = y - view->from_y;
    float across = view->xx * dx + view->xy * dy + view->to_x,
          down = view->yx * dx + view->yy * dy + view->to_y;
    return (point){rint((double)across * 64) / 64, rint((double)down * 64) / 64};
}

static double side(point a, point b, point p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static bool covers(const point *outline, int count, double area, point p, bool *in_doubt) {
    bool inside = true, near = false;
    for (int i = 0; i < count; i++) {
        point a = outline[i], b = outline[(i + 1) % count];
        if (area < 0) a = b, b = outline[i];
        double distance = side(a, b, p) / hypot(b.x - a.x, b.y - a.y);
        if (distance < -0.02) return false;
        near |= distance < 0.02 && a.x != b.x && a.y != b.y;
        inside &= distance > 0 || (distance == 0 && (b.y < a.y || (b.y == a.y && b.x > a.x)));
    }
    *in_doubt |= near;
    return inside;
}

static double texel(const rkn_render_quad *quad, double u, double v, int index) {
    int x = (int)fmin(fmax(u, 0), quad->width - 1), y = (int)fmin(fmax(v, 0), quad->height - 1);
    return channel(sheet[quad->page][quad->v + y][quad->u + x], index);
}

static double sample(const rkn_render_quad *quad, double u, double v, int index) {
    if (!(quad->flags & RKN_RENDER_LINEAR)) return texel(quad, floor(u), floor(v), index);
    double x = floor(u - 0.5), y = floor(v - 0.5), s = u - 0.5 - x, t = v - 0.5 - y;
    return (texel(quad, x, y, index) * (1 - s) + texel(quad, x + 1, y, index) * s) * (1 - t) +
           (texel(quad, x, y + 1, index) * (1 - s) + texel(quad, x + 1, y + 1, index) * s) * t;
}

static uint32_t blended(const double s[4], uint32_t under, uint32_t blend) {
    uint32_t result = 0;
    for (int i = 0; i < 4; i++) {
        double d = channel(under, i);
        if (blend == RKN_RENDER_ALPHA) d = s[i] + d * (1 - s[3]);
        if (blend == RKN_RENDER_ADD && i < 3) d += s[i];
        if (blend == RKN_RENDER_MULTIPLY && i < 3) d = s[i] * d + d * (1 - s[3]);
        result |= (uint32_t)lround(fmin(d, 1) * 255) << 8 * i;
    }
    return result;
}

static void model_quad(const rkn_render_quad *quad, const rkn_render_batch *batch) {
    point a = corner(&batch->view, quad->x0, quad->y0), b = corner(&batch->view, quad->x1, quad->y1);
    point c = corner(&batch->view, quad->x2, quad->y2);
    point d = corner(&batch->view, quad->x1 + (quad->x2 - quad->x0), quad->y2 + (quad->y1 - quad->y0));
    bool triangle = quad->flags & RKN_RENDER_TRIANGLE, linear = quad->flags & RKN_RENDER_LINEAR;
    const point outline[] = {a, b, triangle ? c : d, c};
    double area = side(a, b, c), bias = linear ? 0 : (double)RKN_RENDER_BIAS, alpha = channel(quad->color, 0);
    bool slanted = a.x != c.x && a.x != b.x;
    for (int y = batch->clip.y; area != 0 && y < batch->clip.y + batch->clip.height; y++) {
        for (int x = batch->clip.x; x < batch->clip.x + batch->clip.width; x++) {
            if (!covers(outline, triangle ? 3 : 4, area, (point){x + 0.5, y + 0.5}, &doubtful[y][x]))
                continue;
            point p = {x + 0.5 + bias, y + 0.5 + bias};
            double u = side(c, a, p) / area * quad->width, v = side(a, b, p) / area * quad->height, s[4];
            double margin = slanted ? 0.02 : 0.001;
            doubtful[y][x] |= !linear && (fabs(u - round(u)) < margin || fabs(v - round(v)) < margin);
            for (int i = 0; i < 4; i++)
                s[i] = sample(quad, u, v, i) * alpha * (i < 3 ? channel(quad->color, i + 1) : 1);
            expected[y][x] = blended(s, expected[y][x], batch->blend);
            blends[y][x]++;
        }
    }
}

// Checking

static void assert_as_expected(uint32_t target) {
    static uint32_t got[HEIGHT][WIDTH];
    assert_true(rkn_render_image_read(target, WHOLE, got[0], WIDTH));
    int doubts = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            doubts += doubtful[y][x];
            if (!doubtful[y][x] && color_distance(got[y][x], expected[y][x]) > 2 * blends[y][x])
                fail_msg("(%d, %d) is %08x, not %08x", x, y, got[y][x], expected[y][x]);
        }
    }
    assert_in_range(doubts, 0, WIDTH * HEIGHT / 8);
    memcpy(expected, got, sizeof got); // So that rounding does not pile up over passes.
    memset(doubtful, 0, sizeof doubtful);
    memset(blends, 0, sizeof blends);
}

static void clear(uint32_t target, uint32_t pixel) {
    rkn_render_draw(&(rkn_render_pass){.target = target, .clear = true, .clear_pixel = pixel});
    for (int i = 0; i < WIDTH * HEIGHT; i++) expected[i / WIDTH][i % WIDTH] = pixel;
}

static rkn_render_batch batch_of(uint32_t first, uint32_t count) {
    return (rkn_render_batch){
        .first = first, .count = count, .image = sheet_image, .view = UNMOVED, .clip = WHOLE};
}

static void submit(uint32_t target, const rkn_render_quad *quads, rkn_render_batch *batches, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t end = total + batches[i].count; total < end; total++)
            batches[i].flags |= quads[total].flags;
    rkn_render_draw(&(rkn_render_pass){quads, total, batches, count, sizeof *batches, .target = target});
}

static void check(uint32_t target, const rkn_render_quad *quads, rkn_render_batch *batches, size_t count) {
    submit(target, quads, batches, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < batches[i].count; j++) model_quad(&quads[batches[i].first + j], &batches[i]);
    assert_as_expected(target);
}

static rkn_render_quad random_source(void) {
    rkn_render_quad quad = {.u = below(16), .v = below(16), .page = below(PAGES), .color = RKN_WHITE};
    quad.width = 1 + below(16), quad.height = 1 + below(16);
    if (below(2)) quad.color = test_random(&seed);
    return quad;
}

static void set_corners(rkn_render_quad *quad, point at, point across, point down) {
    quad->x0 = (float)at.x, quad->y0 = (float)at.y;
    quad->x1 = (float)(at.x + across.x), quad->y1 = (float)(at.y + across.y);
    quad->x2 = (float)(at.x + down.x), quad->y2 = (float)(at.y + down.y);
}

// On whole and half pixels, where ties are the rule, with any of the eight flips.
static rkn_render_quad upright_quad(void) {
    static const double scales[] = {1, 1, -1, 2, -3, 0.5, 1.375};
    rkn_render_quad quad = random_source();
    double across = quad.width * scales[below(7)], down = quad.height * scales[below(7)];
    point at = {below(2 * WIDTH + 20) / 2.0 - 5, below(2 * HEIGHT + 20) / 2.0 - 5};
    if (below(4))
        set_corners(&quad, at, (point){across, 0}, (point){0, down});
    else
        set_corners(&quad, at, (point){0, across}, (point){down, 0});
    return quad;
}

static rkn_render_quad turned_quad(void) {
    rkn_render_quad quad = random_source();
    double angle = between(0, 6.28), skewed = angle + between(1, 2) * (below(2) ? 1 : -1);
    double across = quad.width * between(2, 4), down = quad.height * between(2, 4);
    set_corners(&quad, (point){between(0, WIDTH), between(0, HEIGHT)},
                (point){across * cos(angle), across * sin(angle)},
                (point){down * cos(skewed), down * sin(skewed)});
    return quad;
}

static void check_random_quads(rkn_render_quad (*make)(void), uint16_t flags, uint32_t blend) {
    clear(0, 0xff306090);
    for (int round = 0; round < 60; round++) {
        rkn_render_quad quads[2] = {make(), make()};
        quads[0].flags = flags;
        quads[1].flags = round % 2 ? flags : 0;
        rkn_render_batch batch = batch_of(0, 2);
        batch.blend = blend;
        check(0, quads, &batch, 1);
        if (round % 8 == 7) clear(0, random_pixel());
    }
}

// The tests

static void quads_are_covered_sampled_and_blended_by_the_rules(void **state) {
    start(state);
    for (uint32_t blend = RKN_RENDER_ALPHA; blend <= RKN_RENDER_MULTIPLY; blend++) {
        for (int flags = 0; flags <= (RKN_RENDER_LINEAR | RKN_RENDER_TRIANGLE); flags++) {
            check_random_quads(upright_quad, (uint16_t)flags, blend);
            check_random_quads(turned_quad, (uint16_t)flags, blend);
        }
    }
}

static void batches_have_their_own_view_clip_and_order(void **state) {
    start(state);
    for (int round = 0; round < 40; round++) {
        clear(0, 0xff000000);
        rkn_render_quad quads[6];
        rkn_render_batch batches[3];
        for (uint32_t i = 0; i < 6; i++) quads[i] = upright_quad();
        for (uint32_t i = 0; i < 3; i++) {
            batches[i] = batch_of(2 * i, 2);
            batches[i].clip = (rkn_render_area){below(70), below(30), 1 + below(80), 1 + below(40)};
        }
        batches[1].view = (rkn_render_view){70, 30, 2, 0, 0, 2, 75.25F, 35};
        batches[2].view = (rkn_render_view){70, 30, 1.2F, -0.9F, 0.9F, 1.2F, 75, 35};
        check(0, quads, batches, 3);
    }
}

static void buffers_are_drawn_in_their_turn_and_outlast_their_quads(void **state) {
    start(state);
    rkn_render_info info;
    rkn_render_read_info(&info);
    rkn_render_quad kept[3] = {upright_quad(), upright_quad(), upright_quad()}, lent[3];
    uint32_t buffer = rkn_render_buffer_create(memcpy(lent, kept, sizeof kept), 3);
    assert_int_equal(buffer != 0, (info.abilities & RKN_RENDER_CAN_KEEP) != 0);
    for (uint32_t round = 0; buffer && round < 8; round++) {
        clear(0, 0xff000000);
        lent[0] = upright_quad(), lent[1] = upright_quad();
        rkn_render_batch batches[3] = {batch_of(0, 1), batch_of(round % 2, 2), batch_of(1, 1)};
        batches[1].buffer = buffer;
        batches[1].view.to_x = (float)round;
        rkn_render_draw(&(rkn_render_pass){lent, 2, batches, 3, sizeof *batches, .target = 0});
        model_quad(&lent[0], &batches[0]);
        for (uint32_t i = 0; i < 2; i++) model_quad(&kept[round % 2 + i], &batches[1]);
        model_quad(&lent[1], &batches[2]);
        assert_as_expected(0);
    }
    if (buffer) rkn_render_buffer_destroy(buffer);
}

static void triangles_that_share_edges_cover_each_pixel_once(void **state) {
    start(state);
    enum { SPOKES = 37 };
    rkn_render_quad fan[SPOKES];
    for (int i = 0; i < SPOKES; i++) {
        double from = i * 6.283185307 / SPOKES, to = (i + 1) % SPOKES * 6.283185307 / SPOKES;
        fan[i] = (rkn_render_quad){
            .width = 1, .height = 1, .color = 0xffffff80, .flags = RKN_RENDER_TRIANGLE | RKN_RENDER_SOLID};
        set_corners(&fan[i], (point){60.5, 30.5}, (point){200 * cos(from), 200 * sin(from)},
                    (point){200 * cos(to), 200 * sin(to)});
    }
    clear(0, 0xff808080);
    rkn_render_draw(&(rkn_render_pass){.clear = true, .clear_pixel = 0xff000000});
    memset(blends, 1, sizeof blends);
    rkn_render_batch batch = batch_of(0, SPOKES);
    submit(0, fan, &batch, 1);
    assert_as_expected(0);
}

static void huge_empty_and_undefined_quads_do_no_harm(void **state) {
    start(state);
    clear(0, 0xff0000ff);
    rkn_render_quad white = {.width = 1, .height = 1, .color = RKN_WHITE},
                    quads[5] = {white, white, white, white, white};
    set_corners(&quads[0], (point){10, 10}, (point){20, 20}, (point){5, 5});
    set_corners(&quads[1], (point){(double)NAN, 10}, (point){20, 0}, (point){0, 20});
    set_corners(&quads[2], (point){10, 10}, (point){(double)INFINITY, 0}, (point){0, 20});
    set_corners(&quads[3], (point){1e9, 1e9}, (point){1e3, 0}, (point){0, 1e3});
    set_corners(&quads[4], (point){-1e5, -1e5}, (point){2e5, 0}, (point){0, 1e5 + 20});
    rkn_render_batch batch = batch_of(0, 5);
    submit(0, quads, &batch, 1);
    for (int i = 0; i < 20 * WIDTH; i++) expected[i / WIDTH][i % WIDTH] = 0xffffffff;
    assert_as_expected(0);
}

static void targets_start_clear_keep_their_pixels_and_can_be_drawn(void **state) {
    start(state);
    uint32_t target = rkn_render_image_create(&(rkn_render_image_desc){WIDTH, HEIGHT, 1, true});
    assert_as_expected(target);
    rkn_render_image_write(target, 0, (rkn_render_area){3, 5, 7, 9}, sheet[1][0], SHEET);
    for (int y = 0; y < 9; y++) memcpy(&expected[5 + y][3], sheet[1][y], 7 * sizeof(uint32_t));
    for (int round = 0; round < 20; round++) {
        rkn_render_quad quad = upright_quad();
        rkn_render_batch batch = batch_of(0, 1);
        check(target, &quad, &batch, 1);
    }

    rkn_render_draw(&(rkn_render_pass){.clear = true});
    rkn_render_quad copy = {0, 0, WIDTH, 0, 0, HEIGHT, 0, 0, WIDTH, HEIGHT, RKN_WHITE, 0, 0};
    rkn_render_batch batch = batch_of(0, 1);
    batch.image = target;
    submit(0, &copy, &batch, 1);
    rkn_render_present();
    assert_as_expected(0);
    rkn_render_image_destroy(target);
}

static void it_says_what_it_can_do_and_reads_only_inside_a_target(void **state) {
    start(state);
    rkn_render_info info;
    rkn_render_read_info(&info);
    assert_string_equal(info.name, strchr(*state, '=') + 1);
    assert_in_range(info.max_size, 2048, 32768);
    assert_true(info.max_pages >= 1 && *info.device);

    uint32_t shader = rkn_render_shader_create("a.glsl", "vec4 shade(vec2 uv, vec4 tint) { return tint; }");
    assert_int_equal(shader != 0, (info.abilities & RKN_RENDER_CAN_SHADE) != 0);

    clear(0, 0xff123456);
    uint32_t pixels[2][3] = {{0}};
    assert_true(rkn_render_image_read(0, (rkn_render_area){WIDTH - 2, HEIGHT - 2, 2, 2}, pixels[0], 3));
    assert_memory_equal(pixels, ((uint32_t[]){0xff123456, 0xff123456, 0, 0xff123456, 0xff123456, 0}),
                        sizeof pixels);
    assert_false(rkn_render_image_read(0, (rkn_render_area){WIDTH - 1, 0, 2, 1}, pixels[0], 3));
    assert_false(rkn_render_image_read(0, (rkn_render_area){0, -1, 1, 1}, pixels[0], 3));
}

TESTS(ON_GL_AND_SOFT(quads_are_covered_sampled_and_blended_by_the_rules),
      ON_GL_AND_SOFT(batches_have_their_own_view_clip_and_order),
      ON_GL_AND_SOFT(buffers_are_drawn_in_their_turn_and_outlast_their_quads),
      ON_GL_AND_SOFT(triangles_that_share_edges_cover_each_pixel_once),
      ON_GL_AND_SOFT(huge_empty_and_undefined_quads_do_no_harm),
      ON_GL_AND_SOFT(targets_start_clear_keep_their_pixels_and_can_be_drawn),
      ON_GL_AND_SOFT(it_says_what_it_can_do_and_reads_only_inside_a_target),
      ON(null, it_says_what_it_can_do_and_reads_only_inside_a_target))
