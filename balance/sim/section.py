"""The part of a report that comes from whole games."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from balance.results.finding import Finding
from balance.results.page import Block


@dataclass(frozen=True)
class GameSection:
    """Empty if no games were asked for."""

    blocks: tuple[Block, ...] = ()
    findings: tuple[Finding, ...] = ()  # those that belong at the top of the page too
    assumptions: tuple[str, ...] = ()
    results: Mapping[str, object] = field(default_factory=dict)  # by command, for report.json
