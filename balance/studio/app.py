"""`studio`: the server, from its port to Ctrl-C."""

import asyncio
import errno
import logging
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from importlib import resources
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from balance import defaults
from balance.errors import BalanceError
from balance.project.project import Project
from balance.sheets.choices import Undecided
from balance.studio import builder, card, choosing, deck, find, reader, roll, rules, tune
from balance.studio.guard import HOST, Guard
from balance.studio.pages import MAX_REQUEST, Outdated, Studio, html, page
from balance.studio.saves import Watch
from balance.studio.source import Source
from balance.text.language import language, say

PAGES = (deck, card)
_KINDS = {".css": "text/css", ".js": "text/javascript"}


def serve(
    project: Project,
    paths: Sequence[str | os.PathLike[str]] = (),
    *,
    port: int = 0,
    browser: bool = True,
    players: int = defaults.PLAYERS,
    seed: int | None = None,
    show: Callable[[str], None],
    tell: Callable[[str], None],
) -> None:
    """Serve until Ctrl-C. `show` gets the address, and `tell` what else there is to say."""
    project.plan(players, seed=seed)
    decks = tuple(map(Path, paths))
    # A mistyped name is told at once. Faults within a file are the page's to show.
    for path in (*decks, *map(Path, project.settings.decks.expansions)):
        if not os.path.isfile(path):
            project.decks([path])
    source = Source(decks, project.config, project.overrides, project.sheet, players, seed)
    with _listening(port) as listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        address = f"http://{HOST}:{port}/?token={token}"
        watch = Watch(source)
        show(address + "\n")
        tell(say("The studio is open at this address. Keep this window open; Ctrl-C stops it."))
        if browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            asyncio.run(_run(Studio(source), watch, listener, token))


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = say(
                "port {port} is taken, perhaps by another studio; leave out --port to get a "
                "free one",
                port=port,
            )
        else:
            message = say(
                "port {port} cannot be used; leave out --port to get a free one", port=port
            )
        raise BalanceError(message) from None
    # asyncio sets this only on its own sockets; without it, small answers wait for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, studio: Studio) -> None:
        super().__init__(config)
        self.studio, self.loop = studio, asyncio.get_running_loop()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Open pages never hang up by themselves, and uvicorn would wait for them."""
        self.should_exit = True
        self.loop.call_soon_threadsafe(self.studio.stop)


async def _run(studio: Studio, watch: Watch, listener: socket.socket, token: str) -> None:
    async def follow() -> None:
        async for _ in watch.saves(studio.stopped):
            studio.saved()

    config = uvicorn.Config(
        Guard(_application(studio, watch), token, listener.getsockname()[1], language()),
        lifespan="off",
        http="h11",  # it limits the size of addresses and headers
        ws="none",
        log_config=None,
        log_level=logging.ERROR,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    warming = [
        asyncio.create_task(studio.do(lane, job))
        for module in PAGES
        for lane, job in module.warm.items()
    ]
    following = asyncio.create_task(follow())
    try:
        await _Server(config, studio).serve([listener])
    finally:
        studio.stop()
        for task in warming:
            task.cancel()
        await asyncio.gather(*warming, return_exceptions=True)
        await asyncio.gather(*(worker.close() for worker in studio.workers.values()))
        await following


def _application(studio: Studio, watch: Watch) -> Starlette:
    app = Starlette(
        routes=[
            *(route for module in PAGES for route in module.routes),
            *builder.routes,
            *roll.routes,
            *find.routes,
            *tune.routes,
            *rules.routes,
            *reader.routes,
            *choosing.routes,
            Route("/events", _events),
            *_static_routes(),
        ],
        exception_handlers={
            Outdated: _no_answer,
            BalanceError: _message,
            HTTPException: _message,
            Exception: _message,
        },
        max_body_size=MAX_REQUEST,
    )
    app.state.studio, app.state.watch = studio, watch
    return app


def _static_routes() -> list[Route]:
    """One route for each script and style of the package: no request ever names a path."""
    own = (resources.files("balance.studio") / "static").iterdir()
    files = [resources.files("balance.render") / "templates" / "page.css", *own]
    return [
        Route(f"/static/{file.name}", Response(file.read_bytes(), media_type=kind))
        for file in files
        if (kind := _KINDS.get(Path(file.name).suffix))
    ]


async def _events(request: Request) -> Response:
    """The number of the latest save, now and whenever it changes."""
    studio: Studio = request.app.state.studio
    # A page connects anew before it copies cells, and a network drive tells of a save late.
    if await request.app.state.watch.finds_save():
        studio.saved()

    async def versions() -> AsyncIterator[str]:
        while not studio.stopped.is_set():
            changed = studio.changed
            yield f"data: {studio.source.version}\n\n"
            await changed.wait()

    return StreamingResponse(versions(), media_type="text/event-stream")


async def _no_answer(request: Request, error: Exception) -> Response:
    return Response(status_code=204)


async def _message(request: Request, error: Exception) -> Response:
    if isinstance(error, BalanceError):
        status, message = 422, str(error)
    elif isinstance(error, HTTPException) and error.status_code == 413:
        status, message = 413, say("The studio takes no request larger than 1 MB.")
    elif isinstance(error, HTTPException):
        status, message = error.status_code, say("The studio has no such page.")
    else:
        status, message = 500, say("balance has a fault of its own here; the terminal shows it.")
    offers = error.offers if isinstance(error, Undecided) else ()
    if "text/html" not in request.headers.get("accept", ""):  # asked for by a page's script
        return HTMLResponse(html("message.html", message=message, offers=offers), status)
    response = page(request, "fault.html", message=message, offers=offers)
    response.status_code = status
    return response
