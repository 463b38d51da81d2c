"""Tells columns by their cells, where the headings are not known."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from balance.decks.columns import (
    CLUES,
    LAYOUTS,
    LOG,
    REROLLS,
    TASK_DEFAULTS,
    TASKS,
    Layout,
    counts_rerolls,
    plain,
    spelling,
    unnumbered,
)
from balance.decks.read.header import Header, flag, is_commented
from balance.decks.read.values import (
    is_dice,
    is_figure,
    is_goal,
    parses,
    read_keep,
    read_players,
    read_rerolls,
    read_rolls,
    tidy,
)
from balance.decks.sheet import HEADER_WITHIN, Row, Sheet, quoted, unformatted
from balance.text.language import remark, say

_MOST = 0.7  # of a column's cells; a slip or a "?" among them does not change what it is
_USUAL_ROLLS = 12
_PARSERS: dict[str, Callable[[str], object]] = {
    "keep": read_keep,
    "players": read_players,
    "rolls": read_rolls,
}
# Taken only if the cells are counts, since "Reroll" and "In deck" may also head a yes or no.
_COUNTS = {
    "rolls": rf"(erlaubte |allowed |free )?{REROLLS}( erlaubt| (per|pro) \w+)?",
    "copies": r"((copies|cards|count|qty) )?(in|im|per|pro) (the )?deck|stue?ck ?zahl|stk|kopien",
}
_CLUE_WORD = re.compile(r"\b(clue|hint|tip)$|(hinweis|tipp)$")
_ABOUT_A_CARD = re.compile(
    r"\b(difficulty|level|tier|rating|status|set|pack|colou?r|author|source|notes?|comments?"
    r"|schwierigkeit\w*|stufe|farbe|autor|quelle|notiz\w*|kommentar)\b"
)
# Only ever suggested, never taken unasked.
_FOREIGN = {
    "answer": "resposta respuesta reponse risposta antwoord odpowiedz palavra palabra mot word",
    "category": "categoria categorie kategoria tema theme topic",
    "clue": "dica dicas pista pistas indice indices indizio aanwijzing podpowiedz question frage",
    "number": "numero numer",
    "name": "nome nombre nom naam nazwa",
    "players": "jogadores jugadores joueurs giocatori spelers gracze",
    "chips": "fichas jetons gettoni fiches zetony points pts punkte",
    "dice": "dados des dadi dobbelstenen kosci",
    "rolls": "lancamentos rolagens tiradas lanzamientos lancers lanci worpen rzuty",
    "keep": "manter guardar garder tenere houden",
    "copies": "copias quantidade cantidad quantite",
}


def with_counts(header: Header, rows: Sequence[Row]) -> Header:
    """The header with its re-rolls and copies, under headings that need their cells to agree."""
    reading = header.sheet.reading
    at_goal = header.columns.get("goal", header.columns.get("odds", 0))
    cards = [row for row in rows if row.cell(at_goal).strip()]
    for at, heading in header.free.items():
        column = next((c for c, h in _COUNTS.items() if re.fullmatch(h, plain(heading))), None)
        mapped = reading.mapped(TASKS)
        if header.sheet.is_list and counts_rerolls(heading):
            column = "rolls" if spelling(mapped.get("rolls", "")) == spelling(heading) else None
        if not column or column in header.columns or reading.dismisses(column):
            continue
        cells = _cells(cards, at)
        if column == "rolls":
            fitting = sum(parses(read_rerolls, cell) for cell in cells)
            if header.sheet.is_list or 0 < fitting == len(cards):
                header = replace(header, columns=header.columns | {column: at})
        elif cells and all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
            serial = len(cells) > 1 and cells == [str(n + 1) for n in range(len(cells))]
            joined = all(cell.strip() for cell in header.row.cells[at_goal:at])
            if joined and not serial:
                said = remark(
                    '"{heading}" is taken for copies; if it is not, add {flag}',
                    heading=heading,
                    flag=flag(column, ""),
                )
                header = replace(header, columns=header.columns | {column: at})
            else:
                said = remark(
                    '"{heading}" is not read; if it holds the copies, add {flag}',
                    heading=heading,
                    flag=flag(column, heading),
                )
            header = replace(header, guesses=(*header.guesses, said))
    return header


def unread_clues(header: Header, rows: Sequence[Row]) -> list[str]:
    """The headings, such as "Final clue", of clues that have no number."""
    return [
        heading
        for at, heading in (header.free if header.slots else {}).items()
        if _CLUE_WORD.search(plain(heading)) and _is_text(_cells(rows, at))
    ]


def holds_cards(sheet: Sheet) -> bool:
    """Whether a sheet with no whole header has goals or numbered clues all the same."""
    cells = (cell for row in sheet.rows[:HEADER_WITHIN] for cell in row.cells)
    return any(map(is_goal, cells)) or bool(guess_clue_header(sheet))


def look_alikes(header: Header, rows: Sequence[Row]) -> dict[str, str]:
    """For a missing keep, players or rolls: the heading of an unread column that fits it."""
    reading = header.sheet.reading
    missing = [c for c in _PARSERS if c not in header.columns and not reading.dismisses(c)]
    width = max((len(row.cells) for row in rows), default=0) if missing else 0
    unheaded = {at: "" for at in range(width) if not header.row.cell(at).strip()}
    fits = []
    for at, heading in (header.free | unheaded if missing else {}).items():
        cells = _cells(rows, at)
        if heading.startswith("balance_") or (not heading and len(cells) < len(rows)):
            continue
        if spelling(heading) in _FOREIGN["chips"].split():
            continue
        for order, column in enumerate(missing):
            named = _suggested(TASKS, heading) == column
            worded = not all(map(is_figure, cells))
            again = column == "rolls" and counts_rerolls(heading)
            if again and _mostly(lambda cell: parses(read_rerolls, cell), cells):
                fits.append((False, False, order, at, column))
            elif looks_like(column, cells, named) and (heading or worded):
                fits.append((not named, not worded, order, at, column))
    found: dict[str, str] = {}
    for *_, at, column in sorted(fits):
        heading = header.row.heading(at)
        if column not in found and heading not in found.values():
            found[column] = heading
    return found


def looks_like(column: str, cells: list[str], named: bool = False) -> bool:
    """Whether the cells could be this column's, and say something else than its default."""
    parse = _PARSERS[column]
    fitting = [cell for cell in cells if parses(parse, cell)]
    if not fitting or len(fitting) < _MOST * len(cells):
        return False
    values = [parse(cell) for cell in fitting]
    if named:
        return True
    if column == "rolls":
        serial = len(values) > 3 and values == list(range(1, len(values) + 1))
        if serial or any(isinstance(v, int) and v > _USUAL_ROLLS for v in values):
            return False
    return set(fitting) != {"1"} and set(values) != {parse(TASK_DEFAULTS[column])}


