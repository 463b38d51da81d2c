"""What goes wrong between the players: who wins, and what the box holds."""

import re
from collections.abc import Iterator

from balance.explain.traps.shapes import is_simple, is_total
from balance.explain.traps.trap import Trap, trap
from balance.goals.syntax import Goal, Node
from balance.odds.attempt.play import HELD
from balance.odds.contest import Contest
from balance.odds.solve import Odds
from balance.odds.task import Task
from balance.text.numbers import percent
from balance.text.phrase import later, phrase

_OFTEN = 0.05  # of all attempts
# Names of colours that say whose dice they are, in English and German.
_SIDES = (
    r"(?i)me|my|mine|you|yours?|us|ours?|them|theirs?|own|self|others?|opp|opponents?|rivals?"
    r"|enemy|foe|dealer|bank|att|atk|attack(er)?|def|defen(ce|se|der)|(p|player|spieler)_?\d"
    r"|ich|du|wir|ihr|(mein|dein)[es]?|eigene?|andere|gegner|gegen(ü|ue)ber|feind"
    r"|angriff|angreifer|abwehr|verteidig(er|ung)"
)
_NO_RACES = ("contest", "relay", "knockout", "unique", "second", "potato")


def winning_traps(task: Task, odds: Odds, pays: bool) -> Iterator[Trap]:
    """A total that may be meant as shared, and wins with a score of 0."""
    goal, seats = task.goal, len(odds.seats)
    if _is_race(task, seats) and any(map(is_total, goal.nodes)) and task.form != "fill":
        simple = is_simple(task) and not goal.call and not task.rules
        fixed = f"relay {goal.text}" if simple else ""
        fix = phrase('write "{fixed}"', fixed=fixed) if fixed else phrase('use "relay"')
        yield trap(
            "own_total",
            phrase("in a race each player has a total of their own"),
            phrase("for one shared total, {fix}", fix=fix),
            goal=fixed,
        )
    if not goal.score or goal.least or goal.tie_breakers:  # which are there to settle a 0 too
        return
    fixed = _scoring_above_zero(goal, goal.score)
    if seats > 1 and task.form == "contest" and (share := _won_with_zero(odds)) >= _OFTEN:
        yield trap(
            "zero_wins",
            phrase(
                "the active player wins with a score of 0 in {share} of attempts, as a tie "
                "goes to them",
                share=later(percent, share, 0),
            ),
            phrase('if 0 should not win, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )
    if pays and task.form == "score" and (share := _scored_zero(odds)) >= _OFTEN:
        yield trap(
            "no_chips",
            phrase(
                "the card is won for 0 chips in {share} of attempts", share=later(percent, share, 0)
            ),
            phrase('if 0 should not win, write "{fixed}"', fixed=fixed),
            goal=fixed,
        )


def sides_as_colours(task: Task, seats: int) -> Trap | None:
    """Colours that stand for the two sides, on a card where each player rolls them all."""
    palette = task.dice.palette
    if seats == 1 or not any(re.fullmatch(_SIDES, colour) for colour in palette):
        return None
    cause = phrase(
        "the colours ({colours}) seem to stand for players, but each player rolls all of {dice}",
        colours=", ".join(filter(None, palette)),
        dice=str(task.dice),
    )
    if _is_race(task, seats):
        cause = phrase("{cause}, and the first to meet the goal wins a race", cause=cause)
    fix = phrase(
        "for one side against the other, make it a solo card (players 1, or --for 1); its chance "
        'can then go under "odds" on a duel without a goal'
    )
    return trap("sides_as_colours", cause, fix)


def _is_race(task: Task, seats: int) -> bool:
    return seats > 1 and task.form not in _NO_RACES and not task.goal.versus


def _scored_zero(odds: Odds) -> float:
    return sum(each.p for each in odds.scores or () if each.score == 0)


def _won_with_zero(odds: Odds) -> float:
    """The chance that seat 0 wins on the worst score there is, if that is 0."""
    match = odds._match
    if not isinstance(match, Contest) or match.player.scores[:1].tolist() != [0]:
        return 0
    ends, _, denominator = match.strategy.follow()
    return float(
        int(ends[:, 1, HELD].sum())
        * int(match.objective.payoff[1])
        / (denominator * match.objective.denominator)
    )


def _scoring_above_zero(goal: Goal, score: Node) -> str:
    test = f"{goal.source(score)} > 0"
    if score.word == "count" and [part.kind for part in score.parts] in (["number"], ["called"]):
        numbers = all(isinstance(call, int) for call in goal.calls)
        test = (
            f"has({goal.source(score.parts[0])})"
            if numbers and not (score.colour or score.throw)
            else test
        )
    if not goal.stages:
        return f"{goal.text[: score.span[1]]} if {test}{goal.text[score.span[1] :]}"
    start, end = goal.stages[0].span
    return f"{goal.text[:start]}({goal.text[start:end]}) and {test}{goal.text[end:]}"


def at_the_table(task: Task, seats: int, box: int) -> Iterator[Trap]:
    """What cannot be done with the dice in the box, or with dice that go round."""
    if task.goal.versus and 2 * task.dice.count > box:
        yield trap(
            "box",
            phrase(
                "the rival's dice stay on the table, so the card needs {dice} dice at once, and "
                "the box has {box}",
                dice=2 * task.dice.count,
                box=box,
            ),
            phrase("use fewer dice, or have the rival's throw written down"),
        )
    if _is_race(task, seats) and seats * task.dice.count > box:
        yield trap(
            "box",
            phrase(
                "a race of {seats} players needs {dice} dice at once, and the box has {box}",
                seats=seats,
                dice=seats * task.dice.count,
                box=box,
            ),
            phrase("let fewer players roll, or use fewer dice and a goal that they can meet"),
        )
    if task.form == "relay" and task.keep != "no":
        yield trap(
            "relay_keeps",
            phrase("a relay has no keeping, so these odds ignore it"),
            phrase("set keep to no"),
            keep="no",
        )
