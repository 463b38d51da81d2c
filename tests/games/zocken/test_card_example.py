"""The dice on a printed card are read back from what is drawn, and replayed."""

import re
from types import SimpleNamespace

import pytest
from hypothesis import given

from balance.games.zocken.card import TaskCard
from balance.games.zocken.printing.cards import TaskFace
from balance.render.cutouts import Press
from balance.render.settings import PublishSettings
from tests.explain.test_examples import replay
from tests.explain.test_playout import task
from tests.oracle import cards


class Reader:
    """Stands in for a canvas, and notes the dice and words in the order drawn."""

    def __init__(self):
        self.items, self.box, self.heights = [], (0, 0, 0, 0), []

    def roundRect(self, x, y, wide, tall, *_, **__):
        self.items.append([])
        self.box = x, y, x + wide, y + tall
        self.heights += [y, y + tall]

    def circle(self, *_, **__):
        self.items[-1].append("•")

    def drawCentredString(self, x, y, text):
        on_die = self.box[0] < x < self.box[2] and self.box[1] < y < self.box[3]
        (self.items[-1] if on_die else self.items).append(text)

    def __getattr__(self, name):
        return lambda *_, **__: None


def drawn(played, seats=1, text="Go."):
    """The picture as text, with each die in brackets."""
    face = TaskFace("a", 1, "", "A", text, TaskCard("a", "A", text, task=played), (), "", seats)
    press, reader = Press((63, 88), PublishSettings()), Reader()
    if picture := press.illustrated(face).pieces[0].picture:
        picture(reader)
        assert min(reader.heights) > 0

    def written(item):
        return item if isinstance(item, str) else f"[{item.count('•') or '+'.join(item)}]"

    return " ".join(map(written, reader.items)).replace("−", "-")


def throws(picture):
    parts = (re.findall(r"\[(.*?)\]", part) for part in re.split(r"Roll \d+|You|player", picture))
    return [[int(f) if f.lstrip("-").isdigit() else f for f in part] for part in parts if part]


@cards.examples(25)
@given(cards.cards())
def test_what_is_drawn_wins_under_the_brute_forces_rules(card):
    played = task(card.goal, card.fields["dice"], card.rolls, card.keep)
    if played.goal.call or not (picture := drawn(played, card.players)):
        return
    turns = card.players if card.form == "relay" else 1
    card = cards.Card(**{**vars(card), "rolls": card.rolls * turns})
    landing = replay(card, SimpleNamespace(calls=(), throws=throws(picture)))
    if card.contest:
        score = int(re.match(r"Example: scores (-?\d+)", picture)[1])
        assert landing.may_stop and landing.score == (-score if card.contest == "least" else score)
    else:
        assert landing.won
        assert picture.startswith("Example: this wins if") == (
            card.players > 1 and "rolled in turn" not in picture
        )


@pytest.mark.parametrize(
    ("card", "seats", "holds"),
    [
        (("has(1) then has(2)", "2", 4), 1, lambda t, _: 1 in t[0] and 2 in t[-1] and len(t) > 1),
        (("has(6) and roll == 3", "1", 3), 1, lambda t, _: len(t) == 3 and t[2] == [6]),
        (("sum >= 38", "2d20", 1), 1, lambda t, _: sum(t[0]) >= 38),
        (("count(6) >= 10", "18", 1), 1, lambda t, _: len(t[0]) == 18 and t[0].count(6) >= 10),
        (("call x in 2..5: count(x) == 2", "2", 1), 1, lambda t, p: f"call {t[0][0]}" in p),
        (("versus sum == sum of rival + 1", "2", 1), 2, lambda t, _: sum(t[1]) == sum(t[0]) + 1),
        (("score count(6) if has(6)", "3", 1), 1, lambda t, p: f"scores {t[0].count(6)}" in p),
        (("second most sum", "2", 1), 3, lambda t, _: sorted(map(sum, t))[1] == sum(t[0])),
        (
            ("knockout relay total(sum) > 7", "1", None),
            3,
            lambda t, p: "is out" in p and sum(map(sum, t[:-1])) <= 7 < sum(map(sum, t)),
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_each_form_shows_all_the_throws_that_it_needs(card, seats, holds):
    picture = drawn(task(*card, "no"), seats)
    assert holds(throws(picture), picture), picture


@pytest.mark.parametrize(
    ("card", "shown"),
    [
        (("sum of red == sum of blue + 5", "1 red + 1 blue", 1), "[6] red [1] blue"),
        (("count(axe) == 2 and has(orb)", "d{2 axe+orb, orb}", 1), "[2×axe+orb]"),
        (("fill several has(6) then has(5)", "2", 1), "[6] placed [5] placed"),
        (("sum == 2 - roll", "1", 3), "Roll 1 [1]"),
        (("has(7) with wild(joker)", "d{1,7,joker}", 1), "[joker] as 7"),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_colours_symbols_lines_and_powers_are_named(card, shown):
    assert drawn(task(*card, "no")) == f"Example: this wins {shown}"


@pytest.mark.parametrize(
    ("card", "shown"),
    [
        (("sum == roll", "1", 4, "no"), "Roll 2"),
        (("straight >= 4", "4", 4, "yes, reroll 3 in all"), "kept"),
        (("sum >= 25", "5", None, "lock, at least 1"), "kept"),
    ],
)
def test_the_text_makes_room_for_an_example_that_shows_the_rule(card, shown):
    assert shown in drawn(task(*card), text="Roll the dice, and read what they show. " * 3)


@pytest.mark.parametrize(
    ("goal", "dice", "shown"),
    [
        ("count(6) == 1 and sum == 10 and kind == 2", "2d6!", "[6] [2] [2] extra"),
        ("sum == 15", "1d6!", "[6] [6] [3] extra"),
        ("sum of red == 7 and sum == 9", "1d6! red+1d2 blue", "[6] red [1] red extra [2] blue"),
        ("sum == 8 and has(6) and kind == 2", "1d6! + 1d4", "[1] [1] [6] extra dice: 1"),
    ],
)
def test_dice_that_an_explosion_adds_are_marked(goal, dice, shown):
    assert drawn(task(goal, dice, 1, "no")) == f"Example: this wins {shown}"


@pytest.mark.parametrize(
    ("card", "text"),
    [
        (("sum == 13", "2", 1), "It cannot be won."),
        (("straight >= 20", "200d200", 1), "Too many dice to draw, or to solve."),
        (("every not has(1)", "3", 30), "Too many throws."),
        (("has(骰)", "d{骰,a}", 1), "The font lacks the face."),
        (("has(6)", "1", 1), "The text comes first. " * 18),
    ],
)
def test_no_picture_is_better_than_part_of_one(card, text):
    assert drawn(task(*card, "no"), text=text) == ""
