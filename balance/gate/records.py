"""What the gate knows of a deck: its cards' figures, its rules and its known findings."""

from typing import Annotated, Literal

import msgspec

from balance.decks.settings import BotName
from balance.gate.results import Kind, label
from balance.statistics import Estimate
from balance.text.language import say
from balance.text.seats import ordinal

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
Amount = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**18)]
Seats = Annotated[tuple[Chance, ...], msgspec.Meta(min_length=1, max_length=6)]
Setting = bool | int | float | str | tuple[int | float, ...] | None
NUMERIC_ERROR = 1e-9
PRINTED = ("dice", "rolls", "keep")


class _Record(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class ScoreRecord(_Record, frozen=True, kw_only=True):
    mean: float
    when_won: float
    spread: float
    extra_roll: float | None = None  # the mean with it
    scores: str = ""  # a digest of each score's chance

    def figures(self) -> list[tuple[str, float | None]]:
        return [
            (say("mean score"), self.mean),
            (say("mean score when won"), self.when_won),
            (say("spread of scores"), self.spread),
            (say("mean score with the extra roll"), self.extra_roll),
        ]


class TaskRecord(_Record, frozen=True, kw_only=True):
    name: str = ""  # unless it is the id
    chips: Count | Literal["score"] | None = None
    copies: Count = 1
    odds: Annotated[tuple[Seats, ...], msgspec.Meta(min_length=1)]  # a row for each table size
    extra_roll: Chance | None = None  # at the deck's table size
    exact: str | None = None  # the first chance as a fraction, or the digest of a long one
    method: Literal["exact", "numeric", "given", "sampled"] = "exact"
    trials: tuple[Count, ...] = ()  # for each row, if any is sampled
    players: Literal["1", "2", "all"] = "1"
    dice: str = ""
    rolls: str = ""
    keep: str = ""
    goal: str = ""
    score: ScoreRecord | None = None
    printed: tuple[str, str, str] | None = None  # the dice, rolls and keep beside given odds
    text: str = ""  # a digest

    def __post_init__(self) -> None:
        if len(self.trials) not in (0, len(self.odds)):
            raise ValueError(say("trials do not match odds"))
        if self.chips == "score" and not self.score:
            raise ValueError(say("a card that pays its score has none"))

    @property
    def reward(self) -> float | None:
        """Its chips, or its mean score when won."""
        if isinstance(self.chips, str):
            return self.score.when_won if self.score else None
        return self.chips

    def chances(self) -> dict[tuple[int, int], Estimate]:
        """By the number of seats that roll, and the seat."""
        trials = self.trials or (0,) * len(self.odds)
        return {
            (len(row), seat): Estimate.of(chance, count)
            for row, count in zip(self.odds, trials, strict=True)
            for seat, chance in enumerate(row)
        }

    @property
    def given_by_table(self) -> dict[int, float]:
        """An all-player card's given odds by table size; empty for any other card."""
        given = self.method == "given" and self.players == "all"
        return {len(row): row[0] for row in self.odds if given}

    def has_odds_at(self, players: int) -> bool:
        """False if its odds are given only for other table sizes."""
        return not self.given_by_table or players in self.given_by_table

    def chance(self, players: int) -> Estimate:
        """The active player's at this table, or else at the smallest that it has odds for."""
        chances = self.chances()
        return chances.get((players, 0)) or chances[len(self.odds[0]), 0]

    def certain(self, players: int) -> bool:
        chance, error = self.chance(players), NUMERIC_ERROR if self.method == "numeric" else 0
        return not chance.trials and chance.value >= 1 - error


class ClueRecord(_Record, frozen=True, kw_only=True):
    name: str = ""  # the answer, unless it is the id
    slots_used: Amount
    unsolved: Chance
    reader_points: Amount
    guesser_points: tuple[Amount, ...]
    swingy: bool = False
    unknown: bool = False  # unrated or uncertain, so no verdict is held against it
    answer_in_clue: bool = False
    trials: Count = 0
    spreads: tuple[Amount, ...] = ()  # of each mean, if simulated
    familiarity: Chance = 1.0
    slots: str  # strengths, "?" and "!"; sorted, unless they are read in printed order
    text: str = ""  # a digest

    def __post_init__(self) -> None:
        if len(self.spreads) not in (0, 2 + len(self.guesser_points)):
            raise ValueError(say("spreads do not match the figures"))

    def figures(self) -> list[tuple[str, Estimate]]:
        """Each with its name for people: slots used first, and unsolved rounds last."""
        names = [say("slots used"), say("reader's points")]
        names += [say("guesser {n}'s points", n=n + 1) for n in range(len(self.guesser_points))]
        means = self.slots_used, self.reader_points, *self.guesser_points
        spreads = self.spreads or (0.0,) * len(means)
        return [
            (name, Estimate.of(mean, self.trials, spread))
            for name, mean, spread in zip(names, means, spreads, strict=True)
        ] + [(say("unsolved"), Estimate.of(self.unsolved, self.trials))]


class GamesRecord(_Record, frozen=True):
    count: Annotated[int, msgspec.Meta(ge=1, le=10**18)]
    seats: Seats
    rounds: Amount
    rounds_spread: Amount
    unfinished: Chance

    def figures(self) -> list[tuple[str, Estimate]]:
        """Each with its name for people: the length, unfinished games, then each seat's wins."""
        return [
            (say("rounds"), Estimate.of(self.rounds, self.count, self.rounds_spread)),
            (say("unfinished"), Estimate.of(self.unfinished, self.count)),
        ] + [
            (
                say("wins of the {seat} player", seat=ordinal(n, len(self.seats))),
                Estimate.of(win, self.count),
            )
            for n, win in enumerate(self.seats)
        ]


class Known(_Record, frozen=True):
    rule: str
    card: str | None = None


class DeckRecord(_Record, frozen=True, kw_only=True):
    """It has `tasks` or `clues`, by id. `name` and `file` help to tell decks apart."""

    name: str
    file: str = ""  # from the baseline's folder
    revision: Count = 0  # of the version that wrote it; see `migrations`
    players: Annotated[int, msgspec.Meta(ge=2, le=6)]
    bots: BotName | None = None  # a race has none
    rules: dict[str, Setting]
    games: GamesRecord | None = None
    known: tuple[Known, ...] = ()
    tasks: dict[str, TaskRecord] = {}
    clues: dict[str, ClueRecord] = {}

    def __post_init__(self) -> None:
        if bool(self.tasks) == bool(self.clues):
            raise ValueError(say("a deck needs either tasks or clues"))
        if self.games and len(self.games.seats) != self.players:
            raise ValueError(say("the seats do not match the players"))
        if any(len(card.guesser_points) != self.players - 1 for card in self.clues.values()):
            raise ValueError(say("the guessers do not match the players"))

    @property
    def kind(self) -> Kind:
        return "tasks" if self.tasks else "clues"

    @property
    def ids(self) -> set[str]:
        return {*self.tasks, *self.clues}

    def name_of(self, id: str) -> str:
        card = self.tasks.get(id) or self.clues.get(id)
        return card.name if card else ""

    def label(self, id: str | None) -> str:
        """How a message calls this card, or the deck."""
        return say("The deck") if id is None else label(id, self.name_of(id))

    @property
    def table(self) -> tuple[int, str | None]:
        """Whole games can be compared only at the same table."""
        return self.players, self.bots

    @property
    def table_text(self) -> str:
        """To follow "with"."""
        if self.bots:
            return say("{players} {bots} bots", players=self.players, bots=self.bots)
        return say("{seats} players", seats=self.players)

    @property
    def tests(self) -> int:
        """The most tests that its sampled figures face: two limits, drift and settling, each."""
        tasks = sum(len(card.chances()) for card in self.tasks.values() if card.trials)
        clues = sum(len(card.figures()) for card in self.clues.values() if card.trials)
        return 4 * (tasks + clues + self.players + 2)
