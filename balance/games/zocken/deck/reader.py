"""From the rows of a task deck to its cards."""

import re
from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from typing import Any

from balance.dice.dice import Dice, parse_dice
from balance.errors import TaskError
from balance.games.zocken.card import PLAIN_ODDS_TABLE, Rolling, TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.fields import FIELDS, ODDS, ODDS_BY_TABLE
from balance.games.zocken.deck.unread import looks_like
from balance.games.zocken.deck.values import (
    counts_rerolls,
    is_dice,
    is_goal,
    read_keep,
    rolls_reader,
    with_sides,
)
from balance.odds.task import (
    Players,
    Rules,
    Task,
    seats_for,
)
from balance.sheets.cells import is_figure, parses, tidy, unformatted
from balance.sheets.deck import Skipped
from balance.sheets.headings import plain
from balance.sheets.read.header import Header
from balance.sheets.read.table import Rows
from balance.sheets.sheet import Row, in_words, quoted
from balance.text.language import N_, say
from balance.text.phrase import phrase

# The fields that need more than their own cell. Any other goes straight to the card's attribute.
_SPECIAL = ("id", "name", "players", "chips")
_PLAIN = [f.name for f in fields(TaskCard) if f.name in FIELDS and f.name not in _SPECIAL]


def build_task_deck(table: Rows) -> TaskDeck:
    """The deck in these rows. No card is solved, so one that cannot be is refused only then."""
    _warn_rerolls(table)
    rows = [row for row in table.rows() if not _skips(table, row)]
    first_rows: dict[str, int] = {}
    cards: dict[int, TaskCard] = {}
    for row in rows:
        if card := _card(table, row, _id(table, row, first_rows)):
            cards[row.number] = card
    _require_rolls(
        table, [row for row in rows if row.number in cards and _keeps(cards[row.number])]
    )
    _warn(table, rows)
    for header, own in table.tables:
        _warn_defaults(table, header, [row for row in own if not table.blank(row, "goal")])
    lost = set()
    for row in table.faulty():
        cards.pop(row.number, None)
        lost.add(table.typed(row, "id") or table.typed(row, "name") or _unnamed(table, row))
    return TaskDeck(
        cards=tuple(cards.values()),
        rows={card.id: row for row, card in cards.items()},
        lost=frozenset(lost),
        **table.deck_fields(len(cards)),
    )


def _skips(table: Rows, row: Row) -> bool:
    """Whether the row is only an idea. One with dice is a card that has lost its goal."""
    sheet = table.header.sheet
    if not all(table.blank(row, column) for column in ("goal", *ODDS)):
        return False
    if any(is_goal(row.cell(at)) for at in table.header_of(row).columns.values()):
        return False  # its cells have slipped
    if any(fault.row == row.number for fault in sheet.faults):
        return False
    id, name, text = (table.typed(row, column) for column in ("id", "name", "text"))
    dice = tidy(table.typed(row, "dice"))
    if id or name or text:
        # A word after the dice may be a colour, but on an idea it is as likely a remark.
        bare = parses(parse_dice, dice) and not parse_dice(dice).palette
        if bare or (len(dice.split()) < 2 and any(map(str.isdigit, dice))):
            return False
        lack = N_('an idea: "{name}" has no dice and goal yet')
        table.skip_idea(row, id or name or _unnamed(table, row), name or id or text, lack)
        return True
    named = table.has(row, "id") or table.has(row, "name")
    figures = all(map(is_figure, row.texts))
    if sheet.is_list or (dice and not (named and figures)):
        return False
    table.skipped.append(Skipped(row.number, phrase("it has neither a name nor a goal")))
    return True


def _unnamed(table: Rows, row: Row) -> str:
    return f"card-{row.number - 1}" if table.header.sheet.is_list else f"row-{row.number}"


def _id(table: Rows, row: Row, first_rows: dict[str, int]) -> str:
    column = "id" if table.has(row, "id") else "name"
    sheet = table.header.sheet
    id = table.text(row, column) or _unnamed(table, row)
    if id in first_rows:
        rename = (
            say("rename one, or add an id")
            if sheet.is_list
            else say("rename one, or add an id column")
        )
        fix = say("give each card its own") if column == "id" else rename
        other = sheet.row_name(first_rows[id])
        table.error(
            row,
            column,
            say(
                '"{id}" is also the {column} in {other}; {fix}',
                id=id,
                column=column,
                other=other,
                fix=fix,
            ),
        )
    first_rows.setdefault(id, row.number)
    return id


