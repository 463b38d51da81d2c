"""Tables as one formatted workbook. Text is never a formula, and no clock time is stored."""

import io
import math
import re
import textwrap
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from balance.defaults import PROGRAM
from balance.odds.solve import as_float
from balance.results import table as t
from balance.results.table import Kind, Table
from balance.sheets.write.xlsx import saved
from balance.text import numbers
from balance.text.charset import printable
from balance.text.language import N_, digits, say, speaking
from balance.text.numbers import Marked

_TABLES = (
    N_("findings"), N_("odds"), N_("skill"), N_("seats"), N_("table-sizes"),
    N_("rewards"), N_("bands"), N_("game-figures"), N_("game-seats"),
    N_("game-actions"), N_("game-cards"), N_("game-table-sizes"), N_("goals"),
    N_("players"), N_("players-table-sizes"), N_("clue-scores"), N_("clue-rewrites"),
    N_("clue-tests"), N_("clue-positions"),
    N_("clue-lint"), N_("clue-categories"), N_("reader-shares"), N_("race-seats"),
    N_("race-figures"), N_("race-steals"), N_("race-skill"), N_("race-cards"),
    N_("skipped"), N_("clue-skipped"), N_("about"),
)  # fmt: skip
# The fields of a row that get a column where a table has figures in words.
_FIELDS = {
    N_("slots"): t.WHOLE, N_("familiarity"): t.CHANCE, N_("slots_used"): t.DECIMAL,
    N_("guesser_points"): t.DECIMAL, N_("solved_at"): t.CHANCE, N_("value"): t.DECIMAL,
    N_("base"): t.DECIMAL, N_("variant"): t.DECIMAL, N_("change"): t.DECIMAL,
    "low": t.DECIMAL, "high": t.DECIMAL,
}  # fmt: skip


def shown_name(name: str) -> str:
    """A table's or a field's name for programs, as a tab or a heading."""
    if name in _PARTS:
        return say(_PARTS[name])
    # A noun that is also counted has its plural after a bar.
    return say(name).partition("|")[0] if name in (*_TABLES, *_FIELDS) else name


_PARTS = {"low": N_("95% from"), "high": N_("95% to"), "trials": N_("trials made")}
_ENDS = {"low": N_("lower end"), "high": N_("upper end")}
_FIRST_NUMBER = re.compile(r"\d[\d,]*\.?\d*")


@dataclass(frozen=True)
class SheetCell:
    """A number with its format, or a text."""

    value: str | float | None
    format: str = "General"
    shown: str = ""  # about what the spreadsheet will show, for the column's width


def sheet_columns(table: Table[Any]) -> Iterator[tuple[str, list[SheetCell]]]:
    """The columns that people get, with one more for each end of an interval."""
    columns = [(each.column.heading, each.column.kind, each.values) for each in table.shown]
    for heading, kind, values in (*columns, *_behind_words(table)):
        scaled = _in_hundredths(kind, values)
        rows = [dict(_cells(kind, value, scaled)) for value in values]
        for part in dict.fromkeys(part for row in rows for part in row):
            cells = [row.get(part, SheetCell(None)) for row in rows]
            yield f"{heading}: {part}" if part else heading, cells


def _behind_words(table: Table[Any]) -> Iterator[tuple[str, Kind, Sequence[Any]]]:
    """Where figures were put into words for people, the numbers of the typed rows follow."""
    if not table.row_type or all(column.kind is not t.FIGURES for column in table.columns):
        return
    for name in table.fields or [field.name for field in fields(table.row_type)]:
        values = tuple(getattr(row, name) for row in table.rows)
        unseen = all(values != each.values for each in table.shown)
        if name in _FIELDS or (unseen and any(map(_is_estimate, values))):
            yield shown_name(name), _in_parts(_FIELDS.get(name, t.DECIMAL)), values


def _in_parts(kind: Kind) -> Kind:
    """The kind for values that may also be estimates or lists."""

    def write(value: Any) -> str:
        parts = vars(value).values() if _is_estimate(value) else value
        return " / ".join(map(kind.text, parts if isinstance(parts, Iterable) else [parts]))

    return Kind(write)


