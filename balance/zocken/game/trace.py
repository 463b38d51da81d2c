"""One game, move by move."""

from balance.zocken.game.event import Event

__all__ = ["Event"]
