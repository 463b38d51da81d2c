"""balance.toml and `--set`. Each table's type lives beside the code that uses it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from balance.decks.check_settings import CheckSettings
from balance.decks.delimited import decode
from balance.decks.files import read_bytes
from balance.decks.limits import MAX_SETTINGS
from balance.decks.nested import parse_toml
from balance.errors import BalanceError, did_you_mean
from balance.guessing.rules import GuessingRules
from balance.zocken.game.rules import ZockenRules
from balance.zocken.settings import RewardSettings

CONFIG_NAME = "balance.toml"
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TYPE_WORDS = {
    "int": "a whole number",
    "int | null": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "str": "text",
    "str | null": "text",
    "array": "a list",
    "object": "a table",
}


class DeckPaths(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[decks]` table. Once loaded, its paths lead from the working folder."""

    tasks: str | None = None
    clues: str | None = None
    encoding: str | None = None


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
        if fault := _fault(key, value):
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
        raise BalanceError(
            f'{path}: {error}; a setting looks like tasks = "cards/tasks.csv" or weak = 0.05, '
            "with straight quotes around text, / in paths and a point in decimals"
        ) from None
    for table, entries in document.items():
        if not isinstance(entries, dict) or not (entries or table in Settings.__struct_fields__):
            yield str(path), table, entries
            continue
        for name, value in entries.items():
            is_path = table == "decks" or (table, name) == ("check", "baseline")
            if is_path and isinstance(value, str):
                value = str(path.parent / value)
            yield str(path), f"{table}.{name}", value


def _from_override(override: str) -> tuple[str, str, object]:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise BalanceError(f"--set {override}: write KEY=VALUE, as in guessing.order=printed")
    kind = inspect.type_info(_types().get(key, Any))
    value: object = text
    if isinstance(kind, inspect.BoolType):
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
    }


def _fault(key: str, value: object) -> str | None:
    if key not in _types():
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
    return None


def _suggestion(key: str) -> str:
    """The same name in another table, a near name in this one, or else the choices."""
    table, _, name = key.lower().rpartition(".")
    for known in _types():
        if known.endswith(f".{name}"):
            return f'did you mean "{known}"?'
    siblings = [known.split(".")[1] for known in _types() if known.startswith(f"{table}.")]
    if siblings:
        return did_you_mean(name, siblings) or f"[{table}] has {', '.join(siblings)}"
    tables = ", ".join(f"[{table}]" for table in Settings.__struct_fields__)
    return f"settings stand in the tables {tables}"
