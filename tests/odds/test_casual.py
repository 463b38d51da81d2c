from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

from balance.odds.solve import solve


def by_hand(met, dice, sides, rolls):
    """Keep what is likeliest to win on the next roll; between equals, what is best after it."""

    def landings(kept):
        rolled = product(range(1, sides + 1), repeat=dice - len(kept))
        return [tuple(sorted(kept + faces)) for faces in rolled]

    @cache
    def before(kept, left):
        throws = landings(kept)
        return Fraction(sum(after(throw, left - 1) for throw in throws), len(throws))

    @cache
    def after(throw, left):
        if met(throw) or not left:
            return int(met(throw))
        keeps = {kept for size in range(dice) for kept in combinations(throw, size)}
        return max((before(kept, 1), before(kept, left)) for kept in keeps)[1]

    return before((), rolls)


@pytest.mark.parametrize(
    ("goal", "met", "dice", "sides", "rolls"),
    [
        ("sum >= 15", lambda throw: sum(throw) >= 15, 3, 6, 3),
        ("sum >= 13", lambda throw: sum(throw) >= 13, 4, 4, 4),
        ("sum in (4, 14)", lambda throw: sum(throw) in (4, 14), 3, 6, 4),
    ],
)
def test_casual_play_looks_one_roll_ahead(goal, met, dice, sides, rolls):
    casual, best = (
        solve(goal, f"{dice}d{sides}", rolls, "yes", play=p) for p in ("casual", "best")
    )
    assert casual.exact == by_hand(met, dice, sides, rolls) <= best.exact


def test_a_casual_player_who_has_placed_too_many_dice_gives_up():
    # Of the 64 throws, 37 have a 4 and win in the end. Four reach 4 with all dice or not at all,
    # and are rolled again. The rest put two dice on the first line, and leave one for two lines.
    odds = solve("fill sum >= 4 then has(1) then has(2)", "3d4", "unlimited", play="casual")
    assert odds.exact == Fraction(37, 60)
    assert odds.sample(2000).p == pytest.approx(odds.p, abs=0.05)


def test_a_casual_contestant_stops_when_one_more_roll_would_not_be_better():
    # The last seat always rolls until it wins, so a 1 to 6 holds with these chances.
    holds = [Fraction(score, 6) ** 4 for score in range(1, 7)]
    worth = one_roll = sum(holds) / 6
    for _ in range(3):
        worth = sum(p if p >= one_roll else worth for p in holds) / 6
    assert solve("most sum", 1, 4, players=2, play="casual").exact == worth
    assert worth < solve("most sum", 1, 4, players=2).exact
