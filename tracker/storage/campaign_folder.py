"""What is in a campaign's folder. Only names are looked at, so a hundred evenings cost little more than one."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tracker.engine.message import Message, because
from tracker.storage import home
from tracker.storage.disk.paths import real
from tracker.storage.errors import bad_file, located, os_cause

CAMPAIGN_FILE, EVENINGS = "campaign.toml", "evenings"

_NUMBER = r"(0[1-9]|[1-9][0-9]{1,3})"
_EVENING = re.compile(rf"{_NUMBER}\.toml")
_TRACE = rf"{_NUMBER}\.toml\.bak|\.{_NUMBER}\.toml\.icloud"
"""What shows that an evening was there: its backup, or a sync client's stand-in for it."""
_CONFLICT = (
    r"(?i:conflicted copy|\.sync-conflict-|\(conflict|_conflict-\d)|競合コピー|[(（].*競合"
    r"|^campaign( \(?\d+\)?|-[A-Z][A-Z0-9-]+)\.toml$"
)
"""How sync clients name the second version of a file."""
_OURS = re.compile(r"\..*|.*\.(bak|damaged|format-[0-9-]+)")


def is_campaign(path: Path) -> bool:
    """A folder that has lost its `campaign.toml` still counts, so that the GM is told that it is missing."""
    return os.path.isfile(path / CAMPAIGN_FILE) or os.path.isdir(path / EVENINGS)  # noqa: PTH112, PTH113


def evening_file(folder: Path, number: int) -> Path:
    return folder / EVENINGS / f"{number:02}.toml"


def evening_of(path: Path) -> tuple[Path, int] | None:
    """The campaign's folder and the evening's number, if this file is one."""
    found = _EVENING.fullmatch(path.name)
    folder = real(path.parent) if found else path
    return (folder.parent, int(found[1])) if found and folder.name == EVENINGS else None


def campaign_at(path: Path) -> Path | None:
    """The folder, if the path is a campaign or one of its evenings."""
    folder, _ = evening_of(path) or (path, 0)
    return folder if is_campaign(folder) else None


def refuse_if_example(folder: Path) -> None:
    if home.is_example(folder):
        raise bad_file(folder, because("example-campaign"))


def is_conflicted_copy(name: str) -> bool:
    return bool(re.search(_CONFLICT, name))


class Evenings(Struct, frozen=True):
    folder: Path
    latest: int
    """The highest number of which there is any trace, or 0. That evening may be missing."""
    present: frozenset[int]
    strays: list[Path]
    """Files that may be another version of an evening, or of one of the campaign's other files."""

    def file(self, number: int) -> Path:
        return evening_file(self.folder, number)

    def played_file(self, number: int) -> Path:
        """The same, but raises `BadFile` if the campaign has not come that far."""
        if not 1 <= number <= self.latest:
            raise bad_file(self.folder, because("no-such-evening", n=number, most=self.latest))
        return self.file(number)

    def problems(self) -> list[Message]:
        """The problems that show in the files' names, without reading any of them."""
        missing = [f"{n:02}.toml" for n in range(1, self.latest + 1) if n not in self.present]
        names = (*missing[:10], *(["…"] if missing[10:] else []))
        found = [located(self.folder / EVENINGS, because("evenings-missing", names=names))] if missing else []
        if not os.path.isfile(self.folder / CAMPAIGN_FILE):  # noqa: PTH113
            found.append(located(self.folder / CAMPAIGN_FILE, because("no-such-file")))
        return found + [located(path, because("conflicted-copy")) for path in self.strays]

    def look_unfinished(self) -> list[Path]:
        """The earlier evenings that do not end as a saved session does. Only their last bytes are read."""
        inside, numbers = self.folder / EVENINGS, sorted(self.present - {self.latest})
        return [self.file(n) for n in numbers if b"\n[end]" not in _tail(f"{inside}{os.sep}{n:02}.toml")]


def _tail(path: str) -> bytes:
    with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a `Path` for each is slower)
        file.seek(max(0, file.seek(0, os.SEEK_END) - 80))
        return file.read(80)
    return b""


def names_in(folder: Path) -> list[str]:
    """Raises `BadFile`, since a folder that cannot be listed must not pass for an empty one."""
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except FileNotFoundError:
        return []
    except OSError as error:
        raise bad_file(folder, os_cause(error)) from None


def evenings(folder: Path) -> Evenings:
    present, traces = set[int](), set[int]()
    strays = [folder / name for name in names_in(folder) if is_conflicted_copy(name) and not _OURS.fullmatch(name)]
    for name in names_in(folder / EVENINGS):
        if found := _EVENING.fullmatch(name):
            present.add(int(found[1]))
        elif found := re.fullmatch(_TRACE, name):
            traces.add(int(found[1] or found[2]))
        elif (".toml" in name.lower() or is_conflicted_copy(name)) and not _OURS.fullmatch(name):
            strays.append(folder / EVENINGS / name)
    return Evenings(folder, max(present | traces, default=0), frozenset(present), strays)


def latest_file(path: Path) -> Path:
    """What a path means where a session is wanted. For a campaign with no evening that is its `campaign.toml`."""
    if not is_campaign(path):
        return path
    found = evenings(path)
    return found.file(found.latest) if found.latest else path / CAMPAIGN_FILE
