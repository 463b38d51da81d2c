import csv
import io
import json
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from balance.render.terminal import as_text
from balance.render.text import as_csv, as_json, as_markdown
from balance.text.numbers import Marked
from balance.views import table as t
from balance.views.table import Column, tabulate

COLUMNS = [
    Column("name", "Card", t.TEXT, lambda row: row[0]),
    Column("p", "Odds", t.CHANCE, lambda row: row[1]),
    Column(None, "1 in N", t.ONE_IN, lambda row: 0.25, spare=1),
    Column("seats", None, t.series(t.CHANCE, 0), lambda row: row[2]),
    Column("empty", "Empty", t.WHOLE, lambda row: None),
]


def table_of(*names):
    rows = [
        (name, Marked(Fraction(1, 4), "given"), (0.25, 0.75)[: 1 + at])
        for at, name in enumerate(names)
    ]
    return tabulate("test", "Test", COLUMNS, rows)


def test_programs_get_plain_values_and_people_get_marked_text():
    table = table_of("A", "B")
    assert json.loads(as_json({"cards": table.records()}))["cards"][1] == {
        "name": "B",
        "p": 0.25,
        "seats": [0.25, 0.75],
        "empty": None,
    }
    assert as_csv(table) == "name,p,seats_0,seats_1,empty\nA,0.25,0.25,,\nB,0.25,0.25,0.75,\n"
    assert list(table.frame()) == ["name", "p", "seats_0", "seats_1", "empty"]
    assert table.for_people().rows[0] == ("A", "25.0% (given)", "1 in 4")


def test_a_sampled_figure_shows_its_interval():
    assert t.CHANCE.text(Marked(0.3, "sampled", (0.29, 0.31))) == "30.0% (sampled, 29.0-31.0%)"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1"])
def test_a_spreadsheet_runs_no_card_text(name):
    rows = list(csv.reader(io.StringIO(as_csv(table_of(name)))))
    assert len(rows) == 2
    assert rows[1][0].startswith("'")


@pytest.mark.parametrize(
    "name", ["<script>", "a|b", "a\\|b", "[red](x)", "$\\oops{$", "*a* _b_ `c` ~~d~~", "&lt;"]
)
def test_card_text_survives_a_markdown_parser_and_the_terminal(name):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(as_markdown([table_of(name)]))
    first_cell = next(at for at, token in enumerate(tokens) if token.type == "td_open") + 1
    assert [(part.type, part.content) for part in tokens[first_cell].children] == [("text", name)]
    assert name in as_text([table_of(name)])


def test_a_narrow_terminal_loses_spare_columns_but_no_digit():
    table = table_of("A card with a very long name indeed, on and on", "骰子" * 20, "\x1b[2J")
    assert "1 in 4" in as_text([table], 80)
    narrow = as_text([table], 32)
    assert "1 in 4" not in narrow
    assert "also shows: 1 in N" in " ".join(narrow.split())
    assert "\x1b" not in narrow
    assert narrow.count("25.0% (given)") == 3
    assert max(map(cell_len, narrow.splitlines())) <= 32


def test_columns_keep_their_order_and_the_provenance_comes_last():
    columns = [Column(key, None, t.TEXT, str) for key in ("id", "deck", "p")]
    table = tabulate("test", "Test", columns, ["x"])
    assert as_csv(table, "made") == "id,deck,p,provenance\nx,x,x,made\n"
    assert list(table.frame()) == ["id", "deck", "p"]
