"""Advice on one attempt, as a sentence and a table."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from balance.dice.dice import Shown, faces_of, shown_text
from balance.errors import BalanceError
from balance.explain.advice import Advice, Choice, advise
from balance.explain.readback import read_back
from balance.explain.traps import advice_warnings, no_rival
from balance.explain.typed import read_attempt
from balance.odds.match import Chance
from balance.odds.solve import as_float, fraction_text
from balance.odds.task import Task
from balance.text import numbers
from balance.text.language import say
from balance.text.numbers import Marked
from balance.text.seats import ordinal
from balance.views import table as t
from balance.views.answer import Answer
from balance.views.page import Block, Prose
from balance.views.table import Column, Table, tabulate

_MOST_SHOWN = 30  # choices, on cards with rules or lines


def advice_answer(
    task: Task,
    seats: int,
    throws: Sequence[str],
    calls: Sequence[str] = (),
    locked: str | None = None,
    beat: int | None = None,
    seat: int | None = None,
    notices: tuple[str, ...] = (),
    take_back: bool = True,
) -> Answer:
    if task.form == "contest" and seats == 1 and (beat is not None or seat):
        raise BalanceError(no_rival())
    advice = advise(task, seats, read_attempt(task, throws, calls, locked), beat, seat, take_back)
    title = say("Every choice, best first")
    if task.has_opponent:
        title = say("Every choice, the best for whoever makes it first")
    choices = _table("choices", title, task, advice.choices)
    bought = _table("extra-roll", say("With an extra roll bought now"), task, advice.bought)
    verdict = verdict_text(task, advice)
    words = read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules)
    blocks: list[Block] = [Prose(words)]
    filled = [line + 1 for line in advice.filled]
    if filled:
        blocks.append(
            Prose(say("Lines filled so far: {lines}.", lines=", ".join(map(str, filled))))
        )
    for table in (choices, bought):
        more = len(table.rows) - _MOST_SHOWN
        if more > 1 and (task.rules or task.form == "fill"):
            blocks.append(replace(table, rows=table.rows[:_MOST_SHOWN]))
            blocks.append(Prose(say("{count} more choices are in the CSV and JSON.", count=more)))
        elif len(table.rows) > 1:
            blocks.append(table)
    if advice.seat:
        bar = say("no score yet") if beat is None else say("a score of {score}", score=beat)
        blocks.append(
            Prose(
                say(
                    "You are the {seat} player of {seats}, facing {bar}.",
                    seat=ordinal(advice.seat, seats),
                    seats=seats,
                    bar=bar,
                )
            )
        )
    elif seats > 1 and task.form != "contest":
        blocks.append(
            Prose(say("These are your chances to finish at all; a rival may be quicker."))
        )
    document = {
        "goal": task.goal.text,
        "state": advice.state,
        "seat": advice.seat,
        "score": advice.score,
        "filled": filled,
        "advice": verdict,
        "choices": choices.records(),
        "extra_roll_choices": bought.records(),
    }
    notices += tuple(f"{text[0].upper()}{text[1:]}." for text in advice_warnings(task, seats))
    return Answer(notices, choices, document, (*blocks, Prose(verdict)), ())


def marked(chance: Chance | None) -> Marked | None:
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
    steps = parting_steps(task, choice)
    return ", ".join([*steps, _rolling(task, choice, bool(steps or any(choice.dropped)))])


def _rolling(task: Task, choice: Choice, fewer: bool) -> str:
    if choice.action == "stop":
        return say("stop")
    call = "" if choice.call is None else say("call {call} and", call=choice.call) + " "
    if kept := shown_text(choice.keep, task.dice):
        return say("{call}keep {kept}", call=call, kept=kept)
    if fewer:
        return say("{call}roll the rest", call=call)
    if task.dice.count == 1:
        return say("{call}roll", call=call)
    return say("{call}roll all the dice", call=call)


def _table(name: str, title: str, task: Task, choices: Sequence[Choice]) -> Table:
    def gain(choice: Choice) -> str | None:
        extra = choice.p_extra_roll
        if extra is None or scored:  # there the chip is for the mean
            return None
        return f"+{numbers.decimal(100 * float(extra - choice.p), 1)}"

    def exact(choice: Choice) -> str | None:
        return fraction_text(choice.p) if isinstance(choice.p, Fraction) else None

    def faces(dice: Shown) -> tuple[object, ...]:
        return faces_of(dice, task.dice) if dice else ()

    scored = task.form == "score"
    odds = say("Chance of a score") if scored else say("Odds")
    helped = None if scored else say("With extra roll")
    columns: list[Column[Choice]] = [
        Column(None, say("Choice"), t.TEXT, lambda c: move_text(task, c)),
        Column("action", None, t.TEXT, lambda c: c.action),
        Column("keep", None, t.NAMES, lambda c: faces_of(c.keep, task.dice)),
        Column("keep_text", None, t.TEXT, lambda c: shown_text(c.keep, task.dice)),
        Column("call", None, t.TEXT, lambda c: c.call),
        Column("p", odds, t.CHANCE, lambda c: marked(c.p)),
        Column("exact", None, t.FRACTION, exact),
        Column("p_extra_roll", helped, t.CHANCE, lambda c: marked(c.p_extra_roll)),
        Column(None, say("Points gained"), t.FIGURES, gain),
        Column(
            "expected_rolls",
            say("Mean rolls left"),
            t.DECIMAL,
            lambda c: None if c.rolls_left is None else float(c.rolls_left),
        ),
    ]
    if scored:
        columns += [
            Column("mean", say("Mean score"), t.DECIMAL, lambda c: float(c.mean or 0)),
            Column("exact_mean", None, t.FRACTION, lambda c: str(c.mean)),
            Column(
                "mean_extra_roll",
                say("Mean with extra roll"),
                t.DECIMAL,
                lambda c: None if c.mean_extra_roll is None else float(c.mean_extra_roll),
            ),
        ]
    if task.form == "fill":
        columns += [
            Column(
                "lines", None, t.NAMES, lambda c: [n + 1 for n, d in c.placed for _ in faces(d)]
            ),
            Column("place", None, t.NAMES, lambda c: [f for _, d in c.placed for f in faces(d)]),
        ]
    if task.rules:
        columns += [
            Column("drop", None, t.NAMES, lambda c: faces(c.dropped)),
            Column("lose", None, t.NAMES, lambda c: faces(c.lost)),
        ]
    return tabulate(name, title, columns, choices)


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
    def odds(chance: Chance | None) -> str:
        return t.CHANCE.text(marked(chance))

    best = advice.choices[0]
    score = (
        say("no score") if advice.score is None else say("a score of {score}", score=advice.score)
    )
    if advice.state == "won" and best.placed:
        return say("That throw wins: {move}.", move=", ".join(_placing(task, best)))
    if advice.state == "won":
        return say("That throw wins.")
    if task.form == "score":
        return _score_verdict(task, advice, score)
    if advice.state == "playing" and task.has_opponent:
        return say(
            "If both sides choose best: {move}. You then win {odds} of the time.",
            move=move_text(task, best),
            odds=odds(best.p),
        )
    if advice.state == "playing":
        move = (
            say("stop with {score}", score=score)
            if best.action == "stop"
            else move_text(task, best)
        )
        said = say("Best: {move}. That wins {odds} of the time.", move=move, odds=odds(best.p))
        if best.p == 0 and not task.dice.explodes:
            said = say("No choice can win any more with the rolls that are left.")
        with_chip = max(advice.choices, key=lambda choice: choice.p_extra_roll or 0)
        if (with_chip.p_extra_roll or 0) > best.p:
            chance, instead = odds(with_chip.p_extra_roll), move_text(task, with_chip)
            said += " " + (
                say("With a chip for the extra roll it is {odds}.", odds=chance)
                if with_chip is best
                else say(
                    "With a chip for the extra roll it is {odds}, if you {move} instead.",
                    odds=chance,
                    move=instead,
                )
            )
        return said
    said = say("The attempt is lost.")
    if advice.state == "finished":
        said = say(
            "You finish with {score}, which wins {odds} of the time.",
            score=score,
            odds=odds(best.p),
        )
    if advice.bought:
        move, p = move_text(task, advice.bought[0]), advice.bought[0].p
        return (
            said
            + " "
            + say(
                "Buy the extra roll and {move}: that wins {odds} of the time.",
                move=move,
                odds=odds(p),
            )
        )
    return said if best.p_extra_roll is None else said + " " + say("An extra roll would not help.")
