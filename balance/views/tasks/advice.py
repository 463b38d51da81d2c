"""Advice on one attempt, as a sentence and a table."""

from collections.abc import Sequence
from fractions import Fraction

from balance.dice.dice import faces_of, shown_text
from balance.explain.advice import Advice, Choice, advise, read_attempt
from balance.odds.match import Chance
from balance.odds.solve import as_float, fraction_text
from balance.odds.task import Task
from balance.text import numbers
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
    choices = _table("choices", "Every choice, best first", task, advice.choices)
    bought = _table("extra-roll", "With an extra roll bought now", task, advice.bought)
    verdict = _verdict(task, advice)
    blocks: list[Block] = [Prose(explain(task, seats).words)]
    blocks += [table for table in (choices, bought) if len(table.rows) > 1]
    if advice.seat:
        bar = "no score yet" if beat is None else f"a score of {beat}"
        blocks.append(Prose(f"You are seat {advice.seat} of 0 to {seats - 1}, facing {bar}."))
    elif seats > 1 and task.form != "contest":
        blocks.append(Prose("These are your chances to finish at all; a rival may be quicker."))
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
        return "stop"
    kept = shown_text(choice.keep, task.dice)
    move = f"keep {kept}" if kept else "roll" if task.dice.count == 1 else "roll all the dice"
    return move if choice.call is None else f"call {choice.call} and {move}"


def _table(name: str, title: str, task: Task, choices: Sequence[Choice]) -> Table:
    def gain(choice: Choice) -> str | None:
        extra = choice.p_extra_roll
        return None if extra is None else f"+{numbers.decimal(100 * float(extra - choice.p), 1)}"

    def exact(choice: Choice) -> str | None:
        return fraction_text(choice.p) if isinstance(choice.p, Fraction) else None

    columns: list[Column[Choice]] = [
        Column(None, "Choice", t.TEXT, lambda c: _move(task, c)),
        Column("action", None, t.TEXT, lambda c: c.action),
        Column("keep", None, t.NAMES, lambda c: faces_of(c.keep, task.dice)),
        Column("keep_text", None, t.TEXT, lambda c: shown_text(c.keep, task.dice)),
        Column("call", None, t.TEXT, lambda c: c.call),
        Column("p", "Odds", t.CHANCE, lambda c: _marked(c.p)),
        Column("exact", None, t.FRACTION, exact),
        Column("p_extra_roll", "With extra roll", t.CHANCE, lambda c: _marked(c.p_extra_roll)),
        Column(None, "Points gained", t.FIGURES, gain),
        Column(
            "expected_rolls",
            "Mean rolls left",
            t.DECIMAL,
            lambda c: None if c.rolls_left is None else float(c.rolls_left),
        ),
    ]
    return tabulate(name, title, columns, choices)


def _verdict(task: Task, advice: Advice) -> str:
    def odds(chance: Chance | None) -> str:
        return t.CHANCE.text(_marked(chance))

    best = advice.choices[0]
    score = "no score" if advice.score is None else f"a score of {advice.score}"
    if advice.state == "won":
        return "That throw wins."
    if advice.state == "playing":
        move = _move(task, best) + (f" with {score}" if best.action == "stop" else "")
        said = f"Best: {move}. That wins {odds(best.p)} of the time."
        if best.p == 0:
            said = "No choice can win any more with the rolls that are left."
        with_chip = max(advice.choices, key=lambda choice: choice.p_extra_roll or 0)
        if (with_chip.p_extra_roll or 0) > best.p:
            how = "" if with_chip is best else f", if you {_move(task, with_chip)} instead"
            said += f" With a chip for the extra roll it is {odds(with_chip.p_extra_roll)}{how}."
        return said
    said = "The attempt is lost."
    if advice.state == "finished":
        said = f"You finish with {score}, which wins {odds(best.p)} of the time."
    if advice.bought:
        move, p = _move(task, advice.bought[0]), advice.bought[0].p
        return f"{said} Buy the extra roll and {move}: that wins {odds(p)} of the time."
    return said if best.p_extra_roll is None else f"{said} An extra roll would not help."
