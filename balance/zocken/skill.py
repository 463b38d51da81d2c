"""How much of a card's odds comes from playing it well."""

from dataclasses import dataclass, replace

from balance.errors import TaskError
from balance.odds.aim import Play
from balance.odds.result import Odds
from balance.zocken.card import TaskCard
from balance.zocken.solved import Basis, solve_card

_NUMERIC_NOISE = 2e-9


@dataclass(frozen=True)
class Skill:
    """Odds are None where they were given, or where that way of playing cannot be solved."""

    best: Odds | None = None
    casual: Odds | None = None

    @property
    def gap(self) -> float | None:
        """Best less casual. Below 0 where the other seats lose more by casual play than seat 0."""
        if self.best is None or self.casual is None:
            return None
        if self.best.exact is not None and self.casual.exact is not None:
            return float(self.best.exact - self.casual.exact)
        gap = self.best.p - self.casual.p
        return gap if abs(gap) > _NUMERIC_NOISE else 0.0


def skill_of(card: TaskCard, players: int, basis: Basis) -> Skill:
    def odds(play: Play) -> Odds | None:
        try:
            return solve_card(card, players, replace(basis, play=play)).odds
        except TaskError:
            return None

    return Skill(odds("best"), odds("casual")) if card.task else Skill()
