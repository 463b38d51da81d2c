"""A deck with several rolls and no keep column: every output for people says what was assumed."""

import pytest
from pypdf import PdfReader

from balance import load_deck, simulate, write_report
from balance.api import advise, odds, print_deck, rewards, simulate_games, try_goal, tune_deck
from balance.games.zocken.analysis import TaskAnalysis
from balance.project.project import Project
from balance.run import plan
from tests.decks.samples import write

SAID = "no dice are kept between rolls. To change that, add a column keep"
ROWS = "pair,1,20,2,2,kind >= 2{keep}\nsixes,3,20,2,2,count(6) >= 2{keep}\n"
HEAD = "id,chips,copies,dice,rolls,goal"


def studio(deck):
    from balance.studio.overview import task_overview

    return task_overview(TaskAnalysis(deck, plan(4)))


COMMANDS = {
    "odds": lambda deck: odds(Project(), deck, trials=0),
    "rewards": lambda deck: rewards(Project(), deck),
    "advise": lambda deck: advise(Project(), "pair", deck, throws=["1,2"]),
    "try": lambda deck: try_goal(Project(), "has(6)", 1, deck=deck, trials=0),
    "simulate": lambda deck: simulate_games(Project(), deck, games=20),
    "trace": lambda deck: simulate_games(Project(), deck, trace=True),
    "tune": lambda deck: tune_deck(Project(), deck, games=0),
    "studio": studio,
}


@pytest.fixture
def unsaid(tmp_path):
    return load_deck(write(tmp_path, "unsaid.csv", f"{HEAD}\n{ROWS.format(keep='')}"))


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_says_it_unless_the_deck_does(unsaid, tmp_path, command):
    said = load_deck(write(tmp_path, "said.csv", f"{HEAD},keep\n{ROWS.format(keep=',no')}"))
    for deck, times in ((unsaid, 1), (said, 0)):
        assert " ".join(map(str, COMMANDS[command](deck).notices)).count(SAID) == times


def test_the_report_and_the_players_files_say_it(unsaid, tmp_path):
    out = tmp_path / "out"
    write_report(unsaid, out, formats="html,md,pdf", trials=0, games=0)
    texts = [path.read_text("utf-8") for kind in ("html", "md") for path in out.glob(f"*.{kind}")]
    texts.append(" ".join(page.extract_text() for page in PdfReader(out / "players.pdf").pages))
    assert ["no dice are kept between rolls" in " ".join(t.split()) for t in texts] == [True] * 5
    assert SAID in (out / "index.html").read_text("utf-8")


def test_printing_and_a_notebook_say_it(unsaid, tmp_path):
    printed = print_deck(Project(), unsaid, out=tmp_path / "cards.pdf")
    assert SAID in " ".join(map(str, printed.notices))
    assert SAID in unsaid._repr_html_()
    assert SAID in simulate(unsaid, 20)._repr_html_()


def test_only_the_file_without_the_column_is_named(unsaid, tmp_path):
    more = write(tmp_path, "more.csv", f"{HEAD},keep\nrun,2,1,3,2,sum >= 12,yes\n")
    [notice] = odds(Project(), load_deck([more, unsaid.path]), trials=0).notices
    assert str(notice).startswith("unsaid.csv has no keep column")
