"""Where a CI job can install this project from. It is not on PyPI, and no address is guessed."""

import json
import re
import subprocess
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from balance.errors import BalanceError
from balance.reporting.defaults import PROGRAM

# No login before the host, no query, and nothing that YAML, a shell or GitHub would act on.
_URL = re.compile(
    r"(git\+)?https://(?P<host>([a-z0-9-]+\.)+[a-z]{2,})(:\d+)?/[\w./@+~%-]+(#[\w=&./-]+)?",
    re.ASCII | re.IGNORECASE,
)
_PRIVATE = ("local", "localhost", "localdomain", "internal", "intranet", "lan", "home", "corp")
_ARCHIVES = (".whl", ".zip", ".tar.gz")


@dataclass(frozen=True)
class Source:
    url: str  # as pip takes it
    origin: str  # how we know, in words


def find_source(given: str | None = None) -> Source | None:
    if given is not None:
        if not _URL.fullmatch(given):
            raise BalanceError(
                "--source takes the https address of this tool's git repository or wheel, with no "
                "login or token in it, since it is written into a file that you will commit"
            )
        return Source(_for_pip(given), "as given with --source")
    record = json.loads(_install_record() or "{}")
    url, vcs = record.get("url", ""), record.get("vcs_info")
    if url.startswith("file:"):
        return _remote(Path(url2pathname(urlsplit(url).path)))
    if not _public(url) or (vcs and vcs["vcs"] != "git"):
        return None
    url = f"git+{url}@{vcs['commit_id']}" if vcs else url
    url += f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    return Source(url, "where this copy was installed from") if _public(url) else None


def _install_record() -> str | None:
    # A checkout's egg-info may come first, and has no such record.
    records = (each.read_text("direct_url.json") for each in metadata.distributions(name=PROGRAM))
    return next(filter(None, records), None)


def _remote(checkout: Path) -> Source | None:
    # Without its own .git, git would answer for whatever repository the folder lies in.
    if not (checkout / ".git").exists():
        return None
    url = _git(checkout, "config", "--get", "remote.origin.url")
    if not _public(url):
        return None
    pushed = _git(checkout, "merge-base", "HEAD", "origin/HEAD")  # HEAD may be only here
    return Source(f"git+{url}@{pushed}" if pushed else f"git+{url}", "this copy's git remote")


def _git(folder: Path, *args: str) -> str:
    try:
        done = subprocess.run(["git", "-C", folder, *args], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def _public(url: str) -> bool:
    found = _URL.fullmatch(url)
    return found is not None and found["host"].lower().rpartition(".")[2] not in _PRIVATE


def _for_pip(url: str) -> str:
    return url if url.startswith("git+") or urlsplit(url).path.endswith(_ARCHIVES) else f"git+{url}"
