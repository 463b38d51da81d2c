"""Single rolls of full-sized pools against icepool, a dice library written by other people."""

import pytest
from icepool import Die, Pool, d, d4, d6, d8

from balance.odds.solve import solve

POOLS = {
    "5d6": [d6] * 5,
    "8d6": [d6] * 8,
    "3d12": [d(12)] * 3,
    "2d4+2d6+1d8": [d4, d4, d6, d6, d8],
    "4d{1,1,2,4}": [Die([1, 1, 2, 4])] * 4,
}
VALUES = {
    "sum": lambda pool: pool.sum(),
    "min": lambda pool: pool.lowest(1).sum(),
    "max": lambda pool: pool.highest(1).sum(),
    "highest(3)": lambda pool: pool.highest(3).sum(),
    "lowest(2)": lambda pool: pool.lowest(2).sum(),
    "die(2)": lambda pool: pool[1],
    "distinct": lambda pool: pool.unique().size(),
    "kind": lambda pool: pool.largest_count(),
    "pairs": lambda pool: (pool // 2).size(),
    "straight": lambda pool: pool.largest_straight(),
    "count(1, 4)": lambda pool: pool.keep_outcomes([1, 4]).size(),
    "count(2..4)": lambda pool: pool.keep_outcomes([2, 3, 4]).size(),
    "count(even)": lambda pool: pool.keep_outcomes(lambda face: face % 2 == 0).size(),
}


def once(goal, dice, players=1):
    return solve(goal, dice=dice, rolls=1, keep="no", players=players)


@pytest.mark.parametrize("dice", POOLS)
@pytest.mark.parametrize("value", VALUES)
def test_values(value, dice):
    spread = VALUES[value](Pool(POOLS[dice]))
    middle = spread.median_high()
    assert once(f"{value} == {middle}", dice).exact == spread.probability(middle)
    assert once(f"{value} > {middle}", dice).exact == spread.probability(">", middle)


@pytest.mark.parametrize("dice", POOLS)
def test_patterns(dice):
    pool = Pool(POOLS[dice])
    assert once("has(1, 1, 4)", dice).exact == pool.issuperset([1, 1, 4]).probability(True)
    two_pairs = pool.keep_counts(">=", 2).unique().size()
    assert once("groups(2, 2)", dice).exact == two_pairs.probability(">=", 2)


@pytest.mark.parametrize("value", ["sum", "kind", "highest(3)"])
def test_a_duel_gives_ties_to_the_active_player(value):
    spread = VALUES[value](Pool(POOLS["5d6"]))
    wins = (spread >= spread).probability(True)
    assert once(f"most {value}", "5d6", players=2).exact_seats == (wins, 1 - wins)


def test_named_faces():
    pool = Die(["sword", "sword", "shield", "skull", "coin", "coin"]).pool(6)
    want = pool.issuperset(["sword", "sword", "coin"]).probability(True)
    assert once("has(sword, sword, coin)", "6d{sword,sword,shield,skull,coin,coin}").exact == want
