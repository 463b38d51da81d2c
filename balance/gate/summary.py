"""A check in words: its verdict, and what a terminal and a pull request show of it."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from textwrap import shorten

from balance.gate.result import CHANGES, Check, CheckedDeck, Ruling
from balance.results.page import Block, Points, Prose
from balance.results.table import CODE, TEXT, Column, Table
from balance.text.language import N_, say
from balance.text.numbers import counted, whole

MOST_KNOWN = 10  # on a terminal, where they would push the news out of sight
# GitHub drops a job summary over 1 MiB, so a summary's tables and cells are cut.
MOST_ROWS = 50
LONGEST_CELL = 400


def terminal_blocks(check: Check) -> Iterator[Block]:
    """The verdict comes last, where a terminal or a log leaves the reader."""
    if check.update and (changes := check.update.changes):
        yield Points(say(CHANGES), tuple(change.message for change in changes))
    for title, rulings in reversed(_groups(check)):
        items = [f"{_said(each)} [{_tag(each)}]" for each in rulings]
        if title == say("Known") and (more := len(items) - MOST_KNOWN) > 0:
            items[MOST_KNOWN:] = [say("and {count} more, listed in the baseline", count=more)]
        yield Points(title, tuple(items))
    yield from map(Prose, [*_notes(check), verdict(check), *advice(check)])


def summary_blocks(check: Check) -> Iterator[Block]:
    """What follows the verdict in Markdown."""
    yield from map(Prose, advice(check))
    columns: list[Column[Ruling]] = [
        Column(say("Rule"), CODE, lambda each: each.rule),
        Column(say("Finding"), TEXT, lambda each: _cut(_said(each))),
        Column(say("Where"), TEXT, lambda each: str(each.place)),
    ]
    for title, rulings in _groups(check):
        yield Table("findings", title, columns, rulings[:MOST_ROWS], _rest(rulings))
    if check.update and (changes := check.update.changes):
        items = (f"{change.rule}: {_cut(change.message)}" for change in changes[:MOST_ROWS])
        yield Points(say(CHANGES), (*items, *_rest(changes)))
    yield from (Prose(_cut(note)) for note in _notes(check))


def verdict(check: Check) -> str:
    """One sentence that says whether the check passed, and counts its findings."""
    counts = (
        (check.known, counted(len(check.known), "known finding", "known findings")),
        (check.excused, counted(len(check.excused), "excused finding", "excused findings")),
        (check.warnings, counted(len(check.warnings), "warning", "warnings")),
    )
    others = ", ".join(text for some, text in counts if some)
    if check.passed:
        text = N_("Balance check passed, with {others}.") if others else N_("Balance check passed.")
    elif others:
        text = N_("Balance check failed: {failures} (besides {others}).")
    else:
        text = N_("Balance check failed: {failures}.")
    return say(text, failures=counted(len(check.findings), "finding", "findings"), others=others)


def advice(check: Check) -> list[str]:
    """What became of the baseline, or what to do about a failure."""
    if check.update and not check.update.written:
        text = N_("The baseline {path} was up to date.")
    elif check.update and check.update.created:
        text = N_("Wrote the baseline {path}.")
    elif check.update:
        text = N_("Updated the baseline {path}.")
    elif any(each.status == "new" and each.kind == "game" for each in check.findings):
        text = N_("If that is intended, run this check again with --update and commit {path}.")
    elif any(each.status == "new" for each in check.findings):
        text = N_("If that is intended, run balance check --update and commit {path}.")
    elif check.findings:
        text = N_("With --strict, known findings fail too: fix them, or excuse them.")
    else:
        return []
    return [say(text, path=check.baseline)]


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
        say("Not checked in {deck} ({rules}): {why}.", deck=name, rules=", ".join(names), why=why)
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


def _groups(check: Check) -> list[tuple[str, Sequence[Ruling]]]:
    accepted, fixed = (check.update.accepted, check.update.fixed) if check.update else ((), ())
    fresh = {(each.rule, each.card, each.kind, each.file) for each in accepted}
    groups: dict[str, Sequence[Ruling]] = {
        say("Failing"): check.findings,
        say("Warnings"): check.warnings,
        say("Now recorded as known"): accepted,
        say("Fixed"): fixed,
        say("Excused"): check.excused,
        say("Known"): [r for r in check.known if (r.rule, r.card, r.kind, r.file) not in fresh],
    }
    return [(title, rulings) for title, rulings in groups.items() if rulings]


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
