"""The finding on one faulty card: why it is faulty, and what to change."""

from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import CardScore
from balance.games.guessing.scoring.uncertainty import has_intervals, missing, rests_on_default
from balance.games.guessing.scoring.verdicts import (
    CardVerdict,
    Rewrite,
    slots_used_limits,
    too_obscure,
    unknown_to_all,
)
from balance.games.guessing.wording import SHIFT, verdict_name, with_interval
from balance.results.finding import Finding
from balance.sim.statistics import Estimate
from balance.text.language import say
from balance.text.numbers import Marked, decimal, percent, tick_percent
from balance.text.phrase import later


def verdict_finding(judged: CardVerdict, name: str, rules: GuessingRules) -> Finding:
    """The finding of a card that is too easy, too hard or swingy. Its kind is that verdict."""
    return Finding(
        judged.verdict,
        "fix",
        later(_message, judged, name, rules),
        remedy=later(_remedy, judged, rules),
        card=judged.card.id,
    )


def rewrite_advice(rewrite: Rewrite, intervals: bool = False) -> str:
    """Which clue to rewrite, and how. With `intervals`, a fitted strength has its own."""
    strength = percent(rewrite.strength, 0)
    if intervals and (fitted := rewrite.slot.evidence):
        strength = with_interval(Estimate(rewrite.strength, fitted.low, fitted.high))
    return say(
        'Rewrite clue {number}, "{text}", from a strength of {strength} to about {new_strength}.',
        number=rewrite.slot.number,
        text=rewrite.slot.shown_text,
        strength=strength,
        new_strength=percent(rewrite.new_strength, 0),
    )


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
        message = say("{name} is {verdict}: {cause}.", name=name, verdict=verdict, cause=cause)
    if rests_on_default(score.card) and not too_obscure(score, rules):
        message += " " + say(
            "That figure rests on the default strength of {default}, as most clues have none.",
            default=tick_percent(rules.default_strength),
        )
    return message


def _cause(judged: CardVerdict, rules: GuessingRules) -> str:
    score, slots = judged.score, len(judged.card.slots)
    least, most = slots_used_limits(slots, rules)
    used = _roughly(decimal(score.slots_used, 1), score)
    if judged.verdict == "swingy":
        return say("one clue gives it away")
    if judged.verdict == "too_easy":
        return say(
            "a round uses {used} of its {slots} slots, and the least allowed is {least}",
            used=used,
            slots=slots,
            least=decimal(least, 1),
        )
    if score.unsolved <= rules.unsolved_above:
        return say(
            "a round uses {used} of its {slots} slots, and the most allowed is {most}",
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


def _remedy(judged: CardVerdict, rules: GuessingRules) -> str:
    card, rewrite = judged.card, judged.rewrite
    if (known := card.evidence) and judged.verdict == "too_hard" and judged.after_rewrite != "ok":
        return say(
            "Its familiarity is {familiarity}, but play can hardly tell an unknown subject from "
            "weak clues. Ask the players whether they knew the answer: if so, strengthen several "
            "clues; if not, choose a better-known subject.",
            familiarity=with_interval(Estimate(card.familiarity, known.low, known.high)),
        )
    if rewrite:
        said = [rewrite_advice(rewrite, intervals=True)]
        if shift := marked_shift(rewrite.shift, rewrite.margin):
            moved = SHIFT.text(shift)
            said.append(say("That moves the mean solve position by {moved} slots.", moved=moved))
        if judged.after_rewrite != "ok":
            then = verdict_name(str(judged.after_rewrite))
            said.append(say("That alone is not enough: the card would then be {then}.", then=then))
        return " ".join(said)
    if too_obscure(judged.score, rules):
        return say(
            "No clue can mend that: its familiarity is {familiarity}. Choose a better-known "
            "subject.",
            familiarity=percent(card.familiarity, 0),
        )
    return say('No one clue is to blame. Look at its familiarity and its "?" and action slots.')
