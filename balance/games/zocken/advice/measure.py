"""Works out the choices of one attempt for `advise`."""

from collections.abc import Sequence
from fractions import Fraction

from balance.dice.dice import Face, Shown, faces_of, shown_text
from balance.errors import BalanceError
from balance.explain.advice import advise
from balance.explain.choices import Choice
from balance.explain.readback import read_back
from balance.explain.scores import read_score, values_of
from balance.explain.traps import no_rival, unsolved_traps
from balance.explain.typed import read_attempt
from balance.games.zocken.advice.result import AdviceResult, ChoiceOdds
from balance.games.zocken.advice.wording import marked, move_text, verdict_text
from balance.games.zocken.variants import variants
from balance.goals.parse import parse_goal
from balance.odds.solve import as_float, fraction_text
from balance.odds.task import Task, seats_for
from balance.text.language import say
from balance.text.phrase import later


def typed_task(
    goal: str, dice: str | None, rolls: str | None, keep: str | None, who: str | None, players: int
) -> tuple[Task, int]:
    """The task that the flags describe, and how many seats roll at a table of `players`."""
    if dice is None:
        raise BalanceError(say("--goal needs --dice, such as --dice 5"))
    parsed = parse_goal(goal)
    variant, *others = variants(dice, rolls or 1, keep or "no", who or 1)
    if others:
        raise BalanceError(say("advice is for one card; give no range or list, or use balance try"))
    return variant.task(parsed), seats_for(variant.players, players)


def measure_choices(
    task: Task,
    seats: int,
    players: int,
    throws: Sequence[str],
    calls: Sequence[str] = (),
    locked: str | None = None,
    beat: int | str | Sequence[int] | None = None,
    seat: int | None = None,
    take_back: bool = True,
    extra_roll: bool = True,
    rival: str | None = None,
) -> AdviceResult:
    """The odds of every choice, after the `throws`, `calls` and `locked` dice as they were typed.

    `seats` of the table's `players` roll. In a contest, `seat` has the score `beat` to beat.
    A `versus` card is played against the `rival`'s throw.
    """
    if task.form == "contest" and seats == 1 and (beat is not None or seat):
        raise BalanceError(no_rival())
    attempt = read_attempt(task, throws, calls, locked, rival)
    bar = None if beat is None else read_score(task.goal, beat)
    advice = advise(task, seats, attempt, bar, seat, take_back, extra_roll)
    values = () if advice.score is None else values_of(advice.score)
    return AdviceResult(
        warnings=unsolved_traps(task, seats),
        players=players,
        goal=task.goal.text,
        state=advice.state,
        seat=advice.seat,
        score=values[0] if values else None,
        tie_breakers=values[1:],
        filled=tuple(line + 1 for line in advice.filled),
        advice=later(verdict_text, task, advice),
        choices=tuple(_row(task, choice) for choice in advice.choices),
        extra_roll_choices=tuple(_row(task, choice) for choice in advice.bought),
        task=task,
        read_back=later(read_back, task.goal, task.dice, task.rolls, task.keep, seats, task.rules),
        seats=seats,
        beat=bar,
        rival=shown_text(attempt.rival, task.dice) if attempt.rival else "",
    )


def _row(task: Task, choice: Choice) -> ChoiceOdds:
    def faces(dice: Shown) -> tuple[Face, ...]:
        return faces_of(dice, task.dice) if dice else ()

    scored = task.form == "score"
    return ChoiceOdds(
        move=later(move_text, task, choice),
        action=choice.action,
        keep=faces(choice.keep),
        keep_text=shown_text(choice.keep, task.dice),
        call=choice.call,
        p=as_float(choice.p),
        exact=fraction_text(choice.p) if isinstance(choice.p, Fraction) else None,
        p_extra_roll=None if choice.p_extra_roll is None else as_float(choice.p_extra_roll),
        expected_rolls=_number(choice.rolls_left),
        mean=float(choice.mean or 0) if scored else None,
        exact_mean=str(choice.mean) if isinstance(choice.mean, Fraction) else None,
        mean_extra_roll=_number(choice.mean_extra_roll),
        lines=tuple(line + 1 for line, dice in choice.placed for _ in faces(dice)),
        place=tuple(face for _, dice in choice.placed for face in faces(dice)),
        drop=faces(choice.dropped),
        lose=faces(choice.lost),
        odds=marked(choice.p),
        odds_extra_roll=marked(choice.p_extra_roll),
    )


def _number(figure: Fraction | float | None) -> float | None:
    return None if figure is None else float(figure)
