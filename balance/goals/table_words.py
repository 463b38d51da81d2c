"""The goal for a duel, a contest or a poker hand that a designer wrote in a player's words.

As in `plain_words`, only a goal that failed to load is searched. These slips come first, because
mending their words one at a time leads to another game.
"""

import re
from collections.abc import Iterator

from balance.dice.dice import KEYWORDS, NAME
from balance.errors import TaskError
from balance.goals.plain_words import ALIKE, ARTICLE, JOKER, RIVAL, SIGN, face_named, sign_named
from balance.goals.syntax import Span, fault
from balance.goals.words import WORDS
from balance.text.language import say

DUEL = "versus sum > sum of rival"

_Slips = Iterator[tuple[Span, str, str]]  # the place, the cause and the fix

_THE = r"(?:(?:the|my|your|de[inmrs]|die|das|deine?[nrs]?) )?"
_RIVAL = rf"\b{_THE}(?:{RIVAL})(?:['’]s?)?(?![\w(]| call\b)"
_VALUE = rf"\b(?!(?:{'|'.join(KEYWORDS)}|versus)\b){NAME}(?:\([^()]*\))?"
_MEASURE = rf"\b(?:{'|'.join(WORDS)}|summe|throw|wurf|dice|würfel)\b(?:\([^()]*\))?"
_BEATS = r"beats?|(?:better|besser|höher) (?:than|als)|schl[aä]g[et]?|übertr(?:iff|effe)t?"
_COMPARES = rf"[<>=!]=?|[≤≥≠]|(?:is |ist )?(?:{_BEATS}|{SIGN})"
_HIGHEST = r"most|highest|best|biggest|largest|(?:höchste|beste|größte|meiste)[nrs]?"
_LOWEST = r"least|lowest|worst|smallest|fewest|(?:niedrigste|kleinste|wenigste|schlechteste)[nrs]?"
_WAY = rf"(?:{_HIGHEST}|{_LOWEST})"
_UNIQUE = r"(?:unique|(?:einzigartig|einmalig)(?:e[nrs]?)?)"
_WINS = r"(?:wins?|gewinnt|siegt)"
_LOSES = r"(?:loses?|is out|drops out|verliert|scheidet aus|ist raus|fliegt raus)"
_POKER_HAND = r"(?:poker[ -]?)?(?:hand|blatt)"
_POWER = r"(?:wild|change|flip|nudge) ?\([^()]*\)"
# In the order of their poker ranks.
_HANDS = (
    r"nothing|high card|nichts",
    rf"(?:one |1 )?(?:pair|paar|pasch|zwilling)|(?:two|zwei|2){ALIKE}",
    r"(?:two|zwei|2) (?:pairs?|paare?)|doppelpaar|groups\(2, ?2\)",
    rf"(?:three|drei|3){ALIKE}|triple|trips|drilling",
    r"(?:(?:large|big|long) )?straight|(?:gro(?:ß|ss)e )?stra(?:ß|ss)e",
    r"full[ -]?house|volles haus|groups\(3, ?2\)",
    rf"(?:four|vier|4){ALIKE}|quads?|vierling",
    rf"(?:five|fünf|5){ALIKE}|fünfling|kniffel|yahtzee|yatzy",
)
_HAND = rf"(?:{ARTICLE})?(?P<hand>{'|'.join(_HANDS)})(?!\w)"


def in_table_words(text: str, plain: str) -> TaskError | None:
    """The error for the first such slip. `plain` is the text as it is parsed."""
    finders = (_poker_hands, _rivals, _dropping_out, _contests, _late_conditions)
    slip = next((slip for find in finders for slip in find(plain)), None)
    return fault(text, *slip) if slip else None


def for_rival() -> str:
    """The hint where the opponent is named, but not what is to be compared."""
    return say("for the opponent's throw, use a goal like {example}", example=DUEL)


def _no_formula(found: re.Match[str], fix: str) -> tuple[Span, str, str]:
    return found.span(), say('a goal is a formula, and "{words}" is not one', words=found[0]), fix


def _rewritten(goal: str) -> str:
    return say("write the goal as {goal}", goal=" ".join(goal.split()))


