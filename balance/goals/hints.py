"""What a designer may have meant by a word that the goal language lacks, or uses otherwise."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from balance.dice.dice import Dice
from balance.errors import did_you_mean
from balance.goals.plain_words import GAME_TALK, JOKER, OPENING, RIVAL, face_named
from balance.goals.syntax import Node
from balance.goals.table_words import for_rival
from balance.goals.words import WORDS, Word
from balance.text.language import N_, say

POWERS = {"wild": "wild(1)", "change": "change(1)", "flip": "flip(1)", "nudge": "nudge(2)"}

_MOST_SPELT_OUT = 20  # faces
_OTHER_WORDS = {
    "even": N_("write sum % 2 == 0, or count(even) for dice that are even"),
    "odd": N_("write sum % 2 == 1, or count(odd) for dice that are odd"),
    "median": N_("for the middle one of five dice, write die(3)"),
}
_MEAN = ("mean", "average", "avg", "expected", "mittel", "mittelwert", "durchschnitt")
_RULES = ("stuck", "drop", "reroll", "lose", "keep", "lock")
_COLOUR = re.compile(
    r"red|green|blue|yellow|white|black|orange|purple|pink|brown|gr[ae]y|gold|silver|violet"
    r"|(?:rot|grün|blau|gelb|wei(?:ß|ss)|schwarz|braun|grau|lila|rosa|violett|silber)(?:e[nr]?)?"
)


def is_colour(word: str) -> bool:
    """Whether a word is surely meant as a colour. A goal is read before its dice are known."""
    return bool(_COLOUR.fullmatch(word))


def is_opponent(word: str) -> bool:
    """Whether a word names the rival, other than by a typo of "rival"."""
    return bool(re.fullmatch(RIVAL, word)) and not _nearly(word, "rival")


def for_stray(word: str) -> str:
    """The hint for a word of which nothing can be made."""
    return for_rival() if re.fullmatch(RIVAL, word) else say('"balance goals" lists the values')


def typo_of(word: str, known: Iterable[str]) -> str:
    """Guesses at a typo, more strictly than `did_you_mean`: any word may be a face or a colour."""
    alike = (k for k in known if k[0] == word[0] or _nearly(word, k))
    return did_you_mean(word, alike)


def _nearly(word: str, known: str) -> bool:
    return sorted(word) == sorted(known) or SequenceMatcher(None, word, known).ratio() >= 0.75


def is_unknown(node: Node) -> bool:
    """Whether a node as written is a bare name that is no value: a face or colour, perhaps."""
    return node.kind == "measure" and not node.parts and node.word not in WORDS


def for_unknown(node: Node, inside: str) -> str:
    """The hint for a word that the language lacks. `inside` is the text in its brackets."""
    word = node.word
    if word in _OTHER_WORDS:
        return say(_OTHER_WORDS[word])
    if word in _MEAN:
        return say(
            'for the mean over many attempts, write "score {value}"; for the mean die, compare '
            "the sum",
            value=inside if len(node.parts) == 1 else "sum",
        )
    if node.parts and word in POWERS:
        return say('a power follows the goal, after "with": {example}', example=_with(word, inside))
    if node.parts and word in _RULES:
        return say('keeping rules go in keep, like "yes, stuck(1)"')
    if re.fullmatch(GAME_TALK, word):
        return for_stray(word)
    if is_colour(word) and not node.parts:
        return say(
            "for a named face, write count({word}) or has({word}); for a colour, sum of {word}",
            word=word,
        )
    typo = typo_of(word, WORDS)
    if node.parts:
        return typo or for_stray(word)
    if typo and any(_nearly(word, known) for known in WORDS):
        return typo
    face = say("only if your dice have such a face, write count({word})", word=word)
    return f"{typo} ({face})" if typo else f"{face}; {for_stray(word)}"


def _with(power: str, inside: str) -> str:
    return f"kind >= 4 with {power}({inside})"


def for_number(node: Node, text: str) -> str:
    """The hint for a number that stands where a condition belongs."""
    source, before = text[slice(*node.span)], text[: node.span[0]].lower()
    if node.kind != "number":
        enough = {"count": 1, "pairs": 1, "straight": 5}.get(node.word, 3)
        return say("compare it, like {example}", example=f"{source} >= {enough}")
    face, total = f"has({node.number})", f"sum == {node.number}"
    # It continues the condition before it, as in `max == 5 or 6`.
    last = re.split(rf"[:,] (?![^(]*\))|{OPENING}", before.removesuffix(" or "))[-1]
    last = last[max(0, last.count("(") - last.count(")")) :]
    if before.endswith(" or ") and (equal := re.fullmatch(r"([^<>=!]+?) ?==? ?-?\d+", last)):
        return say("write {formula}", formula=f"{equal[1]} == {node.number}")
    if has := re.search(r"\bhas\([^()]*\)( of \w+)? (?:and|or|then) $", before):
        return say("write {formula}", formula=face + (has[1] or ""))
    if node.number > 6:
        return say("for the sum, write {total}; for a face, write {face}", face=face, total=total)
    return say("for a face, write {face}; for the sum, write {total}", face=face, total=total)


def for_condition(node: Node, text: str) -> str:
    """The hint for a condition that stands where a number belongs."""
    source = text[slice(*node.span)]
    if (node.kind, node.word, len(node.parts)) == ("measure", "has", 1):
        return say(
            "to count such dice, write {fixed}", fixed=re.sub("(?i)has", "count", source, count=1)
        )
    return say(
        "to count it as 1 or 0, write if({source}, 1, 0); for the throws that meet it, write "
        "total({source})",
        source=source,
    )


def for_arity(entry: Word, node: Node) -> str:
    """The hint for too few or too many values in a word's brackets."""
    if entry.name == "total" and not node.parts:
        return say("for one throw, write sum; for all throws so far, write total(sum)")
    if entry.name in ("highest", "lowest") and not node.parts:
        one = "max" if entry.name == "highest" else "min"
        return say(
            "for one die, write {one}; for several, write {some}", one=one, some=entry.example
        )
    return say("like {example}", example=entry.example)


