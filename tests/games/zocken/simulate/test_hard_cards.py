"""Which cards the warning about hard cards names."""

from itertools import permutations
from types import SimpleNamespace as Of

from balance.games.zocken.simulate.hard_cards import easier_goals
from balance.sim.statistics import Estimate


def test_the_luck_of_the_games_does_not_choose_among_cards_that_clearly_hurt():
    odds = {"A": 0.05, "B": 0.1, "C": 0.12, "D": 0.15, "E": 0.2, "F": 0.5}
    cards = [Of(card=Of(id=id, players=1), odds=Of(p=p)) for id, p in odds.items()]
    for hurt in permutations((-0.03, -0.035, -0.04, -0.045)):
        dealt = [Of(effect=Estimate(x, x - 0.01, x + 0.01)) for x in (-0.001, *hurt, 0.02)]
        said = str(easier_goals(cards, Of(cards=dealt), {id: id for id in odds}))
        assert said.startswith("Give B, C and D goals with odds of 50 to 60%")
