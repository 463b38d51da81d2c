"""`init`: a project in which `balance check` passes at once, with its CI workflow."""

import json
import re
import subprocess
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from textwrap import fill
from urllib.parse import urlsplit
from urllib.request import url2pathname

from balance.commands.gate import update
from balance.decks.project import create_all, require_room, starter_files
from balance.decks.settings import CONFIG_NAME, load_settings
from balance.defaults import PROGRAM
from balance.errors import BalanceError
from balance.text.language import say
from balance.views.page import Block, Points, Prose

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
    url: str  # as pip takes it
    origin: str  # how we know, in words


def find_source(given: str | None = None) -> Source | None:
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


def run_init(folder: Path, source: str | None = None) -> list[Block]:
    """Write the project, and say what was done."""
    found = find_source(source)
    files = starter_files() | {WORKFLOW: workflow(found).encode()}
    require_room(folder, [*files, BASELINE])
    # The baseline is made elsewhere first, so that an interruption leaves nothing behind.
    with TemporaryDirectory() as name:
        draft = Path(name)
        create_all(draft, files)
        update(settings=load_settings(draft / CONFIG_NAME), baseline=draft / BASELINE)
        files[BASELINE] = (draft / BASELINE).read_bytes()
    create_all(folder, files)
    notes = [
        say(
            "The decks are starter decks: our own invention, not the published games' "
            "cards. Edit or replace them, then run balance report and balance check in "
            "that folder. After putting in your own, run balance check --update once to"
            " make them the baseline."
        ),
        source_notice(found),
    ]
    place = folder.resolve()
    top = next((each for each in (place, *place.parents) if (each / ".git").exists()), place)
    if top != place:
        notes.append(
            say(
                "GitHub looks for workflows only at the top of a repository. Move "
                "{workflow} to {top}, and add working-directory: {folder} to its last step.",
                workflow=WORKFLOW,
                top=top,
                folder=place.relative_to(top).as_posix(),
            )
        )
    return [
        Points(say("Started a project in {place}", place=place), tuple(sorted(files))),
        *map(Prose, notes),
    ]
