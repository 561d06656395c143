// stb_truetype is compiled in here rather than linked, so that it takes its memory from an arena, cannot
// abort, and can be told where a CFF table ends.
#include <rekindle/log.h>
#include <rekindle/memory.h>
#include <setjmp.h>
#include <string.h>

typedef struct {
    rkn_arena *arena;
    jmp_buf out_of_memory; // stb_truetype does not check all of its allocations.
} workspace;

static void *take(workspace *work, size_t size) {
    enum { SLACK = 16 }; // It reads one vertex too far after a contour of a single control point.
    uint8_t *memory = rkn_arena_alloc(work->arena, size + SLACK);
    if (!memory) longjmp(work->out_of_memory, 1);
    memset(memory + size, 0, SLACK);
    return memory;
}

#define STBTT_malloc(size, work) take(work, size)
#define STBTT_free(memory, work) ((void)(memory), (void)(work))
#define STBTT_assert(condition) ((void)0)
#define STB_TRUETYPE_IMPLEMENTATION
#ifdef __clang__ // Its empty buffers are null, and it adds 0 to them. Reads are still checked.
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include "outline.h"
#ifdef __clang__
#pragma clang attribute pop
#endif

enum { CHARSTRINGS = 17, FONT_DICTS = 0x100 | 36, FONT_SELECT = 0x100 | 37 };

static stbtt__buf index_under(stbtt__buf cff, stbtt__buf dict, int key) {
    stbtt_uint32 offset = 0;
    stbtt__dict_get_ints(&dict, key, 1, &offset);
    stbtt__buf_seek(&cff, offset ? (int)offset : cff.size);
    return stbtt__cff_get_index(&cff);
}

static void describe_cff(span table, stbtt_fontinfo *info) {
    stbtt__buf cff = info->cff = stbtt__new_buf(table.data, table.size);
    stbtt__buf_seek(&cff, (int)span_u8(table, 2));
    stbtt__cff_get_index(&cff); // Names.
    stbtt__buf top = stbtt__cff_index_get(stbtt__cff_get_index(&cff), 0);
    stbtt__cff_get_index(&cff); // Strings.
    info->gsubrs = stbtt__cff_get_index(&cff);
    info->subrs = stbtt__get_subrs(cff, top);
    info->charstrings = index_under(cff, top, CHARSTRINGS);
    info->fontdicts = index_under(cff, top, FONT_DICTS);
    stbtt_uint32 select = 0;
    stbtt__dict_get_ints(&top, FONT_SELECT, 1, &select);
    if (select && select < table.size)
        info->fdselect = stbtt__buf_range(&cff, (int)select, cff.size - (int)select);
}

// In place of stbtt_InitFont(), which would read the tables again, unchecked.
static stbtt_fontinfo describe(const typeface *face) {
    stbtt_fontinfo info = {.data = (unsigned char *)face->file.data, .numGlyphs = (int)face->glyph_count};
    if (face->outlines == OUTLINES_CFF) {
        describe_cff(face->cff, &info);
    } else {
        info.loca = (int)(face->loca.data - face->file.data);
        info.glyf = (int)(face->glyf.data - face->file.data);
        info.indexToLocFormat = face->long_offsets;
    }
    return info;
}

bool outline_read(const typeface *face, uint32_t glyph, rkn_arena *arena, outline *shape) {
    workspace work = {.arena = arena};
    if (setjmp(work.out_of_memory)) return false;
    stbtt_fontinfo info = describe(face);
    info.userdata = &work;
    shape->count = stbtt_GetGlyphShape(&info, (int)glyph, &shape->vertices);
    if (shape->count && shape->vertices[0].type != STBTT_vmove) shape->count = 0;
    return true;
}

bool outline_fill(outline shape, float scale, vec2s origin, stbtt__bitmap *bitmap, rkn_arena *arena) {
    workspace work = {.arena = arena};
    if (setjmp(work.out_of_memory)) return false;
    const float flatness = 0.1F; // In pixels.
    stbtt_Rasterize(bitmap, flatness, shape.vertices, shape.count, scale, scale, origin.x, origin.y, 0, 0, 1,
                    &work);
    return true;
}

