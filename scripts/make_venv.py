"""Make .venv if it is missing or stale. Uses the standard library alone."""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "made-from"


def main() -> None:
    # A moved checkout is stale too: a venv records absolute paths.
    sources = [ROOT / "pyproject.toml", *sorted(ROOT.glob("balance/text/locale/*/*/*.po"))]
    wanted = hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("balance needs Python {}.{} or newer.".format(*OLDEST_PYTHON))
    print("Setting up .venv, which takes a minute or two, once.", file=sys.stderr)
    moved = not (PYTHON.exists() and str(VENV) in (VENV / "pyvenv.cfg").read_text())
    venv.create(VENV, clear=moved, symlinks=True, with_pip=True)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--no-compile"]
    done = subprocess.run(
        [*install, "--editable", ".[dev]"], cwd=ROOT, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}pip could not install the project; see above.")
    # Python may be set not to keep what it compiles. pip would use one core, take in the
    # libraries' own tests, and leave out an editable project.
    compiling = [str(PYTHON), "-m", "compileall", "-j0", "-x", "/site-packages/.*/tests/"]
    subprocess.run([*compiling, VENV / "lib", ROOT / "balance"], capture_output=True)
    STAMP.write_text(wanted)


if __name__ == "__main__":
    main()
