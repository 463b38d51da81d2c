"""The rules of the race, from one card to the finish. They run both compiled and uncompiled."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from balance.defaults import Progress, game_numbers
from balance.games.guessing.race import setup as event
from balance.games.guessing.race.setup import (
    GUESSING,
    POLICIES,
    READER_POINTS,
    READING,
    ROUNDS,
    SLOTS,
    SOLVER_POINTS,
    SPENT,
    STEALING,
    STOLEN,
    UNSOLVED_ROUNDS,
    RaceBatch,
    RaceEvent,
    RaceSetup,
    blank,
)
from balance.games.guessing.rules import scoring_table
from balance.sim.compiled import (
    STREAM,
    Stop,
    below,
    compile_loop,
    compiled_as,
    cores,
    in_batches,
    jitable,
    plain,
    run_key,
    start_stream,
    uniform,
)
from balance.sim.standings import STANDINGS, after_game, after_round

# A race as the records that the loop reads and changes.
#
# Strengths are held as **hints**, -log(1 - strength), which add up. A guesser has recognised the
# answer once the hints heard pass their bar, so one draw a round stands for one a clue.

Table: TypeAlias = Any
Players: TypeAlias = Any
Card: TypeAlias = Any
Slots: TypeAlias = Any

NONE = -1
MOST_ROUNDS = 100_000  # that `guessing.round_limit` allows, which is more than `STANDINGS` holds
NEVER, ALWAYS, SMART = range(len(POLICIES))
KINDS = ("clue", "question", "action")
CLUE, QUESTION, ACTION = range(len(KINDS))
AS_SET = ("track", "chip_returns", "steal_points", "steal_error", "round_limit", "question_chance")


def _record(wholes: str, reals: str = "", *more: tuple[Any, ...]) -> np.dtype[Any]:
    fields = [(name, np.int64) for name in wholes.split()]
    return np.dtype([*fields, *((name, np.float64) for name in reals.split()), *more], align=True)


TABLE = _record(
    "key players track shuffled chips chip_returns steal_points reader_first round_limit "
    "round reader card used stolen_from attempts",
    "question_chance question_hint steal_error usual_hint heard",
    ("luck", STREAM),
    *(each for each in STANDINGS if each[0] != "highest"),
    ("highest", np.uint8, (MOST_ROUNDS + 1,)),
)
# `cleared` is what had been heard at the player's last wrong guess, which everyone can tell.
PLAYER = _record("policy field chip sits_out", "skill bar cleared")
# A row is a card in the deck's order, and also a place in the pile: `pile` is the card lying there.
# A round uses at most `length` of its `size` slots.
CARD = _record("first size length unsolved pile", "familiarity")
# A row is a slot in printed order, and also a position: its points, and the slot picked there.
SLOT = _record("kind reader solver picked", "hint")


class RaceState(NamedTuple):
    """All the records that the race's loop plays on."""

    table: Table
    players: Players
    cards: Any
    slots: Slots
    suns: Any  # for each field, how many sun fields there are up to it

    def fresh(self) -> "RaceState":
        """A copy for one thread."""
        return RaceState(*(part.copy() for part in self))


def lay_out(race: RaceSetup, seed: int) -> RaceState:
    """The cards, rules and players as those records."""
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
    cards["length"] = [rules.round_length(size) for size in sizes]
    cards["unsolved"] = [points[size].unsolved for size in sizes]
    cards["pile"] = np.arange(len(cards))
    cards["familiarity"] = [card.familiarity for card in race.cards]

    printed = [slot for card in race.cards for slot in card.printed]
    slots = np.zeros(len(printed), SLOT)
    slots["kind"] = [KINDS.index(slot.kind) for slot in printed]
    slots["hint"] = [_hint(rules.slot_strength(slot)) for slot in printed]
    reached = np.concatenate([np.arange(size) < rules.round_length(size) for size in sizes])
    slots["reader"][reached] = np.concatenate([points[size].reader for size in sizes])
    slots["solver"][reached] = np.concatenate([points[size].solver for size in sizes])
    suns = np.isin(np.arange(rules.track + 1), rules.sun_fields).cumsum(dtype=np.int64)
    return RaceState(table, players, cards, slots, suns)


