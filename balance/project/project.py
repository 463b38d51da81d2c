"""What every command starts from: the settings, and the decks that are read with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar, cast

from msgspec import structs

from balance.errors import BalanceError
from balance.odds.induction import Play
from balance.run import Bots, Run, Track, plan
from balance.settings import Settings, load_settings
from balance.text.language import say

if TYPE_CHECKING:  # the readers load only once there is a deck, since `try` needs none
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.sheets.deck import Deck

# A file, which gets the settings' expansions, or a loaded deck, which does not.
DeckSource: TypeAlias = "str | PathLike[str] | Deck"
AnyKind = TypeVar("AnyKind", bound="Deck")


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
        """As its log judges it."""
        return self.judged(self.written_clue_deck(source))

    def written_clue_deck(self, source: "DeckSource | None") -> "ClueDeck":
        """With the writer's own ratings."""
        from balance.games.guessing.deck.deck import ClueDeck
        from balance.project.load import clue_deck

        if source is None or isinstance(source, str | PathLike):
            return clue_deck(source, self.settings, self.sheet)
        if not isinstance(source, ClueDeck):
            raise BalanceError(
                say("this needs a clue deck from load_deck; odds_table takes a task deck")
            )
        return source.written

    def decks(self, sources: "Sequence[DeckSource] | None") -> "tuple[Deck, ...]":
        """As `written_decks`, with each clue deck as its log judges it."""
        from balance.games.guessing.deck.deck import ClueDeck

        found = self.written_decks(sources)
        if not any(isinstance(each, ClueDeck) for each in found):
            self.judged(found[0])  # refuses a log
        return tuple(self.judged(each) if isinstance(each, ClueDeck) else each for each in found)

    def judged(self, deck: AnyKind) -> AnyKind:
        """A clue deck as its log judges it, if it has one. A task deck is left as it is."""
        from balance.games.guessing.deck.deck import ClueDeck
        from balance.project.logs import judged

        if isinstance(deck, ClueDeck):
            return deck if deck.unjudged else cast("AnyKind", judged(deck, self))
        if self.sets("decks.log"):
            raise BalanceError(
                say("--log is for a clue deck, and {deck} is a task deck", deck=deck.name)
            )
        return deck

    def for_deck(self, deck: "Deck") -> Self:
        """With printed order if the deck's figures come from that, unless `--set` names one."""
        from balance.games.guessing.deck.deck import ClueDeck

        if not (isinstance(deck, ClueDeck) and deck.printed) or self.sets("guessing.order"):
            return self
        rules = structs.replace(self.settings.guessing, order="printed")
        settings = structs.replace(self.settings, guessing=rules)
        return replace(
            self, settings=settings, overrides=(*self.overrides, "guessing.order=printed")
        )

    def sets(self, key: str) -> bool:
        """Whether a flag of this run gives the setting."""
        return any(each.partition("=")[0].strip() == key for each in self.overrides)

    def written_decks(self, sources: "Sequence[DeckSource] | None") -> "tuple[Deck, ...]":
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
