"""How one snapshot differs from another: which figures moved, and after which edits."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import msgspec

from balance.gate.settings import CheckSettings
from balance.gate.snapshot import Card, Figure, Snapshot
from balance.gate.subject import Scheme, edits
from balance.gate.whole_games import game_figure_names
from balance.gate.wording import moved
from balance.results.data import ForPeople
from balance.results.finding import Finding
from balance.sim.statistics import FALSE_ALARM_RATE
from balance.text.language import N_, say
from balance.text.numbers import listed
from balance.text.phrase import phrase

# Half of a run's false alarms go to rolling cards against their exact figures, and half to
# limits and drift.
HALF_RATE = FALSE_ALARM_RATE / 2
_USUAL_TESTS = 5_000  # assumed even in a small run, so a verdict does not hang on the other decks
_TESTS_A_FIGURE = 4  # two limits, drift, and `settled`
_FLOAT_ERROR = 3e-9  # twice the error of a figure that is no fraction, and its rounding
_UNMEASURED = 0.1  # the size of a change without a figure, such as a card more or another rule
_ANY_CLEAR_CHANGE = CheckSettings(chance_drift=0, mean_drift=0)


@dataclass(frozen=True)
class Change:
    """One difference. `message` is the whole of it: "downhill: rolls 3 → 4: 29.1% → 44.2%"."""

    card: str | None
    rule: str
    cause: str  # "rolls 3 → 4"
    effect: str = ""  # "29.1% → 44.2%"
    before: float | None = None  # the figure that moved most, if it is a number
    after: float | None = None
    kind: str | None = None  # of its deck
    row: int | None = None
    message: str = field(init=False)
    size: ForPeople[float] = _UNMEASURED  # for ranking: a change in chance, or what counts as one
    label: ForPeople[str] = ""  # of its card

    def __post_init__(self) -> None:
        message = ": ".join(filter(None, (self.label, self.cause, self.effect)))
        object.__setattr__(self, "message", message)


def alarm_rate(snapshots: Iterable[Snapshot] = ()) -> float:
    """The false-alarm rate for each test of a sampled figure, in a run over these snapshots."""
    figures = 0
    for each in snapshots:
        on_cards = (figure for card in each.cards.values() for figure in card.figures.values())
        figures += sum(figure.trials > 0 for figure in on_cards) + len(each.games)
    return HALF_RATE / max(_USUAL_TESTS, _TESTS_A_FIGURE * figures)


def largest_first(changes: Iterable[Change]) -> list[Change]:
    """The changes by their size."""
    return sorted(changes, key=lambda change: (-change.size, change.card or "", change.rule))


@dataclass(frozen=True)
class Drift:
    """Compares an old snapshot with a new one of the same scheme.

    Figures that depend on the table are left out if the tables differ.
    """

    scheme: Scheme
    old: Snapshot
    new: Snapshot
    rate: float
    check: CheckSettings = _ANY_CLEAR_CHANGE  # how far a figure may move

    def changes(self, ideas: Collection[str] = ()) -> list[Change]:
        """Largest first. `ideas` are the ids of the new deck's rows that are not yet cards."""
        rules = [self._rule_change(key) for key in self.scheme.changed_rules(self.old, self.new)]
        because = listed([change.cause for change in rules]) or say("the same card")
        found = list(rules)
        for id in self.old.cards.keys() | self.new.cards.keys():
            label = (self.new if id in self.new.cards else self.old).label(id)
            for change in self._card_changes(id, id in ideas):
                found.append(replace(change, cause=change.cause or because, label=label))
        found += self._game_changes(largest_first(found))
        return largest_first(replace(change, kind=self.new.kind) for change in found)

    def text_warnings(self) -> Iterator[Finding]:
        """For the cards whose text changed while nothing that their figures rest on did."""
        for id in sorted(self.old.cards.keys() & self.new.cards.keys()):
            was, now = self.old.cards[id], self.new.cards[id]
            if was.text == now.text or self.scheme.cause(was, now):
                continue
            if what := self.scheme.text_doubt(was, now):
                card = self.new.label(id)
                message = phrase("{card}: {what}.", card=card, what=what)
                remedy = phrase("Check that they still agree.")
                yield Finding("text_changed", "warning", message, remedy=remedy, card=id)

    def settled(self) -> Snapshot:
        """The new snapshot, with the old sampled figures wherever luck may have moved them.

        So a figure near a limit gets the same verdict under every seed, and an update keeps it.
        """
        old, new = self.old, self.new
        if old.table != new.table:
            return new
        cards = dict(new.cards)
        for id in old.cards.keys() & new.cards.keys():
            was, now = old.cards[id], new.cards[id]
            sampled = {name for name, figure in now.figures.items() if figure.trials}
            kept = {
                name: each for name, each in was.figures.items() if each.trials and name in sampled
            }
            if kept and not self._figures_change(id):
                cards[id] = msgspec.structs.replace(now, figures=now.figures | kept)
        alike = old.games and new.games and not self._game_changes([])
        return new.but(games=new.games | old.games if alike else new.games, cards=cards)

    def unmoved(self) -> bool:
        """Whether the old sampled figures are still a fair sample of the new deck."""
        return self.old.played == self.new.played and not self.changes()

    def _has_moved(self, old: Figure, new: Figure) -> bool:
        gap, check, is_chance = abs(new.value - old.value), self.check, old.mean is None
        if old.trials or new.trials:
            allowed = check.chance_drift if is_chance else check.mean_drift * abs(old.value)
            return gap > allowed and old.estimate.differs(new.estimate, self.rate)
        tolerance = check.odds_tolerance if is_chance else check.points_tolerance
        if not tolerance and old.exact and new.exact and old.exact != new.exact:
            return True
        return gap > tolerance + _FLOAT_ERROR * max(1, abs(old.value))

    def _rule_change(self, key: str) -> Change:
        was, now = (
            json.dumps(each.rules[key], ensure_ascii=False) for each in (self.old, self.new)
        )
        return Change(None, "rules_drift", f"{self.scheme.settings}.{key} {was} → {now}")

    def _card_changes(self, id: str, is_idea: bool) -> Iterator[Change]:
        scheme, was, now = self.scheme, self.old.cards.get(id), self.new.cards.get(id)
        if was and now:
            if change := self._figures_change(id):
                yield change
            yield from (Change(id, *stale) for stale in scheme.stale(was, now))
            yield from self._watched_changes(id, was, now)
        elif now:
            yield Change(id, "card_added", say("card added"), scheme.summary(now, self.new.players))
        elif was:
            cause, effect = say("card removed"), scheme.summary(was, self.old.players)
            if is_idea:
                cause, effect = scheme.lost(was), say("it had {figures}", figures=effect)
            yield Change(id, "card_removed", cause, effect)

    def _watched_changes(self, id: str, was: Card, now: Card) -> Iterator[Change]:
        for name, (rule, weight) in self.scheme.watched.items():
            for cause in edits(was, now, [name]):
                values = was.inputs[name], now.inputs[name]
                before, after = (None if isinstance(each, str) else each for each in values)
                size = min(1.0, weight * max(1, abs((after or 0) - (before or 0))))
                yield Change(id, rule, cause, "", before, after, size=size)

    def _figures_change(self, id: str) -> Change | None:
        """One change for all of a card's figures. Its cause is blank if the card is as it was."""
        scheme, was, now = self.scheme, self.old.cards[id], self.new.cards[id]
        cause = scheme.cause(was, now)
        if scheme.figures_need_table and self.old.players != self.new.players:
            return Change(id, scheme.drift_rule, cause) if cause else None
        told = self._worth_telling(was, now)
        if not told:
            return Change(id, scheme.drift_rule, cause) if scheme.is_recast(was, now) else None
        main = scheme.headline(now, self.new.players)
        effect = ", ".join(scheme.effect(name, a, b, name == main) for name, a, b in told)
        size = max(
            abs(b.value - a.value) * (1 if b.mean is None else scheme.mean_weight(now))
            for _, a, b in told
        )
        _, before, after = told[0]
        return Change(
            id, scheme.drift_rule, cause, effect, before.value, after.value, size=min(1.0, size)
        )

    def _worth_telling(self, was: Card, now: Card) -> list[tuple[str, Figure, Figure]]:
        """Of the figures that moved: the headline or the largest chance, and the first mean."""
        names = {name: name for name in now.figures if name in was.figures}
        old_main, main = (self.scheme.headline(card, self.new.players) for card in (was, now))
        if old_main and main:
            names[main] = old_main
        pairs = [(name, was.figures[old], now.figures[name]) for name, old in names.items()]
        pairs = [pair for pair in pairs if self._has_moved(pair[1], pair[2])]
        means = [pair for pair in pairs if pair[2].mean is not None]
        chances = [pair for pair in pairs if pair not in means]
        chances.sort(key=lambda pair: (pair[0] != main, -abs(pair[2].value - pair[1].value)))
        return means[:1] if means and means[0][0] == main else chances[:1] + means[:1]

    def _game_changes(self, causes: Sequence[Change]) -> list[Change]:
        old, new = self.old, self.new
        if not old.games or not new.games or old.table != new.table:
            return []
        edited = listed(list(dict.fromkeys(each.label or each.cause for each in causes)))
        text = (
            N_("whole games with {table}, after changes to {edits}")
            if edited
            else N_("whole games with {table}")
        )
        cause, names = say(text, table=new.table_text, edits=edited), game_figure_names(new.players)
        changes = []
        for key, name in names.items():
            was, now = old.games.get(key), new.games.get(key)
            if was and now and self._has_moved(was, now):
                size = abs(now.value - was.value) / max(1.0, was.value, now.value)
                effect = f"{name} {moved(was, now)}"
                changes.append(
                    Change(None, "game_drift", cause, effect, was.value, now.value, size=size)
                )
        return changes
