"""Where a card's text, in English or German, plainly contradicts its fields.

Only set phrases count, since "two dice show a six" says nothing of how many are rolled.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from balance.dice.dice import Dice, Die
from balance.games.zocken.card import TaskCard
from balance.odds.task import Keep, Players
from balance.results.finding import Finding
from balance.text.language import N_, say_for
from balance.text.phrase import Phrase, later, phrase

COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve",
    "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
)
_NUMBERS = {word: n for words in COUNTING for n, word in enumerate(words.split(), 1)}
_NUMBERS |= dict.fromkeys(("a", "a single", "once", "einen", "einem"), 1)
_NUMBERS |= dict.fromkeys(("both", "a pair of", "twice", "beide", "beiden"), 2) | {
    "thrice": 3,
    "fuenf": 5,
}

# Dice as a deck writes them, such as "2d8" or "2d6 red + 1d[0, 0, 1] blue".
_TERM = r"\d*[dw](?:\d+|[\[{(][^\]})]{1,200}[\]})])!?"
_SIDES = r"[dw](?:4|6|8|10|12|20)"  # a d3 or a d66 is rolled with other dice
STAY_KEPT = (
    r"kept dice stay kept|dice set aside stay aside|beiseitegelegtes bleibt liegen"
    r"|(?:beiseite|heraus)gelegte würfel bleiben liegen"
)

# The parts that the phrases below are made of.
_PARTS = {
    "<n>": r"(?<![\w-])(?P<n>a single|a pair of|\w{1,6})",
    "<start>": r"(?:^|(?<=[.!?:;] )|(?<=\())",
    "<roll>": r"(?<!re-)\b(?:rolls?|throws?|toss|würfle|würfel[et]|^würfel|wirft?|werft)",
    "<to roll>": r"(?:würfeln|werfen)\b",
    "<have>": r"\b(?:you (?:only )?(?:have|get)|you've got|du (?:hast|bekommst)|hast du|ihr habt)",
    "<all>": r"(?:(?:all|allen?) )?(?:(?:the|your|die|den|deinen?) )?",
    "<dice>": r"(?:(?:\w+-sided|normal|standard|\w+seitigen?) )?"
    rf"(?:dice|die|würfeln?|{_SIDES}s?)\b",
    # How the German read-back of a card begins, and how often it then says that one rolls.
    "<one rolls>": r"(?:gewürfelt wird|dann würfelt man selbst|(?<=spieler, )jeder"
    r"|noch dabei ist,)",
    "<how often>": r"(?:(?:bis zu |genau )?[\w-]+mal|beliebig oft|so oft wie erlaubt"
    r"|bis zum letzten erlaubten wurf)",
    "<pool>": rf"(?:(?:them|it|sie|(?:mit )?(?:\w{{1,6}} )?{_TERM}s?"
    rf"|{_TERM}(?: \w+)?(?: \+ {_TERM}(?: \w+)?){{1,9}}"
    r"|(?:mit )?(?:all(?:en?)? )?(?:the |your |die )?"
    r"(?:a pair of |\w{1,6} )?(?:\w+-sided )?(?:dice|die|würfeln?)),? )?",
    "<most>": r"(?:up to|at most|no more than|a maximum of|bis zu|höchstens|maximal|max\.) ",
    "<just>": r"(?:(?:only|just|exactly|nur|genau|insgesamt) )?",
    "<times>": r"(?: times?|[ -]?mal| ?[x×]|(?<=[ci]ce)|(?<=once))(?!\w)",
    "<rolls>": r"(?:rolls?|throws?|try|tries|attempts?|wurf|würfen?|versuch(?:en?)?)\b",
    # In German a comma may open a clause that picks some of the dice.
    "<end>": r"(?=$|[.!?:;)]|,(?! (?:die|der|deren|welche|von|which|both|all|one) )| [-–—] "
    r"| (?:and(?! an? )|und|until|to (?:get|make|reach|score|beat)|for a|without|ohne"
    r"|um|bis|mit|with|using|in (?:all|total)|at most|or (?:fewer|less))\b)",
}


def _phrases(*patterns: str) -> tuple[str, ...]:
    return tuple(re.sub(r"(?<!\?P)<[a-z ]+>", lambda part: _PARTS[part[0]], p) for p in patterns)


_OFTEN = r"(?= (?:<most>|<just>(?:once|twice|\w+<times>|as (?:often|many)|beliebig|at once)))"
_DICE_ROLLED = _phrases(
    rf"<roll> <just><all><n> <dice>(?! (?:mit|with) )(?:<end>|{_OFTEN})",
    r"<roll> (?:(?:<most>)?\w+<times> )?(?:mit |with )?<all><n> <dice>(?=$|[.:;]| und )",
    rf"<roll> (?:mit|with) <all><n> <dice>(?:<end>|{_OFTEN})",
    r"<start>(?:take|use|grab|nimm) <all><n> <dice>(?=$|[.:;]| (?:and|und) <roll>)",
    r"<start>(?:mit )?<n> <dice> (?:(?:<most>)?\w+<times> )?<to roll>",
)
_DICE_OWNED = _phrases(
    r"<have> <n> <dice>(?! (?:mit|with) )<end>",
    r"<start>(?:with |mit )?<n> <dice>(?=(?:,| and| und) (?:<most>)?\w+ <rolls>)",
    r"<start>(?:with|using) <n> <dice>(?=,)",
    r"<have> \w+ <rolls> (?:with|mit) <n> <dice>(?=$|[.!:;])",
    r"<one rolls> <how often> mit <n> <dice>(?=$|[.,])",
    r"(?<=as they lie\. )then roll <n> <dice>",
    r"players pass <n> <dice> round the table",
    r"spieler würfeln reihum mit <n> <dice>(?=, jeder)",
)
_DICE_ALL = _phrases(r"\b(?:all|allen?) (?:your |deinen? )?<n> <dice>")
_DICE_USED = _phrases(r"\b(?:with|using|mit) <n> <dice>")
_DICE_WITH = _phrases(r"<start><roll> mit <n> würfeln (?:eine?n?|die|das) ")
_DICE_NAMED = _phrases(r"<n> (?:dice|würfeln?)\b")
_NOTATION = _phrases(
    r"(?:<roll> (?:mit )?|<start>|<one rolls> <how often> mit |players pass |würfeln reihum mit )"
    r"(?P<n>\d{1,3})[dw](?P<sides>\d{1,3}\b|\{[^{}.]+\})"
)
_SHAPE = _phrases(rf"<start><roll> (?:mit )?<n> (?={_SIDES}s?\b)[dw](?P<sides>\d+)")

_ROLLS_MADE = _phrases(
    r"<one rolls> <n><times> mit ",
    r"<roll> <pool><just><n><times><end>",
    r"(?:<start>|darfst )<just><n><times> <to roll>",
)
_ROLLS_ALLOWED = _phrases(
    r"<one rolls> (?:bis zu |genau )<n><times> mit ",
    r"<roll> <pool><just><n><times>(?=, (?:with no keeping|keeping (?:any you like|dice) between))",
    r"<roll> <pool>(?:<most>)<n><times>(?! (?:more|again|neu|nach|erneut))",
    r"(?:<most>)<n><times> (?:mit \w+ würfeln )?<to roll>",
    r"<have> (?:<most>)?<just><n> <rolls><end>",
    r"(?:<start>|(?:dice|die|würfeln?|[dw]\d)(?:,| and| und) )(?:<most>)?<just><n> <rolls>"
    r"(?=$|[.!:;)]| to |, \w+ <dice>|, (?:no|keep|kein|ohne))",
    r"(?<=dice, )(?:<most>)?<n> <rolls>(?=,)",
    r"\b(?:make|use|mache?) (?:all (?:your )?|alle |(?=both|beide))<n> <rolls>",
    r"\b(?:within|innerhalb von|(?:in|with|mit) (?=<most>))\s?(?:<most>)?<n> <rolls>(?! of)",
)
_ROLLS_TAKEN = _phrases(r"\bin <just><n> <rolls><end>", r"\b(?:in|mit) <n> (?:würfen|versuchen)\b")
_REROLLS = _phrases(
    r"\bre-?roll (?:(?:any|them|some|any dice|the dice|dice) )?(?:<most>)?<n><times><end>",
    r"(?:<have>|\bwith) (?:<most>)?<n> re-?rolls?<end>",
    r"darfst (?:<most>)?<n><times> (?:nach|neu )<to roll>",
)
_ENDLESS = _phrases(
    r"<roll> <pool>as often as needed(?=$|\.|, (?:with no )?keeping)",
    r"<one rolls> beliebig oft mit ",
    r"<roll> <pool>as (?:often|many times) as you (?:like|want|wish)",
    r"<roll>,? <pool>(?:beliebig oft|so oft,? (?:wie )?du (?:willst|magst|möchtest))",
    r"\b(?:unlimited|no limit on) <rolls>|\bbeliebig (?:oft <to roll>|viele <rolls>)",
)

_ASIDE = r"(?:(?:beiseite|zur seite|heraus|raus) ?legen|behalten|liegen ?lassen)"
_KEEPING: dict[Keep, tuple[str, ...]] = {
    "no": _phrases(
        r"(?:\bno|\bwithout) (?:keeping|holding|setting aside)(?: any)?(?: dice)?(?=$|[.!;,)])",
        r"(?:\bnot|n't|cannot|never) (?:keep|hold|set aside) (?:any )?(?:dice|die)(?=$|[.!;,)])",
        r"(?:\bnot|n't|cannot|never) (?:set|put) (?:any )?dice aside(?=$|[.!;,)])",
        r"\bno dice (?:may|can) be (?:kept|set aside)(?=$|[.!;,)])",
        r"\balways (?:re-?)?roll all (?:the |your )?dice",
        rf"\b(?:darfst (?:keine würfel|keinen würfel|nichts)|ohne(?: würfel)?|kein) {_ASIDE}",
        r"\bwürfel dürfen nicht (?:beiseite ?gelegt|behalten) werden",
        r"\b(?:lege?|behalte) keine würfel(?: beiseite)?(?=$|[.!;,)])",
    ),
    "yes": _phrases(
        r"\b(?:may|can) (?:keep|hold|set aside) (?:any |some )?dice\b",
        r"\b(?:may|can) (?:set|put) (?:any |some )?dice aside",
        r"(?:<start>|, |and )(?:keep|keeping|set aside) "
        r"(?:any dice|(?:any|what|the dice|the ones) you (?:like|want)|dice between"
        r"|any(?=$|[.!;,)]| between| of them))",
        r"(?:<start>|, |und )(?:behalte beliebige|lege? beliebige (?:würfel )?beiseite"
        r"|beliebige (?:würfel )?(?:behalten|beiseite ?legen))",
        r"(?:<start>|, |und )(?:lege? (?:dabei )?beliebig viele (?:würfel )?(?:beiseite|zur seite)"
        rf"|behalte beliebig viele|beliebig viele (?:würfel )?{_ASIDE})",
        r"(?:<start>|, |and )(?:set|put|setting|putting) any (?:dice |of them )?aside",
        r"(?:<start>|, |and )(?:keep|keeping|set aside) as many (?:dice )?as you (?:like|want)",
        rf"\bmit (?:beliebigem )?beiseitelegen\b|{STAY_KEPT}",
        r"(?<!no )\bdice (?:may|can) be (?:kept|set aside)",
        rf"\b(?:darfst|kannst)(?: du)?(?: dabei)?(?: beliebige?(?: viele)?)? würfel {_ASIDE}",
        rf"\b(?:darfst|kannst)(?: du)?(?: dabei)? beliebig viele {_ASIDE}",
        rf"<start>würfel {_ASIDE} (?:ist )?erlaubt",
        r"(?<!keine )\bwürfel dürfen (?:beiseite ?gelegt|behalten) werden",
    ),
}
_MANY = "(?:all|three|four|five|six|seven|eight|alle|drei|vier|fünf|sechs|sieben|acht)"
_PLAYING: dict[Players, tuple[str, ...]] = {
    1: _phrases(
        r"<start>(?:only you roll|(?:you )?(?:roll|play) alone|nur du würfelst|solo(?=:))",
        r"<start>(?:du würfelst|würfle) allein",
    ),
    2: _phrases(
        r"(?:time|another), two players each roll|^two players pass \w+ ",
        r"würfeln zwei spieler, jeder|^zwei spieler würfeln reihum",
        r"^(?:first the opponent rolls|zuerst würfelt der gegner)[^.]*(?:rival|gegnerischen)",
        r"<start>(?:both(?: players| of you)? roll|beide(?: spieler)? würfeln|duell?(?=[:.!]))\b",
        r"<start>(?:you roll first, then your opponent(?=\.)|you and (?:an|one|your) opponent"
        r"(?: each| both)? roll|erst würfelst du, dann dein (?:gegenüber|gegner)(?=\.))",
        r"<start>(?:challenge \w+ (?:player|opponent) to a duel|fordere [\w ]{1,30} zum duell)",
    ),
    "all": _phrases(
        rf"\b{_MANY} players (?:each roll|pass \w+ |start, and each round)",
        rf"würfeln {_MANY} spieler, jeder|^{_MANY} spieler (?:würfeln reihum|beginnen, und)",
        r"<start>(?:every(?:one|body)|all players) (?:rolls?|throws?|has a go)\b",
        r"<start>alle(?: spieler| mitspieler)? (?:würfeln|werfen|sind reihum dran)\b",
    ),
}
_EACH = _phrases(r"<start>(?:(?:each|every) player rolls|jeder(?: spieler)? würfelt)\b")

_CONDITION = r"\b(?:if|when|once you|unless|not|never|wenn|falls|sobald|nicht|nie)\b[^.!?:;]*$"
# Another player as the subject of the clause so far. "You and your opponent" are no others.
_OTHERS = (
    r"(?<!you and )(?<!du und )(?<!beat )(?<!against )(?<!than )(?<!gegen )(?<!schlage )"
    r"\b(?:(?:your|an?|the|each|every|all|dein\w*|der|die|ein|jeder?|alle) "
    r"(?:\w+ )?(?:opponents?|rivals?|neighbou?rs?|others|(?:other|next) players?|player (?:to|on)"
    r"|gegner\w*|gegenüber|mitspieler\w*|nachbar\w*|anderen? spieler\w*|nächste spieler\w*)"
    r"|^opponents?|another player|other players|(?:every|some)one else|die anderen(?! würfel)"
    r"|he|she|they|er)\b(?! and | und )(?:(?!\b(?:you|du)\b)[^.!?:;,])*$"
)
_BEGUN = r"\b(?:roll|throw|keep|aside|würfle|wirf|behalte|beiseite)\b|\bmay $"
_MORE_DICE = r"\b(?:an)?other\b|\b(?:second|third|rest|more dic?e|anderen?|weiteren?|zweiten)\b"
_MORE_ROLLS = (
    r"\b(?:again|then|other|keep \w+ dice and"
    r"|next|later|second|remaining|further|re-?roll\w*|once more"
    r"|noch|dann|danach|erneut|neu|weitere\w*|nächste\w*|spätere\w*|zweite\w*|übrige\w*)\b"
)
_SUCCESSIVE = r"in a row|in folge|(?:hinter|nach)einander"

_SAYS = {
    "text": N_('The text says "{words}", but {fact}.'),
    "text_de": N_('The German text says "{words}", but {fact}.'),
}
_KEPT = {"no": N_("no dice may be kept"), "yes": N_("dice may be kept")}
_WHO = {
    1: N_("the card is for one player"),
    2: N_("the card is a duel"),
    "all": N_("the card is for all players"),
}


@dataclass(frozen=True)
class _Claim:
    words: str
    number: int
    before: str
    after: str


def contradictions(card: TaskCard) -> tuple[Finding, ...]:
    """A warning for each field that `text` or `text_de` gets wrong."""
    return tuple(
        Finding(
            "text",
            "warning",
            phrase(sentence, words=words, fact=fact),
            remedy=phrase("The text does not enter into the odds; correct whichever is wrong."),
            column=column,
        )
        for column, sentence in _SAYS.items()
        for _, words, fact in wrong_words(card, column)
    )


def wrong_words(card: TaskCard, column: str) -> Iterator[tuple[str, str, Phrase]]:
    """Each field that the text in this column gets wrong, with its words and what is so."""
    text = " ".join(getattr(card, column).replace("’", "'").split())
    for field, check, subject in _CHECKS:
        if text and _has(subject, text.lower()):
            for words, fact in check(card, text.lower()):
                yield field, _as_typed(words.lstrip(", "), text), fact


def _as_typed(words: str, text: str) -> str:
    at = text.lower().find(words)
    typed = text[at : at + len(words)]
    return typed if typed.lower() == words else words


def _found(phrases: tuple[str, ...], text: str) -> Iterator[re.Match[str]]:
    """What stands under an "if" or a "not", or is said of another player, is no statement."""
    for pattern in phrases:
        for found in re.finditer(pattern, text):
            before = text[max(0, found.start() - 200) : found.start()]
            others = _has(_OTHERS, before) and not _has(r"^\W*(?:you|du)\b", found[0])
            if not (others or _has(_CONDITION, before)):
                yield found


def _claims(phrases: tuple[str, ...], text: str, plus: int = 0) -> list[_Claim]:
    return [
        _Claim(found[0], _number(found["n"]) + plus, text[: found.start()], text[found.end() :])
        for found in _found(phrases, text)
        if _number(found["n"])
    ]


def _number(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.get(word, 0)


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def _wrong(claims: list[_Claim], right: int | None) -> _Claim | None:
    """A text that has the right number anywhere is taken to mean something else by the others."""
    return claims[0] if claims and all(each.number != right for each in claims) else None


def _dice(card: TaskCard, text: str) -> Iterator[tuple[str, Phrase]]:
    if (dice := card.rolling.dice) is None:
        return
    goal = card.task.goal.text.lower() if card.task else ""
    claims = _claims(_DICE_OWNED, text) + [
        each
        for each in _claims(_DICE_ROLLED, text)
        # Fewer dice may be those that are left, or the first of several.
        if each.number >= dice.count
        or not (_has(_BEGUN, each.before) or _has(_MORE_DICE, each.after.partition(".")[0]))
    ]
    # "Three alike, and all three dice odd" is about those three.
    claims += [
        each
        for each in _claims(_DICE_ALL, text)
        if each.number not in map(_number, re.findall(r"\b(?:\d{1,4}|[^\W\d]+)\b", each.before))
    ]
    if _has(r"^(?:sum|product)\W+\d+$", goal):  # every die counts, so none can be picked out
        claims += _claims(_DICE_USED, text)
    # "Würfle mit zwei Würfeln eine Sechs" asks for two sixes, or for a sum.
    claims += [each for each in _claims(_DICE_WITH, text) if each.number > 2]
    # Dice can be counted over several rolls or players; else none can be named that is not there.
    if card.players == 1 and goal and not _has(r"total|seen|then", goal):
        claims += [each for each in _claims(_DICE_NAMED, text) if each.number > dice.count]
    if card.players != 1:  # "all six dice" may be everyone's
        own = rf"{_BEGUN}|^jeder |players pass|reihum|noch dabei ist"
        claims = [each for each in claims if each.number <= dice.count or _has(own, each.words)]
    if len(dice.kinds) > 1:
        some = {n for _, n in _parts(dice)} - {dice.count}
        claims = [each for each in claims if each.number not in some]
    if _dice_come_and_go(card):  # only the opening words surely speak of the first throw
        claims = [each for each in claims if not each.before or each.number == dice.count]
        claims = [each for each in claims if not _has(r"^(?:all|\w+ (?:dic?e|würfel))", each.words)]
    if wrong := _wrong(claims, dice.count):
        count = dice.count
        yield (
            wrong.words,
            later(say_for, count, "the card has 1 die", "the card has {n} dice", n=count),
        )
    elif found := next(_found(_NOTATION, text), None):
        afterwards = found.start() and _dice_come_and_go(card)
        if not (afterwards or _among(found, dice)):
            yield found[0], phrase("the card has {dice}", dice=dice)
    elif found := next(_found(_SHAPE, text), None):
        shapes = {len(die) for die, _ in dice.kinds}
        if _number(found["n"]) and int(found["sides"]) not in shapes:
            yield found[0], phrase("the card has {dice}", dice=dice)


def _dice_come_and_go(card: TaskCard) -> bool:
    rolling, lines = card.rolling, card.task and card.task.form == "fill"
    return bool(rolling.rules or lines or (rolling.dice and rolling.dice.explodes))


def _parts(dice: Dice) -> list[tuple[int, int]]:
    """The sides and number of the dice that a text may name together: a term, die or colour."""
    alike: Counter[Die] = Counter()
    for die, n in dice.kinds:
        alike[die] += n
    colours = [(0, dice.of(colour).count) for colour in dice.palette]
    return [(len(die), n) for die, n in (*dice.kinds, *alike.items())] + colours


def _among(written: re.Match[str], dice: Dice) -> bool:
    sides = _number(written["sides"]) or written["sides"].count(",") + 1
    return (sides, int(written["n"])) in _parts(dice)


def _rolls(card: TaskCard, text: str) -> Iterator[tuple[str, Phrase]]:
    rolls = card.rolling.rolls
    rules, dice = card.rolling.rules, card.rolling.dice
    if rolls is None or (card.task and card.task.form in ("relay", "knockout", "potato")):
        return  # there, "once" is each turn
    if (dice and dice.explodes) or (rolls == "unlimited" and rules.must_end):
        return  # the text may count what the dice or the rules allow
    limit = None if rolls == "unlimited" else rolls
    claims = _claims(_ROLLS_ALLOWED, text) + [
        each
        for each in _claims(_ROLLS_MADE, text)
        if (limit and each.number >= limit) or not _has(_MORE_ROLLS, each.before + each.after)
    ]
    # "In one roll" means at the same time.
    claims += [
        each
        for each in _claims(_ROLLS_TAKEN, text)
        if each.number > 1 and not _has(_SUCCESSIVE, text)
    ]
    if not rules.reroll_in_all:  # there, a re-roll is one die
        claims += _claims(_REROLLS, text, plus=1)
    if card.task and _has(
        r"\broll\b", card.task.goal.text.lower()
    ):  # the goal has a limit of its own
        claims = [each for each in claims if limit and each.number >= limit]
    if limit and not rules.must_end:
        claims += [_Claim(found[0], 0, "", "") for found in _found(_ENDLESS, text)]
    if wrong := _wrong(claims, limit):
        if limit is None:
            yield wrong.words, phrase("the card has no limit on rolls")
        else:
            yield (
                wrong.words,
                later(say_for, limit, "the card has 1 roll", "the card has {n} rolls", n=limit),
            )


def _keep(card: TaskCard, text: str) -> Iterator[tuple[str, Phrase]]:
    rolling = card.rolling
    if rolling.keep is None or rolling.rolls == 1:
        return
    if _dice_come_and_go(card) and (rolling.keep == "no" or rolling.rules.opponent):
        return  # stuck and placed dice are set aside, and an opponent lets you keep none
    right: Keep = "no" if rolling.keep == "no" else "yes"
    said = {keep: found[0] for keep in _KEEPING for found in _found(_KEEPING[keep], text)}
    if said and right not in said:
        yield said.popitem()[1], phrase(_KEPT[right])


def _players(card: TaskCard, text: str) -> Iterator[tuple[str, Phrase]]:
    said = {who: found[0] for who in _PLAYING for found in _found(_PLAYING[who], text)}
    if card.players == 1 and (each := next(_found(_EACH, text), None)):
        said["all"] = each[0]
    if said and card.players not in said:
        yield said.popitem()[1], phrase(_WHO[card.players])


# Each with words that all its phrases have: most texts then need none of them compiled or tried.
_CHECKS = (
    ("dice", _dice, rf"\b(?:{'|'.join(_NUMBERS)}|\d+) (?:\S+ )?(?:dic?e|würfel)|[\d ][dw][\d{{]"),
    (
        "rolls",
        _rolls,
        r"time\b|times|mal\b|\d ?[x×]|once|twice|thrice|oft|limit|beliebig|re-?roll|"
        rf"\b(?:{'|'.join(_NUMBERS)}|\d+) (?:roll|throw|tr[yi]|attempt|w[uü]rf(?!el)|versuch)",
    ),
    ("keep", _keep, r"keep|kept|hold|aside|always|seite|raus|behalt|liegen|keine"),
    (
        "players",
        _players,
        r"only you|alone|solo|nur du|alle|both|beide|duel|opponent|dein ge"
        r"|every|player|jeder|spieler|gegner",
    ),
)
