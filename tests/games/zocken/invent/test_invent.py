import csv
from fractions import Fraction
from random import Random

import pytest

from balance import api as command
from balance import solve
from balance.api import rewards
from balance.dice.dice import parse_dice
from balance.errors import BalanceError
from balance.games.zocken.card import TaskCard
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.idea.target import parse_odds_range
from balance.games.zocken.invent.numbers import draw_numbers
from balance.games.zocken.invent.patterns import PATTERNS
from balance.games.zocken.invent.texts import card_text
from balance.goals.parse import parse_goal
from balance.odds.task import Task, parse_keeping
from balance.project.project import Project
from balance.results.data import as_data
from balance.text.language import speaking

FIELDS = ("goal", "dice", "rolls", "keep", "players")


def invent(*args, **wishes):
    return as_data(command.invent(Project(), *args, **wishes))


def write(path, cards):
    with path.open("w", newline="", encoding="utf-8") as file:
        columns = ["id", *FIELDS, "chips", "text", "text_de"]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows({"rolls": 1, "keep": "no", "players": 1} | card for card in cards)
    return path


@pytest.mark.parametrize("who", [None, 2, "all"])
def test_cards_have_the_odds_and_make_a_sound_deck(who, tmp_path):
    cards = invent("25..40%", who=who)["cards"]
    assert len({card["goal"] for card in cards}) == 10
    assert len({card["kind"] for card in cards}) >= (3 if who else 8)
    for card in cards:
        assert 0.25 <= card["p"] == solve(*map(card.get, FIELDS)).p <= 0.4
        assert card["players"] == str(who or 1)
        assert parse_dice(card["dice"]).count <= 8
        assert len(card["text"]) <= 220
    judged = rewards(Project(), write(tmp_path / "new.csv", cards))
    assert judged.warnings == ()
    assert {card["verdict"] for card in as_data(judged)["cards"]} == {"ok"}


def test_the_seed_decides_the_cards_and_the_language_only_their_text():
    cards = invent("20..30%", count=3, seed=1)["cards"]
    with speaking("de"):
        german = invent("20..30%", count=3, seed=1)["cards"]
    assert german == [card | {"text": card["text_de"]} for card in cards] != cards
    assert invent("20..30%", count=3, seed=2)["cards"] != cards


def test_wishes_are_kept():
    cards = invent("10..60%", dice="3..4d8", rolls=2, keep="yes, stuck(1)", count=4)["cards"]
    assert len(cards) == 4
    for card in cards:
        assert card["dice"] in ("3d8", "4d8")
        assert (card["rolls"], card["keep"]) == (2, "yes, stuck(1)")
        assert "shows 1 cannot be rerolled" in card["text"]


def test_no_task_of_the_deck_comes_again_even_with_other_faces(tmp_path):
    wishes = {"dice": 1, "rolls": 2}
    assert [card["p"] for card in invent("30..31%", **wishes)["cards"]] == [11 / 36]
    deck = write(tmp_path / "deck.csv", [{"id": "a", "goal": "sum * 2 == 6", **wishes}])
    assert invent("30..31%", deck, **wishes)["cards"] == []


def test_gaps_are_filled_at_rewards_that_fit(tmp_path):
    old = [
        {"id": f"old-{n}", "goal": f"sum >= {n}", "dice": 2, "chips": chips}
        for n, chips in ((5, 1), (6, 1), (10, 4), (11, 5))
    ]
    cards = invent(None, write(tmp_path / "deck.csv", old), count=3)["cards"]
    assert len(cards) == 3
    for card in cards:
        assert card["gap"] == pytest.approx([6 / 36, 26 / 36])
        assert 0.2 < card["p"] < 0.7
    judged = as_data(rewards(Project(), write(tmp_path / "more.csv", old + cards)))
    assert {card["verdict"] for card in judged["cards"]} == {"ok"}


def test_a_deck_with_dice_of_its_own_gets_cards_for_them(tmp_path):
    dice = "4d{axe,bow,bow,cup}"
    deck = write(tmp_path / "deck.csv", [{"id": "a", "goal": "has(axe)", "dice": dice}])
    cards = invent(None, deck, count=3)["cards"]
    assert [card["dice"] for card in cards] == [dice] * 3
    assert not any("sum" in card["goal"] for card in cards)


def test_duels_use_the_rivals_throw_tie_breakers_and_placings():
    cards = invent("20..60%", who=2, count=8)["cards"]
    assert {"versus", "tie-breaker", "placing"} <= {card["kind"] for card in cards}
    for card in cards:
        assert card["text"].startswith("Your opponent rolls first") == (card["kind"] == "versus")


def test_a_versus_card_of_the_deck_is_compared_with_new_ones(tmp_path):
    wishes = {"dice": 2, "rolls": 1}
    twin = {"id": "a", "goal": "versus sum + sum of rival == 14", "players": 2, **wishes}
    cards = invent("11..12%", write(tmp_path / "deck.csv", [twin]), who=2, **wishes)["cards"]
    assert "versus sum == sum of rival" in [card["goal"] for card in cards]  # both 146/1296


def test_a_text_counts_symbols_where_a_face_has_several():
    cards = invent("10..70%", dice="3d{axe, 2 axe, axe+cup, bow}")["cards"]
    counting = [card["text"] for card in cards if "count(" in card["goal"]]
    assert counting and all(text.startswith("Get the symbol") for text in counting)


def test_it_says_when_nothing_fits():
    found = invent("1..2%", dice=1, rolls=1)
    assert found["cards"] == []
    assert found["notes"][0].startswith("Nothing fits")
    assert min(card["p"] for card in found["nearest"]) == 1 / 6


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.goal)
def test_every_pattern_gives_a_card_whose_texts_pass_the_check(pattern):
    dice = parse_dice("2 red + 2 white" if pattern.kind == "colours" else pattern.dice[1])
    rolls = pattern.rolls and pattern.rolls[1]
    numbers = {"rival": 7} | draw_numbers(dice, rolls, Random(1))
    keeping = parse_keeping(pattern.keeping.format(**numbers) or "no")
    task = Task(parse_goal(pattern.goal.format(**numbers)), dice, rolls, *keeping)
    for players in filter(pattern.suits, (1, 2, "all")):
        text = card_text(pattern, numbers, task, players)
        with speaking("de"):
            german = card_text(pattern, numbers, task, players)
        assert text != german
        assert not contradictions(TaskCard("", "", text, players, task=task, text_de=german))


@pytest.mark.parametrize(
    "typed", ["20..30%", "20%..30%", "20-30 %", "20 – 30%", "0.2..0.3", "0,2 bis 0,3", "20..30"]
)
def test_ranges_of_odds(typed):
    assert parse_odds_range(typed) == (Fraction(1, 5), Fraction(3, 10))


@pytest.mark.parametrize(
    ("wishes", "message"),
    [
        ({}, "--odds 20..30%"),
        ({"odds": "30..20%"}, "write 20%..30%"),
        ({"odds": "often"}, "not a chance"),
        ({"odds": "20%", "count": 0}, "1 to 50"),
    ],
)
def test_bad_wishes_name_the_fix(wishes, message):
    with pytest.raises(BalanceError, match=message):
        invent(**wishes)


def test_a_card_says_its_rules_in_words():
    (card,) = command.invent(Project(), "5..95%", count=1, dice=3, keep="no, lose 1").cards
    words = str(card.read_back)
    assert words.startswith("Roll three dice") and "lose 1" not in words
