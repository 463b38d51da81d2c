"""Each page is followed from top to bottom, in a folder that holds only cards/."""

import csv
import doctest
import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import balance
from balance.cli import main
from balance.explain.recipes import recipes as shipped
from tests.docs.manual import DOCS, PAGES, ROOT, parts, rows

NOT_RUN = {"text", "yaml", "powershell"}


def shows(shown, printed):
    """Whether the output matches, however it is wrapped. In `shown`, ... stands for any text."""
    shown, printed = (" ".join(output.split()) for output in (shown, printed))
    return re.fullmatch(
        ".*".join(re.escape(piece.strip()) for piece in shown.split("...")), printed
    )


def run(line, shown, capsys):
    program, *args = shlex.split(line, comments=True) or [""]
    if program == "cp":
        shutil.copyfile(*args)
    elif program in ("balance", "scripts/run") and not any("-completion" in arg for arg in args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit:
            main(args or ["report"])
        out, err = capsys.readouterr()
        code = re.search(r"# exits with (\d+)", line)
        assert exit.value.code == (int(code[1]) if code else 0), f"{line}\n{out}{err}"
        assert not shown or shows(shown, out + err), f"{line}\n{out}{err}"
    else:  # installs something, or takes minutes
        assert not shown, f"nothing checks the output of {line}"
        for script in re.findall(r"scripts/[\w.-]+", line):
            assert (ROOT / script).exists()


def load(language, name, content):
    path = Path(name or f"example.{language}")
    path.write_text(content, encoding="utf-8")
    if language == "toml" and not isinstance(tomllib.loads(content).get("cards"), list):
        assert balance.load_settings(path) != balance.load_settings()
    elif language == "csv" and "guessers" in content.splitlines()[0]:
        assert len(balance.fit(path))
    else:
        assert balance.load_deck(path).cards


def edit(card, column, value):
    """What the walk-through has its reader do in a spreadsheet."""
    with open("deck.csv", encoding="utf-8", newline="") as file:
        cards = list(csv.DictReader(file))
    (row,) = (row for row in cards if row["name"] == card)
    assert row[column] != value
    row[column] = value
    with open("deck.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), *(row.values() for row in cards)])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "cards", tmp_path / "cards")
    shutil.copytree(DOCS / "examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    names = {}
    for info, content in parts(page):
        language, _, name = info.partition(" ")
        match language:
            case "sh":
                for line in content.splitlines():
                    run(line, "", capsys)
            case "console":
                for command in re.split(r"(?m)^\$ ", content)[1:]:
                    run(*command.split("\n", 1), capsys)
            case "python":
                exec(content, names)
            case "pycon":
                test = doctest.DocTestParser().get_doctest(content, names, page.name, None, 0)
                report = []
                result = doctest.DocTestRunner().run(test, out=report.append, clear_globs=False)
                assert result.attempted and not result.failed, "".join(report)
                names = test.globs
            case "csv" | "json" | "toml":
                load(language, name, content)
            case "row":
                if list(content) == ["Card", "Column", "Write"]:
                    edit(*content.values())
            case _:
                assert language in NOT_RUN, f"name the language of this block:\n{content}"


def test_the_bot_in_the_manual_beats_simple_ones():
    names = {}
    exec(dict(parts(DOCS / "python.md"))["python"], names)
    deck = balance.load_deck(ROOT / "cards/zocken.csv")
    played = balance.simulate(deck, games=60, bots=[names["careful"], *["simple"] * 3])
    assert played.wins[0].low > 0.25


def test_other_output_does_not_match():
    assert shows("...\nOdds   62.5%\n...", "Goal\nOdds 62.5%\nSkill 0")
    assert not shows("...\nOdds   62.5%\n...", "Goal\nOdds 62.6%\nSkill 0")
    assert not shows("Odds 62.5%", "Odds 62.5%\nSkill 0")


def test_the_cookbook_shows_the_recipes_that_are_shipped():
    page = runpy.run_path(str(ROOT / "scripts/cookbook.py"))["page"]()
    assert page == (DOCS / "cookbook.md").read_text(encoding="utf-8"), "run scripts/cookbook.py"
    assert len(rows(DOCS / "cookbook.md")) == len(shipped())


def test_the_cookbook_gives_the_right_odds_and_falls_into_no_trap(tmp_path, capsys):
    recipes = rows(DOCS / "cookbook.md")
    stated = [recipe.pop("Odds") for recipe in recipes]
    path = tmp_path / "cookbook.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        header = ["name", *list(recipes[0])[1:]]
        csv.writer(file).writerows([header, *(recipe.values() for recipe in recipes)])
    table = balance.odds_table(balance.load_deck(path), players=4)
    figures = zip(table["p"], table["mean"], table["mean"].isna(), strict=True)
    assert [f"{p:.1%}" if plain else f"mean {mean:.2f}" for p, mean, plain in figures] == stated
    with pytest.raises(SystemExit):
        main(["odds", str(path), "--trials", "0"])
    assert "Warning" not in capsys.readouterr().err
