"""The result of `tune`: the changed cards, and the deck's figures before and after."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from balance.games.zocken.tune.effects import EASY_FROM, HARD_BELOW
from balance.games.zocken.tune.proposal import JUDGE
from balance.odds.induction import Play
from balance.results import table as t
from balance.results.data import ByPosition, ForPeople
from balance.results.finding import Finding, headline, worst_first
from balance.results.page import Block, Findings, Prose, Screen
from balance.results.table import Column, Table
from balance.sheets.result import DeckResult
from balance.sim.statistics import Estimate
from balance.sim.wording import MEAN, points, size
from balance.text.language import say
from balance.text.numbers import Marked, counted, listed, tick_percent
from balance.text.phrase import Text

_MOST_REWARDS = 10  # that get a row each
_SCREEN_CHANGES = 8
_SCREEN_NOTES = ("not_varied", "too_small")


@dataclass(frozen=True, kw_only=True)
class CardState:
    """A card before or after tuning."""

    id: str
    chips: int | str | None
    dice: str | None
    rolls: int | str | None
    p: float
    p_extra_roll: float | None
    method: str
    interval: ByPosition[float] | None
    effect: Estimate | None
    odds: ForPeople[Marked]
    odds_extra_roll: ForPeople[Marked | None]


@dataclass(frozen=True)
class Cell:
    """A cell that tuning has changed, in the sheet's own spelling."""

    heading: str
    address: Text  # such as "F14"
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class Change:
    """A card that tuning has changed."""

    id: str
    name: str
    label: ForPeople[str]
    change: Text
    reason: Text
    rewrite_text: bool
    before: CardState
    after: CardState
    deck: str
    cells: ForPeople[tuple[Cell, ...]]

    @property
    def odds(self) -> str:
        """Before and after, in words."""
        return _odds(self.before.odds, self.after.odds)

    @property
    def effects(self) -> str:
        """The same for its effect. Blank if no games tell."""
        ends = self.before.effect, self.after.effect
        was, now = (_if_known(end, points) for end in ends)
        return f"{was} → {now}" if any(ends) else ""


@dataclass(frozen=True)
class ConflictingPair:
    """A harder card, and an easier one that pays more."""

    harder: str
    easier: str


@dataclass(frozen=True, kw_only=True)
class DeckState:
    """The deck before or after tuning. Sampled figures are None if no games were played."""

    conflicts: tuple[ConflictingPair, ...]
    unpriced: tuple[str, ...]
    hard_cards: int
    hard_solo_cards: int
    easy_cards: int
    effect_spread: Estimate | None
    expert_effect_spread: Estimate | None
    rounds: Estimate | None
    unfinished: Estimate | None
    cards: tuple[CardState, ...]


