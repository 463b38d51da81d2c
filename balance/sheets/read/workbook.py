"""Reads XLSX and ODS workbooks, after a survey of their size, formulas and merged cells.

Calamine lays a sheet out in full, and aborts the process if that takes too much memory. It also
drops number formats, and reads merged cells and formulas without a value as blank, which in a
`chips` column would pass unnoticed.
"""

import datetime
import io
import posixpath
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree
from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from balance.errors import BalanceError
from balance.sheets.cells import DateText, ShownNumber
from balance.sheets.choices import offer, sheet_list
from balance.sheets.read import limits
from balance.sheets.read.limits import MAX_CELLS, MAX_TEXT_FILE, MAX_UNPACKED, at_most, check_bytes
from balance.sheets.sheet import Merge, Row, Sheet
from balance.text.language import N_, say

Element = etree._Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MOST_TAGS_HELD = 1_000_000
_WORDS = r'((?:"[^"]*"|\\.|[- ])*)'
_LABEL_FORMAT = re.compile(rf"{_WORDS}(0{{1,20}}){_WORDS}")  # 000, or "T-"00
URN = "urn:oasis:names:tc:opendocument:xmlns"
SPACES = {name: f"{URN}:{name}:1.0" for name in ("office", "table", "text")}
OFFICE, TABLE, TEXT = (f"{{{space}}}" for space in SPACES.values())
_LABEL = re.compile(r"[^\d.,%]*+0*(\d+)[^\d.,%]*")  # 007, or T-07
_DAMAGE = (
    *(CalamineError, BadZipFile, zlib.error, XMLSyntaxError, EOFError, OSError),
    *(LookupError, ValueError, OverflowError, RuntimeError),
)


def xml_text(text: str) -> str:
    """The text without the characters that XML forbids."""
    return _NOT_XML.sub("", text)


def detach(element: Element) -> None:
    """Takes an element out of its parent."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)


@dataclass(frozen=True)
class Edited:
    """A workbook with some cells changed."""

    data: bytes
    replaced: int  # formulas, by a new value
    with_formulas: tuple[str, ...]  # the sheets that still have any
    lost_macros: bool = False


def shared_array(title: str, block: str) -> BalanceError:
    """The refusal to change one cell of an array formula."""
    return BalanceError(
        say(
            "sheet {title}: cells {block} share one array formula, so none can "
            "change alone; paste them as values, or write a .csv file",
            title=title,
            block=block,
        )
    )


class Archive:
    """The XML parts of a workbook's ZIP file, parsed when they are first needed."""

    def __init__(self, data: bytes) -> None:
        self.zip = ZipFile(io.BytesIO(data))
        self.dropped: set[str] = set()
        self._parts: dict[str, Element] = {}

    def part(self, name: str) -> Element:
        """The root element of the part with this name."""
        if name not in self._parts:
            parser = etree.XMLParser(resolve_entities=False)
            self._parts[name] = etree.fromstring(self.zip.read(name), parser)
        return self._parts[name]

    def saved(self) -> bytes:
        """The parts in their old order and compression, on which ODS insists."""
        buffer = io.BytesIO()
        with ZipFile(buffer, "w") as out:
            for entry in self.zip.infolist():
                data = self.zip.read(entry)
                if (root := self._parts.get(entry.filename)) is not None:
                    data = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
                if entry.filename not in self.dropped:
                    out.writestr(entry, data)
        return buffer.getvalue()


@dataclass
class _Survey:
    place: str
    merges: list[Merge] = field(default_factory=list)
    # By row number and column index: an error such as "#REF!", a formula that has no value,
    # or a number as it is shown.
    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    height: int = 0
    width: int = 0
    characters: int = 0

    def count(self, row: int, column: int, length: int, times: int = 1) -> None:
        """A cell that holds something; for a repeated one, the last."""
        self.characters += length * times
        if row > self.height or column >= self.width:
            self.height, self.width = max(self.height, row), max(self.width, column + 1)
            fix = say(
                "delete any stray cells, as in row {row}, column {column}",
                row=row,
                column=column + 1,
            )
            limits.check_extent(self.place, self.height, self.width, fix)
        if length > limits.MAX_CELL_LENGTH:
            limits.check_length(say("{place}, row {row}", place=self.place, row=row), length)
        at_most(self.place, self.characters, MAX_TEXT_FILE, N_("characters"))

    def merge(self, rows: range, columns: range) -> None:
        self.merges.append(Merge(rows, columns))

    def merges_in_use(self) -> tuple[Merge, ...]:
        """Cut to the cells that are read, since whole rows and columns can be merged."""
        cut = [
            Merge(
                range(each.rows.start, min(each.rows.stop, self.height + 1)),
                range(each.columns.start, min(each.columns.stop, self.width)),
            )
            for each in self.merges
        ]
        area = sum(len(each.rows) * len(each.columns) for each in cut)
        at_most(self.place, area, MAX_CELLS, N_("merged cells"))
        return tuple(each for each in cut if each.rows and each.columns)


