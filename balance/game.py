"""What a game must offer to be simulated, compared, reported on and checked.

A game is a Python file, or any object, with the three names of `Game`. docs/own-game.md builds one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, Protocol, TypeAlias

__all__ = ["Game", "Standing", "Table"]

# How well a seat is doing; the highest wins. In a tuple, each number breaks the ties of the last.
Standing: TypeAlias = float | tuple[float, ...]


class Game(Protocol):
    """The rules of a game. It may also have `players`, a list of the table sizes that it seats."""

    @property
    def settings(self) -> Any:
        """A dataclass object that holds the defaults of what `--set` and `--compare` may change."""

    @property
    def bots(self) -> Mapping[str, Any]:
        """The ways of playing, by name. The first is the default. Only `play` calls them."""

    def play(self, table: "Table") -> Iterator[Sequence[Standing]]:
        """Plays one game, and yields each seat's standing after every round, the last one too."""


class Table:
    """All that one game is played with."""

    def __init__(
        self,
        settings: Any,
        bots: Sequence[Any],
        seed: int,
        number: int,
        listener: Callable[[str], None] | None = None,
    ) -> None:
        self.settings = settings  # the game's own, with the user's changes
        self.bots = tuple(bots)  # by seat; seat 0 plays first
        self.players = len(self.bots)
        self.seed, self.number = seed, number  # of the run, and of this game in it
        self.round = 1
        self._listener = listener
        self._streams: dict[tuple[int | str, ...], Random] = {}

    def random(self, *name: int | str) -> Random:
        """This round's random stream of that name, such as `table.random("dice", seat)`.

        It depends only on the seed, the game's number, the round and the name. So when a changed
        rule makes one player roll once more, the other players and later rounds keep their luck,
        and `--compare` measures the rule with less noise.
        """
        if name not in self._streams:
            self._streams[name] = Random(repr((self.seed, self.number, self.round, name)))
        return self._streams[name]

    def note(self, text: str) -> None:
        """Adds a line to what `--trace` prints."""
        if self._listener:
            self._listener(str(text))

    def _next_round(self) -> None:
        self.round += 1
        self._streams = {}
