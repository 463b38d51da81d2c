"""Widens the Excel Tables and AutoFilters of an XLSX sheet."""

from contextlib import suppress
from itertools import chain, count

from openpyxl.utils.escape import escape

from balance.errors import BalanceError
from balance.sheets.read.workbook import Archive, Element, links, main_part, xml_text
from balance.sheets.sheet import Cells
from balance.sheets.write.ranges import Block, Widening, with_width
from balance.text.language import say

_FILTER_NAMES = ("_FilterDatabase", ".wvu.FilterData")  # the sheet's filter, and those of views
_LONGEST_NAME = 250  # of a Table's column; Excel allows 255 characters, and a number may follow


def widen_ranges(archive: Archive, part: str, widening: Widening) -> Cells:
    """Returns the headings to write: Excel "repairs" a Table whose header row differs from it."""
    root, headings = archive.part(part), Cells()
    linked = links(archive.zip, part).values()
    tables = [archive.part(link.part) for link in linked if link.kind == "table"]
    blocks = [Block.at(table.get("ref", "")) for table in tables]
    barred = ("{*}autoFilter", "{*}mergeCells/{*}mergeCell", ".//{*}f[@t='array']")
    not_in_tables = [Block.at(each.get("ref", "")) for way in barred for each in root.findall(way)]
    for table in tables:
        headings |= _widen_table(table, widening, blocks + not_in_tables)
    for each in root.findall(".//{*}autoFilter[@ref]"):
        each.set("ref", widening.widened(each.get("ref", ""), blocks))
    # These only remember an earlier sort or filter, so they are no reason to refuse.
    for each in root.iter("{*}sortState"):
        with suppress(BalanceError):
            each.set("ref", widening.widened(each.get("ref", ""), blocks))
    for each in _filter_names(archive, widening.sheet.name):
        with suppress(BalanceError):
            each.text = widening.widened(each.text or "", blocks)
    return headings


def _filter_names(archive: Archive, title: str | None) -> list[Element]:
    book = archive.part(main_part(archive.zip))
    index = [sheet.get("name") for sheet in book.findall("{*}sheets/{*}sheet")].index(title)
    return [
        each
        for each in book.findall("{*}definedNames/{*}definedName")
        if each.get("localSheetId") == str(index) and each.get("name", "").endswith(_FILTER_NAMES)
    ]


def _widen_table(table: Element, widening: Widening, obstacles: list[Block]) -> Cells:
    address = widening.widened(table.get("ref", ""), obstacles)
    old, new = Block.at(table.get("ref", "")), Block.at(address)
    if new == old:
        return {}
    if table.get("tableType", "worksheet") != "worksheet":
        raise BalanceError(
            say(
                "sheet {title}: the table {range} is filled from another source, so it cannot "
                "take new columns; convert it to a range, or write a .csv file",
                title=widening.sheet.name,
                range=old,
            )
        )
    for each in (table, *table.iter("{*}autoFilter", "{*}sortState")):
        each.set("ref", with_width(each.get("ref", ""), new.columns.stop))
    columns, top = table.findall("{*}tableColumns")[0], new.rows.start
    headed, headings = table.get("headerRowCount") != "0", Cells()
    for at in range(old.columns.stop, new.columns.stop):
        typed = widening.cells.get((top, at), widening.sheet.rows[top - 1].cell(at))
        name = _add_column(columns, xml_text(str(typed)) if headed else "")
        if headed:
            headings[top, at] = name
    columns.set("count", str(len(columns)))
    return headings


def _add_column(columns: Element, heading: str) -> str:
    """Returns its name. As in Excel, a blank or repeated heading gets a number."""
    taken = {each.get("name", "").casefold() for each in columns}
    given = [heading[:_LONGEST_NAME]] if heading.strip() else []
    numbered = (f"{given[0]}{n + 1}" if given else f"Column{n}" for n in count(1))
    name = next(each for each in chain(given, numbered) if escape(each).casefold() not in taken)
    id = max(int(each.get("id", 0)) for each in columns) + 1
    columns.append(columns.makeelement(columns[0].tag, {"id": str(id), "name": escape(name)}))
    return name
