"""Write docs/reference.md: flags from the parser, settings from their types, fields from runs."""

import io
import json
import shlex
import shutil
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import msgspec
from typer.main import get_command

from balance.cli import app, main
from balance.settings import Settings, layouts

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference.md"
PROJECT = ROOT / "tests/release/project"
GATE = "--set check.games=0 --set check.trials=0"
# Run in order, in a copy of PROJECT. A null or an empty list hides its fields, so some take two.
RUNS = {
    "odds": ["odds tasks.csv --trials 200 --explain"],
    "try": ['try "sum >= 5" --dice 1..2 --target 35% --deck tasks.csv --trials 200'],
    "invent": ["invent --odds 20..30% --count 2 --dice 2 --rolls 1 --deck tasks.csv"],
    "advise": [
        "advise tasks.csv --card triple --throw 1,1,3",
        "advise tasks.csv --card pair --throw 1,2 --throw 1,3",
    ],
    "rewards": ["rewards tasks.csv"],
    "simulate (Zocken)": [
        "simulate tasks.csv --games 200 --players 2 --bots simple --set zocken.hand_sizes=2",
        "simulate tasks.csv --games 32 --compare zocken.discard_cost=1",
        "simulate tasks.csv --trace",
        "simulate tasks.csv --games 200 --bots simple --fair-start",
    ],
    "simulate (the race)": [
        "simulate clues.csv --games 200 --compare guessing.track=30",
        "simulate clues.csv --trace",
    ],
    "simulate (a game of your own)": [
        f"simulate --game {shlex.quote(str(ROOT / 'docs/examples/pig.py'))} --games 20 {more}"
        for more in ("--compare target=50", "--trace")
    ],
    "tune": ["tune mixed.csv --out priced.csv --games 0", "tune tasks.csv --out t.csv --games 40"],
    "clues": ["clues clues.csv --trials 200"],
    "fit": ["fit log.csv --deck clues.csv --out fitted.csv"],
    "quiz": ["quiz clues.csv --out quiz.html"],
    "annotate": ["annotate tasks.csv --out a.csv", "annotate clues.csv --out b.csv"],
    "print": ["print edited.csv --out cards.pdf --changed-since tasks.csv"],
    "check": [f"check tasks.csv clues.csv --update {GATE}"],
    "diff": [f"diff tasks.csv edited.csv {GATE}"],
}
SHARED_BY = 3  # a flag that so many commands describe alike is listed once
EXPLAINED_ONCE = {"schema", "deck", "starter", "players", "findings", "warnings", "skipped"}

Tree = dict[str, "Tree"]


def wrapped(text: str) -> str:
    indent = "  " if text.startswith("- ") else ""
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False)


def flag(option: Any) -> str:
    choices = [getattr(each, "value", each) for each in getattr(option.type, "choices", ())]
    value = "" if option.is_flag else option.metavar or "|".join(choices)
    default = getattr(option.default, "value", option.default)
    words = [f"- `{option.opts[0]} {value}".strip() + "`", option.help]
    if option.required:
        words.append("Required.")
    elif default and not callable(default) and "Default:" not in option.help:
        words.append(f"Default: {default.as_posix() if isinstance(default, Path) else default}.")
    return wrapped(" ".join(filter(None, words)))


def flags() -> Iterator[str]:
    program: Any = get_command(app)
    users: dict[str, list[str]] = defaultdict(list)
    for name, command in program.commands.items():
        for each in command.params:
            if each.param_type_name == "option" and not each.hidden:
                users[flag(each)].append(name)
    shared: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for line, names in users.items():
        if len(names) >= SHARED_BY:
            shared[tuple(names)].append(line)

    yield "## Flags"
    for name, command in program.commands.items():
        if own := [line for line, by in users.items() if name in by and len(by) < SHARED_BY]:
            taken = [p.metavar for p in command.params if p.param_type_name == "argument"]
            yield f"### `{' '.join([name, *taken])}`"
            yield "\n".join(own)
    yield "### Shared flags"
    for takers, lines in sorted(shared.items(), key=lambda group: -len(group[0])):
        others = [name for name in program.commands if name not in takers]
        if len(others) < len(takers):
            yield f"All commands but {', '.join(others)}:" if others else "All commands:"
        else:
            yield f"For {', '.join(takers)}:"
        yield "\n".join(lines)


def settings() -> Iterator[str]:
    yield "## Settings"
    yield "With their defaults; a bare key is unset."
    for title, entries in msgspec.to_builtins(Settings()).items():
        if entries:
            keys = (
                key if value is None else f"{key}={json.dumps(value, separators=(',', ':'))}"
                for key, value in entries.items()
            )
            yield wrapped(f"`[{title}]`: " + ", ".join(f"`{key}`" for key in keys))


def headings() -> Iterator[str]:
    yield "## Headings"
    yield "Other names for a column, read without case, accents or punctuation."
    for layout in layouts():
        columns = (f"`{column}`: {others}" for column, others in layout.synonyms.items() if others)
        yield wrapped(f"**A {layout.noun}.** {'; '.join(columns)}.")


def printed(line: str) -> Any:
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([*shlex.split(line), "--format", "json"])
        except SystemExit as end:
            if end.code:
                raise RuntimeError(f"{line}: {err.getvalue()}") from None
    return json.loads(out.getvalue())


def gather(value: object, tree: Tree) -> None:
    if isinstance(value, list):
        for item in value:
            gather(item, tree)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key != "rules" or not isinstance(item, dict):
                gather(item, tree.setdefault(key, {}))
            else:  # the settings again
                tree[key] = {}


def named(tree: Tree) -> str:
    def name(key: str, fields: Tree) -> str:
        if set(fields) == {"value", "low", "high"}:
            return f"{key}±"
        return f"{key}{{{named(fields)}}}" if fields else key

    return ", ".join(name(*field) for field in tree.items())


def fields() -> Iterator[str]:
    yield "## JSON fields"
    yield wrapped(
        "Besides [the common ones](commands.md#formats). Braces hold the fields of an object, or "
        "of each in a list; `±` stands for `{value, low, high}`."
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(PROJECT, Path(scratch, "project"))),
    ):
        for title, lines in RUNS.items():
            tree: Tree = {}
            gather([printed(line) for line in lines], tree)
            own = {key: tree[key] for key in tree if key not in EXPLAINED_ONCE}
            yield wrapped(f"**{title}**: `{named(own)}`")


def page() -> str:
    head = ["# Reference", "Written by `python scripts/reference.py`; do not edit."]
    return "\n\n".join([*head, *flags(), *settings(), *headings(), *fields()]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
