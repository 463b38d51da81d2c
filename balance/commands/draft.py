"""The steps behind the studio's card page. The odds come alone, as the rest takes longer."""

from collections.abc import Sequence
from typing import NamedTuple

from balance.analysis.draft import Draft, DraftAnalysis, row_of
from balance.decks.deck import TaskDeck
from balance.decks.write.clipboard import as_pasted
from balance.errors import TaskError
from balance.explain.rolling import play
from balance.odds.task import seats_for
from balance.run import Run
from balance.views.tasks import draft as view


class Row(NamedTuple):
    """To paste into the deck."""

    text: str
    warning: str = ""


def draft_of(deck: TaskDeck | None, id: str) -> Draft:
    """Empty if the deck has no such card."""
    return row_of(deck, id).draft if deck else Draft()


def draft_odds(draft: Draft, run: Run) -> view.Headline | list[view.FieldFault]:
    """Without a goal or dice there is no headline yet, and that is no fault."""
    faults = draft.faults()
    if not faults and draft.cell("goal") and draft.cell("dice"):
        try:
            return view.headline(DraftAnalysis(draft, run))
        except TaskError as error:
            faults = [error]
    return [view.field_fault(error, draft) for error in faults]


def draft_details(draft: Draft, run: Run, deck: TaskDeck | None) -> tuple[view.Details, Row | None]:
    idea = DraftAnalysis(draft, run, deck)
    if deck is None:
        return view.details(idea), None
    cells, lacking = idea.cells(row_of(deck, draft.id))
    return view.details(idea), Row(
        as_pasted(cells), view.lacking_columns(lacking) if lacking else ""
    )


def draft_grid(draft: Draft, run: Run) -> view.Grid:
    return view.grid(DraftAnalysis(draft, run))


def draft_roll(
    draft: Draft, run: Run, seed: int, moves: Sequence[int], parting: int = 0
) -> view.Rolling:
    task, seats = draft.task(), seats_for(draft.read("players"), run.players)
    task.check_seats(seats)
    return view.rolling(task, seats, play(task, seats, seed, moves), parting)
