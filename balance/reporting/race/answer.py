"""Races with a clue deck, for people and for programs."""

from collections.abc import Mapping

import msgspec

from balance.decks.settings import Settings
from balance.guessing.race.assumptions import all_assumptions
from balance.guessing.race.setup import Race
from balance.language import say
from balance.reporting.comparison import (
    Compared,
    change_records,
    change_table,
    difference,
    side_by_side,
)
from balance.reporting.estimates import record
from balance.reporting.page import Block, Findings, Points, Prose
from balance.reporting.race import tables
from balance.reporting.race.findings import race_findings, unfinished
from balance.reporting.race.study import RaceStudy
from balance.reporting.run import Answer, about, deck_warnings, finding_records, starter_notice


def race_answer(study: RaceStudy, changes: Mapping[str, Settings] | None = None) -> Answer:
    """With rule changes, people get the comparisons alone; programs get everything."""
    variants = {label: study.variant(label, each) for label, each in (changes or {}).items()}
    findings, table, assumed = (
        race_findings(study),
        tables.cards(study),
        all_assumptions(study.race),
    )
    comparisons = [_compared(study, label, variant) for label, variant in variants.items()]
    changed = [found for each in comparisons for found in each.findings]
    warnings = tuple(deck_warnings(study.deck))
    document = _document(study) | {
        "cards": table.records(),
        "comparisons": [each.document for each in comparisons],
        "assumptions": assumed,
        "findings": finding_records([*changed, *findings]),
        "warnings": finding_records(warnings),
    }
    blocks: tuple[Block, ...] = (
        Prose(f"{study.deck.name}: {study.setting}."),
        Findings(tuple(findings)),
        *(each for part in tables.ALL if (each := part(study)).rows),
        Points(say("Assumptions"), assumed),
    )
    if comparisons:
        changed += unfinished(study.found.outcome, study.race, " as they are")
        table, blocks = side_by_side(comparisons, changed)
    return Answer(starter_notice(study.deck), table, document, blocks, warnings)


def _document(study: RaceStudy) -> dict[str, object]:
    outcome = study.found.outcome
    return about(study.deck, study.run) | {
        "games": outcome.games,
        "seed": study.run.seed,
        "bots": study.race.policies,
        "rules": msgspec.to_builtins(study.race.rules),
        "seats": tables.seats(study).records(),
        **{key: record(outcome.overall[key]) for key in tables.FIGURES},
        "rounds": record(outcome.rounds, "mean"),
        "unfinished": outcome.unfinished.value,
        "unfinished_interval": [outcome.unfinished.low, outcome.unfinished.high],
        "steal_effects": tables.steals(study).records(),
        "skill": tables.skill(study).records(),
    }


def _compared(study: RaceStudy, label: str, variant: Race) -> Compared:
    both = study.compare(variant)
    rows, title = tables.change_rows(both), f"{label}, in {study.setting}"
    table = change_table("race-compare", title, label, rows, tables.paired_note())
    findings = (difference(label, rows), *unfinished(both.variant, variant, f" with {label}"))
    return Compared(findings, table, {"setting": label, "figures": change_records(table)})
