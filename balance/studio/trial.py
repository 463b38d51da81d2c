"""What Tune and Rules share: a form of choices, and an answer that may take long to work out.

A page's address holds the fields that the designer changed. With `go`, a slow answer is worked out.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from balance import defaults
from balance.errors import BalanceError
from balance.studio.pages import Lane, page, work
from balance.studio.source import Source
from balance.text.language import language, say
from balance.text.numbers import whole

if TYPE_CHECKING:
    from balance.project.load import AnyDeck

Asked = Mapping[str, str]
GAMES = (2_000, defaults.GAMES, defaults.TUNING_GAMES)
_KEPT = 8
_answers: dict[object, str] = {}  # in the worker, the latest last


@dataclass(frozen=True)
class Choice:
    """A list to pick one number from."""

    name: str
    label: str
    options: Mapping[int, str]
    usual: int
    value: int


def choice(asked: Asked, name: str, label: str, options: Mapping[int, str], usual: int) -> Choice:
    """With the option that was asked for, if there is such a one."""
    value = next((each for each in options if str(each) == asked.get(name)), usual)
    return Choice(name, label, options, usual, value)


def deck_choice(asked: Asked, decks: "Mapping[int, AnyDeck]") -> Choice:
    """Decks with one name are told apart by their sheets, or else by their folders."""
    names = [deck.name for deck in decks.values()]
    options = {
        at: f"{deck.name} ({deck.sheet.name or deck.path.parent})"
        if names.count(deck.name) > 1
        else deck.name
        for at, deck in decks.items()
    }
    return choice(asked, "deck", say("Deck"), options, min(decks))


def players_choice(asked: Asked, source: Source) -> Choice:
    """The table size, which is the studio's at first."""
    sizes = {size: str(size) for size in defaults.TABLE_SIZES}
    return choice(asked, "players", say("Players"), sizes, source.players)


def games_choice(asked: Asked, counts: Iterable[int], usual: int) -> Choice:
    """How many games are played."""
    options = {count: whole(count) if count else say("none") for count in counts}
    return choice(asked, "games", say("Games"), options, usual)


def require_whole(deck: "AnyDeck") -> None:
    """Refuses a deck with faulty rows, as no answer would hold once they are mended."""
    if faulty := [part.name for part in deck.files if part.faults]:
        raise BalanceError(
            say(
                "{deck} has faulty rows. The page Deck names them; mend them first.",
                deck=faulty[0],
            )
        )


def remembered(source: Source, key: object, work_out: Callable[[], str] | None = None) -> str:
    """The answer for this key and save, so that Back need not wait. Blank if none is known."""
    key = source, language(), key
    if work_out and key not in _answers:
        _answers[key] = work_out()
        for old in list(_answers)[:-_KEPT]:
            del _answers[old]
    return _answers.get(key, "")


def trial_routes(name: Lane, parts: Callable[[Source, Asked], str]) -> list[Route]:
    """The page, and its form and answer, which `parts` makes in a process of the page's own."""

    async def frame(request: Request) -> Response:
        return page(request, f"{name}.html")

    async def filled(request: Request) -> Response:
        return HTMLResponse(await work(request, name, parts, dict(request.query_params)))

    return [Route(f"/{name}", frame), Route(f"/{name}/parts", filled)]
