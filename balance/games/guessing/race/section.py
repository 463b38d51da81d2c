"""The whole races of a clue deck's report."""

from balance.games.guessing.deck.deck import ClueDeck
from balance.run import Run
from balance.sim.section import GameSection


def race_section(deck: ClueDeck, run: Run) -> GameSection:
    """Plays the races, unless the run asks for none."""
    if run.games == 0:
        return GameSection()
    from balance.games.guessing.race.simulator import RaceSimulator

    return RaceSimulator(deck, run).section()
