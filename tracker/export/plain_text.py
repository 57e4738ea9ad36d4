"""The replay as plain text, with its columns aligned for a terminal."""

from collections.abc import Iterator

from tracker.export.story import FIGURE_COLUMNS, Chapter, Story
from tracker.text.terminal import columns, inert, width
from tracker.text.wording import Words


def plain(words: Words, story: Story) -> str:
    lines = [*_underlined(story.title, "="), story.about]
    for chapter in story.chapters:
        lines += _chapter(words, chapter)
    return "".join(f"{inert(line)}\n" for line in lines)


def _underlined(heading: str, rule: str) -> list[str]:
    return [heading, rule * width(inert(heading))]


def _chapter(words: Words, chapter: Chapter) -> Iterator[str]:
    if chapter.heading:
        yield from ("", "", *_underlined(chapter.heading, "="))
    margin = max((len(f"#{line.number} ") for s in chapter.sections for line in s.lines if line.number), default=0)
    for section in chapter.sections:
        yield from ("", *_underlined(section.heading, "-"))
        for line in section.lines:
            yield (f"#{line.number}" if line.number else "").ljust(margin) + line.text
            if line.details:
                yield " " * (margin + 2) + line.details
    if chapter.table:
        yield from ("", *_underlined(words("replay.totals"), "-"), *columns(chapter.table, right=FIGURE_COLUMNS))
