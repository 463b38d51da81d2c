"""Working on a card, against the real server."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
DECK = """name,note,goal,dice,rolls,keep,players,chips
<b>Six</b>,=A1,has(6),1,1,no,1,4
Pair,,kind >= 2,2,2,yes,1,3
"""
ODDS = "#odds:not(.stale) strong"


def deck(tmp_path, text=DECK):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    return "deck.csv"


def test_a_card_is_edited_copied_and_found_again(open_studio, tmp_path):
    page = open_studio(deck(tmp_path)).visit("/card?id=<b>Six</b>")
    expect(page.locator(ODDS)).to_have_text("16.7%")
    page.fill("[name=goal]", "sum > 1 and  hsa(6)")
    expect(page.locator("mark")).to_have_text("hsa")
    expect(page.locator("#results")).to_be_hidden()

    held = []
    page.route(re.compile(r"/card/odds.*goal=sum"), lambda route: held.append(route))
    page.fill("[name=goal]", "sum > 1")
    page.fill("[name=goal]", "has(5) or has(6)")
    expect(page.locator(ODDS)).to_have_text("33.3%")
    for route in held:
        route.continue_()
    page.click("#grid:not(.stale) a:text-is('80.2%')")
    expect(page.locator(ODDS)).to_have_text("80.2%")
    page.click("#copy")
    expect(page.locator("#copied")).to_contain_text("Copied")
    row = '<b>Six</b>\t="=A1"\thas(5) or has(6)\t2\t2\tno\t1\t4'
    assert page.evaluate("navigator.clipboard.readText()") == row

    page.reload()
    expect(page.locator(ODDS)).to_have_text("80.2%")
    page.go_back()
    expect(page.locator(ODDS)).to_have_text("33.3%")

    page.select_option("#start", label="Pair")
    expect(page.locator(ODDS)).to_have_text("30.6%")
    expect(page.locator("#price:not(.stale)")).to_contain_text("<b>Six</b>")
    deck(tmp_path, DECK.replace("2,2,yes", "2,1,yes"))
    expect(page.locator(ODDS)).to_have_text("16.7%")

    page.select_option("#start", label="Get a full house.")
    expect(page.locator(ODDS)).to_have_text("36.3%")
    expect(page.locator(".wins li").first.locator("svg")).to_have_count(5)
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
