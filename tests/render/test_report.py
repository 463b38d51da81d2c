import base64
import csv
import io
import json
from html.parser import HTMLParser
from itertools import combinations
from threading import Event
from xml.etree import ElementTree

import pytest

import balance
from balance.results import plots as plot_style
from balance.results.page import Plot
from balance.results.plots import drawing_meanwhile, new_figure
from balance.text.language import language, speaking
from tests.decks.samples import CLUES, TASKS, write


class Parsed(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def plot_texts(self):
        sources = [attrs["src"].partition(",")[2] for tag, attrs in self.tags if tag == "img"]
        return ["".join(ElementTree.fromstring(base64.b64decode(s)).itertext()) for s in sources]


def report(folder, *texts, **options):
    decks = [balance.load_deck(write(folder, f"{at}.csv", text)) for at, text in enumerate(texts)]
    balance.write_report(decks, folder / "out", trials=500, games=0, **options)
    return folder / "out"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return report(tmp_path_factory.mktemp("report"), TASKS, CLUES, formats="all")


def test_the_page_opens_with_the_mistake_and_ends_with_the_assumptions(out):
    page = Parsed(out / "index.html")
    fix = (
        "Snake eyes succeeds 2.8% of the time (5.5% with the extra roll) and pays 1 chip; "
        "4 easier cards pay more."
    )
    marks = [fix, "1 card needs a price", "35.0% (given)", "1/36", "The dice are fair"]
    assert sorted(marks, key=page.text.index) == marks
    assert fix in (out / "report.md").read_text()
    assert json.loads((out / "report.json").read_text())["findings"][0]["card"] == "snake"


def test_the_page_is_self_contained_and_its_plots_are_described(out):
    page = Parsed(out / "index.html")
    links = [attrs[key] for _, attrs in page.tags for key in ("src", "href") if key in attrs]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert [len(attrs["alt"]) > 40 for tag, attrs in page.tags if tag == "img"] == [True] * 6
    assert "Snake eyes" in page.plot_texts()[0]
    assert "Even" not in page.plot_texts()[0]


def test_the_same_input_gives_the_same_bytes_in_any_folder(out, tmp_path):
    again = report(tmp_path, TASKS, CLUES, formats="all")
    assert {p.name: p.read_bytes() for p in again.iterdir()} == {
        p.name: p.read_bytes() for p in out.iterdir()
    }


def test_card_text_stays_text(tmp_path):
    name = '<script>"a|b" $\\oops{$ ü'
    cell = io.StringIO()
    csv.writer(cell, lineterminator="").writerow([name])
    tasks = TASKS.replace("Snake eyes", cell.getvalue()).replace("First six", "_\x07$x^$")
    out = report(tmp_path, tasks, CLUES.replace("Quick", cell.getvalue()))
    page = Parsed(out / "index.html")
    assert [tag for tag, _ in page.tags].count("script") == 1  # the page's own
    assert name in page.text
    assert sum(name in text for text in page.plot_texts()) == 3
    assert name in [
        row["name"] for row in csv.DictReader((out / "odds.csv").open(encoding="utf-8-sig"))
    ]


@pytest.mark.parametrize(
    "deck",
    [
        "name,odds\nOnly,50%\n",
        "name,chips,dice,goal\nNever,0,1,sum == 7\n",
        "name,chips,dice,goal\nA,900,1,sum>6\nB,500,8,sum==8\nC,9,3,sum==3\nD,1,1,sum>0\n",
        "name,players,chips,dice,goal\nAll,all,1,1,sum == 7\n",
        "card,clue,strength\nBlank,nothing,0\n",
    ],
)
def test_decks_at_the_edges_still_get_a_page(tmp_path, deck, recwarn):
    assert Parsed(report(tmp_path, deck) / "index.html").plot_texts()
    assert not recwarn.list


def test_two_decks_of_a_kind_keep_their_own_tables(tmp_path):
    out = report(tmp_path, TASKS, TASKS.replace("Told", "Other"), formats=["csv"])
    assert ["Other" in path.read_text() for path in sorted(out.glob("*odds.csv"))] == [False, True]


def test_crowded_labels_do_not_collide():
    with plot_style.drawing():
        figure = plot_style.new_figure(4)
        axes = figure.subplots()
        plot_style.settle(figure)
        points = [(0.5 + at / 200, 0.5) for at in range(8)]
        plot_style.name_points(axes, [("A crowded card", *point) for point in points], points)
        boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
    assert len(boxes) == 8
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_plot_is_drawn_once_and_in_the_callers_language():
    spoken, begun = [], Event()

    def draw():
        spoken.append(language())
        begun.set()
        return new_figure(1).add_subplot().figure

    plot = Plot("empty", "", "", "", draw)
    with speaking("de"), drawing_meanwhile([plot]):
        begun.wait()
    assert b"<svg" in plot.svg
    assert spoken == ["de"]
