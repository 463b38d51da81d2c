"""A clue deck's scoring by position and its faults, as tables."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from balance.games.guessing.analysis import ClueAnalysis
from balance.decks.deck import ClueDeck
from balance.games.guessing.card import ClueCard
from balance.results.finding import Finding as Lint
from balance.games.guessing.rules import ScoringTable, scoring_table
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.shares import ReaderShare, pooled_share
from balance.games.guessing.scoring.uncertainty import ROUNDS, has_intervals, rounds_played
from balance.games.guessing.scoring.verdicts import (
    UNKNOWN,
    CardVerdict,
    Rewrite,
)
from balance.text import numbers
from balance.text.language import N_, digits, language, say
from balance.text.numbers import Marked, percent
from balance.views import table as t
from balance.views.table import Column, Kind, Table, reach, tabulate

VERDICTS = {
    "ok": N_("ok"),
    "too_easy": N_("too easy"),
    "too_hard": N_("too hard"),
    "swingy": N_("swingy"),
    "uncertain": N_("uncertain"),
    "unrated": N_("unrated"),
}
VERDICT = Kind(lambda verdict: say(VERDICTS[verdict]), numeric=False)
METHOD = Kind(lambda method: say(numbers.METHODS[method]), numeric=False)
SHIFT: Kind = Kind(
    lambda slots: digits(f"{slots:+.2f}"),
    span=lambda low, high: say("{low} to {high}", low=SHIFT.text(low), high=SHIFT.text(high)),
)
# It comes from a few hundred draws, which cannot show a certainty.
FAULT_CHANCE: Kind = Kind(
    lambda p: "<" * (p < 0.01) + ">" * (p > 0.99) + percent(min(max(p, 0.01), 0.99), 0)
)
Category = Sequence[CardVerdict]
MORE_ROUNDS = N_(
    "More rounds: about how many would settle the card's verdict, as often as not. "
    "{most} means at least that many."
)
_USUAL_CATEGORIES = (N_("person"), N_("place"), N_("thing"))


def category_name(typed: str) -> str:
    """The game's own three are translated; any other stays as the designer typed it."""
    usual = typed.casefold()
    return say(usual) if language() != "en" and usual in _USUAL_CATEGORIES else typed


CATEGORY = Kind(category_name, numeric=False)


def shift(rewrite: Rewrite) -> Marked | None:
    slots, margin = rewrite.shift, rewrite.margin
    if slots is None:
        return None
    return Marked(slots, rewrite.after.method, (slots - margin, slots + margin) if margin else None)


def file_columns(deck: ClueDeck, card: Callable[[Any], ClueCard]) -> list[Column[Any]]:
    """Each card's file, if there are several."""
    return [Column("deck", say("File"), t.TEXT, lambda row: card(row).deck)] if deck.parts else []


def rewrites(analysis: ClueAnalysis) -> Table:
    columns: list[Column[Rewrite]] = [
        Column("id", None, t.TEXT, lambda r: r.before.card.id),
        Column(None, say("Card"), t.TEXT, lambda r: analysis.names[r.before.card.id]),
        Column(
            "verdict",
            say("Verdict"),
            VERDICT,
            lambda r: analysis.verdicts[r.before.card.id].verdict,
        ),
        *file_columns(analysis.deck, lambda r: r.before.card),
        Column("row", say("Row"), t.WHOLE, lambda r: analysis.row(r.before.card, r.slot), spare=3),
        Column("number", say("Clue"), t.WHOLE, lambda r: r.slot.number),
        Column("clue", say("Text"), t.TEXT, lambda r: r.slot.shown_text, spare=2),
        Column("strength", say("Strength"), t.CHANCE, lambda r: r.strength, spare=1),
        Column("new_strength", say("Aim for"), t.CHANCE, lambda r: r.new_strength),
        Column("shift", say("Mean slot moves"), SHIFT, shift),
        Column(
            None, say("Then"), VERDICT, lambda r: analysis.verdicts[r.before.card.id].after_rewrite
        ),
    ]
    found = [each.rewrite for each in analysis.verdicts.values() if each.rewrite]
    found.sort(key=lambda rewrite: -abs(rewrite.shift or 0))
    doubted = any(analysis.verdicts[r.before.card.id].verdict in UNKNOWN for r in found)
    notes = [say("Test an uncertain card further before you rewrite it.")] if doubted else []
    return tabulate("clue-rewrites", say("Clues to rewrite"), columns, found, notes)


