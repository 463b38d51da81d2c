"""Where the typed throws leave an attempt.

They are followed through the solver's graph. On a card with keeping rules, lines or `of new` they
are also replayed on an `Attempt`.
"""

from dataclasses import replace
from functools import cached_property

from balance.dice.dice import Shown
from balance.errors import BalanceError
from balance.explain.example import bag
from balance.explain.scores import Score, unpacked
from balance.explain.typed import AttemptSoFar
from balance.odds.attempt.play import Attempt, Move, Roll, State
from balance.odds.contest import Challenger
from balance.odds.graph import LOST, NO_STOP, WON, Layer
from balance.odds.luck import Luck
from balance.odds.match import Match
from balance.odds.ruled_moves import RuledMoves
from balance.text.language import say


class Standing:
    """The place in a graph that an attempt has reached. A `later` seat faces a `bar`."""

    def __init__(
        self, match: Match, attempt: AttemptSoFar, later: Challenger | None = None, bar: int = 0
    ) -> None:
        self._match, self._attempt, self._later, self._bar = match, attempt, later, bar
        self._graph = graph = later.graph if later else match.player.graph
        self._task, moves = match.task, match.player.moves
        call = match.task.goal.call
        self._each = bool(call and call.each)
        self.nodes: list[int] = graph.starts[bar].tolist()  # to roll from next
        if attempt.calls and not self._each:
            self.nodes = [self.nodes[attempt.calls[0]]]
        self.stop, self._afresh = NO_STOP, True
        # On a card with rules or lines: all that fits what was typed, and the moves from there.
        self.states: list[State] = []
        self._options: list[list[Move]] = []
        self.back, self._last = -1, NO_STOP
        # With unlimited rolls, a score's total is not in the graph but in a bank: see `Luck`.
        self._at, self._bank, self._bank_before = (0, 0, 0), 0, 0
        for number, throw in enumerate(attempt.throws):
            if not self.nodes:
                raise BalanceError(
                    say(
                        "the attempt is over after throw {number}; leave out the rest",
                        number=number,
                    )
                )
            if isinstance(moves, RuledMoves):
                self.states = self._reached(number)
                classes = {moves.class_of(throw, state.roll) for state in self.states}
            else:
                classes = {moves.class_of(throw)}
            layer = graph.layers[0 if graph.cyclic else number]
            called = attempt.calls[number] if self._each else 0
            places = [(each, self.nodes[0], called) for each in classes]
            if len({self._sequel(layer, at) for at in places}) > 1:
                raise self._which_were_kept()
            self._at = at = places[0]
            if isinstance(match, Luck):
                self._bank_before, self._bank = self._bank, self._bank + match.gain(at)
            self.stop, self._afresh = int(layer.stop[at]), bool(layer.afresh[at])
            self.nodes = [int(layer.onward[at])] if layer.onward[at] >= 0 else []
            if isinstance(moves, RuledMoves):
                self.back, self._last = int(layer.back[at]), int(layer.last[at])
                self._list_options()
        self._refuse_doubt()

    def _sequel(self, layer: Layer, at: tuple[int, int, int]) -> tuple[object, ...]:
        """All that follows from a throw. With `of new`, it can depend on the dice kept for it."""
        match = self._match
        luck = (match.gain(at), match.stopping(at, self._bank)) if isinstance(match, Luck) else ()
        return *(int(table[at]) for table in layer.tables), *luck

    @property
    def score(self) -> Score | None:
        """On stopping now, for the first seat."""
        match = self._match
        if self.stop <= LOST:
            return None
        if isinstance(match, Luck):
            return round(match.stopping(self._at, self._bank_before).mean)
        return unpacked(match.player.machine, match.player.scores[self.stop - 1])

    @cached_property
    def _tables(self) -> RuledMoves:
        moves = self._match.player.moves
        assert isinstance(moves, RuledMoves)
        return moves

    @cached_property
    def _rules(self) -> Attempt:
        match, referee, rival = self._match, self._tables.referee, self._attempt.rival
        return Attempt(self._task, 1, match.extra_roll, match.take_back, referee, rival)

    def _list_options(self) -> None:
        self._options = [list(self._rules.moves(state)) for state in self.states]
        if self.nodes and not any(move.roll for options in self._options for move in options):
            self.nodes, self.stop = [], self._last
        if all(any(move.wins for move in options) for options in self._options):
            self.nodes, self.stop = [], WON

    def _reached(self, number: int) -> list[State]:
        """The states that the rules allow for this throw, after those of the throw before."""
        attempt, task = self._attempt, self._task
        throw, held = attempt.throws[number], attempt.held[number]
        call = task.goal.calls[attempt.calls[number * self._each]] if attempt.calls else None
        if not number:
            return [self._rules.thrown(self._rules.opening, throw, call)]

        def loose(dice: Shown) -> list[tuple[int, int]]:
            """Stuck dice need no mark."""
            sides, stuck = sorted(bag(dice).elements()), task.rules_by_face.stuck
            stuck = () if attempt.marks_stuck else stuck
            return [(k, s) for k, s in sides if task.dice.kinds[k][0][s] not in stuck]

        def fits(move: Move, roll: Roll) -> bool:
            lines = {line for line, _ in move.placed}
            kinds = zip(throw, roll.keep, roll.rolled, strict=True)
            return (
                all(len(sides) == len(kept) + rolled for sides, kept, rolled in kinds)
                and bag(roll.keep) <= bag(throw)
                and (held is None or loose(held) == loose(roll.keep))
                and (attempt.filled is None or attempt.filled[number - 1] == lines)
            )

        moves = (move for options in self._options for move in options)
        found = dict.fromkeys(move.roll for move in moves if move.roll and fits(move, move.roll))
        if not found:
            raise BalanceError(
                say(
                    "the card's rules do not lead from throw {before} to throw {number}; list the "
                    "dice that are still in the attempt, and check any * and @",
                    before=number,
                    number=number + 1,
                )
            )
        if task.reads_new:
            return [self._rules.thrown(roll, throw, call) for roll in found]
        # The goal judges the throw alike, whichever dice were kept for it.
        state = self._rules.thrown(next(iter(found)), throw, call)
        return [replace(state, roll=roll) for roll in found]

    def _refuse_doubt(self) -> None:
        if len({state.roll.filled for state in self.states}) > 1:
            raise BalanceError(
                say(
                    "say which lines are filled: in earlier throws, write a die placed on line 2 "
                    "as 6@2, or add @0 to any die if none was placed"
                )
            )
        locks = self._task.keep == "lock"
        if len({(s.roll.tally, s.roll.keep if locks else None) for s in self.states}) > 1:
            raise self._which_were_kept()

    def _which_were_kept(self) -> BalanceError:
        if not self._could_roll_all():
            return BalanceError(
                say(
                    "say which dice were kept: in each throw, write a die that was not rolled as 6*"
                )
            )
        return BalanceError(
            say(
                "say which dice were kept: in each throw, write a die that was not rolled as "
                "6*, or add --locked none if all were always rolled"
            )
        )

    def _could_roll_all(self) -> bool:
        held = self._attempt.held
        if any(dice is not None for dice in held):
            return False
        nothing: Shown = ((),) * len(self._task.dice.kinds)
        attempt = replace(self._attempt, held=(nothing,) * len(held))
        try:
            Standing(self._match, attempt, self._later, self._bar)
        except BalanceError:
            return False
        return True

    def take_backs(self) -> set[tuple[Move, ...]]:
        """The ways to take the throw back: several lists, if it is in doubt which dice stuck."""
        return {tuple(self._rules.take_backs(state)) for state in self.states}