def _card(table: Rows, row: Row, id: str) -> TaskCard | None:
    """The card, or None if its task or odds cannot be read."""
    goal_or_odds = next((name for name in ("goal", *ODDS) if table.has(row, name)), "goal")
    if all(table.blank(row, column) for column in ("dice", "goal", *ODDS)):
        fix = N_("give the card dice and a goal, or its odds; if the row is no card, delete it")
        table.lacks(row, goal_or_odds, fix)
        return None
    table.require(row, "id")
    chips = table.read(row, "chips")
    own = {name: value for name in _PLAIN if (value := table.read(row, name)) is not None}
    before = len(table.errors)
    table.require(row, "players")
    players = table.read(row, "players")
    task = given = None
    by_table: dict[int, Fraction] = {}
    if not table.blank(row, "goal"):
        task = _task(table, row, players if len(table.errors) == before else None)
    elif all(table.blank(row, column) for column in ODDS):
        table.lacks(row, goal_or_odds, N_("write a goal like sum >= 10, or give the odds"))
    else:
        known = players if len(table.errors) == before else None
        given = table.read(row, "odds")
        by_table = _odds_by_table(table, row, known, given)
    if len(table.errors) > before:
        return None
    card = TaskCard(
        id,
        name=(table.read(row, "name") if table.has(row, "id") else "") or id,
        players=players,
        chips=chips if isinstance(chips, int) else None,
        pays_score=chips == "score",
        task=task,
        given=given,
        odds_by_table=tuple(by_table.items()),
        printed=Rolling() if task else _printed(table, row),
        **own,
    )
    if fault := _score_fault(card):
        table.error(row, *fault)
        return None
    return card


def _odds_by_table(
    table: Rows, row: Row, players: Players | None, given: Fraction | None
) -> dict[int, Fraction]:
    """The chance for each table size that has one. `players` is None if its cell is wrong."""
    found = {}
    for column, size in ODDS_BY_TABLE.items():
        chance = table.read(row, column)
        if chance is None:
            continue
        found[size] = chance
        if players not in ("all", None):
            message = say(
                "only a card for all players has odds by table size; "
                "write all under players, or move the figure to the column odds"
            )
            table.error(row, column, message)
        elif size == PLAIN_ODDS_TABLE and given not in (None, chance):
            message = say(
                "differs from the column odds, which is also for a table of {size}; "
                "clear one of the two",
                size=size,
            )
            table.error(row, column, message)
    return found


def _keeps(card: TaskCard) -> bool:
    return card.task is not None and card.task.keep != "no"


def _require_rolls(table: Rows, keeping: list[Row]) -> None:
    """Dice are kept between rolls, so one roll is not what these cards can mean."""
    lacking = [row for row in keeping if not table.states(row, "rolls")]
    if table.header.sheet.is_list:
        for row in lacking:
            table.lacks(row, "rolls", N_("the card keeps dice, so give its number of rolls"))
        return
    for top, row in {table.header_of(row).row: row for row in reversed(lacking)}.items():
        message = say(
            "no rolls column, though the card in row {row} keeps dice; "
            "add a column rolls with each card's number of rolls",
            row=row.number,
        )
        table.error(top, None, message)


def _score_fault(card: TaskCard) -> tuple[str, str] | None:
    """The column and the cause, if a score and the card's other cells do not go together."""
    if card.pays_score and not card.is_score:
        return "chips", say(
            'only a card with a goal like "score count(6) if has(6)" pays its score; '
            "write a number of chips"
        )
    if card.is_score and card.chips is not None:
        return "chips", say(
            "a score card pays what it scores, not a fixed reward; write score, "
            "or leave the cell blank to get only its figures"
        )
    if card.pays_score and card.task and card.task.goal.least:
        return "chips", say(
            '"score least" plays for a low score, which cannot be its reward; '
            "leave the cell blank to get only its figures"
        )
    return None


