"""A race as the records that the loop reads and changes.

Strengths are held as **hints**, -log(1 - strength), which add up. A guesser has recognised the
answer once the hints heard pass their bar, so one draw a round stands for one a clue.
"""

import math
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from balance.compiled import STREAM, run_key
from balance.guessing.points import scoring_table
from balance.guessing.race.setup import POLICIES, Race

Table: TypeAlias = Any
Players: TypeAlias = Any
Card: TypeAlias = Any
Slots: TypeAlias = Any

NONE = -1
NEVER, ALWAYS, SMART = range(len(POLICIES))
KINDS = ("clue", "question", "action")
CLUE, QUESTION, ACTION = range(len(KINDS))
AS_SET = ("track", "chip_returns", "steal_points", "steal_error", "round_limit", "question_chance")


def _record(wholes: str, reals: str = "", *more: tuple[str, Any]) -> np.dtype[Any]:
    fields = [(name, np.int64) for name in wholes.split()]
    return np.dtype([*fields, *((name, np.float64) for name in reals.split()), *more], align=True)


TABLE = _record(
    "key players track shuffled chips chip_returns steal_points reader_first round_limit "
    "round reader card used stolen_from attempts",
    "question_chance question_hint steal_error usual_hint heard",
    ("luck", STREAM),
)
# `cleared` is what had been heard at the player's last wrong guess, which everyone can tell.
PLAYER = _record("policy field chip sits_out", "skill bar cleared")
CARD = _record("first size unsolved", "familiarity")
# A row is a slot in printed order, and also a position: its points, and the slot picked there.
SLOT = _record("kind reader solver picked", "hint")


class State(NamedTuple):
    table: Table
    players: Players
    cards: Any
    slots: Slots
    suns: Any  # for each field, how many sun fields there are up to it

    def fresh(self) -> "State":
        """A copy for one thread."""
        return State(*(part.copy() for part in self))


def lay_out(race: Race, seed: int) -> State:
    rules = race.rules
    clues = [rules.slot_strength(s) for card in race.cards for s in card.slots if s.kind == "clue"]
    table = np.zeros(1, TABLE)[0]
    for name in AS_SET:
        table[name] = getattr(rules, name)
    table["key"], table["players"] = run_key(seed, "race"), race.players
    table["shuffled"], table["chips"] = rules.order == "random", race.has_chips
    table["reader_first"] = rules.moves_first == "reader"
    table["question_hint"] = _hint(rules.question_strength)
    table["usual_hint"] = _hint(fmean(clues or [0]))

    players = np.zeros(race.players, PLAYER)
    players["policy"] = [POLICIES.index(policy) for policy in race.policies]
    players["skill"] = race.skills

    sizes = [len(card.slots) for card in race.cards]
    points = {size: scoring_table(rules, size) for size in set(sizes)}
    cards = np.zeros(len(sizes), CARD)
    cards["size"], cards["first"] = sizes, np.cumsum(sizes) - sizes
    cards["unsolved"] = [points[size].unsolved for size in sizes]
    cards["familiarity"] = [card.familiarity for card in race.cards]

    printed = [slot for card in race.cards for slot in card.printed]
    slots = np.zeros(len(printed), SLOT)
    slots["kind"] = [KINDS.index(slot.kind) for slot in printed]
    slots["hint"] = [_hint(rules.slot_strength(slot)) for slot in printed]
    slots["reader"] = np.concatenate([points[size].reader for size in sizes])
    slots["solver"] = np.concatenate([points[size].solver for size in sizes])
    suns = np.isin(np.arange(rules.track + 1), rules.sun_fields).cumsum(dtype=np.int64)
    return State(table, players, cards, slots, suns)


def _hint(strength: float) -> float:
    return math.inf if strength >= 1 else -math.log1p(-strength)
