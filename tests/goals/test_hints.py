"""Does what each hint says, as a designer would, until the goal loads."""

import re

import pytest

from balance.dice.dice import parse_dice
from balance.errors import TaskError
from balance.goals.meaning import check_faces
from balance.goals.parse import parse_goal
from balance.odds.solve import solve_task
from balance.odds.task import Task

COLOURED, NAMED = "2d6 red + 1d6", "3d{sword,2 sword,shield,skull}"


def without(words):
    return lambda *parts: re.sub(rf"\b{words}\b", "", "".join(parts), count=1)


# The hints that say what to do in prose, and the doing. Each is given the text before the carets,
# above them and after them.
DOING = {
    r"leave (it out|out the quotes)": lambda before, _, after: before + after,
    r'leave out "(.*)"$': lambda *parts, word: without(word)(*parts),
    r"leave out the call": lambda *parts: re.sub(r"call [^:]*:", "", "".join(parts)),
    r"leave out the word before": without("(finally|every|relay)"),
    r"goes at the start of the goal": lambda b, x, a: f"{x} {b}{a}",
    r'start the goal with "(versus)"': lambda *parts, word: f"{word} {''.join(parts)}",
    r'start the goal with "(fill)"': lambda *parts, word: f"{word} {''.join(parts)}",
    r'join (?:two conditions )?with "(and)"': lambda b, x, a, word: f"{b} and {x.strip(',')}{a}",
    r"join all lines with commas": lambda *parts: "".join(parts).replace(" then", ","),
    r'join values with "\+"': lambda b, x, a: f"{b}{x[3:].replace(',', ' +')}{a}",
    r'close the bracket with "(.)"': lambda b, x, a, word: f"{b}{word}{x}{a}",
    r'a "(:)" goes after the values': lambda b, x, a, word: f"{b}{word} {x}{a}",
    r"put a sign such as (>=)": lambda b, x, a, word: f"{b}{word} {x}{a}",
    r"a value such as (sum) goes here": lambda b, x, a, word: f"{b}{word} {x}{a}",
    r"put a comma between faces": lambda b, x, a: f"{b}, {x}{a}",
    r"write a range with two dots": lambda b, _, a: f"{b}..{a}",
    r"multiply instead": lambda b, _, a: f"{b} * {b}{a.lstrip('2 ')}",
    r"use whole numbers only": lambda b, x, a: f"{b}{int(float(x))}{a}",
    r'^a \w+ goes after "in"': lambda b, x, a: f"{b.replace('==', 'in')}{x}{a}",
    r'a tie-breaker starts with "(most)"': lambda b, x, a, word: f"{b}{word} {x}{a}",
    r"powers go before": lambda b, x, a: b.replace("unless", f"{x}{a} unless"),
    r"powers follow the whole goal": lambda b, _, a: f"{b} and {a}",
    r'the "if" stands after': lambda b, x, a: b.replace(" if", f"{x}{a} if"),
    r"write (sum) for what they add up to": lambda b, _, a, word: f"{b}{word}{a}",
    r'(?:a goal such as|many attempts, write) "(.*?)"': lambda *_, word: word,
    r"write the goal as (.*)": lambda *_, word: word,
    r"call (x) instead": lambda b, x, a, word: f"{b}{x}{a}".replace(x, word),
    # The carets stand under a part of what is to be replaced.
    r"(?:in brackets:|for a contest, write) (.*)": lambda b, _, a, word: (
        re.sub(r"\w+ $", "", b) + word + a
    ),
}
WRITTEN = (
    r'(?:write|for a colour,|did you mean|like|use|more:|compare it,(?! like| write)) "?([^"]+?)"?'
)


def ways_on(text, error):
    """The texts that the choices in an error's hint lead to, in its order."""
    cause, _, carets = str(error).splitlines()
    start, end = carets.index("^") - 4, re.match(r" *\^+", carets).end() - 4
    before, marked, after, hint = text[:start], text[start:end], text[end:], carets[end + 5 :]
    for choice in re.split(r"; (?!multiply|leave out)|, or ", hint):
        done = False
        for words, do in DOING.items():
            if found := re.search(words, choice) or re.search(words, cause):
                named = "word" in do.__code__.co_varnames
                yield do(before, marked, after, **({"word": found[1]} if named else {}))
                done = True
                break
        if done:
            continue
        found = re.search(WRITTEN + r"(?:\?|$| to | for | or has\()", choice)
        formula = found[1] if found else choice.split(" for ")[0]
        if re.search(r"\w\([^()]*$", before) and re.search(r"\) (of|>=) |^\w+ of", formula):
            # It gives the whole value, whose brackets the carets stand in.
            yield re.sub(r"\w+\([^()]*$", "", before) + formula + after.partition(")")[2]
        elif " of " in formula and before.endswith(f"{formula.split()[0]} "):
            yield f"{before}of {marked}{after}"
        else:
            yield f"{before} {formula} {after}"


