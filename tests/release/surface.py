"""What users rely on: flags, JSON fields, CSV columns, file names, settings and Python names.

To freeze a release, at its commit: python tests/release/surface.py tests/release/VERSION.toml

The surface is a list of facts for each part of each use, worded so that an addition takes none
away. It is seen from outside, through `python -m balance` and the names in docs/python.md.
Frozen files, and the files in project/ on which they rest, are added to and never edited.
"""

import csv
import inspect
import io
import json
import os
import runpy
import shlex
import shutil
import sys
import tempfile
import textwrap
from collections import defaultdict
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from enum import Enum
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path, PurePath
from unittest import mock

import openpyxl
import typer.main

import balance
import balance.bots

# So few games leave some figures null by chance, so they are played as the first release did.
FEW = "--trials 200 --games 32 --set zocken.last_round_draw=true"
GATE = "--set check.games=0 --set check.trials=200"
# Run in order, in one copy of project/. One that ends in --format runs with json, then with csv.
COMMANDS = f"""
odds tasks.csv --trials 200 --explain --format
odds mixed.csv --trials 200 --play casual --format
odds tasks.csv --trials 0 --lang de --format
rewards tasks.csv --format
rewards mixed.csv --lang de --format
try "kind >= 2" --dice 2..3 --rolls 2,unlimited --keep no,yes,lock --trials 200 --format
try "has(6)" --dice 1 --rolls unlimited --for 1,2,all --target 35% --deck tasks.csv --format
try "sum >= 5" --dice 1..2 --deck tasks.csv --trials 0 --format
try "kind >= 3 and can_sum(7)" --dice 2d20,10d20 --rolls 2 --keep no,yes --trials 200 --format
advise tasks.csv --card triple --throw 1,1,3 --format
advise tasks.csv --card pair --throw 1,2 --throw 1,3 --format
advise tasks.csv --card even --format
advise tasks.csv --card even --call 0 --throw 3 --format
advise tasks.csv --card ladder --throw 1,2,6 --throw 1,2,5 --locked 1,2 --format
advise tasks.csv --card top --throw 3 --beat 4 --seat 1 --format
advise tasks.csv --card race --throw 3 --format
goals
simulate tasks.csv --games 32 --bots simple,random,extra-roll,smart --format
simulate tasks.csv --games 32 --bots simple --compare zocken.discard_cost=1 --format
simulate tasks.csv --games 200 --players 2 --bots simple --set zocken.hand_sizes=2 --format json
simulate tasks.csv --trace --format
simulate clues.csv --games 20 --bots always,never,smart,smart --format
simulate clues.csv --games 20 --compare guessing.track=30 --format
simulate clues.csv --trace --bots always --format
tune tasks.csv --out tuned.csv --force --games 40 --vary dice,rolls --max-changes 2 --format
tune mixed.csv --out priced.csv --force --games 0 --format
clues clues.csv --trials 200 --format
clues clues.csv --trials 0 --players 2 --lang de --set guessing.order=printed --format
fit log.csv --deck clues.csv --out fitted.csv --force --format
fit log.csv --out guessed.csv --set guessing.order=printed --format json
check tasks.csv clues.csv --update {GATE} --format
check tasks.csv clues.csv {GATE} --format json
check tasks.csv clues.csv --strict {GATE} --junit junit.xml --summary summary.md --format json
check --config edited.toml --format
diff reports/baseline.json edited.csv --set check.games=0 --format
diff tasks.csv mixed.csv --set check.games=0 --format
check --config edited.toml --update --format
check mixed.csv --update --baseline mixed.json --set check.games=1000 --format json
report tasks.csv clues.csv {FEW} --formats all
report tasks.csv clues.csv {FEW} --formats md,csv,json,xlsx,pdf --lang de --paper letter --out de
report mixed.csv edited.csv --trials 200 --games 0 --formats csv,json --out two --set zocken.bank=40
report clues.csv fitted.csv --trials 0 --games 0 --formats csv --out clues
report mixed.csv crowd.csv --trials 200 --games 0 --formats html,csv,json,svg --lang de --out both
"""
# JSON fields whose value is a promise too: the format's version, and defaults that no flag shows.
FIXED = {"schema", "seed", "players"}
PARSED = {"integer": "int", "text": "str"}  # Typer's versions differ in these names


