import pytest

from tests.render.pages import ALMOST_HALF

PAGES = ["awkward", "index", "players"]
A4_TEXT_WIDTH = 703  # pixels between the margins; Letter is wider
TOO_WIDE = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.ariaLabel)"


@pytest.mark.parametrize("script", [True, False])
@pytest.mark.parametrize("name", PAGES)
def test_it_fits_a_phone_and_paper(visit, name, script):
    page = visit(name, width=375, script=script)
    assert page.locator("table").count()
    page.evaluate("document.querySelectorAll('section > details').forEach(e => e.open = true)")
    assert page.locator("html, .wordy .scroll").evaluate_all(TOO_WIDE) == []
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    assert page.locator("html, .scroll").evaluate_all(TOO_WIDE) == []


def test_print_opens_details_and_keeps_rows_whole_without_scripts(visit):
    page = visit(script=False)
    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert "Remark 2" in printed
    assert str(ALMOST_HALF) in printed
    breaks = page.locator("tr").evaluate_all("all => all.map(e => getComputedStyle(e).breakInside)")
    assert set(breaks) == {"avoid"}


def test_printing_leaves_the_page_as_it_was(visit):
    page = visit()
    assert page.pdf().startswith(b"%PDF")
    assert page.locator("details[open]").count() == 0


def test_plots_load_and_nothing_is_said_by_picture_or_colour_alone(visit, lang):
    page = visit("index")
    assert page.locator("html").get_attribute("lang") == lang
    plots = page.locator("img").evaluate_all("all => all.map(e => [e.naturalWidth, e.alt])")
    assert plots
    assert all(width and len(alt) > 40 for width, alt in plots)
    marks = page.locator(".level, [data-verdict]").all_text_contents()
    assert marks
    assert all(marks)
