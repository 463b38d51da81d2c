"""A seeded random search for new cards: with the odds asked for, or in the gaps of a deck.

It fills a pattern with random dice, rolls and numbers, and solves that card. The card is taken if
its odds fit, its goal raises no doubt, it repeats no other card, and each of its twists changes the
odds. The patterns used least are tried first, which keeps the cards varied.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from math import comb, prod
from random import Random

from balance.dice.dice import Dice, Face, parse_dice
from balance.errors import TaskError
from balance.explain.traps import traps
from balance.games.zocken.card import SolvedCard, TaskCard, solve_card
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.invent.numbers import draw_numbers
from balance.games.zocken.invent.patterns import PATTERNS, Pattern
from balance.games.zocken.invent.texts import card_text
from balance.games.zocken.rewards.judge import place_card
from balance.games.zocken.rules import RewardSettings
from balance.games.zocken.sameness import same_task
from balance.games.zocken.variants import Span, Wishes
from balance.goals.parse import parse_goal
from balance.odds.task import NO_RULES, Players, Task, parse_keeping, seats_for
from balance.text.language import speaking

MOST_CARDS = 50
NARROWEST_GAP = 0.04
# The search is bounded by work and not by time, so that a seed gives the same cards everywhere.
_WORK, _WORK_A_CARD = 800, 30  # in small cards solved
_MOST_WORK = 150  # on one card
# Draws of each pattern, and whether one that has already given a card may give another:
# a second, and in a long list a few more.
_PASSES = ((8, False), (30, False), (80, False), (80, True), (200, True))
_MATTERS = 0.1  # the least share by which a twist must change the odds
_RED_DOT = "no", NO_RULES
_D6 = parse_dice(1).kinds[0][0]


@dataclass(frozen=True)
class Invention:
    """A card that the search has taken."""

    solved: SolvedCard  # with its texts and chips
    kind: str
    gap: tuple[float, float] | None = None  # of the deck, in which it lies

    @property
    def task(self) -> Task:
        """Its goal, dice, rolls and keeping."""
        assert self.solved.card.task
        return self.solved.card.task


@dataclass(frozen=True)
class _Candidate:
    pattern: Pattern
    numbers: dict[str, Face]
    solved: SolvedCard

    @property
    def chance(self) -> Fraction:
        return self.solved.odds.exact or Fraction(self.solved.odds.p)

    @property
    def kind(self) -> str:
        return self.pattern.kind_for(self.solved.card.players)


@dataclass
class Search:
    """Draws cards from the patterns in turn, and solves them until one fits."""

    wishes: Wishes
    deck: Sequence[SolvedCard]
    table: int
    seed: int
    rewards: RewardSettings
    box: int  # how many dice it holds
    found: list[Invention] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._random = Random(self.seed)
        self._patterns = self._random.sample(PATTERNS, len(PATTERNS))
        self._candidates: dict[tuple[Pattern, Players], list[_Candidate | None]] = {}
        self._tried: set[tuple[Task, Players]] = set()
        self._used: Counter[object] = Counter()
        self._work = 0.0
        self._dice = self.wishes.dice or _own_dice(self.deck, self.box)

    @property
    def tried(self) -> int:
        """How many different cards were solved."""
        return len(self._tried)

    def with_odds(self, odds: Span, count: int) -> None:
        """Adds cards with these odds to `found`, until it has `count` or the work is used up."""
        self._work += _WORK + _WORK_A_CARD * count
        while len(self.found) < count and (new := self._next(odds, self.wishes.players or (1,))):
            self.found.append(new)

    def in_gaps(self, count: int) -> None:
        """Adds cards to `found`, each in the middle half of the widest gap that is left."""
        self._work += _WORK + _WORK_A_CARD * count
        spare: list[tuple[Players, float, float]] = []
        while len(self.found) < count:
            cards = [*self.deck, *(each.solved for each in self.found)]
            left = [gap for gap in self.gaps(cards) if gap not in spare]
            if not left:
                return
            players, low, high = left[0]
            middle = Fraction(low + (high - low) / 4), Fraction(high - (high - low) / 4)
            # One gap that nothing fits must not use up the work of all.
            held = self._work = self._work / 2
            new = self._next(middle, (players,))
            self._work += held
            if new:
                within = (g[1:] for g in self.gaps(self.deck) if g[0] == players)
                gap = next((g for g in within if g[0] <= low and high <= g[1]), (low, high))
                self.found.append(replace(new, gap=gap))
            else:
                spare.append(left[0])

    def gaps(self, cards: Sequence[SolvedCard]) -> list[tuple[Players, float, float]]:
        """The odds that no card has, widest first; a gap weighs more in a larger group."""
        sizes = Counter(each.card.players for each in self.deck if each.card.copies)
        found = []
        for players in self.wishes.players or sizes or (1,):
            seats = seats_for(players, self.table)
            least, most = (0.05, 0.9) if seats == 1 else (0.4 / seats, 1.5 / seats)
            odds = (c.odds.p for c in cards if c.card.players == players and c.card.copies)
            ends = sorted({least, most, *(p for p in odds if least < p < most)})
            found += [(players, *gap) for gap in pairwise(ends) if gap[1] - gap[0] >= NARROWEST_GAP]
        return sorted(found, key=lambda gap: (gap[1] - gap[2]) * max(sizes[gap[0]], 1))

    def nearest(self, odds: Span, count: int) -> list[Invention]:
        """The best `count` of the cards that were tried and missed these odds."""
        candidates = [
            candidate
            for candidates in self._candidates.values()
            for candidate in candidates
            if candidate
        ]
        candidates.sort(
            key=lambda candidate: max(odds[0] - candidate.chance, candidate.chance - odds[1])
        )
        near: list[Invention] = []
        for candidate in candidates[:100]:
            if len(near) < count and (new := self._finished(candidate, near)):
                near.append(new)
        return near

    def _next(self, odds: Span, who: Sequence[Players]) -> Invention | None:
        used = self._used
        sources = [(each, n) for each in self._patterns for n in who if each.suits(n)]
        sources.sort(key=lambda s: (used[s[0]], used[s[1]], used[s[0].kind_for(s[1])]))
        for draws, again in _PASSES:
            for pattern, players in sources:
                if used[pattern] > again * (1 + len(self.found) // 15):
                    continue
                candidates = self._candidates.setdefault((pattern, players), [])
                for at in range(draws):
                    if at == len(candidates):
                        if self._work <= 0:
                            break
                        candidates.append(self._draw(pattern, players))
                    if (candidate := candidates[at]) and odds[0] <= candidate.chance <= odds[1]:
                        candidates[at] = None  # taken or refused, it is not looked at again
                        if new := self._finished(candidate, self.found):
                            used.update((pattern, players, candidate.kind))
                            return new
        return None

    def _draw(self, pattern: Pattern, players: Players) -> _Candidate | None:
        """None if the pattern does not go with the wishes, or with what was drawn."""
        wishes, pick = self.wishes, self._random.choice
        few, many = pattern.dice
        racing = seats_for(players, self.table) if pattern.races else 1
        usual = map(parse_dice, range(few, min(many, self.box // racing) + 1))
        pools = [each for each in self._dice or usual if pattern.takes(each)]
        least, most = pattern.rolls or (2, 2)
        counts = [n for n in wishes.rolls if n is None or n >= least]
        if not wishes.rolls:
            counts = [*range(max(least, min(racing, 2)), most + 1)] if pattern.rolls else [None]
        if not pools or not counts:
            return None
        dice, rolls = pick(pools), pick(counts)
        numbers = draw_numbers(dice, rolls, self._random)
        keeps = pattern.keeps and rolls != 1 and dice.count > 1
        try:
            keeping = [parse_keeping(each) for each in (("no", "yes", "yes") if keeps else ("no",))]
            if pattern.keeping:
                keeping = [parse_keeping(pattern.keeping.format(**numbers))]
                keeping = [each for each in keeping if each in (wishes.keeping or keeping)]
            elif wishes.keeping:
                idle = rolls == 1 and wishes.rolls  # then keeping does no harm
                keeping = [each for each in wishes.keeping if keeps or idle or each == _RED_DOT]
            if not keeping:
                return None
            task = Task(parse_goal(pattern.goal.format(**numbers)), dice, rolls, *pick(keeping))
            if task.rules and len(task.goal.stages) > 1:
                return None  # between stages a rule has exceptions, which no short text holds
            work = _work(task, seats_for(players, self.table))
            if (task, players) in self._tried or work > _MOST_WORK:
                return None
            self._tried.add((task, players))
            self._work -= work
            return _Candidate(pattern, numbers, self._solve(task, players))
        except (KeyError, TaskError):  # these dice have no such number, or take no such goal
            return None

    def _solve(self, task: Task, players: Players) -> SolvedCard:
        card = TaskCard("", "", players=players, task=task, pays_score=task.form == "score")
        return solve_card(card, self.table)

    def _finished(self, candidate: _Candidate, others: Sequence[Invention]) -> Invention | None:
        """With its texts and reward, if it is sound and new."""
        card, odds = candidate.solved.card, candidate.solved.odds
        task, known = card.task, [each.solved for each in others]
        assert task
        if (
            odds.method == "sampled"
            or not 0 < odds.p < 1
            or traps(task, odds, card.pays_score, self.box)
        ):
            return None
        if any(c.card.task and c.card.task.goal == task.goal for c in known):
            return None  # a roll more or fewer makes no new idea
        if any(same_task(candidate.solved, each, renaming=True) for each in (*self.deck, *known)):
            return None
        for plainer in self._plainer(task):
            with suppress(TaskError):
                p = self._solve(plainer, card.players).odds.p
                if abs(p - odds.p) < _MATTERS * min(odds.p, 1 - odds.p):
                    return None
        texts = []
        for language in ("en", "de"):
            with speaking(language):
                texts.append(card_text(candidate.pattern, candidate.numbers, task, card.players))
        card = replace(card, id=f"new-{len(others) + 1}", text=texts[0], text_de=texts[1])
        if contradictions(card):
            return None
        priced = self._priced(replace(candidate.solved, card=card), known)
        return Invention(priced, candidate.kind) if priced else None

    def _plainer(self, task: Task) -> Iterator[Task]:
        """The task without each thing that a player must read, unless it was asked for."""
        goal = task.goal
        if goal.powers:
            yield replace(task, goal=replace(goal, powers=()))
        if goal.form == "contest" and goal.stages:
            yield replace(task, goal=replace(goal, stages=()))
        if goal.tie_breakers:
            yield replace(task, goal=replace(goal, tie_breakers=()))
        if goal.unless and (task.rolls or goal.form == "relay"):
            yield replace(task, goal=replace(goal, unless=None))
        if not self.wishes.keeping:
            if task.rules:
                yield replace(task, rules=NO_RULES)
            elif task.keep != "no":
                yield replace(task, keep="no")

    def _priced(self, new: SolvedCard, known: Sequence[SolvedCard]) -> SolvedCard | None:
        """So that the deck and all the new cards can be played together."""
        peers = [each for each in self.deck if each.card.copies and each.reward is not None]
        if not self.rewards.across_groups:
            peers = [each for each in peers if each.card.players == new.card.players]
        # With nothing priced to go by, the settings' bands already keep new cards in order.
        cards = [*self.deck, *known] if peers else self.deck
        price = place_card(new, cards, self.rewards).price
        if price.suggested is not None:
            new = replace(new, card=replace(new.card, chips=price.suggested))
        else:
            low, high = price.range
            most = max(score for score, _ in new.odds.scores or ())
            if not low <= (new.reward or 0) <= high or most > self.rewards.max_chips:
                return None
        return new if peers or not any(_out_of_order(new, each) for each in known) else None


def _out_of_order(one: SolvedCard, other: SolvedCard) -> bool:
    """Whether the easier pays more. Within a band, a score can pay less than the band's chips."""
    more = (one.reward or 0) - (other.reward or 0)
    return one.card.players == other.card.players and more * (one.odds.p - other.odds.p) > 0


