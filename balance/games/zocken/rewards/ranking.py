"""Verdicts and suggested rewards, from nothing but each card's group, chance and chips.

Two cards conflict when the clearly harder one pays less. Within each group:

1. A trend is fitted to the cards that conflict with none: they are joined up, and the line runs on
   at their Theil-Sen slope (`fit_trend`).
2. Dynamic programming finds the largest set without a conflict, as for a longest monotone
   subsequence, and among equals the one nearest the trend (`Keeper`). These keep their chips.
3. Every other card gets the trend's reward, held to what the kept cards allow.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from balance.arrays import Floats, Ints, Mask
from balance.errors import BalanceError
from balance.games.zocken.rewards.verdicts import Price, Repricing, Verdict
from balance.games.zocken.rules import MOST_CHIPS, RewardSettings
from balance.text.language import say
from balance.text.numbers import whole

_Key: TypeAlias = tuple[float, Fraction, Fraction]


@dataclass(frozen=True)
class Entry:
    """All that ranking needs to know of a card. Ids are unique."""

    id: str
    group: str
    chance: Fraction
    chips: float | None = None
    margin: Fraction = Fraction(0)  # how far a sampled chance may be from the truth
    score: bool = False  # `chips` is a mean score, which can be flagged but not repriced
    pace: Fraction = Fraction(1)  # 1 ÷ the mean rolls, of a card that is rolled until it is won

    def __post_init__(self) -> None:
        if self.chips is not None and not 0 <= self.chips <= MOST_CHIPS:
            raise BalanceError(
                say(
                    'card "{id}": chips must be from 0 to {most}',
                    id=self.id,
                    most=whole(MOST_CHIPS),
                )
            )

    @property
    def impossible(self) -> bool:
        """Such a card needs another goal, not another price, so it is never ranked."""
        return not self.chance and not self.margin


def winnable(entries: Iterable[Entry]) -> list[Entry]:
    """The entries that are not impossible."""
    return [entry for entry in entries if not entry.impossible]


def decimal(setting: float) -> Fraction:
    """A setting as it was typed: 1.1 is eleven tenths, not the float nearest to that."""
    return Fraction(str(setting))


class _Place(NamedTuple):
    """Sort keys: where a card stands, how hard it may truly be, and what is not clearly easier."""

    at: _Key
    low: _Key
    limit: _Key


# The search for remedies ranks the same cards again and again, and fractions are slow.
@lru_cache(maxsize=8192)
def _place(
    chance: Fraction, margin: Fraction, pace: Fraction, points: float, ratio: float
) -> _Place:
    high = pace if pace < 1 else chance + margin
    alike = min(high + decimal(points) / 100, high * decimal(ratio))
    limit = _quick(chance, alike) if pace < 1 else _quick(alike, pace)
    return _Place(_quick(chance, pace), _quick(chance - margin, pace), limit)


class Lineup:
    """Cards from hardest to easiest, with exact comparisons reduced to whole numbers.

    A card has a `rank` and a `reach`: the last rank that is not clearly easier. Cards that are
    certain are told apart by their pace, as others are by their chance.
    """

    def __init__(self, entries: Iterable[Entry], settings: RewardSettings) -> None:
        gap, ratio = settings.harder_points, settings.harder_ratio
        placed = sorted(
            ((_place(e.chance, e.margin, e.pace, gap, ratio), e) for e in winnable(entries)),
            key=lambda each: (each[0].at, each[1].id),
        )
        self.entries = [entry for _, entry in placed]
        lows, limits = [place.low for place, _ in placed], (place.limit for place, _ in placed)
        ranks = sorted(lows)
        self.rank: Ints = np.array([bisect_right(ranks, low) - 1 for low in lows], np.int64)
        self.reach: Ints = np.array([bisect_right(ranks, top) - 1 for top in limits], np.int64)
        self.ids = np.array([entry.id for entry in self.entries], object)
        certain = all(entry.chance == 1 for entry in self.entries)
        self.p: Floats = np.array([float(e.pace if certain else e.chance) for e in self.entries])
        self.priced: Mask = np.array([entry.chips is not None for entry in self.entries], bool)
        self.score: Mask = np.array([entry.score for entry in self.entries], bool)
        self.chips: Floats = np.array([entry.chips or 0 for entry in self.entries], float)

    def __len__(self) -> int:
        return len(self.entries)

    def easier_paying_more(self, card: int) -> Mask:
        """The clearly easier cards that pay more than the card at this place."""
        easier = self.rank > self.reach[card]
        found: Mask = easier & (self.chips > self.chips[card]) & self.priced[card]
        return found

    def harder_paying_less(self, card: int) -> Mask:
        """The clearly harder cards that pay less than the card at this place."""
        harder = self.reach < self.rank[card]
        found: Mask = harder & (self.chips < self.chips[card]) & self.priced
        return found

    def room(self, chips: Floats, fixed: Mask, allowed: tuple[int, int]) -> tuple[Floats, Floats]:
        """The least and most that each card may pay, if the `fixed` cards pay these chips."""
        least = np.full(len(self) + 1, allowed[0], float)
        np.maximum.at(least, self.rank[fixed], chips[fixed])
        most = np.full(len(self) + 1, allowed[1], float)
        np.minimum.at(most, self.reach[fixed] + 1, chips[fixed])
        least = np.maximum.accumulate(least[::-1])[::-1]
        return least[self.reach + 1], np.minimum.accumulate(most)[self.rank]

    def undisputed(self, allowed: tuple[int, int]) -> Mask:
        """The priced cards that conflict with no other."""
        least, most = self.room(self.chips, self.priced, allowed)
        return self.priced & (least <= self.chips) & (self.chips <= most)


def _quick(chance: Fraction, pace: Fraction) -> _Key:
    """A sort key that compares the slow fractions only where their floats are equal."""
    return float(chance), chance, pace


# The heaviest set of cards without a conflict. The rest are the fewest to reprice.
#
# Go through the rewards from lowest to highest. All that the cheaper cards ask of the dearer ones
# is a cap: none may stand above the least reach among the cheaper cards kept. So a set without
# conflicts is a falling sequence of caps, and dynamic programming finds the best one exactly.
# When the cap falls from `old` to `new`, that reward keeps its cards with rank <= old and
# reach >= new, whose weight is `under[old] - short[new]`.


class Keeper:
    """Chooses which of a lineup's priced cards keep their chips."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._rewards = [
            np.flatnonzero(lineup.priced & (lineup.chips == chips))
            for chips in sorted(set(lineup.chips[lineup.priced].tolist()))
        ]

    def heaviest(self, weights: Ints) -> Mask:
        """The set without conflicts that has the greatest total of these positive weights."""
        lineup = self._lineup
        steps, best = self._climb(weights)
        kept = np.zeros(len(lineup), bool)
        new = int(best.argmax())
        for cards, by_old in zip(self._rewards[::-1], steps[::-1], strict=True):
            old = new + int(by_old[new:].argmax())
            kept[cards] = (lineup.rank[cards] <= old) & (lineup.reach[cards] >= new)
            new = old
        return kept

    def around(self, locked: Mask, weights: Ints) -> Mask:
        """The heaviest set that holds all the locked cards, which must not conflict themselves.

        Without the cards that conflict with them, they conflict with nothing, so they are kept.
        """
        lineup = self._lineup
        least, most = lineup.room(lineup.chips, locked, (0, math.ceil(lineup.chips.max())))
        fitting = (least <= lineup.chips) & (lineup.chips <= most)
        kept: Mask = self.heaviest(weights * fitting) & fitting
        return kept

    def sparable(self, among: Mask) -> Mask:
        """Which of these cards some shortest repair leaves alone."""
        lineup = self._lineup
        ones = np.ones(len(lineup), np.int64)
        steps, best = self._climb(ones)
        sparable = np.zeros(len(lineup), bool)
        ahead = np.zeros(len(lineup), np.int64)  # what the dearer rewards can keep, by cap
        for cards, by_old in zip(self._rewards[::-1], steps[::-1], strict=True):
            under, short = self._totals(cards, ones)
            by_new = np.maximum.accumulate(ahead - short)
            for card in cards[among[cards]]:
                with_card = by_old + np.minimum(by_new, by_new[lineup.reach[card]])
                sparable[card] = with_card[lineup.rank[card] :].max() == best.max()
            ahead = under + by_new
        return sparable

    def sparing(self, card: int, kept: Mask) -> Mask:
        """The largest set that keeps this card, and otherwise differs least from `kept`."""
        size = len(self._lineup)
        weights = kept.astype(np.int64) + size + 1
        weights[card] = weights.sum()
        return self.heaviest(weights)

    def _climb(self, weights: Ints) -> tuple[list[Ints], Ints]:
        """Each reward's best weight so far by its old cap, and the best in all by the last cap."""
        steps = []
        best = np.zeros(len(self._lineup), np.int64)
        for cards in self._rewards:
            under, short = self._totals(cards, weights)
            steps.append(best + under)
            best = np.maximum.accumulate(steps[-1][::-1])[::-1] - short
        return steps, best

    def _totals(self, cards: Ints, weights: Ints) -> tuple[Ints, Ints]:
        """By cap: the weight of the cards standing at or under it, and of those short of it."""
        totals = np.zeros((2, len(self._lineup) + 1), np.int64)
        np.add.at(totals[0], self._lineup.rank[cards], weights[cards])
        np.add.at(totals[1], self._lineup.reach[cards] + 1, weights[cards])
        under, short = totals.cumsum(axis=1)[:, :-1]
        return under, short