def _printed(table: Rows, row: Row) -> Rolling:
    """What a card with given odds says of its dice. No figure rests on it, so nothing is wrong."""

    def read(column: str, parse: Callable[[str], Any]) -> Any:
        text = tidy(table.typed(row, column))
        return parse(text) if text and parses(parse, text) else None

    rolls = read("rolls", lambda text: _rolls_reader(table, row)(text) or "unlimited")
    sides = tidy(unformatted(table.cell(row, "sides")))
    dice = None
    if is_dice(tidy(table.typed(row, "dice"))):
        dice = read("dice", lambda text: parse_dice(with_sides(text, sides)))
    keeping = read("keep", read_keep)
    typed = tuple(tidy(table.typed(row, column)) for column in ("dice", "rolls", "keep"))
    keep, rules = keeping or (None, Rules())
    return Rolling(dice, rolls, keep, rules, typed)


def _rolls_reader(table: Rows, row: Row) -> Callable[[str], int | None]:
    return rolls_reader(table.header_of(row).heading("rolls"))


def _dice(table: Rows, row: Row) -> Dice | None:
    if (dice := table.read(row, "dice")) is None:
        return None
    typed = tidy(unformatted(table.cell(row, "dice")))
    sided: Dice = table.read(row, "sides", lambda s: parse_dice(with_sides(typed, s))) or dice
    return sided


def _task(table: Rows, row: Row, players: Players | None) -> Task | None:
    before = len(table.errors)
    if table.blank(row, "dice"):
        table.error(row, "dice", say("a card with a goal needs dice; write them like 5 or 2d8"))
    dice = _dice(table, row)
    table.require(row, "rolls")
    rolls = table.read(row, "rolls", _rolls_reader(table, row))
    if rolls != 1:
        table.require(row, "keep")
    keeping, goal = table.read(row, "keep"), table.read(row, "goal")
    if dice is None or goal is None or len(table.errors) > before:
        return None
    try:
        task = Task(goal, dice, rolls, *keeping)
        if players:
            task.check_seats(seats_for(players, 2))
    except TaskError as error:
        table.error(row, error.field, str(error))
        return None
    return task


def _warn_rerolls(table: Rows) -> None:
    for header, _ in table.tables:
        if counts_rerolls(heading := " ".join(header.heading("rolls").split())):
            form = N_('"{heading}" counts re-rolls, so each card has one roll more than that')
            table.warn(header.row, None, phrase(form, heading=heading))


def _warn(table: Rows, rows: list[Row]) -> None:
    blank = [row for row in rows if table.has(row, "copies") and table.blank(row, "copies")]
    one = (
        N_("an empty field counts as 1 copy")
        if table.header.sheet.is_list
        else N_("a blank cell counts as 1 copy")
    )
    table.warn_rows(blank, "copies", phrase(one))
    with_goal = [row for row in rows if not table.blank(row, "goal")]
    for column in ODDS:
        both = [row for row in with_goal if not table.blank(row, column)]
        table.warn_rows(
            both, column, phrase("not used, because the odds of a card with a goal are computed")
        )
    for header, _ in table.tables:
        for heading in header.unknown:
            if re.fullmatch(r"odds\b.*\d.*|odds\d+", plain(heading)):
                message = phrase(
                    '"{heading}" is not read; odds by table size go under odds_2 to odds_6',
                    heading=heading,
                )
                table.warn(header.row, None, message)


def _warn_defaults(table: Rows, header: Header, with_goal: list[Row]) -> None:
    """No list of synonyms is complete, and these three defaults change the odds."""
    reading, absent = header.sheet.reading, []
    for column in ("players", "rolls", "keep") if with_goal else ():
        if reading.dismisses(column):
            # That may have been said with another of the project's files in mind.
            for at, heading in header.free.items():
                cells = [tidy(row.cell(at)) for row in with_goal]
                if header.layout.column(heading) == column and looks_like(column, cells):
                    table.warn(
                        header.row,
                        None,
                        phrase(
                            '"{heading}" is not read, as no column is to hold {column}',
                            heading=heading,
                            column=column,
                        ),
                    )
        elif column not in header.columns:
            value = FIELDS[column].default
            absent.append(phrase("{column} is {value}", column=column, value=value))
    if absent and header.unknown:
        message = phrase(
            N_("for want of a field, {absent} on every card; not read: {unknown}")
            if header.sheet.is_list
            else N_("for want of a column, {absent} on every card; not read: {unknown}"),
            absent=in_words(absent),
            unknown=quoted(header.unknown),
        )
        table.warn(header.row, None, message)