def surface():
    """{use: {part: facts}}. A use that fails has its error in place of its facts."""
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(Path(__file__).with_name("project"), Path(scratch, "project"))
        with chdir(project):
            uses = {each.__name__: attempt(each) for each in (flags, settings, signatures, results)}
            for line in COMMANDS.strip().splitlines():
                for end in (" json", " csv") if line.endswith("--format") else ("",):
                    uses[f"balance {line}{end}"] = attempt(outputs, line + end)
    return uses


def attempt(look, *args):
    facts = defaultdict(dict)
    try:
        for part, fact in look(*args):
            facts[part][fact] = None
    except Exception as error:  # keep looking, so that one run names every loss
        facts["error"][repr(error)] = None
    # A field is whole only if it never holds another number.
    return {
        part: [
            fact
            for fact in found
            if not (fact.endswith(": whole") and fact.replace(": whole", ": number") in found)
        ]
        for part, found in facts.items()
    }


def run(line):
    out, err = io.StringIO(), io.StringIO()
    argv = mock.patch("sys.argv", ["balance", *shlex.split(line)])
    with argv, redirect_stdout(out), redirect_stderr(err):
        try:
            runpy.run_module("balance", run_name="__main__")
        except SystemExit as end:
            if end.code not in (None, 0, 1):
                raise RuntimeError(err.getvalue()) from None
    return out.getvalue()


def flags():
    """Read from the parser that the program builds, since --help leaves out hidden aliases."""
    built = []
    build = typer.main.get_command
    with mock.patch("typer.main.get_command", lambda app: built.append(build(app)) or built[-1]):
        run("--help")
    yield "commands", "balance"
    yield from (("balance", name) for name in built[0].context_settings["help_option_names"])
    for command, parser in {"": built[0], **built[0].commands}.items():
        part = f"balance {command}".strip()
        yield "commands", part
        arguments = [each for each in parser.params if each.param_type_name == "argument"]
        for each in parser.params:
            names = [*each.opts, *each.secondary_opts]
            for name in [f"argument {arguments.index(each) + 1}"] if each in arguments else names:
                choices = getattr(each.type, "choices", ())
                yield from ((part, f"{name} {plain(choice)}") for choice in choices)
                if not choices:
                    yield part, f"{name}: {PARSED.get(each.type.name, each.type.name)}"
                if each.multiple or each.nargs == -1:
                    yield part, f"{name} repeats"
                if not each.required:
                    default = each.default() if callable(each.default) else each.default
                    yield part, f"{name} = {plain(default)!r}"


def plain(value):
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, PurePath):
        return value.as_posix()
    return list(value) if isinstance(value, tuple) else value


def outputs(line):
    """What a command prints for programs, and the files that it writes."""
    before = stamps()
    printed = run(line)
    yield "command", "runs"
    if line.endswith("--format json"):
        yield from fields(json.loads(printed))
    elif line.endswith("--format csv"):
        yield from (("columns", name) for name in header(printed))
    for path in sorted(path for path, _ in stamps() - before):
        name = path.as_posix()
        yield "files", name
        if path.suffix == ".csv":
            yield from ((name, column) for column in header(path.read_text("utf-8-sig")))
        elif path.suffix == ".xlsx":
            yield from ((name, sheet) for sheet in openpyxl.load_workbook(path).sheetnames)
        elif path.name == "report.json":
            yield from fields(json.loads(path.read_bytes()), name)


def stamps():
    files = (path for path in Path().rglob("[!.]*") if path.is_file())
    return {(path, path.stat().st_mtime_ns) for path in files}


