"""The formula for what a designer wrote in a player's words, in English or German.

Only a goal that failed to load is searched, and no phrase here is part of a goal that loads.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from balance.dice.dice import KEYWORDS, NAME
from balance.errors import TaskError
from balance.goals.syntax import Span, fault
from balance.goals.words import WORDS
from balance.text.language import say


def _numbered(*lists: str) -> dict[str, int]:
    return {word: n for words in lists for n, word in enumerate(words.split(), 1)}


_NUMBERS = _numbered("one two three four five six", "eins zwei drei vier fünf sechs", "ein", "eine")
_PLURALS = _numbered(
    "ones twos threes fours fives sixes",
    "einsen zweien dreien vieren fünfen sechsen",
    "einser zweier dreier vierer fünfer sechser",
    "aces deuces",
)
_SIGNS = {
    "(?:no|not) more than|at most|up to|höchstens|or (?:less|fewer|lower)|oder weniger": "<=",
    "(?:no|not) (?:less|fewer) than|at least|mindestens|or (?:more|higher)|oder mehr": ">=",
    "(?:more|greater|higher|bigger) than|over|above|(?:mehr|größer) als|über": ">",
    "(?:less|fewer|lower|smaller) than|under|below|(?:weniger|kleiner) als|unter": "<",
    "exactly|equals?(?: to)?|genau|gleich": "==",
}
_LONGEST_RUN = 6  # throws
_JOINING = {"but": "and", "aber": "and", "und": "and", "oder": "or", "dann": "then"}

SIGN = "|".join(_SIGNS)
_N = rf"(?:\d{{1,3}}|{'|'.join(_NUMBERS)})(?=\b|er[ -]?pasch)"
_MANY = rf"(?:\d{{1,3}}(?:['’]?s|er|en)|{'|'.join(_PLURALS)})\b"
ARTICLE = r"(?:an?|any|eine[nr]?|ein) "
_FACE = rf"(?:{_MANY}|{_N})"
_OR = r"(?:,? (?:or|nor|and|oder|noch|und) |, ?| ?/ ?)"
_HOW_MANY = rf"(?:(?P<sign>{SIGN}) )?(?P<n>{_N})(?: (?P<after>(?=or |oder )(?:{SIGN})))?"
ALIKE = r"(?:[ -](?:of[ -]a[ -]kind|alike|of the same|gleiche)|er[ -]?pasch)"
JOKER = r"(?:wild(?: ?cards?)?|wilds|jokers?)\b(?! ?\()"
RIVAL = r"opponents?|rivals?|other player|gegners?|gegnerin"
# Words about the game, which are taken for no face.
GAME_TALK = (
    rf"{RIVAL}|wins?|winner|loses?|loser|unique|better|best|worse|worst|higher|lower|ties?|hand"
    r"|flush|players?|others?|first|second|third|gewinnt|verliert|sieger|besser|beste[nrs]?"
    r"|schlechter|höher|niedriger|einzigartig|gleichstand|spieler|anderen?"
)
_ARE_WILD = rf" (?:(?:is|are|counts? as|as|ist|sind|zählen als|zählt als|als|=) )?(?:an? )?{JOKER}"
_FACES = rf"{_FACE}(?:{_OR}(?:{ARTICLE})?{_FACE}){{0,9}}"
# A list of faces stops before those that are said to be wild.
_TAME = rf"{_FACE}(?:{_OR}(?!{_FACES}{_ARE_WILD})(?:{ARTICLE})?{_FACE}){{0,9}}"
_END = (
    r"(?= ?(?:$|[,).]|\()| (?:and|or|but|unless|then|with|without|no|und|oder|aber|dann|ohne|mit)\b"
    rf"| {_FACES}{_ARE_WILD})"
)
_NO = r"(?:no|not|without|neither|never|except|zero|0|außer|kein(?:e[nr]?)?|nicht|ohne|weder)"
_ALL_DICE = r"(?:all dice|each die|every die)(?: is| are)?"
_LINK = r"(?:[,.-] ?)?(?:\b(?:but|aber) )?"
_VALUE = rf"(?:\b(?:{'|'.join(WORDS)})|\)|\bof \w+) $"
OPENING = r"\b(?:and|or|not|unless|then|if|every|finally|relay|versus|fill|several) "
_CLAUSE_START = rf"(?:^|[(:,] ?|{OPENING})$"

# What players call a throw, and its formula. {n} is a number, {sign} compares with it.
_THROWS = {
    r"full[ -]?house|volles haus": "groups(3, 2)",
    rf"(?:(?:three|drei|3){ALIKE}|triple|drilling) (?:and|plus|with|und) (?:{ARTICLE})?pa[ia]r"
    rf"|pa[ia]r (?:and|plus|und) (?:{ARTICLE})?(?:(?:three|drei|3){ALIKE}|triple|drilling)": (
        "groups(3, 2)"
    ),
    r"(?:two|zwei|2) (?:different|verschiedene) (?:pairs|paare)": "groups(2, 2)",
    r"(?:three|drei|3) (?:different|verschiedene) (?:pairs|paare)": "groups(2, 2, 2)",
    r"(?:two|zwei|2) (?:triples|triplets|drillinge)": "groups(3, 3)",
    r"(?:large|big|long) straight|gro(?:ß|ss)e stra(?:ß|ss)e": "straight >= 5",
    r"(?:small|little|short) straight|kleine stra(?:ß|ss)e": "straight >= 4",
    rf"{_HOW_MANY} (?:in a row|in folge)": "straight {sign} {n}",
    rf"(?:run|straight) of {_HOW_MANY}": "straight {sign} {n}",
    r"street|stra(?:ß|ss)e|(?<=\ba )straight": "straight >= 5",
    rf"{_HOW_MANY}{ALIKE}": "kind {sign} {n}",
    rf"{_HOW_MANY} (?:pairs?|paare?)": "pairs {sign} {n}",
    rf"{_HOW_MANY} (?:different|verschiedene)(?: faces| numbers| zahlen)?": "distinct {sign} {n}",
    rf"(?!\d+ \d+\b){_HOW_MANY} (?:dic?e (?:shows?|is|are) (?:{ARTICLE})?)?"
    rf"(?P<faces>{_FACE}(?: (?:or|oder) {_MANY})*){_END}": "count({faces}) {sign} {n}",
    rf"(?P<faces>\d(?: \d){{2,}}){_END}": "has({faces})",
    rf"{_HOW_MANY} (?P<faces>even|odd)(?: dice| numbers)?": "count({faces}) {sign} {n}",
    rf"(?:pair of|double|paar|pasch) (?P<faces>{_FACE}){_END}": "count({faces}) >= 2",
    rf"triple (?P<faces>{_FACE}){_END}": "count({faces}) >= 3",
    rf"(?:all|only|nur|alles) (?P<faces>{_MANY}){_END}": "min == max == {faces}",
    r"(?:all|only) (?:dice )?(?:are )?even|(?:alle|nur) gerade": "count(odd) == 0",
    r"(?:all|only) (?:dice )?(?:are )?odd|(?:alle|nur) ungerade": "count(even) == 0",
    r"sum (?:is |=+ )?even|even sum|gerade summe": "sum % 2 == 0",
    r"sum (?:is |=+ )?odd|odd sum|ungerade summe": "sum % 2 == 1",
    rf"{_ALL_DICE}(?= ?[>≥]| at least| over| above)": "min",
    rf"{_ALL_DICE}(?= ?[<≤]| at most| under| below)": "max",
    r"no die(?: is)?(?= ?[<≤]| under| below)": "not min",
    r"no die(?: is)?(?= ?[>≥]| over| above)": "not max",
    r"highest (?:die|number)|höchster würfel": "max",
    r"lowest (?:die|number)|niedrigster würfel": "min",
    r"kniffel|yahtzee|yatzy|fünfling": "kind >= 5",
    r"quads?|vierling": "kind >= 4",
    r"triples?|triplets?|drilling": "kind >= 3",
    r"pasch|pair|paar|doubles?|zwilling": "kind >= 2",
    r"snake eyes": "count(1) >= 2",
    r"all (?:the same|alike|equal)|alle gleich": "distinct == 1",
    r"all different|alle verschieden": "kind == 1",
}


class _Slip(NamedTuple):
    span: Span
    fix: str


def face_named(word: str) -> int | None:
    """The number that a word such as "six", "sixes" or "6s" stands for."""
    digits = re.match(r"\d+", word)
    return int(digits[0]) if digits else (_NUMBERS | _PLURALS).get(word)


def in_plain_words(text: str, plain: str) -> TaskError | None:
    """The error for the first phrase in a player's words. `plain` is the text as it is parsed."""
    bare = _masked(plain)
    slips = [slip for find in _FINDERS for slip in find(bare, text)]
    if not slips:
        return None
    span, fix = min(slips, key=lambda slip: (slip.span[0], -slip.span[1]))
    cause = say('a goal is a formula, and "{words}" is not one', words=text[slice(*span)])
    return fault(text, span, cause, fix)