def guess_clue_header(sheet: Sheet) -> Header | None:
    """A header of one row a card whose clues are only numbered, or whose answer is not named."""
    rows = sheet.filled(across=False)
    top = rows[: 1 if sheet.is_list else HEADER_WITHIN]
    return next(filter(None, (as_clue_header(sheet, row, rows) for row in top)), None)


def as_clue_header(sheet: Sheet, row: Row, rows: Sequence[Row]) -> Header | None:
    header, below = Header.of(sheet, row, CLUES), rows[row.number : row.number + HEADER_WITHIN]
    guesses = []
    if not header.slots and "clue" not in header.columns and not sheet.reading.dismisses("clue"):
        numbered = {
            int(number[1]): at
            for at, heading in header.free.items()
            if (number := re.fullmatch(r"#?(\d{1,3})\.?", tidy(heading)))
        }
        in_order = len(numbered) > 1 and list(numbered) == list(range(1, len(numbered) + 1))
        if in_order and _is_text([c for at in numbered.values() for c in _cells(below, at)]):
            clues = {f"clue {number}": at for number, at in numbered.items()}
            header = replace(header, columns=header.columns | clues)
            guesses.append(
                remark('the columns "1" to "{last}" are taken for the clues', last=len(numbered))
            )
    if not header.slots or is_commented(row):
        return None
    if not header.complete:
        at = _answer(header, below)
        if at is None or sheet.reading.dismisses("answer"):
            return None
        header, heading = replace(header, columns=header.columns | {"answer": at}), row.heading(at)
        guesses.insert(
            0,
            remark(
                '"{heading}" is taken for the answer; confirm it with {flag}, or name another',
                heading=heading,
                flag=flag("answer", heading),
            ),
        )
    elif guesses:
        heading = row.heading(header.columns.get("answer", header.columns.get("card", 0)))
        guesses = [
            remark('{clues}, and "{heading}" for the answer', clues=guesses[0], heading=heading)
        ]
    return replace(header, guesses=tuple(guesses))


