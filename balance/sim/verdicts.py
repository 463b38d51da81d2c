"""Verdicts that any game can be given, such as on its seats, and how firm a verdict is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

from balance.defaults import TABLE_SIZES
from balance.sim.outcome import Outcome
from balance.sim.statistics import Z95, Estimate, rate_per_test

SLIGHT = 0.02  # a change in the chance of winning that nobody at the table would notice
SEAT_RATE = rate_per_test(max(TABLE_SIZES))
OFTEN_UNFINISHED = 0.01
MOST_TESTS = 100  # that one run makes, counted generously
STRICT = NormalDist().inv_cdf(1 - rate_per_test(MOST_TESTS) / 2) / Z95

Firmness = Literal["firm", "depends", "unclear"]


@dataclass(frozen=True)
class SeatVerdict:
    """In a run that is too short, the seats are neither `fair` nor `unfair`."""

    wins: tuple[Estimate, ...]
    best: int
    worst: int
    most: float  # that a seat may win
    favoured: bool  # the best seat surely wins more than that
    handicapped: bool  # the worst is surely as far below an equal share
    fair: bool  # every seat's interval lies within the limit

    @property
    def unfair(self) -> bool:
        """Whether some seat is surely beyond the limit."""
        return self.favoured or self.handicapped


@dataclass(frozen=True)
class ChangeVerdict:
    """What a changed rule did to the figures, by their keys."""

    clear: Mapping[str, Estimate]  # the changes that are more than luck
    identical: bool


@dataclass(frozen=True)
class Judgement:
    """A verdict in a form that can be held against that of other bots or other rules."""

    answer: str  # going by the figures as measured
    sure: bool  # the games are enough to say so
    figures: Mapping[str, Estimate]
    named: tuple[str, ...] = ()  # the figures that the answer singles out, if any
    ahead: frozenset[tuple[str, str]] | None = None  # of a ranking: the pairs clearly in order


def firmness(one: Judgement, other: Judgement) -> Firmness:
    """Answers that differ only for want of games are `unclear`."""
    ours, theirs = one.ahead or frozenset(), other.ahead or frozenset()
    if any((second, first) in theirs for first, second in ours):
        return "depends"
    if one.answer == other.answer:
        return "firm" if one.sure and other.sure else "unclear"
    named = set(one.named) ^ set(other.named)
    if not named and one.sure and other.sure:
        return "depends"
    if named and one.ahead is not None:  # a close race for first place is no disagreement
        leaders = one.answer, other.answer
        if leaders not in ours and leaders[::-1] not in theirs:
            return "unclear"
    both = one.figures.keys() & other.figures.keys()
    rate = rate_per_test(MOST_TESTS)
    apart = any(one.figures[k].differs(other.figures[k], rate) for k in both & (named or both))
    return "depends" if apart and (named or one.sure or other.sure) else "unclear"


def flipped(one: Mapping[str, Judgement], other: Mapping[str, Judgement]) -> list[str]:
    """The keys of the verdicts that surely differ."""
    return [key for key in one if key in other and firmness(one[key], other[key]) == "depends"]


def flips(old: Judgement, new: Judgement, changes: Mapping[str, Estimate]) -> bool | None:
    """Whether a rule changes a verdict, by the paired `changes` of its figures. None: unclear."""
    agreed = firmness(old, new)
    if agreed == "depends" or _overturned(old, new, changes):
        return True
    slight = changes and all(c.low > -SLIGHT and c.high < SLIGHT for c in changes.values())
    same = old.answer == new.answer and (old.answer == "fair" or _leader(old) == _leader(new))
    return False if slight or (same and agreed == "firm") else None


@dataclass(frozen=True)
class Ruling:
    """The verdicts of one table of bots, as the rules are and with one read the other way."""

    bots: str
    base: Mapping[str, Judgement]
    variant: Mapping[str, Judgement]
    changes: Mapping[str, Mapping[str, Estimate]]  # paired, of the figures behind each verdict

    def flipped(self, key: str) -> bool | None:
        """Whether the rule changes this verdict. None if these games cannot tell."""
        if key not in self.base or key not in self.variant:
            return None
        return flips(self.base[key], self.variant[key], self.changes.get(key, {}))

    @property
    def flips(self) -> list[str]:
        """The verdicts that the rule changes."""
        return [key for key in self.base if self.flipped(key)]

    @property
    def unclear(self) -> list[str]:
        """The verdicts of which these games cannot tell that."""
        return [key for key in {**self.base, **self.variant} if self.flipped(key) is None]


def _leader(judgement: Judgement) -> str | None:
    """The favourite seat, or the card that is singled out."""
    if judgement.answer in ("fair", "unfair") and not judgement.named:
        return max(judgement.figures, key=lambda seat: judgement.figures[seat].value)
    return judgement.answer if judgement.named == (judgement.answer,) else None


def _overturned(old: Judgement, new: Judgement, changes: Mapping[str, Estimate]) -> bool:
    """The answers as measured differ, by a change that is neither luck nor slight."""
    moved = list(changes.values()) if old.answer != new.answer and not old.named else []
    was, now = _leader(old), _leader(new)
    matters = (old.sure or new.sure) if old.named else "unfair" in (old.answer, new.answer)
    if matters and was and now and was != now and {was, now} <= changes.keys():
        up, down = changes[now], changes[was]  # their errors may add up in full
        moved.append(Estimate(up.value - down.value, up.low - down.high, up.high - down.low))
    return any(surely(each) and abs(each.value) > SLIGHT for each in moved)


def in_order(figures: Mapping[str, Estimate], leaders: Iterable[str]) -> frozenset[tuple[str, str]]:
    """Each leader, paired with every figure whose interval lies wholly below its own."""
    return frozenset(
        (leader, name)
        for leader in leaders
        for name, figure in figures.items()
        if figure.high < figures[leader].low
    )


def seat_judgement(outcome: Outcome) -> Judgement:
    """The verdict on a run's seats: "fair" or "unfair"."""
    seats = judge_seats(outcome.seats, SLIGHT, SEAT_RATE, outcome.unfinished.value)
    wins = {str(seat): win for seat, win in enumerate(seats.wins)}
    if all(abs(win.value - equal_share(outcome)) <= SLIGHT for win in seats.wins):
        return Judgement("fair", seats.fair, wins)
    ahead = in_order(wins, [str(seats.best)]) if seats.unfair else None
    return Judgement("unfair", seats.unfair, wins, ahead=ahead)


