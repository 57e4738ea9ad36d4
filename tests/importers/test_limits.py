import tracemalloc
import zipfile
from pathlib import Path

import pytest

from tests.importers.reading import problem, read
from tracker.engine import limits
from tracker.importers.any_file import open_file
from tracker.storage.encodings.decoding import read_bytes
from tracker.storage.toml.documents import parse_document

SHEET = '[[combatant]]\nname = "a"\nhp = 1\n'
MANY = 200_000
PAST = {
    "count": (lambda: SHEET + "count = 1000000", "between 1 and 500"),
    "counts": (lambda: (SHEET + "count = 300\n") * 2, "500 combatants"),
    "tables": (lambda: SHEET * MANY, "500 combatants"),
    "tables of a session": (lambda: "format = 1\n" + SHEET * MANY, "500 combatants"),
    "rows": (lambda: "name,hp\n" + "a,1\n" * 5 * MANY, "500 combatants"),
    "counts in rows": (lambda: "name,hp,count\n" + "a,1,300\n" * 2, "500 combatants"),
    "characters": (lambda: "[" + '{"kind": "character"},' * MANY + "{}]", "500 combatants"),
    "pieces": (lambda: "<room>" + "<character/>" * MANY + "</room>", "500 combatants"),
    "lists": (lambda: "title = " + "[" * MANY, "32 levels"),
    "closed lists": (lambda: "title = " + "[" * 40 + "]" * 40, "32 levels"),
    "lists of a session": (lambda: "format = 1\na = " + "[" * 5000, "32 levels"),
    "dots": (lambda: "title" + ".a" * 5000 + " = 1", "32 levels"),
    "json": (lambda: '{"a":' * MANY, "32 levels"),
    "closed json": (lambda: '{"a":' * 40 + "1" + "}" * 40, "32 levels"),
    "xml": (lambda: "<room>" + "<a>" * MANY, "32 levels"),
    "entities": (lambda: '<!DOCTYPE room [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><room>&b;</room>', "entities"),
    "json values": (lambda: "[" + "{}," * 5 * MANY + "{}]", "500000 values"),
    "attributes": (lambda: "<room " + 'a="" ' * 5 * MANY + "/>", "500000 values"),
    "items": (lambda: SHEET + "traits = [" + "1," * 5 * MANY + "]", "500 items"),
    "columns": (lambda: "name,hp\na,1" + ",x" * 1000, "500 items"),
    "digits": (lambda: SHEET + "sp = " + "9" * 9000, "9999"),
    "hex digits": (lambda: SHEET + "sp = 0x" + "f" * 9000, "9999"),
    "digits in a cell": (lambda: "name,hp\na," + "9" * 9000, "9999"),
    "name": (lambda: SHEET.replace('"a"', f'"{"a" * 81}"'), "80 characters"),
    "notes": (lambda: SHEET + f'notes = "{"n" * 10_001}"', "10000 characters"),
    "endless notes": (lambda: SHEET + f'notes = "{"n" * 20 * MANY}"', "10000 characters"),
    "line": (lambda: "name,hp\na,1" + "," * 20 * MANY, "1000000 characters"),
    "dice": (lambda: "name,st,dx,weapon,damage\na,9,9,Gun,999999d6 cr", "100 dice"),
}


def peak_of(action, *arguments):
    tracemalloc.start()
    try:
        return action(*arguments), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("case", PAST)
def test_a_refusal_names_the_limit_and_builds_little(case):
    make, said = PAST[case]
    refusal, peak = peak_of(problem, read, make())
    assert said in refusal
    assert peak < 8_000_000


def test_the_limits_themselves_are_allowed():
    assert len(read("name,hp\n" + "a,9999\n" * 500).fight().combatants) == 500
    assert len(read((SHEET + f'notes = "{"n" * 500}"\n') * 500).newcomers) == 500
    assert parse_document(Path("file"), "a = " + "[" * 32 + "]" * 32).data


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    refusal, peak = peak_of(problem, open_file, tmp_path / "big")
    assert "64 MB" in refusal
    assert peak < 1_000_000


def test_a_small_file_takes_little_memory(tmp_path):
    (tmp_path / "small").write_text(SHEET)
    assert peak_of(read_bytes, tmp_path / "small")[1] < 1_000_000


@pytest.mark.parametrize(("claimed", "said"), [(None, "64 MB"), (5000, "damaged")])
def test_a_zip_is_not_unpacked_past_the_limit_whatever_it_claims(tmp_path, claimed, said):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("data.xml", b"<room>" + b" " * limits.FILE_BYTES)
        archive.filelist[0].file_size = claimed or archive.filelist[0].file_size
    refusal, peak = peak_of(problem, open_file, tmp_path / "a.zip")
    assert said in refusal
    assert peak < 8_000_000
