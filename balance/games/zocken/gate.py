"""What the gate holds a task deck to: each card's odds and chips, the rules, and whole games.

A card's figures are named by the seats that roll: `odds_4` is the first player's chance at a table
of 4, `odds_4_seat_2` the second's, and `extra_roll_4` the first's with the extra roll.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

import msgspec

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError, TaskError, TooBigError
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import SolvedCard, TaskCard, sample_card, solve_card
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.play.game import Zocken
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.rewards.remedies import remedied
from balance.games.zocken.rules import ZockenRules
from balance.games.zocken.warnings import alarms
from balance.gate.drift import alarm_rate
from balance.gate.snapshot import (
    REVISION,
    Card,
    Figure,
    Input,
    Known,
    Snapshot,
    digest,
    stored,
)
from balance.gate.source import deck_source
from balance.gate.subject import Measured, Scheme, Subject, edits
from balance.gate.whole_games import game_figures
from balance.gate.wording import edit, moved, shown
from balance.goals.parse import parse_goal
from balance.odds.attempt.referee import most_rolls
from balance.odds.solve import Odds, fraction_text
from balance.odds.task import Task, parse_keeping
from balance.results.finding import Finding
from balance.run import plan
from balance.settings import Settings
from balance.sim.play import batches
from balance.text.language import N_, say
from balance.text.numbers import counted, listed, percent
from balance.text.phrase import later, phrase
from balance.text.seats import ordinal

# The gate's rule for each kind of finding on the rewards that breaks one.
_RULE_OF = {
    "overpaid": "reward_order",
    "underpaid": "reward_order",
    "impossible": "impossible",
    "certain": "certain",
}
_DESIGN_RULES = ("reward_order", "impossible", "certain", "odds_range")
_ROLLING = ("dice", "rolls", "keep")
_SCORES = {
    "mean_score": N_("mean score"),
    "mean_when_won": N_("mean score when won"),
    "spread": N_("spread of scores"),
    "mean_extra_roll": N_("mean score with the extra roll"),
}
_LONGEST_FRACTION = 25
_NUMERIC_ERROR = 1e-9


class TaskScheme(Scheme):
    """Explains how task cards differ."""

    kind = "tasks"
    settings = "zocken"
    card_rules = (*_DESIGN_RULES, "odds_drift", "stale_odds", "chips_drift", "copies_drift")
    drift_rule = "odds_drift"
    watched: Mapping[str, tuple[str, float]] = {
        "chips": ("chips_drift", 0.05),
        "penalty": ("chips_drift", 0.05),
        "copies": ("copies_drift", 0.02),
    }

    def headline(self, card: Card, players: int) -> str | None:
        seats = card.inputs.get("players")
        name = f"odds_{players if seats == 'all' else seats}"
        return name if name in card.figures else None

    def summary(self, card: Card, players: int) -> str:
        chips = card.inputs.get("chips")
        pays = say("no reward set") if chips is None else say("pays its score")
        if isinstance(chips, int):
            pays = counted(chips, "chip", "chips")
        if name := self.headline(card, players):
            return say("odds {odds}, {chips}", odds=shown(card.figures[name]), chips=pays)
        return pays

    def lost(self, card: Card) -> str:
        if card.inputs.get("goal"):
            return say("lost its goal, so it is now only an idea")
        return say("lost its odds, so it is now only an idea")

    def effect(self, name: str, old: Figure, new: Figure, is_headline: bool) -> str:
        if name == "scores":
            return say("other chances of its scores")
        if name in _SCORES:
            return f"{say(_SCORES[name])} {moved(old, new)}"
        return moved(old, new) if is_headline else f"{moved(old, new)} {_whose(name)}"

    def cause(self, old: Card, new: Card) -> str:
        before, after = _given(old), _given(new)
        found = edits(old, new, ("players", *_ROLLING, "goal"))
        if _other_tables(old, new):
            for name in sorted(before | after):
                if before.get(name) != after.get(name):
                    cells = (
                        percent(each[name]) if name in each else "" for each in (before, after)
                    )
                    found.append(edit(name, *cells))
        elif before != after and not found:
            return say("given odds")
        return ", ".join(found)

    def is_recast(self, old: Card, new: Card) -> bool:
        recast = bool(edits(old, new, ["players"])) or _other_tables(old, new)
        return recast or (bool(edits(old, new, ["goal", "keep"])) and _manner(old) != _manner(new))

    def stale(self, old: Card, new: Card) -> Iterator[tuple[str, str, str]]:
        """With no goal, a card's text states its task, so new words call for new odds too."""
        before, after = _given(old), _given(new)
        same = [name.removeprefix("odds_") for name in after if before.get(name) == after[name]]
        found = edits(old, new, _ROLLING) + [say("its text changed")] * (old.text != new.text)
        if same and found:
            effect = say("its given odds did not change")
            if len(same) < len(after):
                sizes = listed(same, "or", most=None)
                effect = say("its given odds for a table of {sizes} did not change", sizes=sizes)
            yield "stale_odds", ", ".join(found), effect

    def text_doubt(self, old: Card, new: Card) -> str:
        return say("its text changed and its goal did not") if new.inputs.get("goal") else ""


