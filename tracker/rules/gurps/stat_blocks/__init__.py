"""Importing stat blocks: plain text, as books and forums lay it out."""

from collections.abc import Iterator

from tracker.engine.files.importing import Content, Importer, ImportReport
from tracker.engine.message import Refusal, say
from tracker.engine.sheets.tables import Table
from tracker.rules.gurps.stat_blocks.block_reader import BlockReader
from tracker.rules.gurps.stat_blocks.layout import blocks, heads
from tracker.rules.gurps.stat_blocks.tidying import tidied

LONGEST = 500_000
_LOOKED_AT = 100_000


class StatBlockImporter(Importer):
    name = say("import.stat-block")
    endings = (".txt",)
    loose = True

    def recognises(self, content: Content) -> bool:
        return any(True for _ in heads(tidied(content.text[:_LOOKED_AT])))

    def read(self, content: Content, report: ImportReport) -> Iterator[Table]:
        if len(content.text) > LONGEST:
            raise Refusal("stat-blocks-too-long", most=LONGEST)
        for block in blocks(tidied(content.text)):
            yield BlockReader(report, block).sheet()
