#!/usr/bin/env python3
"""Writes ../assets/dungeon.ldtk, a whole LDtk 1.5 project, from the plans below."""

import json
import random
import uuid
import zlib
from pathlib import Path

# Each level has a title, a plan, and for each guard the cells of its round.
#   # wall   t torch   b banner   ^ spikes   = carpet   o barrel   I pillar
#   @ start   > stairs   $ coin   g s keys   G S doors   C crown
LEVELS = {
    "Cellar": ("The Cellar", """
        ##########################
        ###t###t#######t#b#b#t####
        #oo.......###o..........o#
        #o........###..$..>..$...#
        #....@....###.....=......#
        #####.############=#######
        ##t##.##t###b###t#G#t#####
        #........................#
        #.$....I...I...I.....I.$.#
        #........................#
        #o......................o#
        ########.#######.#########
        #####t##.##t#t##.##t######
        ###o.......^.^......o#####
        ###.$.......g.....$.o#####
        ###oo......^.^.......#####
        ##########################""", [[(20, 9), (4, 9)]]),
    "Barracks": ("The Barracks", """
        ##############################
        ##t###t#####t#b#b#t#####t##t##
        #.......##o.........o##..$..o#
        #..@....##..I.....I..##..>...#
        #....................##..=...#
        #o....$.##.....$.....####=####
        ###.######..I.....I..##t#G#t##
        #t#.#t####...................#
        #......o##o..........##.....$#
        #.^^.^^.#######.##############
        #.^$..^.###t###S###t####t#t###
        #.^.s.^.##o..............^..o#
        #.^^^^^.##...I...I...I.....g.#
        #$.....o##$..............^..o#
        ##############################""", [[(11, 2), (19, 2), (19, 8), (11, 8)], [(23, 11), (11, 11), (11, 13), (23, 13)]]),
    "Vault": ("The Vault", """
        ###########################
        #########t#b#t#b#t#########
        #########$.......$#########
        #########.I..C..I.#########
        #########$...=...$#########
        #############=#############
        ##t##t####b#tGt#b####t##t##
        #o.....##....=....##.....o#
        #.s....##.I..=..I.##.^.g.^#
        #...I..##....=....##.^^.^^#
        #............=....##......#
        #...I..##.I..=..I.####.####
        #$.....##....=....##t#S#t##
        #o....$##....=...........$#
        #########o...@...o##o....o#
        ###########################""", [[(9, 7), (17, 7)], [(17, 12), (17, 9), (9, 9), (9, 12)],
                                         [(3, 8), (6, 8), (6, 12), (3, 12)]]),
}

CELL, WALL, SPIKES = 16, 1, 2
CARPET, STAIRS, FACE, TOP, NORTH, WEST, SHADOW, SPIKE, BANNER, MOSS, BONES = range(6, 17)
LEGEND = {"@": ("Start", {}), ">": ("Stairs", {}), "$": ("Coin", {}), "C": ("Crown", {}), "t": ("Torch", {}),
          "o": ("Barrel", {}), "I": ("Pillar", {}), "g": ("Key", {"metal": "Gold"}), "s": ("Key", {"metal": "Silver"}),
          "G": ("Door", {"metal": "Gold"}), "S": ("Door", {"metal": "Silver"})}
ENTITIES = {"Start": ("#63D7A0", []), "Stairs": ("#8B9BB4", []), "Coin": ("#FEE761", []), "Crown": ("#FEAE34", []),
            "Torch": ("#F77622", []), "Barrel": ("#A0603F", []), "Pillar": ("#C0CBDC", []), "Key": ("#FEAE34", ["metal"]),
            "Door": ("#733E39", ["metal"]), "Guard": ("#D63B48", ["patrol", "speed"])}
LAYERS = {"Things": "Entities", "Decor": "Tiles", "Walls": "IntGrid", "Floor": "Tiles"}

