"""`simulate`: the one place that picks the game by the deck's kind."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance import defaults
from balance.analysis.clues import ClueAnalysis
from balance.analysis.games import GameAnalysis, RaceAnalysis
from balance.analysis.questions import Pricing, WhatIf, other_readings, what_if
from balance.commands.bots import names_policies
from balance.commands.project import DeckSource, Project
from balance.decks.deck import ClueDeck, Deck, TaskDeck, keeping_notice
from balance.decks.settings import Settings
from balance.decks.write.outputs import check_outputs, write_outputs
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.run import Bots, Run
from balance.statistics import Estimate
from balance.text.language import N_, say
from balance.text.numbers import counted, listed, whole
from balance.text.seats import ordinal
from balance.views.answer import Answer, traced
from balance.views.games.questions import compare_reply, open_rules_reply, prices_reply, with_reply
from balance.views.games.race import RaceView
from balance.views.games.simulation import GameView
from balance.views.games.trace import race_trace, trace_answer
from balance.views.games.zocken import ZockenView
from balance.views.table import mean, share

if TYPE_CHECKING:
    import pandas as pd

_FRAMES = ("seats", "figures", "cards", "actions", "table_sizes", "steals", "skill")


@dataclass(frozen=True)
class _Playable:
    view: Callable[[Any, Run, int], GameView[Any]]  # of a deck, for a number of games
    trace: Callable[[Any], Answer]
    wrong_setting: str  # what --compare says of a setting that is not in `section`
    section: str


_GAMES: dict[type, _Playable] = {
    TaskDeck: _Playable(
        lambda deck, run, games: ZockenView(GameAnalysis(TaskAnalysis(deck, run), games)),
        trace_answer,
        N_(
            "--compare {change}: this setting does not affect a game with a task deck; "
            "compare one of [zocken], as in zocken.bank=48"
        ),
        "zocken",
    ),
    ClueDeck: _Playable(
        lambda deck, run, games: RaceView(RaceAnalysis(ClueAnalysis(deck, run), games)),
        race_trace,
        N_(
            "--compare {change}: this setting does not affect a game with a clue deck; "
            "compare one of [guessing], as in guessing.track=60"
        ),
        "guessing",
    ),
}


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
        rows = "".join(
            f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in self._figures()
        )
        findings = "".join(f"<li>{escape(text)}</li>" for text in self.findings)
        return f"<p>{self._headline()}</p><table>{rows}</table><ul>{findings}</ul>"

    def _headline(self) -> str:
        return say("{games}, with 95% intervals", games=counted(self.games, "game", "games"))

    def _figures(self) -> list[tuple[str, str]]:
        return [
            *(
                (say("The {seat} player wins", seat=ordinal(seat, len(self.wins))), share(win))
                for seat, win in enumerate(self.wins)
            ),
            (say("Rounds"), mean(self.rounds)),
            (say("Unfinished"), share(self.unfinished)),
        ]


def simulate(
    deck: DeckSource,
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

    project = Project.of(settings)
    view = _view(project.decks([deck]), project.plan(players, 0, seed, games=games, bots=bots))
    played = view.analysis.cards.deck
    outcome = view.analysis.found.outcome
    frames = {name: table.frame() for name, table in view.tables.items()}
    return Simulation(
        outcome.games,
        outcome.seats,
        outcome.rounds,
        outcome.unfinished,
        (*keeping_notice(played), *(found.text for found in traced(view.findings, played))),
        **{name: frames.get(name, pd.DataFrame()) for name in _FRAMES},
    )


def run_simulate(
    project: Project,
    deck: "DeckSource | None" = None,
    *,
    games: int = defaults.GAMES,
    bots: "Bots | None" = None,
    compare: Iterable[str] = (),
    open_rules: bool = False,
    prices: bool = False,
    plot: Path | None = None,
    plain_run: bool = True,
    trace: bool = False,
    players: int = defaults.PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> Answer:
    """`compare` holds changes of the settings, as "KEY=VALUE", "KEY=LOW..HIGH" or "A=1 and B=2"."""
    asked = list({each.text: each for each in map(what_if, compare)}.values())
    _check_flags(asked, open_rules, prices, plot, trace)
    check_outputs([plot] if plot else [], force)
    variants = {label: (each, q.text) for q in asked for label, each in q.variants.items()}
    changes = {label: project.changed(*each) for label, each in variants.items()}
    decks = project.decks([deck] if deck else [])
    run = project.plan(players, 0, seed, games=games, bots=bots)
    view = _view(decks, run, [change for each, _ in variants.values() for change in each])
    analysis, played = view.analysis, view.analysis.cards.deck
    game = _GAMES[type(played)]
    if trace:
        return game.trace(analysis).on(played)
    if asked:
        reply = compare_reply(view, asked, view.compare(changes))
    elif open_rules:
        reply = open_rules_reply(view, view.compare(other_readings(run.settings, game.section)))
    elif not prices:
        return view.answer().on(played)
    elif isinstance(analysis, GameAnalysis):
        reply = prices_reply(Pricing(analysis))
    else:
        raise BalanceError(
            say(
                "--prices needs a task deck, as a race has no chip actions; "
                "try --compare guessing.steal_points=5..15"
            )
        )
    answer = with_reply(view, reply, plain_run).on(played)
    if plot and reply.plot:
        from balance.render.report import as_pictures

        (picture,) = as_pictures(reply.plot, [plot.suffix[1:].lower()], answer.notices).values()
        write_outputs({plot: picture}, force)
        return replace(answer, notices=(*answer.notices, say("Wrote {path}", path=plot)))
    return answer


def _check_flags(
    asked: Sequence[WhatIf], open_rules: bool, prices: bool, plot: Path | None, trace: bool
) -> None:
    if trace and asked:
        raise BalanceError(
            say("--trace shows one game; change its rules with --set, not --compare")
        )
    flags = {"--compare": asked, "--open-rules": open_rules, "--prices": prices, "--trace": trace}
    if len(given := [flag for flag, on in flags.items() if on]) > 1:
        raise BalanceError(
            say("{flags} each need a run of their own; --set changes a rule", flags=listed(given))
        )
    if plot and not (prices or any(each.key for each in asked)):
        raise BalanceError(
            say("--plot draws a sweep; add --prices, or a range as in --compare zocken.bank=30..40")
        )
    if plot and plot.suffix.lower() not in (".png", ".svg"):
        raise BalanceError(say("--plot {path}: the name must end in .png or .svg", path=plot))


def _view(decks: Sequence[Deck], run: Run, changes: Collection[str] = ()) -> GameView[Any]:
    """Of two decks the task deck is played, unless the bots, changes or expansions are a race's."""
    if run.games == 0:
        most = whole(defaults.MOST_GAMES)
        raise BalanceError(say("games must be from 1 to {most}, not 0", most=most))
    racing = names_policies(run) or any(label.startswith("guessing.") for label in changes)
    if added := run.settings.decks.expansions:
        tasks = [part.path for deck in decks if isinstance(deck, TaskDeck) for part in deck.files]
        racing |= not any(Path(path) in tasks for path in added)
    deck = min(decks, key=lambda deck: isinstance(deck, ClueDeck) != racing)
    game = _GAMES[type(deck)]
    for change in changes:
        if not change.startswith(f"{game.section}."):
            raise BalanceError(say(game.wrong_setting, change=change))
    return game.view(deck, run, run.games or defaults.GAMES)
