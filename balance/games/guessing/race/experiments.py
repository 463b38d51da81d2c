"""A run of races, and the experiments beside it: without steals, and with more skill."""

import math
from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from balance.arrays import Floats
from balance.defaults import Progress
from balance.games.guessing.race import setup as b
from balance.games.guessing.race.play import play
from balance.games.guessing.race.setup import (
    CardPlay,
    PairedChange,
    RaceBatch,
    RaceComparison,
    RaceOutcome,
    RaceResults,
    RaceSetup,
    SkilledWins,
)
from balance.sim.quantiles import Quantiles
from balance.sim.statistics import Z95, Estimate, Jackknife, Mean, Paired, around, student, wilson
from balance.sim.tension import TensionTally

POINTS = ("reading_points", "guessing_points", "stealing_points")
A_GAME = ("rounds", "unfinished", "steals", "with_steal", *POINTS)
SHARES = ("unfinished", "with_steal", "unsolved", "stolen", "reader_share")
A_ROUND = {
    "slots": b.SLOTS,
    "unsolved": b.UNSOLVED_ROUNDS,
    "stolen": b.STOLEN,
    "chips_spent": b.SPENT,
    "reader_points": b.READER_POINTS,
    "solver_points": b.SOLVER_POINTS,
}
RATIOS = (*A_ROUND, "reader_share")


class RaceTally:
    """Running sums of every figure of a run."""

    def __init__(self, race: RaceSetup) -> None:
        self.race, self.games = race, 0
        self.wins = np.zeros(race.players, np.int64)
        self.by_card = b.blank(race, 0).by_card
        # Only a single game needs these bounds, for want of any other interval.
        self.rounds = race.rules.round_limit
        self.lengths = Quantiles(self.rounds)
        self.tension = TensionTally()
        self.most = self.rounds + race.players * (race.rules.track + 2 * _most_points(race))
        self.means = {name: Mean(0, self.most, 1) for name in A_GAME}
        self.means["rounds"] = Mean(1, self.rounds, 1)
        self.points = [[Mean(0, self.most, 1) for _ in b.SOURCES] for _ in range(race.players)]

    def add(self, batch: RaceBatch) -> None:
        """Counts these races too."""
        self.games += len(batch.winners)
        self.wins += np.bincount(batch.winners + 1, minlength=self.race.players + 1)[1:]
        self.by_card += batch.by_card
        self.lengths.add(batch.rounds)
        self.tension.add(batch)
        for name, values in a_game(batch).items():
            self.means[name].add(values)
        for seat, means in enumerate(self.points):
            for source, mean in enumerate(means):
                mean.add(batch.points[:, seat, source])

    def ratios(self, by_card: bool = False) -> Jackknife:
        """The figures of `RATIOS`, for the whole deck or for each card."""
        sums = self.by_card[: self.games].astype(np.float64)
        return Jackknife.of(_ratios, sums if by_card else sums.sum(axis=1, keepdims=True))

    def outcome(self) -> RaceOutcome:
        """The figures so far, with their intervals."""
        figures = {
            name: wilson(mean.total, self.games) if name in SHARES else mean.estimate()
            for name, mean in self.means.items()
        }
        rounds = self.by_card[:, :, b.ROUNDS].sum(axis=0)
        (overall,) = _estimates(self.ratios(), rounds.sum(keepdims=True))
        cards = _estimates(self.ratios(by_card=True), rounds)
        return RaceOutcome(
            games=self.games,
            seats=tuple(wilson(wins, self.games) for wins in self.wins.tolist()),
            rounds=figures["rounds"],
            lengths=self.lengths,
            unfinished=figures["unfinished"],
            tension=self.tension.tension(),
            overall={**figures, **overall},
            points=tuple(tuple(mean.estimate() for mean in seat) for seat in self.points),
            cards=tuple(map(CardPlay, rounds.tolist(), cards)),
        )


class PairedTally:
    """Two runs on the same luck."""

    def __init__(self, base: RaceSetup, variant: RaceSetup) -> None:
        self.base, self.variant = RaceTally(base), RaceTally(variant)
        self.seats = [Paired() for _ in range(base.players)]
        most = max(self.base.most, self.variant.most)
        self.means = {name: Paired(1 if name in SHARES else most) for name in A_GAME}

    def add(self, base: RaceBatch, variant: RaceBatch) -> None:
        """Counts these races too, each as it went both ways."""
        self.base.add(base)
        self.variant.add(variant)
        for seat, change in enumerate(self.seats):
            change.add(base.winners == seat, variant.winners == seat)
        old, new = a_game(base), a_game(variant)
        for name, change in self.means.items():
            change.add(old[name], new[name])

    def change(self) -> PairedChange:
        """The variant less the base game."""
        rounds = self.base.by_card[:, :, b.ROUNDS].sum(keepdims=True)[0]
        (ratios,) = _estimates(self.variant.ratios() - self.base.ratios(), rounds, signed=True)
        means = {name: change.estimate() for name, change in self.means.items()}
        return PairedChange(tuple(seat.estimate() for seat in self.seats), {**means, **ratios})


