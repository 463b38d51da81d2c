"""What `odds`, `rewards`, `try` and `advise` say of the cards of a game other than Zocken."""

import json
import shlex

import pytest

from balance.cli import main

HEAD = "id,players,chips,dice,rolls,keep,goal,odds,penalty,copies\n"
PATIENT = """\
two,1,1,1,unlimited,no,sum >= 4,,,1
three,1,2,1,unlimited,no,sum >= 5,,,1
six,1,{six},1,unlimited,no,has(6),,,1
twelve,1,4,2,unlimited,no,sum >= 11,,,1
long,1,5,2,unlimited,no,sum == 12,,,1
"""
MIXED = """\
luck,1,3,1,2,no,has(6),,2,3
keep,1,2,3,3,yes,sum >= 15,,,1
told,1,4,,,,,20%,1,1
points,1,score,1,2,no,score sum if sum >= 5,,,1
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(line, rows=MIXED):
        (tmp_path / "deck.csv").write_text(HEAD + rows)
        with pytest.raises(SystemExit) as exit:
            main(shlex.split(line))
        out, err = capsys.readouterr()
        assert not exit.value.code, err
        return json.loads(out) if "json" in line else out + err

    return run


def by_id(result):
    return {card["id"]: card for card in result["cards"]}


def kinds(result):
    return {each["kind"] for each in (*result["warnings"], *result.get("findings", ()))}


def test_cards_of_pure_luck_are_marked_and_counted_with_their_copies(run):
    cards = run("odds deck.csv --format json")["cards"]
    assert [card["has_choice"] for card in cards] == [False, True, None, True]
    assert "3 of 5 cards with a goal (60%)" in run("odds deck.csv")
    tried = run("try 'has(6)' --dice 2 --rolls 1..2 --keep yes --format json")["cards"]
    assert [card["has_choice"] for card in tried] == [False, True]


def test_more_rolls_must_not_pay_less(run):
    found = run("rewards deck.csv --format json", PATIENT.format(six=3))
    assert not kinds(found) & {"certain", "foregone", "flat", "overpaid", "underpaid"}
    assert (by_id(found)["six"]["range"], by_id(found)["six"]["expected_rolls"]) == ([2, 4], 6)
    six = by_id(run("rewards deck.csv --format json", PATIENT.format(six=9)))["six"]
    assert (six["verdict"], six["suggested"]) == ("overpaid", 3)


def test_a_certain_card_is_still_easier_than_one_that_can_be_lost(run):
    rows = PATIENT.format(six=3) + "risk,1,1,1,1,no,has(6),,,1\n"
    assert by_id(run("rewards deck.csv --format json", rows))["risk"]["verdict"] == "underpaid"


def test_a_lone_certain_card_is_still_a_slip(run):
    rows = MIXED + "slip,1,1,1,unlimited,no,has(6),,,1\n"
    assert "certain" in kinds(run("rewards deck.csv --format json", rows))


def test_the_gate_passes_cards_that_are_meant_to_be_certain(run):
    rows = PATIENT.format(six=3)
    flags = "--set zocken.hand_sizes=[1] --set check.games=0"
    run(f"check deck.csv --update {flags}", rows)
    assert "be lost" not in run(f"check deck.csv {flags}", rows)


def test_rewards_names_a_card_that_nobody_would_pick_from_a_market(run):
    rows = "".join(f"c{n},1,4,,,,,{48 + n}%,,1\n" for n in range(8)) + "dud,1,4,,,,,50%,4,1\n"
    market = "--set zocken.win=target --set zocken.market=3"
    found = run(f"rewards deck.csv {market} --format json", rows)["findings"]
    assert ("rarely_picked", "dud") in {(each["kind"], each["card"]) for each in found}
    assert "rarely_picked" not in kinds(run("rewards deck.csv --format json", rows))


def test_a_penalty_counts_in_the_chips_per_try(run):
    cards = by_id(run("rewards deck.csv --format json"))
    assert cards["luck"]["expected_chips"] == pytest.approx((11 * 3 - 25 * 2) / 36)
    assert "Penalty" in run("odds deck.csv")
    assert "Penalty" not in run("odds deck.csv", PATIENT.format(six=3))


@pytest.mark.parametrize(
    "line",
    [
        "odds deck.csv",
        "odds deck.csv --all",
        "rewards deck.csv --all",
        "try 'score sum if sum >= 5' --dice 1 --rolls 2 --deck deck.csv",
        "advise deck.csv --card keep --throw '6 5 1'",
    ],
)
def test_an_extra_roll_that_the_game_lacks_is_not_mentioned(run, line):
    assert "extra" in run(line)
    assert "extra" not in run(f"{line} --set zocken.actions=[]")


@pytest.mark.parametrize(("box", "warned"), [(9, True), (10, False)])
def test_a_race_needs_no_more_dice_than_the_box_has(run, box, warned):
    flags = f"--set zocken.dice_in_box={box} --format json"
    rows = "race,2,3,5,2,yes,kind >= 4,,,1\n"
    assert ("box" in kinds(run(f"rewards deck.csv {flags}", rows))) == warned
    assert ("box" in kinds(run(f"try 'kind >= 4' --dice 5 --for 2 {flags}"))) == warned