def unread_answer(header: Header, rows: Sequence[Row]) -> str | None:
    """The heading that seems to hold the answers of cards that are only numbered."""
    if "answer" in header.columns or header.sheet.reading.dismisses("answer"):
        return None
    rows = rows[:HEADER_WITHIN]
    numbers = _mostly(is_figure, _cells(rows, header.columns["card"]))
    at = _answer(header, rows, repeats=not header.slots) if numbers else None
    return None if at is None else header.row.heading(at)


def _answer(header: Header, rows: Sequence[Row], repeats: bool = False) -> int | None:
    """The unread column of short texts that tells most cards apart; the first, if several do."""

    def score(at: int) -> tuple[bool, bool, bool, bool, float]:
        cells = _cells(rows, at)
        named = _suggested(CLUES, header.row.cell(at)) == "answer"
        codes = sum(bool(re.search(r"\d$|\.\w{3,4}$|://", cell)) for cell in cells)
        short = sum(map(len, cells)) < 40 * len(cells)
        word = plain(header.row.cell(at))
        other = _ABOUT_A_CARD.search(word) or (header.slots and _CLUE_WORD.search(word))
        distinct = round(len(set(cells)) / len(rows), 1)
        return named, not other, codes < _MOST * len(cells), short, distinct

    free = header.free or ({} if header.row.cell(0).strip() else {0: ""})
    texts = [at for at in free if _is_text(_cells(rows, at))]
    return max(texts, key=lambda at: score(at)[: 4 if repeats else 5], default=None)


def turned(sheet: Sheet) -> str | None:
    """Why the sheet cannot be read, if its headings run down a column."""
    rows = [row for row in sheet.rows[:HEADER_WITHIN] if len(row.texts) > 1]
    at = min((next(i for i, c in enumerate(row.cells) if c.strip()) for row in rows), default=0)
    down = Row(0, tuple(row.cell(at) for row in rows))
    for layout in () if sheet.is_list else LAYOUTS:
        header = Header.of(sheet, down, layout)
        numbered = layout is CLUES and header.columns and {"1", "2"} <= set(header.unknown)
        if numbered and header.columns.keys() == {"number"} and guess_clue_header(sheet):
            continue  # it is the cards that are numbered
        if numbered or (header.complete and 2 * len(header.columns) >= max(len(rows), 3)):
            names = quoted(map(down.heading, header.columns.values()), 4)
            return say(
                "{place}: the table is turned, with its headings ({names})"
                " down a column; give each card a row: copy the table, and"
                " use Paste Special with Transpose",
                place=sheet.place(),
                names=names,
            )
    return None


