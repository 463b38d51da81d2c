"""From logged rounds to strengths and familiarity."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median_high, median_low

import numpy as np
from scipy.special import expit, ndtri

from balance.arrays import Floats
from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.guessing.card import DRAWN, ClueCard, Joint, Record, Slot
from balance.games.guessing.fit.heard import as_heard, former_clues, up_to_former
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.posterior import estimate
from balance.games.guessing.fit.prior import STRENGTHS, Prior, prior_for
from balance.games.guessing.fit.records import Fit, FittedCard, FittedClue, Order, Round
from balance.games.guessing.fit.terms import MOST_GUESSERS, MOST_SLOTS
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.draws import question_hazard
from balance.games.guessing.scoring.uncertainty import rounds_played
from balance.sim.statistics import DEFAULT_SEED, FALSE_ALARM_RATE, Z95, Estimate, stream
from balance.text.language import say

DIGITS = 4  # of a fitted chance


def fit_rounds(
    rounds: Sequence[Round],
    cards: Sequence[ClueCard] | None,
    rules: GuessingRules,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
) -> Fit:
    """Estimates each clue's strength and each card's familiarity, with 95% intervals.

    The figures are the medians of the posterior. Without `cards`, every slot is taken to be a clue.
    """
    _check(rounds, cards)
    order = reading_order(rounds, cards or blank_cards(rounds, alike=True), rules)
    cards = cards or blank_cards(rounds, alike=order == "random")
    rounds, with_old, rewritten = as_heard(rounds, cards)
    former = former_clues(cards, with_old)
    counting = [up_to_former(each, former) for each in rounds]
    likelihood = Likelihood(counting, with_old, rules, eagerness(rounds))
    left_out = set(likelihood.impossible)
    used = [each for at, each in enumerate(rounds) if at not in left_out]
    if not used:
        raise BalanceError(
            say("no round of the log can happen under the rules; check its solved column")
        )
    played = Counter(each.card for each in used)
    # A fitted card may rest on these very rounds, unless it rests on more than there are.
    earlier = {card.id: rounds_played(card) for card in cards}
    refitted = tuple(id for id, was in earlier.items() if was is not None and was <= played[id])
    prior = prior_for(with_old, rules, order != "random", set(refitted))
    _centre_former(prior, with_old, former, counting)
    posterior = estimate(likelihood, prior, stream(seed, "fit"), progress)

    whole: dict[str, list[Round]] = {card.id: [] for card in cards}
    read: Counter[tuple[str, int]] = Counter()
    for at, each in enumerate(counting):
        if at not in left_out:
            whole[each.card] += [each] * ((each.card, each.clues[-1]) not in former)
            read.update((each.card, number) for number in each.clues)
    reworded = {id for id, _ in rewritten}
    ever_read = {(each.card, number) for each in used for number in each.clues}
    guessers = median_low(each.guessers for each in used)
    fitted = []
    for card, draws in zip(cards, posterior.draws.swapaxes(0, 1), strict=True):
        ends = _interval(draws)
        row, covariance = ends[:, 0], np.cov(draws.T)
        strengths = _chances(-np.expm1(-np.exp(ends))).tolist()
        clues = tuple(
            FittedClue(slot.number, Estimate(*strengths[at]), read[card.id, slot.number])
            for at, slot in enumerate(card.printed)
            if slot.kind == "clue"
        )
        doubt = _doubt(card, row, covariance, guessers, order != "random")
        familiarity = Estimate(*_chances(expit(ends[-1])).tolist())
        solves = [len(each.clues) for each in whole[card.id] if each.solved]
        counts = len(whole[card.id]), len(solves)
        all_new = card.id in reworded and not any((card.id, c.number) in ever_read for c in clues)
        heard = played[card.id] and not all_new
        record = Record(*counts, fmean(solves) if solves else None) if heard else None
        joint = _joint(card, draws, rules)
        fitted.append(
            FittedCard(
                card, familiarity, clues, *counts, doubt, joint, record, _packed(card, draws)
            )
        )
    return Fit(
        tuple(fitted),
        order,
        posterior.scales,
        float(likelihood.by_card(np.median(posterior.draws, axis=0))[0].sum()),
        posterior.converged,
        tuple(likelihood.impossible),
        tuple(likelihood.out_of_turn),
        rewritten,
        refitted,
    )


def _centre_former(
    prior: Prior, cards: Sequence[ClueCard], former: set[tuple[str, int]], rounds: Sequence[Round]
) -> None:
    """Centres each former clue on the share of its rounds that it solved.

    It then explains those solves itself, and they raise only its card's familiarity, not its level.
    """
    ends = Counter((each.card, each.clues[-1], each.solved) for each in rounds)
    for row, card in zip(prior.centre, cards, strict=True):
        for at, slot in enumerate(card.printed):
            if (card.id, slot.number) in former:
                solved, missed = (ends[card.id, slot.number, way] for way in (True, False))
                row[at] = ndtri(np.clip(solved / (solved + missed or 1), *STRENGTHS))


def eagerness(rounds: Sequence[Round]) -> float:
    """The chance that a guesser would steal, from the solves that such a one would have stolen."""
    stealable = sum(1 - 1 / each.guessers for each in rounds if each.solved)
    steals = sum(each.stolen for each in rounds)
    return min(steals / (stealable + 1), 0.95)


def blank_cards(rounds: Sequence[Round], alike: bool) -> list[ClueCard]:
    """Cards up to the highest number read: on any card if `alike`, else on each.

    A card that was always solved may go on, so it is at least as long as is usual for the others.
    """
    sizes: dict[str, int] = {}
    for each in rounds:
        sizes[each.card] = max(sizes.get(each.card, 1), *each.clues)
    ended = {each.card for each in rounds if not each.solved}
    usual = median_high([sizes[id] for id in ended] or [max(sizes.values())])
    sizes = {id: size if id in ended else max(size, usual) for id, size in sizes.items()}
    slots = tuple(Slot("clue", "", None, at + 1) for at in range(max(sizes.values())))
    return [ClueCard(id, id, "", slots if alike else slots[:size]) for id, size in sizes.items()]


def reading_order(
    rounds: Sequence[Round], cards: Sequence[ClueCard], rules: GuessingRules
) -> Order:
    """A log shows printed order when it never departs from it, and luck cannot explain that."""
    if rules.order == "printed":
        return "setting"
    # Only clues count, since a quiz leaves out "?" and action slots.
    numbers = {card.id: [s.number for s in card.printed if s.kind == "clue"] for card in cards}
    luck = 0.0
    for each in rounds:
        printed = numbers[each.card]
        read = [number for number in each.clues if number in printed]
        if read != printed[: len(read)]:
            return "random"
        luck -= math.log(math.perm(len(printed), len(read)))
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


def _chances(found: Floats) -> Floats:
    """No log can show that a chance is 0, so none is rounded to it."""
    return found.round(DIGITS).clip(10**-DIGITS)


def _interval(draws: Floats) -> Floats:
    """Medians, lows and highs. Weibull's quantiles cover 95% however few the draws are."""
    return np.quantile(draws, [0.5, 0.025, 0.975], axis=0, method="weibull").T


def _packed(card: ClueCard, draws: Floats) -> tuple[bytes, ...]:
    clues = [at for at, slot in enumerate(card.printed) if slot.kind == "clue"]
    chances = *-np.expm1(-np.exp(draws[:, clues].T)), expit(draws[:, -1])
    return tuple(each.astype(DRAWN).tobytes() for each in chances)


def _joint(card: ClueCard, draws: Floats, rules: GuessingRules) -> Joint:
    """The correlation is of normal scores: the intervals say how lopsided each chance is."""
    clues = [at for at, slot in enumerate(card.printed) if slot.kind == "clue"]
    hazard = np.exp(draws[:, clues]).sum(axis=1) + question_hazard(card, rules)
    lone = _chances(_interval(expit(draws[:, -1]) * -np.expm1(-hazard))).tolist()
    if len(clues) < 2:
        return Joint(0.0, *lone)
    scores = ndtri((draws[:, clues].argsort(axis=0).argsort(axis=0) + 0.5) / len(draws))
    among = (np.corrcoef(scores.T).sum() / len(clues) - 1) / (len(clues) - 1)
    return Joint(round(float(among), 3) + 0.0, *lone)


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
