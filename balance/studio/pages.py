"""What the pages share: the running studio, its workers, and templates."""

import asyncio
import mimetypes
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, TypeVar, cast
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from balance.results.finding import level_name
from balance.sheets.choices import offers_in
from balance.studio.source import Source, tidily
from balance.studio.wording import beside_buttons
from balance.studio.worker import Worker
from balance.text.charset import without_controls
from balance.text.language import language, say, say_for

MAX_REQUEST = 1_000_000  # bytes; a round takes a few hundred
Result = TypeVar("Result")
Lane = Literal["deck", "card", "games", "errands", "tune", "rules"]
# Each lane is a process, so typing waits for none of the others, and gets a core before them.
NICENESS: dict[Lane, int] = {"deck": 0, "card": 0, "errands": 2, "games": 5, "tune": 5, "rules": 5}


@dataclass(frozen=True)
class Tabs:
    """What the navigation needs to know."""

    here: str
    games: tuple[str, ...]  # "tasks" or "clues", for each deck
    deck: int  # the one in view, which the other pages then work on


class Outdated(Exception):
    """Nobody waits for this answer any more."""


class Studio:
    """What a running server keeps: the latest save, and a worker for each lane."""

    def __init__(self, source: Source) -> None:
        self.source = self.started = source
        self.chosen: tuple[str, ...] = ()  # settings that were chosen on a page
        self.games: tuple[str, ...] | None = None  # of the decks, once their page has tried them
        self.workers = {lane: Worker(niceness) for lane, niceness in NICENESS.items()}
        self.changed = asyncio.Event()  # set at the next save, or at the end
        self.stopped = asyncio.Event()
        self.urgent = {lane: asyncio.Event() for lane in NICENESS}  # set by the next such job

    def saved(self) -> None:
        """Counts a save, and wakes all that wait for one."""
        self.source = replace(self.source, version=self.source.version + 1)
        self.changed.set()
        self.changed = asyncio.Event()

    def stop(self) -> None:
        """Ends all waiting, so that the server can close."""
        self.stopped.set()
        self.changed.set()

    async def do(
        self, lane: Lane, job: Callable[..., Result], *args: object, urgent: bool = False
    ) -> Result:
        """`job(source, *args)` in the lane's process, begun again after each save.

        Others in the lane make way for an `urgent` job, and begin again after it.
        """
        if urgent:
            self.urgent[lane].set()
            self.urgent[lane] = asyncio.Event()
        while not self.stopped.is_set():
            events = [self.changed] if urgent else [self.changed, self.urgent[lane]]
            answer = self.workers[lane].run(tidily, job, self.source, *args)
            with suppress(Outdated):
                return cast(Result, await _unless(answer, *(event.wait() for event in events)))
        raise Outdated


async def work(
    request: Request, lane: Lane, job: Callable[..., Result], *args: object, urgent: bool = False
) -> Result:
    """As `Studio.do`, but cancelled if the browser stops waiting."""
    studio: Studio = request.app.state.studio
    return await _unless(studio.do(lane, job, *args, urgent=urgent), _gone(request))


async def _unless(wanted: Coroutine[Any, Any, Result], *ends: Coroutine[Any, Any, Any]) -> Result:
    answer = asyncio.create_task(wanted)
    tasks = [answer, *map(asyncio.create_task, ends)]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    if answer not in done:
        done.pop().result()  # raises if the request proved too large
        raise Outdated
    return answer.result()


async def _gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


@cache
def _templates() -> Environment:
    from balance.render.html import shown_columns

    templates = Environment(
        loader=ChoiceLoader([PackageLoader("balance.studio"), PackageLoader("balance.render")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(say=say, say_for=say_for, language=language, offers_in=offers_in)
    templates.filters.update(
        kind=lambda block: type(block).__name__, level_name=level_name, columns=shown_columns
    )
    templates.filters["beside_buttons"] = beside_buttons
    return templates


def html(template: str, /, **context: object) -> str:
    """Fills in a template, in the current language."""
    return without_controls(_templates().get_template(template).render(context))


def page(request: Request, template: str, /, **context: object) -> HTMLResponse:
    """A whole page, from a template that extends base.html."""
    studio: Studio = request.app.state.studio
    here = request.url.path
    unread = () if here == "/" else ("tasks", "clues")  # the deck's page adds its tabs later
    tabs = Tabs(here, unread if studio.games is None else studio.games, which_deck(request))
    frame = {"here": here, "tabs": tabs, "version": studio.source.version}
    return HTMLResponse(html(template, **(frame | context)))


def which_deck(request: Request) -> int:
    """The place among the decks that the address gives as `deck=`."""
    asked = request.query_params.get("deck", "")
    return int(asked) if asked.isdecimal() and len(asked) < 4 else 0


def download(name: str, content: bytes) -> Response:
    """A file that the browser saves under this name."""
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    saved_as = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(content, media_type=kind, headers={"Content-Disposition": saved_as})