def header(text):
    first = text.partition("\n")[0]
    return next(csv.reader([first], delimiter=";" if ";" in first else ","))


def fields(record, path="$"):
    """Each field by its parent's path. A null has no type, so it may gain a value."""
    for key, value in record.items():
        if path == "$" and key in FIXED:
            yield path, f"{key} = {value}"
        yield from typed(path, key, value)


def typed(path, key, value):
    yield path, key
    if isinstance(value, dict):
        yield from fields(value, f"{path}.{key}")
    elif isinstance(value, list):
        yield path, f"{key}: list"
        for item in value:
            yield from typed(path, f"{key}[]", item)
    elif value is not None:
        yield path, f"{key}: {kind(value)}"


def kind(value):
    kinds = {bool: "bool", Integral: "whole", Fraction: "fraction", Real: "number", str: "text"}
    return next(name for each, name in kinds.items() if isinstance(value, each))


def settings():
    """Each key with its default, and that the key can be set."""
    defaults = balance.load_settings()
    for table, entries in members(defaults).items():
        for key, default in members(entries).items():
            yield table, f"{key} = {plain(default)!r}"
            with suppress(balance.BalanceError):
                value = json.dumps(UNSET.get(key) if default is None else default, default=str)
                balance.load_settings(overrides=[f"{table}.{key}={value}"])
                yield table, f"{key} can be set"
    for choice in CHOICES:
        balance.load_settings(overrides=[choice])
        yield "choices", choice


UNSET = {"tasks": "a", "clues": "a", "baseline": "a", "unsolved_points": 1, "hard_above": 0.5}
CHOICES = [
    "guessing.order=printed",
    "guessing.moves_first=reader",
    "guessing.steal_policy=always",
    "guessing.steal_policy=never",
    "zocken.hand_sizes=5",
    "check.bots=smart",
]


def members(thing):
    """A table of settings by key. A table with keys of the user's choosing has none to pin."""
    names = getattr(thing, "__struct_fields__", None) or getattr(thing, "__dict__", ())
    return {name: getattr(thing, name) for name in names}


def signatures():
    for module in (balance, balance.bots):
        for name in module.__all__:
            thing = getattr(module, name)
            yield module.__name__, name
            if name not in ("BalanceError", "Card", "Move", "View"):  # never called by users
                yield from parameters(f"{module.__name__}.{name}", thing)
    yield from (("BalanceError", base.__name__) for base in balance.BalanceError.__mro__)


def parameters(part, function):
    for position, each in enumerate(inspect.signature(function).parameters.values(), 1):
        if each.kind is not each.POSITIONAL_ONLY:
            yield part, each.name
        if each.kind is not each.KEYWORD_ONLY:
            yield part, f"{position}: {each.name}"
        if each.default is not each.empty:
            yield part, f"{each.name} = {plain(each.default)!r}"


