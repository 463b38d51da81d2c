"""Colours, powers, keeping rules, lines, scores and knock-outs: how they are read or refused."""

import re
from fractions import Fraction
from itertools import product

import pytest

from balance.dice.dice import KEYWORDS, RESERVED, parse_dice
from balance.errors import TaskError
from balance.games.zocken.variants import variants
from balance.goals.parse import parse_goal
from balance.odds.solve import solve
from balance.odds.task import Task, parse_keeping, parse_rolls

TWO = "2 red + 2 white"


def task(goal, dice=4, rolls=1, keep="no"):
    return Task(parse_goal(goal), parse_dice(dice), parse_rolls(rolls), *parse_keeping(keep))


def refusal(*card):
    with pytest.raises(TaskError) as error:
        task(*card)
    return error.value


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("3 attack + 2 Defence", "3d6 attack + 2d6 defence"),
        ("1 a + 1 + 2 a", "3d6 a + 1d6"),
        ("3 d8", "3d8"),
        ("2 w + 2 d + 1 f", "2d6 w + 2d6 d + 1d6 f"),
        ("2 w6 weiß", "2d6 weiß"),
        ("4dF+d%", "4d{-1,0,1}+1d100"),
        ("2d6! red + d6 red", "2d6! red + 1d6 red"),
        ("2d{⚔️,⚔,💀} 🔴", "2d{⚔,⚔,💀} 🔴"),
    ],
)
def test_dice_read_back_as_they_parse(typed, read):
    assert str(parse_dice(typed)) == read
    assert parse_dice(read) == parse_dice(typed)


@pytest.mark.parametrize("word", [*KEYWORDS[len(RESERVED) :], "wild", "stuck", "flip"])
def test_a_new_word_may_be_a_face_or_the_called_name(word):
    die = f"d{{{word},x,x}}"
    assert solve(f"has({word})", die).exact == Fraction(1, 3)
    assert solve(f"call y in ({word}): count(y, {word}) == 1", die).exact == Fraction(1, 3)
    assert solve(f"call {word} in 1..6: {word} == sum", 1).exact == Fraction(1, 6)
    assert solve(f"call each {word} in 1..6: finally {word} == sum", 1).exact == Fraction(1, 6)
    assert task(f"fill has({word}) of a with wild({word})", f"{die} a", 2, f"no, drop({word})")


@pytest.mark.parametrize("face", ["💀", "⚔️", "👍🏽", "🇩🇪", "1️⃣", "🧙‍♀️"])
def test_emoji_faces(face):
    typed_plain = face.replace("\ufe0f", "")
    assert solve(f"has({face}, {typed_plain})", f"2d{{{face},1,⭐}}").exact == Fraction(1, 9)


def test_of_binds_tightest_and_reaches_all_that_reads_dice():
    def same(one, other):
        return parse_goal(one).stages == parse_goal(other).stages

    assert same("-min + max of a > 1", "-min + (max of a) > 1")
    assert same("(total(sum) > seen + roll) of a", "total(sum of a) > seen of a + roll")
    assert not same("sum of a > 1", "sum of b > 1")