def _check_size(
    archive: ZipFile, part: str, place: object, row_end: bytes, value_end: bytes
) -> None:
    """Refuse what is plainly too large, in a fraction of the time that parsing would take."""
    rows = cells = 0
    for chunk in _chunks(archive, part):
        rows += sum(value_end in row for row in chunk.split(row_end)[:-1])
        cells += chunk.count(value_end)
        at_most(place, rows, limits.MAX_ROWS, N_("rows"))
        at_most(place, cells, MAX_CELLS, N_("cells"))


def stream(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    """These elements of a part, each forgotten once it has been seen."""
    parser, held = etree.XMLPullParser(tag=tags, resolve_entities=False), 0
    for chunk in _chunks(archive, part):
        if (held := held + chunk.count(b"<")) > _MOST_TAGS_HELD:
            raise ValueError(say("{part} holds far more than cells", part=part))
        parser.feed(chunk)
        for _, element in parser.read_events():
            assert isinstance(element, Element)
            yield element
            held = 0
            element.clear()
            while (before := element.getprevious()) is not None:
                detach(before)
    parser.close()


def _chunks(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as file:
        while chunk := file.read(1 << 16):
            yield chunk


class Link(NamedTuple):
    """A reference from one part of an XLSX file to another."""

    kind: str  # such as "worksheet" or "styles"
    part: str


def links_part(part: str) -> str:
    """The name of the part that lists a part's references."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def links(archive: ZipFile, part: str) -> dict[str, Link]:
    """What a part refers to, by id; "" is the package. Only these tell where things are kept."""
    names, found = {name.lower(): name for name in archive.namelist()}, {}
    if listing := names.get(links_part(part).lower()):
        for each in stream(archive, listing, "{*}Relationship"):
            target = posixpath.join("/", posixpath.dirname(part), each.get("Target", ""))
            name = posixpath.normpath(target).lstrip("/")
            name = names.get(name.lower()) or names.get(unquote(name).lower(), name)
            found[each.get("Id", "")] = Link(each.get("Type", "").rpartition("/")[2], name)
    return found


def main_part(archive: ZipFile) -> str:
    """The name of the part that lists an XLSX file's sheets."""
    named = (link.part for link in links(archive, "").values() if link.kind == "officeDocument")
    binary = "xl/workbook.bin"
    return next(named, binary if binary in archive.namelist() else "xl/workbook.xml")


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Where the archive keeps each sheet, by title."""
    main = main_part(archive)
    targets = links(archive, main)
    return {
        sheet.get("name", ""): targets[str(value)].part
        for sheet in stream(archive, main, "{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id") and value in targets
    }


class _XlsxSurveyor:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive

    def survey(self, title: str, place: str) -> _Survey:
        survey, number = _Survey(place), 0
        part = sheet_parts(self.archive)[title]
        _check_size(self.archive, part, place, b"</row>", b"</v>")
        for each in stream(self.archive, part, "{*}row", "{*}mergeCell"):
            if corners := each.get("ref"):
                top, left = _position(corners.partition(":")[0])
                bottom, right = _position(corners.rpartition(":")[2])
                survey.merge(range(top, bottom + 1), range(left, right + 1))
                continue
            number, column = int(each.get("r", number + 1)), -1
            for cell in each:
                address = cell.get("r")
                row, column = _position(address) if address else (number, column + 1)
                if len(cell):  # not just coloured
                    self._cell(survey, cell, row, column)
        return survey

    def _cell(self, survey: _Survey, cell: Element, row: int, column: int) -> None:
        parts = {str(part.tag).rpartition("}")[2]: part.text or "" for part in cell}
        kind, value = cell.get("t", "n"), parts.get("v", "")
        if kind == "s" and value:
            length = self._lengths[int(value)]
        else:
            length = _length(cell) if "is" in parts else len(value)
        survey.count(row, column, length)
        number = value.removesuffix(".0")
        if kind == "e":
            survey.texts[row, column] = value or "#N/A"
        elif "f" in parts and not value and kind not in ("str", "inlineStr"):
            survey.texts[row, column] = f"={parts['f']}"
        elif kind == "n" and number.isdecimal() and (label := self._labels.get(cell.get("s", "0"))):
            before, after = (re.sub(r'"|\\(.)', r"\1", label[at]) for at in (1, 3))
            shown = before + number.zfill(len(label[2])) + after
            survey.texts[row, column] = ShownNumber.of(shown, number)

    def _part(self, kind: str) -> str | None:
        """The workbook's styles or shared texts: where it says, or else beside it."""
        main, names = main_part(self.archive), self.archive.namelist()
        usual = posixpath.join(posixpath.dirname(main), f"{kind}.xml").lower()
        linked = [link.part for link in links(self.archive, main).values() if link.kind == kind]
        beside = [name for name in names if name.lower() == usual]
        return next((part for part in (*linked, *beside) if part in names), None)

    @cached_property
    def _lengths(self) -> list[int]:
        """Of the texts that cells share."""
        part = self._part("sharedStrings")
        return [_length(text) for text in stream(self.archive, part, "{*}si")] if part else []

    @cached_property
    def _labels(self) -> dict[str, re.Match[str]]:
        """The styles that pad a whole number or put words around it."""
        if not (part := self._part("styles")):
            return {}
        codes, labels = {}, {}
        for group in stream(self.archive, part, "{*}numFmts", "{*}cellXfs"):
            for index, each in enumerate(group):
                if code := each.get("formatCode"):
                    codes[each.get("numFmtId")] = code
                elif label := _LABEL_FORMAT.fullmatch(codes.get(each.get("numFmtId"), "")[:255]):
                    labels[str(index)] = label
        return labels


def _length(text: Element) -> int:
    return sum(len(run.text or "") for run in text.iter("{*}t"))


def _position(address: str) -> tuple[int, int]:
    """The row number and column index of a cell such as "AB12"."""
    letters = address.rstrip("0123456789")
    return max(1, int(address[len(letters) :] or 1)), _column(letters)


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    column = 0
    for letter in re.findall("[A-Z]", letters.upper())[:9]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return max(0, column - 1)


def _survey_ods(archive: ZipFile, path: Path) -> dict[str, _Survey]:
    """Every sheet, since calamine lays them all out on opening."""
    _check_size(archive, "content.xml", path, b"</table:table-row>", b"</text:p>")
    surveys: dict[str, _Survey] = {}
    survey, number, cells, characters = None, 1, 0, 0
    for each in stream(archive, "content.xml", f"{TABLE}table-row", f"{TABLE}table"):
        if survey is None:
            table = next(each.iterancestors(f"{TABLE}table"), each)
            title = table.get(f"{TABLE}name", "")
            survey = surveys[title] = _Survey(say("{path}, sheet {title}", path=path, title=title))
        if each.tag == f"{TABLE}table":
            cells += survey.height * survey.width
            characters += survey.characters
            at_most(path, cells, MAX_CELLS, N_("cells (rows times columns)"))
            at_most(path, characters, MAX_TEXT_FILE, N_("characters"))
            survey, number = None, 1
            continue
        rows = range(number, number + times(each, "rows-repeated"))
        column = 0
        for cell in each.iterchildren("{*}*"):
            columns = range(column, column + times(cell, "columns-repeated"))
            _cell(survey, cell, rows, columns)
            column = columns.stop
        number = rows.stop
    return surveys


def times(element: Element, what: str) -> int:
    """How often an ODS row or cell is repeated, or how many it spans."""
    if (count := int(element.get(f"{TABLE}number-{what}", 1))) < 1:
        raise ValueError(f"{count} {what}")
    return count


def _cell(survey: _Survey, cell: Element, rows: range, columns: range) -> None:
    high, wide = times(cell, "rows-spanned"), times(cell, "columns-spanned")
    if high * wide > 1:
        survey.merge(range(rows[0], rows[0] + high), range(columns[0], columns[0] + wide))
    formula, kind = cell.get(f"{TABLE}formula"), cell.get(f"{OFFICE}value-type")
    value = cell.get(f"{OFFICE}value") or cell.get(f"{OFFICE}string-value") or ""
    paragraphs = list(cell.iterchildren(f"{TEXT}p"))
    if not (formula or kind or value or paragraphs):
        return
    shown = "".join(str(text) for each in paragraphs for text in each.itertext()).strip()
    spaces = sum(abs(int(each.get(f"{TEXT}c", 1))) for each in cell.iter(f"{TEXT}s"))
    length = max(len(shown) + spaces, len(value), len(formula or ""))
    survey.count(rows[-1], columns[-1], length, len(rows) * len(columns))
    if formula and "error" in cell.values():
        text = shown or "#N/A"
    elif formula and not (paragraphs or kind):
        text = formula.removeprefix("of:")
    elif value and shown != value and (label := _LABEL.fullmatch(shown)) and label[1] == value:
        text = ShownNumber.of(shown, value)
    else:
        return
    survey.texts.update(dict.fromkeys(product(rows, columns), text))


def read_workbook(path: Path, data: bytes, name: str | None) -> list[Sheet]:
    """The sheet called `name`, or else all that are not hidden."""
    try:
        return _sheets(path, data, name)
    except BalanceError:
        raise
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise BalanceError(
            say(
                "{path}: not a readable workbook ({error}); save it again as XLSX, ODS or CSV",
                path=path,
                error=error,
            )
        ) from error


def _sheets(path: Path, data: bytes, name: str | None) -> list[Sheet]:
    archive = _archive(path, data)
    ods = not {"content.xml", "encrypted-package"}.isdisjoint(archive.namelist())
    if ods and _is_locked(archive):
        raise BalanceError(
            say("{path}: an ODS workbook with a password; save a copy without one", path=path)
        )
    if not ods and main_part(archive).lower().endswith(".bin"):
        raise BalanceError(
            say("{path}: a binary XLSB workbook; save it as XLSX, ODS or CSV", path=path)
        )
    surveys, xlsx = _survey_ods(archive, path) if ods else {}, _XlsxSurveyor(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, cells = [], 0
    for title in _titles(path, book, name):
        survey = (
            surveys[title]
            if ods
            else xlsx.survey(title, say("{path}, sheet {title}", path=path, title=title))
        )
        cells += survey.height * survey.width
        at_most(
            path,
            cells,
            MAX_CELLS,
            N_("cells (rows times columns)"),
            N_("pick a sheet with --sheet"),
        )
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)  # the survey has them
        rows = _rows(sheet.to_python(skip_empty_area=False), survey)
        merges = survey.merges_in_use()
        sheets.append(Sheet(path, "ods" if ods else "xlsx", rows, name=title, merges=merges))
    return sheets


def _archive(path: Path, data: bytes) -> ZipFile:
    archive = ZipFile(io.BytesIO(data))
    parts = archive.infolist()
    check_bytes(
        path, sum(part.file_size for part in parts), MAX_UNPACKED, N_("a workbook, unpacked")
    )
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
        raise BadZipFile(say("it is packed in an unusual way"))
    if damaged := archive.testzip():  # which also shows that the stated sizes are true
        raise BadZipFile(say("{part} is damaged", part=damaged))
    return archive


def _is_locked(archive: ZipFile) -> bool:
    """Older ODS files encrypt each part, and newer ones the whole package; both list that."""
    names, manifest = archive.namelist(), "META-INF/manifest.xml"
    return "encrypted-package" in names or (
        manifest in names and any(True for _ in stream(archive, manifest, "{*}encryption-data"))
    )


def _titles(path: Path, book: CalamineWorkbook, name: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.strip().casefold():
            return [sheet.name]
    titles = ", ".join(f'"{sheet.name}"' for sheet in sheets)
    message = say(
        '{path}: no sheet is called "{name}"; give --sheet one of {titles}',
        path=path,
        name=name,
        titles=titles,
    )
    raise BalanceError(offer(message, sheet_list(sheet.name for sheet in sheets)))


def _rows(values: Sequence[Sequence[object]], survey: _Survey) -> tuple[Row, ...]:
    grid = [[_text(value) for value in row] for row in values]
    grid.extend([] for _ in range(survey.height - len(grid)))
    for cells in grid:
        cells.extend([""] * (survey.width - len(cells)))
    for (number, column), text in survey.texts.items():
        grid[number - 1][column] = text
    return tuple(Row(number, tuple(cells)) for number, cells in enumerate(grid, 1))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits a spreadsheet shows: 3, not 3.0000000000000004
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateText(value)
    return str(value)
