import pytest

from tests.importers.reading import problem, sheets, warnings
from tests.importers.test_limits import peak_of
from tests.importers.test_pieces import zipped
from tracker.engine import limits
from tracker.importers.any_file import open_file

ROSTER = [["港"], [], ["名前", "HP", "pc", "notes"], ["アヤ", "12/20", True, 'a\t"b"'], ["Thug", 9.0]]
SHEETS = [{"name": "アヤ", "pc": True, "hp": 20, "hp_now": 12, "notes": 'a\t"b"'}, {"name": "Thug", "hp": 9}]
HEADER = ["name", "hp", "reaction"]
OPEN_XML = "http://schemas.openxmlformats.org"


def xlsx(path, tables, shared=""):
    """A cell in bytes is XML already."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        if isinstance(value, bytes):
            return value.decode()
        return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"

    members, listed, links = {"xl/sharedStrings.xml": shared or "<sst/>"}, "", ""
    for n, (name, rows) in enumerate(tables.items()):
        data = "".join(f'<row r="{r}">{"".join(map(cell, row))}</row>' for r, row in enumerate(rows, 1))
        members[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
        listed += f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{OPEN_XML}/officeDocument/2006/relationships/worksheet" '
        links += f'Target="worksheets/{n}.xml"/>'
    relations = f"{OPEN_XML}/officeDocument/2006/relationships"
    members["xl/workbook.xml"] = f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>'
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    book = f'<Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(path, members | {"_rels/.rels": f"<Relationships>{book}</Relationships>"})


def ods(path, tables, repeated=1):
    """With the empty cells and rows that LibreOffice pads a sheet with. The last row is `repeated`."""

    def cell(value):
        if isinstance(value, bytes):
            return value.decode()
        given = {str: '"string"', bool: '"boolean" office:boolean-value="true"'}.get(type(value))
        given = given or f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={given}><text:p>{value}</text:p></table:table-cell>"

    def row(values, times):
        cells = "".join(map(cell, values)) + '<table:table-cell table:number-columns-repeated="16000"/>'
        return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'

    body = ""
    for name, rows in tables.items():
        lines = [*(row(values, 1) for values in rows[:-1]), row(rows[-1], repeated), row([], 1_000_000)]
        body += f'<table:table table:name="{name}">{"".join(lines)}</table:table>'
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    content = f"<office:document-content {spaces}>{body}</office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(path, {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


@pytest.mark.parametrize("book", [xlsx, ods])
def test_the_first_sheet_with_a_header_is_the_roster(tmp_path, book):
    found = open_file(book(tmp_path / "a", {"Plot": [["Rain"]], "Cast": ROSTER, "Later": [HEADER, ["X", 1]]}))
    assert (found.title, sheets(found)) == ("港", SHEETS)
    assert warnings(found) == 'Only the sheet "Cast" is read. Left out: Plot, Later.'
    assert "no header row" in problem(open_file, book(tmp_path / "b", {"Plot": [["Rain"]]}))


@pytest.mark.parametrize(
    ("book", "error"),
    [
        (xlsx, b'<c t="e"><f>X</f><v>#REF!</v></c>'),
        (
            ods,
            b'<table:table-cell office:value-type="string" office:string-value="">'
            b"<text:p>#REF!</text:p></table:table-cell>",
        ),
    ],
)
def test_a_cell_with_an_error_is_refused_by_row_and_column(tmp_path, book, error):
    said = problem(open_file, book(tmp_path / "a", {"S": [[], HEADER, ["A", 5, error]]}))
    assert 'row 3 (A), column C (reaction): "#REF!"' in said


def test_a_formula_with_no_result_is_listed(tmp_path):
    rows = [HEADER, ["A", b"<c><f>2+3</f><v>5</v></c>", b'<c r="C2"><f>1+1</f><v/></c>']]
    assert "count as empty: C2." in warnings(open_file(xlsx(tmp_path / "a", {"S": rows})))


LONG = f"<sst><si><t>{'x' * 100_000}</t></si></sst>"
PAST = {
    "far cell": (lambda p: xlsx(p, {"S": [HEADER, [b'<c r="XFD1048576"><v>1</v></c>']]}), "2000000 cells"),
    "repeated row": (lambda p: ods(p, {"S": [HEADER, ["A", 1]]}, repeated=10**9), "2000000 cells"),
    "repeated text": (lambda p: ods(p, {"S": [HEADER, ["A" * 10_000]]}, repeated=10_000), "64 MB"),
    "shared text": (lambda p: xlsx(p, {"S": [[b'<c t="s"><v>0</v></c>'] * 1000]}, LONG), "64 MB"),
    "unpacked size": (lambda p: xlsx(p, {"S": [HEADER]}, " " * limits.FILE_BYTES), "64 MB"),
    "rows": (lambda p: ods(p, {"S": [HEADER, ["A", 1]]}, repeated=501), "500 combatants"),
    "entities": (lambda p: xlsx(p, {"S": [HEADER]}, '<!DOCTYPE sst [<!ENTITY a "a">]><sst/>'), "damaged"),
    "broken": (lambda p: xlsx(p, {"S": [HEADER, [b"<c>"]]}), "damaged"),
    "no sheets": (lambda p: zipped(p, {"content.xml": "<text/>"}), "not a spreadsheet"),
}


@pytest.mark.parametrize("case", PAST)
def test_a_small_workbook_cannot_ask_for_much(tmp_path, case):
    make, said = PAST[case]
    refusal, peak = peak_of(problem, open_file, make(tmp_path / "a"))
    assert said in refusal
    assert peak < 8_000_000
