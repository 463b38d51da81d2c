"""What tuning changed and why, what it had to leave, and the figures before and after."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from balance.decks.deck import TaskDeck
from balance.games.zocken.card import TaskCard
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.game import HardCardVerdict, judge_hard_cards
from balance.games.zocken.play.setup import bot_names
from balance.games.zocken.tuning import (
    EASY_FROM,
    HARD_BELOW,
    JUDGE,
    Brief,
    Proposal,
    Version,
    in_doubt,
    odds_of,
    tails,
)
from balance.statistics import Estimate
from balance.text import numbers
from balance.text.language import N_, say
from balance.text.numbers import counted, listed
from balance.views import table as t
from balance.views.page import Finding
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import chance_text, with_extra_roll
from balance.views.tasks.flat import flat_findings

_MOST_REWARDS = 10  # that get a row each
_FIELDS = {
    "dice": N_("dice {old} to {new}"),
    "rolls": N_("rolls {old} to {new}"),
    "chips": N_("chips {old} to {new}"),
}


def edit_words(proposal: Proposal, at: int) -> str:
    old, new = map(_fields, proposal.cards(at))
    return ", ".join(
        say(_FIELDS[key], old=old[key], new=new[key]) for key in old if old[key] != new[key]
    )


def rewriting(proposal: Proposal, at: int) -> str:
    """What the text now gets wrong, or else that it may."""
    new = proposal.after.cards[at].card
    if wrong := contradictions(new):
        return " ".join([say("Rewrite its text."), *wrong])
    return say(
        'Rewrite its text if it no longer fits: "{text}"', text=new.shown_text or new.text_de
    )


def reason(proposal: Proposal, at: int, names: Mapping[str, str]) -> str:
    old, new = proposal.cards(at)
    was, now = proposal.before.cards[at].odds, proposal.after.cards[at].odds
    odds = chance_text(was)
    if old.task != new.task:
        effect = _effect(proposal.before, at)
        if effect and now.p > was.p and effect.high < 0:
            why = say("At {odds} it was hard enough to hold back whoever was dealt it.", odds=odds)
        elif effect and now.p < was.p and effect.low > 0:
            why = say("At {odds} it was easy enough to favour whoever was dealt it.", odds=odds)
        else:
            why = say(
                "It was chosen for its odds of {odds}; these games do not show that its own "
                "effect called for the change.",
                odds=odds,
            )
        price = say("Its chips fit its new odds, once the deck is in order.")
        return why if old.chips == new.chips else f"{why} {price}"
    if old.chips is None or new.chips is None:
        return say("It had no chips; this reward fits its odds of {odds}.", odds=odds)
    if old.id in proposal.repair.restored:
        return say(
            "At {odds} it is next in line for this reward, which keeps about as many cards at "
            "each reward as before.",
            odds=odds,
        )
    raised = new.chips > old.chips
    rivals = [
        names[easier if raised else harder]
        for harder, easier in proposal.before.conflicts
        if old.id == (harder if raised else easier)
    ]
    if not rivals:
        return say(
            "At {odds} its old reward would be out of order with the other changes.", odds=odds
        )
    if raised:
        return say(
            "At {odds} it paid less than the easier {cards}.", odds=odds, cards=listed(rivals)
        )
    return say("At {odds} it paid more than the harder {cards}.", odds=odds, cards=listed(rivals))


def _fields(card: TaskCard) -> dict[str, object]:
    task = {"dice": card.task.dice.count, "rolls": card.task.rolls} if card.task else {}
    return {**task, "chips": say("none") if card.chips_cell is None else card.chips_cell}


def changes(proposal: Proposal, names: Mapping[str, str]) -> Table:
    old, new = proposal.before, proposal.after

    def odds(at: int) -> str:
        was, now = (chance_text(version.cards[at].odds) for version in (old, new))
        return was if was == now else say("{before} to {after}", before=was, after=now)

    def helped(at: int) -> str:
        ends = (with_extra_roll(version.cards[at].odds) for version in (old, new))
        was, now = (t.CHANCE.text(end) if end else "" for end in ends)
        return was if was == now else say("{before} to {after}", before=was, after=now)

    def effects(at: int) -> str:
        ends = [_effect(version, at) for version in (old, new)]
        was, now = (_said(end, t.points) for end in ends)
        return say("{before} to {after}", before=was, after=now) if any(ends) else ""

    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: old.cards[at].card.id),
        Column("name", None, t.TEXT, lambda at: old.cards[at].card.name),
        Column(None, say("Card"), t.TEXT, lambda at: names[old.cards[at].card.id]),
        Column("change", say("Change"), t.TEXT, lambda at: edit_words(proposal, at)),
        Column(None, say("Odds"), t.TEXT, odds),
        Column(None, say("With extra roll"), t.TEXT, helped, spare=1),
        Column(None, say("Effect, in points"), t.TEXT, effects),
        Column("reason", None, t.TEXT, lambda at: reason(proposal, at, names)),
        Column("rewrite_text", None, t.TEXT, proposal.needs_rewriting),
        Column("before", None, t.RECORD, lambda at: _card(old, at)),
        Column("after", None, t.RECORD, lambda at: _card(new, at)),
    ]
    note = say("Effect: the change in a player's chance of winning from being dealt the card.")
    notes = [note] if old.outcome else []
    return tabulate("changes", say("Changes"), columns, proposal.changed, notes)


def figures(version: Version) -> dict[str, object]:
    """One deck as JSON holds it. Sampled figures are null if no games were played."""
    played = version.outcome
    hard, easy = tails(odds_of(version.cards))
    return {
        "conflicts": [{"harder": harder, "easier": easier} for harder, easier in version.conflicts],
        "unpriced": version.unpriced,
        "hard_cards": hard,
        "easy_cards": easy,
        "effect_spread": t.record(played.effect_spread if played else None),
        "expert_effect_spread": t.record(version.judged.effect_spread if version.judged else None),
        "rounds": t.record(played.rounds if played else None),
        "unfinished": t.record(played.unfinished if played else None),
        "cards": [{"id": c.card.id} | _card(version, at) for at, c in enumerate(version.cards)],
    }


def comparison(proposal: Proposal, brief: Brief, bots: Sequence[str]) -> Table:
    hard, easy = numbers.tick_percent(HARD_BELOW), numbers.tick_percent(EASY_FROM)
    rows: dict[str, Callable[[Version], object]] = {
        say("Pairs in which the harder card pays less"): lambda v: len(v.conflicts),
        say("Unpriced cards"): lambda v: len(v.unpriced),
        say("Cards under {odds}", odds=hard): lambda v: tails(odds_of(v.cards))[0],
        say("Cards at {odds} or more", odds=easy): lambda v: tails(odds_of(v.cards))[1],
    }
    paid = {each.card.chips for v in (proposal.before, proposal.after) for each in v.cards}
    if (
        proposal.varied
        and len(rewards := sorted(paid - {None}, key=lambda chips: chips or 0)) <= _MOST_REWARDS
    ):
        for chips in rewards:
            rows[say("Cards that pay {chips}", chips=chips)] = partial(_paying, chips)
    notes = []
    if proposal.before.outcome:
        rows |= {
            say("Spread of effects, in points"): lambda v: (
                v.outcome and _said(v.outcome.effect_spread, t.size)
            ),
        }
        notes.append(
            say(
                "From {games} of each deck, which had no part in choosing the changes; ± "
                "gives a 95% interval. Bots: {bots}. The spread is a standard deviation.",
                games=counted(brief.games, "game", "games"),
                bots=", ".join(bots),
            )
        )
        if judged := proposal.after.judged:
            rows[say("Spread with {bot} bots", bot=JUDGE)] = _judged_spread
            games = counted(judged.games, "game", "games")
            notes.append(say("The {bot} bots played {games} of each.", bot=JUDGE, games=games))
        rows[say("Rounds a game")] = lambda v: v.outcome and t.mean(v.outcome.rounds)
        if proposal.before.unpriced:
            notes.append(say("Unpriced cards were played at their suggested rewards."))
    columns: list[Column[str]] = [
        Column(None, say("Figure"), t.TEXT, str),
        Column(None, say("Before"), t.FIGURES, lambda row: rows[row](proposal.before)),
        Column(None, say("After"), t.FIGURES, lambda row: rows[row](proposal.after)),
    ]
    title = say("The deck at a table of {players}", players=brief.players)
    return tabulate("tuning", title, columns, rows, notes)


def _paying(chips: int | None, version: Version) -> int:
    return sum(each.card.chips == chips for each in version.cards)


def _judged_spread(version: Version) -> str:
    return _said(version.judged.effect_spread if version.judged else None, t.size)


def _card(version: Version, at: int) -> dict[str, object]:
    card, odds = version.cards[at].card, version.cards[at].odds
    return {
        "chips": card.chips_cell,
        "dice": str(card.task.dice) if card.task else None,
        "rolls": (card.task.rolls or "unlimited") if card.task else None,
        "p": odds.p,
        "p_extra_roll": odds.p_extra_roll,
        "method": odds.method,
        "interval": [odds.interval.low, odds.interval.high] if odds.interval else None,
        "effect": t.record(_effect(version, at)),
    }


def _effect(version: Version, at: int) -> Estimate | None:
    return version.outcome.cards[at].effect if version.outcome else None


def _said(figure: Estimate | None, write: Callable[[Estimate], str]) -> str:
    return write(figure) if figure else say("too few games")


def tuning_findings(
    proposal: Proposal,
    brief: Brief,
    names: Mapping[str, str],
    out: Path | None,
    others: Sequence[TaskDeck],
) -> tuple[Finding, ...]:
    """`others` are the files that are shuffled in, but not tuned."""
    changed = (
        counted(len(proposal.changed), "card", "cards") if proposal.changed else say("no card")
    )
    if out:
        done = say("Wrote {path}, with {cards} changed.", path=out, cards=changed)
    else:
        done = say("Done, with {cards} changed.", cards=changed)
    if others:
        done += " " + say(
            "It holds no card of {decks}, which stays as it is; --only tunes another file.",
            decks=listed(each.name for each in others),
        )
    after = proposal.after
    unproven = proposal.varied and (proposal.fails_the_judge or not proposal.more_even)
    uneven = tuple(_hard_cards(after, brief)) if brief.vary else ()
    return (
        *_changes(proposal, names),
        *flat_findings(after.flat, {each.card.id: each for each in after.cards}, names),
        *_left_over(proposal, brief, names, others),
        *_games(proposal, brief, names),
        *uneven,
        Finding("fine", done, say("Its rewards are in order."))
        if proposal.in_order and not (after.flat or unproven or uneven)
        else Finding("note", done),
    )


def _hard_cards(deck: Version, brief: Brief) -> Iterator[Finding]:
    """The verdict that `simulate` would give, unless the games show that all is well."""
    odds = odds_of(deck.cards).tolist()
    own = listed(dict.fromkeys(bot_names(brief.bots) or ["simple"]))
    open_: list[tuple[str, HardCardVerdict]] = [
        (bots, verdict)
        for bots, played in ((own, deck.outcome), (JUDGE, deck.judged))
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
    detail = say(
        "With {bots} bots, a hard card has an effect of {hard} points and an easy one {easy}. "
        "`balance simulate` on the new deck says more.",
        bots=bots,
        hard=t.points(verdict.hard_effect),
        easy=t.points(verdict.easy_effect),
    )
    yield Finding("note" if verdict.makes_up == "unclear" else "warning", say(message), detail)


def _changes(proposal: Proposal, names: Mapping[str, str]) -> Iterator[Finding]:
    for at in proposal.changed:
        card, rewrite = proposal.before.cards[at].card, proposal.needs_rewriting(at)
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
    elsewhere = {id: part.path for part in others for id in part.rows}
    if found.clashing:
        clashing = listed(names[id] for id in found.clashing)
        if path := next((elsewhere[id] for id in found.clashing if id in elsewhere), None):
            message = say(
                "The untuned cards {cards} are out of order among themselves, which no "
                "other change can mend.",
                cards=clashing,
            )
            fix = say("Tune with --only {path}.", path=path)
        else:
            message = say(
                "The locked cards {cards} are out of order among themselves, which no other "
                "change can mend.",
                cards=clashing,
            )
            fix = say("Unlock one of each pair, or change its chips.")
        rest = say("The rest are put in order without them.")
        yield Finding("warning", message, f"{rest} {fix}")
    if proposal.lock_cost:
        locks = listed(names[id] for id in proposal.costly_locks) or say("the locked cards")
        more = counted(proposal.lock_cost, "more change", "more changes")
        if others:
            message = say(
                "Keeping {cards} fixed takes {changes} of chips.", cards=locks, changes=more
            )
            why = say("Other cards must move to fit a fixed card's reward.")
        else:
            message = say(
                "Keeping {cards} locked takes {changes} of chips.", cards=locks, changes=more
            )
            why = say("Other cards must move to fit a locked card's reward.")
        yield Finding("warning", message, why)
    if found.waiting:
        yield Finding(
            "warning",
            say(
                "The limit of {changes} leaves the chips of {cards} still to be set.",
                changes=counted(brief.limit or 0, "change", "changes"),
                cards=listed(names[id] for id in found.waiting),
            ),
            say("Allow {count} more to finish the job.", count=len(found.waiting)),
        )
    if pairs := proposal.after.conflicts:
        harder, easier = (names[id] for id in pairs[0])
        yield Finding(
            "warning",
            say(
                "The harder card still pays less in {pairs} of cards.",
                pairs=counted(len(pairs), "pair", "pairs"),
            ),
            say("For one, {harder} pays less than {easier}.", harder=harder, easier=easier),
        )
    for card in cards:
        if card.is_score:
            if card.id in proposal.repair.misfits:
                message = say("{card} pays its score, so tuning leaves it.", card=names[card.id])
                fix = say("Change its goal; `balance rewards` says what would fit.")
                yield Finding("warning", message, fix, card.id)
        elif card.id in elsewhere and card.chips is None:
            message = say("{card} stays without chips.", card=names[card.id])
            fix = say("Tune with --only {path} to price it.", path=elsewhere[card.id])
            yield Finding("warning", message, fix, card.id)
        elif card.locked and card.chips is None:
            message = say("{card} is locked, so it stays without chips.", card=names[card.id])
            yield Finding("warning", message, say("Unlock it, or price it yourself."), card.id)


def _games(proposal: Proposal, brief: Brief, names: Mapping[str, str]) -> Iterator[Finding]:
    old, new = proposal.before, proposal.after
    if not proposal.dealable and brief.games:
        yield Finding(
            "warning" if brief.vary else "note",
            say(
                "The deck is too small to deal to {players} players, so no games were "
                "played and only its chips are tuned.",
                players=brief.players,
            ),
            say(
                "Whole games need {count} cards.",
                count=brief.players * brief.rules.hand_size(brief.players),
            ),
        )
    if not (old.outcome and new.outcome):
        return
    if (share := new.outcome.unfinished).value:
        yield Finding(
            "warning",
            say(
                "{share} of the new deck's games reached the round limit without a winner.",
                share=t.share(share),
            ),
        )
    if not brief.vary:
        if any(each.card.task and not each.card.locked for each in old.cards):
            yield Finding("note", say("To even out the cards' effects too, add --vary dice,rolls."))
        return
    if doubted := [names[c.card.id] for c in old.cards if not c.card.locked and in_doubt(c)]:
        yield Finding(
            "note",
            say("The dice and rolls of {cards} are left alone.", cards=listed(doubted)),
            say("A goal that draws a warning may be a slip: mend it, and tune again."),
        )
    if not proposal.varied:
        yield Finding(
            "note",
            say("No allowed change of dice or rolls was found to even out the effects."),
            say("More games, fewer locks or a higher limit may find one."),
        )
    elif not proposal.more_even:
        message = say("Fresh games do not confirm that the effects are more even.")
        yield Finding(
            "warning", message, say("Tune again with more games before you use this deck.")
        )
    elif proposal.fails_the_judge:
        message = say(
            "The gain shows only with {bots} bots: with {judge} bots the spread of effects goes "
            "from {before} to {after} points, which is no clear gain.",
            bots=listed(dict.fromkeys(bot_names(brief.bots) or ["simple"])),
            judge=JUDGE,
            before=_judged_spread(old),
            after=_judged_spread(new),
        )
        fix = say(
            "It depends on how people play. Keep your deck, or tune with --bots {judge}.",
            judge=JUDGE,
        )
        yield Finding("warning", message, fix)
