"""The clue deck and the play-test log as kinds of table."""

import re
from collections.abc import Sequence

from balance.games.guessing.deck.fields import CLUE_FIELDS, LOG_FIELDS
from balance.games.guessing.deck.guess import as_clue_header, clue_proposal
from balance.games.guessing.deck.languages import with_languages
from balance.sheets.cells import as_typed
from balance.sheets.fields import Layout, Reading, stem
from balance.sheets.headings import plain, spelling
from balance.sheets.read.header import Header, count_headings
from balance.sheets.read.rows import Total
from balance.sheets.sheet import Row, Sheet
from balance.text.language import N_
from balance.text.phrase import Text, phrase

_GERMAN = re.compile(r"hinweis|\b(de|deutsch|german)\b")
_RECORDED = {
    **{name: name for name in ("stolen", "heard", "round_id", "rewritten")},
    **{name: name for name in ("player", "guesses", "knew")},
    **dict.fromkeys(("spieler", "person"), "player"),
    **dict.fromkeys(("wrong guesses", "falsche antworten", "falsche tipps"), "guesses"),
    **dict.fromkeys(("knew it", "gekannt", "kannte es"), "knew"),
    "per zwischenruf": "stolen",
    "umgeschrieben": "rewritten",
}


class ClueLayout(Layout):
    """One row a slot, or one row a card with its slots side by side."""

    constant = "CLUES"
    kind = N_("clue deck")
    example = "card,category,number,clue,strength"
    fields = CLUE_FIELDS
    needs = (("card", "clue"), ("answer", "clue"))
    title = "answer"
    slot = "clue"
    slot_headings = ("slot", "clue text")

    def is_total(self, header: Header, total: Total) -> bool:
        """With one row a slot, a total must not be among the rows of a card that is called so."""
        if not super().is_total(header, total):
            return False
        if header.slots:
            return True
        name, label = "card" if "card" in header.columns else "answer", as_typed(total.row.texts[0])
        above, below = (
            header.typed(row, name) if row else None for row in (total.above, total.below)
        )
        return (
            header.typed(total.row, name) == label and above != label and below not in (label, "")
        )

    def is_turned(self, down: Header, rows: Sequence[Row], at: int) -> bool:
        """Whether the numbers down a column are those of clues, rather than those of cards."""
        if not {"1", "2"} <= set(down.unknown):
            return False
        reading = down.sheet.reading
        corners = (down.columns[name] for name in ("answer", "card") if name in down.columns)
        top = next((rows[index] for index in corners if plain(down.row.cell(index)) != "id"), None)
        if top is None or count_headings(Row(0, top.cells[at + 1 :]), reading):
            return False
        cells = (cell for row in rows for cell in row.cells)
        return not any(other.marks_card(cell) for cell in cells for other in reading.layouts)

    def guess_header(self, sheet: Sheet, row: Row, rows: Sequence[Row]) -> Header | None:
        """Takes columns headed "1", "2" and so on for clues, and short texts for the answers."""
        return as_clue_header(Header.of(sheet, row, self), rows)

    def list_reading(self, reading: Reading, keys: Sequence[str]) -> Reading | None:
        """Reads a list without clues by the languages that its keys name."""
        has_clues = any(stem(reading.column(self, key) or "") == "clue" for key in keys)
        return None if has_clues else with_languages(reading, keys)

    def second_heading(self, column: str, heading: str, twice: list[str], both: Text) -> Text:
        """A second heading for the clues may be meant as their translation."""
        if stem(column) != "clue" or not _GERMAN.search(spelling(heading)):
            return super().second_heading(column, heading, twice, both)
        if column not in ("clue", "clue 1") and "clue 1" in twice:
            return ""  # once, not for each slot
        return phrase(
            "{both}; the first of these is used. For a translation, use the headings "
            '"answer_de" and "{clue}"',
            both=both,
            clue=column.replace("clue", "clue_de"),
        )

    def proposal(self, header: Header, rows: list[Row]) -> dict[str, str] | None:
        """Finds the clues and the answers by their cells, and the rest by their headings."""
        return clue_proposal(header, rows)


class LogLayout(Layout):
    """One row for each round that was played."""

    constant = "LOG"
    kind = N_("play-test log")
    entry = N_("round {number}")
    example = "card,guessers,clues,solved"
    fields = LOG_FIELDS
    needs = (("card", "guessers", "clues", "solved"),)
    telltale = frozenset({"guessers", "solved"})

    def with_more_columns(self, header: Header, rows: Sequence[Row]) -> Header:
        """Adds the studio's columns, by their exact names so that no designer's own is mistaken."""
        named = {heading.casefold(): at for at, heading in header.free.items()}
        found = {name: named[heading] for heading, name in _RECORDED.items() if heading in named}
        return header.adding(found | header.columns)


CLUES = ClueLayout()
LOG = LogLayout()
