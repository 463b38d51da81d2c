"""What one run was asked to do, and what it answers with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from balance.decks.deck import ClueDeck, Deck
from balance.decks.remarks import spoken
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.language import say
from balance.odds.aim import Play, check_play
from balance.odds.sample import DEFAULT_TRIALS
from balance.playing import MOST_GAMES, MOST_TRIALS, TABLE_SIZES, Progress
from balance.reporting.page import Block, Finding
from balance.reporting.table import Table
from balance.sampling import DEFAULT_SEED
from balance.zocken.solved import Basis

if TYPE_CHECKING:
    from balance.zocken.game.moves import Bot

Bots: TypeAlias = "str | Bot | Sequence[str | Bot]"
Track = Callable[[str], Progress | None]  # names a step, and gives what to tell as it goes


@dataclass(frozen=True)
class Run:
    players: int
    trials: int | None  # None leaves it to each kind of deck
    seed: int
    settings: Settings
    track: Track | None = None
    play: Play = "best"
    games: int | None = None  # None leaves these two to each kind of deck
    bots: "Bots | None" = None

    @property
    def task_trials(self) -> int:
        return DEFAULT_TRIALS if self.trials is None else self.trials

    @property
    def basis(self) -> Basis:
        # A card that is too big to solve needs its trials even when the check is skipped.
        return Basis(self.play, self.trials or DEFAULT_TRIALS, self.seed)

    def step(self, name: str) -> Progress | None:
        return self.track(name) if self.track else None


def plan(
    players: int,
    trials: int | None = 0,
    seed: int | None = None,
    settings: Settings | None = None,
    track: Track | None = None,
    play: Play = "best",
    *,
    games: int | None = None,
    bots: "Bots | None" = None,
) -> Run:
    check_play(play)
    if not isinstance(players, int) or players not in TABLE_SIZES:
        raise BalanceError(
            f"players must be from {TABLE_SIZES[0]} to {TABLE_SIZES[-1]}, not {players!r}"
        )
    if trials is not None and (not isinstance(trials, int) or not 0 <= trials <= MOST_TRIALS):
        raise BalanceError(
            f"trials must be a whole number from 0 to {MOST_TRIALS:,}, not {trials!r}"
        )
    if games is not None and (not isinstance(games, int) or not 0 <= games <= MOST_GAMES):
        raise BalanceError(f"games must be a whole number from 1 to {MOST_GAMES:,}, not {games!r}")
    seed = DEFAULT_SEED if seed is None else seed
    return Run(players, trials, seed, settings or Settings(), track, play, games, bots)


@dataclass(frozen=True)
class Answer:
    """One result in each of its shapes."""

    notices: tuple[str, ...]  # to be said wherever the result is shown
    table: Table  # for spreadsheets
    document: Mapping[str, object]  # for programs
    blocks: tuple[Block, ...]  # for people
    warnings: tuple[Finding, ...]  # about the input or the sums, rather than the balance


def about(deck: Deck, run: Run) -> dict[str, object]:
    """The fields that open every JSON document."""
    return {"deck": deck.path.name, "starter": deck.starter, "players": run.players}


def finding_records(findings: Iterable[Finding]) -> list[dict[str, object]]:
    return [
        {
            "level": found.level,
            "deck": found.deck,
            "card": found.card,
            "message": found.text,
        }
        for found in findings
    ]


def deck_warnings(deck: Deck) -> list[Finding]:
    # The file's name alone, so that a report does not depend on where the deck is kept.
    name = deck.path.name
    return [
        Finding("warning", spoken(text).replace(str(deck.path), name, 1), deck=name)
        for text in deck.warnings
    ]


def casual_notice(run: Run) -> tuple[str, ...]:
    notice = say("These figures are for casual play, not best play.")
    return (notice,) if run.play == "casual" else ()


def starter_notice(deck: Deck) -> tuple[str, ...]:
    if not deck.starter:
        return ()
    notice = say(
        "{deck} is a starter deck: our own invention, not the published game's cards.",
        deck=deck.path.name,
    )
    if isinstance(deck, ClueDeck):
        notice += " " + say("Its clue strengths are model-labelled, not measured in play.")
    return (notice,)
