"""Installs and builds the peers, and builds Rekindle's side."""

import contextlib
import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import BENCH, CACHE, ROOT, Failure, note

# Peers get this processor's whole instruction set, whatever Rekindle's build asks for.
OPTIMISE = ("-O3", "-march=native", "-ffp-contract=off", "-DNDEBUG", "-Wall", "-Wextra")


class Unavailable(Exception):
    """A peer cannot be installed here, and is skipped."""


def call(*command, cwd=ROOT):
    command = list(map(str, command))
    try:
        done = subprocess.run(command, cwd=cwd, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
    except FileNotFoundError:
        raise Failure(f"{command[0]} is not installed") from None
    if done.returncode:
        raise Failure(f"{' '.join(command)} failed:\n{done.stdout[-4000:]}")
    return done.stdout


@contextlib.contextmanager
def cache_lock():
    """Checkouts share the cache, and may run at once."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def debian_version(package):
    try:
        status = call("dpkg-query", "-W", "-f", "${db:Status-Status} ${Version}\n", package).split()
    except Failure:
        return None
    return status[1] if status[0] == "installed" else None


def install_debian(packages):
    missing = [package for package in packages if not debian_version(package)]
    if not missing or not shutil.which("apt-get"):
        return  # Other systems may have them under other names; the build will tell.
    note(f"installing {' '.join(missing)}")
    apt = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=120")
    if os.geteuid() != 0:
        apt = ("sudo", *apt)
    with contextlib.suppress(Failure):
        call(*apt, "update")  # One unreachable source need not stop the install.
    try:
        call(*apt, "install", "-y", "--no-install-recommends", *missing)
    except Failure as failure:
        raise Unavailable(failure) from None
    debian_version.cache_clear()


def install_conda(package):
    prefix = CACHE / f"conda-{package}"
    if not any(prefix.glob(f"conda-meta/{package}-*.json")):
        if not shutil.which("micromamba"):
            raise Unavailable("it comes from conda-forge, and micromamba is not on PATH")
        note(f"installing {package} from conda-forge")
        try:
            call("micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge",
                 package)
        except Failure as failure:
            raise Unavailable(failure) from None
    return prefix


def fetch_debian_source(package, destination):
    """Uses lists of its own, so that the system's apt needs no deb-src line and stays as it is."""
    note(f"fetching Debian's source of {package}")
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        work = Path(name)
        entries = call("apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main",
                       "Origin: Debian", "Label: Debian")
        (work / "sources.list").write_text("\n".join(sorted(set(entries.splitlines()))))
        (work / "lists" / "partial").mkdir(parents=True)
        (work / "tree").mkdir()
        apt = ("apt-get", "-o", f"Dir::Etc::SourceList={work}/sources.list", "-o", "Dir::Etc::SourceParts=-",
               "-o", f"Dir::State::Lists={work}/lists", "-o", f"Dir::Cache={work}")
        call(*apt, "update")
        call(*apt, "source", "--download-only", package, cwd=work)
        call("tar", "-xf", *work.glob("*.orig.tar.*"), "--strip-components=1", "-C", work / "tree")
        (work / "tree").rename(destination)


@functools.cache
def release_flags(package):
    """Compiles the library into the peer, or else links Debian's slower build and says so."""
    tree = CACHE / f"source-{package.name}"
    try:
        if not tree.exists():
            fetch_debian_source(package.name, tree)
        files = [tree / name for name in package.files]
        if not all(path.exists() for path in files):
            raise Failure("its source is laid out in an unknown way")
    except Failure as failure:
        note(f"{package.name} runs with assertions on, which flatters Rekindle: {failure}")
        return package.packaged_flags
    return ("-flto", "-w", "-isystem", f"{tree}/include", *map(str, files))


def generate_from_schema(schema, folder):
    """Returns the generated files that need compiling."""
    if schema.suffix == ".fbs":
        call("flatc", "--cpp", "-o", folder, schema)
        return []
    call("protoc-c", f"--proto_path={schema.parent}", f"--c_out={folder}", schema)
    return [folder / f"{schema.stem}.pb-c.c"]


def compile_cached(source, flags=(), schema="", versions=()):
    """Builds into a folder named by the hash of everything that matters, unless it is there."""
    source = BENCH / source
    if source.suffix == ".cpp":
        compiler = (os.environ.get("CXX", "c++"), "-std=c++20")
    else:
        compiler = (os.environ.get("CC", "cc"), "-std=c17", "-D_DEFAULT_SOURCE", "-Wstrict-prototypes")
    digest = hashlib.sha256(repr((compiler, OPTIMISE, flags, versions)).encode())
    headers = sorted([BENCH / "bench.h", *BENCH.glob("workloads/*.h"), *source.parent.glob("peer.h")])
    for path in [source, *headers, *([BENCH / schema] if schema else [])]:
        digest.update(path.read_bytes())
    folder = CACHE / f"{source.stem}-{digest.hexdigest()[:16]}"
    program = folder / source.stem
    if not program.exists():
        note(f"building {source.relative_to(ROOT)}")
        folder.mkdir(exist_ok=True)
        generated = generate_from_schema(BENCH / schema, folder) if schema else []
        warnings = call(*compiler, *OPTIMISE, "-isystem", folder, source, *generated, *flags, "-lm", "-o",
                        folder / "partial")
        if warnings:
            note(warnings)
        (folder / "partial").rename(program)
    return program


@functools.cache
def watcher():
    with cache_lock():
        return compile_cached("runner/watch.c")


def go_regular():
    fonts = sorted(Path("/usr/share/fonts").rglob("Go-Regular.ttf"))
    if not fonts:
        raise Unavailable("Go-Regular.ttf is not under /usr/share/fonts")
    return fonts[0]


def prepare_peer(peer):
    """Returns the peer's command, and what to add to its environment."""
    with cache_lock():
        install_debian(peer.debian)
        if (BENCH / peer.source).is_dir():
            if not shutil.which("love"):
                raise Unavailable("love is not on PATH")
            library = compile_cached("love/workloads.c", ("-shared", "-fPIC"))
            return ["love", BENCH / peer.source], {"BENCH_WORKLOADS_LIBRARY": library, "BENCH_FONT": go_regular()}
        flags = peer.flags + (release_flags(peer.rebuilt) if peer.rebuilt else ())
        if peer.conda:
            prefix = install_conda(peer.conda)
            flags = ("-isystem", f"{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", *flags)
        versions = tuple(map(debian_version, peer.debian))
        return [compile_cached(peer.source, flags, peer.schema, versions)], {}


def build_ours(build):
    if not (ROOT / "meson.build").exists():
        return
    if not (build / "build.ninja").exists():
        call("meson", "setup", build)
    targets = call("ninja", "-C", build, "-t", "targets", "all").splitlines()
    call("ninja", "-C", build, "all", *(["bench"] if "bench: phony" in targets else []))
