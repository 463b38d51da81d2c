"""The result of `goals`: the goal language in two screens."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from balance.goals.words import WORDS
from balance.text.language import N_, say
from balance.text.phrase import Text, phrase

THROW = (1, 3, 3, 4, 6)

# Each with what it gives on THROW.
VALUES = tuple(row for word in WORDS.values() if not word.is_condition for row in word.crib)
# All true of THROW.
CONDITIONS = (
    ("sum >= 9", N_("also == != < <= >, and + - * // % abs()")),
    ("sum in (7, 17) and max in 5..6", N_("a list, a range; join with and, or, not")),
    *(row[::2] for word in WORDS.values() if word.is_condition for row in word.crib),
    ("(max == 6) + (min == 2) == 1", N_("in a calculation, true is 1 and false 0")),
    ("if(kind >= 2, sum, 0) == 17", N_("the sum if there is a pair, otherwise 0")),
)
# These and the goals can be both won and lost with 2 dice and 3 rolls.
HISTORY = (
    ("sum > prev(sum)", N_("the throw before; first(sum) is the first")),
    ("total(sum) >= 25", N_("all throws so far, added up")),
    ("total(has(6)) >= 2", N_("how many throws met a condition")),
    ("seen >= 5 and roll <= 3", N_("different faces so far; this roll's number")),
    ("sum >= 9 and has(6) of new", N_("only the dice that this roll threw")),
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
    ("most count(6), least sum", N_("in a tie, the second value decides")),
    ("relay total(sum) > 21", N_("one throw each in turn, on a shared total")),
    ("knockout most sum", N_("one roll a round; the lowest drops out")),
    ("knockout relay sum == 7", N_("one throw each in turn; a 7 drops out")),
    ("most unique sum", N_("equal scores cancel; also second most sum")),
)
VERSUS = (
    ("versus sum > sum of rival", N_("any value or condition, on that throw")),
    ("versus matches == 2", N_("how many dice copy a rival die")),
    ("versus ahead > behind", N_("pairs won and lost, highest against highest")),
)
# These are for one player, with the dice COLOURED and 3 rolls.
COLOURED = "2d6 red + 1d6 white"
COLOURS = (
    ("sum of white > sum of red", N_("any value or condition, on one colour")),
    ("max(sum of red, min) >= 9", N_("the greatest of several values; also min")),
)
POWERS = (
    ("kind >= 3 with wild(1)", N_("read each 1 as any face")),
    ("kind >= 3 with change(1)", N_("read one die as any face")),
    ("kind >= 3 with flip(1)", N_("turn one die over")),
    ("kind >= 3 with nudge(2)", N_("move 2 pips in all; join powers with and")),
)
MORE_GOALS = (
    ("fill has(6), sum >= 8", N_("place dice on one line a roll")),
    ("fill several has(6) then has(5)", N_("any number a roll; then: in this order")),
    ("score count(6) if has(6)", N_("play for the mean; also score least")),
    ("opponent call x in 1..6: has(x)", N_("an opponent picks x")),
)
KEEPING = (
    ("lock, at least 1", N_("set a die aside before each later roll")),
    ("yes, reroll 2", N_("at most 2 dice a roll; or reroll 2 in all")),
    ("yes, only(5, 6)", N_("only 5s and 6s may be set aside")),
    ("yes, stuck(1)", N_("a 1 is never rolled again")),
    ("no, drop(1)", N_("a 1 leaves after the throw is judged")),
    ("no, lose 1", N_("give up a die after each miss")),
    ("yes, opponent", N_("an opponent picks the dice to roll")),
)
SECTIONS = (
    (phrase("Conditions, all true of that throw"), CONDITIONS),
    (phrase("Looking back"), HISTORY),
    (phrase("Goals (with several players, a race)"), GOALS),
    (phrase("Other goals for several players"), TABLE_GOALS),
    (phrase("Duels against one throw of the opponent"), VERSUS),
    (phrase("Colours, for the dice {dice}", dice=COLOURED), COLOURS),
    (phrase("Powers, once on every throw"), POWERS),
    (phrase("Lines, scores and opponents"), MORE_GOALS),
    (phrase("Keeping rules, written in keep"), KEEPING),
)


@dataclass(frozen=True)
class Crib:
    """Examples of the goal language with their meanings. `str` lays them out in columns."""

    values: Sequence[tuple[str, object, str]] = VALUES
    sections: Sequence[tuple[Text, Sequence[tuple[str, ...]]]] = SECTIONS

    def __str__(self) -> str:
        cells = [
            f"  {value:<12}{gives:>4}  {say(means):<19}" for value, gives, means in self.values
        ]
        lines = [say("Values, for the throw {throw}", throw=" ".join(map(str, THROW)))]
        pairs = zip_longest(cells[::2], cells[1::2], fillvalue="")
        lines += [(left + right).rstrip() for left, right in pairs]
        for title, rows in self.sections:
            lines += ["", str(title), *(f"  {example:<31} {say(means)}" for example, means in rows)]
        lines += [
            "",
            say(
                "Dice: 5, 5d6, 2d6+1d8, 3d{{1,1,2,4}}, 4d{{sword,skull,coin}}   Keep: no, yes, lock"
            ),
            say("More dice: 4dF, d%, 3d6! (a 6 adds a die), 3 attack + 2 defence"),
            say("Several symbols on a face: 4d{{sword, 2 sword, sword+shield, blank}}"),
            say("Rolls: a number, unlimited                                 Players: 1, 2, all"),
            say('Try one: balance try "kind >= 4" --dice 5 --rolls 3 --keep yes'),
        ]
        return "\n".join(lines) + "\n"
