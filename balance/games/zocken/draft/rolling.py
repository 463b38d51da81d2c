"""Roll it: the dice on the table and the choices that are open, as data to draw."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from balance.dice.dice import Shown, shown_text
from balance.errors import TooBigError
from balance.explain.calls import call_name
from balance.explain.captions import Lying, player_name, table_note
from balance.explain.cause import Cause
from balance.explain.choices import Choice
from balance.explain.example import ExampleDie, bag, with_fates
from balance.explain.facts import is_own_total, words_for
from balance.explain.powers import Placed
from balance.explain.racing import race_for
from balance.explain.readback import read_back
from balance.explain.rolling import Played, Throw, Turn, leaving, marked, open_choices, play
from balance.explain.scores import score_words
from balance.games.zocken.advice import wording as advice
from balance.games.zocken.deck.draft import Draft
from balance.goals.machine import STAGE
from balance.goals.syntax import Node
from balance.odds.match import Chance
from balance.odds.solve import match_for
from balance.odds.task import Task, seats_for
from balance.results import table as t
from balance.run import Run
from balance.text.language import N_, say, say_for
from balance.text.numbers import counted, listed

FATES = {
    "kept": N_("kept"),
    "stuck": N_("stuck"),
    "dropped": N_("dropped"),
    "lost": N_("given up"),
}
_Way: TypeAlias = tuple[Placed, Shown]  # the dice that are placed, and those given up


class InHand(NamedTuple):
    """A die of the last throw."""

    die: ExampleDie
    key: str  # the same for dice that can stand for each other
    fixed: bool  # kept whatever the choice
    best: bool  # kept by best play
    held: bool  # kept for this throw, so it stays kept until it is picked up


class Option(NamedTuple):
    """A button: the number of its move, and its text."""

    move: int
    text: str


class Step(NamedTuple):
    """A line or a stage of the goal."""

    text: str
    done: bool


@dataclass(frozen=True)
class Rolling:
    """The table so far, and what can be done next."""

    goal: str  # in words
    earlier: list[Lying]  # in a race, only seat 0's
    race: Sequence[tuple[str, list[Lying]]] = ()  # each racer's name and throws
    steps: Sequence[Step] = ()
    totals: Sequence[str] = ()
    status: str = ""
    won: bool | None = None  # once it is over
    best: str = ""
    hand: Sequence[InHand] = ()
    keeps: bool = False  # whether dice can be picked
    partings: Sequence[Option] = ()  # ways to place or give up dice
    parting: int = 0  # the move of the one that is chosen
    calls: Sequence[tuple[str, str]] = ()  # each as the goal writes it, and in words
    rolls: dict[str, Option] | None = None  # by the kept dice's keys, sorted, and the call
    stop: Option | None = None


def draft_roll(
    draft: Draft, run: Run, seed: int, moves: Sequence[int], parting: int = 0
) -> Rolling:
    """Replays an attempt from its seed and the player's moves, so the server keeps no state."""
    task, seats = draft.task(), seats_for(draft.read("players"), run.players)
    task.check_seats(seats)
    return rolling(task, seats, play(task, seats, seed, moves), parting)


def rolling(task: Task, seats: int, played: Played, parting: int = 0) -> Rolling:
    """The table after the moves that were `played`.

    `parting` is a choice whose placed and lost dice are to be taken as settled.
    """
    table = _lying(task, seats, played)
    if played.over:
        cause = Cause(task, seats, played).sentences
        return replace(table, status=cause, won=played.winner == 0)
    if played.turn:
        return _choosing(task, seats, played, table, parting)
    try:
        worth = _wins(match_for(task, seats, "best").chances[0])
    except TooBigError:
        worth = say("The chance to win this card cannot be worked out.")
    return replace(table, rolls={"|": Option(0, worth)})


def rival_throw(dice: Sequence[ExampleDie]) -> list[Lying]:
    """The throw that a `versus` card is played against. Other cards have none."""
    return [Lying(say("Opponent"), dice)] if dice else []


