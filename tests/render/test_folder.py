import pytest

from balance.errors import BalanceError
from balance.render.folder import fill_folder
from balance.sheets.write.atomic import write_file


def test_stale_tables_go_but_edited_and_foreign_files_stay(tmp_path):
    fill_folder(tmp_path, dict.fromkeys(["a.csv", "b.csv", "c.csv", "index.html"], "old"), [])
    (tmp_path / "c.csv").write_text("edited")
    (tmp_path / "mine.csv").write_text("old")
    fill_folder(tmp_path, {"a.csv": "new"}, [])
    assert {path.name: path.read_text() for path in tmp_path.glob("[!.]*")} == {
        "a.csv": "new",
        "c.csv": "edited",
        "mine.csv": "old",
        "index.html": "old",
    }


def test_nothing_is_written_if_a_foreign_file_is_in_the_way(tmp_path):
    (tmp_path / "odds.csv").write_text("my deck")
    with pytest.raises(BalanceError, match=r"odds\.csv would be lost"):
        fill_folder(tmp_path, {"index.html": "page", "odds.csv": "table"}, [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my deck"]


def test_an_input_is_never_replaced(tmp_path):
    (path,) = fill_folder(tmp_path, {"goals.csv": "first"}, [])
    with pytest.raises(BalanceError, match="overwritten"):
        fill_folder(tmp_path, {"goals.csv": "second"}, [path])


def test_a_failed_write_says_why_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(BalanceError, match="is a directory"):
        write_file(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
    write_file(tmp_path / "file", "text")
    with pytest.raises(BalanceError, match="a file, not a folder"):
        write_file(tmp_path / "file" / "below", "text")
