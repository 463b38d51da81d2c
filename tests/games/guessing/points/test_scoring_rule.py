"""A deck's points against brute force, the verdicts on its rule, and the proposed tables."""

from types import SimpleNamespace

import msgspec
import numpy as np
import pytest

from balance.errors import BalanceError
from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.points.endings import simulated_endings, solved_endings
from balance.games.guessing.points.figures import by_seat
from balance.games.guessing.points.measure import compare_points, measure_points
from balance.games.guessing.points.proposal import propose, wanted_share
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import score_cards
from balance.games.guessing.scoring.verdicts import judge_cards
from balance.run import plan
from balance.settings import Settings
from tests.games.guessing.cards import card
from tests.games.guessing.oracle import brute_force

MIXED = (([0.1, "?", 0.4, "!"], 0.7), ([0.6, 0.0, 0.2], 1.0))
EVEN = (([0.08] * 20, 1.0),)


def analysis(deck, players=4, **rules):
    cards = tuple(card(slots, known, f"card {n}") for n, (slots, known) in enumerate(deck))
    settings = Settings(guessing=GuessingRules(**rules))
    return ClueAnalysis(SimpleNamespace(cards=cards), plan(players, settings=settings))


def played_out(deck, players, rules):
    """The chance of each position, and each seat's mean points, straight from the rulebook."""
    at, points = np.zeros(max(len(slots) for slots, _ in deck)), np.zeros(players)
    for slots, known in deck:
        solved = brute_force(slots, known, rules.guesser_skills(players), rules)
        worth = len(solved)
        reader = rules.reader_points or range(1, worth + 1)
        solver = rules.solver_points or range(worth - 1, -1, -1)
        for k, chances in enumerate(solved):
            at[k] += chances.sum()
            points += [chances.sum() * reader[k], *(chances * solver[k])]
        points[0] += (1 - solved.sum()) * reader[worth - 1]
    return at / len(deck), points / len(deck)


@pytest.mark.parametrize(
    "changes",
    [
        {"slots": 2},
        {"slots": 3, "order": "printed", "skill": (1, 2)},
        {"slots": 9, "reader_points": (0, 1, 1, 5), "solver_points": (7, 3, 3, 1)},
    ],
)
def test_compared_rules_agree_with_brute_force(changes):
    rules = GuessingRules(**changes)
    _, (other,) = compare_points(analysis(MIXED, 3), {"other": rules})
    assert [each.method for each in other.reader_shares] == ["exact"] * 5
    for share in other.reader_shares[:3]:
        _, points = played_out(MIXED, share.players, rules)
        assert [share.reader_points, *share.guesser_points] == pytest.approx(points)
        assert share.reader_share == pytest.approx(points[0] / points.sum())
    at, points = played_out(MIXED, 3, rules)
    rows, unsolved = other.positions, other.unsolved
    assert [row.solved for row in rows] == pytest.approx(at[: rules.slots])
    assert unsolved.chance == pytest.approx(1 - at.sum())
    read = sum(row.solved * row.reader for row in rows) + unsolved.chance * unsolved.reader
    assert read == pytest.approx(points[0])
    assert sum(row.solved * row.solver for row in rows) == pytest.approx(points[1:].sum())


@pytest.mark.parametrize("changes", [{}, {"order": "printed"}, {"slots": 2}])
def test_simulated_figures_agree_with_exact_ones(changes):
    rules, cards = GuessingRules(**changes), analysis(MIXED).deck.cards
    exact, drawn = (
        by_seat(find(cards, 5, rules, 1), rules) for find in (solved_endings, simulated_endings)
    )
    assert (exact.method, drawn.method) == ("exact", "simulated")
    assert drawn.reader_share == pytest.approx(exact.reader_share, abs=drawn.high - drawn.low)
    assert drawn.guesser_points == pytest.approx(exact.guesser_points, abs=2 * drawn.points_margin)


def test_a_table_that_pays_nothing_has_no_share_and_no_fault():
    points = measure_points(analysis(MIXED, reader_points=(0,), solver_points=(0,)))
    assert {each.reader_share for each in points.shares} == {0}
    assert not points.findings


@pytest.mark.parametrize(
    ("rules", "kinds"),
    [
        ({}, []),
        ({"skill": (1, 5)}, []),
        ({"reader_points": (20,), "solver_points": (1,)}, ["reader_favoured"]),
        ({"reader_points": (20,), "solver_points": (1,), "reader_above": 0.96}, []),
        ({"solver_points": (10, 10, 10, 10, 11)}, ["waiting_pays"]),
        ({"solver_points": (10, 10, 10, 10, 11), "slots": 4, "seat_lead": 9}, []),
        ({"solver_points": (40, 10)}, ["seat_favoured"]),
        ({"solver_points": (1, 9, 1)}, ["reader_favoured", "waiting_pays", "seat_favoured"]),
    ],
)
def test_each_fault_of_a_rule_is_found_and_its_remedy_mends_it(rules, kinds):
    found = measure_points(analysis(EVEN, **rules)).findings
    assert [each.kind for each in found] == kinds
    edits = {e.field.removeprefix("guessing."): tuple(e.value) for f in found for e in f.edits}
    assert not measure_points(analysis(EVEN, **(rules | edits))).findings


def test_a_seat_that_the_cards_favour_is_told_so():
    (found,) = measure_points(analysis([([0, 0.9, *[0.1] * 8], 1)], order="printed")).findings
    assert "guesser 2" in str(found.message)
    assert "harder" in str(found.remedy)
    assert not found.edits


@pytest.mark.parametrize("wanted", [0.02, 0.25, 0.5, 0.9])
def test_a_proposed_table_gives_the_share_and_never_pays_for_waiting(wanted):
    clues = analysis(MIXED, 3)
    found = propose(clues.endings[3], clues.rules, wanted)
    table = {"reader_points": found.reader_points, "solver_points": found.solver_points}
    _, points = played_out(MIXED, 3, msgspec.structs.replace(clues.rules, **table))
    assert found.reader_share == pytest.approx(points[0] / points.sum())
    assert found.reader_share == pytest.approx(wanted, abs=0.01)
    assert list(found.solver_points) == sorted(found.solver_points, reverse=True)


def test_a_share_is_read_as_a_percentage_or_a_chance():
    assert [*map(wanted_share, ("25%", "25", "0.25", 0.25, "25,0 %"))] == [0.25] * 5
    for given in ("0", "100%", "1", "-5%", "nan", "half", ""):
        with pytest.raises(BalanceError, match="as in 25%"):
            wanted_share(given)


@pytest.mark.parametrize("rules", [{}, {"order": "printed"}, {"slots": 6}])
def test_the_verdicts_at_other_table_sizes_are_those_of_a_run_there(rules):
    levels = (0.01, 0.04, 0.07, 0.15, 0.3, 0.4, 0.5)
    deck = [([level] * 9 + ["?"], known) for level in levels for known in (0.45, 0.8, 1)]
    clues, expected = analysis([*deck, ([0.7] + [0.05] * 9, 1)], **rules), {}
    for players in (2, 3, 5, 6):
        scores = score_cards(clues.deck.cards, players, clues.rules, 0)
        for each in judge_cards(scores, clues.rules):
            if each.verdict != clues.verdicts[each.card.id].verdict:
                expected.setdefault(each.card.id, {})[players] = each.verdict
    assert expected
    assert clues.other_verdicts == expected
