"""What the tracker has to say, as data. `tracker.text` puts it into a language."""

from msgspec import Struct


class Message(Struct, frozen=True, omit_defaults=True):
    """A key into the catalogues, and the values for its blanks. A plain string among them is the user's own text."""

    key: str
    args: "dict[str, Arg]" = {}


Arg = str | int | float | Message | tuple[str | Message, ...]


def say(key: str, /, **args: Arg) -> Message:
    return Message(key, args)


def because(key: str, /, **args: Arg) -> Message:
    """The reason for a refusal. `remedy=VERB` names the command that would lift it."""
    return Message(f"refuse.{key}", args)


class Refusal(Exception):
    """Something the user asked for cannot be done. Nothing has changed."""

    def __init__(self, reason: str | Message, /, **args: Arg) -> None:
        self.message = because(reason, **args) if isinstance(reason, str) else reason
        super().__init__(self.message)


def excerpt(value: object, length: int = 60) -> str:
    """A value as text, shortened for quoting in a message."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= length else text[: length - 1] + "…"
