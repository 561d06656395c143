"""Every workload, its peers and its target."""

from dataclasses import dataclass

from .pictures import Tolerance


@dataclass(frozen=True)
class SourcePackage:
    """A library that Debian builds with assertions on, and that is rebuilt from Debian's source."""

    name: str
    files: tuple  # The part that the peer uses.
    packaged_flags: tuple  # How to link Debian's build, where the source cannot be had.


@dataclass(frozen=True)
class Peer:
    name: str
    source: str  # A C or C++ file, or a LÖVE folder, under tests/bench.
    debian: tuple = ()
    conda: str = ""
    flags: tuple = ()
    schema: str = ""
    rebuilt: SourcePackage = None
    variant: str = ""  # A LÖVE program's third argument.
    for_scale: bool = False  # Shown once for scale; no target is judged by it.


@dataclass(frozen=True)
class Workload:
    name: str
    peers: tuple = ()
    target: float = None  # The least acceptable peer's time over ours.
    cpu_cost: bool = False  # Run with a GL driver that does nothing.
    picture: Tolerance = None
    check_tolerance: float = 0
    baseline: str = ""  # Another of our workloads, which stands in for a peer.
    memory_target: float = None
    grows: bool = False


LOVE_PACKAGES = ("love", "fonts-go")
BOX2D = SourcePackage("box2d", ("src/collision/b2_broad_phase.cpp", "src/collision/b2_dynamic_tree.cpp",
                                "src/collision/b2_collision.cpp", "src/collision/b2_distance.cpp",
                                "src/common/b2_math.cpp", "src/common/b2_settings.cpp"), ("-lbox2d",))
CHIPMUNK = SourcePackage("chipmunk", ("src/cpBBTree.c", "src/cpSpaceHash.c", "src/cpSpatialIndex.c",
                                      "src/cpHashSet.c", "src/cpArray.c", "src/chipmunk.c"), ("-lchipmunk",))

SDL2 = Peer("SDL2", "gl/sdl.c", ("libsdl2-dev",), flags=("-lSDL2",))
SDL3 = Peer("SDL3", "gl/sdl.c", conda="sdl3", flags=("-DBENCH_SDL3", "-lSDL3"))
LOVE = Peer("LÖVE", "love", LOVE_PACKAGES)
LOVE_TEXT = Peer("LÖVE Text", "love", LOVE_PACKAGES, variant="batch")
LOVE_STARTUP = Peer("LÖVE", "startup/love", LOVE_PACKAGES)
ENTT = Peer("EnTT", "entity/entt.cpp", conda="entt")
ARRAYS = Peer("bare arrays", "entity/arrays.c")
MEMCPY = Peer("memcpy", "snapshot/memcpy.c")
MALLOC = Peer("malloc", "memory/malloc.c")
GL = (SDL2, SDL3, LOVE)
SERIAL = (
    Peer("cereal", "serial/cereal.cpp", ("libcereal-dev",)),
    Peer("protobuf-c", "serial/protobuf.c", ("libprotobuf-c-dev", "protobuf-c-compiler"),
         flags=("-l:libprotobuf-c.a",), schema="serial/objects.proto"),
    Peer("FlatBuffers", "serial/flatbuffers.cpp", ("libflatbuffers-dev", "flatbuffers-compiler"),
         schema="serial/objects.fbs"),
    Peer("cJSON", "serial/cjson.c", ("libcjson-dev",), flags=("-lcjson",), for_scale=True),
)
PHYSICS = (
    Peer("Box2D", "physics/box2d.cpp", ("libbox2d-dev",), rebuilt=BOX2D),
    Peer("Chipmunk tree", "physics/chipmunk.c", ("libchipmunk-dev",), rebuilt=CHIPMUNK),
    Peer("Chipmunk hash", "physics/chipmunk.c", ("libchipmunk-dev",), flags=("-DBENCH_SPATIAL_HASH",),
         rebuilt=CHIPMUNK),
)

EXACT = Tolerance(block=1, difference=0.02)  # Blending rounds differently.
ROTATED = Tolerance(block=4, difference=0.05)  # Edges may fall a pixel apart.
ALIKE = Tolerance(block=80, difference=0.25)  # Another rasteriser, or other random numbers.

GROUPS = {
    "gl": (
        Workload("gl-cpu-w1", GL, 3, cpu_cost=True, picture=EXACT, grows=True),
        Workload("gl-cpu-w2", GL, 15, cpu_cost=True, picture=EXACT, grows=True),
        Workload("gl-cpu-w3", GL, 3, cpu_cost=True, picture=ROTATED),
        Workload("gl-cpu-array", GL, 6, cpu_cost=True, picture=EXACT),
        Workload("gl-frame-w1", GL, 1, picture=EXACT),
        Workload("gl-frame-w2", GL, 1.5, picture=EXACT),
        Workload("gl-frame-w3", GL, 1, picture=ROTATED),
    ),
    "soft": (
        Workload("soft-w1", (SDL2, SDL3), 5, picture=EXACT, grows=True),
        Workload("soft-w2", (SDL2, SDL3), 5, picture=EXACT),
        Workload("soft-w3", (SDL2, SDL3), 5, picture=ROTATED),
    ),
    "tilemap": (Workload("tilemap", (LOVE,), 3, cpu_cost=True, picture=EXACT),),
    "text": (Workload("text", (LOVE, LOVE_TEXT), 3, cpu_cost=True, picture=ALIKE),),
    "particles": (Workload("particles", (LOVE,), 3, cpu_cost=True, picture=ALIKE),),
    "serial": (
        Workload("serial-write", SERIAL, 3, grows=True),
        Workload("serial-read", SERIAL, 1.5, grows=True),
        Workload("serial-migrate", target=1 / 2, baseline="serial-read", grows=True),
    ),
    "snapshot": (
        Workload("snapshot", (MEMCPY,), 1 / 1.5),
        Workload("snapshot-1mb", (MEMCPY,), 1 / 2),
    ),
    "entity": (
        Workload("entity-create", (ENTT,), 3, grows=True),
        Workload("entity-destroy", (ENTT,), 3, grows=True),
        Workload("entity-iterate", (ENTT,), 3, grows=True),
        Workload("entity-floor", (ARRAYS,)),
    ),
    "physics": (
        Workload("pairs-10k", PHYSICS, 3, grows=True),
        Workload("pairs-100k", PHYSICS, 8, grows=True),
        Workload("pairs-clump", PHYSICS, grows=True),
        Workload("pairs-mixed", PHYSICS, grows=True),
        Workload("rays", PHYSICS, 3, check_tolerance=1e-4),
    ),
    "memory": (
        Workload("arena-frame", (MALLOC,), 10),
        Workload("pool-churn", (MALLOC,), 2),
    ),
    "files": (),
    "startup": (Workload("first-frame", (LOVE_STARTUP,), 3, memory_target=5),),
    "reload": (Workload("reload", target=1 / 1.1),),
}

NEEDS_DISPLAY = {"gl", "tilemap", "text", "particles", "startup"}
