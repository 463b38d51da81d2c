"""A clue deck's scoring by position and its faults, as tables and findings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any

from balance.analysis.clues import ClueAnalysis, rests_on_default, severity
from balance.decks.deck import ClueDeck
from balance.games.guessing.card import ClueCard
from balance.games.guessing.lint import Lint
from balance.games.guessing.rules import ScoringTable, scoring_table
from balance.games.guessing.scoring import CardScore, ReaderShare, pooled_share
from balance.games.guessing.uncertainty import has_intervals, rounds_played
from balance.games.guessing.verdicts import (
    FAULTY,
    UNKNOWN,
    CardVerdict,
    Rewrite,
    slots_used_limits,
    too_obscure,
)
from balance.statistics import Estimate
from balance.text import numbers
from balance.text.language import N_, digits, language, say, say_for
from balance.text.numbers import Marked, counted, decimal, listed, percent, tick_percent, whole
from balance.views import table as t
from balance.views.answer import (
    Answer,
    KeyNote,
    about,
    deck_warnings,
    finding_records,
    starter_notice,
)
from balance.views.page import Block, Finding, Findings, Level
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
MOST_ROWS = 20
MOST_OF_A_KIND = 5
FAULTS = {
    "answer_in_clue": N_("a clue that contains the answer"),
    "answer_word_in_clue": N_("a clue that contains a word of the answer"),
    "duplicate_clue": N_("a repeated clue"),
    "duplicate_card": N_("a repeated card"),
    "missing_number": N_("a missing number"),
    "repeated_number": N_("a repeated number"),
    "slot_count": N_("an odd slot count"),
}
Covering = tuple[Finding, set[str]]  # with the ids of the cards that it speaks of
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
    note = say(
        "Unrated cards come first, then those where a round is likeliest to show a fault. More "
        "rounds: about how many would settle the card, as often as not."
    )
    rows = [analysis.verdicts[each.card.id] for each in analysis.test_next]
    return tabulate("clue-tests", say("Cards to test next"), columns, rows, [note])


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
        return Column(
            verdict,
            heading,
            t.WHOLE,
            lambda c: sum(v.verdict == verdict for v in c),
            late=verdict in UNKNOWN,
        )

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
        *map(count, ("ok", "too_easy", "too_hard", "swingy")),
        Column("method", None, t.TEXT, method),
        Column("mean_position", say("Mean slot"), t.DECIMAL, position),
        Column("unsolved", say("Unsolved"), t.CHANCE, unsolved, 1),
        Column("reader_share", say("Reader's share"), t.CHANCE, share, spare=2),
        *map(count, UNKNOWN),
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


def clue_findings(analysis: ClueAnalysis) -> list[Finding]:
    found = [*_counted_once([*_verdicts(analysis), *_lint(analysis)]), *_share(analysis)]
    found += [*_unknown(analysis), *_extremes(analysis)]
    found += [Finding("note", text, weight=2) for text in _length_notes(analysis)]
    return [replace(each, deck=analysis.deck.name) for each in found]


def _unknown(analysis: ClueAnalysis) -> Iterator[Finding]:
    def named(verdict: str) -> list[str]:
        cards = [each for each in analysis.verdicts.values() if each.verdict == verdict]
        cards.sort(key=lambda each: -(each.faulty or 0))
        return [
            analysis.names[each.score.card.id]
            + ("" if each.faulty is None else f" ({FAULT_CHANCE.text(each.faulty)})")
            for each in cards
        ]

    if names := named("unrated"):
        message = say_for(
            len(names),
            "{count} card is unrated, as none of its clues has a strength: {names}.",
            "{count} cards are unrated, as none of their clues has a strength: {names}.",
            count=whole(len(names)),
            names=listed(names),
        )
        detail = say("Give the clues strengths, or play some rounds and run `balance fit`.")
        yield KeyNote("note", message, detail, weight=5)
    if names := named("uncertain"):
        message = say_for(
            len(names),
            "{count} card is uncertain, with this chance of a fault: {names}.",
            "{count} cards are uncertain, with these chances of a fault: {names}.",
            count=whole(len(names)),
            names=listed(names),
        )
        first = analysis.test_next[0]
        detail = say(
            "Test {name} next, for about {rounds}.",
            name=analysis.names[first.card.id],
            rounds=counted(first.rounds, "round", "rounds"),
        )
        yield KeyNote("note", message, detail, weight=4)


def _extremes(analysis: ClueAnalysis) -> Iterator[Finding]:
    """By the share of its slots that a round uses, as the verdicts go."""

    def through(score: CardScore) -> float:
        return score.slots_used / len(score.card.slots)

    def named(score: CardScore) -> str:
        interval, trials = None, score.rests_on
        if trials:
            used = Estimate.of(score.slots_used, trials, score.slots_spread)
            interval = used.low, used.high
        return say(
            "{name} (a round uses {used} of its {slots} slots)",
            name=analysis.names[score.card.id],
            used=t.DECIMAL.text(Marked(score.slots_used, score.method, interval)),
            slots=len(score.card.slots),
        )

    scores = [each.score for each in analysis.verdicts.values() if each.verdict != "unrated"]
    fine = all(each.verdict == "ok" for each in analysis.verdicts.values())
    if not scores or (len(scores) == 1 and not fine):  # its verdict has said it
        return
    easy, hard = min(scores, key=through), max(scores, key=through)
    if len(scores) == 1:
        message = say("The only clue card is {card}.", card=named(easy))
    elif through(hard) - through(easy) < 1e-9:
        if len(scores) < len(analysis.scores):
            return
        message = say("Every clue card is as hard as {card}.", card=named(easy))
    else:
        message = say(
            "The easiest clue card is {easy}, and the hardest is {hard}.",
            easy=named(easy),
            hard=named(hard),
        )
    if fine:
        yield KeyNote("fine", message, say("No card is too easy, too hard or swingy."))
    else:
        yield KeyNote("note", message, weight=3)


def default_notice(analysis: ClueAnalysis) -> tuple[str, ...]:
    clues = [slot for card in analysis.deck.cards for slot in card.slots if slot.kind == "clue"]
    if not clues or any(slot.strength is not None for slot in clues):
        return ()
    return (
        say(
            "{name} has no strengths yet, so it is unrated, and its figures rest on a default of "
            "{default_strength} for every clue. The checks of its text do not.",
            name=analysis.deck.name,
            default_strength=tick_percent(analysis.rules.default_strength),
        ),
    )


def _counted_once(found: Sequence[Covering]) -> Iterator[Finding]:
    """A folded finding counts the cards to fix that no other finding has counted."""
    seen = {finding.card for finding, _ in found if finding.level == "fix"}
    for finding, ids in found:
        if finding.level == "fix" and finding.card is None:
            yield replace(finding, cards=len(ids - seen))
            seen |= ids
        else:
            yield finding


def _verdicts(analysis: ClueAnalysis) -> Iterator[Covering]:
    for verdict in FAULTY:
        cards = [each for each in analysis.verdicts.values() if each.verdict == verdict]
        cards.sort(key=lambda each: (each.faulty or 1, severity(each)), reverse=True)
        shown = cards if len(cards) <= MOST_OF_A_KIND + 1 else cards[:MOST_OF_A_KIND]
        yield from ((_verdict(analysis, each), {each.score.card.id}) for each in shown)
        if rest := [each.score.card.id for each in cards[len(shown) :]]:
            names = listed([analysis.names[id] for id in rest])
            message = say(
                "{count} more cards are {verdict}: {names}.",
                count=whole(len(rest)),
                verdict=VERDICT.text(verdict),
                names=names,
            )
            yield (
                Finding("fix", message, say("The table of clue cards has every verdict.")),
                set(rest),
            )


def _verdict(analysis: ClueAnalysis, judged: CardVerdict) -> Finding:
    score, rules, rewrite = judged.score, analysis.rules, judged.rewrite
    name = analysis.names[score.card.id]
    least, most = slots_used_limits(len(score.card.slots), rules)

    def roughly(figure: str) -> str:
        return figure if score.method == "exact" else say("about {figure}", figure=figure)

    used, slots = roughly(decimal(score.slots_used, 1)), len(score.card.slots)
    if judged.verdict == "swingy":
        cause = say("one clue gives it away")
    elif judged.verdict == "too_easy":
        cause = say(
            "a round uses {used} of its {slots} slots, and the least allowed is {least}",
            used=used,
            slots=slots,
            least=decimal(least, 1),
        )
    elif score.unsolved > rules.unsolved_above:
        limit = tick_percent(rules.unsolved_above)
        unsolved = roughly(percent(score.unsolved))
        cause = say(
            "{unsolved} of rounds go unsolved, and the limit is {limit}",
            unsolved=unsolved,
            limit=limit,
        )
    else:
        cause = say(
            "a round uses {used} of its {slots} slots, and the most allowed is {most}",
            used=used,
            slots=slots,
            most=decimal(most, 1),
        )
    message = say(
        "{name} is {verdict}: {cause}.",
        name=name,
        verdict=VERDICT.text(judged.verdict),
        cause=cause,
    )
    if score.method == "exact" and score.mean_position is None:
        message = say("Nobody ever solves {name}.", name=name)
    if rests_on_default(score.card) and not too_obscure(score, rules):
        default = tick_percent(rules.default_strength)
        message += " " + say(
            "That figure rests on the default strength of {default}, as most clues have none.",
            default=default,
        )

    if rewrite:
        detail = say(
            'Rewrite clue {number}, "{text}", from a strength of {strength} to about '
            "{new_strength}.",
            number=rewrite.slot.number,
            text=rewrite.slot.shown_text,
            strength=percent(rewrite.strength, 0),
            new_strength=percent(rewrite.new_strength, 0),
        )
        if moved := shift(rewrite):
            detail += " " + say(
                "That moves the mean solve position by {moved} slots.", moved=SHIFT.text(moved)
            )
        if judged.after_rewrite != "ok":
            then = VERDICT.text(judged.after_rewrite)
            detail += " " + say(
                "That alone is not enough: the card would then be {then}.", then=then
            )
    elif too_obscure(score, rules):
        detail = say(
            "No clue can mend that: its familiarity is {familiarity}. Choose a better-known "
            "subject.",
            familiarity=percent(score.card.familiarity, 0),
        )
    else:
        detail = say(
            'No one clue is to blame. Look at its familiarity and its "?" and action slots.'
        )
    return Finding("fix", message, detail, score.card.id)


def _lint(analysis: ClueAnalysis) -> Iterator[Covering]:
    def finding(fault: Lint, level: Level) -> Covering:
        name, row = analysis.names[fault.card.id], analysis.row(fault.card, fault.slot)
        place = say("{name}, row {row}", name=name, row=row) if row else name
        found = Finding(level, f"{place}: {fault.message}.", fault.fix, fault.card.id)
        return found, {fault.card.id}

    for rule, words in FAULTS.items():
        level: Level = "warning" if rule == "answer_word_in_clue" else "fix"
        faults = [fault for fault in analysis.lint if fault.rule == rule]
        shown = faults if len(faults) <= MOST_OF_A_KIND + 1 else faults[:MOST_OF_A_KIND]
        yield from (finding(fault, level) for fault in shown)
        if rest := faults[len(shown) :]:
            message = say(
                "There are {count} more cases of {words}.",
                count=whole(len(rest)),
                words=say(words),
            )
            detail = say("The report's table of faults in the text lists them all.")
            yield Finding(level, message, detail), {fault.card.id for fault in rest}


def _length_notes(analysis: ClueAnalysis) -> Iterator[str]:
    longest = max(len(card.slots) for card in analysis.deck.cards)
    for key in ("reader_points", "solver_points"):
        given = len(getattr(analysis.rules, key))
        if given > 1 and given != longest:
            outcome = (
                say("its last entry repeats") if given < longest else say("the rest are not used")
            )
            yield say(
                "guessing.{key} has {given} entries and the longest card {slots}, so {outcome}.",
                key=key,
                given=given,
                slots=counted(longest, "slot", "slots"),
                outcome=outcome,
            )


def _share(analysis: ClueAnalysis) -> Iterator[Finding]:
    def reader(score: CardScore) -> str:
        points = score.sample.reader_points if score.sample and score.method != "exact" else None
        interval = (points.low, points.high) if points else None
        marked = Marked(score.reader_points, score.method, interval)
        return say(
            "{marked} on {name}", marked=t.DECIMAL.text(marked), name=analysis.names[score.card.id]
        )

    if len(analysis.rated) > 1 and any(v.verdict != "unrated" for v in analysis.verdicts.values()):
        least, *_, most = sorted(analysis.rated, key=lambda score: score.reader_points)
        share = next(each for each in analysis.shares if each.players == analysis.run.players)
        message = say(
            "Over {cards}, the reader takes {share} of the points.",
            cards=counted(len(analysis.rated), "clue card", "clue cards"),
            share=t.CHANCE.text(marked_share(share)),
        )
        detail = say(
            "The reader's mean runs from {least} to {most}.", least=reader(least), most=reader(most)
        )
        yield Finding("note", message, detail, weight=1)


def clue_warnings(analysis: ClueAnalysis) -> list[Finding]:
    alarms = [
        Finding(
            "alarm",
            say(
                "The exact and simulated figures for {name} disagree.",
                name=analysis.names[score.card.id],
            ),
            say(
                "Luck does not explain the gap. It points to a fault in this program: "
                "please report it, and print neither."
            ),
            score.card.id,
            analysis.deck.name,
        )
        for score in analysis.scores
        if score.alarm
    ]
    return alarms + deck_warnings(analysis.deck)


def clues_answer(analysis: ClueAnalysis) -> Answer:
    table, warnings, findings = (
        clues(analysis),
        tuple(clue_warnings(analysis)),
        tuple(clue_findings(analysis)),
    )
    document = about(analysis.deck, analysis.run) | {
        "seed": analysis.run.seed,
        "order": analysis.rules.order,
        "cards": table.records(),
        "categories": categories(analysis).records(),
        "reader_shares": shares(analysis).records(),
        "scoring": scoring(analysis).records(),
        "lint": lint(analysis).records(),
        "test_next": to_test(analysis).records(),
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    notices = starter_notice(analysis.deck) + default_notice(analysis)
    blocks: tuple[Block, ...] = (
        table,
        *map(_shortened, clue_summaries(analysis)),
        Findings(findings),
    )
    return Answer(notices, table, document, blocks, warnings)


def clue_summaries(analysis: ClueAnalysis) -> tuple[Table, ...]:
    """The tables that go with the one of all cards, without those that would be empty."""
    makers = rewrites, to_test, lint, categories, shares
    return tuple(table for make in makers if (table := make(analysis)).rows)


def _shortened(table: Table) -> Table:
    if (
        table.name not in ("clue-rewrites", "clue-tests", "clue-lint")
        or len(table.rows) <= MOST_ROWS
    ):
        return table
    note = say(
        "The first {most_rows} of {count}; the report and JSON give them all.",
        most_rows=MOST_ROWS,
        count=numbers.whole(len(table.rows)),
    )
    return replace(table, rows=table.rows[:MOST_ROWS], notes=(*table.notes, note))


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
        Column("faulty", None, FAULT_CHANCE, lambda s: judged(s).faulty, late=True),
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
