"""The first promise: whatever a release offered is still there. Additions are fine."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import balance

HERE = Path(__file__).parent
CHANGED = {
    "last_round_draw = True",  # a wrong default
    *("--paper = 'a4'", "paper = 'a4'"),  # still A4, unless the new publish.page says otherwise
}


def losses(released, today):
    for use, parts in released.items():
        now = today.get(use, {"error": ["no longer tried"]})
        if "error" in now:
            yield f"{use}: {now['error'][0]}"
            continue
        for part, facts in parts.items():
            held = {*now.get(part, ()), *CHANGED}
            held |= {fact.replace(": whole", ": number") for fact in held}
            if lost := [fact for fact in facts if fact not in held]:
                yield f"{use}: {part} has lost {', '.join(lost)}"


def test_nothing_that_was_released_is_gone():
    # A process of its own, because the games run uncompiled in it.
    env = {**os.environ, "PYTHONPATH": str(Path(balance.__file__).parents[1])}
    seen = subprocess.run(
        [sys.executable, HERE / "surface.py", "-"], env=env, stdout=subprocess.PIPE, check=True
    )
    today = json.loads(seen.stdout)
    releases = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in HERE.glob("*.toml")}
    assert releases
    lost = [f"{name}: {loss}" for name in releases for loss in losses(releases[name], today)]
    assert not lost, "\n".join(lost)
