"""Whether a finding is new, known or excused, and which excuses have had their day."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from balance.decks.check_settings import Excuse
from balance.errors import did_you_mean
from balance.regression.record import DeckRecord, Known
from balance.regression.results import CheckedDeck, Finding

_ORDER = ("new", "known", "excused", "warning")


def with_status(finding: Finding, known: Collection[Known], excuses: Sequence[Excuse]) -> Finding:
    for excuse in excuses:
        if (excuse.rule, excuse.id) == (finding.rule, finding.card):
            return replace(finding, status="excused", reason=excuse.reason)
    if Known(finding.rule, finding.card) in known:
        return replace(finding, status="known")
    return finding


def worst_first(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: _ORDER.index(finding.status)))


def fixed(
    old: DeckRecord, new: DeckRecord, findings: Sequence[Finding], checked: Collection[str]
) -> Iterator[Finding]:
    """Known findings that are gone. A rule that was not checked proves nothing."""
    found = {Known(finding.rule, finding.card) for finding in findings}
    for each in old.known:
        if each.rule in checked and each not in found:
            name = (new if each.card in new.ids else old).label(each.card)
            message = (
                f"{name} no longer breaks {each.rule}. "
                "Run `balance check --update`, so that it cannot come back unnoticed."
            )
            yield Finding("fixed", message, each.card, status="warning")


def stale(
    excuses: Sequence[Excuse],
    findings: Sequence[Finding],
    decks: Sequence[CheckedDeck],
    whole: bool,
    records: Sequence[DeckRecord],
) -> Iterator[Finding]:
    """Unless the `whole` project was checked, an excuse may be for a deck that was left out."""
    used = {finding.key for finding in findings if finding.status == "excused"}
    for excuse in excuses:
        covered = [deck for deck in decks if excuse.rule in (*deck.rules, *dict(deck.skipped))]
        homes = [deck for deck in covered if excuse.id is None or excuse.id in deck.cards]
        skipped = any(excuse.rule in dict(deck.skipped) for deck in homes)
        if (excuse.rule, excuse.id) in used or skipped or not (whole or (homes and excuse.id)):
            continue
        if excuse.id is None or homes:
            home = records[decks.index(homes[0])] if homes else records[0]
            message = f"{home.label(excuse.id)} does not break {excuse.rule}. Delete its excuse."
        else:
            near = did_you_mean(excuse.id, [id for deck in covered for id in deck.cards])
            message = (
                f'An excuse from {excuse.rule} names "{excuse.id}", but no card under that rule '
                f"has this id; {near or 'delete the excuse.'}"
            )
        yield Finding("stale_excuse", message, excuse.id, status="warning")
