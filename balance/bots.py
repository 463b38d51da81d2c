"""What a bot of your own needs: the view it is given, and the moves it answers with."""

from balance.games.zocken.play.setup import (
    Attempt,
    Card,
    Discard,
    ExtraTurn,
    ForceDraw,
    Move,
    Swap,
    View,
)

__all__ = ["Attempt", "Card", "Discard", "ExtraTurn", "ForceDraw", "Move", "Swap", "View"]
