from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.errors import BalanceError
from balance.games.zocken.rewards.ranking import Entry, allowed_chips, price_card, rank_cards
from balance.games.zocken.rewards.verdicts import Repricing
from balance.games.zocken.rules import RewardSettings

DEFAULTS = RewardSettings()


def deck(*cards, group="solo"):
    """Cards as (percent, chips), named a, b, c and so on."""
    return [
        Entry(chr(97 + i), group, Fraction(str(percent)) / 100, chips)
        for i, (percent, chips) in enumerate(cards)
    ]


def flags(entries, rules=DEFAULTS):
    return {p.id: (p.verdict, p.suggested) for p in rank_cards(entries, rules) if p.flagged}


def conflict(hard, easy):
    if hard.group != easy.group or None in (hard.chips, easy.chips):
        return False
    if hard.chance == hard.margin == 0:
        return False
    low, high = hard.chance + hard.margin, easy.chance - easy.margin
    return hard.chips < easy.chips and (high - low > Fraction(1, 50) or 4 * high > 5 * low)


def in_order(entries):
    return not any(conflict(a, b) for a, b in permutations(entries, 2))


def shortest_repairs(entries):
    clashes = [{a.id, b.id} for a, b in permutations(entries, 2) if conflict(a, b)]
    for size in range(len(entries) + 1):
        choices = map(set, combinations([entry.id for entry in entries], size))
        if found := [ids for ids in choices if all(ids & clash for clash in clashes)]:
            return found
    raise AssertionError


percents = st.sampled_from([0, 1, 4, 5, 6, 30, 31, 32, 33, 34, 100]) | st.integers(0, 100)
rows = st.tuples(
    st.sampled_from(["solo", "solo", "solo", "duel"]),
    percents.map(lambda percent: Fraction(percent, 100)),
    st.sampled_from([1, 2, 3, 4, 5, 1, 2, 3, None, 0, 40]),
    st.sampled_from([0, 0, 0, 0, Fraction(3, 100)]),
)
decks = st.integers(0, 10).flatmap(lambda size: st.lists(rows, min_size=size, max_size=size))
decks = decks.map(lambda cards: [Entry(f"c{i}", *card) for i, card in enumerate(cards)])


@settings(max_examples=200)
@given(decks)
def test_flags_and_other_repairs_match_brute_force(entries):
    prices = rank_cards(entries, DEFAULTS)
    repairs = shortest_repairs(entries)
    flagged = {price.id for price in prices if price.flagged}
    assert flagged in repairs
    by_id = {entry.id: entry for entry in entries}
    for entry, price in zip(entries, prices, strict=True):
        assert set(price.easier_paying_more) == {e.id for e in entries if conflict(entry, e)}
        assert set(price.harder_paying_less) == {e.id for e in entries if conflict(e, entry)}
        others = [ids - flagged for ids in repairs if price.flagged and price.id not in ids]
        assert {change.id for change in price.instead} == min(others, key=len, default=set())
        for change in price.instead:
            rival = by_id[change.id]
            assert in_order([entry, replace(rival, chips=change.suggested)])
            assert change.suggested != rival.chips
            assert (change.direction == "raise") == (change.suggested > rival.chips)


@given(decks)
def test_suggestions_leave_no_conflict_and_ranges_are_tight(entries):
    prices = rank_cards(entries, DEFAULTS)
    fixed = [replace(e, chips=price.suggested) for e, price in zip(entries, prices, strict=True)]
    assert in_order(fixed)
    least, most = allowed_chips(entries, DEFAULTS)
    priced = [new for new, old in zip(fixed, entries, strict=True) if old.chips is not None]
    for entry, price in zip(entries, prices, strict=True):
        if entry.impossible:
            continue
        low, high = price.range
        assert least <= low <= price.suggested <= high <= most
        others = [other for other in priced if other.id != entry.id]
        for chips in {low - 1, low, high, high + 1} & set(range(least, most + 1)):
            assert in_order([*others, replace(entry, chips=chips)]) == (low <= chips <= high)


@given(decks)
def test_an_impossible_card_changes_no_other_price(entries):
    others = [entry for entry in entries if entry.chance or entry.margin]
    for chips in (None, 0, 40):
        never, *rest = rank_cards([Entry("never", "solo", Fraction(0), chips), *others], DEFAULTS)
        assert tuple(rest) == rank_cards(others, DEFAULTS)
        assert not never.flagged


@given(decks)
def test_row_order_changes_nothing(entries):
    assert rank_cards(entries[::-1], DEFAULTS)[::-1] == rank_cards(entries, DEFAULTS)


@pytest.mark.parametrize(
    ("hard", "easy", "count"),
    [
        (50, 52, 0),
        (50, "52.000000000000000001", 1),
        (4, 5, 0),
        (4, 5.001, 1),
        (0, 0, 0),
        (1e-10, 1e-9, 1),
        (0, 50, 0),
    ],
)
def test_harder_means_strictly_past_a_threshold(hard, easy, count):
    assert len(flags(deck((hard, 1), (easy, 2)))) == count


