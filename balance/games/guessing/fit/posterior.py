"""Draws from the fit's posterior, by Hamiltonian Monte Carlo (HMC) within a Gibbs sampler.

An unsolved card is unfamiliar or has weak clues, so the posterior is a bent ridge. A normal curve
fitted to it slides to one end and is sure of it; draws visit both ends as often as they deserve.

An HMC step gives the figures a random momentum, follows the gradient of the log density for a few
leapfrog steps, and accepts the end with a chance that corrects for the error of those steps.

Each sweep of the chain makes four updates:

1. An HMC step for each card, given the shared figures and the scales of `prior`.
2. A Gibbs draw of those, with the cards held still. This mixes well on a long log.
3. An HMC step for them, with the cards carried along. This mixes well on a short one.
4. A new kind for each card, likewise twice: with its figures held still, and carried along.

Doing both 2 and 3 is Yu and Meng's interweaving. The first sweeps are a warm-up: they tune the
step sizes, take the mass matrix from the Hessian, and are thrown away.
"""

from collections.abc import Callable
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from balance.arrays import Floats
from balance.defaults import Progress
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.prior import (
    KINDS,
    NARROWEST,
    USUAL_SCALES,
    USUAL_WEIGHTS,
    WIDEST,
    Prior,
)
from balance.games.guessing.fit.records import Scales

DRAWS = (200, 400)  # for a long log, and for a short one, whose sweeps are cheap
DRAWN_ROUNDS = 1_000_000  # draws times rounds, between those
# For the cards and for the deck, on a long log and on a short one, which leaves a longer ridge.
LEAPFROG_STEPS = ((3, 2), (5, 7))
WARM_UP = 0.25  # sweeps that are thrown away, for each one that is kept
TARGET_ACCEPTANCE = 0.75  # the share of HMC steps that the warm-up aims to accept
LARGEST_STEP_SIZE = 0.8  # in standard deviations
# How far the two halves of the draws may typically differ, in standard deviations.
CONVERGED_BELOW = 0.5
_USUAL, _WEIGHTS = np.array(astuple(USUAL_SCALES)), np.array(astuple(USUAL_WEIGHTS))
_CARD, _SLOT, _CLUE, _FAMILIARITY = range(4)
_OWN = [_CARD, _CLUE, _FAMILIARITY]
_LOG_SHARES = np.log([kind.share for kind in KINDS])


@dataclass(frozen=True)
class Posterior:
    """The draws that were kept, and the median of each scale."""

    draws: Floats  # each is a point, as `likelihood` defines it
    scales: Scales

    @property
    def converged(self) -> bool:
        """Whether the first and the second half of the draws agree."""
        early, late = (half.mean(axis=0) for half in np.array_split(self.draws, 2))
        spread = self.draws.var(axis=0)
        return bool(spread.all() and np.mean((early - late) ** 2 / spread) < CONVERGED_BELOW**2)


