"""The deck's page, against the real server."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

CARDS = Path(__file__).parents[2] / "cards"
HEAD = "id,name,chips,dice,rolls,keep,goal\n"
ROWS = "".join(f"c{n},Card {n},{1 + n // 10},d40,1,no,sum >= {n}\n" for n in range(2, 40))
MARKUP = "<img src=x onerror=alert(1)> & co"
expect.set_options(timeout=30_000)


def save(path, text):
    """As a spreadsheet does."""
    path.with_suffix(".tmp").write_text(text, encoding="utf-8")
    path.with_suffix(".tmp").replace(path)


@pytest.fixture
def deck(tmp_path):
    save(tmp_path / "deck.csv", f"{HEAD}{ROWS}a&b #1,{MARKUP},4,d40,1,no,sum >= 40\n")
    return tmp_path / "deck.csv"


def edit(deck, old, new):
    save(deck, deck.read_text(encoding="utf-8").replace(old, new))


def top(page, selector):
    return page.locator(selector).bounding_box()["y"]


def test_a_designer_edits_breaks_and_mends_a_deck(open_studio, deck):
    page = open_studio(deck).visit()
    expect(page.locator("#cards tbody th").last).to_have_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") <= 680

    page.fill("#filter", "card")
    page.get_by_role("button", name="Odds").click()
    page.locator("#card-c12 a").focus()
    page.mouse.move(5, 300)
    page.evaluate("document.getElementById('cards').scrollIntoView()")
    place = top(page, "#card-c12")
    edit(deck, "sum >= 35\n", "sum >= 3\n")
    expect(page.locator("#changes")).to_contain_text("Card 35: 15.0% → 95.0%, now overpaid")
    expect(page.locator("#toast")).to_be_visible()
    expect(page.locator("#cards tr.changed th")).to_have_text("Card 35")
    expect(page.locator("#card-c12 a")).to_be_focused()
    expect(page.locator("#matches")).to_contain_text("38 of 39")
    assert top(page, "#card-c12") == pytest.approx(place, abs=2)

    edit(deck, "sum >= 5\n", "summ >= 5\n")
    expect(page.locator(".faults")).to_contain_text("Row 5, column goal (G5)")
    expect(page.locator(".faults")).to_contain_text('did you mean "sum"')
    expect(page.locator("#partial")).to_contain_text("partial deck")
    expect(page.locator("#cards tbody tr")).to_have_count(38)
    expect(page.locator(".downloads")).to_have_count(0)

    text = deck.read_text(encoding="utf-8")
    save(deck, "nothing,here\n")
    expect(page.locator("#trouble")).to_contain_text("deck.csv")
    expect(page.locator("#live")).to_have_class("stale")
    save(deck, text.replace("summ", "sum"))
    expect(page.locator("#changes")).to_contain_text("Card 5: back in the deck")
    expect(page.locator("#trouble")).to_be_empty()

    # The plot by keyboard, and back to the same view.
    page.locator("#plot a[tabindex='0']").focus()
    expect(page.locator(".readout")).to_contain_text(f"{MARKUP}: 2.5%")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    page.wait_for_url("**/card?id=c39*")
    page.go_back()
    expect(page.locator("[data-key='dot c39']")).to_be_focused()
    expect(page.locator("#filter")).to_have_value("card")
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("Odds")
    page.locator("[data-key='dot c20'] path").click()
    page.wait_for_url("**/card?id=c20*")
    page.go_back()

    for title, name, start in [
        ("Annotated deck", "deck-annotated.csv", b"balance_odds"),
        ("Players' sheet", "deck-players.pdf", b"%PDF"),
        ("Cards to cut out", "deck-cards.pdf", b"%PDF"),
    ]:
        with page.expect_download() as taken:
            page.get_by_role("link", name=title).click()
        assert taken.value.suggested_filename == name
        assert start in taken.value.path().read_bytes()[:300]

    plain = PdfReader(taken.value.path()).pages
    page.get_by_label("Paper").select_option("Letter")
    page.get_by_label("With backs").check()
    page.get_by_label("With 3 mm bleed").check()
    page.get_by_label("With 3 mm bleed").uncheck()
    expect(page.get_by_role("link", name="Cards with odds")).to_have_attribute(
        "href", re.compile(r"\?deck=0&paper=letter&backs=on$")
    )
    with page.expect_download() as taken:
        page.get_by_role("link", name="Cards to cut out").click()
    chosen = PdfReader(taken.value.path()).pages
    assert [round(pages[0].mediabox.width) for pages in (plain, chosen)] == [595, 612]
    assert [bool(pages[1].extract_text()) for pages in (plain, chosen)] == [True, False]  # a back


def test_a_clue_deck_in_german_greys_its_games_while_they_are_stale(open_studio, tmp_path):
    with (CARDS / "clues.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[:61]

    def write():
        with (tmp_path / "clues.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    write()
    page = open_studio(tmp_path / "clues.csv", "--lang", "de").visit()
    expect(page.locator("#cards tbody tr")).to_have_count(3)
    expect(page.locator(".downloads a")).to_have_text(
        [
            "Bericht",
            "Karten zum Ausschneiden",
            "Karten für den Online-Tisch",
            "Quiz",
            "Ergänztes Deck",
        ]
    )
    expect(page.locator("#games .findings li").first).to_be_visible(timeout=120_000)
    warnings = page.locator(".findings li.warning").count()
    expect(page.locator("#headline")).to_contain_text(f"{warnings or 'keine'} Warnung")

    held = []
    page.route("**/games*", lambda route: held.append(route))
    rows[1][rows[0].index("strength")] = "0.9"
    with page.expect_request("**/games*"):
        write()
    expect(page.locator("#changes")).to_contain_text(f"{rows[1][0]}: mittleres Feld")
    expect(page.locator("#games")).to_have_class("stale")
    held[0].continue_()
    expect(page.locator("#games")).not_to_have_class("stale")
