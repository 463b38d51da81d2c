"""What a command answers with, and what every answer says of its deck."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.decks.deck import ClueDeck, Deck, Skipped, keeping_notice
from balance.run import Run
from balance.text.language import say, say_for, spoken
from balance.text.numbers import listed, whole
from balance.views.page import Block, Finding, Findings
from balance.views.table import Table

MOST_SKIPPED = 6  # named in a notice; JSON and the report list them all


class KeyNote(Finding):
    """A finding that even the shortest summary has, though it asks for no change."""


@dataclass(frozen=True)
class Answer:
    """One result in each of its shapes."""

    notices: tuple[str, ...]  # to be said wherever the result is shown
    table: Table  # for spreadsheets
    document: Mapping[str, object]  # for programs
    blocks: tuple[Block, ...]  # for people
    warnings: tuple[Finding, ...]  # about the input or the sums, rather than the balance

    def on(self, deck: Deck) -> "Answer":
        """With each card traced to its file, and the rows of `deck` that are no cards."""
        blocks = tuple(
            replace(block, items=traced(block.items, deck))
            if isinstance(block, Findings)
            else block
            for block in self.blocks
        )
        return Answer(
            (*self.notices, *skipped_notices(deck)),
            self.table,
            traced_document(self.document, deck),
            blocks,
            traced(self.warnings, deck),
        )


def traced(findings: Iterable[Finding], deck: Deck) -> tuple[Finding, ...]:
    """If files are shuffled together, a finding on a card opens with the card's file."""
    files = {card.id: card.deck for card in deck.cards if card.deck}

    def trace(found: Finding) -> Finding:
        if not (file := files.get(found.card or "")):
            return found
        opening = "" if found.message.startswith((f"{file}:", f"{file},")) else f"{file}: "
        return replace(found, deck=file, message=opening + found.message)

    return tuple(map(trace, findings))


def traced_document(document: Mapping[str, Any], deck: Deck) -> dict[str, object]:
    """As `Answer.on`, for JSON."""
    files = {card.id: card.deck or deck.name for card in deck.cards}
    new = {**document, "skipped": skipped_records(deck)}
    for key in {"cards", "changes"} & new.keys():
        new[key] = [
            each | {"deck": files[each["id"]]} if each.get("id") in files else each
            for each in new[key]
        ]
    for key in {"findings", "warnings"} & new.keys() if deck.parts else ():
        new[key] = finding_records(traced((Finding(**each) for each in new[key]), deck))
    return new


def skipped_records(deck: Deck) -> list[dict[str, object]]:
    return [
        {"row": each.row, "reason": spoken(each.reason), "idea": each.idea, "deck": part.name}
        for part in deck.files
        for each in part.skipped
    ]


def _called(part: Deck, idea: Skipped) -> str | None:
    from balance.decks.write.edit import columns_at

    at = columns_at(part, idea.row).get("name")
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
                rows.setdefault(spoken(each.reason), []).append(str(each.row))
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


def about(deck: Deck, run: Run) -> dict[str, object]:
    """The fields that open every JSON document."""
    return {"deck": deck.name, "starter": deck.starter, "players": run.players}


def finding_records(findings: Iterable[Finding]) -> list[dict[str, object]]:
    return [
        {
            "level": found.level,
            "deck": found.deck,
            "card": found.card,
            "message": found.text,
        }
        for found in findings
    ]


def deck_warnings(deck: Deck) -> list[Finding]:
    # The file's name alone, so that a report does not depend on where the deck is kept.
    return [
        Finding("warning", spoken(text).replace(str(part.path), part.name, 1), deck=part.name)
        for part in deck.files
        for text in part.warnings
    ]


def casual_notice(run: Run) -> tuple[str, ...]:
    notice = say("These figures are for casual play, not best play.")
    return (notice,) if run.play == "casual" else ()


def deck_notices(deck: Deck) -> tuple[str, ...]:
    """What must be said wherever people read this deck's figures."""
    return (*keeping_notice(deck), *starter_notice(deck))


def starter_notice(deck: Deck) -> tuple[str, ...]:
    if deck.parts:
        return tuple(notice for part in deck.parts for notice in starter_notice(part))
    if not deck.starter:
        return ()
    notice = say(
        "{deck} is a starter deck: our own invention, not the published game's cards.",
        deck=deck.name,
    )
    if isinstance(deck, ClueDeck):
        notice += " " + say("Its clue strengths are model-labelled, not measured in play.")
    return (notice,)
