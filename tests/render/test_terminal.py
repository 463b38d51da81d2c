import pytest
from rich.cells import cell_len

from balance.render.terminal import as_text
from balance.results import table as t


def lines(names, width=80):
    columns = [
        t.Column("[b]Card", t.TEXT, lambda name: name),
        t.Column("Count", t.WHOLE, lambda _: 123_456_789),
    ]
    return as_text([t.Table("cards", "Cards", columns, names)], width).splitlines()[2:]


def test_names_stay_plain_text_even_where_colour_is_forced(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    assert lines(["[red]Six[/]", ":smile: [/oops]", "a\tb\nc"]) == [
        "[b]Card                Count",
        "---------------  -----------",
        "[red]Six[/]      123,456,789",
        ":smile: [/oops]  123,456,789",
        "a b c            123,456,789",
    ]


@pytest.mark.parametrize("width", [1, 30, 80])
def test_long_names_wrap_and_numbers_stay_whole(width):
    shown = lines(["骰" * 40, "x" * 60], width)
    text = "".join(shown)
    assert (text.count("骰"), text.count("x"), text.count("123,456,789")) == (40, 60, 2)
    assert len({cell_len(line) for line in shown if "123" in line}) == 1


@pytest.mark.parametrize("width", [1, 30, 80])
def test_no_word_is_broken(width):
    names = ["Donaudampfschifffahrtskapitän auf großer Fahrt", "Rock-Paper-Scissors 1,000,000"]
    assert set(" ".join(names).split()) <= set(" ".join(lines(names, width)).split())
