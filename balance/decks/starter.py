"""The made-up decks that come with the package."""

from importlib.resources import files
from pathlib import Path


def starter_path(name: str) -> Path:
    return Path(str(files("balance.starter") / name))


def is_starter(path: Path) -> bool:
    ours = starter_path(path.name)
    return ours.is_file() and ours.samefile(path)
