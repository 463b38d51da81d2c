"""What a changed rule does to each figure, when the same games are played both ways."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.finding import Finding
from balance.results.table import Column, Table
from balance.sim import wording as w
from balance.sim.statistics import Estimate
from balance.sim.tension import TENSION, Tension
from balance.sim.verdicts import ChangeVerdict, judge_changes
from balance.text.language import N_, say
from balance.text.numbers import listed
from balance.text.phrase import Text, later, phrase
from balance.text.seats import ordinal


class Unit(NamedTuple):
    """How a figure and its change are written."""

    figure: Callable[[Estimate], str]
    change: Callable[[Estimate], str]
    sentence: str  # of {figure} and {change}


SHARE = Unit(w.share, w.points, N_("{figure} {change} percentage points"))
MEAN = Unit(w.mean, w.change, N_("{figure} {change}"))
UNVARIED = Unit(w.unvaried, w.unvaried_change, MEAN.sentence)
POINTS = Unit(w.hundredths, w.points, N_("{figure} {change} points"))
CLEAR = N_("{change} makes a clear difference: {figures}.")
UNCLEAR = N_("{change} changes nothing by clearly more than luck would.")


@dataclass(frozen=True)
class Change:
    """One figure in the base game and the variant, and its paired change. None: cannot tell."""

    figure: str
    label: ForPeople[Text]
    base: Estimate | None
    variant: Estimate | None
    change: Estimate | None
    unit: ForPeople[Unit]


@dataclass(frozen=True)
class CardChange:
    """The same for what being dealt one card does."""

    id: str
    base: Estimate | None
    variant: Estimate | None
    change: Estimate | None
    deck: str


@dataclass(frozen=True)
class Compared:
    """One variant against the base game."""

    setting: str  # as it was asked for, such as "bank=48"
    figures: tuple[Change, ...]
    cards: tuple[CardChange, ...]  # empty unless the game deals cards

    @property
    def verdict(self) -> ChangeVerdict:
        """Which changes are more than luck."""
        return judge_changes({row.figure: row.change for row in self.figures})

    def finding(self) -> Finding:
        """Names those changes."""
        verdict = self.verdict
        moved = tuple(
            phrase(
                row.unit.sentence,
                figure=later(w.in_a_sentence, row.label),
                change=later(row.unit.change, change),
            )
            for row in self.figures
            if (change := verdict.clear.get(row.figure))
        )
        same = N_("{change} changed none of these figures.")
        sentence = CLEAR if moved else same if verdict.identical else UNCLEAR
        message = phrase(sentence, change=self.setting, figures=later(listed, moved, most=8))
        return Finding("difference" if moved else "no_difference", "note", message)


def win_changes(
    base: Sequence[Estimate], variant: Sequence[Estimate], changes: Sequence[Estimate]
) -> Iterator[Change]:
    """A row for each seat's wins."""
    for seat, (old, new, change) in enumerate(zip(base, variant, changes, strict=True)):
        label = phrase("Win rate of the {seat} player", seat=later(ordinal, seat, len(base)))
        yield Change(f"win_{seat}", label, old, new, change, SHARE)


def tension_changes(base: Tension, variant: Tension) -> Iterator[Change]:
    """A row for comebacks, lead changes and the margin."""
    for key, change in variant.change_from(base).items():
        old, new = getattr(base, key), getattr(variant, key)
        yield Change(key, phrase(TENSION[key]), old, new, change, tension_unit(key))


def tension_unit(key: str) -> Unit:
    """How this figure of `TENSION` is written."""
    return SHARE if key == "comeback" else MEAN


def change_table(
    name: str, title: str, rows: Sequence[Change], note: Text, headings: tuple[str, str]
) -> Table[Change]:
    """The figures side by side. `headings` name the base game and the variant."""
    columns: list[Column[Change]] = [
        Column(say("Figure"), t.TEXT, lambda row: str(row.label)),
        Column(headings[0], t.FIGURES, lambda row: row.base and row.unit.figure(row.base)),
        Column(headings[1], t.FIGURES, lambda row: row.variant and row.unit.figure(row.variant)),
        Column(say("Change"), t.FIGURES, lambda row: row.change and row.unit.change(row.change)),
    ]
    return Table(name, title, columns, rows, [f"{note} {say(w.INTERVALS)}"], Change)
