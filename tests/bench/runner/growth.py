"""Runs Rekindle alone at two sizes, to show how time and memory grow."""

from statistics import median

from . import Failure, note
from .catalog import GROUPS
from .compare import OURS, our_program, our_workloads
from .process import NULL_DRIVER, Side

SCALES = (1, 10)
HEADING = f"{'workload':<24}{'ms at 1':>10}{'at 10':>10}{'ratio':>8}{'MiB at 1':>11}{'at 10':>9}{'ratio':>8}"


def measure(program, name, env, rounds):
    """Returns a (milliseconds, MiB) pair for each scale."""
    runs = {scale: [] for scale in SCALES}
    for _ in range(rounds):
        for scale in SCALES:
            runs[scale].append(Side(OURS, [program, name, scale]).measure(env, "ms"))
    return [(median(run["ms"] for run in runs[scale]), median(run["peak_kib"] for run in runs[scale]) / 1024)
            for scale in SCALES]


def run_group(group, options, env):
    """Prints the group's rows, and returns whether all of them ran."""
    known = {workload.name: workload for workload in GROUPS[group]}
    listed = our_workloads(group, options.build_dir)
    if not listed and any(workload.grows for workload in known.values()):
        print(f"{group:<24}ours missing")
    all_ran = True
    for name in listed:
        if name in known and not known[name].grows:
            continue
        cpu_cost = known[name].cpu_cost if name in known else any(w.cpu_cost for w in known.values())
        try:
            (small_ms, small_mib), (large_ms, large_mib) = measure(
                our_program(group, options.build_dir), name, {**env, **NULL_DRIVER} if cpu_cost else env,
                options.rounds)
        except Failure as failure:
            note(f"{name} FAILED: {failure}")
            all_ran = False
            continue
        print(f"{name:<24}{small_ms:>10.3f}{large_ms:>10.3f}{large_ms / max(small_ms, 1e-6):>7.1f}x"
              f"{small_mib:>11.1f}{large_mib:>9.1f}{large_mib / small_mib:>7.1f}x", flush=True)
    return all_ran
