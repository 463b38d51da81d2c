"""A check for CI runners. No format lets a card's text through as a command."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from balance.errors import BalanceError
from balance.gate.results import CheckedDeck, GateFinding
from balance.render.terminal import as_text
from balance.render.text import as_csv, as_json, as_markdown
from balance.text.charset import limited_to, printable
from balance.text.language import say
from balance.views.gate import (
    CheckOutcome,
    Place,
    defused,
    document,
    findings_table,
    spaced,
    summary_blocks,
    terminal_blocks,
)
from balance.views.page import Finding, Findings

MOST_SHOWN = 10  # errors a step; GitHub leaves the rest in the log
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})
# XML 1.0 cannot hold these at all, not even as character references.
_FORBIDDEN = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def as_annotations(outcome: CheckOutcome) -> str:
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
        plain.append(
            say(
                "GitHub marks only the first {most} errors; this log has them all.", most=MOST_SHOWN
            )
        )
    return "".join(lines + [defused(" ".join(spaced(text).split())) + "\n" for text in plain])


def command(level: str, message: str, title: str = "", place: Place | None = None) -> str:
    place = place or Place()
    if place.row and not place.line:
        message = say("{message} (row {row})", message=message, row=place.row)
    named = {"file": place.file, "line": place.line, "endLine": place.end_line, "title": title}
    properties = ",".join(
        f"{name}={spaced(str(value)).translate(_PROPERTY)}"
        for name, value in named.items()
        if value
    )
    head = f"{level} {properties}" if properties else level
    return f"::{head}::{spaced(message).translate(_DATA)}\n".replace("##[", "## [")


def as_junit(outcome: CheckOutcome) -> str:
    """A suite for each deck, and a case for each finding and each rule without one.

    It keeps to Jenkins' junit-10.xsd, in which a case has no file or line, and the root no skipped.
    """
    root = Element("testsuites", name="balance check")
    left = list(outcome.check.findings)
    for deck in outcome.check.decks:
        own = [found for found in left if _is_of(found, deck)]
        left = [found for found in left if not _is_of(found, deck)]
        root.append(_suite(outcome, own, deck))
    if left:
        root.append(_suite(outcome, left, None))
    _count(root)
    del root.attrib["skipped"]
    indent(root)
    text = _FORBIDDEN.sub("\ufffd", tostring(root, encoding="unicode"))
    # The same XML to a parser, and no command to a CI runner that sees it printed.
    text = text.replace("\r", "&#13;").replace("##", "#&#35;").replace("::", "&#58;&#58;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _is_of(found: GateFinding, deck: CheckedDeck) -> bool:
    return found.deck in deck.files and found.kind in (None, deck.kind)


def _suite(
    outcome: CheckOutcome, findings: Sequence[GateFinding], deck: CheckedDeck | None
) -> Element:
    whole = outcome.places.of(deck.path if deck else None)
    suite = Element("testsuite", name=f"{whole} ({deck.kind})" if deck else "project")
    if whole.file:
        suite.set("file", whole.file)
    seen = Counter[str]()

    def case(name: str, file: Path | None = None) -> Element:
        seen[name] += 1  # GitLab keeps one case of each class and name
        name = name if seen[name] == 1 else f"{name} ({seen[name]})"
        group = f"{deck.kind}.{(file or deck.path).stem}" if deck else "project"
        # Real times would make two runs differ.
        return SubElement(suite, "testcase", classname=f"balance.{group}", name=name, time="0")

    faults = [found for found in findings if found.status != "warning"]
    for found in faults:
        element = case(f"{found.rule}: {found.card}" if found.card else found.rule, found.deck)
        if outcome.check.fails(found):
            failure = SubElement(element, "failure", message=found.message, type=found.rule)
            # Some viewers show only the attribute, and some only the text.
            failure.text = _located(outcome, found)
        else:
            why = (
                say("Excused ({reason})", reason=found.reason)
                if found.status == "excused"
                else say("Known")
            )
            SubElement(element, "skipped", message=f"{why}: {_located(outcome, found)}")
    if deck:
        skipped, broken = dict(deck.skipped), {found.rule for found in faults}
        for rule in dict.fromkeys([*deck.rules, *skipped]):
            if rule in skipped:
                SubElement(case(rule), "skipped", message=skipped[rule])
            elif rule not in broken:
                case(rule)
    warnings = [_located(outcome, found) for found in findings if found.status == "warning"]
    if warnings := [*warnings, *(deck.warnings if deck else ())]:
        SubElement(suite, "system-out").text = "\n".join(
            say("Warning: {text}", text=text) for text in warnings
        )
    _count(suite)
    return suite


def _located(outcome: CheckOutcome, found: GateFinding) -> str:
    place = outcome.place(found)
    return f"{place}: {found.message}" if place.file else found.message


def _count(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in tags.items():
        element.set(name, str(len(list(element.iter(tag)))))
    element.set("time", "0")


def warnings_text(outcome: CheckOutcome, format: str, width: int) -> str:
    if not outcome.deck_warnings or format == "github":  # which has them as annotations
        return ""
    warnings = Findings(tuple(Finding("warning", text) for text in outcome.deck_warnings))
    return defused(as_text([warnings], width))


@contextmanager
def errors_for_a_log(format: str, annotate: Callable[[str], None], encoding: str) -> Iterator[None]:
    try:
        yield
    except BalanceError as error:
        if format == "github":
            annotate(command("error", str(error), say("balance check could not run")))
        with limited_to(encoding):  # a stand-in, too, might spell a command
            raise BalanceError(defused(printable(str(error)))) from None


def render(outcome: CheckOutcome, format: str, width: int = 80) -> str:
    match format:
        case "json":
            return as_json(document(outcome))
        case "junit":
            return as_junit(outcome)
        case "github":
            return as_annotations(outcome)
        case "csv":
            return defused(as_csv(findings_table(outcome, outcome.check.findings)))
        case "md":
            body = as_markdown(summary_blocks(outcome))
            return defused(f"## {outcome.verdict.removesuffix('.')}\n\n{body}")
        case "table":
            return defused(as_text(terminal_blocks(outcome), width))
    raise ValueError(f"no format {format}")
