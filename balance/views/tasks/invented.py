"""The cards that a search has invented, and what to say when there are too few."""

from collections.abc import Iterator, Sequence

from balance.explain.traps import BOX_DICE
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.invention import NARROWEST_GAP, Invention, Search
from balance.games.zocken.variants import Span
from balance.odds.task import Task
from balance.text.language import say, say_for
from balance.text.numbers import counted, tick_percent, whole
from balance.views import table as t
from balance.views.answer import Answer, deck_notices
from balance.views.page import Block, Points, Prose
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import CHIPS, WHO_ROLLS, chance, method_notes

NEAREST = 3


def _task(new: Invention) -> Task:
    assert new.solved.card.task
    return new.solved.card.task


def _table(title: str, cards: Sequence[Invention]) -> Table:
    """As a CSV file, it is a deck."""
    number = {new.solved.card.id: at for at, new in enumerate(cards, 1)}
    rolls = t.Kind(lambda n: say("unlimited") if n == "unlimited" else str(n))
    columns: list[Column[Invention]] = [
        Column(None, "#", t.WHOLE, lambda c: number[c.solved.card.id]),
        Column("id", None, t.TEXT, lambda c: c.solved.card.id),
        Column("goal", say("Goal"), t.CODE, lambda c: _task(c).goal.text),
        Column("dice", say("Dice"), t.TEXT, lambda c: str(_task(c).dice)),
        Column("rolls", say("Rolls"), rolls, lambda c: _task(c).rolls or "unlimited"),
        Column("keep", say("Keep"), t.TEXT, lambda c: _task(c).keep_text),
        Column("players", None, t.TEXT, lambda c: str(c.solved.card.players)),
        Column(None, say("For"), t.TEXT, lambda c: say(WHO_ROLLS[c.solved.card.players])),
        Column("p", say("Odds"), t.CHANCE, lambda c: chance(c.solved.odds)),
        Column("chips", say("Chips"), CHIPS, lambda c: c.solved.card.chips_cell),
        Column("text", None, t.TEXT, lambda c: c.solved.card.shown_text),
        Column("text_de", None, t.TEXT, lambda c: c.solved.card.text_de),
        Column("kind", None, t.TEXT, lambda c: c.kind),
        Column("method", None, t.TEXT, lambda c: c.solved.odds.method),
        Column("gap", say("Fills the gap"), t.CHANCE_SPAN, lambda c: c.gap, spare=1),
    ]
    return tabulate("cards", title, columns, cards, method_notes(c.solved.odds for c in cards))


def invent_answer(
    search: Search, odds: Span | None, count: int, deck: TaskAnalysis | None
) -> Answer:
    def in_order(new: Invention) -> tuple[str, float]:
        return str(new.solved.card.players), -new.solved.odds.p

    cards = sorted(search.found, key=in_order)
    nearest = search.nearest(odds, NEAREST) if odds and not cards else []
    title = say("New cards for the gaps of {deck}", deck=deck and deck.deck.name)
    if odds:
        low, high = (tick_percent(float(end)) for end in odds)
        title = say("New cards with odds from {low} to {high}", low=low, high=high)
    table, near = _table(title, cards), _table(say("The nearest that were found"), nearest)
    shortfall = list(_shortfall(search, odds, count))
    notes = list(_notes(search, cards or nearest, deck))
    blocks: list[Block] = []
    if shown := cards or nearest:
        texts = (f"#{at}: {new.solved.card.shown_text}" for at, new in enumerate(shown, 1))
        blocks += [table if cards else near, Points(say("Their texts"), tuple(texts))]
        blocks.append(Prose(" ".join(notes)))
    blocks += map(Prose, shortfall)
    document = {
        "deck": deck and deck.deck.name,
        "starter": bool(deck and deck.deck.starter),
        "players": search.table,
        "seed": search.seed,
        "odds": odds and [float(end) for end in odds],
        "tried": search.tried,
        "cards": table.records(),
        "nearest": near.records(),
        "notes": [*shortfall, *notes],
        "warnings": [],
    }
    return Answer(deck_notices(deck.deck) if deck else (), table, document, tuple(blocks), ())


def _shortfall(search: Search, odds: Span | None, count: int) -> Iterator[str]:
    found = len(search.found)
    if found == count:
        return
    cards = [*search.deck, *(new.solved for new in search.found)]
    if not odds and not search.gaps(cards):
        points = round(100 * NARROWEST_GAP)
        if found:
            yield say("With these, no gap of {points} points or more is left.", points=points)
        else:
            yield say("The deck has no gap of {points} points or more.", points=points)
        return
    if not search.tried:
        yield say(
            "Nothing fits: no card could be tried with these dice, rolls and keeping. They do not "
            "go together, or are too big to search; balance try solves a single card."
        )
        return
    tried = counted(search.tried, "card", "cards")
    opening = say("Nothing fits, of {tried} tried.", tried=tried)
    if found:
        opening = say_for(
            found,
            "Only 1 card fits, of {tried} tried.",
            "Only {found} cards fit, of {tried} tried.",
            found=whole(found),
            tried=whole(search.tried),
        )
    yield f"{opening} " + say("Allow other odds, dice or rolls, or try another seed.")


def _notes(search: Search, cards: Sequence[Invention], deck: TaskAnalysis | None) -> Iterator[str]:
    if not cards:
        return
    if any(new.solved.card.players == "all" for new in cards):
        yield say("The odds are for best play at a table of {players}.", players=search.table)
    else:
        yield say("The odds are for best play.")
    if deck:
        priced = {each.card.players for each in search.deck if each.reward is not None}
        pooled = priced and deck.run.settings.rewards.across_groups
        if pooled or all(new.solved.card.players in priced for new in cards):
            yield say("The chips are those that fit {deck}.", deck=deck.deck.name)
        else:
            yield say(
                "The chips are a rough guess where {deck} has no card with chips for as many "
                "players.",
                deck=deck.deck.name,
            )
    else:
        yield say("With no deck to go by, the chips follow rewards.default_bands.")
    if any(_task(new).dice.count > BOX_DICE for new in cards):
        yield say("You asked for more dice than the {box} in the box.", box=BOX_DICE)
    yield say("Another seed gives other cards.")
