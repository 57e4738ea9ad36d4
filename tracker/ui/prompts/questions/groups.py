"""The groups and sides that a target question can take whole."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from tracker.engine.state import PARTY, AnyCombatant, AnyFight
from tracker.engine.words import fold
from tracker.text.wording import Words
from tracker.ui.content import CHOSEN, DIM, fit, join, link, text
from tracker.ui.hints import command_hint
from tracker.ui.keys import KeyCommand


class TargetGroup(NamedTuple):
    label: str
    members: list[AnyCombatant]
    named: bool = False
    """Whether it is a group in the rules' sense, and not a side or everyone."""


def groups_among(
    words: Words, fight: AnyFight, able: Sequence[AnyCombatant], likely: AnyCombatant | None
) -> list[TargetGroup]:
    """Each set of two or more, once. Those that have the `likely` one come first, or else the party does."""
    named: dict[str, TargetGroup] = {}
    for c in able:
        for key, name in {fold(name): name for name in c.groups}.items():
            named.setdefault(key, TargetGroup(name, [], named=True)).members.append(c)
    sides = [TargetGroup(words(f"side.{side}"), [c for c in able if c.side == side]) for side in fight.sides]
    everyone = TargetGroup(words("bar.all"), list(able))
    found: dict[tuple[str, ...], TargetGroup] = {}
    for group in (*named.values(), *sides, everyone):
        if len(group.members) > 1:
            found.setdefault(tuple(c.id for c in group.members), group)

    def is_likely(group: TargetGroup) -> bool:
        return likely in group.members if likely else all(c.side == PARTY for c in group.members)

    return sorted(found.values(), key=lambda group: (group is everyone, not is_likely(group)))


def group_line(command: KeyCommand, groups: Sequence[TargetGroup], chosen: int | None, width: int) -> Content:
    """The chosen one is always in view."""
    pieces = [
        link(
            text(
                f"{'▸' if n == chosen else ' '}{each.label} ×{len(each.members)} ",
                CHOSEN if n == chosen else DIM,
            ),
            "group",
            n,
        )
        for n, each in enumerate(groups)
    ]
    head, start = join(command_hint(command), " "), 0
    while start < (chosen or 0) and join(head, *pieces[start : (chosen or 0) + 1]).cell_length >= width:
        start += 1
    return fit(join(head, *pieces[start:]), width)
