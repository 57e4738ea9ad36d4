"""`tracker import`."""

from argparse import Namespace

from tracker.cli.console import Console
from tracker.engine.fields import Name
from tracker.engine.message import Refusal, say
from tracker.files.encounters import encounter_text, recruit_sheet
from tracker.files.importers.merging import merge_files
from tracker.files.writing import write_new


def import_files(arguments: Namespace, console: Console) -> int:
    try:
        side = "" if arguments.side is None else Name().read(arguments.side)
    except Refusal as refusal:
        arguments.parser.error(f"--side: {console.words.say(refusal.message)}")
    encounter = merge_files(arguments.files, arguments.ruleset, side, pc=arguments.pc)
    rules = encounter.rules
    sheets = [recruit_sheet(rules, recruit) for recruit in encounter.recruits]
    text = encounter_text(rules, encounter.title, sheets, encounter.rulings, encounter.notes)
    console.words = console.words.of(rules.name)
    console.warn(*encounter.warnings)
    if arguments.output is None:
        console.document(text)
    else:
        write_new(arguments.output, text, force=arguments.force)
        count = sum(recruit.count for recruit in encounter.recruits)
        console.lines([console.words.say(say("import.written", file=str(arguments.output), n=count))])
    return 0
