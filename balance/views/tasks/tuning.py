"""What tuning changed and why, what it had to leave, and the figures before and after."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from balance.decks.deck import TaskDeck
from balance.games.zocken.card import TaskCard
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.tuning import (
    EASY_FROM,
    HARD_BELOW,
    Brief,
    Proposal,
    Version,
    in_doubt,
    odds_of,
    tails,
)
from balance.statistics import Estimate
from balance.text import numbers
from balance.text.numbers import counted, listed
from balance.views import table as estimates
from balance.views import table as t
from balance.views.page import Finding
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import chance_text

_SPEAKS_OF_CHIPS = re.compile(r"\b(chips?|rewards?|pays?|belohnung)\b", re.IGNORECASE)


def edit_words(proposal: Proposal, at: int) -> str:
    old, new = map(_fields, _cards(proposal, at))
    return ", ".join(f"{name} {old[name]} to {new[name]}" for name in old if old[name] != new[name])


def needs_rewriting(proposal: Proposal, at: int) -> bool:
    """Other dice or rolls can make any wording wrong: "three 6s" becomes "at least three"."""
    old, new = _cards(proposal, at)
    texts = f"{old.text} {old.text_de}".strip()
    return bool(texts) and (old.task != new.task or bool(_SPEAKS_OF_CHIPS.search(texts)))


def rewriting(proposal: Proposal, at: int) -> str:
    """What the text now gets wrong, or else that it may."""
    new = proposal.after.cards[at].card
    if wrong := contradictions(new):
        return f"Rewrite its text. {' '.join(wrong)}"
    return f'Rewrite its text if it no longer fits: "{new.text or new.text_de}"'


def reason(proposal: Proposal, at: int, names: Mapping[str, str]) -> str:
    old, new = _cards(proposal, at)
    was, now = proposal.before.cards[at].odds, proposal.after.cards[at].odds
    odds = chance_text(was)
    if old.task != new.task:
        fault = "hard enough to hold back" if now.p > was.p else "easy enough to favour"
        price = (
            ""
            if old.chips == new.chips
            else " Its chips fit its new odds, once the deck is in order."
        )
        return f"At {odds} it was {fault} whoever was dealt it.{price}"
    if old.chips is None or new.chips is None:
        return f"It had no chips; this reward fits its odds of {odds}."
    raised = new.chips > old.chips
    rivals = [
        names[easier if raised else harder]
        for harder, easier in proposal.before.conflicts
        if old.id == (harder if raised else easier)
    ]
    if not rivals:
        return f"At {odds} its old reward would be out of order with the other changes."
    way = "less than the easier" if raised else "more than the harder"
    return f"At {odds} it paid {way} {numbers.listed(rivals)}."


def _cards(proposal: Proposal, at: int) -> tuple[TaskCard, TaskCard]:
    return proposal.before.cards[at].card, proposal.after.cards[at].card


def _fields(card: TaskCard) -> dict[str, object]:
    task = {"dice": card.task.dice.count, "rolls": card.task.rolls} if card.task else {}
    return {**task, "chips": "none" if card.chips is None else card.chips}


def changes(proposal: Proposal, names: Mapping[str, str]) -> Table:
    old, new = proposal.before, proposal.after

    def odds(at: int) -> str:
        ends = (chance_text(version.cards[at].odds) for version in (old, new))
        return " to ".join(dict.fromkeys(ends))

    def effects(at: int) -> str:
        ends = [_effect(version, at) for version in (old, new)]
        return " to ".join(_said(end, estimates.points) for end in ends) if any(ends) else ""

    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: old.cards[at].card.id),
        Column("name", None, t.TEXT, lambda at: old.cards[at].card.name),
        Column(None, "Card", t.TEXT, lambda at: names[old.cards[at].card.id]),
        Column("change", "Change", t.TEXT, lambda at: edit_words(proposal, at)),
        Column(None, "Odds", t.TEXT, odds),
        Column(None, "Effect, in points", t.TEXT, effects),
        Column("reason", None, t.TEXT, lambda at: reason(proposal, at, names)),
        Column("rewrite_text", None, t.TEXT, lambda at: needs_rewriting(proposal, at)),
        Column("before", None, t.RECORD, lambda at: _card(old, at)),
        Column("after", None, t.RECORD, lambda at: _card(new, at)),
    ]
    note = "Effect: the change in a player's chance of winning from being dealt the card."
    notes = [note] if old.outcome else []
    return tabulate("changes", "Changes", columns, proposal.changed, notes)


def figures(version: Version) -> dict[str, object]:
    """One deck as JSON holds it. Sampled figures are null if no games were played."""
    played = version.outcome
    hard, easy = tails(odds_of(version.cards))
    return {
        "conflicts": [{"harder": harder, "easier": easier} for harder, easier in version.conflicts],
        "unpriced": [each.card.id for each in version.cards if each.card.chips is None],
        "hard_cards": hard,
        "easy_cards": easy,
        "effect_spread": estimates.record(played.effect_spread if played else None),
        "rounds": estimates.record(played.rounds if played else None),
        "unfinished": estimates.record(played.unfinished if played else None),
        "cards": [{"id": c.card.id} | _card(version, at) for at, c in enumerate(version.cards)],
    }


def comparison(proposal: Proposal, brief: Brief, bots: Sequence[str]) -> Table:
    hard, easy = numbers.tick_percent(HARD_BELOW), numbers.tick_percent(EASY_FROM)
    rows: dict[str, Callable[[Version], object]] = {
        "Pairs in which the harder card pays less": lambda v: len(v.conflicts),
        "Unpriced cards": lambda v: sum(each.card.chips is None for each in v.cards),
        f"Cards under {hard}": lambda v: tails(odds_of(v.cards))[0],
        f"Cards at {easy} or more": lambda v: tails(odds_of(v.cards))[1],
    }
    notes = []
    if proposal.before.outcome:
        rows |= {
            "Spread of effects, in points": lambda v: (
                v.outcome and _said(v.outcome.effect_spread, estimates.size)
            ),
            "Rounds a game": lambda v: v.outcome and estimates.mean(v.outcome.rounds),
        }
        notes.append(
            f"From {numbers.counted(brief.games, 'game', 'games')} of each deck, "
            "which had no part in "
            f"choosing the changes; ± gives a 95% interval. Bots: {', '.join(bots)}. The spread "
            "is a standard deviation."
        )
        if any(each.card.chips is None for each in proposal.before.cards):
            notes.append("Unpriced cards were played at their suggested rewards.")
    columns: list[Column[str]] = [
        Column(None, "Figure", t.TEXT, str),
        Column(None, "Before", t.FIGURES, lambda row: rows[row](proposal.before)),
        Column(None, "After", t.FIGURES, lambda row: rows[row](proposal.after)),
    ]
    return tabulate("tuning", f"The deck at a table of {brief.players}", columns, rows, notes)


def _card(version: Version, at: int) -> dict[str, object]:
    card, odds = version.cards[at].card, version.cards[at].odds
    return {
        "chips": card.chips,
        "dice": str(card.task.dice) if card.task else None,
        "rolls": (card.task.rolls or "unlimited") if card.task else None,
        "p": odds.p,
        "method": odds.method,
        "interval": [odds.interval.low, odds.interval.high] if odds.interval else None,
        "effect": estimates.record(_effect(version, at)),
    }


def _effect(version: Version, at: int) -> Estimate | None:
    return version.outcome.cards[at].effect if version.outcome else None


def _said(figure: Estimate | None, write: Callable[[Estimate], str]) -> str:
    return write(figure) if figure else "too few games"


def tuning_findings(
    proposal: Proposal,
    brief: Brief,
    names: Mapping[str, str],
    out: Path | None,
    others: Sequence[TaskDeck],
) -> tuple[Finding, ...]:
    """`others` are the files that are shuffled in, but not tuned."""
    changed = counted(len(proposal.changed), "card", "cards") if proposal.changed else "no card"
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
            f"{counted(proposal.lock_cost, 'more change', 'more changes')} of chips.",
            f"Other cards must move to fit a {kept} card's reward.",
        )
    if found.waiting:
        yield Finding(
            "warning",
            f"The limit of {counted(brief.limit or 0, 'change', 'changes')} leaves the chips of "
            f"{listed([names[id] for id in found.waiting])} still to be set.",
            f"Allow {len(found.waiting)} more to finish the job.",
        )
    if pairs := proposal.after.conflicts:
        harder, easier = pairs[0]
        yield Finding(
            "warning",
            f"The harder card still pays less in {counted(len(pairs), 'pair', 'pairs')} of cards.",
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
