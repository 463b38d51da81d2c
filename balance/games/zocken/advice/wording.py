"""Puts a choice, and the advice on an attempt, into words."""

from fractions import Fraction

from balance.dice.dice import shown_text
from balance.explain.advice import Advice
from balance.explain.calls import call_name
from balance.explain.choices import Choice
from balance.explain.scores import Score, score_name, score_words
from balance.odds.match import Chance
from balance.odds.solve import as_float
from balance.odds.task import Task
from balance.results.table import CHANCE
from balance.text import numbers
from balance.text.language import N_, say
from balance.text.numbers import Marked

RIVAL_MAY_BE_QUICKER = N_("These are your chances to finish at all; a rival may be quicker.")


def is_race(task: Task, seats: int) -> bool:
    """Whether other seats try to finish first."""
    return seats > 1 and task.form != "contest" and not task.goal.versus


def score_text(task: Task, score: Score | None) -> str:
    """As in "a score of 12", or "two pairs"."""
    if score is None:
        return say("no score")
    if name := score_name(task.goal, score):
        return say("{named_score}", named_score=name)  # German leads in, to spare it a case
    return say("a score of {score}", score=score_words(task.goal, score))


def _odds(chance: Chance | None) -> str:
    return CHANCE.text(marked(chance))


def marked(chance: Chance | None) -> Marked | None:
    """A chance with its method: exact if it is a fraction, and else numeric."""
    if chance is None:
        return None
    return Marked(chance) if isinstance(chance, Fraction) else Marked(as_float(chance), "numeric")


def _placing(task: Task, choice: Choice) -> list[str]:
    return [
        say("place {dice} on line {line}", dice=shown_text(dice, task.dice), line=line + 1)
        for line, dice in choice.placed
    ]


def parting_steps(task: Task, choice: Choice) -> list[str]:
    """What is done with the dice that leave the attempt by choice."""
    steps = _placing(task, choice)
    if any(choice.lost):
        steps.append(say("give up {dice}", dice=shown_text(choice.lost, task.dice)))
    return steps


def move_text(task: Task, choice: Choice) -> str:
    """A choice as an order, such as "keep 6 6"."""
    steps = parting_steps(task, choice)
    return ", ".join([*steps, _rolling(task, choice, bool(steps or any(choice.dropped)))])


def _rolling(task: Task, choice: Choice, fewer: bool) -> str:
    if choice.action == "stop":
        return say("stop")
    call = ""
    if choice.call is not None:
        call = say("call {call} and", call=call_name(task.goal, choice.call)) + " "
    if kept := shown_text(choice.keep, task.dice):
        if choice.roll and choice.roll.new:  # after a take-back, these still count as new
            new = shown_text(choice.roll.new, task.dice)
            kept = say("{kept} (just thrown: {new})", kept=kept, new=new)
        return say("{call}keep {kept}", call=call, kept=kept)
    if fewer:
        return say("{call}roll the rest", call=call)
    if task.dice.count == 1:
        return say("{call}roll", call=call)
    return say("{call}roll all the dice", call=call)


def _mean_with_chip(task: Task, advice: Advice) -> list[str]:
    """A sentence, if the chip raises the mean."""
    best = advice.choices[0]
    helped = max(advice.choices, key=lambda c: (c.mean_extra_roll or 0, c.p_extra_roll or 0))
    if task.goal.least or best.mean_extra_roll is None:
        return []
    if (helped.mean_extra_roll or 0) <= (best.mean or 0):
        return []
    mean = numbers.decimal(float(helped.mean_extra_roll or 0), 2)
    if helped is best:
        return [say("With a chip for the extra roll it is {mean}.", mean=mean)]
    return [
        say(
            "With a chip for the extra roll it is {mean}, if you {move} instead.",
            mean=mean,
            move=move_text(task, helped),
        )
    ]


def _score_verdict(task: Task, advice: Advice, score: str) -> str:
    best = (advice.bought or advice.choices)[0]
    move, mean = move_text(task, best), numbers.decimal(float(best.mean or 0), 2)
    if advice.state == "playing":
        if best.action == "stop" and not any(best.lost):
            said = say("Best: stop with {score}.", score=score)
        else:
            said = say("Best: {move}. That scores {mean} on average.", move=move, mean=mean)
        return " ".join([said, *_mean_with_chip(task, advice)])
    said = say("You finish with {score}.", score=score)
    if advice.bought:
        said += " " + say(
            "Buy the extra roll and {move}: that scores {mean} on average.", move=move, mean=mean
        )
    return said


def verdict_text(task: Task, advice: Advice) -> str:
    """The best choice and what it is worth, or how the attempt has ended."""
    best, score = advice.choices[0], score_text(task, advice.score)
    if advice.state == "won" and best.placed:
        return say("That throw wins: {move}.", move=", ".join(_placing(task, best)))
    if advice.state == "won":
        return say("That throw wins.")
    if task.form == "score":
        return _score_verdict(task, advice, score)
    if advice.state != "playing":
        return _ending(task, advice, score)
    if task.has_opponent:
        return say(
            "If both sides choose best: {move}. You then win {odds} of the time.",
            move=move_text(task, best),
            odds=_odds(best.p),
        )
    move = say("stop with {score}", score=score) if best.action == "stop" else move_text(task, best)
    said = say("Best: {move}. That wins {odds} of the time.", move=move, odds=_odds(best.p))
    if best.p == 0 and not task.dice.explodes:
        said = say("No choice can win any more with the rolls that are left.")
    return " ".join([said, *_odds_with_chip(task, advice)])


def _odds_with_chip(task: Task, advice: Advice) -> list[str]:
    """A sentence, if the chip raises the odds."""
    best = advice.choices[0]
    helped = max(advice.choices, key=lambda choice: choice.p_extra_roll or 0)
    if (helped.p_extra_roll or 0) <= best.p:
        return []
    odds = _odds(helped.p_extra_roll)
    if helped is best:
        return [say("With a chip for the extra roll it is {odds}.", odds=odds)]
    return [
        say(
            "With a chip for the extra roll it is {odds}, if you {move} instead.",
            odds=odds,
            move=move_text(task, helped),
        )
    ]


def _ending(task: Task, advice: Advice, score: str) -> str:
    last, said = advice.choices[0], [say("The attempt is lost.")]
    if advice.state == "finished":
        odds = _odds(last.p)
        said = [
            say("You finish with {score}, which wins {odds} of the time.", score=score, odds=odds)
        ]
    if advice.bought:
        move, odds = move_text(task, advice.bought[0]), _odds(advice.bought[0].p)
        said.append(
            say(
                "Buy the extra roll and {move}: that wins {odds} of the time.", move=move, odds=odds
            )
        )
    elif last.p_extra_roll is not None:
        said.append(say("An extra roll would not help."))
    return " ".join(said)
