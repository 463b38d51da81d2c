"""The findings of `tune`: each change, what had to be left, and what the games showed."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.rewards.findings import flat_findings
from balance.games.zocken.simulate.verdicts import HardCardVerdict, judge_hard_cards
from balance.games.zocken.tune.effects import odds_of
from balance.games.zocken.tune.proposal import JUDGE, Brief, Proposal, Version
from balance.games.zocken.tune.reasons import change_text, reason, rewriting
from balance.games.zocken.tune.result import spread_text
from balance.results.finding import Finding, Level
from balance.sim.play import bot_names
from balance.sim.wording import points, share
from balance.text.language import N_
from balance.text.numbers import counted, listed
from balance.text.phrase import Text, joined, later, phrase


def tuning_findings(
    proposal: Proposal,
    brief: Brief,
    names: Mapping[str, str],
    out: Path | None,
    others: Sequence[TaskDeck],
) -> tuple[Finding, ...]:
    """All of them, ending with what was written. `others` are shuffled in, but not tuned."""
    changed = (
        later(counted, len(proposal.changed), "card", "cards")
        if proposal.changed
        else phrase("no card")
    )
    if out:
        done = phrase("Wrote {path}, with {cards} changed.", path=out, cards=changed)
    else:
        done = phrase("Done, with {cards} changed.", cards=changed)
    if others:
        only = phrase(
            "It holds no card of {decks}, which stays as it is; --only tunes another file.",
            decks=later(listed, [each.name for each in others]),
        )
        done = joined(done, only)
    after = proposal.after
    unproven = proposal.varied and (proposal.fails_the_judge or not proposal.more_even)
    uneven = tuple(_hard_cards(after, brief)) if brief.vary else ()
    return (
        *_changes(proposal, names),
        *flat_findings(after.flat, {each.card.id: each for each in after.cards}, names),
        *_locks(proposal, names, others),
        *_left_over(proposal, brief, names, others),
        *_games(proposal, brief, names),
        *uneven,
        Finding("tuned", "fine", done, detail=phrase("Its rewards are in order."))
        if proposal.in_order and not (after.flat or unproven or uneven)
        else Finding("tuned", "note", done),
    )


def _hard_cards(deck: Version, brief: Brief) -> Iterator[Finding]:
    """The verdict that `simulate` would give, unless the games show that all is well."""
    odds = odds_of(deck.cards).tolist()
    open_: list[tuple[Text, HardCardVerdict]] = [
        (bots, verdict)
        for bots, played in ((_bots(brief), deck.outcome), (JUDGE, deck.judged))
        if played and (verdict := judge_hard_cards(odds, played))
        if verdict.makes_up not in ("about", "nearly")
    ]
    if not open_:
        return
    bots, verdict = min(open_, key=lambda each: each[1].makes_up == "unclear")
    message = {
        "too_little": N_("In the new deck, a hard card's reward does not make up for it."),
        "too_much": N_("In the new deck, a hard card's reward more than makes up for it."),
        "unclear": N_("These games cannot tell whether a hard card's reward now makes up for it."),
    }[verdict.makes_up]
    detail = phrase(
        "With {bots} bots, a hard card has an effect of {hard} points and an easy one {easy}. "
        "`balance simulate` on the new deck says more.",
        bots=bots,
        hard=later(points, verdict.hard_effect),
        easy=later(points, verdict.easy_effect),
    )
    level: Level = "note" if verdict.makes_up == "unclear" else "warning"
    yield Finding("hard_cards", level, phrase(message), detail=detail)


def _bots(brief: Brief) -> Text:
    return later(listed, list(dict.fromkeys(bot_names(brief.bots) or ["simple"])))


def _changes(proposal: Proposal, names: Mapping[str, str]) -> Iterator[Finding]:
    for at in proposal.changed:
        (old, new), rewrite = proposal.cards(at), proposal.needs_rewriting(at)
        yield Finding(
            "changed",
            "fix" if rewrite else "note",
            later("{}: {}.".format, names[old.id], later(change_text, old, new)),
            detail=reason(proposal, at, names),
            remedy=later(rewriting, new) if rewrite else "",
            card=old.id,
        )


def _locks(
    proposal: Proposal, names: Mapping[str, str], others: Sequence[TaskDeck]
) -> Iterator[Finding]:
    """What the locked cards, and those of the other files, stood in the way of."""
    found = proposal.repair
    elsewhere = {id: part.path for part in others for id in part.rows}
    if found.clashing:
        clashing = later(listed, [names[id] for id in found.clashing])
        if path := next((elsewhere[id] for id in found.clashing if id in elsewhere), None):
            message = phrase(
                "The untuned cards {cards} are out of order among themselves, which no "
                "other change can mend.",
                cards=clashing,
            )
            fix = phrase("Tune with --only {path}.", path=path)
        else:
            message = phrase(
                "The locked cards {cards} are out of order among themselves, which no other "
                "change can mend.",
                cards=clashing,
            )
            fix = phrase("Unlock one of each pair, or change its chips.")
        rest = phrase("The rest are put in order without them.")
        yield Finding("locks_clash", "warning", message, detail=rest, remedy=fix)
    if proposal.lock_cost:
        costly = [names[id] for id in proposal.costly_locks]
        locks = later(listed, costly) if costly else phrase("the locked cards")
        more = later(counted, proposal.lock_cost, "more change", "more changes")
        if others:
            message = phrase(
                "Keeping {cards} fixed takes {changes} of chips.", cards=locks, changes=more
            )
            why = phrase("Other cards must move to fit a fixed card's reward.")
        else:
            message = phrase(
                "Keeping {cards} locked takes {changes} of chips.", cards=locks, changes=more
            )
            why = phrase("Other cards must move to fit a locked card's reward.")
        yield Finding("lock_cost", "warning", message, detail=why)


def _left_over(
    proposal: Proposal, brief: Brief, names: Mapping[str, str], others: Sequence[TaskDeck]
) -> Iterator[Finding]:
    """The cards that are still out of order or without chips."""
    found, cards = proposal.repair, [each.card for each in proposal.after.cards]
    elsewhere = {id: part.path for part in others for id in part.rows}
    if found.waiting:
        yield Finding(
            "change_limit",
            "warning",
            phrase(
                "The limit of {changes} leaves the chips of {cards} still to be set.",
                changes=later(counted, brief.limit or 0, "change", "changes"),
                cards=later(listed, [names[id] for id in found.waiting]),
            ),
            remedy=phrase("Allow {count} more to finish the job.", count=len(found.waiting)),
        )
    if pairs := proposal.after.conflicts:
        harder, easier = (names[id] for id in pairs[0])
        yield Finding(
            "conflicts_left",
            "warning",
            phrase(
                "The harder card still pays less in {pairs} of cards.",
                pairs=later(counted, len(pairs), "pair", "pairs"),
            ),
            detail=phrase(
                "For one, {harder} pays less than {easier}.", harder=harder, easier=easier
            ),
        )
    for card in cards:
        if card.is_score:
            if card.id in proposal.repair.misfits:
                message = phrase("{card} pays its score, so tuning leaves it.", card=names[card.id])
                fix = phrase("Change its goal; `balance rewards` says what would fit.")
                yield Finding("score_misfit", "warning", message, remedy=fix, card=card.id)
        elif card.id in elsewhere and card.chips is None:
            message = phrase("{card} stays without chips.", card=names[card.id])
            fix = phrase("Tune with --only {path} to price it.", path=elsewhere[card.id])
            yield Finding("unpriced", "warning", message, remedy=fix, card=card.id)
        elif card.locked and card.chips is None:
            message = phrase("{card} is locked, so it stays without chips.", card=names[card.id])
            fix = phrase("Unlock it, or price it yourself.")
            yield Finding("unpriced", "warning", message, remedy=fix, card=card.id)


def _games(proposal: Proposal, brief: Brief, names: Mapping[str, str]) -> Iterator[Finding]:
    old, new = proposal.before, proposal.after
    if not proposal.dealable and brief.games:
        yield Finding(
            "too_small",
            "warning" if brief.vary else "note",
            phrase(
                "The deck is too small to deal to {players} players, so no games were "
                "played and only its chips are tuned.",
                players=brief.players,
            ),
            detail=phrase(
                "Whole games need {count} cards.",
                count=brief.players * brief.rules.hand_size(brief.players),
            ),
        )
    if not (old.outcome and new.outcome):
        return
    if (unfinished := new.outcome.unfinished).value:
        yield Finding(
            "unfinished",
            "warning",
            phrase(
                "{share} of the new deck's games reached the round limit without a winner.",
                share=later(share, unfinished),
            ),
        )
    if not brief.vary:
        if any(each.card.task and not each.card.locked for each in old.cards):
            hint = phrase("To even out the cards' effects too, add --vary dice,rolls.")
            yield Finding("not_varied", "note", hint)
        return
    if doubted := [names[id] for id in proposal.in_doubt]:
        yield Finding(
            "left_alone",
            "note",
            phrase("The dice and rolls of {cards} are left alone.", cards=later(listed, doubted)),
            remedy=phrase("A goal that draws a warning may be a slip: mend it, and tune again."),
        )
    if not proposal.varied:
        yield Finding(
            "not_varied",
            "note",
            phrase("No allowed change of dice or rolls was found to even out the effects."),
            remedy=phrase("More games, fewer locks or a higher limit may find one."),
        )
    elif not proposal.more_even:
        message = phrase("Fresh games do not confirm that the effects are more even.")
        fix = phrase("Tune again with more games before you use this deck.")
        yield Finding("unconfirmed", "warning", message, remedy=fix)
    elif proposal.fails_the_judge:
        message = phrase(
            "The gain shows only with {bots} bots: with {judge} bots the spread of effects goes "
            "from {before} to {after} points, which is no clear gain.",
            bots=_bots(brief),
            judge=JUDGE,
            before=later(spread_text, old.judged.effect_spread if old.judged else None),
            after=later(spread_text, new.judged.effect_spread if new.judged else None),
        )
        fix = phrase(
            "It depends on how people play. Keep your deck, or tune with --bots {judge}.",
            judge=JUDGE,
        )
        yield Finding("depends_on_bots", "warning", message, remedy=fix)