int32_t outline_top(const typeface *face, uint32_t glyph) {
    stbtt_fontinfo info = describe(face);
    int top = 0;
    stbtt_GetGlyphBox(&info, (int)glyph, NULL, NULL, NULL, &top);
    return top;
}

// A CFF glyph is a program. stb_truetype keeps it in bounds but not in time, and subroutines that each call
// the next many times would run for years. So each is first followed here, without drawing, under a limit.

enum { MAX_STEPS = 20000, MAX_CALL_DEPTH = 10 };
enum {
    H_STEM = 1,
    V_STEM = 3,
    CALL_LOCAL = 10,
    RETURN = 11,
    ESCAPE = 12,
    END = 14,
    H_STEM_HM = 18,
    HINT_MASK = 19,
    COUNTER_MASK = 20,
    V_STEM_HM = 23,
    SHORT_NUMBER = 28,
    CALL_GLOBAL = 29,
    FIRST_NUMBER = 32,
    FIXED_NUMBER = 255,
    V_MOVE = 4,
    R_MOVE = 21,
    H_MOVE = 22,
    STACK_SIZE = 48,
};

typedef struct {
    stbtt__buf code, callers[MAX_CALL_DEPTH], local_subroutines, global_subroutines;
    int stack[STACK_SIZE];
    int operands, depth, stems;
    bool past_hints;
} dry_run;

static bool push_number(dry_run *run, int first_byte) {
    if (run->operands == STACK_SIZE) return false;
    if (first_byte != FIXED_NUMBER) stbtt__buf_skip(&run->code, -1);
    run->stack[run->operands++] = first_byte == FIXED_NUMBER
                                      ? (int)((float)(int32_t)stbtt__buf_get32(&run->code) / 65536)
                                      : (int16_t)stbtt__cff_int(&run->code);
    return true;
}

static bool run_operator(dry_run *run, int code) {
    switch (code) {
    case CALL_LOCAL:
    case CALL_GLOBAL:
        if (!run->operands || run->depth == MAX_CALL_DEPTH) return false;
        run->callers[run->depth++] = run->code;
        run->code = stbtt__get_subr(code == CALL_LOCAL ? run->local_subroutines : run->global_subroutines,
                                    run->stack[--run->operands]);
        return true;
    case RETURN:
        if (!run->depth) return false;
        run->code = run->callers[--run->depth];
        return true;
    case HINT_MASK:
    case COUNTER_MASK:
        if (!run->past_hints) run->stems += run->operands / 2;
        run->past_hints = true;
        stbtt__buf_skip(&run->code, (run->stems + 7) / 8);
        break;
    case H_STEM:
    case V_STEM:
    case H_STEM_HM:
    case V_STEM_HM: run->stems += run->operands / 2; break;
    case R_MOVE:
    case H_MOVE:
    case V_MOVE: run->past_hints = true; break;
    case ESCAPE: stbtt__buf_skip(&run->code, 1); break;
    default: break;
    }
    run->operands = 0;
    return true;
}

static bool glyph_ends(const stbtt_fontinfo *info, int glyph) {
    dry_run run = {.code = stbtt__cff_index_get(info->charstrings, glyph),
                   .local_subroutines =
                       info->fdselect.size ? stbtt__cid_get_glyph_subrs(info, glyph) : info->subrs,
                   .global_subroutines = info->gsubrs};
    for (int step = 0; step < MAX_STEPS && run.code.cursor < run.code.size; step++) {
        int code = stbtt__buf_get8(&run.code);
        if (code == END) return true;
        if (!(code >= FIRST_NUMBER || code == SHORT_NUMBER ? push_number(&run, code)
                                                           : run_operator(&run, code)))
            return false;
    }
    return false;
}

bool outline_check_cff(const typeface *face) {
    stbtt_fontinfo info = describe(face);
    if (stbtt__cff_index_count(&info.charstrings) < info.numGlyphs)
        return rkn_fail("its \"CFF \" table is too short for its glyphs");
    for (int glyph = 0; glyph < info.numGlyphs; glyph++)
        if (!glyph_ends(&info, glyph)) return rkn_fail("glyph %d is damaged or too complex", glyph);
    return true;
}
