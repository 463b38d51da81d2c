"""A finding: one thing that is wrong, doubtful or worth knowing about a deck or a game."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from balance.text.language import N_, say
from balance.text.numbers import counted, listed
from balance.text.phrase import Text, joined

# An error stops the run. An alarm says that two of our own methods disagree.
Level = Literal["error", "alarm", "fix", "warning", "note", "fine"]
LEVEL_NAMES: dict[Level, str] = {  # worst first
    "error": N_("Error"),
    "alarm": N_("Alarm"),
    "fix": N_("Fix"),
    "warning": N_("Warning"),
    "note": N_("Note"),
    "fine": N_("Fine"),
}
LEVELS = tuple(LEVEL_NAMES)
MOST_URGENT = 5


@dataclass(frozen=True)
class Edit:
    """A new value for one cell of a card, or with no card, for the setting named by `field`."""

    card: str | None
    field: str
    value: object

    def __str__(self) -> str:
        """As a CSV cell holds it: "downhill.chips=5", or "check.bots=simple"."""
        return f"{'.'.join(filter(None, (self.card, self.field)))}={self.value}"


@dataclass(frozen=True)
class Finding:
    """Its texts are phrases, which hold the figures and are worded when they are shown.

    Code tells findings apart by `kind`, never by their words.
    """

    kind: str  # such as "overpaid"
    level: Level
    message: Text  # what was found
    _: KW_ONLY
    detail: Text = ""  # the figures behind it
    remedy: Text = ""  # what to do
    edits: tuple[Edit, ...] = ()  # the remedy, where it is a matter of cells or settings
    card: str | None = None  # its id
    deck: str = ""  # the name of the card's file
    row: int | None = None  # as a spreadsheet numbers it
    column: str | None = None  # the field, such as "goal"
    weight: float = 0  # within a level, the heaviest comes first
    cards: int = 1  # how many it stands for, when several are folded into one
    doubts_goal: bool = False  # if so, whatever else is said of its card may be wrong
    unjudged: int = 0  # how many cards it says are still without a verdict
    reason: str = ""  # the designer's, if the warning is dismissed

    @property
    def advice(self) -> str:
        """All that follows the message."""
        return str(joined(self.detail, self.remedy))

    @property
    def brief(self) -> str:
        """What was found and what to do, without the figures behind it."""
        return str(joined(self.message, self.remedy))

    @property
    def text(self) -> str:
        """The whole finding, in the current language."""
        return str(joined(self.message, self.detail, self.remedy))

    def record(self) -> dict[str, object]:
        """The fields that JSON holds."""
        return {
            "kind": self.kind,
            "level": self.level,
            "deck": self.deck,
            "card": self.card,
            "message": self.text,
            "remedy": str(self.remedy),
            "edits": self.edits,
        } | ({"reason": self.reason} if self.reason else {})


def level_name(level: Level) -> str:
    """The word that opens a finding of this level."""
    return say(LEVEL_NAMES[level])


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Sorts by level and weight, but doubts about goals precede the fixes, which rest on them."""

    def place(found: Finding) -> tuple[bool, int, float]:
        first = found.doubts_goal or found.level in ("error", "alarm")
        return not first, LEVELS.index(found.level), -found.weight

    return tuple(sorted(findings, key=place))


def most_urgent(findings: Sequence[Finding]) -> list[Finding]:
    """The first few things to do, and a word on each deck that has none among them."""
    urgent = [found for found in findings if found.level not in ("note", "fine")][:MOST_URGENT]
    urgent += [found for found in findings if found.unjudged]
    for found in findings:
        if found.level != "note" and all(found.deck != each.deck for each in urgent):
            urgent.append(found)
    return urgent


def headline(findings: Sequence[Finding]) -> str:
    """Counts the findings in one sentence, as in "2 cards to fix and no warnings."."""
    levels = [found.level for found in findings]
    cards = sum({(f.deck, f.card or f): f.cards for f in findings if f.level == "fix"}.values())
    parts = [counted(levels.count("alarm"), "alarm", "alarms")] if "alarm" in levels else []
    parts.append(
        say("{cards} to fix", cards=counted(cards, "card", "cards"))
        if cards
        else say("no cards to fix")
    )
    if unjudged := sum(found.unjudged for found in findings):
        parts.append(say("{cards} without a verdict", cards=counted(unjudged, "card", "cards")))
    parts.append(
        counted(levels.count("warning"), "warning", "warnings")
        if "warning" in levels
        else say("no warnings")
    )
    sentence = listed(parts)
    return f"{sentence[0].upper()}{sentence[1:]}."
