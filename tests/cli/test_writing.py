"""Each command that writes, on a machine that fails it."""

import errno
import os
import resource
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from balance.errors import BalanceError
from balance.sheets.write import atomic as files

REPORT = "report tasks.csv --trials 0 --games 0 --formats csv,json --out out"
# A first run, and a second that writes something else over it.
WRITERS = {
    "report": (REPORT, f"{REPORT} --players 2 --seed 1"),
    "check": ("check tasks.csv --update", "check tasks.csv --update --players 2"),
    "tune": (
        "tune tasks.csv --out new.csv --games 0 --max-changes 0",
        "tune tasks.csv --out new.csv --games 0 --force",
    ),
    "fit": ("fit log.csv --deck deck.csv --out new.csv", "fit log.csv --out new.csv --force"),
    "init": ("goals", "init game"),
}


def contents():
    """But for the empty file that locks a log."""
    files = (path for path in Path().rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files}


@contextmanager
def full_disk(monkeypatch):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    opening = Path.open

    def open(path, mode="r", *args, **options):
        if "x" in mode:  # only from here on, since pytest has files to write too
            resource.setrlimit(resource.RLIMIT_FSIZE, (40, usual[1]))
        return opening(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open)
    try:
        yield 2, "too large"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def refusing(monkeypatch, error, expected):
    opening = Path.open

    def open(path, mode="r", *args, **options):
        if "x" in mode:
            raise error
        return opening(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open)
    yield expected


FAULTS = (
    full_disk,
    lambda patch: refusing(
        patch, PermissionError(errno.EACCES, "Permission denied"), (2, "denied")
    ),
    lambda patch: refusing(patch, KeyboardInterrupt(), (130, "")),
)


@pytest.mark.parametrize("command", WRITERS)
def test_a_fault_changes_nothing_and_the_next_run_works(here, command):
    first, second = WRITERS[command]
    assert here(first)[0] == 0
    before = contents()
    for fault in FAULTS:
        with pytest.MonkeyPatch.context() as patch, fault(patch) as (expected, words):
            code, _, err = here(second)
        assert code == expected
        assert words in err
        assert contents() == before
    assert here(second)[0] == 0
    assert contents() != before


@pytest.mark.parametrize("error", [KeyboardInterrupt(), PermissionError(errno.EACCES, "in use")])
@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("failing", ["a", "new", "c"])
def test_a_set_of_files_is_put_back_if_one_cannot_be_replaced(
    tmp_path, monkeypatch, error, links, failing
):
    monkeypatch.chdir(tmp_path)
    files.write_files({Path(name): "old" for name in ("a", "gone", "c")})
    before, replace, errors = contents(), Path.replace, [error]

    def faulty(draft, path):
        if path.name == failing and errors:
            raise errors.pop()
        return replace(draft, path)

    def no_links(*_):
        raise OSError(errno.EPERM, "no links")

    monkeypatch.setattr(Path, "replace", faulty)
    if not links:
        monkeypatch.setattr(Path, "hardlink_to", no_links)
    with pytest.raises((KeyboardInterrupt, BalanceError)):
        files.write_files({Path("gone"): None} | {Path(name): "new" for name in ("a", "new", "c")})
    assert contents() == before


KILL = """
import itertools, os
calls, real = itertools.count(1), os.{call}
os.{call} = lambda *a, **k: os.kill(os.getpid(), 9) if next(calls) == {at} else real(*a, **k)
"""


@pytest.mark.parametrize(
    ("command", "call", "at"),
    [
        ("report", "fsync", 3),
        ("report", "replace", 3),
        ("check", "fsync", 1),
        ("tune", "replace", 1),
        ("fit", "fsync", 1),
    ],
)
def test_after_a_kill_each_file_is_whole_and_the_next_run_tidies_up(
    here, apart, monkeypatch, command, call, at
):
    first, second = WRITERS[command]
    here(first)
    old = contents()
    assert apart(second, KILL.format(call=call, at=at)).returncode == -signal.SIGKILL
    left = {path: data for path, data in contents().items() if path.suffix != ".tmp"}
    if (call, at) != ("replace", 3):
        assert left == old
    monkeypatch.setattr(files, "_ABANDONED", 0)
    assert here(second)[0] == 0
    new = contents()
    assert left.keys() == new.keys()
    assert all(data in (old[path], new[path]) for path, data in left.items())


def test_a_report_leaves_other_files_alone(here, monkeypatch):
    monkeypatch.setattr(files, "_ABANDONED", 0)
    here(REPORT)
    for name in ("mine.csv", ".balance-mine.tmp", "notes.json"):
        Path("out", name).write_text("mine")
    Path("out/odds.csv").write_text("mine")
    Path("out/.balance-files.json").write_text(
        Path("out/.balance-files.json").read_text().replace("{", '{"../tasks.csv": "",', 1)
    )
    assert here(REPORT.replace("tasks.csv", "deck.csv"))[0] == 0
    assert list(contents().values()).count(b"mine") == 4
    assert Path("tasks.csv").exists()


def test_a_replaced_file_keeps_its_mode_and_a_pipe_is_never_replaced(tmp_path):
    (path := tmp_path / "private").touch(0o600)
    files.write_file(path, "new")
    assert path.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(BalanceError, match="not an ordinary file"):
        files.write_file(pipe, "new")
