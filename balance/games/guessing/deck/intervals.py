"""Reads the intervals that a fit wrote beside a clue deck's figures."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from balance.errors import BalanceError
from balance.games.guessing.card import Evidence, Joint
from balance.games.guessing.deck.fields import JOINT_NOTES
from balance.games.guessing.deck.origin import Origin
from balance.sheets.cells import DateText, parse_chance, parse_whole, tidy, unformatted
from balance.sheets.read.table import Rows
from balance.sheets.sheet import Row
from balance.text.language import N_
from balance.text.phrase import Text, phrase

T = TypeVar("T")


@dataclass
class Intervals:
    """Reads what a fit wrote. A fault there costs only the interval, never the card."""

    table: Rows
    passed_over: dict[Text, dict[int, Row]] = field(default_factory=dict)  # by the warning

    def beside(
        self, rows: list[Row], name: str, ending: str, chance: float | None
    ) -> tuple[Evidence | None, bool]:
        """A chance's interval, and whether it has one that is damaged."""
        columns = [f"{name}_{part}{ending}" for part in ("low", "high", "rounds")]
        row = next((r for r in rows for c in columns[:2] if not self.table.blank(r, c)), None)
        if row is None or chance is None:
            return None, False
        low, high = (self._read(row, column, parse_chance) for column in columns[:2])
        rounds = self._read(row, columns[2], partial(parse_whole, least=0))
        miscounted = rounds is None and not self.table.blank(row, columns[2])
        damaged = False
        if low is None or high is None or low > high or miscounted:
            damaged = True
            form = N_(
                "{name}_low, {name}_high or {name}_rounds is damaged, so the interval "
                "is passed over and {name} counts as a rough guess; run balance fit again"
            )
        elif not float(low) <= chance <= float(high):
            form = N_(
                "{name} lies outside {name}_low to {name}_high, so the interval "
                "is passed over; clear it, or run balance fit again"
            )
        else:
            return Evidence(float(low), float(high), rounds), False
        self.passed_over.setdefault(phrase(form, name=name), {})[row.number] = row
        return None, damaged

    def joint(self, rows: list[Row]) -> Joint | None:
        """The figures on the whole card, if they are there and undamaged."""
        row = next((r for r in rows for c in JOINT_NOTES if not self.table.blank(r, c)), None)
        if row is None:
            return None
        read = [self._read(row, column, _parse_signed) for column in JOINT_NOTES]
        if len(figures := [each for each in read if each is not None]) == len(read):
            found = Joint(*figures)
            if 0 <= found.lone_solve_low <= found.lone_solve <= found.lone_solve_high:
                return found
        message = phrase(
            "strength_correlation or a lone_solve column is damaged, so all four are passed over; "
            "clear them, or run balance fit again"
        )
        self.passed_over.setdefault(message, {})[row.number] = row
        return None

    def origin(self, rows: list[Row]) -> Origin | None:
        """What the card was fitted from, if the deck says."""
        row = next((r for r in rows if not self.table.blank(r, "fitted_from")), None)
        try:
            return Origin.parse(self.table.typed(row, "fitted_from")) if row else None
        except ValueError:
            message = phrase(
                "fitted_from is damaged, so a reworded clue would go unnoticed; run balance fit "
                "again"
            )
            self.passed_over.setdefault(message, {})[rows[0].number] = rows[0]
            return None

    def warn(self) -> None:
        """Notes one warning for each kind of damage that was passed over."""
        for message, rows in self.passed_over.items():
            self.table.warn_rows([*rows.values()], None, message)

    def _read(self, row: Row, column: str, parse: Callable[[str], T]) -> T | None:
        cell = self.table.cell(row, column)
        with suppress(BalanceError):
            return None if isinstance(cell, DateText) else parse(tidy(unformatted(cell)))
        return None


def _parse_signed(text: str) -> float:
    size = float(parse_chance(text.removeprefix("-")))
    return -size if text.startswith("-") else size