SCHEME = TaskScheme()


def _given(card: Card) -> dict[str, float]:
    """The odds that the designer gave, by their names; empty for a card with a goal."""
    return {} if card.inputs.get("goal") else {n: f.value for n, f in card.figures.items()}


def _manner(card: Card) -> object:
    """How the card is played, where its figures need not show that. None for the usual way."""
    try:
        goal = parse_goal(str(card.inputs.get("goal", "")))
        only = parse_keeping(card.inputs.get("keep") or "no")[1].only
    except TaskError:
        return None
    placing = goal.form if goal.form in ("unique", "second", "potato") else ""
    least = [each.least for each in goal.tie_breakers]
    found = goal.versus, placing, least, goal.reads_new, only
    return found if any(found) else None


def _other_tables(old: Card, new: Card) -> bool:
    """Whether an all-player card gained or lost its given odds for some table size."""
    before, after = (_given(c) if c.inputs.get("players") == "all" else {} for c in (old, new))
    return bool(before and after) and before.keys() != after.keys()


def _whose(name: str) -> str:
    if not name.startswith("odds_"):
        return say("with the extra roll")
    size, _, seat = name.removeprefix("odds_").partition("_seat_")
    place = ordinal(int(seat or 1) - 1, int(size))
    return say("for the {seat} player at a table of {size}", seat=place, size=size)


class _Labelled(TaskAnalysis):
    """Calls each card by its id too, since an excuse needs that."""

    @cached_property
    def names(self) -> dict[str, str]:
        # These open a sentence, where a bare "downhill" would read as a slip.
        return {
            c.id: c.id if c.name in ("", c.id) else f"{c.id} ({c.name})" for c in self.deck.cards
        }


def require_ids(deck: TaskDeck) -> None:
    """Refuses a deck in which a table has no id column."""
    for part in deck.files:
        for row, columns in {part.header_row: part.columns, **part.lower_tables}.items():
            if "id" not in columns:
                raise BalanceError(
                    say(
                        "{place}: no id column; add one with a lasting id for each card, so that a "
                        "renamed card is not taken for a new one",
                        place=part.sheet.place(row),
                    )
                )


def task_subject(deck: TaskDeck, settings: Settings, players: int, seed: int) -> Subject:
    """The deck for the gate. Its cards go by id, so the order of the rows changes nothing."""
    by_id = replace(deck, cards=tuple(sorted(deck.cards, key=lambda card: card.id)))
    measure = partial(_measure, by_id, settings, seed)
    return Subject(SCHEME, deck_source(deck), (players, settings.check.bots), measure)


