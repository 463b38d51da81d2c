"""Running sums of races, and the figures that they give. Every interval is by game."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balance.arrays import Floats
from balance.guessing.race import batch as b
from balance.guessing.race.batch import Batch
from balance.guessing.race.results import CardPlay, Change, Outcome
from balance.guessing.race.setup import Race
from balance.sampling import Z95, Estimate, wilson
from balance.tallies import Jackknife, Mean, Paired, around, student

POINTS = ("reading_points", "guessing_points", "stealing_points")
A_GAME = ("rounds", "unfinished", "steals", "with_steal", *POINTS)
SHARES = ("unfinished", "with_steal", "unsolved", "stolen", "reader_share")
A_ROUND = {
    "slots": b.SLOTS,
    "unsolved": b.UNSOLVED,
    "stolen": b.STOLEN,
    "chips_spent": b.SPENT,
    "reader_points": b.READER_POINTS,
    "solver_points": b.SOLVER_POINTS,
}
RATIOS = (*A_ROUND, "reader_share")


class Tally:
    def __init__(self, race: Race) -> None:
        self.race, self.games = race, 0
        self.wins = np.zeros(race.players, np.int64)
        self.by_card = b.blank(race, 0).by_card
        # Only a single game needs these bounds, for want of any other interval.
        self.rounds = race.rules.round_limit
        self.most = self.rounds + race.players * (race.rules.track + 2 * _most_points(race))
        self.means = {name: Mean(0, self.most, 1) for name in A_GAME}
        self.means["rounds"] = Mean(1, self.rounds, 1)
        self.points = [[Mean(0, self.most, 1) for _ in b.SOURCES] for _ in range(race.players)]

    def add(self, batch: Batch) -> None:
        self.games += len(batch.winners)
        self.wins += np.bincount(batch.winners + 1, minlength=self.race.players + 1)[1:]
        self.by_card += batch.by_card
        for name, values in a_game(batch).items():
            self.means[name].add(values)
        for seat, means in enumerate(self.points):
            for source, mean in enumerate(means):
                mean.add(batch.points[:, seat, source])

    def ratios(self, by_card: bool = False) -> Jackknife:
        sums = self.by_card[: self.games].astype(np.float64)
        return Jackknife.of(_ratios, sums if by_card else sums.sum(axis=1, keepdims=True))

    def outcome(self) -> Outcome:
        figures = {
            name: wilson(mean.total, self.games) if name in SHARES else mean.estimate()
            for name, mean in self.means.items()
        }
        rounds = self.by_card[:, :, b.ROUNDS].sum(axis=0)
        (overall,) = _estimates(self.ratios(), rounds.sum(keepdims=True))
        cards = _estimates(self.ratios(by_card=True), rounds)
        return Outcome(
            games=self.games,
            seats=tuple(wilson(wins, self.games) for wins in self.wins.tolist()),
            rounds=figures["rounds"],
            unfinished=figures["unfinished"],
            overall={**figures, **overall},
            points=tuple(tuple(mean.estimate() for mean in seat) for seat in self.points),
            cards=tuple(map(CardPlay, rounds.tolist(), cards)),
        )


class PairedTally:
    """Two runs on the same luck."""

    def __init__(self, base: Race, variant: Race) -> None:
        self.base, self.variant = Tally(base), Tally(variant)
        self.seats = [Paired() for _ in range(base.players)]
        most = max(self.base.most, self.variant.most)
        self.means = {name: Paired(1 if name in SHARES else most) for name in A_GAME}

    def add(self, base: Batch, variant: Batch) -> None:
        self.base.add(base)
        self.variant.add(variant)
        for seat, change in enumerate(self.seats):
            change.add(base.winners == seat, variant.winners == seat)
        old, new = a_game(base), a_game(variant)
        for name, change in self.means.items():
            change.add(old[name], new[name])

    def change(self) -> Change:
        rounds = self.base.by_card[:, :, b.ROUNDS].sum(keepdims=True)[0]
        (ratios,) = _estimates(self.variant.ratios() - self.base.ratios(), rounds, signed=True)
        means = {name: change.estimate() for name, change in self.means.items()}
        return Change(tuple(seat.estimate() for seat in self.seats), {**means, **ratios})


def a_game(batch: Batch) -> dict[str, ArrayLike]:
    points = np.einsum("gsp->pg", batch.points)
    values = (batch.rounds, batch.winners < 0, batch.steals, batch.steals > 0, *points)
    return dict(zip(A_GAME, values, strict=True))


def _most_points(race: Race) -> int:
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
