"""The task deck as a kind of table: how its cards are told from a sheet's other rows."""

from collections.abc import Collection, Sequence

from balance.dice.dice import parse_dice
from balance.games.zocken.deck.fields import FIELDS, ODDS
from balance.games.zocken.deck.unread import unread_faults, with_counts, without_own_penalty
from balance.games.zocken.deck.values import counts_rerolls, is_dice, is_goal
from balance.goals.parse import parse_goal
from balance.sheets.cells import column_cells, mostly, parse_chance, parses, tidy
from balance.sheets.choices import ANY_HEADING, flag
from balance.sheets.fields import Layout
from balance.sheets.read.header import Header
from balance.sheets.read.rows import Total
from balance.sheets.sheet import Row
from balance.text.language import N_, say


class TaskLayout(Layout):
    """One row a card, with dice and a goal or else given odds."""

    constant = "TASKS"
    kind = N_("task deck")
    example = "id,players,chips,dice,rolls,keep,goal"
    fields = FIELDS
    needs = (("dice", "goal"), *((name,) for name in ODDS))

    def is_card(self, header: Header, row: Row) -> bool:
        """A card has dice or a readable goal, or else a chance."""
        dice, goal, *odds = (tidy(header.typed(row, name)) for name in ("dice", "goal", *ODDS))
        if goal:
            return parses(parse_dice, dice) or is_goal(goal)
        return any(parses(parse_chance, each) for each in odds if each)

    def marks_card(self, cell: str) -> bool:
        """A goal stands only on a card."""
        return is_goal(cell)

    def is_remark(self, header: Header, row: Row) -> bool:
        """Whatever is no card is a remark."""
        return not self.is_card(header, row)

    def is_total(self, header: Header, total: Total) -> bool:
        """A total has only figures. With odds among them, it must also end the table."""
        label = total.row.texts[0]
        if header.typed(total.row, "goal") == label and parses(parse_goal, label):
            return False
        labels = {column for column in total.filled if self.field(column).label}
        if total.worded - labels:
            return False
        ends = total.above is not None and total.last and (total.sure or total.apart)
        return total.filled.isdisjoint(ODDS) or (ends and not labels)

    def is_tally(self, columns: Collection[str]) -> bool:
        """Counts and shares have copies, and nothing that tells a card."""
        return "copies" in columns and {"goal", "id", "name", "text"}.isdisjoint(columns)

    def with_more_columns(self, header: Header, rows: Sequence[Row]) -> Header:
        """Adds re-rolls and copies under headings that need their cells to agree.

        Takes away a column `penalty` that is the designer's own.
        """
        return without_own_penalty(with_counts(header, rows), rows)

    def refusals(self, header: Header, rows: Sequence[Row]) -> dict[str, str]:
        """Refuses the unread columns that would change the odds of a card with a goal."""
        cards = [row for row in rows if header.typed(row, "goal")]
        return unread_faults(header, cards) if cards else {}

    def changes_meaning(self, column: str | None, heading: str) -> str:
        """Re-rolls leave the first roll out."""
        if column != "rolls" or not counts_rerolls(heading):
            return ""
        return say("to read it as re-rolls, add {flag}", flag=flag("rolls", heading))

    def proposal(self, header: Header, rows: list[Row]) -> dict[str, str] | None:
        """Finds the goals and the dice by their cells, and the rest by their headings."""
        cells = {at: column_cells(rows, at) for at in range(len(header.row.cells))}
        goal = next((at for at in cells if mostly(is_goal, cells[at])), None)
        taken = header.has("goal") or goal in header.columns.values()
        found = {} if goal is None or taken else {"goal": goal}
        found |= self.suggestions(header.adding(found))
        rest = header.adding(found)
        if not rest.has("goal"):
            chances = any(mostly(_is_task, cells[at]) for at in header.free)
            return {} if chances or not rows else None
        dice = [] if rest.has("dice") else [at for at in rest.free if mostly(is_dice, cells[at])]
        dice = [at for at in dice if not all(map(str.isdigit, cells[at]))] or dice
        fields = header.named(found)
        if dice:  # among several numbers, none is guessed
            fields["dice"] = header.row.heading(dice[0]) if len(dice) == 1 else ANY_HEADING
        return fields or None


def _is_task(cell: str) -> bool:
    """Whether the cell is a goal or a chance, and no mere word or count."""
    return is_goal(cell) or (not cell.isdigit() and parses(parse_chance, cell))


TASKS = TaskLayout()