def _cells(kind: Kind, value: Any, scaled: bool) -> Iterator[tuple[str, SheetCell]]:
    text = kind.text(value)
    marked = value if isinstance(value, Marked) else Marked(value)
    mark = "" if marked.method == "exact" else f" ({say(numbers.METHODS[marked.method])})"
    if not text:
        return
    if kind.numeric and _is_number(marked.value):
        cell = _one_in(marked.value) if kind is t.ONE_IN else _number(marked.value, scaled)
        if isinstance(cell.value, str):
            yield "", SheetCell(text, shown=text)
            return
        sign = '"+"' if text.startswith("+") else ""
        yield (
            "",
            SheetCell(cell.value, sign + cell.format + (mark and f'"{mark}"'), cell.shown + mark),
        )
        for part, end in zip(("low", "high"), marked.interval or (), strict=False):
            yield say(_PARTS[part]), _number(end, scaled)
    elif kind.numeric and (parts := _parts(kind, value)):
        names = _PARTS if _is_estimate(value) else _ENDS
        for part, number in parts.items():
            name = say(names[part]) if part in names else "" if part in ("p", "value") else part
            yield name, _number(number, scaled and part != "trials")
    else:
        yield "", SheetCell(text, shown=text)


def _parts(kind: Kind, value: Any) -> dict[str, Any]:
    """The numbers of an estimate, of a range or of a list, each by its name."""
    if _is_estimate(value):
        parts = vars(value)
    elif isinstance(value, tuple | list):
        is_range = len(value) == 2 and " / " not in kind.text(value)
        names = _ENDS if is_range else map(str, range(1, len(value) + 1))
        parts = dict(zip(names, value, strict=True))
    else:
        return {}
    return parts if all(map(_is_number, parts.values())) else {}


def _is_estimate(value: object) -> bool:
    """An `Estimate`, or a game's own figure with an interval."""
    return hasattr(value, "low") and hasattr(value, "high")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Fraction) and not isinstance(value, bool)


def _in_hundredths(kind: Kind, values: Sequence[Any]) -> bool:
    """Whether the column is written in percent or percentage points, as its own text tells."""
    for value in values:
        bare = value.value if isinstance(value, Marked) else value
        text = digits(kind.text(bare))
        if "%" in text:
            return True
        if text.startswith(("<", ">")):
            continue
        number = bare if _is_number(bare) else next(iter(_parts(kind, bare).values()), 0)
        if (found := _FIRST_NUMBER.search(text)) and (shown := float(found[0].replace(",", ""))):
            return bool(shown > 10 * math.fabs(number) > 0)
    return False


def _number(number: float | Fraction, scaled: bool) -> SheetCell:
    if not math.isfinite(number):
        return SheetCell(text := numbers.decimal(float(number)), shown=text)
    if isinstance(number, int) and not scaled:
        return SheetCell(number, "#,##0", f"{number:,}")
    size = -number if number < 0 else number
    chance = scaled and size <= 1
    value = math.copysign(as_float(size), number) if chance else float(number)
    factor = 100 if scaled else 1
    with speaking("en"):  # a format is stored with a point, and shown as the reader's system has it
        text = numbers.percent(size) if chance else numbers.decimal(abs(value) * factor)
    if text.startswith(">"):
        return SheetCell(
            min(value, 1 - 1e-15), f'"{digits(text)}"', text
        )  # a sheet keeps 15 digits
    if text.startswith("<") or "e" in text:
        return SheetCell(value, "0.0E+00", "0.0E+000")
    places = len(text.removesuffix("%").partition(".")[2])
    decimals = "." + "0" * places if places else ""
    return SheetCell(value, f"0{decimals}%" if scaled else f"#,##0{decimals}", text)


def _one_in(chance: float | Fraction) -> SheetCell:
    text = numbers.one_in(chance)
    if not text[-1].isdigit():
        return SheetCell(text)
    lead, _, tries = text.rpartition(" ")
    places = len(digits(tries).partition(".")[2])
    return SheetCell(
        float(1 / chance), f'"{lead} "#,##0{"." + "0" * places if places else ""}', text
    )