def _masked(plain: str) -> str:
    """With # for what starts no phrase: faces in brackets, the call, and compared numbers."""
    hidden = [r"(?<=count\()[^()]*|(?<=has\()[^()]*|(?<=wild\()[^()]*"]
    hidden += [r"(?<=\bcall )[^:]*(?=:)", r"(?:(?<=[-<>=≤≥≠+*/%.])|(?<=[-<>=≤≥≠+*/%.] ))\d+\b"]
    if called := re.search(r"\bcall (?:each )?(\w+)", plain):
        hidden.append(rf"\b{called[1]}\b")
    return re.sub("|".join(hidden), lambda found: "#" * len(found[0]), plain)


def _found(pattern: str, bare: str) -> Iterator[re.Match[str]]:
    """A word after "of" is a colour."""
    return re.finditer(rf"(?<!\bof )(?:(?<!\w)|(?=[,(.-]))(?:{pattern})(?:(?!\w)|(?<!\w))", bare)


def _write(span: Span, formula: str) -> _Slip:
    return _Slip(span, say("write {formula}", formula=formula))


def _faces(words: str) -> list[str]:
    """The faces in a list of them, without its articles."""
    words = re.sub(rf"\b{ARTICLE}", "", words)
    return [str(face_named(face)) for face in re.findall(rf"\b{_FACE}", words)] or [words]


