"""What a bot of your own needs: the view it is given, and the moves it answers with."""

from balance.games.zocken.play.actions import (
    Attempt,
    Card,
    Discard,
    ExtraTurn,
    ForceDraw,
    Move,
    Swap,
)
from balance.games.zocken.play.setup import View

__all__ = ["Attempt", "Card", "Discard", "ExtraTurn", "ForceDraw", "Move", "Swap", "View"]
