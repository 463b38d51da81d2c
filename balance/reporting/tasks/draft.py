"""A deck is a draft while an unread column looks like one that changes the odds."""

import math
from dataclasses import replace

from balance.decks.columns import TASK_DEFAULTS
from balance.decks.deck import Deck
from balance.decks.header import flag
from balance.language import say
from balance.reporting.numbers import listed
from balance.reporting.page import Finding
from balance.reporting.table import TEXT, Column, Table


def unread_columns(deck: Deck) -> list[Finding]:
    """Every other finding may follow from these, so they come before all."""
    return [
        Finding(
            "alarm",
            say(
                'The column "{heading}" is not read, but looks like {field}. If it is, the odds '
                "may be wrong: add {flag}",
                heading=heading,
                field=field,
                flag=flag(field, heading),
            ),
            say(
                "(If it is not, add {flag} to say so.) Until then {field} is taken to be {value}, "
                "and the players' files are marked as drafts.",
                flag=flag(field, ""),
                field=field,
                value=TASK_DEFAULTS[field],
            ),
            deck=part.name,
            weight=math.inf,
        )
        for part in deck.files
        for field, heading in part.unread.items()
    ]


def draft_notice(deck: Deck) -> tuple[str, ...]:
    headings = dict.fromkeys(f'"{text}"' for part in deck.files for text in part.unread.values())
    if not headings:
        return ()
    notice = say(
        "Draft, not for publication: these odds may be wrong, as {headings} in the deck was not "
        "read.",
        headings=listed(list(headings)),
    )
    return (notice,)


def draft_title(title: str) -> str:
    return say("DRAFT: {title}", title=title)


def marked_as_draft(table: Table, deck: Deck) -> Table:
    """A CSV file has no title, so each row says it too."""
    if not (notice := draft_notice(deck)):
        return table
    return replace(
        table,
        title=draft_title(table.title),
        columns=(*table.columns, Column("draft", None, TEXT, lambda _: notice[0])),
        rows=tuple((*row, *notice) for row in table.rows),
    )
