"""The patterns from which cards are invented: a goal and its text, with numbers to be drawn."""

import re
from dataclasses import dataclass

from balance.dice.dice import Dice
from balance.odds.task import Players
from balance.text.language import N_

# Who can play the kinds that are not for one player. Between two, a knock-out is a contest.
_SHARED: dict[str, tuple[Players, ...]] = {
    "contest": (2, "all"),
    "tie-breaker": (2, "all"),
    "placing": (2, "all"),
    "relay": (2, "all"),
    "versus": (2,),
    "runner-up": ("all",),
    "knockout": ("all",),
}


@dataclass(frozen=True)
class Pattern:
    """A kind of card: a goal and its text, with names in braces that `draw_numbers` fills.

    Ranges include both ends.
    """

    kind: str
    goal: str
    text: str
    dice: tuple[int, int] = (2, 6)
    rolls: tuple[int, int] | None = (1, 4)  # None is unlimited
    keeps: bool = True  # whether dice may be set aside
    keeping: str = ""  # its own keep field, if a rule is the point of it
    races: bool = False  # whether several can race for it

    def suits(self, players: Players) -> bool:
        """Whether so many players can roll for it."""
        if self.kind in _SHARED:
            return players in _SHARED[self.kind]
        return players == 1 or self.races

    def takes(self, dice: Dice) -> bool:
        """Whether it can be played with these dice. More than its own range are fine."""
        adds = "sum" in self.goal or "even" in self.goal
        # Where a face has several symbols, the texts that count dice would be wrong.
        counts = re.search(r"count\(|has\([^)]*,", self.goal)
        if counts and dice.several_symbols != (self.kind == "symbols"):
            return False
        return dice.count >= self.dice[0] and not (adds and dice.names)

    def kind_for(self, players: Players) -> str:
        """Its kind, or "race" when several race for it."""
        return "race" if self.races and players != 1 else self.kind


