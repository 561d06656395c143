// The panels that are tables: Memory, Assets and Modules.
#include "state.h"

#include <rekindle/asset_loader.h>
#include <rekindle/loader.h>
#include <rekindle/world.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_WIDTH = 68, COUNT_WIDTH = 58, TALL_ROW = 38 };

// Memory

typedef rkn_memory_stats memory_row;

static int by_size(const void *a, const void *b) {
    const memory_row *first = a, *second = b;
    if (first->live_bytes != second->live_bytes) return first->live_bytes < second->live_bytes ? 1 : -1;
    return strcmp(first->name, second->name);
}

// What it takes, as a bar behind its name.
static void paint_share(rkn_rect row, const memory_row *item, size_t largest, rkn_color color) {
    rkn_rect bar = inset(row, 0, 2);
    bar.w = fmaxf(bar.w * (float)item->live_bytes / (float)(largest ? largest : 1), 2);
    paint_round(bar, 3, rkn_color_fade(color, 0.22F));
    paint_text(inset(row, 6, 0), FONT_BODY, COLOR_TEXT, item->name);
}

static void show_tags(gui_list *list) {
    size_t count = 0;
    for (memory_row tag; rkn_memory_read_stats((rkn_tag){(uint32_t)count + 1}, &tag);) count++;
    memory_row *tags = rkn_frame_alloc(count * sizeof *tags);
    if (!tags) return;
    for (size_t i = 0; i < count; i++) rkn_memory_read_stats((rkn_tag){(uint32_t)i + 1}, &tags[i]);
    qsort(tags, count, sizeof *tags, by_size);

    rkn_rect heading = list_heading(list, "HEAP BY TAG");
    paint_text_right(cut_right(&heading, COUNT_WIDTH), FONT_SMALL, COLOR_DIM, "a frame");
    paint_text_right(cut_right(&heading, SIZE_WIDTH), FONT_SMALL, COLOR_DIM, "peak");
    paint_text_right(heading, FONT_SMALL, COLOR_DIM, "live");
    for (const memory_row *tag = tags; tag < tags + count; tag++) {
        if (tag->peak_bytes == 0) continue;
        rkn_rect row = list_row(list, ROW);
        gui_tooltip(gui_hovers(row),
                    rkn_text_format("%zu allocations; %s", tag->live_count,
                                    tag->budget_bytes
                                        ? rkn_text_format("a budget of %s", bytes_text(tag->budget_bytes))
                                        : "no budget"));
        paint_text_right(cut_right(&row, COUNT_WIDTH), FONT_CODE, tag->frame_count ? COLOR_YELLOW : COLOR_DIM,
                         tag->frame_count ? bytes_text(tag->frame_bytes) : "–");
        paint_text_right(cut_right(&row, SIZE_WIDTH), FONT_CODE, COLOR_DIM, bytes_text(tag->peak_bytes));
        paint_text_right(cut_right(&row, SIZE_WIDTH), FONT_CODE, COLOR_TEXT, bytes_text(tag->live_bytes));
        bool is_tight = tag->budget_bytes && tag->live_bytes > tag->budget_bytes / 10 * 9;
        paint_share(row, tag, tags->live_bytes, is_tight ? COLOR_RED : COLOR_BLUE);
    }
}

void memory_panel(gui_list *list) {
    size_t count = 0, world_bytes = 0;
    while (rkn_world_block_at(count)) count++;
    memory_row heap, *blocks = rkn_frame_alloc(count * sizeof *blocks);
    if (!blocks || !rkn_memory_read_stats((rkn_tag){0}, &heap)) return;
    for (size_t i = 0; i < count; i++) {
        const rkn_block *block = rkn_world_block_at(i);
        blocks[i] = (memory_row){.name = block->name, .live_bytes = block->count * block->stride};
        world_bytes += blocks[i].live_bytes;
    }
    qsort(blocks, count, sizeof *blocks, by_size);

    const figure figures[] = {{"heap", bytes_text(heap.live_bytes)},
                              {"world", bytes_text(world_bytes)},
                              {"history", bytes_text(debug->time.memory_bytes)}};
    list_figures(list, figures, RKN_COUNT(figures));
    show_tags(list);
    list_heading(list, "WORLD BY BLOCK");
    for (const memory_row *block = blocks; block < blocks + count && block->live_bytes; block++) {
        rkn_rect row = list_row(list, ROW);
        paint_text_right(cut_right(&row, SIZE_WIDTH), FONT_CODE, COLOR_TEXT, bytes_text(block->live_bytes));
        paint_share(row, block, blocks->live_bytes, COLOR_PURPLE);
    }
}

// Assets

static const struct {
    const char *heading;
    rkn_color color;
} standings[] = {
    [RKN_ASSET_UNLOADED] = {"NOT IN MEMORY", COLOR_DIM},
    [RKN_ASSET_LOADING] = {"IN FLIGHT", COLOR_YELLOW},
    [RKN_ASSET_READY] = {"READY", COLOR_GREEN},
    [RKN_ASSET_FAILED] = {"FAILED", COLOR_RED},
};

