"""The result of a command: one typed struct, from which every format follows."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from balance.results.data import ForPeople
from balance.results.finding import Finding
from balance.results.page import Block, Screen
from balance.results.table import Table
from balance.text.phrase import Text


@dataclass(frozen=True, kw_only=True)
class Result(ABC):
    """JSON is its fields, and CSV and the DataFrame are the rows of its `table`.

    It holds figures only. Its methods put them into words, and neither solve nor play.
    """

    warnings: tuple[Finding, ...] = ()  # about the input or the sums, rather than the balance
    dismissed: tuple[Finding, ...] = ()  # the warnings that the settings dismiss
    notices: ForPeople[tuple[Text, ...]] = ()  # to be said wherever the result is shown

    @abstractmethod
    def table(self) -> Table[Any]:
        """The main table, usually with a row for each card."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]:
        """All that people read."""

    def screen(self) -> Screen | None:
        """What a terminal shows without `--all`. None if that is the `brief`."""
        return None

    def brief(self) -> Iterable[Block]:
        """For a result that has no `screen` because it lists every card: the chief `blocks`."""
        return self.blocks()
