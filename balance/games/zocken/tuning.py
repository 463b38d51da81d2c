"""A better-balanced deck: rewards put in order, cards' effects evened out, and the evidence."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

import numpy as np

from balance.arrays import Floats
from balance.defaults import TABLE_SIZES, Progress
from balance.errors import BalanceError, TaskError
from balance.explain.traps import BOX_DICE, task_warnings, traps
from balance.games.zocken.card import USUAL, Basis, SolvedCard, TaskCard, solve_card
from balance.games.zocken.play.setup import Bot, Setup
from balance.games.zocken.ranking import Entry, Lineup, allowed_chips, group_lineups, rank_cards
from balance.games.zocken.results import Outcome
from balance.games.zocken.rewards import entries_of, flat_rewards
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.games.zocken.verdicts import Flat
from balance.goals.syntax import Node
from balance.odds.task import MAX_ROLLS, Task
from balance.statistics import stream
from balance.text.language import say

MOST_STEPS = 3  # dice and rolls, added or taken away
_COUNTS_DICE = ("kind", "distinct", "straight", "count")
HARD_BELOW, EASY_FROM = 0.25, 0.6
TAIL = 10  # one card in so many stays hard, and one easy
STEP_COST = 0.1  # each die or roll must earn this share of a change's gain
LEAST_MOVE = 0.015  # of the odds, for each die or roll: less is not worth a rewrite
LEAST_GAIN = 0.02  # of the variance of effects
TARGET = 0.6  # of the first spread of effects; going further would cost the deck its variety
MOST_ROUNDS = 4
MOST_REFUSALS = 50  # in a round, of variants that would cost the deck its rewards
LEEWAY = 5  # the number of cards at a reward may move by one in so many, or by one card
JUDGE, JUDGE_GAMES = "expert", 20_000  # the bot that checks a gain, and its most games a deck
_BENDS = np.geomspace(0.02, 20, 60)
_SPEAKS_OF_CHIPS = re.compile(r"\b(chips?|rewards?|pays?|belohnung)\b", re.IGNORECASE)

Conflict = tuple[str, str]  # a harder card, and an easier one that pays more


@dataclass(frozen=True)
class Repair:
    chips: dict[str, int]  # the new rewards, the most valuable change first
    waiting: tuple[str, ...]  # changes that the limit left out
    clashing: tuple[str, ...]  # locked cards that conflict with each other
    misfits: tuple[str, ...] = ()  # score cards that only another goal can put in order
    restored: tuple[str, ...] = ()  # repriced to keep the number of cards at each reward


def conflicts(entries: Sequence[Entry], settings: RewardSettings) -> list[Conflict]:
    return [
        (lineup.ids[card], easier)
        for lineup in group_lineups(entries, settings)
        for card in range(len(lineup))
        for easier in lineup.ids[lineup.easier_paying_more(card)]
    ]


def repair(
    entries: Sequence[Entry],
    settings: RewardSettings,
    locked: Collection[str] = (),
    limit: int | None = None,
    free: Collection[str] = (),
) -> Repair:
    """New chips for at most `limit` cards, and for the `free` ones, whose old chips are void.

    No order can hold locked cards that conflict with each other, so the rest are put in order
    without them.
    """
    pairs = conflicts([entry for entry in entries if entry.id in locked], settings)
    clashing = dict.fromkeys(id for pair in pairs for id in pair)
    locked = {*locked, *_anchors(entries, settings, locked)}
    entries = [replace(entry, chips=None) if entry.id in free else entry for entry in entries]
    ranked = [entry for entry in entries if entry.id not in clashing]
    prices = rank_cards(ranked, settings, explain=False, locked=locked)
    misfits = tuple(price.id for price in prices if price.flagged and price.suggested is None)
    wanted = {
        price.id: price.suggested
        for price in prices
        if price.verdict != "ok" and price.id not in locked and price.suggested is not None
    }
    # A card without chips cannot be played at all, so pricing it comes before any conflict.
    unpriced = [entry.id for entry in ranked if entry.chips is None and entry.id in wanted]
    priced = [replace(e, chips=wanted[e.id]) if e.id in unpriced else e for e in ranked]
    order = [id for id in unpriced if id not in free]
    order += _most_valuable(Lineup(priced, settings), wanted, settings.across_groups)
    taken = order[:limit]
    chips = {id: wanted[id] for id in (*free, *taken)}
    return Repair(chips, tuple(order[len(taken) :]), tuple(clashing), misfits)


def _anchors(
    entries: Sequence[Entry], settings: RewardSettings, locked: Collection[str]
) -> set[str]:
    """The score cards that the rest must make room for. One that pays out of range is at fault."""
    least, most = allowed_chips([entry for entry in entries if not entry.score], settings)
    ids = {e.id for e in entries if e.score and e.chips is not None and least <= e.chips <= most}
    fixed = [entry for entry in entries if entry.id in ids or entry.id in locked]
    return ids.difference(*conflicts(fixed, settings)) if ids else ids


def _most_valuable(lineup: Lineup, wanted: dict[str, int], across_groups: bool) -> list[str]:
    """The repricings in turn, each the one that then ends most conflicts; ties by chips moved."""
    old = lineup.chips
    new = np.array([wanted.get(e.id, e.chips or 0) for e in lineup.entries], float)
    cards = np.flatnonzero(new != old)
    groups = np.array([entry.group for entry in lineup.entries])
    rivals = lineup.priced & ((groups[cards, None] == groups) | across_groups)
    easier = rivals & (lineup.rank > lineup.reach[cards, None])
    harder = rivals & (lineup.reach < lineup.rank[cards, None])

    def ended(others: slice, pay: np.ndarray) -> np.ndarray:
        """How many conflicts with these others, at this pay, each repricing would end."""
        before, after = (
            (easier[:, others] & (pay[others] > own)) | (harder[:, others] & (pay[others] < own))
            for own in (old[cards, None], new[cards, None])
        )
        return np.asarray(before.sum(axis=1) - after.sum(axis=1))

    gains, moves = ended(slice(None), old), np.abs(new - old)[cards]
    waiting, order = list(range(len(cards))), []
    while waiting:
        best = max(waiting, key=lambda at: (gains[at], moves[at]))
        waiting.remove(best)
        order.append(lineup.ids[cards[best]])
        changed = slice(cards[best], cards[best] + 1)
        gains += ended(changed, new) - ended(changed, old)
    return order


def restore_rewards(
    entries: Sequence[Entry],
    settings: RewardSettings,
    wanted: Mapping[int, int],
    movable: Collection[str],
    changed: Collection[str] = (),
) -> dict[str, int] | None:
    """New chips that leave about the `wanted` number of `movable` cards at each reward.

    No reward is lost or added, and no conflict made. None if the other cards are in the way.
    """
    lineups = group_lineups(entries, settings)
    free = [np.array([id in movable for id in each.ids]) for each in lineups]
    paid = Counter(int(entry.chips or 0) for entry in entries if entry.id in movable)
    rewards = np.array(sorted({*wanted, *paid}))
    due, have = (np.array([count.get(each, 0) for each in rewards]) for count in (wanted, paid))
    leeway = np.maximum(due // LEEWAY, 1) * (due > 0)
    moves: dict[str, int] = {}

    def move(old: int, new: int) -> bool:
        """Raise the hardest card that can be, or lower the easiest."""
        best = []
        for lineup, may in zip(lineups, free, strict=True):
            least, most = lineup.room(lineup.chips, lineup.priced, (0, int(rewards[-1])))
            fits = most >= rewards[new] if new > old else least <= rewards[new]
            cards = np.flatnonzero(may & fits & (lineup.chips == rewards[old])).tolist()
            if cards := cards if new > old else cards[::-1]:
                # Their odds are much the same, so take one that is to be reprinted anyway.
                card = next((card for card in cards if lineup.ids[card] in changed), cards[0])
                best.append((lineup.p[cards[0]] * (new - old), card, lineup))
        if not best:
            return False
        _, card, lineup = min(best, key=lambda each: each[0])
        lineup.chips[card] = moves[lineup.ids[card]] = int(rewards[new])
        have[old] -= 1
        have[new] += 1
        return True

    # A card crosses from one reward to the next only from the side that has too many, so this ends.
    while (off := have - have.clip(np.maximum(due - leeway, due > 0), due + leeway)).any():
        surplus = (have - due).cumsum()[:-1]
        steps = [(at, at + 1) if surplus[at] > 0 else (at + 1, at) for at in surplus.nonzero()[0]]
        steps.sort(key=lambda step: off[step[1]] - off[step[0]])
        if not any(move(*step) for step in steps):
            return None
    return moves


@dataclass(frozen=True)
class EffectCurve:
    """`slope * p / (p + bend)`, up to a constant: a card costs about 1/p turns, within reason."""

    slope: float
    bend: float

    def __call__(self, p: Floats) -> Floats:
        return self.slope * p / (p + self.bend)


def fit_curve(p: Floats, effects: Floats) -> EffectCurve:
    """The least-squares curve. It is flat unless the odds explain most of the effects' spread."""
    shapes = p / (p + _BENDS[:, None])
    shapes -= shapes.mean(axis=1, keepdims=True)
    centred = effects - effects.mean()
    products = shapes @ centred
    slopes = products / np.maximum((shapes**2).sum(axis=1), 1e-18)
    best = int((slopes * products).argmax())
    explains = slopes[best] * products[best] > (centred**2).sum() / 2
    return EffectCurve(float(slopes[best]) if explains else 0.0, float(_BENDS[best]))


