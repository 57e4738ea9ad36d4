"""Help for a fight: the rule in hand, the rulings, and then every action."""

from tracker.engine.actions import Action
from tracker.engine.fields import fields_of
from tracker.engine.state import Phase
from tracker.text.rolls import key_name
from tracker.ui.prompts.base import FightContext
from tracker.ui.screens.base import Section


def _syntax(context: FightContext, action: Action) -> str:
    """In Japanese it has the words that can be typed in Japanese, and of those the ones that the screen uses."""
    words, glossary = context.game.words, context.game.rules.glossary

    def name(key: str) -> str:
        return words(own) if words.has(own := f"key.{action.verb}-{key}") else key_name(words, key)

    def typed(code: str, shown: str) -> str:
        others = glossary.get(code, ()) if words.language == "ja" else ()
        return shown if shown in others else next((word for word in others if not word.isascii()), code)

    arguments = [f"<{name(key)}>" for key in action.args]
    answers = [f"{typed(key, name(key))}=" for key in (*action.options, *action.rolls)]
    return " ".join([typed(action.verb, words(f"verb.{action.verb}")), *arguments, *answers])


def sections(context: FightContext, topic: str) -> list[Section]:
    """The first is shown over the list of keys, and the rest under it."""
    game = context.game
    words, rules, fight, draft = game.words, game.rules, game.fight, game.session.draft

    def rule(action: Action) -> Section:
        key = offer.key.shown_key if (offer := context.offers.get(action.verb)) else ""
        title = f"{words(f'verb.{action.verb}')}  {key}"
        return title, [words(f"help.{action.verb}"), (":", _syntax(context, action))]

    topic = "setup" if topic == "choosing" and fight.phase is Phase.SETUP else topic
    first: Section = (words(f"topic.{topic}"), [words(f"guide.{topic}")])
    if draft:
        title, body = rule(rules.actions[draft.command.verb])
        first = title, [*body, *first[1]]
    overview: Section = words("topic.rules"), [words("guide.rules")]
    rulings: list[str | tuple[str, str]] = []
    for key, field in fields_of(type(fight.rulings)).items():
        value = words(f"choice.{field.kind.text(getattr(fight.rulings, field.attribute))}")
        rulings.append((f"{words(f'ruling.{key}')}{words('punctuation.colon')}{value} ·", words(f"ruling-help.{key}")))
    return [
        first,
        *([overview] if words.has("guide.rules") else []),
        *([(words("command.rulings"), rulings)] if rulings else []),
        *(rule(action) for action in rules.actions.values() if fight.phase in action.phases),
    ]
