"""`balance diff`: what an edit did to the balance."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from balance.decks import choose
from balance.decks.deck import Deck, TaskDeck
from balance.decks.load import DeckPath
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.regression.alarms import alarm_rate
from balance.regression.baseline import is_baseline, read_baseline
from balance.regression.card_drift import Limits
from balance.regression.drift import changes, largest_first, pair_up, text_warnings
from balance.regression.measure import at_table, measure
from balance.regression.record import DeckRecord
from balance.regression.results import Change, Diff, Finding, Kind
from balance.regression.upgrades import undone
from balance.sampling import DEFAULT_SEED

Placed = TypeVar("Placed", Change, Finding)


def diff(
    old: DeckPath,
    new: DeckPath,
    settings: Settings | None = None,
    *,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Diff:
    """Compare two files, each a deck or a baseline. A deck is played at a baseline's table."""
    settings = at_table(settings or Settings(), players)
    paths = Path(old), Path(new)
    saved = [read_baseline(path) if is_baseline(path) else () for path in paths]
    records, notes = [list(each) for each in saved], []
    decks: Sequence[Deck] = ()
    for side, path in enumerate(paths):
        decks = () if saved[side] else choose.decks([path], settings, sheet)
        for deck in decks:
            like = next((each for each in saved[1 - side] if each.kind == kind_of(deck)), None)
            there = at_table(settings, players or like.players, like.bots) if like else settings
            measured = measure(deck, there, seed)
            records[side].append(measured.record)
            if measured.unplayed:
                notes.append(f"No whole games were played with {path}: {measured.unplayed}.")
    if not (pairs := pair_up(records[0], records[1])):
        raise BalanceError(
            f"{old} holds {records[0][0].kind} and {new} holds {records[1][0].kind}; "
            "name two decks of one kind"
        )
    found = compare(records[0], records[1], decks, settings, all(saved), pairs)
    return replace(found, notes=(*notes, *found.notes))


def compare(
    old: Sequence[DeckRecord],
    new: Sequence[DeckRecord],
    decks: Sequence[Deck],
    settings: Settings,
    whole: bool,
    pairs: Mapping[int, int],
) -> Diff:
    """`decks` are those behind `new`, if any. Unless `whole`, a deck without a match is a note."""
    limits = Limits(settings.check, alarm_rate(sum(each.tests for each in new)))
    found, warnings, notes = [], [], []
    for at, partner in sorted(pairs.items()):
        was, now, deck = old[partner], new[at], decks[at] if decks else None
        moved = changes(was, now, limits, ideas_of(deck))
        found += [placed(each, deck, now.kind) for each in moved]
        if moved and was.revision < now.revision and deck:
            whys = undone(was, deck, settings)[2]
            notes += [f"Changes to {now.name} may come from an upgrade: {why}." for why in whys]
        warnings += [placed(each, deck, now.kind) for each in text_warnings(was, now)]
        if was.table != now.table:
            notes.append(
                f"{now.name} was played with {was.table} before and {now.table} after, so "
                "figures that depend on the table are not compared."
            )
    lone = [("removed", each) for at, each in enumerate(old) if at not in pairs.values()]
    lone += [("added", each) for at, each in enumerate(new) if at not in pairs]
    for fate, each in lone:
        if whole or fate == "added":
            found.append(Change(f"deck_{fate}", None, f"deck {fate}", each.name, 1, kind=each.kind))
        else:
            notes.append(f"{each.name} is on one side only, and is not compared.")
    return Diff(tuple(largest_first(found)), tuple(warnings), tuple(notes))


def kind_of(deck: Deck) -> Kind:
    return "tasks" if isinstance(deck, TaskDeck) else "clues"


def ideas_of(deck: Deck | None) -> set[str]:
    return {
        each.idea for part in (deck.files if deck else ()) for each in part.skipped if each.idea
    }


def placed(found: Placed, deck: Deck | None, kind: Kind) -> Placed:
    """With the file and row of its card, or of the idea that is left of it."""
    if deck is None or found.deck:
        return replace(found, kind=kind)
    id = found.card or ""
    places = [(part, part.rows[id]) for part in deck.files if id in part.rows]
    places += [(part, each.row) for part in deck.files for each in part.skipped if each.idea == id]
    home, row = places[0] if places else (deck, None)
    return replace(found, deck=home.path, row=None if home.sheet.is_list else row, kind=kind)
