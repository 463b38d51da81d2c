"""From a file to its sheets of rows."""

import hashlib
import stat
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from balance.decks.columns import PLAIN, Reading
from balance.decks.read.delimited import read_delimited
from balance.decks.read.document import document_format, read_document
from balance.decks.read.limits import MAX_TEXT_FILE, MAX_WORKBOOK, check_bytes
from balance.decks.sheet import Sheet
from balance.errors import BalanceError
from balance.text.language import N_, say

_ZIP = b"PK\x03\x04"
_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"


def load_sheets(path: Path, name: str | None = None, reading: Reading = PLAIN) -> list[Sheet]:
    """The content tells the format, since files get renamed. `name` picks a sheet or a list."""
    data = read_bytes(path)
    checksum = hashlib.sha256(data).hexdigest()
    sheets = _sheets(path, data, name, reading)
    # A list was laid out by a reading of its own.
    return [
        replace(s, sha256=checksum, reading=s.reading if s.is_list else reading) for s in sheets
    ]


def _sheets(path: Path, data: bytes, name: str | None, reading: Reading) -> list[Sheet]:
    if data.startswith(_ZIP):
        from balance.decks.read.workbook import read_workbook

        return read_workbook(path, data, name)
    if data.startswith(_OLD_OR_LOCKED_EXCEL):
        raise BalanceError(
            say(
                "{path}: an XLS workbook, or one with a password; save it as XLSX without one",
                path=path,
            )
        )
    if format := document_format(path, data):
        return read_document(path, data, format, name, reading)
    return [read_delimited(path, data, reading)]


def read_bytes(path: Path, limit: int = MAX_TEXT_FILE, what: str = N_("a text file")) -> bytes:
    """`limit` holds for anything but a workbook."""
    if "\0" in str(path):
        raise BalanceError(say("{path}: no such file; check the path", path=repr(str(path))))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe may wait for ever
            cause = say("a folder; name a file in it")
            if not path.is_dir():
                cause = say("a pipe or a device; save the content to a file, and name that")
            raise BalanceError(say("{path}: cannot be read: {cause}", path=path, cause=cause))
        with path.open("rb") as file:
            if file.peek(len(_ZIP)).startswith(_ZIP):
                limit, what = MAX_WORKBOOK, N_("a workbook")
            check_bytes(path, status.st_size, limit, what)
            return file.read()
    except FileNotFoundError:
        near = get_close_matches(path.name, [each.name for each in path.parent.glob("*")], 1, 0.7)
        fix = say('did you mean "{word}"?', word=near[0]) if near else say("check the path")
        raise BalanceError(say("{path}: no such file; {fix}", path=path, fix=fix)) from None
    except PermissionError as error:
        raise BalanceError(
            say(
                "{path}: cannot be read: permission denied. If it is open in Excel, close it "
                "there, or keep it in a folder that is not synced.",
                path=path,
            )
        ) from error
    except OSError as error:
        raise BalanceError(
            say("{path}: cannot be read: {cause}", path=path, cause=error.strerror)
        ) from error
