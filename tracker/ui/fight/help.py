"""Help for the fight page: the rule in hand with its rulings, then every action."""

from typing import TYPE_CHECKING

from tracker.engine.actions import Action
from tracker.engine.fields import fields_of
from tracker.engine.state import Phase
from tracker.ui.page import Section

if TYPE_CHECKING:
    from tracker.ui.fight.page import FightPage


def sections(page: "FightPage") -> list[Section]:
    """The first is shown over the list of keys, and the rest under it."""
    words, rules, fight = page.words, page.game.rules, page.game.fight
    draft = page.game.session.draft
    keys = {offer.binding.name: offer.binding.shown_key for offer in page.offers}

    def rule(action: Action) -> Section:
        typed = " ".join([action.verb, *(words(f"key.{arg}").upper() for arg in action.args)])
        answers = ", ".join(f"{key}=" for key in (*action.options, *action.rolls))
        title = f"{words(f'verb.{action.verb}')}  {keys.get(action.verb, '')}"
        return title, [words(f"help.{action.verb}"), (":", f"{typed}  {answers}".strip())]

    topic = "setup" if page.mode.help_topic == "choosing" and fight.phase is Phase.SETUP else page.mode.help_topic
    first: Section = (words(f"topic.{topic}"), [words(f"guide.{topic}")])
    if draft:
        title, body = rule(rules.actions[draft.command.verb])
        first = title, [*body, *first[1]]
    rulings: list[str | tuple[str, str]] = []
    for key, field in fields_of(type(fight.rulings)).items():
        value = words(f"choice.{field.kind.text(getattr(fight.rulings, field.attribute))}")
        rulings.append((f"{words(f'ruling.{key}')}{words('punctuation.colon')}{value}", words(f"ruling-help.{key}")))
    of_use = [action for action in rules.actions.values() if fight.phase in action.phases]
    return [
        first,
        (words("topic.rules"), [words("guide.rules")]),
        *([(words("command.rulings"), rulings)] if rulings else []),
        *map(rule, of_use),
    ]
