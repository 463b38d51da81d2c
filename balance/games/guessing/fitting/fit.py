"""From logged rounds to strengths and familiarity: the prior, the posterior and its summary."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from balance.arrays import Floats
from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fitting.likelihood import MOST_GUESSERS, MOST_SLOTS, Likelihood
from balance.games.guessing.fitting.results import (
    Fit,
    FittedCard,
    FittedClue,
    Order,
    Round,
    Widths,
)
from balance.games.guessing.rules import GuessingRules
from balance.statistics import DEFAULT_SEED, FALSE_ALARM_RATE, Z95, Estimate, stream
from balance.text.language import say

# What is believed before the log is read, and how cards borrow from each other.
#
#     log hazard  = the deck's own + the deck's level + the slot number's + the card's + the clue's
#     familiarity = the deck's own + the deck's level + the card's, as log odds
#
# Each addition is normal around 0. The deck's levels and the slot numbers' are **shared**.

USUAL_WIDTHS = Widths(card=0.5, slot=0.5, clue=0.9, familiarity=1.0)
# A chance of 0 or 1 as a centre could never be moved by evidence.
STRENGTHS = (0.002, 0.98)
FAMILIARITIES = (0.02, 0.98)
UNSTATED_FAMILIARITY = 0.9


@dataclass(frozen=True)
class Prior:
    centre: Floats
    printed: bool
    level: float  # the width of the deck's level of strength
    familiarity_level: float

    def shared(self, widths: Widths) -> Floats:
        """What one standard deviation of each shared figure adds to a card's row."""
        slots = self.centre.shape[1] - 1
        effect = np.zeros((slots + 1, 2 + slots * self.printed))
        effect[:-1, 0], effect[-1, 1] = self.level, self.familiarity_level
        if self.printed:
            effect[:-1, 2:] = widths.slot * np.eye(slots)
        return effect

    def patterns(self) -> dict[str, Floats]:
        """The covariance that each width adds to a card's row, when it is 1."""
        last = np.eye(self.centre.shape[1])[-1]
        return {
            "card": np.outer(1 - last, 1 - last),
            "clue": np.diag(1 - last),
            "familiarity": np.diag(last),
        }

    def own(self, widths: Widths) -> Floats:
        """The covariance of a card's row, given the shared figures."""
        parts = [getattr(widths, name) ** 2 * each for name, each in self.patterns().items()]
        return np.asarray(sum(parts))


def prior_for(cards: Sequence[ClueCard], rules: GuessingRules, printed: bool) -> Prior:
    strengths = np.full((len(cards), max(len(card.slots) for card in cards)), 0.5)
    for row, card in zip(strengths, cards, strict=True):
        row[: len(card.slots)] = [rules.slot_strength(slot) for slot in card.printed]
    rated = any(slot.strength is not None for card in cards for slot in card.slots)
    stated = any(card.familiarity < 1 for card in cards)
    known = [card.familiarity if stated else UNSTATED_FAMILIARITY for card in cards]
    centre = np.column_stack(
        [np.log(-np.log1p(-strengths.clip(*STRENGTHS))), logit(np.clip(known, *FAMILIARITIES))]
    )
    return Prior(centre, printed, 0.5 if rated else 1.0, 1.0 if stated else 1.5)


USUAL_WEIGHT = 3.0  # the usual widths count as this many figures measured exactly
WIDTH_RANGE = (0.1, 2.5)
# Where one of several clues may have solved a round, the curve can be flat or bend the wrong way.
# It is never taken to be flatter than this share of the prior's.
FLATTEST = 0.5
MOST_WIDENING = 3.0


@dataclass(frozen=True)
class NormalApproximation:
    """A map from independent standard normals to deviations."""

    own: Floats  # for each card, a square root of its covariance given the shared figures
    shared: Floats  # a square root of the shared figures' covariance
    follows: Floats  # how each card's row moves with the shared normals

    def deviation(self, own: Floats, shared: Floats) -> Floats:
        return np.asarray((self.own @ own[:, :, None])[:, :, 0] + self.follows @ shared)

    def covariance(self) -> Floats:
        return _square(self.own) + _square(self.follows)

    def widened(self, scatter: Floats) -> "NormalApproximation":
        """A fitted normal curve is too narrow where the likelihood is not normal itself.

        To first order (linear response), a covariance V lacks V R V, where R is the covariance of
        the part of the likelihood's slope that no straight line explains.
        """
        extra = self.own.swapaxes(1, 2) @ scatter @ self.own
        # One far draw must not decide a card's intervals.
        extra /= (np.linalg.norm(extra, axis=(1, 2), keepdims=True) / MOST_WIDENING).clip(1)
        own = self.own @ np.linalg.cholesky(np.eye(extra.shape[1]) + extra)
        return NormalApproximation(own, self.shared, self.follows)


