"""The replay as plain text for a chat, in parts that each fit in one message."""

from collections.abc import Iterable, Iterator

from tracker.export.story import Chapter, Story
from tracker.text.terminal import inert
from tracker.text.wording import Words

LONGEST = 2000
_ROOM = LONGEST - 24
"""What is left of a part beside the line that numbers it."""


def chat(words: Words, story: Story) -> str:
    """Each part opens with a line such as `--- 1/3 ---`, unless there is only one."""
    parts = chat_parts(words, story)
    if len(parts) == 1:
        return parts[0] + "\n"
    return "\n".join(f"--- {n}/{len(parts)} ---\n{part}\n" for n, part in enumerate(parts, 1))


def chat_parts(words: Words, story: Story) -> list[str]:
    """A part ends between two rounds or, in a round too long for one, between two lines."""
    blocks = [block for chapter in story.chapters for block in _blocks(words, chapter)] or [[]]
    blocks[0] = [story.title, story.about, *([""] if blocks[0] else []), *blocks[0]]
    pieces = []
    for block in blocks:
        pieces += _packed((piece for line in block for piece in _cut(inert(line))), "\n")
    return _packed(pieces, "\n\n")


def _blocks(words: Words, chapter: Chapter) -> list[list[str]]:
    blocks = []
    for section in chapter.sections:
        block = [f"■ {section.heading}"]
        for line in section.lines:
            block += [line.text, f"  {line.details}"] if line.details else [line.text]
        blocks.append(block)
    if chapter.table:
        (_, _, *headings), *rows = chapter.table
        totals = [f"■ {words('replay.totals')}"]
        for name, _, *cells in rows:
            figures = (words("replay.figure", what=what, n=n) for what, n in zip(headings, cells, strict=True) if n)
            totals.append(name + words("punctuation.colon") + words.join(figures))
        blocks.append(totals)
    if chapter.heading and blocks:
        blocks[0].insert(0, f"=== {chapter.heading} ===")
    return blocks


def _length(text: str) -> int:
    """As chats count it, with an emoji as two."""
    return len(text.encode("utf-16-le")) // 2


def _cut(line: str) -> Iterator[str]:
    """A line that is too long by itself, in pieces that end at a space or a full stop where there is one."""
    while _length(line) > _ROOM:
        end = _ROOM - (_length(line[:_ROOM]) - len(line[:_ROOM])) // 2
        while _length(line[:end]) > _ROOM:
            end -= 1
        end = max(line.rfind(mark, end // 2, end) for mark in " 。") + 1 or end
        yield line[:end]
        line = line[end:]
    yield line


def _packed(pieces: Iterable[str], between: str) -> list[str]:
    parts: list[str] = []
    for piece in pieces:
        if parts and _length(parts[-1] + between + piece) <= _ROOM:
            parts[-1] += between + piece
        else:
            parts.append(piece)
    return parts
