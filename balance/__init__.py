"""Is this deck fair, and what should change if it is not?"""

from importlib import import_module
from typing import TYPE_CHECKING

from balance.errors import BalanceError

if TYPE_CHECKING:
    from balance.commands.annotate import annotate
    from balance.commands.cards import odds_table, rewards_table, solve
    from balance.commands.clues import clues_table
    from balance.commands.fit import fit
    from balance.commands.gate import check, diff
    from balance.commands.printing import print_cards
    from balance.commands.report import write_report
    from balance.commands.simulate import simulate
    from balance.commands.tune import tune
    from balance.commands.workbench import try_table
    from balance.decks.read.load import load_deck
    from balance.decks.settings import load_settings

__all__ = [
    "BalanceError",
    "annotate",
    "check",
    "clues_table",
    "diff",
    "fit",
    "load_deck",
    "load_settings",
    "odds_table",
    "print_cards",
    "rewards_table",
    "simulate",
    "solve",
    "try_table",
    "tune",
    "write_report",
]

# Each is imported on first use, so that no command pays for a library it does not need.
_HOMES = {
    "annotate": "balance.commands.annotate",
    "check": "balance.commands.gate",
    "clues_table": "balance.commands.clues",
    "diff": "balance.commands.gate",
    "fit": "balance.commands.fit",
    "load_deck": "balance.decks.read.load",
    "load_settings": "balance.decks.settings",
    "odds_table": "balance.commands.cards",
    "print_cards": "balance.commands.printing",
    "rewards_table": "balance.commands.cards",
    "simulate": "balance.commands.simulate",
    "solve": "balance.commands.cards",
    "try_table": "balance.commands.workbench",
    "tune": "balance.commands.tune",
    "write_report": "balance.commands.report",
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'balance' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
