"""What a baseline keeps of a deck or a game: named inputs, named figures and known faults."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

import msgspec

from balance.sim.statistics import Estimate
from balance.sim.tension import TENSION
from balance.text.language import say

# Raise this when an unchanged deck gets other figures or findings. Each snapshot has its own,
# since an update may record one deck and leave the others as an older version wrote them.
REVISION = 9
SMART_SINCE = 7  # before this revision, `simple` bots played unless the settings named others

Count = Annotated[int, msgspec.Meta(ge=0, le=10**18)]
Input = str | Count | float | None


class _Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Figure(_Stored, frozen=True, kw_only=True):
    """Either a chance or a mean. It is sampled if it has `trials`, and otherwise worked out."""

    chance: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    mean: Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)] | None = None
    spread: Annotated[float, msgspec.Meta(ge=0, le=1e18)] | None = None  # of one trial of a mean
    trials: Count = 0
    exact: str = ""  # what the float may have lost: its fraction, or a digest

    def __post_init__(self) -> None:
        if (self.chance is None) == (self.mean is None):
            raise ValueError(say("a figure is either a chance or a mean"))

    @property
    def value(self) -> float:
        """The chance or the mean."""
        return self.chance or self.mean or 0.0

    @property
    def estimate(self) -> Estimate:
        """The figure with its interval."""
        spread = None if self.mean is None else self.spread or 0.0
        return Estimate.of(self.value, self.trials, spread)


class Card(_Stored, frozen=True, kw_only=True):
    """What the designer wrote on a card, and what follows from it.

    An input or figure that only one of two snapshots has is not compared.
    """

    name: str = ""  # unless it is the id
    inputs: dict[str, Input]
    text: str = ""  # a digest
    figures: Annotated[dict[str, Figure], msgspec.Meta(min_length=1)]


class Known(_Stored, frozen=True):
    """A design fault that was accepted. One about a whole deck has no card."""

    rule: str
    card: str | None = None


class Snapshot(_Stored, frozen=True, kw_only=True):
    """One deck, or one game without cards, as it stood. `name` and `file` tell them apart."""

    kind: str  # of its `Scheme`
    name: str
    file: str = ""  # from the baseline's folder
    revision: Count = 0  # the `REVISION` of the version that wrote it
    players: Annotated[int, msgspec.Meta(ge=1, le=1000)]
    bots: str | None = None  # None if the game has no choice of bots
    rules: dict[str, Any]  # the settings that are rules of play, as from `stored`
    # Of whole games: `rounds`, `unfinished`, `seat_names`, and any of `TENSION`.
    games: dict[str, Figure] = {}
    known: tuple[Known, ...] = ()
    spent: tuple[str, ...] = ()  # digests of the excuses whose drift an update has recorded
    cards: dict[str, Card] = {}  # by id

    def __post_init__(self) -> None:
        needed = [name for name in self.games if name not in TENSION]
        if self.games and needed != ["rounds", "unfinished", *seat_names(self.players)]:
            raise ValueError(say("the seats do not match the players"))

    def but(self, **fields: object) -> Self:
        """A copy with these fields changed."""
        return msgspec.structs.replace(self, **fields)

    def label(self, id: str | None) -> str:
        """What a message calls this card, or with None the whole."""
        if id is None:
            return say("The deck") if self.cards else self.name
        return label(id, self.cards[id].name if id in self.cards else "")

    @property
    def table(self) -> tuple[int, str | None]:
        """The players and bots. Whole games can be compared only at the same table."""
        return self.players, self.bots

    @property
    def table_text(self) -> str:
        """The table in words, to follow "with"."""
        if self.bots:
            return say("{players} {bots} bots", players=self.players, bots=self.bots)
        return say("{seats} players", seats=self.players)

    @property
    def played(self) -> int:
        """How many whole games its figures rest on."""
        return self.games["rounds"].trials if self.games else 0

    @property
    def is_older(self) -> bool:
        """Whether an older version of balance recorded it."""
        return self.revision < REVISION


def seat_names(players: int) -> list[str]:
    """The names of the figures that hold each seat's share of the wins."""
    return [f"wins_{seat}" for seat in range(1, players + 1)]


def label(id: str, name: str) -> str:
    """As in "z12 (Full House)". A name that only repeats the id is left out."""
    return id if name.casefold() in ("", id.casefold()) else f"{id} ({name})"


def stored(rules: Mapping[str, object]) -> dict[str, Any]:
    """The rules as they come back from a file, so that they compare equal to a baseline's."""
    return dict(json.loads(json.dumps(rules, default=str)))


def digest(texts: Iterable[str]) -> str:
    """A short hash that ignores what saving in another program changes: spacing and accents."""
    plain = "\n".join(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
    return "#" + hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:8] if plain else ""
