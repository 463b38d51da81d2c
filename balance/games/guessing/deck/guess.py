"""Tells the answers and the clues of a sheet by their cells, where no heading names them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from balance.sheets.cells import MOST, column_cells, is_figure, is_text, mostly, tidy
from balance.sheets.choices import ANY_HEADING, flag
from balance.sheets.headings import ABOUT_A_CARD, plain, spelling, unnumbered
from balance.sheets.read.header import Header, is_commented
from balance.sheets.sheet import HEADER_WITHIN, Row
from balance.text.phrase import phrase

_CLUE_WORD = re.compile(r"\b(clue|hint|tip)$|(hinweis|tipp)$")


def unread_clues(header: Header, rows: Sequence[Row]) -> list[str]:
    """The headings, such as "Final clue", of clues that have no number."""
    return [
        heading
        for at, heading in (header.free if header.slots else {}).items()
        if _CLUE_WORD.search(plain(heading)) and is_text(column_cells(rows, at))
    ]


def as_clue_header(header: Header, rows: Sequence[Row]) -> Header | None:
    """A header of one row a card whose clues are only numbered, or whose answer is not named."""
    sheet, row = header.sheet, header.row
    below = rows[row.number : row.number + HEADER_WITHIN]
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
            header = header.adding(clues)
            guesses.append(
                phrase('the columns "1" to "{last}" are taken for the clues', last=len(numbered))
            )
    if not header.slots or is_commented(row):
        return None
    if not header.complete:
        at = likely_answer(header, below)
        if at is None or sheet.reading.dismisses("answer"):
            return None
        header, heading = header.adding({"answer": at}), row.heading(at)
        guesses.insert(
            0,
            phrase(
                '"{heading}" is taken for the answer; confirm it with {flag}, or name another',
                heading=heading,
                flag=flag("answer", heading),
            ),
        )
    elif guesses:
        heading = row.heading(header.columns.get("answer", header.columns.get("card", 0)))
        guesses = [
            phrase('{clues}, and "{heading}" for the answer', clues=guesses[0], heading=heading)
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
        named = header.layout.suggested(header.row.cell(at)) == "answer"
        codes = sum(bool(re.search(r"\d$|\.\w{3,4}$|://", cell)) for cell in cells)
        short = sum(map(len, cells)) < 40 * len(cells)
        word = plain(header.row.cell(at))
        other = ABOUT_A_CARD.search(word) or (header.slots and _CLUE_WORD.search(word))
        distinct = round(len(set(cells)) / len(rows), 1)
        return named, not other, codes < MOST * len(cells), short, distinct

    free = header.free or ({} if header.row.cell(0).strip() else {0: ""})
    texts = [at for at in free if is_text(column_cells(rows, at))]
    return max(texts, key=lambda at: score(at)[: 4 if repeats else 5], default=None)


def clue_proposal(header: Header, rows: list[Row]) -> dict[str, str] | None:
    """The heading to propose for each missing field, or None if no column could hold clues."""

    def texts(own: Header) -> list[int]:
        return [at for at in own.free if is_text(column_cells(rows, at))]

    if rows and not texts(header) and not any(c.startswith("clue") for c in header.columns):
        return None
    fields, worded = {}, texts(header) if rows else header.free
    stems = {at: n[0] for at, name in header.free.items() if (n := unnumbered(spelling(name)))}
    counts = Counter(words for at, words in stems.items() if words and at in worded)
    for words, count in [] if header.slots else counts.most_common(1):
        slots = [at for at in stems if stems[at] == words]
        if count > 1:
            if "clue" not in header.columns:
                fields["clue"] = re.sub(r"[\W_]*\d+[\W_]*", " ", header.free[slots[0]]).strip()
            header = header.adding({f"clue {n}": at for n, at in enumerate(slots, 1)})
    found = header.layout.suggestions(header)
    rest = header.adding(found)
    long = [] if rest.slots or "clue" in rest.columns else texts(rest)
    if len(long) > 1 or (long and rest.columns.keys() & {"card", "answer"}):
        found["clue"] = max(long, key=lambda at: sum(map(len, column_cells(rows, at))))
    rest = header.adding(found)
    if rest.columns.keys().isdisjoint({"card", "answer"}):
        answer = likely_answer(rest, rows, repeats=not rest.slots)
        found |= {} if answer is None else {"answer": answer}
    fields |= header.named(found)
    absent = header.layout.absent([*header.columns, *found]) if fields else []
    return fields | dict.fromkeys(absent, ANY_HEADING)