def followed(text, dice, choice=0):
    """The task that the hints lead to. Of the first hint it takes this `choice`."""
    for step in range(6):
        text = " ".join(text.split())
        try:
            task = Task(parse_goal(text), parse_dice(dice), 2, "yes")
        except TaskError as error:
            text = list(ways_on(text, error))[0 if step else choice]
        else:
            assert step, "it loads as it was typed"
            return task
    raise AssertionError(f"the hints lead on and on: {text}")


def odds(task):
    several = task.goal.versus or task.form in ("contest", "knockout", "relay", "second", "unique")
    solved = solve_task(task, 2 if several else 1)
    return solved.exact, solved.mean


# What is meant, and then what may be typed for it.
BEGINNERS = {
    "pairs >= 1 and not has(6)": [
        *(f"pairs >= 1 {words}" for words in ("and no six", "and not 6", "without 6", "no sixes")),
        *(f"pairs >= 1 {words}" for words in ("without a six", "but no 6s", "and not a 6")),
        *(f"pairs >= 1 {words}" for words in ("with no 6's", "und keine Sechs", "ohne Sechsen")),
        *("pairs >= 1, no six", "no six and pairs >= 1", "a pair but not a six", "one pair no 6"),
        *("ein Paar, aber keine 6", "has no six and a pair", "No Six And Doubles"),
        *("pairs >= 1 and 0 sixes", "pairs >= 1 (no sixes)", "pairs >= 1 - no sixes"),
    ],
    "count(1, 2) == 0": [
        *("no 1s or 2s", "no ones and no twos", "neither 1 nor 2", "not 1 or 2", "no 1, 2"),
        *("weder 1 noch 2", "keine Einsen oder Zweien", "not has(1) or 2", "not has(1 or 2)"),
    ],
    "(kind >= 3 or straight >= 3) and not has(6)": ["kind >= 3 or straight >= 3 without sixes"],
    "not has(6) and count(5) >= 2": ["no six and two fives", "no 6 and a pair of 5s"],
    "most kind if not has(1)": ["most kind without ones"],
    "fill has(5), not has(6) and sum >= 5": ["fill a five, no six and sum >= 5"],
    "sum - 6 * count(6) >= 10": ["sum without sixes >= 10"],
    "kind == 1": ["no pair", "no pairs", "kein Pasch", "without doubles", "all different"],
    "count(even) == 0": ["no even dice", "all odd", "nur ungerade"],
    "kind >= 3 with wild(1)": [
        *(f"kind >= 3 {words}" for words in ("ones are wild", "1 is wild", "and 1s wild")),
        *(f"kind >= 3 {words}" for words in ("with ones wild", "with wild 1s", "(aces wild)")),
        *(f"kind >= 3 {words}" for words in ("with 1 as a joker", "with jokers", "wild(1)")),
        *(f"kind >= 3 {words}" for words in ("Einsen sind Joker", "with joker(1)", "and wild(1)")),
        *("kind >= 3, ones count as jokers", "ones wild: kind >= 3", "kind >= 3 with wild(ones)"),
        *("1s are wild and kind >= 3", "three of a kind, ones wild", "Drilling mit 1 als Joker"),
        *("kind >= 3 with a joker", "kind >= 3. Ones are wild."),
    ],
    "kind >= 3 with wild(5, 6)": ["kind >= 3 fives and sixes wild", "kind >= 3 with wild(5 or 6)"],
    "kind >= 3 and not has(6) with wild(1)": ["kind >= 3 and no 6 and 1s wild"],
    "kind >= 3 with wild(1) unless has(2)": [
        *("kind >= 3 ones wild unless a two", "kind >= 3 unless has(2), ones are wild"),
        *("kind >= 3 unless has(2) with wild(1)", "kind >= 3 with wild(1) unless 2"),
    ],
    "kind >= 3 with flip(1) and wild(1)": [
        *("kind >= 3 with flip(1) and ones wild", "kind >= 3 with flip(1), wild(1)"),
        "kind >= 3 with flip(1) and wilt(1)",
    ],
    "count(6) >= 2": [
        *("two sixes", "at least 2 6s", "two or more sixes", "roll two sixes", "double six"),
        *("sixes >= 2", "number of 6s at least two", "has(6) >= 2", "count(sixes) >= 2"),
        *("count(6s) => 2", "mindestens zwei Sechsen", "more than one six", "count 6 >= 2"),
        *(
            "count(6) >= 2)",
            "six >= 2",
            "count(6) >= two",
            "(count(6) >= 2",
            "count(6) 2",
            "cuont(6) >= 2",
            "count(6) >= 2!",
        ),
    ],
    "count(6) == 2": ["exactly two sixes", "genau 2 Sechser", "count(6) is 2"],
    "count(6) <= 1": ["at most one six", "no more than one 6", "count(6) =< 1"],
    "count(5, 6) >= 2": ["two 5s or 6s", "count(5 or 6) >= 2", "count(5...6) >= 2"],
    "has(6)": ["a six", "six", "6", "has 6", "has a 6", "count(6)", "has('6')", "eine Sechs"],
    "has(5, 6)": ["a 5 and a 6", "has(5) and 6", "has(5 and 6)", "has(5 6)", "has(5) && has(6)"],
    "has(5) or has(6)": ["has(5) or 6", "has(5 or 6)", "max == 5 or 6", "has(5) || has(6)"],
    "sum > 9 and has(6)": ["sum > 9 and has 6", "sum over 9 with a six", "sum > 9 has(6)"],
    "has(1) then has(2)": ["1 then 2", "eine Eins dann eine Zwei"],
    "sum in (7, 11)": [
        *("sum == 7 or 11", "sum is 7 or 11", "sum in 7, 11", "7 or 11", "sum == (7, 11)"),
        *("sum in [7, 11", "sum = 7, 11"),
    ],
    "sum not in (7, 11)": ["sum != 7 or 11", "sum is not 7 or 11", "!(sum == 7 or 11)"],
    "sum != 7": ["sum is not 7", "sum not 7", "sum <> 7"],
    "sum >= 12": ["sum at least 12", "sum 12 or more", "sum == 12 or more", "total >= 12"],
    "sum in 5..9": ["sum between 5 and 9", "sum >= 5 and <= 9", "sum in 9..5", "sum == (5..9)"],
    "sum % 2 == 0": ["sum is even", "even sum", "even"],
    "max >= 5": ["highest >= 5", "highest die at least 5", "max > 4.5"],
    "min == max == 6": ["all sixes", "three sixes"],
    "straight >= 3": ["three in a row", "a run of 3", "stright >= 3"],
    "min >= 3": ["all dice >= 3", "every die is at least 3", "no die below 3"],
    "has(1, 2, 3)": ["1 2 3", "has 1, 2, 3"],
    "most pairs": ["most doubles"],
    "most count(6)": ["most sixes", "most has(6)"],
}
OTHERS = [
    # What is typed, what is meant, the dice, and which of the hint's choices fits.
    ("pairs >= 2 and no six", "pairs >= 2 and not has(6)", 4, 0),
    ("sum > 5 and not 7", "sum > 5 and sum != 7", 2, 1),
    ("sum > 9 or 2", "sum > 9 or sum == 2", 2, 1),
    ("most sum without sixes", "most sum - 6 * count(6)", 2, 1),
    ("three of a kind and a pair", "groups(3, 2)", 5, 0),
    ("groups 3, 2", "groups(3, 2)", 5, 0),
    ("three sixes in a row", "count(6) >= 3", 3, 1),
    ("three sixes in a row", "has(6) and prev(has(6)) and prev(prev(has(6)))", 1, 0),
    ("zwei Sechsen hintereinander", "prev(has(6)) and has(6)", 2, 0),
    ("more sixes than ones", "count(6) > count(1)", 3, 0),
    ("sum > 9 and no more 1s than 6s", "sum > 9 and count(1) <= count(6)", 3, 0),
    ("weniger Einsen als Sechsen", "count(6) > count(1)", 3, 0),
    ("as many evens as odds", "count(even) == 2", 4, 0),
    ("at least as many swords as skulls", "count(sword) >= count(skull)", NAMED, 0),
    ("two dice show a 6", "count(6) >= 2", 3, 0),
    ("a full house", "groups(3, 2)", 5, 0),
    ("two different pairs", "groups(2, 2)", 4, 0),
    ("kleine Straße", "straight >= 4", 4, 0),
    ("not straight", "straight < 5", 5, 0),
    ("even >= 2", "count(even) >= 2", 3, 1),
    ("has(even)", "count(even) >= 1", 3, 0),
    ("sum(even) >= 2", "count(even) >= 2", 3, 0),
    ("total >= 20", "total(sum) >= 20", 3, 1),
    ("highest >= 11", "highest(2) >= 11", 3, 1),
    ("median >= 4", "die(3) >= 4", 5, 0),
    ("mean(max)", "score max", 3, 0),
    ("most (kind >= 2)", "most if(kind >= 2, 1, 0)", 2, 0),
    ("max(2) >= 11", "highest(2) >= 11", 3, 0),
    ("max(sum) >= 11", "max(sum, 7) >= 11", 3, 0),
    ("sum(5, 6) >= 11", "5 * count(5) + 6 * count(6) >= 11", 3, 0),
    ("kind(3)", "kind >= 3", 3, 1),
    ("straight(3)", "straight >= 3", 3, 0),
    ("sum(max) >= 11", "total(max) >= 11", 3, 0),
    ("sum(min, max) >= 9", "min + max >= 9", 3, 0),
    ("sum / 2 >= 6", "sum // 2 >= 6", 3, 0),
    ("max ^ 2 > 20", "max * max > 20", 3, 0),
    ("3d6 >= 12", "sum >= 12", 3, 0),
    ("2d6 > 7 and has(1)", "sum > 7 and has(1)", 2, 0),
    ("highest sum", "most sum", 2, 0),
    ("evry sum > 8", "every sum > 8", 3, 0),
    ("sum > 9 unles has(1)", "sum > 9 unless has(1)", 3, 0),
    ("sum > 8 every", "every sum > 8", 3, 0),
    ("has(1), has(2)", "fill has(1), has(2)", 3, 0),
    ("has(1), has(2)", "has(1, 2)", 3, 1),
    ("fill has(1), has(2) then has(3)", "fill has(1), has(2), has(3)", 3, 0),
    ("finally fill has(1), has(2)", "fill has(1), has(2)", 3, 0),
    ("score most sum", "score sum", 2, 0),
    ("most kind, sum", "most kind, most sum", 2, 0),
    ("most kind if has(1), most sum", "most kind, most sum if has(1)", 2, 0),
    ("matches >= 2", "versus matches >= 2", 2, 0),
    ("matches >= 2 versus", "versus matches >= 2", 2, 0),
    ("sum > sum of rival", "versus sum > sum of rival", 2, 0),
    ("versus matches of new >= 2", "versus matches >= 2", 2, 0),
    ("fill has(1) of new, has(2)", "fill has(1), has(2)", 3, 0),
    ("call x in 1..6 has(x)", "call x in 1..6: has(x)", 2, 0),
    ("call max in 1..6: has(max)", "call x in 1..6: has(x)", 2, 0),
    ("call x in 1..6: relay has(6)", "relay has(6)", 2, 0),
    ("odd", "sum % 2 == 1", 2, 0),
    ("versus opponent call x in 1..6: has(x)", "versus call x in 1..6: has(x)", 2, 0),
    ("count(red 6) >= 1", "count(6) of red >= 1", COLOURED, 0),
    ("has(6 red, 5 red)", "has(5, 6) of red", COLOURED, 0),
    ("has(6, red)", "has(6) of red", COLOURED, 0),
    ("sum(red) > 7", "sum of red > 7", COLOURED, 0),
    ("sum red > 7", "sum of red > 7", COLOURED, 0),
    ("red > 7", "sum of red > 7", COLOURED, 1),
    ("highest(red) > 4", "max of red > 4", COLOURED, 0),
    ("has(5) of red or 6", "count(5, 6) of red >= 1", COLOURED, 0),
    ("three swords and no skulls", "count(sword) >= 3 and not has(skull)", NAMED, 0),
    ("a shield without a skull", "has(shield) and not has(skull)", NAMED, 0),
    ("swords >= 3", "count(sword) >= 3", NAMED, 0),
    ("has(sword shield)", "has(sword, shield)", NAMED, 0),
    ("has(sword+shield)", "has(sword, shield)", NAMED, 0),
    ("has(3 sword)", "count(sword) >= 3", NAMED, 0),
    ("kind >= 3 skulls are wild", "kind >= 3 with wild(skull)", "3d{axe,bow,skull}", 0),
    ("kind >= 3, jokers wild", "kind >= 3 with wild(joker)", "3d{axe,bow,joker}", 0),
]


