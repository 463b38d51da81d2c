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
    for box, key in zip(boxes.all(), ("Space", "Enter", "Enter"), strict=True):
        box.press(key)
        expect(box).to_be_checked()
    expect(page.locator("[name=roll]")).to_have_attribute("aria-disabled", "true")
    boxes.first.press("Space")
    expect(page.locator("#worth")).to_contain_text("behältst und 1 Würfel wirfst")
    page.press("[name=roll]", "Enter")
    expect(page.locator(".earlier .throw")).to_have_count(2)
    kept, last = (
        [int(die.get_attribute("aria-label")[-1]) for die in page.locator(dice).all()]
        for dice in (".earlier .kept .die.red", ".earlier .throw:last-child .die.red")
    )
    assert len(kept) == 2 and all(last.count(face) >= kept.count(face) for face in kept)
    expect(page.locator("#status")).to_contain_text(
        f"{'Gewonnen' if sum(last) >= 10 else 'Verloren'}: die Summe der „red“-Würfel ist "
        f"{sum(last)}, und nötig war mindestens 10."
    )
    expect(page.locator("#table .words")).to_have_text(page.locator("#odds .words").inner_text())

    def change(**fields):
        for name, text in fields.items():
            page.fill(f"#card [name={name}]", text)
        expect(page.locator("#table:not(.stale) .words")).to_have_text(
            page.locator("#odds:not(.stale) .words").inner_text()
        )

    change(goal="finally sum >= 10", dice="3", rolls="3")
    page.click("[name=roll]")
    boxes.last.check()
    held = boxes.last.get_attribute("value")
    page.click("[name=roll]")
    expect(page.locator("#status")).to_contain_text("Wurf 2")
    expect(page.locator(".hand :checked")).to_have_attribute("value", held)

    # The second click of a double click comes after the answer to the first.
    change(goal="call x in (0, 1): total(sum % 2 == x) >= 3", dice="1", rolls="5", players="2")
    expect(page.locator("[name=call] option")).to_have_text(["Ansage gerade", "Ansage ungerade"])
    expect(page.locator("#worth")).to_contain_text(page.locator(ODDS).inner_text())
    page.click("[name=roll]")
    expect(page.locator(".race tbody tr")).to_have_count(1)
    page.hover("[name=roll]")
    rolled = []
    page.on("request", lambda request: "/card/roll" in request.url and rolled.append(request))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.dblclick("[name=roll]")
    expect(page.locator(".race tbody tr:last-child .die")).to_have_count(2)
    expect(page.locator("#status")).to_contain_text("Wurf 2")
    assert len(rolled) == 1
    expect(page.locator(".race tbody tr:last-child td").last).to_contain_text("bisher")

    change(players="1", dice="2", goal="fill min >= 1, has(6) with change(1)")
    expect(page.locator(".progress .open")).to_have_count(2)
    page.click("[name=roll]")
    expect(page.locator("[name=parting]")).to_contain_text("(die niedrigste Zahl ist mindestens 1)")
    page.click("[name=roll]")
    expect(page.locator(".progress .done").first).to_be_visible()

    change(goal="count(100) == 8 with change(8)", dice="8d{1,1,1,1,1,100}", rolls="1")
    page.click("[name=roll]")
    expect(page.locator(".changed .as").first).to_have_text("als 100")

    page.click("nav [href='/find']")
    page.select_option("[name=players]", "2")
    page.fill("[name=odds]", "30–40")
    page.press("[name=odds]", "Enter")
    odds = page.locator(".found strong").first.inner_text()
    assert 30 <= float(odds.replace(",", ".").rstrip("% \xa0\u202f")) <= 40
    page.locator(".found a").first.click()
    expect(page.locator(ODDS)).to_have_text(odds)
    expect(page.locator("[name=players]")).to_have_value("2")
