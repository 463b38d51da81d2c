"""What a chip and each action are worth, from paired games in which one seat is treated."""

from dataclasses import replace

from balance.arrays import Floats
from balance.sampling import Estimate
from balance.tallies import Mean, ratio
from balance.zocken.game.setup import ACTIONS, Setup
from balance.zocken.study.effects import FEWEST
from balance.zocken.study.experiment import Experiment
from balance.zocken.study.results import ActionWorth, ChipWorth


def chip_worth(experiment: Experiment) -> ChipWorth:
    setup = experiment.setup

    def one_more(counts: tuple[int, ...], seat: int) -> tuple[int, ...]:
        return tuple(n + (at == seat) for at, n in enumerate(counts or (0,) * setup.players))

    chip = experiment.gains(
        lambda seat: replace(setup, bonus_chips=one_more(setup.bonus_chips, seat))
    )
    turn = experiment.gains(
        lambda seat: replace(setup, head_start=one_more(setup.head_start, seat))
    )
    # Until the chip has changed a game, its scatter is 0 and the ratio would look exact.
    turns = ratio(chip, turn) if experiment.games >= FEWEST and chip.any() else None
    return ChipWorth(experiment.games, _mean(chip), _mean(turn), turns)


def action_worth(experiment: Experiment, action: str, bought: Estimate) -> ActionWorth:
    setup = experiment.setup
    cost = setup.rules.costs[ACTIONS.index(action)]
    if not bought.value:
        return ActionWorth(action, cost, bought, 0, None, None)

    def without(seat: int) -> Setup:
        bans = list(setup.forbidden or ((),) * setup.players)
        bans[seat] = (*bans[seat], action)
        return replace(setup, forbidden=tuple(bans))

    loss = _mean(0 - experiment.gains(without))
    per_chip = Estimate(loss.value / cost, loss.low / cost, loss.high / cost) if cost else None
    return ActionWorth(action, cost, bought, experiment.games, loss, per_chip)


def _mean(gains: Floats) -> Estimate:
    mean = Mean(-1, 1, step=1)
    mean.add(gains)
    return mean.estimate()
