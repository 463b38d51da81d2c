"""What is wrong with a deck's rewards, and what to do about it.

Findings on one card have the kinds `overpaid`, `underpaid`, `impossible`, `certain`, `outlier`,
`verdict_changes` and `too_big_at`. The others are `unpriced`, `unpaid_score`, `flat`, `wide_band`,
`across_groups`, `default_bands`, `odds_spread`, `no_copies` and `in_order`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from math import inf

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import NUMERIC_NOISE, SolvedCard
from balance.games.zocken.rewards import verdicts as v
from balance.games.zocken.rewards.remedies import (
    NOTHING_FOUND,
    changes_in_words,
    edits_of,
    remedied,
)
from balance.games.zocken.rewards.wording import GROUP_NAMES, VERDICTS
from balance.games.zocken.warnings import on_card
from balance.games.zocken.wording import (
    PAY_SCORE,
    chance,
    glued,
    in_rolls,
    manner,
    marked_chance,
    may_be_rare,
    reward_span,
    with_extra_roll,
)
from balance.results.finding import Edit, Finding
from balance.text.language import N_, say_for
from balance.text.numbers import counted, decimal, listed, tick_percent, whole
from balance.text.phrase import Phrase, Text, joined, later, phrase

_NEVER_WON = ("foregone", "missing_face")  # the traps that may say why
_CHANGES = {"raise": N_("raise {card} to {chips}"), "lower": N_("lower {card} to {chips}")}


def reward_findings(tasks: TaskAnalysis) -> list[Finding]:
    """Every finding on the deck's rewards. Each has the deck's name, and is not yet `traced`."""
    rewards = tasks.rewards
    found = [
        *(_mispriced(tasks, card) for card in rewards.flagged),
        *(_remark(tasks, each) for each in (*rewards.warnings, *rewards.notes)),
        *_flat(tasks),
        *(_certain(tasks, id) for id in rewards.certain if id in tasks.foregone),
        *_on_the_deck(tasks),
        *_on_the_prices(tasks),
    ]
    return [replace(each, deck=tasks.deck.name) for each in found]


def flat_findings(
    flats: Iterable[v.Flat], solved: Mapping[str, SolvedCard], names: Mapping[str, str]
) -> Iterator[Finding]:
    """Warns that harder cards pay no more. `solved` and `names` are by id."""
    for flat in flats:
        message = phrase(
            "The rewards do not rise with difficulty: {hard} at {low} pays no more than {easy} "
            "at {high}.",
            hard=names[flat.harder],
            low=_odds(solved[flat.harder]),
            easy=names[flat.easier],
            high=_odds(solved[flat.easier]),
        )
        detail = phrase(
            "So it is in {count} of {pairs} compared.",
            count=later(whole, flat.level),
            pairs=later(counted, flat.pairs, "pair", "pairs"),
        )
        remedy = phrase(
            "Spread the rewards from easy to hard, or empty the chips column and let `balance "
            "tune` fill it."
        )
        yield Finding("flat", "warning", message, detail=detail, remedy=remedy, weight=3)


def _flat(tasks: TaskAnalysis) -> Iterator[Finding]:
    for found in flat_findings(tasks.rewards.flat, tasks.solved, tasks.names):
        if ids := tasks.plan.for_flat:
            yield replace(found, remedy=changes_in_words(tasks, ids), edits=edits_of(tasks, ids))
        else:
            yield found


def _on_the_deck(tasks: TaskAnalysis) -> Iterator[Finding]:
    if len(tasks.in_play) > 1:
        hardest, *_, easiest = sorted(
            tasks.in_play.values(),
            key=lambda each: (1, -each.rolls_to_win) if each.rolls_to_win else (each.odds.p, 0),
        )
        message = phrase(
            "The odds run from {low} for {hard} to {high} for {easy}.",
            low=_odds(hardest),
            hard=tasks.names[hardest.card.id],
            high=_odds(easiest),
            easy=tasks.names[easiest.card.id],
        )
        yield Finding("odds_spread", "note", message, weight=2)
    if shelved := [card.id for card in tasks.deck.cards if not card.copies]:
        message = phrase(
            "With 0 copies, and so left out of rankings, games and the players' files: {cards}.",
            cards=_names(tasks, shelved),
        )
        remedy = "" if tasks.boxed else phrase("Give each card that is in the game a copy.")
        yield Finding("no_copies", "note" if tasks.boxed else "warning", message, remedy=remedy)


def _on_the_prices(tasks: TaskAnalysis) -> Iterator[Finding]:
    rewards = tasks.rewards
    ranked = [card.price for card in rewards.cards if card.price.verdict != "impossible"]
    blank = [price for price in ranked if price.verdict == "unpriced"]
    if scored := [price.id for price in blank if price.suggested is None]:
        cards = _names(tasks, scored)
        message = phrase("With blank chips, and so not ranked: {cards}.", cards=cards)
        yield Finding("unpaid_score", "note", message, remedy=phrase(PAY_SCORE))
    if unpriced := [price.id for price in blank if price.suggested is not None]:
        message = later(
            say_for,
            len(unpriced),
            "{cards} needs a price.",
            "{cards} need a price.",
            cards=later(counted, len(unpriced), "card", "cards"),
        )
        remedy = changes_in_words(tasks, unpriced)
        if unmended := [id for id in unpriced if id not in tasks.plan.cleared]:
            still = phrase(
                "Even so, expect a warning about {cards}.", cards=_names(tasks, unmended)
            )
            remedy = joined(remedy, still)
        yield Finding(
            "unpriced", "warning", message, remedy=remedy, edits=edits_of(tasks, unpriced)
        )
    if not (rewards.flagged or rewards.flat) and (priced := len(ranked) - len(blank)):
        message = phrase(
            "The rewards are in order: among {cards}, none pays less than a clearly easier "
            "card of its group.",
            cards=later(counted, priced, "priced card", "priced cards"),
        )
        yield Finding("in_order", "fine", message)


def _mispriced(tasks: TaskAnalysis, card: v.CardReward) -> Finding:
    price = card.price
    under = price.verdict == "underpaid"
    others = price.easier_paying_more if under else price.harder_paying_less
    message = _stands(tasks, price.id)
    why = phrase("It would be out of order once the other flagged cards are repriced.")
    if others:
        message = glued("; ", message, later(_rivals, len(others), under))
        why = phrase("As it is, it conflicts with {cards}.", cards=_names(tasks, others))
    found = Finding(
        price.verdict,
        "fix",
        glued("", message, "."),
        detail=why,
        remedy=joined(*_repricing(tasks, price)),
        card=price.id,
        weight=card.move,
    )
    if (edits := edits_of(tasks, [price.id], text=False)) == (
        Edit(price.id, "chips", price.suggested),
    ):
        return replace(found, edits=edits)
    lead: Text = ""
    completes = [edit.field for edit in edits] == ["chips", "penalty"]
    if "goal" in tasks.plan.cleared.get(price.id, ()):
        lead = phrase("Settle the warning about its goal first, as that may change its odds.")
    elif (
        price.suggested is not None
        and len(tasks.plan.cleared.get(price.id, ())) < 2
        and not completes
    ):
        lead = phrase("Paying {chips} would only raise another warning.", chips=price.suggested)
    return remedied(tasks, found, "price", lead)


def _rivals(count: int, easier: bool) -> str:
    if easier:
        return say_for(
            count,
            "{count} easier card pays more",
            "{count} easier cards pay more",
            count=whole(count),
        )
    return say_for(
        count, "{count} harder card pays less", "{count} harder cards pay less", count=whole(count)
    )


def _new_price(price: v.Price) -> Phrase:
    """What a flagged card should pay, as a sentence."""
    if price.suggested is None:
        fits = later(reward_span, price.range)
        return phrase("Change its goal, so that this mean is {chips}.", chips=fits)
    return phrase("Pay {chips}.", chips=price.suggested)


def _repricing(tasks: TaskAnalysis, price: v.Price) -> Iterator[Phrase]:
    yield _new_price(price)
    low, high = price.range
    if low < high and price.suggested is not None:
        if high - low == 1:
            yield phrase("A reward of {chips} would also fit.", chips=low + high - price.suggested)
        else:
            yield phrase("Anything from {low} to {high} fits.", low=low, high=high)
    if changes := [
        phrase(_CHANGES[other.direction], card=tasks.names[other.id], chips=other.suggested)
        for other in price.instead
    ]:
        yield phrase("Or leave it, and {changes}.", changes=later(listed, changes, most=None))


def _remark(tasks: TaskAnalysis, remark: v.RewardWarning | v.RewardNote) -> Finding:
    match remark:
        case v.Impossible():
            return _impossible(tasks, remark.id)
        case v.WideBand():
            return _wide(tasks, remark)
        case v.Outlier():
            return _outlier(tasks, remark)
        case v.VerdictChanges():
            return _changing(tasks, remark)
        case v.AcrossGroups():
            return _across_groups(tasks, remark)
        case v.TooBigAt():
            message = phrase(
                "{card} is too big to solve for {sizes} players.",
                card=tasks.names[remark.id],
                sizes=later(listed, remark.sizes, "or", 5),
            )
            remedy = phrase("No reward is checked at such a table. Fewer dice or rolls would help.")
            return Finding(remark.kind, "note", message, remedy=remedy, card=remark.id)
        case v.DefaultBands():
            steps = [
                phrase("{chips} from {odds}", chips=chips, odds=later(tick_percent, least))
                for chips, least in remark.bands
            ]
            message = phrase("No card has a price, so the suggestions come from default bands.")
            detail = phrase("Chips by odds: {steps}.", steps=glued(", ", *steps))
            return Finding(remark.kind, "note", message, detail=detail)


def _impossible(tasks: TaskAnalysis, id: str) -> Finding:
    outcome = phrase("can never be won")
    if may_be_rare(tasks.solved[id]):
        outcome = phrase("is won less than once in a billion tries, if ever")
    return _foregone(tasks, id, Finding("impossible", "fix", outcome, weight=inf))


def _certain(tasks: TaskAnalysis, id: str) -> Finding:
    return _foregone(tasks, id, Finding("certain", "warning", phrase("cannot be lost"), weight=2))


def _foregone(tasks: TaskAnalysis, id: str, found: Finding) -> Finding:
    """The traps in such a card's goal are told here, so that nothing is said twice."""
    name, p, traps = tasks.names[id], tasks.solved[id].odds.p, tasks.doubts.get(id, ())
    # Traps speak of best play. A missing face gives the outcome only where no other trap does.
    kinds = () if tasks.best_odds(id).p != p else ("foregone",) if p else _NEVER_WON
    cause = next((trap for kind in kinds for trap in traps if trap.kind == kind), None)
    others = [trap for trap in traps if trap is not cause]
    found = replace(found, card=id, doubts_goal=True)
    if cause:
        told = on_card(tasks, cause, id)
    else:
        message = glued("", name, " ", found.message, later(manner, tasks.run.play), ".")
        check = phrase("Check that its goal, dice and rolls say what you meant.")
        told = remedied(tasks, replace(found, message=message, remedy=check), "goal")
    return replace(
        found,
        message=joined(told.message, *(trap.message for trap in others)),
        remedy=joined(told.remedy, *(trap.remedy for trap in others if not told.edits)),
        edits=told.edits,
    )


