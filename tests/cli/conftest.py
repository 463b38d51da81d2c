import os
import subprocess
import sys
from pathlib import Path

import pytest

from balance.cli import main

TASKS = """id,name,chips,dice,rolls,goal
six,Würfel → six,1,1,1,sum = 6
even,Half,3,1,1,sum >= 4
pair,Pair,2,2,1,kind >= 2
"""


@pytest.fixture(scope="session")
def fit_once():
    """`fit_rounds`, remembering its fits without a deck. balance caches only those with one."""
    from balance.games.guessing.fit.estimate import fit_rounds

    known = {}

    def fit(rounds, cards, rules, seed, progress):
        if cards is not None:
            return fit_rounds(rounds, cards, rules, seed, progress)
        if (key := repr((rounds, rules, seed))) not in known:
            known[key] = fit_rounds(rounds, None, rules, seed, progress)
        return known[key]

    return fit


@pytest.fixture
def desk(tmp_path, monkeypatch, fit_once):
    """A working folder with a small deck of each kind and a log."""
    from scripts.prove_fit import Trial, play_log, write_files

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("balance.games.guessing.fit.judged.fit_rounds", fit_once)
    Path("tasks.csv").write_text(TASKS, encoding="utf-8")
    write_files(*play_log(Trial("", 2, 4, slots=4, printed=True), seed=1), tmp_path)
    return tmp_path


@pytest.fixture
def here(desk, capsys):
    """Runs a command in this process: its exit code, stdout and stderr."""

    def run(line, *more):
        with pytest.raises(SystemExit) as exit:
            main([*line.split(), *more])
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def brief_studio(monkeypatch):
    """`studio` stops once it has given its address; tests/browser has it serve."""

    async def ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("balance.studio.app._run", ctrl_c)


@pytest.fixture
def apart(desk):
    """Runs a command in a process of its own, after the Python code in `first`."""

    def run(line, first="", env=None, **options):
        script = f"import balance.cli\n{first}\nbalance.cli.main()"
        return subprocess.run(
            [sys.executable, "-c", script, *line.split()],
            env=os.environ | (env or {}),
            timeout=120,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    return run
