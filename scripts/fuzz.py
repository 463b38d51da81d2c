"""Feeds random input to the goal parser, the dice parser and the table reader.

The only right outcomes are a result or a BalanceError. Anything else is printed with its input.

    python scripts/fuzz.py --seconds 60 --seed 1
"""

import argparse
import io
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import Any
from zipfile import ZipFile

from balance.dice.dice import parse_dice
from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.odds.solve import solve
from balance.project.load import load_deck
from balance.sheets.write.edit import write_deck, write_grid

ODD = [
    *"\"'“”,;\t\n\r\0()[]{}<>=&#%-+./\\:?!∞²٣İß\xa0\u200b\ufeff😀",
    *("", "0", "-1", "1e99", "999999999", "9" * 30, "9" * 5000, "nan", "null", "true", "1/0"),
    *("..", "[[", "sep=", "clue 3", "dice", "2026-01-02", "\\ud800", "[]", "{}", "XFD1048576"),
]
GRAMMAR = {
    "GOAL": "FORM|FORM|FORM|FORM unless TEST|call x in SET: FORM|call each x in SET: FORM",
    "FORM": "TEST|TEST|TEST then TEST|every TEST|finally TEST|relay TEST|most VALUE|least VALUE"
    "|most VALUE if TEST|finally most VALUE",
    "TEST": "VALUE SIGN VALUE|VALUE SIGN NUMBER|sum SIGN NUMBER|VALUE in SET|VALUE not in SET"
    "|has(NUMBER, NUMBER)|can_sum(NUMBER)|groups(NUMBER, NUMBER)|not TEST|(TEST or TEST)"
    "|TEST and TEST",
    "VALUE": "NUMBER|sum|kind|straight|x|count(SET)|count(odd)|highest(NUMBER)"
    "|lowest(NUMBER)|die(NUMBER)|(VALUE STEP VALUE)|-VALUE",
    "SET": "NUMBER..NUMBER|1..3|(NUMBER, NUMBER)",
    "NUMBER": "0|1|1|2|2|3|4|7|-2|100000|99999999999999999999",
    "SIGN": "==|>=|<=|<|>|!=",
    "STEP": "+|-|*|//|%",
    "DICE": "COUNT|KIND|KIND|KIND+KIND",
    "KIND": "COUNTd4|COUNTW2|d1|d{FACE,FACE,FACE}|COUNTd{FACE;FACE}",
    "COUNT": "1|2|3",
    "FACE": "0|1|2|-3|100000|sword|x",
}
TABLES = [
    [
        ["id", "players", "chips", "dice", "rolls", "keep", "goal", "odds", "copies"],
        ["007", "all", 2, "2d4", 2, "yes", "has(3, 4)", "", 1],
        ["Würfel", 1, 3, "", "", "", "", 0.35, 2],
    ],
    [["card", "number", "clue", "strength"], ["Owl", 1, "I hoot.", 0.1], ["Owl", 2, "?", ""]],
    [["answer", "clue 1", "clue 2", "strength 1"], ["Owl", "a", "!b", "weak"]],
    [["card", "guessers", "clues", "solved", "solver"], ["Owl", 3, "1 2", "yes", 2]],
]
LISTS = [
    (".json", b'{"c": [{"answer": "a", "clues": ["?", {"text": "b"}], "strengths": [null, 0.1]}]}'),
    (".toml", b'[[c]]\nanswer = "a"\n[[c.clues]]\ntext = "b"\nstrength = 0.1\nnumber = 1\n'),
]
FORMATS = (".csv", ".tsv", ".xlsx", ".ods", ".json", ".toml")


def grown(rng: Random, symbol: str, depth: int = 0) -> str:
    choices = GRAMMAR[symbol].split("|")
    form = rng.choice(choices if depth < rng.randint(3, 7) else choices[:1])
    return re.sub("|".join(GRAMMAR), lambda part: grown(rng, part[0], depth + 1), form)


def mangled(rng: Random, text: str) -> str:
    parts = re.findall(r"\w+|\W", text) or [""]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        new = rng.choice(rng.choice([ODD, parts]))
        parts[at] = rng.choice([new, new, parts[at] + new, (parts[at] * 150)[:5000]])
    return "".join(parts)


