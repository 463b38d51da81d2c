"""Says a goal back in plain words, so that a designer can hold it against the card."""

from balance.dice.dice import Dice
from balance.explain.english import Clauses, amount, spelled, times
from balance.goals.syntax import Call, Goal
from balance.text.language import language
from balance.text.numbers import listed

_KEEPING = {
    "no": "with no keeping",
    "yes": "keeping any you like between rolls",
    "lock": "keeping any you like, though kept dice stay kept",
}


def read_back(goal: Goal, dice: Dice, rolls: int | None, keep: str, seats: int) -> str:
    """How the dice are rolled, then what wins. `rolls` is None for unlimited."""
    if language() == "de":
        from balance.explain import german

        return " ".join(f"{said}." for said in german.sentences(goal, dice, rolls, keep, seats))
    say = Clauses(goal, dice)
    several = rolls != 1 or (goal.form == "relay" and seats > 1)
    sentences = [_rolling(goal, dice, rolls, keep, seats)]
    if goal.call:
        sentences.append(_calling(goal.call, several))
    if goal.form == "contest":
        sentences += _contest(say, several, seats)
    else:
        sentences += _winning(say, several, seats)
    if goal.unless:
        ends = "you have no score" if goal.form == "contest" else "you lose"
        ends = "nobody wins" if goal.form == "relay" else ends
        lead = "But as soon as" if several else "But if"
        sentences.append(f"{lead} {say.clause(goal.unless)}, {ends}, whatever else the throw shows")
    words = {node.word for node in goal.nodes if node.kind == "history"}
    if words & {"prev", "first"}:
        effect = "; an undecided score is no score" if goal.score else ", and counts neither way"
        sentences.append(f"On the first throw, whatever looks back is undecided{effect}")
    if goal.recalls:
        sentences.append("Each throw is judged by the call made for it")
    if seats > 1 and goal.form != "relay":
        first = "" if goal.form == "contest" else "The first to finish wins the race; "
        tie = "the active player" + ", or else the next clockwise" * (seats > 2)
        sentences.append(f"{first}{'a' if first else 'A'} tie goes to {tie}")
    return " ".join(f"{sentence}." for sentence in sentences)


def _rolling(goal: Goal, dice: Dice, rolls: int | None, keep: str, seats: int) -> str:
    usual = [die for die, _ in dice.kinds] == [(1, 2, 3, 4, 5, 6)]
    pool = amount(dice.count, "die", "dice") if usual else str(dice)
    players = f"{spelled(seats).capitalize()} players"
    if goal.form == "relay" and seats > 1:
        turns = "round and round" if rolls is None else f"for up to {amount(rolls, 'round')}"
        shared = ", and all their throws count as one series" * any(r.remembers for r in goal.roots)
        return f"{players} take turns to roll {pool} once, {turns}{shared}"
    if rolls is None:
        often = "as often as needed"
    elif rolls == 1:
        often = "once"
    elif goal.all_rolls or goal.form == "every":
        often = f"exactly {times(rolls)}"
    else:
        often = f"up to {times(rolls)}"
    if rolls != 1 and dice.count > 1:
        often += f", {_KEEPING['no' if goal.form == 'relay' else keep]}"
    if seats == 1:
        return f"Roll {pool} {often}"
    order = "One after another" if goal.form == "contest" else "At the same time"
    return f"{order}, {players.lower()} each roll {pool} {often}"


def _calling(call: Call, several: bool) -> str:
    values = call.values
    options = listed([f'"{v}"' if isinstance(v, str) else str(v) for v in values], "or", most=None)
    low = values[0]
    if isinstance(low, int) and len(values) > 3 and values == tuple(range(low, low + len(values))):
        options = f"a number from {low} to {values[-1]}"
    when = "each roll" if call.each else "the first roll"
    return f"Before {when if several else 'rolling'}, call {options}"


def _winning(say: Clauses, several: bool, seats: int) -> list[str]:
    goal = say.goal
    first, *later = map(say.clause, goal.stages)
    win = "Win" if seats == 1 else "Finish"
    if goal.form == "relay" and seats > 1:
        return [f"Win by making the first throw in which {first}"]
    if later:
        return [
            f"First get a throw in which {first}",
            *(f"Then, starting afresh with all dice, get one in which {stage}" for stage in later),
            f"{win} as soon as {'both' if len(later) == 1 else 'all'} are done, in that order",
        ]
    if goal.form == "every":
        return [f"{win} if, on every throw, {first}"]
    if not several:
        return [f"{win} if {first}"]
    return [f"{win} {'if, on the last throw,' if goal.all_rolls else 'as soon as'} {first}"]


def _contest(say: Clauses, several: bool, seats: int) -> list[str]:
    goal = say.goal
    assert goal.score
    score = f"Your score is {say.value(goal.score)}"
    if several:
        stop = "" if goal.all_rolls else "Stop when you like. "
        score = f"{stop}After your last throw, your score is {say.value(goal.score)}"
    if goal.stages:
        score += f", but it counts only if {say.clause(goal.stages[0])}"
    best = f"The {'lowest' if goal.least else 'highest'} score wins"
    return [score, best + ", so with no rival any score does" * (seats == 1)]
