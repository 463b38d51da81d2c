import csv
import io
import json
import re
from dataclasses import replace
from urllib.parse import unquote

import pytest
from lxml import etree
from markdown_it import MarkdownIt

from balance import load_deck
from balance.gate.result import Check, CheckedDeck, Ruling, SkippedRule
from balance.gate.source import deck_source
from balance.render.ci import render
from balance.results.finding import Finding

FORMATS = ["screen", "table", "json", "csv", "md", "junit", "github"]
HOSTILE = [
    "x\n::error::planted",
    "x\r  ::stop-commands::planted",
    "::add-mask::planted",
    "x ##[error]planted",
    "100%0A, a: b",
    "<script>]]>&amp;\"'",
    "a|b `c` **d** [e](f) ![g](h)\n# i",
    "\x00\x1b[31m\ufffe\u2028::error::planted",
    "=1+1",
]


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()
    path = tmp_path / "a,b.csv"
    path.write_text('id,text,dice,goal\na,"two\nlines",1,sum>1\nb,"x\ny",1,sum>2\n')
    place = deck_source(load_deck(path)).place("b")
    deck = CheckedDeck(
        file="a,b.csv",
        kind="tasks",
        cards=2,
        rules=("odds_range", "certain"),
        skipped=(SkippedRule("unfinished", "a card is unpriced"),),
        players=4,
        bots="simple",
    )

    def outcome(*statuses, text="b", strict=False):
        found = Finding("odds_range", "fix", text, card=text)
        return Check(
            rulings=[
                Ruling.of(found, status, "tasks", place, strict=strict) for status in statuses
            ],
            decks=(deck,),
            baseline="base.json",
            strict=strict,
            players=4,
            bots="simple",
            games=0,
            seed=1,
        )

    return outcome


def with_a_lost_deck(check):
    lost = Ruling.of(Finding("deck_removed", "fix", "vanished"), "new")
    return replace(check, rulings=[*check.rulings, lost])


def commands(log):
    """What a runner would obey."""
    lines = re.split("\r|\n", log)
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


def test_findings_are_only_what_fails(outcome):
    def sizes(found):
        document = json.loads(render(found, "json"))
        lists = (document[name] for name in ("findings", "known", "excused", "warnings"))
        return document["passed"], *map(len, lists)

    assert sizes(outcome("known", "excused", "warning")) == (True, 0, 1, 1, 1)
    assert sizes(outcome("known", "excused", strict=True)) == (False, 1, 0, 1, 0)
    assert sizes(outcome("new", "known")) == (False, 1, 1, 0, 0)


def test_an_annotation_points_at_the_lines_of_its_row(outcome):
    error, notice = commands(render(outcome("new", "known", "excused"), "github"))
    assert error.startswith("::error file=a%2Cb.csv,line=4,endLine=5,title=balance%3A odds_range")
    assert notice.startswith("::notice::Not checked")


def test_junit_counts_its_cases_and_names_each_once(outcome):
    root = etree.fromstring(render(outcome("new", "new", "known", "warning"), "junit").encode())
    assert [root.get(name) for name in ("tests", "failures")] == ["5", "2"]
    assert [root[0].get(name) for name in ("tests", "failures", "skipped")] == ["5", "2", "2"]
    assert len(set(root.xpath("//testcase/@name"))) == 5
    texts = root.xpath("//failure/text()")
    assert [text.splitlines()[0] for text in texts] == ["a,b.csv, row 3: b"] * 2


def test_junit_keeps_to_what_jenkins_schema_allows(outcome):
    counts = {"name", "tests", "failures", "errors"}
    allowed = {  # by element: the attributes it needs, those it may have, and its children
        "testsuites": (set(), counts | {"time"}, {"testsuite"}),
        "testsuite": (counts, {"time", "skipped", "file"}, {"testcase", "system-out"}),
        "testcase": ({"name"}, {"classname", "time"}, {"failure", "skipped"}),
        "failure": (set(), {"type", "message"}, set()),
        "skipped": (set(), {"message"}, set()),
        "system-out": (set(), set(), set()),
    }
    found = with_a_lost_deck(outcome("new", "known", "excused", "warning"))
    elements = list(etree.fromstring(render(found, "junit").encode()).iter())
    assert {each.tag for each in elements} == set(allowed)
    for element in elements:
        needed, optional, children = allowed[element.tag]
        assert needed <= set(element.attrib) <= needed | optional
        assert {child.tag for child in element} <= children
        assert element.get("time", "0").isdigit()


def test_a_failure_without_a_deck_is_in_every_format(outcome):
    found = with_a_lost_deck(outcome())
    assert all("vanished" in render(found, format) for format in FORMATS)
    assert etree.fromstring(render(found, "junit").encode()).get("failures") == "1"


@pytest.mark.parametrize("format", ["screen", "table", "md", "junit", "github"])
def test_broken_and_changed_each_have_their_own_advice(outcome, format):
    def advice(check):
        text = " ".join(render(check, format).replace("\\", "").split())
        return [each in text for each in ("Broken", "--accept", "Changed", "is intended")]

    assert advice(outcome("new")) == [True, True, False, False]
    assert advice(with_a_lost_deck(outcome())) == [False, False, True, True]
    assert all(advice(with_a_lost_deck(outcome("new"))))


def test_rows_carry_their_group_remedy_and_edits(outcome):
    found = with_a_lost_deck(outcome("new", "warning"))
    document = json.loads(render(found, "json"))
    rows = csv.DictReader(io.StringIO(render(found, "csv")))
    assert [row["group"] for row in rows][:2] == ["broken", "changed"]
    assert [row["group"] for row in document["findings"]] == ["broken", "changed"]
    assert {"kind", "remedy", "edits"} <= document["findings"][0].keys()
    assert document["warnings"][0].keys() == document["findings"][0].keys()


@pytest.mark.parametrize("text", HOSTILE)
def test_card_text_stays_text(outcome, text):
    found = outcome("new", text=text)
    shown = {format: render(found, format, 20) for format in FORMATS}
    error, _ = commands(shown.pop("github"))
    assert [commands(log) for log in shown.values()] == [[]] * 6
    assert json.loads(shown["json"])["findings"][0]["card"] == text
    assert not next(csv.DictReader(io.StringIO(shown["csv"])))["card"].startswith("=")
    failure = etree.fromstring(shown["junit"].encode()).find(".//failure")
    page = etree.HTML(MarkdownIt().enable("table").render(shown["md"]))
    (cell,) = page.xpath("//tbody/tr/td[2]")
    assert len(cell) == 0
    if "\x00" not in text and "##" not in text:
        assert failure.get("message") == unquote(error.split("::", 2)[2]) == text
        assert cell.text == " ".join(text.split())


def test_a_summary_stays_within_a_job_summary(outcome):
    found = outcome(*["new", "known", "excused", "warning"] * 400, text="<🎲> " * 500)
    summary = render(found, "md")
    assert len(summary.encode()) < 2**20
    assert "And 350 more" in summary
