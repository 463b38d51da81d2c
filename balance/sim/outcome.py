"""What many games of any kind show: each seat's wins, the length, unfinished games and tension."""

from dataclasses import dataclass, field

import numpy as np

from balance.defaults import Progress
from balance.sim.play import Batch, Lineup, batches
from balance.sim.quantiles import Quantiles
from balance.sim.statistics import Estimate, Mean, Paired, wilson
from balance.sim.tension import Tension, TensionTally

MANY_UNFINISHED = 0.1  # from this share on, the usual range of lengths ends at the round limit


@dataclass(frozen=True)
class Outcome:
    """The figures that a run of any game has. Our own games add theirs."""

    games: int
    seats: tuple[Estimate, ...]  # wins; a shared win is split
    rounds: Estimate
    unfinished: Estimate
    lengths: Quantiles  # in rounds
    tension: Tension = field(default_factory=Tension, kw_only=True)

    @property
    def one_length(self) -> bool:
        """Whether every game took the same number of rounds."""
        return len(self.lengths.counts) == 1

    @property
    def cut_short(self) -> bool:
        """Whether so many games were unfinished that the lengths only show the round limit."""
        return self.unfinished.value >= MANY_UNFINISHED


@dataclass(frozen=True)
class Comparison:
    """Two runs on the same luck. The other fields are the variant less the base, game by game."""

    base: Outcome
    variant: Outcome
    seats: tuple[Estimate, ...]
    rounds: Estimate
    unfinished: Estimate


class Tally:
    """Running sums of batches, so that memory does not grow with the number of games."""

    def __init__(self, players: int, round_limit: int) -> None:
        self._wins, self._unfinished = np.zeros(players), 0
        self._rounds, self._lengths = Mean(0, round_limit, step=1), Quantiles(round_limit)
        self._tension = TensionTally()

    def add(self, batch: Batch) -> None:
        """Counts these games too."""
        self._wins += np.einsum("gs->s", batch.win, dtype=np.float64)
        self._unfinished += int(np.count_nonzero(_unfinished(batch)))
        self._rounds.add(batch.rounds)
        self._lengths.add(batch.rounds)
        self._tension.add(batch)

    def outcome(self) -> Outcome:
        """The figures so far, with their intervals."""
        games = self._rounds.count
        seats = tuple(wilson(wins, games) for wins in self._wins.tolist())
        unfinished = wilson(self._unfinished, games)
        rounds, tension = self._rounds.estimate(), self._tension.tension()
        return Outcome(games, seats, rounds, unfinished, self._lengths, tension=tension)


def _unfinished(batch: Batch) -> np.ndarray:
    return np.asarray(np.einsum("gs->g", batch.win) == 0)


def outcome(lineup: Lineup, games: int, seed: int, progress: Progress | None = None) -> Outcome:
    """Plays so many games of any game, and gives its seats, length and unfinished games."""
    tally = Tally(lineup.players, lineup.round_limit)
    for batch in batches(lineup, games, seed, progress):
        tally.add(batch)
    return tally.outcome()


def compare(
    base: Lineup, variant: Lineup, games: int, seed: int, progress: Progress | None = None
) -> Comparison:
    """Plays each game both ways. The intervals are those of the paired differences."""
    before, after = (Tally(each.players, each.round_limit) for each in (base, variant))
    seats = [Paired() for _ in range(base.players)]
    rounds, unfinished = Paired(max(base.round_limit, variant.round_limit)), Paired()
    runs = batches(base, games, seed), batches(variant, games, seed, progress)
    for old, new in zip(*runs, strict=True):
        before.add(old)
        after.add(new)
        for seat, change in enumerate(seats):
            change.add(old.win[:, seat], new.win[:, seat])
        rounds.add(old.rounds, new.rounds)
        unfinished.add(_unfinished(old), _unfinished(new))
    wins = tuple(change.estimate() for change in seats)
    return Comparison(
        before.outcome(), after.outcome(), wins, rounds.estimate(), unfinished.estimate()
    )