Trend = Callable[[Floats], Floats]

_RAREST = 1e-30  # stands in for odds 0, which have no logarithm
_SLOPE_POINTS = 40


def _same(values: Floats) -> Floats:
    return values


def _log(p: Floats) -> Floats:
    return np.log(np.maximum(p, _RAREST))


def _grow(logs: Floats) -> Floats:
    return np.expm1(np.minimum(logs, 40.0))


# Ways to make a pay table a straight line, as (odds to x, chips to y, y to chips): a chip for
# every so many points, a chip for every halving of the odds, or a bookmaker's multiples.
_SCALES: tuple[tuple[Trend, Trend, Trend], ...] = (
    (_same, _same, _same),
    (_log, _same, _same),
    (_log, np.log1p, _grow),
)


def default_trend(settings: RewardSettings) -> Trend:
    """The default bands: one chip more for each threshold that the odds fall below."""
    thresholds = np.array(settings.default_bands)

    def pay(p: Floats) -> Floats:
        steps: Floats = (p[:, None] < thresholds).sum(axis=1, dtype=float)
        return np.minimum(settings.min_chips + steps, settings.max_chips)

    return pay


def fit_trend(p: Floats, chips: Floats, fallback: Trend) -> Trend:
    """Join up these cards, given hardest first, and carry on past both ends at their slope.

    Cards that show no slope of their own borrow the shape of `fallback`.
    """
    if not len(p):
        return fallback
    # Sorting irons out the disorder among near-equal odds, and moves no card far.
    falling = np.sort(chips)[::-1]
    starts = np.flatnonzero(np.diff(p, prepend=-1.0))
    ends = np.append(starts[1:], len(p)) - 1
    odds, pay = p[starts], falling[(starts + ends + 1) // 2]
    if pay[0] == pay[-1]:
        return lambda at: pay[0] + fallback(at) - fallback(np.clip(at, odds[0], odds[-1]))
    fits = [_fit_on(scale, odds, pay) for scale in _SCALES]
    return min(fits, key=lambda fit: round(fit[0], 9))[1]


def _fit_on(scale: tuple[Trend, Trend, Trend], odds: Floats, pay: Floats) -> tuple[float, Trend]:
    """The trend on one scale, after how badly a straight line fits there."""
    to_x, to_y, to_chips = scale
    x, y = to_x(odds), to_y(pay)
    slope = _median_slope(x, y)
    line = to_chips(slope * x + _median(y - slope * x))
    misfit = float(np.mean(np.abs(line - pay) / (pay + 1)))
    return misfit, partial(_follow, scale, x, y, slope)


def _follow(
    scale: tuple[Trend, Trend, Trend], x: Floats, y: Floats, slope: float, p: Floats
) -> Floats:
    to_x, _, to_chips = scale
    at = to_x(p)
    return to_chips(np.interp(at, x, y) + slope * (at - np.clip(at, x[0], x[-1])))


def _median_slope(x: Floats, y: Floats) -> float:
    """The Theil-Sen slope, which a few wild rewards cannot tilt."""
    some = np.linspace(0, len(x) - 1, min(len(x), _SLOPE_POINTS)).round().astype(int)
    run, rise = x[some, None] - x[some], y[some, None] - y[some]
    apart = run > 1e-12
    return _median(rise[apart] / run[apart]) if apart.any() else 0.0


def _median(values: Floats) -> float:
    # np.median imports numpy.ma, which takes longer than judging a whole deck.
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


_STEPPED_UP_TO = 10  # past this many chips, a miss is measured as a ratio
_WORST_MISS = 1_000_000  # in thousandths


def allowed_chips(entries: Sequence[Entry], settings: RewardSettings) -> tuple[int, int]:
    """The settings' range of rewards, widened to what the deck uses."""
    used = [entry.chips for entry in winnable(entries) if entry.chips is not None]
    return int(min([settings.min_chips, *used])), math.ceil(max([settings.max_chips, *used]))


def rank_cards(
    entries: Sequence[Entry],
    settings: RewardSettings,
    explain: bool = True,
    locked: Collection[str] = (),
) -> tuple[Price, ...]:
    """Each entry's verdict, in the order given. Taking every suggestion leaves no conflict.

    Without `explain`, the lists of conflicts and of other repairs stay empty, which is quicker.
    The cards with `locked` ids keep their chips, and must not conflict with each other.
    """
    allowed = allowed_chips(entries, settings)
    lineups = group_lineups(entries, settings)
    # The trend that settles a dispute must not lean on the cards in dispute.
    undisputed = [lineup.undisputed(allowed) for lineup in lineups]
    kept = [
        _keep(lineup, sure, expected, allowed, locked)
        for lineup, sure, expected in zip(
            lineups, undisputed, _expected(lineups, undisputed, settings), strict=True
        )
    ]
    prices = {
        price.id: price
        for lineup, keep, expected in zip(
            lineups, kept, _expected(lineups, kept, settings), strict=True
        )
        for price in _prices(lineup, keep, expected, allowed, explain)
    }
    top = max((price.suggested or 0 for price in prices.values()), default=allowed[1])
    return tuple(prices.get(entry.id) or _impossible(entry, top, allowed) for entry in entries)


def _impossible(entry: Entry, top: int, allowed: tuple[int, int]) -> Price:
    """Any reward fits a card that never pays it. Without one, it gets the deck's `top` reward."""
    chips = max(top, allowed[0]) if entry.chips is None else int(entry.chips)
    fits = min(allowed[0], chips), max(allowed[1], chips)
    return Price(entry.id, "impossible", None if entry.score else chips, fits)


def price_card(entry: Entry, deck: Sequence[Entry], settings: RewardSettings) -> Price:
    """The verdict on a card, were it added to the deck or put in place of its namesake."""
    return rank_cards([entry, *(other for other in deck if other.id != entry.id)], settings)[0]


def group_lineups(entries: Sequence[Entry], settings: RewardSettings) -> list[Lineup]:
    """One lineup for each set of cards that are ranked together."""
    groups: dict[str, list[Entry]] = {}
    for entry in winnable(entries):
        groups.setdefault("" if settings.across_groups else entry.group, []).append(entry)
    return [Lineup(groups[name], settings) for name in sorted(groups)]


def _expected(lineups: list[Lineup], trusted: list[Mask], settings: RewardSettings) -> list[Floats]:
    """What each card would pay by its group's trend; failing that, the deck's or the default."""
    points = [(each.p[mask], each.chips[mask]) for each, mask in zip(lineups, trusted, strict=True)]
    # Only all-player cards may lean on all-player odds, which move with the table size.
    steady = [
        point
        for lineup, point in zip(lineups, points, strict=True)
        if lineup.entries[0].group != "all"
    ]
    trends = []
    for lineup, (p, chips) in zip(lineups, points, strict=True):
        leans = lineup.entries[0].group == "all" or not lineup.priced.any()
        fallback = _deck_trend(points if leans else steady, settings)
        trends.append(fit_trend(p, chips, fallback)(lineup.p))
    return trends


def _deck_trend(points: list[tuple[Floats, Floats]], settings: RewardSettings) -> Trend:
    if len(points) < 2:
        return default_trend(settings)
    p, chips = np.concatenate([p for p, _ in points]), np.concatenate([c for _, c in points])
    order = p.argsort()
    return fit_trend(p[order], chips[order], default_trend(settings))


def _keep(
    lineup: Lineup,
    undisputed: Mask,
    expected: Floats,
    allowed: tuple[int, int],
    locked: Collection[str],
) -> Mask:
    """As many cards as can keep their chips; among equal choices, those nearest the trend."""
    if (undisputed == lineup.priced).all():
        return undisputed
    expected = expected.clip(*allowed)
    if allowed[1] > _STEPPED_UP_TO:
        miss = np.log1p(lineup.chips) - np.log1p(expected)
    else:
        miss = lineup.chips - expected
    cost = np.minimum(np.abs(miss) * 1000, _WORST_MISS).round().astype(np.int64) * lineup.priced
    # A chips cell is easier to change than a goal.
    cost = np.where(lineup.score, 0, cost + _WORST_MISS * lineup.score.any() * lineup.priced)
    held = lineup.priced & np.array([id in locked for id in lineup.ids], bool)
    # One card more outweighs every miss together.
    return Keeper(lineup).around(held, cost.sum() + 1 - cost)


def _repair(lineup: Lineup, kept: Mask, expected: Floats, allowed: tuple[int, int]) -> Floats:
    """The trend's reward for each card that is not kept, held to what the kept cards allow.

    The trend and both limits never rise with the odds, so new rewards cannot conflict with
    each other. Where no whole number fits between two mean scores, it is the one below.
    """
    least, most = lineup.room(lineup.chips, kept, allowed)
    rounded = np.floor(expected.clip(*allowed) + 0.5)
    # The running minimum keeps float rounding from lifting an easier card above a harder one.
    fitted = np.minimum.accumulate(rounded).clip(np.ceil(least), np.floor(most))
    return np.where(kept, lineup.chips, fitted)


def _displaced(lineup: Lineup, chips: Floats, allowed: tuple[int, int]) -> Mask:
    """The score cards that conflict with the other priced cards at these chips."""
    least, most = lineup.room(chips, lineup.priced & ~lineup.score, allowed)
    return lineup.score & ((chips < least) | (chips > most))


def _prices(
    lineup: Lineup, kept: Mask, expected: Floats, allowed: tuple[int, int], explain: bool
) -> list[Price]:
    suggested = _repair(lineup, kept, expected, allowed)
    adrift = (lineup.score & ~kept) | _displaced(lineup, suggested, allowed)
    least, most = lineup.room(suggested, lineup.priced & ~adrift, allowed)
    due = np.where(lineup.score, lineup.chips.clip(least, most), suggested)
    # Whole rewards fit inside the limits. A mean score need not be whole, so it keeps them.
    ranges = [
        (low, high) if score else (min(math.ceil(low), int(own)), max(int(high), int(own)))
        for low, high, own, score in zip(
            least.tolist(), most.tolist(), suggested, lineup.score, strict=True
        )
    ]
    instead = _other_repairs(lineup, kept, expected, allowed) if explain else {}
    listed = lineup.priced & ~lineup.undisputed(allowed) & explain
    return [
        Price(
            entry.id,
            _verdict(entry.chips, due[card]),
            None if entry.score else int(suggested[card]),
            ranges[card],
            tuple(lineup.ids[lineup.easier_paying_more(card)].tolist()) if listed[card] else (),
            tuple(lineup.ids[lineup.harder_paying_less(card)].tolist()) if listed[card] else (),
            instead.get(card, ()),
        )
        for card, entry in enumerate(lineup.entries)
    ]


def _verdict(chips: float | None, suggested: float) -> Verdict:
    if chips is None:
        return "unpriced"
    if chips == suggested:
        return "ok"
    return "overpaid" if chips > suggested else "underpaid"


def _other_repairs(
    lineup: Lineup, kept: Mask, expected: Floats, allowed: tuple[int, int]
) -> dict[int, tuple[Repricing, ...]]:
    """For each flagged card that an equally short repair spares: what that repair changes."""
    flagged = lineup.priced & ~kept
    if not flagged.any():
        return {}
    keeper = Keeper(lineup)
    repairs = {}
    for card in np.flatnonzero(keeper.sparable(flagged)).tolist():
        other = keeper.sparing(card, kept)
        chips = _repair(lineup, other, expected, allowed)
        if (lineup.score & kept & (~other | _displaced(lineup, chips, allowed))).any():
            continue
        repairs[card] = tuple(
            Repricing(
                lineup.ids[i], "raise" if chips[i] > lineup.chips[i] else "lower", int(chips[i])
            )
            for i in np.flatnonzero(kept & ~other)
        )
    return repairs