def sign_named(words: str | None) -> str:
    """The sign that words such as "at least" stand for, or ""."""
    return next((sign for way, sign in _SIGNS.items() if re.fullmatch(way, words or "")), "")


def _may_be_symbol(word: str) -> bool:
    meant = (*_THROWS, _FACE, SIGN, JOKER, GAME_TALK, "even|odd|dice|die|würfel|more|less|fewer")
    return word not in (*WORDS, *KEYWORDS) and not any(re.fullmatch(way, word) for way in meant)


def _joined(before: str, condition: str, found: re.Match[str], text: str) -> _Slip:
    """The slip for a condition, with the word that ties it to what stands before it."""
    start, end = found.span()
    if found[0].startswith(",") and re.search(r"\bfill\b", before):
        return _write((start + len(found[0]) - len(found[0].lstrip(", ")), end), condition)
    if re.search(_CLAUSE_START, before):
        return _write((start, end), condition)
    if re.search(r"\b(?:most|least|score)\b(?!.*\b(?:if|unless)\b(?!\())", before):
        return _write((start, end), f"if {condition}")
    clause = re.split(r":|\b(?:unless|then|if|every|finally|relay|versus)\b", before)[-1].lstrip()
    if " or " in re.sub(r"\(.*\)", "", clause) and clause.count("(") == clause.count(")"):
        start -= len(clause)  # "and" alone would bind to the last choice only
        return _write((start, end), f"({text[start : found.start()].strip()}) and {condition}")
    return _write((start, end), f"and {condition}")


