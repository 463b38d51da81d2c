"""An idea's variants as tables: in full, as a grid, and one on its own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from balance.reporting import table as t
from balance.reporting.numbers import counted, tick_percent
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.card_columns import card_columns, card_notes, seat_chances
from balance.reporting.tasks.meanings import meaning_columns
from balance.reporting.tasks.wording import (
    SHARED_SKILL,
    WHO_ROLLS,
    chance_text,
    method_notes,
)
from balance.reporting.workbench.study import IdeaStudy
from balance.zocken.solved import SampledCard
from balance.zocken.variants import Variant

MOST_ACROSS = 6  # columns of a grid
UNSOLVED = "unsolved"
_SPARE = {"Sampled (95%)": 4, "Fraction": 5, "1 in N": 6}  # variants are compared by their odds
_LABELS: list[Column[Variant]] = [
    Column("dice", "Dice", t.TEXT, lambda v: str(v.dice)),
    Column("rolls", "Rolls", t.FIGURES, lambda v: v.rolls or "unlimited"),
    Column("keep", "Keep", t.TEXT, lambda v: v.keep),
    Column(None, "For", t.TEXT, lambda v: WHO_ROLLS[v.players]),
]


def variant_table(idea: IdeaStudy) -> Table:
    """A row for each variant, with the card fields of `odds`."""
    places = idea.places

    def lifted(column: Column[SampledCard]) -> Column[Variant]:
        return Column(
            column.key,
            column.heading,
            column.kind,
            lambda v: column.value(idea.sampled[v.name]) if v.name in idea.sampled else None,
            _SPARE.get(column.heading or "", column.spare),
        )

    def placed(part: Callable[[Any], object]) -> Callable[[Variant], object]:
        return lambda v: part(places[v.name]) if v.name in places else None

    columns: list[Column[Variant]] = [
        Column("id", None, t.TEXT, lambda v: v.name),
        Column("name", None, t.TEXT, lambda v: v.name),
        Column("goal", None, t.CODE, lambda v: idea.goal.text),
        *_LABELS,
        Column("players", None, t.TEXT, lambda v: str(v.players)),
        Column("copies", None, t.WHOLE, lambda v: 1),
        Column("chips", None, t.WHOLE, lambda v: None),
        *map(lifted, card_columns(idea.run, idea.skills.__getitem__)),
        *meaning_columns(lambda v: idea.meanings.get(v.name)),
    ]
    columns.append(Column("warnings", None, t.NAMES, lambda v: idea.doubts.get(v.name, ())))
    if idea.deck:
        near = placed(lambda place: [each.card.id for each in place.neighbours])
        columns += [
            Column("suggested", "Pay", t.WHOLE, placed(lambda place: place.price.suggested)),
            Column("range", "Fits", t.WHOLE_SPAN, placed(lambda p: p.price.range), spare=1),
            Column("neighbours", None, t.NAMES, near),
        ]
    if idea.target is not None:
        columns.append(Column("nearest", None, t.TEXT, lambda v: v.name in idea.nearest))
    columns.append(Column("error", None, t.TEXT, lambda v: idea.errors.get(v.name)))
    columns.append(Column("deck", None, t.TEXT, lambda v: None))
    if len(idea.variants) > 1:
        columns.append(Column(None, "Note", t.TEXT, lambda v: _remark(idea, v)))
    return tabulate("variants", _title(idea), columns, idea.variants, _notes(idea))


def figures(idea: IdeaStudy, table: Table) -> Table:
    """A table of one variant, turned on its side so that nothing is left out."""
    labels = {label.heading for label in _LABELS}
    shown = table.only(lambda column: column.heading not in {*labels, "Pay", "Fits"}).for_people()
    rows = [(str(c.heading), text) for c, text in zip(shown.columns, shown.rows[0], strict=True)]
    seats = seat_chances(idea.sampled[idea.variants[0].name])
    if len(seats) > 1:
        rows += [(f"Seat {at}", t.CHANCE.text(seat)) for at, seat in enumerate(seats)]
    columns: list[Column[tuple[str, str]]] = [
        Column(None, "Figure", t.TEXT, lambda row: row[0]),
        Column(None, "Value", t.Kind(str, numeric=False, code=True), lambda row: row[1]),
    ]
    return tabulate("figures", table.title, columns, rows, table.notes)


def grid(idea: IdeaStudy) -> Table | None:
    """The odds alone, with the rolls across, where both the rolls and something else vary."""
    across = list(dict.fromkeys(variant.rolls for variant in idea.variants))
    down = idea.variants[:: len(across)]
    if len(down) < 2 or not 2 <= len(across) <= MOST_ACROSS:
        return None

    def cell(rolls: int | None) -> Column[Variant]:
        def text(row: Variant) -> str:
            id = replace(row, rolls=rolls).name
            if id in idea.errors:
                return UNSOLVED
            return "> " * (id in idea.nearest) + chance_text(idea.solved[id].odds)

        return Column(None, counted(rolls, "roll") if rolls else "Unlimited", t.FIGURES, text)

    columns = [*(label for label in _LABELS if label.key != "rolls"), *map(cell, across)]
    notes = [] if idea.target is None else [f"> is nearest {tick_percent(float(idea.target))}."]
    return tabulate("grid", f"At a glance, with {idea.run.play} play", columns, down, notes)


def _title(idea: IdeaStudy) -> str:
    everyone = any(variant.players == "all" for variant in idea.variants)
    table = f" at a table of {idea.run.players}" if everyone else ""
    return f"Odds{table} with {idea.run.play} play"


def _remark(idea: IdeaStudy, variant: Variant) -> str:
    if variant.name in idea.errors:
        return UNSOLVED
    return "nearest" if variant.name in idea.nearest else ""


def _notes(idea: IdeaStudy) -> list[str]:
    cards, skills = list(idea.sampled.values()), idea.skills
    notes = [*card_notes(idea.run, cards, str), *method_notes(each.odds for each in cards)]
    if any(skills[each.card.id].gap and len(each.odds.seats) > 1 for each in cards):
        notes.append(SHARED_SKILL)
    return notes