// One whose reload failed is still ready, but it is the failure that needs attention.
static rkn_asset_state standing_of(const rkn_asset_info *asset) {
    return asset->in_flight ? RKN_ASSET_LOADING
           : *asset->error  ? RKN_ASSET_FAILED
                            : (rkn_asset_state)asset->state;
}

static void show_asset(rkn_rect row, const rkn_asset_info *asset) {
    const char *holders = *asset->holders ? rkn_text_format("held by %s", asset->holders) : "not held";
    const char *detail = *asset->error ? asset->error : rkn_text_format("%s · %s", asset->kind, holders);
    if (gui_hovers(row)) paint_round(inset(row, -5, 0), 5, COLOR_FAINT);
    gui_tooltip(gui_hovers(row), rkn_text_format("%s\n%s", asset->path, detail));
    row = inset(row, 0, 2);
    rkn_rect lamp = cut_left(&row, 16), top = cut_top(&row, 18);
    paint_dot(rkn_vec2(lamp.x + 4, middle_of(top).y), 3.5F, standings[standing_of(asset)].color);
    if (asset->bytes)
        paint_text_right(cut_right(&top, SIZE_WIDTH), FONT_CODE, COLOR_TEXT, bytes_text(asset->bytes));
    paint_text(top, FONT_BODY, COLOR_TEXT, asset->path + (strncmp(asset->path, "asset:/", 7) == 0 ? 7 : 0));
    paint_text_right(cut_right(&row, SIZE_WIDTH), FONT_SMALL, COLOR_DIM,
                     rkn_text_format("%.1f ms", (double)asset->seconds * 1000));
    paint_text(row, FONT_SMALL, *asset->error ? COLOR_RED : COLOR_DIM, detail);
}

void assets_panel(gui_list *list) {
    static const rkn_asset_state order[] = {RKN_ASSET_LOADING, RKN_ASSET_FAILED, RKN_ASSET_READY,
                                            RKN_ASSET_UNLOADED};
    rkn_asset_stats stats;
    rkn_asset_read_stats(&stats);
    const figure figures[] = {{"in memory", number_text(stats.in_memory)},
                              {"size", bytes_text(stats.bytes)},
                              {"in flight", number_text(stats.in_flight)},
                              {"failed loads", number_text((double)stats.failed)}};
    list_figures(list, figures, RKN_COUNT(figures));
    size_t total = 0;
    for (size_t group = 0; group < RKN_COUNT(order); group++) {
        size_t count = 0;
        rkn_asset_info asset;
        for (size_t i = 0; rkn_asset_info_at(i, &asset); i++) {
            if (standing_of(&asset) != order[group]) continue;
            if (count++ == 0) list_heading(list, standings[order[group]].heading);
            rkn_rect row = list_row(list, TALL_ROW);
            if (list_shows(list, row)) show_asset(row, &asset);
        }
        total += count;
    }
    list_row(list, 6);
    if (total == 0) list_note(list, "The game has not asked for any asset.");
}

// Modules

static const char *interfaces_of(const rkn_loaded *code) {
    const char *text = "";
    for (const rkn_link *table = code->module->provides; table && table->id; table++)
        text = rkn_text_format("%s%s%s.%u", text, *text ? "  " : "",
                               table->id + (strncmp(table->id, "rkn.", 4) == 0 ? 4 : 0), table->minor);
    return *text        ? text
           : code->game ? rkn_text_format("version %llu", (unsigned long long)code->game->version)
                        : "–";
}

void modules_panel(gui_list *list) {
    size_t count = 0;
    while (rkn_loader_running_at(count)) count++;
    const figure figures[] = {{"Rekindle", RKN_VERSION},
                              {"module ABI", number_text(RKN_ABI)},
                              {"running", number_text((double)count)}};
    list_figures(list, figures, RKN_COUNT(figures));
    paint_text_right(list_heading(list, "IN START ORDER"), FONT_SMALL, COLOR_DIM, "build");
    for (size_t i = 0; i < count; i++) {
        const rkn_loaded *code = rkn_loader_running_at(i);
        const char *interfaces = interfaces_of(code);
        float width = list->rest.w - 90 - SIZE_WIDTH;
        rkn_rect row = list_row(list, fmaxf(ROW, ceilf(paragraph_height(FONT_SMALL, interfaces, width)) + 7));
        if (i % 2 == 0) paint_round(inset(row, -5, 0), 4, COLOR_FAINT);
        gui_tooltip(gui_hovers(row), code->path);
        rkn_rect line = cut_top(&row, ROW);
        paint_text(cut_left(&line, 90), FONT_BODY, code->game ? COLOR_ACCENT : COLOR_TEXT,
                   code->module->name);
        paint_text_right(cut_right(&line, SIZE_WIDTH), FONT_CODE, COLOR_DIM,
                         rkn_text_format("%.7s", code->build_id ? code->build_id : ""));
        paint_paragraph(inset(line, 0, 4), FONT_SMALL, COLOR_SOFT, interfaces);
    }
}
