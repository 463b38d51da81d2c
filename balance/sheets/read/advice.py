"""Proposes the `--column` flags with which a sheet of unknown headings would be read."""

from balance.sheets.cells import MOST, column_cells, is_figure, mostly
from balance.sheets.choices import flags, heading_list, offer
from balance.sheets.fields import Layout
from balance.sheets.read.header import Header, is_commented
from balance.sheets.sheet import HEADER_WITHIN, Sheet, in_words, quoted
from balance.text.language import say


def header_advice(sheet: Sheet, header: Header | None = None, wanted: Layout | None = None) -> str:
    """The headings that were found, and the flags that would have them read as a `wanted` deck."""
    rows = [row for row in sheet.rows[:HEADER_WITHIN] if not row.blank and not is_commented(row)]
    widths = [len(row.texts) for row in rows]
    if max(widths, default=0) < 2:
        return ""
    wide = (row for row, n in zip(rows, widths, strict=True) if n >= max(2, MOST * max(widths)))
    top = header.row if header else next(wide)
    below = [row for row in rows if row.number > top.number]
    names = [top.heading(at)[:40] for at, cell in enumerate(top.cells) if cell.strip()]
    sentences = any(len(name.split()) > 4 for name in names)
    layouts = sheet.reading.layouts
    marked = any(each.marks_card(name) for each in layouts for name in names)
    if not header and (marked or is_figure(names[0]) or sentences):
        return say("Row {number} looks like a card; put a header above it.", number=top.number)
    found = quoted(names, 12)
    columns = [column_cells(below, at) for at in range(len(top.cells))]
    shown = (each for each in layouts if any(mostly(each.marks_card, own) for own in columns))
    layout = wanted or next(shown, header.layout if header else sheet.reading.slotted)
    own = Header.of(sheet, top, layout)
    fields = layout.proposal(own, below)
    if fields is None:
        return say("The headings found are {found}.", found=found)
    headings = [top.heading(at) for at in own.free]
    if not fields:
        message = say(
            "The headings found are {found}. Say which holds what with --column FIELD=HEADING.",
            found=found,
        )
        return offer(message, *(heading_list(f, headings, {}) for f in layout.absent(own.columns)))
    proposed = flags(fields, headings)
    if absent := layout.absent([*own.columns, *fields]):
        return say(
            "The headings found are {found}, and none of them can hold {absent}. "
            "Add that to the file, and if these fit, add: {flags}",
            found=found,
            absent=in_words(absent),
            flags=proposed,
        )
    return say(
        "The headings found are {found}. If these fit, add: {flags}", found=found, flags=proposed
    )
