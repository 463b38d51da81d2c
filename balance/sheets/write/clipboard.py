"""A row as text that a spreadsheet pastes into cells."""

import re
from collections.abc import Iterable

from balance.sheets.write.delimited import cell_text

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?")


def as_pasted(cells: Iterable[str]) -> str:
    """Numbers stay numbers, and no text becomes a formula or a date."""
    return "\t".join(_quoted(c if _NUMBER.fullmatch(c) else _safe(c)) for c in cells)


def _safe(cell: str) -> str:
    # A file has ="007" where it means the text 007.
    return cell if re.fullmatch(r'="[^"]*"', cell) else cell_text(cell, comma=False)


def _quoted(cell: str) -> str:
    if cell.startswith('"') or re.search("[\t\r\n]", cell):
        return '"{}"'.format(cell.replace('"', '""'))
    return cell
