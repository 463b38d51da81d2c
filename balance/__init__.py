"""Is this deck fair, and what should change if it is not?"""

from importlib import import_module
from typing import TYPE_CHECKING

from balance.errors import BalanceError

if TYPE_CHECKING:
    from balance.decks.load import load_deck
    from balance.decks.settings import load_settings
    from balance.odds.solve import solve
    from balance.regression.diff import diff
    from balance.regression.gate import check
    from balance.reporting.fitting.answer import fit
    from balance.reporting.frames import clues_table, odds_table, rewards_table, try_table
    from balance.reporting.report import write_report
    from balance.reporting.simulation import simulate
    from balance.reporting.tuning.answer import tune

__all__ = [
    "BalanceError",
    "check",
    "clues_table",
    "diff",
    "fit",
    "load_deck",
    "load_settings",
    "odds_table",
    "rewards_table",
    "simulate",
    "solve",
    "try_table",
    "tune",
    "write_report",
]

# Each is imported on first use, so that no command pays for a library it does not need.
_HOMES = {
    "check": "balance.regression.gate",
    "clues_table": "balance.reporting.frames",
    "diff": "balance.regression.diff",
    "fit": "balance.reporting.fitting.answer",
    "load_deck": "balance.decks.load",
    "load_settings": "balance.decks.settings",
    "odds_table": "balance.reporting.frames",
    "rewards_table": "balance.reporting.frames",
    "simulate": "balance.reporting.simulation",
    "solve": "balance.odds.solve",
    "try_table": "balance.reporting.frames",
    "tune": "balance.reporting.tuning.answer",
    "write_report": "balance.reporting.report",
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'balance' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
