"""Every command, flag, setting and public name is in the manual."""

import re

import msgspec
import pytest
from typer.main import get_command

import balance
import balance.bots
from balance.cli import app
from balance.cli.parser import EXAMPLES
from balance.settings import Settings
from scripts import reference
from tests.docs.manual import DOCS, PAGES, text

PROGRAM = get_command(app)
PROSE = "".join(text(page) for page in PAGES if page != reference.PAGE)
FOREIGN = {"--no-deps", "--resolution"}  # of pip and uv
FOREIGN |= {"--python", "--python-platform", "--python-version", "--only-binary", "--reinstall"}
FOREIGN |= {"--id"}  # of uv, pip and winget


def flags(words):
    return set(re.findall(r"--[a-z][a-z-]*", words))


def flags_of(command):
    return flags(" ".join(name for param in command.params for name in param.opts))


def test_the_reference_is_up_to_date():
    assert text(reference.PAGE) == reference.page(), "run python scripts/reference.py"


@pytest.mark.parametrize("name", PROGRAM.commands)
def test_each_command_is_listed_with_its_flags_and_has_examples(name):
    command = PROGRAM.commands[name]
    assert f"`{name}`" in text(DOCS / "commands.md")
    assert EXAMPLES[name]
    assert flags_of(command) <= flags(text(reference.PAGE))


def test_the_manual_invents_no_flag():
    real = flags_of(PROGRAM).union(*map(flags_of, PROGRAM.commands.values()))
    assert flags(re.sub(r"\]\(.*?\)", "", PROSE)) - FOREIGN <= real | {"--help"}


def test_each_setting_is_explained():
    tables = msgspec.to_builtins(Settings()).values()
    keys = [key.removesuffix("_cost") for table in tables for key in table]  # named by its action
    assert not [key for key in keys if not re.search(rf"\b{key}\b", PROSE)]


@pytest.mark.parametrize("module", [balance, balance.bots])
def test_each_public_name_loads_and_is_documented(module):
    assert all(getattr(module, name) for name in module.__all__)
    assert not hasattr(module, "sovle")
    manual = text(DOCS / "python.md")
    assert not [name for name in module.__all__ if not re.search(rf"`{name}\b", manual)]
