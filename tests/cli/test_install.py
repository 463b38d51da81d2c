"""What can be checked without installing. scripts/try_install.py does the rest."""

import subprocess
import sys
import tomllib
from pathlib import Path

from scripts.make_venv import OLDEST_PYTHON

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
WHEEL = PROJECT["tool"]["setuptools"]


def folder_of(package):
    return ROOT / WHEEL["package-dir"].get(package, package.replace(".", "/"))


def test_every_module_and_data_file_goes_into_the_wheel():
    packed = {
        path
        for package in WHEEL["packages"]
        for pattern in ("*.py", *WHEEL["package-data"].get(package, ()))
        for path in folder_of(package).glob(pattern)
    }
    present = {
        path
        for top in WHEEL["package-dir"].values()
        for path in (ROOT / top).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert packed == present
    assert ROOT / "balance/py.typed" in packed
    assert all((folder_of(package) / "__init__.py").exists() for package in WHEEL["packages"])


def test_the_oldest_python_is_stated_alike():
    assert PROJECT["project"]["requires-python"] == ">={}.{}".format(*OLDEST_PYTHON)


def test_version_as_a_module():
    done = subprocess.run(
        [sys.executable, "-m", "balance", "--version"], capture_output=True, text=True, timeout=60
    )
    assert done.stdout == f"balance {PROJECT['project']['version']}\n"


def test_the_shell_completes_commands_flags_and_choices(here, monkeypatch):
    monkeypatch.setenv("_BALANCE_COMPLETE", "complete_bash")
    for typed, offered in (("sim", "simulate"), ("odds --tr", "--trials"), ("odds --lang d", "de")):
        monkeypatch.setenv("COMP_WORDS", f"balance {typed}")
        monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
        assert here("")[1].split() == [offered]