# These must end at this very goal, on five dice.
AT_THE_TABLE = {
    "versus sum > sum of rival": [
        *("sum > opponent", "sum of opponent", "versus sum > rival", "beat the opponent"),
        *("sum > sum of opponent", "sum > the opponent's sum", "sum > sum(rival)", "sum of rival"),
        *("roll higher than your opponent", "sum beats opponent", "vs sum > opponent"),
        *("Summe > Gegner", "schlage den Gegner", "den Gegner schlagen", "höher als der Gegner"),
        *("sum > Summe des Gegners", "sum > sum of gegner", "vs sum > sum of rival"),
        *("sum > opponent wins", "beat the opponent's roll", "sum > opponent sum"),
    ],
    "versus count(6) > count(6) of rival": ["more sixes than rival", "mehr Sechsen als der Gegner"],
    "versus poker > poker of rival": ["a better hand than the opponent", "poker hand > opponent"],
    "most kind if has(6)": ["most kind and has(6)"],
    "versus max > max of rival": ["max > opponent", "beat the opponent's max"],
    "versus sum < sum of rival": ["lower than the opponent", "niedriger als der Gegner"],
    "versus sum of rival < sum": ["opponent < sum"],
    "versus sum + 2 >= sum of rival": ["sum + 2 >= opponent"],
    "versus has(1) and count(6) >= count(6) of rival": ["has(1) and count(6) >= opponent"],
    "most sum": ["most sum wins", "highest roll wins", "die höchste Summe gewinnt", "most wins"],
    "least sum": ["lowest sum wins", "niedrigste Summe"],
    "most count(6)": ["most sixes wins", "die meisten Sechsen gewinnt"],
    "most count(6), most sum": [
        f"most count(6){link} most sum" for link in (" and", " then", ", then", " und dann")
    ],
    "most kind, least sum, most max": ["most kind and lowest sum then most max"],
    "most unique sum": ["most sum unique", "unique most sum", "höchste einmalige Summe gewinnt"],
    "second most sum": ["second highest sum", "2nd most sum", "zweithöchste Summe"],
    "most poker": ["best poker hand", "best hand wins", "bestes Pokerblatt", "most poker hand"],
    "poker == 0": ["poker is nothing"],
    "poker >= 1": ["poker >= pair", "a pair or better", "poker >= ein Paar"],
    "poker >= 2": ["poker >= two pairs", "two pair or better", "poker >= zwei Paare"],
    "poker >= 3": ["poker >= three of a kind", "Drilling oder besser"],
    "poker >= 4": ["poker >= a straight", "straight or better", "poker >= große Straße"],
    "poker >= 5": [
        *("poker >= full house", "full house or better", "poker >= groups(3, 2)"),
        *("at least a full house", "Full House oder besser", "poker at least full house"),
    ],
    "poker > 5": ["better than a full house", "poker > full house"],
    "poker <= 6": ["poker <= four of a kind", "Vierling oder schlechter"],
    "poker == 7": ["poker == five of a kind", "poker == Kniffel"],
    "knockout relay has(1)": [
        *("knockout has(1)", "first to roll a 1 loses", "whoever rolls a one is out"),
        *("wer zuerst eine 1 würfelt, verliert", "Wer eine Eins wirft, scheidet aus"),
        *("hot potato has(1)", "relay knockout has(1)"),
    ],
    "knockout relay sum == 7": ["knockout sum == 7", "first to roll sum == 7 loses"],
    "has(6)": ["first to roll a 6 wins", "has(6) wins", "has(6) of dice"],
    "kind >= 3 and not has(6) with wild(1)": [
        f"kind >= 3 with wild(1){rest}" for rest in (" and not has(6)", " but no six", ", no 6")
    ],
    "(kind >= 3 or has(2)) and sum > 9 with wild(1) and flip(1) unless has(3)": [
        "kind >= 3 or has(2) with wild(1) and sum > 9 and flip(1) unless has(3)"
    ],
    "most kind if not has(6) with wild(1)": ["most kind with wild(1) and not has(6)"],
    "most kind, most sum with wild(1)": ["most kind with wild(1), most sum"],
    "second most kind": ["finally second most kind", "second most unique kind"],
    "knockout most sum": ["call x in 1..6: knockout most sum"],
}


