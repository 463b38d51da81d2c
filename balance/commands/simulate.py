"""`simulate`: the one place that picks the game by the deck's kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from balance import defaults
from balance.analysis.games import GameAnalysis, RaceAnalysis
from balance.analysis.run import Bots, Run, names_policies, plan
from balance.analysis.tasks import TaskAnalysis
from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.defaults import MOST_GAMES
from balance.errors import BalanceError
from balance.statistics import Estimate
from balance.text.numbers import counted
from balance.views import table as estimates
from balance.views.answer import Answer, traced
from balance.views.games import race as race_tables
from balance.views.games import zocken as tables
from balance.views.games.race import race_answer, race_findings
from balance.views.games.trace import race_trace, trace_answer
from balance.views.games.zocken import game_findings, games_answer

if TYPE_CHECKING:
    import pandas as pd

_SETTINGS = {
    GameAnalysis: ("task", "zocken", "bank=48"),
    RaceAnalysis: ("clue", "guessing", "track=60"),
}
_GAME_TABLES = {
    part.__name__: part
    for part in (tables.seats, tables.figures, tables.cards, tables.actions, tables.table_sizes)
}
_RACE_TABLES = {part.__name__: part for part in race_tables.ALL}


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What whole games found. The DataFrames have the columns of the report's CSV files.

    `actions` and `table_sizes` are empty for a clue deck, `steals` and `skill` for a task deck.
    """

    games: int
    wins: tuple[Estimate, ...]  # by seat
    rounds: Estimate
    unfinished: Estimate
    findings: tuple[str, ...]
    seats: "pd.DataFrame"
    figures: "pd.DataFrame"
    cards: "pd.DataFrame"
    actions: "pd.DataFrame"
    table_sizes: "pd.DataFrame"
    steals: "pd.DataFrame"
    skill: "pd.DataFrame"

    def __repr__(self) -> str:
        return "\n".join([f"{self._headline()}:", *(f"  {k}: {v}" for k, v in self._figures())])

    def _repr_html_(self) -> str:
        rows = "".join(f"<tr><th>{k}</th><td>{escape(v)}</td></tr>" for k, v in self._figures())
        findings = "".join(f"<li>{escape(text)}</li>" for text in self.findings)
        return f"<p>{self._headline()}</p><table>{rows}</table><ul>{findings}</ul>"

    def _headline(self) -> str:
        return f"{counted(self.games, 'game', 'games')}, with 95% intervals"

    def _figures(self) -> list[tuple[str, str]]:
        return [
            *((f"Seat {seat} wins", estimates.share(win)) for seat, win in enumerate(self.wins)),
            ("Rounds", estimates.mean(self.rounds)),
            ("Unfinished", estimates.share(self.unfinished)),
        ]


def simulate(
    deck: Deck,
    games: int = defaults.GAMES,
    *,
    players: int = defaults.PLAYERS,
    bots: "Bots | None" = None,
    seed: int | None = None,
    settings: Settings | None = None,
) -> Simulation:
    """Play whole games. `bots` is one bot for all seats or one for each.

    With a task deck a bot is a name or a function; with a clue deck it is a steal policy.
    """
    import pandas as pd

    study = _study(deck, plan(players, 0, seed, settings, games=games, bots=bots))
    if isinstance(study, RaceAnalysis):
        findings = race_findings(study)
        frames = {name: part(study).frame() for name, part in _RACE_TABLES.items()}
    else:
        findings = game_findings(study)
        frames = {name: part(study).frame() for name, part in _GAME_TABLES.items()}
    outcome = study.found.outcome
    return Simulation(
        outcome.games,
        outcome.seats,
        outcome.rounds,
        outcome.unfinished,
        tuple(found.text for found in traced(findings, deck)),
        **{name: frames.get(name, pd.DataFrame()) for name in (*_GAME_TABLES, *_RACE_TABLES)},
    )


def simulation_answer(
    decks: Sequence[Deck], run: Run, changes: Mapping[str, Settings], trace: bool = False
) -> Answer:
    """`changes` holds the settings to compare, by their "KEY=VALUE".

    Of two decks the task deck is played, unless the bots, changes or expansions are a race's.
    """
    racing = names_policies(run) or any(label.startswith("guessing.") for label in changes)
    if added := run.settings.decks.expansions:
        tasks = [part.path for deck in decks if isinstance(deck, TaskDeck) for part in deck.files]
        racing |= not any(Path(path) in tasks for path in added)
    deck = min(decks, key=lambda deck: isinstance(deck, ClueDeck) != racing)
    study = _study(deck, run)
    kind, section, example = _SETTINGS[type(study)]
    for label in changes:
        if not label.startswith(f"{section}."):
            raise BalanceError(
                f"--compare {label}: this setting does not affect a game with a {kind} deck; "
                f"compare one of [{section}], as in {section}.{example}"
            )
    if trace and changes:
        raise BalanceError("--trace shows one game; change its rules with --set, not --compare")
    if isinstance(study, RaceAnalysis):
        return (race_trace(study) if trace else race_answer(study, changes)).on(deck)
    if trace:
        return trace_answer(study).on(deck)
    return games_answer(study, {label: each.zocken for label, each in changes.items()}).on(deck)


def _study(deck: Deck, run: Run) -> GameAnalysis | RaceAnalysis:
    if run.games == 0:
        raise BalanceError(f"games must be from 1 to {MOST_GAMES:,}, not 0")
    match deck:
        case TaskDeck():
            return GameAnalysis(TaskAnalysis(deck, run), run.games or defaults.GAMES)
        case ClueDeck():
            return RaceAnalysis(deck, run, run.games or defaults.GAMES)
    raise BalanceError('whole games need a deck, as in simulate(load_deck("cards.csv"))')