def advice(sheet: Sheet, header: Header | None = None) -> str:
    """The headings that were found, and the flags that would have them read."""
    rows = [row for row in sheet.rows[:HEADER_WITHIN] if not row.blank and not is_commented(row)]
    widths = [len(row.texts) for row in rows]
    if max(widths, default=0) < 2:
        return ""
    wide = (row for row, n in zip(rows, widths, strict=True) if n >= max(2, _MOST * max(widths)))
    top = header.row if header else next(wide)
    below = [row for row in rows if row.number > top.number]
    names = [top.heading(at)[:40] for at, cell in enumerate(top.cells) if cell.strip()]
    sentences = any(len(name.split()) > 4 for name in names)
    if not header and (any(map(is_goal, names)) or is_figure(names[0]) or sentences):
        return say("Row {number} looks like a card; put a header above it.", number=top.number)
    found = quoted(names, 12)
    goals = (at for at in range(len(top.cells)) if _mostly(is_goal, _cells(below, at)))
    goal = next(goals, None)
    layout = TASKS if goal is not None else header.layout if header else CLUES
    fields = _proposal(Header.of(sheet, top, layout), below, goal)
    if not fields:
        return say(
            "The headings found are {found}. Say which holds what with --column FIELD=HEADING.",
            found=found,
        )
    flags = " ".join(flag(field, heading) for field, heading in fields.items())
    return say(
        "The headings found are {found}. If these fit, add: {flags}", found=found, flags=flags
    )


def _proposal(header: Header, rows: list[Row], goal: int | None) -> dict[str, str]:
    layout, fields = header.layout, {}
    columns = dict(header.columns)

    def take(field: str, at: int | None, heading: str = "") -> None:
        if at is not None and field not in columns and at not in columns.values():
            columns[field], fields[field] = at, heading or header.row.heading(at)

    take("goal", goal)
    stems = {at: n[0] for at, name in header.free.items() if (n := unnumbered(spelling(name)))}
    texts = Counter(
        stem for at, stem in stems.items() if stem and (not rows or _is_text(_cells(rows, at)))
    )
    for stem, count in texts.most_common(1) if layout is CLUES and not header.slots else ():
        slots = [at for at in stems if stems[at] == stem]
        if count > 1:
            take("clue", slots[0], re.sub(r"[\W_]*\d+[\W_]*", " ", header.free[slots[0]]).strip())
            columns |= {f"clue {number}": at for number, at in enumerate(slots, 1)}
    for at, heading in header.free.items():
        if (field := _suggested(layout, heading)) and f"{field} 1" not in columns:
            take(field, at)
    rest = replace(header, columns=columns)
    if layout is TASKS:
        dice = [at for at in rest.free if _mostly(is_dice, _cells(rows, at))]
        dice = [at for at in dice if not all(map(str.isdigit, _cells(rows, at)))] or dice
        take("dice", dice[0] if len(dice) == 1 else None)  # among several numbers, none is guessed
    elif layout is CLUES:
        if not rest.slots and len(long := [at for at in rest.free if _is_text(_cells(rows, at))]):
            longest = max(long, key=lambda at: sum(map(len, _cells(rows, at))))
            take("clue", longest if len(long) > 1 or columns.keys() & {"card", "answer"} else None)
        if "card" not in columns:
            take("answer", _answer(rest, rows, repeats=not rest.slots))
    if layout.is_met(columns) or not (fields or layout is LOG):
        return fields
    return fields | dict.fromkeys(layout.absent(columns), "HEADING")


def _suggested(layout: Layout, heading: str) -> str | None:
    words = set(spelling(heading).split())
    foreign = (field for field, known in _FOREIGN.items() if words & set(known.split()))
    own = next((field for field in foreign if field in layout.synonyms), None)
    return own or layout.near_miss(heading) or layout.mentioned(heading)


def _cells(rows: Sequence[Row], at: int) -> list[str]:
    return [text for row in rows if (text := tidy(unformatted(row.cell(at))))]


def _mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
    return bool(cells) and sum(map(test, cells)) >= _MOST * len(cells)


def _is_text(cells: list[str]) -> bool:
    return bool(cells) and 2 * sum(map(is_figure, cells)) <= len(cells)
