"""From logged rounds to each card's strengths and familiarity."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

import numpy as np
from scipy.special import expit

from balance.arrays import Floats
from balance.errors import BalanceError
from balance.guessing.card import ClueCard, Slot
from balance.guessing.fitting.likelihood import Likelihood
from balance.guessing.fitting.log import Round
from balance.guessing.fitting.posterior import estimate
from balance.guessing.fitting.prior import prior_for
from balance.guessing.fitting.result import Fit, Fitted, FittedCard, FittedClue, Order
from balance.guessing.fitting.terms import MOST_GUESSERS, MOST_SLOTS
from balance.guessing.rules import GuessingRules
from balance.playing import Progress
from balance.sampling import DEFAULT_SEED, FALSE_ALARM_RATE, Z95, stream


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
            "no round of the log can happen under the rules; check its solved column"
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
            FittedClue(slot.number, Fitted(*strengths[at]), read[card.id, slot.number])
            for at, slot in enumerate(card.printed)
            if slot.kind == "clue"
        )
        doubt = _doubt(card, row, covariance, guessers, order != "random")
        familiarity = Fitted(*expit(ends[-1]).tolist())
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
        raise BalanceError("the log has no rounds; add a row for each round played")
    for card in cards or ():
        if len(card.slots) > MOST_SLOTS:
            raise BalanceError(f'card "{card.id}" has over {MOST_SLOTS} slots; split it to fit it')
    for each in rounds:
        where = f'a round of "{each.card}"'
        if not 1 <= each.guessers <= MOST_GUESSERS:
            raise BalanceError(f"{where} has {each.guessers} guessers; use 1 to {MOST_GUESSERS}")
        if not each.clues:
            raise BalanceError(f"{where} reads no slot; list the numbers read, or delete it")
        if not cards and max(each.clues) > MOST_SLOTS:
            raise BalanceError(
                f"{where} reads slot {max(each.clues)}, but a card has at most {MOST_SLOTS}; "
                "put spaces between the numbers"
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