def _hint(strength: float) -> float:
    return math.inf if strength >= 1 else -math.log1p(-strength)


@jitable
def next_guesser(table: Table, players: Players, seat: int) -> int:
    """Clockwise, past the reader and whoever misses the round. A lone guesser follows themself."""
    for _ in range(table.players):
        seat = seat + 1 if seat + 1 < table.players else 0
        if seat != table.reader and not players[seat].sits_out:
            return seat
    return NONE


@jitable
def knows(table: Table, players: Players, seat: int) -> bool:
    """Whether this seat has heard enough to know the answer."""
    return bool(table.heard > players[seat].bar)


@jitable
def thief(table: Table, players: Players, card: Card, slots: Slots, guesser: int) -> int:
    """The nearest player clockwise who knows the answer, has a chip and wants to steal."""
    seat = next_guesser(table, players, guesser)
    while seat != guesser:
        me = players[seat]
        if me.chip and me.policy != NEVER and knows(table, players, seat):
            now = min(table.steal_points, table.track - me.field)
            if me.policy == ALWAYS or now > waiting(table, players, card, slots, guesser, seat):
                return seat
        seat = next_guesser(table, players, seat)
    return NONE


@jitable
def waiting(
    table: Table, players: Players, card: Card, slots: Slots, guesser: int, seat: int
) -> float:
    """The fields that `seat` expects from waiting for their turn.

    They know the answer, so they can judge the subject and the clues so far, and they heard each
    wrong guess. They see neither the others' minds nor the unread slots, which they take to be
    clues of the deck's mean strength.
    """
    chance, heard, used = 1.0, table.heard, table.used
    known = card.familiarity
    while guesser != seat:
        rival = players[guesser]
        stumped = 1 - known + known * math.exp(-rival.skill * heard)
        chance *= stumped / (1 - known + known * math.exp(-rival.skill * rival.cleared))
        heard += table.usual_hint
        used += 1
        guesser = next_guesser(table, players, guesser)
    if used > card.length:
        return 0.0
    points = min(slots[card.first + used - 1].solver, table.track - players[seat].field)
    return float(chance * points)


@compiled_as(lambda table, kind, seat, detail: None)
def note(table: Table, kind: int, seat: int, detail: int) -> None:
    """Tell a trace, if there is one. Compiled, this is nothing."""
    if table.watch:
        table.watch(kind, seat, detail)


@jitable
def play_round(table: Table, players: Players, card: Card, slots: Slots) -> int:
    """The solver, or NONE. The table is left with the slots used and who was stolen from."""
    _prepare(table, players, card, slots)
    seat = next_guesser(table, players, table.reader)
    while seat != NONE and table.used < card.length:
        picked = _pick(table, card, slots)
        slot = slots[card.first + picked]
        if slot.kind == CLUE:
            note(table, event.HEAR, seat, picked)
            table.heard += slot.hint
            stealer = thief(table, players, card, slots, seat) if table.chips else NONE
            if stealer != NONE and _steal(table, players, stealer, seat):
                return stealer
            if _guess(table, players, seat):
                return seat
        elif slot.kind == QUESTION:
            note(table, event.QUESTION_SLOT, seat, picked)
            while uniform(table.luck) < table.question_chance:
                note(table, event.ASK, seat, 0)
                table.heard += table.question_hint
                if _guess(table, players, seat):
                    return seat
                seat = next_guesser(table, players, seat)
            note(table, event.BLANK, seat, 0)
        else:
            note(table, event.ACTION_SLOT, seat, picked)
        seat = next_guesser(table, players, seat)
    table.used = card.length  # even if nobody was left to guess
    note(table, event.UNSOLVED, table.reader, 0)
    return NONE


