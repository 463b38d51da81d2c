"""What every PDF shares: embedded fonts, paragraphs and the logo."""

import io
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
from PIL import Image, ImageOps
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, Paragraph

from balance.errors import BalanceError
from balance.sheets.read.text import read_bytes
from balance.sheets.settings import check_slashes
from balance.text.charset import without_controls
from balance.text.language import say

PLAIN, BOLD, SLANTED = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique"
MOST_PIXELS = 1600  # of a logo's longer side: ample for print


@cache
def _letters(font: str) -> frozenset[int]:
    """Registers a font that comes with matplotlib."""
    found = TTFont(font, str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")))
    pdfmetrics.registerFont(found)
    return frozenset(found.face.charToGlyph)


def load_fonts() -> None:
    """A canvas also needs `initialFontName=PLAIN`, or it names Helvetica, which is not embedded."""
    for font in (PLAIN, BOLD, SLANTED):
        _letters(font)


def missing_letters(texts: Iterable[str], font: str = PLAIN) -> str:
    """The letters that would print as boxes, or in the wrong direction."""
    return "".join(
        letter
        for letter in sorted(set(line(" ".join(texts))))
        if ord(letter) not in _letters(font) or unicodedata.bidirectional(letter) in ("R", "AL")
    )


def line(text: str) -> str:
    """The text on one line, with each accent joined to its letter, as the font has them."""
    return " ".join(unicodedata.normalize("NFC", without_controls(text)).split())


def style(size: float, font: str = PLAIN, **more: Any) -> ParagraphStyle:
    """The looks of a paragraph in one of our fonts. `more` goes to ReportLab."""
    load_fonts()
    looks: dict[str, Any] = {"leading": size * 1.2, "bulletFontName": font} | more
    return ParagraphStyle("", fontName=font, fontSize=size, **looks)


def paragraph(text: str, looks: ParagraphStyle) -> Paragraph:
    """A paragraph in which nothing is read as markup."""
    return Paragraph(escape(line(text)), looks)


def read_logo(path: str) -> ImageReader:
    """The picture that `publish.logo` names, upright and no larger than print needs."""
    check_slashes("publish.logo", [path])
    try:
        picture = Image.open(io.BytesIO(read_bytes(Path(path))), formats=("PNG", "JPEG"))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except BalanceError as error:
        raise BalanceError(f"publish.logo: {error}") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise BalanceError(
            say("publish.logo: {path} cannot be read as a picture; give a PNG or JPEG", path=path)
        ) from None
    upright.thumbnail((MOST_PIXELS, MOST_PIXELS))
    return ImageReader(upright)


class Logo(Flowable):
    """A picture, as large as fits, in its own proportions."""

    def __init__(self, picture: ImageReader, width: float, height: float) -> None:
        super().__init__()
        wide, tall = picture.getSize()
        scale = min(width / wide, height / tall)
        self.picture, self.width, self.height = picture, wide * scale, tall * scale

    def draw(self) -> None:
        self.canv.drawImage(self.picture, 0, 0, self.width, self.height, mask="auto")