def _sign(words: str) -> str:
    words = re.sub(r"^ist? ?", "", words)
    if re.fullmatch(r"(?:worse|schlechter|niedriger) (?:than|als)", words):
        return "<"
    return ">" if re.fullmatch(_BEATS, words) else sign_named(words) or words or "=="


def _value(words: str) -> str:
    """Players say "roll" for what the dice add up to; in a goal it is the roll's number."""
    if re.fullmatch(_POKER_HAND, words):
        return "poker"
    total = r"|roll|throw|total|dice|score|summe|augen(?:summe|zahl)|wurf|würfel"
    return "sum" if re.fullmatch(total, words) else words


def _poker_hands(plain: str) -> _Slips:
    """Poker >= full house, two pairs or better."""
    poker = rf"\bpoker(?: ?{_POKER_HAND})?(?P<of> of \w+)?"
    or_more = r" (?:or|oder) (?:(?P<up>better|higher|besser|höher)|worse|lower|schlechter)\b"
    for pattern in (
        rf"(?:{poker} ?(?:{_COMPARES}|ist?)? ?)?(?<!small )(?<!kleine )\b{_HAND}{or_more}",
        rf"{poker} ?(?P<sign>{_COMPARES}|ist?) ?(?!straight\b){_HAND}",
        rf"\b(?P<sign>(?:better|worse|besser|schlechter) (?:than|als)) {_HAND}",
        rf"\b(?P<sign>at least|mindestens) (?=(?:{ARTICLE})?(?:full|volles)){_HAND}",
    ):
        if found := re.search(pattern, plain):
            parts = found.groupdict("")
            rank = next(n for n, hand in enumerate(_HANDS) if re.fullmatch(hand, found["hand"]))
            sign = _sign(parts["sign"]) if "sign" in parts else ">=" if parts["up"] else "<="
            formula = f"poker{parts.get('of', '')} {sign} {rank}"
            yield _no_formula(found, say("write {formula}", formula=formula))
    unranked = r"(?:\w+ )?flush|(?:small|little|short|kleine) stra\w+"
    for pattern in (
        rf"{poker} ?(?:{_COMPARES}) ?(?:{ARTICLE})?(?:{unranked})",
        rf"\b(?:{unranked}){or_more}",
        rf"{poker} (?:not )?in [(\[]?{_HAND}",
        rf"\b(?!straight){_HAND} ?[<>=]=? ?poker\b",
    ):
        if found := re.search(pattern, plain):
            ranks = say(
                "the only poker ranks are 0 nothing, 1 a pair, 2 two pairs, 3 three alike, 4 a "
                "straight of five, 5 a full house, 6 four alike and 7 five alike"
            )
            yield _no_formula(found, ranks)