def _measure(
    deck: TaskDeck,
    settings: Settings,
    seed: int,
    players: int,
    bots: str | None,
    rate: float | None,
) -> Measured:
    # Without the run's seed, so that a card too big to solve has the same odds in every run.
    tasks, check = _Labelled(deck, plan(players, settings=settings)), settings.check
    solved, games, unplayed = tuple(tasks.solved.values()), {}, ""
    if check.games:
        try:
            deck.require_odds(players)
            setup = Setup(solved, players, settings.zocken, (bots or check.bots,) * players)
        except BalanceError as error:
            unplayed = str(error)
        else:
            games = game_figures(batches(Zocken(setup).lineup, check.games, seed))
    extra_roll = "extra_roll" in settings.zocken.open_actions
    snapshot = Snapshot(
        kind=SCHEME.kind,
        name=deck.name,
        revision=REVISION,
        players=players,
        bots=bots,
        rules=stored(_rules_of_play(settings.zocken)),
        games=games,
        cards={card.id: _card(card, tasks.solved.get(card.id), extra_roll) for card in deck.cards},
    )
    if rate is None:
        return Measured(snapshot, unplayed=unplayed)
    rolled = [sample_card(each, check.trials, seed, rate) for each in solved]
    faults = (*_faults(tasks, snapshot), *alarms(rolled, tasks.names.__getitem__))
    priced = any(card.chips_cell is not None for card in deck.cards)
    skipped = {} if priced else {"reward_order": say("no card has chips")}
    no_odds = snapshot.cards.keys() - tasks.solved
    unjudged = frozenset(Known(rule, id) for rule in _DESIGN_RULES for id in no_odds)
    return Measured(snapshot, faults, unplayed, skipped, unjudged)


def _rules_of_play(rules: ZockenRules) -> dict[str, object]:
    """The settings that this game has a use for, each in one spelling."""
    spelt = msgspec.structs.asdict(rules) | {
        "hand_sizes": [*map(rules.hand_size, TABLE_SIZES)],
        "start_chips": _shortest(rules.starting_chips(max(TABLE_SIZES))),
        "extra_cards": _shortest(rules.extra_hand(max(TABLE_SIZES))),
        "actions": sorted(set(rules.actions)),
    }
    unused = {"round_limit", *rules.unused} - {"target", "rounds"}  # every baseline has those two
    return {key: value for key, value in spelt.items() if key not in unused}


def _shortest(by_seat: tuple[int, ...]) -> int | tuple[int, ...]:
    """A list by seat without the repeats of its last entry, or one number if all are equal."""
    while by_seat[-2:-1] == by_seat[-1:]:
        by_seat = by_seat[:-1]
    return by_seat if len(by_seat) > 1 else by_seat[0]


def _faults(tasks: TaskAnalysis, snapshot: Snapshot) -> Iterator[Finding]:
    """What `rewards` finds, and the cards whose odds are out of the gate's range."""
    # A score card with blank chips only gets its figures.
    judged = [id for id, c in tasks.solved.items() if c.reward is not None or not c.card.is_score]
    found = [
        replace(each, kind=_RULE_OF[each.kind], level="fix")
        for each in reward_findings(tasks)
        if each.kind in _RULE_OF and each.card in judged
    ]
    yield from found
    foregone = {each.card for each in found if each.kind != "reward_order"}
    for id in judged:
        if id not in foregone and not tasks.is_meant_certain(tasks.solved[id]):
            yield from _out_of_range(tasks, id, snapshot.cards[id])


