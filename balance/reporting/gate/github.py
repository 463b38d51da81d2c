"""GitHub Actions workflow commands, and keeping a card's text from being taken for one."""

import re

from balance.reporting.gate.outcome import Outcome
from balance.reporting.gate.places import Place

MOST_SHOWN = 10  # errors a step; GitHub leaves the rest in the log
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]")
# A runner obeys "::" at the start of a line, and the older "##[" anywhere in one.
_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(##)(?=\[|vso\[)", re.MULTILINE)


def as_annotations(outcome: Outcome) -> str:
    """Known and excused findings are left out, or they would mark every pull request."""
    lines = [
        command(level, found.message, f"balance: {found.rule}", outcome.place(found))
        for level, group in (("error", outcome.failures), ("warning", outcome.warnings))
        for found in group
    ]
    lines += [command("notice", note) for note in outcome.skipped]
    lines += [command("warning", text) for text in outcome.deck_warnings]
    plain = [outcome.verdict, *outcome.advice]
    if outcome.update:
        plain += [change.message for change in outcome.update.diff.changes]
    if len(outcome.failures) > MOST_SHOWN:
        plain.append(f"GitHub marks only the first {MOST_SHOWN} errors; this log has them all.")
    return "".join(lines + [defused(" ".join(_spaced(text).split())) + "\n" for text in plain])


def command(level: str, message: str, title: str = "", place: Place | None = None) -> str:
    place = place or Place()
    if place.row and not place.line:
        message += f" (row {place.row})"
    named = {"file": place.file, "line": place.line, "endLine": place.end_line, "title": title}
    properties = ",".join(
        f"{name}={_spaced(str(value)).translate(_PROPERTY)}"
        for name, value in named.items()
        if value
    )
    head = f"{level} {properties}" if properties else level
    return f"::{head}::{_spaced(message).translate(_DATA)}\n".replace("##[", "## [")


def defused(text: str) -> str:
    """Text for a CI log, with a space in whatever would read as a command."""
    return _COMMAND.sub(r"\g<0> ", _spaced(text))


def defused_for_wrapping(text: str) -> str:
    """As `defused`, for text that is yet to be laid out, so that any word may start a line."""
    return re.sub(":(?=:)", ": ", defused(text))


def _spaced(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)