def _throws(bare: str, text: str) -> Iterator[_Slip]:
    lead = rf"(?P<link>{_LINK}(?:with |mit )?)(?:(?:get|has|have|roll|throw|würfle) )?"
    one_face = {rf"{ARTICLE}(?P<faces>{_N}){_END}": "has({faces})"}
    for pattern, formula in (one_face | _THROWS).items():
        for found in _found(rf"{lead}(?:{ARTICLE})??(?:{pattern})", bare):
            parts, before = found.groupdict(""), bare[: found.start()]
            sign = sign_named(parts.get("after")) or sign_named(parts.get("sign")) or ">="
            faces = ", ".join(_faces(parts.get("faces", "")))
            condition = formula.format(n=face_named(parts.get("n", "")), sign=sign, faces=faces)
            if re.search(r"\b(?:most|least|score) $", before) and formula == "kind >= 2":
                yield _write(found.span(), "pairs")
            elif parts["link"]:
                yield _joined(before, condition, found, text)
            else:
                yield _write(found.span(), condition)
    for found in _found(rf"(?:{ARTICLE}|{_HOW_MANY} )(?P<name>{NAME}){_END}", bare):
        if _may_be_symbol(found["name"]) and re.search(_CLAUSE_START, bare[: found.start()]):
            sign = sign_named(found["after"]) or sign_named(found["sign"]) or ">="
            number = face_named(found["n"] or "1")
            yield _write(found.span(), f"count({found['name']}) {sign} {number}")


def _denials(bare: str, text: str) -> Iterator[_Slip]:
    """No six, without 1s or 2s, no skulls."""
    start = rf"{_LINK}(?:(?:with|mit|has|have) )?{_NO} (?:{ARTICLE})?"
    for found in _found(rf"{start}(?P<faces>{_TAME}|even|odd)(?: dice| numbers)?{_END}", bare):
        faces, before = _faces(found["faces"]), bare[: found.start()]
        single = not faces[1:] and faces[0].isdigit()
        condition = f"not has({faces[0]})" if single else f"count({', '.join(faces)}) == 0"
        span, fix = _joined(before, condition, found, text)
        if before.endswith("sum ") and all(map(str.isdigit, faces)):
            less = _less(faces)
            fix = say("{fix}; to leave these dice out of the sum, write {less}", fix=fix, less=less)
        elif found["faces"].isdigit() and (int(faces[0]) > 6 or "sum" in before):
            total = _joined(before, f"sum != {faces[0]}", found, text).fix
            fix = say("for a face, {fix}; for the sum, {total}", fix=fix, total=total)
        yield _Slip(span, fix)
    for found in _found(rf"(?<=sum )(?:without|ohne) (?P<faces>{_FACES})(?= ?[<>=≤≥])", bare):
        yield _write(found.span(), _less(_faces(found["faces"])))
    for found in _found(rf"{start}(?P<name>{NAME}){_END}", bare):
        if _may_be_symbol(found["name"]):
            yield _joined(bare[: found.start()], f"not has({found['name']})", found, text)
    for found in _found(rf"{_LINK}(?:(?:with|mit) )?(?!not\b|0){_NO}(?= )", bare):
        yield _joined(bare[: found.start()], "not", found, text)
    for found in _found(rf"not has\((#+)\) (?:or|nor) (?P<faces>{_TAME}){_END}", bare):
        faces = [text[slice(*found.span(1))], *_faces(found["faces"])]
        yield _write(found.span(), f"count({', '.join(faces)}) == 0")


def _less(faces: list[str]) -> str:
    return " ".join(f"- {face} * count({face})" for face in faces)


