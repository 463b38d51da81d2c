"""A page as one HTML file that needs no network. Its script only adds sorting and filtering."""

import base64
import hashlib
import io

from jinja2 import Environment, PackageLoader, StrictUndefined

from balance.language import language, say
from balance.lettering import without_controls
from balance.reporting.formats.html_cells import shown_columns
from balance.reporting.page import Page, Plot, level_name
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
    templates.filters["level_name"] = level_name
    templates.filters["columns"] = shown_columns
    style, script = (
        without_controls(templates.get_template(name).render()) for name in ("page.css", "page.js")
    )
    html = templates.get_template("page.html").render(
        page=page,
        language=language(),
        words=_words(),
        style=style,
        script=script,
        policy=_policy(style, script),
    )
    return without_controls(html)


def _words() -> dict[str, str]:
    """The template's own words. The script fills in the fields that are left open."""
    return {
        "notes": say("Notes"),
        "sections": say("Sections"),
        "filter": say("Filter rows"),
        "matches": say(
            "Rows with “{words}”: {shown} of {all}", words="{words}", shown="{shown}", all="{all}"
        ),
    }


def _policy(style: str, script: str) -> str:
    """The browser may load nothing, and run no style or script but these two."""

    def checksum(text: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; img-src data:; style-src {checksum(style)}; "
        f"script-src {checksum(script)}; base-uri 'none'; form-action 'none'"
    )


def _image(plot: Plot) -> str:
    """The plot as an address for <img>, where nothing in an SVG can run or clash."""
    svg = io.BytesIO()
    with drawing():
        figure = plot.draw()
        settle(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
