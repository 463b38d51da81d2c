"""What `check`, `update` and `diff` find. Messages are plain text, for any format to escape."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from balance.decks.check_settings import RULES
from balance.decks.reading import PLAIN, Reading
from balance.regression.wording import label

__all__ = ["RULES", "Change", "Check", "CheckedDeck", "Diff", "Finding", "Kind", "Status", "Update"]

Kind = Literal["tasks", "clues"]
Status = Literal["new", "known", "excused", "warning"]


@dataclass(frozen=True)
class Finding:
    """`rule` is a key of RULES. `message` names the card, so it can stand alone."""

    rule: str
    message: str
    card: str | None = None  # None: about a whole deck, or the settings
    deck: Path | None = None  # None: about the settings, or a deck that is gone
    row: int | None = None  # as a spreadsheet numbers it; None for a removed card
    status: Status = "new"
    reason: str = ""  # of its excuse
    kind: Kind | None = None  # of its deck; one workbook may hold both

    @property
    def key(self) -> tuple[str, str | None]:
        return self.rule, self.card


@dataclass(frozen=True)
class Change:
    """One difference. `message` is the whole of it: "downhill: rolls 3 → 4: 29.1% → 44.2%"."""

    rule: str
    card: str | None
    cause: str  # "rolls 3 → 4"; may be empty
    effect: str  # "29.1% → 44.2%"; may be empty
    size: float  # for ranking only: a change in chance, or a like share of another figure
    before: float | None = None  # the figure that moved most, if it is a number
    after: float | None = None
    deck: Path | None = None  # the newer file
    row: int | None = None
    kind: Kind | None = None
    name: str = ""  # of its card

    @property
    def message(self) -> str:
        card = self.card and label(self.card, self.name)
        return ": ".join(part for part in (card, self.cause, self.effect) if part)


@dataclass(frozen=True)
class CheckedDeck:
    path: Path
    kind: Kind
    cards: tuple[str, ...]  # ids, sorted
    rules: tuple[str, ...]  # those checked: one JUnit test case each
    skipped: tuple[tuple[str, str], ...] = ()  # a rule that could not be checked, and why
    warnings: tuple[str, ...] = ()  # from reading the file
    expansions: tuple[Path, ...] = ()
    skipped_rows: tuple[tuple[Path, int, str], ...] = ()  # a row that is no card, and why
    reading: Reading = PLAIN

    @property
    def files(self) -> tuple[Path, ...]:
        return self.path, *self.expansions


@dataclass(frozen=True)
class Check:
    findings: tuple[Finding, ...]  # new, known, excused, then warnings
    decks: tuple[CheckedDeck, ...]
    baseline: Path
    strict: bool
    players: int
    bots: str
    games: int
    seed: int

    def fails(self, finding: Finding) -> bool:
        return finding.status == "new" or (self.strict and finding.status == "known")

    @property
    def failures(self) -> tuple[Finding, ...]:
        return tuple(filter(self.fails, self.findings))

    @property
    def passed(self) -> bool:
        return not self.failures


@dataclass(frozen=True)
class Diff:
    changes: tuple[Change, ...]  # largest first
    warnings: tuple[Finding, ...] = ()  # text, or the card behind given odds, changed alone
    notes: tuple[str, ...] = ()  # what could not be compared


@dataclass(frozen=True)
class Update:
    check: Check  # against the new baseline, so its findings are known or excused
    diff: Diff  # from the old baseline; no changes if there was none
    created: bool  # there was no baseline that could be read
    written: bool  # False: the file was already right
    accepted: tuple[Finding, ...] = ()  # now known, and not before
    fixed: tuple[Finding, ...] = ()  # known before, and now gone
