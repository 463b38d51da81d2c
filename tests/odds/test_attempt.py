"""On generated cards, the solver, the sampler and the examples agree with `Attempt`."""

import os
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest

from balance.dice.dice import parse_dice
from balance.dice.pool import counts_of, keeps, pool_for
from balance.errors import TaskError
from balance.explain.example import bag, with_fates
from balance.explain.examples import examples
from balance.goals.parse import parse_goal
from balance.odds.attempt.bags import Bags, SampledBags
from balance.odds.attempt.play import Attempt
from balance.odds.attempt.referee import Referee
from balance.odds.sample import SampledOdds, needs_no_decisions
from balance.odds.solve import solve_task
from balance.odds.task import Task, parse_keeping, parse_rolls
from tests.oracle.combined import FORMS, combined

CARDS = 4 * int(os.environ.get("ORACLE_EFFORT", "1"))  # of each form


def task(goal, dice, rolls, keep, players=1):
    return Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), *parse_keeping(keep))


def generated(form, suits=lambda task, card: True, **kinds):
    """Tasks of this form, each with its number of seats."""
    cards = (combined(f"attempt {form} {seed}", [form], **kinds) for seed in range(50 * CARDS))
    found = ((task(card.goal, **card.fields), card) for card in cards)
    suiting = ((made, card.players) for made, card in found if suits(made, card))
    return [next(suiting) for _ in range(CARDS)]


def outcomes(dice, roll):
    """The chance of each throw that a roll can give."""
    kinds = [
        [tuple(sorted((*kept, *map(die.index, new)))) for new in product(die, repeat=count)]
        for (die, _), kept, count in zip(dice.kinds, roll.keep, roll.rolled, strict=True)
    ]
    ways = prod(map(len, kinds))
    return {throw: Fraction(count, ways) for throw, count in Counter(product(*kinds)).items()}


def best_play(attempt):
    """The chance to win, or a score card's mean, by trying every move."""
    goal = attempt.goal
    sign = -1 if goal.least else 1

    @cache
    def before(roll, call):
        throws = outcomes(attempt.task.dice, roll).items()
        return sum(p * after(attempt.thrown(roll, dice, call)) for dice, p in throws)

    def rolling(move, state):
        calls = goal.calls if goal.call and goal.call.each else [state.call]
        return max(before(move.roll, call) for call in calls)

    def after(state):
        ending = sign * (state.score or 0) if goal.form == "score" else state.done
        moves = list(attempt.moves(state))
        ways = [*moves, *attempt.take_backs(state)]
        values = [rolling(move, state) if move.roll else move.wins or ending for move in ways]
        return max(values + [ending] * (not moves or attempt.may_stop(state)))

    best = max(before(attempt.opening, call) for call in goal.calls)
    return sign * best if goal.form == "score" else best