PATTERNS = (
    Pattern("alike", "kind >= {n}", N_("Get at least {n} matching dice."), races=True),
    Pattern(
        "alike",
        "pairs >= {pairs}",
        N_("Get {pairs} pairs. Four matching dice count as two."),
        dice=(4, 8),
        races=True,
    ),
    Pattern(
        "alike",
        "groups({group}, 2)",
        N_("Get {group} matching dice and a different pair."),
        dice=(5, 7),
    ),
    Pattern("alike", "distinct == {count}", N_("No two dice may match."), dice=(3, 6), races=True),
    Pattern(
        "faces", "has({face})", N_("At least one die must show {face}."), dice=(1, 3), races=True
    ),
    Pattern(
        "faces", "max >= {middle}", N_("At least one die must show {middle} or more."), dice=(1, 2)
    ),
    Pattern(
        "faces", "count({face}) >= {n}", N_("At least {n} dice must each show {face}."), races=True
    ),
    Pattern(
        "faces",
        "has({one}, {two})",
        N_("Make one die show {one} and another {two}."),
        dice=(2, 5),
        races=True,
    ),
    Pattern(
        "faces",
        "count({face}) == {few}",
        N_("Exactly {few} dice must each show {face}."),
        dice=(4, 8),
    ),
    Pattern(
        "faces", "count(even) == {count}", N_("Make every die show an even number."), races=True
    ),
    Pattern("faces", "min >= {middle}", N_("Make every die show {middle} or more."), races=True),
    Pattern("run", "straight >= {run}", N_("Get {run} numbers in a row."), dice=(3, 6), races=True),
    Pattern(
        "run",
        "max - min <= {near}",
        N_("Your highest and lowest die may differ by {near} at most."),
        dice=(3, 6),
    ),
    Pattern("sum", "sum >= {high}", N_("Make your dice add up to {high} or more."), races=True),
    Pattern("sum", "sum <= {low}", N_("Make your dice add up to {low} or less."), races=True),
    Pattern(
        "sum",
        "sum == {exact}",
        N_("Make your dice add up to exactly {exact}."),
        dice=(2, 4),
        races=True,
    ),
    Pattern(
        "sum",
        "can_sum({pair}, 2)",
        N_("Get two dice that add up to exactly {pair}."),
        dice=(3, 5),
        races=True,
    ),
    Pattern(
        "sum",
        "highest(2) >= {top_pair}",
        N_("Make your two highest dice add up to {top_pair} or more."),
        dice=(3, 5),
    ),
    Pattern(
        "stages",
        "has({one}) then has({two})",
        N_("First a die must show {one}. In a later roll, a die must show {two}."),
        dice=(1, 4),
        rolls=(2, 5),
        keeps=False,
    ),
    Pattern(
        "stages",
        "sum <= {low} then sum >= {high}",
        N_(
            "First make your dice add up to {low} or less. Then pick them all up and make "
            "{high} or more."
        ),
        dice=(2, 3),
        rolls=(2, 5),
    ),
    Pattern(
        "stages",
        "kind >= 2 then straight >= {run}",
        N_("First get a pair. Then pick up all the dice and get {run} numbers in a row."),
        dice=(3, 5),
        rolls=(2, 5),
    ),
    Pattern(
        "risk",
        "count({top}) >= {few} unless has({bottom})",
        N_("At least {few} dice must each show {top}. Any {bottom} loses at once."),
        dice=(2, 4),
        rolls=(2, 4),
    ),
    Pattern(
        "risk",
        "sum >= {high} unless kind >= 2",
        N_("Make your dice add up to {high} or more. Any pair loses at once."),
        dice=(2, 3),
        rolls=(2, 4),
    ),
    Pattern(
        "risk",
        "sum == {exact} unless sum == {rival}",
        N_("Make your dice add up to {exact}. If they add up to {rival}, you lose at once."),
        dice=(2, 3),
        rolls=None,
        keeps=False,
    ),
    Pattern(
        "risk",
        "kind >= {n} unless has({bottom})",
        N_("Get at least {n} matching dice. Any {bottom} loses at once."),
        dice=(2, 4),
        rolls=(2, 4),
    ),
    Pattern(
        "every",
        "every sum >= {low}",
        N_("Make all your rolls. Each must add up to {low} or more."),
        dice=(2, 4),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "every",
        "every kind >= 2",
        N_("Make all your rolls. Each must show a pair."),
        dice=(3, 5),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "every",
        "every has({face})",
        N_("Make all your rolls. In each, at least one die must show {face}."),
        dice=(3, 8),
        rolls=(2, 3),
        keeps=False,
    ),
    Pattern(
        "every",
        "every sum > prev(sum)",
        N_("Make all your rolls. Each must add up to more than the one before."),
        dice=(2, 3),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "total",
        "finally total(sum) >= {total}",
        N_("Make all your rolls and add them all up. You need {total} or more."),
        dice=(1, 3),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "total",
        "total(sum) >= {round} unless has({bottom})",
        N_("Add up your rolls until you have {round} or more. Any {bottom} loses at once."),
        dice=(1, 3),
        rolls=None,
        keeps=False,
    ),
    Pattern(
        "total",
        "total(count({face})) >= {several}",
        N_("Count each {face} in all your rolls. You need {several} or more."),
        dice=(2, 6),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "memory",
        "sum == prev(sum)",
        N_("Roll the same sum twice in a row."),
        dice=(2, 3),
        rolls=(3, 6),
        keeps=False,
    ),
    Pattern(
        "memory",
        "sum >= first(sum) + {step}",
        N_("Add up your first roll. Beat it by {step} or more in a later roll."),
        dice=(2, 3),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "memory",
        "seen == {sides}",
        N_("Collect all {sides} faces. Whatever shows in any of your rolls counts."),
        dice=(2, 5),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "call",
        "call x in {bottom}..{top}: count(x) >= {n}",
        N_("Name a number before you start. Get it on at least {n} dice."),
        dice=(3, 6),
    ),
    Pattern(
        "call",
        "call each x in (0, 1): every sum % 2 == x",
        N_("Before each roll, say if its sum will be odd or even. Be right every time."),
        dice=(2, 2),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "call",
        "opponent call x in {calls}: can_sum(x, 2)",
        N_(
            "An opponent names a number from {first_call} to {last_call}. Get two dice that "
            "add up to it."
        ),
        dice=(3, 5),
        rolls=(1, 3),
    ),
    Pattern(
        "power",
        "kind >= {most} with wild({bottom})",
        N_("Get at least {most} matching dice. Each {bottom} is wild."),
        dice=(3, 6),
        rolls=(1, 3),
    ),
    Pattern(
        "power",
        "straight >= {run} with nudge(1)",
        N_("Get {run} numbers in a row. You may count one die as 1 higher or lower."),
        dice=(3, 6),
        rolls=(1, 3),
    ),
    Pattern(
        "power",
        "sum >= {high} with flip(1)",
        N_("Make your dice add up to {high} or more. You may turn one die upside down."),
        dice=(2, 5),
        rolls=(1, 2),
    ),
    Pattern(
        "lines",
        "fill has({face}, {face}), sum == {pair}",
        N_(
            "Fill two lines, one a roll at most: a pair showing {face}, and dice that add up "
            "to {pair}. Dice on a line stay there."
        ),
        dice=(4, 5),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "lines",
        "fill kind >= {few}, straight >= 3",
        N_(
            "Fill two lines, one a roll at most: {few} matching dice, and 3 numbers in a "
            "row. Dice on a line stay there."
        ),
        dice=(5, 6),
        rolls=(2, 4),
        keeps=False,
    ),
    Pattern(
        "rule",
        "sum >= {high}",
        N_("Make your dice add up to {high} or more."),
        dice=(3, 5),
        rolls=(2, 3),
        keeping="yes, stuck({bottom})",
    ),
    Pattern(
        "rule",
        "kind >= {most}",
        N_("Get at least {most} matching dice."),
        dice=(4, 6),
        rolls=(2, 4),
        keeping="yes, reroll 2",
    ),
    Pattern(
        "rule",
        "straight >= {run}",
        N_("Get {run} numbers in a row."),
        dice=(4, 5),
        rolls=(2, 4),
        keeping="yes, reroll 1",
    ),
    Pattern(
        "rule",
        "count({face}) >= {few}",
        N_("At least {few} dice must each show {face}."),
        dice=(4, 6),
        rolls=(2, 3),
        keeping="no, lose 1",
    ),
    Pattern(
        "colours",
        "sum of {colour} >= sum of {other_colour} + {step}",
        N_("Add up each colour: {colour} must beat {other_colour} by {step} or more."),
    ),
    Pattern(
        "symbols",
        "count({face}) >= {several}",
        N_("Get the symbol {face} at least {several} times."),
        races=True,
    ),
    Pattern(
        "score",
        "score count({face}) if count({face}) >= 2",
        N_("At least 2 dice must each show {face}. Stop when you like, and take a chip for each."),
        dice=(3, 5),
        rolls=(2, 3),
    ),
    Pattern(
        "score",
        "score kind if kind >= 3",
        N_("Get at least 3 matching dice. Stop when you like, and take a chip for each of them."),
        dice=(4, 5),
        rolls=(2, 3),
    ),
    Pattern("contest", "most sum", N_("The highest sum wins."), dice=(2, 4), rolls=(1, 3)),
    Pattern(
        "contest",
        "least max - min",
        N_("The smallest gap between highest and lowest die wins."),
        dice=(2, 4),
        rolls=(1, 2),
    ),
    Pattern(
        "contest",
        "most count({face}) if has({face})",
        N_("The most dice showing {face} win. It takes at least one."),
        dice=(1, 6),
        rolls=(1, 3),
    ),
    Pattern(
        "contest",
        "most kind if kind >= {few}",
        N_("The most matching dice win. It takes at least {few}."),
        dice=(3, 6),
        rolls=(1, 3),
    ),
    Pattern(
        "contest",
        "most sum if kind >= 2",
        N_("Only a roll with a pair scores. The highest sum wins."),
        dice=(2, 4),
        rolls=(1, 3),
    ),
    Pattern(
        "contest",
        "most sum unless has({bottom})",
        N_("The highest sum wins. Any {bottom} puts you out."),
        dice=(2, 5),
        rolls=(1, 3),
        keeps=False,
    ),
    Pattern(
        "contest",
        "most sum if sum <= {exact}",
        N_("The highest sum wins, but more than {exact} does not score."),
        dice=(2, 4),
        rolls=(1, 3),
    ),
    Pattern(
        "contest",
        "most straight if straight >= 3",
        N_("The most numbers in a row win. It takes at least 3."),
        dice=(4, 6),
        rolls=(1, 2),
    ),
    Pattern(
        "contest",
        "most poker",
        N_(
            "The best kind of poker hand wins, whatever its numbers. "
            "From low to high: pair, two pairs, triple, "
            "run of 5, full house, 4 alike, 5 alike."
        ),
        dice=(5, 5),
        rolls=(1, 3),
    ),
    Pattern(
        "tie-breaker",
        "most kind, most sum",
        N_("The most matching dice win. If that is level, the higher sum wins."),
        dice=(2, 4),
        rolls=(1, 2),
    ),
    Pattern(
        "tie-breaker",
        "most count({top}), least sum",
        N_("The most dice showing {top} win. If that is level, the lower sum wins."),
        dice=(2, 4),
        rolls=(1, 2),
    ),
    Pattern(
        "versus",
        "versus matches >= {n}",
        N_("Get a throw that copies at least {n} of their dice."),
        dice=(2, 4),
        rolls=(1, 3),
    ),
    Pattern(
        "versus",
        "versus ahead > behind",
        N_("Line up both throws from high to low, and win more pairs than you lose."),
        dice=(2, 3),
        rolls=(1, 2),
    ),
    Pattern(
        "versus",
        "versus ahead == {count}",
        N_("Line up both throws from high to low. Your die must be higher in every pair."),
        dice=(2, 3),
        rolls=(1, 3),
    ),
    Pattern(
        "versus",
        "versus sum == sum of rival",
        N_("Make exactly the same sum."),
        dice=(2, 3),
        rolls=(1, 4),
    ),
    Pattern(
        "versus",
        "versus sum >= sum of rival + {step}",
        N_("Beat their sum by {step} or more."),
        dice=(2, 3),
        rolls=(1, 3),
    ),
    Pattern(
        "placing",
        "most unique sum",
        N_("Equal sums cancel each other. The highest that is left wins, if there is one."),
        dice=(1, 2),
        rolls=(1, 1),
        keeps=False,
    ),
    Pattern(
        "placing",
        "least unique max",
        N_(
            "Only your highest die counts. Equal ones cancel each other, and the "
            "lowest that is left wins."
        ),
        dice=(2, 3),
        rolls=(1, 1),
        keeps=False,
    ),
    Pattern(
        "runner-up",
        "second most sum",
        N_("The second highest sum wins."),
        dice=(1, 3),
        rolls=(1, 1),
        keeps=False,
    ),
    Pattern(
        "relay",
        "relay total(sum) >= {round}",
        N_("Add every roll to one shared total. Whoever takes it to {round} or more wins."),
        dice=(1, 2),
        rolls=None,
        keeps=False,
    ),
    Pattern(
        "relay",
        "relay sum == {exact} unless sum == {rival}",
        N_("The first sum of {exact} wins. After a sum of {rival}, nobody wins."),
        dice=(2, 3),
        rolls=None,
        keeps=False,
    ),
    Pattern(
        "relay",
        "relay kind >= {n}",
        N_("The first to roll {n} matching dice wins."),
        dice=(2, 5),
        rolls=None,
        keeps=False,
    ),
    Pattern(
        "relay",
        "relay sum >= prev(sum) + {step}",
        N_("The first to beat the sum just before theirs by {step} or more wins."),
        dice=(2, 3),
        rolls=None,
        keeps=False,
    ),
    Pattern(
        "knockout",
        "knockout most sum",
        N_("In each round, the lowest sum is out."),
        dice=(1, 3),
        rolls=(1, 1),
        keeps=False,
    ),
    Pattern(
        "knockout",
        "knockout most kind",
        N_("In each round, whoever has the fewest matching dice is out."),
        dice=(4, 6),
        rolls=(1, 1),
        keeps=False,
    ),
    Pattern(
        "knockout",
        "knockout relay sum == {exact}",
        N_("Whoever rolls a sum of {exact} is out."),
        dice=(2, 2),
        rolls=None,
        keeps=False,
    ),
)
