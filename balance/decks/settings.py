"""balance.toml and `--set`. Each game's rules are typed beside the game."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import inspect

from balance.decks.columns import LAYOUTS
from balance.decks.read.delimited import decode
from balance.decks.read.document import parse_toml
from balance.decks.read.files import read_bytes
from balance.decks.read.limits import MAX_SETTINGS
from balance.defaults import MOST_GAMES
from balance.errors import BalanceError, did_you_mean
from balance.games.guessing.rules import GuessingRules
from balance.games.zocken.rules import RewardSettings, ZockenRules

DESIGN_RULES = {
    "reward_order": "A harder card does not pay less",
    "impossible": "No card is impossible",
    "certain": "No card is certain",
    "odds_range": "Odds are within their range",
    "agreement": "Exact and sampled figures agree",
    "too_easy": "No clue card is too easy",
    "too_hard": "No clue card is too hard",
    "swingy": "No clue gives its card away",
    "answer_in_clue": "No clue contains its card's answer",
    "seat_advantage": "No seat wins far more than its share",
    "game_length": "Games are neither too short nor too long",
    "unfinished": "Games come to an end",
}
DRIFT_RULES = {
    "deck_added": "No deck was added",
    "deck_removed": "No deck was removed",
    "card_added": "No card was added",
    "card_removed": "No card was removed",
    "odds_drift": "Odds have not moved",
    "chips_drift": "Rewards have not changed",
    "copies_drift": "Numbers of copies have not changed",
    "clue_drift": "Clue cards score as they did",
    "rules_drift": "The game's rules have not changed",
    "game_drift": "Whole games go as they did",
}
WARNING_RULES = {
    "text_changed": "A card's text changed and its goal did not",
    "stale_excuse": "An excuse is no longer needed",
    "fixed": "A known finding is gone",
    "baseline_differs": "The baseline was made another way",
    "stale_odds": "A card changed and its given odds did not",
    "unread_column": "A column that seems to change the odds is not read",
    "upgrade": "Something differs from the baseline only through an upgrade of balance",
}
RULES = DESIGN_RULES | DRIFT_RULES | WARNING_RULES
DECK_RULES = (
    *("seat_advantage", "game_length", "unfinished"),
    *("deck_added", "deck_removed", "rules_drift", "game_drift"),
)

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]


class Excuse(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One rule waived for one card; a rule about a whole deck takes no card.

    The blank defaults let `CheckSettings` say what is missing in a designer's words.
    """

    card: str | int | None = None
    rule: str = ""
    reason: str = ""

    @property
    def id(self) -> str | None:
        return None if self.card is None else str(self.card)


class CheckSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Chances run from 0 to 1. Once loaded, `baseline` leads from the working folder."""

    baseline: str | None = None
    players: Annotated[int, msgspec.Meta(ge=2, le=6)] = 4
    bots: Literal["simple", "random", "smart", "extra-roll"] = "simple"
    games: Annotated[int, msgspec.Meta(ge=0, le=MOST_GAMES)] = 50_000  # 0: no whole games
    trials: Annotated[int, msgspec.Meta(ge=0, le=100_000_000)] = 10_000  # 0: no cross-check

    min_odds: Chance = 0.02
    max_odds: Chance = 0.98
    seat_advantage: Chance = 0.10  # above an equal share of the wins
    min_rounds: Amount = 3.0
    max_rounds: Amount = 30.0
    min_race_rounds: Amount = 4.0
    max_race_rounds: Amount = 60.0
    max_unfinished: Chance = 0.01

    odds_tolerance: Chance = 0.0  # for exact chances
    points_tolerance: Amount = 0.0  # for a clue card's exact points and slots used
    chance_drift: Chance = 0.01  # for sampled chances
    mean_drift: Amount = 0.02  # for sampled means, as a share of the baseline's

    excuse: tuple[Excuse, ...] = ()

    def __post_init__(self) -> None:
        for name in ("odds", "rounds", "race_rounds"):
            if getattr(self, f"min_{name}") > getattr(self, f"max_{name}"):
                raise BalanceError(f"min_{name} is more than max_{name}; swap them")
        if not math.isfinite(self.points_tolerance + self.mean_drift):
            raise BalanceError("points_tolerance and mean_drift must be finite numbers")
        if 0 < self.games < 1000:
            raise BalanceError("games must be at least 1000, or 0 to play none")
        for number, excuse in enumerate(self.excuse, 1):
            if fault := _fault(excuse):
                raise BalanceError(f"excuse {number} {fault}")


def _fault(excuse: Excuse) -> str | None:
    known = [*DESIGN_RULES, *DRIFT_RULES]
    if excuse.rule not in known:
        fix = did_you_mean(excuse.rule, known) or f"set rule to one of {', '.join(known)}"
        return f'cannot waive the rule "{excuse.rule}"; {fix}'
    if not excuse.reason.strip():
        return 'has no reason; add one, as in reason = "the jackpot card"'
    if excuse.rule in DECK_RULES and excuse.card is not None:
        return f"names a card, but {excuse.rule} is about a whole deck; leave the card out"
    if excuse.rule not in DECK_RULES and excuse.card is None:
        return 'names no card; add its id, as in card = "downhill"'
    return None


CONFIG_NAME = "balance.toml"
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PATHS = ("decks.tasks", "decks.clues", "decks.expansions", "check.baseline")
_FIELDS = tuple(dict.fromkeys(column for layout in LAYOUTS for column in layout.synonyms))
_BACKSLASH = 'write paths with /, as in "cards/tasks.csv", on Windows too'
_TYPE_WORDS = {
    "int": "a whole number",
    "int | null": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "str": "text",
    "str | null": "text",
    "array": "a list",
    "str | array | null": "a file in quotes, or a list of them",
    "object": "a table",
}


class DeckPaths(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[decks]` table. Once loaded, its paths lead from the working folder."""

    tasks: str | tuple[str, ...] | None = None  # several are shuffled together
    clues: str | tuple[str, ...] | None = None
    encoding: str | None = None
    expansions: tuple[str, ...] = ()  # `--with`: each joins whichever deck is of its kind

    @property
    def task_files(self) -> tuple[str, ...]:
        return _paths(self.tasks)

    @property
    def clue_files(self) -> tuple[str, ...]:
        return _paths(self.clues)

    @property
    def files(self) -> tuple[str, ...]:
        return (*self.task_files, *self.clue_files, *self.expansions)


