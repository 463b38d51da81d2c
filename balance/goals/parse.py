"""Parses the text of a goal, and points at the place of any mistake."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from balance.dice.dice import KEYWORDS, NAME, plain_name, spelt_here
from balance.errors import TaskError
from balance.goals.hints import for_stray, is_colour, typo_of
from balance.goals.meaning import Meaning
from balance.goals.plain_words import GAME_TALK, in_plain_words
from balance.goals.syntax import Goal, Node, Ranking, Span, fault
from balance.goals.table_words import in_table_words
from balance.goals.words import WORDS
from balance.text.language import N_, say
from balance.text.numbers import whole

MAX_LENGTH = 2000
MAX_RANKINGS = 4

_SIGNS = {"=": "==", "≥": ">=", "≤": "<=", "≠": "!="}
# What word processors make of typed text. One character each, so carets stay in place.
_TYPESET = str.maketrans("−–×;", "--*,")
_SLIPS = {
    r"=\s*>": N_('write ">="'),
    r"=\s*<": N_('write "<="'),
    r"<>": N_('write "!="'),
    r"&+": N_('write "and"'),
    r"\|+": N_('write "or"'),
    r"!(?![=!]|$)": N_('write "not"'),
    r"(?<!/)/(?!/)": N_('write "//" to divide and round down'),
    r"\*\*|\^": N_("there are no exponents; multiply instead"),
    r"\d+\.\d+": N_("use whole numbers only"),
    r"\.\.\.+|…": N_("write a range with two dots, like 5..9"),
    r"[\"'“”„‘’]": N_("leave out the quotes"),
}
_OPENERS = ("every", "finally", "relay", "most", "least", "call", "fill", "score", "knockout")
# "¦" stands before the token that the parser did not expect.
_MISPLACED = {
    r"[\w)] ?\bof¦": N_('a colour follows "of", like sum of red'),
    r"\bof \w+¦\($": N_(
        'only a colour follows "of"; write the value first, like highest(2) of red'
    ),
    r"\bunless\b.*¦with$": N_('"with" and its powers go before "unless"'),
    r"^with¦|[\w)] ?\bwith(¦|\b.*¦(,|or|with|then|if|\d+|[<>=!]=?)?$)": N_(
        'powers follow the whole goal, joined by "and": kind >= 4 with wild(1) and flip(1)'
    ),
    r"(^|: ?)fill\b(.*,.*¦then|.*\bthen\b.*¦,)$": N_(
        'join all lines with commas, or all with "then"'
    ),
    r"(^|: ?)(finally|every|relay)(¦| )(fill|knockout)\b": N_(
        '"fill" and "knockout" stand alone; leave out the word before'
    ),
    r"(^|: ?|finally )score¦most$": N_('a score is played for the most anyway; leave out "most"'),
    r"^knockout relay\b.*¦(if|then|,)$": N_("write one condition, like knockout relay sum == 7"),
    r"^knockout(¦|.*¦(if|then|unique|,)$)": N_(
        "write just knockout most sum, or knockout least sum"
    ),
    r"¦versus$": N_('"versus" goes at the start of the goal, once'),
    r"^(vs|against|gegen)¦": N_('start the goal with "versus"'),
    r"(^|: ?|finally |most |least )second¦": N_("write second most sum, or second least sum"),
    r"^unique¦": N_("write most unique sum, or least unique sum"),
    r"^(finally )?(most|least)\b.*\bunless\b[^,]*¦,$": N_('"unless" stands after the last value'),
    r"(^|: ?|finally )score\b.*¦(,|unique)$": N_(
        'a score is one value; tie-breakers and "unique" are for contests'
    ),
    r"(^|: ?|finally )(most|least)\b[^()]*(\(.*\)[^()]*)?\bif\b[^,]*¦,$": N_(
        'the "if" stands after the last value'
    ),
    r"\bif¦(?![,)]|$)": N_("write the value as if(condition, value, other value)"),
    r"(^|: ?)opponent¦|¦opponent$": N_(
        'write "opponent call x in ...", or set keep to "yes, opponent"'
    ),
}
_AFTER_VALUE = ("NUMBER", "NAME", "CLOSE", "RIGHT")
_BEFORE_BODY = ("", "COLON", "FINALLY", "VERSUS")
# Each keyword that may be a face too: its terminal, and those that it follows as a keyword.
_PLACES: dict[str, tuple[str, tuple[str, ...]]] = {
    "of": ("_OF", _AFTER_VALUE),
    "with": ("_WITH", _AFTER_VALUE),
    "fill": ("_FILL", _BEFORE_BODY),
    "score": ("_SCORE", _BEFORE_BODY),
    "knockout": ("_KNOCKOUT", _BEFORE_BODY),
    "several": ("SEVERAL", ("_FILL",)),
    "opponent": ("OPPONENT", ("", "VERSUS")),
    "versus": ("VERSUS", (*_BEFORE_BODY, "EVERY", "RELAY")),
    "second": ("SECOND", (*_BEFORE_BODY, "_KNOCKOUT")),
    "unique": ("UNIQUE", ("MOST", "LEAST")),
}


def _span(first: Token | Node, last: Token | Node) -> Span:
    start = first.span[0] if isinstance(first, Node) else first.start_pos
    end = last.span[1] if isinstance(last, Node) else last.end_pos
    return start or 0, end or 0


class _UndefinedError(Exception):
    """Words that the grammar lets through only to say why they do not go together."""

    def __init__(self, word: Token | Node, cause: str, fix: str) -> None:
        self.span, self.cause, self.fix = _span(word, word), cause, fix


@v_args(inline=True)
class _Build(Transformer[Token, Any]):
    """Builds nodes as written. Every name is a `measure` until `Meaning` has looked it up."""

    def start(self, opening: Any, goal: Goal, powers: Any, unless: Node | None) -> Any:
        versus, call = opening or (None, None)
        if versus and goal.form not in ("plain", "every", "finally"):
            raise _UndefinedError(
                versus,
                say('"versus" takes a plain goal, or one with "then", "every" or "finally"'),
                say("like {example}", example="versus sum > sum of rival"),
            )
        return replace(goal, powers=powers or (), unless=unless, versus=bool(versus)), call

    def opening(self, first: Any, second: Any) -> Any:
        return (first, second) if isinstance(first, Token) else (second, first)

    def call(self, opponent: Token | None, each: Token | None, name: Token, values: Node) -> Any:
        return self.name(name), values, each is not None, opponent is not None

    def powers(self, *joined: Any) -> Any:
        return joined[::2]

    def plain(self, *stages: Node) -> Goal:
        return Goal("", "plain", stages)

    def keyword(self, word: Token, condition: Node) -> Goal:
        return Goal("", word.value, (condition,), all_rolls=word == "finally")

    def ranking(self, way: Token, unique: Token | None, value: Node) -> Any:
        return Ranking(value, way == "least"), unique

    def rankings(self, *all_: Any) -> Any:
        return zip(*all_, strict=True)

    def contest(self, last: Any, second: Any, written: Any, _: Any, only_if: Node | None) -> Goal:
        rankings, uniques = written
        if len(rankings) > MAX_RANKINGS:
            cause = say("a contest compares at most {most} values", most=MAX_RANKINGS)
            raise _UndefinedError(rankings[MAX_RANKINGS].value, cause, say("leave it out"))
        (score, least), *tie_breakers = rankings
        goal = self.score(last, least, score, _, only_if)
        placing, *others = [word for word in (second, *uniques) if word] or [None]
        if placing and (extra := last or next(iter(others), None)):
            cause = say('"{word}" does not go with "{other}"', word=placing, other=extra)
            raise _UndefinedError(extra, cause, say("leave it out"))
        form: Any = placing.value if placing else "contest"
        return replace(goal, form=form, tie_breakers=tuple(tie_breakers))

    def score(self, last: Any, least: Any, score: Node, _: Any, only_if: Node | None) -> Goal:
        stages = (only_if,) if only_if else ()
        return Goal("", "score", stages, score=score, least=bool(least), all_rolls=bool(last))

    def potato(self, _: Token, condition: Node) -> Goal:
        return Goal("", "potato", (condition,))

    def knockout(self, way: Token, score: Node) -> Goal:
        return Goal("", "knockout", (), score=score, least=way == "least")

    def lines(self, several: Token | None, *lines: Node) -> Goal:
        return Goal("", "fill", lines, several=bool(several))

    def lines_in_order(self, several: Token | None, *lines: Node) -> Goal:
        return replace(self.lines(several, *lines), in_order=True)

    def of(self, part: Node, colour: Token) -> Node:
        return Node("of", plain_name(colour), (part,), span=_span(part, colour))

    def logic(self, left: Node, word: Token, right: Node) -> Node:
        return Node("logic", word.value, (left, right), span=_span(left, right))

    def arithmetic(self, left: Node, sign: Token, right: Node) -> Node:
        return Node("arithmetic", sign.value, (left, right), span=_span(left, right))

    def unary(self, word: Token, part: Node) -> Node:
        if word == "+":
            return part
        if word == "-" and part.kind == "number":
            return Node("number", number=-part.number, span=_span(word, part))
        return Node("unary", word.value, (part,), span=_span(word, part))

    def compare(self, *chain: Any) -> Node:
        signs = " ".join(_SIGNS.get(sign, sign) for sign in chain[1::2])
        return Node("compare", signs, chain[::2], span=_span(chain[0], chain[-1]))

    def within(self, value: Node, negated: Token | None, values: Node) -> Node:
        items = values.parts if values.kind == "list" else (values,)
        node = Node("in", "", (value, *items), span=_span(value, values))
        return Node("unary", "not", (node,), span=node.span) if negated else node

    def range(self, low: Node, high: Node) -> Node:
        return Node("range", "", (low, high), span=_span(low, high))

    def number(self, digits: Token) -> Node:
        return Node("number", number=int(digits), span=_span(digits, digits))

    def name(self, word: Token) -> Node:
        return Node("measure", plain_name(word), span=_span(word, word))

    def apply(self, word: Token, _: Token, *rest: Any) -> Node:
        parts = tuple(part for part in rest[:-1] if part)
        return Node("measure", word.value, parts, span=_span(word, rest[-1]))

    def choice(self, word: Token, _: Token, *rest: Any) -> Node:
        return Node("if", "", rest[:-1], span=_span(word, rest[-1]))

    def brackets(self, *all_: Any) -> Node:
        items, span = all_[1:-1], _span(all_[0], all_[-1])
        if len(items) > 1:
            return Node("list", "", items, span=span)
        only: Node = items[0]
        return replace(only, span=span)


class _Keywords:
    """Tells a keyword from a face or the called name that is spelt the same, by its place."""

    always_accept = ()

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        last = called = ""
        for token in stream:
            if token.type == "NAME" and last in ("_CALL", "EACH"):
                called = token
            elif token.type == "NAME":
                terminal, after = _PLACES.get(token, ("", ()))
                if last in after and (token != called or after is _AFTER_VALUE):
                    token.type = terminal
            last = token.type
            yield token


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    keywords: Any = _Keywords()
    return Lark(
        f"{grammar}NAME: /{NAME}/\n",
        parser="lalr",
        lexer="basic",
        postlex=keywords,
        transformer=_Build(),
    )


@lru_cache(maxsize=1024)
def parse_goal(text: str) -> Goal:
    """Reads a goal, or raises a `TaskError` that points at the mistake."""
    text = " ".join(text.split())
    if not text:
        raise TaskError(say("the goal is empty; write one such as sum >= 9"))
    if len(text) > MAX_LENGTH:
        raise TaskError(
            say("the goal is longer than {most} characters; shorten it", most=whole(MAX_LENGTH))
        )
    # "İ" alone has a lower case of two characters.
    plain = text.replace("İ", "I").lower().translate(_TYPESET)
    try:
        return _read(text, plain)
    except TaskError as error:
        raise in_table_words(text, plain) or in_plain_words(text, plain) or error from None


def _read(text: str, plain: str) -> Goal:
    try:
        parsed: Any = _parser().parse(plain)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise _explain(text, plain, error) from None
    except _UndefinedError as error:
        raise fault(text, error.span, error.cause, error.fix) from None
    goal, call = parsed
    return Meaning(text).of_goal(replace(goal, text=text), call)


def _explain(text: str, plain: str, error: UnexpectedCharacters | UnexpectedToken) -> TaskError:
    at = error.pos_in_stream or 0
    if rolled := re.search(r"\b\d+[dw](\d+|%|f\b)", plain):
        fix = spelt_here(plain) or say("put them in dice, and write sum for what they add up to")
        return fault(text, rolled.span(), say("a goal does not name the dice"), fix)
    for pattern, fix in _SLIPS.items():
        for slip in re.finditer(pattern, plain):
            if slip.start() <= at <= slip.end():
                return fault(
                    text, slip.span(), say('cannot use "{text}" in a goal', text=slip[0]), say(fix)
                )
    if isinstance(error, UnexpectedCharacters):
        return fault(
            text,
            (at, at + 1),
            say("cannot use {sign} in a goal", sign=repr(text[at])),
            say("leave it out"),
        )
    token, wanted = error.token, error.accepts
    if token.type == "$END":
        end = (len(text), len(text) + 1)
        return fault(
            text, end, say("the goal ends too soon"), _misplaced(plain, "") or _what_fits(wanted)
        )
    unexpected = say('did not expect "{token}" here', token=token)
    if fix := _misplaced(plain[:at], token) or _coloured_face(plain, at):
        return fault(text, _span(token, token), unexpected, fix)
    fix = _what_fits(wanted)
    if wanted == {"MOST", "LEAST"}:
        return fault(text, _span(token, token), unexpected, fix)
    before = re.search(r"(?:^|: ?|finally )([^\W\d]\w*) $", plain[:at])
    known = (*KEYWORDS, *_PLACES)
    if before and before[1] not in (*known, *WORDS) and (near := typo_of(before[1], known)):
        return fault(text, before.span(1), say('unknown word "{word}"', word=before[1]), near)
    word = WORDS.get(re.split(r"\W", plain[:at].rstrip())[-1])
    if word and word.kind == "measure" and word.arity[0] == 1:
        fix = say("put it in brackets: {word}({token})", word=word.name, token=token)
        if re.fullmatch(GAME_TALK, token):
            fix = for_stray(token)
        elif token.type == "NAME" and word.name in ("highest", "lowest"):
            way = "most" if word.name == "highest" else "least"
            fix = say("for a contest, write {way} {token}", way=way, token=token)
    elif token in _OPENERS:
        fix = say('"{token}" goes at the start of the goal, once', token=token)
    elif token.type == "NAME":
        if word and word.kind == "measure" and is_colour(token):
            fix = say("for the dice of one colour, write {fixed}", fixed=f"{word.name} of {token}")
        elif token not in WORDS and "$END" in wanted:
            fix = for_stray(token)
        if not re.fullmatch(rf"the|{GAME_TALK}", token):
            fix = typo_of(token, set(KEYWORDS) - {token}) or fix
    elif token.type == "NUMBER" and "$END" in wanted:
        fix = say("put a sign such as >= or + between the two")
    elif token == "," and "$END" in wanted:
        fix = say('for separate lines, start the goal with "fill"; for one throw, join with "and"')
    elif token in (")", "]") and "$END" in wanted:
        fix = say("leave it out")
    elif token == "then":
        fix = say('"then" joins plain conditions, before any "unless"')
    return fault(text, _span(token, token), unexpected, fix)


def _misplaced(before: str, token: str) -> str:
    """The fix for a slip that the text before the token, which is "" at the end, gives away."""
    for pattern, fix in _MISPLACED.items():
        if re.search(pattern, f"{before.strip()}¦{token}"):
            return say(fix)
    return ""


def _coloured_face(plain: str, at: int) -> str:
    """The fix for `count(red 6)` or `has(6 red, 5 red)`."""
    for call in re.finditer(r"\b(count|has) ?\(([^()]*)\)", plain):
        if not call.start() < at < call.end():
            continue
        items = [item.split() for item in call[2].split(",")]
        pairs = [sorted(i, key=lambda word: not word[0].isalpha()) for i in items if len(i) == 2]
        if not pairs or max(map(len, items)) > 2:
            return ""
        colour, face = pairs[0]
        if not colour.isalpha() or colour in (*KEYWORDS, *WORDS) or face in KEYWORDS:
            return ""
        if re.fullmatch(GAME_TALK, colour):
            return for_stray(colour)
        ours = [i for i in items if len(i) == 1 or colour in i]
        faces = ", ".join(word for item in ours for word in item if word != colour)
        fixed = f"{call[1]}({faces or face}) of {colour}"
        if face[0].isalpha() and is_colour(colour):  # `has(red skull)`
            return say("put a comma between faces; for one colour, write {fixed}", fixed=fixed)
        if is_colour(colour):
            return say("for the dice of one colour, write {fixed}", fixed=fixed)
        if items == [[face, colour]]:  # `has(2 sword)`
            return say("for so many symbols, write {fixed}", fixed=f"count({colour}) >= {face}")
        return say("put a comma between faces")
    return ""


def _what_fits(wanted: set[str]) -> str:
    if wanted == {"MOST", "LEAST"}:
        return say('a tie-breaker starts with "most" or "least", like most kind, most sum')
    for terminal, fix in (
        ("NUMBER", say("a number or a value such as sum goes here")),
        ("CLOSE", say('close the bracket with ")"')),
        ("RIGHT", say('close the bracket with "]"')),
        ("COLON", say('a ":" goes after the values to call')),
        ("$END", say('join two conditions with "and" or "or"')),
    ):
        if terminal in wanted:
            return fix
    return say('write it like "sum in (7, 11)" or "call x in 1..6: has(x)"')
