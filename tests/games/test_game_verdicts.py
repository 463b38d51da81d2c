"""Each verdict on whole games, from made-up figures through to the finding that words it."""

import pickle
from copy import copy
from dataclasses import replace
from functools import cache

import msgspec
import pytest

from balance import load_deck
from balance.games.guessing.race.simulator import RaceSimulator
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.rules import ZockenRules
from balance.games.zocken.simulate.firmness import Opinion, judgements
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.run import plan
from balance.settings import Settings, load_settings
from balance.sim import outcome as any_game
from balance.sim.compare import comparisons, what_if
from balance.sim.play import batches, play
from balance.sim.statistics import Estimate, wilson
from balance.sim.verdicts import judge_changes, judge_seats
from balance.text.language import speaking

GAMES = 300
EVEN, UNEVEN = (0.25,) * 4, (0.2, 0.2, 0.2, 0.4)


def near(value, margin=0.001):
    return Estimate(value, value - margin, value + margin)


def wins(shares, games=100_000):
    return tuple(wilson(share * games, games) for share in shares)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("decks")
    rows = [f"c{n},C{n},1,1,sum >= {n},2,12" for n in (2, 4, 6)]
    (folder / "tasks.csv").write_text("\n".join(["id,name,dice,rolls,goal,chips,copies", *rows]))
    clues = [f"Owl,clue {n},0.2" for n in range(6)]
    (folder / "clues.csv").write_text("\n".join(["answer,clue,strength", *clues]))

    @cache
    def simulator(game, bots=None, late_draws=False):
        settings = Settings(zocken=ZockenRules(last_round_draw=late_draws))
        run = plan(4, settings=settings, games=GAMES, bots=bots)
        if game == "race":
            return RaceSimulator(load_deck(folder / "clues.csv"), run)
        return ZockenSimulator(TaskAnalysis(load_deck(folder / "tasks.csv"), run))

    return simulator


def findings(simulator, outcome=None, expert=None, **results):
    """Text and level, had the games come out with these figures, and `expert` with its own."""
    found, changed = simulator.found, copy(simulator)
    changed.found = replace(found, outcome=replace(found.outcome, **outcome or {}), **results)
    changed.outcome = changed.found.outcome
    if isinstance(changed, ZockenSimulator):
        actions, outcomes = changed.found.actions, {changed.bots: changed.outcome}
        if set(changed.bots) == {"smart"}:
            outcomes[("expert",) * 4] = replace(changed.outcome, **expert or {})
        changed.opinions = changed.full_opinions = tuple(
            Opinion(bots, each, actions, judgements(changed.setup, each, actions))
            for bots, each in outcomes.items()
        )
    return {each.text: each.level for each in changed.findings()}


def level(found, words):
    return next((level for text, level in found.items() if words in text), None)


def with_effects(simulator, *effects):
    cards = zip(simulator.found.outcome.cards, effects, strict=True)
    return {"cards": tuple(replace(card, effect=each) for card, each in cards), "seats": wins(EVEN)}


def test_a_seat_is_judged_by_the_limit_and_the_false_alarm_rate():
    seats = wins((0.55, 0.45), 1000)  # 3.2 standard errors from even
    assert judge_seats(seats, 0, 0.05).favoured
    assert not judge_seats(seats, 0, 1e-6).unfair
    assert not judge_seats(seats, 0.05, 0.05).unfair


def test_a_seat_may_be_handicapped_while_none_is_favoured():
    verdict = judge_seats(wins((0.265, 0.265, 0.205, 0.265)), 0.02, 1e-9)
    assert (verdict.unfair, verdict.favoured, verdict.worst) == (True, False, 2)


def test_unfinished_games_handicap_no_seat():
    assert judge_seats(wins((0.3, 0.3)), 0.02, 1e-9, unfinished=0.4).fair


def test_only_a_change_beyond_luck_is_clear():
    verdict = judge_changes({"far": near(-0.1), "close": near(0.002), "unknown": None})
    assert (list(verdict.clear), verdict.identical) == (["far"], False)
    assert judge_changes({"same": near(0)}).identical


