"""`--compare`: reads what was asked, plays each variant against the base game, and answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.errors import BalanceError
from balance.results.data import ForPeople
from balance.results.finding import Finding, worst_first
from balance.results.page import Block, Findings, Plot, Screen
from balance.results.result import Result
from balance.results.table import Table
from balance.sim.changes import Change, Compared, change_table, tension_changes
from balance.sim.findings import STOPPED_AS_THEY_ARE, STOPPED_WITH, unfinished_findings
from balance.sim.outcome import Outcome
from balance.sim.play import Lineup
from balance.sim.result import GamesResult, games_screen
from balance.sim.simulator import BothWays, Simulator
from balance.sim.sweep import Sweep
from balance.text.language import N_, say
from balance.text.numbers import listed
from balance.text.phrase import Text, joined, phrase

MOST_VALUES = 25
_RANGE = re.compile(r"(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})")


@dataclass(frozen=True)
class WhatIf:
    """One --compare. Each variant is a list of "KEY=VALUE", by its label."""

    text: str
    variants: Mapping[str, tuple[str, ...]]
    key: str = ""  # the setting with a range, and its values in the order of the variants
    values: range = range(0)


def what_if(text: str) -> WhatIf:
    """Reads "KEY=VALUE", "KEY=LOW..HIGH" or "A=1 and B=2"."""
    text = text.strip()
    changes = re.split(r"\s+and\s+", text, flags=re.IGNORECASE)
    keys = [change.partition("=")[0].strip() for change in changes]
    ranged = [at for at, change in enumerate(changes) if ".." in change.partition("=")[2]]

    def refused(why: str) -> BalanceError:
        return BalanceError(f"--compare {text}: {why}")

    if any(change.count("=") > 1 for change in changes):
        raise refused(say('join changes with "and", as in "A=1 and B=2"'))
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise refused(say("{key} is changed twice; give each its own --compare", key=twice[0]))
    if not ranged:
        return WhatIf(text, {text: tuple(changes)})
    if len(ranged) > 1:
        raise refused(say("only one setting can have a range; give each its own --compare"))
    at = ranged[0]
    ends = _RANGE.fullmatch(changes[at].partition("=")[2].strip())
    if not ends or not (values := range(int(ends[1]), int(ends[2]) + 1)):
        raise refused(say("a range runs from a whole number up to another, as in 2..6"))
    if len(values) > MOST_VALUES:
        raise refused(
            say(
                "a range holds at most {most} values; narrow it, or repeat --compare with "
                "single values",
                most=MOST_VALUES,
            )
        )
    variants = ((*changes[:at], f"{keys[at]}={value}", *changes[at + 1 :]) for value in values)
    return WhatIf(text, {" and ".join(each): each for each in variants}, keys[at], values)


@dataclass(frozen=True, kw_only=True)
class Reply(Result):
    """The answer to a question about the rules. People get it alone, and JSON with a plain run."""

    findings: tuple[Finding, ...]
    comparisons: tuple[Compared, ...] = ()
    played: ForPeople[Text]
    unfinished: ForPeople[tuple[Finding, ...]] = ()  # of the base game, as a plain run says too

    def blocks(self) -> Iterator[Block]:
        """The findings, and then the tables behind them."""
        yield Findings((*self.findings, *self.unfinished))
        yield from self.tables()

    def screen(self) -> Screen:
        """The findings in brief."""
        return games_screen((*self.warnings, *self.findings, *self.unfinished), self.played, ())

    def tables(self) -> Iterator[Table[Any]]:
        """The tables for people."""
        yield self.table()

    def plot(self) -> Plot | None:
        """What `--plot` draws."""
        return None

    def added_to(self, plain: GamesResult) -> GamesResult:
        """The plain run's result, with this answer in it."""
        findings = (*self.findings, *plain.findings)
        return replace(
            plain,
            comparisons=self.comparisons,
            findings=findings,
            warnings=self.warnings,
            notices=self.notices,
        )


@dataclass(frozen=True)
class _Row(Change):
    setting: str


