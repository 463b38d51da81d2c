"""Draws the many cards that one card may really be, given its intervals and missing strengths.

A verdict holds if nearly all the draws agree with it. A card that is judged by a log brings the
fit's own draws. For any other they are a fixed Latin hypercube of normal scores, spread to each
figure's interval and correlated as the fit found them to be.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from balance.arrays import Floats, Ints
from balance.games.guessing.card import DRAWN, ClueCard, Evidence, Joint, Slot, SlotKind
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.uncertainty import DRAWS, missing, plausible, rounds_played
from balance.sim.statistics import DEFAULT_SEED, Z95, stream

MOST_PATHS = 40
NEAREST = 1e-6  # to a chance of 0 or 1, which the model's scales cannot hold
# For intervals that come without a `Joint`: a card's clues rise and fall together until play
# has shown its level. This is that level's variance in log hazard, and what a round tells of it.
LEVEL_VARIANCE, ROUND_INFORMATION = 0.35, 0.7
# A figure whose interval is damaged is as doubtful as before any play: so many times its odds.
STRENGTH_DOUBT, FAMILIARITY_DOUBT = 10, 30


@dataclass(frozen=True)
class Draws:
    """Row 0 is the card as written, and each further row a card that it may really be."""

    kinds: tuple[SlotKind, ...]
    strengths: Floats  # a column for each slot
    familiarity: Floats

    def figures(self, players: int, rules: GuessingRules) -> tuple[Floats, Floats]:
        """Each row's mean slots used and unsolved share, over the same few ways a round may go."""
        order, guesses = _paths(self.kinds, players - 1, rules.order, rules.question_chance)
        hazards = np.ascontiguousarray(_hazard(self.strengths).T, np.float32)
        asking = np.float32(_hazard(np.array(rules.question_strength)))
        known = self.familiarity.astype(np.float32)
        skills = np.array(rules.guesser_skills(players), np.float32)
        heard = np.zeros((len(order), len(known)), np.float32)
        wrong = np.ones((len(skills), *heard.shape), np.float32)
        left = np.empty((rules.round_length(len(self.kinds)), len(known)))
        for at, (path, seat, asked) in enumerate(guesses[: len(left)]):
            heard += hazards[order[:, at]]
            told = heard[path] + asking * asked[:, None].astype(np.float32)
            wrong[seat, path] = 1 - known + known * np.exp(-skills[seat, None] * told)
            left[at] = wrong.prod(axis=0).mean(axis=0)
        return 1 + left[:-1].sum(axis=0), left[-1]


def draw(card: ClueCard, rules: GuessingRules) -> Draws:
    """The card as written, and some hundreds of cards that it may really be.

    They are the same in every run, so that a verdict hangs on no seed and no order of rows.
    """
    card = _undamaged(card)
    slots = list(card.printed)
    if rules.order != "printed":
        slots.sort(key=lambda slot: (slot.kind, rules.slot_strength(slot), _ends(slot, rules)))
    written = np.array([rules.slot_strength(slot) for slot in slots])
    kinds = tuple(slot.kind for slot in slots)
    if drawn := _from_fit(card, slots, written):
        return Draws(kinds, *drawn)
    ends = np.array([_ends(slot, rules) for slot in slots])
    chances = np.array([ends[:, 0], written, ends[:, 1]]).clip(NEAREST, 1 - NEAREST)
    fitted = [at for at, slot in enumerate(slots) if slot.evidence]

    normals = _normals(len(slots) + 2)
    level, alone, own = normals[:, 0], normals[:, 1], normals[:, 2:]
    if joint := card.joint if fitted else None:
        strengths = _correlated(chances, fitted, joint.strength_correlation, level, own)
    else:
        strengths = _assumed(chances, fitted, rounds_played(card) or 0, level, own)
    strengths = np.where(chances[0] == chances[2], written, strengths)

    known = np.full(len(normals), card.familiarity)
    if found := card.evidence:
        known = _as_odds((found.low, card.familiarity, found.high), alone)
        # A strength set by hand may be that of a new clue, which play knows nothing of.
        if joint and len(fitted) == card.count("clue"):
            asking = question_hazard(card, rules)
            strengths[1:], known[1:] = _as_solved(strengths[1:], known[1:], asking, joint)
    return Draws(kinds, strengths, known)


