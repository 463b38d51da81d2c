import ast
import tomllib
from pathlib import Path
from string import Formatter

import balance
from balance.language import digits, german, say, speaking

PACKAGE = Path(balance.__file__).parent
SENTENCES_AT = {"say": [0], "later": [0], "say_for": [1, 2], "counted": [1]}


def sentences():
    for source in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                for at in SENTENCES_AT.get(ast.unparse(node.func).rpartition(".")[2], ()):
                    assert not isinstance(node.args[at], ast.JoinedStr), f"{source}:{node.lineno}"
                    if isinstance(node.args[at], ast.Constant):
                        yield node.args[at].value


def fields(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_every_sentence_has_its_german_and_no_german_is_unused():
    assert set(sentences()) == set(german())


def test_german_uses_the_same_fields():
    assert [english for english, text in german().items() if fields(english) != fields(text)] == []


def test_no_sentence_is_translated_twice():
    files = (PACKAGE / "german").glob("*.toml")
    found = [key for file in files for key in tomllib.loads(file.read_text(encoding="utf-8"))]
    assert sorted({key for key in found if found.count(key) > 1}) == []


def test_the_language_holds_only_within_its_block():
    with speaking("de"):
        assert (say("never"), digits("1,234.5")) == ("nie", "1.234,5")
    assert (say("never"), digits("1,234.5")) == ("never", "1,234.5")
