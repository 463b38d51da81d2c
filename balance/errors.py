"""The errors that bad input raises. The command line prints them and exits with 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class BalanceError(ValueError):
    """Input that cannot be used. The message gives the cause and the fix."""


class TaskError(BalanceError):
    """A fault in one field of a dice task; `field` is the deck's column for it."""

    def __init__(self, message: str, field: str = "goal") -> None:
        super().__init__(message)
        self.field = field


class TooBigError(TaskError):
    """A task past the solver's limits."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion for a mistyped word, or "" when nothing is near."""
    from balance.text.language import say  # which raises these errors itself

    near = get_close_matches(word.lower(), list(known), n=1)
    return say('did you mean "{word}"?', word=near[0]) if near else ""
