"""The reader's screen: it deals clue cards, and adds each round to the log."""

import hashlib
import os
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.studio.pages import download, html, page, work
from balance.studio.source import Source
from balance.text.language import language, say

if TYPE_CHECKING:  # only the workers load what reads and fits decks
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.project.playtest import Standing


class _Named(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(pattern=r"\Ar[0-9a-z]{8,32}\Z")]


class _Played(_Named):
    card: str
    guessers: int
    clues: tuple[int, ...]
    heard: tuple[Annotated[str, msgspec.Meta(pattern=r"\A[a-z]{5}\Z")], ...]
    solved: bool
    solver: int | None = None
    stolen: bool = False


Sent = TypeVar("Sent", bound=_Named)


def _deck(source: Source) -> "ClueDeck":
    from balance.games.guessing.deck.deck import ClueDeck

    for deck in source.decks:
        if isinstance(deck, ClueDeck):
            return deck
    raise BalanceError(say("A play test needs a clue deck; start the studio with one."))


def _card(source: Source, id: str) -> dict[str, Any] | None:
    from balance.games.guessing.deck.log import log_path
    from balance.games.guessing.deck.recording import check_log
    from balance.games.guessing.fit.records import digest
    from balance.games.guessing.wording import category_name
    from balance.settings import reading_of

    deck, settings = _deck(source), source.project.settings
    check_log(log_path(settings, deck), reading_of(settings))
    if not (card := next((each for each in deck.cards if each.id == id), None)):
        return None
    return {
        "id": card.id,
        "answer": card.shown_answer,
        "category": category_name(card.category),
        "printed": settings.guessing.order == "printed",
        "slots": [
            {
                "number": slot.number,
                "kind": slot.kind,
                "text": slot.shown_text,
                "digest": digest(slot.shown_text),
            }
            for slot in card.printed
        ],
    }


def _record(source: Source, sent: _Played) -> None:
    from balance.games.guessing.deck.log import log_path
    from balance.games.guessing.deck.recording import add_round
    from balance.games.guessing.fit.records import Round
    from balance.project.playtest import check_round
    from balance.settings import reading_of

    fields, deck = msgspec.structs.asdict(sent), _deck(source)
    id, played = fields.pop("id"), Round(**fields)
    settings = source.project.settings
    check_round(played, deck, settings.guessing)
    add_round(log_path(settings, deck), played, id, reading_of(settings), deck.sheet.separator)


def _take_back(source: Source, sent: _Named) -> None:
    from balance.games.guessing.deck.log import log_path
    from balance.games.guessing.deck.recording import remove_round
    from balance.settings import reading_of

    project = source.project
    remove_round(log_path(project.settings, _deck(source)), sent.id, reading_of(project.settings))


def _standing(source: Source) -> "Standing":
    from balance.games.guessing.deck.log import log_path, unstarted
    from balance.sheets.read.text import read_bytes

    path = log_path(source.project.settings, _deck(source))
    return _fitted(source, b"" if unstarted(path) else read_bytes(path), language())


@lru_cache(maxsize=1)
def _fitted(source: Source, log: bytes, lang: str) -> "Standing":
    from balance.project.playtest import standing

    return standing(_deck(source), source.run, source.project.sheet)


def _verdicts(source: Source) -> dict[str, Any]:
    from balance.games.guessing.analysis import WatchedClues
    from balance.games.guessing.deck.log import log_path
    from balance.project.playtest import Standing, by_need
    from balance.studio.overview import clue_overview

    deck, fault = _deck(source), ""
    try:
        now = _standing(source)
    except BalanceError as error:  # a faulty row need not stop the table
        now, fault = Standing(deck), str(error)
    analysis = WatchedClues(now.deck, source.run)
    order = by_need(analysis, now.rounds)
    overview, log = clue_overview(analysis), log_path(source.project.settings, deck)
    lines = {line.id: line for line in overview.lines}
    shown = html(
        "reader-verdicts.html",
        now=now,
        fault=fault,
        log=log,
        findings=[each for each in overview.findings if each.card],
        lines=[lines[id] for id in order],
        played=Counter(each.card for each in now.rounds),
    )
    return {
        "order": order,
        "html": shown,
        "note": html("reader-note.html", count=len(now.rounds), log=log),
        "log": hashlib.sha256(os.fsencode(os.path.realpath(log))).hexdigest()[:16],
    }


def _file(source: Source, at: int) -> tuple[str, bytes] | None:
    return next(iter(_standing(source).files[at:]), None)


async def _page(request: Request) -> Response:
    guessers = request.app.state.studio.source.players - 1
    return page(request, "reader.html", guessers=guessers, most=max(TABLE_SIZES) - 1)


async def _deal(request: Request) -> Response:
    return JSONResponse(await work(request, "card", _card, request.query_params.get("id", "")))


async def _refresh(request: Request) -> Response:
    return JSONResponse(await work(request, "errands", _verdicts))


async def _download(request: Request) -> Response:
    if not (file := await work(request, "errands", _file, request.path_params["at"])):
        raise HTTPException(404)
    return download(*file)


async def _sent(request: Request, kind: type[Sent]) -> Sent:
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeError):
        raise BalanceError(say("This is not a round; reload the page.")) from None


async def _round(request: Request) -> Response:
    """One lane takes the rounds of all tabs in turn, and goes on if a tab is closed."""
    studio = request.app.state.studio
    if request.method == "POST":
        await studio.do("card", _record, await _sent(request, _Played))
    else:
        await studio.do("card", _take_back, await _sent(request, _Named))
    return JSONResponse(True)


routes = [
    Route("/reader", _page),
    Route("/reader/card", _deal),
    Route("/reader/verdicts", _refresh),
    Route("/reader/fitted/{at:int}", _download),
    Route("/reader/round", _round, methods=["POST", "DELETE"]),
]
