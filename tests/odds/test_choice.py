"""Whether a choice changes the odds, against trying every move for better and for worse.

The oracle sets a few more moves aside as obvious than the solver does, such as the choice of a lost
die that ends an attempt. About one generated card in a hundred differs for that, past these seeds.
"""

from functools import cache

import pytest

from balance import solve
from tests.odds.test_oracle import tables
from tests.oracle.combined import combined
from tests.oracle.play import racer
from tests.oracle.rules import landings, openings

CARDS = 12  # of each form


def extreme(card, pick):
    """The active player's chance, if `pick` makes every choice but giving up."""
    after = cache(lambda move: landings(card, move))
    finish = racer(card, after, chip=False).finish

    def won(roll):
        return (1 - sum(finish[:roll])) ** (card.players - 1)

    def worth(move, end):
        return won(len(move.history) + 1) if end.won else pick(map(chance, end.onward), default=0)

    @cache
    def chance(move):
        return sum(p * worth(move, end) for end, p in after(move))

    return pick(map(chance, openings(card)))


def endless(card, pick):
    """The same for a lone player with unlimited rolls, by value iteration."""
    ahead, waiting = {}, openings(card)
    while waiting:
        if (move := waiting.pop()) not in ahead:
            ahead[move] = landings(card, move)
            waiting += [m for end, _ in ahead[move] for m in end.onward]
    number = {move: n for n, move in enumerate(ahead)}
    rows = [
        [(float(p), end.won, [number[m] for m in end.onward]) for end, p in ends]
        for ends in ahead.values()
    ]
    old, new = [-1.0] * len(rows), [0.0] * len(rows)
    while max(a - b for a, b in zip(new, old, strict=True)) > 1e-12:
        old = new
        new = [
            sum(p * pick((old[n] for n in onward), default=won) for p, won, onward in row)
            for row in rows
        ]
    return pick(new[number[move]] for move in openings(card))


@pytest.mark.parametrize("form", ["plain", "then", "every", "finally", "fill"])
def test_a_card_has_a_choice_if_the_best_and_worst_play_differ(form):
    for seed in range(CARDS):
        card = combined(seed, [form])
        if card.exploding:
            continue
        with tables(merged=seed % 2):
            found = solve(card.goal, **card.fields).has_choice
        if card.rolls is None:
            assert found == (endless(card, max) - endless(card, min) > 1e-7), card
        else:
            assert found == (extreme(card, max) != extreme(card, min)), card


def mean_pay(card, pick, pay, scores=()):
    """If `pick` makes every choice. Of `scores`, one stops on the best and not on the worst."""
    best, worst = (end(map(pay, scores), default=None) for end in (max, min))

    def worth(end):
        onward, stop = [*map(mean, end.onward)], pay(end.score)
        if end.may_stop and stop == best:
            return stop
        return pick(onward + [stop] * (end.may_stop and stop != worst), default=stop)

    @cache
    def mean(move):
        return sum(p * worth(end) for end, p in landings(card, move))

    return pick(map(mean, openings(card)))


def final_scores(card):
    found = set()
    mean_pay(card, max, lambda score: found.add(score) or 0)
    return found


@pytest.mark.parametrize("form", ["score", "contest"])
def test_a_score_has_a_choice_if_the_best_and_worst_play_differ(form):
    for seed in range(CARDS):
        card = combined(seed, [form])

        @cache
        def pay(score, card=card):
            if card.scored or score is None:
                return score or 0
            beaten = mean_pay(card, max, lambda other: other is not None and other > score)
            return (1 - beaten) ** (card.players - 1)

        scores = final_scores(card)
        differs = mean_pay(card, max, pay) != mean_pay(card, min, pay, scores)
        assert solve(card.goal, **card.fields).has_choice == differs, card


@pytest.mark.parametrize(
    ("card", "has_choice"),
    [
        (("has(6)", 2, 3, "no"), False),
        (("has(6)", 2, 3, "yes"), True),  # though casual play is as good as the best
        (("has(6)", 1, 3, "yes"), False),
        (("sum >= 2", 2, 3, "yes"), False),
        (("has(6)", 2, 3, "no, stuck(1)"), False),
        (("call x in 1..6: has(x)", 2, 3, "no"), False),
        (("call x in 2..12: sum == x", 2, 1, "no"), True),
        (("opponent call x in 2..12: sum == x", 2, 1, "no"), True),
        (("fill several has(6), has(5)", 3, 1, "no"), False),
        (("fill has(6), has(5)", 3, 3, "no"), True),
        (("most sum", 2, 1, "no", 2), False),
        (("most sum", 1, 2, "no", 2), True),
        (("most count(6)", 1, 3, "no", 3), False),  # stop on a six, and on nothing else
        (("finally most sum", 2, 2, "no", 2), False),
        (("finally most sum", 2, 2, "yes", 2), True),
        (("score sum", 2, 1, "no"), False),
        (("score sum", 1, 2, "no"), True),
        (("score least sum", 1, 2, "no"), True),
        (("score 3 if has(6)", 2, 3, "no"), False),
        (("knockout most sum", 2, 1, "no", 3), False),
        (("relay has(6)", 2, "unlimited", "yes", 3), False),
        (("has(6)", 2, "unlimited", "yes"), False),  # won in the end, whatever is kept
        (("has(6)", 2, "unlimited", "yes", 2), True),  # but a race goes to the quickest
        (("has(6, 6)", 2, "unlimited", "yes"), True),  # a 1 can be kept for ever
        (("has(6) unless has(1)", 2, "unlimited", "yes"), True),
        (("has(6) unless has(1)", 2, "unlimited", "no, stuck(2)"), False),
        (("call x in 2..6: has(x) unless has(1)", 2, "unlimited", "no", 2), False),
        (("call each x in 2..6: sum == x unless sum == 7", 2, "unlimited", "no"), True),
        (("call x in 2..6: sum == x", 2, "unlimited", "no"), False),
        (("call x in 2..6: sum == x", 2, "unlimited", "no", 2), True),
        (("fill has(6), has(5)", 2, "unlimited", "no"), True),
    ],
)
def test_known_cards(card, has_choice):
    assert solve(*card).has_choice is has_choice
    assert solve(*card, play="casual").has_choice is has_choice
