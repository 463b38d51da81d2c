"""The result of `--prices`, with its tables and its plot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from balance.errors import BalanceError
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.simulate.firmness import seated
from balance.games.zocken.simulate.price_findings import price_findings
from balance.games.zocken.simulate.prices import (
    LEAST_SHARE,
    Demand,
    Price,
    Pricing,
    Use,
    find_prices,
    most_share,
)
from balance.games.zocken.simulate.result import ZockenResult
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.results import table as t
from balance.results.page import Plot, Screen
from balance.results.table import Column, Table
from balance.sim import wording as w
from balance.sim.compare import Reply, unfinished_without
from balance.sim.outcome import outcome
from balance.sim.result import GamesResult
from balance.sim.statistics import Estimate
from balance.sim.sweep import Panel
from balance.text.language import N_, say
from balance.text.numbers import percent
from balance.text.phrase import later

_SHARES = {"of_purchases": N_("Share of purchases"), "of_chips": N_("Share of chips")}
_USES = {
    "unbought": N_("hardly bought"),
    "fits": N_("fits"),
    "crowds": N_("crowds out"),
    "unclear": N_("unclear"),
}


@dataclass(frozen=True, kw_only=True)
class AtPrice:
    """How much of an action is bought at one price, and the verdict on that."""

    cost: int
    games: int
    bought: Estimate
    of_purchases: Estimate | None
    of_chips: Estimate | None
    verdict: Use


@dataclass(frozen=True, kw_only=True)
class Suggestion(AtPrice):
    """Today's price, every price that was tried, and the one that these bots suggest."""

    bots: str | tuple[str, ...]
    suggested: int
    sweep: tuple[AtPrice, ...]


@dataclass(frozen=True, kw_only=True)
class ActionPrice(Suggestion):
    """A row of `--prices`."""

    action: str
    together: AtPrice | None  # with all the suggestions at once
    second_opinion: Suggestion | None


@dataclass(frozen=True, kw_only=True)
class Prices(Reply):
    """What each chip action should cost."""

    prices: tuple[ActionPrice, ...]

    def added_to(self, plain: GamesResult) -> GamesResult:
        """The plain run's result, with the prices in it."""
        both = super().added_to(plain)
        assert isinstance(both, ZockenResult)
        return replace(both, prices=self.prices)

    def table(self) -> Table[ActionPrice]:
        """A row for each action."""
        second = self.prices[0].second_opinion
        columns: list[Column[ActionPrice]] = [
            Column(say("Action"), t.TEXT, _label),
            Column(say("Cost"), t.WHOLE, lambda p: p.cost),
            Column(say("Bought a game"), w.MEAN, lambda p: p.bought, spare=2),
            Column(say("% of purchases"), w.SIZE, lambda p: p.of_purchases),
            Column(say("% of chips"), w.SIZE, lambda p: p.of_chips, spare=1),
            Column(say("Verdict"), t.TEXT, lambda p: say(_USES[p.verdict])),
            Column(say("Suggested"), t.WHOLE, lambda p: p.suggested),
            Column(
                say("By {bot}", bot=second and second.bots),
                t.WHOLE,
                lambda p: p.second_opinion and p.second_opinion.suggested,
            ),
        ]
        rule = say(
            "A price fits if the action makes up at least {least} of the purchases, and at most "
            "{most} of the chips spent. Else the nearest price that fits is suggested, or the "
            "one that comes closest.",
            least=percent(LEAST_SHARE, 0),
            most=percent(most_share(len(self.prices)), 0),
        )
        title = say("What each action should cost, in {setting}", setting=self.played)
        notes = [f"{rule} {say(w.INTERVALS)}"]
        fields = ("action", "cost", "bought", *_SHARES, "verdict", "suggested")
        return Table("prices", title, columns, self.prices, notes, ActionPrice, fields)

    def screen(self) -> Screen:
        """The findings in brief, and that table."""
        screen = super().screen()
        return replace(screen, figures=(*screen.figures, self.table()))

    def tables(self) -> Iterator[Table[Any]]:
        """That table, and each share at each price."""
        yield self.table()
        costs = sorted({each.cost for p in self.prices for each in p.sweep if each.of_chips})
        for key, name in _SHARES.items():
            columns: list[Column[int]] = [Column(say("Cost"), t.WHOLE, int)]
            columns += (Column(_label(p), w.SIZE, _by_cost(p, key).get) for p in self.prices)
            title = say("{share} in %, while the others keep their prices", share=say(name))
            yield Table("price-shares", title, columns, costs)

    def plot(self) -> Plot:
        """The same shares as charts."""
        from balance.sim.plots import sweep_plot

        panels = [
            Panel(
                _label(price),
                f"zocken.{price.action}_cost",
                {say(name): _by_cost(price, key) for key, name in _SHARES.items()},
                percent=True,
                now=price.cost,
                band=(LEAST_SHARE, most_share(len(self.prices))),
            )
            for price in self.prices
        ]
        caption = say(
            "Played by {bots}. A price fits if purchases are not below the green band, and chips "
            "not above it.",
            bots=w.name_bots(self.prices[0].bots),
        )
        return sweep_plot(say("Each action at each price"), caption, panels)


def _label(price: ActionPrice) -> str:
    return say(ACTIONS[price.action].label)


def _by_cost(price: ActionPrice, share: str) -> dict[int, Estimate | None]:
    return {each.cost: getattr(each, share) for each in price.sweep}


def suggest_prices(simulator: ZockenSimulator) -> Prices:
    """Tries the prices with the strongest bot, unless the run names its own."""
    setup, games, seed = simulator.setup, simulator.games, simulator.seed
    _check_actions(setup.rules.open_actions)
    table = seated(setup, simulator.best_bot) if simulator.tasks.run.bots is None else setup
    pricing = find_prices(table, games, seed, simulator.step)
    return Prices(
        prices=tuple(_action_price(price, pricing) for price in pricing.prices),
        findings=tuple(price_findings(pricing)),
        played=later(w.games_with, games, pricing.bots),
        unfinished=unfinished_without(simulator, outcome(simulator.lineup, games, seed)),
        warnings=simulator.warnings,
        notices=simulator.notices,
    )


def _check_actions(actions: tuple[str, ...]) -> None:
    if not actions:
        raise BalanceError(
            say(
                "--prices has nothing to price, as this game has no chip actions; "
                "leave it out, or name some in zocken.actions"
            )
        )
    if len(actions) == 1:
        raise BalanceError(
            say(
                "--prices weighs the chip actions against each other, and this game has only one; "
                "try its prices with --compare zocken.{action}_cost=1..8",
                action=actions[0],
            )
        )


def _action_price(price: Price, pricing: Pricing) -> ActionPrice:
    theirs, together = pricing.second.get(price.action), pricing.together.get(price.action)
    return ActionPrice(
        **vars(_suggestion(price, pricing.bots)),
        action=price.action,
        together=_at_price(together) if together else None,
        second_opinion=_suggestion(theirs, pricing.second_bot or "") if theirs else None,
    )


def _suggestion(price: Price, bots: str | tuple[str, ...]) -> Suggestion:
    now, sweep = vars(_at_price(price.now)), tuple(map(_at_price, price.sweep))
    return Suggestion(**now, bots=bots, suggested=price.suggested.cost, sweep=sweep)


def _at_price(each: Demand) -> AtPrice:
    return AtPrice(
        cost=each.cost,
        games=each.games,
        bought=each.bought,
        of_purchases=each.of_purchases,
        of_chips=each.of_chips,
        verdict=each.use,
    )
