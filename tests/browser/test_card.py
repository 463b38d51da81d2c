"""Working on a card, against the real server."""

import re

from playwright.sync_api import expect

from tests.browser import calc

expect.set_options(timeout=60_000)
DECK = """name,note,goal,dice,rolls,keep,players,chips
<b>Six</b>,A note,has(6),1,1,no,1,4
Pair,,kind >= 2,2,2,yes,1,3
"""
MORE = """id,name,text,name_de,text_de,dice,rolls,keep,goal,chips,penalty
Pair,Rare,Two sixes.,Selten,Zwei Sechsen.,2,1,,sum == 12,1,
b,Six,A six.,Sechs,Eine Sechs.,1,1,no,has(6),4,
c,Half,High.,Halb,Hoch.,1,1,no,sum > 3,2,
d,Most,No one.,Meist,Keine Eins.,1,1,no,sum > 1,1,
"""
ODDS = "#odds:not(.stale) strong"


def deck(tmp_path, text=DECK):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    return "deck.csv"


def copied(page, button="#copy"):
    page.click(button)
    expect(page.locator(f"{button} + .copy-note")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_card_is_edited_copied_and_found_again(open_studio, tmp_path):
    (tmp_path / "more.csv").write_text(MORE, encoding="utf-8")
    page = open_studio(deck(tmp_path), "more.csv").visit("/card?id=<b>Six</b>")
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
    page.unroute_all()
    page.click("#grid:not(.stale) a:text-is('80.2%')")
    expect(page.locator(ODDS)).to_have_text("80.2%")
    assert copied(page) == "<b>Six</b>\tA note\thas(5) or has(6)\t2\t2\tno\t1\t4"

    page.reload()
    expect(page.locator(ODDS)).to_have_text("80.2%")
    page.go_back()
    expect(page.locator(ODDS)).to_have_text("33.3%")

    page.select_option("#start", label="Pair (deck.csv)")
    expect(page.locator(ODDS)).to_have_text("30.6%")
    expect(page.locator("#price:not(.stale)")).to_contain_text("<b>Six</b>")
    deck(tmp_path, DECK.replace("2,2,yes", "2,1,yes"))
    expect(page.locator(ODDS)).to_have_text("16.7%")

    page.fill("[name=rolls]", "3")
    page.click("nav a:text-is('Deck')")
    page.click("nav a:text-is('Work on a card')")
    expect(page.locator(ODDS)).to_have_text("42.1%")

    page.evaluate("window.stop()")  # as Ctrl+S does
    deck(tmp_path, DECK.replace("2,2,yes,1,3", "2,1,yes,1,7"))
    expect(page.locator("[name=chips]")).to_have_value("7")
    expect(page.locator("#stopped")).to_be_hidden()
    assert copied(page).endswith("\t7")
    # A save that the page has not heard of by the time of the click.
    page.evaluate("EventSource.prototype.__defineGetter__('readyState', () => 1); window.stop()")
    deck(tmp_path, DECK.replace("2,2,yes,1,3", "2,1,yes,1,8"))
    page.click("#copy")
    expect(page.locator("#refused")).to_contain_text("Nothing was copied")
    assert copied(page).endswith("\t8")
    expect(page.locator("#refused")).to_be_hidden()

    page.select_option("#start", label="Get a full house.")
    expect(page.locator(ODDS)).to_have_text("36.3%")
    expect(page.locator(".wins li").first.locator("svg")).to_have_count(5)
    assert page.evaluate("document.documentElement.scrollWidth") <= 680

    page.fill("[name=text]", "Roll four dice up to three times, keeping any.")
    page.fill("[name=keep]", "")
    expect(page.locator("#examples:not(.stale)")).to_contain_text('"keeping any", but no dice')
    page.fill("[name=goal]", "count(6) >= 3")
    page.press("#fill", "Enter")
    expect(page.locator(ODDS)).to_have_text("20.5%")  # each die has 91 chances in 216

    def save(old, new):
        path = tmp_path / "more.csv"
        path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")

    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(page.url.partition("?")[0] + "?deck=1&id=Pair&lang=de")
    expect(page.locator("[name=text]")).to_have_value("Zwei Sechsen.")
    expect(page.locator("#paste")).to_contain_text("bringt 1, sollte")
    expect(page.locator("[name=keep]")).to_have_attribute("placeholder", "nein")
    page.click("#accept")
    expect(page.locator("[name=chips]")).not_to_have_value("1")
    chips = page.input_value("[name=chips]")
    page.fill("[name=text]", "Ein Sechserpasch.")
    page.fill("[name=penalty]", "1")
    expect(page.locator(".behind")).to_contain_text("Two sixes.")
    for part in ("[name=goal]", ODDS, "#copy"):
        expect(page.locator(part)).to_be_in_viewport()
    save("Zwei Sechsen.,2", "Anders.,3")
    expect(page.locator("[name=dice]")).to_have_value("3")
    page.reload()
    expect(page.locator(".conflict")).to_contain_text("Anders.")
    expect(page.locator("#copy")).to_have_count(0)
    page.click(".conflict button:last-child")
    row = f"Selten\tEin Sechserpasch.\t3\t1\t\tsum == 12\t{chips}\t1"
    assert copied(page) == f"Pair\tRare\tTwo sixes.\t{row}"

    page.fill("[name=name]", "Ganz selten")
    expect(page.locator("#as-new")).to_be_checked()
    variant = copied(page)
    assert variant.startswith("ganz-selten\t")
    expect(page.locator("#paste")).to_contain_text("A6")
    save("sum > 1,1,\n", "sum > 1,1,\n" + variant.replace("\t", ",") + "\n")
    expect(page).to_have_url(re.compile(r"\?deck=1&id=ganz-selten$"))


@calc.needed
def test_libreoffice_pastes_and_saves_with_every_other_cell_intact(open_studio, tmp_path):
    rows = [
        ["id", "name", "text", "dice", "keep", "goal", "chips", "due", "note", "share", "tip"],
        ["a", "Six", 'Say "six", größer.', 1, "no", "has(6)", 4, None, "Plain", None, "Hope."],
        ["b", "Pair", "One\ntwo", 2, "no", "kind >= 2", "=G2+1", calc.DAY, "=B3", 0.25, "Old"],
    ]
    path = calc.workbook(tmp_path, rows)
    studio = open_studio(path.name)
    page = studio.visit("/card?id=a")
    page.fill("[name=dice]", "2")
    page.fill("[name=tip]", "")
    page.fill("[name=text]", '"Six" wins')
    pastes = {"A2": copied(page)}
    expect(page.locator("#paste")).to_contain_text("cell A2")
    page.select_option("#start", label="Pair")
    expect(page.locator("[name=name]")).to_have_value("Pair")
    page.fill("[name=dice]", "3")
    page.fill("[name=tip]", "=1+1")
    pastes |= {"D3": copied(page), "K3": copied(page, "#copy1")}
    expect(page.locator("#paste")).to_contain_text(re.compile("cell D3.*cell K3", re.DOTALL))

    calc.paste_and_save(path, pastes)
    expect(page).to_have_url(re.compile(r"\?id=b$"))  # the sheet has the edits now
    expect(page.locator(ODDS)).to_have_text("44.4%")
    rows[1][2:4], rows[1][10] = ['"Six" wins', 2], " "
    rows[2][3], rows[2][10] = 3, '="=1+1"'
    assert calc.cells(path) == rows