def _rivals(plain: str) -> _Slips:
    """Sum > opponent, max of the opponent, beat the rival's sum."""
    found = re.search(_RIVAL, plain)
    if not found or re.search(rf"\bcall (?:each )?(?:{RIVAL})\b", plain):
        return
    goal = re.sub(r"^(?:versus|vs\.?|against|gegen) ", "", plain)
    goal = re.sub(rf"\b{_POKER_HAND}\b(?![,)])", "poker", goal)
    goal = re.sub(
        rf"\b(?:{ARTICLE})?(?:(?P<up>more|higher|better|mehr|höher|besser)|fewer|less|lower|weniger"
        rf"|niedriger)(?:e[nrs]?)? (?P<value>{_VALUE}) (?:than|als) {_RIVAL}",
        _more_than,
        goal,
    )
    for pattern in (
        rf"(?P<value>{_VALUE}) (?:of|von|vom|(?=des ))(?! rival\b(?!['’])) ?{_RIVAL}",
        rf"(?<!of ){_RIVAL} (?P<value>{_MEASURE})(?<!\))(?!\()",
        rf"{_RIVAL}(?:(?<=s)|(?<=['’])) (?P<value>{_MEASURE})",
        rf"\b(?P<value>sum|max|min|kind|pairs|distinct|straight|poker) ?\({_RIVAL}\)",
    ):
        goal = re.sub(pattern, lambda each: f"{_value(each['value'])} of rival", goal)
    start = r"(?P<start>^|[:(] ?|\b(?:and|or|not|unless|then|every|finally) )(?:my |meine? )?"
    lower = r"(?:worse|schlechter|niedriger) (?:than|als)"
    goal = re.sub(
        rf"{start}(?:roll |throw |würfle )?(?:(?P<value>{_VALUE})(?P<more> ?[-+] ?\d+)? ?)??"
        rf"(?P<sign>{_COMPARES}|{lower}) ?(?:{_RIVAL}|(?<=[a-zß] )(?P<same>{_MEASURE}) of rival)",
        _compared,
        goal,
    )
    goal = re.sub(
        rf"{start}{_RIVAL} ?(?P<sign>[<>=!]=?) ?(?P<value>{_MEASURE})",
        r"\g<start>\g<value> of rival \g<sign> \g<value>",
        goal,
    )
    if re.fullmatch(rf"{_RIVAL} (?:schlagen|besiegen|übertreffen)", goal):
        goal = DUEL.removeprefix("versus ")
    alone = re.fullmatch(rf"(?!has|groups)({_MEASURE}) of rival", goal)
    if alone:
        goal = f"{alone[1]} > {goal}"
    cause = say('the opponent\'s throw needs "versus" and a value with "of rival"')
    if re.search(rf"\b(?:as|than|copy|match|beats?|als|wie) {_RIVAL}", goal):
        yield found.span(), cause, for_rival()
    elif plain not in (goal, f"versus {goal}"):
        no_duel = r"\b(?<!at )(?:most|least|score|relay|knockout|fill)\b"
        unsure = re.search(rf"{no_duel}|\b(?:has|count|matches|ahead|behind) of rival", goal)
        yield found.span(), cause, for_rival() if unsure else _rewritten(f"versus {goal}")


def _more_than(found: re.Match[str]) -> str:
    """The comparison for "more sixes than the opponent"."""
    face = face_named(found["value"])
    value = f"count({face})" if face else _value(found["value"])
    return f"{value} {'>' if found['up'] else '<'} {value} of rival"


def _compared(found: re.Match[str]) -> str:
    """The same value on both throws, where the designer named it once or not at all."""
    mine = _value(found["value"] or found["same"] or "")
    theirs = found["same"] or mine
    return f"{found['start']}{mine}{found['more'] or ''} {_sign(found['sign'])} {theirs} of rival"


def _dropping_out(plain: str) -> _Slips:
    """Knockout has(1), first to roll a 1 loses."""
    who = (
        r"(?:(?:the )?first(?: one| player)?(?: to| who)?|whoever|who"
        r"|wer(?: zuerst| als erste[rs]?)?)(?: (?:rolls?|throws?|gets?))?"
    )
    end = rf"(?: first| würfelt| wirft| hat)*,? (?:{_LOSES}|(?P<wins>{_WINS}))[.!]?"
    if found := re.fullmatch(rf"(?:{who} )?(?!.*\b(?<!at ){_WAY}\b)(?P<throw>.+?){end}", plain):
        throw = _throw(found["throw"])
        if found["wins"] and not throw.isdigit():  # "first to 100 wins" is a whole game
            yield _no_formula(found, _rewritten(throw))
        if found.start("throw") and not found["wins"]:
            yield _no_formula(found, _rewritten(f"knockout relay {throw}"))
        yield _no_formula(found, _see_page())
    opening = r"(?:relay knockout|knock[ -]?out|hot potato|hei(?:ß|ss)e kartoffel):?(?: if| on)?"
    if found := re.fullmatch(rf"({opening}) (?!relay|second|{_WAY}\b)(.+)", plain):
        throw = _throw(found[2])
        if re.search(r"[<>=≤≥≠]|\b(?:has|groups|in)\b", throw):
            cause = say('to put out whoever meets a condition, a goal starts with "knockout relay"')
            yield found.span(1), cause, _rewritten(f"knockout relay {throw}")


def _throw(words: str) -> str:
    """The condition for "a 1". Other words are left for the next hint."""
    name = re.sub(rf"^{ARTICLE}", "", words)
    face = face_named(name) if name.isalnum() else None
    if face is None:
        return words
    return f"has({face})" if face <= 6 else str(face)


def _see_page() -> str:
    return say("{page} shows the goals for duels and the whole table", page="docs/table-cards.md")


