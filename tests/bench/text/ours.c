// Lines of text, a call for each.
#include "../gl/frames.h"
#include "../workloads/text.h"

static const bench_run *text_run;
static char (*lines)[BENCH_TEXT_LINES][BENCH_LINE_LENGTH + 1]; // For each frame.

static void draw_lines(void) {
    for (int copy = 0; copy < text_run->scale; copy++)
        for (int line = 0; line < BENCH_TEXT_LINES; line++)
            rkn_draw_text(.text = lines[text_run->index][line], .size = BENCH_FONT_SIZE,
                          .pos = rkn_vec2((float)bench_line_x(line), (float)bench_line_y(line)));
}

static void text(bench_run *run) {
    text_run = run;
    lines = bench_alloc(BENCH_TEXT_FRAMES + 1, sizeof *lines);
    for (int frame = 0; frame <= BENCH_TEXT_FRAMES; frame++)
        for (int line = 0; line < BENCH_TEXT_LINES; line++) bench_text_line(lines[frame][line], frame, line);
    bench_start_engine("gl");
    bench_time_frames(run, BENCH_TEXT_FRAMES, draw_lines);
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    run->check = stats.quads;
    engine_stop();
    free(lines);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"text", text}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
