"""The arguments and flags that several commands share."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from balance.cli import console
from balance.defaults import MOST_GAMES, MOST_TRIALS
from balance.errors import BalanceError
from balance.text.charset import as_typed
from balance.text.language import N_, digits, say

if TYPE_CHECKING:
    from balance.project.project import Project


class Format(StrEnum):
    """The choices of `--format`."""

    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MD = "md"


class CheckFormat(StrEnum):
    """The choices of `--format` for `check`."""

    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MD = "md"
    JUNIT = "junit"
    GITHUB = "github"


class Language(StrEnum):
    """The choices of `--lang`."""

    EN = "en"
    DE = "de"


class Play(StrEnum):
    """The choices of `--play`."""

    BEST = "best"
    CASUAL = "casual"


def text(value: str | None) -> str | None:
    """The text of a flag as it was typed, whatever the locale."""
    return value and as_typed(value)


def _trials(asked: int | None) -> int | None:
    if asked and asked > MOST_TRIALS:
        raise BadParameter(
            say("the limit is {most} trials a card", most=digits(f"{MOST_TRIALS:,}"))
        )
    return asked


def games_limit(asked: int | None) -> int | None:
    """Asked here, before the game's libraries take a second to load."""
    if asked and asked > MOST_GAMES:
        raise BadParameter(say("the limit is {most} games", most=digits(f"{MOST_GAMES:,}")))
    return asked


def _fixed_seed() -> int:
    from balance.sim.statistics import DEFAULT_SEED  # not at the top, since it loads NumPy

    return DEFAULT_SEED


DECK_HELP = N_(
    "A .csv, .tsv, .xlsx, .ods, .json or .toml file. Default: as named in balance.toml, else a "
    "starter deck."
)
SEED_HELP = N_("Seed for the trials. Default: a fixed one.")

DeckPath = Annotated[Path | None, Argument(metavar="DECK", help=DECK_HELP, show_default=False)]
DeckPaths = Annotated[
    list[Path] | None, Argument(metavar="DECK", help=DECK_HELP, show_default=False)
]
Players = Annotated[int, Option("--players", metavar="N", help=N_("Table size, 2 to 6."))]
Trials = Annotated[
    int | None,
    Option(
        "--trials",
        callback=_trials,
        metavar="N",
        help=N_(
            "Monte Carlo trials a card; 0 skips the check. Default: 100,000 for a task card, "
            "10,000 for a clue card."
        ),
    ),
]
Seed = Annotated[int | None, Option("--seed", metavar="S", help=SEED_HELP)]
CheckSeed = Annotated[
    int,
    Option("--seed", metavar="S", help=SEED_HELP, default_factory=_fixed_seed, show_default=False),
]
CheckPlayers = Annotated[
    int | None,
    Option("--players", metavar="N", help=N_("Table size, 2 to 6. Default: check.players, or 4.")),
]
NewDeck = Annotated[
    Path,
    Option(
        "--out", metavar="FILE", help=N_("The new deck: .csv, .tsv, .xlsx, .ods, .json or .toml.")
    ),
]
Only = Annotated[
    Path | None,
    Option(
        "--only",
        metavar="FILE",
        help=N_("With expansions, the one file to rework. Default: the last."),
    ),
]
Logs = Annotated[
    list[Path] | None,
    Option(
        "--log",
        metavar="FILE",
        help=N_(
            "Judge a clue deck by these play tests: a file or a folder; repeatable. Default: as "
            "named in balance.toml, else clues-log.csv beside clues.csv."
        ),
    ),
]
Force = Annotated[bool, Option("--force", help=N_("Replace the file if it exists."))]
ForceOutput = Annotated[
    bool,
    Option("--force", help=N_("Replace a file that balance did not write, or that was edited.")),
]
Compare = Annotated[
    list[str] | None,
    Option(
        "--compare",
        metavar="KEY=VALUE",
        help=N_(
            "Show what a rule change does; repeatable. Takes a range, KEY=2..6, or "
            'several changes at once, "A=1 and B=2".'
        ),
    ),
]
Bots = Annotated[
    str | None,
    Option(
        "--bots",
        metavar="NAME[,NAME...]",
        help=N_(
            "simple, random, extra-roll, smart or expert, the strongest: one for all seats, or one "
            "for each. Default: smart. With a clue deck, a steal policy: always, never or smart."
        ),
    ),
]
Playing = Annotated[
    Play, Option("--play", help=N_("A casual player chooses as if the next roll were the last."))
]
OutputFormat = Annotated[Format, Option("--format", help=N_("How to print the result."))]
Everything = Annotated[
    bool, Option("--all", help=N_("Show the whole tables, the notes and the assumptions."))
]
Lang = Annotated[
    Language,
    Option(
        "--lang",
        show_default=False,
        help=N_("The language of all that people read. Default: output.lang, or en."),
    ),
]


