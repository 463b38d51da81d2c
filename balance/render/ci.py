"""A check or a diff in every format. No format lets a card's text through as a command."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from balance.errors import BalanceError
from balance.gate import summary
from balance.gate.result import CHANGES, Check, CheckedDeck, Diff, Group, Ruling
from balance.gate.source import Place
from balance.render.terminal import SCREEN_LINES, as_text
from balance.render.text import as_csv, as_json, as_markdown
from balance.results.page import Block, Findings, Points, Prose
from balance.text.charset import limited_to, printable
from balance.text.language import say

MOST_SHOWN = 10  # errors a step; GitHub leaves the rest in the log
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})
# XML 1.0 cannot hold these at all, not even as character references.
_FORBIDDEN = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]")
# A runner obeys "::" at the start of a line, and the older "##[" anywhere in one.
_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(##)(?=\[|vso\[)", re.MULTILINE)


def render(found: Check | Diff, format: str, width: int = 80) -> str:
    """The result in one of the formats. Only JSON and XML keep a card's text just as it is.

    "screen" is as much of a check's "table" as fits on one.
    """
    match format, found:
        case "json", _:
            return as_json(found)
        case "csv", _:
            return defused(as_csv(found.table()))
        case "junit", Check() as check:
            return as_junit(check)
        case "github", Check() as check:
            return as_annotations(check)
        case "md", Check() as check:
            body = as_markdown(summary.summary_blocks(check))
            return defused(f"## {summary.verdict(check).removesuffix('.')}\n\n{body}")
        case "screen", Check() as check:
            return defused(_screen(check, width))
        case "table", Check() as check:
            return defused(as_text(summary.terminal_blocks(check), width))
        case "md", Diff() as diff:
            return defused(as_markdown([_changes(diff, diff.table()), *map(Prose, diff.notes)]))
        case "table", Diff() as diff:  # a list, since causes are too long for columns
            listing = Points(say(CHANGES), tuple(each.message for each in diff.changes))
            return defused(as_text([_changes(diff, listing)], width))
    raise ValueError(f"no format {format}")


def _screen(check: Check, width: int) -> str:
    # Two lines are left for the notice that a game is being compiled.
    for most in range(SCREEN_LINES, -1, -1):
        text = as_text(summary.screen_blocks(check, most), width)
        if text.count("\n") <= SCREEN_LINES - 2:
            break
    return text


def _changes(diff: Diff, shown: Block) -> Block:
    return shown if diff.changes else Prose(say("No change in the balance."))


def warnings_text(found: Check | Diff, format: str, width: int) -> str:
    """For stderr: the warnings and notices that `render` leaves out of this format."""
    if isinstance(found, Diff):
        warnings, notices = [each.finding for each in found.warnings], [*found.notes]
    elif format in ("github", "screen"):
        return ""
    else:
        warnings = summary.doubts(found)
        notices = summary.notices(found) if format in ("json", "csv") else []
    if not (warnings or notices):
        return ""
    return defused(as_text([Findings(tuple(warnings)), *map(Prose, notices)], width))


def defused(text: str) -> str:
    """Text for a CI log, with a space in whatever would read as a command."""
    return _COMMAND.sub(r"\g<0> ", _spaced(text))


def _spaced(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def as_annotations(check: Check) -> str:
    """GitHub's workflow commands. Known and excused findings would mark every pull request."""
    lines = [
        command(level, each.message, _title(each), each.place)
        for level, group in (("error", check.findings), ("warning", check.warnings))
        for each in group
    ]
    lines += [command("notice", n) for n in (*summary.unchecked(check), *summary.notices(check))]
    lines += [command("warning", each.text) for each in summary.doubts(check)]
    plain = [summary.verdict(check), *summary.saved(check)]
    plain += [_advice(check, group) for group in summary.GROUPS if check.failing(group)]
    if check.update:
        plain += [change.message for change in check.update.changes]
    if len(check.findings) > MOST_SHOWN:
        plain.append(
            say(
                "GitHub marks only the first {most} errors; this log has them all.", most=MOST_SHOWN
            )
        )
    return "".join(lines + [defused(" ".join(_spaced(text).split())) + "\n" for text in plain])


def _title(found: Ruling) -> str:
    group = f" ({say(summary.GROUPS[found.group])})" if found.group else ""
    return f"balance: {found.rule}{group}"


