"""Characters and props, as PNG strips with Aseprite JSON."""

import json
import math

from pixels import Picture, art, asset, stand

HERO_TIPS = [art(text) for text in (
    "....O..... ....OO.... ...OOO.... ...OAOO.O. .O.OAAOOO. .OOOAAAOO.",
    ".....O.... .....O.... ....OOO... .O.OOAO... .OOOAAOO.. .OOAAAAOO.",
    "......O... .......... .....OO... ....OOO... ..OOOAOO.. .OOOAAAOO.",
    ".......... ...O...... ...OO..O.. ..OOOO.O.. ..OAAOOOO. .OOAAAAOO.",
)]
HERO_TRAILS = [art(text) for text in (
    ".......... O......... .OOO...... ..OOOO.... O.OOAOOO.. OOOAAAAOO.",
    ".......... ..O....... ..OO...... OO.OOO.... .OOOAAOO.. .OOAAAAOO.",
    "O......... .......... .OO.O..... .OOOOOO... ..OAAOOO.. OOOAAAAOO.",
)]
HERO_BODY = art("""
    OOAAAAAAOO
    OAAACCCAAO
    OAACCCCCCA
    OACCCCCCCA
    OACCCCCCCA
    OAACCCCCCA
    OOAACCCCAO
    .OOAAAAAO.
    ..OOOOOO..
""")
FACES = {
    "open": art("...... .k..k. .k..k. s....s"),
    "blink": art("...... ...... kk..kk s....s"),
    "up": art(".k..k. .k..k. s....s ......"),
    "gasp": art("...... .k..k. .k..k. ...... ..RR.."),
    "ouch": art("k....k .k..k. k....k ..RR.. ..RR.."),
}
WALKER = art("""
    ....rrrrrr....
    ..rrssWWsrrp..
    .rrsssWWrrrrp.
    rWWsrrrrrrWWrp
    rWWrrrrWrrWWpp
    prrrrrrrrrrppp
    .pppppppppppp.
    ...aaaaaaaa...
    ...aekWeekW...
    ...aekkeekk...
    ...aaeeeeee...
""")
WALKER_FLAT = art("...rrsWWsrr... .rWWssrrrrWWp. prrrrrrWrrrrpp .pppppppppppp. .aaekkeeekkea.")
BAT = art("r....r rr..rr rrrrrr rCrrCr rRrrRr rrrrrr pWppWp .pppp.")
BAT_WINGS = [(art("rr.... prrr.. pprrr. .ppprr .p.ppr ....pp"), 1),
             (art("..rrr. .rrprr rrpppr rp.ppp p...p."), 5),
             (art("....rr ..rrrr .rrppp .rppp. .rp.p. .r...."), 7)]
COINS = [art(text) for text in (
    "...A... ...A... ..ACA.. .ACCCA. ACCWCCA .ACCCO. ..ACO.. ...O... ...O...",
    "..A.. ..A.. .ACA. .ACA. ACWCO .ACO. .ACO. ..O.. ..O..",
    ".A. .A. .C. ACO AWO ACO .C. .O. .O.",
)]
LANTERN = art("""
    ....w....
    ...www...
    .wwaaaww.
    wwwwwwwww
    .bdddddb.
    .bdvdddb.
    .bdvdddb.
    .bdddddb.
    .bddkddb.
    .wwwwwww.
    ...bbb...
""")
BRAZIER = art("""
    a.....a........a.....a
    aw....aw......wa....wb
    aaaaaaaaaaaaaaaaaaaaww
    bwwwwwwwwwwwwwwwwwwbbb
    .wawwwwwwwwwwwwwwwwbb.
    ..wawwwwwwwwwwwwwbbb..
    ....bbwwwwwwwwbbbb....
    .......bbbbbbbb.......
""")
SIGN = art("""
    ......wb......
    aaaaaaaaaaaaaa
    awwwwwwwwwwwwb
    awCCCwCCwCCCwb
    awwwwwwwwwwwwb
    awCCwCCCCwwwwb
    awwwwwwwwwwwwb
    bbbbbbbbbbbbbb
    ......bb......
    ......wb......
    ......wb......
    ......wb......
""")


def hero(tip, face="open", feet=((5, 0), (9, 0)), bob=0):
    """`feet` are (x, height above the ground); `bob` lowers the body."""
    picture = Picture(16, 20)
    for x, raised in feet:
        picture.box(x, 17 - raised, 2, 2, "O")
    picture.put(tip, 3, 2 + bob).put(HERO_BODY, 3, 8 + bob).put(FACES[face], 6, 10 + bob)
    return picture.outlined("R")


