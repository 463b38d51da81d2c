"""Values that compare throws, judged against plain Python on lists of dice."""

from collections import Counter
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from balance.dice.dice import parse_dice, parse_face
from balance.errors import TaskError, TooBigError
from balance.goals.machine import Judge, Machine
from balance.goals.parse import parse_goal
from balance.goals.relevant_faces import relevant_faces
from balance.goals.throws import Throws

ARMOURY = "3d{1, sword, 2 sword, sword+shield, shield}"


def counted(dice, throws):
    return np.array([[throw.count(face) for face in dice.faces] for throw in throws])


def every_throw(dice, sizes=None):
    sizes = sizes or [dice.count]
    return [t for size in sizes for t in combinations_with_replacement(dice.faces, size)]


def values(value, dice, throws, **others):
    goal = parse_goal(f"versus 1 * ({value}) > 0")
    others = {name: counted(dice, own) for name, own in others.items()}
    found = Throws(goal, dice, counted(dice, throws), **others).value(goal.stages[0].parts[0], 0)
    gaps = np.broadcast_to(0 if found.gap is None else found.gap, len(throws))
    return [(int(n), "undecided", "by zero")[g] for n, g in zip(found.number, gaps, strict=True)]


def judged(text, dice, throws, **others):
    """The first throw, by the judge. The machine must agree."""
    goal, counts = parse_goal(text), counted(dice, throws)
    others = {name: counted(dice, own) for name, own in others.items()}
    judge, machine = Judge(goal, dice), Machine(goal, dice, counts, **others)
    direct = judge.rolled([np.full(len(counts), m) for m in judge.starts[0]], counts, **others)
    by_class = machine.step(machine.starts)
    for field in ("met", "score") if goal.score else ("met",):
        table = np.broadcast_to(getattr(by_class, field), (machine.classes, 1, 1))
        assert (table[machine.throw_class, 0, 0] == getattr(direct, field)).all()
    return judge, direct


def poker(throw):
    sizes = [*sorted(Counter(throw).values(), reverse=True), 0, 0]
    run = any(set(range(low, low + 5)) <= set(throw) for low in range(-1, 7))
    two = sizes[1] >= 2
    applies = [True, sizes[0] >= 2, two, sizes[0] >= 3, run, two and sizes[0] >= 3]
    return max(rank for rank, holds in enumerate([*applies, sizes[0] >= 4, sizes[0] >= 5]) if holds)