def _outlier(tasks: TaskAnalysis, outlier: v.Outlier) -> Finding:
    message = phrase(
        "{card} earns {chips} chips a try, where a typical card earns {typical}.",
        card=tasks.names[outlier.id],
        chips=later(decimal, outlier.expected_chips),
        typical=later(decimal, outlier.median),
    )
    remedy = phrase("Unless it is meant as a long shot, make it easier.")
    if outlier.expected_chips > outlier.median:
        remedy = phrase("Unless it is meant as a gift, make it harder.")
    found = Finding(outlier.kind, "warning", message, remedy=remedy, card=outlier.id)
    return remedied(tasks, found, outlier.kind)


def _changing(tasks: TaskAnalysis, card: v.VerdictChanges) -> Finding:
    runs = [
        phrase(
            "{verdict} with {sizes} players",
            verdict=phrase(VERDICTS[verdict]),
            sizes=later(listed, [at.players for at in tables], "or", 5),
        )
        for verdict, tables in groupby(card.tables, lambda table: table.verdict)
    ]
    message = phrase("The verdict on {card} depends on the table size.", card=tasks.names[card.id])
    detail = phrase("It is {verdicts}.", verdicts=glued("; ", *runs))
    remedy = phrase("Price it for the table size that you expect most often.")
    found = Finding(card.kind, "warning", message, detail=detail, remedy=remedy, card=card.id)
    return remedied(tasks, found, card.kind)