@pytest.mark.parametrize(
    ("typed", "meant"), [(each, meant) for meant, typed in AT_THE_TABLE.items() for each in typed]
)
def test_the_hints_lead_to_the_goal_for_a_duel_or_the_table(typed, meant):
    for _ in range(4):
        try:
            check_faces(parse_goal(typed), parse_dice(5))
        except TaskError as error:
            typed = " ".join(next(ways_on(typed, error)).split())
    assert typed == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("third most sum", "a goal cannot say this"),
        ("dritthöchste Summe", "a goal cannot say this"),
        ("lowest sum loses", "who wins, not who loses"),
        ("has(1) loses", "docs/table-cards.md"),
        ("poker >= flush", "the only poker ranks are"),
        ("small straight or better", "the only poker ranks are"),
        ("poker in (pair, full house)", "the only poker ranks are"),
        ("sum of even > 3", "takes a colour that the dice have"),
        ("first to 100 wins", "docs/table-cards.md"),
        ("same as the opponent", "versus sum > sum of rival"),
        ("versus matches > rival", "versus sum > sum of rival"),
        ("count(rival) > 1", "versus sum > sum of rival"),
        ("most sum of opponent", "versus sum > sum of rival"),
        *((goal, '"balance goals" lists') for goal in ("sum > better", "poker better", "unique")),
        *((goal, '"balance goals" lists') for goal in ("most sum please", "sum(winner) > 3")),
    ],
)
def test_without_a_sure_hint_no_face_or_colour_is_made_up(typed, said):
    with pytest.raises(TaskError, match=re.escape(said)) as refused:
        check_faces(parse_goal(typed), parse_dice(5))
    assert not re.search("colour,|face,", str(refused.value))


