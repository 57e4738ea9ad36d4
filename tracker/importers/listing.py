"""Which files are worth offering, by their names."""

import os
from pathlib import Path

from tracker.storage.campaign_folder import CAMPAIGN_FILE, is_conflicted_copy, names_in

_ENDINGS = (".toml", ".csv", ".tsv", ".txt", ".json", ".xml", ".zip", ".xlsx", ".ods")
"""Of the files that open in every ruleset."""


def endings() -> tuple[str, ...]:
    from tracker.importers.ruleset_formats import file_endings

    return _ENDINGS + file_endings()


def prepared_files(folder: Path) -> list[Path]:
    """The files beside `campaign.toml` that may be fights, by name. Replays and the like have other endings."""
    known = endings()
    names = (name for name in names_in(folder) if name.lower().endswith(known) and not name.startswith((".", "~$")))
    paths = (folder / name for name in names if name != CAMPAIGN_FILE and not is_conflicted_copy(name))
    return sorted(filter(os.path.isfile, paths), key=lambda path: path.name.lower())