def to_test(analysis: ClueAnalysis) -> Table:
    columns: list[Column[CardVerdict]] = [
        Column("id", None, t.TEXT, lambda v: v.score.card.id),
        Column(None, say("Card"), t.TEXT, lambda v: analysis.names[v.score.card.id]),
        Column("verdict", say("Verdict"), VERDICT, lambda v: v.verdict),
        Column("faulty", say("Chance of a fault"), FAULT_CHANCE, lambda v: v.faulty),
        Column("leans", say("Likeliest fault"), VERDICT, lambda v: v.leans, spare=1),
        Column("played", say("Played"), t.WHOLE, lambda v: rounds_played(v.score.card), spare=2),
        Column("rounds", say("More rounds"), t.WHOLE, lambda v: v.rounds),
    ]
    notes = [
        say(
            "Unrated and unplayed cards come first, then those where a round is likeliest to show "
            "a fault."
        ),
        say(MORE_ROUNDS, most=ROUNDS[-1]),
    ]
    rows = [analysis.verdicts[each.card.id] for each in analysis.test_next]
    return tabulate("clue-tests", say("Cards to test next"), columns, rows, notes)


def lint(analysis: ClueAnalysis) -> Table:
    columns: list[Column[Lint]] = [
        Column("card", None, t.TEXT, lambda f: f.card.id),
        Column(None, say("Card"), t.TEXT, lambda f: analysis.names[f.card.id]),
        *file_columns(analysis.deck, lambda f: f.card),
        Column("row", say("Row"), t.WHOLE, lambda f: analysis.row(f.card, f.slot)),
        Column("number", None, t.WHOLE, lambda f: f.slot and f.slot.number),
        Column("rule", None, t.TEXT, lambda f: f.rule),
        Column("message", say("Fault"), t.TEXT, lambda f: f.message),
    ]
    return tabulate("clue-lint", say("Faults in the text"), columns, analysis.lint)


def categories(analysis: ClueAnalysis) -> Table:
    given = {each.verdict for each in analysis.verdicts.values()}

    def rated(cards: Category) -> list[CardScore]:
        return [v.score for v in cards if v.verdict != "unrated" or given == {"unrated"}]

    def count(verdict: str) -> Column[Category]:
        shown = verdict not in UNKNOWN or verdict in given
        heading = VERDICT.text(verdict).capitalize() if shown else None
        return Column(verdict, heading, t.WHOLE, lambda c: sum(v.verdict == verdict for v in c))

    def method(cards: Category) -> str:
        return "exact" if all(v.score.method == "exact" for v in cards) else "simulated"

    def name(cards: Category) -> str:
        category = category_name(cards[0].score.card.category) or say("(none)")
        return category + " *" * (method(cards) != "exact")

    def position(cards: Category) -> float | None:
        solved = [(s.mean_position or 0, sum(s.solved_at)) for s in rated(cards)]
        total = sum(chance for _, chance in solved)
        return sum(mean * chance for mean, chance in solved) / total if total else None

    def share(cards: Category) -> float | None:
        return pooled_share(rated(cards)) if rated(cards) else None

    def unsolved(cards: Category) -> float | None:
        return fmean(score.unsolved for score in rated(cards)) if rated(cards) else None

    columns: list[Column[Category]] = [
        Column("category", None, t.TEXT, lambda c: c[0].score.card.category),
        Column(None, say("Category"), t.TEXT, name),
        Column("cards", say("Cards"), t.WHOLE, len),
        *map(count, ("ok", "too_easy", "too_hard", "swingy", *UNKNOWN)),
        Column("method", None, t.TEXT, method),
        Column("mean_position", say("Mean slot"), t.DECIMAL, position),
        Column("unsolved", say("Unsolved"), t.CHANCE, unsolved, 1),
        Column("reader_share", say("Reader's share"), t.CHANCE, share, spare=2),
    ]
    groups: dict[str, list[CardVerdict]] = {}
    for each in analysis.verdicts.values():
        groups.setdefault(each.score.card.category.casefold(), []).append(each)
    note = say("* Includes simulated cards; the table of cards gives their margins.")
    notes = [note] if method(list(analysis.verdicts.values())) != "exact" else []
    notes += _left_out(analysis)
    return tabulate(
        "clue-categories", say("Clue cards by category"), columns, groups.values(), notes
    )


