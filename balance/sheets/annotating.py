"""Puts a game's annotations into a copy of the designer's own sheet."""

import io
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from balance.errors import BalanceError
from balance.results.data import as_data
from balance.results.finding import Finding
from balance.sheets.annotated import Annotated, Annotations
from balance.sheets.deck import Deck
from balance.sheets.headings import is_annotation
from balance.sheets.result import about
from balance.sheets.sheet import Value
from balance.sheets.write.edit import Edits, edited_deck
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import later, phrase


def check_headings(deck: Deck) -> None:
    """Refuses a deck that keeps one of its own fields in a column that would be written over."""
    for field, heading in deck.sheet.reading.columns:
        if is_annotation(heading):
            raise BalanceError(
                say(
                    '"{heading}" is to hold {field}, but annotate would write over it; '
                    "rename that column",
                    heading=heading,
                    field=field,
                )
            )


def annotation_edits(part: Deck, found: Annotations) -> Edits:
    """The cells to write into one file: on each of a card's rows, so that they can be sorted."""
    edits: dict[tuple[int, str], Value] = {}
    for card in found.cards:
        if (id := card.id) in part.rows:
            cells = {column: _cell(as_data(getattr(card, column))) for column in card.columns()}
            for row in part.rows_of(id):
                edits |= {(row, column): cell for column, cell in cells.items()}
    for fault in reversed(part.faults):  # of a deck that was read in part
        if (
            edits
            and fault.row
            and fault.row > part.header_row
            and fault.row not in part.lower_tables
        ):
            edits[fault.row, "balance_note"] = str(fault.message)
    return edits


def _cell(value: Value | None) -> Value:
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.15g}")
    return "" if value is None else value


def annotated_copies(deck: Deck, found: Annotations) -> tuple[str, bytes]:
    """The name and content of the annotated copy. A deck of several files gives a ZIP of them."""
    files: dict[str, bytes] = {}
    parts: tuple[Deck, ...] = deck.files
    for number, part in enumerate(parts, 1):
        name = f"{part.path.stem}-annotated{part.path.suffix}"
        name = f"{number}-{name}" if name in files else name
        files[name] = edited_deck(part, Path(name), annotation_edits(part, found))[0]
    if len(files) == 1:
        return files.popitem()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return f"{deck.path.stem}-annotated.zip", buffer.getvalue()


def annotated_result(
    found: Annotations,
    deck: Deck,
    part: Deck,
    players: int,
    out: Path | None,
    warnings: Iterable[Finding],
) -> Annotated:
    """The result for `part`, the one file of the deck that was annotated."""
    notices = list(found.notices)
    if others := [each.name for each in deck.files if each is not part]:
        notices.append(
            phrase(
                "The cards of {others} count towards the verdicts, but are not written; "
                "name a file with --only to annotate it.",
                others=later(listed, others),
            )
        )
    return Annotated(
        **about(deck, players, (*found.warnings, *warnings), notices),
        out=out,
        cards=tuple(card for card in found.cards if card.id in part.rows),
    )