@dataclass(frozen=True, kw_only=True)
class TuneResult(DeckResult):
    """What tuning changed, and the evidence for it."""

    play: Play
    out: Path | None
    tuned: str  # the one file whose cards could change
    vary: tuple[str, ...]
    games: int  # played of each deck
    expert_games: int
    bots: tuple[str, ...]
    seed: int
    changes: tuple[Change, ...]
    before: DeckState
    after: DeckState
    findings: tuple[Finding, ...]
    varied: ForPeople[bool]  # dice or rolls were changed
    dealt: ForPeople[bool]  # the cards go into hands, and so have effects

    def blocks(self) -> Iterator[Block]:
        yield from (self.table(), self.comparison(), Findings(self.findings))

    def screen(self) -> Screen:
        to_do = [found for found in self.findings if found.kind != "changed"]
        findings = worst_first([*self.warnings, *to_do, *self._rewriting()])
        figures: list[Block] = []
        if self.changes:
            table, shown = self.table(), self.changes[:_SCREEN_CHANGES]
            title = table.title
            if len(shown) < len(self.changes):
                title = say("The first {count} changes", count=len(shown))
            figures.append(Table(table.name, title, table.columns[:3], shown))
            comparison = self.comparison()
            rows = [name for name, _ in self._main_figures(self.before)]
            figures.append(replace(comparison, rows=rows, notes=()))
        figures += [
            Prose(found.brief)
            for found in to_do
            if found.kind in _SCREEN_NOTES and found.level == "note"
        ]
        done = next(found.message for found in to_do if found.kind == "tuned")
        return Screen(f"{done} {headline(findings)}", findings, tuple(figures))

    def _rewriting(self) -> Iterator[Finding]:
        """One finding for all the texts that state what was changed."""
        if stale := [card.label for card in self.changes if card.rewrite_text]:
            message = say(
                "The text still gives the old dice, rolls or chips on {cards}.",
                cards=listed(stale, most=None),
            )
            remedy = say("Rewrite it in the new deck.")
            yield Finding("changed", "fix", message, remedy=remedy, cards=len(stale))

    def table(self) -> Table[Change]:
        columns: list[Column[Change]] = [
            Column(say("Card"), t.TEXT, lambda card: card.label),
            Column(say("Change"), t.TEXT, lambda card: card.change),
            Column(say("Odds"), t.TEXT, lambda card: card.odds),
            Column(
                say("With extra roll"),
                t.TEXT,
                lambda card: _odds(card.before.odds_extra_roll, card.after.odds_extra_roll),
                spare=1,
            ),
            Column(say("Effect, in points"), t.TEXT, lambda card: card.effects),
        ]
        note = say("Effect: the change in a player's chance of winning from being dealt the card.")
        shared = say("An effect also moves with the changes to all the other cards.")
        notes = [note, shared] if self.games and self.dealt else []
        return Table("changes", say("Changes"), columns, self.changes, notes, Change)

    def comparison(self) -> Table[str]:
        """The deck's figures before and after."""
        before, after = dict(self._figures(self.before)), dict(self._figures(self.after))
        columns: list[Column[str]] = [
            Column(say("Figure"), t.TEXT, str),
            Column(say("Before"), t.FIGURES, before.get),
            Column(say("After"), t.FIGURES, after.get),
        ]
        title = say("The deck at a table of {players}", players=self.players)
        return Table("tuning", title, columns, list(before), list(self._notes()))

    def _main_figures(self, deck: DeckState) -> Iterator[tuple[str, object]]:
        yield say("Pairs in which the harder card pays less"), len(deck.conflicts)
        if self.games and self.dealt:
            yield say("Spread of effects, in points"), _if_known(deck.effect_spread, size)
        if self.expert_games:
            heading = say("Spread with {bot} bots", bot=JUDGE)
            yield heading, _if_known(deck.expert_effect_spread, size)

    def _figures(self, deck: DeckState) -> Iterator[tuple[str, object]]:
        yield from self._main_figures(deck)
        if self.before.unpriced:
            yield say("Unpriced cards"), len(deck.unpriced)
        yield say("Solo cards under {odds}", odds=tick_percent(HARD_BELOW)), deck.hard_solo_cards
        yield say("Cards at {odds} or more", odds=tick_percent(EASY_FROM)), deck.easy_cards
        paid = {c.chips for c in self.before.cards + self.after.cards if isinstance(c.chips, int)}
        if self.varied and len(paid) <= _MOST_REWARDS:
            for chips in sorted(paid):
                paying = sum(card.chips == chips for card in deck.cards)
                yield say("Cards that pay {chips}", chips=chips), paying
        if self.games:
            yield say("Rounds a game"), MEAN.text(deck.rounds)

    def _notes(self) -> Iterator[str]:
        if not self.games:
            return
        yield say(
            "From {games} of each deck, with {bots} bots.",
            games=counted(self.games, "game", "games"),
            bots=listed(list(dict.fromkeys(self.bots))),
        )
        if self.before.unpriced:
            yield say("Unpriced cards were played at their suggested rewards.")


def _if_known(figure: Estimate | None, write: Callable[[Estimate], str]) -> str:
    return write(figure) if figure else say("too few games")


def _odds(before: Marked | None, after: Marked | None) -> str:
    was, now = t.CHANCE.text(before), t.CHANCE.text(after)
    return was if was == now else f"{was} → {now}"