def _wilds(bare: str, text: str) -> Iterator[_Slip]:
    """Ones are wild, wild 1s, with jokers."""
    link = r"(?P<open>\()?(?:[,.-] ?)?(?:(?:and|but|where|und) )?(?:with |mit )?(?:the |die )?"
    no_face = rf"(?:{'|'.join((*WORDS, *KEYWORDS))}|mit|und|als)\b|{ARTICLE}"
    for pattern in (
        rf"(?:{ARTICLE})?(?P<faces>{_FACES}){_ARE_WILD}",
        rf"{JOKER}(?: (?:is|are|ist|sind|=)|:)? (?P<faces>{_FACES}){_END}",
        r"jokers? ?\((?P<faces>[^()]+)\)",
        *[r"wild\((?P<faces>#+)\)"] * (not re.search(r"\bwith\b", bare)),
        rf"(?!{no_face})(?P<faces>{NAME}){_ARE_WILD}",
        rf"(?:{ARTICLE})?(?P<faces>joker)[ns]?{_END}",
    ):
        for found in _found(rf"{link}{pattern}(?(open)\))", bare):
            faces = ", ".join(_faces(text[slice(*found.span("faces"))].lower()))
            before, after = text[: found.start()].strip(), text[found.end() :].strip(" .")
            word = "and" if re.search(r"\bwith\b", bare[: found.start()]) else "with"
            power = f"{word} wild({faces})"
            late = re.search(r"\bunless\b", bare[: found.start()])
            if before and not late and re.match(r"$|unless\b", after.lower()):
                yield _write(found.span(), power)
                continue
            rest = f"{before} {after}" if before else re.sub(r"^(?:[,:.]|and\b|und\b)", "", after)
            body, *ending = re.split(r"(?i)(?=\bunless\b)", rest, maxsplit=1)
            goal = " ".join([body.strip() or "kind >= 4", power, *ending]).strip()
            yield _Slip(found.span(), say("write the goal as {goal}", goal=goal))


def _comparisons(bare: str, text: str) -> Iterator[_Slip]:
    """Sum is at least 9, max is not 6, sum between 5 and 9."""
    verb = r"(?:(?:is|ist|of|von) )?"
    for found in _found(rf"{verb}(?:between|zwischen) (\d+) (?:and|und) (\d+)", bare):
        yield _write(found.span(), f"in {found[1]}..{found[2]}")
    for found in _found(rf"{verb}(?:(?P<no>not|nicht) )?{_HOW_MANY}{_END}", bare):
        sign = sign_named(found["after"]) or sign_named(found["sign"])
        worded = sign or not found[0][0].isdigit()
        if worded and re.search(_VALUE, bare[: found.start()]):
            denied = {"==": "!=", "<": ">=", ">": "<=", "<=": ">", ">=": "<"}
            sign = denied[sign or "=="] if found["no"] else sign or "=="
            yield _write(found.span(), f"{sign} {face_named(found['n'])}")
    for found in re.finditer(rf"(?<![<>!])[<>=]?= ?(#+) (?=o)({SIGN})\b", bare):
        yield _write(found.span(), f"{sign_named(found[2])} {text[slice(*found.span(1))]}")
    for found in re.finditer(rf"(?:!=|≠) ?#+(?:(?: or| and|,) \d+)+{_END}", bare):
        numbers = re.findall(r"-?\d+", text[slice(*found.span())])
        yield _write(found.span(), f"not in ({', '.join(numbers)})")


def _lists(bare: str, text: str) -> Iterator[_Slip]:
    """Has(5 or 6), count(6s), has(sword+shield), sum in 7, 11."""
    for found in re.finditer(r"\b(count|has|wild)\((#+)\)", bare):
        word, inside = found[1], text[slice(*found.span(2))].lower()
        if re.fullmatch(rf"{NAME}(?: ?\+ ?{NAME})+| ?{NAME}(?: (?:or|and) {NAME})+", inside):
            faces = re.split(r" ?\+ ?| or | and ", inside)
        elif re.fullmatch(rf"{_FACE}(?:(?:{_OR}| ){_FACE})*", inside):
            faces = re.findall(_FACE, inside)
            faces = [str(face_named(face)) if face[0].isdigit() else face for face in faces]
        else:
            continue
        listed = ", ".join(faces)
        if listed.replace(" ", "") == inside.replace(" ", "") or set(faces) & set(WORDS):
            continue
        if "+" in inside and re.search(r"\bcall\b", bare):  # `has(x + x)`
            continue
        either = word == "has" and re.search(r"\b(?:or|oder)\b|/", inside)
        of = re.match(r" of \w+|", bare[found.end() :]) or [""]
        formula = f"count({listed}){of[0]} >= 1" if either else f"{word}({listed}){of[0]}"
        yield _write((found.start(), found.end() + len(of[0])), formula)
    for found in _found(r"(has|count|groups) (?P<faces>\d+(?:, ?\d+)+)", bare):
        yield _write(found.span(), f"{found[1]}({found['faces']})")
    for found in re.finditer(rf"(?:(?<![<>!=])==? ?#+|\bin \d+)(?:, ?\d+)+{_END}", bare):
        if bare.count("(", 0, found.start()) == bare.count(")", 0, found.start()):
            numbers = re.findall(r"\d+", text[slice(*found.span())])
            yield _write(found.span(), f"in ({', '.join(numbers)})")


