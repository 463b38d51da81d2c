"""`clues --compare`: the same cards under other tables of points, orders and round lengths."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from balance.errors import BalanceError
from balance.games.guessing.points.figures import Position, ReaderShare, Unsolved
from balance.games.guessing.points.result import DeckPoints, basis_note
from balance.games.guessing.points.verdicts import FAULTS
from balance.games.guessing.rules import POINTS_SETTINGS, GuessingRules
from balance.results import table as t
from balance.results.data import data_fields
from balance.results.finding import Finding
from balance.results.table import Column, Table
from balance.settings import Settings
from balance.text.language import say
from balance.text.numbers import listed, percent

_OF_A_ROUND = (
    *(*POINTS_SETTINGS, "order", "slots", "skill"),
    *("question_chance", "question_strength", "default_strength"),
)


@dataclass(frozen=True)
class Comparison:
    """The deck's points under one set of rules. All but `reader_shares` is at the run's table."""

    setting: str  # as it was asked for, such as "guessing.slots=10"
    reader_shares: tuple[ReaderShare, ...]
    positions: tuple[Position, ...]
    unsolved: Unsolved
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class _Row(ReaderShare):
    setting: str


def comparison(setting: str, points: DeckPoints) -> Comparison:
    """What is compared of a deck's points."""
    return Comparison(setting, points.shares, points.positions, points.unsolved, points.findings)


def asked_rules(
    compare: Iterable[str], changed: Callable[[Sequence[str], str], Settings]
) -> Mapping[str, GuessingRules]:
    """The rules of each variant, by its label. `changed` applies a variant's changes."""
    from balance.sim.compare import what_if

    rules = {}
    for question in map(what_if, compare):
        for label, changes in question.variants.items():
            rules[label] = changed(changes, question.text).guessing
            keys = {change.partition("=")[0].strip() for change in changes}
            if not keys <= {f"guessing.{key}" for key in _OF_A_ROUND}:
                raise BalanceError(
                    say(
                        "--compare {change}: clues compares only {keys} of [guessing]; use "
                        "--set for another setting, or simulate --compare for a rule of the race",
                        change=question.text,
                        keys=listed(_OF_A_ROUND, most=len(_OF_A_ROUND)),
                    )
                )
    return rules


def comparison_table(compared: Sequence[Comparison], players: int, basis: str) -> Table[Comparison]:
    """A row for each set of rules, for people."""

    def share(at: int, size: int) -> Column[Comparison]:
        def text(row: Comparison) -> str:
            found = row.reader_shares[at]
            return percent(found.reader_share) + "*" * (found.method != "exact")

        return Column(str(size), t.FIGURES, text)

    def rules(row: Comparison) -> str:
        """With spaces, at which a long list can wrap."""
        return (
            re.sub(r"\s*([,=])\s*", r"\1 ", row.setting).replace("guessing.", "").replace("=", " =")
        )

    def verdict(row: Comparison) -> str:
        return ", ".join(say(FAULTS[each.kind]) for each in row.findings) or say("ok")

    unsolved = say("Unsolved: at a table of {players}.", players=players)
    columns: list[Column[Comparison]] = [
        Column(say("Rules"), t.TEXT, rules),
        *(share(at, each.players) for at, each in enumerate(compared[0].reader_shares)),
        Column(say("Unsolved"), t.CHANCE, lambda row: row.unsolved.chance, spare=2, note=unsolved),
        Column(say("Verdict"), t.TEXT, verdict),
    ]
    notes = [say("The verdicts are for a table of {players}.", players=players)]
    shares = [each for row in compared for each in row.reader_shares]
    if margin := max(each.high - each.low for each in shares) / 2:
        notes.append(say("* Simulated, to within {margin} (95%).", margin=percent(margin)))
    title = say("The reader's share with 2 to 6 players")
    rows = list(_folded(compared))
    return Table("clue-comparisons", title, columns, rows, [*notes, *basis_note(basis)])


def _folded(compared: Sequence[Comparison]) -> Iterator[Comparison]:
    """One row for a range of values that all come to the same, as slots past a card's last do."""

    def outcome(numbered: tuple[int, Comparison]) -> object:
        at, row = numbered
        key, _, value = row.setting.rpartition("=")
        kinds = [each.kind for each in row.findings]
        return value.isdecimal() and (key, int(value) - at, row.reader_shares, row.unsolved, kinds)

    for alike, numbered in groupby(enumerate(compared), outcome):
        rows = [row for _, row in numbered]
        if alike and len(rows) > 2:
            last = rows[-1].setting.rpartition("=")[2]
            rows = [replace(rows[0], setting=f"{rows[0].setting}..{last}")]
        yield from rows


def comparison_rows(compared: Sequence[Comparison]) -> Table[_Row]:
    """A row for each set of rules and table size, for programs."""
    rows = [
        _Row(**vars(share), setting=each.setting)
        for each in compared
        for share in each.reader_shares
    ]
    fields = dict.fromkeys(("setting", *data_fields(_Row)))
    return Table("clue-comparisons", "", (), rows, (), _Row, tuple(fields))
