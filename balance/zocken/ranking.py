"""Verdicts and suggested rewards, from nothing but each card's group, chance and chips."""

from collections.abc import Collection, Sequence

import numpy as np

from balance.arrays import Floats, Ints, Mask
from balance.zocken.fewest import Keeper
from balance.zocken.lineup import Entry, Lineup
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
    return tuple(prices[entry.id] for entry in entries)


def price_card(entry: Entry, deck: Sequence[Entry], settings: RewardSettings) -> Price:
    """The verdict on a card, were it added to the deck or put in place of its namesake."""
    return rank_cards([entry, *(other for other in deck if other.id != entry.id)], settings)[0]


def group_lineups(entries: Sequence[Entry], settings: RewardSettings) -> list[Lineup]:
    """One lineup for each set of cards that are ranked together."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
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


def _deck_trend(points: list[tuple[Floats, Ints]], settings: RewardSettings) -> Trend:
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
    held = lineup.priced & np.array([id in locked for id in lineup.ids], bool)
    # One card more outweighs every miss together.
    return Keeper(lineup).around(held, cost.sum() + 1 - cost)


def _repair(lineup: Lineup, kept: Mask, expected: Floats, allowed: tuple[int, int]) -> Ints:
    """The trend's reward for each card that is not kept, held to what the kept cards allow.

    The trend and both limits never rise with the odds, so new rewards cannot conflict with
    each other.
    """
    least, most = lineup.room(lineup.chips, kept, allowed)
    rounded = np.floor(expected.clip(*allowed) + 0.5).astype(np.int64)
    # The running minimum keeps float rounding from lifting an easier card above a harder one.
    return np.where(kept, lineup.chips, np.minimum.accumulate(rounded).clip(least, most))


def _prices(
    lineup: Lineup, kept: Mask, expected: Floats, allowed: tuple[int, int], explain: bool
) -> list[Price]:
    suggested = _repair(lineup, kept, expected, allowed)
    least, most = lineup.room(suggested, lineup.priced, allowed)
    instead = _other_repairs(lineup, kept, expected, allowed) if explain else {}
    listed = lineup.priced & ~lineup.undisputed(allowed) & explain
    return [
        Price(
            entry.id,
            _verdict(entry.chips, int(suggested[card])),
            int(suggested[card]),
            (int(least[card]), int(most[card])),
            tuple(lineup.ids[lineup.easier_paying_more(card)].tolist()) if listed[card] else (),
            tuple(lineup.ids[lineup.harder_paying_less(card)].tolist()) if listed[card] else (),
            instead.get(card, ()),
        )
        for card, entry in enumerate(lineup.entries)
    ]


def _verdict(chips: int | None, suggested: int) -> Verdict:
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
        repairs[card] = tuple(
            Repricing(
                lineup.ids[i], "raise" if chips[i] > lineup.chips[i] else "lower", int(chips[i])
            )
            for i in np.flatnonzero(kept & ~other)
        )
    return repairs
