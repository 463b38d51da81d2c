"""Tunes a deck: varies its cards if asked, reprices them, and plays fresh games as evidence."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.zocken.card import SolvedCard
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rewards.judge import entries_of, flat_rewards, judge_rewards
from balance.games.zocken.rewards.mending import reward_faults
from balance.games.zocken.rewards.ranking import rank_cards
from balance.games.zocken.rewards.verdicts import Rewards
from balance.games.zocken.simulate.outcome import Outcome
from balance.games.zocken.tune.effects import Varied, even_out, with_variants
from balance.games.zocken.tune.nearby import in_doubt
from balance.games.zocken.tune.proposal import JUDGE, Brief, Proposal, Version
from balance.games.zocken.tune.repair import Repair, conflicts, repair, restore_rewards
from balance.sim.statistics import stream
from balance.text.language import say
from balance.text.phrase import Text, later

JUDGE_GAMES = 20_000  # the most that `JUDGE` plays of a deck
TRIAL_SHARE = 4  # a trial plays one game in so many, but no fewer than `JUDGE`


def propose(
    deck: Sequence[SolvedCard],
    brief: Brief,
    track: Callable[[str], Progress | None] = lambda step: None,
) -> Proposal:
    """A better-balanced version of the deck, within the `brief`. `track` is told of each step."""
    # A score card with blank chips only gets its figures.
    deck = [each for each in deck if each.card.pays_score or not each.card.is_score]
    cards = [each.card for each in deck]
    dealable = sum(c.copies for c in cards) >= brief.rules.cards_needed(brief.players)
    locked = _chips_locked(deck)
    unpriced = {at for at, c in enumerate(cards) if c.chips_cell is None and c.id not in locked}

    plain = repair(entries_of(deck, brief.rewards), brief.rewards, locked, brief.limit)
    movable = {card.id for card in cards if not (card.id in locked or card.is_score)}
    wanted = _reward_counts(deck, brief, locked, movable) if brief.vary else {}

    def repriced(varied: Varied) -> Repair | None:
        if not varied:
            return plain
        ids = [cards[at].id for at in varied]
        found = _reprice(with_variants(deck, varied), brief, ids, wanted, movable)
        return found if found and {*found.clashing} <= {*plain.clashing} else None

    def repaired(varied: Varied) -> tuple[list[SolvedCard], Repair]:
        found = repriced(varied)
        assert found  # no other variant is ever chosen
        changed = with_variants(deck, varied)
        if varied:
            ids = [cards[at].id for at in varied]
            found = _without_warnings(changed, brief, found, ids, wanted, movable)
        return _priced(changed, found.chips), found

    def allowed(varied: Collection[int]) -> bool:
        return brief.limit is None or len({*varied, *unpriced}) <= brief.limit

    trials: list[list[Outcome]] = []  # the first is of the deck that is only repriced

    def trial(varied: Varied, turn: int) -> list[Outcome]:
        games = min(brief.games, max(brief.games // TRIAL_SHARE, JUDGE_GAMES))
        tried, step = repaired(varied)[0], say("Trying changes")
        tables = _tables(replace(brief, games=games))
        trials.append([_play(tried, each, f"trial {turn}", track(step)) for each in tables])
        return trials[-1]

    def version(cards: Sequence[SolvedCard], step: str) -> Version:
        """With fresh games: the trial games chose the changes, so they would flatter them."""
        tables = _tables(brief)[: 2 if varied else 1] if brief.games and dealable else []
        return _version(cards, brief, *(_play(cards, t, "confirm", track(step)) for t in tables))

    varied: Varied = {}
    if brief.vary and not brief.games:
        raise BalanceError(
            say("varying dice or rolls needs games to go by; give --games 1 or more")
        )
    untrained = _untrained(deck, brief) if brief.games and dealable else ""
    if brief.vary and dealable and not untrained:
        varied = even_out(deck, brief, trial, allowed, lambda v: bool(repriced(v)))
    before = after = version(deck, say("Playing the old deck"))
    if varied:
        after = version(repaired(varied)[0], say("Playing the new deck"))
        if not (more_even(before.runs, after.runs) and more_even(trials[0], after.runs)):
            varied, after = {}, before
    tuned, found = repaired(varied)
    if found.chips and not varied:
        before, after = replace(before, judged=None), version(tuned, say("Playing the new deck"))
    places = {card.id: at for at, card in enumerate(cards)}
    return Proposal(
        before,
        after,
        tuple(places[id] for id in found.chips),
        found,
        _lock_cost(with_variants(deck, varied), brief, locked, [cards[at].id for at in varied]),
        dealable,
        tuple(c.card.id for c in deck if brief.vary - c.card.locked and in_doubt(c)),
        untrained,
    )


def more_even(old: Sequence[Outcome], new: Sequence[Outcome]) -> bool:
    """Whether the spread of effects has clearly shrunk, with each kind of bot that played."""
    spreads = [(was.effect_spread, now.effect_spread) for was, now in zip(old, new, strict=True)]
    return all(was and now and now.high < was.low for was, now in spreads)


def _tables(brief: Brief) -> list[Brief]:
    """The games with the chosen bots, and then with `JUDGE`, if that is another."""
    check = replace(brief, bots=(JUDGE,) * brief.players, games=min(brief.games, JUDGE_GAMES))
    return [brief] if set(brief.bots) == {JUDGE} else [brief, check]


def _chips_locked(deck: Sequence[SolvedCard]) -> set[str]:
    return {each.card.id for each in deck if "chips" in each.card.locked}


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
    locked = _chips_locked(deck)
    free = [id for id in varied if id not in locked]
    found = repair(entries_of(deck, brief.rewards), brief.rewards, locked, free=free)
    entries = entries_of(_priced(deck, found.chips), brief.rewards)
    ranked = [entry for entry in entries if entry.id not in found.clashing]
    moves = restore_rewards(ranked, brief.rewards, wanted, movable, found.chips)
    if moves is None:
        return None
    chips = {id: old[id] or 0 for id in varied} | found.chips | moves
    restored = [id for id in moves if id not in found.chips and chips[id] != old[id]]
    needed = dict.fromkeys([*varied, *(id for id in chips if old[id] is None), *restored])
    if brief.limit is not None and len(needed) > brief.limit:
        return None
    order = [*needed, *(id for id in chips if id not in needed and chips[id] != old[id])]
    taken = {id: chips[id] for id in order[: brief.limit]}
    return replace(found, chips=taken, waiting=tuple(order[len(taken) :]), restored=tuple(restored))


def _without_warnings(
    deck: Sequence[SolvedCard],
    brief: Brief,
    found: Repair,
    varied: Collection[str],
    wanted: Mapping[int, int],
    movable: Collection[str],
) -> Repair:
    """Where `rewards` would warn about a new price, takes another that fits and draws none."""
    old = {each.card.id: each.card.chips for each in deck}

    def judged(chips: Mapping[str, int]) -> Rewards:
        cards = [each.card for each in _priced(deck, chips)]
        return judge_rewards(cards, brief.players, brief.rewards, brief.basis)

    def others(id: str, chips: dict[str, int], rewards: Rewards) -> Iterator[dict[str, int]]:
        """The card's other prices, each with the moves that keep the `wanted` rewards."""
        low, high = next(each.price.range for each in rewards.cards if each.price.id == id)
        fitting = (pay for pay in wanted if low <= pay <= high and pay != chips[id])
        tries = [chips | {id: pay} for pay in sorted(fitting, key=lambda n: abs(n - chips[id]))]
        for each in tries:
            entries = entries_of(_priced(deck, each), brief.rewards)
            if (
                moves := restore_rewards(entries, brief.rewards, wanted, movable, each, id)
            ) is not None:
                yield each | moves

    chips, rewards = found.chips, judged(found.chips)
    for id in (id for id in found.chips if id in movable):
        faults = {*reward_faults(rewards)}
        ends = {band.cards[end] for band in rewards.bands if band.wide for end in (0, -1)}
        if id not in chips or not (id in ends or any(about == id for about, _ in faults)):
            continue
        for tried in others(id, chips, rewards):
            tried = {key: pay for key, pay in tried.items() if key in varied or pay != old[key]}
            if brief.limit is not None and len(tried) > brief.limit:
                continue
            if {*reward_faults(after := judged(tried))} < faults:
                chips, rewards = tried, after
                break
    restored = tuple(id for id in chips if id in found.restored or id not in found.chips)
    return replace(found, chips=chips, restored=restored)


