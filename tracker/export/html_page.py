"""The replay as one HTML page that stands alone: no scripts, and nothing fetched."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from tracker.export.chart import chart
from tracker.export.story import FIGURE_COLUMNS, Chapter, Story, StoryLine, hp_change, side_name
from tracker.export.totals import FightTotals
from tracker.text.terminal import inert
from tracker.text.wording import Words

STYLE = Path(__file__).with_name("page.css")


def _text(raw: str) -> str:
    return escape(inert(raw))


def _unbroken(raw: str) -> str:
    """A list joined by dots, which a narrow screen breaks between its items and not inside one."""
    *parts, last = map(_text, raw.split(" · "))
    return " ".join([*(f"<span>{part}<i> ·</i></span>" for part in parts), f"<span>{last}</span>"])


def page(words: Words, story: Story) -> str:
    parts = [
        "<!doctype html>",
        f'<html lang="{words.language}">',
        '<head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{_text(story.title)}</title>",
        f"<style>\n{STYLE.read_text(encoding='utf-8')}</style></head>",
        f"<body><header><h1>{_text(story.title)}</h1><p>{_unbroken(story.about)}</p></header>",
        '<main class="numbered">' if story.numbered else "<main>",
        *(part for chapter in story.chapters for part in _chapter(words, chapter)),
        "</main></body></html>",
    ]
    return "\n".join(parts) + "\n"


def _chapter(words: Words, chapter: Chapter) -> Iterator[str]:
    tag = "h3" if chapter.heading else "h2"

    def section(kind: str, heading: str, *content: str) -> str:
        return "\n".join([f'<section class="{kind}"><{tag}>{_text(heading)}</{tag}>', *content, "</section>"])

    if chapter.heading:
        yield f'<h2 class="fight">{_text(chapter.heading)}</h2>'
    for part in chapter.sections:
        yield section("round", part.heading, "<ul>", *map(_line, part.lines), "</ul>")
    if charts := [*_charts(words, chapter.totals)]:  # After the story, whose end they would give away.
        note = f'<p class="note">{_text(words("replay.chart-note"))}</p>'
        yield section("hp", words("replay.chart"), '<div class="charts">', *charts, "</div>", note)
    if chapter.table:
        yield section("totals", words("replay.totals"), "<table>", *_rows(chapter.table), "</table>")


def _charts(words: Words, fight: FightTotals) -> Iterator[str]:
    for totals in fight.combatants:
        if totals.hp:
            name, change = _text(totals.member.name), _text(hp_change(totals))
            yield (
                f'<figure class="{"friend" if totals.friend else "foe"}"><figcaption><b>{name}</b>'
                f"<span>{_text(side_name(words, totals))}</span><span>{change}</span></figcaption>"
                f"{chart(totals.hp, fight.rounds, f'{name}: {change}')}</figure>"
            )


def _line(line: StoryLine) -> str:
    spans = "".join(f'<span class="{tone}">{_text(text)}</span>' if tone else _text(text) for text, tone in line.spans)
    number = f'<span class="number">#{line.number}</span>' if line.number else ""
    details = f"<small>{_unbroken(line.details)}</small>" if line.details else ""
    opening = '<li class="taken-back">' if line.taken_back else '<li class="narration">' if line.narration else "<li>"
    return f"{opening}{number}<p>{spans}{details}</p></li>"


def _rows(table: list[list[str]]) -> Iterator[str]:
    head, *body = table
    most = max([1, *(int(row[column] or 0) for row in body for column in FIGURE_COLUMNS)])

    def cell(column: int, text: str) -> str:
        if column == 0:
            return f'<th scope="row">{_text(text)}</th>'
        if column in FIGURE_COLUMNS and text:
            return f'<td class="figure"><span>{text}</span><i style="--share:{int(text) / most:.2f}"></i></td>'
        return f"<td>{_text(text)}</td>"

    yield "<thead><tr>" + "".join(f'<th scope="col">{_text(text)}</th>' for text in head) + "</tr></thead><tbody>"
    for row in body:
        yield f"<tr>{''.join(cell(column, text) for column, text in enumerate(row))}</tr>"
    yield "</tbody>"
