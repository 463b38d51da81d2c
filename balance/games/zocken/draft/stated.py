"""The dice, rolls, keeping and players that a draft's text states and its fields lack."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from balance.games.zocken.card import Rolling, TaskCard
from balance.games.zocken.card_text import STAY_KEPT, wrong_words
from balance.games.zocken.deck.draft import Draft
from balance.goals.hints import is_colour
from balance.sheets.cells import parses

_MOST_WORDED = 12  # larger numbers are written in digits
_MORE_DICE = r"(?i)[dw]\d+ ?(\+|plus|(and|und) \w+ (\w+ )?(dic?e|würfel))"
# A "!" that ends a sentence makes no die explode.
_TERM = r"\b\d+[dDwW](?:\d+\b|\{[^{}]+\})(?:!(?=[.,]| [a-z+]))?"
_NAMED = rf"{_TERM} (?!(?:once|twice|up|exactly|as|until|round|and|und|bis|\w+mal)\b)[^\W\d]+"


def stated(draft: Draft) -> dict[str, str]:
    """For each field that is blank or contradicted, the one value that the text allows."""
    numbers = [*map(str, range(1, _MOST_WORDED + 1)), *re.findall(r"\b\d\d\b", draft.text)[:5]]
    rules = "".join(draft.cell("keep").partition(",")[1:])
    kept = "lock" if re.search(STAY_KEPT, draft.text.lower()) else "yes"
    candidates = {
        "dice": _dice(draft, numbers),
        "rolls": [*numbers, "unlimited"],
        "keep": ["no" + rules, kept + rules],
        "players": ["1", "2", "all"],
    }
    found = {}
    for field, cells in candidates.items():
        own_cell = draft.cell(field) or "99d2"  # blank dice fit no text that speaks of dice
        if draft.text and not _allowed(draft, field, [own_cell]):
            allowed = _allowed(draft, field, dict.fromkeys(cells))
            if len(allowed) == 1:
                found[field] = allowed[0]
    loose = kept == "lock" and draft.read("keep")[0] == "yes"  # the checks take both for keeping
    if loose and _allowed(draft, "keep", [kept + rules]):
        found["keep"] = kept + rules
    return found


def _dice(draft: Draft, numbers: list[str]) -> list[str]:
    """The dice that the text may mean. Of several kinds, its phrases know only the first."""
    text = draft.text
    colour = "|".join(filter(is_colour, set(re.findall(r"\w+", text)))) or "(?!)"
    term = rf"{_TERM}(?: (?:{colour})\b)?"
    pool = rf"{_NAMED}(?: \+ {_NAMED})+|{term}(?: \+ {term})*"
    whole = set(re.findall(pool, text))
    rest = re.sub(pool, "d6", text)
    shapes = re.findall(r"(?i)\b([dw]\d+)s?\b", text)
    if len(whole) + len(set(shapes)) > 1 or re.search(_MORE_DICE, rest):
        return []
    if whole or shapes:
        return [*whole] or [number + shapes[0] for number in numbers]
    own = re.fullmatch(r"\d*([dw]\d+)?", draft.cell("dice"), re.IGNORECASE)
    if own and (own[1] or not re.search("-sided|seitig", text)):
        return [number + (own[1] or "") for number in numbers]
    return []


def _allowed(draft: Draft, field: str, cells: Iterable[str]) -> list[str]:
    """Those cells that can be read, and that the text does not contradict."""

    def read(cell: str) -> Any:
        return replace(draft, **{field: cell}).read(field)

    def fits(cell: str) -> bool:
        if field == "dice":
            rolling = Rolling(dice=read(cell))
        elif field == "rolls":
            rolling = Rolling(rolls=read(cell) or "unlimited")
        elif field == "keep":
            rolling = Rolling(None, None, *read(cell))
        else:
            rolling = Rolling()
        players = read(cell) if field == "players" else draft.read("players")
        card = TaskCard("", "", draft.text, players, printed=rolling)
        return all(wrong != field for wrong, _, _ in wrong_words(card, "text"))

    return [cell for cell in cells if cell and parses(read, cell) and fits(cell)]
