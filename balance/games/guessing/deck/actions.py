"""Tells an order to a player, in English or German, from a clue that sounds like one."""

import re

from balance.games.guessing.checks.text import plain_words

_COUNT = r"(\d+|an?|one|two|three|four|five|six|ten|ein(en?)?|zwei|drei|vier|fue?nf|sechs|zehn)"
_STEP = "(spaces?|fields?|squares?|steps?|places?|feld(ern?)?|schritte?)"
_STEPS = f"(up to |by |um |bis zu )?{_COUNT} {_STEP}"
_WAY = "(back(wards?)?|forwards?|ahead|on|(vor|ruck)warts|vor|zurue?ck|weiter|nach (vorne?|hinten))"
_GO = "(go(es)?|moves?|advances?|jump|step|retreat|(geh|rue?ck|zieh|spring)(e|s?t|en( sie)?)?)"
_TURN = r"(\w+ ){0,3}(turns?|rounds?|go|runden?|mal|zug)"
_PLAYER = r"(\w*spieler\w*|players?|opponents?|leader|fuhrenden|gegner\w*|nachbar\w*|neighbou?r)"
_GAIN = f"({_COUNT} )?(extra |bonus ?)?(points?|chips?|tokens?|punkte?|jokers?)"
_ORDERS = (
    # Miss a turn
    f"(miss(es)?|skips?|loses?|sits? out|forfeit|verlier(e|st)|uberspringe|pausiere) {_TURN}",
    rf"sit {_TURN} out|(setze?|setzt|setzen) (sie )?({_TURN}( lang)? |\w+mal )?aus",
    rf"((die nachste|diese|{_COUNT}) (runden?|mal|zug) |\w+mal |\d ?x )?(aussetzen|pausieren)",
    f"{_COUNT} runden? pause|no guess this {_TURN}",
    "(in )?dieser? runde (darfst du )?nicht raten",
    # Move
    rf"{_GO} ((mit )?deiner? (spiel)?figur |your \w+ )?({_WAY} )?{_STEPS}( {_WAY})?",
    f"{_STEPS} {_WAY}( ?(gehen|rucken|ziehen))?|{_WAY} {_STEPS}",
    f"{_GO} ({_WAY} {_COUNT}|{_COUNT} {_WAY})|advance {_COUNT}",
    "((go|move) )?(back|return) to (the )?start",
    "((gehe?|kehre) )?zurue?ck (zum|auf|an den) (start(feld)?|los)",
    rf"{_GO} ({_WAY} )?(bis )?(to|zum|auf) (the |das )?(next|last|nachsten?|letzten?) "
    rf"\w* ?{_STEP}( {_WAY})?",
    r"(swap|switch|change|trade|tausche?) (\w+ ){0,2}(places?|positions?|platze?) "
    rf"(with|mit) (\w+ ){{0,3}}{_PLAYER}( \w+){{0,3}}",
    # Go again
    "((take|have|get) )?(another|(an )?extra|(a )?free|a second) (turn|guess|go)",
    "(guess|roll|go) again|(rate|wurfe?le) (noch ?(ein)?mal|erneut)",
    "(noch ?(ein)?mal|erneut|zweimal) (raten|wurfeln|dran|an der reihe)|extra ?zug",
    # Take or give
    f"(take|gain|get|lose|nimm|erhalte|erhaltst|bekommst|verliere|verlierst) (dir )?{_GAIN}",
    f"(gib|give up|pay) {_GAIN}( ab)?",
    "draw (a new|another) card|ziehe? eine neue karte",
)
_ACTION = re.compile("|".join(_ORDERS))
# Who is told, and how: "The next player", "Du musst".
_BEFORE = re.compile(
    rf"(?!(i|ich|my|mein\w*)\b)(\w+ ){{0,2}}({_PLAYER}|reader|vorleser|everyone( else)?) |"
)
_FILLER = re.compile(
    r"\b(leider|sofort|jetzt|nun|bitte|now|immediately|please) ?"
    r"|^((you|to|du|sie|must|may|can|have|muss|mussen|musst|darf|durfen|darfst|bist) )+"
)
_CRY = re.compile(r"(?i)^(?!(i|ich|my|mein\w*)\b)\w+( \w+)?\s*([!:,.]|\s[-–])\s*(?=\w)")
_SIGNED = re.compile(rf"(?i)[+−-] ?\d+ ({_STEP}|{_GAIN})")
_LONGEST = 100


def reads_as_action(text: str) -> bool:
    """Whether the whole text is an order, perhaps after a cry such as "Pech gehabt!"."""
    if len(text) > _LONGEST:
        return False
    return bool(_SIGNED.fullmatch(text)) or any(map(_is_order, {text, _CRY.sub("", text)}))


def _is_order(text: str) -> bool:
    words = _BEFORE.sub("", _FILLER.sub("", plain_words(text)), count=1)
    orders = re.split(" (?:and|und) ", _FILLER.sub("", words).strip())
    return all(map(_ACTION.fullmatch, orders))
