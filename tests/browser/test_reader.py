import signal

from playwright.sync_api import expect

from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import Round, digest
from balance.games.guessing.fit.terms import MOST_GUESSERS


def test_rounds_reach_the_log_once_and_can_be_undone(open_studio, tmp_path):
    rows = [f"{card},<i>{card[0]}{at}" for card in ("Sun", "Moon") for at in range(1, 13)]
    (tmp_path / "clues.csv").write_text("\n".join(["card,clue", *rows]))
    (tmp_path / "balance.toml").write_text('[decks]\nclues = "clues.csv"\nlog = "log.csv"\n')
    studio, log = open_studio(), tmp_path / "log.csv"
    page = studio.visit("/reader")
    first = page.locator("#answer:visible").inner_text()
    expect(page.locator("#guessers option")).to_have_count(MOST_GUESSERS)
    page.click("#slot-7")
    page.click("#slot-2")
    page.keyboard.type("u12\n")
    expect(page.locator("#clue")).to_have_text(f"12: <i>{first[0]}12")
    page.reload()

    # The round arrives, but its answer is lost.
    page.route("**/reader/round", lambda route: (route.fetch(), route.abort()), times=1)
    page.click("#solver-2")
    page.click("#retry")
    page.wait_for_selector("#count:has-text('1 round in')")
    expect(page.locator("#answer")).not_to_have_text(first)
    heard = (digest(f"<i>{first[0]}7"), digest(f"<i>{first[0]}12"))
    assert load_log(log).rounds == (Round(first, 3, (7, 12), True, 2, False, heard),)

    page.keyboard.press("u")
    page.wait_for_selector("#count:has-text('0 rounds in')")
    page.keyboard.press("x")
    page.wait_for_selector("#count:has-text('1 round in')")
    assert load_log(log).rounds == (Round(first, 3, (7, 12), True, None, True, heard),)
    assert b"strength" in studio.get(page.get_attribute("#count a", "href"))[2]

    address, before = f"{studio.origin}/reader/round", log.read_bytes()
    sent = {"id": "r12345678", "card": first, "guessers": 3, "solved": False}
    sent |= {"clues": [1], "heard": ["bcdfg"]}
    assert page.request.post(address, data=sent, headers={"Origin": "null"}).status == 403
    assert page.request.post(address, data=sent | {"clues": [13]}).status == 422
    page.context.clear_cookies()
    assert page.request.post(address, data=sent).status == 403
    assert log.read_bytes() == before


def test_no_finished_round_is_lost_or_doubled(open_studio, tmp_path):
    rows = [f"{card},{card} {at},Zu {card} {at}" for card in "ABCDEF" for at in (1, 2)]
    (tmp_path / "clues.csv").write_text("\n".join(["card,clue,clue_de", *rows]))
    log = tmp_path / "clues-log.csv"
    studio = open_studio("clues.csv")
    one = studio.visit("/reader")
    two = one.context.new_page()
    two.goto(f"{studio.origin}/reader?lang=de")
    for page in (one, two):
        page.click("#slot-1")
    german = digest(two.inner_text("#clue").removeprefix("1: "))
    for page in (one, two):
        page.click("#unsolved")
    two.reload()
    for page in (one, two):
        page.wait_for_selector("#count:has-text('2 Runden')")
    assert german in [digest(f"Zu {card} 1") for card in "ABCDEF"]
    assert (german,) in [each.heard for each in load_log(log).rounds]

    one.click("#slot-2")
    card = one.inner_text("#answer")
    studio.stop(signal.SIGKILL)
    one.click("#stolen")
    expect(one.locator("#unsaved")).to_be_visible()
    expect(one.locator("#skip")).to_be_disabled()
    again = open_studio("clues.csv")
    one.goto(again.address.replace("/?", "/reader?"))
    one.wait_for_selector("#count:has-text('3 rounds')")
    one.goto(again.origin)
    one.wait_for_selector("#live:has-text('3 rounds')")
    _, _, last = load_log(log).rounds
    assert (last.card, last.clues, last.stolen) == (card, (2,), True)
    assert not [each for each in one.context.cookies() if "round" in each["name"]]


def write_deck(folder, cards=("Sun", "Moon", "Star")):
    rows = [f"{card},{card[:2]} {at}" for card in cards for at in range(1, 21)]
    (folder / "clues.csv").write_text("\n".join(["card,clue", *rows]))
    return folder / "clues-log.csv"


def test_undo_restores_what_was_last_done_and_names_the_card(open_studio, tmp_path):
    log = write_deck(tmp_path)
    page = open_studio("clues.csv").visit("/reader")
    answer, news = page.locator("#answer:visible"), page.locator("#news")
    saved = answer.inner_text()
    page.keyboard.type("4\nn")
    expect(answer).not_to_have_text(saved)
    dropped = answer.inner_text()
    page.keyboard.type("7\n9\na")
    expect(news).to_contain_text(f"not saved: {dropped}")
    page.reload()
    page.click("#undo")
    expect(news).to_contain_text(f"{dropped} is back")
    expect(page.locator("#slots .called")).to_have_text(["7", "9"])
    page.keyboard.type("uu")
    expect(news).to_have_text(f"Number 7 of {dropped} is taken back.")
    assert [each.card for each in load_log(log).rounds] == [saved]
    page.keyboard.type("u")
    expect(news).to_have_text(f"The round of {saved} is out of the log again.")
    expect(answer).to_have_text(saved)
    assert load_log(log, empty=True).rounds == ()


def test_a_number_typed_without_enter_is_in_the_round(open_studio, tmp_path):
    log = write_deck(tmp_path)
    page = open_studio("clues.csv").visit("/reader")
    page.wait_for_selector("#slot-1")
    page.keyboard.type("73")
    page.click("#slot-1")
    expect(page.locator("#news")).to_contain_text("73 cannot be called")
    page.keyboard.type("5u3")  # Undo takes back the typing alone
    page.click("#slot-8")
    page.keyboard.type("12")
    page.reload()
    page.click("#solver-3")  # the typed number makes it the third guesser's turn
    page.wait_for_selector("#count:has-text('1 round in')")
    page.keyboard.type("6n")
    page.wait_for_selector("#count:has-text('2 rounds in')")
    rounds = [(each.clues, each.solver) for each in load_log(log).rounds]
    assert rounds == [((3, 8, 12), 3), ((6,), None)]


def test_undo_and_saved_are_in_view_on_a_phone(open_studio, tmp_path):
    write_deck(tmp_path)
    page = open_studio("clues.csv").visit("/reader?lang=de")
    for width, height in [(375, 667), (320, 480)]:
        page.set_viewport_size({"width": width, "height": height})
        page.click("#slot-20")
        page.click("#unsolved")
        expect(page.locator("#news")).to_contain_text("Gespeichert")
        page.evaluate("scrollTo(0, 0)")
        for each in ("#undo", "#news"):
            expect(page.locator(each)).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
