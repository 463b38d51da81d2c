"""The cells that turn a task deck into its tuned version."""

from collections.abc import Sequence

from balance.decks.columns import counts_rerolls
from balance.decks.deck import TaskDeck
from balance.decks.sheet import Value, unformatted
from balance.decks.values import tidy
from balance.decks.write import Edits, columns_at, header_of
from balance.zocken.card import TaskCard


def tuned_cells(deck: TaskDeck, tuned: Sequence[TaskCard]) -> Edits:
    """`tuned` holds cards with other chips, dice or rolls; those of other files are passed over."""
    rows = deck.sheet.filled(across=True)
    edits: dict[tuple[int, str], Value] = {}
    versions = {card.id: card for card in tuned}
    widened = set()  # the header of each table that gets a rolls column
    for old in deck.cards:
        new, row = versions.get(old.id, old), rows[deck.rows[old.id] - 1]
        columns = columns_at(deck, row.number)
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
            header = rows[header_of(deck, row.number) - 1]
            first = "rolls" in columns and counts_rerolls(header.cell(columns["rolls"]))
            edits[row.number, "rolls"] = new.task.rolls - first
            if "rolls" not in columns:
                widened.add(header_of(deck, row.number))
            # With one roll, `keep` could be blank.
            if "keep" in columns and not tidy(row.cell(columns["keep"])):
                edits[row.number, "keep"] = "no"
    rolled = (deck.rows[card.id] for card in deck.cards if card.task)
    return {(row, "rolls"): 1 for row in rolled if header_of(deck, row) in widened} | edits
