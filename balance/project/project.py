"""What every command starts from: the settings, and the decks that are read with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from balance.errors import BalanceError
from balance.odds.induction import Play
from balance.run import Bots, Run, Track, plan
from balance.settings import Settings, load_settings
from balance.text.language import say

if TYPE_CHECKING:  # the readers load only once there is a deck, since `try` needs none
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.sheets.deck import Deck

# A file, which gets the settings' expansions, or a loaded deck, which is taken as it is.
DeckSource: TypeAlias = "str | PathLike[str] | Deck"


@dataclass(frozen=True)
class Project:
    """A deck that is not named is the settings' deck, or else a starter deck."""

    settings: Settings = field(default_factory=Settings)
    sheet: str | None = None
    track: Track | None = None
    config: Path | None = None  # with `overrides`, where the settings came from
    overrides: tuple[str, ...] = ()

    @classmethod
    def load(
        cls,
        config: Path | None = None,
        overrides: Sequence[str] = (),
        sheet: str | None = None,
        track: Track | None = None,
    ) -> Self:
        return cls(load_settings(config, overrides), sheet, track, config, tuple(overrides))

    @classmethod
    def of(cls, settings: Settings | None, sheet: str | None = None) -> Self:
        """For the Python functions, which read no balance.toml unasked."""
        return cls(settings or Settings(), sheet)

    def plan(
        self,
        players: int,
        trials: int | None = 0,
        seed: int | None = None,
        play: Play = "best",
        *,
        games: int | None = None,
        bots: "Bots | None" = None,
    ) -> Run:
        return plan(players, trials, seed, self.settings, self.track, play, games=games, bots=bots)

    def task_deck(self, source: "DeckSource | None") -> "TaskDeck":
        from balance.games.zocken.deck.deck import TaskDeck
        from balance.project.load import task_deck

        if source is None or isinstance(source, str | PathLike):
            return task_deck(source, self.settings, self.sheet)
        if not isinstance(source, TaskDeck):
            raise BalanceError(
                say("this needs a task deck from load_deck; clues_table takes a clue deck")
            )
        return source

    def clue_deck(self, source: "DeckSource | None") -> "ClueDeck":
        from balance.games.guessing.deck.deck import ClueDeck
        from balance.project.load import clue_deck

        if source is None or isinstance(source, str | PathLike):
            return clue_deck(source, self.settings, self.sheet)
        if not isinstance(source, ClueDeck):
            raise BalanceError(
                say("this needs a clue deck from load_deck; odds_table takes a task deck")
            )
        return source

    def decks(self, sources: "Sequence[DeckSource] | None") -> "tuple[Deck, ...]":
        """Of either kind; a workbook may hold one of each. Loaded decks come first."""
        from balance.games.guessing.deck.deck import ClueDeck
        from balance.games.zocken.deck.deck import TaskDeck
        from balance.project.load import decks

        given = sources or ()
        paths = [each for each in given if isinstance(each, str | PathLike)]
        loaded = tuple(each for each in given if isinstance(each, TaskDeck | ClueDeck))
        if len(paths) + len(loaded) < len(given):
            raise BalanceError(say('this needs a file, or a deck as from load_deck("cards.csv")'))
        return loaded + (decks(paths, self.settings, self.sheet) if paths or not given else ())

    def changed(self, changes: Sequence[str], asked: str) -> Settings:
        """The settings with each "KEY=VALUE". An error names the --compare that `asked` for it."""
        try:
            return load_settings(self.config, [*self.overrides, *changes])
        except BalanceError as error:
            ours = "|".join(re.escape(f"--set {change}") for change in changes)
            message = re.sub(
                f"(?:{ours})(?:, (?:{ours}))*", lambda _: f"--compare {asked}", str(error)
            )
            raise BalanceError(message) from None
