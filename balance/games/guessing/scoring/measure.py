"""Scores and judges a deck's cards for `clues`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.checks.rating import how_to_rate
from balance.games.guessing.checks.text import slot_number
from balance.games.guessing.points.measure import compare_points, measure_points
from balance.games.guessing.points.proposal import propose
from balance.games.guessing.points.verdicts import proposal_finding
from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.games.guessing.scoring import rows
from balance.games.guessing.scoring.advice import testing_plan
from balance.games.guessing.scoring.findings import (
    clue_findings,
    clue_warnings,
    default_notice,
    table_size_notes,
)
from balance.games.guessing.scoring.interval import unsolved_interval
from balance.games.guessing.scoring.result import CluesResult
from balance.games.guessing.scoring.score import pooled_share
from balance.games.guessing.scoring.uncertainty import has_intervals, rounds_played
from balance.games.guessing.scoring.verdicts import CardVerdict, Rewrite
from balance.games.guessing.wording import VERDICTS
from balance.sheets.result import about, traced


def measure_clues(
    clues: ClueAnalysis,
    variants: Mapping[str, GuessingRules] | None = None,
    reader_share: float | None = None,
) -> CluesResult:
    """Each card's figures and verdict, with what they come to for the whole deck.

    `variants` are other rules to compare, and `reader_share` asks for a table of points.
    """
    points, compared = compare_points(clues, variants) if variants else (measure_points(clues), ())
    of_deck, proposal = [*points.findings, *table_size_notes(clues), *testing_plan(clues)], None
    if reader_share is not None:
        ends = clues.endings[clues.run.players]
        proposal = propose(ends, clues.rules, reader_share)
        of_deck.append(proposal_finding(proposal, ends, clues.rules, clues.basis))
    found = traced(of_deck, clues.deck)
    return CluesResult(
        **about(clues.deck, clues.run.players, clue_warnings(clues), default_notice(clues)),
        seed=clues.run.seed,
        order=clues.rules.order,
        cards=scored_cards(clues),
        categories=tuple(_categories(clues)),
        positions=points.positions,
        unsolved=points.unsolved,
        reader_shares=points.shares,
        comparisons=compared,
        proposal=proposal,
        other_verdicts=tuple(
            rows.OtherVerdict(id=id, players=players, verdict=verdict, label=clues.names[id])
            for id, others in clues.other_verdicts.items()
            for players, verdict in others.items()
        ),
        points=points,
        rating=how_to_rate(clues.rules),
        scoring=tuple(_points_tables(clues)),
        lint=tuple(_text_faults(clues)),
        test_next=tuple(_to_test(clues)),
        findings=(*clue_findings(clues), *found),
        unfolded=(*clue_findings(clues, fold=False), *found),
        rewrites=tuple(sorted(_rewrites(clues), key=lambda clue: -abs(clue.shift or 0))),
    )


def scored_cards(clues: ClueAnalysis) -> tuple[rows.ScoredCard, ...]:
    """A row for each card, in the deck's order."""
    return tuple(_scored(clues, judged) for judged in clues.verdicts.values())


def _scored(clues: ClueAnalysis, judged: CardVerdict) -> rows.ScoredCard:
    card, score = judged.card, judged.score
    return rows.ScoredCard(
        id=card.id,
        answer=card.shown_answer,
        category=card.category,
        slots=len(card.slots),
        familiarity=card.familiarity,
        record=card.record,
        method=score.method,
        verdict=judged.verdict,
        faulty=judged.faulty,
        slots_used=score.slots_used,
        mean_position=score.mean_position,
        unsolved=score.unsolved,
        reader_points=score.reader_points,
        reader_share=score.reader_share,
        guesser_points=score.guesser_points,
        solved_at=score.solved_at,
        rewrite=_suggestion(judged.rewrite) if judged.rewrite else None,
        alarm=score.alarm,
        mc=score.sample,
        fitted=has_intervals(card),
        unsolved_interval=unsolved_interval(score, clues.rules),
        deck=card.deck or clues.deck.name,
        label=clues.names[card.id],
    )


def _suggestion(rewrite: Rewrite) -> rows.Suggestion:
    return rows.Suggestion(
        number=rewrite.slot.number,
        clue=rewrite.slot.shown_text,
        strength=rewrite.strength,
        new_strength=rewrite.new_strength,
        mean_position=rewrite.after.mean_position,
        shift=rewrite.shift,
        margin=rewrite.margin,
    )


def _rewrites(clues: ClueAnalysis) -> Iterator[rows.ClueToRewrite]:
    for id, judged in clues.verdicts.items():
        if rewrite := judged.rewrite:
            yield rows.ClueToRewrite(
                id=id,
                verdict=judged.verdict,
                deck=judged.card.deck or clues.deck.name,
                row=clues.row(judged.card, rewrite.slot),
                number=rewrite.slot.number,
                clue=rewrite.slot.shown_text,
                strength=rewrite.strength,
                new_strength=rewrite.new_strength,
                shift=rewrite.shift,
                margin=rewrite.margin,
                then=judged.after_rewrite,
                label=clues.names[id],
            )


def _categories(clues: ClueAnalysis) -> Iterator[rows.Category]:
    groups: dict[str, list[CardVerdict]] = {}
    for each in clues.verdicts.values():
        groups.setdefault(each.card.category.casefold(), []).append(each)
    counted = {score.card.id for score in clues.rated}
    for cards in groups.values():
        verdicts = Counter[str](each.verdict for each in cards)
        rated = [each.score for each in cards if each.card.id in counted]
        solved = sum(sum(score.solved_at) for score in rated)
        positions = sum((score.mean_position or 0) * sum(score.solved_at) for score in rated)
        yield rows.Category(
            category=cards[0].card.category,
            cards=len(cards),
            **{verdict: verdicts[verdict] for verdict in VERDICTS},
            method="exact" if all(each.score.method == "exact" for each in cards) else "simulated",
            mean_position=positions / solved if solved else None,
            unsolved=fmean(score.unsolved for score in rated) if rated else None,
            reader_share=pooled_share(rated) if rated else None,
        )


def _points_tables(clues: ClueAnalysis) -> Iterator[rows.PointsTable]:
    for slots in sorted({score.length for score in clues.scores}):
        table = scoring_table(clues.rules, slots)
        yield rows.PointsTable(
            slots=slots,
            reader_points=tuple(table.reader.tolist()),
            solver_points=tuple(table.solver.tolist()),
            unsolved_points=table.unsolved,
            reader_ahead_from=table.turning_point,
        )


def _text_faults(clues: ClueAnalysis) -> Iterator[rows.TextFault]:
    for fault in clues.text_faults:
        yield rows.TextFault(
            card=str(fault.card),
            deck=fault.deck or clues.deck.name,
            row=fault.row,
            number=slot_number(fault),
            rule=fault.kind,
            message=fault.message,
            label=clues.names[str(fault.card)],
        )


def _to_test(clues: ClueAnalysis) -> Iterator[rows.CardToTest]:
    for judged in clues.test_next:
        yield rows.CardToTest(
            id=judged.card.id,
            verdict=judged.verdict,
            faulty=judged.faulty,
            leans=judged.leans,
            played=rounds_played(judged.card),
            record=judged.card.record,
            rounds=judged.rounds,
            label=clues.names[judged.card.id],
        )
