"""Sorts the rows of a sheet: headers, data, and the rest, each with the reason."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from balance.sheets.cells import as_typed, is_figure, tidy
from balance.sheets.choices import flags
from balance.sheets.deck import Skipped
from balance.sheets.headings import spelling
from balance.sheets.read.header import Header, fit, is_commented
from balance.sheets.sheet import Row, quoted
from balance.text.language import N_, say
from balance.text.phrase import phrase

_COUNTED = "cards?|karten|chips|copies|odds|clues|rounds|runden"
_TOTAL = re.compile(
    r"((grand |sub ?)?totals?|sum|average|avg|mean|median|(gesamt|zwischen|end)?summe|"
    rf"(ins)?gesamt(ergebnis|zahl)?|mittelwert|durchschnitt|[σ∑ø⌀])( (of|der|\d+|{_COUNTED}))*"
    rf"|({_COUNTED}) (total|(ins)?gesamt)"
)
_TALLY = re.compile(rf"(min(imum)?|max(imum)?|count|anzahl|number|ergebnis)( (of|der|{_COUNTED}))*")
_COUNT = re.compile(r"(number of |anzahl (der )?)?(cards|karten)|count|qty|quantity|anzahl|menge|n")
_GROUP = re.compile(r"(card |karten ?)?(type|kind|category|group|typ|art|sorte|kategorie|gruppe)")
_UNIT = re.compile(rf"(?<=\d) ?({_COUNTED}|stück|stk\.?|pcs\.?|x)$", re.IGNORECASE)

REMARK, TITLE = N_("a remark"), N_("a title, or text above the header")


@dataclass(frozen=True)
class Total:
    """A row that starts with a word such as "Total" or "Max", which could also be a card's name."""

    row: Row
    above: Row | None  # the last row of data
    below: Row | None  # the next row, unless it is blank
    filled: set[str]  # its other columns that hold anything
    worded: set[str]  # those of them that hold no figure
    sure: bool  # its word is one like "Total", not one like "Max"
    apart: bool  # it is set off from the rows above
    last: bool  # no data follows at once


@dataclass
class SheetParts:
    """A sheet's tables, each a header with its rows of data, and the rows that are neither."""

    tables: list[tuple[Header, list[Row]]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, row: Row, reason: str, **fields: object) -> None:
        """Lists the row as skipped. `reason` is an English constant."""
        self.skipped.append(Skipped(row.number, phrase(reason, **fields)))


def split_sheet(main: Header) -> SheetParts:
    """The tables of `main`'s kind on its sheet, from the top down."""
    sheet, found = main.sheet, SheetParts()
    rows = sheet.filled(across=True)
    if sheet.is_list:
        return SheetParts([(main, rows[1:])])
    headers = _headers(main, rows)
    for row in rows[: headers[0].row.number - 1]:
        if not row.blank:
            found.skip(row, REMARK if is_commented(row) else TITLE)
    ends = [header.row.number - 1 for header in headers[1:]] + [len(rows)]
    for header, end in zip(headers, ends, strict=True):
        body = rows[header.row.number : end]
        if header.layout is main.layout:
            header = _without_side_table(header, body, found)
            found.tables.append((header, _data(header, body, found, end < len(rows))))
            continue
        for row in (row for row in (header.row, *body) if not row.blank):
            found.skip(row, N_("part of a table of another kind, which needs its own sheet"))
    return found


def _headers(main: Header, rows: list[Row]) -> list[Header]:
    """`main` and the header of each other table. A repeat of the last one starts none."""
    sheet, headers = main.sheet, list[Header]()
    words = sheet.reading.headings
    words = words | {cell.strip().casefold() for cell in main.row.cells if not is_figure(cell)} - {
        ""
    }
    after_gap = True
    unmerged = sheet.filled(across=False)
    for row in unmerged:
        cells = [text.casefold() for text in row.texts]
        # Looking up every cell of a long deck as a heading would be slow.
        likely = len(cells) > 1 and (after_gap or not words.isdisjoint(cells))
        after_gap = len(cells) < 2
        if row.number == main.row.number:
            headers.append(main)
        elif (header := likely and _header(main, row, unmerged)) and not (
            headers and _repeats(header, headers[-1])
        ):
            headers.append(header)
    # A key to the columns may stand above the deck.
    return [
        header
        for header, below in zip(headers, [*headers[1:], None], strict=True)
        if not below
        or header.row.number >= main.row.number
        or any(
            header.layout.is_card(header, row)
            for row in rows[header.row.number : below.row.number - 1]
        )
    ]


def _repeats(header: Header, above: Header) -> bool:
    same = header.columns == above.columns and header.free == above.free
    return same and header.row.repeats(above.row, above.columns.values())


