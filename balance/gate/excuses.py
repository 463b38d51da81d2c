"""Which findings the settings excuse, and which excuses are no longer needed."""

from collections.abc import Iterator, Sequence

from balance.errors import did_you_mean
from balance.gate.result import CheckedDeck, Ruling
from balance.gate.settings import Excuse
from balance.gate.snapshot import Known
from balance.gate.subject import Measured
from balance.results.finding import Finding
from balance.text.phrase import phrase


def reason_for(found: Finding, excuses: Sequence[Excuse]) -> str | None:
    """The reason of the finding's excuse, if it has one."""
    own = (each for each in excuses if (each.rule, each.id) == (found.kind, found.card))
    return next((each.reason for each in own), None)


def stale_excuses(
    excuses: Sequence[Excuse],
    rulings: Sequence[Ruling],
    decks: Sequence[tuple[CheckedDeck, Measured]],
    complete: bool,
) -> Iterator[Finding]:
    """Unless the check was `complete`, an excuse may be for a deck that was left out."""
    used = {Known(each.rule, each.card) for each in rulings if each.status == "excused"}
    used = used.union(*(measured.unjudged for _, measured in decks))
    for excuse in excuses:
        id, rule = excuse.id, excuse.rule
        held = [each.snapshot for deck, each in decks if rule in deck.rules]
        spared = [each.snapshot for deck, each in decks if rule in (s.rule for s in deck.skipped)]
        homes = [each for each in held if id is None or id in each.cards]
        if Known(rule, id) in used or any(id is None or id in each.cards for each in spared):
            continue
        if not (complete or (homes and id)):
            continue
        if id is None or homes:
            card = (homes[0] if homes else decks[0][1].snapshot).label(id)
            message = phrase(
                "{card} does not break {rule}. Delete its excuse.", card=card, rule=rule
            )
        else:
            near = did_you_mean(id, [card for each in (*held, *spared) for card in each.cards])
            message = phrase(
                'An excuse from {rule} names "{id}", but no card under that rule has this '
                "id; {fix}",
                rule=rule,
                id=id,
                fix=near or phrase("delete the excuse."),
            )
        yield Finding("stale_excuse", "warning", message, card=id)
