"""Finds a German noun in its plurals, cases and compounds, by the shape of words alone.

A "sure" match fails the gate, so a change that makes a match sure can fail a deck that passed.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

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
_VOWEL_ONSET = re.compile("a[bknu]|[aeo][dr][^aeiouy]|ein|en[dt]|ex|[iu][mn][^aeiouyg]|o[bp]|[äöü]")
_CODA = re.compile(f"{_VOWEL}h?[lmnr]?(ch|sch|ck|ng|pf|tz|ff|ss|tt|ll|mm|nn|[bdfgkpstz])?s?t?s?$")
# Letters that may belong together across a seam: Wol-fram, Wasser-graben, Geldau-tomaten.
_BOUND = re.compile(f"{_VOWEL}.|.{_VOWEL}|[bfgkp][lr]|[dtw]r|s[cpt]|[cps]h|kn|zw|pf|ck|n[gkz]")
_SUFFIX = re.compile(
    "(lich|isch|ig|[gklnrt]?ung|heit|keit|ier|tet|[bdglnst]e[lnr](in(nen)?)?)(e[mnrs]?|[ns])?"
)
# The few nouns whose plural ends in -er. After any other it may make a new word: Kamm-er.
_ER_PLURAL = re.compile(
    ".*(ei|buch|haus|kind|mann|wald|bild|feld|land|blatt|dach|dorf|glas|gras|huhn|rad|lied|licht"
    "|kleid|schloss|wort|wurm|geist|gott|horn|loch|nest|tuch|volk|brett|schwert|kalb|lamm|rind)"
)
_SHORT_WORDS = re.compile("see|eis|uhr|tee|zug|rad|tag|eck|ohr|tür|tor|ufo|zoo|alt|neu|rot|ost|süd")
_SHORT_ENDS = re.compile("uhr|eis|ende|auge|insel|ufer|arzt|abend|aufgang|unter|ober|ei(er)?$")
# Words of their own that only look like a form of another, and nouns that end many such words.
_LOOK_ALIKES = re.compile(
    "^(eisen|reise|wald|tornado|torpedo|(jahr)?hundert|kontinent|bürger|krank[eh]|wander|handel)"
    "|^(bauern?|buchen?|raten?|bargeld|kammern?)$"
    "|((schwester|meister|fenster)n?|schweine?n?|(o|ee|te)rings?)$"
)
_ALSO_ENDINGS = ("ente", "tiger", "ion", "ast", "ende", "ei", "ort", "art", "rat", "tor", "ton")
_PLAIN = str.maketrans("äöü", "aou")
_UMLAUT = str.maketrans("aou", "äöü")
SHORT = 4
TELLING = 6  # so many letters seldom stand in another word by chance


class Found(NamedTuple):
    """A word of a clue that is a form of the answer, and how sure that is."""

    match: Match
    word: str


def spaced(text: str) -> str:
    """With a space for each line break or tab that is typed with a backslash."""
    return re.sub(r"\\+[nrt]", " ", text)


def words_of(text: str) -> list[str]:
    """The words of a text, with ss for ß."""
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", spaced(text)).replace("ß", "ss"))


def lean(texts: Iterable[str]) -> int:
    """Above 0 if these texts are rather German than English."""
    words = [word.lower() for text in texts for word in words_of(text)]
    german = sum(bool(_GERMAN.fullmatch(word)) for word in words)
    return german - sum(bool(_ENGLISH.fullmatch(word)) for word in words)


def find(answer: list[str], text: str) -> Found | None:
    """Where the words of an answer, in lower case, stand in a text in any form."""
    if (found := _find(answer, text)) and found.match == "sure":
        return found
    # Muenchen, Eiffel-Turm
    joined = re.sub(r"(?<=\w)[-\u00ad\u2010\u2011](\w)", lambda part: part[1].lower(), text)
    spelt = [_with_umlauts(word) for word in answer], _with_umlauts(joined)
    if not found and spelt != (answer, text):
        found = _find(*spelt)
    if not found and len(answer) > 1:
        found = _find(["".join(spelt[0])], spelt[1])
    return found and Found("likely", found.word)


def parts(noun: str, text: str) -> Iterator[str]:
    """The nouns of a text that a compound is made of: Turm, of Leuchtturm."""
    for word in words_of(text)[1:]:
        part = word.lower()
        if word[0].isupper() and part in noun and _in_word(part, noun, True, False):
            yield word


def twin(noun: str, text: str) -> str | None:
    """The word that differs from a noun by its umlauts alone, as Bar from Bär."""
    plain = noun.translate(_PLAIN)
    twins = [word for word in words_of(text) if word.lower().translate(_PLAIN) == plain]
    return twins[0] if twins and noun not in map(str.lower, twins) else None


def _with_umlauts(text: str) -> str:
    def umlaut(pair: re.Match[str]) -> str:
        letter = pair[1].lower().translate(_UMLAUT)
        return letter.upper() if pair[1].isupper() else letter

    return re.sub("(?i)(?<![aeq])([aou])e", umlaut, text)


def _find(answer: list[str], text: str) -> Found | None:
    words = words_of(text)
    if len(answer) > 1:  # "der Schiefe Turm" in "des Schiefen Turms"
        stems = " ".join(f"{re.sub('(?<=...)e[mnrs]?$', '', w)}(e?[mnrs]?)" for w in answer)
        named = re.search(rf"\b{stems}\b", " ".join(words).lower())
        return Found("sure", named[0]) if named else None
    noun, found = answer[0], list[Found]()
    start = noun[: 3 if len(noun) > 3 else 2].translate(_PLAIN)  # which every form keeps
    for at, word in enumerate(words):
        # Only a noun has its capital, except at the start of a sentence.
        capital, lower = word[0].isupper() or text.islower(), word.lower()
        if start in lower.translate(_PLAIN) and (match := _in_word(noun, lower, capital, not at)):
            found.append(Found(match, word))
    return min(found, key=lambda each: each.match != "sure", default=None)


def _mutated(stem: str) -> str:
    return re.sub(
        "(au|(?<![aeo])[aou])(?=[^aeiouäöü]+(e[lnr])?$)",
        lambda vowel: vowel[0][0].translate(_UMLAUT) + vowel[0][1:],
        stem,
    )


@lru_cache(maxsize=256)
def _forms(noun: str) -> dict[str, bool]:
    """What may be its cases and plurals, and whether each can hardly be another word."""
    mutated = _mutated(noun)
    if noun.endswith("e"):
        return dict.fromkeys((noun, f"{noun}n", f"{noun}s"), True)
    if re.search(f"{_VOWEL}.*[^aeiou]e[lnr]$|[aeä]uer$", noun):
        forms = dict.fromkeys((mutated, f"{mutated}n"), not noun.endswith("n"))  # Küchen
        forms |= dict.fromkeys((f"{noun}e", f"{noun}en"), False)  # Kamele
        return forms | dict.fromkeys((noun, f"{noun}n", f"{noun}s"), True)
    genitives = (f"{noun}es",) if noun.endswith("s") else (f"{noun}es", f"{noun}s")
    forms = dict.fromkeys((noun, *genitives) if len(noun) > 2 else (noun,), True)
    for stem in (noun, mutated):
        forms |= dict.fromkeys((f"{stem}e", f"{stem}en"), True)
        plural = stem == mutated and bool(_ER_PLURAL.fullmatch(noun))  # Gläser, not Glaser
        forms |= dict.fromkeys((f"{stem}er", f"{stem}ern"), plural)
    if len(noun) > 4:  # Museen, Globen
        forms[re.sub("u[ms]$", "en", noun)] = True
    if noun.endswith(("in", "is", "us")):  # Königinnen, Kürbisse
        forms |= dict.fromkeys((f"{noun}{noun[-1]}e", f"{noun}{noun[-1]}en"), True)
    return forms


@lru_cache(maxsize=256)
def _derived(noun: str) -> re.Pattern[str]:
    """Kätzchen, Ärztin, sonnig; of places, römisch, chinesisch and Münchner."""
    short = re.sub("(?<=...)(ien|en|[aeo]|(?<=er)n|land)$", "", noun)
    roots = {noun, short, re.sub("(?<=...)e(?=[lnr]$)", "", noun)}
    root = "|".join(roots | set(map(_mutated, roots)))
    endings = "(chen|e?lein|(?<=l)ein)s?|((es|i?an)?isch|ig|lich)(e[mnrs]?)?"
    if len(noun) >= SHORT:
        endings += "|(er)?in(nen)?|(en|ern)e[mnrs]?|(es|i?an)(en?|er[ns]?|(er)?in)"
    if len(noun) > SHORT and not noun.endswith("e"):  # Pizzen; Bremer
        endings += "|en" if noun.endswith(("a", "o")) else "|er[ns]?"
    return re.compile(f"({root})({endings})")


def _in_word(noun: str, word: str, capital: bool, first: bool) -> Match | None:
    if _LOOK_ALIKES.search(word) and not _LOOK_ALIKES.search(noun):
        return "likely" if _LOOK_ALIKES.sub("", word) in _forms(noun) else None  # Reise-leiter
    forms = _forms(noun)
    if word in forms and capital:
        verb = first and word in (f"{noun}e", f"{noun}en")  # "Weine nicht"
        return "sure" if forms[word] and not verb else "likely"
    if len(noun) < 3 or word in forms:
        return None
    if _derived(noun).fullmatch(word):
        return "likely"
    found = {*_leading(noun, word, capital), *(_later(noun, word, first) if capital else ())}
    return "sure" if "sure" in found else "likely" if "likely" in found else None


def _is_seam(left: str, right: str) -> bool:
    """Whether no simple word would run on like this."""
    return left[-1] != right[0] and not _BOUND.fullmatch(left[-1] + right[0])


def _is_tail(stem: str, rest: str) -> bool:
    """Whether `rest` could be the last word of a compound."""
    if len(rest) < 3 or _SUFFIX.fullmatch(rest) or (stem[-1] + rest).startswith("sch"):
        return False
    if _ONSET.match(rest) or _SHORT_ENDS.match(rest):
        return True
    # Berg-arbeiter, but not Ball-aden or Oper-ationen
    opens = len(stem) >= TELLING or _VOWEL_ONSET.match(rest)
    return len(rest) > 4 and len(stem) > 3 and bool(opens)


def _leading(noun: str, word: str, capital: bool) -> Iterator[Match]:
    """Sonnen-licht, Kirsch-kern, Bücher-regal"""
    stems = _forms(noun) | ({noun[:-1]: False} if re.fullmatch(".{4,}[^e]e", noun) else {})
    splits = [(stem, word[len(stem) :]) for stem in stems if word.startswith(stem)]
    splits = [(stem, rest) for stem, rest in splits if _is_tail(stem, rest)]
    long = len(noun) >= SHORT
    whole = all(len(rest) > 3 or _SHORT_WORDS.fullmatch(rest) for _, rest in splits)
    for stem, rest in splits:
        linked = stem != noun and stem.endswith(("e", "n")) and len(noun) > SHORT
        clear = linked or _is_seam(stem, rest) or len(stem) > TELLING
        opens = _ONSET.match(rest) or _SHORT_ENDS.match(rest)
        # Four letters begin too many other words: Hand-lung, Kohl-en, Glas-nost.
        enough = len(noun) > SHORT and whole and (len(stem) >= TELLING or len(rest) > 4)
        if capital and stems[stem] and clear and opens and enough:
            yield "sure"
        elif capital or (long and (clear or len(noun) > SHORT)):
            yield "likely"


def _later(noun: str, word: str, first: bool) -> Iterator[Match]:
    """Voll-mond, Sand-uhr, Fuß-ball-platz; but neither R-eis nor Ausw-eis"""
    if noun in _ALSO_ENDINGS:
        return
    long = len(noun) >= SHORT
    forms = _forms(noun) if long or not noun.endswith("s") else {noun: True}  # no Am-eisen
    for form, plain in forms.items():
        if (at := word.rfind(form)) < 2:
            continue
        head, rest = word[:at], word[at + len(form) :]
        seam = _is_seam(head, form)
        is_word = (len(head) > 3 and _CODA.search(head)) or _SHORT_WORDS.fullmatch(head)
        apart = long and re.search(_VOWEL, head) and (seam or len(noun) > SHORT)
        if not is_word and not apart:
            continue
        if rest:
            if apart and _is_tail(form, rest) and (form[-1] != rest[0] or len(form) >= TELLING):
                yield "likely"
            continue
        # A short noun ends many other words: Or-gans, Dis-kette, Metamorp-hose.
        clear = len(noun) >= (TELLING if seam else TELLING + 2) or _SHORT_WORDS.fullmatch(head)
        sure = is_word and plain and long and clear and _ONSET.match(noun) and not first
        yield "sure" if sure else "likely"
