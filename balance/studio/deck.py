"""The deck's page: it follows each save, and hands out the files to take away."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError
from balance.results.finding import headline
from balance.studio.pages import Tabs, download, html, page, which_deck, work
from balance.studio.remedies import pastes
from balance.studio.source import Source
from balance.text.language import language, say_for
from balance.text.numbers import whole

if TYPE_CHECKING:  # only the workers load what reads and solves decks
    from balance.studio.overview import Overview


@dataclass(frozen=True)
class _Shown:
    version: int
    language: str
    overview: "Overview"
    changes: dict[str, str]  # of the last save that made any
    idle: bool = False  # a save since then made none


_shown: dict[tuple[str, bool], _Shown] = {}  # in the worker, by the deck's name and kind


def _known(source: Source, at: int) -> int:
    return at if at < len(source.decks) else 0


def _compared(source: Source, now: "Overview") -> _Shown:
    from balance.studio.changes import changes

    last = _shown.get((now.name, now.tasks))
    if not last or last.language != language():
        return _Shown(source.version, language(), now, {})
    if last.version == source.version:
        return last
    found = changes(last.overview, now)
    return _Shown(source.version, language(), now, found or last.changes, idle=not found)


def _partial_notice(lost: int) -> str:
    return say_for(
        lost,
        "{count} card is left out until it is mended, so the verdicts rest on a partial deck.",
        "{count} cards are left out until they are mended, so the verdicts rest on a partial deck.",
        count=whole(lost),
    )


def _kinds(source: Source) -> tuple[str, ...]:
    return tuple("tasks" if at in source.task_decks else "clues" for at in range(len(source.decks)))


def _overview(source: Source, at: int = 0) -> str:
    from balance.games.zocken.rewards.wording import MARKED
    from balance.studio.downloads import DOWNLOADS, papers
    from balance.studio.overview import overview_of

    judged = source.judged(at := _known(source, at))
    now = overview_of(judged.deck, judged.run)
    shown = _shown[now.name, now.tasks] = _compared(source, now)
    names = [each.name for each in source.decks]
    return html(
        "deck-parts.html",
        deck=now,
        shown=shown,
        at=at,
        tabs=Tabs("/", _kinds(source), at),
        pastes=partial(pastes, deck=judged.deck, config=source.config),
        version=source.version,
        log_fault=judged.fault,
        names=[
            f"{name} ({each.sheet.name})" if names.count(name) > 1 and each.sheet.name else name
            for name, each in zip(names, source.decks, strict=True)
        ],
        partial=_partial_notice(max(1, len(now.lost))) if now.faults else "",
        marks=MARKED,
        downloads={key: d for key, d in DOWNLOADS.items() if d.tasks in (None, now.tasks)},
        papers=papers(judged.run),
    )


def _games(source: Source, at: int) -> str:
    return _played(source, at, language())


@lru_cache(maxsize=4)
def _played(source: Source, at: int, lang: str) -> str:
    """Remembered, so that coming back from a card plays no games."""
    from balance.studio.games import games_of
    from balance.studio.overview import overview_of

    now = source.judged(_known(source, at))
    told = overview_of(now.deck, now.run).findings
    games = games_of(now.deck, now.run, told)
    counted = headline((*told, *games.findings))
    return html(
        "deck-games.html",
        games=games,
        headline=counted,
        partial=any(part.faults for part in now.deck.files),
        pastes=partial(pastes, deck=now.deck, config=source.config),
    )


def _file(source: Source, at: int, name: str, chosen: dict[str, str]) -> tuple[str, bytes] | None:
    from balance.studio.downloads import DOWNLOADS, run_download

    if name not in DOWNLOADS:
        return None
    return run_download(source.judged(_known(source, at)), name, chosen)


def _points_plot(source: Source, at: int) -> bytes | None:
    from balance.results.plots import drawing
    from balance.studio.overview import overview_of

    now = source.judged(_known(source, at))
    points = overview_of(now.deck, now.run).points
    with drawing():
        return points.plot().svg if points else None


async def _page(request: Request) -> Response:
    return page(request, "deck.html")


async def _parts(request: Request) -> Response:
    studio = request.app.state.studio
    try:
        studio.games = await work(request, "deck", _kinds)
    except BalanceError:
        studio.games = studio.games or ()
        raise
    return HTMLResponse(await work(request, "deck", _overview, which_deck(request)))


async def _whole_games(request: Request) -> Response:
    return HTMLResponse(await work(request, "games", _games, which_deck(request)))


async def _download(request: Request) -> Response:
    name, chosen = request.path_params["name"], dict(request.query_params)
    file = await work(request, "errands", _file, which_deck(request), name, chosen)
    if not file:
        raise HTTPException(404)
    return download(*file)


async def _plot(request: Request) -> Response:
    """A request of its own, so that the verdicts need not wait for the drawing."""
    if not (svg := await work(request, "errands", _points_plot, which_deck(request))):
        raise HTTPException(404)
    return Response(svg, media_type="image/svg+xml")


routes = [
    Route("/", _page),
    Route("/deck", _parts),
    Route("/points.svg", _plot),
    Route("/games", _whole_games),
    Route("/download/{name}", _download),
]
warm = {"deck": _overview}
