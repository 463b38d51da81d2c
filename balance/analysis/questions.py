"""Questions about the rules: what a change does, which open rules matter, and the prices."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from balance.analysis.games import GameAnalysis, WholeGames
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.games.game import Game
from balance.games.verdicts import Reading, flips, read_seats
from balance.games.zocken.game import Zocken
from balance.games.zocken.prices import Demand, Price, demand, repriced, sweep_prices
from balance.games.zocken.rules import OPEN_POINTS
from balance.statistics import Estimate
from balance.text.language import say

MOST_VALUES = 25
SECOND_GAMES = 10_000  # past this, the second bot plays half as many games as the run
STRONG_BOTS = ("expert", "smart")  # the strongest first
_RANGE = re.compile(r"(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})")
_OPEN_RACE = {"chip_returns": (True, False), "moves_first": ("solver", "reader")}


@dataclass(frozen=True)
class WhatIf:
    """One --compare. Each variant is a list of "KEY=VALUE", by its label."""

    text: str
    variants: Mapping[str, tuple[str, ...]]
    key: str = ""  # the setting with a range, and its values in the order of the variants
    values: range = range(0)


def what_if(text: str) -> WhatIf:
    text = text.strip()
    changes = re.split(r"\s+and\s+", text, flags=re.IGNORECASE)
    keys = [change.partition("=")[0].strip() for change in changes]
    ranged = [at for at, change in enumerate(changes) if ".." in change.partition("=")[2]]

    def refused(why: str) -> BalanceError:
        return BalanceError(f"--compare {text}: {why}")

    if any(change.count("=") > 1 for change in changes):
        raise refused(say('join changes with "and", as in "zocken.bank=48 and zocken.swap_cost=2"'))
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise refused(say("{key} is changed twice; give each its own --compare", key=twice[0]))
    if not ranged:
        return WhatIf(text, {text: tuple(changes)})
    if len(ranged) > 1:
        raise refused(say("only one setting can have a range; give each its own --compare"))
    at = ranged[0]
    ends = _RANGE.fullmatch(changes[at].partition("=")[2].strip())
    if not ends or not (values := range(int(ends[1]), int(ends[2]) + 1)):
        raise refused(say("a range runs from a whole number up to another, as in 2..6"))
    if len(values) > MOST_VALUES:
        raise refused(
            say(
                "a range holds at most {most} values; narrow it, or repeat --compare with "
                "single values",
                most=MOST_VALUES,
            )
        )
    variants = ((*changes[:at], f"{keys[at]}={value}", *changes[at + 1 :]) for value in values)
    return WhatIf(text, {" and ".join(each): each for each in variants}, keys[at], values)


def other_readings(settings: Settings, section: str) -> dict[str, Settings]:
    """The settings with each open rule read the other way, by its "KEY=VALUE"."""
    rules, readings = getattr(settings, section), {}
    points = dict.fromkeys(OPEN_POINTS, (True, False)) if section == "zocken" else _OPEN_RACE
    for point, (one, other) in points.items():
        value = other if getattr(rules, point) == one else one
        changed = msgspec.structs.replace(rules, **{point: value})
        label = f"{section}.{point}={str(value).lower()}"
        readings[label] = msgspec.structs.replace(settings, **{section: changed})
    return readings


@dataclass(frozen=True)
class Ruling:
    """The verdicts of one table of bots, as the rules are and with one read the other way."""

    bots: str
    base: Mapping[str, Reading]
    variant: Mapping[str, Reading]
    changes: Mapping[str, Mapping[str, Estimate]]  # paired, of the figures behind each verdict

    def flipped(self, key: str) -> bool | None:
        """None if these games cannot tell."""
        if key not in self.base or key not in self.variant:
            return None
        return flips(self.base[key], self.variant[key], self.changes.get(key, {}))

    @property
    def flips(self) -> list[str]:
        return [key for key in self.base if self.flipped(key)]

    @property
    def unclear(self) -> list[str]:
        return [key for key in {**self.base, **self.variant} if self.flipped(key) is None]


def rulings(
    analysis: WholeGames[Any, Any, Any, Any],
    played: Mapping[str, tuple[Game[Any, Any, Any], Any]],
) -> dict[str, list[Ruling]]:
    """For each variant and its comparison: by the run's own bots, then by the other strong bot."""
    game, run = analysis.game, analysis.run

    def ruling(bots: str, both: Any) -> Ruling:
        if isinstance(game, Zocken):
            old, new = game.readings(both.base), game.readings(both.variant)
            return Ruling(bots, old, new, game.changes(both))
        old, new = ({"seats": read_seats(each)} for each in (both.base, both.variant))
        changes = {str(seat): change for seat, change in enumerate(both.change.seats)}
        return Ruling(bots, old, new, {"seats": changes})

    own = ",".join(dict.fromkeys(game.bots))
    found = {label: [ruling(own, both)] for label, (_, both) in played.items()}
    if isinstance(game, Zocken) and (second := _second_bot(game)):
        games = min(analysis.games, max(SECOND_GAMES, analysis.games // 2))
        progress = run.step(say("Asking {bot} bots too", bot=second))
        for at, (label, (variant, _)) in enumerate(played.items(), 1):
            assert isinstance(variant, Zocken)
            both = game.seated(second).compare(variant.seated(second), games, run.seed, None)
            found[label].append(ruling(second, both))
            if progress:
                progress(at, len(played))
    return found


def _second_bot(game: Zocken) -> str | None:
    others = [bot for bot in STRONG_BOTS if {bot} != set(game.bots)]
    return others[0] if len(others) == 1 else None


@dataclass(frozen=True)
class Pricing:
    """By the strongest bot, unless the run names its own."""

    analysis: GameAnalysis

    @cached_property
    def game(self) -> Zocken:
        game = self.analysis.game
        return game if self.analysis.run.bots is not None else game.seated(STRONG_BOTS[0])

    @property
    def second_bot(self) -> str | None:
        return _second_bot(self.game)

    @cached_property
    def prices(self) -> tuple[Price, ...]:
        return self._swept(self.game)

    @cached_property
    def second(self) -> dict[str, Price]:
        if not self.second_bot:
            return {}
        return {each.action: each for each in self._swept(self.game.seated(self.second_bot))}

    @cached_property
    def changes(self) -> dict[str, int]:
        return {p.action: p.suggested.cost for p in self.prices if p.suggested is not p.now}

    @cached_property
    def together(self) -> dict[str, Demand]:
        """With all the suggestions at once, since each was found with the other prices as is."""
        if not self.changes:
            return {}
        analysis = self.analysis
        analysis.run.step(say("Trying the suggested prices together"))
        return demand(repriced(self.game.setup, self.changes), analysis.games, analysis.run.seed)

    def _swept(self, game: Zocken) -> tuple[Price, ...]:
        run = self.analysis.run
        step = run.step(say("Trying prices with {bot} bots", bot=game.bots[0]))
        return sweep_prices(game.setup, self.analysis.games, run.seed, step)
