import base64
import gzip
import json
import struct
import zlib

from PIL import Image

import support
import tiled_corpus

SOFT = ("--set", "modules.render=soft")
RED, GREEN, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 0, 0)
TILESET = '<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="../art/tiles.png"/></tileset>'

GAME = r"""
#include <rekindle.h>
#include <stdio.h>

typedef struct { rkn_entity level, hero; } game;

static void loaded(game *g, const rkn_level_loaded *event) {
    if (!event->again) rkn_add(g->hero = rkn_spawn(rkn_vec2(0, -8)), rkn_body, .box = {0, 0, 1, 1});
    rkn_log_info("level with %d rows", rkn_level_describe(g->level).rows);
}

static void init(game *g) {
    g->level = rkn_level_spawn(.map = rkn_tilemap_load("maps/map.tmx"), .solid = "ground");
    rkn_subscribe(rkn_level_loaded, loaded);
}

static void tick(game *g, float dt) {
    rkn_body *body = rkn_get(g->hero, rkn_body);
    if (body && body->on_ground && rkn_time_ticks() % 20 == 0)
        rkn_log_info("%zu bodies, standing at %.0f", rkn_count(rkn_body), rkn_get(g->hero, rkn_transform)->pos.y);
}

RKN_GAME(game, .init = init, .tick = tick);
"""


def tmx(data, width=2, height=1):
    return (f'<map width="{width}" height="{height}" tilewidth="1" tileheight="1">{TILESET}'
            f'<layer name="ground" width="{width}" height="{height}">{data}</layer></map>')


class Maps(support.Case):
    def write_tiles(self, folder):
        picture = Image.new("RGBA", (2, 1), RED)
        picture.putpixel((1, 0), GREEN)
        picture.save(self.write(f"{folder}/art/tiles.png", b""))

    def pixels(self, path):
        self.rekindle("view", path, "--screenshot", "out.png", *SOFT)
        return list(self.image("out.png").getdata())

    def test_every_encoding_gives_the_same_picture(self):
        self.write_tiles("Spël 游戏")
        cells = struct.pack("<2I", 2, 1)
        zstd = b"\x28\xb5\x2f\xfd\x20\x08" + struct.pack("<I", len(cells) << 3 | 1)[:3] + cells  # One raw block.
        forms = ['<data><tile gid="2"/><tile gid="1"/></data>', '<data encoding="csv">\r\n2,1\r\n</data>']
        for name, packed in (("", cells), ("zlib", zlib.compress(cells)), ("gzip", gzip.compress(cells)), ("zstd", zstd)):
            forms.append(f'<data encoding="base64" compression="{name}">\n {base64.b64encode(packed).decode()}\n</data>')
        for data in forms:
            with self.subTest(data):
                self.assertEqual(self.pixels(self.write("Spël 游戏/maps/Map.TMX", "\ufeff" + tmx(data))), [GREEN, RED])

    def test_a_sheet_is_cut_by_its_real_size(self):
        self.write_tiles(".")
        stale = tmx('<data encoding="csv">2,1</data>').replace('.png"', '.png" width="1" height="2"')
        self.assertEqual(self.pixels(self.write("maps/map.tmx", stale)), [GREEN, RED])

    def test_an_infinite_map_spans_its_painted_chunks(self):
        self.write_tiles(".")
        self.write("art/set.tsj", json.dumps({"image": "tiles.png", "tilewidth": 1, "tileheight": 1}))
        self.write("art/thing.tj", json.dumps({"object": {"gid": 8}, "tileset": {"firstgid": 7, "source": "set.tsj"}}))
        layers = [{"type": "tilelayer", "chunks": [{"x": -1, "y": -1, "width": 1, "height": 1, "data": [1]}]},
                  {"type": "objectgroup", "objects": [{"template": "../art/thing.tj", "x": -16, "y": -15}]}]
        path = self.write("maps/map.json", json.dumps({
            "infinite": True, "width": 9, "height": 9, "tilewidth": 1, "tileheight": 1, "layers": layers,
            "tilesets": [{"firstgid": 1, "source": "../art/set.tsj"}]}))
        self.assertEqual(self.pixels(path), [GREEN] + [CLEAR] * 254 + [RED])

    def test_saving_the_map_updates_the_running_game(self):
        self.write_tiles("assets")
        self.write("assets/maps/map.tmx", tmx('<data encoding="csv">1,1</data>'))
        game = self.start("run", self.compile(GAME), "--headless", "--set", "modules.render=null")
        game.wait_for("1 bodies, standing at -1")
        self.write("assets/maps/map.tmx", "<map")
        game.wait_for(r"map\.tmx:1: bad XML")
        game.wait_for("1 bodies, standing at -1")
        self.write("assets/maps/map.tmx", tmx('<data encoding="csv">0,0,0,0,1,1</data>', height=3))
        game.wait_for("level with 3 rows")
        game.wait_for("1 bodies, standing at 1")
        self.assertEqual(game.stop(), 0)

    @support.needs_corpus
    def test_small_maps_match_what_tiled_draws(self):
        for row in tiled_corpus.maps(large=False):
            with self.subTest(row["map"]):
                tiled_corpus.check(self, row)

    @support.needs_corpus
    def test_an_unsupported_orientation_is_named(self):
        done = self.rekindle("view", tiled_corpus.FOLDER / "rs-tiled/tiled_oblique.tmx", "--screenshot", "out.png", *SOFT)
        self.assertIn('the orientation "oblique" is not supported', done.stderr)

    @support.needs_corpus
    def test_ldtk_samples_match_their_tiles_pasted_in_order(self):
        for name in ("AutoLayers_1_basic", "Typical_2D_platformer_example", "Typical_TopDown_example"):
            path = support.CORPUS / "ldtk" / f"{name}.ldtk"
            level = json.loads(path.read_text())["levels"][0]
            expected = Image.new("RGBA", (level["pxWid"], level["pxHei"]))
            for layer in reversed(level["layerInstances"]):
                self.paste_layer(expected, layer, path.parent)
            wrong = sum(max(abs(a - b) for a, b in zip(ours, theirs)) > 3 and ours[3] + theirs[3] > 0
                        for ours, theirs in zip(self.pixels(path), expected.getdata()))
            self.assertEqual(wrong, 0, name)

    def paste_layer(self, picture, layer, folder):
        tiles, side = layer["gridTiles"] + layer["autoLayerTiles"], layer["__gridSize"]
        sheet = self.image(folder / layer["__tilesetRelPath"]) if tiles else None
        for tile in tiles:
            piece = sheet.crop((*tile["src"], tile["src"][0] + side, tile["src"][1] + side))
            for bit, flip in ((1, Image.FLIP_LEFT_RIGHT), (2, Image.FLIP_TOP_BOTTOM)):
                piece = piece.transpose(flip) if tile["f"] & bit else piece
            piece.putalpha(piece.getchannel("A").point(lambda alpha: round(alpha * tile["a"] * layer["__opacity"])))
            x, y = tile["px"][0] + layer["__pxTotalOffsetX"], tile["px"][1] + layer["__pxTotalOffsetY"]
            picture.alpha_composite(piece, (max(x, 0), max(y, 0)), (max(-x, 0), max(-y, 0)))
