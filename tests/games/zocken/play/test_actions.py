import subprocess
import sys
from typing import get_args

import pytest

from balance import bots
from balance.errors import BalanceError
from balance.games.zocken.play.actions import ACTIONS, PASS, can_target, carry_out
from balance.games.zocken.play.batches import trace, uncompiled
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.play.state import lay_out
from balance.games.zocken.rules import ZockenRules
from balance.text.language import speaking
from tests.games.zocken.play.tables import card, first, script, starter, table


@pytest.mark.parametrize("name", ACTIONS)
def test_an_action_has_a_public_move_a_price_and_an_event_for_each_purchase(name):
    move = ACTIONS[name].move
    assert move.__name__ in bots.__all__ and move in get_args(bots.Move)
    rules = ZockenRules(start_chips=9, **{f"{name}_cost": 7})
    setup = Setup(starter(4), 4, rules, ("random",) * 4)
    paid = {e.amount for game in range(20) for e in trace(setup, 1, game) if e.kind == name}
    assert paid == {7}


def test_an_unknown_action_is_an_error():
    setup = table(card(1))
    state = uncompiled(setup, lay_out(setup, 1))
    state.table.action = PASS
    with pytest.raises(ValueError, match="no such chip action"):
        carry_out(state.table, state.players, state.piles, state.players[0], 0, 1)
    with pytest.raises(ValueError, match="no such chip action"):
        can_target(state.table, PASS, 1)


def test_the_table_loads_without_numba():
    code = "import sys, balance.games.zocken.play.batches; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_errors_in_german():
    with speaking("de"):
        with pytest.raises(BalanceError, match=r"swap_cost muss zwischen 0 und 1\.000\.000"):
            ZockenRules(swap_cost=-1)
        with pytest.raises(BalanceError, match="zu klein zum Austeilen"):
            table(card(1, copies=2))
        with pytest.raises(BalanceError, match=r"braucht es 2 Chips .* einen gescheiterten"):
            trace(table(card(1), bots=(script(bots.Discard()), first)), 1)
