"""Every command, its help and its errors, with no English left but Typer's own."""

import ast
import re
from pathlib import Path

import pytest
from typer.main import get_command

import balance
from balance import defaults
from balance.cli import app

COMMANDS = get_command(app).commands
# Common in our English, and neither German nor a word of the goal language or of a flag.
ENGLISH = re.compile(
    r"(?<![\w./\[-])(the|is|are|of|to|with|from|this|that|has no|have|must|cannot|it|its|be|by|"
    r"than|only|games|seat|wins|deck's|usage|error|options|invalid|missing|default|required|"
    r"such|unknown|try '|expected|warning|note|wrote|did you)(?![\w/=-]|\.\w)",
    re.IGNORECASE,
)
TYPER_WORDS = (
    r"^Usage:|^Options:|\[default:|\[required\]|^Try '.*' for help|^Error: Invalid value for"
)
QUICK = "--set check.games=1000 --set check.trials=100"
GOOD = [
    "report tasks.csv deck.csv --trials 100 --games 20 --bots simple --formats csv",
    "studio tasks.csv --no-open",
    "odds tasks.csv --trials 100 --explain",
    "rewards tasks.csv",
    "simulate tasks.csv --games 20 --bots simple --compare zocken.discard_cost=1",
    "simulate tasks.csv --trace --bots simple",
    "simulate deck.csv --games 20 --compare guessing.track=30",
    "simulate deck.csv --trace",
    "tune tasks.csv --out new.csv --games 40 --vary dice",
    "clues deck.csv --trials 100",
    "fit log.csv --out new.csv",
    "quiz deck.csv --out quiz.html",
    "annotate tasks.csv --out new.csv",
    "print tasks.csv --out cards.pdf --odds",
    f"check tasks.csv deck.csv --update {QUICK}",
    f"diff tasks.csv edited.csv {QUICK}",
    "init new",
    "try sum>=7 --dice 2..3 --rolls 2 --trials 100 --target 30% --deck tasks.csv",
    "invent --odds 20..30% --count 2 --dice 2 --rolls 1 --deck tasks.csv",
    "advise tasks.csv --card pair --throw 1,2",
    "goals",
]
BAD = [
    "odds --players 9",
    "odds --trials 2000000000",
    "odds absent.csv",
    "odds deck.csv",
    "odds log.csv",
    "odds broken.csv",
    "odds tasks.csv --with deck.csv",
    "odds --column nmae=x",
    "odds --column name",
    "odds --encoding morse",
    "odds --config absent.toml",
    "odds --config broken.toml",
    "odds --set zocken.bnak=3",
    "odds --set zocken.bank=many",
    "odds --set zocken.hand_sizes=0",
    "odds --set guessing.order=sideways",
    "odds --set guessing.skill=-1",
    "odds --set check.min_odds=0.99",
    "odds --set check.excuse=[{rule='certain'}]",
    "odds --set bank",
    "try summ>3 --dice 2",
    "try sum>( --dice 2",
    "try sum>3 --dice two",
    "try sum>3 --dice 2 --keep maybe",
    "try sum>3 --dice 2 --target lots",
    "try sum>3 --dice 2 --with deck.csv",
    "advise tasks.csv --card nothing",
    "advise tasks.csv --card pair --throw 1,9",
    "simulate tasks.csv --bots clever",
    "simulate tasks.csv --bots simple,simple",
    "simulate deck.csv --bots random",
    "simulate tasks.csv --games 0",
    "simulate tasks.csv --set zocken.hand_sizes=12",
    "simulate tasks.csv --compare guessing.track=30",
    "tune tasks.csv --out tasks.csv",
    "tune tasks.csv --out new.doc",
    "tune tasks.csv --out new.csv --vary colour",
    "fit tasks.csv --out new.csv",
    "fit log.csv --out log.csv",
    "report tasks.csv --formats doc",
    "report tasks.csv --paper a3",
    "check tasks.csv",
    "check tasks.csv --baseline log.csv",
    "init new --source nowhere",
    "init tasks.csv",
]


