"""Verdicts and suggested rewards, from nothing but each card's group, chance and chips."""

from collections.abc import Collection, Sequence

import numpy as np

from balance.zocken.fewest import Keeper
from balance.zocken.ladder import Entry, Floats, Ints, Ladder, Mask
from balance.zocken.settings import RewardSettings
from balance.zocken.trend import Trend, default_trend, fit_trend
from balance.zocken.verdicts import Price, Repricing, Verdict

_STEPPED_UP_TO = 10  # past this many chips, a miss is measured as a ratio
_WORST_MISS = 1_000_000  # in thousandths


def allowed_chips(entries: Sequence[Entry], settings: RewardSettings) -> tuple[int, int]:
    """The settings' range of rewards, widened to what the deck uses."""
    used = [entry.chips for entry in entries if entry.chips is not None]
    return min([settings.min_chips, *used]), max([settings.max_chips, *used])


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
    ladders = group_ladders(entries, settings)
    # The trend that settles a dispute must not lean on the cards in dispute.
    undisputed = [ladder.undisputed(allowed) for ladder in ladders]
    kept = [
        _keep(ladder, sure, expected, allowed, locked)
        for ladder, sure, expected in zip(
            ladders, undisputed, _expected(ladders, undisputed, settings), strict=True
        )
    ]
    prices = {
        price.id: price
        for ladder, keep, expected in zip(
            ladders, kept, _expected(ladders, kept, settings), strict=True
        )
        for price in _prices(ladder, keep, expected, allowed, explain)
    }
    return tuple(prices[entry.id] for entry in entries)


def price_card(entry: Entry, deck: Sequence[Entry], settings: RewardSettings) -> Price:
    """The verdict on a card, were it added to the deck or put in place of its namesake."""
    return rank_cards([entry, *(other for other in deck if other.id != entry.id)], settings)[0]


def group_ladders(entries: Sequence[Entry], settings: RewardSettings) -> list[Ladder]:
    """One ladder for each set of cards that are ranked together."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault("" if settings.across_groups else entry.group, []).append(entry)
    return [Ladder(groups[name], settings) for name in sorted(groups)]


def _expected(ladders: list[Ladder], trusted: list[Mask], settings: RewardSettings) -> list[Floats]:
    """What each card would pay by its group's trend; failing that, the deck's or the default."""
    points = [(each.p[mask], each.chips[mask]) for each, mask in zip(ladders, trusted, strict=True)]
    # Only all-player cards may lean on all-player odds, which move with the table size.
    steady = [
        point
        for ladder, point in zip(ladders, points, strict=True)
        if ladder.entries[0].group != "all"
    ]
    trends = []
    for ladder, (p, chips) in zip(ladders, points, strict=True):
        leans = ladder.entries[0].group == "all" or not ladder.priced.any()
        fallback = _deck_trend(points if leans else steady, settings)
        trends.append(fit_trend(p, chips, fallback)(ladder.p))
    return trends


def _deck_trend(points: list[tuple[Floats, Ints]], settings: RewardSettings) -> Trend:
    if len(points) < 2:
        return default_trend(settings)
    p, chips = np.concatenate([p for p, _ in points]), np.concatenate([c for _, c in points])
    order = p.argsort()
    return fit_trend(p[order], chips[order], default_trend(settings))


def _keep(
    ladder: Ladder,
    undisputed: Mask,
    expected: Floats,
    allowed: tuple[int, int],
    locked: Collection[str],
) -> Mask:
    """As many cards as can keep their chips; among equal choices, those nearest the trend."""
    if (undisputed == ladder.priced).all():
        return undisputed
    expected = expected.clip(*allowed)
    if allowed[1] > _STEPPED_UP_TO:
        miss = np.log1p(ladder.chips) - np.log1p(expected)
    else:
        miss = ladder.chips - expected
    cost = np.minimum(np.abs(miss) * 1000, _WORST_MISS).round().astype(np.int64) * ladder.priced
    held = ladder.priced & np.array([id in locked for id in ladder.ids], bool)
    # One card more outweighs every miss together.
    return Keeper(ladder).around(held, cost.sum() + 1 - cost)


def _repair(ladder: Ladder, kept: Mask, expected: Floats, allowed: tuple[int, int]) -> Ints:
    """The trend's reward for each card that is not kept, held to what the kept cards allow.

    The trend and both limits never rise with the odds, so new rewards cannot conflict with
    each other.
    """
    least, most = ladder.room(ladder.chips, kept, allowed)
    rounded = np.floor(expected.clip(*allowed) + 0.5).astype(np.int64)
    # The running minimum keeps float rounding from lifting an easier card above a harder one.
    return np.where(kept, ladder.chips, np.minimum.accumulate(rounded).clip(least, most))


def _prices(
    ladder: Ladder, kept: Mask, expected: Floats, allowed: tuple[int, int], explain: bool
) -> list[Price]:
    suggested = _repair(ladder, kept, expected, allowed)
    least, most = ladder.room(suggested, ladder.priced, allowed)
    instead = _other_repairs(ladder, kept, expected, allowed) if explain else {}
    listed = ladder.priced & ~ladder.undisputed(allowed) & explain
    return [
        Price(
            entry.id,
            _verdict(entry.chips, int(suggested[card])),
            int(suggested[card]),
            (int(least[card]), int(most[card])),
            tuple(ladder.ids[ladder.easier_paying_more(card)].tolist()) if listed[card] else (),
            tuple(ladder.ids[ladder.harder_paying_less(card)].tolist()) if listed[card] else (),
            instead.get(card, ()),
        )
        for card, entry in enumerate(ladder.entries)
    ]


def _verdict(chips: int | None, suggested: int) -> Verdict:
    if chips is None:
        return "unpriced"
    if chips == suggested:
        return "ok"
    return "overpaid" if chips > suggested else "underpaid"


def _other_repairs(
    ladder: Ladder, kept: Mask, expected: Floats, allowed: tuple[int, int]
) -> dict[int, tuple[Repricing, ...]]:
    """For each flagged card that an equally short repair spares: what that repair changes."""
    flagged = ladder.priced & ~kept
    if not flagged.any():
        return {}
    keeper = Keeper(ladder)
    repairs = {}
    for card in np.flatnonzero(keeper.sparable(flagged)).tolist():
        other = keeper.sparing(card, kept)
        chips = _repair(ladder, other, expected, allowed)
        repairs[card] = tuple(
            Repricing(
                ladder.ids[i], "raise" if chips[i] > ladder.chips[i] else "lower", int(chips[i])
            )
            for i in np.flatnonzero(kept & ~other)
        )
    return repairs