def estimate(
    likelihood: Likelihood,
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Posterior:
    """Runs one chain, warm-up first, and returns its draws."""
    count = int(np.clip(DRAWN_ROUNDS // likelihood.count, *DRAWS))
    warm_up, chain = int(WARM_UP * count), _Chain(likelihood, prior, rng)
    leapfrogs, played = LEAPFROG_STEPS[count > DRAWS[0]], likelihood.played
    alike = np.where(played, np.arange(len(played)), played.argmin())
    draws, scales = np.empty((count, *likelihood.shape)), np.empty((count, len(_USUAL)))
    for sweep in range(-warm_up, count):
        done = sweep + warm_up
        if sweep < 0 and (done < 5 or done % (warm_up // 10) == 0):
            chain.adapt_mass_matrix(share=1.0 if done < 5 else 0.3)
        chain.sweep(leapfrogs, learning_rate=0.0 if sweep >= 0 else 2 / np.sqrt(done + 4))
        if sweep >= 0:
            # The log says the same of every card that it lacks, so luck must not rank them.
            probits = prior.centre + (chain.point - prior.centre)[alike]
            draws[sweep], scales[sweep] = _as_hazards(probits)[0], chain.scales
        if progress:
            progress(done + 1, warm_up + count)
    return Posterior(draws, Scales(*np.median(scales, axis=0).tolist()))


class _Chain:
    """The state of the sampler. Its `point` is laid out like the prior's centre."""

    def __init__(self, likelihood: Likelihood, prior: Prior, rng: np.random.Generator) -> None:
        self.likelihood, self.prior, self.rng = likelihood, prior, rng
        cards, size = likelihood.shape
        self.hazards = 1 - np.eye(size)[-1]
        # What each shared figure adds to a card's row.
        slots = np.eye(size)[:, : (size - 1) * prior.printed]
        self.effect = np.column_stack([self.hazards, 1 - self.hazards, slots])
        self.shared, self.scales = np.zeros(self.effect.shape[1]), _USUAL.copy()
        self.kinds = np.zeros(cards, np.int64)
        self.shifts = np.array([kind[1:] for kind in KINDS]) @ self.effect[:, :2].T
        # A start with no spread would pass for scales of nothing.
        self.point = prior.centre + 0.3 * rng.standard_normal(likelihood.shape)
        self.log_likelihoods, self.gradient = self._by_card(self.point)
        self.information = np.zeros((cards, size, size))
        self.step_sizes, self.deck_step_size = (
            np.full(cards, LARGEST_STEP_SIZE / 2),
            np.full(1, LARGEST_STEP_SIZE / 2),
        )

    @property
    def centre(self) -> Floats:
        """The prior's centre for each card, given its kind."""
        return np.asarray(self.prior.centre + self.shifts[self.kinds])

    def adapt_mass_matrix(self, share: float) -> None:
        """Moves the mass matrix by `share` towards the Hessian at the present point.

        The mass matrix sets only how quickly the chain mixes, not what it converges to.
        """
        point, slope = _as_hazards(self.point)
        hessian = self.likelihood.derivatives(point)[1] * slope[:, :, None] * slope[:, None, :]
        curvatures, axes = np.linalg.eigh(hessian)
        found = (axes * curvatures.clip(0)[:, None]) @ axes.swapaxes(1, 2)
        self.information += share * (found - self.information)
        self.mass_roots = _inverse_root(self.information + self._own_precision())

    def sweep(self, leapfrogs: tuple[int, int], learning_rate: float) -> None:
        """Updates every figure. A `learning_rate` above 0 also tunes the step sizes."""
        chances = self._hmc_cards(leapfrogs[0]), self._hmc_deck(self._gibbs_deck(), leapfrogs[1])
        for step_sizes, chance in zip((self.step_sizes, self.deck_step_size), chances, strict=True):
            step_sizes[:] = (
                step_sizes * np.exp(learning_rate * (chance - TARGET_ACCEPTANCE))
            ).clip(max=LARGEST_STEP_SIZE)
        self._gibbs_kinds()
        self._jump_kinds()

    def _gibbs_kinds(self) -> None:
        """Draws each card's kind given its figures."""
        away = (self.point - self.prior.centre - self.effect @ self.shared)[:, None] - self.shifts
        logs = _LOG_SHARES - (away @ self._own_precision() * away).sum(axis=2) / 2
        self.kinds = (logs + self.rng.gumbel(size=logs.shape)).argmax(axis=1)

    def _jump_kinds(self) -> None:
        """A Metropolis step to another kind, across a valley that no leapfrog would cross."""
        kinds = (self.kinds + self.rng.integers(1, len(KINDS), len(self.kinds))) % len(KINDS)
        point = self.point + self.shifts[kinds] - self.shifts[self.kinds]
        log_likelihoods, gradient = self._by_card(point)
        gain = log_likelihoods + _LOG_SHARES[kinds] - self.log_likelihoods - _LOG_SHARES[self.kinds]
        accepted = -self.rng.exponential(size=len(gain)) < gain
        self.kinds = np.where(accepted, kinds, self.kinds)
        self._accept(accepted, point, log_likelihoods, gradient)

    def _accept(
        self, accepted: NDArray[np.bool_], point: Floats, log_likelihoods: Floats, gradient: Floats
    ) -> None:
        self.point = np.where(accepted[:, None], point, self.point)
        self.gradient = np.where(accepted[:, None], gradient, self.gradient)
        self.log_likelihoods = np.where(accepted, log_likelihoods, self.log_likelihoods)

    def _by_card(self, probits: Floats) -> tuple[Floats, Floats]:
        """Each card's log-likelihood, and its gradient in the probits."""
        point, slope = _as_hazards(probits)
        log_likelihoods, gradient = self.likelihood.by_card(point)
        return log_likelihoods, gradient * slope

    def _own_precision(self) -> Floats:
        """The prior's precision matrix of a card's row, given the shared figures."""
        card, clue, familiarity = self.scales[_OWN] ** 2
        alone = np.diag(np.where(self.hazards, clue, familiarity))
        return np.linalg.inv(alone + card * np.outer(self.hazards, self.hazards))

    def _shared_precision(self) -> Floats:
        scales = np.full(len(self.shared), self.scales[_SLOT])
        scales[:2] = self.prior.level, self.prior.familiarity_level
        return np.asarray(scales**-2)

    def _hmc_cards(self, leapfrogs: int) -> Floats:
        """Moves each card by itself, and returns each one's chance of acceptance."""
        mean, precision = self.centre + self.effect @ self.shared, self._own_precision()

        def log_density(
            point: Floats, log_likelihoods: Floats, gradient: Floats
        ) -> tuple[Floats, Floats]:
            pull = (point - mean) @ precision
            return log_likelihoods - (pull * (point - mean)).sum(axis=1) / 2, gradient - pull

        return self._hmc_step(
            self.point, self.mass_roots, self.step_sizes, leapfrogs, lambda same: same, log_density
        )[1]

    def _gibbs_deck(self) -> Floats:
        """Draws the shared figures and scales given the cards.

        Returns what a card, clue and familiarity scale of 1 would each add to the point.
        """
        rng, residuals = self.rng, self.point - self.centre
        weighted = self.effect.T @ self._own_precision()
        root = _inverse_root(
            len(residuals) * weighted @ self.effect + np.diag(self._shared_precision())
        )
        noise = rng.standard_normal(len(root))
        self.shared = root @ (root.T @ weighted @ residuals.sum(axis=0) + noise)

        residuals = residuals - self.effect @ self.shared
        card, clue, _ = self.scales[_OWN] ** -2
        level_precision = card + clue * self.hazards.sum()
        levels = clue * (residuals @ self.hazards) / level_precision + rng.normal(
            0, level_precision**-0.5, len(residuals)
        )
        by_card = np.outer(levels, self.hazards)
        parts = np.array(
            [by_card, (residuals - by_card) * self.hazards, residuals * (1 - self.hazards)]
        )

        for at, figures in enumerate((levels, self.shared[2:], parts[1, :, :-1], residuals[:, -1])):
            squares = (figures**2).sum() + _WEIGHTS[at] * _USUAL[at] ** 2
            scale = np.sqrt(squares / rng.chisquare(figures.size + _WEIGHTS[at]))
            if NARROWEST < scale < WIDEST:
                self.scales[at] = scale
        return np.asarray(parts / self.scales[_OWN, None, None])

    def _hmc_deck(self, parts: Floats, leapfrogs: int) -> Floats:
        """Moves the shared figures and the scales, and every card with them."""
        count, precision, centre = len(parts), self._shared_precision(), self.centre
        usual, weights = _USUAL[_OWN], _WEIGHTS[_OWN]
        flat = parts.reshape(count, -1)
        weighted = (self.information @ parts.transpose(1, 2, 0)).transpose(2, 0, 1)
        across = weighted.sum(axis=1) @ self.effect
        among = self.effect.T @ self.information.sum(axis=0) @ self.effect
        hessian = np.block([[flat @ weighted.reshape(count, -1).T, across], [across.T, among]])
        root = _inverse_root(hessian + np.diag(np.append(2 * weights / usual**2, precision)))

        def to_point(figures: Floats) -> Floats:
            own = (figures[0, :count] @ flat).reshape(self.point.shape)
            return np.asarray(centre + own + self.effect @ figures[0, count:])

        def log_density(
            figures: Floats, log_likelihoods: Floats, gradient: Floats
        ) -> tuple[Floats, Floats]:
            scales, shared = figures[0, :count], figures[0, count:]
            allowed = all(NARROWEST <= scale <= WIDEST for scale in scales.tolist())
            scales = scales if allowed else scales.clip(NARROWEST, WIDEST)
            squares = weights * (usual / scales) ** 2
            value = log_likelihoods.sum() - (precision @ shared**2 + squares.sum()) / 2
            value -= (weights + 1) @ np.log(scales)
            by_scale = flat @ gradient.ravel() + (squares - weights - 1) / scales
            by_shared = gradient.sum(axis=0) @ self.effect - precision * shared
            return np.array([value if allowed else -np.inf]), np.concatenate([by_scale, by_shared])[
                None
            ]

        start = np.append(self.scales[_OWN], self.shared)[None]
        (end,), chance = self._hmc_step(
            start, root[None], self.deck_step_size, leapfrogs, to_point, log_density
        )
        self.scales[_OWN], self.shared = end[:count], end[count:]
        return chance

    def _hmc_step(
        self,
        start: Floats,
        mass_roots: Floats,
        step_sizes: Floats,
        leapfrogs: int,
        to_point: Callable[[Floats], Floats],
        log_density: Callable[[Floats, Floats, Floats], tuple[Floats, Floats]],
    ) -> tuple[Floats, Floats]:
        """One HMC step for each row of `start`. Returns the new rows, and each one's chance.

        `mass_roots` are square roots of the inverse mass matrices. `to_point` turns the rows into
        the chain's point, and `log_density` gives each row's log posterior and its gradient.
        """
        step = (step_sizes * self.rng.uniform(0.6, 1.2, len(step_sizes)))[:, None]
        momentum, end = self.rng.standard_normal(start.shape), start
        value, slope = log_density(start, self.log_likelihoods, self.gradient)
        before = value - (momentum**2).sum(axis=1) / 2
        # A trajectory that diverges overflows, and is refused.
        with np.errstate(all="ignore"):
            for leapfrog in range(leapfrogs):
                momentum += (step if leapfrog else step / 2) * (slope[:, None] @ mass_roots)[:, 0]
                end = end + step * (mass_roots @ momentum[:, :, None])[:, :, 0]
                point = to_point(end)
                log_likelihoods, gradient = self._by_card(point)
                value, slope = log_density(end, log_likelihoods, gradient)
            momentum += step / 2 * (slope[:, None] @ mass_roots)[:, 0]
            log_ratio = value - (momentum**2).sum(axis=1) / 2 - before
            chance = np.where(np.isnan(log_ratio), 0, np.exp(log_ratio.clip(max=0)))
        accepted = self.rng.random(len(chance)) < chance
        self._accept(accepted, point, log_likelihoods, gradient)
        return np.where(accepted[:, None], end, start), chance


def _as_hazards(probits: Floats) -> tuple[Floats, Floats]:
    """The likelihood's point, and its slope in each figure."""
    hazards = -log_ndtr(-probits)
    point = np.log(hazards)
    slope = np.exp(hazards - point - probits**2 / 2) / np.sqrt(2 * np.pi)
    point[:, -1], slope[:, -1] = probits[:, -1], 1
    return point, slope


def _inverse_root(precision: Floats) -> Floats:
    return np.asarray(np.linalg.inv(np.linalg.cholesky(precision)).swapaxes(-1, -2))
