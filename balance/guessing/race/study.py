"""The main run of races, and the experiments beside it: without steals, and with more skill."""

from dataclasses import replace

import msgspec

from balance.guessing.race.play import play
from balance.guessing.race.results import Comparison, Outcome, SkilledWins, Study
from balance.guessing.race.setup import Race
from balance.guessing.race.tally import PairedTally, Tally
from balance.playing import Progress
from balance.sampling import wilson

SKILLS = (1.25, 1.5, 2.0)  # of the one player who is better than the rest
FULL_SIDE_RUN = 4_000  # past this, each skill gets a fifth as many games as the main run


def study(race: Race, games: int, seed: int, progress: Progress | None = None) -> Study:
    steals = None
    if race.has_steals:
        without = replace(race, rules=msgspec.structs.replace(race.rules, steals=False))
        steals = compare(without, race, games, seed, progress)
    main = steals.variant if steals else outcome(race, games, seed, progress)
    if len(set(race.skills)) == 1:
        side = max(min(games, FULL_SIDE_RUN), games // 5)
        return Study(main, steals, tuple(_skilled(race, each, side, seed) for each in SKILLS))
    best = [seat for seat, skill in enumerate(race.skills) if skill == max(race.skills)]
    skilled = (SkilledWins(race.skills[seat], seat, main.seats[seat], games) for seat in best)
    return Study(main, steals, tuple(skilled))


def outcome(race: Race, games: int, seed: int, progress: Progress | None = None) -> Outcome:
    tally = Tally(race)
    for batch in play(race, games, seed, progress=progress):
        tally.add(batch)
    return tally.outcome()


def compare(
    base: Race, variant: Race, games: int, seed: int, progress: Progress | None = None
) -> Comparison:
    """Play each race both ways. The intervals are those of the paired differences."""
    both = PairedTally(base, variant)
    runs = play(base, games, seed), play(variant, games, seed, progress=progress)
    for pair in zip(*runs, strict=True):
        both.add(*pair)
    return Comparison(both.base.outcome(), both.variant.outcome(), both.change())


def _skilled(race: Race, times: float, games: int, seed: int) -> SkilledWins:
    """The better player takes each seat equally often, so that no seat's luck counts as skill."""
    each, wins = -(-games // race.players), 0
    for seat in range(race.players):
        batches = play(replace(race, edge=(seat, times)), each, seed, seat * each)
        wins += sum(int((batch.winners == seat).sum()) for batch in batches)
    played = each * race.players
    return SkilledWins(times * race.skills[0], None, wilson(wins, played), played)
