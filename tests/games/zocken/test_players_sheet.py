from collections import Counter
from fractions import Fraction
from functools import cache
from io import BytesIO
from itertools import combinations, product
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import balance
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.players.measure import measure_players
from balance.games.zocken.printing.sheet import players_sheet
from balance.project.project import Project
from balance.render.settings import page_size
from balance.results.page import PlayersPart
from balance.settings import load_settings
from balance.sheets.chapter import deck_chapter
from balance.text.language import speaking
from tests.decks.samples import write

STARTER = Path(__file__).parents[3] / "cards/zocken.csv"
DECK = """\
id,name,players,chips,dice,rolls,goal,odds
relay,Relay,all,3,1,unlimited,relay has(6),
six,Six,1,4,1,2,has(6),
half,Half,1,1,1,1,sum >= 4,
told,Told,1,3,,,,35%
"""


def chapter(path, *settings):
    run = Project.of(load_settings(None, settings)).plan(4, 0, None, games=0)
    tasks = TaskAnalysis(balance.load_deck(path), run)
    odds = measure_players(tasks)
    nothing = dict.fromkeys(["warnings", "findings", "sections", "appendices", "assumptions"], ())
    players = PlayersPart("", odds.tables(), odds.assumptions)
    return deck_chapter(tasks.deck, **nothing, results={}, players=players), run


def sheet(path, *settings):
    made, run = chapter(path, *settings)
    pdf, warnings = players_sheet([made], run, run.settings.publish.page)
    reader = PdfReader(BytesIO(pdf))
    return reader, " ".join(" ".join(p.extract_text() for p in reader.pages).split()), warnings


def test_a_bought_roll_on_full_house_agrees_with_brute_force():
    @cache
    def throws(count):
        return Counter(tuple(sorted(each)) for each in product(range(6), repeat=count))

    @cache
    def rolled(kept, left):
        free = 5 - len(kept)
        ends = [(n, lying(tuple(sorted(kept + t)), left - 1)) for t, n in throws(free).items()]
        return tuple(Fraction(sum(n * end[at] for n, end in ends), 6**free) for at in (0, 1))

    @cache
    def lying(dice, left):
        """The chances to win and to keep the chip, where the last roll left is the bought one."""
        if sorted(Counter(dice).values()) == [2, 3]:
            return 1, int(left > 0)
        keeps = (kept for count in range(5) for kept in combinations(dice, count))
        return max(rolled(kept, left) for kept in keeps) if left else (0, 0)

    wins, saved = rolled((), 4)
    odds = balance.solve("groups(3, 2)", 5, 3, "yes")
    assert odds.p_chip_spent == pytest.approx(float(1 - saved))
    assert odds.p_bought_wins == pytest.approx(float((wins - saved) / (1 - saved)))


def test_players_see_the_price_and_the_chance_of_a_bought_roll(tmp_path):
    made, _ = chapter(write(tmp_path, "d.csv", DECK), "zocken.extra_roll_cost=2")
    shown = made.players.tables[0].shown
    assert shown[-2].column.heading == "Bought for 2 chips, it wins"
    assert list(zip(*(each.texts for each in shown[-3:]), strict=True)) == [
        ("", "", "no extra roll"),
        ("69% of tries", "17% of the time", ""),  # 25/36, then 1/6
        ("50% of tries", "50% of the time", ""),
        ("", "", ""),
    ]


@pytest.mark.parametrize(("cost", "stars"), [(1, ["third"]), (2, [])])
def test_the_star_weighs_chance_times_chips_against_the_price(tmp_path, cost, stars):
    rows = "id,chips,dice,rolls,goal\nhalf,1,1,1,sum >= 4\nthird,5,1,1,sum >= 5\n"  # 1/2 and 5/3
    made, _ = chapter(write(tmp_path, "d.csv", rows), f"zocken.extra_roll_cost={cost}")
    rows = zip(*(each.texts for each in made.players.tables[0].shown), strict=True)
    assert [row[0] for row in rows if "★" in row[-1]] == stars


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_starter_deck_fits_one_sheet_in_embedded_type(tmp_path, lang):
    Image.new("RGBA", (90, 60), "teal").save(tmp_path / "logo.png")
    publish = "publish.title=1984", "publish.subtitle=Boxed", f"publish.logo={tmp_path}/logo.png"
    with speaking(lang):
        reader, text, warnings = sheet(STARTER, *publish)
    assert (len(reader.pages), len(reader.pages[0].images), warnings) == (2, 1, ())
    assert "1984" in text and "Boxed" in text
    assert "SHA" not in text and ".csv" not in text
    assert "zocken.csv: SHA-256" in reader.metadata["/Keywords"]
    for page in reader.pages:
        assert min(at[1] for at, op in page.get_contents().operations if op == b"Tf") >= 8
        fonts = page["/Resources"]["/Font"].values()
        assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)


def test_cards_are_grouped_by_who_rolls_and_then_by_chips(tmp_path):
    _, text, _ = sheet(write(tmp_path, "d.csv", DECK))
    places = [text.index(word) for word in ("One player", "Half", "Told", "Six", "Every", "Relay")]
    assert places == sorted(places)
    assert "35.0% (given)" in text


@pytest.mark.parametrize("page", ["a4", "70x70mm", "300x80mm"])
def test_long_texts_are_never_cut_off(tmp_path, page):
    rows = f"a,{'nom ' * 90},{'word ' * 900},50%\nb,{'Q' * 200},{'Z' * 300},5%\n"
    deck = write(tmp_path, "d.csv", "id,name,text,odds\n" + rows)
    _, text, _ = sheet(deck, f"publish.page={page}", "publish.title=" + "top " * 80)
    assert [text.count(word) for word in ("nom", "word", "Q", "Z", "top")] == [
        90,
        900,
        200,
        300,
        80,
    ]


def test_a_missing_letter_is_told_with_its_place(tmp_path):
    deck = write(tmp_path, "d.csv", "name,tip,odds\nOne,骰,50%\nTwo,Größe Ж,5%\n")
    *_, [warning] = sheet(deck, "publish.title=子", "publish.subtitle=א")
    assert str(warning.message).endswith("א子骰")
    assert "publish.title, publish.subtitle and One." in warning.advice


def test_a_page_is_named_or_measured():
    assert page_size("Letter") == pytest.approx((612, 792))
    assert page_size("127 x 254 mm") == pytest.approx((360, 720))
    for page in ("a3", "120x180", "10x10mm"):
        with pytest.raises(BalanceError, match="like 120x180mm"):
            load_settings(None, [f"publish.page={page}"])
