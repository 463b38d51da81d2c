"""Starts a project in which `balance check` passes at once, with its CI workflow."""

import json
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from textwrap import fill
from urllib.parse import urlsplit
from urllib.request import url2pathname

from balance.defaults import PROGRAM
from balance.errors import BalanceError
from balance.project.files import create_all, require_room, starter_files
from balance.results.page import Block, Points, Prose
from balance.settings import CONFIG_NAME
from balance.text.language import say

# No login before the host, no query, and nothing that YAML, a shell or GitHub would act on.
_URL = re.compile(
    r"(git\+)?https://(?P<host>([a-z0-9-]+\.)+[a-z]{2,})(:\d+)?/[\w./@+~%-]+(#[\w=&./-]+)?",
    re.ASCII | re.IGNORECASE,
)
_PRIVATE = ("local", "localhost", "localdomain", "internal", "intranet", "lan", "home", "corp")
_ARCHIVES = (".whl", ".zip", ".tar.gz")
BASELINE = "reports/baseline.json"
WORKFLOW = ".github/workflows/balance.yml"
VARIABLE = "BALANCE_SOURCE"
_WORKFLOW = Template("""\
$purpose
name: Balance

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # $by_address
      - name: $install
        env:
          $variable: $address
        run: |
$guard          python -m pip install "$project @ $$$variable"
      - name: $check
        run: balance check --format github --summary "$$GITHUB_STEP_SUMMARY"
""")
_GUARD = f"""\
          if [ -z "${VARIABLE}" ]; then
            echo "::error::{{unset}}"
            exit 1
          fi
"""


@dataclass(frozen=True)
class Source:
    """Where the workflow installs this tool from."""

    url: str  # as pip takes it
    origin: str  # how we know, in words


def find_source(given: str | None = None) -> Source | None:
    """The given address, else the public one that this copy was installed from, if it has one."""
    if given is not None:
        if not _URL.fullmatch(given):
            raise BalanceError(
                say(
                    "--source takes the https address of this tool's git repository or wheel, "
                    "with no login or token in it, since it is written into a file that you "
                    "will commit"
                )
            )
        return Source(_for_pip(given), say("as given with --source"))
    record = json.loads(_install_record() or "{}")
    url, vcs = record.get("url", ""), record.get("vcs_info")
    if url.startswith("file:"):
        return _remote(Path(url2pathname(urlsplit(url).path)))
    if not _public(url) or (vcs and vcs["vcs"] != "git"):
        return None
    url = f"git+{url}@{vcs['commit_id']}" if vcs else url
    url += f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    return Source(url, say("where this copy was installed from")) if _public(url) else None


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
    return Source(f"git+{url}@{pushed}" if pushed else f"git+{url}", say("this copy's git remote"))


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


def workflow(source: Source | None) -> str:
    """The GitHub workflow. Without a source it reads the address from a repository variable."""
    purpose = say(
        "Fails a pull request that breaks the balance. To accept a change, run "
        "`balance check --update` and commit reports/baseline.json with it."
    )
    # This goes between a shell's double quotes, in every language.
    unset = say(
        "Set the repository variable {variable} (Settings > Secrets and variables >"
        " Actions > Variables) to git+ and the https address of the {program} "
        "repository. A pull request from a fork gets no variables: for those, write"
        " the address into this workflow.",
        variable=VARIABLE,
        program=PROGRAM,
    )
    return _WORKFLOW.substitute(
        purpose=fill(purpose, 76, initial_indent="# ", subsequent_indent="# "),
        by_address=say(
            'Always by address: the package called "balance" on PyPI is another project.'
        ),
        install=say("Install {program}", program=PROGRAM),
        check=say("Check the decks"),
        project=PROGRAM,
        variable=VARIABLE,
        address=f'"{source.url}"' if source else f"${{{{ vars.{VARIABLE} }}}}",
        guard="" if source else _GUARD.format(unset=unset),
    )


def source_notice(source: Source | None) -> str:
    """Says what the workflow installs, or what it still needs."""
    if source:
        return say("The workflow installs {url} ({origin}).", url=source.url, origin=source.origin)
    return say(
        "This copy does not know a public address of its own, so the workflow reads"
        " one from the repository variable {variable}, and fails until that is set."
        " On GitHub, under Settings > Secrets and variables > Actions > Variables, "
        "set it to git+ and the https address of the {program} repository. GitHub "
        "keeps variables from a pull request that comes from a fork, so the "
        "workflow fails on those. To take them, write the address into the workflow"
        " in place of the variable, as init --source does.",
        variable=VARIABLE,
        program=PROGRAM,
    )


@dataclass(frozen=True)
class NewProject:
    """What `init` wrote."""

    folder: Path
    files: tuple[str, ...]
    source: Source | None
    top: Path  # of the repository that it lies in, or else the folder itself

    def blocks(self) -> Iterator[Block]:
        """The files, and what to do next."""
        yield Points(say("Started a project in {place}", place=self.folder), self.files)
        yield Prose(
            say(
                "The decks are starter decks: our own invention, not the published games' "
                "cards. Edit or replace them, then run balance report and balance check in "
                "that folder. After putting in your own, run balance check --update --accept "
                "once to make them the baseline."
            )
        )
        yield Prose(source_notice(self.source))
        if self.top != self.folder:
            yield Prose(
                say(
                    "GitHub looks for workflows only at the top of a repository. Move "
                    "{workflow} to {top}, and add working-directory: {folder} to its last step.",
                    workflow=WORKFLOW,
                    top=self.top,
                    folder=self.folder.relative_to(self.top).as_posix(),
                )
            )


def start_project(
    folder: Path, source: str | None, record: Callable[[Path], object], kind: str = "zocken"
) -> NewProject:
    """Writes all of the project or nothing. `record` makes the baseline of a settings file."""
    found = find_source(source)
    files = starter_files(kind) | {WORKFLOW: workflow(found).encode()}
    require_room(folder, [*files, BASELINE])
    # The baseline is made elsewhere first, so that an interruption leaves nothing behind.
    with TemporaryDirectory() as name:
        draft = Path(name)
        create_all(draft, files)
        record(draft / CONFIG_NAME)
        files[BASELINE] = (draft / BASELINE).read_bytes()
    create_all(folder, files)
    place = folder.resolve()
    top = next((each for each in (place, *place.parents) if (each / ".git").exists()), place)
    return NewProject(place, tuple(sorted(files)), found, top)
