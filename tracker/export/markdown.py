"""The replay as Markdown: CommonMark, with GitHub's tables."""

import re
from collections.abc import Iterator

from tracker.export.story import FIGURE_COLUMNS, Chapter, Story
from tracker.text.terminal import inert
from tracker.text.wording import Words

# Only what could act as markup is escaped, so that the file is also readable as plain text.
_MARKUP = re.compile(
    r"""
    [\\`*_<>|~&\#$@]
    | (?<=\]) \(                 # a link or an image
    | :(?=\S) | (?<=www) \.      # an address that would become a link, or an emoji's name
    | ^ [-+=\[]                  # a list, a rule, a task or a link's definition
    | (?<=\d) [.)] (?=\s|$)      # a numbered list
    """,
    re.VERBOSE | re.IGNORECASE,
)


def _text(raw: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", inert(raw).strip())


def markdown(words: Words, story: Story) -> str:
    blocks = [f"# {_text(story.title)}", _text(story.about)]
    for chapter in story.chapters:
        blocks += _chapter(words, chapter)
    return "\n\n".join(blocks) + "\n"


def _chapter(words: Words, chapter: Chapter) -> Iterator[str]:
    level = "###" if chapter.heading else "##"
    if chapter.heading:
        yield f"## {_text(chapter.heading)}"
    for section in chapter.sections:
        yield f"{level} {_text(section.heading)}"
        items = []
        for line in section.lines:
            text = f"*{_text(line.text)}*" if line.narration else _text(line.text)
            items.append(f"- `#{line.number}` {text}" if line.number else f"- {text}")
            if line.details:
                items.append(f"  - {_text(line.details)}")
        yield "\n".join(items)
    if chapter.table:
        yield f"{level} {_text(words('replay.totals'))}"
        head, *body = ([_text(cell) for cell in row] for row in chapter.table)
        rule = ["--:" if column in FIGURE_COLUMNS else "---" for column in range(len(head))]
        yield "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