def _out_of_range(tasks: TaskAnalysis, id: str, card: Card) -> Iterator[Finding]:
    check, odds = tasks.run.settings.check, tasks.solved[id].odds
    figure = card.figures[f"odds_{len(odds.seats)}"]
    chance, rate = figure.estimate, alarm_rate()
    error, limit = _NUMERIC_ERROR if odds.method == "numeric" else 0, 0.0
    remedy = phrase("Check its goal and dice.")
    # `rewards` passes over a card without a copy, and one that is certain but for a rounding error.
    if chance.exact and chance.value == 0:
        rule, text = "impossible", N_("{card} can never be won.")
    elif chance.exact and chance.value >= 1 - error:
        rule, text = "certain", N_("{card} can never be lost.")
    elif chance.below(limit := check.min_odds, rate):
        rule, text = "odds_range", N_("{card} has odds of {odds}, below check.min_odds ({limit}).")
        remedy = phrase("Make its task easier, or lower that limit.")
    elif chance.above(limit := check.max_odds, rate):
        rule, text = "odds_range", N_("{card} has odds of {odds}, above check.max_odds ({limit}).")
        remedy = phrase("Make its task harder, or raise that limit.")
    else:
        return
    said = later(shown, figure)
    said = phrase("{odds} (given)", odds=said) if odds.method == "given" else said
    message = phrase(text, card=tasks.names[id], odds=said, limit=later(percent, limit))
    found = Finding(rule, "fix", message, remedy=remedy, card=id)
    if mended := sorted(tasks.plan.cleared.get(id, set()) - {"text"}):
        new = solve_card(tasks.plan.cards[id], tasks.run.players, basis_of(tasks.run)).odds.p
        if 0 < new < 1 and check.min_odds <= new <= check.max_odds:
            found = remedied(tasks, found, mended[0])
    yield found


def _card(card: TaskCard, solved: SolvedCard | None, extra_roll: bool) -> Card:
    """`solved` is None if the card has no odds at the deck's table. It is still recorded."""
    figures: dict[str, Figure] = {}
    for each in _at_every_table(card) if card.players == "all" or not solved else [solved]:
        seats, trials = each.odds.seats, each.sample.trials if each.sample else 0
        for seat, chance in enumerate(seats if card.task else seats[:1], 1):
            name = f"odds_{len(seats)}" + (f"_seat_{seat}" if seat > 1 else "")
            exact = "" if figures else _fraction(each)
            figures[name] = Figure(chance=_tidy(chance), trials=trials, exact=exact)
    if solved and card.task:
        if (extra := solved.odds.p_extra_roll) is not None:
            figures[f"extra_roll_{len(solved.odds.seats)}"] = Figure(chance=_tidy(extra))
        figures |= _score_figures(card.task, solved.odds)
    if not extra_roll:
        figures = {name: each for name, each in figures.items() if "extra_roll" not in name}
    rolling = card.rolling
    dice, rolls, keep = rolling.typed
    inputs: dict[str, Input] = {
        "chips": card.chips_cell,
        "copies": card.copies,
        "players": str(card.players),
        "dice": str(rolling.dice or dice),
        "rolls": str(rolling.rolls or rolls),
        "keep": rolling.keep_text or keep,
        "goal": " ".join(card.task.goal.text.split()) if card.task else "",
        "penalty": card.penalty,
    }
    name = "" if card.name == card.id else card.name
    return Card(name=name, inputs=inputs, text=digest([card.text]), figures=figures)


def _at_every_table(card: TaskCard) -> Iterator[SolvedCard]:
    for size in filter(card.has_odds_at, TABLE_SIZES):
        with suppress(TooBigError):
            yield solve_card(card, size)


def _fraction(solved: SolvedCard) -> str:
    card, odds = solved.card, solved.odds
    fraction = odds.exact if card.task else card.given_at(len(odds.seats))
    text = "" if fraction is None else fraction_text(fraction)
    return digest([text]) if len(text) > _LONGEST_FRACTION else text


def _score_figures(task: Task, odds: Odds) -> dict[str, Figure]:
    if odds.scores is None:
        return {}
    means = odds.mean or 0, odds.mean_when_won or 0, odds.spread or 0, odds.mean_extra_roll
    named = zip(_SCORES, means, strict=True)
    figures = {name: Figure(mean=_tidy(mean)) for name, mean in named if mean is not None}
    if not most_rolls(task):  # the last digits of these chances may differ between machines
        return figures
    chances = digest(f"{score} {p:.12g}" for score, p in odds.scores)
    return figures | {"scores": Figure(mean=_tidy(means[0]), exact=chances)}


def _tidy(number: float) -> float:
    """Twelve digits, unless that would make a card certain."""
    short = float(f"{number:.12g}")
    return float(number) if short == 1 else short
