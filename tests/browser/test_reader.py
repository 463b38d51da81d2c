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
    assert b'data-version="0"' in studio.get("/")[2]  # a round is no save of the deck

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
    one.wait_for_selector("#rounds:has-text('3 rounds')")
    _, _, last = load_log(log).rounds
    assert (last.card, last.clues, last.stolen) == (card, (2,), True)
    assert not [each for each in one.context.cookies() if "round" in each["name"]]
