"""Splits a cell that holds the texts of all the slots of a card."""

import re

from balance.sheets.headings import plain

_BREAK = re.compile(r"\r?\n|(?:\\r)?\\n|<br ?/?>")  # also as typed
_BULLET = re.compile(r"[-*•–]\s+")
_WORD = r"(?:(?:clue|hint|hinweis|tipp) ?)?"
_PLURALS = ("clues", "hints", "hinweise", "tipps")


def lines_of(text: str) -> list[str]:
    """The lines of a cell that are not blank."""
    return [line.strip() for line in _BREAK.split(text) if line.strip()]


def listed_slots(text: str, heading: str) -> list[str]:
    """The clues in a cell, or none if it is not a list of several.

    A list is numbered from 1, has bullets, or is one clue a line under a heading such as "clues".
    """
    lines = lines_of(text)
    clues = _numbered("\n".join(lines))
    if not clues and all(map(_BULLET.match, lines)):
        clues = [_BULLET.sub("", line, count=1) for line in lines]
    elif not clues and plain(heading) in _PLURALS:
        clues = lines
    return clues if len(clues) > 1 else []


def _numbered(text: str) -> list[str]:
    """The numbers start the lines, or else the sentences."""
    for before in (r"^", r"(?:^|(?<=[.!?;|] ))"):
        marks = list(
            re.finditer(rf"(?im){before}{_WORD}[(#]?(\d{{1,3}})(?:[.):](?!\d)| [-–] )", text)
        )
        in_order = [int(mark[1]) for mark in marks] == list(range(1, len(marks) + 1))
        if len(marks) > 1 and in_order and not marks[0].start():
            ends = [mark.start() for mark in marks[1:]] + [len(text)]
            clues = (text[mark.end() : end] for mark, end in zip(marks, ends, strict=True))
            return [own for clue in clues if (own := clue.strip(" \n;|"))]
    return []
