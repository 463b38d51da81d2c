"""What an output may replace, and what it does to links and pipes."""

import errno
import io
import os
import re
import shutil
import signal
from base64 import b64decode
from pathlib import Path

import pytest

from balance.errors import BalanceError
from balance.project.files import protect
from balance.settings import load_settings
from balance.sheets.write.atomic import write_file, write_files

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


def test_a_table_with_unknown_headings_is_refused_too(desk):
    Path("dicas.csv").write_text("resposta;categoria;dica1;dica2\n")
    with pytest.raises(BalanceError, match="in use"):
        protect([Path("dicas.csv")], load_settings())


def test_earlier_outputs_may_be_replaced(here):
    line = "check tasks.csv --update --set check.games=0 --summary s.md --junit j.xml"
    assert here(line)[0] == 0
    assert here(REPORT.replace("csv --out", "md --out"))[0] == 0
    outputs = map(Path, ["s.md", "j.xml", "new.md", "out/report.md", "out/players.md"])
    assert protect(outputs, load_settings()) is None


@pytest.mark.parametrize("source", ["tasks.csv", "log.csv"])
@pytest.mark.parametrize("place", [shutil.copy, os.symlink])
def test_a_deck_or_log_that_took_a_table_s_name_stays(here, source, place):
    assert here(REPORT)[0] == 0
    shutil.copy(source, mine := Path("mine.csv").resolve())
    os.remove("out/odds.csv")
    place(mine, "out/odds.csv")
    code, _, error = here(REPORT, "--force")
    assert (code, "odds.csv" in error) == (2, True)
    assert Path("out/odds.csv").read_bytes() == Path(source).read_bytes()


def test_an_edited_table_takes_force_and_stays_once_the_settings_name_it(here):
    here(REPORT)
    table = Path("out/odds.csv")
    table.write_bytes(edited := (first := table.read_bytes()) + b"\n")
    assert (here(REPORT)[0], table.read_bytes()) == (2, edited)
    assert (here(REPORT, "--force")[0], table.read_bytes()) == (0, first)
    Path("balance.toml").write_text('[decks]\ntasks = "out/odds.csv"\n')
    assert here(REPORT, "--force")[0] == 2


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


@pytest.mark.parametrize(
    "line",
    [
        "report tasks.csv --trials 0 --games 0 --formats xlsx",
        "tune tasks.csv --games 0 --out new.xlsx",
    ],
)
def test_a_workbook_on_a_full_disk_ends_in_one_message(apart, line):
    done = apart(line, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))")
    assert (done.returncode, b"Traceback" in done.stderr) == (2, False)
    assert b"cannot write" in done.stderr


INTERRUPT = """
import signal, sys, time
def press():
    signal.raise_signal(signal.SIGINT)
def disguised():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("as from a C extension") from None
def ignored():
    type("Dying", (), {"__del__": lambda self: press()})()
    time.sleep(1)
sys.addaudithook(lambda event, args: event == "import" and args[0] == "typer" and %s())
"""


@pytest.mark.parametrize("how", ["press", "disguised", "ignored"])
def test_ctrl_c_at_the_start_is_quiet(apart, how):
    usual = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    done = apart("goals", INTERRUPT % how, preexec_fn=usual)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.parametrize("value", ["0", "auto"])
def test_a_number_of_threads_that_is_none_is_named(apart, value):
    done = apart("simulate --games 10", env={"NUMBA_NUM_THREADS": value})
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert f'NUMBA_NUM_THREADS is "{value}"'.encode() in done.stderr


def test_a_closed_pipe_as_windows_reports_it_is_quiet(here, monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sys.stdout", Closed())
    assert here("goals") == (0, "", "")


def test_control_characters_reach_no_page_and_no_plot_in_it(here):
    deck = Path("tasks.csv")
    deck.write_text(deck.read_text("utf-8").replace("Half", "H\x01a\x1b\x0cl\x7f\x9ff"), "utf-8")
    assert here("report tasks.csv --trials 0 --games 0 --formats html --out out")[0] == 0
    pages = "".join(path.read_text("utf-8") for path in Path("out").glob("*.html"))
    plots = "".join(b64decode(svg).decode() for svg in re.findall('base64,([^"]+)', pages))
    assert "H a  l  f" in pages
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", pages + plots)