def _left_out(analysis: ClueAnalysis) -> list[str]:
    partial = len(analysis.rated) < len(analysis.scores)
    return [say("Unrated cards are left out of these figures.")] if partial else []


def marked_share(share: ReaderShare) -> Marked:
    interval = None if share.method == "exact" else (share.low, share.high)
    return Marked(share.share, share.method, interval)


def shares(analysis: ClueAnalysis) -> Table:
    def interval(share: ReaderShare) -> tuple[float, float] | None:
        return marked_share(share).interval

    columns: list[Column[ReaderShare]] = [
        Column("players", say("Players"), t.WHOLE, lambda s: s.players),
        Column("reader_share", say("Reader's share"), t.CHANCE, lambda s: s.share),
        Column(None, say("95% interval"), t.CHANCE_SPAN, interval),
        Column("method", say("Method"), METHOD, lambda s: s.method),
        Column("low", None, t.CHANCE, lambda s: s.low),
        Column("high", None, t.CHANCE, lambda s: s.high),
        Column(None, say("An even share"), t.CHANCE, lambda s: 1 / s.players),
    ]
    notes = [_turning_point(table) for table in _scoring_tables(analysis)] + _left_out(analysis)
    title = say("The reader's share of the points")
    return tabulate("reader-shares", title, columns, analysis.shares, notes)


def scoring(analysis: ClueAnalysis) -> Table:
    columns: list[Column[ScoringTable]] = [
        Column("slots", None, t.WHOLE, lambda s: len(s.reader)),
        Column("reader_points", None, t.series(t.WHOLE, 1), lambda s: s.reader.tolist()),
        Column("solver_points", None, t.series(t.WHOLE, 1), lambda s: s.solver.tolist()),
        Column("unsolved_points", None, t.WHOLE, lambda s: s.unsolved),
        Column("reader_ahead_from", None, t.WHOLE, lambda s: s.turning_point),
    ]
    return tabulate("scoring", say("The scoring table"), columns, _scoring_tables(analysis))


def _scoring_tables(analysis: ClueAnalysis) -> list[ScoringTable]:
    sizes = sorted({len(card.slots) for card in analysis.deck.cards})
    return [scoring_table(analysis.rules, slots) for slots in sizes]


def _turning_point(table: ScoringTable) -> str:
    slots, at = numbers.counted(len(table.reader), "slot", "slots"), table.turning_point
    if at is None:
        return say(
            "On a card of {slots}, the reader never gains more than the solver. Unsolved, it "
            "pays the reader {unsolved}.",
            slots=slots,
            unsolved=table.unsolved,
        )
    reader, solver = table.reader[at - 1], table.solver[at - 1]
    return say(
        "On a card of {slots}, the reader first gains more than the solver at slot {at} "
        "({reader} against {solver}). Unsolved, it pays the reader {unsolved}.",
        slots=slots,
        at=at,
        reader=reader,
        solver=solver,
        unsolved=table.unsolved,
    )


def clue_summaries(analysis: ClueAnalysis) -> tuple[Table, ...]:
    """The tables that go with the one of all cards, without those that would be empty."""
    makers = rewrites, to_test, lint, categories, shares
    return tuple(table for make in makers if (table := make(analysis)).rows)


