"""The turns of a round, read backwards from the guess that solves it.

A guess is wrong if its guesser is unfamiliar or has missed everything so far. So the chance that
all guesses are wrong is a product over what was said, where each miss chance is raised to a
**power**: the number of familiar guessers who guess at or after it. Read backwards, the power
only grows, by one at each familiar guesser's last guess.

The chance that a guess solves the card is the chance that all before it are wrong, less the
chance that it is wrong as well. Both are walked at once, the second with a minus sign.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from balance.guessing.card import SlotKind


class Memory(NamedTuple):
    """What the backward walk must remember."""

    power: int
    # Bit i: the guesser i turns back is familiar, and the walk has not met a guess of theirs.
    waiting: int
    # The next guess met is the solving one, and may be right or wrong.
    excused: bool = False

    @property
    def familiar(self) -> int:
        return self.power + self.waiting.bit_count()


class Step(NamedTuple):
    """One way back across a slot."""

    memory: Memory
    turns: int
    weight: float


@dataclass(frozen=True)
class Turns:
    """The rules of turn-taking, for guessers of equal skill."""

    guessers: int
    question_chance: float
    question_miss: float

    def endings(self) -> Iterator[tuple[Memory, float]]:
        """Where walks start, with their signs: each set of familiar guessers with the solver."""
        for waiting in range(1, 1 << self.guessers, 2):
            yield Memory(0, waiting, excused=True), 1.0
            yield Memory(0, waiting), -1.0

    def steps(self, memory: Memory, kind: SlotKind, solving: bool) -> list[Step]:
        """The ways back across a slot. A clue's own miss chance is left to the caller."""
        if kind == "clue":
            return [Step(self._back(self._guess(memory)), 1, 1.0)]
        if kind == "action":
            return [] if solving else [Step(self._back(memory), 1, 1.0)]
        if solving:
            return list(self._questions(Step(memory, 0, 1.0)))
        blank = Step(self._back(memory), 1, 1 - self.question_chance)
        return [blank, *self._questions(blank)]

    def _questions(self, after: Step) -> Iterator[Step]:
        """Runs of one or more question marks on the die."""
        memory, turns, weight = after
        for asked in range(1, 2 * self.guessers + 1):
            memory = self._back(self._guess(memory))
            each = self.question_chance * self.question_miss**memory.power
            weight *= each
            # After a lap nobody is waiting, so all further laps form a geometric series.
            laps = 1 / (1 - each**self.guessers) if asked > self.guessers else 1.0
            yield Step(memory, turns + asked, weight * laps)

    def _guess(self, memory: Memory) -> Memory:
        if memory.excused:
            return Memory(memory.power, memory.waiting)
        return Memory(memory.power + (memory.waiting & 1), memory.waiting & ~1)

    def _back(self, memory: Memory) -> Memory:
        waiting = memory.waiting >> 1 | (memory.waiting & 1) << (self.guessers - 1)
        return memory._replace(waiting=waiting)
