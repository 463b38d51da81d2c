"""Rolling a card and finding one, against the real server."""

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


def test_a_card_is_rolled_by_keyboard_and_another_is_found(open_studio, tmp_path):
    studio = open_studio(deck(tmp_path), "--lang", "de")
    page = studio.visit("/card?goal=finally sum of red >= 10&dice=3 red&rolls=2&keep=yes")
    page.press("[name=roll]", "Enter")
    boxes = page.locator(".hand [type=checkbox]")
    expect(boxes).to_have_count(3)
    expect(page.locator("[name=roll]")).to_be_focused()
    for box in boxes.all():
        box.press("Space")
    expect(page.locator("[name=roll]")).to_have_attribute("aria-disabled", "true")
    boxes.first.press("Space")
    expect(page.locator("#worth")).to_contain_text("Deine Wahl")
    page.press("[name=roll]", "Enter")
    expect(page.locator(".earlier .throw")).to_have_count(2)
    kept, last = (
        [int(die.get_attribute("aria-label")[-1]) for die in page.locator(dice).all()]
        for dice in (".earlier .kept .die.red", ".earlier .throw:last-child .die.red")
    )
    assert len(kept) == 2 and all(last.count(face) >= kept.count(face) for face in kept)
    expect(page.locator("#status")).to_contain_text("gewonnen" if sum(last) >= 10 else "verloren")

    page.click("nav [href='/find']")
    page.select_option("[name=players]", "2")
    page.fill("[name=odds]", "30–40")
    page.press("[name=odds]", "Enter")
    odds = page.locator(".found strong").first.inner_text()
    assert 30 <= float(odds.replace(",", ".").rstrip("% \xa0\u202f")) <= 40
    page.locator(".found a").first.click()
    expect(page.locator(ODDS)).to_have_text(odds)
    expect(page.locator("[name=players]")).to_have_value("2")
