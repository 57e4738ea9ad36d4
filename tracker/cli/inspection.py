"""`tracker check` and `recover`."""

from argparse import Namespace
from pathlib import Path

from tracker.cli.console import Console
from tracker.engine.message import Refusal, because
from tracker.history.session import Session
from tracker.play.opening import opened
from tracker.play.players.public import giveaways
from tracker.storage.campaign_folder import evenings, is_campaign
from tracker.storage.campaigns.carrying import read_campaign
from tracker.storage.errors import BadFile, bad_file, located


def check(arguments: Namespace, console: Console) -> int:
    status = 0
    for file in arguments.files:
        problems: list[str] = []
        try:
            if is_campaign(file):
                _check_campaign(file, arguments.json, console)
            else:
                _check_file(file, arguments.json, console)
        except Refusal as refusal:
            status, problems = 1, console.problems(refusal)
            console.refuse(refusal)
        if arguments.json:
            console.json({"file": str(file), "ok": not problems, "problems": problems})
    return status


def _check_file(file: Path, as_json: bool, console: Console) -> None:
    found = opened(file, whole=True)
    fight = found.fight if isinstance(found, Session) else found.fight()
    warnings = giveaways(fight) if isinstance(found, Session) else [*found.warnings, *giveaways(fight)]
    console.warn(*(located(file, warning) for warning in warnings))
    kind = "check.session" if isinstance(found, Session) else "check.encounter"
    if not as_json:
        console.lines([console.words(kind, file=str(file), ruleset=found.rules.name, n=len(fight.combatants))])


def _check_campaign(folder: Path, as_json: bool, console: Console) -> None:
    """Every evening, `campaign.toml` and every prepared fight. One that is broken does not stop the rest."""
    from tracker.play.campaigns.checking import check_evenings
    from tracker.play.campaigns.overview import prepared_fights

    found, ruleset = evenings(folder), None
    problems = [*found.problems(), *(each for _, damage in check_evenings(folder, whole=True) for each in damage)]
    try:
        ruleset, fights = read_campaign(folder).rules.name, prepared_fights(folder)
    except BadFile as bad:
        raise BadFile([*problems, *(p for p in bad.problems if p not in problems)], bad.ruleset) from None
    for each in fights:
        console.warn(*(located(each.path, warning) for warning in (each.encounter.warnings if each.encounter else ())))
        problems += each.problems
    if problems:
        raise BadFile(problems, ruleset)
    if not as_json:
        counts = {"n": found.latest, "fights": len(fights)}
        console.lines([console.words("campaign.checked", file=str(folder), ruleset=ruleset, **counts)])


def recover(arguments: Namespace, console: Console) -> int:
    from tracker.storage.sessions import saved
    from tracker.storage.sessions.session_file import NewerFormat

    given = arguments.session or saved.last_played(with_missing=True)
    paths, recovered, hopeless = [given], False, []
    if is_campaign(given):
        found = evenings(given)
        paths = [found.file(number) for number in range(1, found.latest + 1)]
    for path in paths:
        try:
            saved.load(path, whole=True)
        except BadFile as bad:
            if isinstance(bad, NewerFormat) or not (offer := saved.backup_offer(path)):
                hopeless.append(bad)
                continue
            console.lines(map(console.words.say, (offer, saved.recover(path))))
            recovered = True
    if hopeless:
        raise BadFile([problem for bad in hopeless for problem in bad.problems], hopeless[0].ruleset)
    if not recovered:
        raise bad_file(given, because("not-damaged"))
    return 0
