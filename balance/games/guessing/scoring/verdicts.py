"""Is a card too easy, too hard or swingy, and which clue should be rewritten?"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring import uncertainty
from balance.games.guessing.scoring.draws import Draws, drawn_figures
from balance.games.guessing.scoring.score import CardScore, score_cards, solving_order
from balance.sim.statistics import DEFAULT_SEED, Z95, Estimate, rate_per_test

Verdict = Literal["ok", "too_easy", "too_hard", "swingy", "uncertain", "unrated"]
FAULTY = ("too_hard", "too_easy", "swingy")
UNKNOWN = ("uncertain", "unrated")
TESTS_A_CARD = 4  # two limits of slots used, one of unsolved rounds, and a giveaway's effect
# Times `faint`. Twenty such clues with no "?" are too hard by their figures, at every table.
NEARLY_FAINT = 1.5


@dataclass(frozen=True)
class Rewrite:
    """One clue at another strength, and what the card then comes to."""

    slot: Slot
    strength: float
    new_strength: float
    before: CardScore
    after: CardScore

    @property
    def shift(self) -> float | None:
        """How much later the card is solved, on average; None if either is never solved."""
        old, new = self.before.mean_position, self.after.mean_position
        return None if old is None or new is None else new - old

    @property
    def margin(self) -> float:
        """Half the width of the shift's 95% interval: 0 when it is exact."""
        # The two samples share their random numbers, so their errors are not independent.
        return Z95 * (_position_error(self.before) + _position_error(self.after))


@dataclass(frozen=True)
class CardVerdict:
    """`rewrite` is None for a sound card, and for one that no single clue would help.

    `faulty` is the chance of any fault, or None if the card's strengths leave nothing in doubt or
    tell nothing. An `uncertain` card `leans` to its likeliest fault. For a verdict in `UNKNOWN`,
    about `rounds` more would settle it, and each would find `promise` faults.
    """

    score: CardScore
    verdict: Verdict
    rewrite: Rewrite | None = None
    after_rewrite: Verdict | None = None
    faulty: float | None = None
    leans: Verdict | None = None
    rounds: int = 0
    promise: float = 0.0

    @property
    def card(self) -> ClueCard:
        """The card that was judged."""
        return self.score.card

    @property
    def severity(self) -> float:
        """Orders the cards that share a verdict: the worst is highest."""
        if self.verdict == "swingy" and self.rewrite:
            return self.rewrite.after.slots_used / self.score.slots_used
        return self.score.pace if self.verdict == "too_hard" else -self.score.pace


def next_tests(judged: Iterable[CardVerdict]) -> tuple[CardVerdict, ...]:
    """The cards without a verdict: the unplayed, then those where a round finds most faults."""
    unknown = [each for each in judged if each.verdict in UNKNOWN]
    unknown.sort(key=lambda each: (each.verdict != "unrated", not _unplayed(each), -each.promise))
    return tuple(unknown)


def judge_cards(
    scores: Sequence[CardScore],
    rules: GuessingRules | None = None,
    seed: int = DEFAULT_SEED,
    rate: float | None = None,
) -> tuple[CardVerdict, ...]:
    """A verdict on each result of `score_cards`, which must have had the same rules.

    A simulated figure breaks a limit only if luck would do that less often than `rate`.
    """
    rules, rate = rules or GuessingRules(), rate or rate_per_test(TESTS_A_CARD * len(scores))
    order = solving_order([score.card for score in scores])
    verdicts = {at: _judge(scores[at], rules, seed, rate) for at in order}
    return tuple(verdicts[at] for at in range(len(scores)))


def slots_used_limits(slots: int, rules: GuessingRules) -> tuple[float, float]:
    """The mean slots used below which a card is too easy, and above which it is too hard."""
    steps = rules.round_length(slots) - 1
    return 1 + rules.easy_below * steps, 1 + rules.hard_limit * steps


def unknown_to_all(score: CardScore) -> float:
    """The chance that no guesser knows the subject."""
    return (1 - score.card.familiarity) ** len(score.guesser_points)


def too_obscure(score: CardScore, rules: GuessingRules) -> bool:
    """Whether so few know the subject that no clues could get the card solved often enough."""
    return unknown_to_all(score) > rules.unsolved_above


def only_faint(card: ClueCard, rules: GuessingRules) -> bool:
    """Whether its clues say next to nothing, and leave the solving to its "?" slots."""
    strengths = [rules.slot_strength(slot) for slot in card.slots if slot.kind == "clue"]
    faint = fmean(strengths or [0]) <= NEARLY_FAINT * rules.faint
    return faint and bool(card.count("question"))


def _unplayed(judged: CardVerdict) -> bool:
    return uncertainty.rounds_played(judged.score.card) == 0


