"""What is believed before the log is read, and draws from what is believed after it."""

from collections.abc import Callable, Container, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from scipy.special import log_ndtr, logit, ndtri

from balance.arrays import Floats
from balance.defaults import Progress
from balance.games.guessing.card import ClueCard
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.records import Widths
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.uncertainty import was_fitted

# How cards borrow from each other.
#
#     strength    = the deck's own + the deck's level + the slot number's + the card's + the clue's,
#                   as a probit
#     familiarity = the deck's own + the deck's level + the card's, as log odds
#
# Each addition is normal around 0. The deck's levels and the slot numbers' are **shared**.
# Probits leave room for duds. Log hazards that are spread as widely make giveaways too common.

USUAL_WIDTHS = Widths(card=0.27, slot=0.27, clue=0.6, familiarity=1.8)
# Each usual width counts as this many figures measured exactly. A short log cannot tell a spread of
# familiarity from one of whole cards' strength, so the second widens only on good evidence.
USUAL_WEIGHTS = Widths(card=20, slot=3, clue=10, familiarity=3)
NARROWEST, WIDEST = 0.05, 3.0
# A chance of 0 or 1 as a centre could never be moved by evidence.
STRENGTHS = (0.002, 0.98)
FAMILIARITIES = (0.02, 0.98)
UNSTATED_FAMILIARITY = 0.75


@dataclass(frozen=True)
class Prior:
    centre: Floats
    printed: bool
    level: float  # the width of the deck's level of strength
    familiarity_level: float


def prior_for(
    cards: Sequence[ClueCard], rules: GuessingRules, printed: bool, refitted: Container[str] = ()
) -> Prior:
    """What a fit wrote on the cards that are `refitted` is left out."""
    cards = [_unfitted(card) if card.id in refitted else card for card in cards]
    strengths = np.full((len(cards), max(len(card.slots) for card in cards)), 0.5)
    for row, card in zip(strengths, cards, strict=True):
        row[: len(card.slots)] = [rules.slot_strength(slot) for slot in card.printed]
    rated = any(slot.strength is not None for card in cards for slot in card.slots)
    stated = any(card.familiarity < 1 for card in cards)
    known = [
        card.familiarity
        if stated and not (was_fitted(card) and card.id in refitted)
        else UNSTATED_FAMILIARITY
        for card in cards
    ]
    centre = np.column_stack(
        [ndtri(strengths.clip(*STRENGTHS)), logit(np.clip(known, *FAMILIARITIES))]
    )
    return Prior(centre, printed, 0.3 if rated else 0.6, 1.0 if stated else 1.25)


def _unfitted(card: ClueCard) -> ClueCard:
    slots = tuple(replace(slot, strength=None) if was_fitted(slot) else slot for slot in card.slots)
    return replace(card, slots=slots, familiarity=1.0 if was_fitted(card) else card.familiarity)


# An unsolved card is unfamiliar or has weak clues, so the posterior is a bent ridge. A normal curve
# fitted to it slides to one end and is sure of it; draws visit both ends as often as they deserve.
#
# A sweep moves each card given the shared figures and the widths, and then moves those twice: with
# the cards held still, which is quick on a long log, and with the cards carried along, which is
# quick on a short one (Yu and Meng's interweaving).

DRAWS = (200, 400)  # for a long log, and for a short one, whose sweeps are cheap
DRAWN_ROUNDS = 1_000_000  # draws times rounds, between those
# Leaps in a move of the cards and in one of the deck. A short log leaves a longer ridge to travel.
LEAPS = ((3, 2), (5, 7))
TUNING = 0.25  # sweeps that tune the steps and are thrown away, for each draw
ACCEPTED = 0.75  # the share of moves that tuning aims at
LONGEST_STEP = 0.8  # in standard deviations
SETTLED = 0.5  # how far the two halves of the draws typically differ, in standard deviations
_USUAL, _WEIGHTS = np.array(astuple(USUAL_WIDTHS)), np.array(astuple(USUAL_WEIGHTS))
_CARD, _SLOT, _CLUE, _FAMILIARITY = range(4)
_OWN = [_CARD, _CLUE, _FAMILIARITY]


@dataclass(frozen=True)
class Posterior:
    draws: Floats  # of the likelihood's point
    widths: Widths

    @property
    def converged(self) -> bool:
        early, late = (half.mean(axis=0) for half in np.array_split(self.draws, 2))
        spread = self.draws.var(axis=0)
        return bool(spread.all() and np.mean((early - late) ** 2 / spread) < SETTLED**2)