def _header(main: Header, row: Row, rows: list[Row]) -> Header | None:
    sheet, layout = main.sheet, main.layout
    again = main.guesses and row.repeats(main.row, [min(main.columns.values())])
    if again and (guessed := layout.guess_header(sheet, row, rows)):
        return guessed
    header = max((Header.of(sheet, row, each) for each in sheet.reading.layouts), key=fit)
    if not header.is_heading_row:
        return Header.of(sheet, row, layout) if _heads_cards(main, row, rows) else None
    if header.layout.is_tally(header.columns):
        return None
    if not header.complete and header.layout is layout and row.number > main.row.number:
        slips = filter(None, map(layout.near_miss, header.unknown))
        meant = _heads_cards(main, row, rows) or layout.is_met([*header.columns, *slips])
        return header if meant else None
    return header if header.complete else None


def _heads_cards(main: Header, row: Row, rows: list[Row]) -> bool:
    """Whether a row of mere words, set off from the deck, stands right above a card."""
    cells = row.texts
    if row.number <= main.row.number or len(rows[row.number - 2].texts) > 1:
        return False
    if len(cells) < 3 or is_commented(row) or any(re.search(r"[\d<>=]", cell) for cell in cells):
        return False
    below = rows[row.number : row.number + 1]
    return any(
        main.layout.marks_card(each.cell(at))
        for each in below
        for at, c in enumerate(row.cells)
        if c
    )


def _data(header: Header, body: list[Row], found: SheetParts, more: bool) -> list[Row]:
    data: list[Row] = []
    ended = 0  # the last row that was blank, a title, a total or a count
    for index, row in enumerate(body):
        raw = header.sheet.rows[row.number - 1]
        apart = ended == row.number - 1
        if row.number <= ended:
            continue
        if row.blank:
            ended = row.number
        elif header.sheet.banner(raw) or (
            is_commented(row) and header.layout.is_remark(header, row)
        ):
            found.skip(row, REMARK)
            ended = row.number
        elif row.repeats(header.row, header.columns.values()):
            continue
        elif not any(row.cell(at).strip() for at in header.deciding):
            found.skip(row, N_("nothing stands in the deck's columns"))
            ended = row.number
        elif (apart or _names_a_count(row)) and (counts := _counts(header, body, index, more)):
            for each in counts:
                titled = len(counts) == 1
                found.skip(each, TITLE if titled else N_("part of a table of counts"))
            ended = counts[-1].number
        elif _is_total(header, row, data[-1] if data else None, body[index + 1 : index + 2], apart):
            found.skip(row, N_("a total or an average"))
            ended = row.number
        else:
            data.append(row)
    return data


def _names_a_count(row: Row) -> bool:
    cells = row.texts
    return len(cells) == 2 and len(cells[1]) < 20 and bool(_COUNT.fullmatch(cells[1].casefold()))


def _counts(header: Header, body: list[Row], index: int, more: bool) -> list[Row]:
    """The rows of a table of counts that starts here, or the title of a table below."""
    top = body[index].texts
    below = (body[at] for at in range(index + 1, len(body)))
    if len(top) == 1:
        following = next((row for row in below if not row.blank), None)
        if following is None:
            return [body[index]] if more and not header.layout.is_card(header, body[index]) else []
        at = index + following.number - body[index].number
        counts = len(following.texts) > 1 and _counts(header, body, at, more)
        return [body[index]] if counts else []
    if any(map(is_figure, top)):
        return []
    counted = any(_COUNT.fullmatch(spelling(cell)) for cell in top[1:])
    if not counted and not (
        "copies" in header.layout.fields and all(map(header.layout.column, top[:2]))
    ):
        return []

    def is_count(row: Row) -> bool:
        cells = row.texts
        return len(cells) > 1 and all(map(is_figure, cells[1:]))

    counts = list(takewhile(is_count, below))
    return [body[index], *counts] if counts else []


def _is_total(header: Header, row: Row, above: Row | None, below: list[Row], apart: bool) -> bool:
    label = row.texts[0]
    word = spelling(label) if len(label) < 40 else ""
    sure = bool(_TOTAL.fullmatch(word))
    if not sure and not (_TALLY.fullmatch(word) and len(row.texts) > 1):
        return False
    filled = {
        column: cell
        for column, at in header.columns.items()
        if at in header.deciding
        and (cell := header.typed(row, column)) not in ("", "-", as_typed(label))
    }
    worded = {column for column, cell in filled.items() if not is_figure(_UNIT.sub("", cell))}
    after = next((each for each in below if not each.blank), None)
    following = spelling(after.texts[0]) if after else "total"
    last = bool(_TOTAL.fullmatch(following) or _TALLY.fullmatch(following))
    total = Total(row, above, after, set(filled), worded, sure, apart, last)
    return header.layout.is_total(header, total)


