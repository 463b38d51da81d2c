"""Words the faults of a draft for its form, each beside its field."""

import re
from typing import NamedTuple

from balance.errors import TaskError
from balance.games.zocken.deck.draft import Draft

_POINTER = re.compile(r"(.*)\n    (\.\.\. )?(.*?)(?: \.\.\.)?\n    ( *)(\^+) ?(.*)", re.DOTALL)


class FieldFault(NamedTuple):
    """What is wrong with one field of the form."""

    field: str
    message: str
    start: int = 0  # of the place in the goal as it was typed
    end: int = 0


def field_fault(error: TaskError, draft: Draft) -> FieldFault:
    """The error for the form. The carets under a goal become a place in its field."""
    if not (found := _POINTER.fullmatch(str(error))):
        return FieldFault(error.field, sentence(str(error)))
    cause, cut, shown, indent, carets, fix = found.groups()
    message = sentence(f"{cause}; {fix}" if fix else cause)
    # The parser sees single spaces.
    places = [each.start() for each in re.finditer(r"\S|(?<=\S)\s", draft.goal + " ")]
    offset = " ".join(draft.goal.split()).find(shown)
    start = offset + len(indent) - len(cut or "")
    if offset < 0 or start >= len(places):
        return FieldFault(error.field, message, len(draft.goal), len(draft.goal) + 1)
    last = min(start + len(carets), len(places)) - 1
    return FieldFault(error.field, message, places[start], places[last] + 1)


def sentence(text: str) -> str:
    """A message as a full sentence."""
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?")))
