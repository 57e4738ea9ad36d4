"""A log entry as lines: one of outcome or, opened, all of it over its dice."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from textual.content import Content

from tracker.text.entries import LogLine, Phrase
from tracker.text.log import with_outcome_only
from tracker.text.wording import Words
from tracker.ui.content import BADGE, DIM, KEY, fit, flow, join, ruled, text, wrap

_STYLES = {
    "name": "bold",
    "strong": "bold",
    "dim": DIM,
    "good": "$good",
    "warning": "$warning",
    "miss": f"bold {DIM}",
    "hit": "bold $good",
    "critical": "bold $accent",
    "fall": "bold $danger",
}
_BADGES = ("hit", "critical", "fall")
_ALERTS = ("effect-note", "reminder", "announcement", "volley-stops", "still-due")
"""What the GM must act on, among the things that follow as a turn moves on."""


def headline(phrases: Sequence[Phrase], *, badges: bool = True) -> Content:
    """A badge has a margin of its own, and needs no comma after it."""
    parts, after_badge = [], False
    for plain, tone in phrases:
        style = _STYLES.get(tone, "$text")
        if badges and tone in _BADGES:
            parts.append(text(f" {plain} ", f"{BADGE} {style}"))
        elif after_badge:  # The space stays outside the phrase, so that no line starts with it.
            parts += [text(" "), text("" if plain.strip() in ",、" else plain.lstrip(), style)]
        else:
            parts.append(text(plain, style))
        after_badge = badges and tone in _BADGES
    return join(*parts)


def _shorter_and_shorter(words: Words, phrases: list[Phrase], blow: bool) -> Iterator[list[Phrase]]:
    """What goes first is what is least missed: the figures compared, the weapon, HP, and then how it came about."""
    yield phrases
    colon, comma = (words("punctuation.colon"), ""), (words("punctuation.comma"), "")
    if colon not in phrases:
        return
    subject, outcomes = phrases[: phrases.index(colon)], [list[Phrase]()]
    for phrase in phrases[len(subject) + 1 :]:
        if phrase == comma:
            outcomes.append([])
        else:
            outcomes[-1].append(phrase)

    def whole() -> list[Phrase]:
        return [*subject, colon, *[phrase for part in outcomes for phrase in (comma, *part)][1:]]

    outcomes = [part[:1] if len(part) == 2 and part[0][1] != "name" else part for part in outcomes]
    yield whole()
    if blow and subject[-1][0].startswith(comma[0]):
        subject = subject[:-1]
        yield whole()
    if any(part[0][1] == "strong" for part in outcomes if part):
        for unneeded in (("",), ("good", "hit"), ("critical",)):
            outcomes = [part for part in outcomes if part and part[0][1] not in unneeded]
            yield whole()
        outcomes = list(dropwhile(lambda part: part[0][1] != "strong", outcomes))
        yield whole()
        outcomes = [part for part in outcomes if part[0][1] != "warning"]
        yield whole()
    elif effects := [part for part in outcomes if part and part[0][1] not in ("good", "critical")]:
        # That a spell or an ability worked shows in what it did.
        outcomes = effects
        yield whole()
        subject = list(takewhile(lambda phrase: not phrase[0].startswith(comma[0]), subject))
        yield whole()


def one_line(words: Words, told: LogLine, width: int, *, blow: bool) -> Content:
    for phrases in _shorter_and_shorter(words, told.headline, blow):
        if (line := headline(phrases, badges=False)).cell_length <= width:
            return line
    return fit(line, width)


def latest(words: Words, told: LogLine, width: int) -> Content:
    """The headline so far, or as much of its end as fits, since that is what the open question is about."""
    phrases, breaks = told.headline, {(words(f"punctuation.{mark}"), "") for mark in ("comma", "colon")}
    ends = ([("… ", "dim"), *phrases[at + 1 :]] for at, phrase in enumerate(phrases) if phrase in breaks)
    lines = map(headline, (phrases, *ends))
    return next((line for line in lines if line.cell_length <= width), headline(phrases))


def _dice(details: Sequence[str], width: int) -> list[Content]:
    return flow((text(detail, DIM) for detail in details), width, " · ", hanging=2)


def opened(words: Words, told: LogLine, width: int, height: int, *, blow: bool, every_die: bool) -> list[Content]:
    """The headline is shortened if it is taller than `height`, since it ends with what matters most.

    Each attack of a volley has a line, and its dice only with `every_die`.
    """
    for phrases in _shorter_and_shorter(words, told.headline, blow):
        if len(lines := wrap(headline(phrases), width)) <= height:
            break
    for attack in told.attacks:
        lines.append(one_line(words, with_outcome_only(words, attack), width, blow=True))
        lines += [join("  ", line) for line in _dice(attack.details, width - 2)] if every_die else []
    return lines + _dice(told.details[sum(1 + len(attack.details) for attack in told.attacks) :], width)


def passing(told: LogLine, width: int) -> list[Content]:
    """What followed as the turn moved on. Whose turn it is, the header says."""
    lines = []
    for kind, plain in told.then:
        if kind == "round":
            lines.append(ruled(text(plain, DIM), width))
        elif kind in _ALERTS:
            lines += wrap(join(text(" ! ", f"{BADGE} $warning"), " ", text(plain, "bold $warning")), width, 4)
        elif kind not in ("turn", "skipped"):
            lines += wrap(text(plain, KEY), width)
    return lines