@dataclass(frozen=True)
class Nearby:
    solved: SolvedCard
    steps: int


def in_doubt(solved: SolvedCard) -> bool:
    """Whether the goal may be a slip, which other dice or rolls would only hide."""
    task = solved.card.task
    return task is not None and any(trap.kind != "box" for trap in traps(task, solved.odds))


def nearby(solved: SolvedCard, vary: Collection[str], players: int, basis: Basis) -> list[Nearby]:
    """The variants that can be solved, won and lost, fit the box, and draw no warning."""
    card, found = solved.card, []
    if (
        card.task is None
        or card.locked
        or card.is_score
        or solved.odds.interval
        or in_doubt(solved)
    ):
        return []
    for task, steps in _tasks(card.task, vary):
        # The deck must still fit the box at a full table, whatever size it is tuned for.
        racers = 1 if task.form in ("contest", "relay") else card.players
        needed = task.dice.count * (TABLE_SIZES[-1] if racers == "all" else racers)
        if needed > BOX_DICE and task.dice.count > card.task.dice.count:
            continue
        try:
            other = solve_card(replace(card, task=task), players, basis)
        except TaskError:
            continue
        odds = other.odds
        if 0 < odds.p < 1 and not odds.interval and not task_warnings(task, odds):
            found.append(Nearby(other, steps))
    return found


