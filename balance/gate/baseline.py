"""The baseline: all that the gate knows of a deck, as versioned JSON with one card a line."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from balance.decks.read.document import BASELINE_FORMAT as FORMAT
from balance.decks.read.document import BASELINE_MARK
from balance.decks.settings import BotName
from balance.decks.write.atomic import write_file
from balance.errors import BalanceError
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
DEFAULT_PATH = Path("reports/baseline.json")
SCHEMA = 4  # 3 lacks the bot `expert`, 2 score cards too, and 1 some more fields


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

    def chance(self, players: int) -> Estimate:
        """The active player's, at this table."""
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
    revision: Count = 0  # of the version that wrote it; see `upgrades`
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
        if self.tasks:
            self.rules.setdefault("take_back", True)  # the rule before it had a switch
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


class DamagedError(BalanceError):
    """A baseline that cannot be read, and that an update may replace."""


class _File(msgspec.Struct):
    schema: int
    decks: tuple[DeckRecord, ...]


def is_baseline(path: Path) -> bool:
    """Whether the file is one, even a damaged one."""
    return path.is_file() and bool(BASELINE_MARK.search(_bytes(path)))


def read_baseline(path: Path) -> tuple[DeckRecord, ...]:
    if not path.exists():
        raise BalanceError(
            say(
                "{path}: no baseline there; make one with `balance check --update` and "
                "commit it, or name yours with --baseline",
                path=path,
            )
        )
    data = _bytes(path)
    if data.strip() and not BASELINE_MARK.search(data):
        raise BalanceError(
            say(
                "{path}: not a baseline, or damaged past recognition, so it is left alone; "
                "name another file with --baseline, or delete this one and run `balance "
                "check --update`",
                path=path,
            )
        )
    try:
        document = json.loads(data)
        schema = document.get("schema") if isinstance(document, dict) else None
        if not (isinstance(schema, int) and schema > SCHEMA):
            return _decks(document)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = say("it holds a merge conflict") if b"\n<<<<<<< " in data else error
        raise DamagedError(
            say(
                "{path}: the baseline is damaged ({cause}); restore it from version "
                "control, or write it anew with `balance check --update`",
                path=path,
                cause=cause,
            )
        ) from None
    raise BalanceError(
        say(
            "{path}: a newer version of balance wrote this baseline (format {schema}; "
            "this one reads up to {most}); upgrade balance, or delete the file and run "
            "`balance check --update`",
            path=path,
            schema=schema,
            most=SCHEMA,
        )
    )


def write_baseline(path: Path, decks: Sequence[DeckRecord]) -> None:
    """Call `read_baseline` first on a file that exists: it refuses what must not be replaced."""
    body = ",\n".join(map(_deck_text, in_order(decks)))
    # The oldest format that holds it, so that a team need not upgrade all at once.
    schema = 3 if any(card.score for deck in decks for card in deck.tasks.values()) else 2
    if any(deck.bots == "expert" for deck in decks):
        schema = SCHEMA
    head = f'  "format": "{FORMAT}",\n  "schema": {schema},'
    write_file(path, f'{{\n{head}\n  "decks": [\n{body}\n  ]\n}}\n')


def in_order(decks: Sequence[DeckRecord]) -> tuple[DeckRecord, ...]:
    return tuple(
        sorted(decks, key=lambda deck: (not deck.tasks, deck.name, deck.file, min(deck.ids)))
    )


def _decks(document: object) -> tuple[DeckRecord, ...]:
    file = msgspec.convert(document, _File)
    if file.schema < 1 or not file.decks:
        raise ValueError(
            say("there is no format {schema}", schema=file.schema)
            if file.decks
            else say("it has no decks")
        )
    return file.decks


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        cause = say("it is a folder; name a file in it") if path.is_dir() else error.strerror
        raise BalanceError(
            say("{path}: cannot be read: {cause}", path=path, cause=cause)
        ) from error


def _deck_text(deck: DeckRecord) -> str:
    fields = []
    for key, value in msgspec.to_builtins(deck).items():
        if key == "known":
            text = _block("[]", [_line(each) for each in value])
        elif key in ("rules", "tasks", "clues"):
            text = _block("{}", [f"{_line(name)}: {_line(value[name])}" for name in sorted(value)])
        else:
            text = _line(value)
        fields.append(f'      "{key}": {text}')
    return "    {\n" + ",\n".join(fields) + "\n    }"


def _block(brackets: str, lines: Sequence[str]) -> str:
    body = ",\n".join(f"        {line}" for line in lines)
    return f"{brackets[0]}\n{body}\n      {brackets[1]}"


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
