"""A dice task, and the words a designer may type for its fields."""

import re
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal, TypeAlias

import numpy as np

from balance.arrays import Array
from balance.defaults import check_table_size
from balance.dice.dice import MAX_SIDES, Dice, Face, face_order, parse_face, symbols_of
from balance.errors import TaskError, did_you_mean
from balance.goals.arguments import fixed_number, spared
from balance.goals.evaluate import Values, evaluate
from balance.goals.meaning import check_faces, on_dice
from balance.goals.syntax import Form, Goal, Node, fault
from balance.text.language import N_, say
from balance.text.numbers import listed

MAX_ROLLS = 1000

Players: TypeAlias = Literal[1, 2, "all"]
Keep: TypeAlias = Literal["no", "yes", "lock"]

_PLAYERS: dict[Players, tuple[str, ...]] = {
    1: ("1", "solo"),
    2: ("2", "duel", "duell"),
    "all": ("all", "alle", "a", "everyone"),
}
# The dots are green and red; the US edition prints a black one for no keeping.
_KEEP: dict[Keep, tuple[str, ...]] = {
    "yes": ("yes", "y", "ja", "j", "true", "wahr", "1", "green", "grün", "gruen"),
    "no": ("no", "n", "nein", "false", "falsch", "0", "red", "rot", "black", "schwarz"),
    "lock": ("lock", "locked"),
}
_WHOLE = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")
_UNLIMITED = ("unlimited", "u", "∞", "inf", "infinite", "unbegrenzt", "unendlich", "beliebig")
_COMMA = re.compile(r"[,;](?![^(]*\))")
_FORMS = {
    "contest": N_("a contest"),
    "score": N_("a score"),
    "knockout": N_("a knock-out"),
    "relay": N_("a relay"),
    "fill": N_("a card with lines"),
    "unique": N_("a placing"),
    "second": N_("a placing"),
    "potato": N_("a hot potato"),
}
_ONE_THROW = ("knockout", "unique", "second")
_TABLE_ONLY = (*_ONE_THROW, "potato")
_NO_CHOICE = (*_TABLE_ONLY, "relay")
_ON_DICE = ("measure", "seen", "history", "called")


def _rule(off: Any, written: str, *goes_with: Keep) -> Any:
    """Declares a keeping rule: its value when not in force, its spelling and its ways of keeping.

    In the spelling, " {}" stands for a number and "({})" for a list of faces.
    """
    return field(default=off, metadata={"rule": (written, goes_with)})


@dataclass(frozen=True)
class Rules:
    """The keeping rules after `no`, `yes` or `lock`. False when there are none.

    A field is all it takes to read, check and write a rule. `attempt/referee.py` applies it.
    """

    at_least: int = _rule(0, "at least {}", "lock")
    reroll: int | None = _rule(None, "reroll {}", "yes", "lock")
    reroll_in_all: int | None = _rule(None, "reroll {} in all", "yes", "lock")
    stuck: tuple[Face, ...] = _rule((), "stuck({})", "no", "yes", "lock")
    drop: tuple[Face, ...] = _rule((), "drop({})", "no", "yes", "lock")
    only: tuple[Face, ...] = _rule((), "only({})", "yes", "lock")
    lose: int = _rule(0, "lose {}", "no", "yes", "lock")
    opponent: bool = _rule(False, "opponent", "yes")

    @property
    def face_lists(self) -> list[tuple[Face, ...]]:
        """The faces of each rule that takes faces, whether it is in force or not."""
        return [value for value in vars(self).values() if isinstance(value, tuple)]

    def on(self, dice: Dice) -> "Rules":
        """The rules with each symbol replaced by the faces of these dice that show it."""
        faces: dict[str, Any] = {
            name: tuple(dict.fromkeys(chain(*map(dice.showing, value))))
            for name, value in vars(self).items()
            if isinstance(value, tuple)
        }
        return replace(self, **faces)

    @property
    def remove_dice(self) -> bool:
        """Whether they can take dice out of the attempt."""
        return bool(self.drop or self.lose)

    @property
    def must_end(self) -> bool:
        """Whether they end an attempt in which every throw is a miss, however many rolls it has."""
        return bool(self.at_least or self.lose or self.reroll_in_all)

    @property
    def written(self) -> dict[str, str]:
        """The rules in force, by field."""
        return {
            name: _RULES[name][0].format(
                ", ".join(map(str, value)) if isinstance(value, tuple) else value
            )
            for name, value in vars(self).items()
            if value
        }

    def after(self, keep: str) -> str:
        """The whole `keep` field, with these rules after a way of keeping."""
        return ", ".join((keep, *self.written.values()))

    def __bool__(self) -> bool:
        return any(vars(self).values())


