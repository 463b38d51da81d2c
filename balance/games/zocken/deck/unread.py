"""Finds the columns of a task deck that no known heading names, but that would change its odds.

A few are taken by their cells. The rest are refused until they are mapped or dismissed.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.games.zocken.deck.fields import FIELDS, ODDS
from balance.games.zocken.deck.values import (
    DASHES,
    REROLLS,
    counts_rerolls,
    is_dice,
    read_penalty,
    read_rerolls,
)
from balance.sheets.cells import MOST, column_cells, is_figure, mostly, parses
from balance.sheets.choices import IGNORE, flag, flags
from balance.sheets.headings import ABOUT_A_CARD, plain, spelling
from balance.sheets.read.header import Header
from balance.sheets.sheet import Row
from balance.text.language import say
from balance.text.phrase import phrase

# Taken only if the cells are counts, since "Reroll" and "In deck" may also head a yes or no.
_COUNTS = {
    "rolls": rf"(erlaubte |allowed |free )?{REROLLS}( erlaubt| (per|pro) \w+)?",
    "copies": r"((copies|cards|count|qty) )?(in|im|per|pro) (the )?deck|stue?ck ?zahl|stk|kopien",
}
ROLLING = ("keep", "players", "rolls")  # the fields whose defaults change the odds
_USUAL_ROLLS = 12
_CROSSES = ("x", "X", "×", "☒", "*", "•", "●", "+")
_ONE_DIE = re.compile(r"(?i)[dw] ?(\d+)|(\d+)[- ]?(sided|seitig)")
_USUAL_SIDES = ("4", "6", "8", "10", "12", "20", "100")
_DIE = "(die|dice|wue?rfel)"
_OF_SIDES = re.compile(
    rf"[dw]x?|size|{_DIE}( ?(type|kind|used|art|typ|sorte|grosse))?|(type|kind|size) of {_DIE}"
    r"|.*\b(s(id|di)e?[sd]?|faces?|\w*seit(en|ig)\w*|flachen|caras|lados|facce)\b.*"
)
_OF_COUNT = re.compile(rf"n|number|amount|how many|pool|{_DIE} (number|amount|qty|pool)")
_OF_MORE = re.compile(
    r"(extra|bonus|additional|more|other|second|2nd|special|red|blue|green|yellow|black|white"
    rf"|zusatz|weitere|zweiter|(rot|blau|grun|gelb|schwarz|weiss)er?) ?{_DIE}|{_DIE} ?[2-9b]"
    rf"|(({_DIE}|roll|sum) ?)?(mod|modifier|modifikator)|({_DIE}|roll|sum) ?bonus"
)


def with_counts(header: Header, rows: Sequence[Row]) -> Header:
    """The header with its re-rolls and copies, under headings that need their cells to agree."""
    reading = header.sheet.reading
    at_goal = next((header.columns[name] for name in ("goal", *ODDS) if name in header.columns), 0)
    cards = [row for row in rows if row.cell(at_goal).strip()]
    for at, heading in header.free.items():
        column = next((c for c, h in _COUNTS.items() if re.fullmatch(h, plain(heading))), None)
        mapped = reading.mapped(header.layout)
        if header.sheet.is_list and counts_rerolls(heading):
            column = "rolls" if spelling(mapped.get("rolls", "")) == spelling(heading) else None
        if not column or column in header.columns or reading.dismisses(column):
            continue
        cells = column_cells(cards, at)
        if column == "rolls":
            fitting = sum(parses(read_rerolls, cell) for cell in cells)
            if header.sheet.is_list or 0 < fitting == len(cards):
                header = header.adding({column: at})
        elif cells and all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
            serial = len(cells) > 1 and cells == [str(n + 1) for n in range(len(cells))]
            joined = all(cell.strip() for cell in header.row.cells[at_goal:at])
            if joined and not serial:
                said = phrase(
                    '"{heading}" is taken for copies; if it is not, add {flag}',
                    heading=heading,
                    flag=flag(column, ""),
                )
                header = header.adding({column: at})
            else:
                said = phrase(
                    '"{heading}" is not read; if it holds the copies, add {flag}',
                    heading=heading,
                    flag=flag(column, heading),
                )
            header = replace(header, guesses=(*header.guesses, said))
    return header


def without_own_penalty(header: Header, rows: Sequence[Row]) -> Header:
    """The header less a column `penalty` that mostly holds text, such as "miss a turn"."""
    if "penalty" not in header.columns or "penalty" in header.sheet.reading.mapped(header.layout):
        return header
    cells = [cell for cell in column_cells(rows, header.columns["penalty"]) if cell not in DASHES]
    numbers = sum(is_figure(cell) or parses(read_penalty, cell) for cell in cells)
    if 2 * numbers >= len(cells):
        return header
    heading = header.heading("penalty").strip()
    said = phrase(
        '"{heading}" mostly holds text, so its numbers are not read either. If they are chips to '
        "return, move the text to another column; if not, add {flag}",
        heading=heading,
        flag=flag("penalty", ""),
    )
    columns = {name: at for name, at in header.columns.items() if name != "penalty"}
    return replace(header, columns=columns, guesses=header.guesses + (said,) * bool(numbers))


def unread_faults(header: Header, cards: Sequence[Row]) -> dict[str, str]:
    """By heading, the refusal of each column that must be mapped or dismissed."""
    fits = _look_alikes(header, cards)
    if sides := _sides_column(header, cards):
        fits.insert(0, (sides, "sides"))

    def dismissal(heading: str) -> str:
        """Names all that the column looks like, so that one try is enough."""
        alike = dict.fromkeys(column for own, column in fits if own == heading)
        if alike.keys() & header.columns.keys():  # other cards have that field, and keep it
            return flag(IGNORE, heading)
        return flags(dict.fromkeys(alike, ""))

    messages = _count_of_dice(header, cards)
    for heading in _more_dice(header, cards):
        messages[heading] = say(
            '"{heading}" is not read, but looks like part of the dice. If it is, move it into '
            "the dice (2d6+1d8) or the goal (sum + 1 >= 8); if not, {fix}",
            heading=heading,
            fix=say("add {flag}", flag=flag(IGNORE, heading)),
        )
    offered = set()
    for heading, column in fits:
        if heading not in messages and column not in offered:
            offered.add(column)
            messages[heading] = say(
                '"{heading}" is not read, but looks like {column}, which changes the odds. '
                "If it is, add {yes}; if not, add {no}",
                heading=heading,
                column=column,
                yes=flag(column, heading),
                no=dismissal(heading),
            )
    return messages


def _beside_dice(header: Header) -> dict[int, str]:
    """The unread headings. Of two that mean dice, one may hold their number and one their kind."""
    used = header.columns.values()
    second = (
        at
        for at, cell in enumerate(header.row.cells)
        if at not in used
        and header.layout.column(cell) in ("dice", "sides")
        and not header.sheet.reading.ignores(cell)
    )
    return header.free | {at: header.row.heading(at) for at in second}


def _dice_cells(header: Header, cards: Sequence[Row]) -> list[str]:
    return column_cells(cards, header.columns["dice"]) if "dice" in header.columns else []


def _sides_column(header: Header, cards: Sequence[Row]) -> str | None:
    """The heading of a column that seems to give the sides of dice that are only counted."""
    if "sides" in header.columns or header.sheet.reading.dismisses("sides"):
        return None
    if not any(map(str.isdigit, _dice_cells(header, cards))):
        return None
    for at, heading in (_beside_dice(header) | _unheaded(header, cards)).items():
        cells = column_cells(cards, at)
        dice = [found[1] or found[2] for cell in cells if (found := _ONE_DIE.fullmatch(cell))]
        if _OF_SIDES.fullmatch(plain(heading)):
            sides = dice + [
                cell for cell in cells if cell.isdigit() or cell.startswith(("{", "d{"))
            ]
        else:
            sides = [each for each in dice if each in _USUAL_SIDES]
        if len(sides) >= MOST * len(cells) and set(sides) - {"6"}:
            return header.row.heading(at)
    return None


def _count_of_dice(header: Header, cards: Sequence[Row]) -> dict[str, str]:
    """A column of numbers beside dice that are written without one, as in "2" and "d10"."""
    mapped, dice = header.sheet.reading.mapped(header.layout), _dice_cells(header, cards)
    if mapped.get("dice") or not dice or not all(map(_ONE_DIE.fullmatch, dice)):
        return {}
    own = header.columns["dice"]
    counts = [
        at
        for at, heading in _beside_dice(header).items()
        if header.layout.column(heading) == "dice" or _OF_COUNT.fullmatch(plain(heading))
    ]
    copies = header.columns.get("copies")
    if copies in (own - 1, own + 1) and plain(header.row.cell(copies)) in ("count", "anzahl"):
        counts.append(copies)
    for at in counts:
        cells, heading = column_cells(cards, at), header.row.heading(at)
        if mostly(str.isdigit, cells) and set(cells) != {"1"} and heading not in mapped.values():
            kind = header.row.heading(own)
            message = say(
                '"{heading}" looks like the number of dice, which changes the odds. '
                "If it is, add {yes}; if not, add {no}",
                heading=heading,
                yes=flags({"dice": heading, "sides": kind}),
                no=flag("dice", kind),
            )
            return {heading: message}
    return {}


def _more_dice(header: Header, cards: Sequence[Row]) -> Iterator[str]:
    """The headings of further dice or of a bonus, for which there is no field."""
    if "dice" not in header.columns:
        return
    for at, heading in header.free.items():
        cells = [cell for cell in column_cells(cards, at) if cell not in ("0", "-")]
        signed = plain(heading) == "bonus" and any(cell[0] in "+-" for cell in cells)
        named = signed or _OF_MORE.fullmatch(plain(heading))
        if named and mostly(lambda cell: is_figure(cell) or is_dice(cell), cells):
            yield heading


def _unheaded(header: Header, rows: Sequence[Row]) -> dict[int, str]:
    own = (at for at in range(max(len(row.cells) for row in rows)) if at not in header.beside)
    blank = (at for at in own if not header.row.cell(at).strip())
    return {at: "" for at in blank if not header.sheet.reading.ignores(header.row.heading(at))}


def _is_accounted_for(header: Header, heading: str) -> bool:
    """Whether the heading names the copies or the chips, or is refused as a slip."""
    if header.layout.column(heading) == "copies" or re.fullmatch(_COUNTS["copies"], plain(heading)):
        return True
    slip = header.layout.near_miss(heading)
    if slip and not header.layout.field(slip).label and slip not in header.columns:
        return not header.sheet.reading.dismisses(slip)
    return spelling(heading) in FIELDS["chips"].foreign.split()


def _look_alikes(header: Header, rows: Sequence[Row]) -> list[tuple[str, str]]:
    """Each unread heading with the missing keep, players or rolls that it fits, best first."""
    reading = header.sheet.reading
    lacking = {  # the cards without each; in a list, that may be only some
        column: [
            row
            for row in rows
            if column not in header.columns or (row.number, column) in header.sheet.defaulted
        ]
        for column in ROLLING
        if not reading.dismisses(column)
    }
    rolls = header.columns.get("rolls")
    counted = rolls is not None and column_cells(lacking.get("keep", []), rolls)
    if counted and set(counted) == {"1"} and not counts_rerolls(header.heading("rolls")):
        del lacking["keep"]  # nothing can be kept
    lacking = {column: own for column, own in lacking.items() if own}
    fits = []
    for at, heading in (header.free | _unheaded(header, rows) if lacking else {}).items():
        filled = column_cells(rows, at)
        if heading.startswith("balance_") or (not heading and len(filled) < len(rows)):
            continue
        if _is_accounted_for(header, heading):
            continue
        if ABOUT_A_CARD.fullmatch(plain(heading)) and all(map(is_figure, filled)):
            continue
        for order, (column, own) in enumerate(lacking.items()):
            cells = column_cells(own, at)
            if len(cells) < len(filled):
                continue  # it also stands beside that field, so it means something else
            if column == "keep" and rolls is not None:  # an x may mean either, so it is asked about
                cells = ["yes" if cell in _CROSSES else cell for cell in cells]
            named = header.layout.suggested(heading) == column
            worded = not all(map(is_figure, cells))
            again = column == "rolls" and counts_rerolls(heading)
            if again and mostly(lambda cell: parses(read_rerolls, cell), cells):
                fits.append((False, False, order, at, column))
            elif looks_like(column, cells, named) and (heading or worded):
                fits.append((not named, not worded, order, at, column))
    return [(header.row.heading(at), column) for *_, at, column in sorted(fits)]


def looks_like(column: str, cells: list[str], named: bool = False) -> bool:
    """Whether the cells could be this column's, and say something else than its default."""
    parse = FIELDS[column].parse
    assert parse
    fitting = [cell for cell in cells if parses(parse, cell)]
    if not fitting or len(fitting) < MOST * len(cells):
        return False
    values = [parse(cell) for cell in fitting]
    if named:
        return True
    if column == "rolls":
        serial = len(values) > 3 and values == list(range(1, len(values) + 1))
        if serial or any(isinstance(v, int) and v > _USUAL_ROLLS for v in values):
            return False
    return set(fitting) != {"1"} and set(values) != {parse(FIELDS[column].default)}
