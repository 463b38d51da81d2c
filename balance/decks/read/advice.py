"""Proposes the `--column` flags with which a sheet of unknown headings would be read."""

import re
from collections import Counter
from dataclasses import replace

from balance.decks.columns import (
    CLUES,
    LOG,
    TASKS,
    Layout,
    spelling,
    unnumbered,
)
from balance.decks.read.guess import (
    MOST,
    column_cells,
    is_text,
    likely_answer,
    mostly,
    suggested,
)
from balance.decks.read.header import Header, flag, is_commented
from balance.decks.read.values import (
    is_dice,
    is_figure,
    is_goal,
    parse_chance,
    parses,
)
from balance.decks.sheet import HEADER_WITHIN, Row, Sheet, in_words, quoted
from balance.text.language import say


def advice(sheet: Sheet, header: Header | None = None, wanted: Layout | None = None) -> str:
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
    if not header and (any(map(is_goal, names)) or is_figure(names[0]) or sentences):
        return say("Row {number} looks like a card; put a header above it.", number=top.number)
    found = quoted(names, 12)
    goals = (at for at in range(len(top.cells)) if mostly(is_goal, column_cells(below, at)))
    goal = next(goals, None)
    layout = wanted or (TASKS if goal is not None else header.layout if header else CLUES)
    own = Header.of(sheet, top, layout)
    if not _could_be_read(own, below):
        return say("The headings found are {found}.", found=found)
    fields = _proposal(own, below, goal if layout is TASKS else None)
    if not fields and layout is TASKS and "goal" in own.columns:
        return say("The headings found are {found}.", found=found)
    if not fields:
        return say(
            "The headings found are {found}. Say which holds what with --column FIELD=HEADING.",
            found=found,
        )
    flags = " ".join(flag(field, heading) for field, heading in fields.items())
    if absent := layout.absent([*own.columns, *fields]):
        return say(
            "The headings found are {found}, and none of them can hold {absent}. "
            "Add that to the file, and if these fit, add: {flags}",
            found=found,
            absent=in_words(absent),
            flags=flags,
        )
    return say(
        "The headings found are {found}. If these fit, add: {flags}", found=found, flags=flags
    )


def _could_be_read(header: Header, rows: list[Row]) -> bool:
    """Whether any column holds what the cards of this kind consist of."""
    columns = [column_cells(rows, at) for at in header.free]
    if not rows or header.layout is LOG:
        return True
    if header.layout is CLUES:
        named = any(name.startswith("clue") for name in header.columns)
        return named or any(map(is_text, columns))
    return "goal" in header.columns or any(mostly(_is_task, cells) for cells in columns)


def _is_task(cell: str) -> bool:
    """Whether the cell is a goal or a chance, and no mere word or count."""
    return is_goal(cell) or (not cell.isdigit() and parses(parse_chance, cell))


def _proposal(header: Header, rows: list[Row], goal: int | None) -> dict[str, str]:
    layout, fields = header.layout, {}
    columns = dict(header.columns)

    def take(field: str, at: int | None, heading: str = "") -> None:
        if at is not None and field not in columns and at not in columns.values():
            columns[field], fields[field] = at, heading or header.row.heading(at)

    take("goal", goal)
    stems = {at: n[0] for at, name in header.free.items() if (n := unnumbered(spelling(name)))}
    texts = Counter(
        stem for at, stem in stems.items() if stem and (not rows or is_text(column_cells(rows, at)))
    )
    for stem, count in texts.most_common(1) if layout is CLUES and not header.slots else ():
        slots = [at for at in stems if stems[at] == stem]
        if count > 1:
            take("clue", slots[0], re.sub(r"[\W_]*\d+[\W_]*", " ", header.free[slots[0]]).strip())
            columns |= {f"clue {number}": at for number, at in enumerate(slots, 1)}
    for at, heading in header.free.items():
        if (field := suggested(layout, heading)) and f"{field} 1" not in columns:
            take(field, at)
    rest = replace(header, columns=columns)
    if layout is TASKS:
        dice = [at for at in rest.free if mostly(is_dice, column_cells(rows, at))]
        dice = [at for at in dice if not all(map(str.isdigit, column_cells(rows, at)))] or dice
        take("dice", dice[0] if len(dice) == 1 else None)  # among several numbers, none is guessed
        if dice and "dice" not in columns:
            fields["dice"] = "HEADING"
        return fields if "goal" in columns else {}
    if layout is CLUES:
        if not rest.slots and len(
            long := [at for at in rest.free if is_text(column_cells(rows, at))]
        ):
            longest = max(long, key=lambda at: sum(map(len, column_cells(rows, at))))
            take("clue", longest if len(long) > 1 or columns.keys() & {"card", "answer"} else None)
        if "card" not in columns:
            take("answer", likely_answer(rest, rows, repeats=not rest.slots))
    if layout.is_met(columns) or not (fields or layout is LOG):
        return fields
    return fields | dict.fromkeys(layout.absent(columns), "HEADING")