@pytest.mark.parametrize("game", ["zocken", "race"])
@pytest.mark.parametrize(
    ("seats", "words", "expected"),
    [
        (wins(UNEVEN), "The last player wins about 40%", "warning"),
        (wins(EVEN), "equally often", "fine"),
        (wins(UNEVEN, 50), "whether the seats are fair. Play more", "note"),
    ],
)
def test_seats(played, game, seats, words, expected):
    assert level(findings(played(game), {"seats": seats}), words) == expected


@pytest.mark.parametrize(
    ("seats", "words", "expected"),
    [
        (wins((0.24, 0.24, 0.25, 0.27)), "last player wins 27% to 40% of games", "warning"),
        (wins(EVEN), "seats are fair depends on how people play", "note"),
        (wins(UNEVEN[::-1]), "seats are fair depends on how people play", "note"),
        (wins(EVEN, 50), "too few to tell whether the seats are fair", "note"),
    ],
)
def test_only_what_the_expert_confirms_is_a_warning(played, seats, words, expected):
    found = findings(played("zocken"), {"seats": wins(UNEVEN)}, expert={"seats": seats})
    assert level(found, words) == expected


@pytest.mark.parametrize(
    ("game", "bots"),
    [("zocken", "smart,simple,simple,simple"), ("race", "smart,never,never,never")],
)
def test_seats_are_not_blamed_when_the_players_differ(played, game, bots):
    found = findings(played(game, bots), {"seats": wins(UNEVEN)})
    assert (level(found, "differ, so"), level(found, "equal share is 25%.")) == ("note", None)


@pytest.mark.parametrize("game", ["zocken", "race"])
@pytest.mark.parametrize(("count", "expected"), [(0, None), (2, "note"), (3, "warning")])
def test_unfinished_games_and_length(played, game, count, expected):
    found = findings(played(game), {"unfinished": wilson(count, GAMES), "rounds": near(77)})
    assert level(found, f"{count} of 300 games did not finish") == expected
    assert level(found, " 77.0") == "note"


@pytest.mark.parametrize(
    ("effect", "words", "expected"),
    [
        (near(-0.05), "does not make up", "warning"),
        (near(0.05), "more than makes up", "warning"),
        (near(-0.01), "nearly makes up", "fine"),
        (near(0), "about makes up", "fine"),
        (near(-0.05, 0.04), "Too few games to tell", "note"),
        (None, "Play more games", "note"),
    ],
)
def test_hard_cards(played, effect, words, expected):
    simulator = played("zocken")
    assert (
        level(findings(simulator, with_effects(simulator, near(0), near(0), effect)), words)
        == expected
    )


def test_a_lopsided_table_cannot_show_that_rewards_are_fine(played):
    simulator = played("zocken")
    outcome = with_effects(simulator, *[near(0)] * 3) | {"seats": wins(UNEVEN)}
    assert level(findings(simulator, outcome), "any card matters less") == "note"


def test_best_and_worst_cards_are_named_only_when_sure(played):
    simulator = played("zocken")
    found = findings(simulator, with_effects(simulator, near(0.002), near(-0.05), near(0)))
    assert level(found, "worst card to be dealt was C4") and not level(found, "best card")
    found = findings(simulator, with_effects(simulator, near(0.05), near(-0.002), near(0)))
    assert level(found, "best card to be dealt was C2") and not level(found, "worst card")


@pytest.mark.parametrize(("spread", "expected"), [(near(0.02), "note"), (near(0.001), None)])
def test_neutral_rewards_need_an_uneven_deck(played, spread, expected):
    simulator = played("zocken")
    neutral = simulator.found.neutral
    cards = zip(neutral.cards, ("too_strong", "too_weak", "too_weak"), strict=True)
    neutral = replace(neutral, cards=tuple(replace(card, verdict=each) for card, each in cards))
    found = findings(simulator, {"effect_spread": spread}, neutral=neutral)
    assert level(found, "2 would still hurt and 1 would still help") == expected