def _lying(task: Task, seats: int, played: Played) -> Rolling:
    """All that lies on the table, and how far it has come towards the goal."""
    racing = bool(played.turns) and advice.is_race(task, seats)
    names = [say("You"), *(player_name(seat, seats, duel=seats == 2) for seat in range(1, seats))]
    by_seat: list[list[Lying]] = [[] for _ in names]
    throws = rival_throw(with_fates(task, played.rules.rival) if played.rules.rival else ())
    for throw, totals in zip(played.throws, _totals(task, played), strict=True):
        label = [] if racing else [names[throw.seat]] * (seats > 1)
        label += [] if racing else [say("Roll {number}", number=len(by_seat[throw.seat]) + 1)]
        if throw.call is not None:
            label.append(say("call {call}", call=call_name(task.goal, throw.call)))
        note = ", ".join(filter(None, (totals, _note(task, played, throw, racing))))
        throws.append(Lying(" · ".join(label), throw.dice, note))
        by_seat[throw.seat].append(throws[-1])
    own = played.turn.throws if played.turn else played.throws
    return Rolling(
        read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules),
        earlier=by_seat[0] if racing else throws,
        race=list(zip(names, by_seat, strict=True)) if racing and throws else (),
        steps=list(_steps(task, own)),
        totals=list(_standing(task, seats, played, own[-1])) if own else (),
    )


def _counters(task: Task) -> list[Node]:
    kinds = ("seen", "seen"), ("history", "total")
    return list(dict.fromkeys(node for node in task.goal.nodes if (node.kind, node.word) in kinds))


def _counts(task: Task, throw: Throw, counter: Node) -> bool:
    """A throw that loses at once adds to no total, unless that total is why it loses."""
    unless = task.goal.unless
    return not (throw.state.bust and unless) or counter in unless.walk()


def _standing(task: Task, seats: int, played: Played, last: Throw) -> Iterator[str]:
    """The totals after the `last` throw, and whose they are where that is in doubt."""
    for node in _counters(task):
        if _counts(task, last, node) and (played.turn or task.form in ("relay", "potato")):
            fact = played.facts(last).of(node).words
            unclear = seats > 1 and played.turn and not is_own_total(task, node)
            yield say("Your throws: {fact}", fact=fact) if unclear else fact


def _totals(task: Task, played: Played) -> list[str]:
    """The running totals after each throw."""
    notes, counters, facts = [], _counters(task), None
    for throw in reversed(played.throws):
        facts, at = facts or played.facts(throw), throw.state.roll.number - 1
        counting = (node for node in counters if _counts(task, throw, node))
        values = [str(v) for node in counting if (v := facts.value(node, at)) is not None]
        notes.append(say("so far {totals}", totals=" / ".join(values)) if values else "")
        facts = facts if at else None  # the throw before is another attempt's
    return notes[::-1]


def _note(task: Task, played: Played, throw: Throw, racing: bool) -> str:
    """What came of a throw."""
    if throw.seated:
        return table_note(task, throw.seated)
    turn, state = played.turns[throw.seat], throw.state
    if turn.over and throw is turn.throws[-1]:
        if task.goal.score:
            return advice.score_text(task, turn.score)
        if racing:
            return say("finished") if turn.met else say("out of the race")
    if state.met and task.form == "plain" and len(task.goal.stages) > 1:
        return say("stage {number} met", number=state.roll.memory[STAGE] + 1)
    return ""


def _steps(task: Task, own: Sequence[Throw]) -> Iterator[Step]:
    goal, words = task.goal, words_for(task)
    filled = {line for throw in own for line, _ in throw.placed}
    met = sum(throw.state.met for throw in own)
    for at, stage in enumerate(goal.stages):
        fields = {"number": at + 1, "clause": words.clause(stage)}
        if goal.form == "fill":
            yield Step(say("Line {number}: {clause}", **fields), at in filled)
        elif len(goal.stages) > 1:
            yield Step(say("Stage {number}: {clause}", **fields), at < met)


