"""Putting a goal together from parts, and finding a card, against the real server."""

from playwright.sync_api import expect

HEADER = "name,goal,dice,rolls,chips\n"
ODDS = "#odds:not(.stale) strong"


def add(page, to, words):
    page.click(f"[popovertarget={to}-menu]")
    page.locator(f"#{to}-menu").get_by_role("button", name=words, exact=True).click()


def test_a_goal_is_put_together_and_a_card_is_found(open_studio, tmp_path):
    (tmp_path / "one.csv").write_text(f"{HEADER}Six,has(6),1,1,4\n", encoding="utf-8")
    (tmp_path / "two.csv").write_text(f"{HEADER}Pair,kind >= 2,2,1,3\n", encoding="utf-8")
    page = open_studio("one.csv", "two.csv").visit("/card?goal=&dice=2")
    page.set_viewport_size({"width": 1366, "height": 768})
    goal, players = page.locator("[name=goal]"), page.locator("[name=players]")

    page.press("#builder summary", "Enter")
    page.press("[popovertarget=wins-menu]", "Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(goal).to_have_value("has(6)")
    expect(page.locator("#wins input")).to_be_focused()
    add(page, "wins", "at least 3 dice alike")
    page.locator("#wins input").last.fill("")
    expect(page.locator("#built")).to_contain_text("whole number")
    page.keyboard.type("2")
    page.locator("#wins select").last.select_option("or")
    add(page, "wins", "the sum is at most 12")
    page.locator("#wins input").last.fill("8")
    add(page, "loses", "a 6")
    page.fill("#loses input", "1")
    built = "(has(6) or kind >= 2) and sum <= 8 unless has(1)"
    expect(goal).to_have_value(built)
    expect(page.locator(ODDS)).to_have_text("13.9%")  # 2 6, 6 2, 2 2, 3 3 and 4 4

    add(page, "round", "the highest sum wins")
    expect(players).to_have_value("2")
    expect(page.locator("#round-menu [value=every]")).to_be_disabled()
    for seen in (goal, page.locator(ODDS), page.locator("#round .pick")):
        expect(seen).to_be_in_viewport(ratio=1)
    page.click("#round .remove")
    expect(goal).to_have_value(built)
    expect(players).to_have_value("")

    goal.fill("sum==7 or sum >")
    expect(page.locator("#typed code")).to_have_text("sum==7 or sum >")
    expect(page.locator("#built")).to_contain_text("mend your goal")
    expect(goal).to_have_value("sum==7 or sum >")
    goal.fill("sum==7 or sum > 9")
    add(page, "wins", "no 6")
    expect(goal).to_have_value("(sum==7 or sum > 9) and not has(6)")
    expect(page.locator(ODDS)).to_have_text("13.9%")  # four 7s and 5 5
    page.click("#typed .remove")
    expect(goal).to_have_value("not has(6)")
    page.select_option("#start", label="Roll a double.")
    expect(page.locator("#typed code")).to_have_text("kind >= 2")
    expect(page.locator("#wins .pick")).to_have_count(0)

    page.click("nav [href='/find']")
    page.select_option("[name=deck]", "1")
    page.select_option("[name=players]", "1")
    for name, text in {"dice": "2", "rolls": "1", "odds": "12.5-35,5"}.items():
        page.fill(f"[name={name}]", text)
    page.press("[name=odds]", "Enter")
    expect(page.locator("#found")).to_contain_text("from 12.5% to 35.5%")
    expect(page.locator("#found")).to_contain_text("fit two")
    assert "deck=1" in page.locator(".found a").first.get_attribute("href")