def _tasks(task: Task, vary: Collection[str]) -> Iterator[tuple[Task, int]]:
    if task.form == "knockout":  # other dice would only change how often seats tie
        return
    span = range(-MOST_STEPS, MOST_STEPS + 1)
    by_dice = span if "dice" in vary and not _tied_to_its_dice(task) else [0]
    by_rolls = span if "rolls" in vary and task.rolls is not None else [0]
    for more_dice, more_rolls in product(by_dice, by_rolls):
        steps, count = abs(more_dice) + abs(more_rolls), task.dice.count + more_dice
        rolls = task.rolls and task.rolls + more_rolls
        if not (0 < steps <= MOST_STEPS and 1 <= count <= BOX_DICE):
            continue
        if more_rolls and not _fewest_rolls(task) <= (rolls or 0) <= MAX_ROLLS:
            continue
        if more_dice and count < _fewest_dice(task):
            continue
        kinds = ((task.dice.kinds[0][0], count),) if more_dice else task.dice.kinds
        with suppress(TaskError):
            yield replace(task, dice=replace(task.dice, kinds=kinds), rolls=rolls), steps


def _fewest_dice(task: Task) -> int:
    """With fewer, there would be nothing to keep, or a rule would take all the dice or none."""
    rules = task.rules
    one = bool(rules) or task.keep != "no"
    return 1 + max(one, rules.at_least, rules.reroll or 0, rules.lose)


def _fewest_rolls(task: Task) -> int:
    """Keeping dice, rules, and goals that speak of several rolls, need a second one."""
    goal = task.goal
    several = task.form in ("every", "finally") or any(root.remembers for root in goal.roots)
    stages = 1 if goal.several else len(goal.stages)
    return max(stages, 2 if several or task.keep != "no" or task.rules else 1)


def _tied_to_its_dice(task: Task) -> bool:
    """With another die, "all different" or "a full house" would no longer mean what it did."""
    return len(task.dice.kinds) > 1 or any(map(_counts_exactly, task.goal.nodes))


def _counts_exactly(node: Node) -> bool:
    if node.kind == "compare" and {"==", "!="} & set(node.word.split()):
        return any(part.kind == "measure" and part.word in _COUNTS_DICE for part in node.parts)
    return node.kind == "measure" and node.word == "groups"


