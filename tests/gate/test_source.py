import pytest

from balance.gate.source import repository_path, row_lines
from balance.project.load import load_deck

DECK = (
    "A title\n\nid,text,dice,goal\n"
    'first,"three\nlines\nlong",1,sum > 1\n'
    "\n"
    'second,"a \u2028 and a \x0c end no line",1,sum > 2\n'
    'third,"two\nlines",1,sum > 3'
)


@pytest.mark.parametrize("top", ["", "sep=,\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_row_spans_the_lines_that_hold_it(tmp_path, top, newline, encoding):
    text = (top + DECK).replace("\n", newline)
    (tmp_path / "deck.csv").write_bytes(text.encode(encoding))
    deck = load_deck(tmp_path / "deck.csv")
    spans, lines = row_lines(deck.sheet), text.split("\n")
    for goal, card in enumerate(("first", "second", "third"), 1):
        first, last = spans[deck.rows[card]]
        assert lines[first - 1].startswith(card)
        assert f"sum > {goal}" in lines[last - 1]


def test_a_lone_carriage_return_is_no_new_line_to_git(tmp_path):
    (tmp_path / "deck.csv").write_bytes(b'id,text,dice,goal\na,"x\ry",1,sum>1\nb,z,1,sum>2\n')
    deck = load_deck(tmp_path / "deck.csv")
    assert row_lines(deck.sheet)[deck.rows["b"]] == (3, 3)


def test_paths_lead_from_the_top_of_the_repository(tmp_path, monkeypatch):
    (tmp_path / "repo/.git").mkdir(parents=True)
    (tmp_path / "repo/game").mkdir()
    monkeypatch.chdir(tmp_path / "repo/game")
    assert repository_path(tmp_path / "repo/game/../cards/a.csv") == "cards/a.csv"
