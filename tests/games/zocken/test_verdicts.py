"""The verdicts that findings on rewards and tuning put into words."""

from fractions import Fraction

import pytest

from balance.games.zocken.card import TaskCard, solve_card
from balance.games.zocken.rewards.judge import judge_rewards
from balance.games.zocken.rewards.verdicts import WideBand
from balance.games.zocken.rules import RewardSettings
from balance.games.zocken.tune.nearby import in_doubt
from balance.games.zocken.tune.proposal import Brief
from balance.games.zocken.tune.propose import more_even, propose
from balance.games.zocken.variants import variants
from balance.goals.parse import parse_goal
from balance.sim.statistics import Estimate
from balance.text.language import speaking

CHIPS = frozenset({"chips"})


def card(id, percent, chips, **more):
    return TaskCard(id, id, chips=chips, given=Fraction(percent, 100), **more)


def tuned(*cards, limit=None):
    return propose([solve_card(each, 4) for each in cards], Brief(4, games=0, limit=limit))


def wide_bands(*cards):
    found = judge_rewards(cards, 4, RewardSettings()).warnings
    return [(each.flagged, each.excused) for each in found if isinstance(each, WideBand)]


def test_a_band_is_excused_if_only_flagged_cards_widen_it():
    assert wide_bands(card("a", 10, 1), card("b", 80, 1)) == [((), False)]
    others = card("b", 80, 1), card("c", 40, 2), card("d", 41, 2)
    assert wide_bands(card("a", 10, 1), *others) == [(("a",), True)]


def test_only_a_card_that_cannot_be_lost_is_certain():
    cards = [card("a", 100, 1), card("b", 99, 1)]
    assert judge_rewards(cards, 4, RewardSettings()).certain == ["a"]


@pytest.mark.parametrize(("text", "stale"), [("Win 2 chips", True), ("Roll a 6", False)])
def test_new_chips_outdate_only_a_text_that_speaks_of_them(text, stale):
    proposal = tuned(card("a", 10, 2, text=text), card("b", 80, 3, locked=CHIPS))
    assert proposal.changed == (0,)
    assert proposal.needs_rewriting(0) == stale
    assert not proposal.varied


def test_a_deck_is_in_order_without_conflicts_or_unpriced_cards():
    swapped = card("a", 10, 1), card("b", 80, 3)
    assert tuned(*swapped).in_order
    assert not tuned(*swapped, limit=0).in_order
    assert not tuned(card("a", 10, None, locked=CHIPS), card("b", 80, 1)).in_order


def test_only_a_lock_in_a_conflict_is_costly():
    locks = card("b", 80, 3, locked=CHIPS), card("c", 2, 5, locked=CHIPS)
    assert tuned(card("a", 30, 2), *locks).costly_locks == ["b"]


@pytest.mark.parametrize(("high", "shown"), [(0.039, True), (0.041, False)])
def test_effects_are_more_even_only_if_the_intervals_part(high, shown):
    class Played:
        def __init__(self, *ends):
            self.effect_spread = Estimate(*ends)

    before, after = Played(0.05, 0.04, 0.06), Played(0.03, 0.02, high)
    assert more_even([before], [after]) == shown
    assert not more_even([before, before], [after, before])


@pytest.mark.parametrize("language", ["en", "de"])
def test_too_few_dice_in_the_box_casts_no_doubt_on_a_goal(language):
    [race] = variants(8, 1, "no", "all")
    with speaking(language):
        assert not in_doubt(solve_card(race.card(parse_goal("sum >= 35")), 6))
