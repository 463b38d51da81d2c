"""Advice on one attempt, as a sentence and a table."""

from collections.abc import Sequence
from fractions import Fraction

from balance.dice.dice import faces_of, shown_text
from balance.explain.advice import Advice, Choice, advise, read_attempt
from balance.odds.match import Chance
from balance.odds.solve import as_float, fraction_text
from balance.odds.task import Task
from balance.text import numbers
from balance.text.language import say
from balance.text.numbers import Marked
from balance.views import table as t
from balance.views.answer import Answer
from balance.views.page import Block, Prose
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import explain


def advice_answer(
    task: Task,
    seats: int,
    throws: Sequence[str],
    calls: Sequence[str] = (),
    locked: str | None = None,
    beat: int | None = None,
    seat: int | None = None,
    notices: tuple[str, ...] = (),
) -> Answer:
    advice = advise(task, seats, read_attempt(task, throws, calls, locked), beat, seat)
    choices = _table("choices", say("Every choice, best first"), task, advice.choices)
    bought = _table("extra-roll", say("With an extra roll bought now"), task, advice.bought)
    verdict = _verdict(task, advice)
    blocks: list[Block] = [Prose(explain(task, seats).words)]
    blocks += [table for table in (choices, bought) if len(table.rows) > 1]
    if advice.seat:
        bar = say("no score yet") if beat is None else say("a score of {score}", score=beat)
        blocks.append(
            Prose(
                say(
                    "You are seat {seat} of 0 to {last}, facing {bar}.",
                    seat=advice.seat,
                    last=seats - 1,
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
        "advice": verdict,
        "choices": choices.records(),
        "extra_roll_choices": bought.records(),
    }
    return Answer(notices, choices, document, (*blocks, Prose(verdict)), ())


def _marked(chance: Chance | None) -> Marked | None:
    if chance is None:
        return None
    return Marked(chance) if isinstance(chance, Fraction) else Marked(as_float(chance), "numeric")


def _move(task: Task, choice: Choice) -> str:
    if choice.action == "stop":
        return say("stop")
    call = "" if choice.call is None else say("call {call} and", call=choice.call) + " "
    if kept := shown_text(choice.keep, task.dice):
        return say("{call}keep {kept}", call=call, kept=kept)
    if task.dice.count == 1:
        return say("{call}roll", call=call)
    return say("{call}roll all the dice", call=call)


def _table(name: str, title: str, task: Task, choices: Sequence[Choice]) -> Table:
    def gain(choice: Choice) -> str | None:
        extra = choice.p_extra_roll
        return None if extra is None else f"+{numbers.decimal(100 * float(extra - choice.p), 1)}"

    def exact(choice: Choice) -> str | None:
        return fraction_text(choice.p) if isinstance(choice.p, Fraction) else None

    columns: list[Column[Choice]] = [
        Column(None, say("Choice"), t.TEXT, lambda c: _move(task, c)),
        Column("action", None, t.TEXT, lambda c: c.action),
        Column("keep", None, t.NAMES, lambda c: faces_of(c.keep, task.dice)),
        Column("keep_text", None, t.TEXT, lambda c: shown_text(c.keep, task.dice)),
        Column("call", None, t.TEXT, lambda c: c.call),
        Column("p", say("Odds"), t.CHANCE, lambda c: _marked(c.p)),
        Column("exact", None, t.FRACTION, exact),
        Column("p_extra_roll", say("With extra roll"), t.CHANCE, lambda c: _marked(c.p_extra_roll)),
        Column(None, say("Points gained"), t.FIGURES, gain),
        Column(
            "expected_rolls",
            say("Mean rolls left"),
            t.DECIMAL,
            lambda c: None if c.rolls_left is None else float(c.rolls_left),
        ),
    ]
    return tabulate(name, title, columns, choices)


def _verdict(task: Task, advice: Advice) -> str:
    def odds(chance: Chance | None) -> str:
        return t.CHANCE.text(_marked(chance))

    best = advice.choices[0]
    score = (
        say("no score") if advice.score is None else say("a score of {score}", score=advice.score)
    )
    if advice.state == "won":
        return say("That throw wins.")
    if advice.state == "playing":
        move = say("stop with {score}", score=score) if best.action == "stop" else _move(task, best)
        said = say("Best: {move}. That wins {odds} of the time.", move=move, odds=odds(best.p))
        if best.p == 0:
            said = say("No choice can win any more with the rolls that are left.")
        with_chip = max(advice.choices, key=lambda choice: choice.p_extra_roll or 0)
        if (with_chip.p_extra_roll or 0) > best.p:
            chance, instead = odds(with_chip.p_extra_roll), _move(task, with_chip)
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
        move, p = _move(task, advice.bought[0]), advice.bought[0].p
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
