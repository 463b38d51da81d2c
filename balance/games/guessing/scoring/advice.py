"""What to do next: why a card is faulty and what to change, and how to test the rest."""

import math
from collections.abc import Iterable, Iterator

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.deck.fields import CARD_NOTES, SLOT_NOTES
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.uncertainty import (
    CLOSE_LOOK,
    FIRST_LOOK,
    SUSPECT_SHARE,
    has_intervals,
    missing,
    rests_on_default,
    rounds_played,
    was_fitted,
)
from balance.games.guessing.scoring.verdicts import (
    CardVerdict,
    only_faint,
    slots_used_limits,
    too_obscure,
    unknown_to_all,
)
from balance.games.guessing.wording import record_text, verdict_name
from balance.results.finding import Edit, Finding
from balance.text.language import say, say_for
from balance.text.numbers import Marked, counted, decimal, listed, percent, tick_percent, whole
from balance.text.phrase import Text, joined, later, phrase


def verdict_finding(
    judged: CardVerdict, repair: ClueCard | None, name: str, rules: GuessingRules
) -> Finding:
    """The finding of a card that is too easy, too hard or swingy. Its kind is that verdict."""
    return Finding(
        judged.verdict,
        "fix",
        later(_message, judged, name, rules),
        remedy=later(remedy, judged, repair, rules),
        edits=tuple(_edits(judged.card, repair)) if repair else (),
        card=judged.card.id,
    )


def testing_plan(clues: ClueAnalysis) -> Iterator[Finding]:
    """A note on the rounds and people that it takes to find the clear faults, if cards are open.

    A verdict on every card would take several times as many, most of them spent on sound cards.
    """
    if not clues.test_next:
        return
    suspects = math.ceil(SUSPECT_SHARE * len(clues.deck.cards))
    ranked = sorted(clues.test_next, key=lambda each: -(each.faulty or 0))[:suspects]
    first = _lacking(clues.test_next, FIRST_LOOK)
    second = _lacking(ranked, CLOSE_LOOK) - _lacking(ranked, FIRST_LOOK)
    steps: list[Text] = []
    if first:
        steps.append(
            phrase("Play each card without a verdict until it has {each} rounds.", each=FIRST_LOOK)
        )
    if second:
        steps.append(later(_close_look, len(ranked)))
    if steps:
        message = phrase(
            "About {rounds} of play would find most very easy and very obscure cards.",
            rounds=later(counted, first + second, "round", "rounds"),
        )
        most = CLOSE_LOOK if second else FIRST_LOOK
    else:
        message = phrase(
            "About {rounds} of play would settle half of the cards without a verdict.",
            rounds=later(counted, sum(each.rounds for each in clues.test_next), "round", "rounds"),
        )
        most = max(clues.test_next[0].rounds, FIRST_LOOK)
    once = phrase(
        "A person can play each card only once, so at this table {rounds} of one card take "
        "{people} different guessers.",
        people=later(whole, most * (clues.run.players - 1)),
        rounds=later(counted, most, "round", "rounds"),
    )
    yield Finding("testing_plan", "note", message, remedy=joined(*steps, once), weight=3.5)


def _lacking(judged: Iterable[CardVerdict], rounds: int) -> int:
    return sum(max(rounds - (rounds_played(each.card) or 0), 0) for each in judged)


def _close_look(cards: int) -> str:
    return say_for(
        cards,
        "Play the most suspect card until it has {each} rounds.",
        "Play the {count} most suspect cards until they have {each} rounds each.",
        count=whole(cards),
        each=CLOSE_LOOK,
    )


def remedy(judged: CardVerdict, repair: ClueCard | None, rules: GuessingRules) -> str:
    """What turns a faulty card into its `repair`."""
    card = judged.card
    if repair is None:
        return say(
            'No new strengths were found that mend it. Give it more clues, or fewer "?" and action '
            "slots."
        )
    said = []
    if card.evidence and judged.verdict == "too_hard":
        said.append(say("Ask the players whether the subject or the clues were too hard."))
    if _needs_new_card(card, repair):
        said.append(
            say(
                "If it is the subject, write a new card with a new id, on one that about {new} of "
                "players know: this card keeps its rounds, whatever familiarity you enter.",
                new=tick_percent(repair.familiarity),
            )
        )
    elif repair.familiarity != card.familiarity and card.evidence:
        known = tick_percent(repair.familiarity)
        said.append(say("Choose a subject that about {new} of players know.", new=known))
    elif repair.familiarity != card.familiarity:
        said.append(
            say(
                "Choose a subject that {new} of players know, instead of {old}.",
                new=tick_percent(repair.familiarity),
                old=percent(card.familiarity, 0),
            )
        )
    alike: dict[tuple[float, bool], list[Slot]] = {}
    for old, new in _changed(card, repair):
        strength = rules.slot_strength(new)
        alike.setdefault((strength, strength > rules.slot_strength(old)), []).append(old)
    said += (_rewrite(slots, *change, card) for change, slots in alike.items())
    return " ".join(said)


