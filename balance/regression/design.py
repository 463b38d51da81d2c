"""The design rules. They read only a deck's record, so equal records have equal findings."""

import math
from collections.abc import Iterator
from fractions import Fraction

from balance.decks.check_settings import CheckSettings
from balance.decks.settings import Settings
from balance.guessing.verdicts import slots_used_limits
from balance.regression.record import ClueRecord, DeckRecord, TaskRecord
from balance.regression.results import Finding
from balance.regression.wording import chips, few, percent, shown
from balance.zocken.lineup import Entry
from balance.zocken.ranking import rank_cards
from balance.zocken.verdicts import GROUP_OF


def judge(deck: DeckRecord, settings: Settings, rate: float) -> Iterator[Finding]:
    """A sampled figure breaks a limit only if luck would do that less often than `rate`."""
    if deck.tasks:
        yield from _rewards(deck, settings, rate)
    for id, task in deck.tasks.items():
        yield from _odds(id, deck.label(id), task, deck.players, settings.check, rate)
    for id, clue in deck.clues.items():
        yield from _pace(id, deck.label(id), clue, settings, rate)
        if clue.answer_in_clue:
            message = f"{deck.label(id)} has its answer in a clue. `balance clues` says which."
            yield Finding("answer_in_clue", message, id)
    yield from _games(deck, settings.check, rate)


def _rewards(deck: DeckRecord, settings: Settings, rate: float) -> Iterator[Finding]:
    odds = {id: card.chance(deck.players) for id, card in deck.tasks.items()}
    entries = [
        Entry(
            id,
            "deck" if settings.rewards.across_groups else GROUP_OF[card.players],
            _fraction(card, odds[id].value),
            card.chips,
            Fraction(odds[id].margin(rate)),
        )
        for id, card in sorted(deck.tasks.items())
        if card.copies
    ]
    for price in rank_cards(entries, settings.rewards):
        if price.flagged:
            over = price.verdict == "overpaid"
            rivals = price.harder_paying_less if over else price.easier_paying_more
            against = "harder cards pay less" if over else "easier cards pay more"
            why = f", while {against} ({few([*map(deck.label, rivals)])})" if rivals else ""
            card = deck.tasks[price.id]
            yield Finding(
                "reward_order",
                f"{deck.label(price.id)} is {price.verdict}: {chips(card.chips)} at odds of "
                f"{_odds_text(card, deck.players)}{why}. Make it {price.suggested}.",
                price.id,
            )


def _fraction(card: TaskRecord, chance: float) -> Fraction:
    """The fraction behind a rounded chance, so that a gap of just 2 points is not more."""
    simple = Fraction(chance).limit_denominator(100_000)
    return (
        simple
        if not card.trials and math.isclose(simple, chance, rel_tol=1e-11)
        else Fraction(chance)
    )


def _odds_text(card: TaskRecord, players: int) -> str:
    return shown(card.chance(players)) + (" (given)" if card.method == "given" else "")


def _odds(
    id: str, name: str, card: TaskRecord, players: int, check: CheckSettings, rate: float
) -> Iterator[Finding]:
    chance = card.chance(players)
    has = f"{name} has odds of {_odds_text(card, players)}"
    if not chance.trials and chance.value == 0:
        yield Finding("impossible", f"{name} can never be won. Check its goal and dice.", id)
    elif card.certain(players):
        yield Finding("certain", f"{name} can never be lost. Check its goal and dice.", id)
    elif chance.below(check.min_odds, rate):
        yield Finding("odds_range", f"{has}, below check.min_odds ({percent(check.min_odds)}).", id)
    elif chance.above(check.max_odds, rate):
        yield Finding("odds_range", f"{has}, above check.max_odds ({percent(check.max_odds)}).", id)


def _pace(
    id: str, name: str, card: ClueRecord, settings: Settings, rate: float
) -> Iterator[Finding]:
    rules, figures, slots = settings.guessing, card.figures(), len(card.slots.split())
    used, unsolved = figures["slots used"], figures["unsolved"]
    least, most = slots_used_limits(slots, rules)
    uses = f"a round uses {shown(used)} of its {slots} slots"
    if card.swingy:
        message = f"{name} is swingy: one clue gives it away. `balance clues` says which."
        yield Finding("swingy", message, id)
    elif unsolved.above(rules.unsolved_above, rate):
        limit = f"guessing.unsolved_above is {percent(rules.unsolved_above)}"
        yield Finding(
            "too_hard", f"{name} is too hard: {shown(unsolved)} go unsolved; {limit}.", id
        )
    elif used.above(most, rate):
        yield Finding("too_hard", f"{name} is too hard: {uses}; the most is {most:.2f}.", id)
    elif used.below(least, rate):
        yield Finding("too_easy", f"{name} is too easy: {uses}; the least is {least:.2f}.", id)


def _games(deck: DeckRecord, check: CheckSettings, rate: float) -> Iterator[Finding]:
    if not deck.games:
        return
    figures, table = deck.games.figures(), f"With {deck.table}"
    seat = deck.games.seats.index(max(deck.games.seats))
    wins, rounds = figures[f"wins of seat {seat}"], figures["rounds"]
    if wins.above(most := 1 / deck.players + check.seat_advantage, rate):
        yield Finding(
            "seat_advantage",
            f"{table}, seat {seat} wins {shown(wins)}; "
            f"check.seat_advantage allows {percent(most)}.",
        )
    name = "rounds" if deck.tasks else "race_rounds"
    for end, breaks in (("min", rounds.below), ("max", rounds.above)):
        if breaks(limit := getattr(check, f"{end}_{name}"), rate):
            lasts = f"a game lasts {shown(rounds)} rounds"
            yield Finding("game_length", f"{table}, {lasts}; check.{end}_{name} is {limit:g}.")
    if figures["unfinished"].above(check.max_unfinished, rate):
        yield Finding(
            "unfinished",
            f"{table}, {shown(figures['unfinished'])} of games reach the round limit; "
            f"check.max_unfinished is {percent(check.max_unfinished)}.",
        )
