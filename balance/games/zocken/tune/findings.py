"""The findings of `tune`: each change, what had to be left, and what the games showed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.rewards.findings import flat_findings
from balance.games.zocken.simulate.hard_cards import easier_goals
from balance.games.zocken.simulate.verdicts import judge_hard_cards
from balance.games.zocken.tune.effects import odds_of
from balance.games.zocken.tune.proposal import JUDGE, Brief, Proposal, Version
from balance.games.zocken.tune.reasons import change_text, reason, rewriting
from balance.results.finding import Edit, Finding
from balance.sim.play import bot_names
from balance.sim.wording import points, share
from balance.text.numbers import counted, listed
from balance.text.phrase import joined, later, phrase


def tuning_findings(
    proposal: Proposal,
    brief: Brief,
    names: Mapping[str, str],
    out: Path | None,
    others: Sequence[TaskDeck],
    gains: Sequence[Finding],
) -> tuple[Finding, ...]:
    """All of them, ending with what was written. `others` are shuffled in, but not tuned.

    `gains` are the warnings on what the cards of the new deck gain.
    """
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
    uneven = (
        tuple(_hard_cards(after, brief, names)) if brief.vary and not proposal.untrained else ()
    )
    return (
        *_changes(proposal, names),
        *flat_findings(after.flat, {each.card.id: each for each in after.cards}, names),
        *_locks(proposal, names, others),
        *_left_over(proposal, brief, names, others),
        *_games(proposal, brief, names, others),
        *uneven,
        *gains,
        Finding("tuned", "fine", done, detail=phrase("Its rewards are in order."))
        if proposal.in_order and not (after.flat or uneven or gains)
        else Finding("tuned", "note", done),
    )


def _hard_cards(deck: Version, brief: Brief, names: Mapping[str, str]) -> Iterator[Finding]:
    """The warning that `simulate` would give, with either kind of bot."""
    odds = odds_of(deck.cards).tolist()
    chosen = later(listed, list(dict.fromkeys(bot_names(brief.bots))))
    for bots, played in ((chosen, deck.outcome), (JUDGE, deck.judged)):
        verdict = judge_hard_cards(odds, played) if played else None
        if not (played and verdict and verdict.makes_up in ("too_little", "too_much")):
            continue
        if verdict.makes_up == "too_little":
            message = phrase("Hard cards still hold their players back.")
            fix = easier_goals(deck.cards, played, names)
        else:
            message = phrase("Hard cards still pay so well that they give an advantage.")
            fix = phrase("Lower the highest rewards.")
        detail = phrase(
            "With {bots} bots, a hard card has an effect of {hard} "
            "percentage points and an easy one {easy}.",
            bots=bots,
            hard=later(points, verdict.hard_effect),
            easy=later(points, verdict.easy_effect),
        )
        yield Finding("hard_cards", "warning", message, detail=detail, remedy=fix)
        return


def _unlocking(proposal: Proposal, ids: Collection[str]) -> tuple[Edit, ...]:
    """The edits that free these cards' chips, and leave their other locks."""
    cards = (each.card for each in proposal.before.cards if each.card.id in ids)
    return tuple(Edit(c.id, "locked", ", ".join(sorted(c.locked - {"chips"}))) for c in cards)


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
            fix = phrase("Unlock their chips, and tune again.")
        edits = () if path else _unlocking(proposal, found.clashing)
        yield Finding("locks_clash", "warning", message, remedy=fix, edits=edits)
    if proposal.lock_cost:
        costly = [names[id] for id in proposal.costly_locks]
        locks = later(listed, costly) if costly else phrase("the locked cards")
        more = later(counted, proposal.lock_cost, "more change", "more changes")
        if path := next((elsewhere[id] for id in proposal.costly_locks if id in elsewhere), None):
            message = phrase(
                "Keeping {cards} fixed takes {changes} of chips.", cards=locks, changes=more
            )
            fix = phrase("Tune with --only {path}.", path=path)
        else:
            message = phrase(
                "Keeping {cards} locked takes {changes} of chips.", cards=locks, changes=more
            )
            fix = phrase("To change fewer cards, unlock those chips and tune again.")
        edits = () if path else _unlocking(proposal, proposal.costly_locks)
        yield Finding("lock_cost", "warning", message, remedy=fix, edits=edits)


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
        elif "chips" in card.locked and card.chips is None:
            message = phrase("{card} is locked, so it stays without chips.", card=names[card.id])
            fix = phrase("Unlock it, or price it yourself.")
            edits = _unlocking(proposal, [card.id])
            yield Finding("unpriced", "warning", message, remedy=fix, edits=edits, card=card.id)


def _games(
    proposal: Proposal, brief: Brief, names: Mapping[str, str], others: Sequence[TaskDeck]
) -> Iterator[Finding]:
    elsewhere = {id for part in others for id in part.rows}
    old, new = proposal.before, proposal.after
    if not proposal.dealable and brief.games:
        if brief.rules.has_hands:
            message = phrase(
                "The deck is too small to deal to {players} players, so no games were "
                "played and only its chips are tuned.",
                players=brief.players,
            )
        else:
            message = phrase("The deck is too small to fill the market, so no games were played.")
        needed = brief.rules.cards_needed(brief.players)
        fix = phrase("Add cards or copies until it has {count}.", count=needed)
        yield Finding("too_small", "warning" if brief.vary else "note", message, remedy=fix)
    if not (old.outcome and new.outcome):
        return
    if (unfinished := new.outcome.unfinished).value:
        yield Finding(
            "unfinished",
            "warning",
            phrase(
                "{share} of the games after tuning reached the round limit without a winner.",
                share=later(share, unfinished),
            ),
            remedy=phrase("Make the hardest cards easier, or take them out."),
        )
    if not brief.vary:
        free = any(each.card.task and {"dice", "rolls"} - each.card.locked for each in old.cards)
        if free and not proposal.untrained:
            hint = phrase("To even out the cards' effects too, add --vary dice,rolls.")
            yield Finding("not_varied", "note", hint)
        return
    if proposal.untrained:
        message = phrase(
            "Only chips are tuned. The {bot} bot must agree to other dice or rolls, and it was "
            "not trained for {game}.",
            bot=JUDGE,
            game=proposal.untrained,
        )
        fix = phrase("To see a card's odds with other dice or rolls, use balance try.")
        yield Finding("not_varied", "note", message, remedy=fix)
        return
    if doubted := [names[id] for id in proposal.in_doubt]:
        yield Finding(
            "left_alone",
            "note",
            phrase("The dice and rolls of {cards} are left alone.", cards=later(listed, doubted)),
            remedy=phrase("A goal that draws a warning may be a slip: mend it, and tune again."),
        )
    if not proposal.varied:
        ways = []
        if any(
            each.card.locked & brief.vary for each in old.cards if each.card.id not in elsewhere
        ):
            ways.append(phrase("With fewer cards locked, it may find one."))
        if brief.limit is not None:
            ways.append(phrase("With a higher --max-changes, it may find one."))
        yield Finding(
            "not_varied",
            "note",
            phrase("No dice or rolls were changed: the games showed no clear gain from it."),
            remedy=joined(*ways),
        )
