"""Searches for new strengths, and if need be a new familiarity, that make a faulty card sound.

A path is a list of versions of the card, each one step easier or harder than the last, so
bisection finds the first that is past the limit. That version is judged again, as it may now have
another fault.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import CardScore, score_cards
from balance.games.guessing.scoring.verdicts import (
    FAULTY,
    CardVerdict,
    judge_cards,
    only_faint,
    pace,
    reach,
    too_obscure,
)
from balance.sim.statistics import Estimate

WELL_KNOWN = 0.9
_STEPS = tuple(step / 20 for step in range(1, 21))
_STRENGTHS = (0.005, 0.01, 0.02, 0.03, 0.04, *_STEPS)


def repaired(judged: CardVerdict, rules: GuessingRules, seed: int, rate: float) -> ClueCard | None:
    """The card with its fault mended and no other in its place, or None if none was found."""
    original = judged.score

    @cache
    def score(card: ClueCard) -> CardScore:
        return score_cards([card], original.players, rules, original.rests_on, seed)[0]

    def judge(card: ClueCard) -> CardVerdict:
        return judge_cards([score(card)], rules, seed, rate)[0]

    def pace_of(card: ClueCard) -> str:
        """By the figures themselves, so that a simulated card does not pass on its margin."""
        if only_faint(card, rules):
            return "too_hard"
        used, unsolved = (Estimate.of(x, 0) for x in (score(card).slots_used, score(card).unsolved))
        return pace(used, unsolved, len(card.slots), rules, rate)

    tried = {original.card}
    for _ in range(len(original.card.slots) + 2):
        if judged.verdict == "swingy" and (rewrite := judged.rewrite):
            typical = round(rewrite.new_strength, 2)
            card: ClueCard | None = _with_strength(judged.card, [rewrite.slot], typical)
        else:
            paths = _easier if judged.verdict == "too_hard" else _harder
            card = next(_past(paths(judged.score, rules), judged.verdict, pace_of), None)
        if card is None or card in tried:
            break
        if (judged := judge(card)).verdict not in FAULTY:
            return card
        tried.add(card)
    level = _past(_all_alike(original.card), "too_hard", pace_of)
    return next((card for card in level if judge(card).verdict not in FAULTY), None)


def _past(
    paths: Iterable[Sequence[ClueCard]], fault: str, pace_of: Callable[[ClueCard], str]
) -> Iterator[ClueCard]:
    """The first card without this fault, of each path that has one."""
    for path in paths:
        if path and pace_of(path[-1]) != fault:
            yield path[bisect_left(path, True, key=lambda card: pace_of(card) != fault)]


def _easier(score: CardScore, rules: GuessingRules) -> Iterator[list[ClueCard]]:
    """Paths to an easier card, the mildest first."""
    card = score.card
    if not too_obscure(score, rules):
        yield _one_by_one(card, rules.strong, 1, score, rules)
    yield [_known(card, step) for step in _STEPS if card.familiarity < step <= WELL_KNOWN]
    for familiarity in (WELL_KNOWN, 1.0):
        for strength in (rules.strong, 0.4, 0.6, 0.8, 1.0):
            yield _one_by_one(_known(card, familiarity), strength, 1, score, rules)


def _harder(score: CardScore, rules: GuessingRules) -> Iterator[list[ClueCard]]:
    """Paths to a harder card, the mildest first."""
    for strength in (rules.weak, rules.faint):
        yield _one_by_one(score.card, strength, -1, score, rules)


def _one_by_one(
    card: ClueCard, strength: float, direction: int, score: CardScore, rules: GuessingRules
) -> list[ClueCard]:
    """Ever more clues moved up (1) or down (-1) to this strength, first those that matter most."""
    gaps = {slot: direction * (strength - rules.slot_strength(slot)) for slot in _clues(card)}
    slots = [slot for slot, gap in gaps.items() if gap > 0]
    slots.sort(key=lambda slot: -gaps[slot] * reach(slot, score, rules))
    return [_with_strength(card, slots[:count], strength) for count in range(len(slots) + 1)]


def _all_alike(card: ClueCard) -> Iterator[list[ClueCard]]:
    """The last resort: clues of one strength, among which none can be a giveaway."""
    for familiarity in (card.familiarity, WELL_KNOWN, 1.0):
        known = _known(card, familiarity)
        yield [_with_strength(known, _clues(card), strength) for strength in _STRENGTHS]


def _clues(card: ClueCard) -> list[Slot]:
    return [slot for slot in card.printed if slot.kind == "clue"]


def _with_strength(card: ClueCard, slots: Sequence[Slot], strength: float) -> ClueCard:
    """What play showed of the old clues says nothing of the new ones."""
    changed = (
        replace(slot, strength=strength, evidence=None, damaged=False)
        if slot in slots and slot.strength != strength
        else slot
        for slot in card.slots
    )
    return replace(card, slots=tuple(changed))


def _known(card: ClueCard, familiarity: float) -> ClueCard:
    """The card with at least this familiarity."""
    if familiarity <= card.familiarity:
        return card
    return replace(card, familiarity=familiarity, evidence=None, damaged=False)
