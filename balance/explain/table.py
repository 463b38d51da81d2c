"""Cards that leave nothing to decide, played by the whole table with real dice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import TypeAlias

import numpy as np

from balance.dice.dice import Shown
from balance.dice.pool import shown_of
from balance.errors import BalanceError
from balance.explain.example import Example, Seated, with_fates
from balance.explain.loaded import loaded_throws
from balance.explain.scores import packed_score, score_of
from balance.odds.attempt.play import Attempt, Roll, State
from balance.odds.match import NOBODY
from balance.odds.placings import placed_seat
from balance.text.language import say

MOST_THROWS = 200  # in one attempt or round
_TRIES = 60
_ALL_THROWS = 1000  # in a search for examples
_DRAWS = 200

Thrower: TypeAlias = Callable[[Roll], Shown]


class UndecidedError(BalanceError):
    """Play with real dice has not come to an end."""

    def __init__(self) -> None:
        super().__init__(
            say("nothing is decided after {most} throws; start again", most=MOST_THROWS)
        )


def play_table(rules: Attempt, seats: int, throw: Thrower) -> Example:
    """Plays a relay, a knock-out, a hot potato or a placing. `throw` gives the dice of a roll."""
    table = Table(rules, seats, throw)
    winner = table.play()
    return Example(
        tuple(tuple(with_fates(rules.task, state.dice)) for state in table.states),
        calls=(),
        ending="missed" if winner == NOBODY else "met",
        seat=max(winner, 0),
        table=tuple(table.seated),
    )


class Table:
    """The throws made so far. Each way to play gives the winning seat, or `NOBODY`."""

    def __init__(self, rules: Attempt, seats: int, throw: Thrower) -> None:
        self._rules, self._left, self._dice = rules, list(range(seats)), throw
        self.states: list[State] = []
        self.seated: list[Seated] = []

    def play(self) -> int:
        """Plays the card in the way that its form asks for."""
        ways = {"relay": self._relay, "knockout": self._knockout, "potato": self._hot_potato}
        return ways.get(self._rules.task.form, self._placing)()

    def _throw(self, seat: int, roll: Roll) -> State:
        self.states.append(state := self._rules.thrown(roll, self._dice(roll)))
        self.seated.append(Seated(seat, score_of(self._rules.judge, state)))
        return state

    def _all_throw(self) -> list[tuple[bool, int]]:
        """For each seat that is still in: whether it has a score, and how good that is."""
        states = [self._throw(seat, self._rules.opening) for seat in self._left]
        return [(state.done, packed_score(self._rules.goal, state)) for state in states]

    def _put_out(self, throw: int) -> None:
        self.seated[throw] = replace(self.seated[throw], out=True)

    def _relay(self) -> int:
        roll = self._rules.opening
        for seat in islice(cycle(self._left), MOST_THROWS):
            state = self._throw(seat, roll)
            move = next(self._rules.moves(state), None)
            if not move or not move.roll:
                return seat if state.done else NOBODY
            roll = move.roll
        raise UndecidedError

    def _hot_potato(self) -> int:
        while len(self._left) > 1:
            at = self._left.index(self._relay())
            self._put_out(-1)
            self._left = self._left[at + 1 :] + self._left[:at]
        return self._left[0]

    def _knockout(self) -> int:
        while len(self._left) > 1:
            ranks = self._all_throw()
            worst = min(reversed(range(len(ranks))), key=ranks.__getitem__)
            self._put_out(worst - len(ranks))
            del self._left[worst]
        return self._left[0]

    def _placing(self) -> int:
        ranks, form = self._all_throw(), self._rules.task.form
        for seat, own in enumerate(ranks):
            if form == "unique" and own[0] and ranks.count(own) > 1:
                self._put_out(seat)
        scored, scores = np.array(ranks).T[..., None]
        return int(placed_seat(form, scores, scored > 0)[0])


def table_examples(rules: Attempt, seats: int) -> tuple[list[Example], list[Example]]:
    """A placing or a hot potato that the first player wins, and one that they lose."""
    rng, form, throws = np.random.default_rng(0), rules.task.form, 0
    found: dict[bool, Example] = {}

    def telling(example: Example) -> bool:
        """Equal scores are what `unique` is about, and a hot potato should be passed on."""
        out = sum(each.out for each in example.table)
        return out > 0 if form == "unique" else out < len(example.table)

    for tried in range(_TRIES):
        evenly = form == "potato" or tried >= _TRIES // 2
        try:
            example = play_table(rules, seats, partial(_drawn, rules, rng, evenly))
        except UndecidedError:
            break
        won = example.ending == "met" and not example.seat
        if won not in found or (telling(example) and not telling(found[won])):
            found[won] = example
        throws += len(example.table)
        if throws > _ALL_THROWS or sum(map(telling, found.values())) == 2:
            break
    wins, losses = ([found[won]] if won in found else [] for won in (True, False))
    return wins, losses


def _drawn(rules: Attempt, rng: np.random.Generator, evenly: bool, roll: Roll) -> Shown:
    """A fair throw or, so that long shots turn up, one whose result is drawn `evenly`."""
    dice = rules.task.dice
    counts, way = loaded_throws(dice, np.tile(roll.rolled, (_DRAWS, 1)), rng), 0
    if evenly:
        judged = rules.judged(roll, counts, None)
        score = 0 if judged.score is None else judged.score
        results = np.broadcast_to(judged.done * (2 * score + 1), len(counts))
        way = rng.choice(np.unique(results, return_index=True)[1])
    return shown_of(counts[way], dice)
