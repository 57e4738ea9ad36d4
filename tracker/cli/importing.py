"""`tracker import`."""

from argparse import Namespace

from tracker import rules as rulesets
from tracker.cli.console import Console
from tracker.engine.fields import Name
from tracker.engine.message import Refusal, say
from tracker.engine.sheets.tables import head_count
from tracker.importers.merging import merge_files
from tracker.storage.disk.writing import write_new


def import_files(arguments: Namespace, console: Console) -> int:
    try:
        side = "" if arguments.side is None else Name().read(arguments.side)
    except Refusal as refusal:
        arguments.parser.error(f"--side: {console.words.say(refusal.message)}")
    ruleset = arguments.ruleset and rulesets.ruleset(arguments.ruleset).name
    encounter = merge_files(arguments.files, ruleset, side, pc=arguments.pc)
    rules = encounter.rules
    text = encounter.text()
    console.words = console.words.of(rules.name)
    console.warn(*encounter.warnings)
    if arguments.output is None:
        console.document(text)
    else:
        write_new(arguments.output, text, force=arguments.force)
        count = head_count(encounter.newcomers)
        console.lines([console.words.say(say("import.written", file=str(arguments.output), n=count))])
    return 0
