"""A page as one HTML file that needs no network and no script."""

import base64
import io

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.reporting.page import Page, Plot
from balance.reporting.plot_style import drawing, settle


def as_html(page: Page) -> str:
    templates = Environment(
        loader=PackageLoader("balance.reporting.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["image"] = _image
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates.get_template("page.html").render(page=page)


def _image(plot: Plot) -> str:
    """The plot as an address for <img>, where nothing in an SVG can run or clash."""
    svg = io.BytesIO()
    with drawing():
        figure = plot.draw()
        settle(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
