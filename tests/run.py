"""Builds and runs the tests. tools/test calls it."""

import argparse
import concurrent.futures
import glob
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUMMARY = re.compile(r"^(\d+) passed, (\d+) failed, (\d+) skipped\n?", re.M)

# One clang build serves ASan, UBSan and the fuzzers.
SANITIZERS = {
    "address": ({"CC": "clang"}, ["-Db_sanitize=address,undefined", "-Db_lundef=false", "-Doptimization=1",
                                  "-Dc_args=-fsanitize=fuzzer-no-link -fno-sanitize-recover=undefined"]),
    "thread": ({"CC": "clang"}, ["-Db_sanitize=thread", "-Db_lundef=false", "-Doptimization=1"]),
}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tools/test", description="Builds Rekindle and runs its tests.")
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="only programs whose name contains this, as in unit/vfs or e2e/live; "
                             "NAME:CASE picks cases inside them")
    parser.add_argument("--long", action="store_true", help="the checks that are too slow for CI, instead")
    parser.add_argument("--sanitize", choices=SANITIZERS, help="build with ASan and UBSan, or with TSan")
    parser.add_argument("--fuzz", type=int, metavar="SECONDS", help="run each fuzz target for this long, instead")
    parser.add_argument("--strict", action="store_true", help="compiler warnings are errors")
    parser.add_argument("--skip", action="append", default=[], metavar="NAME", help="leave these programs out")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count(), help="programs to run at once")
    return parser.parse_args()


def quietly(command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    if done.returncode or "warning:" in done.stdout:
        print("".join(line for line in done.stdout.splitlines(True) if not re.match(r"\[\d+/\d+\] ", line)))
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, command[:3]))}")


def configure(sanitizer, strict):
    build = ROOT / (f"build-{sanitizer}" if sanitizer else "build")
    environment, options = SANITIZERS.get(sanitizer, ({}, []))
    if environment and shutil.which("ccache"):
        environment = {"CC": "ccache " + environment["CC"]}
    if not (build / "build.ninja").exists():
        quietly(["meson", "setup", build, ROOT, *options], env={**os.environ, **environment})
    if strict:
        quietly(["meson", "configure", build, "-Dwerror=true"])
    quietly(["ninja", "-C", build, "build.ninja"])
    return build


def built_programs(build, folder):
    targets = json.loads((build / "meson-info/intro-targets.json").read_text())
    paths = (Path(target["filename"][0]) for target in targets if target["type"] == "executable")
    return sorted(path for path in paths if path.parent == build / "tests" / folder)


def fuzz_command(program, seconds):
    kept = program.parents[2] / "fuzz"
    corpus = kept / program.name
    corpus.mkdir(parents=True, exist_ok=True)
    source = (ROOT / "tests/fuzz" / f"{program.name}.c").read_text()
    for pattern in " ".join(re.findall(r"\bSeeds: (.*)", source)).split():
        seeds = sorted(glob.glob(str(ROOT / pattern), recursive=True))
        if not seeds and not pattern.startswith("../shared/"):
            sys.exit(f"tests/fuzz/{program.name}.c: no file matches the seeds {pattern}")
        for index, seed in enumerate(seeds):
            if os.path.getsize(seed) <= 1 << 18:
                shutil.copyfile(seed, corpus / f"{index}-{Path(seed).name}")
    return [program, corpus, f"-max_total_time={seconds}", f"-artifact_prefix={kept}/{program.name}-", "-timeout=30",
            "-close_fd_mask=3", "-malloc_limit_mb=1024", "-rss_limit_mb=4096", "-seed=1",
            *" ".join(re.findall(r"// Options: (.*)", source)).split()]


def find_programs(build, arguments):
    """Each program's name, with its command."""
    if arguments.fuzz:
        return {f"fuzz/{path.name}": [path] for path in built_programs(build, "fuzz")}
    folder = "long" if arguments.long else "e2e"
    programs = {f"{folder}/{path.stem[5:]}": [sys.executable, "-B", ROOT / "tests/e2e/support.py", path]
                for path in sorted((ROOT / "tests" / folder).glob("test_*.py"))}
    if not arguments.long:
        programs.update({f"unit/{path.name}": [path] for path in built_programs(build, "unit")})
    return programs


def select(programs, arguments):
    chosen = {}
    for name, command in programs.items():
        for wanted in arguments.names or [""]:
            part, _, case = wanted.partition(":")
            if part in name and not any(skipped in name for skipped in arguments.skip):
                chosen[name] = command + ([case] if case else [])
    return chosen or sys.exit("no test has such a name; there are: " + " ".join(programs))


def run_program(name, command, environment):
    """Its report, and its counts of passed, failed and skipped cases."""
    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="rekindle-") as folder, tempfile.TemporaryFile("w+", errors="replace") as log:
        os.chmod(folder, 0o1777)
        status = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=ROOT,
                                env={**environment, "TMPDIR": folder}).returncode
        log.seek(0)
        output = log.read()
    summaries = SUMMARY.findall(output)
    passed, failed, skipped = map(int, summaries[-1]) if summaries else (int(status == 0), 0, 0)
    failed = max(failed, int(status != 0))
    report = f"{'FAIL' if failed else 'ok  '} {name}: {passed} of {passed + failed + skipped} in {time.monotonic() - began:.1f} s"
    if failed or skipped or name.startswith("long/"):
        lines = [line for line in SUMMARY.sub("", output).splitlines() if not line.startswith("ok  ")]
        report += "".join(f"\n    {line}" for line in lines[-200:])
    return report, (passed, failed, skipped)


def main():
    arguments = parse_arguments()
    sanitizer = "address" if arguments.fuzz else arguments.sanitize
    build = configure(sanitizer, arguments.strict)
    programs = select(find_programs(build, arguments), arguments)
    needed = [command[0].relative_to(build) for command in programs.values() if isinstance(command[0], Path)]
    if any(name.endswith("failures") for name in programs):
        needed.append("tests/endurance/rekindle-failing")
    quietly(["ninja", "-C", build, f"-j{arguments.jobs}", "all", *needed])
    if arguments.fuzz:
        programs = {name: fuzz_command(command[0], arguments.fuzz) for name, command in programs.items()}

    environment = {**os.environ, "REKINDLE_BUILD": str(build), "REKINDLE_SANITIZER": sanitizer or "",
                   "ASAN_OPTIONS": "allocator_may_return_null=1:intercept_tls_get_addr=0", "UBSAN_OPTIONS": "print_stacktrace=1",
                   "LSAN_OPTIONS": f"suppressions='{ROOT}/tests/support/leaks.supp':print_suppressions=0",
                   "TSAN_OPTIONS": "allocator_may_return_null=1:halt_on_error=1:intercept_tls_get_addr=0",
                   "MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330", "ALSOFT_DRIVERS": "null"}
    if (arguments.fuzz or 0) >= 60:
        environment["FUZZ_LIBRARIES"] = "1"
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "CC", "CFLAGS"):
        environment.pop(name, None)
    totals = [0, 0, 0]
    with concurrent.futures.ThreadPoolExecutor(1 if arguments.long else arguments.jobs) as pool:
        runs = [pool.submit(run_program, name, command, environment) for name, command in programs.items()]
        for run in concurrent.futures.as_completed(runs):
            report, counts = run.result()
            print(report, flush=True)
            totals = [total + count for total, count in zip(totals, counts)]
    print("{} passed, {} failed, {} skipped".format(*totals))
    return 1 if totals[1] else 0


if __name__ == "__main__":
    sys.exit(main())
