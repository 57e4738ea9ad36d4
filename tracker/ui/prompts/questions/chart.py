"""The whole distribution of a blow's damage, as a small chart."""

from fractions import Fraction

from textual.content import Content

from tracker.forecast.odds import Odds
from tracker.text.forecasts import chance_text, grouped
from tracker.ui.content import DIM, join, text

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_RARE = Fraction(1, 16)


def _classes(damage: dict[int, Fraction], width: int) -> tuple[dict[str, Fraction], int]:
    """The columns, and the cells for each. The long, thin tail of criticals is one column."""
    common, tail, start = dict(damage), Fraction(), 0
    while len(common) > 2 and tail + common[max(common)] < _RARE * (1 - damage.get(0, 0)):
        start = max(common)
        tail += common.pop(start)
    most = width // 5 - 2
    cells = 5 if max(common) - min(common.keys() - {0}, default=0) < most else 2 * len(str(max(common))) + 2
    classes = grouped(common, width // max(5, cells) - 1, apart=0)
    return classes | ({f"{start}+": tail} if tail else {}), max(5, cells)


def chart(odds: Odds, width: int, height: int) -> list[Content]:
    """A column for each amount, or run of amounts, over its chance. No damage at all may run off the scale."""
    classes, cells = _classes(odds.damage, width - 2)
    tallest = max((chance for label, chance in classes.items() if label != "0"), default=1) or 1
    rows = max(1, min(6, height - 2))
    eighths = {label: max(chance > 0, round(8 * rows * chance / tallest)) for label, chance in classes.items()}
    lines = [
        [
            text(" " + _EIGHTHS[max(0, min(8, n - 8 * row))] * (cells - 1), DIM if label == "0" else "$good")
            for label, n in eighths.items()
        ]
        for row in reversed(range(rows))
    ]
    if eighths.get("0", 0) > 8 * rows:
        lines[0][0] = text(" " + "▲" * (cells - 1), DIM)
    lines.append([text(f" {label:^{cells - 1}}", "bold") for label in classes])
    lines.append([text(f" {chance_text(odds, chance):^{cells - 1}}", DIM) for chance in classes.values()])
    return [join(" ", *line) for line in lines]
