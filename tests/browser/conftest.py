import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import balance
from tests.views.pages import page_text

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def browser():
    chosen = os.environ.get("BALANCE_CHROMIUM")
    program = next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)
    if not program:
        pytest.exit("No Chromium found: install it, or set BALANCE_CHROMIUM to its path.", 1)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="session", params=["en", "de"])
def lang(request):
    return request.param


@pytest.fixture(scope="session")
def folder(lang, tmp_path_factory):
    """The starter decks' pages, and one made to be awkward."""
    out = tmp_path_factory.mktemp(lang)
    cards = Path(__file__).parents[2] / "cards"
    decks = [balance.load_deck(cards / name) for name in ("zocken.csv", "clues.csv")]
    balance.write_report(decks, out, formats="html", trials=500, games=50, lang=lang)
    (out / "awkward.html").write_text(page_text(lang), encoding="utf-8")
    return out


@pytest.fixture
def visit(browser, folder):
    """Opens a page offline. Any console message, dialog or request then fails the test."""
    contexts, trouble = [], []

    def open_page(name="awkward", width=1200, script=True):
        address = (folder / f"{name}.html").as_uri()
        size = {"width": width, "height": 800}
        contexts.append(
            browser.new_context(viewport=size, java_script_enabled=script, offline=True)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith((address, "data:")) or trouble.append(r.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
