"""No message that the studio can show names a flag or a command."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

from typer.main import get_command

import balance
from balance.cli import app
from balance.studio.wording import INSTEAD, in_studio
from balance.text.language import say, speaking
from balance.text.phrase import phrase

PACKAGE = Path(balance.__file__).parent
COMMANDS = "|".join(get_command(app).commands)
TERMINAL = re.compile(rf"(?<![\w-])--[a-z]|\bbalance ({COMMANDS})\b|`({COMMANDS})`")
# Modules that no page reaches, or only with values that it has checked.
NO_PAGE = (
    *("cli/", "gate/", "api.py", "library.py", "studio/app.py", "studio/wording.py"),
    *("project/gating.py", "project/init.py", "project/own_game.py", "project/playing.py"),
    *("render/ci.py", "render/folder.py", "render/terminal.py", "sheets/write/outputs.py"),
    *("sim/compare.py", "sim/open_rules.py", "sim/script.py", "sim/sweep.py"),
    *("explain/advice.py", "explain/scores.py", "explain/standing.py", "explain/typed.py"),
    *("games/guessing/points/compare.py", "games/guessing/quiz/result.py"),
    *("games/zocken/advice/measure.py", "games/zocken/simulate/price_"),
    *("games/zocken/idea/measure.py", "games/zocken/idea/target.py"),
)
# How the other sentences begin that only a command can bring about.
NO_PAGE_SAYS = (
    *("--column", "--compare ", "--set ", "--only ", "--with adds", "--changed-since "),
    *("--reader-share ", "--log is for", "--fair-start needs", "{out}: its cards"),
    "{out}: {cause}; choose another name",
    *("The studio has stopped", "This address does not open"),  # only the terminal helps then
    *("Run `balance clues` with this log", "To write those of", "Give --deck to keep"),
    *("Give the weaker seats", "a game's report needs", "Add --all for fractions"),
)


@cache
def strings():
    """Each string of the package that is no docstring, with its module."""
    found = []
    for path in PACKAGE.rglob("*.py"):
        source, name = path.read_text(encoding="utf-8"), path.relative_to(PACKAGE).as_posix()
        if not name.startswith(NO_PAGE) and re.search(
            "--[a-z]|balance [a-z]|`|{(flag|yes)|a grid holds", source
        ):
            nodes = list(ast.walk(ast.parse(source)))
            docs = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docs)
            found += [(name, text) for text in texts if isinstance(text, str)]
    return found


def test_each_sentence_with_a_flag_has_a_wording_for_the_studio():
    shown = [(name, INSTEAD.get(text, text)) for name, text in strings()]
    for path in PACKAGE.rglob("*.html"):
        shown += [
            (path.name, each) for each in re.findall(r'say\("(.*?)"', path.read_text("utf-8"))
        ]
    named = [(name, text) for name, text in shown if TERMINAL.search(text)]
    assert [each for each in named if not each[1].startswith(NO_PAGE_SAYS)] == []


def test_each_wording_stands_for_a_sentence_of_the_package():
    texts = {text for _, text in strings()}
    assert [each for each in INSTEAD if each not in texts] == []


def test_each_wording_can_be_filled_in_and_names_no_flag_in_german():
    for english in INSTEAD:
        fields = {name: "x" for _, name, _, _ in Formatter().parse(english) if name}
        with speaking("de"), in_studio():
            assert not TERMINAL.search(say(english, **fields, kinds="x"))


def test_only_the_studio_rewords_and_users_text_stays():
    told = phrase(
        '"{name}" has no chips; fill in the chips, or let `balance tune` price the deck',
        name="--only",
    )
    with in_studio():
        assert str(told).startswith(
            '"--only" has no chips; fill in the chips, or let the Tune page'
        )
    assert "`balance tune`" in str(told)
