"""Takes the designer's choice of a sheet, a heading or an encoding, for the rest of the run."""

from dataclasses import replace

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from balance.settings import Settings, load_settings
from balance.studio.pages import Studio, html
from balance.studio.remedies import Paste, setting_pastes
from balance.studio.source import Source

_CHOOSABLE = ("columns.", "decks.sheet=", "decks.encoding=")


def with_choices(started: Source, chosen: tuple[str, ...]) -> Source:
    """The source with these settings, which win over the flags that the studio started with."""
    if not all(each.startswith(_CHOOSABLE) for each in chosen):
        raise HTTPException(400)
    overrides = (*started.overrides, *chosen)
    picks = any(each.startswith("decks.sheet=") for each in chosen)
    return replace(started, overrides=overrides, sheet=None if picks else started.sheet)


def lines_that_keep(source: Source, chosen: tuple[str, ...]) -> list[Paste]:
    """What the settings' file still lacks of the choices."""
    now, written = load_settings(source.config, source.overrides), load_settings(source.config)
    keys = (each.partition("=")[0] for each in chosen)
    lacking = {key: _value(now, key) for key in keys if _value(now, key) != _value(written, key)}
    return setting_pastes(lacking, source.config)


def _value(settings: Settings, key: str) -> object:
    table, name = key.split(".", 1)
    value = msgspec.to_builtins(settings)[table].get(name)
    if isinstance(value, list | tuple):
        value = list(dict.fromkeys(value))
        return value[0] if len(value) == 1 else value
    return value


async def _choose(request: Request) -> Response:
    """The body lists the settings of a choice. An empty list takes all choices back."""
    studio: Studio = request.app.state.studio
    try:
        settings = msgspec.json.decode(await request.body(), type=tuple[str, ...])
    except msgspec.DecodeError:
        raise HTTPException(400) from None
    chosen = (*studio.chosen, *settings) if settings else ()
    source = with_choices(studio.started, chosen)
    studio.chosen, studio.source = chosen, replace(source, version=studio.source.version)
    studio.saved()
    return Response(status_code=204)


async def _chosen(request: Request) -> Response:
    studio: Studio = request.app.state.studio
    lines = lines_that_keep(studio.source, studio.chosen) if studio.chosen else []
    return HTMLResponse(html("chosen.html", lines=lines))


routes = [Route("/choose", _choose, methods=["POST"]), Route("/chosen", _chosen)]