# The auto-layer's rules, topmost first: a tile, a pattern of three rows, whether it is mirrored too, and whether it
# ends the search. # is a wall, - is not one, and ^ is spikes.
RULES = [(FACE, "... .#. .-.", False, True), (NORTH, ".-. .#. ...", False, False), (WEST, "... -#. ...", True, False),
         (WEST, "... ##. -..", True, False), (TOP, "... .#. ...", False, True), (SHADOW, ".#. .-. ...", False, False),
         (SPIKE, "... .^. ...", False, True)]

UIDS = {}


def uid(*name):
    return UIDS.setdefault(name, len(UIDS) + 1)


def iid(*name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(name)))


def nulls(names):
    return dict.fromkeys(names.split())


def empty(names):
    return {name: [] for name in names.split()}


def zeros(names):
    return dict.fromkeys(names.split(), 0)


def flags(on, off):
    return dict.fromkeys(on.split(), True) | dict.fromkeys(off.split(), False)


def pattern(rows):
    return [{".": 0, "#": WALL, "-": -WALL, "^": SPIKES}[letter] for letter in rows.replace(" ", "")]


FIELDS = {"metal": ("LocalEnum.Metal", f"F_Enum({uid('Metal')})"), "patrol": ("Array<Point>", "F_Point"),
          "speed": ("Float", "F_Float"), "title": ("String", "F_String")}


def define_field(owner, name):
    return {"identifier": name, "uid": uid(owner, name), "__type": FIELDS[name][0], "type": FIELDS[name][1],
            "isArray": name == "patrol", "editorDisplayMode": "PointPathLoop" if name == "patrol" else "ValueOnly",
            "editorDisplayScale": 1, "editorDisplayPos": "Above", "editorLinkStyle": "StraightArrow",
            "allowedRefs": "OnlySame", "allowedRefTags": [],
            **flags("editorAlwaysShow editorShowInWorld editorCutLongValues autoChainRef allowOutOfLevelRef",
                    "canBeNull useForSmartColor exportToToc searchable symmetricalRef"),
            **nulls("doc arrayMinLength arrayMaxLength editorDisplayColor editorTextSuffix editorTextPrefix min max regex "
                    "acceptFileTypes defaultOverride textLanguageMode allowedRefsEntityUid tilesetUid")}


def define_entity(name):
    return {"identifier": name, "uid": uid(name), "width": CELL, "height": CELL, "color": ENTITIES[name][0],
            "pivotX": 0.5, "pivotY": 0.5, "tileOpacity": 1, "fillOpacity": 0.6, "lineOpacity": 1, "maxCount": 0,
            "renderMode": "Rectangle", "tileRenderMode": "FitInside", "limitScope": "PerLevel",
            "limitBehavior": "MoveLastOne", "fieldDefs": [define_field(name, field) for field in ENTITIES[name][1]],
            **flags("showName", "exportToToc allowOutOfBounds resizableX resizableY keepAspectRatio hollow"),
            **nulls("doc minWidth maxWidth minHeight maxHeight tilesetId tileRect uiTileRect"),
            **empty("tags nineSliceBorders")}


def define_rule(number, rows, mirrored, last):
    return {"uid": uid(rows), "size": 3, "tileRectsIds": [[number]], "pattern": pattern(rows), "flipX": mirrored,
            "breakOnMatch": last, "outOfBoundsValue": WALL, "alpha": 1, "chance": 1, "xModulo": 1, "yModulo": 1,
            "checker": "None", "tileMode": "Single", "perlinSeed": 1, "perlinScale": 0.2, "perlinOctaves": 2,
            **flags("active", "flipY invalidated perlinActive"),
            **zeros("xOffset yOffset tileXOffset tileYOffset tileRandomXMin tileRandomXMax tileRandomYMin "
                    "tileRandomYMax pivotX pivotY")}


