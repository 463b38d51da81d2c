"""Looks up a goal's names, and checks that numbers and conditions stand where they belong."""

from dataclasses import replace
from typing import Any

from balance.dice.dice import Dice, Face, symbols_of
from balance.errors import TaskError, did_you_mean
from balance.goals import hints
from balance.goals.arguments import fixed_number, named_faces
from balance.goals.hints import POWERS
from balance.goals.syntax import Call, Goal, Node, Ranking, fault
from balance.goals.table_words import in_table_words
from balance.goals.words import WORDS, Word, names_faces, reads_rival
from balance.text.language import N_, say
from balance.text.numbers import listed

MAX_DEPTH = 100
MAX_CALLS = 200

_THROWS = ("new", "rival")
# The forms that take no call, `if`, `unless`, power or tie-breaker.
_BARE = {"unique": N_('"unique"'), "second": N_('"second"'), "potato": N_("a hot potato")}


class Meaning:
    """Turns the nodes of one goal, as they were written, into what they mean."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._call: Call | None = None

    def of_goal(self, goal: Goal, call: tuple[Node, Node, bool, bool] | None) -> Goal:
        """The goal with its names looked up and its call attached, or a `TaskError`."""
        level = [*goal.roots, *goal.powers, *(call[:2] if call else ())]
        for _ in range(MAX_DEPTH):
            level = [part for node in level for part in node.parts]
            if not level:
                break
        else:
            raise self._fault(
                level[0], say("the goal nests over {most} deep", most=MAX_DEPTH), say("simplify it")
            )
        if call:
            self._call = self._read_call(*call)
            if goal.form == "relay":
                raise self._fault(call[0], say("a relay has no call"), say("leave out the call"))
            if call[3] and goal.versus:
                cause = say('"{word}" does not go with "{other}"', word="versus", other="opponent")
                raise self._fault(call[0], cause, say('leave out "opponent"'))
            if goal.form == "knockout":
                raise self._fault(
                    call[0], say("a knock-out has no call"), say("leave out the call")
                )
        goal = replace(
            goal,
            call=self._call,
            stages=tuple(map(self._condition, goal.stages)),
            score=goal.score and self._number(goal.score),
            tie_breakers=tuple(Ranking(self._number(v), least) for v, least in goal.tie_breakers),
            unless=goal.unless and self._condition(goal.unless),
            powers=self._powers(goal.powers),
        )
        if goal.form in _BARE:
            self._check_bare(goal, call[0] if call else None)
        self._check_form(goal)
        return goal

    def _check_bare(self, goal: Goal, call: Node | None) -> None:
        what = say(_BARE[goal.form])
        for extras, cause in (
            ([call], say("{what} takes no call", what=what)),
            ([r.value for r in goal.tie_breakers], say("{what} takes no tie-breaker", what=what)),
            (goal.stages if goal.score else (), say('{what} takes no "if"', what=what)),
            (goal.powers, say("{what} takes no power", what=what)),
            ([goal.unless], say('{what} takes no "unless"', what=what)),
        ):
            if extras and extras[0]:
                raise self._fault(extras[0], cause, say("leave it out"))

    def _check_form(self, goal: Goal) -> None:
        """Refuses the parts that do not go together, whatever the dice."""
        if goal.form == "knockout" and goal.unless:
            raise self._fault(goal.unless, say('a knock-out has no "unless"'), say("leave it out"))
        if goal.form == "score" and goal.least and (ending := [*goal.stages, goal.unless][0]):
            raise self._fault(
                ending,
                say('"score least" takes no "if" or "unless": no score would count as the best'),
                say("leave it out"),
            )
        lines = {node for line in goal.stages for node in line.walk() if goal.form == "fill"}
        for node in goal.nodes:
            if node.kind == "measure" and WORDS[node.word].needs_rival and not goal.versus:
                raise _without_rival(goal, node, node.word)
            looks_back = node.kind == "history" and node.word != "total"
            if goal.form in ("unique", "second") and looks_back:
                cause = say('each seat throws once, so "{word}" has no value', word=node.word)
            elif goal.form == "knockout" and node.kind in ("history", "seen", "roll"):
                cause = say('a knock-out has no history, so it cannot use "{word}"', word=node.word)
            elif goal.powers and node.kind in ("history", "seen"):
                cause = say('a goal with powers cannot use "{word}"', word=node.word)
            elif node in lines and node.kind in ("history", "seen"):
                cause = say('a line cannot use "{word}"', word=node.word)
            else:
                continue
            raise self._fault(node, cause, say("judge the current throw only"))
        for power in goal.powers:
            sizes = () if power.word == "wild" else goal.calls
            if any(fixed_number(goal, power.parts[0], call) < 0 for call in sizes):
                raise self._fault(
                    power,
                    say('"{word}" cannot take a number below 0', word=power.word),
                    say("like {example}", example=POWERS[power.word]),
                )

    def _powers(self, written: tuple[Node, ...]) -> tuple[Node, ...]:
        powers: dict[str, Node] = {}
        for node in written:
            word = node.word
            if node.kind != "measure" or word not in POWERS:
                raise self._fault(
                    node,
                    say('"{source}" is not a power', source=self._text[slice(*node.span)]),
                    did_you_mean(word, POWERS)
                    or say("like {example}", example=listed(list(POWERS.values()), "or")),
                )
            # Faces are read as by `count`, and a number of dice or pips as by `highest`.
            like = WORDS["count" if word == "wild" else "highest"]
            parts = self._arguments(replace(like, name=word, example=POWERS[word]), node)
            if word in powers and word != "wild":
                raise self._fault(
                    node, say('"{word}" is given twice', word=word), say("give it once")
                )
            earlier = powers[word].parts if word in powers else ()
            powers[word] = replace(node, kind="power", parts=earlier + parts)
        return tuple(powers.values())

    def _fault(self, node: Node, cause: str, fix: str = "") -> TaskError:
        return fault(self._text, node.span, cause, fix)

    def _read_call(self, name: Node, listed: Node, each: bool, opponent: bool) -> Call:
        if name.word in ("even", "odd") or (name.word in WORDS and WORDS[name.word].reserved):
            raise self._fault(
                name, say('"{word}" already has a meaning', word=name.word), say("call x instead")
            )
        values: list[Face] = []
        for item in listed.parts if listed.kind == "list" else (listed,):
            if item.kind == "number":
                values.append(item.number)
            elif item.kind == "range" and all(end.kind == "number" for end in item.parts):
                low, high = (end.number for end in self._range(item).parts)
                values.extend(range(low, min(high, low + MAX_CALLS) + 1))
            elif item.kind == "measure" and not item.parts:
                values.append(item.word)
            else:
                raise self._fault(
                    item,
                    say("only numbers and faces can be called"),
                    say("like {example}", example="(1, 6)"),
                )
        if len(values) > MAX_CALLS:
            raise self._fault(
                listed, say("over {most} values to call", most=MAX_CALLS), say("list fewer")
            )
        return Call(name.word, tuple(dict.fromkeys(values)), each, listed.span, opponent)

    def _condition(self, node: Node) -> Node:
        node = self._read(node)
        if node.is_condition:
            return node
        source = self._text[slice(*node.span)]
        fix = hints.for_number(node, self._text)
        raise self._fault(node, say('"{source}" is a number, not a condition', source=source), fix)

    def _number(self, node: Node) -> Node:
        node = self._read(node)
        if node.is_condition:
            fix = hints.for_condition(node, self._text)
            raise self._fault(node, say("this is a condition, not a number"), fix)
        return node

    def _range(self, node: Node) -> Node:
        low, high = map(self._number, node.parts)
        if low.kind == high.kind == "number" and low.number > high.number:
            raise self._fault(node, say("the range runs backwards"), f"{high.number}..{low.number}")
        return replace(node, parts=(low, high))

    def _read(self, node: Node) -> Node:
        if node.kind == "number":
            return node
        if node.kind == "measure":
            return self._word(node)
        if node.kind == "of":
            return self._of(node)
        if node.kind == "if":
            return self._if(node)
        if node.kind == "arithmetic" or (node.kind, node.word) == ("unary", "-"):
            return replace(node, parts=tuple(map(self._read, node.parts)))  # true counts 1
        if node.kind in ("list", "range"):
            cause = (
                say('a list goes after "in"')
                if node.kind == "list"
                else say('a range goes after "in"')
            )
            raise self._fault(node, cause, say("like {example}", example="sum in (7, 11)"))
        if node.kind == "logic" or node.word == "not":
            return replace(node, parts=tuple(map(self._condition, node.parts)))
        parts = tuple(
            self._range(part)
            if node.kind == "in" and i and part.kind == "range"
            else self._number(part)
            for i, part in enumerate(node.parts)
        )
        return replace(node, parts=parts)

    def _if(self, node: Node) -> Node:
        if len(node.parts) != 3:
            raise self._fault(
                node,
                say('"if" takes a condition and two values'),
                say("like {example}", example="if(kind >= 2, 2 * sum, sum)"),
            )
        condition, *branches = node.parts
        return replace(node, parts=(self._condition(condition), *map(self._read, branches)))

    def _of(self, node: Node) -> Node:
        """Takes `new` and `rival` for throws, until `on_dice` finds a colour of that name."""
        part, colour = self._read(node.parts[0]), node.word
        for inner in part.walk():
            if inner.kind == "measure" and WORDS[inner.word].needs_rival:
                cause = say(
                    '"{word}" compares both whole throws and takes no "of"', word=inner.word
                )
                raise self._fault(inner, cause, say('leave out "of {name}"', name=colour))
        if any(inner.colour or inner.throw for inner in part.walk()):
            raise self._fault(
                node, say('"of" cannot stand inside another "of"'), say("give each value its own")
            )

        def painted(inner: Node) -> Node:
            if inner.kind not in ("measure", "seen"):
                inner = replace(inner, parts=tuple(map(painted, inner.parts)))
            return _reading(inner, colour, colour in _THROWS)

        if not any(inner.kind in ("measure", "seen") for inner in part.walk()):
            source = self._text[slice(*part.span)]
            raise self._fault(
                node,
                say('"{source}" reads no dice, so it takes no "of"', source=source)
                if colour in _THROWS
                else say('"{source}" reads no dice, so it has no colour', source=source),
                say("like {example}", example=f"sum of {colour} >= 9"),
            )
        return replace(painted(part), span=node.span)

    def _is_called(self, node: Node) -> bool:
        return bool(self._call and node.word == self._call.name and not node.parts)

    def _word(self, node: Node) -> Node:
        word = node.word
        if self._call and self._is_called(node):
            if any(isinstance(value, str) for value in self._call.values):
                fix = say("use count({word}) or has({word})", word=word)
                raise self._fault(
                    node, say('"{word}" stands for a named face, not a number', word=word), fix
                )
            return replace(node, kind="called")
        if word not in WORDS:
            start = self._text.lower().find(word, node.span[0])
            raise fault(
                self._text,
                (start, start + len(word)) if start >= 0 else node.span,
                say('unknown value "{word}"', word=word),
                hints.for_unknown(node, self._inside(node)),
            )
        if WORDS[word].kind == "measure" and not names_faces(node):
            self._refuse_colour(node)
        if word in ("max", "min") and len(node.parts) > 1:
            return replace(node, kind="extreme", parts=tuple(map(self._number, node.parts)))
        entry = WORDS[word]
        parts = self._arguments(entry, node)
        return replace(node, kind=entry.kind, parts=parts, yes_or_no=entry.is_condition)

    def _inside(self, node: Node) -> str:
        return ", ".join(self._text[slice(*part.span)] for part in node.parts)

    def _refuse_colour(self, node: Node) -> None:
        """A name where a word wants a number, as in `highest(green)`."""
        for part in node.parts if WORDS[node.word].arguments else ():
            if hints.is_unknown(part) and not self._is_called(part):
                others = [self._text[slice(*p.span)] for p in node.parts if p is not part]
                raise self._fault(
                    part,
                    say('"{word}" needs a fixed number or a called name', word=node.word),
                    hints.for_colour(node.word, others, part.word)
                    if hints.is_colour(part.word)
                    else say("like {example}", example=WORDS[node.word].example),
                )

    def _arguments(self, entry: Word, node: Node) -> tuple[Node, ...]:
        word = entry.name
        fewest, most = entry.arity
        if node.parts and not most:
            alone = say('"{word}" takes no single value in brackets', word=word)
            raise self._fault(
                node,
                alone if word in ("max", "min") else say('"{word}" takes no brackets', word=word),
                hints.for_brackets(node, self._inside(node)),
            )
        if not fewest <= len(node.parts) <= most:
            few = len(node.parts) < fewest
            cause = (
                say('"{word}" has too few values in brackets', word=word)
                if few
                else say('"{word}" has too many values in brackets', word=word)
            )
            raise self._fault(node, cause, hints.for_arity(entry, node))
        return tuple(self._argument(entry, at, part) for at, part in enumerate(node.parts))

    def _argument(self, entry: Word, place: int, node: Node) -> Node:
        word, argument = entry.name, entry.argument(place)
        if argument == "value":
            return self._read(node) if entry.kind == "history" else self._number(node)
        if argument in ("any_face", "each_face") and node.kind == "measure" and not node.parts:
            return replace(node, kind="called" if self._is_called(node) else "face")
        if node.kind == "range" and argument != "any_face":
            fix = say("list the faces one by one, or use count(1..3) for any of them")
            raise self._fault(node, say('"{word}" takes no range', word=word), fix)
        node = self._range(node) if node.kind == "range" else self._number(node)
        if not node.is_fixed:
            fix = say("like {example}", example=entry.example)
            raise self._fault(
                node, say('"{word}" needs a fixed number or a called name', word=word), fix
            )
        return node


def _reading(node: Node, name: Any, is_throw: bool) -> Node:
    """The node within `of name`. History is given the throw only for `_check_throw` to refuse."""
    if node.kind not in ("measure", "seen", "history"):
        return node
    colour = "" if is_throw or node.kind == "history" else name
    return replace(node, colour=colour, throw=name if is_throw else "")


def on_dice(goal: Goal, dice: Dice) -> Goal:
    """The goal as it reads on these dice, where `new` and `rival` may be colours."""

    def read(node: Node) -> Node:
        node = replace(node, parts=tuple(map(read, node.parts)))
        name = node.throw or node.colour
        return _reading(node, name, name not in dice.colours) if name in _THROWS else node

    named = any(node.throw or node.colour in _THROWS for node in goal.nodes)
    return goal.with_roots(read) if named else goal


def _without_rival(goal: Goal, node: Node, word: str) -> TaskError:
    cause = say('"{word}" needs a rival\'s throw', word=word)
    return fault(goal.text, node.span, cause, say('start the goal with "versus"'))


def _check_throw(goal: Goal, node: Node, in_line: bool) -> None:
    """Refuses `of new` and `of rival` where they mean nothing."""
    if node.throw == "rival" and not goal.versus:
        raise _without_rival(goal, node, "of rival")
    if in_line:
        cause = say('a line cannot use "{word}"', word=f"of {node.throw}")
        raise fault(goal.text, node.span, cause, say('leave out "of {name}"', name=node.throw))
    if node.kind != "measure":
        cause = say('"{word}" cannot stand inside "of {name}"', word=node.word, name=node.throw)
        example = f"{node.word}(sum of {node.throw})" if node.parts else f"distinct of {node.throw}"
        raise fault(goal.text, node.span, cause, say("like {example}", example=example))


def check_faces(goal: Goal, dice: Dice) -> None:
    """Refuses a goal that names faces or colours the dice lack, or does sums with named faces."""
    goal = on_dice(goal, dice)
    wild = _check_powers(goal, dice) if goal.powers else frozenset()
    for root in goal.roots:
        for node in root.walk():
            if node.throw:
                _check_throw(goal, node, goal.form == "fill" and root is not goal.unless)
            if node.colour and node.colour not in dice.colours:
                rival = hints.is_opponent(node.colour)
                raise (rival and in_table_words(goal.text, goal.text.lower())) or fault(
                    goal.text,
                    node.span,
                    say('no dice have the colour "{colour}"', colour=node.colour),
                    _colour_fix(node.colour, dice),
                )
            if node.kind == "measure":
                # `unless` sees the dice as they lie, and the rival has no powers.
                as_numbers = frozenset() if root is goal.unless or reads_rival(node) else wild
                _check_measure(goal, dice.of(node.colour), node, as_numbers)


def _colour_fix(colour: str, dice: Dice) -> str:
    if colour in dice.symbols:
        return say("for a named face, write count({word}) or has({word})", word=colour)
    if near := did_you_mean(colour, dice.palette) or hints.typo_of(colour, _THROWS):
        return near
    if dice.colours:
        return say("the dice are {dice}", dice=dice)
    if colour in ("dice", "all", "würfel"):
        return say('leave out "of {name}"', name=colour)
    if not hints.is_colour(colour):
        return say('"of" takes a colour that the dice have, or "new" or "rival"')
    return say('name it in the dice, like 2d6 {colour} + 1d6, or leave out "of"', colour=colour)


def _check_powers(goal: Goal, dice: Dice) -> frozenset[Face]:
    """Returns the faces that are wild whatever is called."""
    if dice.several_symbols:
        cause = say("dice with several symbols on a face take no powers")
        raise fault(goal.text, goal.powers[0].span, cause, say('leave out the "with"'))
    for power in goal.powers:
        if power.word not in ("flip", "nudge"):
            continue
        for die, _ in dice.kinds:
            numbers = {face for face in die if isinstance(face, int)}
            if numbers != set(die) or max(numbers) - min(numbers) >= len(numbers):
                cause = say('"{word}" needs dice numbered without gaps', word=power.word)
                raise fault(goal.text, power.span, cause, say("use change(1) or wild(...)"))
    wild = goal.power("wild")
    if not wild:
        return frozenset()
    _check_names(goal, dice, wild, "count")
    by_call = [[named_faces(goal, dice, part, call) for part in wild.parts] for call in goal.calls]
    for part, faces in zip(wild.parts, zip(*by_call, strict=True), strict=True):
        if not any(faces):
            cause = say('no die has a face "{name}"', name=goal.source(part))
            raise fault(goal.text, part.span, cause, say("the dice are {dice}", dice=dice))
    return frozenset.intersection(*(frozenset().union(*faces) for faces in by_call))


def _check_measure(goal: Goal, dice: Dice, node: Node, wild: frozenset[Face]) -> None:
    if WORDS[node.word].needs_numbers and dice.names:
        # A wild name is read as a number, if its die has one. Numbers sort last.
        names = [name for name in dice.names if name not in wild]
        names += [die[-1] for die, _ in dice.kinds if isinstance(die[-1], str)]
        if names:
            cause = say('"{word}" needs numbers, and these dice have named faces', word=node.word)
            fix = say("use count({face}) or has(...)", face=min(symbols_of(names[0])))
            raise fault(goal.text, node.span, cause, fix)
    _check_names(goal, dice, node, node.word)


def _check_names(goal: Goal, dice: Dice, node: Node, within: str) -> None:
    for part in node.parts:
        if part.kind == "face" and part.word in dice.colours and part.word not in dice.symbols:
            others = [goal.source(other) for other in node.parts if other is not part]
            fix = hints.for_colour(within, others, part.word) if node.kind == "measure" else ""
            cause = say('"{name}" is a colour, not a face', name=part.word)
            raise fault(goal.text, part.span, cause, fix or say("name a face"))
        if part.kind == "face":
            _check_name(goal, dice, part.word, part.span, within)
        if part.kind == "called" and goal.call:
            for value in goal.call.values:
                if isinstance(value, str):
                    _check_name(goal, dice, value, goal.call.span, within)


def _check_name(goal: Goal, dice: Dice, name: str, span: tuple[int, int], within: str) -> None:
    if name in dice.symbols or (name in ("even", "odd") and "any_face" in WORDS[within].arguments):
        return
    if name in ("even", "odd"):
        fix = say("write count({name}) >= 1", name=name)
    else:
        fix = hints.for_face(name, dice)
    raise fault(goal.text, span, say('no die has a face "{name}"', name=name), fix)
