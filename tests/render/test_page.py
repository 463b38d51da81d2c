import pytest
from lxml import html

import balance
from balance.render import pages
from balance.render.html import Links, terms_in
from balance.results.finding import Finding, most_urgent
from balance.results.page import Page, Profile, Section


def page_of(folder, text, **options):
    (folder / "deck.csv").write_text(text)
    deck = balance.load_deck(folder / "deck.csv")
    balance.write_report([deck], folder / "out", trials=0, games=0, **options)
    return html.parse(folder / "out" / "index.html").getroot()


def test_a_finding_leads_to_its_cards_text_goal_odds_and_verdict(tmp_path):
    rows = ["Gift,No one,1,sum>1,5", "Even,,1,sum>3,2", "Fair,,1,sum>4,3", "Hard,,1,sum>5,4"]
    page = page_of(tmp_path, "\n".join(["name,text,dice,goal,chips", *rows]))
    link = page.xpath("//li[@class='fix']//a/@href")[0]
    card = page.get_element_by_id(link[1:]).text_content()
    assert all(text in card for text in ("Gift", "No one", "Roll one die", "83.3%", "overpaid"))


@pytest.mark.parametrize(
    ("text", "about", "linked"),
    [
        ("Full House beats House, not Household.", None, ["Full House", "House"]),
        ("A card pays 1.", None, []),
        ("A pays 1.", "A", ["A"]),
        ("Row 3 is odd.", "House", ["→ House"]),
    ],
)
def test_names_are_linked_whole(text, about, linked):
    names = ("House", "Full House", "A", "1")
    cards = tuple(Profile(name, "f", name, "", "", False, (), ()) for name in names)
    pieces = Links(Page("", "", (), (Section("", (), "f", cards),))).pieces(text, "f", about)
    assert [piece for piece, anchor in pieces if anchor] == linked
    assert "".join(piece for piece, _ in pieces).startswith(text)


def test_the_opening_is_short_but_speaks_of_every_deck():
    fixes = [Finding("any", "fix", str(number), deck="a") for number in range(9)]
    fine = Finding("any", "fine", "Well.", deck="b")
    assert most_urgent([*fixes, Finding("any", "note", "", deck="b"), fine]) == [*fixes[:5], fine]


def test_a_setting_is_explained_unless_its_sentence_did():
    terms = dict.fromkeys(["smart", "zocken.bank", "zocken.reshuffle"], "")
    found = terms_in(["4 smart-Bots; zocken.bank=3.", "Shuffled (zocken.reshuffle)."], terms)
    assert list(found) == ["smart", "zocken.bank"]


def test_a_long_table_keeps_flagged_cards_and_points_to_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MOST_ROWS", 6)
    rows = (
        f"Card{card},Hint {card}x{slot},{0.9 if card == 11 else 0.05}"
        for card in range(12)
        for slot in range(20)
    )
    page = page_of(tmp_path, "\n".join(["card,clue,strength", *rows]))
    (table,) = page.xpath("//div[div/h3[contains(., 'only 6 of 12 rows')]]")
    names = table.xpath(".//tbody//th//text()")
    assert len(names) == len(page.xpath("//article")) == 6
    assert names[-1] == "Card11"
    assert "clue-scores.csv" in table.text_content()
    assert len((tmp_path / "out" / "clue-scores.csv").read_text().splitlines()) == 13
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
