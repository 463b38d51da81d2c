"""Tables and findings as plain text that fits the terminal."""

import io
import re
import textwrap
from collections.abc import Iterable
from dataclasses import replace

from rich.cells import cell_len

from balance.text.charset import legible, printable
from balance.text.language import say
from balance.views.page import Block, Findings, Plot, Points, Prose, level_name
from balance.views.table import Table

GAP = 2  # cells between columns
WIDEST_TEXT = 28  # cells; longer names go on in the next line
NARROWEST_TEXT = 12
WIDEST_PROSE = 100
_HEADING_BREAK = re.compile(r"(?<!\d) (?=\D)| (?=\w{6})")  # "3 rolls" stays whole


def as_text(blocks: Iterable[Block], width: int = 80) -> str:
    return "\n\n".join(filter(None, (_block(block, width) for block in blocks))) + "\n"


def _block(block: Block, width: int) -> str:
    match block:
        case Prose():
            return _fill(block.text, width)
        case Points():
            points = (_fill(item, width, "- ") for item in block.items)
            return "\n".join([_fill(block.title, width), *points])
        case Findings():
            labels = {found.level: legible(level_name(found.level)) for found in block.items}
            size = max([8, *map(len, labels.values())])
            return "\n".join(
                _fill(found.text, width, f"{labels[found.level]:<{size}} ") for found in block.items
            )
        case Plot():
            return ""
        case Table():
            return _table(block.for_people(), width)


def _fill(text: str, width: int, label: str = "") -> str:
    return textwrap.fill(
        printable(text),
        max(min(width, WIDEST_PROSE), 20),
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )


def _table(table: Table, width: int) -> str:
    if not table.rows:
        return ""
    everything = table.columns
    rows = tuple(tuple(map(printable, row)) for row in table.rows)  # stand-ins take room
    table, widths = _fit(replace(table, rows=rows), width)
    lines = [_fill(table.title, width), "", *_grid(table, widths)]
    notes = [_fill(note, width) for note in table.notes]
    if hidden := [str(column.heading) for column in everything if column not in table.columns]:
        more = say("A wider window also shows: {columns}.", columns=", ".join(hidden))
        notes.append(_fill(more, width))
    return "\n".join([*lines, "", *notes] if notes else lines)


def _grid(table: Table, widths: list[int]) -> list[str]:
    """The lines of a table, by Rich. Cells go in as `Text`, so that none is read as markup."""
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=None, show_header=False, padding=(0, GAP, 0, 0))
    for column, size in zip(table.columns, widths, strict=True):
        grid.add_column(
            width=size, justify="right" if column.kind.numeric else "left", overflow="fold"
        )
    headings = [printable(str(column.heading)) for column in table.columns]
    for row in (headings, ["-" * size for size in widths], *table.rows):
        grid.add_row(*(Text(" ".join(text.splitlines()), tab_size=1) for text in row))
    # As wide as the table, since Rich would cut numbers to fit a narrow window.
    console = Console(
        file=io.StringIO(), width=sum(widths) + GAP * len(widths), legacy_windows=False
    )
    return ["".join(part.text for part in line).rstrip() for line in console.render_lines(grid)]


def _fit(table: Table, width: int) -> tuple[Table, list[int]]:
    """Drop spare columns, then narrow the text ones. A number is never cut."""
    while True:
        widths = []
        for at, column in enumerate(table.columns):
            heading = printable(str(column.heading))
            size = _width([row[at] for row in table.rows], column.kind.numeric)
            widths.append(max(size, *map(cell_len, _HEADING_BREAK.split(heading))))
        over = sum(widths) + GAP * (len(widths) - 1) - width
        sparest = max(reversed(table.columns), key=lambda column: column.spare)
        if over <= 0 or not sparest.spare:
            break
        table = table.only(sparest.__ne__)
    for at, column in enumerate(table.columns):
        if over > 0 and not column.kind.numeric:
            cut = min(over, max(0, widths[at] - NARROWEST_TEXT))
            widths[at] -= cut
            over -= cut
    return table, widths


def _width(cells: list[str], numeric: bool) -> int:
    if not numeric:
        return min(max(map(cell_len, cells)), WIDEST_TEXT)
    parts = [cell.partition(" (") for cell in cells if cell]
    if 2 * sum(bool(remark) for _, _, remark in parts) < len(parts):
        # The odd "(given)" goes below its figure rather than widen the whole column.
        cells = [word for figure, _, remark in parts for word in (figure, *f"({remark}".split())]
    return max(map(len, cells))
