"""Why a card that was played with real dice is won or lost, in a sentence or two."""

from collections.abc import Sequence

from balance.explain.calls import call_name, names_call
from balance.explain.facts import Fact, Facts, words_for
from balance.explain.rolling import Played, Throw, Turn
from balance.explain.scores import Score, rank, score_words, value_words, values_of
from balance.goals.machine import STAGE
from balance.goals.syntax import Node
from balance.odds.task import Task
from balance.text.language import N_, say, say_for
from balance.text.numbers import listed
from balance.text.seats import ordinal


class Cause:
    """The end of a card that is over. `stated` has each fact that `sentences` rests on."""

    def __init__(self, task: Task, seats: int, played: Played) -> None:
        self._task, self._goal, self._seats, self._played = task, task.goal, seats, played
        self.stated: list[tuple[Throw, Fact]] = []
        self._won = played.winner == 0
        if task.form in ("relay", "potato"):
            first, *more = self._passed_round()
        elif task.goal.score:
            first, *more = self._scored()
        else:
            first, *more = self._attempted()
        if task.form == "score" and self._won:
            first = say("You score {score}: {cause}", score=played.scores[0], cause=first)
        elif self._won:
            first = say("Won: {cause}", cause=first)
        else:
            first = say("Lost: {cause}", cause=first)
        if task.goal.call and not any(names_call(task.goal, f.node) for _, f in self.stated):
            call = call_name(task.goal, self._last(0).state.call)
            more.append(say("The call was {call}", call=call))
        self.sentences = " ".join(f"{s[0].upper()}{s[1:]}." for s in (first, *more))

    def _player(self, seat: int) -> str:
        if self._seats == 2:
            return say("the opponent")
        return say("the {seat} player", seat=ordinal(seat, self._seats))

    def _last(self, seat: int) -> Throw:
        return next(throw for throw in reversed(self._played.throws) if throw.seat == seat)

    def _said(self, throw: Throw, facts: Sequence[Fact]) -> str:
        self.stated += [(throw, fact) for fact in facts]
        return "; ".join(fact.words for fact in facts)

    def _read(self, throw: Throw, facts: Sequence[Fact], met: bool) -> str:
        """Facts that the powers bear on."""
        said = self._said(throw, facts)
        if self._goal.powers and not met:
            return say("even with the powers, {facts}", facts=said)
        if any(die.read_as is not None for die in throw.dice):
            return say("with the powers, {facts}", facts=said)
        return said

    def _condition(self, throw: Throw, facts: Facts, node: Node, met: bool) -> str:
        if met and facts.value(node) == 0:  # the powers allow too many readings to find the one
            return say("with the powers, {facts}", facts=words_for(self._task).clause(node))
        return self._read(throw, facts.why(node), met)

    def _bust(self, throw: Throw) -> str:
        """Empty unless the throw meets the `unless`."""
        facts, unless = self._played.facts(throw).as_they_lie(), self._goal.unless
        if not unless or not facts.value(unless):
            return ""
        return self._said(throw, facts.why(unless, wanted=False))

    def _stage(self, throw: Throw) -> str:
        """How the throw stands to the condition that it was made for."""
        facts, stage = self._played.facts(throw), self._goal.stages[throw.state.roll.memory[STAGE]]
        return self._condition(throw, facts, stage, throw.state.met)

    def _attempted(self) -> list[str]:
        """A card alone, against the rival's throw, or as a race."""
        own, winner = self._played.turns[0], self._played.winner
        if self._won:
            said = self._finish(own)
            tied = [t for t in self._played.turns[1:] if t.met]
            return said + [say("A tie goes to you, as it is your turn")] * bool(tied)
        if not winner or self._goal.versus:
            return self._failure(own)
        beaten = say(
            "{player} finished on roll {number}",
            player=self._player(winner),
            number=len(self._played.turns[winner].throws),
        )
        if own.met:
            return [beaten]
        if own.over:
            return [*self._failure(own), beaten]
        return [beaten, say("You had not finished: {cause}", cause=self._missing(own))]

    def _finish(self, turn: Turn) -> list[str]:
        throw, goal = turn.throws[-1], self._goal
        if goal.form == "fill":
            facts = self._played.facts(throw)
            return [say("every line is filled")] + [
                say(
                    "Line {line}: {facts}",
                    line=line + 1,
                    facts=self._condition(throw, facts.on_line(line), goal.stages[line], True),
                )
                for line, _ in throw.placed
            ]
        said = [self._stage(throw)]
        if goal.form == "every":
            said.append(say("No throw broke the rule"))
        elif len(goal.stages) > 1:
            said.append(say("That was the last stage"))
        return said

    def _missing(self, turn: Turn) -> str:
        throw, goal = turn.throws[-1], self._goal
        if goal.form == "fill":
            filled = {line for each in turn.throws for line, _ in each.placed}
            lines = [line + 1 for line in range(len(goal.stages)) if line not in filled]
            return say_for(
                len(lines),
                "line {lines} is still open",
                "lines {lines} are still open",
                lines=listed(lines, most=None),
            )
        if throw.state.done:
            return say("the goal must hold on the last roll")
        stage = throw.state.memory[STAGE] + 1
        if throw.state.met:
            return say("stage {number} is still open", number=stage)
        if len(goal.stages) > 1 and not throw.state.bust:
            return say("{facts} (stage {number})", facts=self._stage(throw), number=stage)
        return self._stage(throw)

    def _failure(self, turn: Turn) -> list[str]:
        throw = turn.throws[-1]
        if throw.state.bust:
            return [self._bust(throw) or self._stage(throw), say("That loses at once")]
        said = [self._missing(turn)]
        if len(turn.throws) != self._task.rolls:
            said.append(say("The goal can no longer be reached"))
        elif self._task.rolls != 1:
            said.append(say("That was the last roll"))
        return said

    def _passed_round(self) -> list[str]:
        last, winner = self._played.throws[-1], self._played.winner
        if self._task.form == "potato":
            throw = last if self._won else self._last(0)
            facts = self._played.facts(throw).why(self._goal.stages[0], wanted=False)
            said = self._said(throw, facts)
            if not self._won:
                return [said, say("That put you out")]
            out = say("{player} went out last: {facts}", player=self._player(last.seat), facts=said)
            return [say("you are the last one left"), out]
        if winner is None:
            if why := self._bust(last):
                return [why, say("Nobody wins")]
            return [self._stage(last), say("No throw met the goal, so nobody wins")]
        if self._won:
            return [self._stage(last)]
        return [say("{player} got there first", player=self._player(winner)), self._stage(last)]

    def _score(self, throw: Throw, score: Score | None, shown: int | None) -> str:
        """What makes the first values of a throw's score, so many `shown`, or why it has none."""
        facts, goal = self._played.facts(throw), self._goal
        values = [facts.of(ranking.value) for ranking in goal.rankings]
        if score is not None:
            if tuple(fact.value for fact in values) != values_of(score):  # as in `_condition`
                return say("the powers make {score}", score=score_words(goal, score))
            met = facts.why(goal.stages[0]) if goal.stages else []
            causes = {fact.words: fact for fact in (*values[:shown], *met)}
            return self._read(throw, list(causes.values()), True)
        if not (said := self._bust(throw)):
            if goal.stages and not facts.value(goal.stages[0]):
                said = self._read(throw, facts.why(goal.stages[0]), False)
            else:
                said = self._said(throw, [fact for fact in values if fact.value is None])
        return (
            say("{facts}, so you have no score", facts=said) if said else say("you have no score")
        )

    def _tie_broken(self, own: Score, seat: int, other: Score) -> list[str]:
        """What was equal, and which tie-breaker then decided."""
        rankings, words, player = self._goal.rankings, words_for(self._task), self._player(seat)
        pairs = list(zip(values_of(own), values_of(other), strict=True))
        at = next(at for at, (one, two) in enumerate(pairs) if one != two)
        first, decides = rankings[0].value, rankings[at].value
        tied = say(
            "{what} is tied, as you and {player} both have {value}",
            what=words.value(first),
            player=player,
            value=value_words(first, pairs[0][0]),
        )
        step = N_("So {what} decides") if at == 1 else N_("The first to differ is {what}")
        decided = say(
            "{step}, and {better}: you have {own}, and {player} has {other}",
            step=say(step, what=words.value(decides)),
            better=say("lower wins") if rankings[at].least else say("higher wins"),
            own=value_words(decides, pairs[at][0]),
            player=player,
            other=value_words(decides, pairs[at][1]),
        )
        return [tied, decided]

    def _scored(self) -> list[str]:
        played, form, goal = self._played, self._task.form, self._goal
        throw = self._last(0)
        scores = dict(enumerate(played.scores))
        if not played.turns:  # of a knock-out, the round that seat 0 opened last
            start = max(at for at, each in enumerate(played.throws) if each is throw)
            for each in played.throws[start:]:
                scores.setdefault(each.seat, each.seated.score if each.seated else None)
        own = scores.pop(0)
        if own is None or form == "score":
            return [self._score(throw, own, None)]
        ranks = {seat: rank(goal, score) for seat, score in scores.items() if score is not None}
        mine, top = rank(goal, own), max(ranks, key=ranks.__getitem__, default=None)
        if top and form == "contest" and ranks[top] != mine and ranks[top][0] == mine[0]:
            return self._tie_broken(own, top, scores[top] or 0)
        shown = None if mine in ranks.values() else 1  # the tie-breakers play no part
        said = self._score(throw, own, shown)
        if form == "second":
            above = sum(other > mine for other in ranks.values())
            place = say_for(
                above, "{n} player ranks above you", "{n} players rank above you", n=above
            )
            place = place if above else say("nobody ranks above you")
            return [say("{fact}, and {other}", fact=said, other=place), say("Second place wins")]
        if form == "knockout" and not self._won:
            return [said, say("That was the worst score of the round, and put you out")]
        if form == "unique":
            equals = [seat for seat in ranks if ranks[seat] == mine]
            if equals:
                same = say(
                    "{player} has the same, so you cancel out", player=self._player(equals[0])
                )
                return [said, same]
            ranks = {s: r for s, r in ranks.items() if list(ranks.values()).count(r) == 1}
        if not ranks:
            return [said, say("No other score counts")]
        best = max(ranks, key=ranks.__getitem__)
        other = score_words(goal, values_of(scores[best] or 0)[:shown])
        fields = {"player": self._player(best), "score": other}
        if len(ranks) > 1 or form == "unique":
            against = say("{player} has the best other score that counts, {score}", **fields)
        else:
            against = say("{player} scores {score}", **fields)
        tie = [say("A tie goes to you, as it is your turn")] * (ranks[best] == mine)
        return [say("{fact}, and {other}", fact=said, other=against), *tie]
