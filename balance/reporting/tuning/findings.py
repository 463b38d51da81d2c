"""Why tuning changed what it did, and what it had to leave."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from balance.decks.deck import TaskDeck
from balance.reporting import estimates
from balance.reporting.numbers import counted, listed
from balance.reporting.page import Finding
from balance.reporting.tuning.reasons import edit_words, needs_rewriting, reason, rewriting
from balance.zocken.tuning.nearby import in_doubt
from balance.zocken.tuning.proposal import Brief, Proposal


def tuning_findings(
    proposal: Proposal,
    brief: Brief,
    names: Mapping[str, str],
    out: Path | None,
    others: Sequence[TaskDeck],
) -> tuple[Finding, ...]:
    """`others` are the files that are shuffled in, but not tuned."""
    changed = counted(len(proposal.changed), "card") if proposal.changed else "no card"
    done = f"{f'Wrote {out}' if out else 'Done'}, with {changed} changed."
    if others:
        left = listed([each.name for each in others])
        done += f" It holds no card of {left}, which stays as it is; --only tunes another file."
    in_order = not proposal.after.conflicts and all(
        each.card.chips is not None for each in proposal.after.cards
    )
    return (
        *_changes(proposal, names),
        *_left_over(proposal, brief, names, others),
        *_games(proposal, brief, names),
        Finding("fine", done, "Its rewards are in order.") if in_order else Finding("note", done),
    )


def _changes(proposal: Proposal, names: Mapping[str, str]) -> Iterator[Finding]:
    for at in proposal.changed:
        card, rewrite = proposal.before.cards[at].card, needs_rewriting(proposal, at)
        yield Finding(
            "fix" if rewrite else "note",
            f"{names[card.id]}: {edit_words(proposal, at)}.",
            reason(proposal, at, names) + f" {rewriting(proposal, at)}" * rewrite,
            card.id,
        )


def _left_over(
    proposal: Proposal, brief: Brief, names: Mapping[str, str], others: Sequence[TaskDeck]
) -> Iterator[Finding]:
    found, cards = proposal.repair, [each.card for each in proposal.after.cards]
    elsewhere = {id: f"Tune with --only {part.path}" for part in others for id in part.rows}
    if found.clashing:
        clashing = listed([names[id] for id in found.clashing])
        fix = next((elsewhere[id] for id in found.clashing if id in elsewhere), None)
        yield Finding(
            "warning",
            f"The {'untuned' if fix else 'locked'} cards {clashing} "
            "are out of order among themselves, which no other change can mend.",
            "The rest are put in order without them. "
            + (f"{fix}." if fix else "Unlock one of each pair, or change its chips."),
        )
    if proposal.lock_cost:
        disputed = {id for pair in proposal.before.conflicts for id in pair} - {*found.clashing}
        kept = "fixed" if others else "locked"
        locks = [names[card.id] for card in cards if card.locked and card.id in disputed]
        yield Finding(
            "warning",
            f"Keeping {listed(locks) or 'the locked cards'} {kept} takes "
            f"{counted(proposal.lock_cost, 'more change')} of chips.",
            f"Other cards must move to fit a {kept} card's reward.",
        )
    if found.waiting:
        yield Finding(
            "warning",
            f"The limit of {counted(brief.limit or 0, 'change')} leaves the chips of "
            f"{listed([names[id] for id in found.waiting])} still to be set.",
            f"Allow {len(found.waiting)} more to finish the job.",
        )
    if pairs := proposal.after.conflicts:
        harder, easier = pairs[0]
        yield Finding(
            "warning",
            f"The harder card still pays less in {counted(len(pairs), 'pair')} of cards.",
            f"For one, {names[harder]} pays less than {names[easier]}.",
        )
    for card in cards:
        if card.id in elsewhere and card.chips is None:
            message = f"{names[card.id]} stays without chips."
            yield Finding("warning", message, f"{elsewhere[card.id]} to price it.", card.id)
        elif card.locked and card.chips is None:
            message = f"{names[card.id]} is locked, so it stays without chips."
            yield Finding("warning", message, "Unlock it, or price it yourself.", card.id)


def _games(proposal: Proposal, brief: Brief, names: Mapping[str, str]) -> Iterator[Finding]:
    old, new = proposal.before, proposal.after
    if not proposal.dealable and brief.games:
        yield Finding(
            "warning" if brief.vary else "note",
            f"The deck is too small to deal to {brief.players} players, so no games were played "
            "and only its chips are tuned.",
            f"Whole games need {brief.players * brief.rules.hand_size(brief.players)} cards.",
        )
    if not (old.outcome and new.outcome):
        return
    if (share := new.outcome.unfinished).value:
        yield Finding(
            "warning",
            f"{estimates.share(share)} of the new deck's games reached the "
            "round limit without a winner.",
        )
    if not brief.vary:
        if any(each.card.task and not each.card.locked for each in old.cards):
            yield Finding("note", "To even out the cards' effects too, add --vary dice,rolls.")
        return
    if doubted := [names[c.card.id] for c in old.cards if not c.card.locked and in_doubt(c)]:
        yield Finding(
            "note",
            f"The dice and rolls of {listed(doubted)} are left alone.",
            "A goal that draws a warning may be a slip: mend it, and tune again.",
        )
    before, after = old.outcome.effect_spread, new.outcome.effect_spread
    if all(a.card.task == b.card.task for a, b in zip(old.cards, new.cards, strict=True)):
        yield Finding(
            "note",
            "No allowed change of dice or rolls was found to even out the effects.",
            "More games, fewer locks or a higher limit may find one.",
        )
    elif not (before and after and after.high < before.low):
        message = "Fresh games do not confirm that the effects are more even."
        yield Finding("warning", message, "Tune again with more games before you use this deck.")
