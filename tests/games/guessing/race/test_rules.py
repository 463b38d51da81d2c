"""A scripted race for each rule. Slots are read in order; SHARP gets any clue, DULL only a 1."""

import pytest

from balance.games.guessing.race.play import trace
from balance.games.guessing.race.setup import RaceSetup
from balance.games.guessing.rules import GuessingRules
from tests.games.guessing.cards import card

SHARP, DULL = 100, 1e-12


def race(slots, /, players=4, bots=(), size=20, familiarity=1, **rules):
    rules = {"order": "printed", "steal_policy": "never", "round_limit": 1} | rules
    cards = (card([*slots, *[0] * (size - len(slots))], familiarity),)
    return trace(RaceSetup(cards, players, GuessingRules(**rules), bots), seed=1)


def seats(events, *kinds, round=None):
    return [e.seat for e in events if e.kind in kinds and round in (None, e.round)]


def test_guesses_go_left_and_reading_goes_right():
    events = race([0, 0, 0, 1], round_limit=3)
    assert seats(events, "read") == [0, 3, 2]
    assert seats(events, "clue") == [1, 2, 3, 1, 0, 1, 2, 0, 3, 0, 1, 3]


def test_reader_and_solver_share_the_card():
    assert race([0] * 11 + [1])[-1].fields == (12, 0, 0, 8)
    assert race([0, 1], size=5)[-1].fields == (2, 0, 3, 0)


def test_an_unsolved_card_is_the_readers():
    assert race([])[-1].fields == race([1], familiarity=0)[-1].fields == (20, 0, 0, 0)


def test_the_scoring_table_is_a_setting():
    table = {"reader_points": (1, 3), "solver_points": (9, 7), "unsolved_points": 2}
    assert race([0, 1], **table)[-1].fields == (3, 0, 7, 0)
    assert race([], **table)[-1].fields == (2, 0, 0, 0)


def test_random_order_reads_each_slot_once():
    events = race([], order="random", round_limit=2)
    orders = [[e.slot for e in events if e.kind == "clue" and e.round == n] for n in (1, 2)]
    assert orders[0] != orders[1]
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(20))


@pytest.mark.parametrize("slot", ["?", "!"])
def test_a_blank_or_an_action_costs_a_number_and_the_guess(slot):
    events = race([0.5, slot], skill=(1, DULL, SHARP, SHARP), question_chance=0)
    assert events[-1].fields == (3, 0, 0, 17)


def test_a_wrong_question_passes_the_die_without_a_number():
    skill = (1, DULL, DULL, SHARP)
    events = race(["?"], skill=skill, question_chance=0.95, question_strength=0.5)
    assert seats(events, "ask") == [1, 2, 3]
    assert events[-1].fields == (1, 0, 0, 19)


def test_a_steal_moves_ten_and_beats_a_guesser_who_knows():
    last = race([1], steal_policy="always")[-1]
    assert (last.fields, last.chips) == ((0, 0, 10, 0), (1, 1, 0, 1))


def test_the_nearest_clockwise_who_wants_to_steals():
    assert seats(race([0, 1], steal_policy="always"), "steal") == [3]
    assert seats(race([0, 1], bots=("always", "always", "always", "never")), "steal") == [1]


def test_steals_follow_only_a_real_clue():
    rules = {"question_chance": 0.95, "question_strength": 1, "steal_policy": "always"}
    assert race(["?"], **rules)[-1].fields == (1, 19, 0, 0)


def test_a_wrong_steal_loses_the_chip_and_the_guesser_answers():
    last = race([1], steal_policy="always", steal_error=1)[-1]
    assert (last.fields, last.chips) == ((1, 19, 0, 0), (1, 1, 0, 1))


def test_two_players_take_turns_and_nobody_steals():
    events = race([0, 1], players=2, steal_policy="always", round_limit=2)
    assert seats(events, "clue") == [1, 1, 0, 0]
    assert (events[-1].fields, events[-1].chips) == ((20, 20), (0, 0))
    assert not seats(race([1], steal_policy="always", steals=False), "steal")