def _without_side_table(header: Header, body: list[Row], found: SheetParts) -> Header:
    """The header less a table beside it, whose "Count" is not the cards' copies."""
    cells = header.row.cells
    runs = groupby(range(len(cells)), lambda at: bool(cells[at].strip()))
    groups = [list(run) for headed, run in runs if headed]
    sides = [(group, True) for group in groups] if len(groups) > 1 else []
    # It may touch the deck, or a column that was added later.
    if (count := header.columns.get("copies")) and cells[count - 1].strip():
        sides.append(([count - 1, count], any(group[0] == count - 1 for group in groups[1:])))
    for side, apart in () if header.guesses else sides:
        if not header.row.cell(side[0]):
            continue
        kept = tuple("" if at in side else cell for at, cell in enumerate(header.row.cells))
        rest = Header.of(header.sheet, replace(header.row, cells=kept), header.layout)
        if rest.complete and _is_side_table(header, rest, side, body, apart):
            names = quoted(map(header.row.heading, side))
            found.skip(header.row, N_("{names}: a table beside the deck"), names=names)
            header = replace(rest, beside=header.beside.union(side))
        elif rest.complete and (fields := _in_doubt(header, rest, side, body, apart)):
            headings = {name: header.row.heading(header.columns[name]) for name in fields}
            doubt = say(
                '"{heading}" could hold the copies of each card, or belong to another table. '
                "For copies, add {yes}; if not, add {no}",
                heading=headings["copies"],
                yes=flags(headings),
                no=flags(dict.fromkeys(headings, "")),
            )
            header = replace(header, doubts=header.doubts or (doubt,))
    return header


def _in_doubt(
    header: Header, rest: Header, side: list[int], body: list[Row], apart: bool
) -> list[str]:
    """The copies and the fields beside them, if these may be a tally instead.

    A tally names each thing once, and stands apart from the cards or does not line up with them.
    """
    fields = [name for name in header.columns if name not in rest.columns]
    if (
        "copies" not in fields
        or len(side) < 2
        or any(header.layout.field(name).label for name in fields)
    ):
        return []
    count = header.columns["copies"]
    mapped = header.sheet.reading.mapped(header.layout)
    if spelling(header.row.cell(count)) == "copies" or mapped.get("copies"):
        return []
    used = [row for row in body if row.cell(count).strip()]
    keys = [tuple(row.cell(at).strip() for at in side if at != count) for row in used]
    if not keys or len(set(keys)) < len(keys) or not all(map(any, keys)):
        return []
    past_the_end = any(
        not any(row.cell(at).strip() for at in rest.columns.values())
        for row, (key, *_) in zip(used, keys, strict=True)
        if not is_figure(key) and not _TOTAL.fullmatch(spelling(key))
    )
    stops_short = _GROUP.fullmatch(spelling(header.row.cell(side[0]))) and any(
        rest.layout.is_card(rest, row) and not any(row.cell(at).strip() for at in side)
        for row in body
    )
    return fields if apart or past_the_end or stops_short else []


def _is_side_table(
    header: Header, rest: Header, side: list[int], body: list[Row], apart: bool
) -> bool:
    """Columns that are only set off from the others still line up with the cards."""
    headings = [header.row.cells[at] for at in side]
    named = [header.sheet.reading.column(header.layout, heading) for heading in headings]
    counted = [at for at in side if _COUNT.fullmatch(spelling(header.row.cells[at]))]
    new = {column for column in named[bool(counted) :] if column and column not in rest.columns}
    mapped = set(map(spelling, header.sheet.reading.mapped(header.layout).values()))
    if new - {"copies"} or header.layout.is_met(filter(None, named)):
        return False
    if mapped & set(map(spelling, headings)) or not (counted or any(named)):
        return False
    used = [row for row in body if any(row.cell(at).strip() for at in side)]
    totals = [row for row in used if _TOTAL.fullmatch(spelling(row.cell(side[0])))]
    used = [row for row in used if row not in totals]
    keys = [row.cell(side[0]).strip() for row in used]
    if not used or "" in keys or len(set(keys)) < len(keys):
        return False
    again = spelling(headings[0]) in map(spelling, rest.row.cells)
    again |= apart and named[0] in rest.columns and not header.layout.field(named[0]).label
    alone = (row for row in used if not any(row.cell(at).strip() for at in rest.columns.values()))
    again |= apart and any(alone) and side[0] > max(rest.columns.values())
    again |= apart and len(used) > 1 and bool(_GROUP.fullmatch(spelling(headings[0])))
    if len(side) > 1 and counted and (again or (totals and (apart or not named[0]) and side[0])):
        return True
    cards = [row for row in body if rest.layout.is_card(rest, row)]
    if used == cards or used != [row for row in body if not row.blank][: len(used)]:
        return False
    counts = [tidy(row.cell(counted[0])) for row in used] if counted else []
    if not all(re.fullmatch("[0-9]{1,9}", count) for count in counts):
        return False
    if sum(map(int, counts)) == len(cards):
        return True
    return apart and len(side) > 1 and len(used) > 1 and (again or named[0] is None)