def define_layer(name):
    kind = LAYERS[name]
    layer = {"__type": kind, "identifier": name, "type": kind, "uid": uid(name), "gridSize": CELL, "displayOpacity": 1,
             "inactiveOpacity": 1, "tilesetDefUid": None if kind == "Entities" else uid("Tiles"),
             **flags("canSelectWhenInactive renderInWorldView parallaxScaling",
                     "hideInList hideFieldsWhenInactive useAsyncRender"),
             **zeros("guideGridWid guideGridHei pxOffsetX pxOffsetY parallaxFactorX parallaxFactorY tilePivotX tilePivotY"),
             **nulls("doc uiColor autoTilesKilledByOtherLayerUid autoSourceLayerDefUid biomeFieldUid"),
             **empty("requiredTags excludedTags uiFilterTags intGridValues intGridValuesGroups autoRuleGroups")}
    if kind == "IntGrid":
        layer["intGridValues"] = [{"value": value, "identifier": label, "color": color, "tile": None, "groupUid": 0}
                                  for value, label, color in ((WALL, "wall", "#66759B"), (SPIKES, "spikes", "#D63B48"))]
        layer["autoRuleGroups"] = [{"uid": uid("Masonry"), "name": "Masonry", "requiredBiomeValues": [],
                                    "biomeRequirementMode": 0, "rules": [define_rule(*rule) for rule in RULES],
                                    **flags("active", "isOptional usesWizard"), **nulls("color icon")}]
    return layer


def field(owner, name, value):
    edited = [{"id": "V_Float" if name == "speed" else "V_String", "params": [value]}]
    if name == "patrol":
        edited = [{"id": "V_String", "params": [f"{x},{y}"]} for x, y in value]
        value = [{"cx": x, "cy": y} for x, y in value]
    return {"__identifier": name, "__type": FIELDS[name][0], "__value": value, "__tile": None, "defUid": uid(owner, name),
            "realEditorValues": edited}


