"""`tracker sim`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator

from tracker.cli.console import Console
from tracker.cli.loading import as_session, session_of
from tracker.engine.message import Refusal, say
from tracker.engine.ruleset import AnyRuleset
from tracker.engine.state import AnyFight
from tracker.forecast.difficulty import HOPELESS, Forecast, differ_much, foe_named, forecast, vary
from tracker.forecast.fights import is_over
from tracker.importers.any_file import as_encounter
from tracker.play.campaigns.checking import problems_at
from tracker.play.campaigns.overview import Party
from tracker.play.opening import opened
from tracker.storage.encounters import Encounter
from tracker.storage.errors import blaming
from tracker.text import difficulty, forecasts
from tracker.text.terminal import pad, width
from tracker.text.wording import Words

_SECOND_OPINION = 250
"""The most fights that are played with spread fire, to see whether that differs much."""


def sim(arguments: Namespace, console: Console) -> int:
    if arguments.most and not arguments.vary:
        arguments.parser.error(console.words("option.most-needs-vary"))
    with blaming(arguments.file):
        if not (arguments.party or arguments.vary):
            session = session_of(arguments.file, arguments, console)
            _one(session.rules, session.fight, session.seed, arguments, console)
            return 0
        console.warn(*problems_at(arguments.party or arguments.file))
        party = Party.at(arguments.party) if arguments.party else None
        encounter = party.read(arguments.file) if party else as_encounter(opened(arguments.file))
        staged, seed = party.against if party else Encounter.fight, as_session(encounter, arguments, console).seed
        if arguments.vary:
            _varied(encounter, staged, seed, arguments, console)
        else:
            _one(encounter.rules, staged(encounter), seed, arguments, console)
    return 0


def _finished(steps: Iterator[Forecast], fights: int, words: Words) -> list[Forecast]:
    """Run to the end. If someone is watching, one line shows the progress and the estimate so far."""
    done, shown, is_watched = [], 0, sys.stderr.isatty()
    try:
        for step in steps:
            done += [step] if step.done else []
            if is_watched:
                line = difficulty.progress_line(words, step, fights)
                print(pad(line, shown), end="\r", file=sys.stderr, flush=True)
                shown = width(line)
    finally:
        if shown:
            print(" " * shown, end="\r", file=sys.stderr, flush=True)
    return done


def _one(rules: AnyRuleset, fight: AnyFight, seed: int, arguments: Namespace, console: Console) -> None:
    def played(fights: int, spread: bool) -> Forecast:
        return _finished(
            forecast(rules, fight, fights, seed, spread=spread, cores=arguments.cores), fights, console.words
        )[0]

    if is_over(fight) and fight.combatants and not fight.party:
        raise Refusal("no-party")
    words, result = console.words, played(arguments.fights, arguments.spread)
    tally = result.tally
    if arguments.json:
        console.json(forecasts.tally_json(fight, tally))
        return
    console.lines(
        [words("sim.heading", n=tally.fights), *forecasts.outcome_lines(words, fight, tally), words("sim.margin")]
    )
    console.lines(["", *forecasts.rounds_lines(words, tally), "", *forecasts.combatant_lines(words, fight, tally)])
    if (
        fight.party
        and not arguments.spread
        and differ_much(result, other := played(min(tally.fights, _SECOND_OPINION), True))
    ):
        console.lines(["", *difficulty.both_ways_lines(words, result, other)])
    console.lines(["", *_assumptions(rules, fight, arguments, console)])


def _varied(
    encounter: Encounter, staged: Callable[[Encounter], AnyFight], seed: int, arguments: Namespace, console: Console
) -> None:
    words, name, fights, most = console.words, foe_named(encounter, arguments.vary), arguments.fights, arguments.most
    steps = vary(
        encounter, name, fights, seed, staged=staged, most=most, spread=arguments.spread, cores=arguments.cores
    )
    results = _finished(steps, fights, words)
    if most is None and results[-1].party_wins >= HOPELESS:
        console.warn(say("difficulty.never-hopeless", n=results[-1].count))
    if arguments.json:
        console.json(difficulty.vary_json(results))
        return
    console.lines([words("difficulty.each", n=fights), *difficulty.vary_lines(words, name, results)])
    console.lines(["", *_assumptions(encounter.rules, results[-1].fight, arguments, console)])


def _assumptions(rules: AnyRuleset, fight: AnyFight, arguments: Namespace, console: Console) -> list[str]:
    spread = [console.words("difficulty.with-spread")] if arguments.spread else []
    return [*spread, *forecasts.left_out_lines(console.words, rules, fight)]