@lru_cache(maxsize=512)  # a verdict and an interval both ask
def drawn_figures(
    card: ClueCard, players: int, rules: GuessingRules
) -> tuple[Draws, Floats, Floats]:
    """The card's draws, and the mean slots used and the unsolved share of each."""
    draws = draw(card, rules)
    return draws, *draws.figures(players, rules)


def question_hazard(card: ClueCard, rules: GuessingRules) -> float:
    """The hazard of the questions that the card's "?" slots bring, on average."""
    asked = card.count("question") * rules.question_chance / (1 - rules.question_chance)
    return asked * float(_hazard(np.array(rules.question_strength)))


def _from_fit(card: ClueCard, slots: list[Slot], written: Floats) -> tuple[Floats, Floats] | None:
    """The strengths and familiarities that the fit drew, if they cover all that is in doubt."""
    figures: list[Slot | ClueCard] = [*slots, card]
    drawn = {at: each.evidence.draws for at, each in enumerate(figures) if each.evidence}
    if missing(card) or not drawn or not all(drawn.values()):
        return None
    columns = np.array([np.frombuffer(each, DRAWN) for each in drawn.values()]).T
    rows = np.tile(np.append(written, card.familiarity), (len(columns) + 1, 1))
    rows[1:, list(drawn)] = columns
    return rows[:, :-1], rows[:, -1]


def _undamaged(card: ClueCard) -> ClueCard:
    def around(chance: float, times: float) -> Evidence:
        low, high = (chance * by / (1 - chance + chance * by) for by in (1 / times, times))
        return Evidence(low, high)

    slots = tuple(
        replace(slot, evidence=around(slot.strength or 0, STRENGTH_DOUBT)) if slot.damaged else slot
        for slot in card.slots
    )
    known = around(card.familiarity, FAMILIARITY_DOUBT) if card.damaged else card.evidence
    return replace(card, slots=slots, evidence=known)


def _as_solved(
    strengths: Floats, known: Floats, asking: float, joint: Joint
) -> tuple[Floats, Floats]:
    """Moves each draw, keeping its rank, until a lone guesser solves them as often as was fitted.

    No correlation can follow the bent ridge from an unfamiliar card to one with weak clues.
    """
    hazards = _hazard(strengths)
    total = hazards.sum(axis=1).clip(NEAREST)
    recalled = -np.expm1(-total - asking)
    normals = np.sort(_normals(1)[1:, 0])[(known * recalled).argsort().argsort()]
    solved = _as_odds((joint.lone_solve_low, joint.lone_solve, joint.lone_solve_high), normals)
    # Familiarity moves first, and the clues only where it can rise no further.
    grown = np.maximum((_hazard(solved) - asking) / total, 1)
    return -np.expm1(-hazards * grown[:, None]), np.minimum(solved / recalled, 1)


def _as_odds(interval: tuple[float, float, float], normals: Floats) -> Floats:
    """Chances drawn as log odds, from their low, middle and high."""
    chances = np.clip(interval, NEAREST, 1 - NEAREST)
    low, centre, high = np.log(chances / (1 - chances))
    return np.asarray(1 / (1 + np.exp(-_spread(low, centre, high, normals))))


def _correlated(
    chances: Floats, fitted: list[int], correlation: float, level: Floats, own: Floats
) -> Floats:
    """Strengths drawn as probits, like the fit's. `chances` has rows of low, written and high."""
    from scipy.special import ndtr, ndtri

    own, size = own[:, fitted], len(fitted)
    # Around their own mean, since a well-known total makes the correlation negative.
    apart = math.sqrt(1 - correlation) * (own - own.mean(axis=1, keepdims=True))
    shared = max(1 + (size - 1) * correlation, 0) / size
    low, centre, high = ndtri(chances)
    return np.asarray(ndtr(_spread(low, centre, high, _away(low, fitted, shared, level, apart))))


