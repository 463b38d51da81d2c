"""The page to find a new card."""

import re
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError
from balance.results.table import CHANCE
from balance.studio.card import Query, Reply, address
from balance.studio.pages import html, page, work
from balance.studio.source import Source
from balance.text.language import say
from balance.text.numbers import counted, percent

if TYPE_CHECKING:  # only the workers load the solver
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.games.zocken.invent.result import InventedCard


def _link(card: "InventedCard", deck: str) -> str:
    """The address of a found card's own page."""
    cells = ("goal", "dice", "rolls", "keep", "players", "chips", "text")
    return address({name: getattr(card, name) for name in cells} | {"deck": deck})


def read_odds(typed: str) -> tuple[str, str]:
    """The odds as `invent` takes them, and how they were read. The field is in percent."""
    from balance.games.zocken.idea.target import wanted_odds

    is_ratio = re.search(r"(/|in) ?\d+$", typed)
    odds = typed if is_ratio or typed.endswith("%") else f"{typed}%"
    try:
        low, high = wanted_odds(odds)
    except BalanceError:
        raise BalanceError(
            say(
                "Cannot read “{text}” as odds. Type a percentage from 0 to 100, such as 12.5, or "
                "a range from low to high, such as 30–40.",
                text=typed,
            )
        ) from None
    reading = say("Looking for odds from {low} to {high}.", low=percent(low), high=percent(high))
    if odds != typed and low < 0.01 and high < 0.012:  # it may have been meant as a share of 1
        reading += " " + say("Plain numbers are read as percentages: for one in two, type 50.")
    return odds, reading


def _decks(source: Source) -> dict[str, "TaskDeck"]:
    try:
        return {str(at): deck for at, deck in source.task_decks.items()}
    except BalanceError:
        return {}  # cards can be found without a deck


def _deck_names(source: Source) -> dict[str, str]:
    return {at: deck.name for at, deck in _decks(source).items()}


def _found(source: Source, query: Query) -> Reply:
    from balance.api import invent

    odds, dice, rolls, who = (
        query.get(name, "").strip() or None for name in ("odds", "dice", "rolls", "players")
    )
    odds, reading = read_odds(odds) if odds else (None, "")
    decks = _decks(source)
    at = query["deck"] if query.get("deck") in decks else next(iter(decks), "")
    deck = decks.get(at)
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
            "address": _link(card, at if len(decks) > 1 else ""),
        }
        for card in found.cards or found.nearest
    ]
    more = found.cards and urlencode(query | {"seed": str(found.seed + 1)})
    shown = html("find_cards.html", reading=reading, cards=cards, notes=found.notes, more=more)
    return {"html": shown}


async def find(request: Request) -> Response:
    """The page to find a new card."""
    return page(request, "find.html", decks=await work(request, "card", _deck_names))


async def found(request: Request) -> Response:
    """The cards that a search finds, as a part of that page."""
    return JSONResponse(await work(request, "errands", _found, dict(request.query_params)))


routes = [Route("/find", find), Route("/find/cards", found)]