@pytest.mark.parametrize(
    ("typed", "meant", "dice", "choice"),
    [*((each, meant, 3, 0) for meant, typed in BEGINNERS.items() for each in typed), *OTHERS],
)
def test_the_hints_lead_to_what_was_meant(typed, meant, dice, choice):
    reached = followed(typed, dice, choice)
    wanted = Task(parse_goal(meant), parse_dice(dice), 2, "yes")
    assert reached.goal.text == meant or odds(reached) == odds(wanted), reached.goal.text


# These hints state a rule or show an example, and leave the rest to the designer.
@pytest.mark.parametrize(
    ("typed", "hint", "mended"),
    [
        ("second sum", "second most sum", "{}"),
        ("knockout sum", "knockout most sum", "{}"),
        ("knockout relay has(1) then has(2)", "knockout relay sum == 7", "{}"),
        ("call x: has(x)", "call x in 1..6: has(x)", "{}"),
        ("call x in (1, max + 1): has(x)", "(1, 6)", "call x in {}: has(x)"),
        ("opponent has(6)", "opponent call x in", "{} 1..6: has(x)"),
        ("sum of 3 > 4", "sum of red", "{} > 4"),
        ("sum of rde > 7", "red", "sum of {} > 7"),
        ("sum of highest(2) > 9", "highest(2) of red", "{} > 9"),
        ("distinct(max) > 1", "distinct of red", "{} > 1"),
        ("roll of red > 1", "sum of red >= 9", "{}"),
        ("prev(sum) of new > 9", "prev(sum of new)", "{} > 9"),
        ("seen of new > 2", "distinct of new", "{} > 2"),
        ("(sum of red) of new > 4", "give each value its own", "sum of red > 4"),
        ("kind >= 4 and flip(1)", "kind >= 4 with flip(1)", "{}"),
        ("kind > 2 with sum", "wild(1)", "kind > 2 with {}"),
        ("kind > 2 with flip(-1)", "flip(1)", "kind > 2 with {}"),
        ("kind > 2 with flip(1) and flip(2)", "give it once", "kind > 2 with flip(2)"),
        ("seen > 2 with flip(1)", "judge the current throw only", "distinct > 2 with flip(1)"),
        ("count() > 1", "count(6)", "{} > 1"),
        ("highest(1, 2) > 9", "highest(2)", "{} > 9"),
        ("has(1..3)", "count(1..3)", "{} >= 1"),
        ("if(has(1), 2) > 9", "if(kind >= 2, 2 * sum, sum)", "{} > 9"),
        ("if has(1) 2 else 3 > 2", "if(condition, value, other value)", "if(has(1), 2, 3) > 2"),
        ("every has(1) then has(2)", '"then" joins plain conditions', "has(1) then has(2)"),
        ("score kind, most sum", "a score is one value", "score kind"),
        ("second most sum unless has(1)", "leave it out", "second most sum"),
        ("versus most sum", "versus", "versus sum > sum of rival"),
        ("unique sum", "most unique sum", "{}"),
        (
            "most kind unless has(1), most sum",
            "after the last",
            "most kind, most sum unless has(1)",
        ),
        (
            "most sum, most max, most min, most kind, most pairs",
            "leave it out",
            "most sum, most max",
        ),
        ("call x in 1..6: most unique count(x)", "takes no call", "most unique count(6)"),
        ("most unique kind, most sum", "takes no tie-breaker", "most unique kind"),
        ("second most sum if has(1)", 'takes no "if"', "second most sum"),
        ("knockout relay has(1) with flip(1)", "takes no power", "knockout relay has(1)"),
        ("knockout most sum unless has(1)", "leave it out", "knockout most sum"),
        ("score least sum if has(1)", "leave it out", "score least sum"),
        ("knockout most total(sum)", "judge the current throw only", "knockout most sum"),
        ("most unique prev(sum)", "judge the current throw only", "most unique sum"),
        ("fill seen > 2, has(1)", "judge the current throw only", "fill distinct > 2, has(1)"),
        ("call x in 1..999: has(x)", "list fewer", "call x in 1..6: has(x)"),
        ("highest(max) > 9", "highest(2)", "{} > 9"),
        ("highest(best) > 9", "highest(2)", "{} > 9"),
        ("kind > 2 with wild(red)", "name a face", "kind > 2 with wild(1)"),
        ("sum in 7..", "a value such as sum goes here", "sum in 7..9"),
        ("kind > 2 and stuck(1)", "keeping rules go in keep", "kind > 2"),
    ],
)
def test_a_rule_or_example_leads_to_a_goal_that_loads(typed, hint, mended):
    with pytest.raises(TaskError, match=re.escape(hint)):
        check_faces(parse_goal(typed), parse_dice(COLOURED))
    check_faces(parse_goal(mended.format(hint)), parse_dice(COLOURED))


