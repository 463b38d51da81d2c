"""Is this deck fair, and what should change if it is not?"""

from importlib import import_module
from typing import TYPE_CHECKING

from balance.errors import BalanceError

if TYPE_CHECKING:
    from balance.api import diff
    from balance.library import (
        annotate,
        check,
        clues_table,
        fit,
        odds_table,
        print_cards,
        rewards_table,
        simulate,
        solve,
        try_table,
        tune,
        write_report,
    )
    from balance.project.load import load_deck
    from balance.settings import load_settings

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
_HOMES = {"diff": "api", "load_deck": "project.load", "load_settings": "settings"}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'balance' has no attribute {name!r}")
        return getattr(import_module(f"balance.{_HOMES.get(name, 'library')}"), name)


def __dir__() -> list[str]:
    return __all__