@jitable
def _prepare(table: Table, players: Players, card: Card, slots: Slots) -> None:
    table.used, table.attempts, table.heard, table.stolen_from = 0, 0, 0.0, NONE
    note(table, event.READ, table.reader, 0)
    for seat in range(table.players):
        me = players[seat]
        me.bar, me.cleared = math.inf, 0.0
        if seat != table.reader:
            # Drawn for those who sit out too, so that paired races keep the same luck.
            luck = uniform(table.luck)
            if luck < card.familiarity:
                me.bar = -math.log(1 - luck / card.familiarity) / me.skill
            if me.sits_out:
                note(table, event.SITS_OUT, seat, 0)
    for at in range(card.size):
        slots[card.first + at].picked = at


@jitable
def _pick(table: Table, card: Card, slots: Slots) -> int:
    """A Fisher-Yates shuffle, taken only as far as the round needs it."""
    ahead = below(table.luck, card.size - table.used) if table.shuffled else 0
    front, chosen = slots[card.first + table.used], slots[card.first + table.used + ahead]
    picked: int = chosen.picked
    chosen.picked = front.picked
    table.used += 1
    return picked


@jitable
def _guess(table: Table, players: Players, seat: int) -> bool:
    right = knows(table, players, seat)
    players[seat].cleared = table.heard
    note(table, event.RIGHT if right else event.WRONG, seat, 0)
    return right


@jitable
def _steal(table: Table, players: Players, seat: int, guesser: int) -> bool:
    players[seat].chip = 0
    table.attempts += 1
    if table.steal_error and uniform(table.luck) < table.steal_error:
        note(table, event.WRONG_STEAL, seat, guesser)
        return False
    table.stolen_from = guesser
    note(table, event.STEAL, seat, guesser)
    return True


@jitable
def _move(table: Table, players: Players, suns: Any, seat: int, points: int) -> bool:
    """Whether the piece reaches the finish."""
    me = players[seat]
    start = me.field
    me.field = min(table.track, start + points)
    note(table, event.MOVE, seat, points)
    if me.field == table.track:
        return True
    if table.chips and table.chip_returns and not me.chip and suns[me.field] > suns[start]:
        me.chip = 1
        note(table, event.CHIP, seat, 0)
    return False


@jitable
def _draw(table: Table, cards: Any) -> int:
    """The top card of a pile that is shuffled once, and under which each used card goes.

    The first pass through the pile is a Fisher-Yates shuffle, taken only as far as the race goes.
    """
    place = (table.round - 1) % len(cards)
    top = cards[place]
    if table.round <= len(cards):
        chosen = cards[place + below(table.luck, len(cards) - place)]
        top.pile, chosen.pile = chosen.pile, top.pile
    return int(top.pile)


@jitable
def _unshuffle(cards: Any, drawn: int) -> None:
    """Put the pile back in the deck's order, so that no race depends on the one before.

    Only the first `drawn` places have changed, and the places that their cards came from.
    """
    for place in range(drawn):
        row = cards[place].pile
        if row >= drawn:
            cards[row].pile = row
        cards[place].pile = place


