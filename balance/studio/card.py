"""The page to work on a card."""

from contextlib import suppress
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError
from balance.explain.recipes import recipes
from balance.studio.pages import html, page, work
from balance.studio.source import Source
from balance.text.language import say

if TYPE_CHECKING:  # only the workers load the solver
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.games.zocken.deck.draft import Draft

Query = dict[str, str]
Reply = dict[str, Any]


def typed_draft(query: Query) -> "Draft":
    from balance.games.zocken.deck.draft import Draft

    return Draft(*(query.get(field.name, "") for field in fields(Draft)))


def address(cells: dict[str, Any]) -> str:
    return urlencode({name: cell for name, cell in cells.items() if cell and name != "topic"})


def readable_deck(source: Source) -> tuple["TaskDeck | None", str]:
    """A card can be worked on while the deck cannot be read."""
    try:
        return source.task_deck, ""
    except BalanceError as error:
        return None, str(error)


def _form(source: Source, query: Query) -> Reply:
    """An address with only an id stands for the card as the deck has it now."""
    from balance.api import goals
    from balance.games.zocken.draft.steps import draft_of

    (deck, _), id = readable_deck(source), query.get("id", "")
    saved = draft_of(deck, id)
    draft = saved if query.keys() <= {"id", "lang"} else typed_draft(query)
    note = ""
    if deck and id and not saved.id:
        note = say('The deck has no card "{id}", so this is a new one.', id=id)
    elif saved.id and not saved.goal and not draft.goal:
        note = say("It has no goal: its odds are given.")
    cards = [(card.shown_name, address({"id": card.id})) for card in deck.cards] if deck else []
    return {"fields": asdict(draft), "note": note, "cards": cards, "crib": str(goals())}


def _odds(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_odds

    found = draft_odds(typed_draft(query), source.run)
    headline, faults = (None, found) if isinstance(found, list) else (found, [])
    return {
        "html": html("card_odds.html", headline=headline, faulty=bool(faults)),
        "faults": [fault._asdict() for fault in faults],
        "solved": headline is not None,
    }


def drawing(draft: "Draft") -> Reply:
    from balance.games.zocken.draft.rolling import FATES, has_pips

    dice = draft.read("dice")
    return {"fates": FATES, "palette": dice.palette, "has_pips": lambda die: has_pips(die, dice)}


def _details(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_details

    draft, (deck, fault) = typed_draft(query), readable_deck(source)
    details, row = draft_details(draft, source.run, deck)
    return {
        "html": html("card_examples.html", details=details, **drawing(draft)),
        "price": html("card_price.html", details=details, row=row, fault=fault),
        "row": row and row.text,
    }


def _grid(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_grid

    grid = draft_grid(typed_draft(query), source.run)
    return {"html": html("card_grid.html", grid=grid, address=lambda d: address(asdict(d)))}


_PARTS = {"form": _form, "odds": _odds, "details": _details, "grid": _grid}


async def card(request: Request) -> Response:
    """The card page, with its form filled in from the address."""
    topics: dict[str, list[tuple[str, str]]] = {}
    for recipe in recipes():
        topics.setdefault(recipe.topic, []).append((recipe.text, address(asdict(recipe))))
    form = await work(request, "card", _form, dict(request.query_params))
    return page(request, "card.html", topics=topics, **form)


def _part(name: str) -> Route:
    async def answer(request: Request) -> Response:
        job, query = _PARTS[name], dict(request.query_params)
        return JSONResponse(await work(request, "card", job, query, urgent=name == "odds"))

    return Route(f"/card/{name}", answer)


def _warm(source: Source) -> None:
    with suppress(BalanceError):
        for part in (_odds, _details):
            part(source, {"goal": "kind >= 2", "dice": "2", "rolls": "2", "keep": "yes"})


routes = [Route("/card", card), *map(_part, _PARTS)]
warm = {"card": _warm}
