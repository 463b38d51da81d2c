"""Seeded cards that combine colours, powers, keeping rules, lines, scores and the other forms."""

import random
import re
from dataclasses import replace

from tests.oracle import terms as t
from tests.oracle.cards import POOLS
from tests.oracle.rules import HISTORY, Card, Powers, Rules, d, throws
from tests.oracle.writers import ColourWriter, TableWriter, until

FORMS = ["plain", "then", "every", "finally", "contest", "relay", "fill", "score", "knockout"]
MORE_POOLS = [(d(3),) * 3, (d(2),) * 3, (d(2), d(3), d(3)), ((1, 2, "joker"),) * 3, (d(4),) * 2]
SYMBOL_POOLS = [
    (("sword", "2 sword", "sword+shield"),) * 2,
    (("sword+shield", "sword+shield", "shield", "blank"),) * 3,
    (("2 sword", "2 sword", "skull"),) * 3,
    ((1, 2, "2 coin+skull"), ("coin", "2 coin+skull", 2)),
]
POKER_POOLS = [(d(2),) * 5, ((1, 2, "skull"),) * 4, ((1, 2), (2, 3), (3, 4), (4, 4), (5, 1, 4))]
NUMBERED = "product|min|max|straight|highest|lowest|die|sets|can_sum|ahead|behind"
NEVER = 12  # more rolls than any card here lasts when its rules must end it


def some_rules(rng, keep, faces):
    options = {
        name: tuple(rng.sample(faces, rng.choice([1, 1, 1, 2]))) for name in ("stuck", "drop")
    }
    options["drop"] = tuple(face for face in options["drop"] if face not in options["stuck"])
    options["lose"] = rng.choice([1, 1, 1, 2])
    if keep != "no":
        options |= {"reroll": rng.choice([1, 1, 2]), "in_all": rng.choice([1, 2, 3])}
    names = list(options)
    if keep == "lock":
        options["at_least"] = rng.choice([1, 1, 2])
        names += ["at_least"] * 3
    return Rules(**{name: options[name] for name in rng.choices(names, k=rng.choice([1, 1, 2, 3]))})


def some_powers(rng, dice, faces):
    options = {"wild": tuple(rng.sample(faces, rng.choice([1, 1, 1, 2]))), "change": 1}
    if all(t.numbers(s) == list(s) and len(set(s)) == max(s) - min(s) + 1 for s in dice):
        options |= {"flip": rng.choice([1, 1, 2]), "nudge": rng.choice([1, 1, 2])}
    return Powers(**{n: options[n] for n in rng.choices(list(options), k=rng.choice([1, 1, 2]))})


def clash(dice, rules):
    """Whether a face with several symbols would both stick and drop."""
    shown = (set(t.symbols(face)) for sides in dice for face in sides)
    return any(each & set(rules.stuck) and each & set(rules.drop) for each in shown)