def curve_for(information: Floats, prior: Prior, widths: Widths) -> NormalApproximation:
    """Cards meet only through the shared figures, so each is inverted alone."""
    covariance, effect = prior.own(widths), prior.shared(widths)
    root, precision = np.linalg.cholesky(covariance), np.linalg.inv(covariance)
    own = root @ _inverse_root(np.eye(len(root)) + root.T @ information @ root)
    follows = _square(own) @ (precision @ effect)
    told = effect.T @ precision @ (effect - follows).sum(axis=0)
    shared = _inverse_root(np.eye(len(told)) + told)
    return NormalApproximation(own, shared, follows @ shared)


def widths_for(
    prior: Prior, widths: Widths, curve: NormalApproximation, point: Floats, shared: Floats
) -> Widths:
    """MacKay's update: the squares found, over how many figures the log has really measured."""
    precision, effect = np.linalg.inv(prior.own(widths)), prior.shared(widths)
    pull = (point - prior.centre - effect @ shared) @ precision
    unsure = (_square(curve.own) + _square(curve.follows - effect @ curve.shared)).sum(axis=0)
    sure = len(point) * precision - precision @ unsure @ precision

    def update(name: str, squares: float, measured: float) -> float:
        usual = USUAL_WEIGHT * getattr(USUAL_WIDTHS, name) ** 2
        variance = (squares + usual) / (max(measured, 0) + USUAL_WEIGHT)
        return float(np.clip(np.sqrt(variance), *WIDTH_RANGE))

    found = {}
    for name, pattern in prior.patterns().items():
        variance = getattr(widths, name) ** 2
        squares = variance**2 * ((pull @ pattern) * pull).sum()
        found[name] = update(name, squares, variance * (sure * pattern).sum())
    measured = (1 - np.diag(_square(curve.shared))[2:]).sum()
    return Widths(slot=update("slot", widths.slot**2 * (shared[2:] ** 2).sum(), measured), **found)


def _inverse_root(matrices: Floats) -> Floats:
    bends, axes = np.linalg.eigh(matrices)
    return np.asarray(axes / np.sqrt(bends.clip(FLATTEST))[..., None, :])


def _square(roots: Floats) -> Floats:
    return roots @ roots.swapaxes(-1, -2)


# What the log and the prior say together.
#
# The peak of the penalised likelihood is only a start. With thousands of thinly tested clues it
# lies off centre, and pooling widths measured there can run away. So the slope and the bend of the
# likelihood are then averaged over the fit's own uncertainty: Gaussian variational Bayes.

CLIMBS = 3
MOVING_PASSES, AVERAGED_PASSES = 9, 9
LONGEST_STEP = 1.0  # in log hazard or log odds
SETTLED = 0.25  # the last pass's typical move, in standard deviations


@dataclass(frozen=True)
class Posterior:
    point: Floats
    curve: NormalApproximation
    widths: Widths
    converged: bool

    def draw(self, rng: np.random.Generator) -> Floats:
        own = rng.standard_normal(self.point.shape)
        return self.point + self.curve.deviation(own, rng.standard_normal(len(self.curve.shared)))


@dataclass(frozen=True)
class _Search:
    """Moves from a place, measured along a curve: there the peak is round and soon reached."""

    prior: Prior
    widths: Widths
    curve: NormalApproximation
    point: Floats
    shared: Floats

    def place(self, move: Floats) -> tuple[Floats, Floats]:
        own, shared = move[: self.point.size].reshape(self.point.shape), move[self.point.size :]
        moved = self.point + self.curve.deviation(own, shared)
        return moved, self.shared + self.curve.shared @ shared

    def penalised(self, point: Floats, shared: Floats, gradient: Floats) -> tuple[float, Floats]:
        """The prior's penalty, and the slope along each move of it less the log-likelihood."""
        effect = self.prior.shared(self.widths)
        apart = point - self.prior.centre - effect @ shared
        pull = apart @ np.linalg.inv(self.prior.own(self.widths))
        slope = pull - gradient
        by_shared = np.einsum("ci,cij->j", slope, self.curve.follows)
        by_shared += (shared - pull.sum(axis=0) @ effect) @ self.curve.shared
        penalty = ((pull * apart).sum() + (shared**2).sum()) / 2
        return penalty, np.append(slope[:, None, :] @ self.curve.own, by_shared)

    def climb(self, likelihood: Likelihood) -> tuple[Floats, Floats]:
        def cost(move: Floats) -> tuple[float, Floats]:
            point, shared = self.place(move)
            value, gradient = likelihood.with_gradient(point)
            penalty, slope = self.penalised(point, shared, gradient)
            return penalty - value, slope

        start = np.zeros(self.point.size + len(self.shared))
        found = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 8})
        return self.place(found.x)

    def step(self, gradient: Floats) -> tuple[Floats, Floats]:
        """Newton's step, cut short for any card that it would throw far."""
        point, shared = self.place(-self.penalised(self.point, self.shared, gradient)[1])
        move = point - self.point
        longest = np.abs(move).max(axis=1, keepdims=True)
        return self.point + move / (longest / LONGEST_STEP).clip(1), shared


