"""Who races, with which cards and by which rules."""

from dataclasses import dataclass

from balance.errors import BalanceError, did_you_mean
from balance.guessing.card import ClueCard
from balance.guessing.rules import GuessingRules
from balance.playing import check_table_size

POLICIES = ("never", "always", "smart")


@dataclass(frozen=True)
class Race:
    cards: tuple[ClueCard, ...]
    players: int
    rules: GuessingRules
    bots: tuple[str, ...] = ()  # a steal policy a seat; if empty, that of the rules for all
    edge: tuple[int, float] = (0, 1.0)  # a seat, and what its skill is multiplied by

    def __post_init__(self) -> None:
        self.rules.check()
        check_table_size(self.players)
        if not self.cards:
            raise BalanceError("a race needs at least one card")
        for bot in self.bots:
            if bot not in POLICIES:
                hint = did_you_mean(bot, POLICIES) or "use always, never or smart"
                raise BalanceError(f'"{bot}" is not a steal policy, as a clue deck needs; {hint}')
        if len(self.bots) not in (0, self.players):
            raise BalanceError(f"{self.players} players need {self.players} steal policies")

    @property
    def policies(self) -> tuple[str, ...]:
        return self.bots or (self.rules.steal_policy,) * self.players

    @property
    def skills(self) -> tuple[float, ...]:
        """By seat, whoever reads."""
        skills = [*self.rules.skill, *[1.0] * self.players][: self.players]
        skills[self.edge[0]] *= self.edge[1]
        return tuple(skills)

    @property
    def has_chips(self) -> bool:
        return self.rules.steals and self.players > 2

    @property
    def has_steals(self) -> bool:
        return self.has_chips and set(self.policies) != {"never"}
