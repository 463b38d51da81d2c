"""The design rules: which a deck is held to, and whether a finding is new, known or excused."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from balance.decks.deck import Deck
from balance.decks.settings import CheckSettings, Excuse, Settings
from balance.errors import did_you_mean
from balance.games.guessing.verdicts import slots_used_limits
from balance.games.zocken.ranking import Entry, rank_cards
from balance.games.zocken.verdicts import GROUP_OF
from balance.gate.baseline import ClueRecord, DeckRecord, Known, TaskRecord
from balance.gate.measure import Measured
from balance.gate.results import CheckedDeck, GateFinding, chips, few, percent, shown


def judge(deck: DeckRecord, settings: Settings, rate: float) -> Iterator[GateFinding]:
    """A sampled figure breaks a limit only if luck would do that less often than `rate`."""
    if deck.tasks:
        yield from _rewards(deck, settings, rate)
    for id, task in deck.tasks.items():
        yield from _odds(id, deck.label(id), task, deck.players, settings.check, rate)
    for id, clue in deck.clues.items():
        yield from _pace(id, deck.label(id), clue, settings, rate)
        if clue.answer_in_clue:
            message = f"{deck.label(id)} has its answer in a clue. `balance clues` says which."
            yield GateFinding("answer_in_clue", message, id)
    yield from _games(deck, settings.check, rate)


def _rewards(deck: DeckRecord, settings: Settings, rate: float) -> Iterator[GateFinding]:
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
            yield GateFinding(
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
) -> Iterator[GateFinding]:
    chance = card.chance(players)
    has = f"{name} has odds of {_odds_text(card, players)}"
    if not chance.trials and chance.value == 0:
        yield GateFinding("impossible", f"{name} can never be won. Check its goal and dice.", id)
    elif card.certain(players):
        yield GateFinding("certain", f"{name} can never be lost. Check its goal and dice.", id)
    elif chance.below(check.min_odds, rate):
        yield GateFinding(
            "odds_range", f"{has}, below check.min_odds ({percent(check.min_odds)}).", id
        )
    elif chance.above(check.max_odds, rate):
        yield GateFinding(
            "odds_range", f"{has}, above check.max_odds ({percent(check.max_odds)}).", id
        )


def _pace(
    id: str, name: str, card: ClueRecord, settings: Settings, rate: float
) -> Iterator[GateFinding]:
    rules, figures, slots = settings.guessing, card.figures(), len(card.slots.split())
    used, unsolved = figures["slots used"], figures["unsolved"]
    least, most = slots_used_limits(slots, rules)
    uses = f"a round uses {shown(used)} of its {slots} slots"
    if card.swingy:
        message = f"{name} is swingy: one clue gives it away. `balance clues` says which."
        yield GateFinding("swingy", message, id)
    elif unsolved.above(rules.unsolved_above, rate):
        limit = f"guessing.unsolved_above is {percent(rules.unsolved_above)}"
        yield GateFinding(
            "too_hard", f"{name} is too hard: {shown(unsolved)} go unsolved; {limit}.", id
        )
    elif used.above(most, rate):
        yield GateFinding("too_hard", f"{name} is too hard: {uses}; the most is {most:.2f}.", id)
    elif used.below(least, rate):
        yield GateFinding("too_easy", f"{name} is too easy: {uses}; the least is {least:.2f}.", id)


def _games(deck: DeckRecord, check: CheckSettings, rate: float) -> Iterator[GateFinding]:
    if not deck.games:
        return
    figures, table = deck.games.figures(), f"With {deck.table}"
    seat = deck.games.seats.index(max(deck.games.seats))
    wins, rounds = figures[f"wins of seat {seat}"], figures["rounds"]
    if wins.above(most := 1 / deck.players + check.seat_advantage, rate):
        yield GateFinding(
            "seat_advantage",
            f"{table}, seat {seat} wins {shown(wins)}; "
            f"check.seat_advantage allows {percent(most)}.",
        )
    name = "rounds" if deck.tasks else "race_rounds"
    for end, breaks in (("min", rounds.below), ("max", rounds.above)):
        if breaks(limit := getattr(check, f"{end}_{name}"), rate):
            lasts = f"a game lasts {shown(rounds)} rounds"
            yield GateFinding("game_length", f"{table}, {lasts}; check.{end}_{name} is {limit:g}.")
    if figures["unfinished"].above(check.max_unfinished, rate):
        yield GateFinding(
            "unfinished",
            f"{table}, {shown(figures['unfinished'])} of games reach the round limit; "
            f"check.max_unfinished is {percent(check.max_unfinished)}.",
        )


_ORDER = ("new", "known", "excused", "warning")


def with_status(
    finding: GateFinding, known: Collection[Known], excuses: Sequence[Excuse]
) -> GateFinding:
    for excuse in excuses:
        if (excuse.rule, excuse.id) == (finding.rule, finding.card):
            return replace(finding, status="excused", reason=excuse.reason)
    if Known(finding.rule, finding.card) in known:
        return replace(finding, status="known")
    return finding


def worst_first(findings: Sequence[GateFinding]) -> tuple[GateFinding, ...]:
    return tuple(sorted(findings, key=lambda finding: _ORDER.index(finding.status)))


def fixed(
    old: DeckRecord, new: DeckRecord, findings: Sequence[GateFinding], checked: Collection[str]
) -> Iterator[GateFinding]:
    """Known findings that are gone. A rule that was not checked proves nothing."""
    found = {Known(finding.rule, finding.card) for finding in findings}
    for each in old.known:
        if each.rule in checked and each not in found:
            name = (new if each.card in new.ids else old).label(each.card)
            message = (
                f"{name} no longer breaks {each.rule}. "
                "Run `balance check --update`, so that it cannot come back unnoticed."
            )
            yield GateFinding("fixed", message, each.card, status="warning")


def stale(
    excuses: Sequence[Excuse],
    findings: Sequence[GateFinding],
    decks: Sequence[CheckedDeck],
    whole: bool,
    records: Sequence[DeckRecord],
) -> Iterator[GateFinding]:
    """Unless the `whole` project was checked, an excuse may be for a deck that was left out."""
    used = {finding.key for finding in findings if finding.status == "excused"}
    for excuse in excuses:
        covered = [deck for deck in decks if excuse.rule in (*deck.rules, *dict(deck.skipped))]
        homes = [deck for deck in covered if excuse.id is None or excuse.id in deck.cards]
        skipped = any(excuse.rule in dict(deck.skipped) for deck in homes)
        if (excuse.rule, excuse.id) in used or skipped or not (whole or (homes and excuse.id)):
            continue
        if excuse.id is None or homes:
            home = records[decks.index(homes[0])] if homes else records[0]
            message = f"{home.label(excuse.id)} does not break {excuse.rule}. Delete its excuse."
        else:
            near = did_you_mean(excuse.id, [id for deck in covered for id in deck.cards])
            message = (
                f'An excuse from {excuse.rule} names "{excuse.id}", but no card under that rule '
                f"has this id; {near or 'delete the excuse.'}"
            )
        yield GateFinding("stale_excuse", message, excuse.id, status="warning")


_OWN = {
    "tasks": (
        *("reward_order", "impossible", "certain", "odds_range"),
        *("odds_drift", "chips_drift", "copies_drift"),
    ),
    "clues": ("too_easy", "too_hard", "swingy", "answer_in_clue", "clue_drift"),
}
_SHARED = ("agreement", "deck_added", "card_added", "card_removed", "rules_drift")
_GAMES = ("seat_advantage", "game_length", "unfinished", "game_drift")


def coverage(
    deck: Deck, measured: Measured, old: DeckRecord | None, check: CheckSettings
) -> CheckedDeck:
    record = measured.record
    skipped: dict[str, str] = {}
    rules = (*_OWN[record.kind], *_SHARED, *_GAMES)
    if old is None:
        drift = [rule for rule in rules if rule.endswith("_drift") or rule.startswith("card_")]
        skipped |= dict.fromkeys(drift, "the baseline does not have this deck")
    elif not old.games:
        skipped["game_drift"] = "the baseline has no whole games of this deck"
    if measured.unplayed:
        skipped |= dict.fromkeys(_GAMES, measured.unplayed)
    if not check.trials:
        skipped["agreement"] = "check.trials is 0"
    if record.tasks and all(card.chips is None for card in record.tasks.values()):
        skipped["reward_order"] = "no card has chips"
    return CheckedDeck(
        path=deck.path,
        kind=record.kind,
        cards=tuple(sorted(record.ids)),
        rules=tuple(rule for rule in rules if rule not in skipped),
        skipped=tuple(skipped.items()),
        warnings=deck.warnings,
        reading=deck.sheet.reading,
        expansions=tuple(part.path for part in deck.parts[1:]),
        skipped_rows=tuple(
            (part.path, each.row, str(each.reason)) for part in deck.files for each in part.skipped
        ),
    )
