"""A game's settings as the fields of a form, and changed ones as lines for balance.toml."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from balance.errors import BalanceError
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.rules import OPEN_POINTS
from balance.settings import CONFIG_NAME
from balance.sheets.settings import setting_types, type_fault
from balance.text.language import N_, language, say
from balance.text.phrase import Phrase

Rules = TypeVar("Rules", bound=msgspec.Struct)
_OPTIONS = {
    "out": N_("out of cards"),
    "target": N_("chip target"),
    "rounds": N_("fixed rounds"),
    "random": N_("at random"),
    "printed": N_("as printed"),
    "smart": N_("when it pays"),
    "always": N_("always"),
    "never": N_("never"),
    "solver": N_("the solver"),
    "reader": N_("the reader"),
}


@dataclass(frozen=True)
class Field:
    """A setting, with what its declaration says of it."""

    name: str
    meaning: str
    kind: Any
    now: object
    otherwise: str = ""  # what holds if a switch is off

    @property
    def _types(self) -> list[inspect.Type]:
        """Those that the value may have, followed by those of a list's entries."""
        info = inspect.type_info(self.kind)
        types = list(info.types) if isinstance(info, inspect.UnionType) else [info]
        return types + [t.item_type for t in types if isinstance(t, inspect.CollectionType)]

    def _takes(self, kind: type) -> bool:
        return any(isinstance(each, kind) for each in self._types)

    @property
    def is_switch(self) -> bool:
        """Whether it is on or off."""
        return self._takes(inspect.BoolType)

    @property
    def is_detail(self) -> bool:
        """Switches settle fine points, and fractions are assumptions rather than rules."""
        return self.is_switch or self._takes(inspect.FloatType)

    @property
    def options(self) -> dict[str, str]:
        """The words of which it takes one, if it does, with their labels."""
        return {word: say(_OPTIONS[word]) for word in getattr(self._types[0], "values", ())}

    @property
    def boxes(self) -> dict[str, str]:
        """The words of which it takes any, with their labels."""
        actions = ACTIONS if self.name == "actions" else {}
        return {name: say(action.label) for name, action in actions.items()}

    @property
    def text(self) -> str:
        """Its present value, as the form holds it."""
        if isinstance(self.now, tuple) and self.boxes:
            return ", ".join(name for name in self.boxes if name in self.now)
        return typed(self.now)

    def read(self, text: str) -> object:
        """The value of what was typed."""
        if self.is_switch:
            return text == "true"
        if self.options:
            return text
        if self.boxes:
            return tuple(re.findall(r"\w+", text))
        fractions = self._takes(inspect.FloatType)
        if fractions:  # 1,5 is one number, but 1,2,1 and 1.5,2 are lists
            text = re.sub(r"(?<![\d.])(?<!\d,)(\d+),(\d+)(?![\d.]|,\d)", r"\1.\2", text)
        numbers = tuple(_number(word, fractions) for word in re.findall(r"[^][,;\s]+", text))
        if len(numbers) == 1 and not isinstance(self._types[0], inspect.CollectionType):
            return numbers[0]
        if self._takes(inspect.CollectionType):
            return numbers
        if not numbers and self._takes(inspect.NoneType):
            return None
        raise BalanceError(say("Give one number.") if fractions else say("Give one whole number."))


def _number(word: str, fractions: bool) -> float:
    if re.fullmatch(r"-?[0-9]{1,18}", word):
        return float(word) if fractions else int(word)
    if not fractions:
        raise BalanceError(say('"{word}" is not a whole number.', word=word))
    try:
        number = float(word.removesuffix("%") + "e-2" * word.endswith("%"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BalanceError(say('"{word}" is not a number.', word=word))
    return number


def typed(value: object) -> str:
    """A value as a designer would type it."""
    if isinstance(value, tuple | list):
        return ("; " if any(isinstance(v, float) for v in value) else ", ").join(map(typed, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", "," if language() == "de" else ".")
    return "true" if value is True else "" if value is None or value is False else str(value)


def fields_of(rules: msgspec.Struct) -> Iterator[Field]:
    """Those settings whose declarations give their meaning."""
    for name, kind in setting_types(type(rules)).items():
        said = [str(each) for each in getattr(kind, "__metadata__", ()) if isinstance(each, Phrase)]
        if said := said or list(map(say, OPEN_POINTS.get(name, ()))):
            yield Field(name, said[0], kind, getattr(rules, name), *said[1:])


def tried_rules(rules: Rules, texts: Mapping[str, str]) -> tuple[Rules, dict[str, str]]:
    """The rules with what was typed, and what is wrong with each field that cannot be taken."""
    values, faults = {}, {}
    for field in fields_of(rules):
        if texts.get(field.name, field.text) != field.text:
            try:
                values[field.name] = value = field.read(texts[field.name])
                if fault := type_fault(field.name, value, field.kind):
                    faults[field.name] = fault
            except BalanceError as error:
                faults[field.name] = str(error)
    if faults:
        return rules, faults
    try:
        return _changed(rules, values), {}
    except BalanceError as error:  # from the rules' own checks, which name their settings
        named = [word for word in re.findall(r"\w+", str(error)) if word in values]
        return rules, {[*named, *values][0]: str(error)}


def _changed(rules: Rules, values: Mapping[str, object]) -> Rules:
    try:
        return msgspec.convert({**msgspec.structs.asdict(rules), **values}, type(rules))
    except msgspec.ValidationError as error:
        raise BalanceError(str(error)) from None


def differences(old: msgspec.Struct, new: msgspec.Struct) -> dict[str, object]:
    """The new value of each setting that has one."""
    values = msgspec.structs.asdict(new)
    return {name: value for name, value in values.items() if value != getattr(old, name)}


@dataclass(frozen=True)
class SettingLines:
    """How to change the settings file: delete the `old` lines, and paste the new ones."""

    where: str
    lines: str
    old: tuple[str, ...] = ()


def paste_for(config: Path | None, table: str, values: Mapping[str, object]) -> SettingLines:
    """For the file as it is, since TOML takes no table and no key twice. None unsets a key."""
    import tomlkit

    from balance.sheets.read.text import decode, read_bytes

    path, heading = config or Path(CONFIG_NAME), f"[{table}]"
    given = ((key, json.dumps(v, ensure_ascii=False)) for key, v in values.items() if v is not None)
    new = "".join(f"{key} = {text}\n" for key, text in given)
    if not path.exists():
        where = say("Save this as a new text file, {path}:", path=path.absolute())
        return SettingLines(where, f"{heading}\n{new}")
    document = tomlkit.parse(text := decode(path, read_bytes(path))[0])
    if table not in document:
        return SettingLines(
            say("Paste this at the end of {path}:", path=path), f"\n{heading}\n{new}"
        )
    section: Any = document[table]
    if re.search(rf"^\s*\[\s*{table}\s*\]", text, re.MULTILINE):
        old = (f"{key} = {section.item(key).as_string()}" for key in values if key in section)
        where = say(
            "Paste this into {path}, on a new line below {heading}:", path=path, heading=heading
        )
        return SettingLines(where, new, tuple(old))
    for key, value in values.items():  # the table is written inline, or with dotted keys
        if value is None:
            del section[key]
        else:
            section[key] = value
    return SettingLines(say("Replace all of {path} with this:", path=path), tomlkit.dumps(document))