@dataclass(frozen=True)
class Shared:
    """The flags of every command that takes a `shared` argument."""

    sheet: Annotated[
        str | None,
        Option("--sheet", callback=text, metavar="NAME", help=N_("The sheet of a workbook.")),
    ] = None
    expansions: Annotated[
        list[Path] | None,
        Option(
            "--with", metavar="FILE", help=N_("Shuffle an expansion into the deck; repeatable.")
        ),
    ] = None
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="FIELD=HEADING",
            help=N_("Which heading holds a field; FIELD= if none does. Repeatable."),
        ),
    ] = None
    encoding: Annotated[
        str | None,
        Option(
            "--encoding", metavar="NAME", help=N_("Of a CSV or TSV file, such as windows-1250.")
        ),
    ] = None
    config: Annotated[
        Path | None,
        Option("--config", metavar="FILE", help=N_("Settings. Default: ./balance.toml.")),
    ] = None
    overrides: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help=N_("Override a setting; repeatable.")),
    ] = None

    @contextmanager
    def project(self, logs: list[Path] | None = None, records: bool = False) -> Iterator["Project"]:
        """With a progress bar, so leave this before showing a result.

        Only a command that `records` rounds may name a first log that is yet to be written.
        """
        from balance.project.project import Project

        for log in (logs or [])[records:]:
            if not os.path.exists(log):
                raise BalanceError(say("--log {path}: no such file or folder", path=log))
        overrides = self._overrides()
        if logs:
            overrides.append(f"decks.log={json.dumps(list(map(str, logs)), ensure_ascii=False)}")
        with console.progress() as track:
            yield Project.load(self.config, overrides, self.sheet, track)

    def _overrides(self) -> list[str]:
        """`--set`, and the flags that are short for it."""
        from balance.settings import field_fault
        from balance.sheets.settings import encoding_fault

        given = list(self.overrides or ())
        for column in map(as_typed, self.columns or ()):
            field, equals, heading = (part.strip() for part in column.partition("="))
            usage = say("write FIELD=HEADING, as in answer=Country")
            if fault := field_fault(field.lower()) if equals else usage:
                raise BalanceError(f"--column {column}: {fault}")
            given.append(f'columns.{field.lower()}="{heading}"')
        if self.encoding is not None:
            if fault := encoding_fault(self.encoding):
                raise BalanceError(f"--encoding: {fault}")
            given.append(f"decks.encoding={self.encoding}")
        if self.expansions:
            files = json.dumps(list(map(str, self.expansions)), ensure_ascii=False)
            given.append(f"decks.expansions={files}")
        return given


GameFile = Annotated[
    Path | None,
    Option(
        "--game",
        metavar="FILE.py",
        help=N_("Play a game of your own, in place of a deck. This runs the file's code."),
    ),
]


def for_game(shared: Shared, game: Path | None) -> Shared:
    """With `--game`, a bare KEY in `--set` is one of the game's own settings."""
    if game is None:
        return shared
    from balance.project.own_game import qualified

    return replace(shared, overrides=list(map(qualified, shared.overrides or ())))
