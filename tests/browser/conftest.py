import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import balance
from tests.render.pages import page_text
from tests.studio.forked import Forked
from tests.studio.running import BROWSERS, QUIET

_running = ExitStack()


@cache
def _launched(program):
    playwright = _running.enter_context(sync_playwright())
    return playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """Playwright keeps an event loop running, which tests outside this folder would trip over."""
    try:
        return (yield)
    finally:
        if not (nextitem and nextitem.path.is_relative_to(Path(__file__).parent)):
            _launched.cache_clear()
            _running.close()


@pytest.fixture(scope="module")
def browser():
    chosen = os.environ.get("BALANCE_CHROMIUM")
    program = next(filter(None, map(shutil.which, [chosen] if chosen else BROWSERS)), None)
    if not program:
        give_up = pytest.fail if chosen else pytest.skip
        give_up("No Chromium found: install it, or set BALANCE_CHROMIUM to its path.")
    return _launched(program)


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


@pytest.fixture
def open_studio(browser, tmp_path):
    """Starts the real server. Errors, dialogs and requests to anywhere else fail the test."""
    servers, contexts, trouble = [], [], []

    def is_own(address):
        return address.startswith((*(each.origin for each in servers), "data:", "blob:"))

    class Studio(Forked):
        def visit(self, path="/", width=680):
            contexts.append(browser.new_context(viewport={"width": width, "height": 800}))
            contexts[-1].grant_permissions(["clipboard-read", "clipboard-write"])
            page = contexts[-1].new_page()
            page.set_default_timeout(60_000)
            # Chromium logs each answer that tells of a faulty deck, and a stopped server.
            page.on("console", lambda m: "Failed to load" in m.text or trouble.append(m.text))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda r: is_own(r.url) or trouble.append(r.url))
            if path != "/":
                page.request.get(f"{self.origin}/static/studio.js?token={self.token}")
            page.goto(self.address if path == "/" else self.origin + path)
            return page

    def start(*args):
        servers.append(Studio(tmp_path, *args))
        return servers[-1]

    yield start
    for context in contexts:
        context.close()
    trouble += [errors for errors in [each.stop() for each in servers] if "Traceback" in errors]
    assert trouble == []
