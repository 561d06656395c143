"""The table and the JSON."""

import json


def row(workload, peer, ours, theirs, ratio="", target="", verdict=""):
    return f"{workload:<16}{peer:<18}{ours:>10}{theirs:>10}{ratio:>9}{target:>8}  {verdict}".rstrip()


HEADING = row("workload", "peer", "ours ms", "peer ms", "ratio", "target")


def judged(ratio, target):
    if target is None:
        return (f"{ratio:.2f}x",)
    return f"{ratio:.2f}x", f"{target:.3g}x" if target >= 1 else f"{target:.2g}x", \
        "met" if ratio >= target else "MISSED"


def rows(comparison):
    workload, ours, rival = comparison.workload, comparison.ours, comparison.rival
    for peer in sorted(comparison.peers, key=lambda peer: peer.ms):
        if not ours:
            yield row(workload.name, peer.name, "-", f"{peer.ms:.3f}", verdict="ours missing")
            continue
        target = workload.target if peer is rival and not comparison.failures else None
        yield row(workload.name, peer.name, f"{ours.ms:.3f}", f"{peer.ms:.3f}",
                  *judged(comparison.ratio(peer), target))
    if ours and rival and workload.memory_target:
        yield row("  peak MiB", rival.name, f"{ours.peak_kib / 1024:.1f}", f"{rival.peak_kib / 1024:.1f}",
                  *judged(rival.peak_kib / ours.peak_kib, workload.memory_target))
    if not comparison.peers and not comparison.failures:
        yield row(workload.name, "-", f"{ours.ms:.3f}" if ours else "-", "-",
                  verdict="no peer" if ours else "ours missing")
    for failure in comparison.failures:
        yield f"{workload.name:<16}FAILED: {failure}"


def write_json(path, comparisons):
    records = [
        {"workload": each.workload.name, "peer": peer.name, "ours_ms": each.ours.ms, "peer_ms": peer.ms}
        for each in comparisons if each.ours and not each.failures for peer in each.peers
    ]
    path.write_text(json.dumps(records, indent=2) + "\n")
