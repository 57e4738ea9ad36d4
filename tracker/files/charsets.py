"""Telling which encoding saved some bytes, where no byte-order mark says."""

import codecs
import re

from tracker.engine.message import Refusal

JAPANESE, WESTERN = "cp932", "cp1252"

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SAMPLE = 16_384
_HIGH = r"[^\x00-\x7f]"
_LIKELY_UTF8 = "[\u00a0-\u00ff\u2010-\u2026\u3000-\ufffd]"
"""Shift_JIS makes other characters of UTF-8 by accident."""

# What each encoding makes of the other's bytes, and seldom of its own.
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


def legacy_encoding(data: bytes, likely: str | None = None) -> str:
    """Shift_JIS or Windows-1252, for bytes that are not UTF-8. `likely` settles a tie. Raises `Refusal`."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 8) if first else 0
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
    best = [encoding for encoding, odd in oddness.items() if odd == min(oddness.values())]
    if len(best) == 1:
        return best[0]
    if likely and likely in best:
        return likely
    raise Refusal("ambiguous-encoding" if best else "unknown-encoding")
