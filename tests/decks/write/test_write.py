import io
from zipfile import ZipFile

import openpyxl
import pytest
from odf import opendocument, table, text

from balance.errors import BalanceError
from balance.project.load import load_deck
from balance.settings import Settings, load_settings
from balance.sheets.write.edit import write_deck, write_grid

GERMAN = (
    "sep=;\r\nMeine Karten;;;\r\nid;Belohnung;odds;Notiz\r\n"
    '007;1;0,35;Würfel\r\n=1+1;2;0,5;"a;b"\r\n'
)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_only_the_edited_cells_of_a_csv_change(load, tmp_path, encoding):
    out = tmp_path / "out.csv"
    write_deck(load(GERMAN.encode(encoding)), out, {(3, "chips"): 4, (4, "odds"): 0.25})
    assert out.read_bytes() == GERMAN.replace("7;1", "7;4").replace("0,5", "0,25").encode(encoding)


@pytest.mark.parametrize(
    ("source", "written", "warned"),
    [
        ("id,odds\nä,0.5\n".encode(), "id,odds\nä,0.5\n".encode("utf-8-sig"), False),
        ("ID,odds\nä,0.5\n".encode("cp1252"), "ID,odds\nä,0.5\n".encode("utf-8-sig"), False),
        (GERMAN.encode("utf-8-sig"), GERMAN.encode("cp1252"), True),
        ("sep=;\nid;odds\n∞;0,5\n".encode(), "id;odds\n∞;0,5\n".encode("utf-8-sig"), True),
    ],
)
def test_a_csv_gets_an_encoding_that_excel_understands(load, tmp_path, source, written, warned):
    warnings = write_deck(load(source), tmp_path / "out.csv", {})
    assert ((tmp_path / "out.csv").read_bytes(), bool(warnings)) == (written, warned)


def test_other_rows_keep_their_quotes_and_no_text_becomes_a_formula(load, tmp_path):
    write_deck(
        load('id,odds,x\n"a",0.5,"b\nc"\nd,0.2, =A1\n'), tmp_path / "o.csv", {(3, "chips"): 3}
    )
    assert (tmp_path / "o.csv").read_text() == 'id,odds,x,chips\n"a",0.5,"b\nc",\nd,0.2, =A1,3\n'


@pytest.mark.parametrize("first", ["tsv", "xlsx", "ods"])
@pytest.mark.parametrize("second", ["csv", "tsv", "xlsx", "ods"])
def test_cards_survive_any_change_of_format(load, tmp_path, first, second):
    deck = load(GERMAN)
    write_deck(deck, tmp_path / f"a.{first}", {})
    between = load_deck(f"a.{first}")
    assert between.cards == deck.cards
    write_deck(between, tmp_path / f"b.{second}", {(3, "chips"): 5, (4, "locked"): "yes"})
    cards = load_deck(f"b.{second}").cards
    assert [(c.id, c.chips, bool(c.locked)) for c in cards] == [
        ("007", 5, False),
        ("=1+1", 2, True),
    ]


