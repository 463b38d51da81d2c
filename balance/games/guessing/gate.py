"""What the gate holds a clue deck to: each card's slots used and points, the rules, and races."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import msgspec
import numpy as np

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.race.game import Race
from balance.games.guessing.race.setup import RaceSetup
from balance.games.guessing.rules import STRENGTH_WORDS, GuessingRules, scoring_table
from balance.games.guessing.scoring.findings import card_faults, clue_warnings, default_notice
from balance.games.guessing.scoring.sample import simulate_rounds
from balance.games.guessing.scoring.score import CardScore, disagree, score_cards
from balance.games.guessing.scoring.verdicts import FAULTY, UNKNOWN, CardVerdict, judge_cards
from balance.gate.drift import alarm_rate
from balance.gate.snapshot import (
    REVISION,
    Card,
    Figure,
    Input,
    Known,
    Snapshot,
    digest,
    label,
    stored,
)
from balance.gate.source import deck_source
from balance.gate.subject import Measured, Scheme, Subject
from balance.gate.whole_games import game_figures
from balance.gate.wording import edit
from balance.run import plan
from balance.settings import Settings
from balance.sim.play import batches
from balance.sim.statistics import Z95, stream
from balance.text.language import N_, digits, say
from balance.text.numbers import listed

_DESIGN_RULES = ("too_easy", "too_hard", "swingy", "answer_in_clue")  # named as `clues` names them
_MOST_TRIALS = 2_000  # a round of clues costs as much as many throws
_SIGNS = {"question": "?", "action": "!"}
_POINTS = ("reader_points", "solver_points", "unsolved_points")
_FIGURES = {
    "slots_used": N_("slots used"),
    "reader_points": N_("reader's points"),
    "unsolved": N_("unsolved"),
}
# Not rules of play: limits of verdicts and of the simulation, and what the cards' inputs hold.
_NOT_RULES = {
    *("easy_below", "hard_above", "unsolved_above", "swingy_lead", "swingy_shift"),
    *("reader_above", "seat_lead", "round_limit", "default_strength", *STRENGTH_WORDS),
}


class ClueScheme(Scheme):
    """Explains how clue cards differ. The input `slots` lists each strength, "?" and "!"."""

    kind = "clues"
    settings = "guessing"
    rounds = "race_rounds"
    card_rules = (*_DESIGN_RULES, "clue_drift")
    drift_rule = "clue_drift"
    figures_need_table = True

    def figure_name(self, name: str) -> str:
        if name in _FIGURES:
            return say(_FIGURES[name])
        return say("guesser {n}'s points", n=name.removeprefix("guesser_").removesuffix("_points"))

    def mean_weight(self, card: Card) -> float:
        return 1 / max(1, len(_slots(card)))

    def is_recast(self, old: Card, new: Card) -> bool:
        """New words cost a played card its rounds, though the writer's ratings are the same."""
        return old.text != new.text and "played" in new.inputs

    def cause(self, old: Card, new: Card) -> str:
        before, after = Counter(_slots(old)), Counter(_slots(new))
        gone, come = (
            listed([*map(digits, each.elements())]) for each in (before - after, after - before)
        )
        causes = []
        if gone and come:
            causes.append(say("strength {old} → {new}", old=gone, new=come))
        elif gone:
            causes.append(say("slot removed ({slots})", slots=gone))
        elif come:
            causes.append(say("slot added ({slots})", slots=come))
        elif _slots(old) != _slots(new):
            causes.append(say("slots in another order"))
        was, now = (card.inputs.get("familiarity") for card in (old, new))
        if was != now:
            causes.append(
                edit("familiarity", *(digits(str(n).removesuffix(".0")) for n in (was, now)))
            )
        if not causes and self.is_recast(old, new):
            causes.append(say("a clue was rewritten after play tests"))
        return ", ".join(causes)

    def text_doubt(self, old: Card, new: Card) -> str:
        return say("a clue's text changed and no strength did")

    def changed_rules(self, old: Snapshot, new: Snapshot) -> list[str]:
        """Points that are only written down another way have not changed."""
        alike = _POINTS if _points(old, new) == _points(new, new) else ()
        return [key for key in super().changed_rules(old, new) if key not in alike]


SCHEME = ClueScheme()


def _slots(card: Card) -> list[str]:
    return str(card.inputs.get("slots", "")).split()


def _points(rules_of: Snapshot, cards_of: Snapshot) -> object:
    """What one snapshot's rules pay for the cards of another."""
    written = {key: rules_of.rules[key] for key in (*_POINTS, "slots") if key in rules_of.rules}
    try:
        rules = msgspec.convert(written, GuessingRules)
    except msgspec.ValidationError:
        return written
    sizes = sorted({len(_slots(card)) for card in cards_of.cards.values()})
    tables = (scoring_table(rules, size) for size in sizes)
    return [(each.reader.tolist(), each.solver.tolist(), each.unsolved) for each in tables]


