"""What all plots share: the look, axes for chances, and labels that do not collide."""

import math
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from operator import attrgetter

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator, ScalarFormatter
from matplotlib.transforms import Bbox

from balance.results.page import Plot
from balance.text.charset import printable
from balance.text.language import N_, digits
from balance.text.numbers import tick_percent

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes say the same again.
# Our pink is darker than theirs, which looks like their green to a green-blind reader.
BLUE, SKY, GREEN, ORANGE, RED, PINK = (
    "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#8f1d5a",
)  # fmt: skip
INK, GREY = "#1f2933", "#7b8794"
HATCHES = ("", "////", "||||", "\\\\\\\\", "xxx", "---")  # in white, for bars side by side
WIDTH = 10.0  # inches
LONGEST_LABEL = 28
WHISKERS = N_("Whiskers are 95% intervals.")
PERCENT = FuncFormatter(lambda chance, _: tick_percent(chance))

_STYLE = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.color": INK,
    "text.parse_math": False,  # a card may have $ in its name
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "axes.grid": True,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.04,
    "grid.color": "#e8ebee",
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "balance",  # or the ids in an SVG differ on every run
}


class _SpokenTicks(ScalarFormatter):
    """Matplotlib's own tick labels, with the language's decimal mark."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return digits(super().__call__(x, pos))

    def get_offset(self) -> str:
        return digits(super().get_offset())


@contextmanager
def drawing() -> Iterator[None]:
    """Our style, whatever the user's own matplotlib settings are."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # An SVG's text is drawn by its viewer, in a font that has the glyph; a PNG shows a box.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        yield


@contextmanager
def drawing_meanwhile(plots: Sequence[Plot]) -> Iterator[None]:
    """Draws the plots in another thread, while this one waits for compiled games.

    The caller must draw nothing meanwhile. A plot that fails does so again when it is asked for.
    """
    with drawing(), ThreadPoolExecutor(1) as pool:
        try:
            for plot in plots:
                pool.submit(copy_context().run, attrgetter("svg"), plot)  # in this language
            yield
        finally:
            pool.shutdown(cancel_futures=True)


def new_figure(height: float) -> Figure:
    """An empty figure of the usual width. The height is in inches."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def settle(figure: Figure) -> None:
    """Fix the layout, so that labels can be placed by where things are."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if type(axis.get_major_formatter()) is ScalarFormatter:
                axis.set_major_formatter(_SpokenTicks())
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    # "none" leaves a placeholder, for which saving would draw everything twice.
    with matplotlib.rc_context(
        {"figure.autolayout": False, "figure.constrained_layout.use": False}
    ):
        figure.set_layout_engine(None)


def short(name: str) -> str:
    """A name on one line, cut to the length of a label."""
    name = " ".join(printable(name).split())
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"


def chance_axis(axes: Axes, chances: Sequence[float]) -> float:
    """Make x an axis of chances, logarithmic if most are small. Returns the least it can show."""
    possible = [chance for chance in chances if chance > 0]
    if possible and np.median(possible) < 0.15 and max(possible) > 30 * min(possible):
        floor = max(min(possible), 1e-10) / (1 if len(possible) == len(chances) else 3)
        powers = range(math.floor(math.log10(floor)) - 1, 1)
        steps = (1, 2, 5) if len(powers) <= 6 else (1,)
        axes.set_xscale("log")
        axes.set_xticks([step * 10.0**power for power in powers for step in steps])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlim(floor / 1.4, min(1.1, max(possible) * 1.4))
    else:
        floor, top = 0, min(1, max(possible, default=1) * 1.15)
        axes.set_xlim(-0.02 * top, 1.02 * top)
    axes.xaxis.set_major_formatter(PERCENT)
    return floor


def name_points(
    axes: Axes, labels: Sequence[tuple[str, float, float]], others: Sequence[tuple[float, float]]
) -> None:
    """Name points in turn, each at the nearest free spot; one with no room left goes unnamed."""
    scale = axes.figure.dpi / 72
    taken = [
        Bbox.from_bounds(x - 5, y - 5, 10, 10) for x, y in axes.transData.transform(list(others))
    ]
    for name, x, y in labels:
        text = axes.annotate(
            short(name), (x, y), (0, 0), textcoords="offset points", ha="center", va="center"
        )
        box = text.get_window_extent().padded(2)
        side = box.width / scale / 2 + 4
        spots = [
            (dx, dy) for dy in (0, 12, -12, 24, -24, 36, -36, 50, -50) for dx in (side, -side, 0)
        ]
        for dx, dy in spots:
            spot = box.translated(dx * scale, dy * scale)
            inside = axes.bbox.contains(*spot.min) and axes.bbox.contains(*spot.max)
            if inside and not spot.count_overlaps(taken):
                taken.append(spot)
                text.set_position((dx, dy))
                if dy:
                    line = {"arrowstyle": "-", "color": GREY, "lw": 0.6, "shrinkA": 0, "shrinkB": 4}
                    end = (math.copysign(5, dx) if dx else 0, dy - math.copysign(5, dy))
                    axes.annotate("", (x, y), end, textcoords="offset points", arrowprops=line)
                break
        else:
            text.remove()
