// The cells of a Tiled layer, in every encoding and compression.
#include "tiled.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

// Cells arrive one at a time, along the rows of an area.
typedef struct {
    tiled_reader *tiled;
    const node *at;
    const map_layer *layer;
    cell_area area;
    size_t count, wanted;
} cell_sink;

rkn_tile tiled_tile_number(tiled_reader *self, const node *at) {
    double number = node_value(self->files, at, 0);
    if (number >= 0 && number <= UINT32_MAX) return (rkn_tile)number;
    return node_fail(self->files, at, "%.10g is no tile's number", number);
}

rkn_tile tiled_known_tile(tiled_reader *self, const node *at, rkn_tile tile) {
    uint32_t number = RKN_TILE_NUMBER(tile);
    if (number < self->map->tiles.count && self->map->tiles.items[number].color) return tile;
    if (number && !self->warned_of_missing_tile)
        rkn_log_warn("%s: tile %u is in no tileset; it and any others like it are left out", node_place(at),
                     number);
    self->warned_of_missing_tile |= number != 0;
    return 0;
}

static bool put(cell_sink *sink, rkn_tile tile) {
    size_t index = sink->count++, columns = (size_t)sink->area.columns;
    tile = tile && index < sink->wanted ? tiled_known_tile(sink->tiled, sink->at, tile) : 0;
    if (!tile) return true;
    uint32_t *cell =
        model_cell(sink->tiled->reader, sink->at, sink->layer, sink->area.x + (int32_t)(index % columns),
                   sink->area.y + (int32_t)(index / columns));
    if (cell) *cell = tile;
    return cell != NULL;
}

static void read_csv(cell_sink *sink, const char *text) {
    while (*(text += strspn(text, ", \t\r\n"))) {
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        if (end == text || number > UINT32_MAX) {
            node_fail(sink->tiled->files, sink->at, "cell %zu should be a tile's number, not \"%.*s\"",
                      sink->count + 1, (int)strcspn(text, ",\r\n") % 40, text);
            return;
        }
        if (!put(sink, (rkn_tile)number)) return;
        text = end;
    }
}

static bool decode_base64(const char *text, rkn_buffer *bytes) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {0};
    for (uint8_t i = 0; i < 64; i++) values[(uint8_t)alphabet[i]] = i + 1;
    char *out = rkn_buffer_extend(bytes, strlen(text));
    if (!out) return false;
    uint32_t bits = 0, held = 0;
    for (const char *at = text; *at; at++) {
        uint32_t value = values[(uint8_t)*at];
        if (!value && !strchr("= \t\r\n", *at))
            return rkn_fail("character %td of its data is not base64", at - text + 1);
        if (!value) continue;
        bits = bits << 6 | (value - 1);
        if ((held += 6) >= 8) *out++ = (char)(bits >> (held -= 8));
    }
    rkn_buffer_truncate(bytes, (size_t)(out - bytes->data));
    return true;
}

static bool inflate_into(rkn_buffer *packed, rkn_buffer *plain) {
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {.next_in = (Bytef *)packed->data,
                       .avail_in = (uInt)packed->size,
                       .next_out = (Bytef *)plain->data,
                       .avail_out = (uInt)plain->size};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) return rkn_fail("out of memory");
    int result = inflate(&stream, Z_FINISH);
    const char *why = stream.msg         ? stream.msg
                      : stream.avail_out ? "it is cut short"
                                         : "it is longer than the layer";
    rkn_buffer_truncate(plain, stream.total_out);
    inflateEnd(&stream);
    return result == Z_STREAM_END || rkn_fail("its compressed data is damaged: %s", why);
}

static bool decompress(const char *method, rkn_buffer *packed, size_t size, rkn_buffer *plain) {
    bool is_zstd = strcmp(method, "zstd") == 0;
    if (!is_zstd && strcmp(method, "zlib") != 0 && strcmp(method, "gzip") != 0)
        return rkn_fail("the compression \"%.20s\" is not supported; choose zlib, gzip, Zstandard or CSV",
                        method);
    if (!rkn_buffer_extend(plain, size)) return false;
    if (!is_zstd) return inflate_into(packed, plain);
    size_t made = ZSTD_decompress(plain->data, size, packed->data, packed->size);
    if (ZSTD_isError(made)) return rkn_fail("its compressed data is damaged: %s", ZSTD_getErrorName(made));
    rkn_buffer_truncate(plain, made);
    return true;
}

