"""Finds the cards that the settings' dismissals name."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from balance.errors import BalanceError
from balance.project.project import DeckSource, Project
from balance.results.finding import Finding


def dismissing_by_id(
    project: Project, sources: "Sequence[DeckSource] | None"
) -> tuple[Project, tuple[Finding, ...]]:
    """The project with ids in its dismissals, and a warning for each that finds no card."""
    settings = project.settings
    if all(each.card is None for each in settings.warnings.dismiss):
        return project, ()
    if not (names := _names(project, sources)):
        return project, ()
    has_decks = settings.decks.task_files or settings.decks.clue_files
    others = _names(replace(project, sheet=None), None) if sources and has_decks else {}
    warnings, unmatched = settings.warnings.by_id(names, others)
    settings = msgspec.structs.replace(settings, warnings=warnings)
    return replace(project, settings=settings), unmatched


def _names(project: Project, sources: "Sequence[DeckSource] | None") -> dict[str, str]:
    try:
        decks = project.decks(sources)
    except BalanceError:  # a command that needs the deck says what is wrong with it
        return {}
    return {
        card.id: card.name if hasattr(card, "name") else card.answer
        for deck in decks
        for card in deck.cards
    }
