import csv
import io
import json
from dataclasses import dataclass
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from balance.render.terminal import as_text
from balance.render.text import as_csv, as_json, as_markdown
from balance.results import table as t
from balance.results.data import BySeat, ForPeople
from balance.results.table import Column, Table
from balance.text.numbers import Marked


@dataclass
class Row:
    name: str
    p: Fraction
    seats: BySeat[float]
    odds: ForPeople[Marked]
    empty: int | None = None


COLUMNS = [
    Column("Card", t.TEXT, lambda row: row.name),
    Column("Odds", t.CHANCE, lambda row: row.odds),
    Column("1 in N", t.ONE_IN, lambda row: 0.25, spare=1, note="N is rounded."),
    Column("Empty", t.WHOLE, lambda row: row.empty, note="Never shown."),
]


def table_of(*names):
    p = Fraction(1, 4)
    rows = [
        Row(name, p, (0.25, 0.75)[: 1 + at], Marked(p, "given")) for at, name in enumerate(names)
    ]
    return Table("test", "Test", COLUMNS, rows, row_type=Row)


def test_programs_get_plain_values_and_people_get_marked_text():
    table = table_of("A", "B")
    assert json.loads(as_json({"cards": table.rows}))["cards"][1] == {
        "name": "B",
        "p": 0.25,
        "seats": [0.25, 0.75],
        "empty": None,
    }
    assert as_csv(table) == "name,p,seats_0,seats_1,empty\nA,0.25,0.25,,\nB,0.25,0.25,0.75,\n"
    assert list(table.frame()) == ["name", "p", "seats_0", "seats_1", "empty"]
    assert [each.texts[0] for each in table.shown] == ["A", "25.0% (given)", "1 in 4"]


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
    table = table_of("A card with a very long name indeed, on and on", "骰子" * 21, "\x1b[2J")
    assert "1 in 4" in as_text([table], 80)
    narrow = as_text([table], 32)
    assert "1 in 4" not in narrow
    assert "N is rounded." not in narrow
    for text in (as_text([table], 80), as_markdown([table])):
        assert text.endswith("N is rounded.\n")
        assert "Never shown" not in text
    assert "\x1b" not in narrow
    assert narrow.count("25.0% (given)") == 3
    assert max(map(cell_len, narrow.splitlines())) <= 32


def test_columns_keep_their_order_and_the_provenance_comes_last():
    table = Table("test", "Test", (), table_of("x").rows, (), Row, ("p", "name"))
    assert as_csv(table, "made") == "p,name,provenance\n0.25,x,made\n"
    assert list(table.frame()) == ["p", "name"]
