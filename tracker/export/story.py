"""The replay in words, before it has a format. Its text is raw: each format makes it safe."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from tracker.engine.events import Remark
from tracker.engine.message import Refusal
from tracker.engine.ruleset import AnyRuleset
from tracker.export.sources import Moment, Source
from tracker.export.totals import CombatantTotals, FightTotals, fight_totals
from tracker.text.entries import Phrase
from tracker.text.log import tell, with_outcome_only
from tracker.text.wording import Words

FIGURE_COLUMNS = (2, 3)
"""The columns of a fight's table that hold numbers: damage dealt and taken."""

_TURN_CHANGES_SHOWN = ("expired", "announcement", "decided", "nobody-stands")


class StoryLine(Struct, frozen=True):
    spans: list[Phrase]
    details: str = ""
    number: int | None = None
    taken_back: bool = False
    narration: bool = False
    """Whether it is the GM's own words, from `say`."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.spans)


class Section(Struct, frozen=True):
    heading: str
    lines: list[StoryLine]


class Chapter(Struct, frozen=True):
    """One fight, and what came between it and the next."""

    heading: str
    """Empty in a lone session of one fight."""
    sections: list[Section]
    totals: FightTotals
    table: list[list[str]]
    """The headings, then a row for each combatant. Empty before any fight."""


class Story(Struct, frozen=True):
    title: str
    about: str
    chapters: list[Chapter]

    @property
    def numbered(self) -> bool:
        return any(line.number for chapter in self.chapters for part in chapter.sections for line in part.lines)


def story(words: Words, rules: AnyRuleset, source: Source, fight: int | None = None, evening: str = "") -> Story:
    """The story of every fight, or only of the one numbered `fight`. `evening` names a campaign's evening."""
    titles = source.titles
    if fight is not None and not 1 <= fight <= len(titles):
        raise Refusal("no-such-fight", n=fight, most=len(titles))
    numbers = [fight] if fight else range(1, max(1, len(titles)) + 1)
    own_titles = [*dict.fromkeys(filter(None, titles[fight - 1 : fight] if fight else titles))]
    chapters = []
    for n in numbers:
        moments = [moment for moment in source.moments if moment.fight == n - 1]
        totals = fight_totals(source, moments)
        heading = [words("replay.fight", n=n)] if len(titles) > 1 else []
        heading += filter(None, titles[n - 1 : n] if evening or len(own_titles) > 1 else [])
        sections = _sections(words, rules, moments, "replay.between" if n != numbers[-1] else "replay.after")
        chapters.append(Chapter(words("punctuation.colon").join(heading), sections, totals, _table(words, totals)))
    rounds = sum(chapter.totals.rounds for chapter in chapters)
    about = [
        words("replay.for-players" if source.players else "replay.for-gm"),
        words("replay.rules", ruleset=words(f"ruleset.{rules.name}")),
        words("replay.rounds", n=rounds) if rounds else words("replay.not-started"),
    ]
    first_to_last = f"{own_titles[0]} – {own_titles[-1]}" if len(own_titles) > 1 else "".join(own_titles)
    title = evening or first_to_last or source.title or words("replay.untitled")
    return Story(title, " · ".join(about), chapters)


def _sections(words: Words, rules: AnyRuleset, moments: Sequence[Moment], afterwards: str) -> list[Section]:
    headed: list[tuple[str, StoryLine]] = []
    outside = "replay.before"
    for moment in moments:
        if moment.entry.verb == "start":
            outside = afterwards
        for round, line in _lines(words, rules, moment):
            headed.append((words("event.round", round=round) if round else words(outside), line))
    return [Section(heading, [line for _, line in group]) for heading, group in groupby(headed, lambda pair: pair[0])]


def _lines(words: Words, rules: AnyRuleset, moment: Moment) -> Iterator[tuple[int, StoryLine]]:
    """The entry's lines, each with its round. The end of a turn gets a line only if something happened in it."""
    entry, worded = moment.entry, with_outcome_only(words, tell(words, rules, moment.entry))
    spans = worded.headline + ([(words("replay.taken-back"), "aside")] if moment.taken_back else [])
    headline = [StoryLine(spans, " · ".join(worded.details), moment.number, moment.taken_back)] if worded.text else []
    round = entry.round
    if entry.verb == "say" and (said := [e for e in entry.events if isinstance(e, Remark) and e.kind == "said"]):
        yield round, StoryLine([(str(said[0].args.get("text", "")), "")], number=moment.number, narration=True)
        return
    if entry.verb != "end":
        heading_round = max(round, 1) if entry.verb == "start" else round
        yield from ((heading_round, line) for line in headline)
    for kind, text in worded.then:
        round += kind == "round"
        if kind in _TURN_CHANGES_SHOWN:
            yield round, StoryLine([(text, "aside")])
    if entry.verb == "end":
        yield from ((round, line) for line in headline)


def hp_change(totals: CombatantTotals) -> str:
    """From the start of the fight to its end."""
    return f"{totals.hp[0][1]} → {totals.hp[-1][1]}" if totals.hp else ""


def side_name(words: Words, totals: CombatantTotals) -> str:
    return words(f"side.{totals.member.side}")


def _table(words: Words, fight: FightTotals) -> list[list[str]]:
    if not fight.combatants:
        return []
    rows = [[words(f"replay.{column}") for column in ("name", "side", "dealt", "taken", "hp")]]
    rows += [[c.member.name, side_name(words, c), str(c.dealt), str(c.taken), hp_change(c)] for c in fight.combatants]
    for id, dealt in fight.unclaimed.items():
        rows.append([words("log.gm" if id is None else "log.someone"), "", str(dealt), "", ""])
    return rows
