"""The dice, rolls and keeping that a draft's text states and its fields lack."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from balance.games.zocken.card import Rolling, TaskCard
from balance.games.zocken.card_text import wrong_words
from balance.games.zocken.deck.draft import Draft
from balance.sheets.cells import parses

_MOST_WORDED = 12  # larger numbers are written in digits
_MORE_DICE = r"(?i)[dw]\d+ ?(\+|plus|(and|und) \w+ (\w+ )?(dic?e|würfel))"


def stated(draft: Draft) -> dict[str, str]:
    """For each field that is blank or contradicted, the one value that the text allows."""
    numbers = [*map(str, range(1, _MOST_WORDED + 1)), *re.findall(r"\b\d\d\b", draft.text)[:5]]
    own = re.fullmatch(r"\d*([dw]\d+)?", draft.cell("dice"), re.IGNORECASE)
    dice = re.findall(r"\b\d+[dw]\d+\b", draft.text, re.IGNORECASE)
    if len(dice) > 1 or re.search(_MORE_DICE, draft.text):
        dice = []  # of several kinds, the text's phrases know only the first
    elif not dice and own and (own[1] or not re.search("-sided|seitig", draft.text)):
        dice = [number + (own[1] or "") for number in numbers]
    rules = draft.cell("keep").partition(",")
    candidates = {
        "dice": dice,
        "rolls": [*numbers, "unlimited"],
        "keep": [keep + "".join(rules[1:]) for keep in ("no", "yes")],
    }
    found = {}
    for field, cells in candidates.items():
        own_cell = draft.cell(field) or "99d2"  # blank dice fit no text that speaks of dice
        if draft.text and not _allowed(draft, field, [own_cell]):
            allowed = _allowed(draft, field, dict.fromkeys(cells))
            if len(allowed) == 1:
                found[field] = allowed[0]
    return found


def _allowed(draft: Draft, field: str, cells: Iterable[str]) -> list[str]:
    """Those cells that can be read, and that the text does not contradict."""

    def read(cell: str) -> Any:
        return replace(draft, **{field: cell}).read(field)

    def fits(cell: str) -> bool:
        if field == "dice":
            rolling = Rolling(dice=read(cell))
        elif field == "rolls":
            rolling = Rolling(rolls=read(cell) or "unlimited")
        else:
            rolling = Rolling(None, None, *read(cell))
        card = TaskCard("", "", draft.text, players, printed=rolling)
        return all(wrong != field for wrong, _, _ in wrong_words(card, "text"))

    players = draft.read("players")
    return [cell for cell in cells if cell and parses(read, cell) and fits(cell)]