def _advice(check: Check, group: Group) -> str:
    return f"{say(summary.GROUPS[group])}. {summary.advice(check, group)}"


def command(level: str, message: str, title: str = "", place: Place | None = None) -> str:
    """One of GitHub's workflow commands, as a line."""
    place = place or Place()
    if place.row and not place.line:
        message = say("{message} (row {row})", message=message, row=place.row)
    named = {"file": place.file, "line": place.line, "endLine": place.end_line, "title": title}
    properties = ",".join(
        f"{name}={_spaced(str(value)).translate(_PROPERTY)}"
        for name, value in named.items()
        if value
    )
    head = f"{level} {properties}" if properties else level
    return f"::{head}::{_spaced(message).translate(_DATA)}\n".replace("##[", "## [")


def as_junit(check: Check) -> str:
    """A suite for each deck, and a case for each finding and each rule without one.

    It keeps to Jenkins' junit-10.xsd, in which a case has no file or line, and the root no skipped.
    """
    root = Element("testsuites", name="balance check")
    left = list(check.table().rows)
    for deck in check.decks:
        own = [found for found in left if _is_of(found, deck)]
        left = [found for found in left if not _is_of(found, deck)]
        root.append(_suite(check, own, deck))
    if left:
        root.append(_suite(check, left, None))
    _count(root)
    del root.attrib["skipped"]
    indent(root)
    text = _FORBIDDEN.sub("\ufffd", tostring(root, encoding="unicode"))
    # The same XML to a parser, and no command to a CI runner that sees it printed.
    text = text.replace("\r", "&#13;").replace("##", "#&#35;").replace("::", "&#58;&#58;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _is_of(found: Ruling, deck: CheckedDeck) -> bool:
    return found.file in deck.files and found.kind in (None, deck.kind)


def _suite(check: Check, findings: Sequence[Ruling], deck: CheckedDeck | None) -> Element:
    suite = Element("testsuite", name=f"{deck.file} ({deck.kind})" if deck else "project")
    if deck:
        suite.set("file", deck.file)
    seen = Counter[str]()

    def case(name: str, file: str | None = None) -> Element:
        seen[name] += 1  # GitLab keeps one case of each class and name
        name = name if seen[name] == 1 else f"{name} ({seen[name]})"
        group = f"{deck.kind}.{PurePath(file or deck.file).stem}" if deck else "project"
        # Real times would make two runs differ.
        return SubElement(suite, "testcase", classname=f"balance.{group}", name=name, time="0")

    faults = [found for found in findings if found.status != "warning"]
    for found in faults:
        element = case(f"{found.rule}: {found.card}" if found.card else found.rule, found.file)
        if found.fails and found.group:
            failure = SubElement(element, "failure", message=found.message, type=found.rule)
            # Some viewers show only the attribute, and some only the text.
            failure.text = f"{_located(found)}\n{_advice(check, found.group)}"
        else:
            why = (
                say("Excused ({reason})", reason=found.reason)
                if found.status == "excused"
                else say("Known")
            )
            SubElement(element, "skipped", message=f"{why}: {_located(found)}")
    if deck:
        skipped = {each.rule: each.reason for each in deck.skipped}
        broken = {found.rule for found in faults}
        for rule in dict.fromkeys([*deck.rules, *skipped]):
            if rule in skipped:
                SubElement(case(rule), "skipped", message=skipped[rule])
            elif rule not in broken:
                case(rule)
    warnings = [_located(found) for found in findings if found.status == "warning"]
    warnings += [each.text for each in deck.warnings] if deck else []
    lines = [say("Warning: {text}", text=text) for text in warnings]
    if lines := [*lines, *map(str, deck.notices if deck else ())]:
        SubElement(suite, "system-out").text = "\n".join(lines)
    _count(suite)
    return suite


def _located(found: Ruling) -> str:
    return f"{found.place}: {found.message}" if found.file else found.message


def _count(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in tags.items():
        element.set(name, str(len(list(element.iter(tag)))))
    element.set("time", "0")


@contextmanager
def errors_for_a_log(format: str, annotate: Callable[[str], None], encoding: str) -> Iterator[None]:
    """Defuses the message of any bad input, and for GitHub passes it to `annotate` too."""
    try:
        yield
    except BalanceError as error:
        if format == "github":
            annotate(command("error", str(error), say("balance check could not run")))
        with limited_to(encoding):  # a stand-in, too, might spell a command
            raise BalanceError(defused(printable(str(error)))) from None
