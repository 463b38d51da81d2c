"""What `check` and `diff` find. Messages are plain text, for any format to escape."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from balance.decks.columns import PLAIN, Reading
from balance.statistics import Estimate
from balance.text.language import say
from balance.text.numbers import counted, decimal, decimal_span, percent, span

Kind = Literal["tasks", "clues"]
Status = Literal["new", "known", "excused", "warning"]
GAME_RULES = ("seat_advantage", "game_length", "unfinished", "game_drift")
_MOST_PLACES = 12


@dataclass(frozen=True)
class GateFinding:
    """`rule` is a key of `settings.RULES`. `message` names the card, so it can stand alone."""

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
    findings: tuple[GateFinding, ...]  # new, known, excused, then warnings
    decks: tuple[CheckedDeck, ...]
    baseline: Path
    strict: bool
    players: int
    bots: str
    games: int
    seed: int

    def fails(self, finding: GateFinding) -> bool:
        return finding.status == "new" or (self.strict and finding.status == "known")

    @property
    def failures(self) -> tuple[GateFinding, ...]:
        return tuple(filter(self.fails, self.findings))

    @property
    def passed(self) -> bool:
        return not self.failures


@dataclass(frozen=True)
class Diff:
    changes: tuple[Change, ...]  # largest first
    warnings: tuple[GateFinding, ...] = ()  # a card's text changed alone
    notes: tuple[str, ...] = ()  # what could not be compared


@dataclass(frozen=True)
class Update:
    check: Check  # against the new baseline, so its findings are known or excused
    diff: Diff  # from the old baseline; no changes if there was none
    created: bool  # there was no baseline that could be read
    written: bool  # False: the file was already right
    accepted: tuple[GateFinding, ...] = ()  # now known, and not before
    fixed: tuple[GateFinding, ...] = ()  # known before, and now gone


def shown(figure: Estimate, more_places: int = 0) -> str:
    text = _number(figure, more_places)
    if figure.exact:
        return text
    ends = (span if figure.spread is None else decimal_span)(figure.low, figure.high)
    return say("{figure} (sampled, {span})", figure=text, span=ends)


def moved(old: Estimate, new: Estimate) -> str:
    """With as many places as it takes to tell the two apart."""
    for more in range(_MOST_PLACES):
        if _number(old, more) != _number(new, more):
            return f"{shown(old, more)} → {shown(new, more)}"
    return say("{old} → {new}, by less than can be shown", old=shown(old), new=shown(new))


def label(id: str, name: str) -> str:
    """As in "z12 (Full House)". A name that only repeats the id is left out."""
    return id if name.casefold() in ("", id.casefold()) else f"{id} ({name})"


def chips(count: int | Literal["score"] | None) -> str:
    if isinstance(count, str):
        return say("pays its score")
    return say("no reward set") if count is None else counted(count, "chip", "chips")


def _number(figure: Estimate, more_places: int) -> str:
    if figure.spread is None:
        return percent(figure.value, 1 + more_places)
    return decimal(figure.value, 2 + more_places)
