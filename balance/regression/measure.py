"""From a deck to its record. Cards go by id, so the order of the rows changes nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.guessing.lint import lint_cards
from balance.guessing.race.setup import Race
from balance.guessing.rules import STRENGTH_WORDS
from balance.guessing.scoring import score_cards
from balance.guessing.verdicts import judge_cards
from balance.playing import TABLE_SIZES, check_table_size
from balance.regression.agreement import refuted_clues, refuted_tasks
from balance.regression.alarms import alarm_rate
from balance.regression.measure_cards import canonical, clue_record, task_record
from balance.regression.record import DeckRecord, GamesRecord, Setting
from balance.regression.upgrades import REVISION
from balance.zocken.game.setup import Setup

# Not rules of play: limits of verdicts and of the simulation, and what the cards' records hold.
_NOT_RULES = {
    *("easy_below", "hard_above", "unsolved_above", "swingy_lead", "swingy_shift"),
    *("round_limit", "default_strength", *STRENGTH_WORDS),
}
_NO_GAMES = "check.games is 0"


@dataclass(frozen=True)
class Measured:
    record: DeckRecord
    unplayed: str = ""  # why there are no whole games
    disagreeing: tuple[str, ...] = ()  # cards whose exact figures sampling refutes


def measure(deck: Deck, settings: Settings, seed: int, cross_check: float = 0) -> Measured:
    """`cross_check` is each card's false-alarm rate when rolled against its exact figures."""
    if not deck.cards:
        raise BalanceError(f"{deck.path}: the deck has no cards; add some below the header")
    if isinstance(deck, TaskDeck):
        return _tasks(deck, settings, seed, cross_check)
    return _clues(deck, settings, seed, cross_check)


def at_table(settings: Settings, players: int | None, bots: str | None = None) -> Settings:
    if players is not None:
        check_table_size(players)
    check = msgspec.structs.replace(
        settings.check, players=players or settings.check.players, bots=bots or settings.check.bots
    )
    return msgspec.structs.replace(settings, check=check)


def _tasks(deck: TaskDeck, settings: Settings, seed: int, rate: float) -> Measured:
    check = settings.check
    solved = tuple(sorted(deck.solve(check.players), key=lambda each: each.card.id))
    games, unplayed = None, _NO_GAMES
    if check.games:
        try:
            setup = Setup(solved, check.players, settings.zocken, (check.bots,) * check.players)
        except BalanceError as error:
            unplayed = str(error)
        else:
            from balance.zocken.game.play import play

            batches = play(setup, check.games, seed)
            games = _games((each.win.sum(axis=0), each.rounds) for each in batches)
    hands = tuple(map(settings.zocken.hand_size, TABLE_SIZES))
    record = DeckRecord(
        name=deck.name,
        revision=REVISION,
        players=check.players,
        bots=check.bots,
        rules=_rules(settings.zocken) | {"hand_sizes": hands},
        games=games,
        tasks={each.card.id: task_record(each) for each in solved},
    )
    wrong = refuted_tasks(solved, check.trials, seed, rate) if rate else ()
    return Measured(record, "" if games else unplayed, tuple(wrong))


def _clues(deck: ClueDeck, settings: Settings, seed: int, rate: float) -> Measured:
    check, rules = settings.check, settings.guessing
    cards = tuple(canonical(card, rules) for card in sorted(deck.cards, key=lambda card: card.id))
    scores = score_cards(cards, check.players, rules, trials=0)
    judged = judge_cards(scores, rules, rate=alarm_rate(0))
    games = None
    if check.games:
        from balance.guessing.race.play import play

        games = _games(
            (np.bincount(each.winners + 1, minlength=check.players + 1)[1:], each.rounds)
            for each in play(Race(cards, check.players, rules), check.games, seed)
        )
    told = {each.card.id for each in lint_cards(deck.cards) if each.rule == "answer_in_clue"}
    skills = [*rules.skill]
    while skills and skills[-1] == 1:  # seats left out have skill 1
        skills.pop()
    record = DeckRecord(
        name=deck.name,
        revision=REVISION,
        players=check.players,
        rules=_rules(rules)
        | {"skill": tuple(skills), "sun_fields": tuple(sorted(set(rules.sun_fields)))},
        games=games,
        clues={
            card.id: clue_record(each, rules, card.id in told)
            for card, each in zip(cards, judged, strict=True)
        },
    )
    wrong = refuted_clues(scores, settings, seed, rate) if rate else ()
    return Measured(record, "" if games else _NO_GAMES, tuple(wrong))


def _rules(rules: msgspec.Struct) -> dict[str, Setting]:
    return {
        key: value for key, value in msgspec.structs.asdict(rules).items() if key not in _NOT_RULES
    }


def _games(batches: Iterable[tuple[Any, Any]]) -> GamesRecord:
    """Each batch is the wins of each seat, and the rounds of each game."""
    count, wins, total, squares = 0, np.zeros(1), 0.0, 0.0
    for won, rounds in batches:
        count, wins = count + len(rounds), wins + won
        total += float(rounds.sum(dtype=np.float64))
        squares += float(np.square(rounds, dtype=np.float64).sum())
    places = len(str(count))  # fine enough to show a single game
    return GamesRecord(
        count=count,
        seats=tuple(round(won / count, places) for won in wins.tolist()),
        rounds=round(total / count, places),
        rounds_spread=round(max(0.0, squares / count - (total / count) ** 2) ** 0.5, 3),
        unfinished=round((count - round(float(wins.sum()))) / count, places),
    )
