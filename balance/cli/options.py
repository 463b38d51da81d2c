"""The arguments and flags that several commands share."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from balance.defaults import MOST_GAMES, MOST_TRIALS
from balance.errors import BalanceError
from balance.text.charset import as_typed


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MD = "md"


class Language(StrEnum):
    EN = "en"
    DE = "de"


class Play(StrEnum):
    BEST = "best"
    CASUAL = "casual"


def text(value: str | None) -> str | None:
    return value and as_typed(value)


def _trials(asked: int | None) -> int | None:
    if asked and asked > MOST_TRIALS:
        raise BadParameter(f"the limit is {MOST_TRIALS:,} trials a card")
    return asked


def games_limit(asked: int | None) -> int | None:
    """Asked here, before the game's libraries take a second to load."""
    if asked and asked > MOST_GAMES:
        raise BadParameter(f"the limit is {MOST_GAMES:,} games")
    return asked


def _fixed_seed() -> int:
    from balance.statistics import DEFAULT_SEED  # not at the top, since it loads NumPy

    return DEFAULT_SEED


def settings_from(
    overrides: list[str] | None,
    columns: list[str] | None,
    encoding: str | None,
    expansions: list[Path] | None,
) -> list[str]:
    """`--set`, and the flags that are short for it."""
    from balance.decks.settings import encoding_fault, field_fault

    given = list(overrides or ())
    for column in map(as_typed, columns or ()):
        field, equals, heading = (part.strip() for part in column.partition("="))
        usage = "write FIELD=HEADING, as in answer=Country"
        if fault := field_fault(field.lower()) if equals else usage:
            raise BalanceError(f"--column {column}: {fault}")
        given.append(f'columns.{field.lower()}="{heading}"')
    if encoding is not None:
        if fault := encoding_fault(encoding):
            raise BalanceError(f"--encoding: {fault}")
        given.append(f"decks.encoding={encoding}")
    if expansions:
        given.append(
            f"decks.expansions={json.dumps(list(map(str, expansions)), ensure_ascii=False)}"
        )
    return given


DECK_FORMATS = ".csv, .tsv, .xlsx, .ods, .json or .toml"
DECK_HELP = f"A {DECK_FORMATS} file. Default: as named in balance.toml, else a starter deck."
SEED_HELP = "Seed for the trials. Default: a fixed one."

DeckPath = Annotated[Path | None, Argument(metavar="DECK", help=DECK_HELP, show_default=False)]
DeckPaths = Annotated[
    list[Path] | None, Argument(metavar="DECK", help=DECK_HELP, show_default=False)
]
Players = Annotated[int, Option("--players", metavar="N", help="Table size, 2 to 6.")]
Trials = Annotated[
    int | None,
    Option(
        "--trials",
        callback=_trials,
        metavar="N",
        help="Monte Carlo trials a card; 0 skips the check. Default: 100,000 for a task card, "
        "10,000 for a clue card.",
    ),
]
Seed = Annotated[int | None, Option("--seed", metavar="S", help=SEED_HELP)]
CheckSeed = Annotated[
    int,
    Option("--seed", metavar="S", help=SEED_HELP, default_factory=_fixed_seed, show_default=False),
]
CheckPlayers = Annotated[
    int | None,
    Option("--players", metavar="N", help="Table size, 2 to 6. Default: check.players, or 4."),
]
NewDeck = Annotated[Path, Option("--out", metavar="FILE", help=f"The new deck: {DECK_FORMATS}.")]
Only = Annotated[
    Path | None,
    Option(
        "--only",
        metavar="FILE",
        help="With expansions, the one file to rework. Default: the last.",
    ),
]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Bots = Annotated[
    str | None,
    Option(
        "--bots",
        metavar="NAME[,NAME...]",
        help="simple, random, extra-roll or smart: one for all seats, or one for each. "
        "Default: smart. With a clue deck, a steal policy: always, never or smart.",
    ),
]
Playing = Annotated[
    Play, Option("--play", help="A casual player chooses as if the next roll were the last.")
]
OutputFormat = Annotated[Format, Option("--format", help="How to print the result.")]
Lang = Annotated[Language, Option("--lang", help="The language of tables and sentences.")]
Sheet = Annotated[
    str | None, Option("--sheet", callback=text, metavar="NAME", help="The sheet of a workbook.")
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=HEADING",
        help="Which heading holds a field; FIELD= if none does. Repeatable.",
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="Of a CSV or TSV file, such as windows-1250."),
]
Expansions = Annotated[
    list[Path] | None,
    Option("--with", metavar="FILE", help="Shuffle an expansion into the deck; repeatable."),
]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings. Default: ./balance.toml.")
]
Overrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting; repeatable.")
]
