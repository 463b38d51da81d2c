"""Adds the names in docs/reference.md and docs/python.md to the list that tests hold us to.

Run it for each release. Delete a line from the list only with an upgrade step in the changelog.
"""

import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASED = ROOT / "tests/release/names.txt"


def names_in(reference: str) -> Iterator[str]:
    """Each flag, setting, heading and JSON field on the reference page."""
    parts = re.split(r"^## (.*)\n", reference, flags=re.MULTILINE)
    sections = {
        title: " ".join(text.split()) for title, text in zip(parts[1::2], parts[2::2], strict=True)
    }
    yield from (f"flag {flag}" for flag in re.findall(r"- `(--[\w-]+)", sections["Flags"]))
    for table, keys in re.findall(r"`\[(\w+)\]`:(.*?)(?=`\[|$)", sections["Settings"]):
        yield from (f"setting {table}.{key}" for key in re.findall(r" `(\w+)", keys))
    for kind, columns in re.findall(r"\*\*A (.*?)\.\*\*(.*?)(?=\*\*|$)", sections["Headings"]):
        yield from (f"heading {kind}: {name.strip('`. ')}" for name in re.split("[:;,]", columns))
    for command, tree in re.findall(r"\*\*(.*?)\*\*: `(.*?)`", sections["JSON fields"]):
        path: list[str] = []
        for name, ending in re.findall(r"(\w+)([{}]*)", tree.replace("±", "{value, low, high}")):
            yield f"field {command}: {'.'.join([*path, name])}"
            path = [*path, name] if ending == "{" else path[: len(path) - len(ending)]


def python_names(page: str) -> Iterator[str]:
    """Each function on the Python page, and each of its parameters."""
    for function, parameters in re.findall(r"^\| `(\w+)\((.*?)\)` \|", page, re.MULTILINE):
        names = re.findall(r"(?:^|, )(\w+)", parameters)
        yield from (f"python {function}({name})" for name in names or [""])


def documented(docs: Path = ROOT / "docs") -> set[str]:
    """The names that the manual in this folder has."""
    reference, python = ((docs / name).read_text("utf-8") for name in ("reference.md", "python.md"))
    return {*names_in(reference), *python_names(python)}


if __name__ == "__main__":
    names = documented().union(RELEASED.read_text("utf-8").splitlines())
    RELEASED.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8", newline="\n")
