"""Cards for an online table: pictures that each hold a grid of cards, rendered from a PDF."""

import io
import math
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from balance.render.paper import Size

MOST_COLUMNS, MOST_ROWS, MOST_PIXELS = 10, 7, 4096
LEAST_CELLS = 2  # each way, as some importers take no single row or column
LEAST_DPI = 150  # a sheet holds fewer large cards, or their type would blur
_OWN_NAME = "Card sheet"  # a PNG's text field, by which a later run knows its own sheets
_PDFIUM = threading.Lock()  # it is not thread-safe, and the studio makes downloads in threads


@dataclass(frozen=True)
class CardSheet:
    """One picture, with the figures that an online table asks for."""

    file: Path
    columns: int
    rows: int
    count: int  # without the hidden face in the last cell
    shuffled: bool  # false for the cards that lie beside the deck


def _most_cells(card: Size) -> tuple[int, int]:
    across, down = (int(MOST_PIXELS / (side / 25.4 * LEAST_DPI)) for side in card)
    return min(across, MOST_COLUMNS), min(down, MOST_ROWS)


def cell_size(card: Size) -> tuple[int, int]:
    """A card in pixels: as many as a full sheet has room for."""
    scale = min(MOST_PIXELS // n / side for n, side in zip(_most_cells(card), card, strict=True))
    return round(card[0] * scale), round(card[1] * scale)


def sheet_file(target: Path, ending: object) -> Path:
    """Such as deck-1.png or deck-back.png, for deck.png."""
    return target.with_name(f"{target.stem}-{ending}{target.suffix}")


def card_sheets(
    pdf: bytes, card: Size, deck: Sequence[int], aside: Sequence[int], target: Path
) -> tuple[tuple[CardSheet, ...], dict[Path, bytes]]:
    """The sheets, and the content of every file, that of the back too.

    The `pdf` has a card on each page, at a point for each pixel, and the back on its last. `deck`
    and `aside` give the page of each card to be shuffled, and of each that lies beside the deck.
    """
    import pypdfium2  # type: ignore[import-untyped]

    most_columns, most_rows = _most_cells(card)
    room, sheets, files = most_columns * most_rows - 1, [], {}
    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        back = document[len(document) - 1].render().to_pil().convert("RGB")
        for pile, prefix in ((deck, ""), (aside, "aside-")):
            for number, start in enumerate(range(0, len(pile), room), 1):
                pages = pile[start : start + room]
                cells = len(pages) + 1
                columns = math.ceil(max(LEAST_CELLS, math.sqrt(cells), cells / most_rows))
                rows = max(LEAST_CELLS, math.ceil(cells / columns))
                file = sheet_file(target, f"{prefix}{number}")
                faces = {page: document[page].render().to_pil() for page in set(pages)}
                placed = dict(enumerate(map(faces.__getitem__, pages))) | {columns * rows - 1: back}
                files[file] = _png(_grid(placed, columns, rows, back.size), file)
                sheets.append(CardSheet(file, columns, rows, len(pages), not prefix))
    file = sheet_file(target, "back")
    return tuple(sheets), files | {file: _png(back, file)}


def _grid(
    placed: Mapping[int, Image.Image], columns: int, rows: int, cell: tuple[int, int]
) -> Image.Image:
    sheet = Image.new("RGB", (columns * cell[0], rows * cell[1]), "white")
    for at, picture in placed.items():
        sheet.paste(picture, (at % columns * cell[0], at // columns * cell[1]))
    return sheet


def _png(picture: Image.Image, file: Path) -> bytes:
    content, about = io.BytesIO(), PngInfo()
    about.add_text(_OWN_NAME, ascii(file.name))
    picture.save(content, "PNG", pnginfo=about, compress_level=3)
    return content.getvalue()


def earlier_sheets(target: Path, written: Iterable[Path]) -> Iterator[Path]:
    """The other files that are named like sheets of `target`."""
    sheet = re.compile(rf"{re.escape(target.stem)}-(aside-)?[1-9]\d*{re.escape(target.suffix)}")
    named = {path for path in target.parent.iterdir() if sheet.fullmatch(path.name)}
    return iter(sorted(named.difference(written)))


def is_sheet(path: Path) -> bool:
    """Whether it was written as a sheet of this name, unlike a plot or a copy that was kept."""
    with suppress(OSError, Image.DecompressionBombError), Image.open(path) as picture:
        return picture.info.get(_OWN_NAME) == ascii(path.name)
    return False
