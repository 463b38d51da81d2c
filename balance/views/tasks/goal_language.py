"""The goal language on one screen."""

from itertools import zip_longest

from balance.goals.words import WORDS
from balance.text.language import N_, say

THROW = (1, 3, 3, 4, 6)

# Each with what it gives on THROW.
VALUES = tuple(row for word in WORDS.values() if not word.is_condition for row in word.crib)
# All true of THROW.
CONDITIONS = (
    ("sum >= 9", N_("also == != < <= >, and + - * // % abs()")),
    ("sum in (7, 17) and max in 5..6", N_("a list, a range; join with and, or, not")),
    *(row[::2] for word in WORDS.values() if word.is_condition for row in word.crib),
)
# These and the goals can be both won and lost with 2 dice and 3 rolls.
HISTORY = (
    ("sum > prev(sum)", N_("the throw before; first(sum) is the first")),
    ("total(sum) >= 25", N_("all throws so far, added up")),
    ("total(has(6)) >= 2", N_("how many throws met a condition")),
    ("seen >= 5 and roll <= 3", N_("different faces so far; this roll's number")),
)
GOALS = (
    ("kind >= 2", N_("won by the first throw that meets it")),
    ("has(1) then has(2)", N_("one, and in a later throw the other")),
    ("every not has(1)", N_("make all rolls; none may break it")),
    ("finally total(sum) <= 18", N_("make all rolls; judged on the last")),
    ("sum >= 10 unless has(4)", N_("a 4 loses at once, whatever else shows")),
    ("call x in 1..6: count(x) >= 2", N_("pick x before the first roll")),
    ("call each x in 1..6: has(x)", N_("pick x before each roll")),
)
TABLE_GOALS = (
    ("most sum if kind >= 2", N_('contest: best score wins; "if" is optional')),
    ("finally least total(sum)", N_("contest in which nobody may stop early")),
    ("relay total(sum) > 21", N_("one throw each in turn, on a shared total")),
)


def crib() -> str:
    throw = " ".join(map(str, THROW))
    cells = [f"  {value:<12}{gives:>4}  {say(meaning):<19}" for value, gives, meaning in VALUES]
    lines = [say("Values, for the throw {throw}", throw=throw)]
    lines += [
        (left + right).rstrip()
        for left, right in zip_longest(cells[::2], cells[1::2], fillvalue="")
    ]
    for title, rows in (
        (say("Conditions, all true of that throw"), CONDITIONS),
        (say("Looking back"), HISTORY),
        (say("Goals (with several players, a race)"), GOALS),
        (say("Other goals for several players"), TABLE_GOALS),
    ):
        lines += ["", title, *(f"  {example:<32}{say(meaning)}" for example, meaning in rows)]
    lines += [
        "",
        say("Dice: 5, 5d6, 2d6+1d8, 3d{{1,1,2,4}}, 4d{{sword,skull,coin}}   Keep: no, yes, lock"),
        say("Rolls: a number, unlimited                                 Players: 1, 2, all"),
        say('Try one: balance try "kind >= 4" --dice 5 --rolls 3 --keep yes'),
    ]
    return "\n".join(lines) + "\n"
