import csv
from pathlib import Path

from playwright.sync_api import expect

import balance

DECK = Path(__file__).parents[2] / "cards" / "zocken.csv"
UNFOLD = "document.querySelectorAll('main details:not(td *)').forEach(e => e.open = true)"
# The words that lie on more than one line.
BROKEN = """() => {
  const found = [], walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walk.nextNode()); ) {
    if (!node.parentElement.closest("table, article")) continue;
    for (const word of node.data.matchAll(/\\p{L}{4,}/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(r => r.top)).size > 1) found.push(word[0]);
    }
  }
  return found;
}"""


def cards():
    with DECK.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_link_unfolds_its_card_and_lifts_the_filter(visit):
    page = visit("index")
    assert page.locator("table:visible, article:visible").count() == 0
    page.locator("#section-1 summary").last.click()
    link = page.locator(".findings a:visible").first
    name, card = link.inner_text(), page.locator(link.get_attribute("href"))
    for _ in range(2):
        link.click()
        expect(card).to_be_in_viewport()
        expect(card.locator("h3")).to_contain_text(name)
        page.locator(".profiles").filter(has=card).get_by_role("searchbox").fill("zzz")
        expect(card).to_be_hidden()


def test_cards_filter_by_verdict_and_kind_together(visit, folder, lang, tmp_path):
    deck = tmp_path / "deck.csv"
    rows = [
        "Easy,1,5,sum>1",
        "Even,1,2,sum>3",
        "Fair,1,3,sum>4",
        "Hard,1,4,sum>5",
        "Duel,2,2,sum>3",
    ]
    deck.write_text("\n".join(["name,players,chips,goal,dice", *(f"{row},1" for row in rows)]))
    balance.write_report([balance.load_deck(deck)], tmp_path, trials=0, games=0, lang=lang)
    (folder / "small.html").write_bytes((tmp_path / "index.html").read_bytes())
    page = visit("small")
    page.evaluate(UNFOLD)
    table = page.locator(".table").first
    table.locator("[name=judged]").select_option({"en": "overpaid", "de": "überbezahlt"}[lang])
    assert table.locator("tbody th:visible").all_inner_texts() == ["Easy"]
    table.locator("[name=kind]").select_option(index=1)
    assert table.locator("tbody th:visible").count() == 0


def test_the_menu_unfolds_a_section_without_scripts(visit):
    page = visit("index", script=False)
    page.locator("nav a").nth(2).click()
    expect(page.locator("#section-3 table").first).to_be_visible()


def test_menu_and_headings_stay_in_view_and_cards_filter_by_kind(visit, lang):
    page = visit("index", width=1400)
    page.locator("nav a").nth(2).click()
    table = page.locator("#section-3 .table.fits").first
    table.locator("tbody tr").last.scroll_into_view_if_needed()
    menu, head = page.locator("nav").bounding_box(), table.locator("thead").bounding_box()
    assert menu["y"] == 0
    assert abs(head["y"] - menu["height"]) < 2
    table.locator("[name=kind]").select_option(index=2)
    duels = [row[{"en": "name", "de": "name_de"}[lang]] for row in cards() if row["players"] == "2"]
    assert table.locator("tbody th:visible").all_inner_texts() == duels


def test_hidden_columns_have_a_sign_and_print_breaks_no_word(visit):
    page = visit("index", width=768)
    page.evaluate(UNFOLD)
    page.wait_for_function("""() => [...document.querySelectorAll(".table .scroll")].every(
        e => e.scrollWidth > e.clientWidth + 1 != e.previousElementSibling.hidden)""")
    page.set_viewport_size({"width": 480, "height": 800})
    expect(page.locator(".sideways:visible").first).to_be_visible()
    page = visit("index", width=703, script=False)
    page.emulate_media(media="print")
    assert page.locator("article:visible").count() > len(cards())
    assert page.evaluate(BROKEN) == []


def test_sorted_rows_still_say_what_they_are_about(visit):
    page = visit("index")
    page.evaluate("document.querySelectorAll('th:last-child button').forEach(e => e.click())")
    assert page.locator("[aria-sort]").count() > 10
    assert all(page.locator("tbody th").all_text_contents())
