"""The figures of one task card, which `odds` and `try` share."""

from collections.abc import Callable, Iterator, Sequence

from balance.language import say
from balance.odds.result import Odds, fraction_text
from balance.reporting import numbers
from balance.reporting import table as t
from balance.reporting.numbers import Marked
from balance.reporting.run import Run
from balance.reporting.table import Column
from balance.reporting.tasks.wording import (
    CASUAL,
    chance,
)
from balance.zocken.skill import Skill
from balance.zocken.solved import SampledCard


def card_columns(run: Run, skill: Callable[[str], Skill]) -> list[Column[SampledCard]]:
    """`skill` looks up a card by its id."""

    def under(play: str) -> Callable[[SampledCard], Marked | None]:
        return lambda c: (odds := getattr(skill(c.card.id), play)) and chance(odds)

    casual = run.play == "casual"
    return [
        Column("p", say("Odds"), t.CHANCE, lambda c: chance(c.odds)),
        Column(None, say("1 in N"), t.ONE_IN, _one_in, spare=3),
        Column("exact", say("Fraction"), t.FRACTION, lambda c: _fraction(c.odds)),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        Column("interval", None, t.CHANCE_SPAN, lambda c: chance(c.odds).interval),
        Column("mc", say("Sampled (95%)"), t.SAMPLE, _sample),
        Column("alarm", None, t.TEXT, lambda c: c.alarm),
        Column("p_extra_roll", say("With extra roll"), t.CHANCE, _extra_roll, spare=2),
        Column(
            "expected_rolls", say("Mean rolls"), t.DECIMAL, lambda c: c.odds.expected_rolls, spare=3
        ),
        Column("play", None, t.TEXT, lambda c: run.play),
        Column("p_best", say("Best play") if casual else None, t.CHANCE, under("best"), spare=1),
        Column("p_casual", None if casual else say("Casual"), t.CHANCE, under("casual"), spare=1),
        Column("skill", say("Skill"), t.POINTS, lambda c: skill(c.card.id).gap, spare=1),
        Column("seats", None, t.series(t.CHANCE, 0), lambda c: c.odds.seats),
        Column("seats_low", None, t.series(t.CHANCE, 0), lambda c: _seat_ends(c, "low")),
        Column("seats_high", None, t.series(t.CHANCE, 0), lambda c: _seat_ends(c, "high")),
    ]


def seat_chances(card: SampledCard) -> list[Marked]:
    if card.odds.method == "sampled" and card.sample:
        return [Marked(seat.value, "sampled", (seat.low, seat.high)) for seat in card.sample.seats]
    return [Marked(p, card.odds.method) for p in card.odds.seats]


def card_notes(run: Run, cards: Sequence[SampledCard], name: Callable[[str], str]) -> Iterator[str]:
    if run.play == "casual":
        note = say("Odds are the chance that the player whose turn it is wins, with casual play.")
    else:
        note = say("Odds are the chance that the player whose turn it is wins, with best play.")
    if trials := [each.sample.trials for each in cards if each.sample]:
        note += " " + say(
            "Trials a card: {trials}.", trials=numbers.whole_span(min(trials), max(trials))
        )
    yield note
    if any(each.card.task for each in cards):
        yield say(
            "Skill is best play less casual play, in percentage points. {casual}",
            casual=say(CASUAL),
        )
    if any(len(_fraction(c.odds) or "") > numbers.LONGEST_FRACTION for c in cards):
        yield say("A long fraction shows its denominator's size; HTML, CSV and JSON have it whole.")
    if unsolved := [name(c.card.id) for c in cards if c.odds.p_extra_roll is None]:
        yield say(
            "With the extra roll, too big to solve and so left out: {cards}.",
            cards=numbers.listed(unsolved),
        )


def _one_in(card: SampledCard) -> Marked | None:
    # Trials cannot show "never" or "always", and the interval stands beside the odds.
    return None if card.odds.interval else chance(card.odds)


def _fraction(odds: Odds) -> str | None:
    return None if odds.exact is None else fraction_text(odds.exact)


def _sample(card: SampledCard) -> dict[str, float] | None:
    if card.sample is None:
        return None
    return {part: getattr(card.sample, part) for part in t.SAMPLE.parts}


def _extra_roll(card: SampledCard) -> Marked | None:
    p, given = card.odds.p_extra_roll, card.odds.method == "given"
    return None if p is None else Marked(p, "assumed" if given else card.odds.method)


def _seat_ends(card: SampledCard, end: str) -> list[float] | None:
    if card.odds.method != "sampled" or card.sample is None:
        return None
    return [getattr(seat, end) for seat in card.sample.seats]