def tails(p: Floats) -> tuple[int, int]:
    """How many cards are hard, and how many easy."""
    return int((p < HARD_BELOW).sum()), int((p >= EASY_FROM).sum())


def odds_of(cards: Sequence[SolvedCard]) -> Floats:
    return np.array([each.odds.p for each in cards])


def next_change(
    deck: Sequence[SolvedCard],
    chosen: Mapping[int, Nearby],
    open_cards: Collection[int],
    variants: Callable[[int], Sequence[Nearby]],
    curve: EffectCurve,
    refused: Collection[tuple[int, Nearby]] = (),
) -> tuple[int, Nearby, float] | None:
    """The card, its variant and the share of the variance left; None if nothing is worth it."""
    size, first = len(deck), odds_of(deck)
    p = odds_of([chosen[at].solved if at in chosen else each for at, each in enumerate(deck)])
    effects = curve(p)
    variance = float(effects.var())
    if variance < 1e-12:
        return None
    needed = np.minimum(tails(first), math.ceil(size / TAIL))
    # No variant gains more than one that lands on the mean, so most cards need no solving.
    most = (effects - effects.mean()) ** 2 / (size - 1) / variance
    best, best_score = None, min(LEAST_GAIN, 0.75 / size)
    for at in sorted(open_cards, key=lambda at: (-most[at], at)):
        if most[at] <= best_score:
            break
        for variant in variants(at):
            if abs(variant.solved.odds.p - first[at]) < LEAST_MOVE * variant.steps:
                continue
            tried = p.copy()
            tried[at] = variant.solved.odds.p
            left = float(curve(tried).var()) / variance
            score = (1 - left) / (1 + STEP_COST * variant.steps)
            if (
                score > best_score
                and (needed <= tails(tried)).all()
                and (at, variant) not in refused
            ):
                best, best_score = (at, variant, left), score
    return best


Varied = Mapping[int, Nearby]  # by place in the deck, the first chosen first


def even_out(
    deck: Sequence[SolvedCard],
    vary: Collection[str],
    players: int,
    basis: Basis,
    play: Callable[[Varied, int], Outcome],
    allowed: Callable[[Collection[int]], bool],
    payable: Callable[[Varied], bool],
) -> Varied:
    """The best deck that was played.

    `allowed` says whether these cards may all be changed, `payable` whether the rewards survive.
    """
    variants = cache(lambda at: nearby(deck[at], vary, players, basis))
    chosen: dict[int, Nearby] = {}
    played = play(chosen, 0)
    if (spread := played.effect_spread) is None or not spread.low:
        return chosen
    target = TARGET * spread.value
    # Changing some cards moves the effects of all, so the curve holds only near its own deck.
    for turn in range(1, MOST_ROUNDS + 1):
        curve, tried, expected = _curve(deck, chosen, played), dict(chosen), spread.value
        refused: list[tuple[int, Nearby]] = []
        while expected > target and len(refused) < MOST_REFUSALS:
            open_cards = [at for at in range(len(deck)) if allowed({*tried, at})]
            if not (change := next_change(deck, tried, open_cards, variants, curve, refused)):
                break
            at, variant, left = change
            if not payable({**tried, at: variant}):
                refused.append((at, variant))
                continue
            tried[at] = variant
            expected *= left**0.5
        if tried == chosen:
            break
        played = play(tried, turn)
        if played.effect_spread is None or played.effect_spread.value >= spread.value:
            break
        chosen, spread = tried, played.effect_spread
    return chosen


def _curve(deck: Sequence[SolvedCard], chosen: Varied, played: Outcome) -> EffectCurve:
    p = odds_of([chosen[at].solved if at in chosen else each for at, each in enumerate(deck)])
    effects = np.array([card.effect.value if card.effect else np.nan for card in played.cards])
    known = ~np.isnan(effects)
    return fit_curve(p[known], effects[known]) if known.any() else EffectCurve(0, 1)


@dataclass(frozen=True)
class Brief:
    """What may change, and how the deck is to be played."""

    players: int
    games: int  # for each deck that is played
    vary: frozenset[str] = frozenset()  # "dice", "rolls"
    limit: int | None = None  # changed cards
    bots: tuple[str | Bot, ...] = ()
    rewards: RewardSettings = field(default_factory=RewardSettings)
    rules: ZockenRules = field(default_factory=ZockenRules)
    basis: Basis = USUAL