@pytest.mark.parametrize(("worth", "words"), [(-0.02, "spend it badly"), (0, "from nothing")])
def test_a_chip_that_does_not_help(played, worth, words):
    simulator = played("zocken")
    chip = simulator.found.chip
    assert level(findings(simulator, chip=replace(chip, win=near(worth))), words)
    assert not level(findings(simulator, chip=replace(chip, win=near(0.02))), words)


def test_actions(played):
    simulator = played("zocken", late_draws=True)
    losses = {"swap": near(0.01), "force_draw": near(0.02), "discard": near(0.05, 0.1)}
    actions = tuple(
        replace(a, bought=near(int(a.action in losses)), loss_per_chip=losses.get(a.action))
        for a in simulator.found.actions
    )
    bought = {"purchases": tuple(each.bought for each in actions)}
    found = findings(simulator, bought | {"seats": wins(UNEVEN)}, actions=actions)
    assert level(found, "The forced draw measured best")
    assert level(found, "never bought the extra roll")
    assert level(found, "add `--fair-start`") == "warning"


def test_steals_are_said_to_change_only_what_they_surely_do(played):
    simulator = played("race")
    both = simulator.found.steals
    overall = {"rounds": near(-3), "reader_share": near(0.001)}
    change = replace(both.change, seats=(near(0), near(-0.1), near(0.05), near(0)), overall=overall)
    variant = replace(both.variant, overall={"steals": near(2), "stolen": near(0.1)})
    found = findings(simulator, steals=replace(both, variant=variant, change=change))
    assert level(found, "the length by -3") and level(found, "player's wins")
    assert not level(found, "reader's share by")


def test_the_greatest_skill_is_reported(played):
    assert level(findings(played("race")), "One player of skill 2 against skill 1")


@pytest.mark.parametrize("game", ["zocken", "race"])
def test_what_any_game_gets_is_of_the_same_games(played, game):
    own = played(game).outcome
    found = any_game.outcome(played(game).lineup, GAMES, played(game).seed)
    assert (found.seats, found.unfinished) == (own.seats, own.unfinished)
    assert found.rounds.value == pytest.approx(own.rounds.value)


@pytest.mark.parametrize(
    ("game", "limit"), [("zocken", 200), ("zocken", 5), ("race", 200), ("race", 20)]
)
def test_the_fast_path_plays_the_games_of_the_public_protocol(played, game, limit):
    lineup = played(game).lineup
    lineup = replace(lineup, settings=msgspec.structs.replace(lineup.settings, round_limit=limit))
    (fast,) = batches(lineup, 12, 7)
    slow = play(lineup, 7, range(12))
    assert [each.win for each in slow] == fast.win.tolist()
    assert [len(each.standings) for each in slow] == fast.rounds.tolist()
    assert any(each.stopped_at for each in slow) == (limit < 200)


def test_a_comparison_is_worded_when_it_is_shown(played):
    change, simulator = "zocken.round_limit=2", played("zocken")
    variant = simulator.variant(change, load_settings(None, [change]))
    difference, unfinished = comparisons(simulator, [what_if(change)], {change: variant}).findings
    assert "clear difference" in difference.text
    with speaking("de"):
        assert "klaren Unterschied" in difference.text
        assert "Abgebrochene Partien +" in difference.text
        assert unfinished.text.startswith(f"Mit {change} endeten")


@pytest.mark.parametrize("game", ["zocken", "race"])
def test_a_result_can_be_pickled_and_then_shown_in_german(played, game):
    result = pickle.loads(pickle.dumps(played(game).result()))
    with speaking("de"):
        assert [each.text for each in result.findings] == [
            each.text for each in played(game).findings()
        ]
        assert "Runden" in " ".join(each.text for each in result.findings)


@pytest.mark.parametrize("game", ["zocken", "race"])
def test_one_screen_has_the_figures_and_warnings_of_the_whole_result(played, game):
    whole, glance = played(game).result(), copy(played(game)).glance()
    assert [seat.wins for seat in glance.seats] == [seat.wins for seat in whole.seats]
    assert glance.rounds == whole.rounds
    shown, rest = len(glance.findings), whole.findings
    assert [each.text for each in glance.findings] == [each.text for each in rest[:shown]]
    assert {each.level for each in rest[shown:]} == {"note"}
