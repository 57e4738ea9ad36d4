"""The log as it is shown: an entry whole, in one line, or as `tracker run` prints it."""

from msgspec.structs import replace

from tracker.engine.events import Entry, Event, Remark
from tracker.engine.message import say
from tracker.engine.ruleset import AnyRuleset
from tracker.history.session import Reply
from tracker.text.entries import EntryWording, LogLine
from tracker.text.wording import Words


def tell(words: Words, rules: AnyRuleset, entry: Entry) -> LogLine:
    """An entry in words: its headline, its dice, and what followed as the turn moved on."""
    if any(isinstance(event, Remark) and event.kind in ("member", "member-dealt") for event in entry.events):
        return _volley(words, rules, entry)
    return EntryWording(words, rules, entry).line()


def _volley(words: Words, rules: AnyRuleset, entry: Entry) -> LogLine:
    """One headline for the whole volley. Each member's attack is in the details, as if it were an entry of its own."""
    attacks: list[list[Event]] = []
    rest: list[Event] = []
    dealt: list[Remark] = []
    for event in entry.events:
        kind = event.kind if isinstance(event, Remark) else ""
        if kind == "member":
            attacks.append([])
        if isinstance(event, Remark) and kind == "member-dealt":
            dealt.append(event)
        else:
            (attacks[-1] if len(attacks) > len(dealt) else rest).append(event)
    turns = [event for event in rest if isinstance(event, Remark) and event.kind == "turn"]
    rest = [event for event in rest if event not in turns[:-1]]
    count = say("volley.tally", n=sum(bool(each.args["n"]) for each in dealt), of=len(dealt))
    whole = EntryWording(words, rules, replace(entry, events=(Remark("said", args={"text": count}), *rest)))
    line = whole.line()
    if len(dealt) > 1 and (place := (whole.name(entry.actor), "name")) in line.headline:
        line.headline[line.headline.index(place)] = words("volley.members", name=place[0], n=len(dealt) - 1), "name"
    told = []
    for member, target, *events in attacks:
        assert isinstance(member, Remark) and isinstance(target, Remark)
        own = Entry("attack", actor=member.who, targets=(target.who or "",), events=tuple(events), cast=entry.cast)
        told.append(EntryWording(words, rules, own).line())
    details = [detail for attack in told for detail in (attack.text, *attack.details)]
    return LogLine(line.headline, [*details, *line.details], line.then, told)


def with_outcome_only(words: Words, told: LogLine) -> LogLine:
    """A roll that changed nothing belongs with the dice."""
    idle = (words("outcome.no-effect"), "")
    if idle not in told.headline:
        return told
    at = told.headline.index(idle)
    return replace(
        told, headline=[*told.headline[: at - 1], *told.headline[at + 1 :]], details=[*told.details, idle[0]]
    )


def summary(words: Words, rules: AnyRuleset, entry: Entry) -> str:
    """An entry in one line. The end of a turn, which has no headline in the log, is named here."""
    if text := tell(words, rules, entry).text:
        return text
    role = entry.cast.get(entry.actor or "")
    return words("log.ends", name=role.name) if role else words(f"verb.{entry.verb}")


def reply_lines(words: Words, rules: AnyRuleset, reply: Reply) -> list[str]:
    """What `tracker run` prints for a command."""
    lines = []
    for n, entry in reply.entries:
        if reply.how != "done":
            lines.append(words(f"reply.{reply.how}", n=n, what=summary(words, rules, entry)))
            continue
        line = tell(words, rules, entry)
        lines.append(f"#{n} {summary(words, rules, entry)}")
        lines += ["  " + " · ".join(line.details)] if line.details else []
        lines += [f"── {text} ──" if kind == "round" else f"  {text}" for kind, text in line.then]
    return lines + [words.say(note) for note in reply.notes]
