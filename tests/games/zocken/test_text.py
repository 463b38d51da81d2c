from dataclasses import replace
from fractions import Fraction

import pytest

from balance import load_deck
from balance.dice.dice import parse_dice
from balance.games.zocken.card import Rolling, TaskCard
from balance.games.zocken.card_text import contradictions
from balance.goals.parse import parse_goal
from balance.odds.task import Task, parse_players, parse_rolls
from balance.project.load import starter_path
from balance.text.language import speaking


def card(text, setup="4 2 no 1", goal="kind >= 2"):
    dice, rolls, keep, players = setup.split()
    task = Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), keep)
    return TaskCard("x", "X", text, parse_players(players), task=task)


# A text, a card that it fits, and one that differs in one field.
CLEAR = """\
Roll five dice up to three times. | 5 3 no 1 | 4 3 no 1 | 6 3 no 1 | 5 2 no 1 | 5 4 no 1 | 5 u no 1
Roll 5 dice 3 times and get a pair. | 5 3 no 1 | 6 3 no 1 | 5 4 no 1
Throw three dice once. | 3 1 no 1 | 4 1 no 1 | 3 2 no 1
Roll two dice twice; get a double. | 2 2 no 1 | 3 2 no 1 | 2 3 no 1
Roll a die. | 1 1 no 1 | 2 1 no 1
Roll a pair of dice twice. | 2 2 no 1 | 3 2 no 1 | 2 1 no 1
Du hast drei Versuche mit zwei Würfeln. | 2 3 no 1 | 3 3 no 1 | 2 2 no 1
Roll both dice and hope. | 2 1 no 1 | 3 1 no 1
ROLL FOUR SIX-SIDED DICE. | 4 1 no 1 | 5 1 no 1
Take six dice and roll a pair. | 6 1 no 1 | 7 1 no 1
5 dice, 3 rolls: a full house. | 5 3 no 1 | 6 3 no 1 | 5 4 no 1
Get a pair (3 dice, 2 rolls). | 3 2 no 1 | 4 2 no 1 | 3 3 no 1
You have four dice and three rolls. | 4 3 no 1 | 5 3 no 1 | 4 2 no 1
With five dice, get a pair. | 5 1 no 1 | 6 1 no 1
Make all five dice show the same. | 5 3 no 1 | 6 3 no 1
Get five dice that show the same number. | 6 3 no 1 | 4 3 no 1
Roll 3d6 twice. | 3 2 no 1 | 4 2 no 1 | 3d8 2 no 1 | 3 3 no 1
Roll a pair. You have three tries. | 2 3 no 1 | 2 4 no 1
Roll a pair in three rolls. | 2 3 no 1 | 2 2 no 1
Get a pair within 4 throws. | 2 4 no 1 | 2 5 no 1
Get a pair in at most three rolls. | 2 3 no 1 | 2 5 no 1
You get only one roll. | 2 1 no 1 | 2 2 no 1
Make both rolls without a 1. | 2 2 no 1 | 2 3 no 1
Roll five dice. You may re-roll twice. | 5 3 yes 1 | 5 2 yes 1
Get a pair with two rerolls. | 5 3 yes 1 | 5 2 yes 1
Roll as often as you like. | 2 u no 1 | 2 3 no 1
You may keep dice between rolls. | 5 3 yes 1 | 5 3 no 1
You may set dice aside. | 5 3 lock 1 | 5 3 no 1
Get a pair, keeping any dice you like. | 5 3 yes 1 | 5 3 no 1
You may not keep any dice. | 5 3 no 1 | 5 3 yes 1
Get a pair. No keeping! | 5 3 no 1 | 5 3 lock 1
Don\u2019t set any dice aside. | 5 3 no 1 | 5 3 yes 1
Everyone rolls at once. | 2 3 no all | 2 3 no 1 | 2 3 no 2
Each player rolls two dice. | 2 3 no 2 | 2 3 no 1 | 3 3 no all
Duel: the first pair wins. | 2 3 no 2 | 2 3 no 1 | 2 3 no all
Only you roll. | 2 3 no 1 | 2 3 no all
Wirf fünf Würfel bis zu dreimal. | 5 3 no 1 | 4 3 no 1 | 6 3 no 1 | 5 2 no 1 | 5 4 no 1
Würfle mit fünf Würfeln bis zu drei Mal. | 5 3 no 1 | 6 3 no 1 | 5 4 no 1
Würfle bis zu dreimal mit 5 Würfeln. | 5 3 no 1 | 6 3 no 1 | 5 4 no 1
Würfle zweimal mit drei Würfeln. | 3 2 no 1 | 4 2 no 1 | 3 3 no 1
Mit 4 Würfeln 2x würfeln. | 4 2 no 1 | 5 2 no 1
Du darfst dreimal würfeln. | 4 3 no 1 | 4 4 no 1
Du hast drei Würfe, um einen Pasch zu schaffen. | 4 3 no 1 | 4 2 no 1
Schaffe in drei Würfen einen Pasch. | 4 3 no 1 | 4 4 no 1
3 Würfel, 2 Würfe. | 3 2 no 1 | 4 2 no 1 | 3 3 no 1
Alle fünf Würfel müssen gleich sein. | 5 2 no 1 | 6 2 no 1
Würfle mit fünf Würfeln eine Straße. | 5 3 no 1 | 6 3 no 1
Schaffe mit drei Würfen einen Pasch. | 4 3 no 1 | 4 2 no 1
Three tries to roll a pair. | 4 3 no 1 | 4 2 no 1
Roll the dice three times without a six. | 4 3 no 1 | 4 2 no 1
Wirf vier Würfel und lege beliebig viele beiseite. | 4 3 yes 1 | 4 3 no 1
Roll two d8 once. | 2d8 1 no 1 | 2 1 no 1 | 3d8 1 no 1 | 2d8 2 no 1
Wirf zwei W8 einmal. | 2d8 1 no 1 | 2 1 no 1 | 3d8 1 no 1 | 2d8 2 no 1
Wirf 2W6. | 2 1 no 1 | 3 1 no 1
Du darfst zweimal nachwürfeln. | 4 3 no 1 | 4 2 no 1
Würfle, so oft du willst. | 2 u no 1 | 2 3 no 1
Du darfst Würfel beiseitelegen. | 4 3 yes 1 | 4 3 no 1
Du darfst keine Würfel beiseite legen. | 4 3 no 1 | 4 3 yes 1
Alle würfeln gleichzeitig. | 2 3 no all | 2 3 no 1
Beide würfeln. | 2 3 no 2 | 2 3 no all
"""

