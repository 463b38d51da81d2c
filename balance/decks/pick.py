"""One card or one file of a deck, by what a designer would call it."""

from os import PathLike
from pathlib import Path
from typing import TypeVar

from balance.decks.deck import ClueDeck, TaskDeck
from balance.errors import BalanceError, did_you_mean
from balance.files import same_file
from balance.odds.task import Task, seats_for

OneKind = TypeVar("OneKind", TaskDeck, ClueDeck)


def pick_file(
    deck: OneKind, only: str | PathLike[str] | None, usual: OneKind, out: Path | None
) -> OneKind:
    """The one file of a shuffled deck whose new version goes to `out`."""
    picked = usual
    if only is not None:
        found = [part for part in deck.files if same_file(part.path, Path(only))]
        found = found or [part for part in deck.files if part.name == str(only)]
        if not found:
            names = " or ".join(str(part.path) for part in deck.files)
            raise BalanceError(f"--only {only}: not a file of this deck; name {names}")
        picked = found[0]
    if out and any(same_file(out, part.path) for part in deck.files if part.path != picked.path):
        raise BalanceError(
            f"{out}: its cards would be replaced by those of {picked.name}; choose another "
            f"name, or add --only {out} to work on that file"
        )
    return picked


def pick_task(deck: TaskDeck, card: str, players: int) -> tuple[Task, int]:
    """The task of the card with this id or name, and how many seats roll for it."""
    found = [each for each in deck.cards if each.id == card] or [
        each for each in deck.cards if card.lower() in (each.id.lower(), each.name.lower())
    ]
    if len(found) != 1:
        ids = [each.id for each in found or deck.cards]
        near = "" if found else did_you_mean(card, ids)
        where = deck.name if deck.parts else deck.path
        fix = near or f"use an id such as {', '.join(ids[:3])}"
        raise BalanceError(f'{where}: {len(found) or "no"} cards are called "{card}"; {fix}')
    if found[0].task is None:
        path = deck.home(found[0].id).path
        raise BalanceError(f'{path}: "{card}" has given odds and no goal; give it a goal')
    return found[0].task, seats_for(found[0].players, players)