static void read_base64(cell_sink *sink, const char *text, const char *compression) {
    rkn_buffer packed = {0}, plain = {0};
    if (!decode_base64(text, &packed) ||
        (*compression && !decompress(compression, &packed, sink->wanted * 4, &plain)))
        node_fail(sink->tiled->files, sink->at, "%s", rkn_error());
    const rkn_buffer *cells = *compression ? &plain : &packed;
    for (size_t at = 0; at + 4 <= cells->size && !sink->tiled->files->failed; at += 4) {
        const uint8_t *bytes = (const uint8_t *)cells->data + at;
        put(sink, bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24);
    }
    rkn_buffer_free(&packed);
    rkn_buffer_free(&plain);
}

// `format` is the node that names the encoding.
static void read_area(tiled_reader *self, const node *format, const node *data, const map_layer *layer,
                      cell_area area) {
    cell_sink sink = {self, data, layer, area, .wanted = (size_t)area.columns * (size_t)area.rows};
    const char *encoding = node_text(format, "encoding", "");
    if (data->kind == NODE_ARRAY)
        for (const node *cell = data->first; cell; cell = cell->next)
            put(&sink, tiled_tile_number(self, cell));
    else if (strcmp(encoding, "base64") == 0)
        read_base64(&sink, data->text, node_text(format, "compression", ""));
    else if (strcmp(encoding, "csv") == 0)
        read_csv(&sink, data->text);
    else if (!*encoding)
        each_item (cell, data, "tile", "") put(&sink, tiled_tile_number(self, node_child(cell, "gid")));
    else
        node_fail(self->files, data, "the encoding \"%.20s\" is not supported; choose CSV or Base64",
                  encoding);
    if (sink.count != sink.wanted)
        node_fail(self->files, data, "the layer \"%s\" has %zu cells, but %dx%d makes %zu", layer->name,
                  sink.count, area.columns, area.rows, sink.wanted);
}

static cell_area area_of(tiled_reader *self, const node *from) {
    return (cell_area){node_int(self->files, from, "x", 0, -MAX_CELL_POSITION, MAX_CELL_POSITION),
                       node_int(self->files, from, "y", 0, -MAX_CELL_POSITION, MAX_CELL_POSITION),
                       node_int(self->files, from, "width", -1, 0, MAX_CELL_POSITION),
                       node_int(self->files, from, "height", -1, 0, MAX_CELL_POSITION)};
}

// Whatever size the file's chunks have, Tiled measures an infinite map in its own, which are ours.
static cell_area painted_chunks(const map_model *map, const map_layer *layer) {
    cell_area painted = {0}, stored = layer->chunks;
    for (int32_t y = stored.y; y < stored.y + stored.rows; y++)
        for (int32_t x = stored.x; x < stored.x + stored.columns; x++)
            if (model_chunk(map, layer, x, y))
                painted =
                    area_union(painted, (cell_area){x * CHUNK_SIDE, y * CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE});
    return painted;
}

void tiled_read_cells(tiled_reader *self, const node *from, map_layer *layer) {
    bool is_xml = from->kind == NODE_ELEMENT;
    const node *data = node_child(from, "data"), *format = is_xml ? data : from;
    if (!self->infinite) {
        cell_area area = area_of(self, from);
        if (!self->files->failed && model_store_cells(self->reader, from, layer, area) && data)
            read_area(self, format, data, layer, area);
        return;
    }
    cell_area whole = {0};
    int64_t claimed = 0;
    each_item (chunk, format, "chunk", "chunks") {
        cell_area area = area_of(self, chunk);
        whole = area_union(whole, area);
        if ((claimed += (int64_t)area.columns * area.rows) > MAX_LAYER_CELLS)
            node_fail(self->files, chunk, "the layer has more than %d cells", MAX_LAYER_CELLS);
    }
    if (self->files->failed || !model_store_cells(self->reader, from, layer, whole)) return;
    each_item (chunk, format, "chunk", "chunks") {
        const node *cells = is_xml ? chunk : node_child(chunk, "data");
        if (cells && !self->files->failed) read_area(self, format, cells, layer, area_of(self, chunk));
    }
    layer->cells = painted_chunks(self->map, layer);
}
