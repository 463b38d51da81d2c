"""The whole games of the deck's page, which come later than the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance import defaults
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.deck.deck import TaskDeck
from balance.project.load import AnyDeck
from balance.results.finding import Finding, worst_first
from balance.run import Run
from balance.sheets.sheet import DeckError
from balance.sim.simulator import Simulator
from balance.text.language import say


@dataclass(frozen=True)
class GameSummary:
    """What the games show. `about` says how many were played, or why none was."""

    about: str
    findings: tuple[Finding, ...] = ()


def games_of(deck: AnyDeck, run: Run, told: Sequence[Finding] = ()) -> GameSummary:
    """Plays as many whole games as a report does. Findings like those `told` are left out."""
    if isinstance(deck, TaskDeck) and (advice := _too_small(deck, run)):
        return GameSummary(advice)
    try:
        games = _simulator(deck, run)
        about = say("These figures come from {setting}.", setting=games.played)
        known = {(found.kind, found.card) for found in told}
        standing, _ = run.settings.warnings.sift(games.findings())
        return GameSummary(about, worst_first(f for f in standing if (f.kind, f.card) not in known))
    except DeckError as error:
        why = error.faults[0].message
        return GameSummary(say("Whole games are left out: {message}.", message=why))


def _simulator(deck: AnyDeck, run: Run) -> Simulator:
    if isinstance(deck, TaskDeck):
        from balance.games.zocken.simulate.simulator import ZockenSimulator

        return ZockenSimulator(TaskAnalysis(deck, run))
    from balance.games.guessing.race.simulator import RaceSimulator

    return RaceSimulator(deck, run)


def _too_small(deck: TaskDeck, run: Run) -> str:
    """What to do about a deck that cannot be dealt. A smaller table is offered only if it can."""
    cards = sum(card.copies for card in deck.cards)
    rules = run.settings.zocken
    needed = {size: rules.cards_needed(size) for size in defaults.TABLE_SIZES}
    if cards >= needed[run.players]:
        return ""
    if rules.market:
        return say(
            "Whole games need {needed} cards to fill the market, and the deck has {cards}. Add "
            "cards, or lower zocken.market.",
            needed=rules.market,
            cards=cards,
        )
    advice = say(
        "Whole games need {needed} cards to deal to {players} players, and the deck has {cards}. "
        "Add {more} more, as new rows or in a column named copies.",
        needed=needed[run.players],
        players=run.players,
        cards=cards,
        more=needed[run.players] - cards,
    )
    if sizes := [size for size, least in needed.items() if least <= cards]:
        advice += " " + say("It is enough for {players} players.", players=max(sizes))
    return advice
