"""Whole games of a task deck, for people and for programs."""

from collections.abc import Mapping

import msgspec

from balance.language import say
from balance.reporting.comparison import side_by_side
from balance.reporting.estimates import record
from balance.reporting.games import tables
from balance.reporting.games.assumptions import game_assumptions
from balance.reporting.games.compare import compared
from balance.reporting.games.findings import game_findings, unfinished
from balance.reporting.games.study import GameStudy
from balance.reporting.page import Block, Findings, Points, Prose
from balance.reporting.run import Answer, finding_records
from balance.zocken.game.rules import ZockenRules


def games_answer(study: GameStudy, changes: Mapping[str, ZockenRules] | None = None) -> Answer:
    """With rule changes, people get the comparisons alone; programs get everything."""
    variants = {label: study.variant(label, rules) for label, rules in (changes or {}).items()}
    findings, table = game_findings(study), tables.cards(study)
    comparisons = [compared(study, label, variant) for label, variant in variants.items()]
    changed = [found for each in comparisons for found in each.findings]
    warnings = tuple(study.tasks.warnings())
    document = games_document(study) | {
        "comparisons": [each.document for each in comparisons],
        "assumptions": game_assumptions(study),
        "findings": finding_records([*changed, *findings]),
        "warnings": finding_records(warnings),
    }
    blocks: tuple[Block, ...] = (
        Prose(f"{study.tasks.deck.name}: {study.setting}."),
        Findings(tuple(findings)),
        tables.seats(study),
        tables.figures(study),
        tables.actions(study),
        table,
        tables.table_sizes(study),
        Points(say("Assumptions"), game_assumptions(study)),
    )
    if comparisons:
        changed += unfinished(study.found.outcome, study.setup.rules.round_limit, " as they are")
        table, blocks = side_by_side(comparisons, changed)
    return Answer(study.tasks.notices(), table, document, blocks, warnings)


def games_document(study: GameStudy) -> dict[str, object]:
    outcome, chip, neutral = study.found.outcome, study.found.chip, study.found.neutral
    luck = outcome.luck
    return study.tasks.about() | {
        "games": outcome.games,
        "seed": study.run.seed,
        "bots": study.bots,
        "rules": msgspec.to_builtins(study.setup.rules),
        "seats": tables.seats(study).records(),
        "rounds": record(outcome.rounds, "mean"),
        "attempts": record(outcome.attempts, "mean"),
        "unfinished": outcome.unfinished.value,
        "unfinished_interval": [outcome.unfinished.low, outcome.unfinished.high],
        "ties": record(outcome.ties),
        "tie_breaks": record(outcome.tie_breaks),
        "bank_dry": record(outcome.bank_dry),
        "effect_spread": record(outcome.effect_spread),
        "luck": luck
        and {"favourite": record(luck.favourite), "even": luck.even, "share": record(luck.share)},
        "chip": {
            "games": chip.games,
            "win": record(chip.win),
            "turn": record(chip.turn),
            "turns": record(chip.turns),
        },
        "reward_range": [neutral.least, neutral.most],
        "actions": tables.actions(study).records(),
        "table_sizes": tables.table_sizes(study).records(),
        "cards": tables.cards(study).records(),
    }
