"""From a workbook that cannot be read as it is to a mended deck, without a second command."""

import re
from zipfile import ZipFile

import openpyxl
from playwright.sync_api import expect

HEAD = ["name", "chips", "dice", "rolls", "Freeze", "goal"]
CHIPS = {3: 1, 5: 2, 7: 3, 9: 4, 10: 5, 11: 6, 12: 1}
ROWS = [[f"Sum {n}", chips, 2, 2, "yes", f"sum >= {n}"] for n, chips in CHIPS.items()]
CLUES = "card,number,clue,strength\n" + "".join(
    f"{card},{n},{text},0.{n}\n"
    for card, texts in {
        "Owl": ["I hoot.", "I am <b>wise</b>."],
        "Cat": ["I purr.", "Mäuse!"],
    }.items()
    for n, text in enumerate(texts, 1)
)
expect.set_options(timeout=30_000)


def copied(page, within):
    page.locator(within).get_by_role("button", name="Copy").first.press("Enter")
    expect(page.locator(f"{within} .copy-note")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_choices_remedies_tabs_and_clues(open_studio, tmp_path):
    book, settings = openpyxl.Workbook(), tmp_path / "balance.toml"
    for sheet in (book.active, book.create_sheet("New")):
        list(map(sheet.append, [HEAD, *ROWS]))
    book.save(tmp_path / "deck.xlsx")
    (tmp_path / "more.csv").write_text("name,chips,dice,goal\nSum 12,1,3,sum >= 12\n")
    settings.write_text("[decks]\n")
    studio = open_studio("deck.xlsx", "more.csv")
    page = studio.visit()

    page.get_by_role("button", name="New").press("Enter")
    expect(page.locator("#trouble")).to_contain_text("looks like keep")
    assert "--" not in page.inner_text("main")
    page.get_by_role("button", name="Choose again").click()
    page.get_by_role("button", name="New").click()
    page.get_by_role("button", name='"Freeze" holds keep').click()
    expect(page.locator("#cards tbody tr")).to_have_count(len(ROWS))
    assert "Sum 12" in page.request.get(f"{studio.origin}/card").text()
    expect(page.locator("nav a")).to_have_text(
        ["Deck", "Work on a card", "Find a card", "Tune", "Rules"]
    )

    lines = [copied(page, f"#chosen li:nth-child({n})") for n in (2, 1)]
    assert lines == ['sheet = "New"\n', '\n[columns]\nkeep = "Freeze"\n']
    settings.write_text(settings.read_text() + "".join(lines))
    expect(page.locator("#chosen")).to_be_empty()

    fix = ".findings > .fix"
    cell = re.search(r"Sum 12, sheet New, cell (\w+) \(chips\)", page.inner_text(fix))[1]
    book["New"][cell] = int(copied(page, fix))
    book.save(tmp_path / "deck.xlsx")
    expect(page.locator("#changes")).to_contain_text("Sum 12: chips 1 →")
    expect(page.locator(fix)).to_have_count(0)

    page.get_by_role("link", name="more.csv").click()
    expect(page.locator("#cards tbody a")).to_have_attribute(
        "href", re.compile(r"card\?deck=1&id=")
    )
    expect(page.get_by_role("link", name="Tune")).to_have_attribute("href", "/tune?deck=1")
    with page.expect_download() as taken:
        page.get_by_role("link", name="Cards for an online table").click()
    with ZipFile(taken.value.path()) as sheets:
        assert sheets.read("more-1.png").startswith(b"\x89PNG")
        assert "1 card" in sheets.read("more.txt").decode()

    for name in ("deck.xlsx", "more.csv"):
        (tmp_path / name).write_text(CLUES, encoding="utf-8")
    expect(page.locator("nav a")).to_have_text(["Deck", "Rules", "Play test"])
    page.fill("#filter", "mause")
    expect(page.locator("#cards tbody th:visible")).to_have_text(["Cat"])
    expect(page.locator(".clues li")).to_have_text([re.compile(r"2Mäuse!20")])
    page.fill("#filter", "")
    page.locator("#cards").get_by_role("link", name="Owl").press("Enter")
    expect(page.locator(".clues .heads span")).to_have_text(["Slot", "Clue", "Strength"])
    expect(page.locator(".clues li")).to_contain_text(["I hoot.", "I am <b>wise</b>."])
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
