"""What an output may replace, and what it does to links and pipes."""

import os
import shutil
from pathlib import Path

import pytest

from balance.decks.project import protect
from balance.decks.settings import load_settings
from balance.errors import BalanceError
from balance.files import write_file, write_files

REPORT = "report tasks.csv --trials 0 --games 0 --formats csv --out out"


@pytest.fixture
def project(desk):
    Path("balance.toml").write_text('[decks]\ntasks = "half-done.csv"\n')
    Path("half-done.csv").write_text("nothing that reads as a deck yet")
    Path("other.toml").write_text("# for two\n[check]\nplayers = 2\n")
    Path("frozen.json").write_text('{\n  "format": "balance-baseline",\n<<<<<<< damaged')


@pytest.mark.parametrize("alias", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    "name",
    [
        "balance.toml",
        "other.toml",
        "half-done.csv",
        "tasks.csv",
        "deck.csv",
        "log.csv",
        "frozen.json",
    ],
)
def test_a_file_of_the_project_is_refused_by_any_name(project, name, alias):
    if alias:
        alias(name, name := "summary.md")
    with pytest.raises(BalanceError, match="in use"):
        protect([Path(name)], load_settings(None, ["decks.tasks=another.csv"]))


def test_earlier_outputs_may_be_replaced(here):
    line = "check tasks.csv --update --set check.games=0 --summary s.md --junit j.xml"
    assert here(line)[0] == 0
    assert protect([Path("s.md"), Path("j.xml"), Path("new.md")], load_settings()) is None


@pytest.mark.parametrize("source", ["tasks.csv", "log.csv"])
@pytest.mark.parametrize("place", [shutil.copy, os.symlink])
def test_a_deck_or_log_that_took_a_table_s_name_stays(here, source, place):
    assert here(REPORT)[0] == 0
    shutil.copy(source, mine := Path("mine.csv").resolve())
    os.remove("out/odds.csv")
    place(mine, "out/odds.csv")
    code, _, error = here(REPORT)
    assert (code, "odds.csv" in error) == (2, True)
    assert Path("out/odds.csv").read_bytes() == Path(source).read_bytes()


def test_a_table_of_ours_is_replaced_even_if_edited_until_the_settings_name_it(here):
    here(REPORT)
    table = Path("out/odds.csv")
    table.write_bytes((first := table.read_bytes()) + b"\n")
    assert (here(REPORT)[0], table.read_bytes()) == (0, first)
    Path("balance.toml").write_text('[decks]\ntasks = "out/odds.csv"\n')
    assert here(REPORT)[0] == 2


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(tmp_path, exists):
    (tmp_path / "far").mkdir()
    if exists:
        (tmp_path / "far/real").write_text("old")
    (link := tmp_path / "link").symlink_to("far/real")
    write_files({link: "new", tmp_path / "other": "too"})
    assert link.is_symlink()
    assert [path.read_text() for path in (tmp_path / "far").iterdir()] == ["new"]


def test_pipes_loops_and_two_names_for_one_file_are_refused(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for name, target in {"to-pipe": "pipe", "loop": "loop", "twin": "file"}.items():
        (tmp_path / name).symlink_to(target)
    for name in ("pipe", "to-pipe", "loop"):
        with pytest.raises(BalanceError, match="cannot write"):
            write_file(tmp_path / name, "text")
    with pytest.raises(BalanceError, match="same as another"):
        write_files({tmp_path / "file": "one", tmp_path / "twin": "two"})
    assert pipe.is_fifo()
    assert sorted(os.listdir(tmp_path)) == ["loop", "pipe", "to-pipe", "twin"]


@pytest.mark.parametrize("name", ["odds.csv", ".balance-files.json"])
def test_a_pipe_in_a_report_s_folder_is_not_waited_for(here, name):
    here(REPORT)
    os.remove(pipe := Path("out", name))
    os.mkfifo(pipe)
    assert (here(REPORT)[0], pipe.is_fifo()) == (2, True)
