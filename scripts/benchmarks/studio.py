"""The studio in Chromium: from a save or a keystroke to the changed page, and its memory."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from scripts.benchmarks.commands import write_deck
from scripts.benchmarks.measure import Result, Skipped, balance, yardstick
from tests.studio.running import BROWSERS, QUIET, Running

SAVES = 500
# Sets `shown` to the time of the first frame after the page holds the text.
AWAIT_TEXT = """text => { window.shown = new Promise(done => {
  const main = document.querySelector("main");
  const watch = new MutationObserver(() => {
    if (!main.textContent.includes(text)) return;
    watch.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(Date.now() / 1000)));
  });
  watch.observe(main, { childList: true, characterData: true, subtree: true });
  setTimeout(() => done(null), 60000);
}); }"""


class Sitting:
    """A designer with a deck, and the studio open beside it."""

    def __init__(self, deck: Path, studio: Running, page: Page) -> None:
        self.deck, self.studio, self.page = deck, studio, page
        self.rows = deck.read_text().splitlines()
        self.saves = 0

    def until(self, text: str, act) -> float:
        self.page.evaluate(AWAIT_TEXT, text)
        start = time.time()
        act()
        if not (shown := self.page.evaluate("window.shown")):
            raise SystemExit(f'the studio never showed "{text}"')
        return shown - start

    def save(self) -> float:
        """Gives the last card a goal that has never been solved."""
        self.saves += 1
        name, (least, most) = f"draft-{self.saves}-x", divmod(self.saves, 20)
        goal = f"sum >= {5 + least % 26} and sum != {6 + most}"
        draft = self.deck.with_suffix(".tmp")
        draft.write_text("\n".join([*self.rows[:-1], f"draft,{name},1,1,5,3,yes,{goal}\n"]))
        return self.until(name, lambda: draft.replace(self.deck))

    def keystrokes(self) -> Iterator[float]:
        import balance
        from balance.text.numbers import percent

        self.page.goto(f"{self.studio.origin}/card?goal=sum>=2&dice=5&rolls=3&keep=yes")
        field = self.page.locator("[name=goal]")
        for digit in "2345678":
            odds = percent(balance.solve(f"sum >= 2{digit}", dice=5, rolls=3, keep="yes").p)
            field.fill("sum >= 2")
            self.page.wait_for_timeout(500)
            yield self.until(odds, lambda digit=digit: self.page.keyboard.press(digit))

    def megabytes(self) -> float:
        """Of the server and its workers."""
        server = self.studio.process.pid
        lists = Path(f"/proc/{server}/task").glob("*/children")
        family = [server, *(pid for each in lists for pid in each.read_text().split())]
        pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in family)
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def sitting(browser: Browser, variants: int) -> Iterator[Sitting]:
    with tempfile.TemporaryDirectory() as folder:
        deck = write_deck(Path(folder, "deck.csv"), variants)
        studio = Running(folder, deck)
        try:
            with browser.new_page(viewport={"width": 680, "height": 800}) as page:
                page.goto(studio.address, timeout=120_000)
                page.wait_for_function(
                    "() => document.body.textContent.includes('card-53-0')", timeout=120_000
                )
                yield Sitting(deck, studio, page)
        finally:
            studio.stop()


def run() -> Iterator[Result | Skipped]:
    names = (os.environ.get("BALANCE_CHROMIUM", ""), *BROWSERS)
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        yield Skipped("the studio", "install Chromium")
        return
    balance("simulate", "--games", "10", repeats=1)  # compiles the game
    unit, one_import = "x the import", yardstick()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        for variants, target in ((10, 1.5), (1, 0.6)):
            with sitting(browser, variants) as designer:
                seconds = median(designer.save() for _ in range(9))
                what = f"a save to the page, {54 * variants} cards"
                yield Result(what, seconds / one_import, unit, at_most=target)
        with sitting(browser, 1) as designer:
            seconds = median(designer.keystrokes())
            yield Result("a keystroke to the odds, 5 dice", seconds / one_import, unit, at_most=0.2)
        if not Path("/proc/self/statm").exists():
            yield Skipped("the studio's memory", "use Linux")
            return
        with sitting(browser, 1) as designer:
            sizes = []
            for _ in range(SAVES):
                designer.save()
                sizes.append(designer.megabytes())
            early, late = max(sizes[:100]), max(sizes[-100:])
            yield Result(f"memory after {SAVES} saves", late, "MB")
            yield Result("the same, against the first 100", late / early, "x as much", at_most=1.05)
