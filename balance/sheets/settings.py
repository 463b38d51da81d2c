"""The `[decks]` table of the settings, and the checks that every table of settings gets."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, get_type_hints

import msgspec
from msgspec import inspect

from balance.errors import BalanceError, did_you_mean
from balance.text.language import N_, say

Kind = TypeVar("Kind")

BACKSLASH = N_('write paths with /, as in "cards/tasks.csv", on Windows too')
_TYPE_WORDS = {
    "int": N_("a whole number"),
    "int | null": N_("a whole number"),
    "int | array": N_("a whole number, or a list of them"),
    "float": N_("a number"),
    "bool": N_("true or false"),
    "str": N_("text"),
    "str | null": N_("text"),
    "array": N_("a list"),
    "str | array | null": N_("a file in quotes, or a list of them"),
    "str | array": N_("a name in quotes, or a list of them"),
    "object": N_("a table"),
}


class DeckPaths(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The `[decks]` table. Once loaded, its paths lead from the working folder."""

    tasks: str | tuple[str, ...] | None = None  # several are shuffled together
    clues: str | tuple[str, ...] | None = None
    sheet: str | tuple[str, ...] = ()  # the one to take, where a file has several of a kind
    encoding: str | None = None
    expansions: tuple[str, ...] = ()  # `--with`: each joins whichever deck is of its kind
    log: str | tuple[str, ...] | None = None  # of play tests: files, or folders of them

    @property
    def task_files(self) -> tuple[str, ...]:
        """The files of the task deck."""
        return as_tuple(self.tasks)

    @property
    def clue_files(self) -> tuple[str, ...]:
        """The files of the clue deck."""
        return as_tuple(self.clues)

    @property
    def logs(self) -> tuple[str, ...]:
        """The play-test logs that are named."""
        return as_tuple(self.log)

    @property
    def files(self) -> tuple[str, ...]:
        """Every deck file that is named."""
        return (*self.task_files, *self.clue_files, *self.expansions)


def as_tuple(named: str | tuple[str, ...] | None) -> tuple[str, ...]:
    """A setting that takes one text or a list of them, without the empty ones."""
    return tuple(filter(None, [named] if isinstance(named, str) else named or ()))


def check_slashes(key: str, paths: Iterable[str]) -> None:
    """Say so if a file that the setting `key` names is missing because of a backslash."""
    for path in paths:
        # "cards\tasks.csv" is good TOML, with a tab in it.
        escaped = re.search(r"[\b\t\n\f\r]", path)
        if (escaped or ("\\" in path and os.sep == "/")) and not os.path.lexists(path):
            typed = json.dumps(path, ensure_ascii=False).replace("\\\\", "\\")
            if escaped:
                message = N_(
                    "{key} = {path}: no such file; a backslash starts an escape in double quotes, "
                    "so {fix}"
                )
            else:
                message = N_(
                    "{key} = {path}: no such file; a backslash parts no folders here, so {fix}"
                )
            raise BalanceError(say(message, key=key, path=typed, fix=say(BACKSLASH)))


def encoding_fault(name: str) -> str | None:
    """Why `name` is no encoding, or None if it is one."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return say(
            'no encoding is called "{name}"; give one like utf-8, windows-1250 or cp1251', name=name
        )
    return None


def convert_settings(values: Mapping[str, object], kind: type[Kind], table: str = "game") -> Kind:
    """Makes a `kind`, a msgspec Struct or a dataclass, from the values of the table `[table]`.

    A BalanceError lists every unknown key and every value of a wrong type.
    """
    types = setting_types(kind)
    faults = [
        type_fault(f"{table}.{name}", value, types[name])
        if name in types
        else unknown_setting(f"{table}.{name}", key_suggestion(table, name, types))
        for name, value in values.items()
    ]
    if any(faults):
        raise BalanceError("\n".join(filter(None, faults)))
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:  # from its own checks, or for want of a default
        raise BalanceError(say("in [{table}], {cause}", table=table, cause=error)) from None


def setting_types(kind: type) -> dict[str, Any]:
    """The type of each field of a msgspec Struct or a dataclass, by its name."""
    if issubclass(kind, msgspec.Struct):
        return {field.encode_name: field.type for field in msgspec.structs.fields(kind)}
    return get_type_hints(kind, include_extras=True)


def unknown_setting(key: str, fix: str) -> str:
    """Says that there is no setting `key`."""
    return say('unknown setting "{key}"; {fix}', key=key, fix=fix)


def key_suggestion(table: str, name: str, known: Iterable[str]) -> str:
    """The key of the table that `name` is a slip for, or else all its keys."""
    keys = list(known)
    return did_you_mean(name, keys) or say(
        "[{table}] has {keys}", table=table, keys=", ".join(keys) or say("no settings")
    )


def type_fault(key: str, value: object, kind: Any, wanted: str = "") -> str | None:
    """Why the setting `key` of type `kind` cannot have this value, or None if it can.

    `wanted` says what to give instead, where the type does not say it well.
    """
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        wanted = wanted or _in_words(kind, error)
        return say(
            "{key} cannot be {given}; give {wanted}", key=key, given=repr(value), wanted=wanted
        )
    return None


def _in_words(kind: Any, error: msgspec.ValidationError) -> str:
    """What msgspec expected, as a designer would say it."""
    if isinstance(info := inspect.type_info(kind), inspect.LiteralType):
        return f" {say('or')} ".join(f'"{choice}"' for choice in info.values)
    expected = re.split(", got | - at ", str(error).removeprefix("Expected "))[0]
    wanted = re.sub("`(.+?)`", lambda word: say(_TYPE_WORDS.get(word[1], "")) or word[1], expected)
    return wanted.replace("of length", say("of length"))
