"""Runs Rekindle and its peers turn about, and checks that they did the same work."""

import sys
from dataclasses import dataclass, field
from statistics import median

from . import BENCH, CACHE, Failure, build, note, pictures
from .catalog import Workload
from .process import NULL_DRIVER, Side

OURS = "ours"


@dataclass
class Timing:
    name: str
    ms: float
    peak_kib: float = 0
    for_scale: bool = False


@dataclass
class Comparison:
    workload: Workload
    ours: Timing = None
    peers: list = field(default_factory=list)
    failures: list = field(default_factory=list)

    @property
    def rival(self):
        """The fastest peer, by which the target is judged."""
        return min((peer for peer in self.peers if not peer.for_scale), key=lambda peer: peer.ms, default=None)

    def ratio(self, peer):
        return peer.ms / max(self.ours.ms, 1e-6)


def our_program(group, build_dir):
    return build_dir / "tests" / "bench" / f"bench-{group}"


def our_workloads(group, build_dir):
    program = our_program(group, build_dir)
    return build.call(program, "--list").split() if program.exists() else []


def our_sides(group, workload, build_dir):
    if group == "startup":
        host, game = build_dir / "rekindle", build_dir / "tests" / "bench" / "first-frame.so"
        command = [host, "run", game, "--ticks", 1, "--set", "modules.render=soft"]
        return [Side(OURS, command)] if host.exists() and game.exists() else []
    if workload.name not in our_workloads(group, build_dir):
        return []
    program = our_program(group, build_dir)
    sides = [Side(OURS, [program, workload.name, 1])]
    if workload.baseline:
        sides.append(Side(f"our {workload.baseline}", [program, workload.baseline, 1]))
    return sides


def peer_sides(workload, quick, skipped):
    sides = []
    for peer in workload.peers:
        if peer in skipped or (quick and peer.for_scale):
            continue
        try:
            command, env = build.prepare_peer(peer)
        except build.Unavailable as cause:
            note(f"skipping {peer.name}: {cause}")
            skipped.add(peer)
            continue
        arguments = [workload.name, 1, *([peer.variant] if peer.variant else [])]
        sides.append(Side(peer.name, command + arguments, env, peer.for_scale))
    return sides


def check_values(workload, runs):
    checks = [(name, run["check"]) for name, side_runs in runs.items() for run in side_runs]
    first_name, first = checks[0]
    return sorted({f"the check is {first} for {first_name} but {check} for {name}"
                   for name, check in checks if abs(check - first) > workload.check_tolerance * first})


def check_pictures(workload, sides, env, build_dir):
    """Pictures come from a run of their own, as the null driver draws none."""
    folder = (build_dir if build_dir.is_dir() else CACHE) / "bench-pictures"
    folder.mkdir(exist_ok=True)
    failures, first = [], None
    for side in sides:
        path = folder / f"{workload.name}-{side.name.replace(' ', '-')}.ppm"
        path.unlink(missing_ok=True)
        side.run({**env, "BENCH_PICTURE": path})
        sums = pictures.block_sums(path, workload.picture.block)
        if not any(sums):
            failures.append(f"{path} is black")
        elif first is None:
            first = (path, sums)
        elif (difference := pictures.difference(first[1], sums)) > workload.picture.difference:
            failures.append(f"{first[0]} and {path.name} differ by {difference:.1%}; "
                            f"{workload.picture.difference:.0%} is allowed")
    return failures


def compare_reload(workload, build_dir, env):
    script = BENCH / "reload" / "run.py"
    if not script.exists():
        return Comparison(workload)
    values, remarks = Side(OURS, [sys.executable, script, build_dir]).run(env)
    for remark in remarks:
        note(remark)
    if not {"ours_ms", "peer_ms"} <= values.keys():
        raise Failure(f"{script} printed no line of ours_ms= and peer_ms=")
    return Comparison(workload, Timing(OURS, values["ours_ms"]), [Timing("compile and link", values["peer_ms"])])


def compare(group, workload, options, env, skipped):
    if group == "reload":
        return compare_reload(workload, options.build_dir, env)
    sides = our_sides(group, workload, options.build_dir) + peer_sides(workload, options.quick, skipped)
    comparison = Comparison(workload)
    if not sides:
        return comparison

    # Starting up is timed from outside. It is one short sample a run, so it gets more rounds.
    from_outside = group == "startup"
    time_name = "wall_ms" if from_outside else "ms"
    needed = () if from_outside else ("ms", "check")
    timed_env = {**env, **NULL_DRIVER} if workload.cpu_cost else env
    runs = {side.name: [] for side in sides}
    for turn in range(options.rounds * (5 if from_outside else 1)):
        # Alternating the order keeps any side from always following the same neighbour.
        for side in reversed(sides) if turn % 2 else sides:
            if turn == 0 or not side.for_scale:
                runs[side.name].append(side.measure(timed_env, *needed))

    for side in sides:
        timing = Timing(side.name, median(run[time_name] for run in runs[side.name]),
                        median(run["peak_kib"] for run in runs[side.name]), side.for_scale)
        if side.name == OURS:
            comparison.ours = timing
        else:
            comparison.peers.append(timing)
    if not from_outside:
        comparison.failures += check_values(workload, runs)
    if workload.picture:
        comparison.failures += check_pictures(workload, sides, env, options.build_dir)
    return comparison
