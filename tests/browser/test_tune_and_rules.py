"""Tune and Rules, against the real server and the commands' own figures."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from balance import api
from balance.project.project import Project

MARKUP = "<img src=x onerror=alert(1)> & co"
TASKS = f"""id,name,chips,dice,rolls,keep,goal,copies
easy,Easy,1,1,1,no,sum >= 2,4
half,Half,2,1,1,no,sum >= 4,4
high,High,3,1,1,no,sum >= 5,4
a&b,{MARKUP},1,1,1,no,sum == 6,2
"""
CLUES = "answer,clue,strength\n" + "".join(
    f"{answer},Hint {at} of {len(answer)},{strength}\n"
    for answer in ("Cat", "Horse")
    for at, strength in enumerate(("weak", "fair", "strong", "strong"))
)
GAMES = {"players": 2, "games": 2000}
expect.set_options(timeout=60_000)


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("deck.csv", TASKS)
    save("clues.csv", CLUES)


def save(name, text):
    Path("saving.tmp").write_text(text, encoding="utf-8")
    Path("saving.tmp").replace(name)


def copied(page, button):
    page.locator(button).click()
    expect(page.locator(".copy-note")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def shown(page):
    """The figures of each row: now, tried and the change."""
    expect(page.locator("#answer:not(.stale) #paste")).to_be_visible()
    cells = (
        "row => [row.dataset.figure, [...row.querySelectorAll('.number')].map(c => c.textContent)]"
    )
    return dict(page.eval_on_selector_all("[data-figure]", f"rows => rows.map({cells})"))


def compared(deck, change):
    (found,) = api.simulate_games(Project.load(), deck, compare=[change], **GAMES).comparisons
    return {
        row.figure: [
            write(figure) if figure else ""
            for write, figure in zip(
                (row.unit.figure, row.unit.figure, row.unit.change),
                (row.base, row.variant, row.change),
                strict=True,
            )
        ]
        for row in found.figures
    }


def test_a_designer_tunes_a_deck(open_studio):
    page = open_studio("deck.csv", "--players", 2).visit("/tune")
    expect(page.locator(".changes h3 a")).to_have_text([MARKUP])
    expect(page.locator(".changes h3 a")).to_have_attribute("href", "/card?deck=0&id=a%26b")
    expect(page.locator(".changes .why")).to_contain_text("At 16.7% it paid less than the easier")

    page.get_by_label("Dice").check()
    expect(page.get_by_label("Games")).to_have_value("200000")
    page.get_by_label("Dice").uncheck()
    page.get_by_label("Games").select_option("2000")
    expect(page.locator("#answer")).to_contain_text("Click Start tuning")
    page.get_by_label("Cards to change").press("Enter")
    expect(page.locator("#working")).to_contain_text("Working it out")
    (card,) = api.tune_deck(Project(), "deck.csv", "out.csv", **GAMES).changes
    expect(page.locator(".changes .odds")).to_contain_text(card.effects)
    assert copied(page, ".changes button") == str(card.after.chips)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the tuned copy").click()
    assert saved.value.suggested_filename == "deck-tuned.csv"
    assert saved.value.path().read_bytes() == Path("out.csv").read_bytes()
    assert Path("deck.csv").read_text(encoding="utf-8") == TASKS
    assert page.evaluate("document.documentElement.scrollWidth") <= 680

    page.reload()  # as after a look at the card
    expect(page.locator(".changes .odds")).to_contain_text(card.effects)
    save("deck.csv", Path("out.csv").read_text(encoding="utf-8"))
    expect(page.locator("#working")).to_contain_text("no longer holds")
    expect(page.locator("#download")).to_have_count(0)
    page.get_by_label("Games").select_option("0")
    expect(page.locator("#answer h2")).to_contain_text("No card of deck.csv changes.")


def test_a_designer_tries_rules_and_keeps_them(open_studio):
    save("balance.toml", toml := "[zocken]\nhand_sizes = [2]\nbank = 30\n")
    page = open_studio("deck.csv", "clues.csv").visit("/rules?players=2&games=2000")
    page.get_by_label("All the chips in the box").fill("lots")
    page.keyboard.press("Enter")
    expect(page.locator("#fault-bank")).to_contain_text("not a whole number")
    page.fill("#field-bank", "20")
    page.get_by_role("button", name="Find fair starting chips").click()
    project = Project.load(overrides=["zocken.bank=20"])
    fair = api.simulate_games(project, "deck.csv", fair_start=True, **GAMES)
    chips = ", ".join(map(str, fair.best.start_chips))
    expect(page.locator("#field-start_chips")).to_have_value(chips)
    figures = shown(page)
    assert figures == compared("deck.csv", f"zocken.bank=20 and zocken.start_chips={chips}")
    assert page.evaluate("document.documentElement.scrollWidth") <= 680

    tried = page.locator("#side-tried li").all_text_contents()
    expect(page.locator("#paste .old")).to_have_text("bank = 30")
    lines = copied(page, "#paste button")
    save("balance.toml", toml.replace("bank = 30", "").replace("]\n", f"]\n{lines}", 1))
    expect(page.locator("#working")).to_contain_text("no longer holds")
    expect(page.locator(".setting.changed")).to_have_count(0)
    expect(page.locator("#spoken")).to_be_empty()
    page.fill("#field-bank", "30")
    page.click("#go")
    assert [now for now, *_ in shown(page).values()] == [new for _, new, _ in figures.values()]
    assert page.locator("#side-now li").all_text_contents() == tried

    page.get_by_label("Deck", exact=True).select_option("clues.csv")
    page.fill("#field-slots", "3")
    page.fill("#field-track", "20")
    expect(page.locator("#fair")).to_have_count(0)
    page.click("#go")
    assert shown(page) == compared("clues.csv", "guessing.slots=3 and guessing.track=20")
    points = api.clues(Project.load(), "clues.csv", players=2, compare=["guessing.slots=3"])
    table = points.screen().figures[-1]
    expect(page.locator(".table tbody tr").last.locator("td")).to_have_text(
        [column.texts[1] for column in table.shown[1:]]
    )
    assert copied(page, "#paste button") == "\n[guessing]\nslots = 3\ntrack = 20\n"
    page.click("#reset")
    expect(page.locator("#field-track")).to_have_value("69")
