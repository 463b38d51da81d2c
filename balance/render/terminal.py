"""Tables and findings as plain text that fits the terminal."""

import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from rich.cells import cell_len

from balance.results.finding import LEVELS, Finding, level_name
from balance.results.page import Block, Findings, Plot, Points, Prose, Screen
from balance.results.table import Shown, Table
from balance.text.charset import legible, printable
from balance.text.language import say

SCREEN_LINES = 40
GAP = 2  # cells between columns
WIDEST_TEXT = 28  # cells; longer names go on in the next line
NARROWEST_TEXT = 12
LONGEST_WORD = 40  # cells; anything longer without a space is no word, and is folded
WIDEST_PROSE = 100
_HEADING_BREAK = re.compile(r"(?<!\d) (?=\D)| (?=\w{6})")  # "3 rolls" stays whole


def as_text(blocks: Iterable[Block], width: int = 80) -> str:
    """The blocks as plain text for a window of this width."""
    return "\n\n".join(filter(None, (_block(block, width) for block in blocks))) + "\n"


def screen_as_text(screen: Screen, notices: Sequence[str], width: int = 80) -> str:
    """The verdict, as many findings as fit on one screen, and then the figures and notices."""
    to_do = [found for found in screen.findings if found.level not in ("note", "fine")]
    briefs = [replace(found, detail="") for found in to_do[:SCREEN_LINES]]
    for shown in range(len(briefs), -1, -1):
        more = say("Add --all for the rest.")
        if shown < len(to_do):
            more = say("Not shown: {count} more. Add --all for the rest.", count=len(to_do) - shown)
        first = Prose(screen.verdict), Findings(tuple(briefs[:shown]))
        text = as_text([*first, *screen.figures, Prose(" ".join([*notices, more]))], width)
        if text.count("\n") <= SCREEN_LINES or shown <= 1:
            break
    return text


def with_kinds(block: Block) -> Block:
    """Ends each warning with the kind and card by which the settings can dismiss it."""
    if not isinstance(block, Findings):
        return block

    def named(found: Finding) -> Finding:
        names = f"kind={found.kind}" + (f", card={found.card}" if found.card else "")
        return replace(found, remedy=f"{found.remedy} [{names}]".lstrip())

    return replace(block, items=tuple(named(f) if f.level == "warning" else f for f in block.items))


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
            lines = [_fill(f.text, width, f"{labels[f.level]:<{size}} ") for f in block.items]
            if goals := _goals_ahead(block.items):
                lines.insert(goals, say("Then the rest:"))
                lines.insert(0, say("First the goals, since all else rests on them:"))
            return "\n".join(lines)
        case Plot():
            return ""
        case Table():
            return _table(block, width)


def _goals_ahead(findings: Sequence[Finding]) -> int:
    """How many doubts about goals open the list, if a graver finding follows them."""
    goals = len(list(takewhile(lambda found: found.doubts_goal, findings)))
    levels = [LEVELS.index(found.level) for found in findings]
    return goals if 0 < goals < len(levels) and levels[goals] < levels[goals - 1] else 0


def _fill(text: str, width: int, label: str = "") -> str:
    return textwrap.fill(
        printable(text),
        max(min(width, WIDEST_PROSE), 20),
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _table(table: Table[Any], width: int) -> str:
    if not table.rows:
        return ""
    # Stand-ins for the signs that a terminal lacks take room, so they go in first.
    everything = [replace(each, texts=tuple(map(printable, each.texts))) for each in table.shown]
    columns, widths = _fit(everything, width)
    lines = [_fill(table.title, width), "", *_grid(columns, widths)]
    notes = [_fill(note, width) for note in table.legend(columns)]
    return "\n".join([*lines, "", *notes] if notes else lines)


def _grid(columns: list[Shown], widths: list[int]) -> list[str]:
    """The lines of a table, by Rich. Cells go in as `Text`, so that none is read as markup."""
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=None, show_header=False, padding=(0, GAP, 0, 0))
    for each, size in zip(columns, widths, strict=True):
        grid.add_column(
            width=size, justify="right" if each.column.kind.numeric else "left", overflow="fold"
        )
    headings = [printable(each.column.heading) for each in columns]
    rows = zip(*(each.texts for each in columns), strict=True)
    for row in (headings, ["-" * size for size in widths], *rows):
        grid.add_row(*(Text(" ".join(text.splitlines()), tab_size=1) for text in row))
    # As wide as the table, since Rich would cut numbers to fit a narrow window.
    console = Console(
        file=io.StringIO(), width=sum(widths) + GAP * len(widths), legacy_windows=False
    )
    return ["".join(part.text for part in line).rstrip() for line in console.render_lines(grid)]


def _fit(columns: list[Shown], width: int) -> tuple[list[Shown], list[int]]:
    """Drop spare columns, then narrow the text ones. No word or number is ever cut."""
    while True:
        widths = []
        for each in columns:
            words = _HEADING_BREAK.split(printable(each.column.heading))
            size = _width(list(each.texts), each.column.kind.numeric)
            widths.append(max(size, _longest_word(each), *map(cell_len, words)))
        over = sum(widths) + GAP * (len(widths) - 1) - width
        sparest = max(reversed(columns), key=lambda each: each.column.spare)
        if over <= 0 or not sparest.column.spare:
            break
        columns = [each for each in columns if each is not sparest]
    for at, each in enumerate(columns):
        if over > 0 and not each.column.kind.numeric:
            cut = min(over, max(0, widths[at] - max(NARROWEST_TEXT, _longest_word(each))))
            widths[at] -= cut
            over -= cut
    return columns, widths


def _longest_word(column: Shown) -> int:
    words = " ".join([printable(column.column.heading), *column.texts]).split()
    return max((size for size in map(cell_len, words) if size <= LONGEST_WORD), default=0)


def _width(cells: list[str], numeric: bool) -> int:
    if not numeric:
        return min(max(map(cell_len, cells)), WIDEST_TEXT)
    parts = [cell.partition(" (") for cell in cells if cell]
    if 2 * sum(bool(remark) for _, _, remark in parts) < len(parts):
        # The odd "(given)" goes below its figure rather than widen the whole column.
        cells = [word for figure, _, remark in parts for word in (figure, *f"({remark}".split())]
    return max(map(len, cells))