def estimate(
    likelihood: Likelihood,
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Posterior:
    widths, point = USUAL_WIDTHS, prior.centre
    shared = np.zeros(prior.shared(widths).shape[1])
    for _ in range(CLIMBS):
        gradient, information = likelihood.derivatives(point)
        curve = curve_for(information, prior, widths)
        point, shared = _Search(prior, widths, curve, point, shared).climb(likelihood)

    gradient, information = likelihood.derivatives(point)
    curve, anchor = curve_for(information, prior, widths), point
    scatter = np.zeros_like(information)
    # A short log is quick to evaluate, and its wide curves need more draws.
    pairs = int(np.clip(6000 // likelihood.count, 1, 6))
    passes = MOVING_PASSES + AVERAGED_PASSES
    for done in range(passes):
        share = 1 / max(1.6, done - MOVING_PASSES + 3)
        slope, bend, spread = _averaged(likelihood, point, curve, pairs, rng)
        gradient = gradient + share * (slope - gradient)
        information = information + share * (bend - information)
        scatter = scatter + share * (spread - scatter)
        anchor = anchor + share * (point - anchor)
        before = point
        for rewiden in (True, True, False):
            curve = curve_for(information, prior, widths)
            here = gradient - (information @ (point - anchor)[:, :, None])[:, :, 0]
            point, shared = _Search(prior, widths, curve, point, shared).step(here)
            if rewiden:
                widths = widths_for(prior, widths, curve.widened(scatter), point, shared)
        if progress:
            progress(done + 1, passes)
    moved = (point - before) ** 2 / np.diagonal(curve.covariance(), axis1=1, axis2=2)
    return Posterior(point, curve.widened(scatter), widths, bool(np.sqrt(moved.mean()) < SETTLED))


def _averaged(
    likelihood: Likelihood,
    point: Floats,
    curve: NormalApproximation,
    pairs: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats, Floats]:
    """The mean derivatives around a point, and the scatter of slopes that mirroring leaves."""
    slopes, bends = [], []
    for pair in range(2 * pairs):
        away = curve.deviation(rng.standard_normal(point.shape), np.zeros(len(curve.shared)))
        for place in (point + away, point - away):
            if pair < pairs:
                slope, bend = likelihood.derivatives(place)
                bends.append(bend)
            else:
                slope = likelihood.with_gradient(place)[1]
            slopes.append(slope)
    mean = np.mean(slopes, axis=0)
    left = np.reshape(slopes, (-1, 2, *point.shape)).mean(axis=1) - mean
    scatter = left.transpose(1, 2, 0) @ left.transpose(1, 0, 2) / (len(left) - 1)
    return mean, np.mean(bends, axis=0), scatter


def fit_rounds(
    rounds: Sequence[Round],
    cards: Sequence[ClueCard] | None,
    rules: GuessingRules,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
) -> Fit:
    """Without `cards`, every slot is taken to be a clue."""
    _check(rounds, cards)
    order = reading_order(rounds, cards or blank_cards(rounds, alike=True), rules)
    cards = cards or blank_cards(rounds, alike=order == "random")
    likelihood = Likelihood(rounds, cards, rules)
    left_out = set(likelihood.impossible)
    used = [each for at, each in enumerate(rounds) if at not in left_out]
    if not used:
        raise BalanceError(
            say("no round of the log can happen under the rules; check its solved column")
        )
    prior = prior_for(cards, rules, order != "random")
    posterior = estimate(likelihood, prior, stream(seed, "fit"), progress)

    played = Counter(each.card for each in used)
    solved = Counter(each.card for each in used if each.solved)
    read = Counter((each.card, number) for each in used for number in each.clues)
    guessers = median_low(each.guessers for each in used)
    fitted = []
    for card, row, covariance in zip(
        cards, posterior.point, posterior.curve.covariance(), strict=True
    ):
        ends = row[:, None] + np.outer(np.sqrt(np.diag(covariance)), [0, -Z95, Z95])
        strengths = (-np.expm1(-np.exp(ends))).tolist()
        clues = tuple(
            FittedClue(slot.number, Estimate(*strengths[at]), read[card.id, slot.number])
            for at, slot in enumerate(card.printed)
            if slot.kind == "clue"
        )
        doubt = _doubt(card, row, covariance, guessers, order != "random")
        familiarity = Estimate(*expit(ends[-1]).tolist())
        fitted.append(FittedCard(card, familiarity, clues, played[card.id], solved[card.id], doubt))
    return Fit(
        tuple(fitted),
        order,
        posterior.widths,
        float(likelihood.with_gradient(posterior.point)[0]),
        posterior.converged,
        tuple(likelihood.impossible),
        tuple(likelihood.out_of_turn),
    )


def blank_cards(rounds: Sequence[Round], alike: bool) -> list[ClueCard]:
    """Cards up to the highest number read: on any card if `alike`, else on each."""
    sizes: dict[str, int] = {}
    for each in rounds:
        sizes[each.card] = max(sizes.get(each.card, 1), *each.clues)
    slots = tuple(Slot("clue", "", None, at + 1) for at in range(max(sizes.values())))
    return [ClueCard(id, id, "", slots if alike else slots[:size]) for id, size in sizes.items()]


def reading_order(
    rounds: Sequence[Round], cards: Sequence[ClueCard], rules: GuessingRules
) -> Order:
    """A log shows printed order when it never departs from it, and luck cannot explain that."""
    if rules.order == "printed":
        return "setting"
    numbers = {card.id: tuple(slot.number for slot in card.printed) for card in cards}
    if any(each.clues != numbers[each.card][: len(each.clues)] for each in rounds):
        return "random"
    luck = -sum(math.log(math.perm(len(numbers[each.card]), len(each.clues))) for each in rounds)
    return "log" if luck < math.log(FALSE_ALARM_RATE) else "random"


def _check(rounds: Sequence[Round], cards: Sequence[ClueCard] | None) -> None:
    if not rounds:
        raise BalanceError(say("the log has no rounds; add a row for each round played"))
    for card in cards or ():
        if len(card.slots) > MOST_SLOTS:
            raise BalanceError(
                say(
                    'card "{id}" has over {most} slots; split it to fit it',
                    id=card.id,
                    most=MOST_SLOTS,
                )
            )
    for each in rounds:
        if not 1 <= each.guessers <= MOST_GUESSERS:
            raise BalanceError(
                say(
                    'a round of "{id}" has {count} guessers; use 1 to {most}',
                    id=each.card,
                    count=each.guessers,
                    most=MOST_GUESSERS,
                )
            )
        if not each.clues:
            raise BalanceError(
                say(
                    'a round of "{id}" reads no slot; list the numbers read, or delete it',
                    id=each.card,
                )
            )
        if not cards and max(each.clues) > MOST_SLOTS:
            raise BalanceError(
                say(
                    'a round of "{id}" reads slot {slot}, but a card has at most {most}; '
                    "put spaces between the numbers",
                    id=each.card,
                    slot=max(each.clues),
                    most=MOST_SLOTS,
                )
            )


def _doubt(card: ClueCard, row: Floats, covariance: Floats, guessers: int, printed: bool) -> float:
    """Carries the row's uncertainty over to a round's mean length.

    It only ranks cards, so the round is simplified: no die, and in random order even clues.
    """
    nudge, size = 1e-5, len(card.slots)
    rows = np.vstack([row, row + nudge * np.eye(len(row))])
    hazards = np.exp(rows[:, :size]) * [slot.kind == "clue" for slot in card.printed]
    if not printed:
        hazards[:] = -np.log(np.exp(-hazards).mean(axis=1, keepdims=True).clip(1e-300))
    wrong = 1 + expit(rows[:, -1:]) * np.expm1(hazards - hazards.cumsum(axis=1))
    last_guesses = (np.arange(size)[:, None] - np.arange(guessers)).clip(0)
    lengths = wrong[:, last_guesses].prod(axis=2).sum(axis=1)
    slope = (lengths[1:] - lengths[0]) / nudge
    return Z95 * math.sqrt(slope @ covariance @ slope)
