"""A check in words: its verdict, and what a terminal and a pull request show of it."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from textwrap import shorten

from balance.gate.result import CHANGES, Check, CheckedDeck, Group, Ruling
from balance.results.finding import Finding
from balance.results.page import Block, Points, Prose
from balance.results.table import CODE, TEXT, Column, Table
from balance.text.language import N_, say
from balance.text.numbers import counted, listed, whole

GROUPS: dict[Group, str] = {"broken": N_("Broken"), "changed": N_("Changed")}
# GitHub drops a job summary over 1 MiB, so a summary's tables and cells are cut.
MOST_ROWS = 50
LONGEST_CELL = 400


def screen_blocks(check: Check, most: int) -> Iterator[Block]:
    """The verdict, and what is news, with so many items of each list at the `most`."""

    def cut(title: str, items: Sequence[str]) -> Iterator[Block]:
        more = [say("and {count} more", count=whole(len(items) - most))] * (len(items) > most)
        if items:
            yield Points(title, (*items[:most], *more))

    def briefs(rulings: Sequence[Ruling]) -> list[str]:
        return [f"{each.finding.brief} [{_tag(each)}]" for each in rulings]

    yield Prose(" ".join([verdict(check), *saved(check)]))
    for group, title in GROUPS.items():
        yield from cut(f"{say(title)}. {advice(check, group)}", briefs(check.failing(group)))
    yield from cut(say("Warnings"), briefs(check.warnings) + [w.brief for w in doubts(check)])
    if check.update:
        yield from cut(say("Now recorded as known"), briefs(_accepted(check)))
        yield from cut(say(CHANGES), [change.message for change in check.update.changes])
    yield Prose(" ".join([*_notes(check), say("Add --all for the rest.")]))


def terminal_blocks(check: Check) -> Iterator[Block]:
    """All of it. The verdict comes last, where a long output leaves the reader."""
    if check.update and (changes := check.update.changes):
        yield Points(say(CHANGES), tuple(change.message for change in changes))
    for title, rulings, what_to_do in reversed(_groups(check)):
        items = tuple(f"{_said(each)} [{_tag(each)}]" for each in rulings)
        yield Points(f"{title}. {what_to_do}" if what_to_do else title, items)
    yield from map(Prose, [*_notes(check), verdict(check), *saved(check)])


def summary_blocks(check: Check) -> Iterator[Block]:
    """What follows the verdict in Markdown."""
    yield from map(Prose, saved(check))
    columns: list[Column[Ruling]] = [
        Column(say("Rule"), CODE, lambda each: each.rule),
        Column(say("Finding"), TEXT, lambda each: _cut(_said(each))),
        Column(say("Where"), TEXT, lambda each: str(each.place)),
    ]
    for title, rulings, what_to_do in _groups(check):
        notes = [*_rest(rulings), *filter(None, [what_to_do])]
        yield Table("findings", title, columns, rulings[:MOST_ROWS], notes)
    if check.update and (changes := check.update.changes):
        items = (f"{change.rule}: {_cut(change.message)}" for change in changes[:MOST_ROWS])
        yield Points(say(CHANGES), (*items, *_rest(changes)))
    yield from (Prose(_cut(note)) for note in _notes(check))


def verdict(check: Check) -> str:
    """One sentence that says whether the check passed, and counts its findings."""
    broken, changed = (len(check.failing(group)) for group in GROUPS)
    failures = [counted(broken, "design fault", "design faults")] * bool(broken)
    failures += [counted(changed, "change", "changes")] * bool(changed)
    warnings = [*check.warnings, *doubts(check)]
    counts = (
        (check.known, counted(len(check.known), "known finding", "known findings")),
        (check.excused, counted(len(check.excused), "excused finding", "excused findings")),
        (warnings, counted(len(warnings), "warning", "warnings")),
    )
    others = ", ".join(text for some, text in counts if some)
    if check.passed:
        text = N_("Balance check passed, with {others}.") if others else N_("Balance check passed.")
    elif others:
        text = N_("Balance check failed: {failures}. It also has {others}.")
    else:
        text = N_("Balance check failed: {failures}.")
    return say(text, failures=listed(failures), others=others)


def advice(check: Check, group: Group) -> str:
    """What to do about the failures of one group."""
    if group == "changed":
        text = N_("If that is intended, run this check again with --update and commit {path}.")
    elif all(each.finding.level == "alarm" for each in check.failing(group)):
        text = N_("No update can record this as known.")
    elif check.strict:
        text = N_("With --strict, known findings fail too: fix them, or excuse them.")
    else:
        text = N_("Fix each fault, excuse it, or record it as known with --update --accept.")
    return say(text, path=check.baseline)


def saved(check: Check) -> list[str]:
    """What became of the baseline, if this was an update."""
    if not check.update:
        return []
    if not check.update.written:
        text = N_("The baseline {path} was up to date.")
    elif check.update.created:
        text = N_("Wrote the baseline {path}.")
    else:
        text = N_("Updated the baseline {path}.")
    return [say(text, path=check.baseline)]


def doubts(check: Check) -> list[Finding]:
    """The warnings from reading the decks."""
    return [each for deck in check.decks for each in deck.warnings]


def notices(check: Check) -> list[str]:
    """What the decks' figures assume."""
    return [str(notice) for deck in check.decks for notice in deck.notices]


