from dataclasses import replace
from itertools import combinations, permutations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from balance.games.zocken.rules import RewardSettings
from balance.games.zocken.tune.repair import repair
from tests.games.zocken.test_ranking import conflict, deck, in_order

RULES = RewardSettings(max_chips=3)
CARD = st.tuples(st.sampled_from([10, 12, 30, 31, 32.5, 50, 80]), st.integers(1, 3))


def repriced(entries, chips):
    return [replace(entry, chips=chips.get(entry.id, entry.chips)) for entry in entries]


def count(entries):
    return sum(conflict(a, b) for a, b in permutations(entries, 2))


@settings(max_examples=150)
@given(st.lists(CARD, min_size=1, max_size=6), st.sets(st.sampled_from("abcdef"), max_size=3))
def test_no_shorter_repair_spares_the_locked_cards(cards, locked):
    entries = deck(*cards)
    found = repair(entries, RULES, locked)
    assert not locked & found.chips.keys()
    assert bool(found.clashing) != in_order([e for e in entries if e.id in locked])
    entries = [entry for entry in entries if entry.id not in found.clashing]
    assert in_order(repriced(entries, found.chips))
    free = [entry.id for entry in entries if entry.id not in locked]
    for ids in combinations(free, len(found.chips) - 1) if found.chips else ():
        for chips in product((1, 2, 3), repeat=len(ids)):
            assert not in_order(repriced(entries, dict(zip(ids, chips, strict=True))))


@given(st.lists(CARD, min_size=3, max_size=9))
def test_each_change_ends_as_many_conflicts_as_any_later_one_would(cards):
    entries = deck(*cards)
    waiting = list(repair(entries, RULES).chips.items())
    assert list(repair(entries, RULES, limit=1).chips.items()) == waiting[:1]
    while waiting:
        left = [count(repriced(entries, dict([change]))) for change in waiting]
        assert left[0] == min(left)
        entries = repriced(entries, dict([waiting.pop(0)]))


def test_unpriced_cards_come_first_unless_locked():
    found = repair(deck((10, 1), (30, 2), (50, 2), (80, None), (90, None)), RULES, {"e"}, limit=1)
    assert (list(found.chips), found.waiting) == (["d"], ("a",))
