"""What `clues` answers with: its tables, and what they come to as findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.scoring.uncertainty import rests_on_default
from balance.results.finding import Finding as Lint
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.uncertainty import missing
from balance.games.guessing.scoring.verdicts import (
    FAULTY,
    CardVerdict,
    slots_used_limits,
    too_obscure,
    unknown_to_all,
)
from balance.statistics import Estimate
from balance.text.language import N_, say, say_for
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
from balance.games.guessing.wording import with_interval
from balance.views.clues.scores import (
    FAULT_CHANCE,
    SHIFT,
    VERDICT,
    categories,
    clue_summaries,
    clues,
    lint,
    marked_share,
    scoring,
    shares,
    shift,
    to_test,
)
from balance.views.page import Block, Finding, Findings, Level
from balance.views.table import Table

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
        yield KeyNote("note", message, detail, weight=5, unjudged=len(names))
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
        yield KeyNote("note", message, detail, weight=4, unjudged=len(names))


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
        cards.sort(key=lambda each: (each.faulty or 1, each.severity), reverse=True)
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
        if missing(score.card) and too_obscure(score, rules):  # whatever the missing strengths
            unsolved = say("at least {figure}", figure=percent(unknown_to_all(score)))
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

    known = score.card.evidence
    if known and judged.verdict == "too_hard" and judged.after_rewrite != "ok":
        detail = say(
            "Its familiarity is {familiarity}, but play can hardly tell an unknown subject from "
            "weak clues. Ask the players whether they knew the answer: if so, strengthen several "
            "clues; if not, choose a better-known subject.",
            familiarity=with_interval(Estimate(score.card.familiarity, known.low, known.high)),
        )
    elif rewrite:
        strength = percent(rewrite.strength, 0)
        if given := rewrite.slot.evidence:
            strength = with_interval(Estimate(rewrite.strength, given.low, given.high))
        detail = say(
            'Rewrite clue {number}, "{text}", from a strength of {strength} to about '
            "{new_strength}.",
            number=rewrite.slot.number,
            text=rewrite.slot.shown_text,
            strength=strength,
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


def _shortened(table: Table) -> Table:
    if (
        table.name not in ("clue-rewrites", "clue-tests", "clue-lint")
        or len(table.rows) <= MOST_ROWS
    ):
        return table
    note = say(
        "The first {most_rows} of {count}; the report and JSON give them all.",
        most_rows=MOST_ROWS,
        count=whole(len(table.rows)),
    )
    return replace(table, rows=table.rows[:MOST_ROWS], notes=(*table.notes, note))