def _across_groups(tasks: TaskAnalysis, note: v.AcrossGroups) -> Finding:
    message = phrase(
        "In {pairs}, the {harder} card is harder than the {easier} card, yet pays less.",
        pairs=later(counted, note.pairs, "pair", "pairs"),
        harder=phrase(GROUP_NAMES[note.harder_group]),
        easier=phrase(GROUP_NAMES[note.easier_group]),
    )
    detail = glued("", _stands(tasks, note.harder), "; ", _stands(tasks, note.easier), ".")
    remedy: Text = ""
    if note == [each for each in tasks.rewards.notes if isinstance(each, v.AcrossGroups)][-1]:
        remedy = phrase("To rank all cards together, set rewards.across_groups to true.")
    return Finding(note.kind, "note", message, detail=detail, remedy=remedy)


def _wide(tasks: TaskAnalysis, wide: v.WideBand) -> Finding:
    band = wide.band
    ids = tasks.plan.for_band.get((band.group, band.chips), ())
    told = [id for id in ids if tasks.plan.cleared.get(id)]  # in findings of their own
    of_group = phrase("{group} cards", group=phrase(GROUP_NAMES[band.group]))
    message = phrase(
        "A reward of {chips} covers {cards} from {low} to {high}.",
        chips=later(counted, band.chips, "chip", "chips"),
        cards=phrase("cards") if band.group == "deck" else of_group,
        low=_odds(tasks.solved[band.cards[0]]),
        high=_odds(tasks.solved[band.cards[-1]]),
    )
    # One mistake should not be told twice at the top of the page.
    if wide.excused or (ids and len(told) == len(ids)):
        flagged = _names(tasks, wide.flagged if wide.excused else told)
        detail = phrase("That is too wide only because of {cards}.", cards=flagged)
        return Finding(wide.kind, "note", message, detail=detail)
    staying = [id for id in band.cards if id not in wide.flagged]
    detail = phrase(
        "{hard} is far harder than {easy}, for the same pay.",
        hard=tasks.names[staying[0]],
        easy=tasks.names[staying[-1]],
    )
    remedy = joined(phrase(NOTHING_FOUND), phrase("Bring the odds of these cards closer together."))
    if ids:
        mend = phrase("Take the remedy for {cards}.", cards=_names(tasks, told)) if told else ""
        remedy = joined(mend, changes_in_words(tasks, [id for id in ids if id not in told]))
    return Finding(
        wide.kind,
        "warning",
        message,
        detail=detail,
        remedy=remedy,
        edits=edits_of(tasks, ids),
        weight=band.high - band.low,
    )