@pytest.mark.parametrize(
    ("card", "field", "says"),
    [
        (("sum > 1", "2d6 + 3 bonus"), "dice", "bonus"),
        (("sum > 1", "2d6 score"), "dice", "not a colour"),
        (("sum > 1", "2d6 d8"), "dice", "cannot read"),
        (("sum > 1", "2d6 red!"), "dice", "cannot read"),
        (("sum > 1", "d{1,1,x}!"), "dice", "two or more different numbers"),
        (("sum > 1", "2d6!", 2, "yes"), "keep", "set keep to no"),
        (("sum > 1", "2d6!", 2, "no, lose 1"), "keep", "set keep to no"),
        (("sum > 1 with flip(1)", "2d6!"), "goal", "no powers"),
        *(
            ((goal, "2d6!"), "dice", "exploding")
            for goal in ("fill has(1)", "score sum", "most sum", "knockout most sum")
        ),
        (("sum >= 9 of red", TWO), "goal", "sum of red >= 9"),
        (("roll of red > 1", TWO), "goal", "reads no dice"),
        (("sum of whit > 1", TWO), "goal", '"white"'),
        (("(sum of red > min) of white", TWO), "goal", "inside another"),
        (("max of a > 1", "d{1,x} a + d6 b"), "goal", "needs numbers"),
        (("has(x) of b", "d{1,x} a + d6 b"), "goal", "no die has"),
        (("max > 1 with wild(x) unless min > 1", "d{1,2,x}"), "goal", "needs numbers"),
        (("max > 1 with wild(x, y)", "d{x,y}"), "goal", "needs numbers"),
        (("kind > 1 with wild(7)",), "goal", "no die has"),
        (("kind > 1 with nudge(1)", "2d{1,2,4}"), "goal", "without gaps"),
        (("kind > 1 with flip(1)", "2d{1,2,x}"), "goal", "without gaps"),
        (("kind > 1 with flip(1) and flip(1)",), "goal", "twice"),
        (("kind > 1 with flip(-1)",), "goal", "below 0"),
        (("kind > 1 with flip(sum)",), "goal", "fixed number"),
        (("kind > 1 with flip(1) unless seen > 3",), "goal", 'cannot use "seen"'),
        (("fill total(sum) > 3",), "goal", 'cannot use "total"'),
        (("score least sum if has(1)",), "goal", 'no "if"'),
        (("score least sum unless has(1)",), "goal", 'no "if"'),
        (("score least prev(sum)", 2, 3), "goal", "undecided"),
        (("finally score least prev(prev(sum))", 2, 2), "goal", "undecided"),
        (("score least die(3)", 4, 3, "no, lose 1"), "goal", "undecided"),
        (("score least min of red", TWO, 2, "no, drop(1)"), "goal", "undecided"),
        (("most sum", 2, None, "yes, stuck(1)"), "rolls", "last roll"),
        (("knockout most sum", 2, 2), "rolls", "set rolls to 1"),
        (("knockout most total(sum)",), "goal", "no history"),
        (("knockout most sum unless has(1)",), "goal", '"unless"'),
        (("call x in 1..2: knockout most count(x)",), "goal", "no call"),
        (("knockout most sum", 2, 1, "no, lose 1"), "keep", "no keeping rule"),
        (("relay has(1)", 2, 2, "no, drop(2)"), "keep", "no keeping rule"),
        (("has(1)", 2, None, "yes, opponent"), "rolls", "last roll"),
        (("fill has(1)", 2, 2, "yes, opponent"), "keep", "opponent"),
        (("opponent call x in 1..2: score count(x)",), "goal", "opponent"),
        *(
            (("has(1)", 4, 2, keep), "keep", says)
            for keep, says in {
                "yes, at least 1": '"lock, at least 1"',
                "no, reroll 2": '"yes, reroll 2"',
                "lock, opponent": '"yes, opponent"',
                "stuck(1)": '"yes, stuck(1)"',
                "yes, stuk(1)": '"stuck(1)"',
                "yes, stuck(7)": "no die has",
                "yes, stuck()": "cannot be a face",
                "yes, stuck(1), drop(1)": "choose one",
                "no, lose 1, lose 2": "once",
                "yes, reroll 0": "at least 1",
            }.items()
        ),
    ],
)
def test_what_is_not_defined_is_refused(card, field, says):
    error = refusal(*card)
    assert error.field == field and says in str(error)


@pytest.mark.parametrize(
    "card",
    [
        ("max of b > 1", "d{1,x} a + d6 b"),
        ("straight > 1 with wild(x)", "2d{1,2,x}"),
        ("fill has(1) unless total(sum) > 30", 3, 3),
        ("finally score least prev(sum)", 2, 2),
        ("score least total(prev(sum))", 2, 2),
        ("score least max", 4, None, "no, lose 1"),
        ("score least die(2)", 4, 3, "no, lose 1"),
        ("every sum > 3", 4, None, "yes, reroll 2 in all"),
    ],
)
def test_their_defined_neighbours_are_not(card):
    assert task(*card).goal.text == card[0]


@pytest.mark.parametrize(
    ("card", "seats"),
    [(("score sum",), 2), (("knockout most sum",), 1), (("has(1)", 2, 2, "yes, opponent"), 3)],
)
def test_some_forms_are_not_for_every_table(card, seats):
    with pytest.raises(TaskError, match="set players"):
        task(*card).check_seats(seats)


def test_rules_have_one_spelling():
    card = task("has(1)", 4, 2, "Lock; lose 1,stuck (3, 1..2) ,At  least 1")
    assert card.keep_text == "lock, at least 1, stuck(1, 2, 3), lose 1"
    assert task("has(1)", 4, 2, card.keep_text) == card


def test_variants_of_rules_and_colours():
    keeps = "yes, stuck(1, 2), no,lock, reroll 1..2, drop(5..6)"
    assert [each.rules.after(each.keep) for each in variants(3, 2, keeps, 1)] == [
        "yes, stuck(1, 2)",
        "no",
        "lock, reroll 1, drop(5, 6)",
        "lock, reroll 2, drop(5, 6)",
    ]
    assert [str(each.dice) for each in variants("1..2 a + 1..2 b, 2..3d6!", 1, "no", 1)] == [
        *(f"{a}d6 a + {b}d6 b" for a, b in product((1, 2), repeat=2)),
        *("2d6!", "3d6!"),
    ]