NO_RULES = Rules()
_RULES: dict[str, tuple[str, tuple[Keep, ...]]] = {
    f.name: f.metadata["rule"] for f in fields(Rules)
}


@dataclass(frozen=True)
class Task:
    """A goal with its dice, rolls and keeping. Making one refuses fields that do not fit."""

    goal: Goal
    dice: Dice
    rolls: int | None = 1  # None is unlimited
    keep: Keep = "no"
    rules: Rules = NO_RULES

    def __post_init__(self) -> None:
        # Only the dice tell whether `of new` and `of rival` name a colour.
        object.__setattr__(self, "goal", on_dice(self.goal, self.dice))
        check_faces(self.goal, self.dice)
        if self.dice.explodes:
            self._check_exploding()
        if self.goal.powers and self.dice.several_symbols:
            raise TaskError(
                say('dice with several symbols on a face take no powers; leave out the "with"')
            )
        if self.rules:
            self._check_rules()
        if self.has_opponent:
            self._check_opponent()
        self._check_rolls()
        if self.form == "score" and self.goal.least and self.goal.score:
            throws = np.arange(self.rolls or MAX_ROLLS) + 1
            only_last = self.goal.all_rolls and not self.rules  # rules may end a `finally` early
            self._check_decided(self.goal.score, throws[-1:] if only_last else throws)

    @property
    def form(self) -> Form:
        """The goal's form."""
        return self.goal.form

    @property
    def keep_text(self) -> str:
        """The whole `keep` field, such as "yes, stuck(skull)"."""
        return self.rules.after(self.keep)

    @cached_property
    def rules_by_face(self) -> Rules:
        """The rules, naming whole faces where `rules` names symbols."""
        return self.rules.on(self.dice)

    @property
    def reads_new(self) -> bool:
        """Whether the goal reads the new dice, and they can be fewer than all."""
        may_hold = self.keep != "no" or self.rules.stuck
        return bool(self.goal.reads_new and may_hold and self.form not in _NO_CHOICE)

    @property
    def has_opponent(self) -> bool:
        """Whether an opponent keeps or calls."""
        return self.rules.opponent or bool(self.goal.call and self.goal.call.opponent)

    @property
    def always_scores(self) -> bool:
        """Whether it is plain from the goal that every attempt ends with a score."""
        goal = self.goal
        if not goal.score or (self.form == "score" and goal.least):
            return bool(goal.score)
        looks_back = any(node.word in ("prev", "first") for node in goal.nodes)
        few_new = self.reads_new and any(n.word == "die" and n.throw == "new" for n in goal.nodes)
        return not (goal.stages or goal.unless or looks_back or few_new or self.rules.remove_dice)

    def has_extra_roll(self, take_back: bool) -> bool:
        """Whether an extra roll can ever be bought, at the end or to take a throw back."""
        if self.has_opponent or self.form in _NO_CHOICE:
            return False
        if not self.goal.ends_when_met:
            return take_back
        return self.rolls is not None or (take_back and bool(self.goal.unless))

    def check_seats(self, seats: int) -> None:
        """Refuses the forms that are not defined for so many players."""
        if seats > 1 and self.form == "score":
            cause = say(
                'a score is for one player; set players to 1, or write "most" for a contest'
            )
        elif seats != 2 and self.goal.versus:
            cause = say('"versus" is for a duel; set players to 2')
        elif seats > 1 and self.has_opponent:
            cause = say('"opponent" is for solo cards; set players to 1')
        elif seats == 1 and self.form in _TABLE_ONLY:
            cause = say("{what} needs several players; set players to 2 or all", what=self._what)
        else:
            return
        raise TaskError(say("{cause} (in try and advise, that is --for)", cause=cause), "players")

    @property
    def _what(self) -> str:
        if self.goal.versus:
            return '"versus"'
        return say(_FORMS[self.form]) if self.form in _FORMS else f'"{self.form}"'

    def _check_rolls(self) -> None:
        if self.form == "knockout" and self.rolls != 1:
            raise TaskError(say("a knock-out has one throw a round; set rolls to 1"), "rolls")
        if self.form in _ONE_THROW and self.rolls != 1:
            raise TaskError(say("a placing has one throw a seat; set rolls to 1"), "rolls")
        if self.form == "potato" and self.rolls is not None:
            raise TaskError(
                say("a hot potato goes round until one seat is left; set rolls to unlimited"),
                "rolls",
            )
        if self.form == "potato" and self.keep != "no":
            raise TaskError(say("a hot potato takes no keeping; set keep to no"), "keep")
        needs_last = self.form in ("every", "finally", "contest")
        if self.rolls is None and needs_last and not self.rules.must_end:
            what = f'"{self.form}"' if self.goal.versus else self._what
            raise TaskError(
                say("{what} needs a last roll; set rolls to a number", what=what), "rolls"
            )

    def _check_exploding(self) -> None:
        if self.keep != "no" or self.rules:
            raise TaskError(
                say("exploding dice take no keeping and no rules; set keep to no"), "keep"
            )
        if self.goal.powers:
            raise TaskError(say('exploding dice take no powers; leave out the "!" or the "with"'))
        if self.form in ("fill", "score", "contest", *_TABLE_ONLY) or self.goal.versus:
            raise TaskError(
                say('{what} cannot have exploding dice; leave out the "!"', what=self._what), "dice"
            )

    def _check_rules(self) -> None:
        if self.form in _NO_CHOICE:
            raise TaskError(
                say("{what} takes no keeping rule; set keep to no", what=self._what), "keep"
            )
        _check_goes_with(self.keep, self.rules)
        if self.rules.only and self.has_opponent:
            raise TaskError(
                say('"only" does not go with "opponent"; leave out one of them'), "keep"
            )
        for face in chain(*self.rules.face_lists):
            if symbols_of(face).total() > 1:
                raise TaskError(
                    say(
                        "a rule applies to every die that shows a symbol; name single symbols, "
                        'not "{face}"',
                        face=face,
                    ),
                    "keep",
                )
            if not self.dice.showing(face):
                fix = did_you_mean(str(face), self.dice.symbols)
                fix = fix or say("the dice are {dice}", dice=self.dice)
                raise TaskError(say('no die has a face "{name}"', name=face) + f"; {fix}", "keep")
        for face in self.rules_by_face.stuck:
            if face in self.rules_by_face.drop:
                raise TaskError(
                    say("a die showing {face} cannot both stick and drop; choose one", face=face),
                    "keep",
                )

    def _check_opponent(self) -> None:
        field = "keep" if self.rules.opponent else "goal"
        if self.goal.versus:
            raise TaskError(
                say(
                    'on a "versus" card the opponent only throws, and makes no choice for you; '
                    'leave out "opponent"'
                ),
                field,
            )
        if self.form in ("fill", "score", "contest"):
            raise TaskError(
                say('{what} cannot have an opponent; leave out "opponent"', what=self._what), field
            )
        if self.rolls is None:
            raise TaskError(
                say("{what} needs a last roll; set rolls to a number", what='"opponent"'), "rolls"
            )

    def _check_decided(self, node: Node, throws: Array) -> None:
        """Refuses a value that can be undecided on one of these throws, counted from 1."""
        if not len(throws) or (node.kind == "history" and node.word == "total"):
            return
        if node.kind == "if" and not any(n.kind in _ON_DICE for n in node.parts[0].walk()):
            holds = evaluate(node.parts[0], lambda n: Values(throws) if n.kind == "roll" else None)
            for branch, taken in zip(node.parts[1:], (holds.true, holds.false), strict=True):
                self._check_decided(branch, throws[np.broadcast_to(taken, throws.shape)])
            return
        fix = ""
        if node.kind == "history":
            fix = say('it needs "finally", more rolls and no keeping rule') if 1 in throws else ""
            throws = throws - 1 if node.word == "prev" else np.array([1])
        elif node.kind == "measure" and node.word in ("min", "max", "die"):
            calls = [call for call in self.goal.calls if node not in spared(self.goal, call)]
            sizes = [fixed_number(self.goal, k, call) for k in node.parts for call in calls]
            if (
                calls
                and self._fewest_dice(node, throws.max()) < max(sizes, default=1) <= self.dice.count
            ):
                fix = say("too few dice may be left; use lowest(k) or highest(k)")
        if fix:
            cause = say('"score least" needs a value that is never undecided')
            raise fault(self.goal.text, node.span, cause, fix)
        for part in node.parts:
            self._check_decided(part, throws)

    def _fewest_dice(self, measure: Node, throw: int) -> int:
        """That the measure sees, up to this throw."""
        dice, later = self.dice.of(measure.colour), throw - 1
        if later and measure.throw == "new" and self.reads_new:
            return 1
        drop = self.rules_by_face.drop
        staying = sum(n for die, n in dice.kinds if not later or set(die).isdisjoint(drop))
        # A roll throws at least one die.
        return max(staying - later * self.rules.lose, dice.count == self.dice.count)


