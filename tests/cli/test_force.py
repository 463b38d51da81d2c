"""Without --force, an output replaces only an empty file or our own unedited output."""

import io
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

import balance
from balance.errors import BalanceError
from balance.sheets.write.outputs import LISTING, write_outputs

REPORT = "report tasks.csv --trials 0 --games 0 --formats md,csv,json --out out"
CHECK = "check tasks.csv --update --set check.games=0"
SWEEP = "simulate deck.csv --games 20 --compare guessing.track=29..30"
WRITERS = {
    "out/cards.pdf": "print tasks.csv --odds --out out/cards.pdf",
    "out/sweep.svg": f"{SWEEP} --plot out/sweep.svg",
    "out/summary.md": f"{CHECK} --summary out/summary.md",
    "out/junit.xml": f"{CHECK} --junit out/junit.xml",
    "out/report.md": REPORT,
    "out/rewards.csv": REPORT,
}


def contents():
    return {path: path.read_bytes() for path in Path("out").iterdir()}


@pytest.mark.parametrize("name", WRITERS)
def test_only_an_empty_file_or_our_own_is_replaced(here, name):
    line, path = WRITERS[name], Path(name)

    def is_refused():
        before = contents()
        code, _, error = here(line)
        assert (code, contents()) == (2, before)
        return name in error and "--force" in error and "earlier version" in " ".join(error.split())

    path.parent.mkdir()
    path.write_text("My own work")
    assert is_refused()
    path.write_text("")
    assert here(line)[0] == 0
    assert here(line, "--players", "3")[0] == 0
    path.write_bytes(path.read_bytes() + b"My remark")
    assert is_refused()
    assert here(line, "--force")[0] == 0
    assert b"My remark" not in path.read_bytes()


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("out/cards.pdf", "publishing.cut_outs"),
        ("out/sweep.svg", "playing.pick_simulator"),
        ("out/report.md", "publishing.report_chapter"),
    ],
)
def test_the_refusal_comes_before_the_work(here, monkeypatch, name, work):
    here(REPORT)
    Path(name).write_text("My own work")
    monkeypatch.setattr(f"balance.project.{work}", lambda *_: pytest.fail("the work began"))
    assert here(WRITERS[name])[0] == 2


def test_a_clone_with_windows_line_endings_is_still_ours(here):
    here(REPORT)
    write_outputs({Path("out/summary.md"): "# One\n\nTwo\n"})
    shutil.copytree("out", "clone")
    for path in Path("clone").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert here(REPORT.replace("--out out", "--out clone --players 3"))[0] == 0
    write_outputs({Path("clone/summary.md"): "# Three\n"})
    assert Path("clone/summary.md").read_text().startswith("# Three\n")


def test_without_its_listing_a_report_is_replaced_only_by_the_same(here):
    here(REPORT)
    Path("out", LISTING).unlink()
    assert here(REPORT, "--players", "3")[0] == 2
    assert here(REPORT)[0] == 0
    assert here(REPORT, "--players", "3")[0] == 0


def test_sealed_files_stay_valid_and_any_edit_breaks_the_seal(desk):
    Image.new("RGB", (3, 2), "red").save(picture := io.BytesIO(), "PNG")
    files = {Path("a.png"): picture.getvalue(), Path("a.xml"): "<a>\n<b/></a>"}
    write_outputs(files)
    balance.print_cards("tasks.csv", "a.pdf")
    Image.open("a.png").verify()
    assert Image.open("a.png").getpixel((2, 1)) == (255, 0, 0)
    assert [each.tag for each in ElementTree.parse("a.xml").getroot()] == ["b"]
    assert "Half" in PdfReader("a.pdf", strict=True).pages[0].extract_text()
    for path in (*files, Path("a.pdf")):
        sealed = path.read_bytes()
        for at in (0, len(sealed) // 2, len(sealed) - 30, len(sealed)):
            path.write_bytes(sealed[:at] + b"!" + sealed[at:])
            with pytest.raises(BalanceError, match="would be lost"):
                write_outputs({path: "new"})
        path.write_bytes(sealed)
        write_outputs({path: "new"})


def test_the_step_summary_is_appended_to(desk, monkeypatch):
    (path := Path("step")).write_text("Another command's")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(path.resolve()))
    write_outputs({path: "One"})
    write_outputs({path: "Two"}, force=True)
    assert path.read_text() == "Another command's\n\nOne\n\nTwo"


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.pdf", lambda **more: balance.print_cards("tasks.csv", "a.pdf", **more)),
        (
            "report.md",
            lambda **more: balance.write_report(
                "tasks.csv", ".", formats="md", trials=0, games=0, **more
            ),
        ),
    ],
)
def test_python_has_force(desk, name, write):
    Path(name).write_text("My own work")
    with pytest.raises(BalanceError, match="would be lost"):
        write()
    write(force=True)
    assert Path(name).read_bytes() != b"My own work"
