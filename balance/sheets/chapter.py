"""What a report's chapter says of any deck: its files, its size and its skipped rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from balance.results.finding import Finding, worst_first
from balance.results.page import Chapter, Input, PlayersPart, Section
from balance.results.table import TEXT, WHOLE, Column, Table
from balance.sheets.deck import Deck
from balance.sheets.result import SkippedRow, deck_notices, skipped_notices, skipped_rows, traced
from balance.text.language import say
from balance.text.numbers import counted


def deck_chapter(
    deck: Deck,
    *,
    warnings: Sequence[Finding],
    findings: Sequence[Finding],
    sections: Sequence[Section],
    appendices: Sequence[Section],
    assumptions: Sequence[str],
    results: Mapping[str, object],
    players: PlayersPart | None = None,
    skipped_table: str = "skipped",
) -> Chapter:
    """Completes a game's chapter.

    Findings are traced to their files and put on their cards' profiles, and empty sections go.
    """
    warnings, findings = traced(warnings, deck), traced(findings, deck)
    about: dict[str | None, list[Finding]] = {}
    for found in worst_first((*warnings, *findings)):
        about.setdefault(found.card, []).append(found)

    def with_findings(section: Section) -> Section:
        cards = (replace(card, findings=tuple(about.get(card.id, ()))) for card in section.cards)
        return replace(section, cards=tuple(cards))

    return Chapter(
        name=deck.name,
        is_deck=True,
        size=counted(len(deck.cards), "card", "cards"),
        inputs=deck_inputs(deck),
        warnings=warnings,
        findings=findings,
        sections=tuple(section for section in sections if section.blocks),
        assumptions=tuple(assumptions),
        results=results,
        notices=deck_notices(deck),
        caveats=tuple(map(str, deck.caveats())),
        skipped=skipped_rows(deck),
        skipped_notices=skipped_notices(deck),
        appendices=(*map(with_findings, appendices), *_skipped_section(deck, skipped_table)),
        players=players,
    )


def deck_inputs(deck: Deck) -> tuple[Input, ...]:
    """The deck's file and those of its expansions."""
    return tuple(Input(part.name, part.sheet.name, part.sheet.sha256) for part in deck.files)


def setting_terms(name: str, table: Struct) -> dict[str, str]:
    """A glossary's entry for each setting in the table [`name`] of balance.toml."""
    return {
        f"{name}.{key}": say(
            "A setting: {key} under [{table}] in balance.toml.", key=key, table=name
        )
        for key in table.__struct_fields__
    }


def _skipped_section(deck: Deck, name: str) -> list[Section]:
    columns: list[Column[SkippedRow]] = [
        Column(say("File"), TEXT, lambda row: row.deck if deck.parts else None),
        Column(say("Row"), WHOLE, lambda row: row.row),
        Column(say("Idea"), TEXT, lambda row: row.idea),
        Column(say("Why it is skipped"), TEXT, lambda row: row.reason),
    ]
    table = Table(
        name,
        say("Rows that are not cards"),
        columns,
        skipped_rows(deck),
        row_type=SkippedRow,
        fields=("deck", "row", "idea", "reason"),
    )
    return [Section(say("Skipped rows"), (table,), deck.name)] if table.rows else []
