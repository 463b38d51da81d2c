"""The baseline file: the snapshots, as versioned JSON with one card a line."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from balance.errors import BalanceError
from balance.gate.migrations import as_zocken, migrate
from balance.gate.snapshot import Snapshot
from balance.sheets.read.document import BASELINE_FORMAT as FORMAT
from balance.sheets.read.document import BASELINE_MARK
from balance.sheets.write.atomic import write_file
from balance.text.language import say

SCHEMA = 6
DEFAULT_PATH = Path("reports/baseline.json")
_CONFLICT = re.compile(rb"^(<{7}|={7}|>{7})", re.MULTILINE)


class DamagedError(BalanceError):
    """A baseline that cannot be read. Only an update of the whole project may replace it."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            say(
                "{path}: the baseline is damaged ({cause}); restore it from version "
                "control, or write it anew with `balance check --update`",
                path=path,
                cause=cause,
            )
        )
        self.cause = cause


class _File(msgspec.Struct):
    schema: int
    decks: list[dict[str, Any]]


def is_baseline(path: Path) -> bool:
    """Whether the file is one, even a damaged one."""
    return path.is_file() and bool(BASELINE_MARK.search(_bytes(path)))


def read_baseline(path: Path) -> tuple[Snapshot, ...]:
    """The snapshots in a baseline of this or any earlier format."""
    if not path.exists():
        raise BalanceError(
            say(
                "{path}: no baseline there; make one by adding --update to this command and "
                "commit it, or name yours with --baseline",
                path=path,
            )
        )
    data = _bytes(path)
    if data.strip() and not BASELINE_MARK.search(data):
        raise BalanceError(
            say(
                "{path}: not a baseline, or damaged past recognition, so it is left alone; "
                "name another file with --baseline, or delete this one and run `balance "
                "check --update`",
                path=path,
            )
        )
    try:
        document = json.loads(data)
        schema = document.get("schema") if isinstance(document, dict) else None
        if not (isinstance(schema, int) and schema > SCHEMA):
            return _decks(document)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = say("it holds a merge conflict") if _CONFLICT.search(data) else str(error)
        raise DamagedError(path, cause) from None
    raise BalanceError(
        say(
            "{path}: a newer version of balance wrote this baseline (format {schema}; "
            "this one reads up to {most}); upgrade balance, or delete the file and run "
            "`balance check --update`",
            path=path,
            schema=schema,
            most=SCHEMA,
        )
    )


def write_baseline(path: Path, decks: Sequence[Snapshot]) -> None:
    """Writes the file. If it exists, call `read_baseline` first, which refuses other files."""
    body = ",\n".join(map(_deck_text, in_order(decks)))
    head = f'  "format": "{FORMAT}",\n  "schema": {SCHEMA},'
    write_file(path, f'{{\n{head}\n  "decks": [\n{body}\n  ]\n}}\n')


def in_order(decks: Sequence[Snapshot]) -> tuple[Snapshot, ...]:
    """The snapshots in the order of the file, which does not depend on the order of the run."""
    by_name = sorted(decks, key=lambda deck: (deck.name, deck.file, sorted(deck.cards)))
    return tuple(sorted(by_name, key=lambda deck: deck.kind, reverse=True))


def _decks(document: object) -> tuple[Snapshot, ...]:
    file = msgspec.convert(document, _File)
    if file.schema < 1 or not file.decks:
        raise ValueError(
            say("there is no format {schema}", schema=file.schema)
            if file.decks
            else say("it has no decks")
        )
    decks = file.decks if file.schema >= 5 else [*map(migrate, file.decks)]
    snapshots = msgspec.convert(decks, tuple[Snapshot, ...])
    return snapshots if file.schema == SCHEMA else tuple(map(as_zocken, snapshots))


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        cause = say("it is a folder; name a file in it") if path.is_dir() else error.strerror
        raise BalanceError(
            say("{path}: cannot be read: {cause}", path=path, cause=cause)
        ) from error


def _deck_text(deck: Snapshot) -> str:
    fields = []
    for key, value in msgspec.to_builtins(deck).items():
        if key == "known":
            text = _block("[]", [_line(each) for each in value])
        elif key in ("rules", "cards"):
            text = _block("{}", [f"{_line(name)}: {_line(value[name])}" for name in sorted(value)])
        else:
            text = _line(value)
        fields.append(f'      "{key}": {text}')
    return "    {\n" + ",\n".join(fields) + "\n    }"


def _block(brackets: str, lines: Sequence[str]) -> str:
    body = ",\n".join(f"        {line}" for line in lines)
    return f"{brackets[0]}\n{body}\n      {brackets[1]}"


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