@pytest.mark.parametrize("form", ["plain", "then", "every", "finally", "fill", "score", "contest"])
def test_the_solver_finds_the_best_of_the_legal_moves(form):
    def is_finite(task, card):
        return card.rolls and not task.dice.explodes and not task.has_opponent

    def holds_new_or_only(task, card):
        return is_finite(task, card) and (task.reads_new or task.rules.only)

    later = generated(form, holds_new_or_only, table=True)[: CARDS // 4]
    for card, _ in generated(form, is_finite) + later:
        odds = solve_task(card, 1)
        assert best_play(Attempt(card)) == (odds.exact_mean if form == "score" else odds.exact)
        for take_back in (True, False):
            helped = odds.under(take_back)
            solved = helped.exact_mean_extra_roll if form == "score" else helped.exact_extra_roll
            assert best_play(Attempt(card, chip=True, take_back=take_back)) == solved, card


def test_an_attempt_is_judged_against_the_rivals_throw():
    card = task("versus matches == 2 unless sum of new < min of rival", "2d3", 2, "yes")
    throws = outcomes(card.dice, Attempt(card).opening).items()
    odds = solve_task(card, 2)
    for chip, solved in ((False, odds.exact), (True, odds.exact_extra_roll)):
        assert sum(p * best_play(Attempt(card, chip=chip, rival=t)) for t, p in throws) == solved


@pytest.mark.parametrize("keep", ["yes", "lock"])
def test_a_referee_of_every_throw_gives_the_same_moves(keep):
    card = task("fill several sum == 3, kind >= 2, has(1) with nudge(1)", "2d2+2d3", 3, keep)
    quick = Attempt(card, referee=Referee(card, Bags(card.dice, None), every_throw=True))
    plain = Attempt(card)
    for throw in outcomes(card.dice, plain.opening):
        state = plain.thrown(plain.opening, throw)
        assert list(quick.moves(state)) == list(plain.moves(state))


@pytest.mark.parametrize("keep", ["yes", "lock"])
def test_a_pool_offers_the_legal_keeps(keep):
    card = task("sum > 99", "3d3+2d4", 4, keep)
    attempt, pool = Attempt(card), pool_for(card.dice, None, keep)
    for rng in map(Random, range(20)):
        roll = attempt.opening
        for _ in range(3):
            state = attempt.thrown(roll, attempt.roll_dice(roll, rng))
            offered = keeps(pool, state.dice, roll.keep if keep == "lock" else None)
            legal = [move.roll for move in attempt.moves(state)]
            assert {attempt.keeping(state, kept) for kept in offered} == set(legal)
            roll = rng.choice(legal)


@pytest.mark.parametrize("form", ["plain", "then", "every", "finally", "contest", "relay"])
def test_the_sampler_ends_an_attempt_as_the_rules_do(form):
    for card, seats in generated(form, lambda task, _: needs_no_decisions(task)):
        attempt, sampler = Attempt(card, seats), SampledOdds(card, seats)
        for rng in map(Random, range(5)):
            roll, throws = attempt.opening, []
            while roll:
                state = attempt.thrown(roll, attempt.roll_dice(roll, rng))
                throws.append(counts_of(state.dice, card.dice)[None])
                roll = next((move.roll for move in attempt.moves(state)), None)
            sampler._throw = lambda trials, rng, throws=throws: throws.pop(0)
            (won,), (rank,) = sampler._attempt(1, np.random.default_rng(0))
            assert (won, throws) == (state.done, [])
            if won and card.goal.score:
                assert rank == (-state.score if card.goal.least else state.score)
            elif won:
                assert rank == -state.roll.number


def shows(card, state, move, dice):
    """Whether these are the dice of the state, marked as the move marks them."""

    def marks(dice):
        fates = ((die, None if die.fate == "stuck" else die.fate) for die in dice)
        return Counter((die.face, die.colour, fate, die.line) for die, fate in fates)

    return marks(with_fates(card, state.dice, move)) == marks(dice)


def throws_of(card, roll, dice):
    """The throws that the roll can give with these faces and colours."""
    terms = card.dice.terms
    fits = [
        [
            (k, t.die.index(die.face))
            for k, t in enumerate(terms)
            if t.colour == die.colour and die.face in t.die
        ]
        for die in dice
    ]
    for places in set(map(tuple, map(sorted, product(*fits)))):
        throw = tuple(tuple(s for k, s in places if k == kind) for kind in range(len(terms)))
        kinds = zip(terms, throw, roll.keep, roll.rolled, strict=True)
        if bag(roll.keep) <= bag(throw) and all(
            len(sides) - len(kept) - term.explodes * sides.count(len(term.die) - 1) == count
            for term, sides, kept, count in kinds
        ):
            yield throw


@pytest.mark.parametrize("form", FORMS)
def test_examples_are_legal_and_end_as_they_say(form):
    for card, seats in generated(form):
        attempt, found = Attempt(card, seats), examples(card, seats)
        assert found.wins or found.losses or not solve_task(card, seats).p
        for example in (*found.wins, *found.losses):
            rolls = {attempt.opening}
            for dice, call in zip(example.dice, example.calls or [None] * 999, strict=False):
                states = [
                    attempt.thrown(r, t, call) for r in rolls for t in throws_of(card, r, dice)
                ]
                rolls = {
                    move.roll
                    for state in states
                    for move in attempt.moves(state)
                    if move.roll and shows(card, state, move, dice)
                }
            endings = set()
            for state in states:
                met = state.done or any(move.wins for move in attempt.moves(state))
                endings.add(("bust" if state.bust else "met" if met else "missed", state.score))
            assert (example.ending, example.score) in endings, (card, example)


def test_sampled_moves_of_a_big_pool_are_legal_and_of_every_size():
    card = task("sum > 999", "12d20", 3, "lock, at least 2, stuck(1)")
    throw = (tuple(range(12)),)
    some, every = Attempt(card, referee=Referee(card, SampledBags(card.dice, None))), Attempt(card)
    moves = [set(each.moves(each.thrown(each.opening, throw))) for each in (some, every)]
    assert moves[0] < moves[1]
    assert {move.roll.rolled for move in moves[0]} == {(count,) for count in range(1, 11)}


def test_a_throw_that_divides_by_zero_is_refused():
    attempt = Attempt(task("6 // count(1) == 3", 2, 1, "no"))
    with pytest.raises(TaskError, match="divided by"):
        attempt.thrown(attempt.opening, ((1, 2),))
