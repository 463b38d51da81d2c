"""From a file to its sheets of rows."""

import hashlib
from dataclasses import replace
from pathlib import Path

from balance.errors import BalanceError
from balance.sheets.fields import Reading
from balance.sheets.read.delimited import read_delimited
from balance.sheets.read.document import document_format, read_document
from balance.sheets.read.text import ZIP, read_bytes
from balance.sheets.sheet import Sheet
from balance.text.language import say

_OLD_OR_LOCKED_EXCEL = b"\xd0\xcf\x11\xe0"


def load_sheets(path: Path, name: str | None, reading: Reading) -> list[Sheet]:
    """The sheets of a file in any format that is read.

    The content tells the format, since files get renamed. `name` picks a sheet or a list.
    """
    data = read_bytes(path)
    checksum = hashlib.sha256(data).hexdigest()
    sheets = _sheets(path, data, name, reading)
    # A list was laid out by a reading of its own.
    return [
        replace(s, sha256=checksum, reading=s.reading if s.is_list else reading) for s in sheets
    ]


def _sheets(path: Path, data: bytes, name: str | None, reading: Reading) -> list[Sheet]:
    if data.startswith(ZIP):
        from balance.sheets.read.workbook import read_workbook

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