def play_races(
    table: Table,
    players: Players,
    cards: Any,
    slots: Slots,
    suns: Any,
    first: int,
    out: Any,
    stop: Stop,
) -> None:
    """Play one race for each row of `out`, the arrays of a `Batch`."""
    winners, rounds, steals, points, counts = out[:5]
    for game in range(len(winners)):
        if stop[0]:
            return
        for seat in range(table.players):
            me = players[seat]
            me.field, me.sits_out, me.chip = 0, 0, table.chips
        group = (first + game) % len(counts)
        table.round, table.reader, winner = 0, 0, NONE
        while winner == NONE and table.round < table.round_limit:
            table.round += 1
            # A stream a round, so that other rules still meet the same cards and the same minds.
            start_stream(table.luck, table.key, first + game, table.round)
            row = table.card = _draw(table, cards)
            card, reader = cards[row], table.reader
            solver = play_round(table, players, card, slots)

            stolen, reached = table.stolen_from != NONE, slots[card.first + table.used - 1]
            if solver == NONE:
                for_reader, for_solver = card.unsolved, 0
            else:
                for_reader = 0 if stolen else reached.reader
                for_solver = table.steal_points if stolen else reached.solver
                points[game, solver, STEALING if stolen else GUESSING] += for_solver
            points[game, reader, READING] += for_reader
            steals[game] += stolen
            counts[group, row, ROUNDS] += 1
            counts[group, row, SLOTS] += table.used
            counts[group, row, UNSOLVED_ROUNDS] += solver == NONE
            counts[group, row, STOLEN] += stolen
            counts[group, row, SPENT] += table.attempts
            counts[group, row, READER_POINTS] += for_reader
            counts[group, row, SOLVER_POINTS] += for_solver

            for turn in range(2):
                reads = turn != table.reader_first  # the solver has turn 0, unless that is set
                seat, ahead = (reader, for_reader) if reads else (solver, for_solver)
                if winner == NONE and ahead and _move(table, players, suns, seat, ahead):
                    winner = seat
            for seat in range(table.players):
                players[seat].sits_out = seat == table.stolen_from
                table.standings[seat] = players[seat].field
            after_round(table, table.players, table.round)
            table.reader = reader - 1 if reader else table.players - 1
        _unshuffle(cards, min(table.round, len(cards)))
        winners[game], rounds[game] = winner, table.round
        won = 0 if winner == NONE else 1 << winner
        after_game(table, table.players, table.round, won, game, out[5:])
        note(table, event.UNFINISHED if winner == NONE else event.WIN, max(0, winner), 0)


BATCH = 5_000


def play(
    race: RaceSetup,
    games: int,
    seed: int,
    first_game: int = 0,
    progress: Progress | None = None,
    *,
    threads: int | None = None,
    compiled: bool = True,
) -> Iterator[RaceBatch]:
    """Races `first_game` and on. Each depends only on the setup, the seed and its own number."""
    numbers = game_numbers(games, first_game)
    state, loop = lay_out(race, seed), play_races
    if compiled:
        loop = compile_loop(loop, *state, 0, tuple(blank(race, 1)), np.zeros(1, np.bool_))

    def work(first: int, count: int, stop: Stop) -> RaceBatch:
        out = blank(race, count)
        records = _uncompiled(state) if loop is play_races else state.fresh()
        loop(*records, first, tuple(out), stop)
        return out

    return in_batches(work, numbers, BATCH, threads or cores(), progress)


def trace(race: RaceSetup, seed: int, game: int = 0) -> tuple[RaceEvent, ...]:
    """The very race that `play` plays under this seed and number."""
    state, events = _uncompiled(lay_out(race, seed)), []
    table, players = state.table, state.players

    def watch(kind: int, seat: int, detail: int) -> None:
        picks = kind in (event.HEAR, event.QUESTION_SLOT, event.ACTION_SLOT)
        happened = RaceEvent(
            kind=event.KINDS[kind],
            round=table.round,
            seat=seat,
            card=table.card,
            position=table.used,
            slot=detail if picks else None,
            other=detail if kind in (event.STEAL, event.WRONG_STEAL) else None,
            amount=detail if kind == event.MOVE else 0,
            fields=tuple(player.field for player in players),
            chips=tuple(player.chip for player in players),
        )
        events.append(happened)

    table.watch = watch
    play_races(*state, game, blank(race, 1), np.zeros(1, np.bool_))
    return tuple(events)


def _uncompiled(state: RaceState) -> RaceState:
    table, players, cards, slots = map(plain, state[:4])
    table.watch = None
    return RaceState(table, players, cards, slots, state.suns.tolist())
