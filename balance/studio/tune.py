"""Tune: its proposals card by card, and the tuned copy."""

from base64 import b64encode
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from balance.errors import BalanceError
from balance.results.finding import worst_first
from balance.studio import trial
from balance.studio.pages import html
from balance.studio.source import Source
from balance.text.language import say

_VARIED = ("dice", "rolls")


@dataclass(frozen=True)
class _Wishes:
    deck: int
    file: int
    players: int
    games: int
    vary: tuple[str, ...]
    limit: int | None


def _parts(source: Source, asked: trial.Asked) -> str:
    if not (decks := source.task_decks):
        raise BalanceError(say("Tune needs a task deck, and this project has none."))
    which = trial.deck_choice(asked, decks)
    files = dict(enumerate(part.name for part in decks[which.value].files))
    file = trial.choice(asked, "file", say("File to tune"), files, max(files))
    players = trial.players_choice(asked, source)
    games = trial.games_choice(asked, (0, *trial.GAMES), 0)
    vary = tuple(each for each in _VARIED if each in asked.get("vary", ""))
    limit, faults = asked.get("limit", "").strip(), {}
    if limit and not (limit.isdecimal() and len(limit) < 10):
        faults["limit"] = say("Give a whole number, or leave it blank.")
    if vary and not games.value:
        faults["games"] = say("Other dice or rolls are judged by games. Choose how many.")
    answer = ""
    if not faults:
        most = int(limit) if limit else None
        wishes = _Wishes(which.value, file.value, players.value, games.value, vary, most)
        start = "go" in asked or not games.value
        try:
            trial.require_whole(decks[which.value])
            answer = trial.remembered(
                source, wishes, partial(_proposals, source, wishes) if start else None
            )
        except BalanceError as error:
            answer = html("message.html", message=str(error))
    return html(
        "tune-parts.html",
        shape=f"{source.version} {which.value}",
        choices=(which, file, players, games),
        vary=vary,
        limit=limit,
        faults=faults,
        answer=answer,
    )


def _proposals(source: Source, wishes: _Wishes) -> str:
    """The page holds the tuned copy itself, so the file cannot differ from what is shown."""
    from balance.api import tune_deck
    from balance.studio.remedies import pastes

    deck = source.task_decks[wishes.deck]
    path = deck.files[wishes.file].path
    with TemporaryDirectory() as folder:
        out = Path(folder, f"{path.stem}-tuned{path.suffix}")
        result = tune_deck(
            source.project,
            deck,
            out,
            vary=wishes.vary,
            max_changes=wishes.limit,
            players=wishes.players,
            games=wishes.games,
            seed=source.seed,
            only=path,
        )
        content = b64encode(out.read_bytes()).decode()
    why = [found for found in result.findings if wishes.vary and found.kind == "not_varied"]
    left = (f for f in result.findings if f.kind not in ("changed", "tuned") and f not in why)
    return html(
        "tune-proposals.html",
        result=result,
        why=why,
        at=wishes.deck,
        rewriting={f.card: f.remedy for f in result.findings if f.kind == "changed"},
        in_order=any(f.kind == "tuned" and f.level == "fine" for f in result.findings),
        left=worst_first((*result.warnings, *left)),
        pastes=partial(pastes, deck=deck, config=source.config),
        name=out.name,
        content=content,
    )


routes = trial.trial_routes("tune", _parts)
