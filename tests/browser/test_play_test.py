"""Every page of the studio judges a clue deck by its log."""

from playwright.sync_api import expect

from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import digest

HEAD = "card,guessers,clues,solved,heard,round_id\n"
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "dropped.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def solved_at_once(card, ids):
    rows = (f"{card},1,{at % 9 + 1},yes,{digest(f'{card[1:]} {at % 9 + 1}')},r{at}\n" for at in ids)
    return HEAD + "".join(rows)


def test_pages_and_report_agree_and_follow_the_log(open_studio, tmp_path):
    rows = [f"{card},{card[1:]} {at},0.15" for card in ("Sun", "Moon") for at in range(1, 13)]
    (tmp_path / "clues.csv").write_text("\n".join(["card,clue,strength", *rows]))
    studio, log = open_studio("clues.csv"), tmp_path / "clues-log.csv"
    deck, play = studio.visit(), studio.visit("/reader")
    expect(deck.locator("#card-Sun .verdict")).to_have_text("ok", timeout=60_000)
    expect(deck.locator("#plot table").first.locator("tbody tr")).to_have_count(12)
    expect(deck.locator("#plot table").last.locator("tbody th")).to_have_text(list("23456"))
    assert deck.locator("#points").evaluate("img => img.decode().then(() => img.naturalWidth)")

    texts = {"a.csv": solved_at_once("Sun", range(30)), "b.csv": solved_at_once("Star", [1])}
    files = [{"name": n, "mimeType": "text/csv", "buffer": t.encode()} for n, t in texts.items()]
    play.set_input_files("#quiz-files", files)
    play.wait_for_selector("#added .message:has-text('b.csv was not added')")
    expect(play.locator("#added")).to_contain_text("a.csv: 30 new rounds added.")
    play.evaluate(DROP, solved_at_once("Sun", range(20, 40)))
    play.wait_for_selector("#added:has-text('dropped.csv: 10 new rounds added.')")
    assert len(load_log(log).rounds) == 40

    record = "solved 40 times of 40, on the first clue"
    play.wait_for_selector(f"#verdicts tr:has-text('{record}'):has-text('too easy')")
    deck.wait_for_selector(f"#card-Sun:has-text('{record}'):has-text('too easy')")
    assert b"Sun is too easy" in studio.get("/download/report")[2].replace(b"</a>", b"")
    assert b"too_easy" in studio.get("/download/annotated")[2].replace(b" ", b"_")

    log.write_text("card,guessers,clues,solved\nSun,3,1 2 3 4,yes\n")
    deck.wait_for_selector("#card-Sun:has-text('solved 1 time of 1'):has-text('uncertain')")
    play.wait_for_selector("#uncertain")
    expect(play.locator("#plan")).to_contain_text("only once")
    with play.expect_download() as quiz:
        play.click("#quiz")
    assert quiz.value.suggested_filename == "clues-quiz.html"

    log.write_text("card,guessers,clues,solved\nSnu,3,1 2,yes\n")
    deck.wait_for_selector("#unjudged")
    play.wait_for_selector("#verdicts .message:has-text('has no card')")
    assert studio.get("/download/report")[0] == 422
