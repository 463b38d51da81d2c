"""Works out a deck's points under its own rules, and under others."""

from collections.abc import Mapping
from functools import cache

import msgspec

from balance.defaults import TABLE_SIZES
from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.points.compare import Comparison, comparison
from balance.games.guessing.points.endings import Endings, solved_endings, with_doubt
from balance.games.guessing.points.figures import by_position, by_seat, unsolved
from balance.games.guessing.points.result import DeckPoints
from balance.games.guessing.points.verdicts import rule_faults
from balance.games.guessing.rules import GuessingRules
from balance.text.language import say


def measure_points(clues: ClueAnalysis) -> DeckPoints:
    """The deck's points under the run's rules."""
    return _points(clues, clues.rules, clues.endings)


def compare_points(
    clues: ClueAnalysis, variants: Mapping[str, GuessingRules]
) -> tuple[DeckPoints, tuple[Comparison, ...]]:
    """The same, and under each variant, exactly wherever the round is exact."""
    cards, step = [score.card for score in clues.rated], clues.run.step(say("Comparing rules"))

    @cache
    def endings(play: GuessingRules) -> dict[int, Endings]:
        return {size: solved_endings(cards, size, play, clues.run.seed) for size in TABLE_SIZES}

    def under(rules: GuessingRules) -> DeckPoints:
        # Points do not change how a round goes, so tables of them share that work.
        unpaid = {"reader_points": (), "solver_points": (), "unsolved_points": None}
        return _points(clues, rules, endings(msgspec.structs.replace(rules, **unpaid)))

    compared = []
    for label, rules in variants.items():
        compared.append(comparison(label, under(rules)))
        if step:
            step(len(compared), len(variants))
    return under(clues.rules), tuple(compared)


def _points(clues: ClueAnalysis, rules: GuessingRules, every: Mapping[int, Endings]) -> DeckPoints:
    players = clues.run.players
    cards, seed = [each.card for each in clues.rated], clues.run.seed
    ends = equals = with_doubt(every[players], cards, rules, seed)
    if len(set(rules.guesser_skills(players))) > 1:
        level = msgspec.structs.replace(rules, skill=())
        equals = with_doubt(solved_endings(cards, players, level, seed), cards, level, seed)
    return DeckPoints(
        players=players,
        positions=tuple(by_position(ends, rules)),
        unsolved=unsolved(ends, rules),
        shares=tuple(by_seat(each, rules) for each in every.values()),
        findings=rule_faults(ends, equals, rules, clues.basis),
        basis=clues.basis,
        left_out=len(clues.rated) < len(clues.scores),
        mixed=len(ends.parts) > 1,
    )