def combined(seed, forms=FORMS, table=False, versus=False, tie_breakers=False):
    """A card that the language defines, small enough for brute force.

    With `table` it may also have conditions as numbers, `if`, `poker`, `of new`, `only` and faces
    with several symbols. `versus` and `tie_breakers` need that, and forms that take them.
    """
    rng = random.Random(seed)
    pick = rng.choice

    def chance(p):
        return rng.random() < p

    form, dice = pick(forms), pick(POOLS + MORE_POOLS * 3)
    if table and chance(0.3):
        dice = pick(SYMBOL_POOLS * 2 + POKER_POOLS * (not versus))
    if versus and len(throws(dice, ())) > 6:  # each throw of the rival is a card of its own
        dice = dice[:2]
    faces = list(dict.fromkeys(t.shown(face for sides in dice for face in sides)))
    card = Card(dice, 1, "no", players=1 if form == "score" or versus else pick([1, 1, 2, 3]))
    if form in ("contest", "relay", "knockout"):
        card = replace(card, players=pick([2, 3]))
    if len(dice) > 1 and chance(0.35):
        reds, other = rng.randrange(1, len(dice)), pick(["blue", "blue", ""])
        card = replace(card, colours=("red",) * reds + (other,) * (len(dice) - reds))
    if chance(0.25) and dice not in SYMBOL_POOLS + [pool[:2] for pool in SYMBOL_POOLS]:
        card = replace(card, powers=some_powers(rng, dice, faces))
    if form not in ("relay", "knockout"):
        card = replace(card, keep=pick(["no", "yes", "lock"]))
        if chance(0.7):
            card = replace(card, rules=some_rules(rng, card.keep, faces))
        if table and card.keep != "no" and chance(0.4):
            only = tuple(rng.sample(faces, pick([1, 1, 2])))
            card = replace(card, rules=card.rules._replace(only=only))
        if clash(dice, card.rules):
            card = replace(card, rules=card.rules._replace(drop=()))
        if chance(0.2):
            calls = pick([tuple(faces[:2]), (0, 1), (1, -1), range(1, 3)])
            card = replace(card, calls=calls, call_each=chance(0.5))
    if card.players == 1 and form not in ("fill", "score") and not (versus or card.rules.only):
        rules = card.rules._replace(opponent=card.keep == "yes" and chance(0.3))
        card = replace(card, rules=rules, opponent_calls=card.calls != (None,) and chance(0.4))
    opposed = card.rules.opponent or card.opponent_calls
    banned = ["prev|first|total|seen"] if any(card.powers) or form in ("fill", "knockout") else []
    may_explode = form in ("plain", "then", "every", "finally") and dice[0] in map(d, (2, 3, 4))
    if may_explode and not versus and not any(card.rules + card.powers) and chance(0.4):
        colours = card.colours and (card.colours[0], card.colours[-1])
        card = replace(card, dice=dice[:2], colours=colours, keep="no", exploding=1)
        banned += ["sets|can_sum"] + ["prev|first|total|seen"] * (len(card.dice) > 1)
    if chance(0.5):
        banned += ["prev|first|total|seen"]

    must_end = card.rules.at_least or card.rules.lose or card.rules.in_all
    if not opposed and form not in ("relay", "knockout") and chance(0.3):
        if must_end:
            card = replace(card, unlimited=True)
        elif card.players == 1 and form in ("plain", "then", "fill"):
            card = replace(card, rolls=None)
            banned += ["prev|first|total|seen|roll"]
    if form == "knockout":
        banned += ["roll"]
    other_throws = ["rival"] * versus + ["new"] * (table and chance(0.5))
    if (card.colours or other_throws) and len(t.numbers(card.powers.wild)) < len(card.powers.wild):
        # The brute force reads a wild name as a number on dice of every colour, or of none.
        banned += [NUMBERED]

    def writer_for(other_throws, numbers_only=False):
        pool = rng, card.dice, card.colours, card.calls, 3, numbers_only
        if not table:
            return ColourWriter(*pool)
        return TableWriter(*pool).reading(card.dice, card.calls, other_throws)

    wild_joker = card.powers.wild == ("joker",) == dice[0][2:]
    writer = writer_for([] if form == "fill" else other_throws, wild_joker)
    division = r"(//|%) (?!\()" if table else "// |% "  # a divisor in brackets is never 0

    def write(make, *more_banned):
        words = re.compile(rf"\b({'|'.join([*banned, *more_banned, 'nothing'])})\b|{division}")
        return until(make, lambda made: not words.search(made.text))

    depth = pick([0, 0, 1, 1, 2])
    if form != "knockout" and chance(0.3):
        plain = writer_for(other_throws)
        card = replace(card, unless=write(lambda: plain.rare(pick([0, 0, 1]))))
    if form in ("contest", "score", "knockout"):
        word = form if form == "knockout" else pick(["", "", "finally"])
        card = replace(card, form=word, contest=pick(["most", "most", "least"]))
        card = replace(card, scored=form == "score")
        if card.scored and card.contest == "least":
            value = write(lambda: writer.value(depth), "prev|first|min|max|die")
            card = replace(card, score=value, unless=None)
        else:
            card = replace(card, score=write(lambda: writer.value(depth)))
            if form != "knockout" and chance(0.4):
                card = replace(card, stages=(write(lambda: writer.condition(pick([0, 1]))),))
    elif form == "fill":
        lines = tuple(write(writer.line) for _ in range(min(len(dice), pick([1, 2, 2, 2, 3]))))
        card = replace(card, stages=lines, form=pick(["fill", "fill several"]))
        card = replace(card, any_order=chance(0.6))
    else:
        make = writer.condition if form in ("every", "then") else writer.rare
        stages = tuple(write(lambda: make(depth)) for _ in range(2 if form == "then" else 1))
        card = replace(card, stages=stages, form="" if form in ("plain", "then") else form)

    if tie_breakers:
        values = (write(lambda: writer.value(pick([0, 0, 1]))) for _ in range(pick([1, 1, 2, 3])))
        card = replace(card, tie_breakers=tuple((pick(["most", "least"]), v) for v in values))
    if versus:
        card = replace(card, versus=True, players=2)

    if card.rolls is None or form == "knockout":
        return card
    if card.unlimited:
        return replace(card, rolls=NEVER)
    rolls = pick([1, 2, 2, 3, 3, 3, 4])
    if HISTORY.search(card.goal) or form == "relay":
        branches = len(throws(card.kinds, ())) * (len(card.calls) if card.call_each else 1)
        most = 100 if versus or card.reads_new else 500
        while rolls > 1 and branches ** (rolls * (card.players if form == "relay" else 1)) > most:
            rolls -= 1
    return replace(
        card, rolls=max(rolls, len(card.stages) * (form == "then" or card.form == "fill"))
    )
