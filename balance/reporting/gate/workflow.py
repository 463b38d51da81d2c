"""The GitHub Actions workflow of a new project."""

from string import Template

from balance.reporting.defaults import PROGRAM
from balance.reporting.gate.source import Source

VARIABLE = "BALANCE_SOURCE"
_WORKFLOW = Template("""\
# Fails a pull request that breaks the balance. To accept a change, run
# `balance check --update` and commit reports/baseline.json with it.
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
      # Always by address: the package called "balance" on PyPI is another project.
      - name: Install $project
        env:
          $variable: $address
        run: |
$guard          python -m pip install "$project @ $$$variable"
      - name: Check the decks
        run: balance check --format github --summary "$$GITHUB_STEP_SUMMARY"
""")
_GUARD = f"""\
          if [ -z "${VARIABLE}" ]; then
            echo "::error::Set the repository variable {VARIABLE} (Settings > Secrets and \
variables > Actions > Variables) to git+ and the https address of the {PROGRAM} repository. A pull \
request from a fork gets no variables: for those, write the address into this workflow."
            exit 1
          fi
"""


def workflow(source: Source | None) -> str:
    return _WORKFLOW.substitute(
        project=PROGRAM,
        variable=VARIABLE,
        address=f'"{source.url}"' if source else f"${{{{ vars.{VARIABLE} }}}}",
        guard="" if source else _GUARD,
    )


def source_notice(source: Source | None) -> str:
    if source:
        return f"The workflow installs {source.url} ({source.origin})."
    return (
        "This copy does not know a public address of its own, so the workflow reads one from the "
        f"repository variable {VARIABLE}, and fails until that is set. On GitHub, under Settings > "
        "Secrets and variables > Actions > Variables, set it to git+ and the https address of the "
        f"{PROGRAM} repository. GitHub keeps variables from a pull request that comes from a fork, "
        "so the workflow fails on those. To take them, write the address into the workflow in "
        "place of the variable, as init --source does."
    )