@dataclass(frozen=True, kw_only=True)
class Comparisons(Reply):
    """What each changed rule does."""

    asked: ForPeople[tuple[Compared | Sweep, ...]]  # one for each --compare
    note: ForPeople[Text]

    def table(self) -> Table[_Row]:
        """Every figure of every variant, for programs alone."""
        rows = [
            _Row(**vars(row), setting=each.setting)
            for each in self.comparisons
            for row in each.figures
        ]
        fields = ("setting", "figure", "base", "variant", "change")
        return Table("compare", "", [], rows, row_type=_Row, fields=fields)

    def tables(self) -> Iterator[Table[Any]]:
        """A table for each single change, and a few for each range."""
        for each in self.asked:
            if isinstance(each, Sweep):
                yield from each.tables(self.played)
            else:
                yield self._change_table(each, each.figures, self.note)

    def screen(self) -> Screen:
        """Whether each change matters, with the wins, the length and whatever else it moves."""
        verdicts: list[str] = []
        tables: list[Block] = []
        for each in self.asked:
            if isinstance(each, Sweep):
                verdicts.append(str(each.finding().message))
                tables += each.tables(self.played)[:2]
                continue
            clear = each.verdict.clear
            differs = say("{change} makes a clear difference.", change=each.setting)
            verdicts.append(differs if clear else str(each.finding().message))
            rows = [
                row
                for row in each.figures
                if row.figure in (*clear, "rounds") or row.figure.startswith("win_")
            ]
            note = phrase("A change of a percentage is in percentage points.")
            tables.append(self._change_table(each, rows, note))
        findings = worst_first((*self.warnings, *self.findings, *self.unfinished))
        return Screen(" ".join(verdicts), findings, tuple(tables))

    def _change_table(self, each: Compared, rows: Sequence[Change], note: Text) -> Table[Change]:
        title = say("{change}, in {setting}", change=each.setting, setting=self.played)
        return change_table("compare", title, rows, note, (say("Base"), say("Changed")))

    def plot(self) -> Plot:
        """The figures along each range."""
        from balance.sim.plots import sweep_plot

        sweeps = [each for each in self.asked if isinstance(each, Sweep)]
        caption = say("These figures come from {setting}.", setting=self.played)
        panels = [panel for each in sweeps for panel in each.panels()]
        return sweep_plot(listed([each.label for each in sweeps]), caption, panels)


def play_variants(simulator: Simulator, variants: Mapping[str, Lineup]) -> dict[str, BothWays]:
    """Plays each against the base game."""
    played = {}
    for at, (label, variant) in enumerate(variants.items(), 1):
        step = say("Comparing rules, {at} of {count}", at=at, count=len(variants))
        played[label] = simulator.both_ways(variant, simulator.step(step))
    return played


def unfinished_with(
    simulator: Simulator, label: str, variant: Lineup, both: BothWays
) -> Iterator[Finding]:
    """Says so if games of this variant did not end."""
    limit = variant.round_limit
    return unfinished_findings(both.variant, limit, simulator.wording, STOPPED_WITH, label)


def unfinished_without(simulator: Simulator, base: Outcome) -> tuple[Finding, ...]:
    """Says so if games without any change did not end."""
    limit = simulator.lineup.round_limit
    return tuple(unfinished_findings(base, limit, simulator.wording, STOPPED_AS_THEY_ARE))


def _idle(simulator: Simulator, question: WhatIf, lineups: Sequence[Lineup], same: bool) -> Finding:
    """Says why a comparison changed nothing. If `same`, it asked for the rules as they are."""
    keys = [change.partition("=")[0].strip() for change in next(iter(question.variants.values()))]
    reasons = [simulator.why_unused(key, lineup) for key in keys for lineup in lineups]
    if all(reasons):
        unused = phrase("--compare {change} does not apply to this game.", change=question.text)
        why = joined(unused, *map(phrase, dict.fromkeys(reasons)))
        fix = phrase("Compare a setting that this game uses.")
    else:
        already = N_("--compare {change} changes nothing: the game is already set that way.")
        why = phrase(already if same else simulator.wording.idle, change=question.text)
        fix = phrase(N_("Compare another value.") if same else simulator.wording.idle_fix)
    return Finding("idle_change", "warning", why, remedy=fix)


def comparisons(
    simulator: Simulator, questions: Sequence[WhatIf], variants: Mapping[str, Lineup]
) -> Comparisons:
    """Answers the questions. `variants` has the game for each of their labels."""
    base, played = simulator.lineup, play_variants(simulator, variants)
    compared = {}
    for label, both in played.items():
        tension = tension_changes(both.base.tension, both.variant.tension)
        compared[label] = Compared(label, (*both.figures, *tension), both.cards)
    asked: list[Compared | Sweep] = []
    findings, warnings = [], list(simulator.warnings)
    for question in questions:
        steps = [compared[label] for label in question.variants]
        lineups = [variants[label] for label in question.variants]
        same = [(each.rules, each.bots) == (base.rules, base.bots) for each in lineups]
        if question.key:
            now = question.values[same.index(True)] if any(same) else None
            by_value = dict(zip(question.values, steps, strict=True))
            asked.append(Sweep(question.text, question.key, by_value, now))
        else:
            asked.append(steps[0])
        findings.append(asked[-1].finding())
        for label in question.variants:
            findings += unfinished_with(simulator, label, variants[label], played[label])
        if all(step.verdict.identical for step in steps):
            warnings.append(_idle(simulator, question, lineups, all(same)))
    return Comparisons(
        findings=tuple(findings),
        comparisons=tuple(compared.values()),
        played=simulator.played,
        unfinished=unfinished_without(simulator, next(iter(played.values())).base),
        asked=tuple(asked),
        note=simulator.paired_note(),
        warnings=tuple(warnings),
        notices=simulator.notices,
    )
