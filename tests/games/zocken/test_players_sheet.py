import re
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
from balance.games.zocken.players.result import PLAIN_CHANCE
from balance.games.zocken.printing.sheet import players_sheet
from balance.project.project import Project
from balance.render.settings import page_size
from balance.results.page import PlayersPart
from balance.settings import load_settings
from balance.sheets.chapter import deck_chapter
from balance.text.language import speaking
from balance.text.numbers import Marked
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


def columns(folder, rows, *settings):
    """The players' table by heading, and its rows."""
    table = chapter(write(folder, "d.csv", rows), *settings)[0].players.tables[0]
    return {each.column.heading: list(each.texts) for each in table.shown}, table.rows


def test_players_see_the_odds_with_the_extra_roll_and_whether_to_buy_it(tmp_path):
    shown, _ = columns(tmp_path, DECK)
    assert shown["Odds"] == ["32.2%", "30.6%", "50.0%", "about 35%"]  # 216/671 and 11/36
    assert shown["With extra roll"] == ["", "42.1%", "75.0%", ""]  # 91/216
    assert shown["Buy it?"] == ["no", "yes", "yes", "not known"]


@pytest.mark.parametrize("price", [0, 1, 2, 5, 6])
def test_the_roll_is_worth_buying_if_a_win_costs_at_most_ten_chips(tmp_path, price):
    sides = [2, 5, 6, 10, 11, 216]  # a further roll wins once in so many
    deck = "id,chips,dice,goal\n" + "".join(f"c{n},3,d{n},has(1)\n" for n in sides[:-1])
    _, rows = columns(tmp_path, deck + "rare,5,3,sum == 3\n", f"zocken.extra_roll_cost={price}")
    assert [row.buy_extra_roll for row in rows] == [
        "yes" if n * price <= 10 else "no" for n in sides
    ]
    assert [row.wins_per_chip for row in rows] == [
        pytest.approx(1 / n / price) if price else None for n in sides
    ]


def test_a_contest_counts_only_the_wins_that_the_roll_adds(tmp_path):
    # A 1 wins half the time, and 3/4 if it is taken back: a win for every 4 rolls bought.
    deck = "id,players,chips,dice,goal\nduel,2,2,d2,most sum\n"
    for price, buy in ((2, "yes"), (3, "no")):
        _, [row] = columns(tmp_path, deck, f"zocken.extra_roll_cost={price}")
        assert (row.wins_per_chip, row.buy_extra_roll) == (pytest.approx(1 / 4 / price), buy)


def test_a_score_is_worth_a_roll_that_earns_more_than_it_costs(tmp_path):
    deck = "id,chips,dice,goal\n" + "".join(
        f"pays{pay},score,d20,score {pay} if has(1)\n" for pay in (20, 40)
    )
    shown, _ = columns(tmp_path, deck)
    assert shown["Buy it?"] == ["no", "yes"]
    assert shown["Mean score"][1] == "2.00 (3.90 with the extra roll)"


def test_players_learn_who_rolls_when_and_what_may_be_kept(tmp_path):
    deck = (
        "id,players,chips,dice,rolls,keep,goal\n"
        "copy,2,2,1,2,no,versus matches == 1\n"
        'sixes,1,2,2,2,"yes, only(6)",sum == 12\n'
        "potato,all,2,1,unlimited,no,knockout relay has(6)\n"
    )
    shown, _ = columns(tmp_path, deck)
    assert shown["How to roll"] == [
        "1 die, 2 rolls; your opponent rolls first, and only once",
        "2 dice, 2 rolls; set aside only dice that show 6",
        "1 die, one roll each, in turn",
    ]
    assert shown["With extra roll"][::2] == ["42.1%", ""]  # 91/216


def test_paying_never_reads_as_if_it_hurts(tmp_path):
    bold = "call x in (1, 2): score 7 * x - 2 if sum > 3 * x - 2"  # a chip makes 2 the best call
    shown, [row] = columns(tmp_path, f'id,chips,dice,goal\nbold,score,1,"{bold}"\n')
    assert row.p_extra_roll < row.p
    assert "With extra roll" not in shown
    assert shown["Mean score"] == ["4.17 (6.67 with the extra roll)"]


def test_a_card_without_a_take_back_has_no_roll_to_buy(tmp_path):
    deck = "id,chips,dice,goal\nlast,3,1,finally has(6)\n"
    assert columns(tmp_path, deck)[0]["Buy it?"] == ["yes"]
    assert columns(tmp_path, deck, "zocken.take_back=false")[0]["Buy it?"] == ["no"]


@pytest.mark.parametrize(
    ("odds", "text"),
    [
        (Marked(0.352, "numeric"), "35.2%"),
        (Marked(0.0, "numeric"), "about 0%"),
        (Marked(0.352, "sampled", (0.349, 0.355)), "about 35%"),
        (Marked(0.3, "sampled", (0.11, 0.6)), "about 11%-60%"),
    ],
)
def test_an_estimate_never_looks_exact(odds, text):
    assert PLAIN_CHANCE.text(odds) == text


def test_what_players_hold_has_no_fine_print(tmp_path):
    deck = balance.load_deck(write(tmp_path, "d.csv", DECK))
    balance.write_report(deck, tmp_path / "out", formats="html,md,pdf", trials=0, games=0)
    html, markdown = (
        (tmp_path / f"out/players.{end}").read_text("utf-8") for end in ("html", "md")
    )
    printed = " ".join(
        page.extract_text() for page in PdfReader(tmp_path / "out/players.pdf").pages
    )
    for text in (html.split("<body")[1].split("<script")[0], markdown.split("<!--")[0], printed):
        words = " ".join(text.split())
        assert "about 35%" in words
        assert words.count("no dice are kept") == 1
        assert not re.search(r"SHA|given|Assumptions|keep column|zocken\.|balance \d", words)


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
    assert "about 35%" in text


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