@dataclass(frozen=True)
class Version:
    cards: tuple[SolvedCard, ...]
    conflicts: tuple[Conflict, ...]
    outcome: Outcome | None  # None if no games were played
    flat: tuple[Flat, ...] = ()
    judged: Outcome | None = None  # by `JUDGE`; None if no gain needed checking

    @property
    def unpriced(self) -> list[str]:
        return [each.card.id for each in self.cards if each.reward is None]


@dataclass(frozen=True)
class Proposal:
    before: Version
    after: Version
    changed: tuple[int, ...]  # places in the deck: varied cards, then repriced; the best first
    repair: Repair
    lock_cost: int  # how many more cards are repriced than would be without the locks
    dealable: bool

    def cards(self, at: int) -> tuple[TaskCard, TaskCard]:
        """A card before and after."""
        return self.before.cards[at].card, self.after.cards[at].card

    def needs_rewriting(self, at: int) -> bool:
        """Other dice or rolls can make any wording wrong: "three 6s" becomes "at least three"."""
        old, new = self.cards(at)
        texts = f"{old.text} {old.text_de}".strip()
        return bool(texts) and (old.task != new.task or bool(_SPEAKS_OF_CHIPS.search(texts)))

    @property
    def in_order(self) -> bool:
        return not (self.after.conflicts or self.after.unpriced)

    @property
    def costly_locks(self) -> list[str]:
        """The locked cards that others must move for."""
        disputed = {id for pair in self.before.conflicts for id in pair} - {*self.repair.clashing}
        return [c.card.id for c in self.after.cards if c.card.locked and c.card.id in disputed]

    @property
    def varied(self) -> bool:
        return any(old.task != new.task for old, new in map(self.cards, self.changed))

    @property
    def more_even(self) -> bool:
        """Whether fresh games show that the spread of effects has shrunk."""
        return _shrunk(self.before.outcome, self.after.outcome)

    @property
    def fails_the_judge(self) -> bool:
        """Whether the stronger bot's games were played, and show no such gain."""
        return bool(self.after.judged) and not _shrunk(self.before.judged, self.after.judged)


def _shrunk(before: Outcome | None, after: Outcome | None) -> bool:
    old, new = (each.effect_spread if each else None for each in (before, after))
    return bool(old and new and new.high < old.low)


def propose(
    deck: Sequence[SolvedCard],
    brief: Brief,
    track: Callable[[str], Progress | None] = lambda step: None,
) -> Proposal:
    # A score card with blank chips only gets its figures.
    deck = [each for each in deck if each.card.pays_score or not each.card.is_score]
    cards = [each.card for each in deck]
    dealable = sum(c.copies for c in cards) >= brief.players * brief.rules.hand_size(brief.players)
    locked = {card.id for card in cards if card.locked}
    unpriced = {at for at, card in enumerate(cards) if card.chips_cell is None and not card.locked}

    plain = repair(entries_of(deck, brief.rewards), brief.rewards, locked, brief.limit)
    movable = {card.id for card in cards if not (card.locked or card.is_score)}
    wanted = _reward_counts(deck, brief, locked, movable) if brief.vary else {}

    def with_variants(varied: Varied) -> list[SolvedCard]:
        return [varied[at].solved if at in varied else each for at, each in enumerate(deck)]

    def repriced(varied: Varied) -> Repair | None:
        free = [cards[at].id for at in varied]
        return _reprice(with_variants(varied), brief, free, wanted, movable) if varied else plain

    def repaired(varied: Varied) -> tuple[list[SolvedCard], Repair]:
        found = repriced(varied)
        assert found  # no other variant is ever chosen
        return _priced(with_variants(varied), found.chips), found

    def allowed(varied: Collection[int]) -> bool:
        return brief.limit is None or len({*varied, *unpriced}) <= brief.limit

    def trial(varied: Varied, turn: int) -> Outcome:
        return _play(repaired(varied)[0], brief, f"trial {turn}", track(say("Trying changes")))

    varied: Varied = {}
    if brief.vary and not brief.games:
        raise BalanceError(
            say("varying dice or rolls needs games to go by; give --games 1 or more")
        )
    if brief.vary and dealable:
        varied = even_out(
            deck,
            brief.vary,
            brief.players,
            brief.basis,
            trial,
            allowed,
            lambda v: bool(repriced(v)),
        )
    tuned, found = repaired(varied)
    before = after = None
    if brief.games and dealable:
        # The trial games chose the changes, so they would flatter them.
        before = after = _play(deck, brief, "confirm", track(say("Playing the old deck")))
        if found.chips:
            after = _play(tuned, brief, "confirm", track(say("Playing the new deck")))
    judged: Sequence[Outcome | None] = None, None
    if varied and set(brief.bots) != {JUDGE}:
        check = replace(brief, bots=(JUDGE,) * brief.players, games=min(brief.games, JUDGE_GAMES))
        step = say("Checking with the {bot} bot", bot=JUDGE)
        judged = [_play(each, check, "judge", track(step)) for each in (deck, tuned)]
    places = {card.id: at for at, card in enumerate(cards)}
    return Proposal(
        _version(deck, brief, before, judged[0]),
        _version(tuned, brief, after, judged[1]),
        tuple(places[id] for id in found.chips),
        found,
        _lock_cost(with_variants(varied), brief, locked, [cards[at].id for at in varied]),
        dealable,
    )