def some_card(rng: Random) -> tuple[Any, ...]:
    goal = grown(rng, "GOAL")
    if not goal.startswith("call"):
        goal = re.sub(r"\bx\b", "2", goal)
    goal = mangled(rng, goal) if rng.random() < 0.3 else goal
    rolls, keep = rng.choice([1, 2, 3, "unlimited"]), rng.choice(["no", "yes", "lock"])
    return goal, rng.choice(["2", "3d3", grown(rng, "DICE")]), rolls, keep, rng.randint(1, 3)


def try_card(*card: Any) -> None:
    seats = solve(*card).seats
    assert sum(seats) <= 1 + 1e-9, seats


def some_dice(rng: Random) -> tuple[Any, ...]:
    dice = grown(rng, "DICE")
    return (mangled(rng, dice) if rng.random() < 0.7 else dice,)


def try_dice(text: str) -> None:
    dice = parse_dice(text)
    if dice.outcomes < 2000:
        try_card("kind >= 2", text, 2, "yes")


@cache
def clean_files() -> list[tuple[str, bytes]]:
    files = list(LISTS)
    with tempfile.TemporaryDirectory() as folder:
        for grid in TABLES:
            for suffix in FORMATS:
                write_grid(grid, path := Path(folder, f"deck{suffix}"), force=True)
                files.append((suffix, path.read_bytes()))
    return files


def some_file(rng: Random) -> tuple[Any, ...]:
    suffix, data = rng.choice(clean_files())
    if rng.random() < 0.15:
        at = rng.randrange(len(data))
        data = data[:at] + rng.randbytes(2) + rng.choice([b"", data[at + 2 :], data[at + 2 :]])
    elif data.startswith(b"PK"):
        data = mangled_workbook(rng, ZipFile(io.BytesIO(data)))
    else:
        data = mangled(rng, data.decode()).encode(
            rng.choice(["utf-8", "utf-16", "cp1252"]), "replace"
        )
    return suffix, data, rng.choice([suffix, *FORMATS])


def mangled_workbook(rng: Random, book: ZipFile) -> bytes:
    """With one text or attribute changed, so that the XML mostly stays well-formed."""
    parts = [name for name in book.namelist() if re.search("sheet|content|workbook|styles", name)]
    chosen, file = rng.choice([*parts, *(name for name in parts if "sheet1" in name)]), io.BytesIO()
    with ZipFile(file, "w") as out:
        for name in book.namelist():
            xml = book.read(name).decode()
            if name == chosen:
                spot = rng.choice([*re.finditer(r'(?<==")(?!http|urn)[^"]*|(?<=>)[^<]+', xml)])
                xml = xml[: spot.start()] + mangled(rng, spot[0]) + xml[spot.end() :]
            out.writestr(name, xml)
    return file.getvalue()


def try_file(suffix: str, data: bytes, out: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"deck{suffix}")).write_bytes(data)
        with suppress(BalanceError):
            load_log(path)
            return
        deck = load_deck(path)
        assert deck.cards
        write_deck(deck, Path(folder, f"out{out}"), {(min(deck.rows.values()), "note"): 1})


TARGETS: dict[str, tuple[Callable[[Random], tuple[Any, ...]], Callable[..., None]]] = {
    "goals": (some_card, try_card),
    "dice": (some_dice, try_dice),
    "tables": (some_file, try_file),
}


def outcome(target: str, seed: str) -> str:
    """Either "result" or "refusal"; any other exception is passed on with its input."""
    make, attempt = TARGETS[target]
    case = make(Random(seed))
    try:
        attempt(*case)
    except BalanceError:
        return "refusal"
    except Exception as error:
        error.add_note(f"{target}, case {seed}: {case!r:.600}")
        raise
    return "result"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=TARGETS)
    options = parser.parse_args()
    targets = [options.only] if options.only else list(TARGETS)
    crashes = set()
    for target in targets:
        counts = Counter[str]()
        end = time.monotonic() + options.seconds / len(targets)
        while time.monotonic() < end:
            try:
                counts[outcome(target, f"{options.seed}-{counts.total()}")] += 1
            except Exception as error:
                counts["crash"] += 1
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (frame.filename, frame.lineno) not in crashes:
                    crashes.add((frame.filename, frame.lineno))
                    traceback.print_exception(error, limit=-3)
        print(f"{target}: {dict(counts)}", flush=True)
    return bool(crashes)


if __name__ == "__main__":
    sys.exit(main())
