"""The odds table, and those that go with it."""

from collections.abc import Callable

from balance.language import say
from balance.reporting import table as t
from balance.reporting.numbers import Marked, counted, listed
from balance.reporting.page import Block, Finding
from balance.reporting.run import Answer, finding_records
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.card_columns import (
    card_columns,
    card_notes,
    seat_chances,
)
from balance.reporting.tasks.meanings import meaning_columns, meaning_points
from balance.reporting.tasks.study import TaskStudy
from balance.reporting.tasks.wording import (
    SHARED_SKILL,
    WHO_ROLLS,
    card_name,
    card_text,
    chance,
    method_notes,
    table_size_notes,
)
from balance.zocken.solved import SampledCard


def odds_answer(study: TaskStudy, explain: bool = False) -> Answer:
    table = odds(study, explain)
    warnings = tuple(sorted((*study.alarms(), *study.warnings()), key=_urgency))
    document = study.about() | {
        "seed": study.run.seed,
        "trials": study.trials,
        "cards": table.records(),
        "notes": table.notes,
        "warnings": finding_records(warnings),
    }
    blocks: list[Block] = [table, seats(study), skill(study)]
    if explain:
        blocks += meaning_points(study)
    return Answer(study.notices(), table, document, tuple(blocks), warnings)


def _urgency(found: Finding) -> tuple[bool, float]:
    """Alarms by weight, and then the rest as they come."""
    return (False, -found.weight) if found.level == "alarm" else (True, 0)


def odds(study: TaskStudy, explain: bool = False) -> Table:
    columns: list[Column[SampledCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", None, t.TEXT, lambda c: card_name(c.card)),
        Column(None, say("Card"), t.TEXT, lambda c: study.names[c.card.id]),
        Column("players", None, t.TEXT, lambda c: str(c.card.players)),
        Column(None, say("Players"), t.TEXT, lambda c: say(WHO_ROLLS[c.card.players]), spare=4),
        Column("copies", None, t.WHOLE, lambda c: c.card.copies),
        Column("chips", say("Chips"), t.WHOLE, lambda c: c.card.chips),
        *card_columns(study.run, study.skills.__getitem__),
    ]
    if explain:
        columns.append(Column("text", None, t.TEXT, lambda c: card_text(c.card)))
        columns += meaning_columns(lambda c: study.meanings.get(c.card.id))
    columns.append(study.deck_column(lambda c: c.card.id, shown=True))
    notes = [
        *card_notes(study.run, study.sampled, study.names.__getitem__),
        *method_notes(each.odds for each in study.sampled),
        *table_size_notes(study.deck.cards, study.run.players),
    ]
    if {each.gap for id, each in study.skills.items() if study.solved[id].card.task} == {0}:
        notes.append(say("Casual play is as good as best play on every card with a goal."))
    return tabulate(
        "odds", say("Odds {setting}", setting=study.setting), columns, study.sampled, notes
    )


def seats(study: TaskStudy) -> Table:
    """Who wins a card that several players roll for."""

    def seat(at: int) -> Callable[[SampledCard], Marked | None]:
        return lambda c: seat_chances(c)[at] if at < len(c.odds.seats) else None

    columns: list[Column[SampledCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", say("Card"), t.TEXT, lambda c: study.names[c.card.id]),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        *(
            Column(f"seats_{n}", say("Seat {n}", n=n), t.CHANCE, seat(n))
            for n in range(study.run.players)
        ),
        study.deck_column(lambda c: c.card.id),
    ]
    shared = [each for each in study.sampled if len(each.odds.seats) > 1]
    notes = [say("Seat 0 is the player whose turn it is. What is left of 100% is won by nobody.")]
    return tabulate(
        "seats", say("Each seat's chance{manner}", manner=study.manner), columns, shared, notes
    )


def skill(study: TaskStudy) -> Table:
    """The cards on which planning ahead changes the odds, most of all first."""
    skills = study.skills
    columns: list[Column[str]] = [
        Column("id", None, t.TEXT, lambda id: id),
        Column("name", say("Card"), t.TEXT, lambda id: study.names[id]),
        Column(
            "p_best", say("Best play"), t.CHANCE, lambda id: (o := skills[id].best) and chance(o)
        ),
        Column(
            "p_casual", say("Casual"), t.CHANCE, lambda id: (o := skills[id].casual) and chance(o)
        ),
        Column("skill", say("Skill"), t.POINTS, lambda id: skills[id].gap),
        study.deck_column(lambda id: id),
    ]
    gaps = {id: each.gap for id, each in skills.items() if study.solved[id].card.task}
    shown = sorted((id for id in gaps if gaps[id] != 0), key=lambda id: -(gaps[id] or 0))
    notes = []
    if any(len(study.solved[id].odds.seats) > 1 for id in shown):
        notes.append(say(SHARED_SKILL))
    if unsolved := [study.names[id] for id in shown if gaps[id] is None]:
        notes.append(
            say("Only one way of playing could be solved for {cards}.", cards=listed(unsolved))
        )
    if same := len(gaps) - len(shown):
        notes.append(
            say("Casual play has the same odds on {cards}.", cards=counted(same, "other card"))
        )
    return tabulate("skill", say("Where skill counts"), columns, shown, notes)