def _faces_compared(bare: str, text: str) -> Iterator[_Slip]:
    """More sixes than ones, as many swords as skulls."""
    many = rf"{_MANY}|{NAME}"
    for sign, way in (
        (">", "(?:more|mehr) (?P<one>{0}) (?:than|als)"),
        ("<", "(?:fewer|less|weniger) (?P<one>{0}) (?:than|als)"),
        (">=", "(?:at least as many|mindestens so viele) (?P<one>{0}) (?:as|wie)"),
        ("<=", "(?:no|not) more (?P<one>{0}) than"),
        (">=", "(?:no|not) (?:fewer|less) (?P<one>{0}) than"),
        ("==", "(?:as many|(?:genau ?)?so viele|gleich viele) (?P<one>{0}) (?:as|wie)"),
    ):
        for found in _found(
            rf"{way.format(many)} (?P<other>{many})(?: dice| numbers)?{_END}", bare
        ):
            names = [re.sub(r"^(even|odd)s$", r"\1", found[side]) for side in ("one", "other")]
            if not set(names) & set(WORDS):
                one, other = (_faces(name)[0] for name in names)
                yield _write(found.span(), f"count({one}) {sign} count({other})")


def _runs(bare: str, text: str) -> Iterator[_Slip]:
    """Three sixes in a row: one in each of three throws, or else all three in one."""
    in_a_row = r"in a row|running|in folge|(?:hinter|nach)einander"
    for found in _found(rf"(?P<n>{_N}) (?P<face>{_MANY}) (?:{in_a_row})", bare):
        face, length = face_named(found["face"]), face_named(found["n"]) or 0
        if 1 < length <= _LONGEST_RUN:
            throws = (f"{'prev(' * back}has({face}){')' * back}" for back in range(length))
            fix = say(
                "for {count} throws running, write {run}; for one throw, write {once}",
                count=length,
                run=" and ".join(throws),
                once=f"count({face}) >= {length}",
            )
            yield _Slip(found.span(), fix)


def _single_words(bare: str, text: str) -> Iterator[_Slip]:
    for found in _found("|".join(_JOINING), bare):
        yield _write(found.span(), _JOINING[found[0]])
    for found in _found(rf"(?:number of |count (?:of )?|anzahl (?:der )?)?(?P<face>{_FACE})", bare):
        before, after, face = bare[: found.start()], bare[found.end() :], face_named(found["face"])
        number = re.search(r"(?:[-<>=≤≥≠+*/%.(,]|\bin) ?$", before) or re.match(r" ?[*.]", after)
        many = found[0] != found["face"] or re.fullmatch(_MANY, found["face"]) or not number
        if found[0].isdigit() or not (
            number or re.match(rf"{_END}| ?[-<>=!≤≥≠+]| (?:{SIGN}|is)", after)
        ):
            continue
        if re.search(_CLAUSE_START, before) and re.match(_END, after):
            yield _write(found.span(), f"has({face})")
        else:
            yield _write(found.span(), f"count({face})" if many else str(face))


_FINDERS: tuple[Callable[[str, str], Iterator[_Slip]], ...] = (
    _wilds,
    _faces_compared,
    _runs,
    _comparisons,
    _lists,
    _denials,
    _throws,
    _single_words,
)