def _in_race(task: Task, seats: int, played: Played, choices: list[Choice]) -> list[Choice] | None:
    """Seat 0's choices with the chance to win the race. None if that cannot be worked out."""
    own, *rivals = played.turns
    if any(rival.met for rival in rivals):  # only finishing on this same roll still wins
        return [c if c.action == "stop" else replace(c, p=0 * c.p) for c in choices]
    rolling = [(rival.attempt, rival.advice.choices[0]) for rival in rivals if not rival.over]
    try:
        chances = race_for(task, seats).chances(own.attempt, choices, rolling)
    except TooBigError:
        return None
    return [replace(choice, p=p) for choice, p in zip(choices, chances, strict=True)]


def _choosing(task: Task, seats: int, played: Played, table: Rolling, parting: int) -> Rolling:
    turn, racing = played.turns[0], advice.is_race(task, seats)
    alone = open_choices(played.rules, turn)
    priced = _in_race(task, seats, played, alone) if racing else alone
    choices, made = priced or alone, len(turn.throws)
    chosen = choices[parting if 0 <= parting < len(choices) else 0]
    ways = _ways(choices)
    if (chosen.placed, chosen.lost) not in ways and ways:
        chosen = choices[next(iter(ways.values()))]
    way = chosen.placed, chosen.lost
    rolls = {at: c for at, c in enumerate(choices) if c.action == "roll" and c.move[3:] == way}
    stops = [at for at, c in enumerate(choices) if c.action == "stop"]
    stops = [at for at in stops if choices[at].move[3:] == way] or stops * bool(task.goal.score)
    status = ""
    if made:
        status = say("Roll {number}", number=made) if racing else table.earlier[-1].label
    if made and task.rolls:
        status += " · " + say("{rolls} left", rolls=counted(task.rolls - made, "roll", "rolls"))
    best = _best(task, turn, choices[0], racing, bool(priced)) if len(choices) > 1 and made else ""
    if task.has_opponent:
        best = f"{say('You choose for the opponent too.')} {best}".strip()
    unknown = say("The chance to win this race cannot be worked out from here.")
    partings = [Option(ways[each], _parting(task, choices[ways[each]])) for each in _in_order(ways)]
    calls = dict.fromkeys(choice.call for choice in rolls.values() if choice.call is not None)
    return replace(
        table,
        earlier=table.earlier[:-1] if made else table.earlier,
        status=status,
        best=best,
        hand=_hand(played, choices[0], chosen, list(rolls.values())) if made else (),
        keeps=len({choice.keep for choice in rolls.values()}) > 1,
        partings=partings if len(ways) > 1 else (),
        parting=ways.get(way, 0),
        calls=[(str(call), str(call_name(task.goal, call))) for call in calls],
        rolls={
            _key(choice): Option(at, _worth(task, choice, len(choices) > 1) if priced else unknown)
            for at, choice in rolls.items()
        },
        stop=Option(stops[0], _stop(task, turn, choices[stops[0]])) if stops else None,
    )


def _ways(choices: Sequence[Choice]) -> dict[_Way, int]:
    """The best choice of each way to place or give up dice, but for those that waste dice."""
    ways: dict[_Way, int] = {}
    for at, choice in enumerate(choices):
        if choice.action == "roll" or choice.placed or any(choice.lost):
            ways.setdefault((choice.placed, choice.lost), at)
    by_lines = defaultdict(list)
    for (placed, _), at in ways.items():
        by_lines[tuple(line for line, _ in placed)].append((at, leaving(choices[at])))
    wasteful = {
        at
        for alike in by_lines.values()
        for at, gone in alike
        if at and any(fewer < gone and choices[other].p >= choices[at].p for other, fewer in alike)
    }
    return {way: at for way, at in ways.items() if at not in wasteful}


def _in_order(ways: Iterable[_Way]) -> list[_Way]:
    """Line by line, and placing nothing last."""
    return sorted(ways, key=lambda way: (not way[0], way))


