"""The tables that sum up a clue deck: rewrites, lint, categories and the scoring table."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from balance.decks.deck import ClueDeck
from balance.guessing.card import ClueCard
from balance.guessing.lint import Lint
from balance.guessing.points import ScoringTable, scoring_table
from balance.guessing.shares import ReaderShare, pooled_share
from balance.guessing.verdicts import CardVerdict, Rewrite
from balance.language import digits, language, later, say
from balance.reporting import numbers
from balance.reporting import table as t
from balance.reporting.clues.study import ClueStudy
from balance.reporting.numbers import Marked
from balance.reporting.table import Column, Kind, Table, tabulate

VERDICTS = {
    "ok": later("ok"),
    "too_easy": later("too easy"),
    "too_hard": later("too hard"),
    "swingy": later("swingy"),
}
VERDICT = Kind(lambda verdict: say(VERDICTS[verdict]), numeric=False)
METHOD = Kind(lambda method: say(numbers.METHODS[method]), numeric=False)
SHIFT: Kind = Kind(
    lambda slots: digits(f"{slots:+.2f}"),
    span=lambda low, high: say("{low} to {high}", low=SHIFT.text(low), high=SHIFT.text(high)),
)
Category = Sequence[CardVerdict]
_USUAL_CATEGORIES = (later("person"), later("place"), later("thing"))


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


def rewrites(study: ClueStudy) -> Table:
    columns: list[Column[Rewrite]] = [
        Column("id", None, t.TEXT, lambda r: r.before.card.id),
        Column(None, say("Card"), t.TEXT, lambda r: study.names[r.before.card.id]),
        Column(
            "verdict", say("Verdict"), VERDICT, lambda r: study.verdicts[r.before.card.id].verdict
        ),
        *file_columns(study.deck, lambda r: r.before.card),
        Column("row", say("Row"), t.WHOLE, lambda r: study.row(r.before.card, r.slot), spare=3),
        Column("number", say("Clue"), t.WHOLE, lambda r: r.slot.number),
        Column("clue", say("Text"), t.TEXT, lambda r: r.slot.text, spare=2),
        Column("strength", say("Strength"), t.CHANCE, lambda r: r.strength, spare=1),
        Column("new_strength", say("Aim for"), t.CHANCE, lambda r: r.new_strength),
        Column("shift", say("Mean slot moves"), SHIFT, shift),
        Column(
            None, say("Then"), VERDICT, lambda r: study.verdicts[r.before.card.id].after_rewrite
        ),
    ]
    found = [each.rewrite for each in study.verdicts.values() if each.rewrite]
    found.sort(key=lambda rewrite: -abs(rewrite.shift or 0))
    return tabulate("clue-rewrites", say("Clues to rewrite"), columns, found)


def lint(study: ClueStudy) -> Table:
    columns: list[Column[Lint]] = [
        Column("card", say("Card"), t.TEXT, lambda f: f.card.id),
        *file_columns(study.deck, lambda f: f.card),
        Column("row", say("Row"), t.WHOLE, lambda f: study.row(f.card, f.slot)),
        Column("number", None, t.WHOLE, lambda f: f.slot and f.slot.number),
        Column("rule", None, t.TEXT, lambda f: f.rule),
        Column("message", say("Fault"), t.TEXT, lambda f: f.message),
    ]
    return tabulate("clue-lint", say("Faults in the text"), columns, study.lint)


def categories(study: ClueStudy) -> Table:
    def count(verdict: str) -> Column[Category]:
        heading = VERDICT.text(verdict).capitalize()
        return Column(verdict, heading, t.WHOLE, lambda c: sum(v.verdict == verdict for v in c))

    def method(cards: Category) -> str:
        return "exact" if all(v.score.method == "exact" for v in cards) else "simulated"

    def name(cards: Category) -> str:
        category = category_name(cards[0].score.card.category) or say("(none)")
        return category + " *" * (method(cards) != "exact")

    def position(cards: Category) -> float | None:
        solved = [(v.score.mean_position or 0, sum(v.score.solved_at)) for v in cards]
        total = sum(chance for _, chance in solved)
        return sum(mean * chance for mean, chance in solved) / total if total else None

    def share(cards: Category) -> float:
        return pooled_share([each.score for each in cards])

    columns: list[Column[Category]] = [
        Column("category", None, t.TEXT, lambda c: c[0].score.card.category),
        Column(None, say("Category"), t.TEXT, name),
        Column("cards", say("Cards"), t.WHOLE, len),
        *map(count, ("ok", "too_easy", "too_hard", "swingy")),
        Column("method", None, t.TEXT, method),
        Column("mean_position", say("Mean slot"), t.DECIMAL, position),
        Column(
            "unsolved", say("Unsolved"), t.CHANCE, lambda c: fmean(v.score.unsolved for v in c), 1
        ),
        Column("reader_share", say("Reader's share"), t.CHANCE, share, spare=2),
    ]
    groups: dict[str, list[CardVerdict]] = {}
    for each in study.verdicts.values():
        groups.setdefault(each.score.card.category.casefold(), []).append(each)
    note = say("* Includes simulated cards; the table of cards gives their margins.")
    notes = [note] if method(list(study.verdicts.values())) != "exact" else []
    return tabulate(
        "clue-categories", say("Clue cards by category"), columns, groups.values(), notes
    )


def marked_share(share: ReaderShare) -> Marked:
    interval = None if share.method == "exact" else (share.low, share.high)
    return Marked(share.share, share.method, interval)


def shares(study: ClueStudy) -> Table:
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
    notes = [_turning_point(table) for table in _scoring_tables(study)]
    title = say("The reader's share of the points")
    return tabulate("reader-shares", title, columns, study.shares, notes)


def scoring(study: ClueStudy) -> Table:
    columns: list[Column[ScoringTable]] = [
        Column("slots", None, t.WHOLE, lambda s: len(s.reader)),
        Column("reader_points", None, t.series(t.WHOLE, 1), lambda s: s.reader.tolist()),
        Column("solver_points", None, t.series(t.WHOLE, 1), lambda s: s.solver.tolist()),
        Column("unsolved_points", None, t.WHOLE, lambda s: s.unsolved),
        Column("reader_ahead_from", None, t.WHOLE, lambda s: s.turning_point),
    ]
    return tabulate("scoring", say("The scoring table"), columns, _scoring_tables(study))


def _scoring_tables(study: ClueStudy) -> list[ScoringTable]:
    sizes = sorted({len(card.slots) for card in study.deck.cards})
    return [scoring_table(study.rules, slots) for slots in sizes]


def _turning_point(table: ScoringTable) -> str:
    slots, at = numbers.counted(len(table.reader), "slot"), table.turning_point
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
