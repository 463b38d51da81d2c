"""The columns and notes in which people read a dice card's figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from balance.games.zocken.chances.figures import CardOdds, Meaning, ScoreChance
from balance.games.zocken.wording import CASUAL, ODDS, method_notes
from balance.odds.induction import Play
from balance.results import table as t
from balance.results.table import Column, Kind, Table
from balance.sim.wording import MEAN
from balance.text import numbers
from balance.text.language import N_, say
from balance.text.numbers import Marked

MOST_BARS = 30
RARE_TAIL = 0.002  # of attempts; the highest scores of unlimited rolls share one bar
LONGEST_BAR = 24  # cells
ROLLED = Kind(lambda mc: numbers.estimate(mc.p, mc.low, mc.high))
NOTATION = N_('In an example, ">" leads to the dice as they lie after the next roll.')
SCORE_NOTE = N_(
    "A score card's odds are the chance of ending with a score. In its mean, no score counts as 0."
)


def chief_columns(cards: Sequence[CardOdds]) -> list[Column[Any]]:
    """The figures that a designer works with."""
    odds, one_in, _, _, extra_roll, rolls = odds_columns()
    rolls = replace(rolls, value=lambda card: card.expected_rolls if card.p == 1 else None)
    mean = Column(say("Mean score"), t.DECIMAL, attrgetter("mean"), note=say(SCORE_NOTE))
    return [odds, one_in, replace(extra_roll, note=_unsolved_note(cards)), rolls, mean]


def luck_column() -> Column[Any]:
    """Marks the cards on which no choice changes the odds."""
    return Column(
        say("Pure luck"), t.TEXT, lambda card: say("yes") if card.has_choice is False else None
    )


def odds_columns() -> list[Column[Any]]:
    """A card's odds, as a chance and a fraction, sampled, and with the extra roll."""
    return [
        Column(say("Odds"), ODDS, lambda card: card.odds),
        Column(say("1 in N"), t.ONE_IN, _one_in, spare=3),
        Column(say("Fraction"), t.FRACTION, lambda card: card.exact),
        Column(say("Sampled (95%)"), ROLLED, lambda card: card.mc),
        Column(say("With extra roll"), t.CHANCE, lambda card: card.odds_extra_roll, spare=2),
        Column(say("Mean rolls"), t.DECIMAL, lambda card: card.expected_rolls, spare=3),
    ]


def _one_in(card: CardOdds) -> Marked | None:
    # Trials cannot show "never" or "always", and the interval stands beside the odds.
    return None if card.interval or card.may_be_rare else card.odds


def score_columns(play: Play) -> list[Column[Any]]:
    """Blank but for a score card."""

    def other(card: CardOdds) -> float | None:
        """The mean with the other way of playing, where that differs."""
        mean = card.mean_best if play == "casual" else card.mean_casual
        return None if mean is None or abs(mean - (card.mean or 0)) < 1e-9 else mean

    def helped(card: CardOdds) -> float | None:
        return card.mean_extra_roll if card.extra_roll else None

    spread = say("The spread is the standard deviation.")
    heading = say("Mean with best play") if play == "casual" else say("Mean with casual play")
    return [
        Column(say("Mean score"), t.DECIMAL, lambda card: card.mean),
        Column(say("Mean as a fraction"), t.FRACTION, lambda card: card.exact_mean, spare=5),
        Column(say("Spread"), t.DECIMAL, lambda card: card.spread, note=spread),
        Column(say("Sampled mean (95%)"), MEAN, lambda card: card.mc_mean, spare=2),
        Column(say("Mean with extra roll"), t.DECIMAL, helped, spare=3),
        Column(heading, t.DECIMAL, other, spare=1),
    ]


def odds_notes(cards: Sequence[CardOdds], play: Play) -> Iterator[str]:
    """What stands below a table with the `odds_columns`."""
    if play == "casual":
        note = say("Odds are the chance that the player whose turn it is wins, with casual play.")
    else:
        note = say("Odds are the chance that the player whose turn it is wins, with best play.")
    if trials := [card.mc.trials for card in cards if card.mc]:
        note += " " + say(
            "Trials a card: {trials}.", trials=numbers.whole_span(min(trials), max(trials))
        )
    yield note
    if any(card.scores is not None for card in cards):
        yield say(SCORE_NOTE)
    if any(len(card.exact or "") > numbers.LONGEST_FRACTION for card in cards):
        yield say("A long fraction shows its denominator's size; HTML, CSV and JSON have it whole.")
    if unsolved := _unsolved_note(cards):
        yield unsolved
    yield from method_notes(card.method for card in cards)


