"""The brute force against the reference values of the forms beyond plain goals."""

import os
from fractions import Fraction

import pytest

from tests.oracle import terms as t
from tests.oracle.figures import FIGURES
from tests.oracle.play import brute_force, scores
from tests.oracle.rules import Card, Powers, Rules, d


def at_least(value, n):
    return (t.compare(value, ">=", n),)


def beats(attack, defence):
    return t.compare(t.of(t.die(attack), "attack"), ">", t.of(t.die(defence), "defence"))


def most(dice, rolls, keep, value, *tie_breakers, players=2, form=""):
    return Card(
        dice, rolls, keep, (), form, "most", value, players=players, tie_breakers=tie_breakers
    )


def versus(dice, rolls, keep, *condition):
    return Card(dice, rolls, keep, (t.compare(*condition),), players=2, versus=True)


def scoring(dice, rolls, keep, value, *stages, contest="most", **more):
    return Card(dice, rolls, keep, stages, contest=contest, score=value, scored=True, **more)


D6 = (d(6),)
RISK = ("attack",) * 3 + ("defence",) * 2
RED, YELLOW, GREEN, WHITE = (t.of(t.SUM, c) for c in ("red", "yellow", "green", "white"))
THREES = t.calculate(t.SUM, "-", t.calculate(3, "*", t.count(3)))
WILD, LOSE, ASIDE = Powers(wild=(1,)), Rules(lose=1), Rules(at_least=1)
SEVEN, TEN = t.compare(t.SUM, "==", 7), t.compare(t.SUM, "==", 10)
TWO_OF_THREE = t.calculate(
    t.calculate(t.compare(t.MAX, "==", 6), "+", t.compare(t.MIN, "==", 1)), "+", TEN
)
DOUBLED = t.branch(t.compare(t.KIND, "==", 2), t.calculate(2, "*", t.SUM), t.SUM)
FRESH_SIX = t.compare(t.of(t.count(6), "new"), ">=", 1)
ALIVE = t.branch(t.compare(t.count(2, 5), "==", 0), t.SUM, 0)
FARKLE = t.calculate(t.calculate(100, "*", t.count(1)), "+", t.calculate(50, "*", t.count(5)))
ARMOURY = ("sword", "2 sword", "sword+shield", "shield", "blank", "blank")
CARDS = {
    "risk-top-die": Card(
        D6 * 5,
        1,
        "no",
        (t.compare(t.of(t.MAX, "attack"), ">", t.of(t.MAX, "defence")),),
        colours=RISK,
    ),
    "risk-both": Card(D6 * 5, 1, "no", (t.both(beats(3, 2), beats(2, 1)),), colours=RISK),
    "bet": scoring(D6 * 5, 3, "yes", t.X, *at_least(t.count(6), t.X), calls=range(1, 5)),
    "traffic-light": Card(
        D6 * 3,
        3,
        "yes",
        (t.compare(RED, "<", YELLOW, "<", GREEN),),
        colours=("red", "yellow", "green"),
    ),
    "colour-history": Card(
        (d(6), d(4)),
        3,
        "no",
        (t.compare(t.total(RED), ">", t.calculate(t.total(WHITE), "+", 5)),),
        colours=("red", "white"),
    ),
    "better-pool": Card(
        D6 * 4,
        1,
        "no",
        at_least(t.extreme(max, RED, WHITE), 10),
        colours=("red", "red", "white", "white"),
    ),
    "fudge": Card(((-1, 0, 1),) * 4, 1, "no", at_least(t.SUM, 2)),
    "ones-wild": Card(D6 * 5, 3, "yes", at_least(t.KIND, 5), powers=WILD),
    "flip-one": Card(D6 * 4, 2, "yes", at_least(t.STRAIGHT, 4), powers=Powers(flip=1)),
    "nudge-two": Card(D6 * 3, 1, "no", at_least(t.KIND, 3), powers=Powers(nudge=2)),
    "two-powers": Card(
        D6 * 4, 2, "no", (t.has(2, 2, 5, 5),), unless=t.has(1), powers=Powers((6,), 1)
    ),
    "wild-duel": Card(D6 * 4, 1, "no", contest="most", score=t.KIND, players=2, powers=WILD),
    "threes-six": Card(
        D6 * 5, 9, "lock", (t.compare(THREES, "<=", 6),), rules=ASIDE, unlimited=True
    ),
    "reroll-budget": Card(D6 * 4, 4, "yes", at_least(t.STRAIGHT, 4), rules=Rules(in_all=3)),
    "dynamite": Card(
        (("arrow", "bomb", "one", "two", "beer", "gun"),) * 5,
        3,
        "yes",
        at_least(t.count("gun"), 3),
        unless=at_least(t.count("bomb"), 3)[0],
        rules=Rules(stuck=("bomb",)),
    ),
    "shrinking": Card(D6 * 5, 9, "no", at_least(t.KIND, 3), rules=LOSE, unlimited=True),
    "ones-leave": Card(D6 * 4, 3, "no", at_least(t.SUM, 18), rules=Rules(drop=(1,))),
    "spoiler": Card(D6 * 3, 3, "yes", at_least(t.KIND, 2), rules=Rules(opponent=True)),
    "opponent-calls": Card(
        D6 * 3, 2, "yes", (t.can_sum(t.X, 2),), calls=range(5, 10), opponent_calls=True
    ),
    "two-tasks": Card(
        ((1, 2, 3, "lore", "peril", "terror"),) * 5,
        9,
        "no",
        (t.has("peril", "peril"), t.has("lore", "lore")),
        "fill",
        rules=LOSE,
        unlimited=True,
    ),
    "castle": Card(
        ((1, 2, 3, "bow", "horse", "lord"),) * 6,
        9,
        "no",
        (t.has("bow", "horse"), *at_least(t.SUM, 4), t.has("lord")),
        "fill",
        any_order=True,
        rules=LOSE,
        unlimited=True,
    ),
    "ship-captain-crew": Card(D6 * 5, 3, "no", (t.has(6), t.has(5), t.has(4)), "fill several"),
    "chance": scoring(D6 * 5, 3, "yes", t.SUM),
    "threes": scoring(D6 * 5, 9, "lock", THREES, contest="least", rules=ASIDE, unlimited=True),
    "pig": scoring(D6, 5, "no", t.total(t.SUM), unless=t.has(1)),
    "chip-a-six": scoring(D6 * 4, 2, "yes", t.count(6), t.has(6)),
    "last-one-standing": Card(D6, 1, "no", (), "knockout", "most", t.SUM, players=4),
    "stuck-race": Card(D6 * 2, 3, "no", (t.has(6, 6),), players=3, rules=Rules(stuck=(6,))),
    "two-of-three": Card(D6 * 3, 2, "yes", at_least(TWO_OF_THREE, 2)),
    "doubles-double": Card(D6 * 2, 2, "yes", at_least(DOUBLED, 11)),
    "fresh-pair": Card(D6 * 3, 2, "yes", (t.both(*at_least(t.SUM, 14), FRESH_SIX),)),
    "keep-only-sixes": Card(D6 * 4, 3, "yes", at_least(t.SUM, 21), rules=Rules(only=(6,))),
    "poker-duel": most(D6 * 5, 2, "yes", t.POKER),
    "sixes-then-low": most(D6 * 3, 2, "yes", t.count(6), ("least", t.SUM)),
    "alike-then-high": most(D6 * 2, 1, "no", t.KIND, ("most", t.SUM), players=3),
    "copy": versus(D6 * 4, 3, "yes", t.MATCHES, "==", 4),
    "pair-by-pair": versus(D6 * 3, 1, "no", t.AHEAD, ">=", t.BEHIND),
    "one-more": versus(D6 * 2, 3, "yes", t.SUM, "==", t.calculate(t.of(t.SUM, "rival"), "+", 1)),
    "equals-cancel": most(D6, 1, "no", t.SUM, players=4, form="unique"),
    "runner-up": most(D6 * 2, 1, "no", t.SUM, players=4, form="second"),
    "seven-is-out": Card(D6 * 2, None, "no", (SEVEN,), "knockout relay", players=4),
    "past-ten-is-out": Card(
        D6, None, "no", (t.compare(t.total(t.SUM), ">", 10),), "knockout relay", players=3
    ),
    "pig-unlimited": scoring(D6, None, "no", t.total(t.SUM), unless=t.has(1)),
    "drop-dead": scoring(
        D6 * 5, None, "no", t.total(ALIVE), form="finally", rules=Rules(drop=(2, 5))
    ),
    "small-farkle": scoring(
        D6 * 3,
        9,
        "lock",
        FARKLE,
        unless=t.compare(t.of(t.count(1, 5), "new"), "==", 0),
        rules=Rules(at_least=1, only=(1, 5)),
        unlimited=True,
    ),
    "armoury": Card(
        (ARMOURY,) * 4, 2, "yes", (t.both(*at_least(t.count("sword"), 4), t.has("shield")),)
    ),
}
SLOW = (
    "bet",
    "colour-history",
    "castle",
    "ones-wild",
    "dynamite",
    "chance",
    "ship-captain-crew",
    "threes",
    "two-powers",
    "threes-six",
    "poker-duel",
    "sixes-then-low",
    "copy",
    "pair-by-pair",
    "one-more",
    "drop-dead",
)  # tried only with ORACLE_EFFORT


@pytest.mark.parametrize(
    "name", [n for n in CARDS if n not in SLOW or "ORACLE_EFFORT" in os.environ]
)
def test_reference_values(name):
    card, row = CARDS[name], FIGURES[name]
    assert card.goal == row.goal
    figure = Fraction if card.rolls else lambda text: pytest.approx(float(Fraction(text)), abs=1e-9)
    seats = tuple(map(figure, row.seats.split()))
    if card.scored:
        found = scores(card)
        assert (found.chance,) == seats
        assert sum(score * p for score, p in found.scores.items()) == figure(row.mean)
        return
    found = brute_force(card)
    assert found.seats == seats
    if row.extra:
        assert found.extra_roll == Fraction(row.extra)


@pytest.mark.skipif("ORACLE_EFFORT" not in os.environ, reason="slow")
def test_exploding_dice():
    card = Card(D6 * 3, 1, "no", at_least(t.count_range(4, 6), 4), exploding=3)
    assert card.goal == FIGURES["exploding-hits"].goal
    assert brute_force(card).seats == pytest.approx([Fraction(71, 864)], abs=1e-9)
