"""Finds a German noun in its plurals, cases and compounds, by the shape of words alone."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Match = Literal["sure", "likely"]

ARTICLES = ("der", "die", "das", "ein", "eine")
_GERMAN = re.compile(
    "ich|mich|mir|[mdsk]?ein(e[mnrs]?)?|de[rmns]|das|und|ist|sind|bin|nicht|mit|von|vom|zu[mr]?|im"
    "|auf|aus|bei|für|über|nach|auch|sich|sie|wird|wurde|werde|habe|haben|kann|gibt|viele|wenn|oft"
)
_ENGLISH = re.compile("i|me|my|the|a|of|and|is|are|to|it|you|with|have|on|for|from|at|by|not|can")
_VOWEL = "[aeiouyäöü]"
# How a German word can begin, and how one can end.
_ONSET = re.compile(
    f"(sch[lmnrw]?|s[pt]r?|pf[lr]?|[bfgkp][lr]|[dt]r|kn|zw|qu|[cpt]h|[^aeiouyäöü]){_VOWEL}"
)
_CODA = re.compile(f"{_VOWEL}h?[lmnr]?(ch|sch|ck|ng|pf|tz|ff|ss|tt|ll|mm|nn|[bdfgkpstz])?s?t?s?$")
_SUFFIX = re.compile("(lich|isch|ig|[lnr]?ung|heit|keit|ier|tet|[bdglnst]e[lnr])(e[mnrs]?|[ns])?")
# The few nouns whose plural ends in -er. After any other it may make a new word: Kamm-er.
_ER_PLURAL = re.compile(
    ".*(ei|buch|haus|kind|mann|wald|bild|feld|land|blatt|dach|dorf|glas|gras|huhn|rad|lied|licht"
    "|kleid|schloss|wort|wurm|geist|gott|horn|loch|nest|tuch|volk|brett|schwert|kalb|lamm|rind)"
)
_SHORT_WORDS = re.compile("see|eis|uhr|tee|zug|rad|tag|eck|ohr|tür|tor|ufo|zoo|alt|neu|rot|ost|süd")
_SHORT_ENDS = re.compile("uhr|eis|ende|auge|insel|ufer|arzt|abend|aufgang|unter|ober|ei(er)?$")
# Words of their own that only look like a form of another, and nouns that end many such words.
_LOOK_ALIKES = re.compile(
    "eisen.*|reise.*|bauern?|buchen?|raten?|wald.*|tornado.*|torpedo.*|(jahr)?hundert.*"
    "|.*schwestern?|.*meistern?|.*fenstern?|.*schweine?n?|kontinent.*|bargeld"
    "|kammern?|bürger.*|kranke.*|krankh.*|wander.*|handel.*|.*(o|ee|te)rings?"
)
_ALSO_ENDINGS = ("ente", "tiger", "ion", "ast", "ende", "ei", "ort", "art", "rat", "tor", "ton")
SHORTEST_SURE = 4


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).replace("ß", "ss"))


def lean(texts: Iterable[str]) -> int:
    """Above 0 if these texts are rather German than English."""
    words = [word.lower() for text in texts for word in words_of(text)]
    german = sum(bool(_GERMAN.fullmatch(word)) for word in words)
    return german - sum(bool(_ENGLISH.fullmatch(word)) for word in words)


def find(answer: list[str], text: str) -> Match | None:
    """Whether the words of an answer, in lower case, stand in a text in any form."""
    words = words_of(text)
    if len(answer) > 1:  # "der Schiefe Turm" in "des Schiefen Turms"
        stems = " ".join(f"{re.sub('(?<=...)e[mnrs]?$', '', w)}(e?[mnrs]?)" for w in answer)
        if re.search(rf"\b{stems}\b", " ".join(words).lower()):
            return "sure"
        return None
    found = {
        # Only a noun has its capital, except at the start of a sentence.
        _in_word(answer[0], word.lower(), word[0].isupper() or text.islower(), first=not at)
        for at, word in enumerate(words)
    }
    return "sure" if "sure" in found else "likely" if "likely" in found else None


def _forms(noun: str) -> set[str]:
    mutated = re.sub(
        "(au|(?<![aeo])[aou])(?=[^aeiouäöü]+(e[lnr])?$)",
        lambda vowel: {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}[vowel[0]],
        noun,
    )
    if noun.endswith("e"):
        return {noun, f"{noun}n", f"{noun}s"}
    if re.search(f"{_VOWEL}.*[^aeiou]e[lnr]$|[aeä]uer$", noun):
        return {noun, f"{noun}n", f"{noun}s", mutated, f"{mutated}n"}
    forms = {noun, f"{noun}es", f"{noun}s"} if len(noun) > 2 else {noun}
    forms |= {stem + end for stem in (noun, mutated) for end in ("e", "en", "er", "ern")}
    if len(noun) > 4:  # Museen, Pizzen, Kakteen; Königinnen, Kürbisse
        forms.add(re.sub("(um|us|a|o)$", "en", noun))
    if noun.endswith(("in", "is", "us")):
        forms |= {f"{noun}{noun[-1]}e", f"{noun}{noun[-1]}en"}
    return forms


def _in_word(noun: str, word: str, capital: bool, first: bool) -> Match | None:
    if _LOOK_ALIKES.fullmatch(word) and not _LOOK_ALIKES.fullmatch(noun):
        return None
    forms = _forms(noun)
    if word in forms:
        derived = re.fullmatch("ern?", word[len(noun) :]) and not _ER_PLURAL.fullmatch(noun)
        return None if not capital else "likely" if derived else "sure"
    if len(noun) < 3:
        return None
    long = len(noun) >= SHORTEST_SURE
    # Sonnen-licht, Kirsch-kern, Bücher-regal
    for stem in forms | ({noun[:-1]} if noun.endswith("e") and len(noun) > 5 else set()):
        rest = word[len(stem) :]
        if not word.startswith(stem) or len(rest) < 3 or _SUFFIX.fullmatch(rest):
            continue
        if _ONSET.match(rest) or _SHORT_ENDS.match(rest):
            whole = len(rest) > 3 or _SHORT_WORDS.fullmatch(rest)
            if long and whole and (capital or len(noun) > SHORTEST_SURE):
                return "sure"
            if capital or long:
                return "likely"
    # Voll-mond, Sand-uhr; but neither R-eis nor Ausw-eis
    ends = {noun} if len(noun) < SHORTEST_SURE and noun.endswith("s") else forms  # no Am-eisen
    for form in ends if capital and noun not in _ALSO_ENDINGS else ():
        head = word[: -len(form)]
        is_word = (len(head) > 3 and _CODA.search(head)) or _SHORT_WORDS.fullmatch(head)
        if word.endswith(form) and is_word:
            return "sure" if long and _ONSET.match(noun) and not first else "likely"
    return None
