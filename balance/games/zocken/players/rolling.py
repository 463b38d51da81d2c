"""How a card is rolled, in the players' words."""

import re
from collections.abc import Iterator

from balance.dice.dice import Dice, Face, Term
from balance.games.zocken.card import TaskCard
from balance.odds.task import Rules
from balance.text import numbers
from balance.text.language import N_, language, say, say_for

_COLOURS = (N_("red"), N_("yellow"), N_("green"), N_("blue"), N_("white"), N_("black"))
_KNOCKOUTS = {"knockout": N_("one roll a round"), "potato": N_("one roll each, in turn")}


def how_to_roll(card: TaskCard) -> str:
    """Its dice, rolls and keeping in words. A card shows these as symbols, not in its text."""
    rolling = card.rolling
    parts = [_dice(rolling.dice)] if rolling.dice else []
    if card.task and card.task.form in _KNOCKOUTS:
        parts.append(say(_KNOCKOUTS[card.task.form]))
    elif rolling.rolls == "unlimited":
        parts.append(say("no limit on rolls"))
    elif rolling.rolls:
        parts.append(numbers.counted(rolling.rolls, "roll", "rolls"))
    if keeps_dice(card) and rolling.keep == "lock":
        parts.append(say("kept dice stay aside"))
    elif keeps_dice(card) and not rolling.rules.only:
        parts.append(say("keep any"))
    return "; ".join(filter(None, [", ".join(parts), *_clauses(card)]))


def dice_label(dice: Dice) -> str:
    """What stands beside the symbol of a die: "5", or "2d8 + 1d4"."""
    return str(dice.count) if str(dice) == f"{dice.count}d6" else _dice(dice)


def special_rules(card: TaskCard) -> str:
    """How a card is rolled, as far as no symbol says it."""
    form = card.task.form if card.task else None
    clauses = [say(_KNOCKOUTS[form])] if form in _KNOCKOUTS else []
    if card.rolling.keep == "lock" and keeps_dice(card):
        clauses.append(say("kept dice stay aside"))
    return "; ".join([*clauses, *_clauses(card)])


def keeps_dice(card: TaskCard) -> bool:
    """Whether the player may set dice aside between rolls."""
    passed = card.task is not None and card.task.form in ("relay", *_KNOCKOUTS)
    return card.rolling.keep in ("yes", "lock") and not passed and not card.rolling.rules.opponent


def _dice(dice: Dice) -> str:
    if dice.palette or dice.explodes:
        return " + ".join(map(_term, dice.terms))
    text, count = str(dice), dice.count
    if text == f"{count}d6":
        return say_for(count, "{count} die", "{count} dice", count=count)
    return re.sub(r"(?<=\d)d(?=[\d{])", "W", text) if language() == "de" else text


def colour_name(colour: str) -> str:
    """A common colour in the current language, and any other as it was typed."""
    return say(colour) if colour in _COLOURS else colour


def _term(term: Term) -> str:
    plain = _dice(Dice(((term.die, term.number),)))
    return f"{plain} ({colour_name(term.colour)})" if term.colour else plain


def _clauses(card: TaskCard) -> Iterator[str]:
    if card.task and card.task.goal.versus:
        yield say("your opponent rolls first, and only once")
    if card.rolling.dice:
        yield from _explosions(card.rolling.dice)
    yield from _rules(card.rolling.rules, card.task.form if card.task else None)


def _explosions(dice: Dice) -> Iterator[str]:
    if exploding := [term for term in dice.terms if term.explodes]:
        clause = say("a die that shows its highest number adds another")
        some = say("{clause} (only {dice})", clause=clause, dice=" + ".join(map(_term, exploding)))
        yield clause if len(exploding) == len(dice.terms) else some


def _rules(rules: Rules, form: str | None) -> Iterator[str]:
    def dice(count: int) -> str:
        return say_for(count, "{count} die", "{count} dice", count=count)

    def faces(these: tuple[Face, ...]) -> str:
        return numbers.listed(these, "or", None)

    if rules.only:
        yield say("set aside only dice that show {faces}", faces=faces(rules.only))
    if rules.at_least:
        yield say("set aside at least {dice} before each further roll", dice=dice(rules.at_least))
    if rules.reroll:
        yield say("reroll at most {dice} each time", dice=dice(rules.reroll))
    if rules.reroll_in_all:
        yield say("reroll at most {dice} in all", dice=dice(rules.reroll_in_all))
    if rules.stuck:
        yield say("a die that shows {faces} is never rolled again", faces=faces(rules.stuck))
    if rules.drop:
        yield say("a die that shows {faces} leaves after that roll", faces=faces(rules.drop))
    if rules.lose and form in ("plain", "fill"):
        yield say("give up {dice} after each miss", dice=dice(rules.lose))
    elif rules.lose:
        yield say("give up {dice} after each roll", dice=dice(rules.lose))
    if rules.opponent:
        yield say("an opponent picks the dice to roll again")
