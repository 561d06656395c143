"""Draws each workload's lead over its fastest peer, as an SVG."""

import math
from html import escape

WIDTH, ROW, TOP = 880, 24, 92
PLOT_LEFT, PLOT_RIGHT = 150, 620
MET, MISSED, INK, FAINT, GRID = "#e8590c", "#adb5bd", "#212529", "#6c757d", "#e9ecef"


def label(x, y, words, anchor="start", color=INK, extra=""):
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" fill="{color}" {extra}>{escape(words)}</text>'


def upright(x, top, bottom, color, width=1):
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{color}" stroke-width="{width}"/>'


def milliseconds(ms):
    return f"{ms:.3g}" if ms < 100 else f"{ms:.0f}"


def bar(comparison, top, x_of):
    workload, rival = comparison.workload, comparison.rival
    ratio = comparison.ratio(rival)
    left, right = sorted((x_of(1), x_of(ratio)))
    color = MET if ratio >= (workload.target or 1) else MISSED
    yield label(PLOT_LEFT - 14, top + 16, workload.name, "end")
    yield f'<rect x="{left:.1f}" y="{top + 5}" width="{max(right - left, 1):.1f}" height="14" fill="{color}"/>'
    if workload.target:
        yield upright(x_of(workload.target), top + 2, top + 22, INK, 2)
    yield label(PLOT_RIGHT + 56, top + 16, f"{ratio:.1f}×", "end", extra='font-weight="600"')
    yield label(PLOT_RIGHT + 68, top + 16,
                f"{milliseconds(comparison.ours.ms)} ms; {rival.name} {milliseconds(rival.ms)}", color=FAINT,
                extra='font-size="11"')


def write_chart(path, comparisons):
    shown = [each for each in comparisons if each.ours and each.rival and not each.failures]
    marks = [1, 2, *(each.ratio(each.rival) for each in shown), *(each.workload.target or 1 for each in shown)]
    low, high = math.floor(math.log2(min(marks))), math.ceil(math.log2(max(marks)))
    bottom = TOP + ROW * len(shown)

    def x_of(ratio):
        return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (math.log2(ratio) - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 20}" '
        f'viewBox="0 0 {WIDTH} {bottom + 20}" font-family="Helvetica, Arial, sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{bottom + 20}" rx="8" fill="#fff"/>',
        label(24, 32, "Times as fast as the fastest peer", extra='font-size="17" font-weight="600"'),
        label(24, 52, "Logarithmic scale. A black mark is the target; a grey bar falls short.", color=FAINT),
    ]
    for power in range(low, high + 1):
        parts.append(upright(x_of(2**power), TOP - 4, bottom + 4, GRID if power else FAINT))
        tick = f"{2**power}×" if power >= 0 else f"1/{2**-power}"
        parts.append(label(x_of(2**power), TOP - 10, tick, "middle", FAINT, 'font-size="11"'))
    for index, comparison in enumerate(shown):
        parts.extend(bar(comparison, TOP + ROW * index, x_of))
    path.write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")