# None of these says how many dice or rolls the card has, whether it keeps, or who plays.
INNOCENT = """\
Two dice show a six.
Roll two dice that add up to 10.
Roll three dice showing the same number.
Roll two dice with the same number.
Roll two dice, both even.
Make 10 with two dice.
Roll two dice to match.
Roll two equal dice twice.
Roll sixes with two dice twice.
Roll a 6 with one die.
Roll one die at a time.
Roll one die, then the other four.
Set a six aside, then roll four dice.
You may re-roll two dice.
Roll up to two dice again.
Roll at least three dice above 4.
Get three alike; all three dice must be odd.
Take two dice out of the cup.
Use two dice to make 7.
Roll a six three times.
Roll a double twice.
Roll three times the number you called.
Roll once. Then beat that sum.
Roll once, and roll again if you like.
Roll twice more if you fail.
Get three sixes in one roll.
Get a pair in a single throw.
Get the same sum in two rolls in a row.
Get a six in two different rolls.
Get a six in two of your rolls.
Two rolls must show a pair.
Your first two rolls do not count.
Pay a chip for one extra roll.
If you roll two dice off the table, you lose.
If you have two dice, and they match, you win.
When you have one roll, stop.
Keep rolling until you get a pair.
Keep a running total.
You may keep the card.
Keep the highest three dice for your score.
You may not keep 1s.
Everyone else watches.
Everyone cheers if you roll a pair.
Choose an opponent to call a number.
Your opponent names a number.
Both dice of the pair must be even.
Roll until you have two dice showing six.
Roll a d3.
Roll one d6 at a time.
Roll two d6 that match.
Roll as often as needed, but at most until the bell.
Zwei Würfel zeigen eine Sechs.
Wirf zwei Würfel, die zusammen 10 ergeben.
Wirf drei Würfel mit derselben Zahl.
Würfle mit zwei Würfeln eine Sechs.
Würfle mit einem Würfel eine Eins.
Würfle dreimal eine Sechs.
Würfle zweimal hintereinander einen Pasch.
Würfle einmal. Danach musst du höher kommen.
Wirf einen Würfel noch einmal.
Du darfst zwei Würfel neu werfen.
Schaffe drei Sechsen in einem Wurf.
Schaffe in zwei Würfen nacheinander einen Pasch.
Alle Würfel müssen gerade sein.
Jeder Würfel zählt doppelt.
Du darfst die Karte behalten.
Du darfst keine Einsen behalten.
Wenn alle würfeln wollen, entscheidest du.
Lege eine Sechs beiseite und wirf vier Würfel.
"""


@pytest.mark.parametrize("line", CLEAR.splitlines())
def test_a_clear_text_fits_its_own_card_and_no_other(line):
    text, right, *wrong = line.split(" | ")
    assert contradictions(card(text, right)) == ()
    assert [setup for setup in wrong if not contradictions(card(text, setup))] == []


@pytest.mark.parametrize("text", INNOCENT.splitlines())
def test_other_numbers_and_words_raise_no_alarm(text):
    assert contradictions(card(text, "5 4 no 1")) + contradictions(card(text, "6 5 yes 1")) == ()


@pytest.mark.parametrize("name", ["zocken.csv", "draft.csv"])
def test_our_own_decks_raise_no_alarm(name):
    assert [found for c in load_deck(starter_path(name)).cards for found in contradictions(c)] == []


def said(card):
    return tuple(str(found.message) for found in contradictions(card))


def test_each_field_is_told_with_the_words_in_either_language():
    wrong = card("Roll five dice up to three times")
    assert said(wrong) == (
        'The text says "Roll five dice", but the card has 4 dice.',
        'The text says "Roll five dice up to three times", but the card has 2 rolls.',
    )
    with speaking("de"):
        assert said(replace(wrong, text="", text_de="Du hast 3 Würfe.")) == (
            "Im deutschen Text steht „Du hast 3 Würfe“, aber die Karte hat 2 Würfe.",
        )


def test_the_goal_settles_what_a_text_leaves_open():
    assert contradictions(card("Get 10 with three dice.", goal="sum >= 10"))
    assert not contradictions(card("Get 10 with three dice.", goal="highest(3) >= 10"))
    assert not contradictions(card("Collect six dice showing 6.", goal="total(count(6)) >= 6"))
    assert not contradictions(card("Roll two dice and a d8.", "2d6+1d8 1 no 1"))


def test_given_odds_are_held_only_to_what_the_deck_says():
    given = TaskCard("x", "X", "Roll five dice up to three times.", given=Fraction(1, 3))
    assert contradictions(given) == ()
    assert len(contradictions(replace(given, printed=Rolling(rolls=2)))) == 1
