"""Finds the changes that mend a deck's faults, by trying them.

Each change is tried twice: alone, in the deck as it stands, and together with all other changes.
It is kept if both times it clears a fault of its card and gives that card no new one. A card gets
one change for all its faults, so no two remedies ask for different values in one cell.

The search is bounded by counts, not by time, so the same deck always gets the same remedies.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from math import isclose
from statistics import median

from balance.errors import TaskError
from balance.explain.traps import Trap
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import SolvedCard, TaskCard, solve_card
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.picks.mending import Market
from balance.games.zocken.picks.offers import KINDS as PICKS
from balance.games.zocken.picks.offers import gain, offer_size, pick_faults
from balance.games.zocken.rewards import verdicts as v
from balance.games.zocken.rewards.changes import effort, reworded, small_changes, with_cells
from balance.games.zocken.rewards.judge import entries_of, group_of, judge_rewards
from balance.games.zocken.rewards.ranking import rank_cards
from balance.games.zocken.sameness import duplicates, same_task

MOST_JUDGED = 30_000  # cards, over all trials of one deck
MOST_EFFORT = 1_000_000  # in solving the variants of one deck's cards
MOST_EFFORT_EACH = 30_000
MOST_TRIALS = 12  # for one card
MOST_PRICES = 3  # for one variant
MOST_MOVES = 4  # of cards out of one band
NEAR_GAIN = 0.15  # of the typical gain
ALIKE = 0.03  # of the larger figure
_URGENCY = (
    "goal",
    "price",
    "unpriced",
    "text",
    "same_task",
    "outlier",
    *sorted(PICKS),
    "verdict_changes",
)

Cards = Mapping[str, TaskCard]  # by id
BandKey = tuple[str, int]  # its group and chips
# What it is about (a card's id, a band, or None for the deck), and what is wrong with that.
Fault = tuple[str | BandKey | None, str]


@dataclass
class Plan:
    """The changed cards by id, and what each change is for."""

    cards: dict[str, TaskCard] = field(default_factory=dict)
    cleared: dict[str, set[str]] = field(default_factory=dict)  # by id, as in `_URGENCY`
    # By id: the card that it would repeat, if only the slips in its goal were mended.
    would_repeat: dict[str, str] = field(default_factory=dict)
    for_flat: tuple[str, ...] = ()
    for_pick: dict[str, tuple[str, ...]] = field(default_factory=dict)  # where chips alone do
    for_band: dict[BandKey, tuple[str, ...]] = field(default_factory=dict)


def mend(tasks: TaskAnalysis) -> Plan:
    """A change for each fault that a small one will clear."""
    search = _Search(tasks)
    search.mend_cards()
    if tasks.rewards.flat:
        search.spread_rewards()
    for wide in tasks.rewards.warnings:
        if isinstance(wide, v.WideBand) and not wide.excused:
            search.narrow(wide.band)
    return search.plan


def reward_faults(rewards: v.Rewards) -> Iterator[Fault]:
    """All that `rewards` would give as a Fix or a Warning on the chips."""
    for price in (card.price for card in rewards.cards):
        if price.flagged:
            yield price.id, "price"
        elif price.verdict == "unpriced" and price.suggested is not None:
            yield price.id, "unpriced"
    for each in rewards.warnings:
        if isinstance(each, v.Outlier | v.VerdictChanges):
            yield each.id, each.kind
        elif isinstance(each, v.WideBand) and not each.excused:
            yield (each.band.group, each.band.chips), each.kind
    if rewards.flat:
        yield None, "flat"


def _of(id: str, faults: Iterable[Fault]) -> set[str]:
    return {kind for about, kind in faults if about == id}


def _named(faults: Iterable[str]) -> set[str]:
    """Each trap is a fault of its own, but a card's traps are mended as one."""
    return {fault.partition(":")[0] for fault in faults}


