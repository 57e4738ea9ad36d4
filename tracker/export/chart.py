"""One combatant's HP over a fight, as inline SVG. Each gets its own chart, since forty lines in one are unreadable."""

from collections.abc import Sequence
from math import ceil

from tracker.export.totals import Point

WIDTH, HEIGHT = 200, 96
LEFT, RIGHT, TOP, BOTTOM = 28, 194, 7, 74
"""The edges of the plot. HP is labelled to its left, and rounds below it."""
MOST_ROUND_LABELS = 8
LABEL_HEIGHT = 11


def chart(points: Sequence[Point], rounds: int, label: str) -> str:
    """`label` is the text for screen readers. It must already be escaped as HTML."""
    high, low = max(1, *(hp for _, hp in points)), min(0, *(hp for _, hp in points))
    rounds = max(1, rounds)

    def x(time: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * time / rounds, 1)

    def y(hp: int) -> float:
        return round(TOP + (BOTTOM - TOP) * (high - hp) / (high - low), 1)

    marks = []
    for gone in range(0, rounds, ceil(rounds / MOST_ROUND_LABELS)):
        marks.append(f'<path class="grid" d="M{x(gone)} {TOP}V{BOTTOM + 3}"/>')
        marks.append(f'<text x="{x(gone + 0.5)}" y="{HEIGHT - 5}" text-anchor="middle">{gone + 1}</text>')
    for hp in (0, *(hp for hp in (high, low) if abs(y(hp) - y(0)) >= LABEL_HEIGHT)):
        marks.append(f'<text x="{LEFT - 5}" y="{y(hp)}" dy="3.5" text-anchor="end">{hp}</text>')
    line = " ".join(f"{x(time)},{y(hp)}" for time, hp in points)
    above_zero = " ".join(f"{x(time)},{y(max(0, hp))}" for time, hp in points)
    (start, _), (end, last) = points[0], points[-1]
    marks += [
        f'<polygon class="area" points="{x(start)},{y(0)} {above_zero} {x(end)},{y(0)}"/>',
        f'<path class="zero" d="M{LEFT} {y(0)}H{RIGHT}"/>',
        f'<polyline class="line" points="{line}"/>',
        f'<circle class="end" cx="{x(end)}" cy="{y(last)}" r="3"/>'
        if last > 0
        else f'<path class="spent" d="M{x(end)} {y(last)}m-4 -4l8 8m0 -8l-8 8"/>',
    ]
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">{"".join(marks)}</svg>'
