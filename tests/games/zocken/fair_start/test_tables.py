"""What a start for one table size does to the others."""

import pytest

from balance.errors import BalanceError
from balance.games.zocken.fair_start.tables import lost_tables, with_playable_start
from balance.games.zocken.rules import ZockenRules


@pytest.mark.parametrize(
    ("new", "cards", "said"),
    [
        ({"start_chips": (1, 3, 7, 10)}, 36, "6 players can no longer play: 6 would start with 41"),
        ({"start_chips": (1, 9)}, 36, "5 and 6 players can no longer play"),
        ({"extra_cards": (0, 1)}, 24, "6 players can no longer play: that takes up to 29 cards"),
        ({"start_chips": 6}, 36, None),
        ({"start_chips": 9, "bank_limit": False}, 36, None),
        ({"start_chips": (1, 3, 7, 10)}, 20, None),  # too few cards for six in any case
    ],
)
def test_tables_that_can_no_longer_play_are_named(new, cards, said):
    found = [each.text for each in lost_tables(ZockenRules(), ZockenRules(**new), cards)]
    assert [said in text for text in found] == ([True] if said else [])


def test_only_the_part_of_a_start_that_cannot_be_played_gives_way():
    def set_up(rules):
        if sum(rules.starting_chips(4)) > rules.bank or rules.cards_needed(4) > 24:
            raise BalanceError(f"start {rules.start_chips}")
        return rules.start_chips, rules.extra_cards

    def start(**rules):
        return with_playable_start(set_up, ZockenRules(**rules), 4)

    assert start(start_chips=10, extra_cards=1) == (1, 1)
    assert start(start_chips=9, extra_cards=2) == (9, 0)
    assert start(start_chips=1, extra_cards=2, bank=3) == (0, 0)
    with pytest.raises(BalanceError, match="start 5"):
        start(start_chips=5, hand_sizes=(7,))
