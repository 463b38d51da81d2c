"""Examples played die by die: the solver's referee must allow them and agree on their ending."""

from collections import Counter

import pytest

from balance.dice.dice import parse_dice
from balance.explain.advice import advise
from balance.explain.captions import caption
from balance.explain.examples import examples
from balance.explain.typed import read_attempt
from balance.goals.parse import parse_goal
from balance.odds.task import Task, parse_keeping


def task(goal, dice, rolls, keep):
    return Task(parse_goal(goal), parse_dice(dice), rolls, *parse_keeping(keep))


def typed(card, example):
    """Each throw as `advise` takes it."""
    kept = Counter()
    for number, throw in enumerate(example.dice, start=1):
        words = []
        for die in throw:
            held, kept[die.colour, die.face] = (
                kept[die.colour, die.face] > 0,
                kept[die.colour, die.face] - 1,
            )
            line = f"@{die.line or 0}" * (card.form == "fill" and number < len(example.dice))
            words.append(f"{die.colour}:{die.face}{'*' * held}{line}".lstrip(":"))
        yield " ".join(words)
        kept = Counter((die.colour, die.face) for die in throw if die.fate == "kept")


@pytest.mark.parametrize(
    "card",
    [
        task("total(sum of red) > total(sum of white) + 5", "d6 red + d4 white", 3, "no"),
        task("sum >= 11", "3d4", None, "lock, at least 1"),
        task("straight >= 4", "4d4", 4, "yes, reroll 3 in all"),
        task("count(4) >= 3 unless count(1) >= 2", "4d4", None, "yes, stuck(1)"),
        task("has(4, 4) then has(3, 3)", "3d4", 4, "lock, at least 1, stuck(1), drop(2)"),
        task("every sum >= 4 with flip(1)", "3d4", 3, "no, lose 1"),
        task("fill has(4, 4), sum >= 5", "5d4", None, "no, lose 1"),
        task("fill several has(4) of a then sum >= 7 with nudge(1)", "2d4 a + 2d4 b", 2, "yes"),
        task("finally score sum if has(4) with wild(1)", "3d4", 3, "yes, reroll 1, drop(2)"),
    ],
    ids=lambda card: card.goal.text,
)
def test_examples_are_legal_and_end_as_they_say(card):
    found = examples(card, 1)
    assert found.wins and found.losses
    for example in (*found.wins, *found.losses):
        throws = list(typed(card, example))
        rolled_all = len(throws) > 1 and card.keep != "no" and "*" not in "".join(throws)
        advice = advise(card, 1, read_attempt(card, throws, (), "none" if rolled_all else None))
        if card.form == "score":
            assert (advice.state, advice.score) == ("finished", example.score)
        else:
            assert advice.state == ("won" if example in found.wins else "lost")


def test_the_reading_shown_meets_the_goal_within_the_powers():
    card = task("straight >= 5 with wild(joker) and change(1)", "5d{1,2,3,4,5,joker}", 1, "no")
    wins = examples(card, 1).wins
    for (throw,) in (example.dice for example in wins):
        assert sorted(die.read_as or die.face for die in throw) == [1, 2, 3, 4, 5]
        assert sum(1 for d in throw if d.read_as and d.face != "joker") <= 1
    assert any("→" in caption(card, example, True) for example in wins)


def test_an_exploding_die_adds_a_die():
    found = examples(task("sum >= 15", "2d6!", 1, "no"), 1)
    assert found.winning and found.losing
    for (throw,) in (*found.winning, *found.losing):
        assert len(throw) == 2 + throw.count(6)
        assert (sum(throw) >= 15) == ((throw,) in found.winning)
