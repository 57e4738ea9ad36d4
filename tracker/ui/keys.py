"""Keys: what they are called, which command each has, and how the settings remap them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from tracker import rules as rulesets
from tracker.engine.message import Message, excerpt, say
from tracker.engine.words import match, narrow, unknown

DEFAULTS = {
    # Everywhere
    "help": "? f1",
    "quit": "q ctrl+q ctrl+c",
    "menu": ". f2",
    "palette": "ctrl+p f3",
    "language": "ctrl+l",
    "theme": "ctrl+k",
    "glyphs": "",
    # In a session, beside the keys that the ruleset's actions declare
    "command": ":",
    "overrule": "!",
    "play-turn": "P",
    "add": "N",
    "edit": "E",
    "sheets": "tab",
    "hide": "H",
    "place": "@",
    "rulings": "=",
    "house-rules": "% f4",
    "log": "L pageup",
    "search": "/",
    "simulate": "S",
    "odds": "O",
    "chart": "C",
    "dice": "ctrl+d",
    "totals": "ctrl+t",
    "save": "ctrl+s",
    "export": "ctrl+e",
    "add-file": "ctrl+o",
    "next-file": "",
    "absent": "{",
    "home": "ctrl+b",
    # A prefix is a place of its own, where the same key may mean something else.
    "option-several": ",",
    "option-group": "*",
    "log-reverse": "r",
    "log-search": "/",
    "log-filter": "tab",
    "log-copy": "c",
    "home-new": "n",
    "home-open": "o",
    "home-rename": "r",
    "home-copy": "c",
    "home-delete": "d delete",
    "home-restore": "u",
    "home-campaign": "N",
    "home-page": "p",
    "campaign-prepare": "n",
    "campaign-edit": "e",
    "campaign-how-many": "h",
    "campaign-replay": "r",
    "campaign-problems": "!",
    "form-done": "ctrl+g",
    "form-save": "ctrl+s",
    "form-sheet": "ctrl+e",
    "form-rulings": "ctrl+r",
    "form-file": "ctrl+o",
    "form-add": "ctrl+n",
    "form-remove": "ctrl+x",
    "form-undo": "ctrl+z",
    "form-jump": "ctrl+f",
    "form-new-line": "ctrl+o shift+enter",
}
_GIVE_WAY = (
    "menu",
    "palette",
    "log-copy",
    "form-jump",
    "form-new-line",
    "house-rules",
    "option-group",
    "absent",
    "home-campaign",
    "home-page",
)
"""A settings file may be older than these commands' keys, so they give way to any of the GM's that they would hide."""
_FIRST_ACTIONS = """
attack=a punch=A option-weapon=w option-moving=m option-pull=p option-flat=f defend=d stun=k option-level=l
grapple=g option-then=t option-skill=s escape=e hold=h release=l move=m option-face=f dash=D cover=c brace=b
recover=v disarm=x break=X bash=B option-arc=c aid=i option-by=b day=Z switch=w pickup=p reload=r stand=s drop=W
other=o face=f start=enter surprise=V end=space delay=y finish=F damage=- option-type=t heal=+ mark=t unmark=T
remove=delete roll=R note=n renumber=# keep=K amend=M undo=u,ctrl+z redo=U,ctrl+y spend=$ give=G adjourn=J
option-style=s option-mode=m option-range=g option-st=p option-defence=d option-retreat=r aim=i step=z endure=e
"""
"""The actions and toggles of the first release. Any other loses its key to the GM's without a warning."""
_PLACES = ("option", "log", "home", "form", "campaign")
_FIXED = {"enter", "escape", "backspace", "up", "down", "left", "right", *"0123456789"}
_NAMED = re.compile(r"((ctrl|shift)\+)+[a-z0-9]+|f[0-9]{1,2}|space|tab|delete|insert|home|end|pageup|pagedown")
# What a Japanese input method sends for these keys.
_FROM_IME = {
    "ー": "-",
    "−": "-",
    "、": ",",
    "。": ".",
    "・": "/",
    "あ": "a",
    "い": "i",
    "う": "u",
    "え": "e",
    "お": "o",
    " ": "space",
}
_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc", "delete": "Del", "pageup": "PgUp"}


class Key(NamedTuple):
    name: str
    """A printable key's character, made narrow, or else Textual's name for it."""
    character: str = ""
    """What it types, as it came."""

    @property
    def digit(self) -> bool:
        return len(self.name) == 1 and self.name in "0123456789"