def _lock_cost(
    deck: Sequence[SolvedCard], brief: Brief, locked: Collection[str], varied: Collection[str]
) -> int:
    if not locked:
        return 0
    entries = entries_of(deck, brief.rewards)
    free = [id for id in varied if id not in locked]
    held, loose = (repair(entries, brief.rewards, locks, free=free) for locks in (locked, ()))
    return max(0, len(held.chips) - len(loose.chips))


def _version(
    deck: Sequence[SolvedCard],
    brief: Brief,
    played: Outcome | None = None,
    judged: Outcome | None = None,
) -> Version:
    settings, entries = brief.rewards, entries_of(deck, brief.rewards)
    flat = flat_rewards(entries, rank_cards(entries, settings, explain=False), settings)
    return Version(tuple(deck), tuple(conflicts(entries, settings)), played, flat, judged)


def _priced(deck: Sequence[SolvedCard], chips: Mapping[str, int | None]) -> list[SolvedCard]:
    return [
        replace(each, card=replace(each.card, chips=chips.get(each.card.id, each.card.chips)))
        for each in deck
    ]


def _setup(deck: Sequence[SolvedCard], brief: Brief) -> Setup:
    """Unpriced cards play at their suggested reward."""
    prices = rank_cards(entries_of(deck, brief.rewards), brief.rewards, explain=False)
    playable = _priced(deck, {p.id: p.suggested for p in prices if not p.flagged})
    return Setup(tuple(playable), brief.players, brief.rules, brief.bots)


def _untrained(deck: Sequence[SolvedCard], brief: Brief) -> Text:
    from balance.games.zocken.play.expert import untrained_for

    setup = _setup(deck, brief)
    return later(untrained_for, setup) if untrained_for(setup) else ""


def _play(deck: Sequence[SolvedCard], brief: Brief, name: str, tell: Progress | None) -> Outcome:
    from balance.games.zocken.simulate.experiments import outcome

    seed = int(stream(brief.basis.seed, "tune", name).integers(2**31))
    return outcome(_setup(deck, brief), brief.games, seed, tell)
