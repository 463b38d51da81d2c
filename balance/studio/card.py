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
from balance.sheets.choices import offers_in
from balance.studio.pages import html, page, work
from balance.studio.source import Source
from balance.studio.wording import beside_buttons
from balance.text.language import N_, say

if TYPE_CHECKING:  # only the workers load the solver
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.games.zocken.deck.draft import Draft

Query = dict[str, str]
Reply = dict[str, Any]
_WORDS = (N_("yes"), N_("no"), N_("unlimited"), N_("all"))  # a deck may have them in German too


def typed_draft(query: Query) -> "Draft":
    from balance.games.zocken.deck.draft import Draft

    return Draft(*(query.get(field.name, "") for field in fields(Draft)))


def translated(cells: dict[str, Any]) -> dict[str, Any]:
    """Cells that the studio proposes, with words such as "yes" in the page's language."""
    own = dict(cells)
    for field in cells.keys() & {"rolls", "keep", "players"}:
        word, comma, rules = str(cells[field]).partition(",")
        if word in _WORDS:
            own[field] = say(word).lower() + comma + rules
    return own


def address(cells: dict[str, Any]) -> str:
    cells = translated(cells)
    return urlencode({name: cell for name, cell in cells.items() if cell and name != "topic"})


def readable_deck(source: Source, at: str = "") -> tuple["TaskDeck | None", str]:
    """The task deck at this place, or the first. A card can be worked on without one."""
    try:
        decks = {str(place): deck for place, deck in source.task_decks.items()}
    except BalanceError as error:
        return None, str(error)
    return decks.get(at or next(iter(decks), "")), ""


def _form(source: Source, query: Query) -> Reply:
    """The fields as the address and the sheet give them, and the address brought up to date."""
    from balance.games.zocken.draft.editing import KEYS, editing

    deck, fault = readable_deck(source, query.get("deck", ""))
    edit, note = editing(deck, query), ""
    if deck and edit.id and not edit.saved:
        note = say('The deck has no card "{id}", so this is a new one.', id=edit.id)
    elif edit.saved and not edit.cells["goal"]:
        note = say("It has no goal: its odds are given.")
    kept = ("deck",) if edit.id == query.get("becomes") else ("deck", "file", "becomes")
    decks = {} if fault else source.task_decks
    return {
        "state": {key: query[key] for key in kept if key in query} | edit.address,
        "fields": asdict(edit.draft),
        "keys": {field: KEYS[column] for field, column in edit.shown.items()},
        "hints": {f: edit.cells[f] for f, column in edit.shown.items() if column != f},
        "conflicts": [KEYS[column] for column in edit.conflicts],
        "note": note,
        "trouble": fault
        and html("message.html", message=beside_buttons(fault), offers=offers_in(fault)),
        "cards": [
            (f"{card.shown_name} ({each.name})" if len(decks) > 1 else card.shown_name, link)
            for at, each in decks.items()
            for card in each.cards
            for link in [address({"deck": at, "id": card.id})]
        ],
    }


def _page(source: Source, query: Query) -> Reply:
    from balance.api import goals

    return {"form": _form(source, query), "crib": str(goals())}


def _odds(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.stated import stated
    from balance.games.zocken.draft.steps import draft_odds

    draft = typed_draft(query)
    found = draft_odds(draft, source.run)
    headline, faults = (None, found) if isinstance(found, list) else (found, [])
    offer = {} if any(fault.field != "goal" for fault in draft.faults()) else stated(draft)
    offer = translated(offer)
    return {
        "html": html("card_odds.html", headline=headline, faulty=bool(faults), offer=offer),
        "faults": [fault._asdict() for fault in faults],
        "solved": headline is not None,
    }


def drawing(draft: "Draft") -> Reply:
    from balance.explain.example import has_pips
    from balance.games.zocken.draft.rolling import FATES

    dice = draft.read("dice")
    return {"fates": FATES, "palette": dice.palette, "has_pips": lambda die: has_pips(die, dice)}


def _details(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.editing import KEYS, editing
    from balance.games.zocken.draft.steps import draft_details

    deck, fault = readable_deck(source, query.get("deck", ""))
    edit = editing(deck, query)
    details, paste = draft_details(edit, source.run, deck)
    files = [
        (file.name, {"deck": str(at), "file": str(number)})
        for at, each in (source.task_decks if deck and not edit.saved else {}).items()
        for number, file in enumerate(each.files)
        if edit.home and file is not edit.home.file
    ]
    return {
        "html": html("card_examples.html", details=details, **drawing(edit.draft)),
        "price": html("card_price.html", details=details, fault=fault),
        "copies": [piece.text for piece in paste.pieces] if paste else [],  # `html` drops tabs
        "paste": html(
            "card_paste.html", details=details, paste=paste, edit=edit, keys=KEYS, files=files
        ),
    }


def _grid(source: Source, query: Query) -> Reply:
    from balance.games.zocken.draft.steps import draft_grid

    grid = draft_grid(typed_draft(query), source.run)
    return {"html": html("card_grid.html", grid=grid)}


_PARTS = {"form": _form, "odds": _odds, "details": _details, "grid": _grid}


async def card(request: Request) -> Response:
    """The card page, with its form filled in from the address."""
    topics: dict[str, list[tuple[str, str]]] = {}
    for recipe in recipes():
        topics.setdefault(recipe.topic, []).append((recipe.text, address(asdict(recipe))))
    form = await work(request, "card", _page, dict(request.query_params))
    return page(request, "card.html", topics=topics, **form)


def _part(name: str) -> Route:
    async def answer(request: Request) -> Response:
        job, query = _PARTS[name], dict(request.query_params)
        return JSONResponse(await work(request, "card", job, query, urgent=name == "odds"))

    return Route(f"/card/{name}", answer)


def _warm(source: Source) -> None:
    with suppress(BalanceError):
        for part in (_odds, _details):
            part(
                source,
                {"goal": "kind >= 2", "dice": "2", "rolls": "2", "keep": "yes", "text": "Roll."},
            )


routes = [Route("/card", card), *map(_part, _PARTS)]
warm = {"card": _warm}
