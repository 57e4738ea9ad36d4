"""Zip files: Udonarium's saves, and the workbooks that are also zips."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tracker.engine import limits
from tracker.engine.message import because, excerpt
from tracker.importers.job import ImportJob
from tracker.importers.online_tables.udonarium import ROOTS, is_udonarium, read_udonarium
from tracker.importers.xml_text import read_xml, root_tag
from tracker.storage.encodings.charsets import wide_encoding
from tracker.storage.encodings.decoding import decode_file
from tracker.storage.encounters import Encounter
from tracker.storage.errors import bad_file

MEMBERS = 10_000

_MEMBER_MARK = b"PK\x01\x02"
_WORKBOOKS = ("xl/workbook.xml", "content.xml")
_OTHER_WORKBOOKS = ("xl/", "Index/Document.iwa")


def _members(path: Path, archive: ZipFile, endings: tuple[str, ...]) -> list[ZipInfo]:
    """The members with those endings. Refuses the zip if they would unpack to more than the limit."""
    members = [member for member in archive.infolist() if member.filename.lower().endswith(endings)]
    if sum(member.file_size for member in members) > limits.FILE_BYTES:
        raise bad_file(path, because("zip-too-big", most=limits.FILE_BYTES // 2**20))
    # Other methods unpack without bound, whatever size the member claims.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise BadZipFile
    return members


def _workbook_parts(path: Path, archive: ZipFile) -> Iterator[tuple[str, bytes]]:
    for member in {m.filename: m for m in _members(path, archive, (".xml", ".rels", "mimetype"))}.values():
        with archive.open(member) as file:
            if data := file.read(member.file_size):
                yield member.filename, data


def _root(path: Path, archive: ZipFile, member: ZipInfo) -> Element | None:
    """A member's XML, if it holds pieces. The chat log, which may be far larger, is not unpacked."""
    with archive.open(member) as file:
        start = file.read(4096)
        if root_tag(start.decode(wide_encoding(start) or "utf-8", "replace").lstrip("\ufeff")) not in ROOTS:
            return None
        inner = path / excerpt(member.filename).lstrip("/")
        root = read_xml(inner, decode_file(inner, start + file.read(member.file_size)))
    return root if is_udonarium(root) else None


def _roots(path: Path, archive: ZipFile) -> list[Element]:
    if any(name.startswith(_OTHER_WORKBOOKS) for name in archive.namelist()):
        raise bad_file(path, because("workbook"))
    roots = []
    for member in _members(path, archive, (".xml",)):
        if (root := _root(path, archive, member)) is not None:
            roots.append(root)
        if len(roots) > limits.COMBATANTS:
            raise bad_file(path, limits.TOO_MANY)
    return roots


def read_archive(job: ImportJob, data: bytes) -> Encounter:
    if data.count(_MEMBER_MARK) > MEMBERS:
        raise bad_file(job.path, because("long-list", most=MEMBERS))
    workbook = False
    try:
        with ZipFile(BytesIO(data)) as archive:
            workbook = any(name in _WORKBOOKS for name in archive.namelist())
            parts = list(_workbook_parts(job.path, archive)) if workbook else []
            roots = [] if workbook else _roots(job.path, archive)
    except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError, OSError):
        raise bad_file(job.path, because("bad-workbook" if workbook else "bad-zip")) from None
    if workbook:
        from tracker.importers.spreadsheets.workbooks import read_workbook

        return read_workbook(job, parts)
    if not roots:
        raise bad_file(job.path, because("zip-without-pieces"))
    return read_udonarium(job, roots)
