"""A goal, put together from the cookbook's parts. The page keeps the parts that were picked."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from balance.errors import BalanceError
from balance.explain.assembly import JOINS, Pick, assemble, needed_cells
from balance.explain.recipes import parts
from balance.goals.parse import parse_goal
from balance.studio.pages import html
from balance.text.language import say


def _picks(rows: str) -> list[Pick]:
    known = parts()
    try:
        return [
            Pick(
                known[row["part"]],
                {name: str(text) for name, text in row["blanks"].items()},
                JOINS[JOINS.index(row["join"])],
                bool(row["loses"]),
            )
            for row in json.loads(rows)
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BalanceError(say("that choice is not open; start again")) from None


def _fits(typed: str, picks: list[Pick]) -> bool:
    try:
        assemble(typed, picks)
    except BalanceError:
        return False
    return True


def _cells(typed: str, picks: list[Pick], cells: Mapping[str, str]) -> dict[str, Any]:
    try:
        goal = assemble(typed, picks)
    except BalanceError as error:
        return {"note": str(error), "faulty": bool(picks)}
    needed = needed_cells(parse_goal(goal), cells) if goal and picks else {}
    note = say("Now add what it takes to win.") if picks and not goal else ""
    if needed:
        labels = {"dice": say("Dice"), "rolls": say("Rolls"), "players": say("Players")}
        changes = ", ".join(f"{labels[name]} {cell}" for name, cell in needed.items())
        note = say("Filled in above: {changes}.", changes=changes)
    return {"goal": goal, "needed": needed, "note": note}


def built(query: Mapping[str, str]) -> dict[str, Any]:
    """The cells that the picked `rows` give, and the parts and joins that would not fit them."""
    typed, picks = query.get("typed", ""), _picks(query.get("rows", "[]"))
    return _cells(typed, picks, query) | {
        "unfit": [id for id, part in parts().items() if not _fits(typed, [*picks, Pick(part)])],
        "then": [
            _fits(typed, [*picks[:at], replace(pick, join="then"), *picks[at + 1 :]])
            for at, pick in enumerate(picks)
        ],
    }


async def menus(request: Request) -> Response:
    """The builder's lists, its menus of parts, and a row for each part."""
    words = {id: re.split(r"[{}]", part.text) for id, part in parts().items()}
    return HTMLResponse(html("builder_parts.html", parts=list(parts().values()), words=words))


def goal(request: Request) -> Response:
    """No worker is asked, so the goal follows at once, however long its odds take."""
    return JSONResponse(built(request.query_params))


routes = [Route("/builder/parts", menus), Route("/builder/goal", goal)]
