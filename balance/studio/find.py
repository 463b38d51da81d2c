"""The page to find a new card."""

import re
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError
from balance.results.table import CHANCE
from balance.studio.card import Query, Reply, address, readable_deck
from balance.studio.pages import html, page, work
from balance.studio.source import Source
from balance.text.language import say
from balance.text.numbers import counted

if TYPE_CHECKING:  # only the workers load the solver
    from balance.games.zocken.invent.result import InventedCard


def _link(card: "InventedCard") -> str:
    """The address of a found card's own page."""
    cells = ("goal", "dice", "rolls", "keep", "players", "chips", "text")
    return address({name: getattr(card, name) for name in cells})


def _found(source: Source, query: Query) -> Reply:
    from balance.api import invent

    odds, dice, rolls, who = (
        query.get(name, "").strip() or None for name in ("odds", "dice", "rolls", "players")
    )
    if odds and re.fullmatch(r"\d+(\s*(\.\.|[-–])\s*\d+)?", odds):
        odds += "%"
    deck, _ = readable_deck(source)
    if odds is None and deck is None:
        raise BalanceError(say("Type the odds that you want, such as 30–40%."))
    who = who or (odds and "1,2,all")  # gaps are sought in the groups that the deck has
    seed = int(query["seed"]) if re.fullmatch(r"\d{1,9}", query.get("seed", "")) else None
    found = invent(
        source.project,
        odds,
        deck,
        dice=dice,
        rolls=rolls,
        who=who,
        players=source.players,
        seed=seed,
    )
    cards = [
        {
            "card": card,
            "odds": CHANCE.text(card.odds),
            "pays": counted(card.chips, "chip", "chips") if isinstance(card.chips, int) else "",
            "address": _link(card),
        }
        for card in found.cards or found.nearest
    ]
    more = found.cards and urlencode(query | {"seed": str(found.seed + 1)})
    return {"html": html("find_cards.html", cards=cards, notes=found.notes, more=more)}


async def find(request: Request) -> Response:
    """The page to find a new card."""
    return page(request, "find.html")


async def found(request: Request) -> Response:
    """The cards that a search finds, as a part of that page."""
    return JSONResponse(await work(request, "errands", _found, dict(request.query_params)))


routes = [Route("/find", find), Route("/find/cards", found)]
