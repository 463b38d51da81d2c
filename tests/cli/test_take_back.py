"""The extra roll beside the plain odds, with `zocken.take_back` on and off."""

import json
from pathlib import Path

import pytest

OFF = "--set zocken.take_back=false --format json"
# With take-backs and without, by hand.
DECK = """id,chips,dice,rolls,goal
last,3,1,1,finally has(6)
risk,2,1,1,has(6) unless has(1)
huge,1,60,1,finally count(6) >= 1
boom,4,d6!,1,finally sum >= 7
"""
WANT = {
    "last": (11 / 36, 1 / 6),
    "risk": (11 / 36, 1 / 6 + 4 / 36),
    "huge": (1 - (5 / 6) ** 120, 1 - (5 / 6) ** 60),
    "boom": (11 / 36, 1 / 6),
}


@pytest.mark.parametrize("command", ["odds --trials 0", "rewards"])
def test_a_throw_that_ends_the_attempt_stands(here, command):
    Path("deck.csv").write_text(DECK)
    for at, flags in enumerate(["--format json", OFF]):
        cards = json.loads(here(f"{command} deck.csv {flags}")[1])["cards"]
        found = {card["id"]: card["p_extra_roll"] for card in cards}
        assert found == pytest.approx({id: both[at] for id, both in WANT.items()}, abs=1e-9)


def test_advice_offers_no_take_back(here):
    goal = "--goal", "has(6) unless has(1)"
    for flags, offers in (("--format json", 1), (OFF, 0)):
        advice = json.loads(here(f"advise --dice 1 --throw 1 {flags}", *goal)[1])
        assert len(advice["extra_roll_choices"]) == offers


def test_advice_on_a_score_card_plans_for_the_extra_roll(here):
    goal = "--goal", "call x in (1, 2): score 7 * x - 2 if sum > 3 * x - 2"
    advice = json.loads(here("advise --dice 1 --format json", *goal)[1])
    means = {choice["call"]: choice["mean_extra_roll"] for choice in advice["choices"]}
    assert means == pytest.approx({1: 5 * 35 / 36, 2: 12 * 5 / 9})
    assert advice["advice"].endswith("it is 6.67, if you call 2 and roll instead.")


@pytest.mark.parametrize("play", ["best", "casual"])
def test_a_card_with_more_lines_than_dice_is_never_won(here, play):
    card = 'long,5,2,unlimited,no,"fill has(4), has(5), has(6)"'
    Path("deck.csv").write_text(f"id,chips,dice,rolls,keep,goal\n{card}\n")
    _, out, err = here(f"odds deck.csv --play {play} --format json")
    (found,) = json.loads(out)["cards"]
    assert (found["p"], found["p_casual"], found["expected_rolls"]) == (0, 0, 0)
    for said in (out + err, "".join(here("advise deck.csv --card long --throw 4,5")[1:])):
        assert "each line needs a die of its own" in " ".join(said.split())


def test_a_finding_gives_both_odds(here):
    assert "(75.0% with the extra roll)" in " ".join(here("rewards tasks.csv")[1].split())


def test_a_long_explosion_is_not_called_impossible(here):
    Path("deck.csv").write_text("id,chips,dice,rolls,goal\nfar,5,d6!,1,sum >= 200\n")
    for _, out, err in (here("try --dice d6!", "sum >= 200"), here("rewards deck.csv")):
        said = " ".join((out + err).split())
        assert "never" not in said
        assert said.count("once in a billion") == 1
