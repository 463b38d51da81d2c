"""The solver against fixed figures that came neither from it nor from tests/oracle.

In CLASSICS the odds, or the mean rolls, are published or have a closed form. All other figures,
every one for the extra roll included, are the reference values that the language was specified
with. They were worked out beforehand by enumeration or recursion, and are not published.
"""

from fractions import Fraction
from typing import NamedTuple

import pytest

from balance.odds.solve import solve


class Known(NamedTuple):
    goal: str
    dice: str
    rolls: int | str
    keep: str
    seats: str
    extra: str = ""
    mean_rolls: str = ""


CLASSICS = [
    # Yahtzee in one turn: OEIS A096256.
    Known("kind >= 5", "5", 3, "yes", "347897/7558272", extra="82099001/816293376"),
    # Three more well-known Yahtzee figures: the wait for one, large straight, full house.
    Known("kind >= 5", "5", "unlimited", "yes", "1", mean_rolls="191283/17248"),
    Known(
        "straight >= 5", "5", 3, "yes", "319695199/1224440064", extra="1858436267053/4760622968832"
    ),
    Known("groups(3, 2)", "5", 3, "yes", "5485535/15116544", extra="1672204615/3265173504"),
    # The Newton–Pepys problem.
    Known("count(6) >= 1", "6", 1, "no", "31031/46656", extra="1932641711/2176782336"),
    Known("count(6) >= 2", "12", 1, "no", "1346704211/2176782336"),
    # The Chevalier de Méré's problem.
    Known(
        "has(6, 6)",
        "2",
        24,
        "no",
        "11033126465283976852912127963392284191/22452257707354557240087211123792674816",
    ),
    # The pass line in craps.
    Known(
        "(roll == 1 and sum in (7, 11)) or sum == first(sum) unless (roll == 1 and sum in "
        "(2, 3, 12)) or (roll > 1 and sum == 7)",
        "2",
        "unlimited",
        "no",
        "244/495",
        mean_rolls="557/165",
    ),
    # The textbook wait for one face twice running.
    Known("sum == 5 and prev(sum) == 5", "1", "unlimited", "no", "1", mean_rolls="42"),
    # The coupon collector's problem.
    Known("seen == 6", "1", "unlimited", "no", "1", mean_rolls="147/10"),
    # The first to throw a six: a geometric series.
    Known("has(6)", "1", "unlimited", "no", "216/671 180/671 150/671 125/671"),
    # A binomial tail.
    Known("total(kind == 2) >= 2", "2", 4, "no", "19/144"),
]

ALONE = [
    Known("call x in (0, 1): sum % 2 == x", "1", 1, "no", "1/2", extra="3/4"),
    Known("every sum < prev(sum)", "3", 3, "no", "155569/1259712", extra="54292897/241864704"),
    Known(
        "call each x in (-1, 1): every (sum - prev(sum)) * x > 0",
        "1",
        4,
        "no",
        "59/216",
        extra="233/432",
    ),
    Known(
        "has(1) then has(2) then has(3)",
        "2",
        6,
        "no",
        "289563043/1088391168",
        extra="9549122407/26121388032",
    ),
    Known("total(sum) >= 20 unless has(1)", "2", 3, "no", "4949/15552", extra="172543/279936"),
    Known("finally total(sum) <= 8", "1", 3, "no", "7/27", extra="119/324"),
    Known("call each x in (0, 1): total(sum % 2 == x) >= 3", "1", 4, "no", "5/16", extra="1/2"),
    Known("sum == 15", "4", 3, "yes", "51074405/136048896", extra="84541088531/176319369216"),
    Known("kind >= 3 or straight >= 4", "4", 3, "yes", "485351/839808", extra="64382299/90699264"),
    Known("kind >= 3 or straight >= 4", "4", 3, "lock", "481013/839808", extra="2362909/3359232"),
    Known("pairs >= 3", "6", 2, "yes", "53353/314928", extra="30339797/102036672"),
    Known("can_sum(7, 2)", "4", 1, "no", "139/216", extra="40727/46656"),
    Known("highest(2) >= 12", "2d6+1d8", 2, "yes", "20149/41472", extra="2019049/2985984"),
    Known(
        "count(sword) >= 3 unless count(skull) >= 2",
        "4d{sword,sword,shield,skull,coin,coin}",
        3,
        "yes",
        "35371/62208",
        extra="10920691/13436928",
    ),
    Known(
        "sets(6, 2) >= 3",
        "6",
        2,
        "yes",
        "233476769/2176782336",
        extra="22754584653113/101559956668416",
    ),
    Known("call each x in (1, 4): total(count(x)) >= 4", "2d4", 3, "yes", "1/4", extra="697/1024"),
]

TOGETHER = [
    Known(
        "most sum",
        "2",
        1,
        "no",
        "513241/1679616 73747/279936 64223/279936 338555/1679616",
        extra="8825851/20155392",
    ),
    Known(
        "most sum", "3", 2, "yes", "10689353/20155392 9466039/20155392", extra="363609253/544195584"
    ),
    Known(
        "least die(1) * 100 + die(2) * 10 + die(3)",
        "3",
        2,
        "no",
        "517621573/1088391168 570769595/1088391168",
        extra="131134807115/235092492288",
    ),
    Known(
        "most total(sum) unless total(sum) > 12",
        "1",
        4,
        "no",
        "95161/186624 91463/186624",
        extra="525377/839808",
    ),
    Known(
        "most sum if kind == 2",
        "2",
        3,
        "no",
        "2298569/6718464 2169895/6718464",
        extra="16948789/40310784",
    ),
    Known("finally least total(sum)", "1", 3, "no", "4249/7776 3527/7776", extra="43315/69984"),
    Known(
        "count(6) >= 2",
        "2",
        5,
        "yes",
        "31276055443931/101559956668416 1022111762440835/3656158440062976",
        extra="47686210228381451/131621703842267136",
    ),
    Known(
        "sum >= 9 unless has(1)",
        "2",
        3,
        "no",
        "43038245/120932352 388397665/1451188224 3526237805/17414258688",
        extra="104522985745/208971104256",
    ),
    Known("every sum > prev(sum)", "2d4", 3, "no", "47/512 21855/262144", extra="11263/65536"),
    Known(
        "relay total(sum) > 21",
        "1",
        "unlimited",
        "no",
        "4530020346405197/21936950640377856 7040587045713121/21936950640377856 "
        "29824358627159/101559956668416 218015654710733/1218719480020992",
    ),
    Known("least abs(total(sum) - 10)", "1", 3, "no", "29/48 19/48", extra="98423/139968"),
]


@pytest.mark.parametrize(
    "known", CLASSICS + ALONE + TOGETHER, ids=lambda k: f"{k.goal}|{k.dice}|{k.rolls}|{k.keep}"
)
def test_the_solver_gives_the_known_fractions(known):
    seats = tuple(map(Fraction, known.seats.split()))
    odds = solve(
        known.goal, dice=known.dice, rolls=known.rolls, keep=known.keep, players=len(seats)
    )
    assert odds.exact == seats[0]
    assert odds.exact_seats == seats
    if known.extra:
        assert odds.exact_extra_roll == Fraction(known.extra)
    if known.mean_rolls:
        assert odds.exact_rolls == Fraction(known.mean_rolls)
