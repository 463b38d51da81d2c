"""A changed game beside the base game, on common random numbers."""

from balance.playing import Progress
from balance.sampling import Estimate
from balance.tallies import Paired, around
from balance.zocken.game.play import play
from balance.zocken.game.setup import ACTIONS, Setup
from balance.zocken.study.results import Comparison
from balance.zocken.study.tally import Tally, events, most_turns, purchases


def compare(
    base: Setup, variant: Setup, games: int, seed: int, progress: Progress | None = None
) -> Comparison:
    """Play each game under both setups. The intervals are those of the paired differences."""
    before, after = Tally(base), Tally(variant)
    seats = [Paired() for _ in range(base.players)] if base.players == variant.players else []
    shares = [Paired() for _ in range(4)]
    reach = max(most_turns(base), most_turns(variant)) if games == 1 else float("inf")
    counts = [Paired(reach) for _ in range(2 + len(ACTIONS))]
    runs = play(base, games, seed), play(variant, games, seed, progress=progress)
    for pair in zip(*runs, strict=True):
        before.add(pair[0])
        after.add(pair[1])
        olds, news = (
            (*each.win.T[: len(seats)], *events(each), each.rounds, each.attempts, *purchases(each))
            for each in pair
        )
        for change, old, new in zip((*seats, *shares, *counts), olds, news, strict=True):
            change.add(old, new)
    unfinished, ties, tie_breaks, bank_dry = (change.estimate() for change in shares)
    rounds, attempts, *bought = (change.estimate() for change in counts)
    same_cards = [each.card.id for each in base.cards] == [each.card.id for each in variant.cards]
    effects = (after.cards.effects() - before.cards.effects()).estimates() if same_cards else ()
    return Comparison(
        base=before.outcome(),
        variant=after.outcome(),
        seats=tuple(change.estimate() for change in seats),
        rounds=rounds,
        attempts=attempts,
        unfinished=unfinished,
        ties=ties,
        tie_breaks=tie_breaks,
        bank_dry=bank_dry,
        purchases=tuple(bought),
        effects=effects,
        effect_spread=_spread_change(before, after),
        luck=(after.luck.share() - before.luck.share()).estimates()[0],
    )


def _spread_change(before: Tally, after: Tally) -> Estimate | None:
    old, new = before.cards.spread(), after.cards.spread()
    (squares,) = (after.cards.mean_square() - before.cards.mean_square()).estimates()
    if old is None or new is None or squares is None:
        return None
    change = new.value - old.value
    if not (old.low and new.low):  # a root has no slope at 0, so fall back on the two intervals
        return Estimate(change, new.low - old.high, new.high - old.low)
    # new - old = (new² - old²) / (new + old)
    return around(change, (squares.high - squares.value) / (new.value + old.value), -1, 1)