def hero_tags():
    strides = [(((3, 1), (11, 1)), -1), (((5, 1), (10, 0)), 0), (((7, 0), (8, 0)), 1)] * 2
    strides[4] = (((4, 0), (9, 1)), 0)
    hurt = hero(HERO_TIPS[3], "ouch", ((3, 1), (11, 1)))
    return {
        "idle": (130, [hero(HERO_TIPS[i % 4], "blink" if i == 11 else "open", bob=i // 2 % 2)
                       for i in range(12)]),
        "run": (70, [hero(HERO_TRAILS[i % 3], "open", *step) for i, step in enumerate(strides)]),
        "jump": (90, [hero(tip, "up", ((4, 0), (10, 2)), -1) for tip in HERO_TRAILS[:2]]),
        "fall": (80, [hero(tip, "gasp", ((3, 2), (11, 2)), -1) for tip in HERO_TIPS[:2]]),
        "hurt": (80, [hurt.recoloured("ROAC", "IWWW"), hurt.recoloured("ROAC", "SBIW")]),
    }


def walker(step):
    picture = Picture(16, 16)
    for x in ((4, 10), (5, 9), (6, 8), (5, 9))[step]:
        picture.box(x, 13, 2, 2, "a")
    return picture.put(WALKER, 1, 2 + step % 2).outlined()


def flyer(beat):
    wing, y = BAT_WINGS[beat]
    picture = Picture(20, 16).put(wing, 1, y).put(wing.mirrored(), 13, y)
    picture.put(BAT, 7, 5 - beat // 2)
    return picture.recoloured("prCR", "rsWk").outlined()


def hopper(rx, ry):
    picture, y = Picture(20, 20), 17 - ry
    for spike in range(7):
        angle = math.radians(-5 + spike * 190 / 6)
        def at(reach, turn):
            return (10 + (rx + reach) * math.cos(angle + turn),
                    y - (ry + reach) * math.sin(angle + turn))
        picture.polygon([at(-1, -0.22), at(3, 0), at(-1, 0.22)], "W")
    picture.disc(10, y, rx, ry, "p")
    picture.disc(10, y - 1, rx - 1, ry - 1, "R")
    picture.put(art("kk...kk Wkk.kkW WWk.WkW"), 7, y - 2)
    picture.put(art("ss...ss"), 7, 18)
    return picture.outlined()


def flame(width, height, phase):
    """Licking fire; `phase` runs from 0 to 1 and loops."""
    picture = Picture(width, height)
    for x, y in picture.cells():
        up, across = 1 - (y + 0.5) / height, (x + 0.5) / width * 2 - 1
        across += 0.3 * up * math.sin(math.tau * (up * 1.2 - phase))
        girth = min(1, 0.6 + up * 2.2) * (1 - up ** 1.6)
        heat = girth - abs(across) + 0.2 * up * math.sin(across * 9 + math.tau * (up - phase))
        if heat > 0.05:
            picture.dot(x, y, "ROAC"[sum(heat > edge for edge in (0.17, 0.38, 0.62))])
    return picture


def lantern(phase=None):
    picture = Picture(16, 32)
    picture.box(7, 14, 2, 18, "b")
    picture.box(7, 17, 1, 13, "w")
    picture.put(art(".BBBS. BSSSSN SSSSNN"), 5, 29)
    if phase is None:
        return picture.put(LANTERN, 3, 4).outlined()
    picture.put(LANTERN.recoloured("dvk", "OOO"), 3, 4)
    return picture.put(flame(5, 6, phase).recoloured("ROA", "AAC"), 5, 7).outlined()


def beacon(phase=None):
    picture, lit = Picture(32, 64), phase is not None
    for row, half in enumerate((9, 7, 7, 7, 8, 11, 14)):
        y = 36 + row * 4
        picture.box(16 - half, y, half * 2, 4, "S")
        picture.box(16 - half, y, half * 2 - 3, 1, "e" if lit and row in (0, 5, 6) else "B")
        picture.box(16 - half, y + 3, half * 2, 1, "N")
        picture.box(14 + half, y, 2, 4, "N")
        for x in range(19 - half + row % 2 * 3, 14 + half, 6):
            picture.box(x, y, 1, 4, "N")
    rune = art("..kk.. .kAAk. kAACAk kACCAk kACCAk kOAAOk .kkkk.")
    picture.put(rune if lit else rune.recoloured("OAC", "nnd"), 13, 44)
    picture.put(art("....dv..vd.... .dvddvdvddvdd. dddnddddnddddd"), 9, 27)
    picture = picture.put(BRAZIER, 5, 28).outlined()
    return picture.put(flame(22, 30, phase), 5, 0).put(BRAZIER, 5, 28) if lit else picture


def lift(bright):
    half = art("""
        .kkkkkkkkkkkkkkkkkkkkkkk
        kCAAAaaaaaaaaaaaaaaaaaaa
        kAwwAwwwwbwwwwwwbwwwwAAA
        kAAAwbbbbbbbbbbbbbbbAAYY
        .kkkkkkbwbkkkkkkkkkkkAYY
        .......kYk...........kAY
        ........Y.............kA
        .......................k
    """)
    picture = Picture(48, 8).put(half).put(half.mirrored(), 24, 0)
    return picture.recoloured("Y", "W") if bright else picture


def spring(height):
    picture = Picture(16, 16)
    for y in range(16 - height, 14):
        picture.box(4 + y % 2, y, 7, 1, "IS"[y % 2])
    picture.put(art(".LLCCLLLLLLLL. LLLLLLLLLLLLLM .MMMMMMMMMMMM."), 1, 16 - height)
    return picture.put(art(".aaaaaaaaaa. wwwwwwwwwwbb"), 2, 14).outlined()


def sheets():
    """{sheet: {tag: (milliseconds a frame, frames)}}"""
    coins = [COINS[0], COINS[0], COINS[1], COINS[2], COINS[2].mirrored(), COINS[1].mirrored()]
    flies = ["..... ..... ..L.. ..... .....", "..... ..M.. .MCM. ..M.. .....",
             "..M.. .MLM. MLCLM .MLM. ..M..", "..... ..L.. .LCL. ..L.. ....."]
    return {
        "hero": hero_tags(),
        "walker": {"walk": (140, [walker(i) for i in range(4)]),
                   "squashed": (400, [stand(WALKER_FLAT, lift=1).outlined()])},
        "flyer": {"fly": (100, [flyer(i) for i in (0, 1, 2, 1)])},
        "hopper": {"idle": (220, [hopper(5, 5), hopper(5, 4)]),
                   "crouch": (200, [hopper(6, 3)]), "jump": (200, [hopper(4, 6)])},
        "coin": {"spin": (100, [stand(c, 12, 12, 1).outlined("b") for c in coins])},
        "lantern": {"unlit": (1000, [lantern()]), "lit": (110, [lantern(i / 4) for i in range(4)])},
        "beacon": {"unlit": (1000, [beacon()]), "lit": (80, [beacon(i / 8) for i in range(8)])},
        "lift": {"idle": (300, [lift(False), lift(True)])},
        "spring": {"idle": (1000, [spring(9)]),
                   "bounce": (60, [spring(h) for h in (6, 15, 12, 8)])},
        "sign": {"idle": (1000, [stand(SIGN).outlined()])},
        "firefly": {"glow": (200, [art(text) for text in flies])},
    }


def save_sheet(name, tags):
    frames = [(picture, ms) for ms, pictures in tags.values() for picture in pictures]
    width, height = frames[0][0].width, frames[0][0].height
    strip, size = Picture(width * len(frames), height), {"w": width, "h": height}
    entries, ranges, first = [], [], 0
    for i, (picture, ms) in enumerate(frames):
        strip.put(picture, i * width, 0)
        entries.append({"filename": f"{name} {i}", "frame": {"x": i * width, "y": 0, **size},
                        "rotated": False, "trimmed": False,
                        "spriteSourceSize": {"x": 0, "y": 0, **size}, "sourceSize": size,
                        "duration": ms})
    for tag, (_, pictures) in tags.items():
        last = first + len(pictures) - 1
        ranges.append({"name": tag, "from": first, "to": last, "direction": "forward"})
        first = last + 1
    meta = {"image": f"{name}.png", "format": "RGBA8888", "size": {"w": strip.width, "h": height},
            "scale": "1", "frameTags": ranges}
    strip.save(f"sprites/{name}.png")
    text = json.dumps({"frames": entries, "meta": meta}, indent=1)
    asset(f"sprites/{name}.json").write_text(text + "\n")


def make():
    for name, tags in sheets().items():
        save_sheet(name, tags)
