"""Install the last commit as a stranger would, and use it. Needs git, pip and a package index.

The routes "uv" and "pipx" need that tool on the PATH, and leave its own folders alone.
Each route gets a clean environment outside the checkout, which is made read-only before its
first use. Root may write anywhere, so root runs the commands as the user "nobody".
"""

import argparse
import os
import pwd
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
ROUTES = ("wheel", "git", "uv", "pipx")
FORMATS = {".html", ".md", ".csv", ".json", ".xlsx", ".pdf", ".svg", ".png"}
COMMANDS = (
    "balance --version",
    "python -m balance try sum>=10 --dice 2",
    "balance report --formats all --trials 2000 --games 2000 --out en",
    "balance report --formats all --trials 2000 --games 0 --out de --lang de",
    "balance simulate --games 2000",
    "balance init game",
    "balance check --config game/balance.toml",
)


def run(*command: object, **options: object) -> None:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, timeout=900, **options)
    if done.returncode or "Traceback" in done.stderr:
        sys.exit(f"{done.stdout}{done.stderr}FAILED: {' '.join(words)}")


def install(route: str, python: str, place: Path) -> Path:
    """Make the environment, and return its folder."""
    source = place / "source"
    run("git", "clone", ROOT, source)
    venv = (as_tool if route in ("uv", "pipx") else with_pip)(route, python, source, place)
    run("rm", "-rf", source)
    if not list(venv.glob("lib/*/site-packages/balance/py.typed")):
        sys.exit("FAILED: py.typed was not installed")
    return venv


def as_tool(route: str, python: str, source: Path, place: Path) -> Path:
    """The manual's one line."""
    folders = {
        "UV_CACHE_DIR": place / "cache",
        "UV_TOOL_DIR": place / "venvs",
        "UV_TOOL_BIN_DIR": place / "bin",
        "PIPX_HOME": place,
        "PIPX_BIN_DIR": place / "bin",
        "PIPX_MAN_DIR": place / "man",
    }
    tool = ("uv", "tool") if route == "uv" else ("pipx",)
    run(*tool, "install", "--python", python, ".", cwd=source, env=os.environ | folders)
    run(place / "bin/balance", "--version")
    return place / "venvs/tabletop-balance"


def with_pip(route: str, python: str, source: Path, place: Path) -> Path:
    pip, venv = (sys.executable, "-m", "pip"), place / "venv"
    wanted = f"git+{source.as_uri()}"
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", place, source)
        (wanted,) = place.glob("*.whl")
    run(python, "-m", "venv", "--without-pip", venv)
    run(*pip, "--python", venv / "bin/python", "install", wanted)
    return venv


def stranger(python: Path) -> dict[str, object]:
    """Who runs the commands."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    try:
        run(python, "-c", "", cwd="/", **user)
    except PermissionError:
        sys.exit(f'The user "nobody" may not run {python.resolve()}; name another with --python.')
    return user


def use(venv: Path, home: Path, user: dict[str, object]) -> None:
    home.mkdir()
    os.chown(home, user.get("user", -1), user.get("group", -1))
    env = {"HOME": str(home), "PATH": f"{venv / 'bin'}:{os.defpath}", "LANG": "C.UTF-8"}
    for command in COMMANDS:
        run(*command.split(), cwd=home, env=env, **user)
        print(f"  ok  {command}", flush=True)
    for language in ("en", "de"):
        if missing := FORMATS - {path.suffix for path in (home / language).iterdir()}:
            sys.exit(f"FAILED: the report in {language} has no {', '.join(sorted(missing))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the Python to install for")
    parser.add_argument("--route", choices=ROUTES, help="default: all")
    asked = parser.parse_args()
    os.umask(0o022)
    for route in [asked.route] if asked.route else ROUTES:
        print(f"{route}, for {asked.python}", flush=True)
        with TemporaryDirectory() as name:
            place = Path(name)
            place.chmod(0o755)
            venv = install(route, asked.python, place)
            run("chmod", "-R", "a-w", venv)
            use(venv, place / "home", stranger(venv / "bin/python"))


if __name__ == "__main__":
    main()
