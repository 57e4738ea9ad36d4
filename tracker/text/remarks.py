"""The wording of one remark, and the part of an entry in which each kind of remark is shown."""

from collections.abc import Iterable

from tracker.engine.events import Entry, Remark
from tracker.engine.letters import in_runs
from tracker.engine.message import Message
from tracker.text.wording import Words

SHEET_CHANGES = {"field-changed", "part-added", "part-removed"}

CHANGES = {"hp", "counter", "holds", "empty-handed", "moved", "hidden", "revealed", "joined", "left", "gained", "lost"}
"""What happened to a combatant. These end the headline."""
CHANGES |= {"hurt", "healed", "broke", "dented", "edited", "kept", "entered", "ticked", "ticked-healing"}
CHANGES |= SHEET_CHANGES

TURN_CHANGES = {"round", "turn", "resumes", "skipped", "expired", "decided", "nobody-stands"}
"""What followed as the turn moved on. Each has a line of its own, after the entry."""
TURN_CHANGES |= {"lingers", "effect-note", "reminder", "announcement", "volley-stops", "still-due"}

SUBJECT = {"next-fight", "using", "with", "on", "opposed", "in-secret", "member", "member-target", "member-dealt"}
"""Who did what to whom, and with what. These start the headline."""

DETAILS = {"cleared", "rest-note", "soaked", "unrolled"}
"""These are shown with the dice, under the headline."""


def is_outcome(remark: Remark) -> bool:
    """Whether it goes in the middle of the headline, as any kind does that is in none of the sets above."""
    if remark.kind == "blow-by-blow" or (remark.kind == "in-all" and remark.who is None):
        return False  # These only mark where the details start and end.
    return remark.kind not in CHANGES | TURN_CHANGES | SUBJECT | DETAILS


class RemarkWording:
    """Words the remarks of one entry, with the names that its combatants had then."""

    def __init__(self, words: Words, entry: Entry) -> None:
        self.words, self.entry = words, entry

    def name(self, id: str | None) -> str:
        role = self.entry.cast.get(id or "")
        return role.name if role else self.words("log.someone" if id is not None else "log.gm")

    def names(self, ids: Iterable[str | None]) -> tuple[str, ...]:
        return tuple(in_runs(map(self.name, ids)))

    def remark(self, remark: Remark) -> str:
        named = remark.args.get("condition")
        own = named.key.replace("condition.", "lost.", 1) if isinstance(named, Message) else ""
        if remark.kind == "lost" and self.words.has(own):
            return self.words(own)
        if not self.has_wording(remark):
            return self.in_code_words(remark)
        return self.words(f"event.{remark.kind}", **{"name": self.name(remark.who), **remark.args})

    def has_wording(self, remark: Remark) -> bool:
        return self.words.has(f"event.{remark.kind}") or remark.kind in CHANGES | SUBJECT

    def in_code_words(self, remark: Remark) -> str:
        """Word a remark that no catalogue has, using its code word and its arguments."""
        parts = [self.name(remark.who)] if remark.who else []
        parts += [self.words("log.pair", key=key, value=value) for key, value in remark.args.items()]
        return f"{remark.kind} ({self.words.join(parts)})" if parts else remark.kind
