"""Each verdict on whole games, from made-up figures through to the finding that words it."""

from dataclasses import replace
from functools import cache

import pytest

from balance import load_deck
from balance.analysis.clues import ClueAnalysis
from balance.analysis.games import GameAnalysis, RaceAnalysis
from balance.decks.settings import Settings, load_settings
from balance.games.verdicts import judge_changes, judge_seats
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.game import Opinion
from balance.games.zocken.rules import ZockenRules
from balance.run import plan
from balance.statistics import Estimate, wilson
from balance.text.language import speaking
from balance.views.games.race import RaceView
from balance.views.games.zocken import ZockenView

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
    def view(game, bots=None, late_draws=False):
        settings = Settings(zocken=ZockenRules(last_round_draw=late_draws))
        run = plan(4, settings=settings, games=GAMES, bots=bots)
        if game == "race":
            return RaceView(RaceAnalysis(ClueAnalysis(load_deck(folder / "clues.csv"), run), GAMES))
        return ZockenView(GameAnalysis(TaskAnalysis(load_deck(folder / "tasks.csv"), run), GAMES))

    return view


def findings(view, outcome=None, expert=None, **results):
    """Text and level, had the games come out with these figures, and `expert` with its own."""
    found, analysis = view.analysis.found, replace(view.analysis)
    vars(analysis)["found"] = replace(
        found, outcome=replace(found.outcome, **outcome or {}), **results
    )
    if isinstance(analysis, GameAnalysis):
        game, actions = analysis.game, analysis.found.actions
        own = analysis.found.outcome
        outcomes = {game.bots: own}
        if set(game.bots) == {"smart"}:
            outcomes[("expert",) * 4] = replace(own, **expert or {})
        vars(analysis)["opinions"] = tuple(
            Opinion(bots, each, actions, game.readings(each, actions))
            for bots, each in outcomes.items()
        )
    return {each.text: each.level for each in type(view)(analysis).findings}


def level(found, words):
    return next((level for text, level in found.items() if words in text), None)


def with_effects(view, *effects):
    cards = zip(view.analysis.found.outcome.cards, effects, strict=True)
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
    ("seats", "expected"),
    [(wins(UNEVEN), "warning"), (wins(EVEN), "fine"), (wins(UNEVEN, 50), None)],
)
def test_seats(played, game, seats, expected):
    assert level(findings(played(game), {"seats": seats}), "equally often") == expected


@pytest.mark.parametrize(
    ("seats", "words", "expected"),
    [
        (wins(UNEVEN), "Firm: smart and expert bots agree", "warning"),
        (wins(EVEN), "seats are fair depends on how people play", "note"),
        (wins(UNEVEN[::-1]), "seats are fair depends on how people play", "note"),
        (wins(EVEN, 50), "Not firm: too few games", "note"),
    ],
)
def test_only_what_the_expert_confirms_is_a_warning(played, seats, words, expected):
    found = findings(played("zocken"), {"seats": wins(UNEVEN)}, expert={"seats": seats})
    (text,) = (text for text in found if "from the first player to the last" in text)
    assert words in text and found[text] == expected
    assert "40.0%" in text and f"{seats[0].value:.1%}" in text


@pytest.mark.parametrize(
    ("game", "bots"),
    [("zocken", "smart,simple,simple,simple"), ("race", "smart,never,never,never")],
)
def test_seats_are_not_blamed_when_the_players_differ(played, game, bots):
    found = findings(played(game, bots), {"seats": wins(UNEVEN)})
    assert (level(found, "differ, so"), level(found, "equally often")) == ("note", None)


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
    view = played("zocken")
    assert level(findings(view, with_effects(view, near(0), near(0), effect)), words) == expected


def test_a_lopsided_table_cannot_show_that_rewards_are_fine(played):
    view = played("zocken")
    outcome = with_effects(view, *[near(0)] * 3) | {"seats": wins(UNEVEN)}
    assert level(findings(view, outcome), "any card matters less") == "note"


def test_best_and_worst_cards_are_named_only_when_sure(played):
    view = played("zocken")
    found = findings(view, with_effects(view, near(0.002), near(-0.05), near(0)))
    assert level(found, "worst card to be dealt is C4") and not level(found, "best card")
    found = findings(view, with_effects(view, near(0.05), near(-0.002), near(0)))
    assert level(found, "best card to be dealt is C2") and not level(found, "worst card")


@pytest.mark.parametrize(("spread", "expected"), [(near(0.02), "note"), (near(0.001), None)])
def test_neutral_rewards_need_an_uneven_deck(played, spread, expected):
    view = played("zocken")
    neutral = view.analysis.found.neutral
    cards = zip(neutral.cards, ("too_strong", "too_weak", "too_weak"), strict=True)
    neutral = replace(neutral, cards=tuple(replace(card, verdict=each) for card, each in cards))
    found = findings(view, {"effect_spread": spread}, neutral=neutral)
    assert level(found, "2 would still hurt and 1 would still help") == expected


@pytest.mark.parametrize(("worth", "words"), [(-0.02, "spend it badly"), (0, "from nothing")])
def test_a_chip_that_does_not_help(played, worth, words):
    view = played("zocken")
    chip = view.analysis.found.chip
    assert level(findings(view, chip=replace(chip, win=near(worth))), words)
    assert not level(findings(view, chip=replace(chip, win=near(0.02))), words)


def test_actions(played):
    view = played("zocken", late_draws=True)
    losses = {"swap": near(0.01), "force_draw": near(0.02), "discard": near(0.05, 0.1)}
    actions = tuple(
        replace(a, bought=near(int(a.action in losses)), loss_per_chip=losses.get(a.action))
        for a in view.analysis.found.actions
    )
    found = findings(view, {"seats": wins(UNEVEN)}, actions=actions)
    assert level(found, "The forced draw measured best")
    assert level(found, "never bought the extra roll")
    assert level(found, "favour later seats") == "warning"
    early = findings(view, {"seats": wins(UNEVEN[::-1])}, actions=actions)
    assert not level(early, "favour later seats")


def test_steals_are_said_to_change_only_what_they_surely_do(played):
    view = played("race")
    both = view.analysis.found.steals
    overall = {"rounds": near(-3), "reader_share": near(0.001)}
    change = replace(both.change, seats=(near(0), near(-0.1), near(0.05), near(0)), overall=overall)
    variant = replace(both.variant, overall={"steals": near(2), "stolen": near(0.1)})
    found = findings(view, steals=replace(both, variant=variant, change=change))
    assert level(found, "the length by -3") and level(found, "player's wins")
    assert not level(found, "reader's share by")


def test_the_greatest_skill_is_reported(played):
    assert level(findings(played("race")), "One player of skill 2 against skill 1")


@pytest.mark.parametrize("game", ["zocken", "race"])
def test_the_totals_for_the_gate_are_of_the_same_games(played, game):
    analysis = played(game).analysis
    batches = list(analysis.game.totals(GAMES, analysis.run.seed))
    outcome = analysis.found.outcome
    assert sum(won for won, _ in batches) / GAMES == pytest.approx([s.value for s in outcome.seats])
    assert sum(each.sum() for _, each in batches) / GAMES == pytest.approx(outcome.rounds.value)


def test_a_comparison_in_german(played):
    change = "zocken.round_limit=2"
    with speaking("de"):
        view = ZockenView(played("zocken").analysis)
        compared = view.compare({change: load_settings(None, [change])})[change]
    difference, (unfinished,) = compared.difference, compared.unfinished
    assert "klaren Unterschied" in difference.text and "Abgebrochene Partien +" in difference.text
    assert unfinished.text.startswith(f"Mit {change} endeten")
