"""Reads balance.toml and `--set`. Each table is typed beside the code that uses it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import inspect

from balance.errors import BalanceError, did_you_mean
from balance.games.guessing.rules import GuessingRules
from balance.games.zocken.rules import RewardSettings, ZockenRules
from balance.gate.settings import CheckSettings
from balance.render.settings import PublishSettings
from balance.results.dismissal import WarningSettings
from balance.sheets.read.limits import MAX_SETTINGS
from balance.sheets.read.text import decode, parse_toml, read_bytes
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

if TYPE_CHECKING:
    from balance.sheets.fields import Layout, Reading

CONFIG_NAME = "balance.toml"
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PATHS = (
    *("decks.tasks", "decks.clues", "decks.expansions", "decks.log"),
    *("check.baseline", "publish.logo"),
)
_TEXTS = ("decks.encoding", "publish.title", "publish.subtitle")
_LISTS = {
    "check.excuse": N_("each excuse its own [[check.excuse]] with card, rule and reason"),
    "warnings.dismiss": N_("each warning its own [[warnings.dismiss]] with card, kind and reason"),
}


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
    warnings: WarningSettings = msgspec.field(default_factory=WarningSettings)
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
    one_sheet = key == "decks.sheet" and not text.startswith("[")
    if key.startswith("columns.") or key in _TEXTS or one_sheet:  # text, even if it is 1 or 1250
        value = text[1:-1] if re.fullmatch(r'".*"', text) else text
    elif isinstance(kind, inspect.BoolType):
        value = _SWITCH.get(text.lower(), text)
    elif key == "zocken.actions":  # names need no quotes, which a shell would take away
        value = re.findall(r"""[^][,\s"']+""", text)
    else:
        by_seat = key == "zocken.start_chips" and "," in text
        is_list = by_seat or isinstance(kind, inspect.CollectionType)
        bare_list = is_list and not text.startswith("[")
        with suppress(ValueError):  # text needs no quotes on a command line
            value = parse_toml(key, f"value = [{text}]" if bare_list else f"value = {text}")[
                "value"
            ]
    return say("--set {given}", given=override), key, value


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
    fault = type_fault(key, value, _types()[key], say(_LISTS.get(key, "")))
    return fault or (encoding_fault(str(value)) if key == "decks.encoding" else None)


def field_fault(name: str) -> str | None:
    """Why `name` cannot be a key of `[columns]`, or None if it can."""
    from balance.sheets.choices import IGNORE

    fields = list(dict.fromkeys(column for layout in layouts() for column in layout.synonyms))
    if name in fields or name == IGNORE:
        return None
    meant = next(filter(None, (layout.column(name) for layout in layouts())), name)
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


def reading_of(settings: Settings) -> "Reading":
    """How the project's decks and logs are read."""
    from balance.sheets.choices import IGNORE
    from balance.sheets.fields import Reading
    from balance.sheets.headings import spelling

    encoding = settings.decks.encoding or None
    # Settings that were made in Python have not been checked.
    for fault in (*map(field_fault, settings.columns), encoding and encoding_fault(encoding)):
        if fault:
            raise BalanceError(fault)
    columns = dict(settings.columns)
    ignored = as_tuple(columns.pop(IGNORE, None))
    mapped = tuple((field, str(heading).strip()) for field, heading in columns.items())
    sheets = as_tuple(settings.decks.sheet)
    return Reading(layouts(), mapped, encoding, frozenset(map(spelling, ignored)), sheets)


def layouts() -> "tuple[Layout, ...]":
    """The games' kinds of table. They are imported only now, as many runs read no deck."""
    from balance.games.guessing.deck.layout import CLUES, LOG
    from balance.games.zocken.deck.layout import TASKS

    return TASKS, CLUES, LOG