@dataclass(frozen=True)
class _Sorted(ClueAnalysis):
    """Gives the same figures and verdicts however the deck's rows are ordered.

    With a false-alarm `rate`, each exact score is checked by rounds played with this `seed`.
    """

    seed: int
    rate: float | None

    @cached_property
    def names(self) -> dict[str, str]:
        """With the id, since an excuse needs that."""
        return {card.id: label(card.id, card.answer) for card in self.deck.cards}

    @cached_property
    def order(self) -> dict[str, list[Slot]]:
        """Each card's slots by strength, unless their order is the order of play."""
        order = {card.id: list(card.printed) for card in self.deck.cards}
        for slots in order.values() if self.rules.order != "printed" else ():
            slots.sort(key=lambda slot: (slot.kind, self.rules.slot_strength(slot)))
        return order

    @cached_property
    def cards(self) -> tuple[ClueCard, ...]:
        """By id, with their slots numbered anew in that order."""

        def numbered(card: ClueCard) -> ClueCard:
            slots = (replace(slot, number=n) for n, slot in enumerate(self.order[card.id], 1))
            return replace(card, slots=tuple(slots))

        return tuple(map(numbered, sorted(self.deck.cards, key=lambda card: card.id)))

    @cached_property
    def scores(self) -> tuple[CardScore, ...]:
        scores = score_cards(self.cards, self.run.players, self.rules, trials=0)
        return tuple(replace(each, alarm=self._is_refuted(each)) for each in scores)

    @cached_property
    def verdicts(self) -> dict[str, CardVerdict]:
        """Their advice names a clue by its number in the deck."""
        verdicts = {}
        for each in judge_cards(self.scores, self.rules, rate=alarm_rate()):
            rewrite = each.rewrite
            if rewrite:
                rewrite = replace(rewrite, slot=self.order[each.card.id][rewrite.slot.number - 1])
            verdicts[each.card.id] = replace(each, rewrite=rewrite)
        return verdicts

    def _is_refuted(self, score: CardScore) -> bool:
        trials = min(self.run.settings.check.trials, _MOST_TRIALS)
        if not (self.rate and trials and score.method == "exact"):
            return False
        dice = stream(self.seed, "clues", score.card.id)
        counts = simulate_rounds(score.card, self.run.players, self.rules, trials, dice)
        return disagree(np.array(score.solved_by), counts, trials, self.rate)


def clue_subject(
    deck: ClueDeck, settings: Settings, players: int, seed: int, as_played: Settings | None = None
) -> Subject:
    """The deck for the gate. Its log has a say in the verdicts alone, so more play is no drift.

    `as_played` are the settings for those, if the log shows another order.
    """
    source = deck_source(deck)
    unrated = default_notice(ClueAnalysis(deck, plan(players, settings=settings)))
    source = replace(source, notices=(*source.notices, *unrated))
    return Subject(
        SCHEME,
        source,
        (players, None),
        partial(_measure, deck, settings, as_played or settings, seed),
    )


def _measure(
    deck: ClueDeck,
    settings: Settings,
    as_played: Settings,
    seed: int,
    players: int,
    bots: str | None,
    rate: float | None,
) -> Measured:
    clues, rules = (
        _Sorted(deck.written, plan(players, settings=settings), seed, rate),
        settings.guessing,
    )
    played = {each.card for each in deck.rounds}
    cards, games = (
        {score.card.id: _card(score, rules, score.card.id in played) for score in clues.scores},
        {},
    )
    if count := settings.check.games:
        games = game_figures(
            batches(Race(RaceSetup(clues.cards, players, rules)).lineup, count, seed)
        )
    snapshot = Snapshot(
        kind=SCHEME.kind,
        name=deck.name,
        revision=REVISION,
        players=players,
        rules=stored(dict(_rules_of_play(rules))),
        games=games,
        cards=cards,
    )
    if rate is None:
        return Measured(snapshot)
    if played:
        clues = _Sorted(deck, plan(players, settings=as_played), seed, rate)
    found = (*card_faults(clues), *clue_warnings(clues))
    faults = tuple(each for each in found if each.kind in (*_DESIGN_RULES, "agreement"))
    unknown = [id for id, each in clues.verdicts.items() if each.verdict in UNKNOWN]
    skipped = dict.fromkeys(FAULTY, say("every card is unrated or uncertain"))
    unjudged = frozenset(Known(rule, id) for rule in FAULTY for id in unknown)
    return Measured(snapshot, faults, "", skipped if len(unknown) == len(cards) else {}, unjudged)


def _rules_of_play(rules: GuessingRules) -> Iterator[tuple[str, object]]:
    skills = [*rules.skill]
    while skills and skills[-1] == 1:  # seats left out have skill 1
        skills.pop()
    tidied = {"skill": skills, "sun_fields": sorted(set(rules.sun_fields))}
    for key, value in (msgspec.structs.asdict(rules) | tidied).items():
        if key not in _NOT_RULES:
            yield key, value


def _card(score: CardScore, rules: GuessingRules, played: bool) -> Card:
    card, trials = score.card, score.rests_on
    means = {"slots_used": score.slots_used, "reader_points": score.reader_points}
    means |= {f"guesser_{n}_points": mean for n, mean in enumerate(score.guesser_points, 1)}
    spreads = [0.0] * len(means)
    if trials and (sample := score.sample):
        points = sample.reader_points, *sample.guesser_points
        spreads = [
            score.slots_spread,
            *((m.high - m.value) / Z95 * math.sqrt(trials) for m in points),
        ]
    figures = {
        name: Figure(mean=round(means[name], 9), spread=round(spread, 3) or None, trials=trials)
        for name, spread in zip(means, spreads, strict=True)
    }
    figures["unsolved"] = Figure(chance=round(score.unsolved, 9), trials=trials)
    slots = (_SIGNS.get(slot.kind) or f"{rules.slot_strength(slot):.12g}" for slot in card.slots)
    inputs: dict[str, Input] = {"slots": " ".join(slots), "familiarity": card.familiarity}
    inputs |= {"played": 1} if played else {}
    text = digest(sorted(slot.text for slot in card.slots))
    return Card(
        name="" if card.answer == card.id else card.answer,
        inputs=inputs,
        text=text,
        figures=figures,
    )