def _needs_new_card(card: ClueCard, repair: ClueCard) -> bool:
    """Whether the remedy is a familiarity that the card's log would overrule."""
    return card.record is not None and repair.familiarity != card.familiarity


def _rewrite(slots: list[Slot], strength: float, easier: bool, card: ClueCard) -> str:
    if len(slots) == 1:
        clues = say('clue {number} ("{text}")', number=slots[0].number, text=slots[0].shown_text)
    elif len(slots) == card.count("clue"):
        clues = say("every clue")
    else:
        numbers = sorted(slot.number for slot in slots)
        clues = say("clues {numbers}", numbers=listed(numbers, most=None))
    said = {"clues": clues, "strength": tick_percent(strength)}
    if easier:
        return say("Make {clues} easier, with a strength of about {strength}.", **said)
    return say("Make {clues} harder, with a strength of about {strength}.", **said)


def _changed(card: ClueCard, repair: ClueCard) -> list[tuple[Slot, Slot]]:
    return [(old, new) for old, new in zip(card.slots, repair.slots, strict=True) if old != new]


def _edits(card: ClueCard, repair: ClueCard) -> Iterator[Edit]:
    """Named as on a card of one row. A fitted figure's interval is cleared with it."""
    changed, numbers = _changed(card, repair), [slot.number for slot in card.slots]
    if any(numbers.count(old.number) > 1 for old, _ in changed):
        return  # "strength 7" would name two cells
    if _needs_new_card(card, repair):
        return
    if repair.familiarity != card.familiarity:
        yield Edit(card.id, "familiarity", repair.familiarity)
        yield from (Edit(card.id, note, "") for note in CARD_NOTES if was_fitted(card))
    for old, new in changed:
        yield Edit(card.id, f"strength {old.number}", new.strength)
        notes = SLOT_NOTES if was_fitted(old) and not card.record else ()
        yield from (Edit(card.id, f"{note} {old.number}", "") for note in notes)


def marked_shift(slots: float | None, margin: float) -> Marked | None:
    """How far a rewrite moves the mean slot, with its interval if it is simulated."""
    if slots is None:
        return None
    return Marked(slots, "simulated", (slots - margin, slots + margin)) if margin else Marked(slots)


def _message(judged: CardVerdict, name: str, rules: GuessingRules) -> str:
    score = judged.score
    if score.method == "exact" and score.mean_position is None:
        message = say("Nobody ever solves {name}.", name=name)
    else:
        verdict, cause = verdict_name(judged.verdict), _cause(judged, rules)
        if record := judged.card.record:
            cause = f"{record_text(record)}; {cause}"
        message = say("{name} is {verdict}: {cause}.", name=name, verdict=verdict, cause=cause)
    if rests_on_default(score.card) and not too_obscure(score, rules):
        message += " " + say(
            "That figure rests on the default strength of {default}, as most clues have none.",
            default=tick_percent(rules.default_strength),
        )
    return message


def _cause(judged: CardVerdict, rules: GuessingRules) -> str:
    score, slots = judged.score, judged.score.length
    least, most = slots_used_limits(slots, rules)
    used = _roughly(decimal(score.slots_used, 1), score)
    if judged.verdict == "swingy":
        return say("one clue gives it away")
    if judged.verdict == "too_easy":
        return say(
            "a round uses {used} of its {slots} slots, solved or not, and the least allowed "
            "is {least}",
            used=used,
            slots=slots,
            least=decimal(least, 1),
        )
    if score.unsolved <= rules.unsolved_above:
        if only_faint(judged.card, rules):
            return say('its clues are so faint that the solving is left to the "?" slots')
        return say(
            "a round uses {used} of its {slots} slots, solved or not, and the most allowed "
            "is {most}",
            used=used,
            slots=slots,
            most=decimal(most, 1),
        )
    unsolved = _roughly(percent(score.unsolved), score)
    if missing(score.card) and too_obscure(score, rules):  # whatever the missing strengths
        unsolved = say("at least {figure}", figure=percent(unknown_to_all(score)))
    return say(
        "{unsolved} of rounds go unsolved, and the limit is {limit}",
        unsolved=unsolved,
        limit=tick_percent(rules.unsolved_above),
    )


def _roughly(figure: str, score: CardScore) -> str:
    exact = score.method == "exact" and not has_intervals(score.card)
    return figure if exact else say("about {figure}", figure=figure)
