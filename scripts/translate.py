"""Bring the gettext catalogues up to date with the source, and compile them.

Run it after changing a sentence, translate what it lists in the .po file, and run it again.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

PACKAGE = Path(__file__).resolve().parent.parent / "balance"
CATALOGUES = sorted(PACKAGE.glob("text/locale/*/LC_MESSAGES/balance.po"))
# The places of the English, or of its singular and plural, among each function's arguments.
KEYWORDS = {
    "say": [0],
    "phrase": [0],
    "N_": [0],
    "say_for": [1, 2],
    "counted": [1, 2],
}


def sentences() -> Iterator[tuple[tuple[str, ...], str]]:
    """Each with its file. Babel's own extractor misses calls in f-strings before Python 3.12."""
    for source in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                function, *args = node.func, *node.args
                if ast.unparse(function) == "later":  # it calls its first argument with the rest
                    function, *args = args
                places = KEYWORDS.get(ast.unparse(function).rpartition(".")[2], ())
                forms = [args[at] for at in places]
                if any(isinstance(form, ast.JoinedStr) for form in forms):
                    raise ValueError(f"{source}:{node.lineno}: an f-string cannot be translated")
                if forms and all(isinstance(form, ast.Constant) for form in forms):
                    name = source.relative_to(PACKAGE.parent).as_posix()
                    yield tuple(form.value for form in forms), name
    for source in sorted(PACKAGE.rglob("*.html")):
        for call in Environment().parse(source.read_text(encoding="utf-8")).find_all(nodes.Call):
            forms = [call.args[at] for at in KEYWORDS.get(getattr(call.node, "name", ""), ())]
            if forms and all(isinstance(form, nodes.Const) for form in forms):
                name = source.relative_to(PACKAGE.parent).as_posix()
                yield tuple(form.value for form in forms), name


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def update(catalogue: Catalog) -> Catalog:
    template = Catalog(creation_date=catalogue.creation_date)
    for forms, source in sentences():
        template.add(forms if len(forms) > 1 else forms[0], locations=[(source, None)])
    catalogue.update(template, no_fuzzy_matching=True)
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes "95% intervals" for a placeholder
    return catalogue


def untranslated(catalogue: Catalog) -> list[Message]:
    return [m for m in catalogue if not all(m.string if m.pluralizable else [m.string])]


def write(path: Path, catalogue: Catalog) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, 100, sort_by_file=True, ignore_obsolete=True)


def compile_stale() -> None:
    for path in CATALOGUES:
        compiled = path.with_suffix(".mo")
        if not compiled.exists() or compiled.stat().st_mtime <= path.stat().st_mtime:
            with compiled.open("wb") as file:
                write_mo(file, read(path))


if __name__ == "__main__":
    missing = []
    for path in CATALOGUES:
        write(path, catalogue := update(read(path)))
        missing += [f"{path}: {message.id!r}" for message in untranslated(catalogue)]
    compile_stale()
    sys.exit("\n".join(["Not translated:", *missing]) if missing else 0)
