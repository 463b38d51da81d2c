"""The result of `rewards`, and the tables in which people read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from balance.defaults import TABLE_SIZES
from balance.games.zocken.rewards.verdicts import Band, Group
from balance.games.zocken.rewards.wording import GROUP, GROUP_NAMES, VERDICT
from balance.games.zocken.wording import (
    CHIPS,
    ODDS,
    REWARD,
    REWARD_SPAN,
    at_table,
    in_rolls,
    manner,
    method_notes,
)
from balance.odds.induction import Play
from balance.results import table as t
from balance.results.data import ForPeople, Numbered, Span
from balance.results.finding import Finding, headline, worst_first
from balance.results.page import Block, Findings, Prose, Screen
from balance.results.table import Column, Table
from balance.sheets.result import DeckResult
from balance.text.language import say
from balance.text.numbers import Marked

_FEW_FINDINGS = 3  # leave room on one screen for the table of bands


@dataclass(frozen=True, kw_only=True)
class RewardRow:
    """A card's verdict. One without odds at this table size is `unranked`, and has no figures."""

    id: str
    name: str
    label: ForPeople[str]  # its name, with its id when two cards share one
    group: Group
    p: float | None = None
    p_extra_roll: float | None = None
    method: str | None = None
    interval: Span | None = None
    chips: int | str | None
    penalty: int = 0
    mean_reward: float | None = None  # of a card that pays its score, when won
    verdict: str = "unranked"
    suggested: int | None = None
    range: Span | None = None
    instead: tuple[str, ...] | None = None
    conflicts: tuple[str, ...] | None = None
    expected_chips: float | None = None
    mean_attempts: float | None = None
    expected_rolls: float | None = None  # of a card that is rolled until it is won
    play: Play
    deck: str
    # The chances again, each with its method, so that no estimate is shown as exact.
    odds: ForPeople[Marked | None] = None
    odds_extra_roll: ForPeople[Marked | None] = None

    @property
    def new_chips(self) -> int | None:
        """The suggested reward, if the card should get it."""
        return None if self.verdict in ("ok", "doubtful", "impossible") else self.suggested


@dataclass(frozen=True, kw_only=True)
class TableSizesRow:
    """An all-player card at each table size. A figure is None where it is not known."""

    id: str
    name: str
    chips: int | None
    method: str
    p_2: float | None
    p_3: float | None
    p_4: float | None
    p_5: float | None
    p_6: float | None
    verdicts: Annotated[tuple[str | None, ...], Numbered(TABLE_SIZES[0])]
    deck: str
    odds: ForPeople[dict[int, Marked]]  # by table size


