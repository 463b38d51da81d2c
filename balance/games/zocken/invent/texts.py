"""Writes the text of an invented card."""

from collections.abc import Iterator, Mapping

from balance.dice.dice import Face
from balance.games.zocken.invent.patterns import Pattern
from balance.odds.task import Players, Task
from balance.text.language import say, say_for
from balance.text.numbers import listed


def card_text(pattern: Pattern, numbers: Mapping[str, Face], task: Task, players: Players) -> str:
    """The pattern's sentence, with who rolls and the keeping rules, in the current language.

    Dice, rolls and the dot stand beside a card's text, not in it.
    """
    opening, closing = _among_players(task, players)
    body = say(pattern.text, **numbers)
    return " ".join(filter(None, (opening, body, *_rules(task), *closing)))


def _among_players(task: Task, players: Players) -> tuple[str, list[str]]:
    if players == 1:
        return "", []
    if task.form == "relay":
        return say("Roll in turn, you first."), []
    if task.form == "potato":
        return say("Roll in turn, you first."), [say("The last one left wins.")]
    if task.goal.versus:
        return say("Your opponent rolls first, and only once."), [say("If you fail, they win.")]
    if task.form == "unique":
        return say("Both roll at once.") if players == 2 else say("Everyone rolls."), []
    if task.form == "second":
        return say("Everyone rolls."), [say("Among equals you rank first, then clockwise.")]
    tie = say("A tie goes to you.")
    if players == "all":
        tie = say("Ties go to you first, then clockwise.")
    if task.form == "knockout":
        return say("Everyone rolls."), [say("The last one left wins."), tie]
    if task.form == "contest":
        opening = say("You roll first, then your opponent.")
        if players == "all":
            opening = say("Everyone has a go, you first.")
        stop = "" if task.rolls == 1 else say("Stop when you like; your last roll counts.")
        return opening, [stop, tie]
    opening = say("Both roll at once.") if players == 2 else say("Everyone rolls at once.")
    return opening, [say("The first to do it wins."), tie]


def _rules(task: Task) -> Iterator[str]:
    rules = task.rules
    if task.dice.explodes:
        yield say("An exploding die that shows its highest face adds another die.")
    if task.keep == "lock":
        yield say("Dice set aside stay aside.")
    if n := rules.at_least:
        yield say("Set aside at least {n} more before each reroll.", n=n)
    if most := rules.reroll:
        yield say_for(
            most, "Reroll only one die at a time.", "Reroll at most {n} at a time.", n=most
        )
    if most := rules.reroll_in_all:
        yield say("Of your dice, reroll at most {n} in all.", n=most)
    if rules.only:
        faces = listed(list(map(str, rules.only)), "or")
        yield say("Set aside only dice that show {faces}.", faces=faces)
    if rules.stuck:
        faces = listed(list(map(str, rules.stuck)), "or")
        yield say("A die that shows {faces} cannot be rerolled.", faces=faces)
    if rules.drop:
        faces = listed(list(map(str, rules.drop)), "or")
        yield say("A die that shows {faces} leaves after that roll.", faces=faces)
    if n := rules.lose:
        yield say_for(
            n, "Give up a die before each reroll.", "Give up {n} before each reroll.", n=n
        )
    if rules.opponent:
        yield say("An opponent picks the dice that you reroll.")
