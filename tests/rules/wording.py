"""Wording that fails where the product would fall back quietly: on a missing key or an unfilled blank."""

from string import Formatter

from tracker.engine.message import Message
from tracker.text.log import reply_lines
from tracker.text.wording import LANGUAGES, Words, catalogue


class Strict(Words):
    def __init__(self, language, rules):
        super().__init__(language, rules.name)
        self.rules = rules

    def __call__(self, key, /, **args):
        group, _, name = key.partition(".")
        if entry := catalogue(self.rules.name).get(key):
            blanks = {blank for _, blank, _, _ in Formatter().parse(entry[self.language]) if blank}
            assert blanks <= args.keys(), f"{key} has a blank left in {self.language}"
        else:
            declared = {"condition": self.rules.conditions, "counter": [each.key for each in self.rules.counters]}
            gms_own = group in ("side", "skill") or (group in declared and name not in declared[group])
            assert gms_own, f"{key} is in no catalogue"
        return super().__call__(key, **args)


def worded(rules, said):
    """A reply or a message in English, once it has been put into every language."""
    texts = {}
    for language in LANGUAGES:
        words = Strict(language, rules)
        texts[language] = words.say(said) if isinstance(said, Message) else "\n".join(reply_lines(words, rules, said))
        assert texts[language].strip()
    return texts["en"]
