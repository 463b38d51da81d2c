"""The odds table."""

from balance.odds.result import Odds, fraction_text
from balance.reporting import numbers
from balance.reporting import table as t
from balance.reporting.numbers import Marked
from balance.reporting.run import Answer, about, finding_records, starter_notice
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.task_study import TaskStudy, chance, method_notes
from balance.zocken.card import TaskCard
from balance.zocken.solved import SampledCard, SolvedCard

PLAYERS = {1: "solo", 2: "duel", "all": "all"}


def odds_answer(study: TaskStudy) -> Answer:
    run, table = study.run, odds(study)
    warnings = (*study.alarms(), *study.warnings())
    document = about(study.deck, run) | {
        "seed": run.seed,
        "trials": study.trials,
        "cards": table.records(),
        "warnings": finding_records(warnings),
    }
    return Answer(starter_notice(study.deck), table, document, (table, seats(study)), warnings)


def odds(study: TaskStudy) -> Table:
    columns: list[Column[SampledCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", None, t.TEXT, lambda c: c.card.name),
        Column(None, "Card", t.TEXT, lambda c: study.names[c.card.id]),
        Column("players", None, t.TEXT, lambda c: str(c.card.players)),
        Column(None, "Players", t.TEXT, lambda c: PLAYERS[c.card.players], spare=4),
        Column("copies", None, t.WHOLE, lambda c: c.card.copies),
        Column("chips", "Chips", t.WHOLE, lambda c: c.card.chips),
        Column("p", "Odds", t.CHANCE, lambda c: chance(c.odds)),
        Column(None, "1 in N", t.ONE_IN, _one_in, spare=1),
        Column("exact", "Fraction", t.FRACTION, lambda c: _fraction(c.odds)),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        Column("interval", None, t.CHANCE_SPAN, lambda c: chance(c.odds).interval),
        Column("mc", "Sampled (95%)", t.SAMPLE, _sample),
        Column("alarm", None, t.TEXT, lambda c: c.alarm),
        Column("p_extra_roll", "With extra roll", t.CHANCE, _extra_roll, spare=2),
        Column("expected_rolls", "Mean rolls", t.DECIMAL, lambda c: c.odds.expected_rolls, spare=3),
        Column("seats", None, t.series(t.CHANCE, 0), lambda c: c.odds.seats),
    ]
    notes = ["Odds are the chance that the player whose turn it is wins the card, with best play."]
    if trials := [each.sample.trials for each in study.sampled if each.sample]:
        notes[0] += f" Trials a card: {numbers.whole_span(min(trials), max(trials))}."
    if any(len(_fraction(c.odds) or "") > numbers.LONGEST_FRACTION for c in study.sampled):
        notes.append("A long fraction shows its denominator's size; CSV and JSON have it in full.")
    title = f"Odds at a table of {study.run.players}"
    return tabulate("odds", title, columns, study.sampled, notes + method_notes(study))


def seats(study: TaskStudy) -> Table:
    """Who wins a card that several players roll for."""
    shared = [each for each in study.solved.values() if len(each.odds.seats) > 1]
    solved = [each for each in shared if each.odds.method != "sampled"]

    def seat(at: int) -> Column[SolvedCard]:
        return Column(
            f"seats_{at}",
            f"Seat {at}",
            t.CHANCE,
            lambda c: Marked(c.odds.seats[at], c.odds.method) if at < len(c.odds.seats) else None,
        )

    columns: list[Column[SolvedCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", "Card", t.TEXT, lambda c: study.names[c.card.id]),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        *map(seat, range(study.run.players)),
    ]
    notes = ["Seat 0 is the player whose turn it is. What is left of 100% is won by nobody."]
    if len(solved) < len(shared):
        notes.append("Cards whose odds are only sampled are left out.")
    return tabulate("seats", "Each seat's chance", columns, solved, notes)


def goals(study: TaskStudy) -> Table:
    """Each card's words beside its formula: only a reader can tell whether they agree."""
    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", "Card", t.TEXT, lambda c: study.names[c.id]),
        Column("text", "Text", t.TEXT, lambda c: c.text),
        Column("players", "Players", t.TEXT, lambda c: PLAYERS[c.players]),
        Column("dice", "Dice", t.TEXT, lambda c: c.task and str(c.task.dice)),
        Column("rolls", "Rolls", t.TEXT, lambda c: c.task and (c.task.rolls or "unlimited")),
        Column("keep", "Keep", t.TEXT, lambda c: c.task and c.task.keep),
        Column("goal", "Goal", t.CODE, lambda c: c.task and c.task.goal.text),
    ]
    return tabulate("goals", "Text and goal", columns, study.deck.cards)


def _one_in(card: SampledCard) -> Marked | None:
    # Trials cannot show "never" or "always", and the interval stands beside the odds.
    return None if card.odds.interval else chance(card.odds)


def _fraction(odds: Odds) -> str | None:
    return None if odds.exact is None else fraction_text(odds.exact)


def _sample(card: SampledCard) -> dict[str, float] | None:
    if card.sample is None:
        return None
    return {part: getattr(card.sample, part) for part in t.SAMPLE.parts}


def _extra_roll(card: SampledCard) -> Marked | None:
    p, given = card.odds.p_extra_roll, card.odds.method == "given"
    return None if p is None else Marked(p, "assumed" if given else card.odds.method)
