"""Sets up a user's own game, for `simulate`, `report` and `check`."""

import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from balance.errors import BalanceError, did_you_mean
from balance.game import Game
from balance.run import Run, listed_bots, one_a_seat
from balance.settings import Settings
from balance.sheets.settings import convert_settings, setting_types
from balance.sim.play import Lineup
from balance.sim.script import check_reads_table, checked, file_of, load_game, mistakes_in
from balance.sim.simulator import Simulator
from balance.text.language import say
from balance.text.numbers import listed

GameSource: TypeAlias = "str | PathLike[str] | Game"


class OwnSimulator(Simulator):
    """Whole games of a user's own, as `run` asks. Its `chapter()` is the game's report."""

    def __init__(self, source: GameSource, run: Run) -> None:
        super().__init__(own_lineup(source, run), run.games, run.seed, run.step)
        self.decided_early = run.settings.warnings.decided_early

    def variant(self, label: str, settings: Settings) -> Lineup:
        """The game under the settings of one --compare, whose "KEY=VALUE" is `label`."""
        try:
            return replace(self.lineup, settings=own_settings(self.lineup.game, settings))
        except BalanceError as error:
            raise BalanceError(f"--compare {label}: {error}") from None


def own_lineup(source: GameSource, run: Run) -> Lineup:
    """The game, or the one in this file, with the run's `[game]` settings, table size and bots.

    Without bots named, every seat gets the game's first. `sim.outcome.outcome` plays the lineup.
    """
    game = load_game(source) if isinstance(source, str | PathLike) else checked(source)
    name = Path(file_of(game)).name
    if run.players not in (sizes := getattr(game, "players", [run.players])):
        raise BalanceError(
            say(
                "{game} seats {sizes} players, not {given}; change the number of players",
                game=name,
                sizes=listed(sizes, "or", most=None),
                given=run.players,
            )
        )
    bots = listed_bots(run) if run.bots is not None else (next(iter(game.bots)),)
    seated = one_a_seat(tuple(_bot(game, bot) for bot in bots), run)
    return Lineup(name, game, own_settings(game, run.settings), seated)


def _bot(game: Game, bot: Any) -> Any:
    if not isinstance(bot, str):
        return bot
    names = {name.lower(): name for name in game.bots}
    if bot.lower() not in names:
        fix = did_you_mean(bot, names) or say("the bots are {bots}", bots=listed(names, most=None))
        raise BalanceError(say('unknown bot "{bot}"; {fix}', bot=bot, fix=fix))
    return names[bot.lower()]


def own_settings(game: Game, settings: Settings) -> Any:
    """The game's own settings, changed by the `[game]` table."""
    with mistakes_in(file_of(game)):
        kind = type(game.settings)
        defaults = {name: getattr(game.settings, name) for name in setting_types(kind)}
        changed = convert_settings(copy.deepcopy(defaults) | settings.game, kind)
        limit = getattr(changed, "round_limit", 1)
        if not isinstance(limit, int) or limit < 1:
            raise BalanceError(say("round_limit must be a whole number of at least 1"))
        if any(getattr(changed, name) != defaults[name] for name in settings.game):
            check_reads_table(game)
    return changed


def qualified(change: str) -> str:
    """A "KEY=VALUE" whose key names no table, as "game.KEY=VALUE"."""
    key, equals, _ = change.partition("=")
    return f"game.{change.lstrip()}" if equals and "." not in key else change