@pytest.mark.parametrize(
    ("value", "dice", "plain"),
    [
        ("(max > 4) + (min < 3)", "3", lambda t: (max(t) > 4) + (min(t) < 3)),
        ("has(1) - has(2) * 5 + -has(3)", "3", lambda t: (1 in t) - 5 * (2 in t) - (3 in t)),
        ("if(has(1), has(2), has(3)) + has(4)", "3", lambda t: (3 - (1 in t) in t) + (4 in t)),
        ("if(has(6), 7 // count(6), -1)", "3", lambda t: 7 // t.count(6) if 6 in t else -1),
        ("if(has(6), 1, 7 // count(6))", "2", lambda t: 1 if 6 in t else "by zero"),
        ("if(has(6), 10000000000 * 10000000000, 1) % 7", "2", lambda t: 2 if 6 in t else 1),
        ("poker", "7d6", poker),
        ("poker", "5d{1,2,3,4,star}", poker),
        ("poker", "5d{-1,0,1,2,3,star}", poker),
    ],
)
def test_a_value_on_every_throw(value, dice, plain):
    dice = parse_dice(dice)
    throws = every_throw(dice)
    assert values(value, dice, throws) == [plain(throw) for throw in throws]


def test_an_undecided_condition_leaves_its_number_and_its_if_undecided():
    dice, throws = parse_dice(2), [(), (1,), (6,)]
    assert values("(max > 3) + 1", dice, throws) == ["undecided", 1, 2]
    assert values("if(max > 3, 5, 1 // sum)", dice, throws) == ["undecided", 1, 5]
    assert values("if(has(1, 1), max, 4)", dice, throws) == [4, 4, 4]


def test_throws_are_compared_with_the_rivals_whatever_their_size():
    dice = parse_dice("3d4")
    ours, theirs = zip(*product(every_throw(dice, range(4)), every_throw(dice)), strict=True)
    lined = [list(zip(a[::-1], b[::-1], strict=False)) for a, b in zip(ours, theirs, strict=True)]
    shared = [(Counter(a) & Counter(b)).total() for a, b in zip(ours, theirs, strict=True)]
    assert values("ahead", dice, ours, rival=theirs) == [sum(a > b for a, b in p) for p in lined]
    assert values("behind", dice, ours, rival=theirs) == [sum(a < b for a, b in p) for p in lined]
    assert values("matches", dice, ours, rival=theirs) == shared
    assert values("max of rival", dice, ours, rival=theirs) == list(map(max, theirs))
    assert values("has(4) of rival", dice, ours, rival=[(1, 2, 4)]) == [1] * len(ours)


def changed(throw, faces):
    """The readings with `change(1)`."""
    return [(*throw[:at], face, *throw[at + 1 :]) for at in range(len(throw)) for face in faces]


@pytest.mark.parametrize("more", ["", " and roll == 1"])
def test_one_reading_serves_new_and_kept_dice_and_leaves_the_rival_alone(more):
    dice = parse_dice("3d4")
    rivals = [(1, 1, 2), (2, 3, 4), (1, 4, 4)]
    cases = list(product(product(dice.faces, repeat=3), range(1, 4), rivals))
    goal = f"versus sum of new == max of rival and matches >= 2{more} with change(1)"
    _, found = judged(
        goal,
        dice,
        [throw for throw, _, _ in cases],
        new=[throw[:thrown] for throw, thrown, _ in cases],
        rival=[rival for _, _, rival in cases],
    )
    assert found.met.tolist() == [
        any(
            sum(read[:thrown]) == max(rival) and (Counter(read) & Counter(rival)).total() >= 2
            for read in changed(throw, dice.faces)
        )
        for throw, thrown, rival in cases
    ]


@pytest.mark.parametrize("power", ["", " with change(1)"])
def test_tie_breakers_order_throws_as_tuples_do(power):
    dice = parse_dice("3d{-9,-1,0,2,50}")
    throws = every_throw(dice)
    judge, found = judged(f"least kind, most min, least product, most sum{power}", dice, throws)

    def key(throw):
        return -max(map(throw.count, throw)), min(throw), -int(np.prod(throw)), sum(throw)

    best = [max(map(key, changed(t, dice.faces) if power else [t])) for t in throws]
    assert list(map(judge.unpacked, found.score)) == [(-a, b, -c, d) for a, b, c, d in best]
    assert [key for _, key in sorted(zip(found.score, best, strict=True))] == sorted(best)


def test_totals_rank_beside_other_values_and_an_undecided_value_is_no_score():
    dice = parse_dice(2)
    judge, found = judged("least total(-999 * sum), most kind, most total(sum)", dice, [(6, 6)])
    assert judge.unpacked(found.score[0]) == (-11988, 2, 12)
    assert not judged("most sum, most prev(sum)", dice, [(6, 6)])[1].met.any()
    with pytest.raises(TooBigError, match="too large to rank"):
        judged("most total(sum), most total(10000000000 * sum)", dice, [(6, 6)])


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        ("count(sword)", lambda s: s["sword"]),
        ("count(sword, shield, sword, 1, odd)", lambda s: s.total()),
        ("has(sword, sword)", lambda s: s["sword"] >= 2),
        ("has(sword, shield, 1, sword)", lambda s: s >= Counter(["sword", "sword", "shield", "1"])),
    ],
)
def test_count_and_has_read_symbols_and_no_merging_hides_them(value, plain):
    dice = parse_dice(ARMOURY)
    shows = {"1": ["1"], "sword": ["sword"], "shield": ["shield"], "2 sword": ["sword"] * 2}
    shows = {parse_face(f): s for f, s in (shows | {"sword+shield": ["sword", "shield"]}).items()}
    throws = every_throw(dice)
    wanted = [plain(Counter(s for face in throw for s in shows[face])) for throw in throws]
    assert values(value, dice, throws) == wanted
    for keeping in (False, True):
        merge = relevant_faces(parse_goal(f"1 * {value} == 1"), dice, keeping, alone=True)
        looks = list(map(tuple, merge.view(counted(dice, throws), dice.faces)))
        assert len(set(zip(looks, wanted, strict=True))) == len(set(looks))


def test_a_counter_in_a_branch_is_folded():
    dice = parse_dice(1)
    counts = counted(dice, every_throw(dice))
    for text, fold in [
        ("if(has(6), total(sum), 0) > 20", (21, 1)),
        ("if(has(6), roll, 1) % 3 == 0", (None, 3)),
        ("if(roll > 4, sum, 0) + (roll > 6) > 3", (7, 1)),
    ]:
        assert list(Machine(parse_goal(text), dice, counts).folds.values()) == [fold]


def test_a_guard_on_the_call_spares_the_other_branch():
    goal, dice = parse_goal("call x in 0..2: if(x > 0, highest(x), 0) >= 9"), parse_dice(2)
    counts = counted(dice, [(4, 5)])
    found = Throws(goal, dice, counts).by_call(goal.stages[0])
    assert found.number[:, 0].tolist() == [0, 0, 1]
    goal = parse_goal("call x in 0..2: if(x > 0, total(count(4 // x)), 0) >= 1")
    machine = Machine(goal, dice, counts)
    assert machine.step(machine.starts).met.ravel().tolist() == [False, True, False]
    assert {faces for faces, _ in relevant_faces(goal, dice, False, True).tallies} == {
        frozenset([4]),
        frozenset([2]),
    }
    for text in (
        "x in 0..2: if(x < 2, highest(x), 0)",
        "each x in 0..2: if(x > 0, total(die(x)), 0)",
    ):
        with pytest.raises(TaskError, match="asks for 0"):
            Machine(parse_goal(f"call {text} >= 9"), dice, counts)