def _contests(plain: str) -> _Slips:
    """Most sum wins, best poker hand, most kind and most sum, third most sum."""
    if found := re.match(
        rf"{_THE}(?:third|fourth|fifth|3rd|[4-9]th|dritt|viert|fünft)(?:e[nrs]?)?[ -]?{_WAY}\b",
        plain,
    ):
        cause = say("a goal cannot say this: only the best or the second best can win")
        yield found.span(), cause, _see_page()
    if re.match(rf"(?:finally )?{_THE}{_WAY}\b", plain) and (
        found := re.search(rf",? (?:(?:and|then|und|dann) )+(?={_WAY} )", plain)
    ):
        goal = re.sub(rf"{re.escape(found[0])}({_WAY}) ", lambda way: f", {_way(way[1])} ", plain)
        yield found.span(), say("a comma stands before a tie-breaker"), _rewritten(goal)
    if found := re.fullmatch(
        rf"((?:most|least) (?!has|groups){_MEASURE}) (and) ((?:not|has|groups)\b.*|\w+ ?[<>=!].*)",
        plain,
    ):
        cause = say('"{source}" is a number, not a condition', source=found[1].split(" ", 1)[1])
        yield found.span(2), cause, _rewritten(f"{found[1]} if {found[3]}")
    found = re.fullmatch(
        rf"{_THE}(?P<second>(?:second|2nd|zweit)[ -]?)?(?P<early>{_UNIQUE} )?(?P<way>{_WAY})"
        rf"(?P<unique> {_UNIQUE})?(?: (?!{_WINS}\b)(?P<value>.+?))??(?P<late> {_UNIQUE})?"
        rf"(?:,? (?:(?P<wins>{_WINS})|(?P<loses>{_LOSES}))[.!]?)?",
        plain,
    )
    if not found:
        return
    if found["loses"]:
        yield found.span("loses"), say("a contest says who wins, not who loses"), _see_page()
    way, typed = _way(found["way"]), found["value"] or ""
    value = {"most": "max", "least": "min"}[way] if typed in ("die", "number") else _value(typed)
    # "highest >= 5" and "highest die over 4" are no contests.
    if found["wins"] or re.fullmatch(rf"{_MEASURE}|{_POKER_HAND}|augen\w+", typed):
        unique = "unique" if found["early"] or found["unique"] or found["late"] else ""
        goal = " ".join(filter(None, [found["second"] and "second", way, unique, value]))
        if goal != plain:
            yield _no_formula(found, _rewritten(goal))


def _way(word: str) -> str:
    return "most" if re.fullmatch(_HIGHEST, word) else "least"


def _late_conditions(plain: str) -> _Slips:
    """Kind >= 3 with wild(1) and not has(6)."""
    found = re.fullmatch(
        rf"(?P<body>.+?) (?P<powers>with {_POWER}(?: and {_POWER})*)"
        rf"(?P<link>,? (?:and|or|but|then|if)|,) (?P<rest>.+?)"
        rf"(?P<more>(?: and {_POWER})*)(?P<unless> unless .*)?",
        plain,
    )
    if not found or re.search(rf"\b(?:{JOKER}|with\b|{_POWER})", found["rest"]):
        return
    body, link, rest = found["body"], found["link"].strip(", "), found["rest"]
    condition = r"[<>=≤≥≠]|\b(?:not?|has|groups|in|an?|most|least)\b"
    if "unless" in body or not re.search(condition, rest):
        return
    if not link and (re.match("most|least", rest) or re.search(r"\bfill\b", body)):
        link = ","
    elif link in ("", "and", "but"):
        link = "and"
        *_, clause = re.split(r"(?:: ?|\b(?:then|if|every|finally|relay|versus|fill) )", body)
        if re.match(r"(?:most|least|score)\b", clause):
            link = "if"
        elif " or " in re.sub(r"\([^()]*\)", "", clause):  # "and" would bind to the last choice
            body = f"{body.removesuffix(clause)}({clause})"
    goal = f"{body} {link} {rest} {found['powers']}{found['more']}{found['unless'] or ''}"
    cause = say("powers go last, after all the conditions")
    yield found.span("powers"), cause, _rewritten(goal.replace(" ,", ","))
