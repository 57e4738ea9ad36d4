"""How a campaign's page draws a prepared fight and a past evening: in the list, and beside it."""

import os
import time

from textual.content import Content

from tracker.engine.letters import split_letter
from tracker.engine.message import Message
from tracker.forecast.difficulty import Forecast, differ_much
from tracker.play.campaigns.overview import PastEvening, PreparedFight
from tracker.text.difficulty import fallen
from tracker.text.forecasts import percent
from tracker.text.wording import Words
from tracker.ui.content import BLANK, DIM, apart, cell, join, paragraphs, text
from tracker.ui.screens.campaign.survey import Survey
from tracker.ui.screens.how_many import FIGHTS, GRADE_STYLES


def said(words: Words, survey: Survey, *problems: Message) -> str:
    """Files are named from the campaign's folder."""
    return "\n".join(map(words.say, problems)).replace(f"{survey.folder}{os.sep}", "")


def _ways(survey: Survey, fight: PreparedFight) -> list[Forecast]:
    """Ganging up, and then spread fire if that differs much."""
    found = [each for way in (False, True) if isinstance(each := survey.forecasts.get((fight.path, way)), Forecast)]
    return found if len(found) == 2 and differ_much(*found) else found[:1]


def _grade(words: Words, forecast: Forecast) -> Content:
    return text(words(f"difficulty.{forecast.grade}"), f"bold {GRADE_STYLES[forecast.grade]}")


def fight_outlook(words: Words, survey: Survey, fight: PreparedFight) -> Content:
    if fight.problems:
        return text(words("home.unreadable"), "$danger")
    if not (ways := _ways(survey, fight)):
        return text("…" if survey.party and (fight.path, False) not in survey.forecasts else "", DIM)
    if survey.played_in(fight):
        return text(words("page.played"), DIM)
    if (first := ways[0]).tally.fights < FIGHTS:
        return text(words("page.win", chance=f"~{percent(round(first.party_wins, 1))}"), DIM)
    return join(_grade(words, first), words("page.win", chance=percent(first.party_wins)), gap=" · ")


def _foe_lines(words: Words, survey: Survey, fight: PreparedFight, width: int) -> list[Content]:
    """Someone who comes back has the HP that they left with."""
    if not (survey.party and fight.encounter):
        return []
    staged, alike = survey.party.against(fight.encounter), dict[str, list[str]]()
    party = {c.id for c in staged.party}
    for c in staged.combatants.values():
        if c.id not in party and not c.has_left:
            hurt = f"{c.name} {c.hp_now}/{c.hp}" if c.hp_now < c.hp else ""
            alike.setdefault(hurt or split_letter(c.name)[0], []).append(hurt or c.name)
    names = (each[0] if len(each) == 1 else f"{name} ×{len(each)}" for name, each in alike.items())
    return paragraphs(words.join(names), width, "$foes")


def _chance_lines(words: Words, ways: list[Forecast], width: int) -> list[Content]:
    def line(label: str, values: list[str], style: str = "") -> Content:
        return apart(text(label, style), text("".join(cell(v, 8, right=True) for v in values), style), min(width, 44))

    both, everyone = len(ways) > 1, ways[0].fight.combatants
    lines = [line(words("page.attacks"), [words("page.ganging-up"), words("page.spread")], DIM)] if both else []
    lines.append(line(words("difficulty.wins"), [percent(each.party_wins) for each in ways], "bold"))
    lines.append(line(words("difficulty.fallen"), [*map(fallen, ways)]))
    for id in ways[0].falls:
        falls = words("difficulty.falls", name=everyone[id].name)
        lines.append(line(f" {falls}", [percent(each.falls[id]) for each in ways]))
    return [*lines, *(paragraphs(words("page.two-ways"), width, DIM) if both else [])]


def fight_details(words: Words, survey: Survey, fight: PreparedFight, width: int) -> list[Content]:
    if not fight.encounter:
        return paragraphs(said(words, survey, *fight.problems), width, "$danger")
    lines = _foe_lines(words, survey, fight, width)
    if number := survey.played_in(fight):
        lines += paragraphs(words("page.played-in", n=number), width, DIM)
    if (ways := _ways(survey, fight)) and ways[0].tally.fights == FIGHTS:
        lines += _chance_lines(words, ways, width)
    elif isinstance(why := survey.forecasts.get((fight.path, False)), Message):
        lines += paragraphs(words.say(why), width, "$warning")
    about = "\n".join(filter(None, [fight.encounter.notes, fight.path.name]))
    warnings = said(words, survey, *fight.encounter.warnings)
    return [*lines, BLANK, *paragraphs(about, width, DIM), *paragraphs(warnings, width, "$warning")]


def evening_line(words: Words, number: int, past: PastEvening | None, width: int) -> Content:
    name = text(words("campaign.evening", n=number))
    if past is None:
        return join(name, text(" …", DIM))
    if past.problems:
        return apart(name, text(f"{words('home.unreadable' if past.saved_at else 'page.missing')} ", "$danger"), width)
    day = time.strftime(" %Y-%m-%d ", time.localtime(past.saved_at))
    return apart(join(name, text(words.join(past.fights), DIM), gap="  "), text(day, DIM), width)


def evening_details(words: Words, survey: Survey, number: int, width: int) -> list[Content]:
    if (past := survey.past.get(number)) is None:
        return []
    if past.problems:
        return paragraphs(said(words, survey, *past.problems), width, "$danger")
    fights = "\n".join(f"{n} {title}" for n, title in enumerate(past.fights, 1)) or words("page.no-fights")
    return [*paragraphs(fights, width), BLANK, *paragraphs(words("page.commands", n=past.commands), width, DIM)]
