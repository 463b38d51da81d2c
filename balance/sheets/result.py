"""What every result says of the deck that it is about."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypedDict

from balance.results.finding import Finding
from balance.results.result import Result
from balance.sheets.deck import Deck, Skipped
from balance.text.language import say, say_for
from balance.text.numbers import listed, whole
from balance.text.phrase import Text, later

MOST_SKIPPED = 6  # named in a notice; JSON and the report list them all


@dataclass(frozen=True)
class SkippedRow:
    """A row that is no card."""

    row: int
    reason: Text
    idea: str | None  # the id that it would have as a card, if it only lacks its task
    deck: str


@dataclass(frozen=True, kw_only=True)
class DeckResult(Result):
    """A result about one deck, with its expansions. `about` gives these fields."""

    deck: str
    starter: bool
    players: int
    skipped: tuple[SkippedRow, ...]


class About(TypedDict):
    """The fields of a `DeckResult`."""

    deck: str
    starter: bool
    players: int
    skipped: tuple[SkippedRow, ...]
    warnings: tuple[Finding, ...]
    notices: tuple[Text, ...]


def about(
    deck: Deck, players: int, warnings: Iterable[Finding] = (), notices: Iterable[Text] = ()
) -> About:
    """The shared fields of a result, with the deck's own notices added to those given."""
    return About(
        deck=deck.name,
        starter=deck.starter,
        players=players,
        skipped=skipped_rows(deck),
        warnings=traced(warnings, deck),
        notices=(*notices, *deck.notices(), *skipped_notices(deck)),
    )


def traced(findings: Iterable[Finding], deck: Deck) -> tuple[Finding, ...]:
    """Gives each finding its deck. Among several files, one on a card opens with the card's."""
    files = {card.id: card.deck for card in deck.cards if card.deck}

    def trace(found: Finding) -> Finding:
        if file := files.get(found.card or ""):
            return replace(found, deck=file, message=later(_in_file, file, found.message))
        return found if found.deck else replace(found, deck=deck.name)

    return tuple(map(trace, findings))


def _in_file(file: str, message: Text) -> str:
    text = str(message)
    return text if text.startswith((f"{file}:", f"{file},")) else f"{file}: {text}"


def deck_warnings(deck: Deck) -> list[Finding]:
    """What was doubtful in reading the deck's files, and any log."""
    own = [
        Finding(
            "reading",
            "warning",
            later(_without_folder, text, str(part.path), part.name),
            deck=part.name,
        )
        for part in deck.files
        for text in part.doubts
    ]
    return [*own, *deck.other_warnings()]


def _without_folder(text: Text, path: str, name: str) -> str:
    """So that a report does not depend on where the deck is kept."""
    return str(text).replace(path, name, 1)


def skipped_rows(deck: Deck) -> tuple[SkippedRow, ...]:
    """The rows of all the deck's files that are no cards."""
    return tuple(
        SkippedRow(each.row, each.why, each.idea, part.name)
        for part in deck.files
        for each in part.skipped
    )


def _called(part: Deck, idea: Skipped) -> str | None:
    at = part.columns_at(idea.row).get("name")
    return (at is not None and part.sheet.rows[idea.row - 1].cell(at).strip()) or idea.idea


def skipped_notices(deck: Deck) -> tuple[str, ...]:
    """For each file, a line of its ideas and a line of its other rows that are no cards."""
    lines = []
    for part in deck.files:
        if ideas := [each for each in part.skipped if each.idea is not None]:
            named = [
                say("{name} (row {row})", name=_called(part, each), row=each.row) for each in ideas
            ]
            lines.append(
                say_for(
                    len(ideas),
                    "{deck} has an idea without a task yet: {ideas}.",
                    "{deck} has {count} ideas without a task yet: {ideas}.",
                    deck=part.name,
                    count=whole(len(ideas)),
                    ideas=listed(named, most=MOST_SKIPPED),
                )
            )
        rows: dict[str, list[str]] = {}
        for each in part.skipped:
            if each.idea is None:
                rows.setdefault(each.reason, []).append(str(each.row))
        said = [
            say_for(len(at), "row {rows} ({why})", "rows {rows} ({why})", rows=listed(at), why=why)
            for why, at in rows.items()
        ]
        if said:
            lines.append(
                say(
                    "Skipped in {deck}: {rows}.",
                    deck=part.name,
                    rows=listed(said, most=MOST_SKIPPED),
                )
            )
    return tuple(lines)


def deck_notices(deck: Deck) -> tuple[str, ...]:
    """The deck's notices, in the current language."""
    return tuple(map(str, deck.notices()))
