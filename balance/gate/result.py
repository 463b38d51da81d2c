"""The results of `check` and `diff`. JSON is their fields, and CSV the rows of their tables.

Their `warnings` are rows with a rule and a place, so they are no `Result`: `render.ci` shows them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from balance.gate.drift import Change
from balance.gate.settings import DESIGN_RULES, DRIFT_RULES, Excuse
from balance.gate.source import Place, SkippedRow
from balance.results.data import ForPeople
from balance.results.finding import Edit, Finding
from balance.results.table import TEXT, Column, Table
from balance.text.language import N_, say
from balance.text.phrase import Text

Status = Literal["new", "known", "excused", "warning"]
Group = Literal["broken", "changed"]
CHANGES = N_("Changes, largest first")


@dataclass(frozen=True)
class Ruling:
    """A `Finding` with its status and place. Its message names the card, so it can stand alone."""

    card: str | None  # None: about a whole deck, or the settings
    rule: str  # a key of `settings.RULES`
    message: str
    status: Status
    fails: bool
    reason: str | None  # of its excuse
    kind: str | None  # of its deck; one workbook may hold two
    file: str | None  # None: about the settings, or a deck that is gone
    row: int | None
    line: int | None
    group: Group | None  # whether its rule is a design rule or a drift rule; None for a warning
    remedy: str
    edits: tuple[Edit, ...]
    change: str | None  # the mark by which an excuse names this drift
    excuse: ForPeople[Excuse | None]
    place: ForPeople[Place]
    finding: ForPeople[Finding]

    @classmethod
    def of(
        cls,
        found: Finding,
        status: Status = "warning",
        kind: str | None = None,
        place: Place | None = None,
        *,
        strict: bool = False,
        excuse: Excuse | None = None,
        change: str | None = None,
    ) -> "Ruling":
        """A new finding fails the check, and under `strict` a known one does too."""
        at, is_drift = place or Place(), found.kind in DRIFT_RULES
        remedy = str(found.remedy)
        if is_drift and not remedy:
            remedy = say("If the change is intended, run this check again with --update.")
        return cls(
            card=found.card,
            rule=found.kind,
            message=found.text,
            status=status,
            fails=status == "new" or (strict and status == "known"),
            reason=excuse.reason if excuse else None,
            kind=kind,
            file=at.file,
            row=at.row,
            line=at.line,
            group="changed" if is_drift else "broken" if found.kind in DESIGN_RULES else None,
            remedy=remedy,
            edits=found.edits,
            change=change,
            excuse=excuse,
            place=at,
            finding=found,
        )


@dataclass(frozen=True)
class SkippedRule:
    """A rule that could not be checked."""

    rule: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class CheckedDeck:
    """A deck, or a game of the user's own, and what it was held to."""

    file: str
    kind: str
    cards: int
    rules: tuple[str, ...]  # those checked: one JUnit test case each
    skipped: tuple[SkippedRule, ...] = ()
    expansions: tuple[str, ...] = ()
    skipped_rows: tuple[SkippedRow, ...] = ()
    players: int
    bots: str | None
    warnings: ForPeople[tuple[Finding, ...]] = ()  # from reading its files
    notices: ForPeople[tuple[Text, ...]] = ()  # to be said wherever the result is shown

    @property
    def files(self) -> tuple[str, ...]:
        """Its file and its expansions."""
        return self.file, *self.expansions


@dataclass(frozen=True)
class Diff:
    """What differs between two decks or baselines."""

    changes: tuple[Change, ...]  # largest first
    warnings: tuple[Ruling, ...] = ()  # a card's text changed alone
    notes: tuple[str, ...] = ()  # what could not be compared

    def table(self) -> Table[Change]:
        """A row for each change."""
        columns: list[Column[Change]] = [
            Column(say("Card"), TEXT, lambda change: change.card),
            Column(say("Cause"), TEXT, lambda change: change.cause),
            Column(say("Effect"), TEXT, lambda change: change.effect),
        ]
        return Table("changes", say(CHANGES), columns, self.changes, row_type=Change)


@dataclass(frozen=True, kw_only=True)
class Update:
    """What `--update` did to the baseline."""

    created: bool  # there was none that could be read
    written: bool  # False: the file was already right
    changes: tuple[Change, ...]  # from the old baseline, if there was one
    accepted: tuple[Ruling, ...]  # now known, and not before
    fixed: tuple[Ruling, ...]  # known before, and now gone
    notes: ForPeople[tuple[str, ...]] = ()  # what could not be compared


@dataclass(frozen=True, kw_only=True)
class Check:
    """Each of the `rulings` is in exactly one of `findings`, `known`, `excused` and `warnings`."""

    rulings: ForPeople[Sequence[Ruling]]
    passed: bool = field(init=False)
    findings: tuple[Ruling, ...] = field(init=False)  # what fails: broken, then changed
    known: tuple[Ruling, ...] = field(init=False)
    excused: tuple[Ruling, ...] = field(init=False)
    warnings: tuple[Ruling, ...] = field(init=False)
    decks: tuple[CheckedDeck, ...]
    baseline: str
    strict: bool
    players: int
    bots: str
    games: int
    seed: int
    update: Update | None = None

    def __post_init__(self) -> None:
        def passing(status: Status) -> tuple[Ruling, ...]:
            return tuple(each for each in self.rulings if each.status == status and not each.fails)

        failing = [each for each in self.rulings if each.fails]
        failing.sort(key=lambda each: (each.group != "broken", each.status != "new"))
        vars(self).update(
            passed=not failing,
            findings=tuple(failing),
            known=passing("known"),
            excused=passing("excused"),
            warnings=passing("warning"),
        )

    @property
    def failures(self) -> tuple[Ruling, ...]:
        """The `findings`."""
        return self.findings

    def failing(self, group: Group) -> tuple[Ruling, ...]:
        """The `findings` that are design faults, or those that are drift."""
        return tuple(each for each in self.findings if each.group == group)

    def table(self) -> Table[Ruling]:
        """A row for each ruling, the failures first."""
        rows = (*self.findings, *self.known, *self.excused, *self.warnings)
        return Table("findings", say("Findings"), (), rows, row_type=Ruling)