class _Search:
    def __init__(self, tasks: TaskAnalysis) -> None:
        self.tasks, self.plan = tasks, Plan()
        self.settings, self.basis = tasks.run.settings.rewards, basis_of(tasks.run)
        self.judged_left, self.effort_left = MOST_JUDGED, MOST_EFFORT
        self.seen: dict[object, tuple[Cards, set[Fault]]] = {}
        self.standing = {card.id: card for card in tasks.deck.cards}
        self.faults = self._faults_of(tasks.rewards)
        repriced = {
            each.price.id: replace(each.solved.card, chips=each.price.suggested)
            for each in tasks.rewards.cards
            if each.price.verdict not in ("ok", "impossible") and each.price.suggested is not None
        }
        # One finding prices all blank cards, so none of them is ever priced alone.
        self.filled = self.standing | {
            id: card for id, card in repriced.items() if self.standing[id].chips is None
        }
        self.together = self.standing | repriced

    def mend_cards(self) -> None:
        """Card by card, the doubtful goals first."""
        tasks, faults = self.tasks, {}
        later_twins = {c.card.id for twins in duplicates(tasks.in_play.values()) for c in twins[1:]}
        for id, card in self.standing.items():
            faults[id] = _of(id, self.faults) | self._own_faults(card)
            if id in later_twins and not tasks.dismissed(id, "same_task"):
                faults[id].add("same_task")
        self._even_gains(faults)
        faulty = [id for id in faults if faults[id] and id not in self.plan.for_pick]
        for id in sorted(faulty, key=lambda id: min(map(_URGENCY.index, _named(faults[id])))):
            if not self._mend(id, faults[id]):
                self._leave(id, faults[id])

    def _even_gains(self, faults: Mapping[str, set[str]]) -> None:
        """New chips for the cards whose only fault is that they leave players no choice."""
        ids, cards = list(self.tasks.in_play), list(self.tasks.in_play.values())
        held = {id for id in ids if faults[id] - PICKS}
        if not (faulty := [at for at, id in enumerate(ids) if faults[id] and id not in held]):
            return
        market = Market(cards, offer_size(cards, self.tasks.run), self.settings, held)
        for card, rewards in market.mend(faulty).items():
            changed = {ids[at]: replace(cards[at].card, chips=n) for at, n in rewards.items()}
            self.plan.for_pick[ids[card]] = tuple(changed)
            self.plan.cards |= changed
            self.together |= changed

    def _leave(self, id: str, faults: set[str]) -> None:
        """A blank card is priced in any case, and so is one that was not searched for."""
        spent = self.judged_left <= 0
        if self.together[id] is not self.standing[id] and (spent or "unpriced" in faults):
            # The suggested reward is known to put the card in order.
            self.plan.cards[id] = self.together[id]
            if spent:
                self.plan.cleared[id] = faults & {"price", "unpriced"}
        else:
            self.together[id] = self.standing[id]

    def _mend(
        self, id: str, faults: set[str], wanted: Callable[[SolvedCard], bool] | None = None
    ) -> bool:
        """Takes the first change that leaves no fault, or else the one that leaves the fewest."""
        old, best, only_picks = self.standing[id], None, faults <= PICKS
        for new, own in islice(self._candidates(old, faults, wanted), MOST_TRIALS):
            tables = "all" in (old.players, new.players) or self.settings.across_groups
            before = self._judge(self.together, tables)
            after = self._judge(self.together | {id: new}, tables)
            left, raised = own | _of(id, after), after - before
            if not left <= faults or any(
                about != id
                and (
                    wanted
                    or kind == "price"
                    or about in self.plan.cards
                    or about in self.plan.for_pick
                    or only_picks
                )
                for about, kind in raised
            ):
                continue
            if not wanted:
                alone = self.filled if "unpriced" in faults else self.standing
                by_itself = self._judge(alone | {id: new}, tables)
                if only_picks and by_itself - self.faults:
                    continue
                left |= _of(id, by_itself)
            cleared = _named(faults) - _named(left)
            if left <= faults and (cleared or wanted):
                rank = [kind in _named(left) for kind in _URGENCY], len(raised)
                if best is None or rank < best[0]:
                    best = rank, new, cleared
                if not left and not raised:
                    break
        if best:
            self.together[id] = self.plan.cards[id] = best[1]
            self.plan.cleared[id] = best[2]
        return best is not None

    def _candidates(
        self, old: TaskCard, faults: set[str], wanted: Callable[[SolvedCard], bool] | None
    ) -> Iterator[tuple[TaskCard, set[str]]]:
        """Changed cards with a price that may fit, each with the faults that no price touches."""
        for tried, card in enumerate(self._variants(old, faults)):
            if self.judged_left <= 0:
                return
            own, same = self._own_faults(card), (card.task, card.players) == (old.task, old.players)
            if not same:
                rivals = (*self.standing.values(), *self.plan.cards.values())
                if _named(own) & {"goal", "text"}:
                    continue
                if twin := self._twin(card, rivals):
                    if not tried:
                        self.plan.would_repeat[old.id] = twin.id
                    continue
            if "same_task" in faults and (same or self._plays_alike(card, old)):
                own.add("same_task")
            if not (card.copies and card.has_odds_at(self.tasks.run.players)):
                yield card, own
                continue
            for new in self._priced(card, same):
                if new != old and (not wanted or wanted(self._solve(new))):
                    yield new, own

    def _variants(self, old: TaskCard, faults: set[str]) -> Iterator[TaskCard]:
        """The card as its traps would have it, then as it is, then with one small change."""
        meant = old
        if old.task and self._solve(old).odds.method != "sampled":
            for _ in self._traps(old):
                fix = next((dict(trap.cells) for trap in self._traps(meant) if trap.cells), None)
                if fix and (new := with_cells(meant, fix)) and self._solvable(new):
                    meant = new
        if meant is not old:
            yield reworded(meant)
        yield reworded(old)
        if faults and faults <= PICKS:
            return
        # Other dice or rolls would only hide a slip in the goal.
        if any(trap.kind not in ("foregone", "missing_face", "box") for trap in self._traps(meant)):
            return
        for cells in small_changes(meant, self.tasks.run.settings.zocken.dice_in_box):
            if self.judged_left <= 0:
                return
            if meant is not old and cells.get("rolls") == 1:
                continue  # which would undo an "every" or a "finally"
            if "players" in cells and not faults & {"goal:box", "text"}:
                continue
            if (new := with_cells(meant, cells)) and (cost := effort(new)) <= min(
                MOST_EFFORT_EACH, self.effort_left
            ):
                self.effort_left -= cost
                if self._solvable(new):
                    yield reworded(new)

    def _priced(self, card: TaskCard, same_task: bool) -> Iterator[TaskCard]:
        """The card with each of the rewards that may fit it, the nearest to its own first."""
        if card.is_score:
            yield card
            return
        now, (low, high) = self.together[card.id], self.tasks.rewards.allowed
        if same_task:
            yield (
                now
                if (card.text, card.text_de) == (now.text, now.text_de)
                else replace(card, chips=now.chips)
            )
        others = [each for each in self._in_play(self.together) if each.card.id != card.id]
        solved, group = self._solve(card), group_of(card, self.settings)
        earning = [
            each.odds.p * each.reward
            for each in others
            if each.reward and each.odds.p and group_of(each.card, self.settings) == group
        ]
        # Spares the trials of a variant that no reward would save from being an outlier.
        usual = median(earning) if len(earning) > 3 else 0
        if not same_task and solved.odds.p * high * self.settings.outlier_ratio < usual:
            return
        self.judged_left -= len(others)
        entries = entries_of([self._solve(replace(card, chips=None)), *others], self.settings)
        price = rank_cards(entries, self.settings, explain=False)[0]
        due, (least, most) = price.suggested or low, price.range
        near = (now.chips, due, due + 1, due - 1, int(least), int(most))
        fitting = [n for n in dict.fromkeys(near) if n is not None and least <= n <= most]
        tried = [replace(card, chips=chips) for chips in fitting[:MOST_PRICES]]
        if 0 < solved.odds.p < 1 and offer_size(self._in_play(self.together), self.tasks.run):
            tried = self._with_typical_gain(card, fitting, others)
        yield from (new for new in tried if not same_task or new != replace(card, chips=now.chips))

    def _with_typical_gain(
        self, card: TaskCard, fitting: list[int], others: list[SolvedCard]
    ) -> list[TaskCard]:
        """The card with chips that fit, and a penalty that brings its gain near the others'."""
        p, now = self._solve(card).odds.p, self.together[card.id].chips
        typical = median(gain(each) for each in others for _ in range(each.card.copies))
        if "chips" in card.locked and now in fitting:
            fitting = [now]
        tried = [
            replace(card, chips=chips, penalty=penalty)
            for chips in fitting
            for even in [round((p * chips - typical) / (1 - p))]
            for penalty in dict.fromkeys((card.penalty, max(0, min(even, chips))))
        ]

        def distance(new: TaskCard) -> float:
            """All gains that are close count as equal, so that the suggested chips stay first."""
            return max(abs(gain(self._solve(new)) - typical), NEAR_GAIN * abs(typical))

        return sorted(tried, key=distance)[:MOST_PRICES]

    def spread_rewards(self) -> None:
        """Prices the cards of flat groups afresh, around those that are changed already."""
        solved = self._in_play(self.together)
        groups = {card.price.id: card.group for card in self.tasks.rewards.cards}
        flat = {groups[each.harder] for each in self.tasks.rewards.flat}
        if len({card.solved.reward for card in self.tasks.rewards.cards} - {None}) == 1:
            flat = set(groups.values())
        free = {
            each.card.id
            for each in solved
            if groups[each.card.id] in flat and each.odds.p and not each.card.is_score
        } - self.plan.cards.keys()
        entries = [
            replace(entry, chips=None) if entry.id in free else entry
            for entry in entries_of(solved, self.settings)
        ]
        spread = {
            price.id: replace(self.standing[price.id], chips=price.suggested)
            for price in rank_cards(entries, self.settings, explain=False)
            if price.id in free and price.suggested != self.standing[price.id].chips
        }
        raised = self._judge(self.together | spread, True)
        if (None, "flat") in raised:
            return
        raised = raised - self._judge(self.together, True)
        if all(kind != "price" and about not in self.plan.cards for about, kind in raised):
            self.together |= spread
            self.plan.cards |= spread
            self.plan.for_flat = tuple(self.plan.cards)

    def narrow(self, band: v.Band) -> None:
        """Moves cards from the ends of a wide band, until it is narrow enough."""
        key, width = (band.group, band.chips), self.settings.band_points / 100
        fault, kept = (key, "wide_band"), (dict(self.together), dict(self.plan.cards))
        for _ in range(MOST_MOVES):
            if self.judged_left <= 0 or fault not in self._judge(self.together, False):
                break
            hard, *_, easy = sorted(
                (
                    each
                    for each in self._in_play(self.together)
                    if (group_of(each.card, self.settings), each.card.chips) == key and each.odds.p
                ),
                key=lambda each: each.odds.p,
            )

            def inside(
                new: SolvedCard, low: float = hard.odds.p, high: float = easy.odds.p
            ) -> bool:
                return new.card.chips != band.chips or high - width <= new.odds.p <= low + width

            # At the least reward only the hard end can be repriced, and at the most the easy end.
            ends = (easy, hard) if band.chips >= self.tasks.rewards.allowed[1] else (hard, easy)
            free = [
                end.card.id
                for end in ends
                if end.card.id not in self.plan.cards and not self._own_faults(end.card)
            ]
            if not any(self._mend(id, set(), inside) for id in free):
                break
        if self.judged_left > 0 and fault not in self._judge(self.together, False):
            own = [id for id in self.plan.cards if id in band.cards or id not in kept[1]]
            for ids in (own, list(self.plan.cards)):
                left = self._judge(self.standing | {id: self.plan.cards[id] for id in ids}, True)
                if fault not in left and not any(_of(id, left - self.faults) for id in ids):
                    self.plan.for_band[key] = tuple(ids)
                    return
        self.together, self.plan.cards = kept
        self.plan.cleared = {id: each for id, each in self.plan.cleared.items() if id in kept[1]}

    def _judge(self, cards: Cards, other_tables: bool) -> set[Fault]:
        key = other_tables, *map(id, cards.values())  # `seen` keeps the cards alive
        if key not in self.seen:
            self.judged_left -= len(cards) * (3 if other_tables else 1)
            players = self.tasks.run.players
            rewards = judge_rewards(
                list(cards.values()), players, self.settings, self.basis, other_tables=other_tables
            )
            self.seen[key] = dict(cards), self._faults_of(rewards)
        return self.seen[key][1]

    def _faults_of(self, rewards: v.Rewards) -> set[Fault]:
        picks = pick_faults([each.solved for each in rewards.cards], self.tasks.run)
        return {
            (about, kind)
            for about, kind in (*reward_faults(rewards), *picks.items())
            if not (isinstance(about, str) and self.tasks.dismissed(about, kind))
        }

    def _own_faults(self, card: TaskCard) -> set[str]:
        """Those that do not depend on the other cards."""
        faults = {f"goal:{trap.kind}" for trap in self._traps(card)}
        standing = card is self.standing[card.id]
        wrong = self.tasks.contradictions[card.id] if standing else contradictions(card)
        if wrong and not self.tasks.dismissed(card.id, "text"):
            faults.add("text")
        if card.task and not card.is_score and (solved := self._solve(card)).odds.p in (0, 1):
            meant = self.tasks.is_meant_certain(solved) or self.tasks.dismissed(card.id, "foregone")
            faults |= set() if meant else {"goal:foregone"}
        return faults

    def _traps(self, card: TaskCard) -> list[Trap]:
        if not card.task:
            return []
        if card is self.standing[card.id]:
            found = self.tasks.doubts[card.id]
        else:
            best = solve_card(card, self.tasks.run.players, replace(self.basis, play="best"))
            found = self.tasks.traps_of(best)
        return [trap for trap in found if not self.tasks.dismissed(card.id, trap.kind)]

    def _twin(self, card: TaskCard, rivals: Iterable[TaskCard]) -> TaskCard | None:
        assert card.task
        others = (other for other in rivals if other.id != card.id)
        alike = (other for other in others if other.task and other.task.rolls == card.task.rolls)
        return next((r for r in alike if same_task(self._solve(card), self._solve(r))), None)

    def _plays_alike(self, card: TaskCard, other: TaskCard) -> bool:
        """Whether players could not tell the two apart by their odds, scores or mean rolls."""
        one, two = self._solve(card).odds, self._solve(other).odds
        pairs = [(one.p, two.p), (one.mean or 0, two.mean or 0)]
        pairs += [(one.expected_rolls or 0, two.expected_rolls or 0)] * (one.p == 1)
        return all(isclose(*pair, rel_tol=ALIKE) for pair in pairs)

    def _solvable(self, card: TaskCard) -> bool:
        try:
            self._traps(card)
            return self._solve(card).odds.method != "sampled"
        except TaskError:
            return False

    def _solve(self, card: TaskCard) -> SolvedCard:
        return solve_card(card, self.tasks.run.players, self.basis)

    def _in_play(self, cards: Cards) -> list[SolvedCard]:
        return [self._solve(cards[id]) for id in self.tasks.in_play]
