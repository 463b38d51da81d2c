import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("line", "code"),
    [("odds d.csv --trials 0", 0), ("simulate d.csv --trace", 0), ("simulate d.csv", 2)],
)
def test_only_many_games_need_numba(tmp_path, line, code):
    (tmp_path / "d.csv").write_text("id,chips,odds,copies\nCoin,1,50%,30\n")
    script = "import sys; sys.modules['numba'] = None; import balance.cli; balance.cli.main()"
    words = [each.replace("d.csv", str(tmp_path / "d.csv")) for each in line.split()]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    assert ("pip install numba" in done.stderr) == bool(code) and "Traceback" not in done.stderr
