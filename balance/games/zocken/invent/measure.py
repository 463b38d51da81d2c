"""Runs the search for `invent`, and says what it went by and why it found too few."""

from collections.abc import Iterator, Sequence

from balance.explain.readback import read_back
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.invent.result import InventedCard, InventResult
from balance.games.zocken.invent.search import NARROWEST_GAP, Invention, Search
from balance.games.zocken.variants import Span, Wishes
from balance.games.zocken.wording import chance
from balance.run import Run
from balance.text.language import say, say_for
from balance.text.numbers import counted, whole
from balance.text.phrase import Text, joined, later, phrase

NEAREST = 3


def invent_cards(
    odds: Span | None, count: int, wishes: Wishes, run: Run, deck: TaskAnalysis | None
) -> InventResult:
    """Up to `count` cards with these `odds`, or without any, for the gaps of the deck."""
    known = tuple(deck.solved.values()) if deck else ()
    box = run.settings.zocken.dice_in_box
    search = Search(wishes, known, run.players, run.seed, run.settings.rewards, box)
    run.step(say("Inventing cards"))
    if odds:
        search.with_odds(odds, count)
    else:
        search.in_gaps(count)
    cards = sorted(search.found, key=lambda new: (str(new.solved.card.players), -new.solved.odds.p))
    nearest = search.nearest(odds, NEAREST) if odds and not cards else []
    notes = [_shortfall(search, odds)] if len(cards) < count else []
    if shown := cards or nearest:
        notes += _assumptions(search, shown, deck.deck.name if deck else None)
    result = InventResult(
        players=run.players,
        seed=run.seed,
        odds=(float(odds[0]), float(odds[1])) if odds else None,
        tried=search.tried,
        cards=tuple(map(_row, cards)),
        nearest=tuple(map(_row, nearest)),
        notes=tuple(notes),
    )
    return result.with_deck(deck.deck) if deck else result


def _row(new: Invention) -> InventedCard:
    card, odds, task = new.solved.card, new.solved.odds, new.task
    seats = len(odds.seats)
    return InventedCard(
        id=card.id,
        goal=task.goal.text,
        dice=str(task.dice),
        rolls=task.rolls or "unlimited",
        keep=task.keep_text,
        players=str(card.players),
        p=odds.p,
        chips=card.chips_cell,
        text=card.shown_text,
        text_de=card.text_de,
        kind=new.kind,
        method=odds.method,
        gap=new.gap,
        odds=chance(odds),
        read_back=later(read_back, task.goal, task.dice, task.rolls, task.keep, seats, task.rules),
    )


def _shortfall(search: Search, odds: Span | None) -> Text:
    found = len(search.found)
    if not odds and not search.gaps([*search.deck, *(new.solved for new in search.found)]):
        points = round(100 * NARROWEST_GAP)
        if found:
            return phrase("With these, no gap of {points} points or more is left.", points=points)
        return phrase("The deck has no gap of {points} points or more.", points=points)
    if not search.tried:
        return phrase(
            "Nothing fits: no card could be tried with these dice, rolls and keeping. They do not "
            "go together, or are too big to search; balance try solves a single card."
        )
    remedy = phrase("Allow other odds, dice or rolls, or try another seed.")
    return joined(later(_too_few, found, search.tried), remedy)


def _too_few(found: int, tried: int) -> str:
    if not found:
        return say("Nothing fits, of {tried} tried.", tried=counted(tried, "card", "cards"))
    return say_for(
        found,
        "Only 1 card fits, of {tried} tried.",
        "Only {found} cards fit, of {tried} tried.",
        found=whole(found),
        tried=whole(tried),
    )


def _assumptions(search: Search, cards: Sequence[Invention], deck: str | None) -> Iterator[Text]:
    groups = {new.solved.card.players for new in cards}
    if "all" in groups:
        yield phrase("The odds are for best play at a table of {players}.", players=search.table)
    else:
        yield phrase("The odds are for best play.")
    priced = {each.card.players for each in search.deck if each.reward is not None}
    if deck is None:
        yield phrase("With no deck to go by, the chips follow rewards.default_bands.")
    elif groups <= priced or (priced and search.rewards.across_groups):
        yield phrase("The chips are those that fit {deck}.", deck=deck)
    else:
        yield phrase(
            "The chips are a rough guess where {deck} has no card with chips for as many players.",
            deck=deck,
        )
    if any(new.task.dice.count > search.box for new in cards):
        yield phrase("You asked for more dice than the {box} in the box.", box=search.box)