def _parting(task: Task, choice: Choice) -> str:
    steps, words = advice.parting_steps(task, choice), words_for(task)
    for at, (line, _) in enumerate(choice.placed):
        steps[at] += f" ({words.clause(task.goal.stages[line])})"
    return ", ".join(steps) or say("place nothing")


def _best(task: Task, turn: Turn, best: Choice, racing: bool, priced: bool) -> str:
    if not racing:
        return advice.verdict_text(task, replace(turn.advice, choices=(best,)))
    said = say("Best when playing as if alone: {move}.", move=advice.move_text(task, best))
    if priced:
        said += " " + say("That wins the card {odds} of the time.", odds=_odds(best.p))
    return said


def _key(choice: Choice) -> str:
    kept = sorted(f"{kind}:{side}" for kind, side in bag(choice.keep).elements())
    return f"{' '.join(kept)}|{'' if choice.call is None else choice.call}"


def _odds(chance: Chance) -> str:
    """Without the mark `numeric`, as that is right to far more places than are shown."""
    return t.CHANCE.text(chance)


def _wins(chance: Chance) -> str:
    return say("From here you win the card {odds} of the time.", odds=_odds(chance))


def _worth(task: Task, choice: Choice, one_of_several: bool) -> str:
    steps = _doing(task, choice)
    if choice.mean is None and not one_of_several:
        return _wins(choice.p)
    if choice.mean is None:
        odds = _odds(choice.p)
        return say("If you {steps}, you win the card {odds} of the time.", steps=steps, odds=odds)
    mean = t.DECIMAL.text(float(choice.mean))
    if one_of_several:
        return say("If you {steps}, you score {mean} on average.", steps=steps, mean=mean)
    return say("From here you score {mean} on average.", mean=mean)


def _doing(task: Task, choice: Choice) -> str:
    """What a roll involves, to follow "if you". German needs other verb forms than in advice."""
    steps = [
        say("put {placed} on line {line}", placed=shown_text(dice, task.dice), line=line + 1)
        for line, dice in choice.placed
    ]
    if any(choice.lost):
        steps.append(say("give up {lost}", lost=shown_text(choice.lost, task.dice)))
    if choice.call is not None:
        steps.append(say("call {called}", called=call_name(task.goal, choice.call)))
    if any(choice.keep):
        steps.append(say("keep {held}", held=shown_text(choice.keep, task.dice)))
    count = sum(choice.roll.rolled) if choice.roll else task.dice.count - bag(choice.keep).total()
    return listed([*steps, say_for(count, "roll {n} die", "roll {n} dice", n=count)], most=None)


def _stop(task: Task, turn: Turn, choice: Choice) -> str:
    said = say("Stop")
    if turn.advice.score is not None and not any(choice.lost):
        said = say("Stop with {score}", score=score_words(task.goal, turn.advice.score))
    if choice.mean is None:
        said = say("{stop}: wins {odds}", stop=said, odds=_odds(choice.p))
    return said


def _hand(played: Played, best: Choice, chosen: Choice, rolls: list[Choice]) -> list[InHand]:
    task, turn = played.rules.task, played.turns[0]
    shown = turn.attempt.throws[-1]
    fixed = bag(shown) - leaving(chosen) if rolls else Counter()
    for choice in rolls:
        fixed &= bag(choice.keep)
    liked = bag(best.keep) if best in rolls else Counter()
    before = bag(turn.throws[-1].state.roll.keep)
    places = [(kind, side) for kind, sides in enumerate(shown) for side in sides]
    hand = []
    dice = marked(played.rules, turn.throws[-1].state, replace(chosen, keep=()))
    for place, die in zip(places, dice, strict=True):
        stays = not die.fate
        must, best_keeps, held = (stays and each[place] > 0 for each in (fixed, liked, before))
        if must:
            die = replace(die, fate="stuck" if die.face in task.rules_by_face.stuck else "kept")
        hand.append(InHand(die, "{}:{}".format(*place), must, best_keeps, held))
        for each in (fixed, liked, before):
            each[place] -= stays
    return hand
