"""The design rules: which a deck is held to, and whether a finding is new, known or excused."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from balance.decks.deck import Deck
from balance.decks.settings import DRIFT_RULES, CheckSettings, Excuse, Settings
from balance.errors import did_you_mean
from balance.games.guessing.verdicts import FAULTY, pace, slots_used_limits
from balance.games.verdicts import judge_seats
from balance.games.zocken.ranking import Entry, rank_cards
from balance.games.zocken.verdicts import GROUP_OF
from balance.gate.measure import Measured
from balance.gate.records import NUMERIC_ERROR, ClueRecord, DeckRecord, Known, TaskRecord
from balance.gate.results import GAME_RULES, CheckedDeck, GateFinding, chips, shown
from balance.text.language import N_, digits, say, spoken
from balance.text.numbers import decimal, listed, percent
from balance.text.seats import ordinal

_ORDER = ("new", "known", "excused", "warning")
_ODDS_RULES = ("reward_order", "impossible", "certain", "odds_range")
_OWN = {
    "tasks": (
        *_ODDS_RULES,
        *("odds_drift", "stale_odds", "chips_drift", "copies_drift"),
    ),
    "clues": ("too_easy", "too_hard", "swingy", "answer_in_clue", "clue_drift"),
}
_SHARED = ("agreement", "deck_added", "card_added", "card_removed", "rules_drift")


def judge(deck: DeckRecord, settings: Settings, rate: float) -> Iterator[GateFinding]:
    """A sampled figure breaks a limit only if luck would do that less often than `rate`."""
    if deck.tasks:
        yield from _rewards(deck, settings, rate)
    for id, task in deck.tasks.items():
        if task.has_odds_at(deck.players):
            yield from _odds(id, deck.label(id), task, deck.players, settings.check, rate)
    for id, clue in deck.clues.items():
        yield from _pace(id, deck.label(id), clue, settings, rate)
        if clue.answer_in_clue:
            message = say(
                "{card} has its answer in a clue. `balance clues` says which.", card=deck.label(id)
            )
            yield GateFinding("answer_in_clue", message, id)
    yield from _games(deck, settings.check, rate)


def _rewards(deck: DeckRecord, settings: Settings, rate: float) -> Iterator[GateFinding]:
    odds = {id: card.chance(deck.players) for id, card in deck.tasks.items()}
    entries = [
        Entry(
            id,
            "deck" if settings.rewards.across_groups else GROUP_OF[card.players],
            _fraction(card, odds[id].value),
            card.reward,
            Fraction(odds[id].margin(rate)),
            card.score is not None,
        )
        for id, card in sorted(deck.tasks.items())
        if card.copies and card.has_odds_at(deck.players)
    ]
    for price in rank_cards(entries, settings.rewards):
        if not price.flagged:
            continue
        if price.verdict == "overpaid":
            rivals, text = (
                price.harder_paying_less,
                N_("{card} is overpaid: {chips} at odds of {odds}{why}. Make it {suggested}."),
            )
            why = N_(", while harder cards pay less ({cards})")
        else:
            rivals, text = (
                price.easier_paying_more,
                N_("{card} is underpaid: {chips} at odds of {odds}{why}. Make it {suggested}."),
            )
            why = N_(", while easier cards pay more ({cards})")
        card = deck.tasks[price.id]
        if card.score:
            text = (
                N_(
                    "{card} is overpaid: {mean} chips when won at odds of {odds}{why}. "
                    "Change its goal to pay at most {high} on average."
                )
                if price.verdict == "overpaid"
                else N_(
                    "{card} is underpaid: {mean} chips when won at odds of {odds}{why}. "
                    "Change its goal to pay at least {low} on average."
                )
            )
        shown_odds = _odds_text(card, deck.players)
        if card.extra_roll and card.extra_roll > odds[price.id].value + 2 * NUMERIC_ERROR:
            extra = percent(card.extra_roll)
            shown_odds = say("{odds} ({extra} with the extra roll)", odds=shown_odds, extra=extra)
        message = say(
            text,
            card=deck.label(price.id),
            chips=chips(card.chips),
            odds=shown_odds,
            why=say(why, cards=listed([*map(deck.label, rivals)])) if rivals else "",
            suggested=price.suggested,
            mean=decimal(card.reward or 0),
            low=decimal(price.range[0]),
            high=decimal(price.range[1]),
        )
        yield GateFinding("reward_order", message, price.id)


def _fraction(card: TaskRecord, chance: float) -> Fraction:
    """The fraction behind a rounded chance, so that a gap of just 2 points is not more."""
    simple = Fraction(chance).limit_denominator(100_000)
    return (
        simple
        if not card.trials and math.isclose(simple, chance, rel_tol=1e-11)
        else Fraction(chance)
    )


def _odds_text(card: TaskRecord, players: int) -> str:
    odds = shown(card.chance(players))
    return say("{odds} (given)", odds=odds) if card.method == "given" else odds


def _odds(
    id: str, name: str, card: TaskRecord, players: int, check: CheckSettings, rate: float
) -> Iterator[GateFinding]:
    if card.score and card.chips is None:  # it only gets its figures
        return
    chance = card.chance(players)
    if chance.exact and chance.value == 0:
        rule, limit, text = (
            "impossible",
            0.0,
            N_("{card} is won less than once in a billion tries, if ever. Check its goal and dice.")
            if "!" in card.dice  # explosions are counted only so far
            else N_("{card} can never be won. Check its goal and dice."),
        )
    elif card.certain(players):
        rule, limit, text = "certain", 1.0, N_("{card} can never be lost. Check its goal and dice.")
    elif chance.below(limit := check.min_odds, rate):
        rule, text = "odds_range", N_("{card} has odds of {odds}, below check.min_odds ({limit}).")
    elif chance.above(limit := check.max_odds, rate):
        rule, text = "odds_range", N_("{card} has odds of {odds}, above check.max_odds ({limit}).")
    else:
        return
    yield GateFinding(
        rule, say(text, card=name, odds=_odds_text(card, players), limit=percent(limit)), id
    )


def _pace(
    id: str, name: str, card: ClueRecord, settings: Settings, rate: float
) -> Iterator[GateFinding]:
    rules, figures, slots = settings.guessing, card.figures(), len(card.slots.split())
    (_, used), *_, (_, unsolved) = figures
    least, most = slots_used_limits(slots, rules)
    verdict = "swingy" if card.swingy else pace(used, unsolved, slots, rules, rate)
    if verdict == "ok" or card.unknown:
        return
    if verdict == "swingy":
        message = say(
            "{card} is swingy: one clue gives it away. `balance clues` says which.", card=name
        )
    elif verdict == "too_easy":
        message = say(
            "{card} is too easy: a round uses {used} of its {slots} slots; the least is {least}.",
            card=name,
            used=shown(used),
            slots=slots,
            least=decimal(least),
        )
    elif unsolved.above(rules.unsolved_above, rate):
        message = say(
            "{card} is too hard: {share} go unsolved; guessing.unsolved_above is {limit}.",
            card=name,
            share=shown(unsolved),
            limit=percent(rules.unsolved_above),
        )
    else:
        message = say(
            "{card} is too hard: a round uses {used} of its {slots} slots; the most is {most}.",
            card=name,
            used=shown(used),
            slots=slots,
            most=decimal(most),
        )
    yield GateFinding(verdict, message, id)


def _games(deck: DeckRecord, check: CheckSettings, rate: float) -> Iterator[GateFinding]:
    if not deck.games:
        return
    rounds, unfinished, *wins = (figure for _, figure in deck.games.figures())
    table, seats = deck.table_text, judge_seats(wins, check.seat_advantage, rate)
    if seats.favoured:
        message = say(
            "With {table}, the {seat} player wins {share}; check.seat_advantage allows {most}.",
            table=table,
            seat=ordinal(seats.best, len(wins)),
            share=shown(wins[seats.best]),
            most=percent(seats.most),
        )
        yield GateFinding("seat_advantage", message)
    name = "rounds" if deck.tasks else "race_rounds"
    for key, breaks in ((f"min_{name}", rounds.below), (f"max_{name}", rounds.above)):
        if breaks(limit := getattr(check, key), rate):
            message = say(
                "With {table}, a game lasts {rounds} rounds; check.{key} is {limit}.",
                table=table,
                rounds=shown(rounds),
                key=key,
                limit=digits(f"{limit:g}"),
            )
            yield GateFinding("game_length", message)
    if unfinished.above(check.max_unfinished, rate):
        message = say(
            "With {table}, {share} of games reach the round limit; check.max_unfinished"
            " is {limit}.",
            table=table,
            share=shown(unfinished),
            limit=percent(check.max_unfinished),
        )
        yield GateFinding("unfinished", message)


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
    found |= _unjudged(new)
    for each in old.known:
        if each.rule in checked and each not in found:
            name = (new if each.card in new.ids else old).label(each.card)
            message = say(
                "{card} no longer breaks {rule}. Run `balance check --update`, so that it "
                "cannot come back unnoticed.",
                card=name,
                rule=each.rule,
            )
            yield GateFinding("fixed", message, each.card, status="warning")


def _unjudged(deck: DeckRecord) -> set[Known]:
    """A card of which too little is known neither breaks these rules nor keeps them."""
    unrated = [id for id, card in deck.clues.items() if card.unknown]
    no_odds = [id for id, card in deck.tasks.items() if not card.has_odds_at(deck.players)]
    return {
        Known(rule, id) for rule, id in (*product(FAULTY, unrated), *product(_ODDS_RULES, no_odds))
    }


def stale(
    excuses: Sequence[Excuse],
    findings: Sequence[GateFinding],
    decks: Sequence[CheckedDeck],
    complete: bool,
    records: Sequence[DeckRecord],
) -> Iterator[GateFinding]:
    """Unless the check was `complete`, an excuse may be for a deck that was left out."""
    used = {finding.key for finding in findings if finding.status == "excused"}
    used |= {(each.rule, each.card) for record in records for each in _unjudged(record)}
    for excuse in excuses:
        covered = [deck for deck in decks if excuse.rule in (*deck.rules, *dict(deck.skipped))]
        homes = [deck for deck in covered if excuse.id is None or excuse.id in deck.cards]
        skipped = any(excuse.rule in dict(deck.skipped) for deck in homes)
        if (excuse.rule, excuse.id) in used or skipped or not (complete or (homes and excuse.id)):
            continue
        if excuse.id is None or homes:
            home = records[decks.index(homes[0])] if homes else records[0]
            message = say(
                "{card} does not break {rule}. Delete its excuse.",
                card=home.label(excuse.id),
                rule=excuse.rule,
            )
        else:
            near = did_you_mean(excuse.id, [id for deck in covered for id in deck.cards])
            message = say(
                'An excuse from {rule} names "{id}", but no card under that rule has this '
                "id; {fix}",
                rule=excuse.rule,
                id=excuse.id,
                fix=near or say("delete the excuse."),
            )
        yield GateFinding("stale_excuse", message, excuse.id, status="warning")


def coverage(
    deck: Deck, measured: Measured, old: DeckRecord | None, check: CheckSettings
) -> CheckedDeck:
    record = measured.record
    skipped: dict[str, str] = {}
    rules = (*_OWN[record.kind], *_SHARED, *GAME_RULES)
    if old is None:
        drift = [rule for rule in rules if rule in DRIFT_RULES and rule != "deck_added"]
        skipped |= dict.fromkeys(drift, say("the baseline does not have this deck"))
    elif not old.games:
        skipped["game_drift"] = say("the baseline has no whole games of this deck")
    if measured.unplayed:
        skipped |= dict.fromkeys(GAME_RULES, measured.unplayed)
    if not check.trials:
        skipped["agreement"] = say("check.trials is 0")
    if record.tasks and all(card.chips is None for card in record.tasks.values()):
        skipped["reward_order"] = say("no card has chips")
    if record.clues and all(card.unknown for card in record.clues.values()):
        skipped |= dict.fromkeys(FAULTY, say("every card is unrated or uncertain"))
    return CheckedDeck(
        path=deck.path,
        kind=record.kind,
        cards=tuple(sorted(record.ids)),
        rules=tuple(rule for rule in rules if rule not in skipped),
        skipped=tuple(skipped.items()),
        warnings=tuple(map(spoken, deck.warnings)),
        reading=deck.sheet.reading,
        expansions=tuple(part.path for part in deck.parts[1:]),
        skipped_rows=tuple(
            (part.path, each.row, spoken(each.reason))
            for part in deck.files
            for each in part.skipped
        ),
    )
