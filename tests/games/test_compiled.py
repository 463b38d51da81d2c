import os
import subprocess
import sys
import threading

import pytest

from balance.sim.compiled import in_batches, start_stream, uniform

LOOP = "from part import part\n\ndef loop(n):\n    return part(n)\n"
PART = "from balance.sim.compiled import jitable\n\n@jitable\ndef part(n):\n    return n + {}\n"
RUN = "from balance.sim.compiled import *; from loop import loop; print(compile_loop(loop, 1)(1))"


def run(folder, **env):
    env = {**os.environ, "NUMBA_CACHE_DIR": "", "PYTHONPATH": str(folder), **env}
    done = subprocess.run([sys.executable, "-Bc", RUN], env=env, capture_output=True, text=True)
    return done.stdout.strip(), done.stderr


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "loop.py").write_text(LOOP)
    (tmp_path / "part.py").write_text(PART.format(1))
    return tmp_path


def test_the_cache_is_used_until_any_file_changes_or_it_is_damaged(folder):
    assert "Compiling the game" in run(folder)[1]
    assert run(folder) == ("2", "")
    (folder / "part.py").write_text(PART.format(2))
    assert run(folder)[0] == "3"
    (index,) = folder.glob("__pycache__/*.nbi")
    index.write_bytes(b"rubbish")
    answer, said = run(folder)
    assert answer == "3" and "damaged" in said


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is set by XDG")
def test_no_writable_cache(folder):
    (folder / "__pycache__").write_text("a file in the folder's way")
    assert "Later runs" in run(folder, XDG_CACHE_HOME=str(folder / "home"))[1]
    answer, said = run(folder, XDG_CACHE_HOME=str(folder / "loop.py"))
    assert answer == "2" and "NUMBA_CACHE_DIR" in said


def test_the_cache_follows_constants_from_other_folders(folder):
    (folder / "far").mkdir()
    (folder / "part.py").write_text("from far.away import STEP\n" + PART.format("STEP"))
    for step in (1, 20):
        (folder / "far" / "away.py").write_text(f"STEP = {step}")
        assert run(folder)[0] == str(1 + step)


def test_the_stream_is_splitmix64():
    state = [1234567]  # the reference implementation's published outputs
    for expected in (6457827717110365317, 3203168211198807973, 9817491932198370423):
        assert uniform(state) == (expected >> 11) / 2**53


def test_games_and_lanes_have_their_own_streams():
    starts, state = set(), [0]
    for number in range(8000):
        start_stream(state, number % 20, number // 20 % 20, number // 400)
        starts.add(state[0])
    assert len(starts) == 8000


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_batches_come_in_order_with_progress(threads):
    told = []
    batches = in_batches(lambda *a: a[:2], range(5, 30), 10, threads, lambda *a: told.append(a))
    assert list(batches) == [(5, 10), (15, 10), (25, 5)]
    assert told == [(10, 25), (20, 25), (25, 25)]


def test_ctrl_c_stops_the_threads():
    def work(first, count, stop):
        while first and not stop[0]:
            pass

    def interrupt(done, total):
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        list(in_batches(work, range(10**12), 1, 2, interrupt))
    assert threading.active_count() == before