def _paths(named: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return tuple(filter(None, [named] if isinstance(named, str) else named or ()))


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One field for each table of balance.toml."""

    decks: DeckPaths = msgspec.field(default_factory=DeckPaths)
    rewards: RewardSettings = msgspec.field(default_factory=RewardSettings)
    zocken: ZockenRules = msgspec.field(default_factory=ZockenRules)
    guessing: GuessingRules = msgspec.field(default_factory=GuessingRules)
    check: CheckSettings = msgspec.field(default_factory=CheckSettings)
    columns: dict[str, str] = {}  # the heading that holds each field; "" if none does


def load_settings(
    config: str | PathLike[str] | None = None, overrides: Iterable[str] = ()
) -> Settings:
    """The settings in `config`, or else in the working folder's balance.toml, if there is one.

    Each override is a "table.key=value" that wins over the file.
    """
    path = Path(CONFIG_NAME if config is None else config)
    given = list(_from_file(path)) if config is not None or path.exists() else []
    given += map(_from_override, overrides)
    tables: dict[str, dict[str, object]] = {}
    errors = []
    for source, key, value in given:
        if fault := _settings_fault(key, value):
            errors.append(f"{source}: {fault}")
        else:
            table, name = key.split(".")
            tables.setdefault(table, {})[name] = value
    if errors:
        raise BalanceError("\n".join(errors))
    try:
        return msgspec.convert(tables, Settings)
    except msgspec.ValidationError as error:  # from a table's own checks
        cause, _, table = str(error).rstrip("`").partition(" - at `$.")
        sources = dict.fromkeys(source for source, key, _ in given if key.startswith(f"{table}."))
        raise BalanceError(f"{', '.join(sources)}: in [{table}], {cause}") from None


def _from_file(path: Path) -> Iterator[tuple[str, str, object]]:
    text, _ = decode(path, read_bytes(path, MAX_SETTINGS, "a settings file"))
    try:
        document = parse_toml(path, text)
    except BalanceError:
        raise
    except ValueError as error:
        at = re.search(r"at line (\d+)", str(error))
        if at and "\\" in text.split("\n")[int(at[1]) - 1].partition("#")[0]:
            raise BalanceError(
                f"{path}: {error}; a backslash in double quotes starts an escape, so {_BACKSLASH}"
            ) from None
        raise BalanceError(
            f'{path}: {error}; a setting looks like tasks = "cards/tasks.csv" or weak = 0.05, '
            "with straight quotes around text, / in paths and a point in decimals"
        ) from None
    for table, entries in document.items():
        if not isinstance(entries, dict) or not (entries or table in Settings.__struct_fields__):
            yield str(path), table, entries
            continue
        for name, value in entries.items():
            key = f"{table}.{name}"
            yield str(path), key, _located(path, value) if key in _PATHS else value


def _located(config: Path, value: object) -> object:
    """A path from the settings file, or a list of them, as it leads from the working folder."""
    if isinstance(value, list):
        return [_located(config, each) for each in value]
    return str(config.parent / value) if isinstance(value, str) else value


def check_slashes(key: str, paths: Iterable[str]) -> None:
    """Say so if a file that the setting `key` names is missing because of a backslash."""
    for path in paths:
        # "cards\tasks.csv" is good TOML, with a tab in it.
        escaped = re.search(r"[\b\t\n\f\r]", path)
        if (escaped or ("\\" in path and os.sep == "/")) and not os.path.lexists(path):
            typed = json.dumps(path, ensure_ascii=False).replace("\\\\", "\\")
            cause = "starts an escape in double quotes" if escaped else "parts no folders here"
            raise BalanceError(
                f"{key} = {typed}: no such file; a backslash {cause}, so {_BACKSLASH}"
            )


def _from_override(override: str) -> tuple[str, str, object]:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise BalanceError(f"--set {override}: write KEY=VALUE, as in guessing.order=printed")
    kind = inspect.type_info(_types().get(key, Any))
    value: object = text
    if key.startswith("columns.") or key == "decks.encoding":  # text, even if it is 1 or 1250
        value = text[1:-1] if re.fullmatch(r'".*"', text) else text
    elif isinstance(kind, inspect.BoolType):
        value = _SWITCH.get(text.lower(), text)
    else:
        bare_list = isinstance(kind, inspect.CollectionType) and not text.startswith("[")
        with suppress(ValueError):  # text needs no quotes on a command line
            value = parse_toml(key, f"value = [{text}]" if bare_list else f"value = {text}")[
                "value"
            ]
    return f"--set {override}", key, value


@cache
def _types() -> dict[str, Any]:
    """The type of each setting, by its "table.key"."""
    return {
        f"{table.name}.{field.name}": field.type
        for table in msgspec.structs.fields(Settings)
        if table.name != "columns"
        for field in msgspec.structs.fields(table.type)
    } | {f"columns.{field}": str for field in _FIELDS}


def _settings_fault(key: str, value: object) -> str | None:
    if key not in _types():
        if key.startswith("columns."):
            return field_fault(key.removeprefix("columns."))
        return f'unknown setting "{key}"; {_suggestion(key)}'
    try:
        msgspec.convert(value, _types()[key])
    except msgspec.ValidationError as error:
        kind = inspect.type_info(_types()[key])
        if key == "check.excuse":
            wanted = "each excuse its own [[check.excuse]] with card, rule and reason"
        elif isinstance(kind, inspect.LiteralType):
            wanted = " or ".join(f'"{choice}"' for choice in kind.values)
        else:
            expected = re.split(", got | - at ", str(error).removeprefix("Expected "))[0]
            wanted = re.sub("`(.+?)`", lambda word: _TYPE_WORDS.get(word[1], word[1]), expected)
        return f"{key} cannot be {value!r}; give {wanted}"
    return encoding_fault(str(value)) if key == "decks.encoding" else None


def field_fault(name: str) -> str | None:
    if name in _FIELDS:
        return None
    meant = next(filter(None, (layout.column(name) for layout in LAYOUTS)), name)
    return f'no field is called "{name}"; ' + (
        did_you_mean(meant, _FIELDS) or f"the fields are {', '.join(_FIELDS)}"
    )


def encoding_fault(name: str) -> str | None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return f'no encoding is called "{name}"; give one like utf-8, windows-1250 or cp1251'
    return None


def _suggestion(key: str) -> str:
    """The same name in another table, a near name in this one, or else the choices."""
    table, _, name = key.lower().rpartition(".")
    for known in _types():
        if known.endswith(f".{name}") and not known.startswith("columns."):
            return f'did you mean "{known}"?'
    siblings = [known.split(".")[1] for known in _types() if known.startswith(f"{table}.")]
    if siblings:
        return did_you_mean(name, siblings) or f"[{table}] has {', '.join(siblings)}"
    tables = ", ".join(f"[{table}]" for table in Settings.__struct_fields__)
    return f"settings stand in the tables {tables}"
