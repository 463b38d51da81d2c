"""JUnit XML: a suite for each deck, and a case for each finding and each rule without one.

It keeps to Jenkins' junit-10.xsd, in which a case has no file or line, and the root no skipped.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from balance.regression.results import CheckedDeck, Finding
from balance.reporting.gate.outcome import Outcome

# XML 1.0 cannot hold these at all, not even as character references.
_FORBIDDEN = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def as_junit(outcome: Outcome) -> str:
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


def _is_of(found: Finding, deck: CheckedDeck) -> bool:
    return found.deck in deck.files and found.kind in (None, deck.kind)


def _suite(outcome: Outcome, findings: Sequence[Finding], deck: CheckedDeck | None) -> Element:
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
            why = f"Excused ({found.reason})" if found.status == "excused" else "Known"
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
        SubElement(suite, "system-out").text = "\n".join(f"Warning: {text}" for text in warnings)
    _count(suite)
    return suite


def _located(outcome: Outcome, found: Finding) -> str:
    place = outcome.place(found)
    return f"{place}: {found.message}" if place.file else found.message


def _count(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in tags.items():
        element.set(name, str(len(list(element.iter(tag)))))
    element.set("time", "0")
