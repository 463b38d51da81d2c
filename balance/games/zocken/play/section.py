"""The whole games of a task deck's report."""

from dataclasses import replace

from balance.games.zocken.analysis import TaskAnalysis
from balance.results.finding import Finding
from balance.results.page import Prose
from balance.sheets.sheet import DeckError
from balance.sim.section import GameSection
from balance.text.phrase import phrase


def game_section(tasks: TaskAnalysis) -> GameSection:
    """Plays the games, or says why this deck cannot be played."""
    if tasks.run.games == 0:
        return GameSection()
    from balance.games.zocken.simulate.simulator import ZockenSimulator

    try:
        section = ZockenSimulator(tasks).section()
    except DeckError as error:
        why = phrase("Whole games are left out: {message}.", message=error.faults[0].message)
        found = Finding("not_played", "note", why, deck=tasks.deck.name)
        return GameSection((Prose(str(why)),), (found,))
    # The section on rewards already puts these at the top of the page.
    return replace(section, findings=tuple(f for f in section.findings if f.kind != "flat"))
