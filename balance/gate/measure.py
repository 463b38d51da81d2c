"""From a deck to its record. Cards go by id, so the order of the rows changes nothing."""

import hashlib
import math
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
import numpy as np

from balance.decks.deck import ClueDeck, Deck, TaskDeck
from balance.decks.settings import Settings
from balance.defaults import TABLE_SIZES, check_table_size
from balance.errors import BalanceError, TooBigError
from balance.games.game import Totals
from balance.games.guessing.card import ClueCard
from balance.games.guessing.lint import lint_cards
from balance.games.guessing.race.game import Race
from balance.games.guessing.race.setup import RaceSetup
from balance.games.guessing.rules import STRENGTH_WORDS, GuessingRules
from balance.games.guessing.scoring import CardScore, disagree, score_cards, simulate_rounds
from balance.games.guessing.verdicts import UNKNOWN, CardVerdict, judge_cards
from balance.games.zocken.card import Basis, SolvedCard, sample_card, solve_card
from balance.games.zocken.game import Zocken
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rules import PACE
from balance.gate.migrations import REVISION
from balance.gate.records import (
    ClueRecord,
    DeckRecord,
    GamesRecord,
    ScoreRecord,
    Setting,
    TaskRecord,
)
from balance.odds.solve import Odds, fraction_text
from balance.odds.task import Players
from balance.statistics import FALSE_ALARM_RATE, Z95, stream
from balance.text.language import say

# Half of a run's false alarms go to the cross-checks, and half to limits and drift.
HALF_RATE = FALSE_ALARM_RATE / 2
_USUAL_TESTS = 5_000  # assumed even in a small run, so a verdict does not hang on the other decks
_MOST_CLUE_TRIALS = 2_000  # a round of clues costs as much as many throws
_LONGEST_FRACTION = 25
_PLAYERS: dict[Players, Literal["1", "2", "all"]] = {1: "1", 2: "2", "all": "all"}
_SIGNS = {"question": "?", "action": "!"}
# Not rules of play: limits of verdicts and of the simulation, and what the cards' records hold.
_NOT_RULES = {
    *("easy_below", "hard_above", "unsolved_above", "swingy_lead", "swingy_shift"),
    *("round_limit", "default_strength", *STRENGTH_WORDS, *PACE),
}


@dataclass(frozen=True)
class Measured:
    record: DeckRecord
    unplayed: str = ""  # why there are no whole games
    disagreeing: tuple[str, ...] = ()  # cards whose exact figures sampling refutes


def alarm_rate(tests: int) -> float:
    return HALF_RATE / max(_USUAL_TESTS, tests)


def _refuted_tasks(
    solved: Iterable[SolvedCard], trials: int, seed: int, rate: float
) -> Iterator[str]:
    return (each.card.id for each in solved if sample_card(each, trials, seed, rate).alarm)


def _refuted_clues(
    scores: Iterable[CardScore], settings: Settings, seed: int, rate: float
) -> Iterator[str]:
    players, trials = settings.check.players, min(settings.check.trials, _MOST_CLUE_TRIALS)
    for score in scores:
        if trials and score.method == "exact":
            dice = stream(seed, "clues", score.card.id)
            counts = simulate_rounds(score.card, players, settings.guessing, trials, dice)
            if disagree(np.array(score.solved_by), counts, trials, rate):
                yield score.card.id


def _task_record(solved: SolvedCard) -> TaskRecord:
    card, task = solved.card, solved.card.task
    tables = _tables(solved)
    trials = tuple(each.sample.trials if each.sample else 0 for each in tables)
    methods = {each.odds.method for each in tables}
    fraction = tables[0].odds.exact if task else card.given_at(len(tables[0].odds.seats))
    exact = None if fraction is None else fraction_text(fraction)
    extra = solved.odds.p_extra_roll
    rolling = card.printed
    dice, rolls, keep = rolling.typed
    printed = str(rolling.dice or dice), str(rolling.rolls or rolls), rolling.keep_text or keep
    return TaskRecord(
        name="" if card.name == card.id else card.name,
        chips=card.chips_cell,
        copies=card.copies,
        odds=tuple(tuple(map(_tidy, each.odds.seats)) for each in tables),
        extra_roll=None if extra is None or not task else _tidy(extra),
        exact=_digest([exact]) if exact and len(exact) > _LONGEST_FRACTION else exact,
        method=max(methods, key=["exact", "given", "numeric", "sampled"].index),
        trials=trials if any(trials) else (),
        players=_PLAYERS[card.players],
        dice=str(task.dice) if task else "",
        rolls=str(task.rolls or "unlimited") if task else "",
        keep=task.keep_text if task else "",
        goal=" ".join(task.goal.text.split()) if task else "",
        score=_score_record(solved.odds),
        printed=None if task else printed,
        text=_digest([card.text]),
    )


def _score_record(odds: Odds) -> ScoreRecord | None:
    if odds.scores is None:
        return None
    extra = odds.mean_extra_roll
    return ScoreRecord(
        mean=_tidy(odds.mean or 0),
        when_won=odds.mean_when_won or 0.0,  # unrounded, to rank as `balance rewards` does
        spread=_tidy(odds.spread or 0),
        extra_roll=None if extra is None else _tidy(extra),
        scores=_digest(f"{score} {p:.12g}" for score, p in odds.scores),
    )


