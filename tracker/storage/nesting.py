"""The limits on a file's structure, whichever format it is in."""

from tracker.engine import limits
from tracker.engine.message import Refusal, because

VALUES = 500_000
"""The most values or tags in JSON or XML. Each takes far more memory than its few bytes."""
DIGITS = 100

TOO_DEEP = because("too-deep", most=limits.NESTING)
TOO_MANY_VALUES = because("too-many-values", most=VALUES)
HUGE_NUMBER = because("huge-number", most=limits.NUMBER)


def check_structure(data: object) -> None:
    """Refuse lists and tables that nest too deeply, and numbers too long even to be quoted in a message."""
    level, huge = [data], 10**DIGITS
    for _ in range(limits.NESTING + 1):
        inner = []
        for holder in level:
            for value in holder.values() if isinstance(holder, dict) else holder if isinstance(holder, list) else ():
                if isinstance(value, dict | list):
                    inner.append(value)
                elif isinstance(value, int) and abs(value) >= huge:
                    raise Refusal(HUGE_NUMBER)
        if not (level := list[object](inner)):
            return
    raise Refusal(TOO_DEEP)
