"""Tells columns by their cells, where the headings are not known."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from balance.decks.columns import (
    CLUES,
    LAYOUTS,
    ODDS,
    REROLLS,
    TASKS,
    Layout,
    counts_rerolls,
    plain,
    spelling,
)
from balance.decks.read.header import Header, count_headings, flag, is_commented
from balance.decks.read.values import (
    is_figure,
    is_goal,
    parses,
    read_rerolls,
    tidy,
)
from balance.decks.sheet import HEADER_WITHIN, Row, Sheet, quoted, unformatted
from balance.text.language import remark, say

MOST = 0.7  # of a column's cells; a slip or a "?" among them does not change what it is
# Taken only if the cells are counts, since "Reroll" and "In deck" may also head a yes or no.
COUNTS = {
    "rolls": rf"(erlaubte |allowed |free )?{REROLLS}( erlaubt| (per|pro) \w+)?",
    "copies": r"((copies|cards|count|qty) )?(in|im|per|pro) (the )?deck|stue?ck ?zahl|stk|kopien",
}
_CLUE_WORD = re.compile(r"\b(clue|hint|tip)$|(hinweis|tipp)$")
ABOUT_A_CARD = re.compile(
    r"\b(difficulty|level|tier|rating|status|set|pack|colou?r|author|source|notes?|comments?"
    r"|schwierigkeit\w*|stufe|farbe|autor|quelle|notiz\w*|kommentar)\b"
)
# Only ever suggested, never taken unasked.
FOREIGN = {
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
    at_goal = next((header.columns[name] for name in ("goal", *ODDS) if name in header.columns), 0)
    cards = [row for row in rows if row.cell(at_goal).strip()]
    for at, heading in header.free.items():
        column = next((c for c, h in COUNTS.items() if re.fullmatch(h, plain(heading))), None)
        mapped = reading.mapped(TASKS)
        if header.sheet.is_list and counts_rerolls(heading):
            column = "rolls" if spelling(mapped.get("rolls", "")) == spelling(heading) else None
        if not column or column in header.columns or reading.dismisses(column):
            continue
        cells = column_cells(cards, at)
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
        if _CLUE_WORD.search(plain(heading)) and is_text(column_cells(rows, at))
    ]


def holds_cards(sheet: Sheet) -> bool:
    """Whether a sheet with no whole header has goals or numbered clues all the same."""
    cells = (cell for row in sheet.rows[:HEADER_WITHIN] for cell in row.cells)
    return any(map(is_goal, cells)) or bool(guess_clue_header(sheet))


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
        if in_order and is_text([c for at in numbered.values() for c in column_cells(below, at)]):
            clues = {f"clue {number}": at for number, at in numbered.items()}
            header = replace(header, columns=header.columns | clues)
            guesses.append(
                remark('the columns "1" to "{last}" are taken for the clues', last=len(numbered))
            )
    if not header.slots or is_commented(row):
        return None
    if not header.complete:
        at = likely_answer(header, below)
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
    numbers = mostly(is_figure, column_cells(rows, header.columns["card"]))
    at = likely_answer(header, rows, repeats=not header.slots) if numbers else None
    return None if at is None else header.row.heading(at)


def likely_answer(header: Header, rows: Sequence[Row], repeats: bool = False) -> int | None:
    """The unread column of short texts that tells most cards apart; the first, if several do."""

    def score(at: int) -> tuple[bool, bool, bool, bool, float]:
        cells = column_cells(rows, at)
        named = suggested(CLUES, header.row.cell(at)) == "answer"
        codes = sum(bool(re.search(r"\d$|\.\w{3,4}$|://", cell)) for cell in cells)
        short = sum(map(len, cells)) < 40 * len(cells)
        word = plain(header.row.cell(at))
        other = ABOUT_A_CARD.search(word) or (header.slots and _CLUE_WORD.search(word))
        distinct = round(len(set(cells)) / len(rows), 1)
        return named, not other, codes < MOST * len(cells), short, distinct

    free = header.free or ({} if header.row.cell(0).strip() else {0: ""})
    texts = [at for at in free if is_text(column_cells(rows, at))]
    return max(texts, key=lambda at: score(at)[: 4 if repeats else 5], default=None)


def turned(sheet: Sheet) -> str | None:
    """Why the sheet cannot be read, if its headings run down a column."""
    rows = [row for row in sheet.rows[:HEADER_WITHIN] if len(row.texts) > 1]
    at = min((next(i for i, c in enumerate(row.cells) if c.strip()) for row in rows), default=0)
    down = Row(0, tuple(row.cell(at) for row in rows))
    for layout in () if sheet.is_list else LAYOUTS:
        header = Header.of(sheet, down, layout)
        numbered = layout is CLUES and _has_clues_across(header, rows, at)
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


def _has_clues_across(down: Header, rows: list[Row], at: int) -> bool:
    """Whether the numbers down a column are those of clues, rather than those of cards."""
    if not {"1", "2"} <= set(down.unknown):
        return False
    corners = (down.columns[name] for name in ("answer", "card") if name in down.columns)
    top = next((rows[index] for index in corners if plain(down.row.cell(index)) != "id"), None)
    if top is None or count_headings(Row(0, top.cells[at + 1 :]), down.sheet.reading):
        return False
    return not any(is_goal(cell) for row in rows for cell in row.cells)


def suggested(layout: Layout, heading: str) -> str | None:
    words = set(spelling(heading).split())
    foreign = (field for field, known in FOREIGN.items() if words & set(known.split()))
    own = next((field for field in foreign if field in layout.synonyms), None)
    return own or layout.near_miss(heading) or layout.mentioned(heading)


def column_cells(rows: Sequence[Row], at: int) -> list[str]:
    return [text for row in rows if (text := tidy(unformatted(row.cell(at))))]


def mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
    return bool(cells) and sum(map(test, cells)) >= MOST * len(cells)


def is_text(cells: list[str]) -> bool:
    """Not numbers, nor the nested objects of a JSON field."""
    other = (is_figure(cell) or cell.startswith(('[{"', '{"')) for cell in cells)
    return bool(cells) and 2 * sum(other) <= len(cells)
