"""A designer's project: the files that it starts with, and those that no output may replace."""

import codecs
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.deck.layout import LOG
from balance.project.find import find_decks
from balance.project.load import starter_path
from balance.settings import CONFIG_NAME, Settings, load_settings, reading_of
from balance.sheets.read.document import BASELINE_MARK
from balance.sheets.read.files import load_sheets
from balance.sheets.read.header import find_header
from balance.sheets.read.text import read_bytes
from balance.sheets.settings import as_tuple
from balance.sheets.write.atomic import same_file
from balance.text.language import say
from balance.text.numbers import listed

# Perhaps a deck or a log that reads only with the right flags.
_KEPT = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods", ".toml")
_PAGE = re.compile(rb"\A<[?!]|\n\| (:--|--:) \|")  # XML, HTML, or a table in our Markdown
_TABLES = "|".join(Settings.__struct_fields__).encode()
_SETTINGS = re.compile(rb"(?m)^\W{0,9}\[(%s)\][ \t\r]*(#|$)" % _TABLES)
_STARTERS = {  # each kind of project's settings and decks
    "zocken": ("new-project.toml", ("zocken.csv", "clues.csv")),
    "market": ("market.toml", ("market.csv",)),
}


def protect(
    outputs: Iterable[Path],
    settings: Settings,
    config: Path | None = None,
    read: Iterable[Path] = (),
) -> None:
    """Refuse an output that is a deck, log, settings file or baseline, by any of its names.

    `read` are the files of this run. A log may be in no setting, so content counts too.
    """
    used = [*used_files(settings, config), *read]
    for path in outputs:
        what = kind_of(path, settings)
        table = path.suffix.lower() in _KEPT and path.is_file() and path.stat().st_size
        if what or table or any(same_file(path, each) for each in used):
            raise BalanceError(
                say("{path}: it is in use as {what}; name another file", path=path, what=what)
                if what
                else say("{path}: it is in use for something else; name another file", path=path)
            )


def protect_records(out: Path, settings: Settings) -> None:
    """`--force` may replace a deck, but never the rounds played, a baseline or the settings."""
    named = {
        say("a play-test log"): settings.decks.logs,
        say("a baseline"): as_tuple(settings.check.baseline),
        say("a settings file"): (CONFIG_NAME,),
    }
    found = kind_of(out, settings)
    for what, names in named.items():
        if what == found or any(same_file(out, Path(name)) for name in names):
            raise BalanceError(
                say("{path}: it is in use as {what}; name another file", path=out, what=what)
            )


def used_files(settings: Settings, config: Path | None = None) -> list[Path]:
    """What the settings name, and the files that they come from, whatever a flag overrides."""
    sources = [Path(CONFIG_NAME), *([config] if config else [])]
    versions = [settings]
    for source in sources:
        with suppress(BalanceError):
            versions.append(load_settings(source))
    named = (
        name
        for each in versions
        for name in (*each.decks.files, *each.decks.logs, each.check.baseline)
    )
    return [*sources, *(Path(name) for name in named if name)]


def kind_of(path: Path, settings: Settings) -> str | None:
    """What the file is, if its content makes it a part of a project. Faulty cards still count."""
    with suppress(BalanceError):
        data = read_bytes(path)
        if _PAGE.search(data):
            return None
        if BASELINE_MARK.search(data):
            return say("a baseline")
        if _SETTINGS.search(data):
            return say("a settings file")
        headers = filter(None, map(find_header, load_sheets(path, None, reading_of(settings))))
        if any(each.layout is LOG and each.complete for each in headers):
            return say("a play-test log")
        if any(each.complete for each in find_decks(path, None, settings)):
            return say("a deck")
    return None


def starter_files(kind: str = "zocken") -> dict[str, bytes]:
    """The contents of a new project's files, by their paths within it."""
    if kind not in _STARTERS:
        kinds = listed(list(_STARTERS), "or")
        raise BalanceError(
            say('no project is of the kind "{kind}"; use {kinds}', kind=kind, kinds=kinds)
        )
    template, names = _STARTERS[kind]
    # The market game's settings also run where they are installed, beside their deck.
    settings = starter_path(template).read_bytes().replace(b'"market.csv"', b'"cards/market.csv"')
    # Without the mark, Excel reads UTF-8 as the local code page and garbles the umlauts.
    decks = {
        f"cards/{name}": codecs.BOM_UTF8
        + starter_path(name).read_bytes().removeprefix(codecs.BOM_UTF8)
        for name in names
    }
    return {
        CONFIG_NAME: settings,
        **decks,
        "reports/.gitignore": b"/latest/\n",  # here, since the top folder often has its own
    }


def require_room(folder: Path, names: Iterable[str]) -> None:
    """Refuses a folder that already holds any of these names."""
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise BalanceError(
            say(
                "{folder}: already holds {names}; nothing was written. Choose"
                " another folder, or move what is in the way.",
                folder=folder,
                names=", ".join(taken),
            )
        )


def create_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Create every file, replacing none. After a failure, what was made is taken away again."""
    require_room(folder, files)
    with ExitStack() as undo:
        for name, content in files.items():
            path = folder / name
            try:
                for parent in reversed(path.parents):
                    if not parent.is_dir():
                        parent.mkdir()
                        undo.callback(_remove, parent)
                with path.open("xb") as file:
                    undo.callback(_remove, path)
                    file.write(content)
            except OSError as error:
                blocked = isinstance(error, FileExistsError)
                cause = (
                    say("{name} is in the way", name=error.filename) if blocked else error.strerror
                )
                raise BalanceError(
                    say(
                        "cannot write {path}: {cause}; nothing was written. Choose another folder.",
                        path=path,
                        cause=cause,
                    )
                ) from error
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()