def test_text_stays_text_in_a_new_file(tmp_path):
    grid = [["007", "=1+1", '=A1&"x"', 0.5]]
    write_grid(grid, tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[1]
    assert [(c.value, c.data_type) for c in cells] == list(zip(grid[0], "sssn", strict=True))
    write_grid(grid, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == '"=""007""","=""=1+1"""," =A1&""x""",0.5\n'


def test_a_new_column_is_headed_wherever_the_header_repeats(load, tmp_path):
    write_deck(load("id,odds\na,0.5\nid,odds\nb,0.2\n"), tmp_path / "o.csv", {(4, "chips"): 3})
    assert [card.chips for card in load_deck("o.csv").cards] == [None, 3]


def test_nothing_is_overwritten_unasked(load, tmp_path):
    deck = load("id,odds,chips\na,0.5,1\n")
    with pytest.raises(BalanceError, match="the deck itself"):
        write_deck(deck, tmp_path / "deck.csv", {(2, "chips"): 2})
    with pytest.raises(BalanceError, match="unknown format"):
        write_deck(deck, tmp_path / "deck.pdf", {})
    write_deck(deck, tmp_path / "deck.csv", {(2, "chips"): 2}, force=True)
    assert load_deck("deck.csv").cards[0].chips == 2
    with pytest.raises(BalanceError, match="changed since"):
        write_deck(deck, tmp_path / "other.csv", {})


def workbook(path, rows, merges=(), swaps=()):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    book.active["C2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Notes")["A1"] = "mine"
    book.save(buffer)
    with ZipFile(buffer) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode().replace("<v></v>", "<v/>").replace("<v />", "<v/>")
            for before, after in swaps:
                xml = xml.replace(before, after)
            new.writestr(name, xml)
    return load_deck(path)


def test_a_workbook_keeps_its_styles_sheets_and_formulas_with_their_values(tmp_path):
    rows = [["id", "odds", "chips"], ["a", 0.5, "=B2*4"], ["b", 0.25, "=B3*4"]]
    filled_down = [
        ("<f>B2*4</f><v/>", '<f t="shared" ref="C2:C3" si="0">B2*4</f><v>2</v>'),
        ("<f>B3*4</f><v/>", '<f t="shared" si="0"/><v>1</v>'),
    ]
    deck, out = workbook(tmp_path / "a.xlsx", rows, swaps=filled_down), tmp_path / "b.xlsx"
    warnings = write_deck(deck, out, {(2, "chips"): 5})
    assert "replaces the formula in 1 cell" in warnings[0]
    assert [card.chips for card in load_deck(out).cards] == [5, 1]
    book = openpyxl.load_workbook(out)
    assert book.active["C2"].font.bold
    assert (book.active["C3"].value, book["Notes"]["A1"].value) == ("=B3*4", "mine")


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
@pytest.mark.parametrize(("row", "chips"), [(2, [5, 2]), (3, [2, 5])])
def test_an_edit_in_merged_cells_changes_one_card(tmp_path, suffix, row, chips):
    rows = [["id", "odds", "chips"], ["a", 0.5, 2], ["b", 0.25], ["The end"]]
    deck = workbook(tmp_path / "a.xlsx", rows, merges=["C2:C3", "A4:C4"])
    write_deck(deck, tmp_path / f"b.{suffix}", {(row, "chips"): 5})
    assert [card.chips for card in load_deck(tmp_path / f"b.{suffix}").cards] == chips


def test_an_edit_in_a_run_of_like_ods_cells_changes_one(tmp_path):
    def cell(words, **options):
        made = table.TableCell(valuetype="string", **options)
        made.addElement(text.P(text=words))
        return made

    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Deck")
    header, cards = table.TableRow(), table.TableRow(numberrowsrepeated=3)
    for heading in ("dice", "chips", "rolls", "goal"):
        header.addElement(cell(heading))
    cards.addElement(cell("2", numbercolumnsrepeated=3))
    cards.addElement(cell("has(6)"))
    sheet.addElement(header)
    sheet.addElement(cards)
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "a.ods")
    write_deck(load_deck(tmp_path / "a.ods"), tmp_path / "b.ods", {(3, "chips"): 4})
    found = [
        (c.task.dice.count, c.chips, c.task.rolls) for c in load_deck(tmp_path / "b.ods").cards
    ]
    assert found == [(2, 2, 2), (2, 4, 2), (2, 2, 2)]


ROWS = [["id", "odds", "chips"], ["a", 0.5, 1], ["b", 0.25, 2]]


def repacked(path, out, swaps=(), more=()):
    """With these texts swapped in every name and part, and further parts."""
    with ZipFile(io.BytesIO(path.read_bytes())) as old, ZipFile(out, "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            for before, after in swaps:
                name, xml = name.replace(before, after), xml.replace(before, after)
            new.writestr(name, xml)
        for name, content in more:
            new.writestr(name, content)
    return out


@pytest.mark.parametrize("swap", [("workbook.xml", "book2.xml"), ("xl/", ""), ("xl/", "a/b/")])
def test_a_workbook_s_parts_may_stand_anywhere(tmp_path, swap):
    book = openpyxl.Workbook()
    for row in [ROWS[0], [7, 0.5, 1]]:
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    deck = load_deck(repacked(tmp_path / "a.xlsx", tmp_path / "b.xlsx", [swap]))
    write_deck(deck, tmp_path / "c.xlsx", {(2, "chips"): 4})
    assert [(card.id, card.chips) for card in load_deck(tmp_path / "c.xlsx").cards] == [("007", 4)]


@pytest.mark.parametrize(
    ("suffix", "swaps", "more", "message"),
    [
        ("xlsx", [("workbook.xml", "workbook.bin")], [], "XLSB"),
        ("ods", [("content.xml", "encrypted-package")], [], "password"),
        (
            "ods",
            [('xml"/>', 'xml"><manifest:encryption-data/></manifest:file-entry>')],
            [],
            "with a password",
        ),
    ],
)
def test_workbooks_that_cannot_be_read_say_why(tmp_path, suffix, swaps, more, message):
    write_grid(ROWS, tmp_path / f"a.{suffix}")
    with pytest.raises(BalanceError, match=message):
        load_deck(repacked(tmp_path / f"a.{suffix}", tmp_path / "b", swaps, more))


def test_macros_stay_in_an_xlsm_and_leave_an_xlsx(tmp_path):
    office = "application/vnd.ms-"
    link = '<Relationship Id="v" Target="{0}.bin" Type="http://example.org/relationships/{0}"/>'
    swaps = [
        (
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main",
            f"{office}excel.sheet.macroEnabled.main",
        ),
        ("</Types>", f'<Default Extension="bin" ContentType="{office}office.vbaProject"/></Types>'),
        (
            'Target="styles.xml" Id="rId2"/>',
            'Target="styles.xml" Id="rId2"/>' + link.format("vbaProject"),
        ),
    ]
    signed = f"<Relationships>{link.format('vbaProjectSignature')}</Relationships>"
    more = [
        ("xl/vbaProject.bin", "code"),
        ("xl/_rels/vbaProject.bin.rels", signed),
        ("xl/vbaProjectSignature.bin", "seal"),
    ]
    write_grid(ROWS, tmp_path / "a.xlsx")
    deck = load_deck(repacked(tmp_path / "a.xlsx", tmp_path / "a.xlsm", swaps, more))
    for name, kept in (("b.xlsm", True), ("b.xlsx", False)):
        warnings = write_deck(deck, tmp_path / name, {(2, "chips"): 4})
        with ZipFile(tmp_path / name) as book:
            everything = "".join(part + book.read(part).decode() for part in book.namelist())
        assert ("vba" in everything, "macroEnabled" in everything, not warnings) == (kept,) * 3
        assert openpyxl.load_workbook(tmp_path / name).active["C2"].value == 4


def test_formulas_on_other_sheets_are_named_as_stale(tmp_path):
    workbook(tmp_path / "a.xlsx", ROWS)
    assert write_deck(load_deck(tmp_path / "a.xlsx"), tmp_path / "o.xlsx", {(2, "chips"): 4}) == ()
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book["Notes"]["A2"] = "=SUM(Sheet!C2:C3)"
    book.save(tmp_path / "b.xlsx")
    write_grid(ROWS, tmp_path / "a.ods")
    notes = (
        '</table:table><table:table table:name="Notes"><table:table-row><table:table-cell '
        'table:formula="of:=SUM([Deck.C2:.C3])" office:value-type="float" office:value="3"/>'
        "</table:table-row></table:table>"
    )
    repacked(tmp_path / "a.ods", tmp_path / "b.ods", [("</table:table>", notes)])
    for suffix in ("xlsx", "ods"):
        deck = load_deck(tmp_path / f"b.{suffix}")
        (warning,) = write_deck(deck, tmp_path / f"c.{suffix}", {(2, "chips"): 4})
        assert '"Notes", may be stale' in warning


@pytest.mark.parametrize("row", [2, 3])
def test_no_cell_of_an_ods_array_formula_changes_alone(tmp_path, row):
    write_grid(ROWS, tmp_path / "a.ods")
    array = (
        'office:value="1" table:formula="of:={1|2}" table:number-matrix-rows-spanned="2" '
        'table:number-matrix-columns-spanned="1"'
    )
    deck = load_deck(
        repacked(tmp_path / "a.ods", tmp_path / "b.ods", [('office:value="1"', array)])
    )
    with pytest.raises(BalanceError, match="C2:C3 share one array formula"):
        write_deck(deck, tmp_path / "c.ods", {(row, "chips"): 4})
    write_deck(deck, tmp_path / "c.ods", {(row, "odds"): 0.1})
    assert array.encode() in ZipFile(tmp_path / "c.ods").read("content.xml")


@pytest.mark.parametrize("id", ["1.10", "1,10", "12:30", "7/12", "007", "1.2.3", "May 4", "1 1/2"])
def test_text_that_a_spreadsheet_would_change_is_guarded_in_a_csv(tmp_path, id):
    write_grid([["id", "odds"], [id, "0.50"]], tmp_path / "a.xlsx")
    write_deck(load_deck(tmp_path / "a.xlsx"), tmp_path / "b.csv", {})
    assert (tmp_path / "b.csv").read_text() == f'id,odds\n"=""{id}""",0.5\n'
    assert load_deck(tmp_path / "b.csv").cards[0].id == id


MIXED = """id,odds,chips,note,,Tally,
a,0.5,1,,,easy,1
b,0.25,2,,,hard,1
Dragon,,,some day,,,
Total,,3,,,,

name,id,dice,goal
Six,c,1,has(6)
Pair,d,2,kind >= 2
"""


@pytest.mark.parametrize("first", ["csv", "xlsx", "ods"])
@pytest.mark.parametrize("second", ["csv", "xlsx", "ods", "json", "toml"])
def test_each_table_is_edited_by_its_own_header_and_other_rows_stay(tmp_path, first, second):
    write_grid([line.split(",") for line in MIXED.splitlines()], tmp_path / f"a.{first}")
    deck, out = load_deck(tmp_path / f"a.{first}"), tmp_path / f"b.{second}"
    edits = {
        (2, "chips"): 4,
        (3, "locked"): "yes",
        (8, "dice"): 3,
        (8, "chips"): 5,
        (9, "chips"): 6,
    }
    write_deck(deck, out, edits)
    new = load_deck(out)
    assert [(c.id, c.chips, bool(c.locked), c.task and c.task.dice.count) for c in new.cards] == [
        ("a", 4, False, None),
        ("b", 2, True, None),
        ("c", 5, False, 3),
        ("d", 6, False, 2),
    ]
    assert [each.idea for each in new.skipped if each.idea] == ["Dragon"]
    if second not in ("json", "toml"):
        assert [each.row for each in new.skipped] == [each.row for each in deck.skipped]


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Żółta kość"), ("koi8-r", "Кубик")])
def test_a_mapped_file_in_any_code_page_changes_in_its_cells_alone(load, tmp_path, encoding, name):
    (tmp_path / "p.toml").write_text(
        f'[decks]\nencoding = "{encoding}"\n[columns]\nchips = "nagroda"\nodds = "szansa"\n'
    )
    settings, source = load_settings("p.toml"), f"name;nagroda;szansa\n{name};1;0,5\n"
    deck = load(source.encode(encoding), settings=settings)
    for suffix in ("csv", "xlsx", "json"):
        write_deck(deck, tmp_path / f"o.{suffix}", {(2, "chips"): 4})
        written = load_deck(f"o.{suffix}", settings=settings)
        write_deck(written, tmp_path / f"p.{suffix}", {(2, "chips"): 7})
        (card,) = load_deck(f"p.{suffix}", settings=settings).cards
        assert (card.name, written.cards[0].chips, card.chips) == (name, 4, 7)
    assert (tmp_path / "o.csv").read_bytes() == source.replace(";1;", ";4;").encode(encoding)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("Antwort,Kategorie,1,2,3", {}),
        ("Country,Kategorie,Clue 1,Clue 2,Clue 3", {}),
        ("resposta,categoria,dica1,dica2,dica3", {"answer": "resposta", "clue": "dica"}),
    ],
)
def test_strengths_join_clues_under_any_headings(load, tmp_path, header, columns, suffix):
    settings = Settings(columns=columns)
    deck = load(f"{header}\nOwl,Bird,I fly.,I hunt.,I hoot.\n", settings=settings)
    write_deck(deck, tmp_path / f"o.{suffix}", {(2, f"strength {n}"): n / 4 for n in (1, 2, 3)})
    (card,) = load_deck(f"o.{suffix}", settings=settings).cards
    assert (card.answer, card.slots[2].text) == ("Owl", "I hoot.")
    assert [slot.strength for slot in card.slots] == [0.25, 0.5, 0.75]


def test_an_edit_in_one_table_leaves_the_other_as_typed(load, tmp_path):
    top = "id,odds\na,0.5\n\n"
    write_deck(load(f"{top}id,name,odds\nb,B,0.2\n"), tmp_path / "o.csv", {(5, "chips"): 3})
    assert (tmp_path / "o.csv").read_text() == f"{top}id,name,odds,chips\nb,B,0.2,3\n"
