"""Every command, flag, setting and public name is in the manual."""

import re
import tomllib

import msgspec
import pytest
from typer.main import get_command

import balance
import balance.bots
from balance.cli import app
from balance.decks.settings import Settings
from tests.docs.manual import DOCS, sections, text

PROGRAM = get_command(app)
DEFAULTS = msgspec.json.decode(msgspec.json.encode(Settings()))


def flags(words):
    return set(re.findall(r"--[a-z][a-z-]*", words))


def flags_of(command):
    return flags(" ".join(name for param in command.params for name in param.opts))


@pytest.mark.parametrize("name", PROGRAM.commands)
def test_each_command_has_a_section_with_its_flags(name):
    manual = sections(DOCS / "commands.md")
    (own,) = (body for title, body in manual.items() if re.match(rf"`balance {name}\b", title))
    command = PROGRAM.commands[name]
    assert re.search("Examples?:", command.help)
    assert flags_of(command) <= flags(own + manual["Shared flags"])


def test_the_manual_has_the_programs_own_flags_and_invents_none():
    documented = flags(re.sub(r"\]\(.*?\)", "", text(DOCS / "commands.md")))
    real = flags_of(PROGRAM).union(*map(flags_of, PROGRAM.commands.values()))
    assert documented == real | {"--help"}


@pytest.mark.parametrize("table", DEFAULTS)
def test_each_setting_is_listed_with_its_default(table):
    listed = {}
    section = sections(DOCS / "settings.md")[f"`[{table}]`"]
    for names, defaults in re.findall(r"(?m)^\| (`.*?)\|(.*?)\|", section):
        keys = re.findall(r"\w+", names)
        values = tomllib.loads(f"values = [{defaults}]")["values"] or [None]
        listed.update(zip(keys, values * len(keys) if len(values) == 1 else values, strict=True))
    assert listed == DEFAULTS[table]


@pytest.mark.parametrize("module", [balance, balance.bots])
def test_each_public_name_loads_and_is_documented(module):
    assert all(getattr(module, name) for name in module.__all__)
    assert not hasattr(module, "sovle")
    manual = text(DOCS / "python.md")
    assert not [name for name in module.__all__ if not re.search(rf"`{name}\b", manual)]