def _stands(tasks: TaskAnalysis, id: str) -> Phrase:
    """A card's odds and chips, as a sentence without its full stop."""
    solved = tasks.solved[id]
    chips = later(counted, solved.card.chips or 0, "chip", "chips")
    if solved.card.pays_score:
        chips = phrase("{chips} chips on average", chips=later(decimal, solved.reward or 0))
    name, odds = tasks.names[id], _odds(solved)
    if rolls := solved.rolls_to_win:
        return phrase(
            "{card} takes {mean} rolls on average and pays {chips}",
            card=name,
            mean=later(decimal, rolls, 1),
            chips=chips,
        )
    if (helped := with_extra_roll(solved.odds)) and helped.value > solved.odds.p + NUMERIC_NOISE:
        return phrase(
            "{card} succeeds {odds} of the time ({extra} with the extra roll) and pays {chips}",
            card=name,
            odds=odds,
            extra=later(marked_chance, helped),
            chips=chips,
        )
    return phrase(
        "{card} succeeds {odds} of the time and pays {chips}", card=name, odds=odds, chips=chips
    )


def _odds(solved: SolvedCard) -> Phrase:
    if rolls := solved.rolls_to_win:
        return later(in_rolls, rolls)
    return later(marked_chance, chance(solved.odds))


def _names(tasks: TaskAnalysis, ids: Sequence[str]) -> Phrase:
    return later(listed, [tasks.names[id] for id in ids])