def _check_goes_with(keep: Keep, rules: Rules) -> None:
    for name, rule in rules.written.items():
        if keep not in (keeps := _RULES[name][1]):
            raise TaskError(
                say(
                    '"{rule}" goes with {keeps}; write "{fixed}"',
                    rule=rule,
                    keeps=listed(keeps, "or"),
                    fixed=f"{keeps[0]}, {rule}",
                ),
                "keep",
            )


def _word(typed: object) -> str:
    """The text in lower case; a spreadsheet's `3.0` or `3,0` is `3`."""
    word = str(typed).strip().lower()
    whole = _WHOLE.fullmatch(word)
    return whole[1] if whole else word


def parse_players(typed: object) -> Players:
    """Reads a card's `players` field."""
    for players, words in _PLAYERS.items():
        if _word(typed) in words:
            return players
    raise TaskError(
        say('"{typed}" is not who plays; write 1, 2 (a duel) or all', typed=typed), "players"
    )


def is_keep(typed: object) -> bool:
    """Whether the text is one of the words for a way of keeping."""
    return any(_word(typed) in words for words in _KEEP.values())


def parse_keep(typed: object) -> Keep:
    """Reads a way of keeping, without rules."""
    for keep, words in _KEEP.items():
        if _word(typed) in words:
            return keep
    near = did_you_mean(_word(typed), (word for words in _KEEP.values() for word in words))
    fix = say("write no, yes or lock") + (f" ({near})" if near else "")
    raise TaskError(say('"{typed}" is not a way of keeping; {fix}', typed=typed, fix=fix), "keep")


