"""The cells that turn a task deck into its tuned version."""

from collections.abc import Sequence

from balance.decks.deck import TaskDeck
from balance.decks.sheet import Value, unformatted
from balance.decks.values import tidy
from balance.decks.write import Edits
from balance.zocken.card import TaskCard


def tuned_cells(deck: TaskDeck, tuned: Sequence[TaskCard]) -> Edits:
    """`tuned` holds the deck's cards in order, some with other chips, dice or rolls."""
    rows = deck.sheet.filled(across=True)
    edits: dict[tuple[int, str], Value] = {}
    for old, new in zip(deck.cards, tuned, strict=True):
        row = rows[deck.rows[old.id] - 1]
        if new.chips != old.chips and new.chips is not None:
            edits[row.number, "chips"] = new.chips
        if not (old.task and new.task):
            continue
        if new.task.dice != old.task.dice:
            typed, count = tidy(unformatted(row.cell(deck.columns["dice"]))), new.task.dice.count
            sides = typed.lstrip("0123456789")  # as the designer spells them: "W6", "d{1,1,2}"
            spelt = str(new.task.dice) if "+" in sides else f"{count}{sides}"
            edits[row.number, "dice"] = spelt if sides else count
        if new.task.rolls != old.task.rolls and new.task.rolls:
            edits[row.number, "rolls"] = new.task.rolls
            # With one roll, `keep` could be blank.
            if "keep" in deck.columns and not tidy(row.cell(deck.columns["keep"])):
                edits[row.number, "keep"] = "no"
    if "rolls" not in deck.columns and any(column == "rolls" for _, column in edits):
        return {(deck.rows[card.id], "rolls"): 1 for card in deck.cards if card.task} | edits
    return edits