@dataclass(frozen=True, kw_only=True)
class RewardsResult(DeckResult):
    """The verdict on every card that has a copy."""

    play: Play
    cards: tuple[RewardRow, ...]
    bands: tuple[Band, ...]
    table_sizes: tuple[TableSizesRow, ...]
    findings: tuple[Finding, ...]  # worst first
    size_notes: ForPeople[tuple[str, ...]]

    def screen(self) -> Screen:
        found = worst_first((*self.warnings, *self.findings))
        facts = [each.text for each in found if each.kind in ("in_order", "odds_spread")]
        figures: list[Block] = [Prose(" ".join(facts))] if facts else []
        if sum(each.level in ("fix", "warning") for each in found) <= _FEW_FINDINGS:
            figures.append(self.bands_table())
        return Screen(headline(found), found, tuple(figures))

    def blocks(self) -> Iterator[Block]:
        # The findings come last, which is where a terminal leaves the eye.
        found = worst_first((*self.warnings, *self.findings))
        yield from (self.table(), self.bands_table(), self.sizes_table())
        yield from (Prose(headline(found)), Findings(found))

    def table(self) -> Table[RewardRow]:
        several = len({card.deck for card in self.cards}) > 1
        plain = say(
            "Verdicts rest on the plain odds. Players who buy the extra roll meet the other figure."
        )
        columns: list[Column[RewardRow]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label),
            Column(say("Group"), GROUP, lambda card: card.group, spare=1),
            Column(say("Odds"), ODDS, lambda card: card.odds),
            Column(say("With extra roll"), t.CHANCE, lambda card: card.odds_extra_roll, note=plain),
            Column(say("Mean rolls"), t.DECIMAL, lambda card: card.expected_rolls),
            Column(say("Chips"), CHIPS, lambda card: card.chips),
            Column(say("Penalty"), t.WHOLE, lambda card: card.penalty or None),
            Column(say("Mean when won"), REWARD, lambda card: card.mean_reward),
            Column(say("Verdict"), VERDICT, lambda card: card.verdict),
            Column(say("Pay"), t.WHOLE, lambda card: card.new_chips),
            Column(say("Fits"), REWARD_SPAN, lambda card: card.range),
            Column(say("Chips per try"), t.DECIMAL, _expected_chips, spare=2),
            Column(say("Tries to win"), t.DECIMAL, _mean_attempts, spare=3),
            Column(say("File"), t.TEXT, lambda card: card.deck if several else None, spare=2),
        ]
        notes = [
            say(
                "Fits: the rewards that keep a card in order, once the flagged cards are repriced."
            ),
            *method_notes(card.method for card in self.cards),
        ]
        title = say("Rewards {setting}", setting=at_table(self.players, self.play))
        return Table("rewards", title, columns, self.cards, notes, RewardRow)

    def bands_table(self) -> Table[Band]:
        """The hardest and the easiest card that pay each reward."""
        odds = {
            card.id: in_rolls(card.expected_rolls)
            if card.expected_rolls
            else t.CHANCE.text(card.odds)
            for card in self.cards
            if card.odds
        }
        columns: list[Column[Band]] = [
            Column(say("Group"), t.TEXT, lambda band: say(GROUP_NAMES[band.group])),
            Column(say("Chips"), t.WHOLE, lambda band: band.chips),
            Column(say("Cards"), t.WHOLE, lambda band: len(band.cards)),
            Column(say("Hardest"), t.FIGURES, lambda band: odds[band.cards[0]]),
            Column(say("Easiest"), t.FIGURES, lambda band: odds[band.cards[-1]]),
            Column(say("Width"), t.TEXT, lambda band: say("too wide") if band.wide else ""),
        ]
        title = say("The odds that each reward covers{manner}", manner=manner(self.play))
        fields = ("group", "chips", "low", "high", "wide", "cards")
        return Table("bands", title, columns, self.bands, (), Band, fields)

    def sizes_table(self) -> Table[TableSizesRow]:
        """The odds of the all-player cards, from two players to six."""

        def size(players: int) -> Column[TableSizesRow]:
            heading = say("{n} players", n=players)
            return Column(heading, t.CHANCE, lambda card: card.odds.get(players))

        columns: list[Column[TableSizesRow]] = [
            Column(say("Card"), t.TEXT, lambda card: card.name),
            Column(say("Chips"), t.WHOLE, lambda card: card.chips, spare=1),
            *map(size, TABLE_SIZES),
        ]
        title = say("All-player cards at each table size{manner}", manner=manner(self.play))
        rows = self.table_sizes
        return Table("table-sizes", title, columns, rows, self.size_notes, TableSizesRow)


def _expected_chips(card: RewardRow) -> Marked | float | None:
    if card.interval and card.expected_chips is not None and isinstance(card.chips, int):
        low, high = (p * card.chips - (1 - p) * card.penalty for p in card.interval)
        return Marked(card.expected_chips, "sampled", (low, high))
    return card.expected_chips


def _mean_attempts(card: RewardRow) -> Marked | float | None:
    if card.interval and card.mean_attempts is not None:
        low, high = card.interval
        return Marked(card.mean_attempts, "sampled", (1 / high, 1 / low))
    return card.mean_attempts