def _reward_counts(
    deck: Sequence[SolvedCard], brief: Brief, locked: Collection[str], movable: Collection[str]
) -> Counter[int]:
    """How many of these cards pay each reward. One that only mispriced cards pay is a slip."""
    chips = repair(entries_of(deck, brief.rewards), brief.rewards, locked).chips
    old = {each.card.id: each.card.chips for each in deck if each.card.id in movable}
    sound = {chips.get(id, pay) for id, pay in old.items()}
    return Counter((pay if pay in sound else chips.get(id)) or 0 for id, pay in old.items())


def _reprice(
    deck: Sequence[SolvedCard],
    brief: Brief,
    varied: Sequence[str],
    wanted: Mapping[int, int],
    movable: Collection[str],
) -> Repair | None:
    """A repair that keeps the `wanted` rewards; None if locks or the limit rule that out."""
    old = {each.card.id: each.card.chips for each in deck}
    locked = {each.card.id for each in deck if each.card.locked}
    found = repair(entries_of(deck, brief.rewards), brief.rewards, locked, free=varied)
    entries = entries_of(_priced(deck, found.chips), brief.rewards)
    ranked = [entry for entry in entries if entry.id not in found.clashing]
    moves = restore_rewards(ranked, brief.rewards, wanted, movable, found.chips)
    if moves is None:
        return None
    chips = found.chips | moves
    restored = [id for id in moves if id not in found.chips and chips[id] != old[id]]
    needed = dict.fromkeys([*varied, *(id for id in chips if old[id] is None), *restored])
    if brief.limit is not None and len(needed) > brief.limit:
        return None
    order = [*needed, *(id for id in chips if id not in needed and chips[id] != old[id])]
    taken = {id: chips[id] for id in order[: brief.limit]}
    return replace(found, chips=taken, waiting=tuple(order[len(taken) :]), restored=tuple(restored))


def _lock_cost(
    deck: Sequence[SolvedCard], brief: Brief, locked: Collection[str], varied: Collection[str]
) -> int:
    if not locked:
        return 0
    entries = entries_of(deck, brief.rewards)
    held, loose = (repair(entries, brief.rewards, locks, free=varied) for locks in (locked, ()))
    return max(0, len(held.chips) - len(loose.chips))


def _version(
    deck: Sequence[SolvedCard], brief: Brief, played: Outcome | None, judged: Outcome | None
) -> Version:
    settings, entries = brief.rewards, entries_of(deck, brief.rewards)
    flat = flat_rewards(entries, rank_cards(entries, settings, explain=False), settings)
    return Version(tuple(deck), tuple(conflicts(entries, settings)), played, flat, judged)


def _priced(deck: Sequence[SolvedCard], chips: Mapping[str, int | None]) -> list[SolvedCard]:
    return [
        replace(each, card=replace(each.card, chips=chips.get(each.card.id, each.card.chips)))
        for each in deck
    ]


def _play(deck: Sequence[SolvedCard], brief: Brief, name: str, tell: Progress | None) -> Outcome:
    """Unpriced cards play at their suggested reward."""
    from balance.games.zocken.experiments import outcome

    prices = rank_cards(entries_of(deck, brief.rewards), brief.rewards, explain=False)
    playable = _priced(deck, {p.id: p.suggested for p in prices if not p.flagged})
    setup = Setup(tuple(playable), brief.players, brief.rules, brief.bots)
    seed = int(stream(brief.basis.seed, "tune", name).integers(2**31))
    return outcome(setup, brief.games, seed, tell)