def _own_dice(deck: Sequence[SolvedCard], box: int) -> tuple[Dice, ...]:
    """The dice of a deck that has none of the usual ones: those that fit the `box`, if any do."""
    pools = tuple(dict.fromkeys(dice for each in deck if (dice := each.card.rolling.dice)))
    if any(die == _D6 for dice in pools for die, _ in dice.kinds):
        return ()
    return tuple(dice for dice in pools if dice.count <= box) or pools


def _work(task: Task, seats: int) -> float:
    """Roughly how many small cards could be solved in the same time."""
    dice, goal, rolls = task.dice, task.goal, task.rolls or 6
    holds = task.keep != "no" or bool(task.rules) or task.form == "fill"
    hands = min(prod(comb(len(set(die)) + n - 1 + holds, n) for die, n in dice.kinds), 10**12)
    values = dice.count * len(dice.faces) * (10 if dice.explodes else 1)
    memories = values if any(root.remembers for root in goal.roots) else 1
    if any(node.word == "total" for node in goal.nodes):
        memories *= rolls
    if any(node.kind == "seen" for node in goal.nodes):
        memories = 2 ** min(len(dice.faces), 40)
    size = (hands + 100) * rolls * len(goal.calls) * memories * (100 if dice.explodes else 1)
    if task.form == "fill":
        size *= 400
    elif task.rules:
        size *= 100
    elif goal.powers or task.keep == "lock":
        size *= 10
    if goal.score:
        size *= (values * seats // 4 + 1) * (2 * dice.count if goal.tie_breakers else 1)
    if goal.versus:  # one solo card for each throw of the rival that the goal tells apart
        throws = comb(len(dice.faces) + dice.count - 1, dice.count)
        by_sum = any(node.throw for node in goal.nodes)
        size = (size + 2_500 * rolls) * min(values if by_sum else throws, 10**12)
    # Without a last roll, the memories are the unknowns of a system of equations.
    endless = 0 if task.rolls else (memories * seats / 60) ** 2
    return float(min(seats, 2) + rolls * seats / 20 + size / 25_000 + endless)
