"""The cells that change when a task deck is tuned."""

from collections.abc import Sequence

from balance.games.zocken.card import TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.values import counts_rerolls
from balance.sheets.cells import tidy, unformatted
from balance.sheets.sheet import Value
from balance.sheets.write.edit import Edits


def tuned_cells(deck: TaskDeck, tuned: Sequence[TaskCard]) -> Edits:
    """The cells to write so that the deck's cards become the `tuned` ones.

    `tuned` holds cards with other chips, dice or rolls; those of other files are passed over.
    """
    rows = deck.sheet.filled(across=True)
    edits: dict[tuple[int, str], Value] = {}
    versions = {card.id: card for card in tuned}
    widened = set()  # the header of each table that gets a rolls column
    for old in deck.cards:
        new, row = versions.get(old.id, old), rows[deck.rows[old.id] - 1]
        columns = deck.columns_at(row.number)
        if new.chips != old.chips and new.chips is not None:
            edits[row.number, "chips"] = new.chips
        if not (old.task and new.task):
            continue
        if new.task.dice != old.task.dice:
            typed, count = tidy(unformatted(row.cell(columns["dice"]))), new.task.dice.count
            sides = typed.lstrip("0123456789")  # as the designer spells them: "W6", "d{1,1,2}"
            spelt = str(new.task.dice) if "+" in sides else f"{count}{sides}"
            edits[row.number, "dice"] = spelt if sides else count
        if new.task.rolls != old.task.rolls and new.task.rolls:
            first = counts_rerolls(deck.heading_at(row.number, "rolls"))
            edits[row.number, "rolls"] = new.task.rolls - first
            if "rolls" not in columns:
                widened.add(deck.header_above(row.number))
            # With one roll, `keep` could be blank.
            if "keep" in columns and not tidy(row.cell(columns["keep"])):
                edits[row.number, "keep"] = "no"
    rolled = (deck.rows[card.id] for card in deck.cards if card.task)
    return {(row, "rolls"): 1 for row in rolled if deck.header_above(row) in widened} | edits
