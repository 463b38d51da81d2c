import pytest

from balance.dice.dice import parse_dice
from balance.games.zocken.card import TaskCard, solve_card
from balance.games.zocken.players.buying import advice
from balance.games.zocken.rules import ZockenRules
from balance.goals.parse import parse_goal
from balance.odds.task import Task


@pytest.mark.parametrize(
    ("rules", "chips", "penalty", "wanted"),
    [
        ({}, 1, 0, "yes"),  # being rid of the card is worth the price
        ({"actions": ("discard",)}, 9, 0, "no"),
        ({"win": "target"}, 5, 0, "no"),
        ({"win": "target"}, 6, 0, "no"),
        ({"win": "target"}, 7, 0, "yes"),
        ({"win": "target"}, 5, 2, "yes"),
        ({"win": "target"}, None, 0, "unknown"),
    ],
)
def test_where_chips_win_an_extra_roll_must_earn_its_price(rules, chips, penalty, wanted):
    """One chip buys one chance in six of the reward, and of being spared the penalty."""
    task = Task(parse_goal("has(6)"), parse_dice(1), 1, "no")
    card = TaskCard("six", "Six", chips=chips, penalty=penalty, task=task)
    assert advice(solve_card(card, 4), ZockenRules(**rules)) == wanted
