"""What whole games of either kind add to a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from balance.reporting import defaults
from balance.reporting.page import Block, Finding

PILOT_GAMES = 200


@dataclass(frozen=True)
class GameSection:
    blocks: tuple[Block, ...] = ()
    findings: tuple[Finding, ...] = ()  # those that belong at the top of the page too
    assumptions: tuple[str, ...] = ()
    documents: Mapping[str, Mapping[str, object]] = field(default_factory=dict)


def for_the_top(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(found for found in findings if found.level != "note" or found.weight)


def affordable(budget: int, cost_a_game: float) -> int:
    """Fewer games where they are long, as with a pay table, to keep the report quick."""
    return max(PILOT_GAMES, min(defaults.GAMES, int(round(budget / cost_a_game, -2))))
