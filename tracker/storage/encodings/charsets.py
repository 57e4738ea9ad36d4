"""Telling which encoding saved some bytes, where no byte-order mark says."""

import codecs
import re

from tracker.engine.message import Refusal

JAPANESE, WESTERN, MAC, CENTRAL = "cp932", "cp1252", "mac-roman", "cp1250"
NAMES = {JAPANESE: "Shift_JIS", WESTERN: "Windows-1252", MAC: "Mac Roman", CENTRAL: "Windows-1250"}

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SAMPLE = 16_384
_HIGH = r"[^\x00-\x7f]"
_LIKELY_UTF8 = "[\u00a0-\u00ff\u2010-\u2026\u3000-\ufffd]"
"""Characters that suggest real UTF-8. Shift_JIS bytes can decode as UTF-8 by accident, but to other characters."""

# For each encoding, patterns that are rare in its real text but common when it is the wrong guess.
_ODD = {
    JAPANESE: r"""[\x80\ue000-\uf8ff]
        | (?<=[a-z])[一-鿿](?![^\x00-\x7f]) | (?<![^\x00-\x7f])[一-鿿](?=[a-z])  # A kanji in a Latin word,
        | (?<=\b[A-Z])[一-鿿](?![^\x00-\x7f]) | (?<=[A-Z0-9])痴\b               # such as that made of ’s,
        | (?<![^\x00-\x7f])[｡-ﾟ](?![^\x00-\x7f])                                # a lone half-width kana,
        | [｡-･](?=[｡-ﾟ]) | (?<=[一-鿿])[｡-ﾟ] | [｡-ﾟ](?=[一-鿿])                  # or EUC-JP.""",
    WESTERN: rf"""[ƒ†‡ˆ‰‹›˜‚¤¦¨¬¯¸¶]
        | {_HIGH}(?={_HIGH}{{3}}) | (?<={_HIGH}{{3}}){_HIGH}                    # A long run,
        | (?<![A-Za-z0-9.!?])(?!“”|‘’){_HIGH}{{2}}(?![A-Za-z0-9])               # a pair outside any word,
        | (?<![^\s,;="])[”’•–—™](?=[@-~]) | (?<=\w)[“‘]                         # a mark at the wrong end of one,
        | “(?![^\n]*[”“]) | ‘(?![^\n]*’)                                        # a quote never closed,
        | (?<=[A-Z][A-Z])’(?![sd])[a-z]                                         # an apostrophe that no word has,
        | \b[ŒŠŽŸœšž]\w\b                                                       # a word that no language has,
        | [à-ÿœšž](?=[A-Z]) | [À-ÿŒŠŽœšž](?=[@\[\\^_`{{|~])
        | [ÂÃ][\x80-¿]                                                          # or UTF-8.""",
}
# Ranges of kanji take milliseconds to compile, so these patterns are left as text until a file needs them.
_JAPANESE_WORD = "(?<![A-Za-z\x80-\uffff])[ぁ-ヿ一-鿿！-～]++(?![a-z])|[ぁ-ヿ一-鿿]{3}"
_NOT_WESTERN = "\ufffd|[a-z][ŒŠŽŸ‡ˆ‰‹]|[ƒ‡ˆ‰£][a-z]{2}|[A-Za-z][ŒŠŽŸ‡›³¹¾¿][a-zà-ÿ]|[a-z]‘(?![a-z])"
"""Patterns that appear when accented letters in Mac Roman or Windows-1250 are read as Windows-1252."""
_ACCENTED_WORD = rf"(?<![A-Za-z])[A-Za-z]*+{_HIGH}[A-Za-z\x80-\uffff]*"


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, by the mark or else by the zero bytes that they put beside ASCII."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    if b"\0" not in sample:
        return None
    narrow = "\ufffd" not in codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    best, most = None, len(sample) / 6 if narrow else 0
    for encoding in _MARKS.values():
        text = codecs.getincrementaldecoder(encoding)("replace").decode(sample)
        plain = len(re.findall("[\t\n\r -~]", text))
        if plain > most and "\0" not in text and "\ufffd" not in text:
            best, most = encoding, plain
    return best


def _sample_start(data: bytes) -> int:
    first = re.search(rb"[\x80-\xff]", data)
    return max(0, first.start() - 20) if first else 0


def doubtful_word(data: bytes, encoding: str) -> str | None:
    """A word by which the GM can tell if the guess was right, unless the text is plainly Japanese."""
    start = _sample_start(data)
    text = data[start : start + _SAMPLE].decode(encoding, "replace")
    found = re.search(_ACCENTED_WORD, text)
    return found[0] if found and not (encoding == JAPANESE and re.search(_JAPANESE_WORD, text)) else None


def _spells_words(data: bytes, encoding: str) -> bool:
    """Whether the text looks right in this encoding: its non-ASCII characters are punctuation or accents in words."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return False
    words = re.findall(_ACCENTED_WORD, re.sub("[“”„‘’–—…\u00a0]", " ", text))
    letters = "".join(words)
    cased = all(word.islower() or word.istitle() or word.isupper() for word in words)
    latin = re.fullmatch("[A-Za-zÀ-ÖØ-öø-ž]+", letters) is not None
    return cased and latin and len(re.findall(_HIGH, letters)) < 0.7 * len(letters)


def _likeliest(data: bytes) -> list[str]:
    """Shift_JIS, Windows-1252, both or neither. Raises `Refusal` for UTF-8 that is damaged."""
    start = _sample_start(data)
    sample = data[start : start + _SAMPLE]
    as_utf8 = sample.decode(errors="replace")
    if len(re.findall(_LIKELY_UTF8, as_utf8)) > 2 * as_utf8.count("\ufffd") or data.startswith(codecs.BOM_UTF8):
        raise Refusal("damaged-text")
    oddness = {}
    for encoding, pattern in _ODD.items():
        try:
            text = data.decode(encoding)[start : start + _SAMPLE]
        except UnicodeDecodeError:
            continue
        odd = len(re.findall(pattern, text, re.VERBOSE))
        if odd <= max(2, len(re.findall(_HIGH, text)) / 4):
            oddness[encoding] = odd
    return [encoding for encoding, odd in oddness.items() if odd == min(oddness.values())]


def _only(encodings: list[str]) -> str:
    if len(encodings) != 1:
        raise Refusal("ambiguous-encoding" if encodings else "unknown-encoding")
    return encodings[0]


def line_encoding(data: bytes, likely: str | None) -> str:
    """Shift_JIS or Windows-1252, for a command that is not UTF-8. `likely` settles a tie. Raises `Refusal`."""
    best = _likeliest(data)
    return likely if likely and likely in best else _only(best)


def legacy_encoding(data: bytes) -> str:
    """One of `NAMES`, for a file that is not UTF-8. It may guess, since the GM is warned. Raises `Refusal`."""
    best, start = _likeliest(data), _sample_start(data)
    if JAPANESE in best and not doubtful_word(data, JAPANESE):
        return _only(best)
    if not best or re.search(_NOT_WESTERN, data[start : start + _SAMPLE].decode(WESTERN, "replace")):
        for encoding in (MAC, CENTRAL):
            if _spells_words(data, encoding):
                return encoding
    return WESTERN if WESTERN in best else _only(best)
