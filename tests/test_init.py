import json
import subprocess

import pytest

from balance.errors import BalanceError
from balance.project import init as source
from balance.project.init import Source, find_source, source_notice, workflow

REPO = "https://example.org/team/tool.git"
UNFIT = [
    "https://me:secret@example.org/team/tool.git",
    "https://secret@example.org/team/tool.git",
    "https://example.org/tool.whl?token=secret",
    "git@example.org:team/tool.git",
    "http://example.org/team/tool.git",
    "https://builds/team/tool.git",
    "https://example.org/${{secrets.X}}",
    "/home/me/tool",
    "balance",
]


@pytest.fixture
def installed(monkeypatch):
    def installed(**record):
        monkeypatch.setattr(source, "_install_record", lambda: json.dumps(record))
        found = find_source()
        return found and found.url

    return installed


def test_a_given_address_is_put_as_pip_takes_it():
    assert find_source(REPO).url == find_source(f"git+{REPO}").url == f"git+{REPO}"
    assert find_source("https://example.org/t-1.whl").url == "https://example.org/t-1.whl"


def test_an_install_from_git_is_pinned_to_its_commit(installed):
    assert installed(url=REPO, vcs_info={"vcs": "git", "commit_id": "ab12"}) == f"git+{REPO}@ab12"
    assert installed() is None


@pytest.mark.parametrize("url", UNFIT)
def test_an_unfit_address_is_neither_used_nor_repeated(installed, url):
    assert installed(url=url, archive_info={}) is None
    with pytest.raises(BalanceError) as error:
        find_source(url)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("remote", [REPO, UNFIT[0], "/home/me/tool", "https://git.internal/a/b"])
def test_a_checkout_gives_its_own_remote_if_that_is_public(tmp_path, installed, remote):
    for args in (["init", "-q"], ["remote", "add", "origin", remote]):
        subprocess.run(["git", "-C", tmp_path, *args], check=True)
    (tmp_path / "vendored").mkdir()
    assert installed(url=tmp_path.as_uri()) == (f"git+{REPO}" if remote == REPO else None)
    assert installed(url=(tmp_path / "vendored").as_uri()) is None


@pytest.mark.parametrize("known", [None, Source(f"git+{REPO}", "")])
def test_the_workflow_installs_by_address_only(known):
    text = workflow(known)
    installs = [line.strip() for line in text.splitlines() if "pip install" in line]
    assert installs == ['python -m pip install "tabletop-balance @ $BALANCE_SOURCE"']
    assert ("https://" in text, "vars.BALANCE_SOURCE" in text) == (bool(known), not known)


def test_an_unset_variable_stops_the_workflow_with_the_fix():
    script = workflow(None).split("run: |\n")[1].split("python -m pip")[0]
    done = subprocess.run(["sh", "-c", script], env={}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.startswith("::error::Set the repository variable BALANCE_SOURCE")


def test_a_workflow_that_rests_on_a_variable_warns_of_forks():
    assert "fork" in source_notice(None)
    assert "fork" in workflow(None)
    assert "fork" not in source_notice(Source(REPO, "given"))