def for_face(name: str, dice: Dice) -> str:
    """The hint for a name that no die shows."""
    if (number := face_named(name)) in dice.faces:
        return say("write {formula}", formula=number)
    if re.fullmatch(RIVAL, name):
        return for_rival()
    if near := did_you_mean(name, (*dice.symbols, "even", "odd")):
        return near
    if re.fullmatch(JOKER, name):
        return say("name the face that is wild, like {example}", example=dice.faces[0])
    return say("the dice are {dice}", dice=dice)


def for_colour(word: str, others: list[str], colour: str) -> str:
    """The hint for a colour in a word's brackets, beside these other arguments."""
    value = f"{word}({', '.join(others)})" if others else WORDS[word].example or word
    if not others:
        value = {"highest": "max", "lowest": "min"}.get(word, value)
    return say("for the dice of one colour, write {fixed}", fixed=f"{value} of {colour}")


def for_brackets(node: Node, inside: str) -> str:
    """The hint for brackets after a word that takes none. Leaving them out would say less."""
    word, first = node.word, node.parts[0]
    if len(node.parts) == 1 and is_unknown(first):
        if first.word in ("even", "odd"):
            return say("to count such dice, write {fixed}", fixed=f"count({inside})")
        if not is_colour(first.word):
            return for_unknown(first, "")
        return say(
            "for the dice of one colour, write {fixed}; to count a face, count({face})",
            fixed=f"{word} of {inside}",
            face=inside,
        )
    if faces := _numbers(node.parts):
        single = len(faces) == 1
        if single and word in ("max", "min"):
            pick = "highest" if word == "max" else "lowest"
            return say("to add so many dice, write {fixed}", fixed=f"{pick}({inside})")
        sign = "==" if word in ("sum", "product", "roll") else ">="
        compared = f"{word} {sign} {inside}" if single else f"{word} in ({inside})"
        if among := _among(word, faces):
            return say(
                "for these faces only, write {among}; to compare it, {compared}",
                among=among,
                compared=compared,
            )
        return say("to compare it, write {fixed}", fixed=compared)
    if word in ("max", "min"):
        return say("to pick among values, give two or more: {fixed}", fixed=f"{word}({inside}, 7)")
    if word == "sum" and len(node.parts) == 1:
        return say("to add it over the throws, write {fixed}", fixed=f"total({inside})")
    if word == "sum":
        return say('join values with "+"')
    return say('it reads the whole throw; "{word} of red" reads one colour', word=word)


def _numbers(parts: tuple[Node, ...]) -> list[int]:
    """Those in a list of numbers and ranges, or the first few; none if it holds anything else."""
    numbers: list[int] = []
    for part in parts:
        ends = part.parts if part.kind == "range" else (part, part)
        if any(end.kind != "number" for end in ends):
            return []
        numbers += range(ends[0].number, ends[1].number + 1)[: _MOST_SPELT_OUT + 1]
    return list(dict.fromkeys(numbers))


def _among(word: str, faces: list[int]) -> str:
    """The word's value on the dice that show these faces."""
    if len(faces) > _MOST_SPELT_OUT:
        return ""
    if word == "kind":
        counts = ", ".join(f"count({face})" for face in faces)
        return f"max({counts})" if faces[1:] else counts
    each = {"sum": "{0} * count({0})", "pairs": "count({0}) // 2", "distinct": "min(count({0}), 1)"}
    return " + ".join(map(each[word].format, faces)) if word in each else ""