def unchecked(check: Check) -> list[str]:
    """A sentence for each reason that kept rules from being checked."""
    rules: dict[tuple[str, str], list[str]] = {}
    for deck in check.decks:
        name = PurePath(deck.file).name
        for each in deck.skipped:
            rules.setdefault((name, each.reason.rstrip(".")), []).append(each.rule)
    return [
        say(
            "Not checked in {deck}: {rules}. The reason: {why}.",
            deck=name,
            rules=", ".join(names),
            why=why,
        )
        for (name, why), names in rules.items()
    ]


def _notes(check: Check) -> list[str]:
    games = say("no whole games")
    if check.games:
        games = say("{games} games, {bots} bots", games=whole(check.games), bots=check.bots)
    basis = say(
        "Checked {decks}: {players} players, {games}, seed {seed}.",
        decks=", ".join(_described(deck, check) for deck in check.decks),
        players=check.players,
        games=games,
        seed=check.seed,
    )
    uncompared = check.update.notes if check.update else ()
    return [*uncompared, *unchecked(check), *notices(check), basis]


def _described(deck: CheckedDeck, check: Check) -> str:
    name = " + ".join(PurePath(file).name for file in deck.files)
    if deck.cards:
        size = counted(deck.cards, "card", "cards")
        if rows := len(deck.skipped_rows):
            size = say("{cards}, {rows} skipped", cards=size, rows=counted(rows, "row", "rows"))
        return f"{name} ({size})"
    if (deck.players, deck.bots) == (check.players, check.bots):
        return name
    return f"{name} ({say('{players} {bots} bots', players=deck.players, bots=deck.bots)})"


def _accepted(check: Check) -> list[Ruling]:
    """Under `strict` they fail, and are listed as that."""
    return [each for each in check.update.accepted if not each.fails] if check.update else []


def _groups(check: Check) -> list[tuple[str, Sequence[Ruling], str]]:
    """The title, rulings and advice of each list that is not empty."""
    fresh = {(each.rule, each.card, each.kind, each.file) for each in _accepted(check)}
    passing: dict[str, Sequence[Ruling]] = {
        say("Warnings"): check.warnings,
        say("Now recorded as known"): _accepted(check),
        say("Fixed"): check.update.fixed if check.update else (),
        say("Excused"): check.excused,
        say("Known"): [r for r in check.known if (r.rule, r.card, r.kind, r.file) not in fresh],
    }
    groups: list[tuple[str, Sequence[Ruling], str]] = [
        *((say(title), check.failing(each), advice(check, each)) for each, title in GROUPS.items()),
        *((title, rulings, "") for title, rulings in passing.items()),
    ]
    return [each for each in groups if each[1]]


def _said(ruling: Ruling) -> str:
    if ruling.reason:
        return say("{message} (excused: {reason})", message=ruling.message, reason=ruling.reason)
    return ruling.message


def _tag(ruling: Ruling) -> str:
    return "; ".join(filter(None, [ruling.rule, str(ruling.place)]))


def _cut(text: str) -> str:
    return shorten(text, LONGEST_CELL, placeholder=" …")


def _rest(items: Sequence[object]) -> list[str]:
    more = len(items) - MOST_ROWS
    if more <= 0:
        return []
    return [say("And {count} more; --format json lists them all.", count=whole(more))]
