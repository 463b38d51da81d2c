"""The reader's screen: it deals clue cards, and adds each round to the log."""

import hashlib
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.studio.pages import MAX_REQUEST, Result, Studio, download, html, page, work
from balance.studio.source import Source
from balance.text.language import say

if TYPE_CHECKING:  # only the workers load what reads and fits decks
    from balance.games.guessing.deck.deck import ClueDeck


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


def _place(source: Source) -> int:
    from balance.games.guessing.deck.deck import ClueDeck

    for at, deck in enumerate(source.decks):
        if isinstance(deck, ClueDeck):
            return at
    raise BalanceError(say("A play test needs a clue deck; start the studio with one."))


def _deck(source: Source) -> "ClueDeck":
    """As it is written, so that dealing and recording never wait for a fit."""
    return cast("ClueDeck", source.decks[_place(source)])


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


def _add_file(source: Source, name: str, content: bytes) -> str:
    from balance.studio.quiz_files import add_file

    lines = add_file(name, content, _deck(source), source.project.settings)
    return html("reader-added.html", lines=lines)


def _verdicts(source: Source) -> dict[str, Any]:
    from balance.games.guessing.analysis import WatchedClues
    from balance.games.guessing.deck.log import log_path
    from balance.games.guessing.wording import record_text
    from balance.project.playtest import by_need
    from balance.studio.overview import clue_overview

    now = source.judged(_place(source))
    deck = cast("ClueDeck", now.deck)
    analysis = WatchedClues(deck, now.run)
    order = by_need(analysis, deck.rounds)
    overview, log = clue_overview(analysis), log_path(source.project.settings, deck)
    lines = {line.id: line for line in overview.lines}
    of_log = {each.kind for each in deck.log_warnings}
    shown = html(
        "reader-verdicts.html",
        deck=deck,
        fault=now.fault,
        log=log,
        headline=overview.headline,
        findings=[each for each in overview.findings if each.card or each.kind in of_log],
        plans=[each for each in overview.findings if each.kind == "testing_plan"],
        lines=[lines[id] for id in order],
        records={card.id: record_text(card.record) for card in deck.cards if card.record},
        exports=[part.path for part in deck.files if any(card.record for card in part.cards)],
    )
    return {
        "order": order,
        "html": shown,
        "log": hashlib.sha256(os.fsencode(os.path.realpath(log))).hexdigest()[:16],
    }


def _file(source: Source, at: int) -> tuple[str, bytes] | None:
    from balance.project.playtest import fitted_files

    return next(iter(fitted_files(_deck(source), source.run, source.project.sheet)[at:]), None)


def _quiz(source: Source) -> tuple[str, bytes]:
    from balance.studio.downloads import run_download

    return run_download(source.judged(_place(source)), "quiz")


async def _page(request: Request) -> Response:
    guessers = request.app.state.studio.source.players - 1
    return page(
        request, "reader.html", guessers=guessers, most=max(TABLE_SIZES) - 1, largest=MAX_REQUEST
    )


async def _deal(request: Request) -> Response:
    return JSONResponse(await work(request, "card", _card, request.query_params.get("id", "")))


async def _refresh(request: Request) -> Response:
    return JSONResponse(await work(request, "errands", _verdicts))


async def _download(request: Request) -> Response:
    if not (file := await work(request, "errands", _file, request.path_params["at"])):
        raise HTTPException(404)
    return download(*file)


async def _download_quiz(request: Request) -> Response:
    return download(*await work(request, "errands", _quiz))


async def _sent(request: Request, kind: type[Sent]) -> Sent:
    try:
        return msgspec.json.decode(await request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeError):
        raise BalanceError(say("This is not a round; reload the page.")) from None


async def _write(request: Request, job: Callable[..., Result], *args: object) -> Result:
    """One lane writes for all tabs in turn. Neither a closed tab nor a save interrupts it."""
    studio: Studio = request.app.state.studio
    return await studio.workers["card"].run(job, studio.source, *args)


async def _round(request: Request) -> Response:
    if request.method == "POST":
        await _write(request, _record, await _sent(request, _Played))
    else:
        await _write(request, _take_back, await _sent(request, _Named))
    return JSONResponse(True)


async def _quiz_file(request: Request) -> Response:
    name = request.query_params.get("name", "")
    return HTMLResponse(await _write(request, _add_file, name, await request.body()))


routes = [
    Route("/reader", _page),
    Route("/reader/card", _deal),
    Route("/reader/verdicts", _refresh),
    Route("/reader/fitted/{at:int}", _download),
    Route("/reader/quiz", _download_quiz),
    Route("/reader/file", _quiz_file, methods=["POST"]),
    Route("/reader/round", _round, methods=["POST", "DELETE"]),
]