def estimate(
    likelihood: Likelihood,
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Posterior:
    count = int(np.clip(DRAWN_ROUNDS // likelihood.count, *DRAWS))
    tuning, chain = int(TUNING * count), _Chain(likelihood, prior, rng)
    leaps, played = LEAPS[count > DRAWS[0]], likelihood.played
    alike = np.where(played, np.arange(len(played)), played.argmin())
    draws, widths = np.empty((count, *likelihood.shape)), np.empty((count, len(_USUAL)))
    for sweep in range(-tuning, count):
        done = sweep + tuning
        if sweep < 0 and (done < 5 or done % (tuning // 10) == 0):
            chain.measure(share=1.0 if done < 5 else 0.3)
        chain.sweep(leaps, tuning=0.0 if sweep >= 0 else 2 / np.sqrt(done + 4))
        if sweep >= 0:
            # The log says the same of every card that it lacks, so luck must not rank them.
            probits = prior.centre + (chain.point - prior.centre)[alike]
            draws[sweep], widths[sweep] = _as_hazards(probits)[0], chain.widths
        if progress:
            progress(done + 1, tuning + count)
    return Posterior(draws, Widths(*np.median(widths, axis=0).tolist()))


class _Chain:
    def __init__(self, likelihood: Likelihood, prior: Prior, rng: np.random.Generator) -> None:
        self.likelihood, self.prior, self.rng = likelihood, prior, rng
        cards, size = likelihood.shape
        self.hazards = 1 - np.eye(size)[-1]
        # What each shared figure adds to a card's row.
        slots = np.eye(size)[:, : (size - 1) * prior.printed]
        self.effect = np.column_stack([self.hazards, 1 - self.hazards, slots])
        self.shared, self.widths = np.zeros(self.effect.shape[1]), _USUAL.copy()
        # A start with no spread would pass for widths of nothing.
        self.point = prior.centre + 0.3 * rng.standard_normal(likelihood.shape)
        self.logs, self.gradient = self._by_card(self.point)
        self.information = np.zeros((cards, size, size))
        self.steps, self.deck_step = np.full(cards, LONGEST_STEP / 2), np.full(1, LONGEST_STEP / 2)

    def measure(self, share: float) -> None:
        """Learns the posterior's shape, which sets only how quickly the chain moves."""
        point, slope = _as_hazards(self.point)
        bend = self.likelihood.derivatives(point)[1] * slope[:, :, None] * slope[:, None, :]
        bends, axes = np.linalg.eigh(bend)
        found = (axes * bends.clip(0)[:, None]) @ axes.swapaxes(1, 2)
        self.information += share * (found - self.information)
        self.roots = _inverse_root(self.information + self._own_precision())

    def sweep(self, leaps: tuple[int, int], tuning: float) -> None:
        chances = self._move_cards(leaps[0]), self._move_deck(self._draw_deck(), leaps[1])
        for steps, chance in zip((self.steps, self.deck_step), chances, strict=True):
            steps[:] = (steps * np.exp(tuning * (chance - ACCEPTED))).clip(max=LONGEST_STEP)

    def _by_card(self, probits: Floats) -> tuple[Floats, Floats]:
        point, slope = _as_hazards(probits)
        logs, gradient = self.likelihood.by_card(point)
        return logs, gradient * slope

    def _own_precision(self) -> Floats:
        """Of a card's row, given the shared figures."""
        card, clue, familiarity = self.widths[_OWN] ** 2
        alone = np.diag(np.where(self.hazards, clue, familiarity))
        return np.linalg.inv(alone + card * np.outer(self.hazards, self.hazards))

    def _shared_precision(self) -> Floats:
        widths = np.full(len(self.shared), self.widths[_SLOT])
        widths[:2] = self.prior.level, self.prior.familiarity_level
        return np.asarray(widths**-2)

    def _move_cards(self, leaps: int) -> Floats:
        mean, precision = self.prior.centre + self.effect @ self.shared, self._own_precision()

        def density(point: Floats, logs: Floats, gradient: Floats) -> tuple[Floats, Floats]:
            pull = (point - mean) @ precision
            return logs - (pull * (point - mean)).sum(axis=1) / 2, gradient - pull

        return self._glide(self.point, self.roots, self.steps, leaps, lambda same: same, density)[1]

    def _draw_deck(self) -> Floats:
        """Draws the shared figures and widths given the cards.

        Returns what a card, clue and familiarity width of 1 would each add to the point.
        """
        rng, apart = self.rng, self.point - self.prior.centre
        weighted = self.effect.T @ self._own_precision()
        root = _inverse_root(
            len(apart) * weighted @ self.effect + np.diag(self._shared_precision())
        )
        noise = rng.standard_normal(len(root))
        self.shared = root @ (root.T @ weighted @ apart.sum(axis=0) + noise)

        apart = apart - self.effect @ self.shared
        card, clue, _ = self.widths[_OWN] ** -2
        sure = card + clue * self.hazards.sum()
        levels = clue * (apart @ self.hazards) / sure + rng.normal(0, sure**-0.5, len(apart))
        by_card = np.outer(levels, self.hazards)
        parts = np.array([by_card, (apart - by_card) * self.hazards, apart * (1 - self.hazards)])

        for at, figures in enumerate((levels, self.shared[2:], parts[1, :, :-1], apart[:, -1])):
            squares = (figures**2).sum() + _WEIGHTS[at] * _USUAL[at] ** 2
            width = np.sqrt(squares / rng.chisquare(figures.size + _WEIGHTS[at]))
            if NARROWEST < width < WIDEST:
                self.widths[at] = width
        return np.asarray(parts / self.widths[_OWN, None, None])

    def _move_deck(self, parts: Floats, leaps: int) -> Floats:
        """Moves the shared figures and the widths, and every card with them."""
        count, precision = len(parts), self._shared_precision()
        usual, weights = _USUAL[_OWN], _WEIGHTS[_OWN]
        flat = parts.reshape(count, -1)
        bent = (self.information @ parts.transpose(1, 2, 0)).transpose(2, 0, 1)
        across = bent.sum(axis=1) @ self.effect
        among = self.effect.T @ self.information.sum(axis=0) @ self.effect
        bend = np.block([[flat @ bent.reshape(count, -1).T, across], [across.T, among]])
        root = _inverse_root(bend + np.diag(np.append(2 * weights / usual**2, precision)))

        def place(figures: Floats) -> Floats:
            own = (figures[0, :count] @ flat).reshape(self.point.shape)
            return np.asarray(self.prior.centre + own + self.effect @ figures[0, count:])

        def density(figures: Floats, logs: Floats, gradient: Floats) -> tuple[Floats, Floats]:
            widths, shared = figures[0, :count].clip(NARROWEST, WIDEST), figures[0, count:]
            squares = weights * (usual / widths) ** 2
            value = logs.sum() - (precision @ shared**2 + squares.sum()) / 2
            value -= (weights + 1) @ np.log(widths)
            slope = np.append(
                flat @ gradient.ravel() + (squares - weights - 1) / widths,
                gradient.sum(axis=0) @ self.effect - precision * shared,
            )
            allowed = (widths == figures[0, :count]).all()
            return np.array([value if allowed else -np.inf]), slope[None]

        start = np.append(self.widths[_OWN], self.shared)[None]
        (end,), chance = self._glide(start, root[None], self.deck_step, leaps, place, density)
        self.widths[_OWN], self.shared = end[:count], end[count:]
        return chance

    def _glide(
        self,
        start: Floats,
        roots: Floats,
        steps: Floats,
        leaps: int,
        place: Callable[[Floats], Floats],
        density: Callable[[Floats, Floats, Floats], tuple[Floats, Floats]],
    ) -> tuple[Floats, Floats]:
        """A Hamiltonian Monte Carlo move of each row by itself: its end, and its chance."""
        step = (steps * self.rng.uniform(0.6, 1.2, len(steps)))[:, None]
        speed, end = self.rng.standard_normal(start.shape), start
        value, slope = density(start, self.logs, self.gradient)
        before = value - (speed**2).sum(axis=1) / 2
        # A move that flies off overflows, and is refused.
        with np.errstate(all="ignore"):
            for leap in range(leaps):
                speed += (step if leap else step / 2) * (slope[:, None] @ roots)[:, 0]
                end = end + step * (roots @ speed[:, :, None])[:, :, 0]
                point = place(end)
                logs, gradient = self._by_card(point)
                value, slope = density(end, logs, gradient)
            speed += step / 2 * (slope[:, None] @ roots)[:, 0]
            gain = value - (speed**2).sum(axis=1) / 2 - before
            chance = np.where(np.isnan(gain), 0, np.exp(gain.clip(max=0)))
        taken = self.rng.random(len(chance)) < chance
        self.point = np.where(taken[:, None], point, self.point)
        self.gradient = np.where(taken[:, None], gradient, self.gradient)
        self.logs = np.where(taken, logs, self.logs)
        return np.where(taken[:, None], end, start), chance


def _as_hazards(probits: Floats) -> tuple[Floats, Floats]:
    """The likelihood's point, and its slope in each figure."""
    hazards = -log_ndtr(-probits)
    point = np.log(hazards)
    slope = np.exp(hazards - point - probits**2 / 2) / np.sqrt(2 * np.pi)
    point[:, -1], slope[:, -1] = probits[:, -1], 1
    return point, slope


def _inverse_root(precision: Floats) -> Floats:
    return np.asarray(np.linalg.inv(np.linalg.cholesky(precision)).swapaxes(-1, -2))
