"""From cards to their records. The run's seed plays no part, even for sampled-only cards."""

import hashlib
import math
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from balance.errors import TooBigError
from balance.guessing.card import ClueCard
from balance.guessing.rules import GuessingRules
from balance.guessing.verdicts import CardVerdict
from balance.odds.result import fraction_text
from balance.odds.task import Players
from balance.playing import TABLE_SIZES
from balance.regression.record import PRINTED, ClueRecord, TaskRecord
from balance.sampling import Z95
from balance.zocken.solved import SolvedCard, solve_card

LONGEST_FRACTION = 25
_PLAYERS: dict[Players, Literal["1", "2", "all"]] = {1: "1", 2: "2", "all": "all"}
_SIGNS = {"question": "?", "action": "!"}


def task_record(solved: SolvedCard) -> TaskRecord:
    card, task = solved.card, solved.card.task
    tables = _tables(solved)
    trials = tuple(each.sample.trials if each.sample else 0 for each in tables)
    methods = {each.odds.method for each in tables}
    fraction = tables[0].odds.exact if task else card.given
    exact = None if fraction is None else fraction_text(fraction)
    extra = solved.odds.p_extra_roll
    dice, rolls, keep = (str(getattr(card.printed, name) or "") for name in PRINTED)
    return TaskRecord(
        name="" if card.name == card.id else card.name,
        chips=card.chips,
        copies=card.copies,
        odds=tuple(tuple(map(_tidy, each.odds.seats)) for each in tables),
        extra_roll=None if extra is None or not task else _tidy(extra),
        exact=_digest([exact]) if exact and len(exact) > LONGEST_FRACTION else exact,
        method=max(methods, key=["exact", "given", "numeric", "sampled"].index),
        trials=trials if any(trials) else (),
        players=_PLAYERS[card.players],
        dice=str(task.dice) if task else "",
        rolls=str(task.rolls or "unlimited") if task else "",
        keep=task.keep if task else "",
        goal=" ".join(task.goal.text.split()) if task else "",
        printed=None if task else (dice, rolls, keep),
        text=_digest([card.text]),
    )


def _tables(solved: SolvedCard) -> list[SolvedCard]:
    if solved.card.players != "all" or solved.card.one_table_size:
        return [solved]
    tables = []
    for size in TABLE_SIZES:
        with suppress(TooBigError):
            tables.append(solve_card(solved.card, size))
    return tables


def canonical(card: ClueCard, rules: GuessingRules) -> ClueCard:
    """The same card however its rows are ordered, unless their order is the order of play."""
    slots = list(card.printed)
    if rules.order != "printed":
        slots.sort(key=lambda slot: (slot.kind, rules.slot_strength(slot)))
    return replace(card, slots=tuple(replace(s, number=n) for n, s in enumerate(slots, 1)))


def clue_record(judged: CardVerdict, rules: GuessingRules, answer_in_clue: bool) -> ClueRecord:
    score, card = judged.score, judged.score.card
    trials, spreads = score.rests_on, []
    if trials and (sample := score.sample):
        means = sample.reader_points, *sample.guesser_points
        spreads = [score.slots_spread]
        spreads += [(mean.high - mean.value) / Z95 * math.sqrt(trials) for mean in means]
    return ClueRecord(
        name="" if card.answer == card.id else card.answer,
        slots_used=round(score.slots_used, 9),
        unsolved=round(score.unsolved, 9),
        reader_points=round(score.reader_points, 9),
        guesser_points=tuple(round(points, 9) for points in score.guesser_points),
        swingy=judged.verdict == "swingy",
        answer_in_clue=answer_in_clue,
        trials=trials,
        spreads=tuple(round(spread, 3) for spread in spreads),
        familiarity=card.familiarity,
        slots=" ".join(_SIGNS.get(s.kind) or f"{rules.slot_strength(s):.12g}" for s in card.slots),
        text=_digest(sorted(slot.text for slot in card.slots)),
    )


def _tidy(chance: float) -> float:
    """Twelve digits, unless that would make a card certain."""
    short = float(f"{chance:.12g}")
    return chance if short == 1 else short


def _digest(texts: Iterable[str]) -> str:
    """Blind to what saving in another program changes: spacing, and how accents are coded."""
    plain = "\n".join(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
    return "#" + hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:8] if plain else ""
