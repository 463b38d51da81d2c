"""Says a card back in plain words, so that a designer can hold it against the real one.

The sentences are the same in every language; a `Wording` fills in values and conditions.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from balance.dice.dice import Dice, Face
from balance.explain.calls import call_options
from balance.explain.english import Clauses
from balance.explain.german import GermanClauses
from balance.explain.wording import counted_conditions
from balance.goals.syntax import Call, Goal, Node
from balance.odds.task import Rules
from balance.text.language import N_, language, say, say_for
from balance.text.numbers import listed

_KEEPING = {
    "no": N_("with no keeping"),
    "yes": N_("keeping any you like between rolls"),
    "lock": N_("keeping any you like, though kept dice stay kept"),
}
_KEEPING_BY_RULES = {
    "no": _KEEPING["no"],
    "yes": N_("keeping dice between rolls"),
    "lock": N_("keeping dice between rolls, and kept dice stay kept"),
}
_POWERS = {
    "wild": N_("each die that shows {faces} as any of its faces"),
    "change": N_("up to {dice} as any face"),
    "flip": N_("up to {dice} as the opposite face"),
    "nudge": N_("dice as higher or lower, by up to {pips} in all and within their faces"),
}
_BY_PAIRS = N_(
    "Both throws are lined up from highest to lowest and compared pair by pair, leaving out any "
    "die without a partner. The higher die wins its pair"
)
# What a word means, where its phrase is too short to say it.
_MEANINGS = {
    "matches": N_("Dice match if they show the same face, and each rival die matches only once"),
    "ahead": _BY_PAIRS,
    "behind": _BY_PAIRS,
    "poker": N_(
        "The poker ranks are 0 for nothing, 1 a pair, 2 two different pairs, 3 three alike, 4 five "
        "in a row, 5 a full house, 6 four alike and 7 five alike. Faces do not count towards the "
        "rank, so a pair of 6s ranks the same as a pair of 2s"
    ),
}


def read_back(
    goal: Goal,
    dice: Dice,
    rolls: int | None,
    keep: str,
    seats: int | Literal["all"],
    rules: Rules | None = None,
) -> str:
    """A card in words: how the dice are rolled, then what wins.

    `rolls` is None for unlimited. With "all" `seats`, the words fit a table of any size.
    """
    card = _Card(goal, dice, rolls, keep, seats, rules or Rules())
    return " ".join(f"{sentence}." for sentence in card.sentences())


class _Card:
    def __init__(
        self,
        goal: Goal,
        dice: Dice,
        rolls: int | None,
        keep: str,
        seats: int | Literal["all"],
        rules: Rules,
    ) -> None:
        self.any_table = seats == "all"
        seats = 3 if seats == "all" else seats  # the words are the same from three players on
        self.goal, self.dice, self.rolls, self.seats, self.rules = goal, dice, rolls, seats, rules
        self.keep = "no" if goal.form in ("relay", "potato") else keep
        self.dwindles = bool(rules.drop or rules.lose or goal.form == "fill")
        self.words = (GermanClauses if language() == "de" else Clauses)(goal, dice, self.dwindles)
        self.passed_round = goal.form in ("relay", "potato") and seats > 1
        self.alone = seats == 1 or goal.versus
        self.several = rolls != 1 or self.passed_round
        self.win = say("Win") if self.alone else say("Finish")

    def sentences(self) -> Iterator[str]:
        goal = self.goal
        if goal.versus:
            yield say(
                "First the opponent rolls {pool} once, and these rival dice stay as they lie",
                pool=self._pool(),
            )
        yield self._rolling()
        if self.dice.explodes:
            yield say(
                'Each die marked "!" that shows its highest face adds another such die to the '
                "throw, without end"
            )
        yield from self._rules()
        if goal.call:
            yield self._calling(goal.call)
        yield from (
            self._scoring(goal.score)
            if goal.score
            else self._lines()
            if goal.form == "fill"
            else self._winning()
        )
        if goal.powers:
            yield from self._powers()
        if goal.unless:
            yield self._unless(goal.unless)
        yield from self._meanings()
        yield from self._undecided()
        if goal.recalls:
            yield say("Each throw is judged by the call made for it")
        if goal.versus:
            yield say("If you do not win, the opponent does")
        elif self.seats > 1:
            yield from self._ties()

    def _ties(self) -> Iterator[str]:
        form, tie = self.goal.form, say("the active player")
        if self.seats > 2:
            tie = say("the active player, or else the next clockwise")
        if self.goal.tie_breakers:
            yield say("Any tie that is left goes to {player}", player=tie)
        elif form == "contest":
            yield say("A tie goes to {player}", player=tie)
        elif form == "second":
            yield say("Among equal scores, the better place goes to {player}", player=tie)
        elif form in ("plain", "every", "finally", "fill"):
            yield say("The first to finish wins the race; a tie goes to {player}", player=tie)

    def _pool(self) -> str:
        count, text = self.dice.count, str(self.dice)
        return self.words.some_dice(Node("number", number=count)) if text == f"{count}d6" else text

    def _rolling(self) -> str:
        goal, dice, rolls, words, pool = self.goal, self.dice, self.rolls, self.words, self._pool()
        players = say("all").lower() if self.any_table else words.spelled(self.seats)
        if self.passed_round:
            said = say(
                "{players} players pass {pool} round the table, and each rolls once per turn",
                players=players.capitalize(),
                pool=pool,
            )
            if rolls is not None:
                turns = say_for(
                    rolls, "for up to one round", "for up to {n} rounds", n=words.spelled(rolls)
                )
                said = f"{said}, {turns}"
            if any(root.remembers for root in goal.roots):
                said = say("{turns}. All their throws count as one series", turns=said)
            return said
        if goal.form == "knockout":
            return say(
                "{players} players start, and each round all who are still in roll {pool} once",
                players=players.capitalize(),
                pool=pool,
            )
        how = say("{pool} {often}", pool=pool, often=self._often())
        if rolls != 1 and dice.count > 1 and not self.rules.opponent:
            how += ", " + say((_KEEPING_BY_RULES if self.rules else _KEEPING)[self.keep])
        if goal.versus:
            return say("Then roll {how}", how=how)
        if self.alone:
            return say("Roll {how}", how=how)
        if goal.form == "contest":
            return say(
                "One after another, {players} players each roll {how}", players=players, how=how
            )
        return say("At the same time, {players} players each roll {how}", players=players, how=how)

    def _often(self) -> str:
        to_the_end = self.goal.all_rolls or self.goal.form == "every"
        if self.rolls is None:
            if to_the_end:
                return say("until no further roll is allowed")
            if self.rules:
                return say("as often as the rules allow")
            return say("as often as you like") if self.goal.score else say("as often as needed")
        times = self.words.times(self.rolls)
        if self.rolls == 1:
            return times
        if to_the_end:
            return say("exactly {times}", times=times)
        return say("up to {times}", times=times)

    def _faces(self, faces: Sequence[Face]) -> str:
        nodes = (Node("face", f) if isinstance(f, str) else Node("number", number=f) for f in faces)
        return self.words.faces(Node("list", parts=tuple(nodes)))

    def _rules(self) -> Iterator[str]:
        """In the order in which they apply after a throw."""
        rules, goal, spelled = self.rules, self.goal, self.words.spelled
        if rules.stuck:
            yield say(
                "A die that shows {faces} is never rolled again, but still counts",
                faces=self._faces(rules.stuck),
            )
        if rules.drop:
            yield say(
                "A die that shows {faces} counts for that throw, and then leaves the attempt",
                faces=self._faces(rules.drop),
            )
        if rules.lose:
            when = say("each throw")
            if goal.form == "fill":
                when = say("each throw that fills no line")
            elif goal.form == "plain":
                when = say("each throw that misses")
            dice = self.words.dice_taken(Node("number", number=rules.lose))
            yield say("After {when}, give up {dice} of your choice", when=when, dice=dice)
        if rules.only:
            yield say("Only dice that show {faces} may be set aside", faces=self._faces(rules.only))
        if least := rules.at_least:
            yield say_for(
                least,
                "Before each later roll, set aside at least one more die",
                "Before each later roll, set aside at least {n} more dice",
                n=spelled(least),
            )
            if goal.form == "fill":
                yield say("Dice just placed count as set aside")
            if rules.stuck:
                yield say("Dice just stuck count as set aside")
        if rules.reroll:
            dice = self.words.dice_taken(Node("number", number=rules.reroll))
            yield say("Each later roll throws at most {dice}", dice=dice)
        if rules.reroll_in_all:
            dice = self.words.dice_taken(Node("number", number=rules.reroll_in_all))
            yield say("The later rolls together throw at most {dice}", dice=dice)
        if rules.opponent:
            yield say("An opponent picks the dice to roll again, to make winning least likely")
        if rules and self.rolls not in (1, None) and (goal.all_rolls or goal.form == "every"):
            yield say("If no further roll is allowed, that throw was the last")

    def _calling(self, call: Call) -> str:
        values, low = call.values, call.values[0]
        shown = [self.words.quoted(v) if isinstance(v, str) else str(v) for v in values]
        options = call_options(self.goal) or listed(shown, "or", most=None)
        if isinstance(low, int) and values == tuple(range(low, low + max(4, len(values)))):
            options = say("a number from {low} to {high}", low=low, high=values[-1])
        when = say("Before rolling")
        if self.several:
            when = say("Before each roll") if call.each else say("Before the first roll")
        if call.opponent:
            return say(
                "{when}, an opponent calls {options}, to make winning least likely",
                when=when,
                options=options,
            )
        return say("{when}, call {options}", when=when, options=options)

    def _winning(self) -> Iterator[str]:
        goal, win, rules = self.goal, self.win, self.rules
        first, *later = map(self.words.clause, goal.stages)
        if goal.form == "potato":
            yield say("A player drops out by making a throw in which {clause}", clause=first)
            if goal.stages[0].remembers:
                yield say("The series then starts afresh")
            yield say("The next player still in rolls on, and the last one left wins")
        elif self.passed_round:
            yield say("Win by making the first throw in which {clause}", clause=first)
        elif later:
            yield say("First get a throw in which {clause}", clause=first)
            dice = say("all dice that are not stuck") if rules.stuck else say("all dice")
            if self.dwindles:
                dice = say("all dice that are left")
                dice = say("all dice that are left and not stuck") if rules.stuck else dice
            for stage in later:
                yield say(
                    "Then, starting afresh with {dice}, get one in which {clause}",
                    dice=dice,
                    clause=stage,
                )
            if rules.at_least or rules.reroll or rules.reroll_in_all:
                yield say("A fresh start is free of the limits on keeping and rolling again")
            if len(later) == 1:
                yield say("{win} as soon as both are done, in that order", win=win)
            else:
                yield say("{win} as soon as all are done, in that order", win=win)
        elif goal.form == "every":
            yield say("{win} if, on every throw, {clause}", win=win, clause=first)
        elif not self.several:
            yield say("{win} if {clause}", win=win, clause=first)
        elif goal.all_rolls:
            yield say("{win} if, on the last throw, {clause}", win=win, clause=first)
        else:
            yield say("{win} as soon as {clause}", win=win, clause=first)

    def _lines(self) -> Iterator[str]:
        goal = self.goal
        for number, line in enumerate(goal.stages, start=1):
            clause = self.words.clause(line)
            yield say("Line {number} takes dice among which {clause}", number=number, clause=clause)
        if goal.several:
            yield say("After each roll you may place dice on any number of open lines")
        else:
            yield say("After each roll you may place dice on one open line")
        yield say("They must meet their line by themselves, and then leave the attempt")
        if goal.in_order:
            yield say("{win} as soon as every line is filled, in that order", win=self.win)
        else:
            yield say("{win} as soon as every line is filled, in any order", win=self.win)

    def _scoring(self, value: Node) -> Iterator[str]:
        goal, score = self.goal, self.words.value(value)
        if goal.stages:
            clause = self.words.clause(goal.stages[0])
            score = say("{score}, but it counts only if {clause}", score=score, clause=clause)
        if self.several and not goal.all_rolls:
            yield say("Stop when you like")
        if self._adds_up(value):
            yield say(
                "Each throw adds {value} to your score", value=self.words.value(value.parts[0])
            )
        elif self.several:
            yield say("After your last throw, your score is {score}", score=score)
        else:
            yield say("Your score is {score}", score=score)
        if goal.form == "score":
            if goal.least:
                yield say("Play for the lowest mean score")
            else:
                yield say("Play for the highest mean score, where no score counts as 0")
        elif goal.form == "knockout":
            if goal.least:
                yield say("The highest score drops out")
            else:
                yield say("The lowest score drops out")
            yield say("In a tie, the last of them clockwise from the active player does")
            yield say("The last player left wins")
        elif goal.form == "second" and goal.least:
            yield say("The second lowest score wins")
        elif goal.form == "second":
            yield say("The second highest score wins")
        else:
            yield from self._best_score()

    def _adds_up(self, score: Node) -> bool:
        """Whether the score is a plain running total, as in Pig."""
        running = (self.goal.form, score.kind, score.word) == ("score", "history", "total")
        return running and self.several and not self.goal.stages

    def _best_score(self) -> Iterator[str]:
        goal = self.goal
        best = say("The lowest score wins") if goal.least else say("The highest score wins")
        if goal.form == "unique":
            yield say("Players with equal scores cancel each other and are out")
            best = say("{best}, if any is left", best=best)
        yield say("{best}, so with no rival any score does", best=best) if self.alone else best
        for at, ranking in enumerate(goal.tie_breakers):
            tied = say("If that is equal too") if at else say("If scores are equal")
            better = say("lower wins") if ranking.least else say("higher wins")
            value = self.words.value(ranking.value)
            yield say("{tied}, {value} decides: {better}", tied=tied, value=value, better=better)

    def _powers(self) -> Iterator[str]:
        words, powers = self.words, []
        for power in self.goal.powers:
            phrase, n = _POWERS[power.word], power.parts[0]
            if power.word == "wild":
                powers.append(say(phrase, faces=words.faces(power)))
                continue
            pips = say("{value} pips", value=words.operand(n))
            if n.kind == "number":
                pips = say_for(n.number, "one pip", "{n} pips", n=words.spelled(n.number))
            powers.append(say(phrase, dice=words.dice_taken(n), pips=pips))
        yield say("On each throw you may read {powers}", powers=say("; and also ").join(powers))
        if len(powers) > 1:
            yield say("Each die takes at most one of these")
        if self.goal.versus:
            yield say("The rival dice count as they lie")
        if self.goal.several:
            yield say("All lines filled by one throw share this")
        if any(self.rules.face_lists):
            yield say("The keeping rules see the dice as they lie")

    def _unless(self, unless: Node) -> str:
        clause = self.words.clause(unless)
        if self.goal.powers:
            clause = say("{clause} (with the dice as they lie)", clause=clause)
        ends = say("you have no score") if self.goal.score else say("you lose")
        if self.goal.form == "relay":
            ends = say("nobody wins")
        if self.several:
            return say(
                "But as soon as {clause}, {ends}, whatever else the throw shows",
                clause=clause,
                ends=ends,
            )
        return say(
            "But if {clause}, {ends}, whatever else the throw shows", clause=clause, ends=ends
        )

    def _meanings(self) -> Iterator[str]:
        words = [node.word for node in self.goal.nodes if node.kind in ("measure", "seen")]
        yield from map(say, dict.fromkeys(_MEANINGS[word] for word in words if word in _MEANINGS))
        whole_faces = {"kind", "distinct", "pairs", "groups", "matches", "seen", "poker"}
        if self.dice.several_symbols and whole_faces.intersection(words):
            yield say("Two faces are the same only if they show exactly the same symbols")

    def _undecided(self) -> Iterator[str]:
        goal = self.goal
        words = {node.word for node in goal.nodes if node.kind in ("history", "measure")}
        what = []
        if words & {"prev", "first"}:
            what.append(say("On the first throw, whatever looks back is undecided"))
        fewer = self.dwindles or (goal.reads_new and self.several and self.keep != "no")
        if fewer and ("die" in words or (goal.colours and words & {"min", "max"})):
            what.append(say("If a die that the goal asks for is missing, its value is undecided"))
        for said in what:
            if goal.score:
                yield say("{undecided}; an undecided score is no score", undecided=said)
            else:
                yield say("{undecided}, and counts neither way", undecided=said)
        if what and any(map(counted_conditions, goal.nodes)):
            yield say("One undecided condition leaves the whole count undecided")
