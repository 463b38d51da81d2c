"""A card that is being written or rolled, in words and with its dice as data to draw."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from balance.analysis.draft import Draft, DraftAnalysis
from balance.dice.dice import Dice
from balance.errors import BalanceError, TaskError
from balance.explain.advice import Choice, bag
from balance.explain.captions import outcome
from balance.explain.examples import examples
from balance.explain.playout import Example, ExampleDie
from balance.explain.readback import read_back
from balance.explain.rolling import Played, Turn, leaving, marked, play
from balance.explain.traps import task_warnings
from balance.games.zocken.card import SolvedCard
from balance.games.zocken.card_text import contradictions
from balance.odds.solve import Odds
from balance.odds.task import Task
from balance.text.language import N_, say, say_for
from balance.text.numbers import counted, listed
from balance.text.seats import ordinal, seat_name
from balance.views import table as t
from balance.views.page import Block
from balance.views.tasks import advice
from balance.views.tasks.cards import chance_text, method_notes, with_extra_roll
from balance.views.tasks.idea import in_deck
from balance.views.tasks.scores import bars, summary

FATES = {
    "kept": N_("kept"),
    "stuck": N_("stuck"),
    "dropped": N_("dropped"),
    "lost": N_("given up"),
}
_MOST_THROWS = 12  # of an example
_MOST_TRIES = 30
_POINTER = re.compile(r"(.*)\n    (\.\.\. )?(.*?)(?: \.\.\.)?\n    ( *)(\^+) ?(.*)", re.DOTALL)
_FLAGS = re.compile(r" \([^()]*--for[^()]*\)")  # how the command line says it


class FieldFault(NamedTuple):
    field: str
    message: str
    start: int = 0  # of the place in the goal as it was typed
    end: int = 0


def field_fault(error: TaskError, draft: Draft) -> FieldFault:
    """The carets under a goal become a place in its field."""
    if not (found := _POINTER.fullmatch(str(error))):
        return FieldFault(error.field, _sentence(str(error)))
    cause, cut, shown, indent, carets, fix = found.groups()
    message = _sentence(f"{cause}; {fix}" if fix else cause)
    # The parser sees single spaces.
    places = [each.start() for each in re.finditer(r"\S|(?<=\S)\s", draft.goal + " ")]
    offset = " ".join(draft.goal.split()).find(shown)
    start = offset + len(indent) - len(cut or "")
    if offset < 0 or start >= len(places):
        return FieldFault(error.field, message, len(draft.goal), len(draft.goal) + 1)
    last = min(start + len(carets), len(places)) - 1
    return FieldFault(error.field, message, places[start], places[last] + 1)


def _sentence(text: str) -> str:
    text = _FLAGS.sub("", text)
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?")))


@dataclass(frozen=True)
class Headline:
    figure: str
    caption: str
    words: str
    notes: tuple[str, ...]


def figure(odds: Odds) -> str:
    return chance_text(odds) if odds.mean is None else t.DECIMAL.text(odds.mean)


def headline(idea: DraftAnalysis) -> Headline:
    """What needs no more than the one solution."""
    task, odds = idea.task, idea.solved.odds
    seats = len(odds.seats)
    if odds.mean is not None:
        caption = say("mean score with best play; {odds} end with a score", odds=chance_text(odds))
    elif seats > 1:
        caption = say("for the player whose turn it is, of {seats}, with best play", seats=seats)
    else:
        caption = say("to win, with best play")
    words = read_back(task.goal, task.dice, task.rolls, task.keep, seats, task.rules)
    return Headline(figure(odds), caption, words, tuple(method_notes([odds])))


class Lying(NamedTuple):
    """One throw on the table."""

    label: str
    dice: Sequence[ExampleDie]


class Told(NamedTuple):
    throws: list[Lying]
    remark: str


@dataclass(frozen=True)
class Details:
    warnings: list[str]
    wins: list[Told]
    losses: list[Told]
    blocks: list[Block]  # its place in the deck
    scores: list[tuple[str, str, float]]  # each with its chance, in words and as a number
    summary: str


def details(idea: DraftAnalysis) -> Details:
    task, solved = idea.task, idea.solved
    found, odds = examples(task, len(solved.odds.seats)), solved.odds
    pays = idea.deck is not None and idea.can_pay
    warnings = [*task_warnings(task, odds, pays=pays), *contradictions(solved.card)]
    if twins := [card.shown_name for card in idea.twins]:
        others = listed(twins, most=5)
        warnings.append(
            say("{card} is the same task as {others}.", card=say("this card"), others=others)
        )
    blocks: list[Block] = []
    if idea.deck and idea.place:
        for block in in_deck(idea.place, solved, idea.deck.name, lambda card: card.shown_name):
            if isinstance(block, t.Table):  # it has half a narrow page
                block = block.only(lambda column: column.heading != say("With extra roll"))
            blocks.append(block)
    scores = [(bar.label, bar.p) for bar in bars(odds)]
    scores[:0] = [(say("no score"), 1 - odds.p)] * (bool(scores) and odds.p < 1)
    wins = [_told(task, each, won=True) for each in found.wins]
    return Details(
        list(map(_sentence, warnings)),
        wins or _rolled_win(task, odds),
        [_told(task, each, won=False) for each in found.losses],
        blocks,
        [(label, t.CHANCE.text(p), p) for label, p in scores],
        _sentence(summary(odds)) if scores else "",
    )


def _rolled_win(task: Task, odds: Odds) -> list[Told]:
    """The search for examples plays no strategy, and so can miss a win that needs one."""
    with suppress(BalanceError):
        for seed in range(_MOST_TRIES if odds.p * _MOST_TRIES > 1 else 0):
            moves: list[int] = []
            while not (played := play(task, len(odds.seats), seed, moves)).over:
                moves.append(0)
            if played.winner == 0:
                return [Told(rolling(task, len(odds.seats), played).earlier, "")]
    return []


def _told(task: Task, example: Example, won: bool) -> Told:
    calls = example.calls if task.goal.call and task.goal.call.each else example.calls[:1]
    throws = [
        Lying(say("call {call}", call=calls[at]) if at < len(calls) else "", dice)
        for at, dice in enumerate(example.dice)
    ]
    if len(throws) > _MOST_THROWS:
        throws[4:-4] = [Lying(say("({count} more throws)", count=len(throws) - 8), ())]
    return Told(throws, outcome(task, example, won))


class Cell(NamedTuple):
    text: str
    draft: Draft | None  # None if it cannot be solved
    own: bool


@dataclass(frozen=True)
class Grid:
    headings: list[str]
    rows: list[tuple[str, list[Cell]]]
    note: str


def grid(idea: DraftAnalysis) -> Grid:
    """One die or one roll more or fewer."""
    task, odds = idea.task, idea.solved.odds

    def cell(dice: str, rolls: int | None, solved: SolvedCard | None) -> Cell:
        if solved is None:
            return Cell("–", None, False)
        draft = replace(idea.draft, dice=dice, rolls=str(rolls or "unlimited"))
        return Cell(figure(solved.odds), draft, solved.card.task == task)

    rows: dict[str, list[Cell]] = {}
    for (dice, rolls), solved in idea.nearby.items():
        first = dice.split(" + ")[0]  # the kind that varies
        label = say_for(int(dice), "{n} die", "{n} dice", n=dice) if dice.isdigit() else first
        rows.setdefault(label, []).append(cell(dice, rolls, solved))
    across = dict.fromkeys(rolls for _, rolls in idea.nearby)
    headings = [counted(n, "roll", "rolls") if n else say("Unlimited") for n in across]
    extra = None if odds.scores is not None else with_extra_roll(odds)
    note = extra and say("With a chip for the extra roll it is {odds}.", odds=t.CHANCE.text(extra))
    return Grid(headings, list(rows.items()), note or "")


def lacking_columns(columns: Sequence[str]) -> str:
    return say(
        "The deck has no column for {columns}. Add it before you paste, or the card will have "
        "other odds.",
        columns=listed(columns),
    )


class InHand(NamedTuple):
    die: ExampleDie
    key: str  # the same for dice that can stand for each other
    fixed: bool  # kept whatever the choice
    best: bool  # kept by best play


class Option(NamedTuple):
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


def rolling(task: Task, seats: int, played: Played, parting: int = 0) -> Rolling:
    """`parting` is a choice whose placed and lost dice are to be taken as settled."""
    throws, numbers = [], Counter[int]()
    for throw in played.throws:
        numbers[throw.seat] += 1
        label = [seat_name(throw.seat, seats) if throw.seat else say("You")] * (seats > 1)
        label.append(say("Roll {number}", number=numbers[throw.seat]))
        label += [] if throw.call is None else [say("call {call}", call=throw.call)]
        throws.append(Lying(" · ".join(label), throw.dice))
    if played.over:
        return Rolling(throws, _ending(task, seats, played), played.winner == 0)
    if played.turn is None:
        return Rolling([], "", rolls={"|": Option(0, "")})
    return _choosing(task, seats, played.turn, throws, parting)


def _ending(task: Task, seats: int, played: Played) -> str:
    scores = [
        say("no score") if score is None else say("a score of {score}", score=score)
        for score in played.scores
    ]
    if played.winner == 0:
        said = [say("The card is won.")] * (task.form != "score")
    elif played.winner is None:
        said = [say("The card is lost.")]
    else:
        said = [
            say("The card is lost: the {seat} player wins.", seat=ordinal(played.winner, seats))
        ]
    said += [say("You finish with {score}.", score=score) for score in scores[:1]]
    said += [
        say("The {seat} player finishes with {score}.", seat=ordinal(seat, seats), score=score)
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
    if best and seats > 1 and task.form != "contest":
        best += " " + say("These are your chances to finish at all; a rival may be quicker.")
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
    return say("Stop with {score}", score=turn.advice.score)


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
            die = replace(die, fate="stuck" if die.face in task.rules.stuck else "kept")
        hand.append(InHand(die, "{}:{}".format(*place), held, stays and liked[place] > 0))
        fixed[place] -= stays
        liked[place] -= stays
    return hand


class Found(NamedTuple):
    draft: Draft
    odds: str
    pays: str


def found_card(card: Mapping[str, Any]) -> Found:
    """One of those that `invent` lists."""
    cells = ("goal", "dice", "rolls", "keep", "players", "chips", "text")
    draft = Draft(**{name: str(card.get(name) or "") for name in cells})
    chips = card.get("chips")
    pays = counted(chips, "chip", "chips") if isinstance(chips, int) else ""
    return Found(draft, t.CHANCE.text(card["p"]), pays)


def has_pips(die: ExampleDie, dice: Dice) -> bool:
    """Pips would make a d20 or a Fudge die look like a common one."""
    own = (term.die for term in dice.terms if term.colour == die.colour and die.face in term.die)
    return isinstance(die.face, int) and all(
        1 <= face <= 6 for faces in own for face in faces if isinstance(face, int)
    )
