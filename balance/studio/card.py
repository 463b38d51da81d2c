"""The pages to work on a card, to roll it, and to find a new one."""

import re
from contextlib import suppress
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError, TooBigError
from balance.explain.recipes import recipes
from balance.results.table import CHANCE
from balance.studio.pages import html, page, work
from balance.studio.source import Source
from balance.text.language import say
from balance.text.numbers import counted

if TYPE_CHECKING:  # only the workers load the solver
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.games.zocken.deck.draft import Draft
    from balance.games.zocken.invent.result import InventedCard

Query = dict[str, str]
Reply = dict[str, Any]


def _draft(query: Query) -> "Draft":
    from balance.games.zocken.deck.draft import Draft

    return Draft(*(query.get(field.name, "") for field in fields(Draft)))


def _address(cells: dict[str, Any]) -> str:
    return urlencode({name: cell for name, cell in cells.items() if cell and name != "topic"})


def _deck(source: Source) -> tuple["TaskDeck | None", str]:
    """A card can be worked on while the deck cannot be read."""
    try:
        return source.task_deck, ""
    except BalanceError as error:
        return None, str(error)


def _form(source: Source, query: Query) -> Reply:
    """An address with only an id stands for the card as the deck has it now."""
    from balance.api import goals
    from balance.games.zocken.draft.steps import draft_of

    (deck, _), id = _deck(source), query.get("id", "")
    saved = draft_of(deck, id)
    draft = saved if query.keys() <= {"id", "lang"} else _draft(query)
    note = ""
    if deck and id and not saved.id:
        note = say('The deck has no card "{id}", so this is a new one.', id=id)
    elif saved.id and not saved.goal and not draft.goal:
        note = say("It has no goal: its odds are given.")
    cards = [(card.shown_name, _address({"id": card.id})) for card in deck.cards] if deck else []
    return {"fields": asdict(draft), "note": note, "cards": cards, "crib": str(goals())}


def _odds(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_odds

    found = draft_odds(_draft(query), source.run)
    headline, faults = (None, found) if isinstance(found, list) else (found, [])
    return {
        "html": html("card_odds.html", headline=headline, faulty=bool(faults)),
        "faults": [fault._asdict() for fault in faults],
        "solved": headline is not None,
    }


def _drawing(draft: "Draft") -> Reply:
    from balance.games.zocken.draft.rolling import FATES, has_pips

    dice = draft.read("dice")
    return {"fates": FATES, "palette": dice.palette, "has_pips": lambda die: has_pips(die, dice)}


def _details(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_details

    draft, (deck, fault) = _draft(query), _deck(source)
    details, row = draft_details(draft, source.run, deck)
    return {
        "html": html("card_examples.html", details=details, **_drawing(draft)),
        "price": html("card_price.html", details=details, row=row, fault=fault),
        "row": row and row.text,
    }


def _grid(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_grid

    grid = draft_grid(_draft(query), source.run)
    return {"html": html("card_grid.html", grid=grid, address=lambda d: _address(asdict(d)))}


def _roll(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_roll

    draft = _draft(query)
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
    return {"html": html("card_roll.html", table=table, **_drawing(draft)), "rolls": table.rolls}


def _link(card: "InventedCard") -> str:
    """The address of a found card's own page."""
    cells = ("goal", "dice", "rolls", "keep", "players", "chips", "text")
    return _address({name: getattr(card, name) for name in cells})


def _found(source: Source, query: Query) -> Reply:
    from balance.api import invent

    odds, dice, rolls, who = (
        query.get(name, "").strip() or None for name in ("odds", "dice", "rolls", "players")
    )
    if odds and re.fullmatch(r"\d+(\s*(\.\.|[-–])\s*\d+)?", odds):
        odds += "%"
    deck, _ = _deck(source)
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


_PARTS = {"form": _form, "odds": _odds, "details": _details, "grid": _grid, "roll": _roll}


async def card(request: Request) -> Response:
    """The card page, with its form filled in from the address."""
    topics: dict[str, list[tuple[str, str]]] = {}
    for recipe in recipes():
        topics.setdefault(recipe.topic, []).append((recipe.text, _address(asdict(recipe))))
    form = await work(request, "card", _form, dict(request.query_params))
    return page(request, "card.html", topics=topics, **form)


def _part(name: str) -> Route:
    async def answer(request: Request) -> Response:
        job, query = _PARTS[name], dict(request.query_params)
        return JSONResponse(await work(request, "card", job, query, urgent=name == "odds"))

    return Route(f"/card/{name}", answer)


async def find(request: Request) -> Response:
    """The page to find a new card."""
    return page(request, "find.html")


async def found(request: Request) -> Response:
    """The cards that a search finds, as a part of that page."""
    return JSONResponse(await work(request, "errands", _found, dict(request.query_params)))


def _warm(source: Source) -> None:
    with suppress(BalanceError):
        for part in (_odds, _details):
            part(source, {"goal": "kind >= 2", "dice": "2", "rolls": "2", "keep": "yes"})


routes = [
    Route("/card", card),
    *map(_part, _PARTS),
    Route("/find", find),
    Route("/find/cards", found),
]
warm = {"card": _warm}
