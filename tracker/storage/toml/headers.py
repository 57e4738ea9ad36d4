"""The keys and table headers by which our own TOML files are known."""

import re

from tracker.engine.words import fold, match

KEYS = {
    "title": ("タイトル", "題名"),
    "notes": ("メモ", "備考"),
    "ruleset": ("ルールセット",),
    "rules": ("裁定",),
    "combatant": ("combatants", "キャラクター", "参加者"),
    "effect": ("effects", "効果"),
    "ability": ("abilities", "アビリティ"),
    "reminder": ("reminders", "リマインダー"),
}
"""An encounter's top-level keys."""

LISTS = {**{key: KEYS[key] for key in ("combatant", "effect", "ability", "reminder")}, "weapon": ("weapons", "武器")}

_TABLES = KEYS | LISTS
_HEADER = re.compile(r"^[ \t]*\[([^\n#=]{1,80})\]", re.MULTILINE)
_SESSION_START = re.compile(r"(?:\s++|#.*+)*+format[ \t]*=")
_FIRST_WORD = r"(?:\s++|[#＃].*+)*+[\[［「 ]{0,3}(\w{1,20})[^\S\n]*[=＝.\]］」]"


def table_word(key: str) -> str:
    """The form in which two spellings of one table are equal."""
    return match(key, _TABLES, _TABLES) or fold(key)


def has_mixed_headers(text: str) -> bool:
    """Whether one header is spelt in two ways.

    Strict TOML takes `[[combatant]]` and `[[Combatant]]` for two lists, and gives weapons to the wrong people.
    """
    words = {key.strip("[] \t\"'") for header in set(_HEADER.findall(text)) for key in header.split(".")}
    return len(set(map(table_word, words))) < len(words)


def is_session_text(text: str) -> bool:
    """Whether the text starts or ends like a session. One is enough, since the other end may be damaged."""
    return bool(_SESSION_START.match(text)) or "\n]\n\n[end]\nentries = " in text[-100:]


def starts_as_session(data: bytes) -> bool:
    """The same, for a file whose encoding is not known yet."""
    return is_session_text(data[:200].decode("latin-1"))


def starts_as_toml(text: str) -> bool:
    found = re.match(_FIRST_WORD, text)
    return is_session_text(text) or (found is not None and table_word(found[1]) in KEYS)