@pytest.fixture(autouse=True)
def files(desk, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    header, *rows = Path("tasks.csv").read_text("utf-8").splitlines()
    tasks = f"{header},copies\n" + "".join(f"{row},12\n" for row in rows)  # enough to deal
    Path("tasks.csv").write_text(tasks, "utf-8")
    Path("edited.csv").write_text(tasks.replace("sum >= 4", "sum >= 2"), "utf-8")
    Path("broken.csv").write_text(f"{tasks}six,X,viele,0,nie,sum >\n", "utf-8")
    Path("broken.toml").write_text("[zocken]\nbank = = 3\n")


def english_in(text):
    own = (line for line in text.splitlines() if not line.lstrip().startswith("balance "))
    quoted = r'"[^"]*"|„[^“]*“|`[^`]*`|\[OPTIONS\]|\S*/\S*|(\w+, ){2,}\w+|games muss'
    return [line for line in own if ENGLISH.search(re.sub(f"{quoted}|{TYPER_WORDS}", "", line))]


def test_every_command_is_tried():
    assert {line.split()[0] for line in GOOD} == set(COMMANDS)


@pytest.mark.parametrize("line", [*GOOD, "--help", *(f"{name} --help" for name in COMMANDS)])
def test_results_and_help(here, brief_studio, line):
    code, out, err = here(line, "--lang", "de")
    assert code == 0, err
    assert out
    if line.startswith(("goals", "invent")):  # they show the goal language
        out = re.sub(r"(?<= )(of|with)(?= )|only(?=\()", "", out)
    assert english_in(out + err) == []


@pytest.mark.parametrize("line", BAD)
def test_bad_input(here, line):
    command, _, rest = line.partition(" ")
    code, _, err = here(f"{command} --lang de {rest}")
    assert code == 2
    assert english_in(err) == []
    assert err != here(line)[2]


@pytest.mark.parametrize("line", ["odd", "odds --trails 3", "odds --players many", "diff a"])
def test_typer_s_usage_errors_are_the_same_in_both_languages(here, line):
    code, _, err = here(line, "--lang", "de")
    assert (code, err) == (2, here(line)[2])
    assert "Error: " in err


def test_the_search_finds_english(here):
    assert english_in(here("odds --help")[1])
    assert english_in(here("odds --players 9")[2])


def test_the_setting_chooses_and_the_flag_wins(here):
    german, english = here("odds --players 9 --lang de"), here("odds --players 9")
    assert here("odds --players 9 --set output.lang=de") == german
    Path("other.toml").write_text('output = { lang = "de" }')
    assert here("odds --players 9 --config=other.toml") == german
    Path("balance.toml").write_text('[output]\n# lang = "en"\nlang = "de"  # not lang = "en"\n')
    assert here("odds --players 9") == german
    assert here("odds --players 9 --lang en") == english
    assert "Start with:" not in here("--help")[1]


def test_a_heading_called_lang_chooses_nothing(here):
    Path("balance.toml").write_text("[columns]\nname = \"lang = 'de'\"\n")
    assert "Start with:" in here("--help")[1]


def test_a_broken_settings_file_is_reported_in_its_language(here):
    Path("balance.toml").write_text('[output]\nlang = "de"\n[zocken]\nbank = = 3\n')
    assert "kein gültiges TOML in Zeile 4" in here("odds")[2]


def test_help_gives_the_true_figures(here):
    assert f"{defaults.GAMES:,}" in here("report --help")[1]
    assert f"{defaults.MOST_GAMES:,}" in here("simulate --help")[1]
    assert f"{defaults.TUNING_GAMES:,}" in here("tune --help")[1]


def bare_words(node):
    """The literals with words in an expression, outside the calls that translate or look up."""
    match node:
        case ast.Constant(str(text)) if re.search(r"(?<![\w-])[A-Za-z]{2,} | [A-Za-z]{2,}", text):
            yield text
        case ast.JoinedStr() | ast.FormattedValue() | ast.BinOp() | ast.BoolOp() | ast.IfExp():
            for child in ast.iter_child_nodes(node):
                yield from bare_words(child)


def test_no_error_is_raised_with_untranslated_words():
    package = Path(balance.__file__).parent
    trees = {path: ast.parse(path.read_text("utf-8")) for path in package.rglob("*.py")}
    nodes = [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]
    errors = {"BalanceError", "BadParameter", "run.step", "self.run.step"}
    for _ in range(3):  # subclasses, and theirs
        classes = (node for _, node in nodes if isinstance(node, ast.ClassDef))
        errors |= {each.name for each in classes if errors & set(map(ast.unparse, each.bases))}
    found = [
        f"{path.relative_to(package)}:{node.lineno}: {text}"
        for path, node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func) in errors and node.args
        if path.name != "language.py"  # whose errors are that it cannot translate
        for text in bare_words(node.args[0])
    ]
    assert "TaskError" in errors
    assert found == []
