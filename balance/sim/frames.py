"""What `balance.simulate` returns: a run's figures for Python and for a notebook."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Self

from balance.sim import wording as w
from balance.sim.result import GamesResult
from balance.sim.statistics import Estimate
from balance.text.language import say
from balance.text.numbers import counted
from balance.text.seats import ordinal

if TYPE_CHECKING:
    import pandas as pd

_FRAMES = ("seats", "figures", "cards", "actions", "table_sizes", "steals", "skill")


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What whole games found. The DataFrames have the columns of the report's CSV files.

    Those that a game lacks are empty: `actions` and `table_sizes` are Zocken's, `steals` and
    `skill` the race's.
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

    @classmethod
    def of(cls, result: GamesResult) -> Self:
        """The result of a plain run, with its tables as DataFrames."""
        import pandas as pd

        tables, rounds = result.tables(), result.rounds
        return cls(
            result.games,
            tuple(seat.wins for seat in result.seats),
            Estimate(rounds.mean, rounds.low, rounds.high),
            Estimate(result.unfinished, *result.unfinished_interval),
            (*map(str, result.caveats), *(found.text for found in result.findings)),
            *(tables[name].frame() if name in tables else pd.DataFrame() for name in _FRAMES),
        )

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
                (say("The {seat} player wins", seat=ordinal(seat, len(self.wins))), w.share(win))
                for seat, win in enumerate(self.wins)
            ),
            (say("Rounds"), w.mean(self.rounds)),
            (say("Unfinished"), w.share(self.unfinished)),
        ]
