"""Files from the quiz join the log: each round once, and none from another deck."""

import pytest

from balance import load_deck
from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import digest
from balance.project.project import Project
from balance.studio.quiz_files import add_file

HEAD = "card,guessers,clues,solved,heard,round_id,player,guesses,knew\n"


def row(id, card="Owl", clue="I hoot.", slot=1):
    return f"{card},1,{slot},no,{digest(clue)},{id},Zoë,=bat; crow,yes\n"


@pytest.fixture
def add(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clues.csv").write_text("card,clue\nOwl,I hoot.\nOwl,I fly.\n")

    def add_text(text, *overrides):
        content = text if isinstance(text, bytes) else text.encode()
        settings = Project.load(None, overrides, None).settings
        return add_file("zoe.csv", content, load_deck("clues.csv"), settings)

    return add_text


def test_each_round_is_added_once_with_all_its_columns(add, tmp_path):
    (tmp_path / "clues-log.csv").write_text("Karte;Rater;Hinweise;Gelöst\nOwl;3;1 2;ja\n")
    assert add(HEAD + row("r1") + row("r1")) == ["zoe.csv: 1 new round added."]
    assert add(HEAD + row("r1")) == ["zoe.csv: the log has all its rounds already."]
    told, warning = add(HEAD + row("r1") + row("r2") + row("r3") + row("r4", "Cut"))
    assert told == "zoe.csv: 2 new rounds added."
    assert warning.startswith("zoe.csv, row 5")
    typed, *added = load_log("clues-log.csv").rounds
    assert typed.clues == (1, 2)
    assert [(each.id, each.player, each.guesses, each.knew) for each in added] == [
        (id, "Zoë", ("=bat", "crow"), True) for id in ("r1", "r2", "r3")
    ]


def test_a_round_in_another_named_log_is_not_added(add, tmp_path):
    (tmp_path / "b.csv").write_text(HEAD + row("r1"), encoding="utf-8")
    add(HEAD + row("r1") + row("r2"), 'decks.log=["a.csv", "b.csv"]')
    assert [each.id for each in load_log("a.csv").rounds] == ["r2"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no file of rounds"),
        (b"\x89PNG\r\n\x1a\n\0\0", "no file of rounds"),
        ("<!DOCTYPE html><title>Quiz</title>", "no file of rounds"),
        ("card,clue\nOwl,I hoot.\n", "no file of rounds"),
        ("card,guessers,clues,solved\nOwl,3,1 2,yes\n", "no file of rounds"),
        (HEAD + row("r1", card="Sun"), "not those of clues.csv"),
        (HEAD + row("r1", clue="I shine."), "not those of clues.csv"),
        (HEAD + row("r1") + row("r2", slot="x"), "faults:\nzoe.csv"),
    ],
)
def test_another_file_is_refused_whole(add, tmp_path, content, cause):
    with pytest.raises(BalanceError, match=f"^zoe.csv was not added.*{cause}"):
        add(content)
    assert not (tmp_path / "clues-log.csv").exists()
