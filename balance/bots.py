"""What a bot of your own needs: the view it is given, and the moves it answers with."""

from balance.zocken.game.moves import Attempt, Card, Discard, ExtraTurn, ForceDraw, Move, Swap, View

__all__ = ["Attempt", "Card", "Discard", "ExtraTurn", "ForceDraw", "Move", "Swap", "View"]
