"""The order of a campaign's prepared fights. It is written down, so that a new one changes no other's number."""

import os
from contextlib import suppress
from pathlib import Path

from tracker.engine.message import because
from tracker.engine.words import fold
from tracker.importers.listing import prepared_files
from tracker.storage.campaign_folder import refuse_if_example
from tracker.storage.disk.writing import write_atomically
from tracker.storage.errors import BadFile, bad_file
from tracker.storage.toml.documents import read_document
from tracker.storage.toml.formatting import table_text

ORDER_FILE = ".order.toml"
"""Its name starts with a dot so that no version takes it for a fight."""


def written_order(folder: Path) -> list[str]:
    """The names of the files, if the campaign has an order. Raises `BadFile`."""
    if not os.path.lexists(path := folder / ORDER_FILE):
        return []
    data = read_document(path).data
    names = data.get("fights")
    if len(data) != 1 or not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise bad_file(path, because("bad-fight-order"))
    return names


def files_in_order(folder: Path) -> list[Path]:
    """Those that the order names, and then the rest by name. An order that cannot be read names none."""
    places: dict[str, int] = {}
    with suppress(BadFile):  # The campaign's page reports it.
        places = {fold(name): place for place, name in enumerate(written_order(folder))}
    last = max(places.values(), default=0) + 1
    return sorted(prepared_files(folder), key=lambda path: places.get(fold(path.name), last))


def keep_order(folder: Path) -> None:
    """Call it before a fight is prepared, which will then be last. An order that cannot be read is left alone."""
    refuse_if_example(folder)
    try:
        written = written_order(folder)
    except BadFile:
        return
    if (names := [path.name for path in files_in_order(folder)]) != written:
        write_atomically(folder / ORDER_FILE, table_text({"fights": names}).encode())
