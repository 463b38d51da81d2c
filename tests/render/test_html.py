import base64
import hashlib
import io
from xml.etree import ElementTree

import pytest
from lxml import html

from balance.render.html import shown_columns
from balance.results import plots as plot_style
from balance.results import table as t
from balance.sim.statistics import Estimate
from balance.sim.wording import SHARE
from tests.render.pages import ALMOST_HALF, MARKUP, draw, page_text


@pytest.fixture(scope="module")
def pages():
    return {lang: html.fromstring(page_text(lang)) for lang in ("en", "de")}


def test_the_policy_admits_only_the_pages_own_style_and_script(pages):
    (policy,) = pages["en"].xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    for tag in ("style", "script"):
        (text,) = pages["en"].xpath(f"//{tag}/text()")
        checksum = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        assert f"{tag}-src 'sha256-{checksum}';" in policy


def test_card_text_stays_text_and_no_control_waits_for_the_script(pages):
    assert pages["en"].xpath("//img/@alt") == [MARKUP]
    assert pages["en"].findtext(".//h1") == MARKUP
    assert not pages["en"].xpath("//button | //input | //@onerror")


def test_a_long_fraction_is_there_in_full(pages):
    assert pages["en"].xpath("//td/details//text()") == ["(61 digits)", str(ALMOST_HALF)]


@pytest.mark.parametrize(("lang", "notes", "tick"), [("en", "Notes", "2.5"), ("de", "Anm", "2,5")])
def test_words_and_tick_labels_follow_the_language(pages, lang, notes, tick):
    assert pages[lang].get("lang") == lang
    assert pages[lang].findtext(".//summary").startswith(notes)
    svg = base64.b64decode(pages[lang].find(".//img").get("src").partition(",")[2])
    assert tick in ElementTree.fromstring(svg).itertext()


@pytest.mark.parametrize(
    ("kind", "values", "ranks"),
    [
        (t.FRACTION, ["1", "1/" + "7" * 5000, "0", None, "2/3"], [3, 1, 0, None, 2]),
        (t.DECIMAL, [float("inf"), 0.501, 0.502, 0.501], [2, 0, 1, 0]),
        (t.ONE_IN, [0, 1, 0.1], [2, 0, 1]),
        (t.Kind(lambda ends: "{}-{}".format(*ends)), [(10, 11), (2, 30), (2, 4)], [2, 1, 0]),
        (SHARE, [Estimate(p, 0.1, 0.9) for p in (0.6, 0.5)], [1, 0]),
        (t.FIGURES, ["+1,000.5 ±2", "-3.0", "unclear", "9%"], [2, 0, None, 1]),
    ],
)
def test_figures_rank_by_their_size(kind, values, ranks):
    (column,) = shown_columns(t.Table("", "", [t.Column("A", kind, lambda v: v)], values))
    assert [cell.rank for cell in column.cells] == ranks


def test_glyphs_that_the_font_lacks_raise_no_warning(recwarn, caplog):
    with plot_style.drawing():
        draw().savefig(io.BytesIO(), format="png")
    assert not recwarn.list
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