def _assumed(chances: Floats, fitted: list[int], rounds: int, level: Floats, own: Floats) -> Floats:
    """The same without a correlation, as log hazards. Stored baselines rest on these draws."""
    low, centre, high = np.log(_hazard(chances))
    shared = 0.0
    if fitted:
        variance = float(np.mean(((high - low)[fitted] / (2 * Z95)) ** 2))
        left = 1 / (1 / LEVEL_VARIANCE + ROUND_INFORMATION * rounds)
        shared = float(np.clip(left / max(variance, NEAREST) - 1 / len(fitted), 0, 0.5))
    away = _away(low, fitted, shared, level, math.sqrt(1 - shared) * own[:, fitted])
    return np.asarray(-np.expm1(-np.exp(_spread(low, centre, high, away))))


def _away(row: Floats, fitted: list[int], shared: float, level: Floats, apart: Floats) -> Floats:
    """Missing strengths move as one: nothing says that their errors cancel."""
    away = np.outer(level, np.ones_like(row))
    away[:, fitted] = math.sqrt(shared) * away[:, fitted] + apart
    return away


def _ends(slot: Slot, rules: GuessingRules) -> tuple[float, float]:
    if slot.kind != "clue":
        return 0.0, 0.0
    if slot.strength is None:
        return plausible(rules)
    return (slot.evidence.low, slot.evidence.high) if slot.evidence else (slot.strength,) * 2


def _hazard(strengths: Floats) -> Floats:
    return np.asarray(-np.log1p(-np.minimum(strengths, 1 - NEAREST)))


def _spread(low: Floats, centre: Floats, high: Floats, normals: Floats) -> Floats:
    """An interval may be lopsided, so each side has its own width."""
    return centre + normals * np.where(normals < 0, centre - low, high - centre) / Z95


@lru_cache(maxsize=16)
def _normals(columns: int) -> Floats:
    """A Latin hypercube, under a row of zeros."""
    steps = [NormalDist().inv_cdf((at + 0.5) / DRAWS) for at in range(DRAWS)]
    drawn = stream(DEFAULT_SEED, "draws").permuted(np.tile(steps, (columns, 1)), axis=1)
    return np.vstack([np.zeros(columns), drawn.T])


@lru_cache(maxsize=256)
def _paths(
    kinds: tuple[SlotKind, ...], guessers: int, order: str, question_chance: float
) -> tuple[Ints, list[Ints]]:
    """Ways that a round may go if nobody solves it, which do not depend on the strengths.

    Returns each one's order of slots, and by position the guesses: rows of path, seat, and the
    questions heard by then.
    """
    rng, size = stream(DEFAULT_SEED, "paths"), len(kinds)
    if order == "printed":
        orders = [np.arange(size)] * (MOST_PATHS if "question" in kinds else 1)
    else:
        # Every turn of a shuffle, so that each slot comes at each position equally often.
        shuffles = [rng.permutation(size) for _ in range(max(1, MOST_PATHS // size))]
        orders = [np.roll(each, by) for each in shuffles for by in range(size)]
    guesses: list[dict[tuple[int, int], int]] = [{} for _ in kinds]
    for path, slots in enumerate(orders):
        turn = questions = 0
        for at, slot in enumerate(slots):
            if kinds[slot] == "clue":
                guesses[at][path, turn] = questions
            while kinds[slot] == "question" and rng.random() < question_chance:
                questions += 1
                guesses[at][path, turn] = questions
                turn = (turn + 1) % guessers
            turn = (turn + 1) % guessers
    rows = ([(*who, asked) for who, asked in each.items()] for each in guesses)
    return np.array(orders), [np.array(each, np.int64).reshape(-1, 3).T for each in rows]
