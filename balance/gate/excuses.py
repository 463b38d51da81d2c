"""Which findings the settings excuse, and which excuses are no longer needed."""

import json
from collections.abc import Iterator, Sequence

from balance.errors import did_you_mean
from balance.gate.drift import Change
from balance.gate.result import CheckedDeck, Ruling
from balance.gate.settings import DRIFT_RULES, Excuse
from balance.gate.snapshot import Known, Snapshot, digest
from balance.gate.subject import Measured, Subject
from balance.results.finding import Finding
from balance.text.phrase import phrase


def excuse_for(
    rule: str, card: str | None, excuses: Sequence[Excuse], change: str | None = None
) -> Excuse | None:
    """The excuse of a finding. One that names its `change` goes before one that names none."""
    own = (e for e in excuses if (e.rule, e.id) == (rule, card) and e.change in ("", change))
    return max(own, key=lambda each: each.change, default=None)


def change_mark(found: Finding, subject: Subject, old: Snapshot, new: Snapshot) -> str:
    """A short name for one drift, the same in every language and under every seed."""
    scheme = subject.scheme
    watched = [name for name, (rule, _) in scheme.watched.items() if rule == found.kind]

    def facts(deck: Snapshot) -> object:
        if found.kind == "rules_drift":
            return {key: deck.rules[key] for key in scheme.changed_rules(old, new)}
        if found.card is None:
            cards = {id: (c.inputs, _unsampled(deck, id)) for id, c in deck.cards.items()}
            return deck.rules, deck.bots, cards
        if not (card := deck.cards.get(found.card)):
            return None
        if watched:
            return [card.inputs.get(name) for name in watched]
        inputs = {name: each for name, each in card.inputs.items() if name not in scheme.watched}
        return inputs, _unsampled(deck, found.card), found.kind == "stale_odds" and card.text

    # A game of the user's own may also change in its code.
    code = "" if new.cards else subject.source.files[0].read_text("utf-8", "replace")
    return digest([json.dumps([facts(old), facts(new)], sort_keys=True), code]).lstrip("#")


def _unsampled(deck: Snapshot, id: str) -> dict[str, str]:
    figures = deck.cards[id].figures.items()
    return {name: f"{each.value:.6f}" for name, each in figures if not each.trials}


def unspent(excuses: Sequence[Excuse], baseline: Sequence[Snapshot]) -> list[Excuse]:
    """The excuses whose drift no update has recorded yet."""
    spent = {each for deck in baseline for each in deck.spent}
    return [each for each in excuses if _digest(each) not in spent]


def spent_by(
    changes: Sequence[Change], excuses: Sequence[Excuse], baseline: Sequence[Snapshot]
) -> tuple[str, ...]:
    """What an update with these changes stores as `spent`. A deleted excuse is forgotten."""
    drifted, left = {(each.rule, each.card) for each in changes}, unspent(excuses, baseline)
    spent = (e for e in excuses if e not in left or (not e.change and (e.rule, e.id) in drifted))
    return tuple(sorted({*map(_digest, spent)}))


def _digest(excuse: Excuse) -> str:
    return digest([excuse.rule, excuse.id or "", excuse.reason, excuse.change])


def open_excuses(rulings: Sequence[Ruling]) -> Iterator[Finding]:
    """For each drift whose excuse names no change, and so would cover a further edit too."""
    loose = (r for r in rulings if r.change and r.excuse and not r.excuse.change)
    for rule, card, change in dict.fromkeys((r.rule, r.card, r.change) for r in loose):
        message = phrase(
            "The {rule} excuse for {card} names no change, so it lets every change pass until "
            "the next update.",
            rule=rule,
            card=card or phrase("the deck"),
        )
        remedy = phrase(
            'Add change = "{mark}" to it, so that it covers only this one.', mark=change
        )
        yield Finding("open_excuse", "warning", message, remedy=remedy, card=card)


def stale_excuses(
    excuses: Sequence[Excuse],
    rulings: Sequence[Ruling],
    decks: Sequence[tuple[CheckedDeck, Measured]],
    complete: bool,
) -> Iterator[Finding]:
    """Unless the check was `complete`, an excuse may be for a deck that was left out."""
    used = {each.excuse for each in rulings}
    unjudged = {known for _, measured in decks for known in measured.unjudged}
    for excuse in excuses:
        id, rule = excuse.id, excuse.rule
        held = [each.snapshot for deck, each in decks if rule in deck.rules]
        spared = [each.snapshot for deck, each in decks if rule in (s.rule for s in deck.skipped)]
        homes = [each for each in held if id is None or id in each.cards]
        if excuse in used or Known(rule, id) in unjudged:
            continue
        if any(id is None or id in each.cards for each in spared):
            continue
        if not (complete or (homes and id)):
            continue
        remedy = phrase("Delete its excuse.")
        if id is None or homes:
            card = (homes[0] if homes else decks[0][1].snapshot).label(id)
            message = phrase("{card} does not break {rule}.", card=card, rule=rule)
            if rule in DRIFT_RULES and any((r.rule, r.card) == (rule, id) for r in rulings):
                message = phrase(
                    "{card} has changed in another way than its {rule} excuse allows.",
                    card=card,
                    rule=rule,
                )
            elif rule in DRIFT_RULES:
                message = phrase(
                    "{card} now matches the baseline, so it needs no {rule} excuse.",
                    card=card,
                    rule=rule,
                )
        else:
            near = did_you_mean(id, [card for each in (*held, *spared) for card in each.cards])
            message = phrase(
                'An excuse for {rule} names "{id}", but no card under that rule has this id.',
                rule=rule,
                id=id,
            )
            remedy = phrase("Correct the id; {fix}", fix=near) if near else remedy
        yield Finding("stale_excuse", "warning", message, remedy=remedy, card=id)