def entity(level, cell, name, fields):
    return {"__identifier": name, "__grid": cell, "__pivot": [0.5, 0.5], "__tags": [], "__tile": None,
            "__smartColor": ENTITIES[name][0], "iid": iid(level, name, cell), "width": CELL, "height": CELL,
            "defUid": uid(name), "px": [at * CELL + CELL // 2 for at in cell],
            "fieldInstances": [field(name, *item) for item in fields.items()]}


def tile(cell, number, source, flip=0):
    return {"px": [at * CELL for at in cell], "src": [number % 8 * CELL, number // 8 * CELL], "f": flip, "t": number,
            "d": source, "a": 1}


def run_rules(values):
    """The tiles that the editor would make, from the back."""
    tiles = []
    for index, (x, y) in enumerate(values):
        for number, rows, mirrored, last in RULES:
            flips = [flip for flip in range(1 + mirrored) if all(
                want == 0 or (values.get((x + (at % 3 - 1) * (1 - 2 * flip), y + at // 3 - 1), WALL) == abs(want))
                == (want > 0) for at, want in enumerate(pattern(rows)))]
            tiles += [tile((x, y), number, [uid(rows), index], flip) for flip in flips]
            if flips and last:
                break
    return tiles[::-1]


def make_level(name, title, drawing, rounds):
    rows, chance = drawing.split(), random.Random(zlib.crc32(name.encode()))
    plan = {(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row)}
    assert len(plan) == len(rows) * len(rows[0]), f"the rows of {name} differ in length"
    values = {cell: WALL if letter in "#tb" else SPIKES if letter == "^" else 0 for cell, letter in plan.items()}
    floor, decor = [], []
    for index, (cell, letter) in enumerate(plan.items()):
        if values[cell] != WALL:
            floor.append(tile(cell, chance.randrange(6), [index]))
        litter = chance.choice((MOSS, MOSS, BONES)) if letter == "." and chance.random() < 0.08 else None
        if number := {"=": CARPET, "G": CARPET, "C": CARPET, ">": STAIRS, "b": BANNER}.get(letter, litter):
            decor.append(tile(cell, number, [index]))
    things = [entity(name, cell, *LEGEND[letter]) for cell, letter in plan.items() if letter in LEGEND]
    things += [entity(name, cells[0], "Guard", {"patrol": cells[1:], "speed": 30}) for cells in rounds]
    contents = {"Things": {"entityInstances": things}, "Decor": {"gridTiles": decor}, "Floor": {"gridTiles": floor},
                "Walls": {"intGridCsv": list(values.values()), "autoLayerTiles": run_rules(values)}}
    layers = [{"__identifier": layer, "__type": kind, "__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": CELL,
               "__opacity": 1, "__tilesetDefUid": None if kind == "Entities" else uid("Tiles"),
               "__tilesetRelPath": None if kind == "Entities" else "tiles.png", "iid": iid(name, layer),
               "levelId": uid(name), "layerDefUid": uid(layer), "visible": True, "seed": 1, "overrideTilesetUid": None,
               **zeros("__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY"),
               **empty("optionalRules intGridCsv autoLayerTiles gridTiles entityInstances"), **contents[layer]}
              for layer, kind in LAYERS.items()]
    return {"identifier": name, "iid": iid(name), "uid": uid(name), "worldX": -1, "worldY": -1, "worldDepth": 0,
            "pxWid": len(rows[0]) * CELL, "pxHei": len(rows) * CELL, "__bgColor": "#1D1B30", "__smartColor": "#8B9BB4",
            "useAutoIdentifier": False, "bgPivotX": 0.5, "bgPivotY": 0.5, "__neighbours": [],
            **nulls("bgColor bgRelPath bgPos __bgPos externalRelPath"),
            "fieldInstances": [field("Level", "title", title)], "layerInstances": layers}


def make_project():
    tileset = {"__cWid": 8, "__cHei": 3, "identifier": "Tiles", "uid": uid("Tiles"), "relPath": "tiles.png", "pxWid": 128,
               "pxHei": 48, "tileGridSize": CELL, **zeros("spacing padding"),
               **nulls("embedAtlas tagsSourceEnumUid cachedPixelData"), **empty("tags enumTags customData savedSelections")}
    metal = {"identifier": "Metal", "uid": uid("Metal"), "tags": [],
             "values": [{"id": name, "tileRect": None, "color": color}
                        for name, color in (("Gold", 0xFEAE34), ("Silver", 0x9CCBE8))],
             **nulls("iconTilesetUid externalRelPath externalFileChecksum")}
    definitions = {"layers": list(map(define_layer, LAYERS)), "entities": list(map(define_entity, ENTITIES)),
                   "tilesets": [tileset], "enums": [metal], "externalEnums": [],
                   "levelFields": [define_field("Level", "title")]}
    levels = [make_level(name, *level) for name, level in LEVELS.items()]
    return {"__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": "1.5.3"},
            "iid": iid("project"), "dummyWorldIid": iid("world"), "jsonVersion": "1.5.3", "appBuildId": 473702,
            "nextUid": len(UIDS) + 1, "identifierStyle": "Free", "worldLayout": "LinearVertical", "worldGridWidth": 256,
            "worldGridHeight": 256, "defaultLevelWidth": 320, "defaultLevelHeight": 192, "defaultPivotX": 0.5,
            "defaultPivotY": 0.5, "defaultGridSize": CELL, "defaultEntityWidth": CELL, "defaultEntityHeight": CELL,
            "bgColor": "#181425", "defaultLevelBgColor": "#1D1B30", "imageExportMode": "None", "backupLimit": 10,
            "levelNamePattern": "Level_%idx", "defs": definitions, "levels": levels,
            **flags("minifyJson exportLevelBg", "externalLevels exportTiled simplifiedExport backupOnSave"),
            **nulls("pngFilePattern backupRelPath tutorialDesc"), **empty("toc customCommands flags worlds")}


if __name__ == "__main__":
    path = Path(__file__).resolve().parent.parent / "assets" / "dungeon.ldtk"
    path.write_text(json.dumps(make_project(), separators=(",", ":")) + "\n")