@pytest.mark.parametrize(
    "goal",
    [
        "count(six, no, joker) >= 2 and has(wild) and",
        "call ones in (1, 2): has(ones + 1) with wild(ones) unless",
        "sum of pair > 3 or not 6 > max or sum in (7, 11) or if(max == 5, 1, 2) >",
    ],
)
def test_a_formula_is_not_taken_for_plain_words(goal):
    with pytest.raises(TaskError, match="ends too soon"):
        parse_goal(goal)


@pytest.mark.parametrize(
    ("typed", "dice", "hint", "mended"),
    [
        ("max > 3", NAMED, "count(sword)", "{} > 1"),
        ("has(red skull)", "3d{axe,skull} red", "has(skull) of red", "{}"),
        ("roll of new > 1", 3, "sum of new >= 9", "{}"),
        ("kind of skull > 1", NAMED, "count(skull)", "{} > 1"),
        ("call x in (sword, skull): x > 1", NAMED, "count(x)", "call x in (sword, skull): {} > 1"),
        ("kind > 2 with wild(skull)", NAMED, 'leave out the "with"', "kind > 2"),
        ("kind > 2 with flip(1)", "3d{1,3,5}", "change(1)", "kind > 2 with {}"),
    ],
)
def test_a_hint_about_the_dice_leads_to_a_goal_that_fits_them(typed, dice, hint, mended):
    with pytest.raises(TaskError, match=re.escape(hint)):
        check_faces(parse_goal(typed), parse_dice(dice))
    check_faces(parse_goal(mended.format(hint)), parse_dice(dice))


def test_a_colour_that_a_hint_adds_to_the_dice_is_accepted():
    goal = parse_goal("sum of green > 7")
    with pytest.raises(TaskError, match=re.escape("like 2d6 green + 1d6")):
        check_faces(goal, parse_dice(3))
    check_faces(goal, parse_dice("2d6 green + 1d6"))