def test_a_missed_round_leaves_a_lone_guesser_and_lasts_one_round():
    events = race([0, 0, 1], players=3, steal_policy="always", round_limit=3)
    assert seats(events, "read") == [0, 2, 1]
    assert seats(events, "clue", "steal", round=2) == [0, 0, 0]
    events = race([1], bots=("never", "never", "always", "never"), round_limit=4)
    assert [(e.round, e.seat) for e in events if e.kind == "sits_out"] == [(2, 1)]


def test_whoever_misses_a_round_cannot_steal_in_it():
    events = race([1], bots=("never", "always", "always", "never"), round_limit=2)
    assert seats(events, "steal", "right") == [2, 0]


def test_whoever_misses_a_round_still_reads_it():
    events = race([0, 0, 1], bots=("never", "always", "never", "never"), round_limit=3)
    assert [e.other for e in events if e.kind == "steal"] == [3]
    assert seats(events, "read") == [0, 3, 2]
    assert seats(events, "clue", round=3) == [3, 0, 1]


@pytest.mark.parametrize(
    ("suns", "returns", "chip"),
    [((9,), True, 1), ((10,), True, 1), ((11, 99), True, 0), ((9,), False, 0)],
)
def test_a_sun_field_returns_the_chip(suns, returns, chip):
    events = race([1], steal_policy="always", sun_fields=suns, chip_returns=returns)
    assert events[-1].chips[2] == chip


def test_a_readers_move_returns_the_chip_too():
    events = race([1], bots=("never", "never", "always", "never"), sun_fields=(11,), round_limit=3)
    assert [(e.round, e.seat) for e in events if e.kind == "chip"] == [(3, 2)]


def test_the_solver_moves_first():
    assert seats(race([0] * 9 + [1], track=10), "move", "win") == [1, 1]
    assert seats(race([0] * 9 + [1], track=10, moves_first="reader"), "move", "win") == [0, 0]
    assert seats(race([0] * 14 + [1], track=10), "move", "win") == [3, 0, 0]


def test_skill_stays_with_the_seat():
    events = race([0.5], skill=(DULL, DULL, SHARP, DULL), round_limit=4)
    assert seats(events, "right", "unsolved") == [2, 2, 2, 2]
    assert [e.round for e in events if e.kind == "unsolved"] == [3]


def test_the_round_limit_stops_a_race():
    last = race([], unsolved_points=0, round_limit=7)[-1]
    assert (last.kind, last.round) == ("unfinished", 7)


@pytest.mark.parametrize(
    ("slots", "rules", "steals"),
    [
        ([0.5], {}, False),  # 18 points are as good as safe
        ([0] * 6 + [0.5], {}, False),  # 12
        ([0] * 9 + [0.5], {}, True),  # 9
        ([1], {}, True),  # the guesser is sure to know
        ([0.5], {"size": 1}, True),  # no turn is left
        ([0.5], {"track": 10}, True),  # the steal wins
    ],
)
def test_smart_steals_only_when_that_beats_waiting(slots, rules, steals):
    events = race(slots, steal_policy="smart", skill=(1, 1e-6, SHARP, DULL), **rules)
    assert seats(events, "steal") == [2] * steals


@pytest.mark.parametrize(("strength", "steals"), [(0.4, False), (0.5, True)])
def test_smart_goes_by_the_chance_that_the_guesser_knows_and_not_the_fact(strength, steals):
    # Waiting pays 18 x (1 - strength), which is 10 at a strength of 4/9.
    rules = GuessingRules(order="printed", skill=(1, 1, SHARP), round_limit=1)
    setup = RaceSetup((card([strength] + [0] * 19),), 3, rules)
    assert {bool(seats(trace(setup, 1, game), "steal")) for game in range(20)} == {steals}


def test_a_round_ends_after_the_set_number_of_slots():
    assert race([0, 0, 1], slots=8)[-1].fields == (3, 0, 0, 5)
    late = race([0] * 8 + [1], slots=8)
    assert len(seats(late, "clue")) == 8
    assert late[-1].fields == (8, 0, 0, 0)


def test_a_short_round_still_picks_from_the_whole_card():
    events = race([], order="random", slots=2, round_limit=40, track=1000)
    assert max(event.slot or 0 for event in events) > 15
