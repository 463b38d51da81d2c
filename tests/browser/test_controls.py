from tests.render.pages import ALMOST_HALF, CARDS, MARKUP

RISING = ["Card 9", "Card 10", "Äpfel", "Zebra"]
BY_CHIPS = ["Card 9", "Äpfel", "Card 10", "Zebra"]


def names(page):
    return page.locator("table").first.locator("tbody th:visible").all_inner_texts()


def test_figures_sort_by_their_true_values_with_blanks_last(visit):
    page = visit()
    orders = {"Odds": RISING, "Tries": RISING[::-1], "Fraction": RISING}
    for heading, order in (orders | {"Chips": BY_CHIPS, "Worded": BY_CHIPS}).items():
        for expected in (order, order[::-1]):
            page.get_by_role("button", name=heading, exact=True).click()
            assert names(page) == [*expected, "Blank"], heading


def test_the_keyboard_sorts_names_up_down_and_back(visit):
    page = visit()
    page.get_by_role("region", name="Figures").focus()
    page.keyboard.press("Tab")
    alphabet = ["Äpfel", "Blank", "Card 9", "Card 10", "Zebra"]
    for key, state, order in [
        ("Enter", "ascending", alphabet),
        ("Space", "descending", alphabet[::-1]),
        ("Enter", None, [card[0] for card in CARDS]),
    ]:
        page.keyboard.press(key)
        assert page.locator("thead th").first.get_attribute("aria-sort") == state
        assert names(page) == order


def test_the_filter_keeps_rows_with_every_word_and_counts_them(visit, lang):
    page = visit()
    box = page.get_by_role("searchbox").first
    for typed, found in [
        ("APFEL", ["Äpfel"]),
        ({"en": "9.1% card", "de": "9,1% card"}[lang], ["Card 10"]),
        (".*", []),
        ("", [card[0] for card in CARDS]),
        ("card", ["Card 10", "Card 9"]),
    ]:
        box.fill(typed)
        assert names(page) == found
    said = {"en": "Rows with “card”: 2 of 5", "de": "Zeilen mit „card“: 2 von 5"}
    assert page.get_by_role("status").first.inner_text() == said[lang]
    page.get_by_role("button", name="Odds").click()
    assert names(page) == ["Card 9", "Card 10"]


def test_without_scripts_all_is_shown_and_no_control_is_dead(visit):
    page = visit(script=False)
    assert names(page) == [card[0] for card in CARDS]
    assert page.locator("button, input").count() == 0
    fraction = page.get_by_text(str(ALMOST_HALF))
    assert not fraction.is_visible()
    page.locator("td summary").click()
    assert fraction.is_visible()


def test_card_text_is_inert(visit):
    page = visit(width=375)
    page.get_by_role("searchbox").last.fill(MARKUP)
    assert page.locator("table").last.locator("td.prose:visible").all_inner_texts() == [MARKUP] * 2
    assert MARKUP in page.get_by_role("status").last.inner_text()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 1)