def results():
    """The documented attributes and columns. Each function is called with the least it needs."""
    few = ["check.games=0", "check.trials=0"]
    quick = balance.load_settings(overrides=few)
    tasks, mixed, clues = map(balance.load_deck, ("tasks.csv", "mixed.csv", "clues.csv"))
    odds = balance.solve("sum >= 4", 1)
    yield from holds("solve", odds, "p exact sample")
    yield from holds("solve.sample", odds.sample(200, seed=1), "p low high")
    for name, deck in (("task deck", tasks), ("clue deck", clues)):
        yield from holds(name, deck, "cards warnings _repr_html_")
    yield from holds("solve", odds, "_repr_html_")

    tables = {
        "odds_table": balance.odds_table(tasks),
        "odds_table explained": balance.odds_table(mixed, trials=200, explain=True),
        "rewards_table": balance.rewards_table(tasks),
        "rewards_table unpriced": balance.rewards_table(mixed),
        "try_table": balance.try_table("sum >= 4", 1),
        "try_table priced": balance.try_table("sum >= 4", "1..2", target="30%", deck=tasks),
        "clues_table": balance.clues_table(clues),
        "clues_table sampled": balance.clues_table(clues, trials=200),
        "tune": balance.tune(tasks, games=40),
        "fit": balance.fit("log.csv"),
    }
    for name, table in tables.items():
        yield from ((name, column) for column in table.columns)

    views = []

    def bot(view):
        views.append(view)
        return balance.bots.Attempt(view.hand[0]) if view.result is None else None

    games = {
        "simulate": balance.simulate(tasks, 20, players=2, bots=[bot, "simple"]),
        "simulate race": balance.simulate(clues, 20),
    }
    for name, played in games.items():
        yield from holds(name, played, "games findings wins _repr_html_")
        for figure in (played.wins[0], played.rounds, played.unfinished):
            yield from holds(f"{name} figure", figure, "value low high")
        for table in ("seats", "figures", "cards", "actions", "table_sizes", "steals", "skill"):
            yield name, table
            yield from ((f"{name}.{table}", column) for column in getattr(played, table).columns)
    seen = "seat opponents round hand discards deck result attempted can_buy chips hand_sizes"
    for view in views:
        yield from holds("View", view, f"{seen} bank draw_pile rules random")
        yield from (("View.can_buy", action) for action in sorted(view.can_buy))
    yield from (("View.rules", key) for key in members(views[0].rules))
    card = views[0].hand[0]
    yield from holds("Card", card, "id players chips p p_extra_roll")
    moves = balance.bots
    yield from holds("Attempt", moves.Attempt(card), "card opponent extra_roll")
    yield from holds("Swap", moves.Swap(card, 1), "card opponent")
    yield from holds("ForceDraw", moves.ForceDraw(1), "opponent")
    for move in (moves.Discard(), moves.ExtraTurn()):
        yield "Move", f"{type(move).__name__}: {isinstance(move, moves.Move)}"

    written = balance.write_report(mixed, "python", formats="md", trials=0, games=0)
    yield from (("write_report", path.as_posix()) for path in written)
    run(f"check tasks.csv --update --baseline python/base.json --set {' --set '.join(few)}")
    checked = balance.check(["edited.csv"], quick, baseline="python/base.json")
    yield from holds("check", checked, "passed failures")
    yield from holds("check.failures[]", checked.failures[0], "card rule message")
    changes = balance.diff("tasks.csv", "edited.csv", quick).changes
    yield from holds("diff.changes[]", changes[0], "card cause message")


def holds(part, thing, names):
    for name in names.split():
        if hasattr(thing, name):
            yield part, name
            if isinstance(value := getattr(thing, name), str | Real):
                yield part, f"{name}: {kind(value)}"


def as_toml(uses):
    lines = ["# Written by tests/release/surface.py. Never edit it."]
    for use, parts in uses.items():
        lines += ["", f"[{quoted(use)}]"]
        for part, facts in parts.items():
            # A line may break between facts only.
            words = [quoted(fact).replace(" ", "\0") for fact in shortest(facts)]
            text = f"{quoted(part)} = [{', '.join(words)}]"
            wrapped = textwrap.wrap(
                text, 100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
            )
            lines += [line.replace("\0", " ") for line in wrapped]
    return "\n".join(lines) + "\n"


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def shortest(facts):
    """Without the facts that another one implies."""
    implied = {fact.partition(sign)[0] for fact in facts for sign in (": ", " = ") if sign in fact}
    return [fact for fact in facts if fact not in implied]


if __name__ == "__main__":
    os.environ["NUMBA_DISABLE_JIT"] = "1"  # so few games are played sooner than compiled
    if sys.argv[1:] == ["-"]:  # for the test
        json.dump(surface(), sys.stdout)
    elif len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Name a new file: a release's surface is never rewritten.")
    else:
        found = surface()
        if errors := [f"{use}: {found[use]['error']}" for use in found if "error" in found[use]]:
            sys.exit("\n".join(errors))
        Path(sys.argv[1]).write_text(as_toml(found), "utf-8")
