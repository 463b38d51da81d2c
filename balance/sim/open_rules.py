"""`--open-rules`: reads each open rule the other way, and names those that flip a verdict."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec

from balance.errors import BalanceError
from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.finding import Finding
from balance.results.table import Column, Table
from balance.sim import wording as w
from balance.sim.changes import Compared
from balance.sim.compare import Reply, play_variants, unfinished_with, unfinished_without
from balance.sim.findings import PLAY_MORE, VerdictName
from balance.sim.simulator import BothWays, Simulator
from balance.sim.statistics import Estimate
from balance.sim.verdicts import Firmness, Ruling
from balance.text.language import say
from balance.text.numbers import listed
from balance.text.phrase import Text, joined, later, phrase


@dataclass(frozen=True)
class OtherReading:
    """A setting's value that reads an open rule the other way."""

    table: str
    key: str
    value: bool | str
    text: str = ""  # the rule in words, marked with `N_`

    @property
    def label(self) -> str:
        """As `--set` takes it."""
        return f"{self.table}.{self.key}={str(self.value).lower()}"


@dataclass(frozen=True)
class Flip:
    """One verdict of one table of bots, as the rule is and read the other way."""

    verdict: str
    bots: str
    base: str
    variant: str
    flipped: bool
    unclear: bool


@dataclass(frozen=True)
class OpenRule(Compared):
    """One open rule, read the other way."""

    flips: tuple[str, ...]  # the verdicts that it changes, for any bots
    unclear: tuple[str, ...]
    firmness: Firmness | None  # None if nothing flips, or if only one kind of bot was asked
    verdicts: tuple[Flip, ...]
    rounds_change: Estimate | None
    rulings: ForPeople[tuple[Ruling, ...]]  # of the run's own bots, then of those that check them


@dataclass(frozen=True, kw_only=True)
class OpenRules(Reply):
    """Which open rules matter."""

    comparisons: tuple[OpenRule, ...]
    names: ForPeople[Mapping[str, VerdictName]]

    def table(self) -> Table[OpenRule]:
        """A row for each rule."""
        bots = [ruling.bots for ruling in self.comparisons[0].rulings]

        def flips(at: int) -> Column[OpenRule]:
            heading = say("Flips for {bot}", bot=bots[at]) if len(bots) > 1 else say("Flips")
            return Column(heading, t.TEXT, lambda rule: self._flips(rule.rulings[at]))

        columns: list[Column[OpenRule]] = [
            Column(say("Other reading"), t.TEXT, lambda rule: rule.setting.partition(".")[2]),
            *map(flips, range(len(bots))),
            Column(say("Rounds"), t.Kind(w.change), lambda rule: rule.rounds_change),
        ]
        note = say(
            "Rounds: the change in a game's length, in {setting}. --compare shows all that one "
            "rule changes.",
            setting=self.played,
        )
        title, notes = say("Each open rule, read the other way"), [f"{note} {say(w.INTERVALS)}"]
        fields = ("setting", "flips", "firmness", "rounds_change", "unclear")
        return Table("open-rules", title, columns, self.comparisons, notes, OpenRule, fields)

    def _flips(self, ruling: Ruling) -> str:
        flips, unclear = (
            ", ".join(say(self.names[key].short) for key in keys)
            for keys in (ruling.flips, ruling.unclear)
        )
        said = flips, unclear and say("unclear: {verdicts}", verdicts=unclear)
        return "; ".join(filter(None, said)) or say("nothing")


def try_open_rules(simulator: Simulator, readings: Iterable[OtherReading]) -> OpenRules:
    """Plays each of these against the rules as they are, which must be a msgspec Struct."""
    base, variants, texts = simulator.lineup, {}, {}
    for each in readings:
        settings = msgspec.structs.replace(base.settings, **{each.key: each.value})
        variants[each.label], texts[each.label] = replace(base, settings=settings), each.text
    if not variants:
        raise BalanceError(
            say(
                "--open-rules has nothing to try, as no open rule comes up in this game; "
                "leave it out, or try a change with --compare"
            )
        )
    played = play_variants(simulator, variants)
    second = simulator.second_rulings(variants)
    rules = tuple(_open_rule(label, both, second.get(label)) for label, both in played.items())
    findings = [_flipped(simulator, rule, texts[rule.setting]) for rule in rules if rule.flips]
    findings += _unflipped(rules)
    for label, both in played.items():
        findings += unfinished_with(simulator, label, variants[label], both)
    return OpenRules(
        findings=tuple(findings),
        comparisons=rules,
        played=simulator.played,
        unfinished=unfinished_without(simulator, next(iter(played.values())).base),
        names=simulator.verdict_names,
        warnings=simulator.warnings,
        notices=simulator.notices,
    )


def _open_rule(label: str, both: BothWays, second: Ruling | None) -> OpenRule:
    rulings = (both.ruling, second) if second else (both.ruling,)
    flips = tuple(dict.fromkeys(key for each in rulings for key in each.flips))
    unclear = tuple(dict.fromkeys(key for each in rulings for key in each.unclear))
    firmness: Firmness | None = None
    if second and set(both.ruling.flips) & set(second.flips):
        firmness = "firm"
    elif second and flips:
        firmness = "unclear" if set(flips) <= set(unclear) else "depends"
    verdicts = tuple(
        Flip(key, each.bots, old.answer, new.answer, key in each.flips, key in each.unclear)
        for each in rulings
        for key, old in each.base.items()
        if (new := each.variant.get(key))
    )
    rounds = next(row.change for row in both.figures if row.figure == "rounds")
    return OpenRule(
        label, both.figures, both.cards, flips, unclear, firmness, verdicts, rounds, rulings
    )


def _unflipped(rules: Sequence[OpenRule]) -> Iterator[Finding]:
    rest = [rule for rule in rules if not rule.flips]
    if unclear := sum(bool(rule.unclear) for rule in rest):
        message = phrase(
            "For {count} of the {total} open rules, the games are too few to tell whether a "
            "verdict flips.",
            count=unclear,
            total=len(rules),
        )
        yield Finding("too_few_games", "note", message, remedy=PLAY_MORE)
    if held := len(rest) - unclear:
        message = phrase(
            "{count} of the {total} open rules flipped no verdict beyond luck.",
            count=held,
            total=len(rules),
        )
        yield Finding("verdicts_hold", "note", message)


def _flipped(simulator: Simulator, rule: OpenRule, text: str) -> Finding:
    said: list[Text] = [phrase("The other reading: {rule}", rule=phrase(text))] if text else []
    for key in rule.flips:
        tables = [each for each in rule.rulings if key in each.flips]
        verdict = phrase(simulator.verdict_names[key].long)
        said.append(later("{}:".format, verdict))
        said += (
            phrase(
                "With {bot} as it is, {base}. Changed, {variant}.",
                bot=each.bots,
                base=simulator.judgement_text(key, each.base[key], each.variant[key].named),
                variant=simulator.judgement_text(key, each.variant[key], each.base[key].named),
            )
            for each in tables
        )
    message = phrase(
        "{change} flips a verdict: {verdicts}.",
        change=rule.setting,
        verdicts=later(listed, [phrase(simulator.verdict_names[key].short) for key in rule.flips]),
    )
    remedy = phrase("Settle this rule in the rulebook, and set it to match.")
    return Finding("open_rule", "warning", message, detail=joined(*said), remedy=remedy)
