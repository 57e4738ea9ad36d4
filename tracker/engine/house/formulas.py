"""Dice as tables type them: `2d6+-1`, `(1d6+2)*2`, `3dx5`, `1d6/2`, `4d6kh3`, `d%`, `D66`, `2d6+3>=10 perception`."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from tracker.engine import limits
from tracker.engine.dice import Dice, read_dice
from tracker.engine.message import Refusal, excerpt, say
from tracker.engine.trials import Judge, Modifier, Roll, Trial, Verdict, amount, plain_key
from tracker.engine.words import arithmetic, read_whole

_SIGNS = str.maketrans({"x": "*", "×": "*", "÷": "/", "≧": ">=", "≥": ">=", "≦": "<=", "≤": "<="})
_SPACE_AT_SIGN = re.compile(r" ?([*()<>=]) ?")
_TOKEN = re.compile(r"(?P<dice>[0-9]*d(?:%|[0-9]*))(?:k(?P<end>[hl]?)(?P<keep>[0-9]{1,3}))?|(?P<number>[0-9]+)|.")
_COMPARISON = re.compile(r"(.*?)(?:(>=|<=|>|<)(-?[0-9]+))?")
_MORE_DICE = re.compile(r"[-+*/()<>=]|d[0-9%]|[0-9]+(?:[\Wdk]|$)")
"""How the rest of some dice would start. `2nd try` and `2回目` do not, so they are labels."""
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_MOST_TOKENS = 400
_MOST_WORDS = 20
"""How many leading words of a free roll are tried as its dice. The rest can only be its label."""


class Sum(Struct, frozen=True):
    """Plain dice and a constant, which are rolled as one."""

    dice: Dice = Dice(())
    constant: int = 0


class Operation(Struct, frozen=True):
    sign: str
    left: "Term"
    right: "Term"


Term = Sum | Operation


def _sums(term: Term) -> Iterator[Sum]:
    if isinstance(term, Sum):
        yield term
    else:
        yield from _sums(term.left)
        yield from _sums(term.right)


def _value(term: Term, shown: Iterator[int]) -> int:
    if isinstance(term, Sum):
        return term.constant + (next(shown) if term.dice.sides else 0)
    return _OPERATIONS[term.sign](_value(term.left, shown), _value(term.right, shown))


def _largest(term: Term) -> int:
    """A bound on the size of the result, whichever its sign."""
    if isinstance(term, Sum):
        return max(abs(term.dice.least), abs(term.dice.most)) + abs(term.constant)
    left, right = _largest(term.left), _largest(term.right)
    return left * right if term.sign == "*" else left if term.sign == "/" else left + right


class Formula(Judge, frozen=True):
    """An amount, and perhaps what it is compared with. The modifiers to its rolls are added after all arithmetic."""

    text: str
    term: Term
    comparison: str = ""
    against: int = 0

    @property
    def fixed(self) -> int | None:
        """Its value, if it has no dice."""
        return self.term.constant if isinstance(self.term, Sum) and not self.term.dice.sides else None

    def passes(self, total: int) -> bool:
        return not self.comparison or _COMPARISONS[self.comparison](total, self.against)

    def trial(self, key: str, who: str | None) -> Trial:
        """The outcome is the amount."""
        if not isinstance(self.term, Sum):
            return Trial(plain_key(key), tuple(Roll(key, who, s.dice) for s in _sums(self.term) if s.dice.sides), self)
        plain = amount(key, who, self.term.dice, Modifier("modifier.flat", self.term.constant, True))
        compared = Formula(self.text, Sum(self.term.dice), self.comparison, self.against)
        return Trial(plain.name, plain.rolls, compared) if self.comparison else plain

    def outcome(self, dice: Sequence[int], bonuses: Sequence[float]) -> int:
        return _value(self.term, iter(dice)) + int(sum(bonuses))

    def verdict(self, dice: Sequence[int], bonuses: Sequence[float]) -> Verdict:
        total = self.outcome(dice, bonuses)
        word = "" if not self.comparison else "success" if self.passes(total) else "failure"
        return Verdict(word, total, steps=(say("step.formula", formula=self.text, n=total),))


class _Parser:
    """Recursive descent. Whatever is only added and subtracted becomes one `Sum`."""

    def __init__(self, text: str, typed: str) -> None:
        self.typed = typed
        self.tokens = list(_TOKEN.finditer(text))[::-1]
        if len(self.tokens) > _MOST_TOKENS:
            raise Refusal("too-long", most=_MOST_TOKENS)

    def unreadable(self) -> Refusal:
        return Refusal("not-dice", value=excerpt(self.typed))

    def take(self, signs: str) -> str:
        return self.tokens.pop()[0] if self.tokens and self.tokens[-1][0] in tuple(signs) else ""

    def whole(self) -> Term:
        term = self.sum(0)
        if self.tokens:
            raise self.unreadable()
        if sum(len(each.dice.sides) for each in _sums(term)) > limits.DICE:
            raise Refusal("too-many-dice", most=limits.DICE)
        if _largest(term) > limits.AMOUNT:
            raise Refusal("out-of-range", value=excerpt(self.typed), least=-limits.AMOUNT, most=limits.AMOUNT)
        return term

    def sum(self, depth: int) -> Term:
        term = self.product(depth)
        while sign := self.take("+-"):
            term = _combined(sign, term, self.product(depth))
        return term

    def product(self, depth: int) -> Term:
        term = self.factor(depth)
        while sign := self.take("*/"):
            right = self.factor(depth)
            if sign == "/" and not (isinstance(right, Sum) and right.constant and not right.dice.sides):
                raise Refusal("bad-divisor", value=excerpt(self.typed))
            term = _combined(sign, term, right)
        return term

    def factor(self, depth: int) -> Term:
        if depth > limits.NESTING or not self.tokens:
            raise self.unreadable()
        if sign := self.take("+-"):
            return _combined(sign, Sum(), self.factor(depth + 1))
        if self.take("("):
            term = self.sum(depth + 1)
            if not self.take(")"):
                raise self.unreadable()
            return term
        token = self.tokens.pop()
        if token["number"]:
            return Sum(constant=read_whole(token["number"]))
        if not token["dice"]:
            raise self.unreadable()
        return Sum(self.dice(token))

    def dice(self, token: re.Match[str]) -> Dice:
        if token[0] == "d66":
            return Dice((6, 6), digits=True)
        dice = read_dice(token["dice"].replace("%", "100"))[0]
        if token["keep"] is None or int(token["keep"]) == len(dice.sides):
            return dice
        if not 0 < int(token["keep"]) < len(dice.sides):
            raise self.unreadable()
        return Dice(dice.sides, keep=int(token["keep"]) * (-1 if token["end"] == "l" else 1))


def _combined(sign: str, left: Term, right: Term) -> Term:
    if isinstance(left, Sum) and isinstance(right, Sum):
        constant = read_whole(str(_OPERATIONS[sign](left.constant, right.constant)), -limits.AMOUNT, limits.AMOUNT)
        if not right.dice.sides and (sign in "+-" or not left.dice.sides):
            return Sum(left.dice, constant)
        if sign in "+-" and left.dice.plain and right.dice.plain:
            return Sum(Dice((*left.dice.sides, *(int(f"{sign}1") * side for side in right.dice.sides))), constant)
    return Operation(sign, left, right)


def _tidied(text: str) -> str:
    return _SPACE_AT_SIGN.sub(r"\1", arithmetic(text).translate(_SIGNS))


@lru_cache(maxsize=512)
def read_formula(text: str) -> Formula:
    """An amount: a number, or dice with any arithmetic. Raises `Refusal`."""
    term = _Parser(_tidied(text), text).whole()
    if isinstance(term, Sum):
        read_whole(str(term.constant))
    return Formula(_tidied(text), term)


def read_free_roll(text: str) -> tuple[Formula, str]:
    """The dice with any comparison, and the words after them, which are a label."""
    words = text.split() or [""]
    refusal = None
    for count in range(min(len(words), _MOST_WORDS), 0, -1):
        dice, label = _tidied(" ".join(words[:count])), " ".join(words[count:])
        found = _COMPARISON.fullmatch(dice)
        assert found
        try:
            term = read_formula(found[1]).term
        except Refusal as cause:
            refusal = cause if refusal is None or refusal.message.key == "refuse.not-dice" else refusal
            continue
        if _MORE_DICE.match(_tidied(label).replace("*", "x", label[:1] in "xX")):
            break  # It is the rest of dice that cannot be read. As a label it would be dropped from the total.
        return Formula(dice, term, found[2] or "", read_whole(found[3] or "0")), label
    raise refusal if refusal and refusal.message.key != "refuse.not-dice" else Refusal("not-dice", value=excerpt(text))