def _judge(score: CardScore, rules: GuessingRules, seed: int, rate: float) -> CardVerdict:
    """The verdict on the figures as written, if it holds for all that the card may really be."""
    card, players = score.card, score.players
    missing, fitted = uncertainty.missing(card), uncertainty.has_intervals(card)
    if not fitted and (not missing or too_obscure(score, rules)):
        return _as_written(score, rules, seed, rate)
    if uncertainty.is_unrated(card):
        return CardVerdict(score, "unrated", rounds=uncertainty.UNRATED_ROUNDS)

    written = _as_written(score, rules, seed, rate)
    ends = [uncertainty.filled(card, end) for end in uncertainty.plausible(rules) if missing]
    holds = all(
        _as_written(end, rules, seed, rate).verdict == written.verdict
        for end in score_cards(ends, players, rules, 0, seed)
    )
    if holds and not fitted:
        return written
    doubt = _in_doubt(score, rules)
    faulty, played = doubt.faulty or 0.0, uncertainty.rounds_played(card)
    too_few = played is not None and played < uncertainty.LEAST_TO_CONDEMN
    if written.verdict == "ok":
        # What other cards are like must not clear one that was never played.
        holds &= 1 - faulty >= uncertainty.SURE and played != 0
    elif too_few and not uncertainty.partly_by_hand(card):
        return doubt
    else:
        holds &= faulty >= uncertainty.SURE and doubt.leans == written.verdict
    if holds:
        return replace(written, faulty=faulty)
    if faulty > 0.5 and doubt.leans == written.verdict:  # say which clue is under suspicion
        return replace(doubt, rewrite=written.rewrite, after_rewrite=written.after_rewrite)
    return doubt


def _in_doubt(score: CardScore, rules: GuessingRules) -> CardVerdict:
    """Judges every draw of the card at once, by the limits of `pace` and `_swing`."""
    players = score.players
    draws, used, unsolved = drawn_figures(score.card, players, rules)
    # The draws say how far the figures move; the score says exactly where they start.
    offset = score.slots_used - used[0]
    used, unsolved = used + offset, unsolved + score.unsolved - unsolved[0]
    least, most = slots_used_limits(len(draws.kinds), rules)

    swingy = np.zeros(len(used), np.bool_)
    rows, tamed = _without_giveaways(draws, rules)
    if len(rows):
        after = tamed.figures(players, rules)[0] + offset
        swingy[rows] = (after >= (1 + rules.swingy_shift) * used[rows]) & (after >= least)
    swingy &= (1 - draws.familiarity) ** (players - 1) <= rules.unsolved_above
    hard = (used > most) | (unsolved > rules.unsolved_above)
    if "question" in draws.kinds:
        mean = draws.strengths.sum(axis=1) / max(draws.kinds.count("clue"), 1)
        hard |= mean <= NEARLY_FAINT * rules.faint
    hard &= ~swingy
    easy = ~swingy & ~hard & (used < least)
    faults: dict[Verdict, int] = {
        "too_hard": int(hard[1:].sum()),
        "too_easy": int(easy[1:].sum()),
        "swingy": int(swingy[1:].sum()),
    }
    faulty = sum(faults.values()) / (len(used) - 1)
    # So many rounds would measure the slots used as well as they are known.
    worth = score.slots_spread**2 / max(float(used.var()), 1e-9)
    worth = max(uncertainty.rounds_played(score.card) or 0, min(worth, 1000))
    rounds, promise = uncertainty.outlook(faulty, max(worth, uncertainty.LEAST_WORTH))
    leans = max(faults, key=lambda fault: faults[fault]) if faulty else None
    return CardVerdict(score, "uncertain", None, None, faulty, leans, rounds, promise)


def _without_giveaways(draws: Draws, rules: GuessingRules) -> tuple[NDArray[np.intp], Draws]:
    """The rows that have a giveaway, and those rows with it at the typical strength."""
    clues = [at for at, kind in enumerate(draws.kinds) if kind == "clue"]
    strengths, rows = draws.strengths[:, clues], []
    for row in np.flatnonzero((strengths >= rules.swingy_lead).any(axis=1)):
        if found := _giveaway(strengths[row].tolist(), rules):
            rows.append((row, clues[found[0]], found[1]))
    which = np.array([row for row, _, _ in rows], np.intp)
    tamed = draws.strengths[which]
    for each, (_, column, typical) in zip(tamed, rows, strict=True):
        each[column] = typical
    return which, Draws(draws.kinds, tamed, draws.familiarity[which])