def parse_keeping(typed: object) -> tuple[Keep, Rules]:
    """Reads a whole `keep` field, such as "yes, stuck(skull)"."""
    first, *rest = _COMMA.split(" ".join(_word(typed).split()))
    if not rest and not _read_rule(first):
        return parse_keep(typed), NO_RULES
    if found := _read_rule(first.strip()):
        keeps = _RULES[found[0]][1]
        raise TaskError(
            say(
                'a rule comes after {keeps}; write "{fixed}"',
                keeps=listed(keeps, "or"),
                fixed=f"{'yes' if 'yes' in keeps else keeps[0]}, {str(typed).strip()}",
            ),
            "keep",
        )
    keep, given = parse_keep(first), dict[str, Any]()
    for rule in map(str.strip, rest):
        if not (found := _read_rule(rule)):
            examples = [written.format(1) for written, _ in _RULES.values()]
            fix = did_you_mean(rule, examples)
            fix = fix or say("like {example}", example=listed(examples, "or"))
            raise TaskError(
                say('"{rule}" is not a keeping rule; {fix}', rule=rule, fix=fix), "keep"
            )
        name, value = found
        if isinstance(value, tuple):
            value = tuple(sorted({*given.pop(name, ()), *value}, key=face_order))
        if name in given:
            raise TaskError(say('"{rule}" repeats a rule; give it once', rule=rule), "keep")
        if not value:
            raise TaskError(say('"{rule}" names no dice; use at least 1', rule=rule), "keep")
        given[name] = value
    return keep, Rules(**given)


def _read_rule(text: str) -> tuple[str, int | tuple[Face, ...]] | None:
    """The field of `Rules` that it sets, and the value."""
    for name, (written, _) in _RULES.items():
        pattern = written.replace("({})", r" ?\(([^()]*)\)").replace(" {}", " ?([0-9]{1,9})")
        if found := re.fullmatch(pattern, text):
            if "({})" in written:
                return name, tuple(f for item in re.split("[,;]", found[1]) for f in _faces(item))
            return name, int(found[1]) if found.groups() else True
    return None


def _faces(text: str) -> list[Face]:
    """One face, or a range of them."""
    if ends := re.fullmatch(r" ?(-?[0-9]{1,9}) ?\.\. ?(-?[0-9]{1,9}) ?", text):
        low, high = sorted(map(int, ends.groups()))
        return list(range(low, high + 1)[: MAX_SIDES + 1])
    try:
        return [parse_face(text.replace("−", "-"))]
    except TaskError as error:
        raise TaskError(str(error), "keep") from None


def parse_rolls(typed: object) -> int | None:
    """Reads a card's `rolls` field. None is unlimited."""
    word = _word(typed)
    if typed is None or word in _UNLIMITED:
        return None
    if _WHOLE.fullmatch(word) and 1 <= int(word) <= MAX_ROLLS:
        return int(word)
    raise TaskError(
        say(
            '"{typed}" is not a number of rolls; write 1 to {most}, or unlimited',
            typed=typed,
            most=MAX_ROLLS,
        ),
        "rolls",
    )


def seats_for(players: Players, table_size: int) -> int:
    """How many players roll. A duel has two whatever the table size."""
    check_table_size(table_size)
    return table_size if players == "all" else players
