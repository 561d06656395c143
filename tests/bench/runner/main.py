"""The command line."""

import argparse
import contextlib
import signal
import sys
from pathlib import Path

from . import ROOT, Failure, build, growth, note, report
from .catalog import GROUPS, NEEDS_DISPLAY
from .chart import write_chart
from .compare import Comparison, compare
from .process import virtual_display


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description="Runs Rekindle and its peers on the same work, turn about, and prints the ratios of their "
        "median times. Peers that are lacking are installed with apt-get and micromamba.",
        epilog="Exits with 1 if a program fails or results differ; a missed target is only reported. "
        "tests/bench/README.md describes the method.")
    parser.add_argument("groups", nargs="*", metavar="GROUP",
                        help=f"any of {', '.join(GROUPS)}, or a single workload's name (default: all)")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write a record for each workload and peer")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the ratios")
    parser.add_argument("--quick", action="store_true", help="one short round, for tuning")
    parser.add_argument("--rounds", type=int, metavar="N", help="how often each side runs (default: 5)")
    parser.add_argument("--growth", action="store_true",
                        help="run Rekindle alone at 1 and 10 times the size, with its unkind shapes")
    parser.add_argument("--no-build", action="store_true", help="use Rekindle's programs as they are")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build", metavar="DIR",
                        help="Meson's build folder (default: build)")
    options = parser.parse_args()

    names = {*GROUPS, *(workload.name for workloads in GROUPS.values() for workload in workloads)}
    for name in options.groups:
        if name not in names:
            parser.error(f'no group or workload "{name}"; the groups are {", ".join(GROUPS)}')
    if options.rounds is None:
        options.rounds = 1 if options.quick else 5
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.growth and (options.json or options.chart):
        parser.error("--growth has no peers, so it writes no --json or --chart")
    for path in filter(None, (options.json, options.chart)):
        if not path.parent.is_dir():
            parser.error(f"cannot write {path}: there is no folder {path.parent}")
    options.build_dir = options.build_dir.resolve()
    return options


def choose(names):
    """Returns (group, workload) pairs, in the catalog's order."""
    return [(group, workload) for group, workloads in GROUPS.items() for workload in workloads
            if not names or group in names or workload.name in names]


def run_comparisons(chosen, options, env):
    print(report.HEADING, flush=True)
    comparisons, skipped = [], set()
    for group, workload in chosen:
        try:
            comparison = compare(group, workload, options, env, skipped)
        except Failure as failure:
            comparison = Comparison(workload, failures=[str(failure)])
        print("\n".join(report.rows(comparison)), flush=True)
        comparisons.append(comparison)
    if skipped:
        print(f"skipped: {', '.join(sorted({peer.name for peer in skipped}))}")
    if options.json:
        report.write_json(options.json, comparisons)
    if options.chart:
        write_chart(options.chart, comparisons)
    return not any(comparison.failures for comparison in comparisons)


def run(options):
    chosen = choose(options.groups)
    # A group may have only unkind shapes, and so nothing in the catalog.
    groups = [group for group in GROUPS if group in dict(chosen) or group in (options.groups or GROUPS)]
    if not options.no_build:
        build.build_ours(options.build_dir)
    with virtual_display() if NEEDS_DISPLAY.intersection(groups) else contextlib.nullcontext({}) as env:
        if options.quick:
            env["BENCH_QUICK"] = "1"
        if not options.growth:
            return run_comparisons(chosen, options, env)
        print(growth.HEADING, flush=True)
        return all([growth.run_group(group, options, env) for group in groups])


def main():
    options = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # Unwinds, so that Xvfb is stopped.
    try:
        return 0 if run(options) else 1
    except (Failure, OSError) as failure:
        note(f"tools/bench: {failure}")
        return 1
    except KeyboardInterrupt:
        return 130
