"""Roll it: the dice on the table and the choices that are open, as data to draw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from balance.dice.dice import Dice
from balance.explain.captions import Lying, player_name, table_note
from balance.explain.choices import Choice
from balance.explain.example import ExampleDie, bag
from balance.explain.rolling import Played, Turn, leaving, marked, play
from balance.explain.scores import score_words
from balance.games.zocken.advice import wording as advice
from balance.games.zocken.deck.draft import Draft
from balance.odds.task import Task, seats_for
from balance.results import table as t
from balance.run import Run
from balance.text.language import N_, say
from balance.text.numbers import counted
from balance.text.seats import ordinal

FATES = {
    "kept": N_("kept"),
    "stuck": N_("stuck"),
    "dropped": N_("dropped"),
    "lost": N_("given up"),
}


class InHand(NamedTuple):
    """A die of the last throw."""

    die: ExampleDie
    key: str  # the same for dice that can stand for each other
    fixed: bool  # kept whatever the choice
    best: bool  # kept by best play


class Option(NamedTuple):
    """A button: the number of its move, and its text."""

    move: int
    text: str


@dataclass(frozen=True)
class Rolling:
    """The table so far, and what can be done next."""

    earlier: list[Lying]
    status: str
    won: bool | None = None  # once it is over
    best: str = ""
    hand: Sequence[InHand] = ()
    keeps: bool = False  # whether dice can be picked
    partings: Sequence[Option] = ()  # ways to place or give up dice, the chosen one's first
    calls: Sequence[str] = ()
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
    throws, numbers = [], Counter[int]()
    for throw in played.throws:
        numbers[throw.seat] += 1
        who = player_name(throw.seat, seats, duel=seats == 2) if throw.seat else say("You")
        label = [who] * (seats > 1)
        label.append(say("Roll {number}", number=numbers[throw.seat]))
        label += [] if throw.call is None else [say("call {call}", call=throw.call)]
        note = table_note(task, throw.seated) if throw.seated else ""
        throws.append(Lying(" · ".join(label), throw.dice, note))
    rival = rival_throw(played.against)
    if played.over:
        return Rolling(rival + throws, _ending(task, seats, played), played.winner == 0)
    if played.turn is None:
        return Rolling([], "", rolls={"|": Option(0, "")})
    choosing = _choosing(task, seats, played.turn, throws, parting)
    return replace(choosing, earlier=rival + choosing.earlier)


def rival_throw(dice: Sequence[ExampleDie]) -> list[Lying]:
    """The throw that a `versus` card is played against. Other cards have none."""
    return [Lying(say("Opponent"), dice)] if dice else []


def _ending(task: Task, seats: int, played: Played) -> str:
    scores = list(map(advice.score_text, played.scores))
    if played.winner == 0:
        said = [say("The card is won.")] * (task.form != "score")
    elif played.winner is None:
        said = [say("The card is lost.")]
    elif seats == 2:
        said = [say("The card is lost: the opponent wins.")]
    else:
        said = [
            say("The card is lost: the {seat} player wins.", seat=ordinal(played.winner, seats))
        ]
    said += [say("You finish with {score}.", score=score) for score in scores[:1]]
    said += [
        say("The opponent finishes with {score}.", score=score)
        if seats == 2
        else say("The {seat} player finishes with {score}.", seat=ordinal(seat, seats), score=score)
        for seat, score in enumerate(scores[1:], 1)
    ]
    return " ".join(said)


def _choosing(task: Task, seats: int, turn: Turn, throws: list[Lying], parting: int) -> Rolling:
    choices = turn.advice.choices
    chosen = choices[parting if 0 <= parting < len(choices) else 0]
    ways: dict[object, Option] = {}
    for at, choice in enumerate(choices):
        steps = ", ".join(advice.parting_steps(task, choice)) or say("place nothing")
        if choice.action == "roll" or choice.placed or any(choice.lost):
            ways.setdefault((choice.placed, choice.lost), Option(at, steps))
    if (chosen.placed, chosen.lost) not in ways and ways:
        chosen = choices[next(iter(ways.values())).move]
    way = chosen.placed, chosen.lost
    rolls = {at: c for at, c in enumerate(choices) if c.action == "roll" and c.move[3:] == way}
    stops = [at for at, c in enumerate(choices) if c.action == "stop"]
    stops = [at for at in stops if choices[at].move[3:] == way] or stops * bool(task.goal.score)
    status = throws[-1].label if throws else ""
    if throws and task.rolls:
        status += " · " + say(
            "{rolls} left", rolls=counted(task.rolls - len(throws), "roll", "rolls")
        )
    best = advice.verdict_text(task, turn.advice) if len(choices) > 1 and throws else ""
    if best and advice.is_race(task, seats):
        best += " " + say(advice.RIVAL_MAY_BE_QUICKER)
    if task.has_opponent:
        best = f"{say('You choose for the opponent too.')} {best}".strip()
    keys = {at: f"{' '.join(_keys(bag(c.keep)))}|{_call(c)}" for at, c in rolls.items()}
    partings = sorted(ways.items(), key=lambda each: each[0] != way)
    return Rolling(
        throws[:-1],
        status,
        best=best,
        hand=_hand(task, turn, chosen, list(rolls.values())) if throws else (),
        keeps=len({choice.keep for choice in rolls.values()}) > 1,
        partings=[option for _, option in partings] if len(ways) > 1 else (),
        calls=list(filter(None, dict.fromkeys(map(_call, rolls.values())))),
        rolls={
            keys[at]: Option(at, _worth(c) * bool(throws or _call(c))) for at, c in rolls.items()
        },
        stop=Option(stops[0], _stop(turn, choices[stops[0]])) if stops else None,
    )


def _call(choice: Choice) -> str:
    return "" if choice.call is None else str(choice.call)


def _keys(dice: Counter[tuple[int, int]]) -> list[str]:
    return sorted(f"{kind}:{side}" for kind, side in dice.elements())


def _worth(choice: Choice) -> str:
    if choice.mean is not None:
        return say("Your choice scores {mean} on average.", mean=t.DECIMAL.text(float(choice.mean)))
    return say("Your choice wins {odds} of the time.", odds=t.CHANCE.text(advice.marked(choice.p)))


def _stop(turn: Turn, choice: Choice) -> str:
    if turn.advice.score is None or any(choice.lost):
        return say("Stop")
    return say("Stop with {score}", score=score_words(turn.advice.score))


def _hand(task: Task, turn: Turn, chosen: Choice, rolls: list[Choice]) -> list[InHand]:
    shown, best = turn.attempt.throws[-1], turn.advice.choices[0]
    fixed = bag(shown) - leaving(chosen) if rolls else Counter()
    for choice in rolls:
        fixed &= bag(choice.keep)
    liked = bag(best.keep) if best in rolls else Counter()
    places = [(kind, side) for kind, sides in enumerate(shown) for side in sides]
    hand = []
    for place, die in zip(places, marked(task, shown, replace(chosen, keep=())), strict=True):
        stays = not die.fate
        held = stays and fixed[place] > 0
        if held:
            die = replace(die, fate="stuck" if die.face in task.rules_by_face.stuck else "kept")
        hand.append(InHand(die, "{}:{}".format(*place), held, stays and liked[place] > 0))
        fixed[place] -= stays
        liked[place] -= stays
    return hand


def has_pips(die: ExampleDie, dice: Dice) -> bool:
    """Whether to draw the die with pips. They would make a d20 look like a common one."""
    own = (term.die for term in dice.terms if term.colour == die.colour and die.face in term.die)
    return isinstance(die.face, int) and all(
        1 <= face <= 6 for faces in own for face in faces if isinstance(face, int)
    )