def _as_written(score: CardScore, rules: GuessingRules, seed: int, rate: float) -> CardVerdict:
    if too_obscure(score, rules):
        return CardVerdict(score, "too_hard")
    clues = [slot for slot in score.card.printed if slot.kind == "clue"]
    verdict, strength = _pace(score, rules, rate), rules.slot_strength

    if rewrite := _swing(score, rules, seed, rate):
        return _with_rewrite("swingy", rewrite, rules, seed, rate)
    if verdict == "ok" or not clues:
        return CardVerdict(score, verdict)

    if verdict == "too_easy":
        slot = max(clues, key=lambda slot: strength(slot) * reach(slot, score, rules))
        new = min(rules.weak, strength(slot) / 2)
        helps = new < strength(slot)
    else:
        new = rules.strong
        slot = max(clues, key=lambda slot: (new - strength(slot)) * reach(slot, score, rules))
        helps = new > strength(slot)
    if not helps:
        return CardVerdict(score, verdict)
    return _with_rewrite(verdict, _rewritten(score, slot, new, rules, seed), rules, seed, rate)


def _with_rewrite(
    verdict: Verdict, rewrite: Rewrite, rules: GuessingRules, seed: int, rate: float
) -> CardVerdict:
    then = (
        "swingy" if _swing(rewrite.after, rules, seed, rate) else _pace(rewrite.after, rules, rate)
    )
    return CardVerdict(rewrite.before, verdict, rewrite, then)


def _swing(score: CardScore, rules: GuessingRules, seed: int, rate: float) -> Rewrite | None:
    """The rewrite of a giveaway that decides the card, if it has one."""
    clues = [slot for slot in score.card.printed if slot.kind == "clue"]
    if giveaway := _giveaway([rules.slot_strength(slot) for slot in clues], rules):
        rewrite = _rewritten(score, clues[giveaway[0]], giveaway[1], rules, seed)
        more = 1 + rules.swingy_shift
        # The two samples share their random numbers, so their spreads are added in full.
        spread = rewrite.after.slots_spread + more * score.slots_spread
        gain = Estimate.of(
            rewrite.after.slots_used - more * score.slots_used, score.rests_on, spread
        )
        decides = gain.above(0, rate) if gain.trials else gain.value >= 0
        if decides and _pace(rewrite.after, rules, rate) != "too_easy":
            return rewrite
    return None


def _pace(score: CardScore, rules: GuessingRules, rate: float) -> Verdict:
    if only_faint(score.card, rules):
        return "too_hard"
    # Float dust must not carry a card across a limit.
    used = Estimate.of(round(score.slots_used, 9), score.rests_on, score.slots_spread)
    unsolved = Estimate.of(score.unsolved, score.rests_on)
    return pace(used, unsolved, len(score.card.slots), rules, rate)


def pace(
    used: Estimate, unsolved: Estimate, slots: int, rules: GuessingRules, rate: float
) -> Verdict:
    """The verdict on a card's mean slots used, out of `slots`, and on its unsolved share."""
    least, most = slots_used_limits(slots, rules)
    if used.above(most, rate) or unsolved.above(rules.unsolved_above, rate):
        return "too_hard"
    return "too_easy" if used.below(least, rate) else "ok"


def _giveaway(strengths: list[float], rules: GuessingRules) -> tuple[int, float] | None:
    """A clue far stronger than the typical one that it cuts off, with that typical strength."""
    printed = rules.order == "printed"
    # In printed order the first such clue matters, and a strong finish is by design.
    for at in sorted(range(len(strengths)), key=lambda at: at if printed else -strengths[at]):
        others = strengths[at + 1 :] if printed else strengths[:at] + strengths[at + 1 :]
        typical = max(median(others), rules.faint) if others else 1.0
        if strengths[at] > typical and strengths[at] - typical >= rules.swingy_lead * (1 - typical):
            return at, typical
        if not printed:
            break
    return None


def reach(slot: Slot, score: CardScore, rules: GuessingRules) -> float:
    """How much of a round a slot can affect: the same for all, unless the order is printed."""
    if rules.order != "printed":
        return 1.0
    at = score.card.printed.index(slot)
    later = score.solved_at[at:]
    return sum(left * chance for left, chance in enumerate(later, 1)) + len(later) * score.unsolved


def _rewritten(
    score: CardScore, slot: Slot, strength: float, rules: GuessingRules, seed: int
) -> Rewrite:
    slots = tuple(replace(s, strength=strength) if s is slot else s for s in score.card.slots)
    players = score.players
    card = replace(score.card, slots=slots)
    (after,) = score_cards([card], players, rules, score.rests_on, seed)
    return Rewrite(slot, rules.slot_strength(slot), strength, score, after)


def _position_error(score: CardScore) -> float:
    mean, solved = score.mean_position, sum(score.solved_at)
    if not score.rests_on or mean is None:
        return 0.0
    squares = sum((used - mean) ** 2 * chance for used, chance in enumerate(score.solved_at, 1))
    return math.sqrt(squares / score.rests_on) / solved
