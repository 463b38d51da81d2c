from playwright.sync_api import expect

DECK = "name,chips,dice,goal\nSeven,1,2,sum == 7\n"


def test_a_deleted_deck_and_a_stopped_server_are_told_of_plainly(open_studio, tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text(DECK)
    studio = open_studio("deck.csv")
    page = studio.visit()
    main = expect(page.locator("main"))
    main.to_contain_text("Seven", timeout=60_000)
    deck.unlink()
    main.to_contain_text("is missing", timeout=60_000)
    deck.write_text(DECK.replace("Seven", "Lucky"))
    main.to_contain_text("Lucky", timeout=60_000)
    main.not_to_contain_text("is missing")

    page.get_by_role("link", name="Deutsch").click()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("#stopped")).to_be_hidden()
    studio.stop()
    expect(page.locator("#stopped")).to_be_visible()