def _unsolved_note(cards: Sequence[CardOdds]) -> str:
    unsolved = [c.label for c in cards if c.odds and c.extra_roll and c.p_extra_roll is None]
    if not unsolved:
        return ""
    return say(
        "With the extra roll, too big to solve and so left out: {cards}.",
        cards=numbers.listed(unsolved),
    )


def skill_note() -> str:
    """Explains the column Skill."""
    return say(
        "Skill is best play less casual play, in percentage points. {casual}", casual=say(CASUAL)
    )


def example_lines(meaning: Meaning) -> Iterator[str]:
    """A line of attempts that win, and one of attempts that lose."""
    if meaning.winning:
        yield say("Wins: {attempts}", attempts="; ".join(meaning.winning))
    if meaning.losing:
        yield say("Loses: {attempts}", attempts="; ".join(meaning.losing))


def meaning_lines(meaning: Meaning) -> Iterator[str]:
    """The goal in words, and its examples."""
    yield say("Means: {words}", words=meaning.read_back)
    yield from example_lines(meaning)


class Bar(NamedTuple):
    """The chance of a score from `low` to `high`."""

    low: int
    high: int
    p: float
    or_more: bool = False  # it also holds all higher scores

    @property
    def label(self) -> str:
        low, high = numbers.whole(self.low), numbers.whole(self.high)
        if self.or_more:
            return say("{low} or more", low=low)
        return low if low == high else say("{low} to {high}", low=low, high=high)


def bars(scores: Sequence[ScoreChance]) -> list[Bar]:
    """A bar for each score, or if they are too many, for each of some equal ranges."""
    if len(scores) <= MOST_BARS:
        return [Bar(each.score, each.score, each.p) for each in scores]
    least, most = scores[0].score, scores[-1].score
    widths = (step * 10**power for power in range(len(str(most - least))) for step in (2, 5, 10))
    width = next(each for each in widths if most // each - least // each < MOST_BARS)
    return [
        Bar(max(least, at * width), min(most, (at + 1) * width - 1), sum(s.p for s in alike))
        for at, alike in groupby(scores, lambda each: each.score // width)
    ]


def card_bars(card: CardOdds) -> list[Bar]:
    """With unlimited rolls there may be no highest score, so a long thin tail is one bar."""
    scores = card.scores or ()
    if card.expected_rolls is None or len(scores) <= MOST_BARS:
        return bars(scores)
    tails = accumulate(each.p for each in reversed(scores))
    usual = max(1, sum(tail > RARE_TAIL for tail in tails))
    *found, last = bars(scores[:usual])
    rest = sum(each.p for each in scores[usual:])
    return [*found, last._replace(p=last.p + rest, or_more=usual < len(scores))]


def score_summary(card: CardOdds) -> str:
    """A score card's mean and spread, for the title of its chart."""
    return say(
        "mean {mean}, spread {spread}",
        mean=t.DECIMAL.text(card.mean),
        spread=t.DECIMAL.text(card.spread),
    )


def score_chart(card: CardOdds) -> Table[tuple[str, float]]:
    """A score card's bars as text, for a terminal."""
    rows = [(bar.label, bar.p) for bar in card_bars(card)]
    if card.p is not None and card.p < 1:
        rows.insert(0, (say("no score"), 1 - card.p))
    top = max(p for _, p in rows)
    columns: list[Column[tuple[str, float]]] = [
        Column(say("Score"), t.FIGURES, lambda row: row[0]),
        Column(say("Odds"), t.CHANCE, lambda row: row[1]),
        Column(say("How often"), t.TEXT, lambda row: "█" * round(LONGEST_BAR * row[1] / top)),
    ]
    return Table("score-chart", f"{card.label}: {score_summary(card)}", columns, rows)