@pytest.mark.parametrize(
    ("goal", "says"),
    [
        ("kind(2..4) >= 3", "max(count(2), count(3), count(4))"),
        ("sum(5, 6) >= 3", "5 * count(5) + 6 * count(6)"),
        ("straight(4)", "straight >= 4"),
        ("max(2) > 3", "highest(2)"),
        ("sum(red) > 3", "sum of red"),
        ("sum red > 3", "sum of red"),
        ("red > white", "sum of red"),
        ("sum(count(6)) > 3", "total(count(6))"),
        ("mean(sum) > 3", '"score sum"'),
        ("mode(sum) > 3", "balance goals"),
        ("highest(green) > 3", "max of green"),
        ("highest(2, red) > 3", "highest(2) of red"),
        ("count(6, red) > 1", "count(6) of red"),
        ("green > 3", "count(green)"),
        ("3 of a kind", "kind >= 3"),
        ("kind > 3 and wild(1)", "with wild(1)"),
        ("kind > 3 with wild(1), flip(1)", 'joined by "and"'),
        ("kind > 3 unless has(2) with wild(1)", 'before "unless"'),
        ("kind > 3 with wlid(1)", '"wild"'),
        ("has(6) and stuck(1)", "go in keep"),
        ("fill has(1), has(2) then has(3)", "all lines with commas"),
        ("finally fill has(1)", "stand alone"),
        ("every fill has(1)", "stand alone"),
        ("score most sum", 'leave out "most"'),
        ("knockout sum", "knockout most sum"),
        ("scroe sum", '"score"'),
        ("sum of highest(2) > 3", "highest(2) of red"),
        ("roll 3", "a sign such as"),
        ("sum > 3, has(1)", '"fill"'),
        ("with wild(1) kind > 3", "follow the whole goal"),
        ("sum of", "a colour follows"),
        ("4d6kh3 >= 15", '"highest(3) >= 15"'),
    ],
)
def test_hints_lead_to_what_was_meant(goal, says):
    assert says in str(refusal(goal, TWO))


@pytest.mark.parametrize(
    ("typed", "sides", "value"),
    [
        ("4d6kh3", [6] * 4, lambda *d: sum(d) - min(d)),
        ("4d6dl1", [6] * 4, lambda *d: sum(d) - min(d)),
        ("4d6 drop lowest", [6] * 4, lambda *d: sum(d) - min(d)),
        ("4d6 k3", [6] * 4, lambda *d: sum(d) - min(d)),
        ("[highest 3 of 4d6]", [6] * 4, lambda *d: sum(d) - min(d)),
        ("3d6dh1", [6] * 3, lambda *d: sum(d) - max(d)),
        ("2d20kl1", [20, 20], min),
        ("d20 with advantage + 5", [20, 20], lambda *d: max(d) + 5),
        ("3d6-2d6", [6] * 5, lambda *d: sum(d[:3]) - sum(d[3:])),
        ("2d6+3", [6, 6], lambda *d: sum(d) + 3),
        ("1 + d6 + d8 - 4", [6, 8], lambda *d: sum(d) - 3),
        ("2d8kh1 + d4", [8, 8, 4], lambda a, b, c: max(a, b) + c),
        ("2d6x10", [6, 6], lambda *d: 10 * sum(d)),
        ("2d6r1", [5, 5], lambda *d: sum(d) + 2),
        ("3d10cs>=8", [10] * 3, lambda *d: sum(die >= 8 for die in d)),
        ("3d6 vs 2d6", [6] * 5, lambda *d: sum(d[:3]) > sum(d[3:])),
        ("d6+2 vs. 2d4kh1", [6, 4, 4], lambda a, *d: a + 2 > max(d)),
        ("2d6+1 >= 9", [6, 6], lambda *d: sum(d) + 1 >= 9),
    ],
)
def test_other_tools_dice_get_the_dice_and_goal_that_say_the_same(typed, sides, value):
    hint = re.search(r'dice "(.*?)" and a goal such as "(.*?)"', str(refusal("sum > 1", typed)))
    dice, goal = hint.groups()
    results = [value(*throw) for throw in product(*(range(1, n + 1) for n in sides))]
    target = 1 if isinstance(results[0], bool) else int(goal.split()[-1])
    wanted = Fraction(sum(result >= target for result in results), len(results))
    assert 0 < solve(goal, dice).exact == wanted < 1


@pytest.mark.parametrize("typed", ["4d6kh5", "4d6!dl1", "4d6ro1", "2d6 3", "d6 vs d6 vs d6"])
def test_no_translation_is_guessed(typed):
    assert "such as" not in str(refusal("sum > 1", typed))


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("Full House", "groups(3, 2)"),
        ("roll three of a kind", "kind >= 3"),
        ("4 of a kind", "kind >= 4"),
        ("large straight", "straight >= 5"),
        ("Kleine Straße", "straight >= 4"),
        ("run of four", "straight >= 4"),
        ("Pasch", "kind >= 2"),
        ("Viererpasch", "kind >= 4"),
        ("Kniffel", "kind >= 5"),
        ("sum > 9 and two pairs", "pairs >= 2"),
        ("drei Sechsen", "count(6) >= 3"),
        ("all different", "kind == 1"),
    ],
)
def test_plain_words_get_their_formula(words, formula):
    assert str(refusal(words)).endswith(f"write {formula}")
    task(formula, 5)


@pytest.mark.parametrize("goal", ["has(pair) and", "sum of street >", "call pair in 1..6: pair >"])
def test_a_name_is_not_taken_for_plain_words(goal):
    assert "ends too soon" in str(refusal(goal))
