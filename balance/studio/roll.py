"""Roll it: an attempt at the card that is being worked on."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError, TooBigError
from balance.studio.card import Query, Reply, drawing, typed_draft
from balance.studio.pages import html, work
from balance.studio.source import Source
from balance.text.language import say


def _roll(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.rolling import draft_roll

    draft = typed_draft(query)
    try:
        seed, parting = (int(query.get(name) or 0) for name in ("seed", "parting"))
        moves = [int(move) for move in query.get("moves", "").split()]
    except ValueError:
        raise BalanceError(say("that choice is not open; start again")) from None
    try:
        table = draft_roll(draft, source.run, seed, moves, parting)
    except TooBigError:
        why = say(
            "This card has too many throws to work out best play, so it cannot be rolled here."
        )
        return {"html": html("message.html", message=why), "rolls": None}
    return {"html": html("card_roll.html", table=table, **drawing(draft)), "rolls": table.rolls}


async def roll(request: Request) -> Response:
    """The table after the moves so far, as a part of the card page."""
    return JSONResponse(await work(request, "card", _roll, dict(request.query_params)))


routes = [Route("/card/roll", roll)]