def test_thresholds_are_read_as_decimals():
    rules = RewardSettings(harder_points=0.3, harder_ratio=1.15)  # both floats fall just short
    assert not flags(deck((50, 1), (50.3, 2)), rules)
    assert not flags(deck((1, 1), (1.15, 2)), rules)
    assert flags(deck((50, 1), (50.31, 2)), rules)


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ([(90, 1), (70, 2), (50, 5), (30, 4), (10, 5)], {"c": ("overpaid", 3)}),
        ([(90, 1), (70, 2), (50, 1), (30, 4), (10, 5)], {"c": ("underpaid", 3)}),
        ([(90, 3), (70, 2), (50, 3), (30, 4), (10, 5)], {"a": ("overpaid", 1)}),
        ([(90, 1), (70, 2), (50, 3), (30, 4), (10, 3)], {"e": ("underpaid", 5)}),
        ([(64, 1), (32, 2), (16, 3), (8, 4), (4, 3)], {"e": ("underpaid", 5)}),
        ([(50, 1), (25, 3), (10, 9), (5, 60), (2, 49), (1, 99)], {"d": ("overpaid", 19)}),
    ],
)
def test_the_trend_finds_the_planted_mistake(cards, expected):
    assert flags(deck(*cards)) == expected


def test_a_tie_names_the_other_repair():
    price = rank_cards(deck((90, 1), (70, 2), (50, 1), (30, 4), (10, 5)), DEFAULTS)[2]
    assert (price.range, price.instead) == ((2, 4), (Repricing("b", "lower", 1),))


def test_a_small_group_follows_the_rest_of_the_deck():
    solo = deck((90, 1), (70, 2), (50, 3), (30, 4), (10, 5))
    duels = [Entry("x", "duel", Fraction(7, 10), 2), Entry("y", "duel", Fraction(1, 2), 1)]
    assert flags(solo + duels) == {"y": ("underpaid", 3)}
    assert price_card(Entry("new", "all", Fraction(3, 10)), solo, DEFAULTS).suggested == 4


def test_groups_conflict_only_when_ranked_together():
    cards = [*deck((90, 1), (50, 3), (30, 4), (10, 5)), Entry("x", "duel", Fraction(1, 20), 1)]
    assert not flags(cards)
    assert flags(cards, RewardSettings(across_groups=True)) == {"x": ("underpaid", 5)}


def test_default_bands_price_a_deck_without_prices():
    cards = deck(*((percent, None) for percent in (100, 60, 59, 40, 25, 10, 9, 0)))
    assert [price.suggested for price in rank_cards(cards, DEFAULTS)] == [1, 1, 2, 2, 3, 4, 5, 5]


def sic_bo():
    throws = list(product(range(1, 7), repeat=3))
    totals = Counter(map(sum, throws))
    pays = {4: 60, 5: 30, 6: 18, 7: 12, 8: 8, 9: 7, 10: 6}
    bets = [("small", 105, 1), ("big", 105, 1), ("any-triple", 6, 30)]
    bets += [(f"total-{n}", totals[n], pays[min(n, 21 - n)]) for n in range(4, 18)]
    bets += [(f"pair-{a}{b}", 30, 5) for a, b in combinations(range(1, 7), 2)]
    bets += [(f"double-{face}", 16, 11) for face in range(1, 7)]
    bets += [(f"triple-{face}", 1, 180) for face in range(1, 7)]
    return [Entry(id, "solo", Fraction(ways, 216), chips) for id, ways, chips in bets]


def test_sic_bo_is_in_order_until_a_triple_pays_30():
    assert not flags(sic_bo())
    misprint = [replace(bet, chips=30) if bet.id == "triple-4" else bet for bet in sic_bo()]
    assert flags(misprint) == {"triple-4": ("underpaid", 180)}


def test_a_new_bet_is_priced_on_the_casinos_scale():
    price = price_card(Entry("new", "solo", Fraction(2, 216)), sic_bo(), DEFAULTS)
    assert (price.verdict, price.range) == ("unpriced", (60, 180))
    assert price.suggested == 90  # half the triple's pay at twice its odds


@pytest.mark.parametrize(
    "bad",
    [
        {"harder_points": -1},
        {"harder_ratio": 0.8},
        {"harder_ratio": float("inf")},
        {"band_points": float("nan")},
        {"min_chips": 6},
        {"default_bands": (0.1, 0.5)},
        {"default_bands": (60, 40)},
    ],
)
def test_a_senseless_setting_is_named(bad):
    with pytest.raises(BalanceError, match=next(iter(bad))):
        RewardSettings(**bad)


def test_a_reward_too_big_to_rank_names_its_card():
    with pytest.raises(BalanceError, match='card "a": chips'):
        deck((50, 10**30))