HEADER_ROW = 3
WIDEST = 60  # letters; longer text wraps
_TITLE, _HEADING = (
    Font(name="Calibri", size=14, bold=True),
    Font(name="Calibri", size=11, bold=True),
)
_SHADE = PatternFill("solid", fgColor="DCE9F2")
_RULE = Border(bottom=Side("thin", color="D0D5DA"))
_ALIGNED = {
    numeric: Alignment("right" if numeric else "left", "top", wrap_text=True, indent=1)
    for numeric in (False, True)
}
_TIMES = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")


def as_xlsx(title: str, sheets: Iterable[tuple[str, Table[Any]]], paper: str) -> bytes:
    """A workbook with a named sheet for each table, set up to print on `paper`."""
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.title, book.properties.creator = title, PROGRAM
    for name, table in sheets:
        # Excel allows 31 letters, and a repeat gets a number.
        sheet = book.create_sheet(name if len(name) <= 29 else f"{name[:9]}…{name[-19:]}")
        _fill(sheet, table)
        sheet.page_setup.paperSize = {"letter": 1, "a5": 11}.get(paper, 9)  # 9 is A4
        sheet.page_setup.orientation = "landscape"
        sheet.page_setup.fitToHeight = 0
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        sheet.print_title_rows = f"{HEADER_ROW}:{HEADER_ROW}"
        sheet.sheet_view.showGridLines = False
    return _timeless(io.BytesIO(saved(book)))


def _fill(sheet: Worksheet, table: Table[Any]) -> None:
    _put(sheet, 1, 1, table.title)
    sheet["A1"].font = _TITLE
    columns = list(sheet_columns(table))
    widths = [_width(heading, cells) for heading, cells in columns]
    for at, (heading, cells) in enumerate(columns, 1):
        aligned = _ALIGNED[any(isinstance(cell.value, int | float) for cell in cells)]
        for row, cell in enumerate([SheetCell(heading), *cells], HEADER_ROW):
            _put(sheet, row, at, cell.value)
            placed = sheet.cell(row, at)
            placed.alignment, placed.border, placed.number_format = aligned, _RULE, cell.format
        top = sheet.cell(HEADER_ROW, at)
        top.font, top.fill = _HEADING, _SHADE
        sheet.column_dimensions[get_column_letter(at)].width = widths[at - 1]
    # Not every spreadsheet makes a row as tall as its wrapped text.
    texts = ([heading, *(cell.shown for cell in cells)] for heading, cells in columns)
    for row, across in enumerate(zip(*texts, strict=True), HEADER_ROW):
        sheet.row_dimensions[row].height = max(map(_height, across, widths))
    last = HEADER_ROW + len(table.rows)
    sheet.freeze_panes = f"B{HEADER_ROW + 1}"
    sheet.auto_filter.ref = f"A{HEADER_ROW}:{get_column_letter(max(len(columns), 1))}{last}"
    for row, note in enumerate(table.legend(), last + 2):
        _put(sheet, row, 1, note)
        sheet.cell(row, 1).alignment = _ALIGNED[False]
        sheet.merge_cells(None, row, 1, row, max(len(columns), 1))
        sheet.row_dimensions[row].height = _height(note, max(sum(widths), 10))


def _put(sheet: Worksheet, row: int, column: int, value: str | float | None) -> None:
    if isinstance(value, str):
        # Excel would read _x0041_ as an escaped letter.
        text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", printable(value))
        cell = sheet.cell(row, column, text)
        cell.data_type = "s"
        if text.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True  # so that it stays text when it is edited
    elif value is not None:
        sheet.cell(row, column, value)


def _width(heading: str, cells: Sequence[SheetCell]) -> int:
    lengths = [*(len(cell.shown) for cell in cells), *map(len, heading.split()), len(heading) // 2]
    return min(max(lengths), WIDEST) + 5


def _height(text: str, width: int) -> int:
    letters = min(width - 4, width * 7 // 8) if width > WIDEST else width - 4
    lines = sum(len(textwrap.wrap(line, letters)) or 1 for line in text.split("\n"))
    return min(15 * lines + 2, 409)  # points; Excel allows no more


def _timeless(file: io.BytesIO) -> bytes:
    """openpyxl stamps the archive and the properties with the time of saving."""
    again = io.BytesIO()
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(again, "w") as new:
        for name in old.namelist():
            data = (
                _TIMES.sub(b"", old.read(name)) if name == "docProps/core.xml" else old.read(name)
            )
            new.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return again.getvalue()
