"""The chances that Roll it shows are those of winning the card."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from math import prod
from random import Random

import pytest

from balance.explain import racing, rolling
from balance.explain.advice import advise
from balance.explain.typed import AttemptSoFar
from balance.games.zocken.draft.rolling import _in_race
from balance.games.zocken.draft.rolling import rolling as table_of
from balance.odds.solve import solve_task
from balance.results.table import CHANCE
from tests.explain.test_cause import task_of

RACES = [
    ("kind >= 3", "3d2", 3, "yes"),
    ("sum >= 6 unless has(1, 1)", "2d3", 3, "lock"),
    ("call x in 1..2: count(x) == 2", "2d3", 3, "yes"),
    ("call each x in (0, 1): total(sum % 2 == x) >= 2", "1d3", 3, "no"),
    ("has(1) then has(2)", "1d3", 4, "no"),
    ("fill has(1), has(3)", "2d3", 3, "no"),
    ("finally sum >= 3", "2d3", 3, "lock, lose 1"),
]


def onward(task, seats, attempt, choice):
    """Each way that the dice can fall after a choice, with its chance."""
    rolled = choice.roll.rolled if choice.roll else [task.dice.count - len(choice.keep[0])]
    die, made = task.dice.terms[0].die, bool(attempt.throws)
    ways = [tuple(choice.keep[0])]
    for _ in range(rolled[0]):
        ways = [(*way, die.index(face)) for way in ways for face in die]
    found = defaultdict(Fraction)
    for way in ways:
        found[(tuple(sorted(way)),)] += Fraction(1, len(ways))
    calls = () if choice.call is None else (task.goal.calls.index(choice.call),)
    lines = (frozenset(line for line, _ in choice.placed),) * made
    for shown, chance in found.items():
        yield (
            chance,
            AttemptSoFar(
                (*attempt.throws, shown),
                attempt.calls + calls,
                (*attempt.held, choice.keep if made else None),
                (*attempt.filled, *lines),
            ),
        )


@cache
def best(task, seats, attempt):
    return advise(task, seats, attempt, extra_roll=False).choices[0]


def finishes(task, seats, attempt, choice):
    """By brute force: the chance to finish on each roll, following the advice after a choice."""
    if choice.action == "stop":
        return {len(attempt.throws): choice.p}
    found = defaultdict(Fraction)
    for chance, after in onward(task, seats, attempt, choice):
        for roll, p in finishes(task, seats, after, best(task, seats, after)).items():
            found[roll] += chance * p
    return found


@pytest.mark.parametrize("fields", RACES, ids=str)
def test_each_choice_in_a_race_agrees_with_brute_force(fields):
    task, seats, compared = task_of(*fields), 3, 0
    for seed in range(4):
        rng, moves = Random(seed), []
        while not (played := rolling.play(task, seats, seed, moves)).over:
            own, *others = played.turns
            rivals = [
                {len(turn.throws): turn.met}
                if turn.over
                else finishes(task, seats, turn.attempt, turn.advice.choices[0])
                for turn in others
            ]
            shown = _in_race(task, seats, played, list(played.turn.advice.choices))
            for choice, priced in zip(own.advice.choices, shown, strict=True):
                wins = sum(
                    p * prod(1 - sum(q for at, q in rival.items() if at < roll) for rival in rivals)
                    for roll, p in finishes(task, seats, own.attempt, choice).items()
                )
                assert priced.p == pytest.approx(wins, abs=1e-9)
                compared += bool(moves)
            moves.append(rng.randrange(len(shown)))
    assert compared


@pytest.mark.parametrize(
    "fields",
    [*RACES, ("kind >= 3", "3d3", "u", "yes"), ("has(3) then has(2) unless has(1)", "1d4", "u")],
    ids=str,
)
def test_the_chances_after_the_first_roll_average_to_the_odds(fields):
    task, start = task_of(*fields), AttemptSoFar((), (), (), ())
    race, first = racing.Race(task, 2), best(task, 2, start)
    odds = pytest.approx(float(solve_task(task, 2).p), abs=1e-9)
    assert race.chances(start, [first], [(start, first)]) == [odds]
    after = [(p, each, best(task, 2, each)) for p, each in onward(task, 2, start, first)]
    mean = 0
    for p, own, choice in after:
        for q, rival, theirs in after:
            if choice.action == "stop":
                mean += p * q * choice.p
            elif theirs.action == "roll":
                mean += p * q * race.chances(own, [choice], [(rival, theirs)])[0]
            elif not theirs.p:
                mean += p * q * choice.p
    assert mean == odds


@pytest.mark.parametrize(
    ("fields", "seats"),
    [
        (("most sum", "1", 2), 3),
        (("relay total(sum) > 7", "1", "u"), 3),
        (("knockout most sum", "1"), 3),
        (("knockout relay has(1)", "1", "u"), 3),
        (("second most sum", "1"), 3),
        (("has(6)", "1", "u"), 4),
    ],
    ids=str,
)
def test_a_card_opens_with_its_odds(fields, seats):
    task = task_of(*fields)
    (option,) = table_of(task, seats, rolling.play(task, seats, 0, [])).rolls.values()
    assert f"win the card {CHANCE.text(solve_task(task, seats).p)} " in option.text


def test_a_contest_counts_the_later_seats_and_versus_the_rival_throw():
    task = task_of("most sum", "1", 2)
    played = rolling.play(task, 2, 0, [0])
    holds = Fraction(played.throws[0].dice[0].face, 6) ** 2
    assert f"wins {CHANCE.text(holds)}" in table_of(task, 2, played).stop.text
    task = task_of("versus sum > sum of rival", "1")
    table = table_of(task, 2, rolling.play(task, 2, 0, []))
    assert CHANCE.text(Fraction(6 - table.earlier[0].dice[0].face, 6)) in table.rolls["|"].text


def test_a_race_too_long_to_follow_says_so(monkeypatch):
    monkeypatch.setattr(racing, "_MOST_WORK", 100_000)
    task = task_of("has(6, 6)", "2", "u")
    assert "cannot be worked out" in table_of(task, 2, rolling.play(task, 2, 0, [])).rolls["|"].text


def test_a_racer_is_shown_which_dice_to_keep():
    task = task_of("count(2) == 8", "8d2", 3, "yes")
    table = table_of(task, 2, rolling.play(task, 2, 0, [0]))
    assert [each.best for each in table.hand] == [each.die.face == 2 for each in table.hand]
    assert any(each.best for each in table.hand) and "wins the card" in table.best
