"""The steps behind the studio's card page. The odds come alone, as the rest takes longer."""

from typing import TYPE_CHECKING

from balance.errors import TaskError
from balance.run import Run

if TYPE_CHECKING:
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.games.zocken.deck.draft import Draft
    from balance.games.zocken.draft.details import Details
    from balance.games.zocken.draft.editing import Editing
    from balance.games.zocken.draft.faults import FieldFault
    from balance.games.zocken.draft.odds import Grid, Headline
    from balance.games.zocken.draft.row import Paste


def draft_odds(draft: "Draft", run: Run) -> "Headline | list[FieldFault]":
    """The draft's odds, or its faults. Without a goal or dice it has neither."""
    from balance.games.zocken.draft.analysis import DraftAnalysis
    from balance.games.zocken.draft.faults import field_fault
    from balance.games.zocken.draft.odds import headline

    faults = draft.faults()
    if not faults and draft.cell("goal") and draft.cell("dice"):
        try:
            return headline(DraftAnalysis(draft, run))
        except TaskError as error:
            faults = [error]
    return [field_fault(error, draft) for error in faults]


def draft_details(
    edit: "Editing", run: Run, deck: "TaskDeck | None"
) -> "tuple[Details, Paste | None]":
    """Its warnings, examples and reward, and with a deck, what to paste there."""
    from balance.games.zocken.draft.analysis import DraftAnalysis
    from balance.games.zocken.draft.details import details
    from balance.games.zocken.draft.row import paste

    idea = DraftAnalysis(edit.draft, run, deck)
    return details(idea), paste(idea, edit) if deck else None


def draft_grid(draft: "Draft", run: Run) -> "Grid":
    """Its odds with a die or a roll more or fewer."""
    from balance.games.zocken.draft.analysis import DraftAnalysis
    from balance.games.zocken.draft.odds import grid

    return grid(DraftAnalysis(draft, run))
