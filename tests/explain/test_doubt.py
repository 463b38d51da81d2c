import pytest

from balance.dice.dice import parse_dice
from balance.errors import BalanceError, TaskError
from balance.explain.advice import advise
from balance.explain.typed import read_attempt
from balance.goals.parse import parse_goal
from balance.odds.task import Task, parse_keeping


@pytest.mark.parametrize(("rerolls", "offered"), [(2, False), (5, True)])
def test_locked_none_is_offered_only_where_it_is_accepted(rerolls, offered):
    keep = parse_keeping(f"yes, reroll {rerolls} in all")
    card, throws = Task(parse_goal("sum >= 20"), parse_dice(4), 3, *keep), ["1,2,6,6", "3,2,6,6"]
    with pytest.raises(BalanceError, match="which dice were kept") as caught:
        advise(card, 1, read_attempt(card, throws, (), None))
    assert ("--locked none" in str(caught.value)) == offered
    if offered:
        assert advise(card, 1, read_attempt(card, throws, (), "none")).choices


@pytest.mark.parametrize(("goal", "seats"), [("knockout most sum", 1), ("score sum", 2)])
def test_the_wrong_number_of_players_names_the_flag(goal, seats):
    with pytest.raises(TaskError, match="--for"):
        Task(parse_goal(goal), parse_dice(2), 1, "no").check_seats(seats)
