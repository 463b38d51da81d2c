"""A plot as a file of its own, with its title and caption drawn above it."""

import io
import textwrap
from collections.abc import Iterator, Sequence

from matplotlib.transforms import Bbox

from balance.results.page import Plot
from balance.results.plots import drawing, settle
from balance.text.charset import printable

DOTS_PER_INCH = 150
_LINE = 0.17  # inches, of the caption
_LETTERS_PER_INCH = 14


def as_pictures(plot: Plot, formats: Sequence[str], about: Sequence[str]) -> dict[str, bytes]:
    """The plot in each of "svg" and "png", drawn once. `about` goes into its metadata."""
    with drawing():
        return dict(_saved(plot, formats, about))


def _saved(plot: Plot, formats: Sequence[str], about: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    figure = plot.draw()
    settle(figure)
    for legend in figure.legends:  # or it would move to the corner of the larger frame
        legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
    width, height = figure.get_size_inches()
    caption = textwrap.wrap(printable(plot.caption), int(width * _LETTERS_PER_INCH))
    above = 0.1 + _LINE * len(caption)
    title = printable(plot.title)
    figure.text(0.01, 1 + (above + 0.06) / height, title, size=13, weight="bold")
    figure.text(0.01, 1 + 0.08 / height, "\n".join(caption), size=9, va="bottom")
    frame = Bbox.from_extents(-0.05, -0.05, width + 0.05, height + above + 0.35)
    described = {"Title": title, "Description": printable("\n".join([plot.alt, *about]))}
    for format in formats:
        # By default each names the time or matplotlib's version.
        unset = ("Date", "Creator") if format == "svg" else ("Software",)
        file = io.BytesIO()
        metadata = described | dict.fromkeys(unset)
        figure.savefig(file, format=format, dpi=DOTS_PER_INCH, bbox_inches=frame, metadata=metadata)
        yield format, file.getvalue()
