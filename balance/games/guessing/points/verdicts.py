"""The verdicts on a scoring rule: the reader takes too much, waiting pays, a seat is favoured."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean, stdev

import msgspec
import numpy as np

from balance.arrays import Floats
from balance.games.guessing.points.endings import Endings
from balance.games.guessing.points.figures import by_seat
from balance.games.guessing.points.proposal import NEAR, Proposal, points_edits, propose
from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.results.finding import Edit, Finding
from balance.results.table import CHANCE, DECIMAL
from balance.text.language import N_, say
from balance.text.numbers import Marked, listed, tick_percent
from balance.text.phrase import Text, joined, later, phrase

FAULTS = {
    "reader_favoured": N_("reader favoured"),
    "waiting_pays": N_("waiting pays"),
    "seat_favoured": N_("seat favoured"),
}
_UNSOLVED = N_("Make the cards that go unsolved easier, or change guessing.unsolved_points.")
SURE = 3.5  # standard errors by which a simulated figure must pass its limit
SURE_OF_FIT = 1.75  # likewise for the draws of fitted cards: Student's one-sided 95%
_DUST = 1e-9  # which must not carry an exact figure across one


def rule_faults(
    ends: Endings, among_equals: Endings, rules: GuessingRules, basis: str = ""
) -> tuple[Finding, ...]:
    """The warnings, all with the same table of points as their remedy if one mends them all.

    Seats are judged `among_equals`, so that skill is not taken for a seat's luck. `basis` is
    "fitted" or "assumed" if the strengths are.
    """

    def faults(rules: GuessingRules) -> list[Finding]:
        found = (
            _reader(ends, rules, basis),
            _waiting(ends, rules),
            _seat(among_equals, rules, basis),
        )
        return [each for each in found if each]

    # With the rulebook's points and no strengths, a fault would be the default strength's.
    own_points = rules.reader_points or rules.solver_points or rules.unsolved_points is not None
    if (basis == "assumed" and not own_points) or not (found := faults(rules)):
        return ()
    # The first table that mends most, and brings no fault of its own.
    left = kinds = {each.kind for each in found}
    edits: tuple[Edit, ...] = ()
    for tried in _tables(ends, rules):
        new = msgspec.structs.replace(rules, **{key: tuple(each) for key, each in tried.items()})
        pays = (ends.chances @ ends.points(new)).any()
        if pays and (still := {each.kind for each in faults(new)}) < left:
            left, edits = still, points_edits(**tried)
    remedy = _setting(edits)
    if ends.unsolved > rules.unsolved_above and "reader_favoured" in kinds:
        first = phrase("Make the cards that go unsolved easier first, as they pay only the reader.")
        remedy = joined(first, remedy)
    return tuple(
        each if each.kind in left else replace(each, remedy=remedy, edits=edits) for each in found
    )


def _tables(ends: Endings, rules: GuessingRules) -> Iterator[dict[str, list[int]]]:
    """Other points to try, the smallest changes first."""
    falling = sorted(scoring_table(rules, ends.length).solver.tolist(), reverse=True)
    fair = propose(ends, rules, min(1 / ends.players, 0.9 * rules.reader_above))
    lap = ends.players - 1

    def by_lap(points: Sequence[int]) -> list[int]:
        """Each guesser then gets the same for a solve on their first turn, and so on."""
        return [points[at - at % lap] for at in range(len(points))]

    yield {"solver_points": _short(falling)}
    yield {"solver_points": _short(by_lap(falling))}
    yield {"reader_points": [*fair.reader_points], "solver_points": [*fair.solver_points]}
    yield {"reader_points": by_lap(fair.reader_points), "solver_points": by_lap(fair.solver_points)}


def marked_share(ends: Endings, rules: GuessingRules, basis: str) -> Text:
    """The reader's share in words. A sample's interval would understate a doubtful strength."""
    share = by_seat(ends, rules)
    marked = Marked(share.reader_share, basis or share.method, None if basis else share.interval)
    return later(CHANCE.text, marked)


def proposal_finding(
    proposal: Proposal, ends: Endings, rules: GuessingRules, basis: str
) -> Finding:
    """The answer to `--reader-share`."""
    interval = None if basis else proposal.interval
    share = later(CHANCE.text, Marked(proposal.reader_share, basis or proposal.method, interval))
    if proposal.miss <= NEAR:
        message = phrase(
            "These points give the reader {share} at a table of {players}.",
            share=share,
            players=ends.players,
        )
        if proposal.reader_share > rules.reader_above + _DUST:
            over = phrase(
                "That is over the limit of {limit} (guessing.reader_above), so they would get a "
                "warning.",
                limit=later(tick_percent, rules.reader_above),
            )
            message = joined(message, over)
        remedy = _setting(proposal.edits)
        return Finding("proposal", "note", message, remedy=remedy, edits=proposal.edits, weight=9)
    message = phrase(
        "No table was found that gives the reader {wanted}. The nearest gives {share}.",
        wanted=later(tick_percent, proposal.wanted),
        share=share,
    )
    remedy = phrase(_UNSOLVED)
    return Finding("share_out_of_reach", "warning", message, remedy=remedy, weight=9)


def _reader(ends: Endings, rules: GuessingRules, basis: str) -> Finding | None:
    points = ends.points(rules)
    if not _is_positive(ends, points[:, 0] - rules.reader_above * points.sum(axis=1)):
        return None
    message = phrase(
        "At a table of {players}, the reader decides nothing and takes {share} of the points. "
        "The limit is {limit} (guessing.reader_above).",
        players=ends.players,
        share=marked_share(ends, rules, basis),
        limit=later(tick_percent, rules.reader_above),
    )
    return Finding("reader_favoured", "warning", message, remedy=phrase(_UNSOLVED), weight=8)


def _waiting(ends: Endings, rules: GuessingRules) -> Finding | None:
    solver = scoring_table(rules, ends.length).solver.tolist()
    rise = next((at for at in range(1, len(solver)) if solver[at] > solver[at - 1]), None)
    if rise is None:
        return None
    message = phrase(
        "Waiting pays: the solver gets {more} at slot {later}, and only {less} at slot {earlier}.",
        more=solver[rise],
        later=rise + 1,
        less=solver[rise - 1],
        earlier=rise,
    )
    remedy = phrase("Put guessing.solver_points in falling order.")
    return Finding("waiting_pays", "warning", message, remedy=remedy, weight=7)


def _seat(ends: Endings, rules: GuessingRules, basis: str) -> Finding | None:
    if (seat := _favoured(ends, rules)) is None:
        return None
    others = list(by_seat(ends, rules).guesser_points)
    best = others.pop(seat - 1)
    message = phrase(
        "At a table of {players}, guesser {seat} from the reader's left is favoured: that seat "
        "earns {best} points a round, and the others {rest} on average.",
        players=ends.players,
        seat=seat,
        best=later(DECIMAL.text, Marked(best, basis or ends.method)),
        rest=later(DECIMAL.text, fmean(others)),
    )
    remedy = phrase("Let everyone read equally often, so that each gets that seat in turn.")
    if rules.order == "printed":  # only then does a clue belong to a seat
        remedy = phrase(
            "Make the clues that end rounds on that guesser's turn harder, or let everyone read "
            "equally often, so that each gets that seat in turn."
        )
    return Finding("seat_favoured", "warning", message, remedy=remedy, weight=6)


def _favoured(ends: Endings, rules: GuessingRules) -> int | None:
    """The guesser, from 1, who clearly earns `seat_lead` more than the mean of the others."""
    if ends.players < 3:
        return None
    points = ends.points(rules)[:, 1:]
    best = int((ends.chances @ points).argmax())
    lead = points[:, best] - (1 + rules.seat_lead) * np.delete(points, best, axis=1).mean(axis=1)
    return best + 1 if _is_positive(ends, lead) else None


def _is_positive(ends: Endings, values: Floats) -> bool:
    """Whether their mean is, beyond the luck of a simulation and the doubt of a fit."""
    mean = float(ends.chances @ values)
    if mean <= SURE * ends.error(values) + _DUST:
        return False
    drawn = [float(chances @ values) for chances in ends.drawn()]
    return not drawn or min(mean, fmean(drawn)) > SURE_OF_FIT * stdev(drawn)


def _short(points: list[int]) -> list[int]:
    while points[-2:-1] == points[-1:]:  # the last entry repeats by itself
        points = points[:-1]
    return points


def _setting(edits: tuple[Edit, ...]) -> Text:
    def words() -> str:
        lines = [f"{edit.field.removeprefix('guessing.')} = {edit.value}" for edit in edits]
        return say(
            "Under [guessing] in your settings file, set {settings}.", settings=listed(lines)
        )

    return later(words)