def _tables(solved: SolvedCard) -> list[SolvedCard]:
    if solved.card.players != "all":
        return [solved]
    tables = []
    for size in filter(solved.card.has_odds_at, TABLE_SIZES):
        with suppress(TooBigError):
            tables.append(solve_card(solved.card, size))
    return tables


def _canonical(card: ClueCard, rules: GuessingRules) -> ClueCard:
    """The same card however its rows are ordered, unless their order is the order of play."""
    slots = list(card.printed)
    if rules.order != "printed":
        slots.sort(key=lambda slot: (slot.kind, rules.slot_strength(slot)))
    return replace(card, slots=tuple(replace(s, number=n) for n, s in enumerate(slots, 1)))


def _clue_record(judged: CardVerdict, rules: GuessingRules, answer_in_clue: bool) -> ClueRecord:
    score, card = judged.score, judged.score.card
    trials, spreads = score.rests_on, []
    if trials and (sample := score.sample):
        means = sample.reader_points, *sample.guesser_points
        spreads = [score.slots_spread]
        spreads += [(mean.high - mean.value) / Z95 * math.sqrt(trials) for mean in means]
    return ClueRecord(
        name="" if card.answer == card.id else card.answer,
        slots_used=round(score.slots_used, 9),
        unsolved=round(score.unsolved, 9),
        reader_points=round(score.reader_points, 9),
        guesser_points=tuple(round(points, 9) for points in score.guesser_points),
        swingy=judged.verdict == "swingy",
        unknown=judged.verdict in UNKNOWN,
        answer_in_clue=answer_in_clue,
        trials=trials,
        spreads=tuple(round(spread, 3) for spread in spreads),
        familiarity=card.familiarity,
        slots=" ".join(_SIGNS.get(s.kind) or f"{rules.slot_strength(s):.12g}" for s in card.slots),
        text=_digest(sorted(slot.text for slot in card.slots)),
    )


def _tidy(chance: float) -> float:
    """Twelve digits, unless that would make a card certain."""
    short = float(f"{chance:.12g}")
    return chance if short == 1 else short


def _digest(texts: Iterable[str]) -> str:
    """Blind to what saving in another program changes: spacing, and how accents are coded."""
    plain = "\n".join(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
    return "#" + hashlib.sha256(plain.encode(errors="replace")).hexdigest()[:8] if plain else ""


def measure(deck: Deck, settings: Settings, seed: int, cross_check: float = 0) -> Measured:
    """`cross_check` is each card's false-alarm rate when rolled against its exact figures."""
    if not deck.cards:
        raise BalanceError(
            say("{path}: the deck has no cards; add some below the header", path=deck.path)
        )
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
    basis = Basis(take_back=settings.zocken.take_back)
    solved = tuple(sorted(deck.solve(check.players, basis=basis), key=lambda each: each.card.id))
    games, unplayed = None, say("check.games is 0")
    if check.games:
        try:
            deck.require_odds(check.players)
            setup = Setup(solved, check.players, settings.zocken, (check.bots,) * check.players)
        except BalanceError as error:
            unplayed = str(error)
        else:
            games = _games(Zocken(setup).totals(check.games, seed))
    # A card without odds at this table is still recorded, with those that it has.
    elsewhere = [
        solve_card(card, next(filter(card.has_odds_at, TABLE_SIZES)))
        for card in deck.cards
        if not card.has_odds_at(check.players)
    ]
    recorded = sorted([*solved, *elsewhere], key=lambda each: each.card.id)
    hands = tuple(map(settings.zocken.hand_size, TABLE_SIZES))
    record = DeckRecord(
        name=deck.name,
        revision=REVISION,
        players=check.players,
        bots=check.bots,
        rules=_rules(settings.zocken) | {"hand_sizes": hands},
        games=games,
        tasks={each.card.id: _task_record(each) for each in recorded},
    )
    wrong = _refuted_tasks(solved, check.trials, seed, rate) if rate else ()
    return Measured(record, "" if games else unplayed, tuple(wrong))


def _clues(deck: ClueDeck, settings: Settings, seed: int, rate: float) -> Measured:
    check, rules = settings.check, settings.guessing
    cards = tuple(_canonical(card, rules) for card in sorted(deck.cards, key=lambda card: card.id))
    scores = score_cards(cards, check.players, rules, trials=0)
    judged = judge_cards(scores, rules, rate=alarm_rate(0))
    games = None
    if check.games:
        games = _games(Race(RaceSetup(cards, check.players, rules)).totals(check.games, seed))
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
            card.id: _clue_record(each, rules, card.id in told)
            for card, each in zip(cards, judged, strict=True)
        },
    )
    wrong = _refuted_clues(scores, settings, seed, rate) if rate else ()
    return Measured(record, "" if games else say("check.games is 0"), tuple(wrong))


def _rules(rules: msgspec.Struct) -> dict[str, Setting]:
    return {
        key: value for key, value in msgspec.structs.asdict(rules).items() if key not in _NOT_RULES
    }


def _games(batches: Iterable[Totals]) -> GamesRecord:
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