def clues(analysis: ClueAnalysis) -> Table:
    def judged(score: CardScore) -> CardVerdict:
        return analysis.verdicts[score.card.id]

    columns: list[Column[CardScore]] = [
        Column("id", None, t.TEXT, lambda s: s.card.id),
        Column("answer", None, t.TEXT, lambda s: s.card.shown_answer),
        Column(None, say("Card"), t.TEXT, lambda s: analysis.names[s.card.id] + _star(s)),
        Column("category", say("Category"), CATEGORY, lambda s: s.card.category, spare=4),
        Column("slots", None, t.WHOLE, lambda s: len(s.card.slots)),
        Column("familiarity", None, t.CHANCE, lambda s: s.card.familiarity),
        Column("method", None, t.TEXT, lambda s: s.method),
        Column("verdict", say("Verdict"), VERDICT, lambda s: judged(s).verdict),
        Column("faulty", None, FAULT_CHANCE, lambda s: judged(s).faulty),
        Column("slots_used", None, t.DECIMAL, lambda s: s.slots_used),
        Column("mean_position", say("Mean slot"), t.DECIMAL, lambda s: s.mean_position, spare=1),
        Column("unsolved", say("Unsolved"), t.CHANCE, lambda s: s.unsolved),
        Column("reader_points", say("Reader"), t.DECIMAL, lambda s: s.reader_points),
        Column(None, say("Guessers"), t.series(t.DECIMAL, 1), lambda s: s.guesser_points, spare=2),
        Column(None, say("Margin (95%)"), t.FIGURES, _margin),
        Column("reader_share", say("Reader's share"), t.CHANCE, lambda s: s.reader_share, spare=3),
        Column("guesser_points", None, t.series(t.DECIMAL, 1), lambda s: s.guesser_points),
        Column("solved_at", None, t.series(t.CHANCE, 1), lambda s: s.solved_at),
        Column("rewrite", None, t.RECORD, lambda s: _rewrite(judged(s))),
        Column("alarm", None, t.TEXT, lambda s: s.alarm),
        Column("mc", None, t.RECORD, lambda s: s.sample and asdict(s.sample)),
        *file_columns(analysis.deck, lambda s: s.card),
    ]
    notes = [
        say(
            "Mean points in one round without steals; guessers count from the reader's left. "
            "Mean slot: how many slots are used in the rounds that are solved."
        )
    ]
    if any(map(_star, analysis.scores)):
        notes.append(
            say(
                "* Simulated, not exact. The margin is the widest 95% interval among the card's "
                "points, then that of its unsolved share. CSV and JSON give every interval."
            )
        )
    if any(each.verdict == "unrated" for each in analysis.verdicts.values()):
        notes.append(say("An unrated card's figures rest on the default strength alone."))
    if any(has_intervals(score.card) for score in analysis.scores):
        notes.append(
            say(
                "A fitted card's figures take its strengths as written; its verdict allows for "
                "their intervals."
            )
        )
    title = say("Clue cards at a table of {players}", players=analysis.run.players)
    return tabulate("clue-scores", title, columns, analysis.scores, notes)


def _rewrite(judged: CardVerdict) -> dict[str, object] | None:
    rewrite = judged.rewrite
    if rewrite is None:
        return None
    return {
        "number": rewrite.slot.number,
        "clue": rewrite.slot.shown_text,
        "strength": rewrite.strength,
        "new_strength": rewrite.new_strength,
        "mean_position": rewrite.after.mean_position,
        "shift": rewrite.shift,
        "margin": rewrite.margin,
    }


def _star(score: CardScore) -> str:
    return "" if score.method == "exact" else " *"


def _margin(score: CardScore) -> str | None:
    if score.method == "exact" or not (sample := score.sample):
        return None
    points = max(map(reach, (sample.reader_points, *sample.guesser_points)))
    unsolved = numbers.percent(reach(sample.unsolved))
    return say("{points}, {unsolved}", points=numbers.decimal(points), unsolved=unsolved)
