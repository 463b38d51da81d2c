"""Turns a deck of baseline formats 1 to 5 into a snapshot, as the file is read.

Formats 1 to 4 had a fixed record for a task card and another for a clue card, and each format
only added fields: 2 a deck's file and revision, cards' names and the dice beside given odds,
3 score cards, and 4 the bot `expert`. No figure is worked out anew, so a changed one is drift.
Format 6 added tension, a card's penalty, and the settings of dice games other than Zocken.
"""

from typing import Annotated, Any

import msgspec

from balance.gate.snapshot import Snapshot

Data = dict[str, Any]
_Seats = Annotated[list[float], msgspec.Meta(min_length=1)]


class _Old(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class _Score(_Old, kw_only=True):
    mean: float
    when_won: float
    spread: float
    extra_roll: float | None = None
    scores: str = ""


class _Task(_Old, kw_only=True):
    name: str = ""
    chips: int | str | None = None
    copies: int = 1
    odds: Annotated[list[_Seats], msgspec.Meta(min_length=1)]  # a row for each table size
    extra_roll: float | None = None  # at the deck's table size
    exact: str | None = None  # of the first chance
    method: str = "exact"
    trials: list[int] = []  # for each row, if any is sampled
    players: str = "1"
    dice: str = ""
    rolls: str = ""
    keep: str = ""
    goal: str = ""
    score: _Score | None = None
    printed: tuple[str, str, str] | None = None  # the dice, rolls and keep beside given odds
    text: str = ""


class _Clue(_Old, kw_only=True):
    name: str = ""
    slots_used: float
    unsolved: float
    reader_points: float
    guesser_points: list[float]
    trials: int = 0
    spreads: list[float] = []  # of each mean, if sampled
    familiarity: float = 1.0
    slots: str
    text: str = ""
    # Verdicts, which were never compared. Those that were accepted are in the deck's `known`.
    swingy: bool = False
    unknown: bool = False
    answer_in_clue: bool = False


class _Games(_Old):
    count: Annotated[int, msgspec.Meta(ge=1)]
    seats: _Seats
    rounds: float
    rounds_spread: float
    unfinished: float


class _Deck(_Old, kw_only=True):
    name: str
    file: str = ""
    revision: int = 0
    players: int
    bots: str | None = None
    rules: Data
    games: _Games | None = None
    known: list[Data] = []
    tasks: dict[str, _Task] = {}
    clues: dict[str, _Clue] = {}


def as_zocken(old: Snapshot) -> Snapshot:
    """Before format 6 every task deck was played as Zocken, so any other game is drift."""
    if old.kind != "tasks":
        return old
    actions = ["discard", "extra_roll", "extra_turn", "force_draw", "swap"]
    rules = {"win": "out", "target": 40, "rounds": 8, "market": 0, "extra_cards": 0}
    cards = {
        id: msgspec.structs.replace(card, inputs=card.inputs | {"penalty": 0})
        for id, card in old.cards.items()
    }
    return old.but(rules=rules | {"actions": actions} | old.rules, cards=cards)


def migrate(stored: Data) -> Data:
    """An old deck as format 5 stores it. Raises `ValueError` if it is damaged."""
    old = msgspec.convert(stored, _Deck)
    kept = {key: value for key, value in stored.items() if key not in ("tasks", "clues")}
    kept["games"] = _games(old.games) if old.games else {}
    if not old.tasks:
        return kept | {"kind": "clues", "cards": {id: _clue(c) for id, c in old.clues.items()}}
    return kept | {
        "kind": "tasks",
        "rules": {"take_back": True, **old.rules},  # the rule before it had a switch
        "cards": {id: _task(card, old.players) for id, card in old.tasks.items()},
    }


def _games(old: _Games) -> Data:
    chances = {"unfinished": old.unfinished} | {f"wins_{n}": p for n, p in enumerate(old.seats, 1)}
    return {
        "rounds": {"mean": old.rounds, "spread": old.rounds_spread, "trials": old.count},
        **{name: {"chance": p, "trials": old.count} for name, p in chances.items()},
    }


def _task(old: _Task, players: int) -> Data:
    tables = list(zip(old.odds, old.trials or [0] * len(old.odds), strict=True))
    own = [(seats, trials) for seats, trials in tables if len(seats) == players]
    given = old.method == "given"
    figures: Data = {}
    # Format 1 repeated an all-player card's one given figure for every table size.
    for seats, trials in own if given and own else tables:
        for seat, chance in enumerate(seats[:1] if given else seats, 1):
            name = f"odds_{len(seats)}" + (f"_seat_{seat}" if seat > 1 else "")
            exact = "" if figures else old.exact or ""
            figures[name] = {"chance": chance, "trials": trials, "exact": exact}
    if old.extra_roll is not None:
        size = players if old.players == "all" else old.players
        figures[f"extra_roll_{size}"] = {"chance": old.extra_roll}
    if score := old.score:
        means = {
            "mean_score": score.mean,
            "mean_when_won": score.when_won,
            "spread": score.spread,
            "mean_extra_roll": score.extra_roll,
        }
        figures |= {name: {"mean": mean} for name, mean in means.items() if mean is not None}
        figures["scores"] = {"mean": score.mean, "exact": score.scores}
    rolling = (old.printed or ()) if given else (old.dice, old.rolls, old.keep)
    inputs = {"chips": old.chips, "copies": old.copies, "players": old.players}
    inputs |= zip(("dice", "rolls", "keep"), rolling, strict=False)  # format 1 had no `printed`
    inputs["goal"] = old.goal
    return {"name": old.name, "inputs": inputs, "text": old.text, "figures": figures}


def _clue(old: _Clue) -> Data:
    means = {"slots_used": old.slots_used, "reader_points": old.reader_points}
    means |= {f"guesser_{n}_points": mean for n, mean in enumerate(old.guesser_points, 1)}
    figures = {
        name: {"mean": means[name], "spread": spread or None, "trials": old.trials}
        for name, spread in zip(means, old.spreads or [0.0] * len(means), strict=True)
    }
    figures["unsolved"] = {"chance": old.unsolved, "trials": old.trials}
    inputs = {"slots": old.slots, "familiarity": old.familiarity}
    return {"name": old.name, "inputs": inputs, "text": old.text, "figures": figures}
