"""What a game hands to the gate: a `Subject` to measure, and the `Scheme` of its snapshots."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from balance.gate.snapshot import Card, Figure, Known, Snapshot
from balance.gate.source import Source
from balance.gate.wording import edit, moved, shown
from balance.results.finding import Finding
from balance.text.language import say


class Scheme:
    """Says what the named inputs and figures of one kind of snapshot mean.

    The gate decides whether a figure has moved. A game overrides what it needs to explain that.
    """

    kind = "game"
    settings = "game"  # the table of balance.toml that holds its rules
    rounds = "rounds"  # `check.min_…` and `check.max_…` of this name limit a game's length
    card_rules: tuple[str, ...] = ()  # the design and drift rules that only its cards have
    drift_rule = ""  # broken by a card whose figures move
    # Inputs whose change is drift in itself: the rule, and the change in chance that 1 ranks as.
    watched: Mapping[str, tuple[str, float]] = {}
    figures_need_table = False  # cards' figures cannot be compared between table sizes

    def headline(self, card: Card, players: int) -> str | None:
        """The name of the figure that stands for the card at a table of this size."""
        return next(iter(card.figures))

    def figure_name(self, name: str) -> str:
        """What people call a figure."""
        return name

    def summary(self, card: Card, players: int) -> str:
        """A few words on a card that was added or removed."""
        name = self.headline(card, players)
        return f"{self.figure_name(name)} {shown(card.figures[name])}" if name else ""

    def lost(self, card: Card) -> str:
        """Why a card whose row is still there is no longer a card."""
        return say("card removed")

    def effect(self, name: str, old: Figure, new: Figure, is_headline: bool) -> str:
        """How the figure of this name has moved."""
        return f"{self.figure_name(name)} {moved(old, new)}"

    def cause(self, old: Card, new: Card) -> str:
        """The edits that would explain a moved figure, or "" if the card is as it was."""
        return ", ".join(edits(old, new, (name for name in new.inputs if name not in self.watched)))

    def is_recast(self, old: Card, new: Card) -> bool:
        """Whether the card has so changed that it drifts even if no figure moved."""
        return False

    def mean_weight(self, card: Card) -> float:
        """What change in chance a mean that moves by 1 ranks with."""
        return 0.05

    def stale(self, old: Card, new: Card) -> Iterator[tuple[str, str, str]]:
        """The rule, cause and effect, where an edit should have moved a figure and did not."""
        return iter(())

    def text_doubt(self, old: Card, new: Card) -> str:
        """What to say of a card whose text changed and whose inputs did not, if anything."""
        return ""

    def changed_rules(self, old: Snapshot, new: Snapshot) -> list[str]:
        """The rules of play that differ. One that only `new` has came with a later version."""
        shared = old.rules.keys() & new.rules.keys()
        return sorted(key for key in shared if old.rules[key] != new.rules[key])


def edits(old: Card, new: Card, names: Iterable[str]) -> list[str]:
    """Those of the named inputs that differ, each as in "rolls 3 → 4"."""
    return [
        edit(name, old.inputs[name], new.inputs[name])
        for name in names
        if name in old.inputs and name in new.inputs and old.inputs[name] != new.inputs[name]
    ]


@dataclass(frozen=True)
class Measured:
    """A snapshot, and the game's own verdicts on its cards.

    The `kind` of each finding is the design rule that it breaks.
    """

    snapshot: Snapshot
    faults: tuple[Finding, ...] = ()
    unplayed: str = ""  # why there are no whole games, if the settings ask for some
    skipped: Mapping[str, str] = field(default_factory=dict)  # rules not checked, and why
    unjudged: frozenset[Known] = frozenset()  # too little is known to break or keep these


@dataclass(frozen=True)
class Subject:
    """A deck or a game to be checked, with the players and bots that the settings ask for.

    `measure` takes players, bots, and the false-alarm rate for rolling one card against its exact
    figures. With None for that rate, only the snapshot is wanted, and no verdicts.
    """

    scheme: Scheme
    source: Source
    table: tuple[int, str | None]
    measure: Callable[[int, str | None, float | None], Measured]
