"""What the pages share: the running studio, its workers, and templates."""

import asyncio
import mimetypes
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, Literal, TypeVar, cast
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from balance.studio.source import Source, tidily
from balance.studio.worker import Worker
from balance.text.charset import without_controls
from balance.text.language import language, say, say_for

Result = TypeVar("Result")
Lane = Literal["deck", "card", "games", "errands"]
# Each lane is a process, so typing waits for none of the others, and gets a core before them.
NICENESS: dict[Lane, int] = {"deck": 0, "card": 0, "errands": 5, "games": 15}


class Outdated(Exception):
    """Nobody waits for this answer any more."""


class Studio:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.workers = {lane: Worker(niceness) for lane, niceness in NICENESS.items()}
        self.changed = asyncio.Event()  # set at the next save, or at the end
        self.stopped = asyncio.Event()
        self.latest: dict[object, asyncio.Event] = {}  # by job: set when a newer call comes

    def saved(self) -> None:
        self.source = replace(self.source, version=self.source.version + 1)
        self.changed.set()
        self.changed = asyncio.Event()

    def stop(self) -> None:
        self.stopped.set()
        self.changed.set()


async def work(
    request: Request, lane: Lane, job: Callable[..., Result], *args: object, latest: bool = False
) -> Result:
    """`job(source, *args)` in the lane's process, for the files as they are when it ends.

    It is cancelled if the browser stops waiting, or with `latest` by a newer call of this job.
    """
    studio: Studio = request.app.state.studio
    overtaken = asyncio.Event()
    if latest:
        studio.latest.get(job, asyncio.Event()).set()
        studio.latest[job] = overtaken
    while not studio.stopped.is_set():
        source = studio.source
        answer = asyncio.create_task(studio.workers[lane].run(tidily, job, source, *args))
        saved = asyncio.create_task(studio.changed.wait())
        unwanted = [asyncio.create_task(each) for each in (overtaken.wait(), _gone(request))]
        tasks: list[asyncio.Task[Any]] = [answer, saved, *unwanted]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        if answer in done:
            return cast(Result, answer.result())
        if done != {saved}:
            break
    raise Outdated


async def _gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


@cache
def _templates() -> Environment:
    from balance.render.html import shown_columns
    from balance.views.page import level_name

    templates = Environment(
        loader=ChoiceLoader([PackageLoader("balance.studio"), PackageLoader("balance.render")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(say=say, say_for=say_for, language=language)
    templates.filters.update(
        kind=lambda block: type(block).__name__, level_name=level_name, columns=shown_columns
    )
    return templates


def html(template: str, /, **context: object) -> str:
    return without_controls(_templates().get_template(template).render(context))


def page(request: Request, template: str, /, **context: object) -> HTMLResponse:
    """A whole page, from a template that extends base.html."""
    frame = {"here": request.url.path, "version": request.app.state.studio.source.version}
    return HTMLResponse(html(template, **(frame | context)))


def download(name: str, content: bytes) -> Response:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    saved_as = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    return Response(content, media_type=kind, headers={"Content-Disposition": saved_as})
