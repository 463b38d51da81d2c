"""What tuning changed, and the deck's figures before and after."""

from collections.abc import Callable, Mapping, Sequence

from balance.reporting import estimates, numbers
from balance.reporting import table as t
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.wording import (
    chance_text,
)
from balance.reporting.tuning.reasons import edit_words, needs_rewriting, reason
from balance.sampling import Estimate
from balance.zocken.tuning.choose import EASY_FROM, HARD_BELOW, odds_of, tails
from balance.zocken.tuning.proposal import Brief, Proposal, Version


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
            f"From {numbers.counted(brief.games, 'game')} of each deck, which had no part in "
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