def key_from(name: str, character: str | None = None) -> Key:
    """From Textual's event or, with one argument, from a key's own name."""
    character = " " if name == "space" else character or (name if len(name) == 1 else "")
    if not character or not (character.isprintable() or character == "\u3000") or name.startswith(("ctrl+", "alt+")):
        return Key({"ctrl+j": "enter", "ctrl+h": "backspace"}.get(name, name))
    plain = narrow(character)
    return Key(_FROM_IME.get(plain, plain), character)


def key_label(name: str) -> str:
    if len(name) == 1:
        return name
    return _LABELS.get(name) or "+".join(part.capitalize() for part in name.split("+"))


GROUPS = ("options", "log", "screen", "actions", "gm", "campaign", "view", "session", "app", "house", "pages")
"""In the order in which the menu and the help list them."""


class KeyCommand(NamedTuple):
    """Something that a key, the menu, the palette or a click on its hint can do."""

    name: str
    keys: tuple[str, ...]
    label: str
    run: Callable[[], object]
    usable: bool = True
    """One that is not is left out of the menu, but still has its key, which says why."""
    group: str = "screen"
    """One of `GROUPS`. Its heading is under `group.` in the catalogue."""

    @property
    def shown_key(self) -> str:
        return key_label(self.keys[0]) if self.keys else ""


def dispatch(commands: Iterable[KeyCommand], key: Key) -> bool:
    for command in commands:
        if key.name in command.keys:
            command.run()
            return True
    return False


def _place(name: str) -> str:
    head, dash, _ = name.partition("-")
    return head if dash and head in _PLACES else ""


def default_keys() -> dict[str, str]:
    """Every name that the settings may give keys to, with those that it has otherwise."""
    keys: dict[str, str] = {}
    for action in (a for rules in rulesets.usable() for a in rules.actions.values()):
        keys |= {action.verb: action.key} | {shortcut.name: shortcut.key for shortcut in action.shortcuts}
        keys |= {f"option-{option}": key for option, key in action.options.items() if key}
    return keys | DEFAULTS


class Keymap:
    """The keys in force. A key that the GM gives to one command is taken from whichever had it by default."""

    def __init__(self, remapped: Mapping[str, Sequence[str]]) -> None:
        self.warnings: list[Message] = []
        self._own: dict[str, tuple[str, ...]] = {}
        self._taken: dict[tuple[str, str], str] = {}
        defaults = default_keys() if remapped else {}
        for typed, keys in remapped.items():
            name = match(typed, defaults, {})
            spelt = tuple(key_from(key).name if len(key) == 1 else narrow(key).lower() for key in keys)
            problem = self._problem(name, spelt) if name else unknown("verb", typed, defaults, {})
            if name and not problem:
                self._own[name] = spelt
                self._taken |= {(_place(name), key): name for key in spelt}
            else:
                self.warnings.append(say("warning.key", name=excerpt(typed), cause=problem or ""))
        missed = dict(pair.replace(",", " ").split("=") for pair in _FIRST_ACTIONS.split()) | DEFAULTS
        left_alone = {name: keys for name, keys in missed.items() if name not in (*self._own, *_GIVE_WAY)}
        bereft = (name for name, keys in left_alone.items() if keys and not self.keys(name, keys))
        self.warnings += [say("warning.keyless", name=name) for name in bereft]

    def _problem(self, name: str, keys: tuple[str, ...]) -> Message | None:
        for key in keys:
            if key in _FIXED or not (len(key) == 1 or _NAMED.fullmatch(key)):
                return say("warning.key-unusable", key=excerpt(key))
            if other := self._taken.get((_place(name), key)):
                return say("warning.key-twice", key=key, other=other)
        return None

    def keys(self, name: str, default: str | None = None) -> tuple[str, ...]:
        if name in self._own:
            return self._own[name]
        keys = (DEFAULTS[name] if default is None else default).split()
        return tuple(key for key in keys if not self._is_taken(name, key)) if self._taken else tuple(keys)

    def _is_taken(self, name: str, key: str) -> bool:
        place = _place(name)
        if (place, key) in self._taken or name not in _GIVE_WAY:
            return (place, key) in self._taken
        if place:  # The app's own commands may work there too, but a ruleset's actions do not.
            return self._taken.get(("", key)) in DEFAULTS
        return any((other, key) in self._taken for other in _PLACES)