def unequal_seats(runs: Sequence[Outcome]) -> list[int]:
    """The seats that every run puts on one side of an equal share, and some run over `SLIGHT` away.

    Both go by the 95% intervals, and that run must also rule out luck at `SEAT_RATE`. No seat is
    named if the runs put one far out on opposite sides.
    """
    found = []
    for seat in range(len(runs[0].seats)):
        sides, far = set(), set()
        for run in runs:
            win, even = run.seats[seat], equal_share(run)
            side = "above" if win.low > even else "below" if win.high < even else "unclear"
            sides.add(side)
            sure = win.above(even, SEAT_RATE) or win.below(even, SEAT_RATE)
            if sure and max(win.low - even, even - win.high) > SLIGHT:
                far.add(side)
        if len(far) > 1:
            return []
        if far == sides:
            found.append(seat)
    return found


def equal_share(outcome: Outcome) -> float:
    """What each seat would win if they shared the finished games equally."""
    return (1 - outcome.unfinished.value) / len(outcome.seats)


def surely(found: Estimate) -> bool:
    """Whether it differs from 0 by more than luck would give once in a million runs."""
    margin = found.high - found.value if found.value < 0 else found.value - found.low
    return abs(found.value) > STRICT * margin


def judge_seats(
    wins: Sequence[Estimate], limit: float, rate: float, unfinished: float = 0
) -> SeatVerdict:
    """Whether a seat is over `limit` from an equal share of the games that were finished.

    Luck alone makes a seat seem so less often than `rate`.
    """
    even = (1 - unfinished) / len(wins)
    least, most = even - limit, even + limit
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    favoured, handicapped = wins[best].above(most, rate), wins[worst].below(least, rate)
    fair = all(least < win.low and win.high < most for win in wins)
    return SeatVerdict(tuple(wins), best, worst, most, favoured, handicapped, fair)


def judge_changes(changes: Mapping[str, Estimate | None]) -> ChangeVerdict:
    """Which of these paired changes are more than luck."""
    known = {key: change for key, change in changes.items() if change}
    clear = {key: change for key, change in known.items() if surely(change)}
    return ChangeVerdict(clear, not any(change.value for change in known.values()))