def a_game(batch: RaceBatch) -> dict[str, ArrayLike]:
    """The figures of `A_GAME`, with a value for each race."""
    points = np.einsum("gsp->pg", batch.points)
    values = (batch.rounds, batch.winners < 0, batch.steals, batch.steals > 0, *points)
    return dict(zip(A_GAME, values, strict=True))


def _most_points(race: RaceSetup) -> int:
    rules = race.rules
    listed = (*rules.reader_points, *rules.solver_points, rules.unsolved_points or 0)
    return max(rules.steal_points, *listed, *(len(card.slots) for card in race.cards))


def _ratios(sums: Floats) -> Floats:
    means = sums[..., list(A_ROUND.values())] / sums[..., [b.ROUNDS]]
    reader, solver = sums[..., [b.READER_POINTS]], sums[..., [b.SOLVER_POINTS]]
    return np.concatenate([means, reader / (reader + solver)], axis=-1)


def _estimates(
    found: Jackknife, rounds: NDArray[np.int64], signed: bool = False
) -> list[dict[str, Estimate | None]]:
    # As in `Mean`, two rare events beyond those seen are allowed for, so no interval is empty.
    rare = 2 * (Z95 / np.maximum(1, rounds).reshape(-1, 1)) ** 2
    halves = np.sqrt(student(max(1, len(found.left_out) - 1)) ** 2 * found.variance() + rare)

    def estimate(name: str, value: float, half: float) -> Estimate | None:
        most = 1 if name in SHARES else math.inf
        known = math.isfinite(value + half)
        return around(value, half, -most if signed else 0, most) if known else None

    return [
        dict(zip(RATIOS, map(estimate, RATIOS, values, margins), strict=True))
        for values, margins in zip(found.value.tolist(), halves.tolist(), strict=True)
    ]


SKILLS = (1.25, 1.5, 2.0)  # of the one player who is better than the rest
FULL_SIDE_RUN = 4_000  # past this, each skill gets a fifth as many games as the main run


def results(
    race: RaceSetup, games: int, seed: int, progress: Progress | None = None
) -> RaceResults:
    """A run, the same races without steals, and races with one more skilled player."""
    steals = None
    if race.has_steals:
        without = replace(race, rules=msgspec.structs.replace(race.rules, steals=False))
        steals = compare(without, race, games, seed, progress)
    main = steals.variant if steals else outcome(race, games, seed, progress)
    if len(set(race.skills)) == 1:
        side = max(min(games, FULL_SIDE_RUN), games // 5)
        return RaceResults(main, steals, tuple(_skilled(race, each, side, seed) for each in SKILLS))
    best = [seat for seat, skill in enumerate(race.skills) if skill == max(race.skills)]
    skilled = (SkilledWins(race.skills[seat], seat, main.seats[seat], games) for seat in best)
    return RaceResults(main, steals, tuple(skilled))


def outcome(
    race: RaceSetup, games: int, seed: int, progress: Progress | None = None
) -> RaceOutcome:
    """Plays so many races. Memory does not grow with their number."""
    tally = RaceTally(race)
    for batch in play(race, games, seed, progress=progress):
        tally.add(batch)
    return tally.outcome()


def compare(
    base: RaceSetup, variant: RaceSetup, games: int, seed: int, progress: Progress | None = None
) -> RaceComparison:
    """Play each race both ways. The intervals are those of the paired differences."""
    both = PairedTally(base, variant)
    runs = play(base, games, seed), play(variant, games, seed, progress=progress)
    for pair in zip(*runs, strict=True):
        both.add(*pair)
    return RaceComparison(both.base.outcome(), both.variant.outcome(), both.change())


def _skilled(race: RaceSetup, times: float, games: int, seed: int) -> SkilledWins:
    """The better player takes each seat equally often, so that no seat's luck counts as skill."""
    each, wins = -(-games // race.players), 0
    for seat in range(race.players):
        batches = play(replace(race, edge=(seat, times)), each, seed, seat * each)
        wins += sum(int((batch.winners == seat).sum()) for batch in batches)
    played = each * race.players
    return SkilledWins(times * race.skills[0], None, wilson(wins, played), played)
