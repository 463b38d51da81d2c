"""What a `score` card scores: its mean, its spread, and how often each score comes up."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from balance.games.zocken.card import SampledCard, Skill
from balance.odds.solve import Odds, fraction_text
from balance.text import numbers
from balance.text.language import N_, say
from balance.views import table as t
from balance.views.table import Column, Table, tabulate

MOST_BARS = 30
LONGEST_BAR = 24  # cells
SCORES = t.Kind(str, cell=lambda scores: "; ".join(f"{s['score']}={s['p']}" for s in scores))
MEANING = N_(
    "A score card is played for its mean, and its odds are the chance of ending with a score. "
    "The spread is the standard deviation. In both figures, no score counts as 0."
)


class Bar(NamedTuple):
    low: int
    high: int
    p: float

    @property
    def label(self) -> str:
        low, high = numbers.whole(self.low), numbers.whole(self.high)
        return low if low == high else say("{low} to {high}", low=low, high=high)


def bars(odds: Odds) -> list[Bar]:
    """A bar for each score, or if they are too many, for each of some equal ranges."""
    scores = odds.scores or ()
    if len(scores) <= MOST_BARS:
        return [Bar(each.score, each.score, each.p) for each in scores]
    least, most = scores[0].score, scores[-1].score
    widths = (step * 10**power for power in range(len(str(most - least))) for step in (2, 5, 10))
    width = next(each for each in widths if most // each - least // each < MOST_BARS)
    return [
        Bar(max(least, at * width), min(most, (at + 1) * width - 1), sum(s.p for s in alike))
        for at, alike in groupby(scores, lambda each: each.score // width)
    ]


def summary(odds: Odds) -> str:
    return say(
        "mean {mean}, spread {spread}",
        mean=t.DECIMAL.text(odds.mean),
        spread=t.DECIMAL.text(odds.spread),
    )


def chart(name: str, odds: Odds) -> Table:
    """The bars as text, for a terminal."""
    rows = [(bar.label, bar.p) for bar in bars(odds)]
    if odds.p < 1:
        rows.insert(0, (say("no score"), 1 - odds.p))
    top = max(p for _, p in rows)
    columns: list[Column[tuple[str, float]]] = [
        Column(None, say("Score"), t.FIGURES, lambda row: row[0]),
        Column(None, say("Odds"), t.CHANCE, lambda row: row[1]),
        Column(None, say("How often"), t.TEXT, lambda row: "█" * round(LONGEST_BAR * row[1] / top)),
    ]
    return tabulate("score-chart", f"{name}: {summary(odds)}", columns, rows)


def score_columns(
    skill: Callable[[str], Skill], casual: bool, shown: bool
) -> list[Column[SampledCard]]:
    """Blank but for a score card. People see them only if they are `shown`."""

    def column(
        key: str | None,
        heading: str | None,
        kind: t.Kind,
        value: Callable[[SampledCard], object],
        spare: int = 0,
    ) -> Column[SampledCard]:
        def of_score_card(card: SampledCard) -> object:
            return None if card.odds.scores is None else value(card)

        return Column(key, heading if shown else None, kind, of_score_card, spare)

    def under(play: str) -> Callable[[SampledCard], float | None]:
        return lambda c: (odds := getattr(skill(c.card.id), play)) and odds.mean

    def other(card: SampledCard) -> float | None:
        """The mean with the other way of playing, where that differs."""
        mean = under("best" if casual else "casual")(card)
        return None if mean is None or abs(mean - (card.odds.mean or 0)) < 1e-9 else mean

    return [
        column("mean", say("Mean score"), t.DECIMAL, lambda c: c.odds.mean),
        column("exact_mean", say("Mean as a fraction"), t.FRACTION, _exact_mean, 5),
        column("spread", say("Spread"), t.DECIMAL, lambda c: c.odds.spread),
        column(
            "mc_mean",
            say("Sampled mean (95%)"),
            t.MEAN,
            lambda c: c.sample and t.record(c.sample.mean),
            2,
        ),
        column(
            "mean_extra_roll",
            say("Mean with extra roll"),
            t.DECIMAL,
            lambda c: c.odds.mean_extra_roll,
            3,
        ),
        column("mean_best", None, t.DECIMAL, under("best")),
        column("mean_casual", None, t.DECIMAL, under("casual")),
        column(
            None,
            say("Mean with best play") if casual else say("Mean with casual play"),
            t.DECIMAL,
            other,
            1,
        ),
        column(
            "scores",
            None,
            SCORES,
            lambda c: [{"score": s.score, "p": s.p} for s in c.odds.scores or ()],
        ),
    ]


def score_notes(odds: Iterable[Odds]) -> list[str]:
    return [say(MEANING)] if any(each.scores is not None for each in odds) else []


def _exact_mean(card: SampledCard) -> str | None:
    return None if card.odds.exact_mean is None else fraction_text(card.odds.exact_mean)
