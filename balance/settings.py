"""balance.toml and `--set`. Each game's rules are typed beside the game."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import inspect

from balance.decks.read.delimited import decode
from balance.decks.read.document import parse_toml
from balance.decks.read.files import read_bytes
from balance.decks.read.limits import MAX_SETTINGS
from balance.defaults import MOST_GAMES
from balance.errors import BalanceError, did_you_mean
from balance.games.guessing.rules import GuessingRules
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.render.settings import PublishSettings
from balance.sheets.settings import (
    BACKSLASH,
    DeckPaths,
    as_tuple,
    encoding_fault,
    key_suggestion,
    setting_types,
    type_fault,
    unknown_setting,
)
from balance.text.language import N_, language, say

DESIGN_RULES = {
    "reward_order": N_("A harder card does not pay less"),
    "impossible": N_("No card is impossible"),
    "certain": N_("No card is certain"),
    "odds_range": N_("Odds are within their range"),
    "agreement": N_("Exact and sampled figures agree"),
    "too_easy": N_("No clue card is too easy"),
    "too_hard": N_("No clue card is too hard"),
    "swingy": N_("No clue gives its card away"),
    "answer_in_clue": N_("No clue contains its card's answer"),
    "seat_advantage": N_("No seat wins far more than its share"),
    "game_length": N_("Games are neither too short nor too long"),
    "unfinished": N_("Games come to an end"),
}
DRIFT_RULES = {
    "deck_added": N_("No deck was added"),
    "deck_removed": N_("No deck was removed"),
    "card_added": N_("No card was added"),
    "card_removed": N_("No card was removed"),
    "odds_drift": N_("Odds have not moved"),
    "stale_odds": N_("No task changed without its given odds"),
    "chips_drift": N_("Rewards have not changed"),
    "copies_drift": N_("Numbers of copies have not changed"),
    "clue_drift": N_("Clue cards score as they did"),
    "rules_drift": N_("The game's rules have not changed"),
    "game_drift": N_("Whole games go as they did"),
}
WARNING_RULES = {
    "text_changed": N_("A card's text changed and its goal did not"),
    "stale_excuse": N_("An excuse is no longer needed"),
    "fixed": N_("A known finding is gone"),
    "baseline_differs": N_("The baseline was made another way"),
}
RULES = DESIGN_RULES | DRIFT_RULES | WARNING_RULES
DECK_RULES = (
    *("seat_advantage", "game_length", "unfinished"),
    *("deck_added", "deck_removed", "rules_drift", "game_drift"),
)

CONFIG_NAME = "balance.toml"
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PATHS = (
    *("decks.tasks", "decks.clues", "decks.expansions", "decks.log"),
    *("check.baseline", "publish.logo"),
)
_TEXTS = ("decks.encoding", "publish.title", "publish.subtitle")

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]
BotName = Literal["simple", "random", "smart", "extra-roll", "expert"]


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
    bots: BotName = "simple"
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
                raise BalanceError(say("min_{name} is more than max_{name}; swap them", name=name))
        if not math.isfinite(self.points_tolerance + self.mean_drift):
            raise BalanceError(say("points_tolerance and mean_drift must be finite numbers"))
        if 0 < self.games < 1000:
            raise BalanceError(say("games must be at least 1000, or 0 to play none"))
        for number, excuse in enumerate(self.excuse, 1):
            if fault := _excuse_fault(excuse, number):
                raise BalanceError(fault)


def _excuse_fault(excuse: Excuse, number: int) -> str | None:
    known = [*DESIGN_RULES, *DRIFT_RULES]
    if excuse.rule not in known:
        fix = did_you_mean(excuse.rule, known) or say(
            "set rule to one of {rules}", rules=", ".join(known)
        )
        return say(
            'excuse {number} cannot waive the rule "{rule}"; {fix}',
            number=number,
            rule=excuse.rule,
            fix=fix,
        )
    if not excuse.reason.strip():
        return say(
            'excuse {number} has no reason; add one, as in reason = "the jackpot card"',
            number=number,
        )
    if excuse.rule in DECK_RULES and excuse.card is not None:
        return say(
            "excuse {number} names a card, but {rule} is about a whole deck; leave the card out",
            number=number,
            rule=excuse.rule,
        )
    if excuse.rule not in DECK_RULES and excuse.card is None:
        return say(
            'excuse {number} names no card; add its id, as in card = "downhill"', number=number
        )
    return None


class OutputSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[output]` table. `--lang` wins over it."""

    lang: Literal["en", "de"] = "en"


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One field for each table of balance.toml."""

    decks: DeckPaths = msgspec.field(default_factory=DeckPaths)
    rewards: RewardSettings = msgspec.field(default_factory=RewardSettings)
    zocken: ZockenRules = msgspec.field(default_factory=ZockenRules)
    guessing: GuessingRules = msgspec.field(default_factory=GuessingRules)
    check: CheckSettings = msgspec.field(default_factory=CheckSettings)
    output: OutputSettings = msgspec.field(default_factory=OutputSettings)
    # The heading that holds each field, or "" if none does. Under "ignore", those that hold none.
    columns: dict[str, str | tuple[str, ...]] = {}
    publish: PublishSettings = msgspec.field(default_factory=PublishSettings)
    game: dict[str, Any] = {}  # of a user's own game, which checks them when it is loaded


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
    ignored: tuple[str, ...] = ()
    for source, key, value in given:
        if fault := _setting_fault(key, value):
            errors.append(f"{source}: {fault}")
        else:
            table, name = key.split(".", 1)
            if key == "columns.ignore":  # each adds to those before it
                value = ignored = (*ignored, *as_tuple(value))
            tables.setdefault(table, {})[name] = value
    if errors:
        raise BalanceError("\n".join(errors))
    try:
        return msgspec.convert(tables, Settings)
    except msgspec.ValidationError as error:  # from a table's own checks
        cause, _, table = str(error).rstrip("`").partition(" - at `$.")
        sources = dict.fromkeys(source for source, key, _ in given if key.startswith(f"{table}."))
        raise BalanceError(
            say(
                "{place}: in [{table}], {cause}", place=", ".join(sources), table=table, cause=cause
            )
        ) from None


def _from_file(path: Path) -> Iterator[tuple[str, str, Any]]:
    text, _ = decode(path, read_bytes(path, MAX_SETTINGS, "a settings file"))
    try:
        document = parse_toml(path, text)
    except BalanceError:
        raise
    except ValueError as error:
        at = re.search(r"at line (\d+)", str(error))
        if at and "\\" in text.split("\n")[int(at[1]) - 1].partition("#")[0]:
            raise BalanceError(
                say(
                    "{path}: {error}; a backslash in double quotes starts an escape, so {fix}",
                    path=path,
                    error=_syntax_fault(error),
                    fix=say(BACKSLASH),
                )
            ) from None
        raise BalanceError(
            say(
                '{path}: {error}; a setting looks like tasks = "cards/tasks.csv" or weak = 0.05, '
                "with straight quotes around text, / in paths and a point in decimals",
                path=path,
                error=_syntax_fault(error),
            )
        ) from None
    for table, entries in document.items():
        if not isinstance(entries, dict) or not (entries or table in Settings.__struct_fields__):
            yield str(path), table, entries
            continue
        for name, value in entries.items():
            key = f"{table}.{name}"
            located = key in _PATHS and (key, value) != ("publish.logo", "")
            yield str(path), key, _located(path, value) if located else value


def _syntax_fault(error: ValueError) -> str:
    """tomllib speaks only English, so other languages get just the place."""
    if language() == "en":
        return str(error)
    at = re.search(r"at line (\d+), column (\d+)", str(error))
    if at:
        return say("not valid TOML at line {line}, column {column}", line=at[1], column=at[2])
    return say("not valid TOML at the end of the file")


def _located(config: Path, value: object) -> object:
    """A path from the settings file, or a list of them, as it leads from the working folder."""
    if isinstance(value, list):
        return [_located(config, each) for each in value]
    return str(config.parent / value) if isinstance(value, str) else value


def _from_override(override: str) -> tuple[str, str, Any]:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise BalanceError(
            say("--set {given}: write KEY=VALUE, as in guessing.order=printed", given=override)
        )
    kind = inspect.type_info(_types().get(key, Any))
    value: object = text
    if key.startswith("columns.") or key in _TEXTS:  # text, even if it is 1 or 1250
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
    """The type of each setting, by its "table.key". The keys of two tables are free."""
    return {
        f"{table}.{name}": kind
        for table, struct in setting_types(Settings).items()
        if table not in ("columns", "game")
        for name, kind in setting_types(struct).items()
    }


def _setting_fault(key: str, value: object) -> str | None:
    if key.startswith("game."):
        return None
    if key == "columns.ignore":
        return type_fault(key, value, str | tuple[str, ...], say("a heading, or a list of them"))
    if key.startswith("columns."):
        return field_fault(key.removeprefix("columns.")) or type_fault(key, value, str)
    if key not in _types():
        return unknown_setting(key, _suggestion(key))
    excuses = say("each excuse its own [[check.excuse]] with card, rule and reason")
    fault = type_fault(key, value, _types()[key], excuses if key == "check.excuse" else "")
    return fault or (encoding_fault(str(value)) if key == "decks.encoding" else None)


def field_fault(name: str) -> str | None:
    """Why `name` cannot be a key of `[columns]`, or None if it can."""
    from balance.decks.columns import IGNORE, LAYOUTS

    fields = list(dict.fromkeys(column for layout in LAYOUTS for column in layout.synonyms))
    if name in fields or name == IGNORE:
        return None
    meant = next(filter(None, (layout.column(name) for layout in LAYOUTS)), name)
    fix = did_you_mean(meant, fields) or say("the fields are {fields}", fields=", ".join(fields))
    return say('no field is called "{name}"; {fix}', name=name, fix=fix)


def _suggestion(key: str) -> str:
    """The same name in another table, a near name in this one, or else the choices."""
    table, _, name = key.lower().rpartition(".")
    for known in _types():
        if known.endswith(f".{name}"):
            return say('did you mean "{word}"?', word=known)
    siblings = [known.split(".")[1] for known in _types() if known.startswith(f"{table}.")]
    if siblings:
        return key_suggestion(table, name, siblings)
    tables = ", ".join(f"[{table}]" for table in Settings.__struct_fields__)
    return say("settings stand in the tables {tables}", tables=tables)
