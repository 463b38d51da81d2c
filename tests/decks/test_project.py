import codecs
import re
import tomllib

import msgspec
import pytest

from balance.errors import BalanceError
from balance.project.files import create_all, starter_files
from balance.settings import Settings, load_settings

TEMPLATE = starter_files()["balance.toml"].decode()


def test_every_commented_default_is_the_default():
    given = tomllib.loads(TEMPLATE)
    shown = tomllib.loads(re.sub(r"(?m)^# (?=\w+ = )", "", TEMPLATE))
    defaults = msgspec.json.decode(msgspec.json.encode(Settings()))
    keys = [(table, key) for table in shown for key in shown[table] if key not in given[table]]
    assert len(keys) > 20
    assert {(t, k): shown[t][k] for t, k in keys} == {(t, k): defaults[t][k] for t, k in keys}


def test_the_example_of_an_excuse_works(tmp_path):
    example = "\n".join(re.findall(r"(?m)^#   (.+)", TEMPLATE))
    (tmp_path / "balance.toml").write_text(TEMPLATE + example)
    assert len(load_settings(tmp_path / "balance.toml").check.excuse) == 1


def test_decks_have_the_mark_that_excel_needs():
    decks = [data for name, data in starter_files().items() if name.endswith(".csv")]
    assert [data.count(codecs.BOM_UTF8, 0, 6) for data in decks] == [1, 1]


def test_files_in_the_way_are_all_named_and_nothing_is_written(tmp_path):
    (tmp_path / "b").write_text("mine")
    (tmp_path / "c").symlink_to(tmp_path / "nowhere")
    with pytest.raises(BalanceError, match="already holds b, c;"):
        create_all(tmp_path, {"a": b"", "b": b"", "c": b""})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b", "c"]
    assert (tmp_path / "b").read_text() == "mine"


def test_a_failure_takes_back_what_was_written(tmp_path):
    (tmp_path / "reports").write_text("a file")
    with pytest.raises(BalanceError, match="reports is in the way"):
        create_all(tmp_path, {"cards/a": b"", "reports/b": b""})
    assert [path.name for path in tmp_path.iterdir()] == ["reports"]
