"""Each command, with a closed pipe, a full disk or an old terminal at the other end."""

import io
import os
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from balance.cli import app
from balance.text.charset import legible, limited_to

LINES = {
    "report": "report tasks.csv --trials 0 --games 0 --formats csv --lang de",
    "studio": "studio tasks.csv --no-open",
    "odds": "odds tasks.csv --trials 500 --explain --lang de",
    "rewards": "rewards tasks.csv",
    "simulate": "simulate --games 200",
    "tune": "tune tasks.csv --out new.csv --games 0 --force",
    "clues": "clues deck.csv --trials 500",
    "fit": "fit log.csv --out new.csv --force",
    "quiz": "quiz deck.csv --out quiz.html",
    "annotate": "annotate tasks.csv --out new.csv --force",
    "print": "print tasks.csv --out cards.pdf",
    "check": "check tasks.csv --update",
    "diff": "diff tasks.csv edited.csv",
    "init": "init game",
    "try": "try sum>=10 --dice 2..5 --rolls 1..3",
    "invent": "invent --odds 20..30% --count 2 --dice 2 --rolls 1",
    "advise": "advise tasks.csv --card six --throw 3",
    "goals": "goals",
}
pytestmark = [
    pytest.mark.filterwarnings("ignore:Compiling"),
    pytest.mark.usefixtures("brief_studio"),
]


@pytest.fixture
def into(here, monkeypatch):
    """Runs a command with stdout on a file of ours: the exit code and stderr."""
    Path("edited.csv").write_bytes(Path("tasks.csv").read_bytes().replace(b",1,sum", b",2,sum"))

    def run(line, stream):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream)
            code, _, err = here(line)
        return code, err

    return run


def test_no_command_is_left_out():
    assert LINES.keys() == get_command(app).commands.keys()


@pytest.mark.parametrize("command", LINES)
def test_a_closed_pipe_is_quiet(into, command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:  # closing it raises if anything is still unwritten
        code, err = into(LINES[command], pipe)
    assert code == 0
    assert "pipe" not in err.lower()


@pytest.mark.parametrize("command", LINES)
def test_plain_ascii_within_80_columns(into, command):
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    assert into(LINES[command], stream)[0] == 0
    text = stream.buffer.getvalue().decode()
    assert not {"\\", "\x1b"} & set(text)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("line", ["rewards tasks.csv --format json", "--help"])
def test_output_to_a_full_disk_is_an_error(apart, line):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
    with open("out.txt", "wb") as full:
        done = apart(line, no_room, stdout=full)
    assert done.returncode == 2
    assert b"Make room" in done.stderr
    assert done.stderr.count(b"\n") == 1


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("utf-8", "„Würfel“ 2×3 → −1 ±2 … é"),
        ("cp1252", "„Würfel“ 2×3 -> -1 ±2 … é"),
        ("latin-1", '"Würfel" 2×3 -> -1 ±2 ... é'),
        ("ascii", '"Wuerfel" 2x3 -> -1 +/-2 ... e'),
    ],
)
def test_only_missing_signs_get_stand_ins(encoding, shown):
    with limited_to(encoding):
        assert legible("„Würfel“ 2×3 → −1 ±2 … é") == shown


def test_stand_ins_keep_columns_in_line(into):
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    into("odds tasks.csv --trials 0", stream)
    rows = [row for row in stream.buffer.getvalue().decode().splitlines() if "%" in row][:3]
    assert any("Wuerfel -> six" in row for row in rows)
    assert len({row.index("%") for row in rows}) == 1


def test_the_c_locale_reads_utf8_arguments_and_writes_utf8_files(apart):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert b"16.7%" in apart("try sum≥6 --dice 1", env=env).stdout
    done = apart("report tasks.csv --games 0 --trials 0 --formats csv --out Prüfung", env=env)
    assert "files to Prüfung".encode() in done.stdout
    assert "Würfel → six" in Path("Prüfung/odds.csv").read_text(encoding="utf-8")
