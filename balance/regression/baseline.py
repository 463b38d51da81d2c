"""The baseline file: versioned JSON with one card a line."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from balance.errors import BalanceError
from balance.files import write_file
from balance.regression.record import DeckRecord

DEFAULT_PATH = Path("reports/baseline.json")
FORMAT = "balance-baseline"
SCHEMA = 2  # 1 is the same, less some fields
_MARK = re.compile(rb'"format"\s*:\s*"%s"' % FORMAT.encode())
_UPDATE = "`balance check --update`"


class DamagedError(BalanceError):
    """A baseline that cannot be read, and that an update may replace."""


class _File(msgspec.Struct):
    schema: int
    decks: tuple[DeckRecord, ...]


def is_baseline(path: Path) -> bool:
    """Whether the file is one, even a damaged one."""
    return path.is_file() and bool(_MARK.search(_bytes(path)))


def read_baseline(path: Path) -> tuple[DeckRecord, ...]:
    if not path.exists():
        raise BalanceError(
            f"{path}: no baseline there; make one with {_UPDATE} and commit it, "
            "or name yours with --baseline"
        )
    data = _bytes(path)
    if data.strip() and not _MARK.search(data):
        raise BalanceError(
            f"{path}: not a baseline, or damaged past recognition, so it is left alone; name "
            f"another file with --baseline, or delete this one and run {_UPDATE}"
        )
    try:
        document = json.loads(data)
        schema = document.get("schema") if isinstance(document, dict) else None
        if not (isinstance(schema, int) and schema > SCHEMA):
            return _decks(document)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = "it holds a merge conflict" if b"\n<<<<<<< " in data else error
        raise DamagedError(
            f"{path}: the baseline is damaged ({cause}); restore it from version control, "
            f"or write it anew with {_UPDATE}"
        ) from None
    raise BalanceError(
        f"{path}: a newer version of balance wrote this baseline (format {schema}; this one "
        f"reads up to {SCHEMA}); upgrade balance, or delete the file and run {_UPDATE}"
    )


def write_baseline(path: Path, decks: Sequence[DeckRecord]) -> None:
    """Call `read_baseline` first on a file that exists: it refuses what must not be replaced."""
    body = ",\n".join(map(_deck_text, in_order(decks)))
    head = f'  "format": "{FORMAT}",\n  "schema": {SCHEMA},'
    write_file(path, f'{{\n{head}\n  "decks": [\n{body}\n  ]\n}}\n')


def in_order(decks: Sequence[DeckRecord]) -> tuple[DeckRecord, ...]:
    return tuple(
        sorted(decks, key=lambda deck: (not deck.tasks, deck.name, deck.file, min(deck.ids)))
    )


def _decks(document: object) -> tuple[DeckRecord, ...]:
    file = msgspec.convert(document, _File)
    if file.schema < 1 or not file.decks:
        raise ValueError(f"there is no format {file.schema}" if file.decks else "it has no decks")
    return file.decks


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        cause = "it is a folder; name a file in it" if path.is_dir() else error.strerror
        raise BalanceError(f"{path}: cannot be read: {cause}") from error


def _deck_text(deck: DeckRecord) -> str:
    fields = []
    for key, value in msgspec.to_builtins(deck).items():
        if key == "known":
            text = _block("[]", [_line(each) for each in value])
        elif key in ("rules", "tasks", "clues"):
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
