"""Seeded cards where players meet or push their luck, and older forms with the words of those."""

import random
from dataclasses import replace

from tests.oracle import terms as t
from tests.oracle.cards import POOLS
from tests.oracle.combined import FORMS, SYMBOL_POOLS, combined, some_powers
from tests.oracle.rules import HISTORY, Card, Powers, Rules, d, throws
from tests.oracle.writers import LOOKS_BACK, TableWriter, until

TABLE_FORMS = ["words", "tie-breakers", "versus", "placing", "potato", "luck"]
SMALL_POOLS = [pool for pool in POOLS + SYMBOL_POOLS if len(throws(pool, ())) <= 6]
LUCK_POOLS = [(d(2),), (d(3),), (d(4),), (d(2),) * 2, (d(3),) * 2, (d(2), d(3)), SYMBOL_POOLS[0]]


def table_card(seed, form):
    rng = random.Random(seed)
    if form == "words":
        return combined(seed, [*FORMS, "plain", "then", "contest", "score"], table=True)
    if form == "tie-breakers":
        return combined(seed, ["contest"], table=True, tie_breakers=True)
    if form == "versus":
        return combined(seed, ["plain", "then", "every", "finally"], table=True, versus=True)
    if form == "placing":
        card = combined(seed, ["knockout"], table=True)
        card = replace(card, form=rng.choice(["unique", "second"]), players=rng.choice([2, 3, 4]))
        # Without its power, a wild name may be no number.
        return table_card(f"{seed}'", form) if any(card.powers) else card
    return potato(rng) if form == "potato" else luck(rng)


def writer_for(rng, card, throws):
    writer = TableWriter(rng, card.dice, card.colours, card.calls, 3)
    return writer.reading(card.dice, card.calls, throws)


def write(make, *banned):
    """A term without these words, which divides by nothing."""
    words = ("// ", "% ", *banned)
    return until(make, lambda term: not any(word in term.text for word in words))


def coloured(rng, card):
    if len(card.dice) == 1 or rng.random() < 0.7:
        return card
    return replace(card, colours=("red",) + ("blue",) * (len(card.dice) - 1))


def potato(rng):
    """Its condition may be one that is never met, for which the card must be refused."""
    card = Card(rng.choice(SMALL_POOLS), None, "no", form="knockout relay")
    card = coloured(rng, replace(card, players=rng.choice([2, 3, 4, 5])))
    writer = writer_for(rng, card, rng.choice([[], [], ["new"]]))
    met = write(lambda: writer.rare(rng.choice([0, 1, 1])), "total", "roll")
    late = t.compare(t.ROLL, ">=", rng.choice([2, 3, 5]))
    enough = t.compare(t.total(writer.gain()), rng.choice([">", ">="]), rng.choice([2, 3, 7]))
    options = [met, met, met, enough, t.either(met, enough), t.either(late, met)]
    if not HISTORY.search(met.text):
        options += [t.both(late, met)]
    return replace(card, stages=(rng.choice(options),))


def luck(rng):
    """A score with unlimited rolls, where every die can drop or every roll can lose it all."""
    pick, dice = rng.choice, rng.choice(LUCK_POOLS)
    card = Card(dice, None, pick(["no", "no", "yes", "lock"]), contest="most", scored=True)
    card = coloured(rng, card)
    faces = list(dict.fromkeys(t.shown(dice[0])))
    if rng.random() < 0.15:
        card = replace(card, calls=tuple(faces[:2]), call_each=pick([True, False]))
    writer = writer_for(rng, card, pick([[], ["new"]]))
    fatal = pick(faces)
    if card.keep != "no" and rng.random() < 0.4:
        card = replace(card, rules=pick([Rules(only=(pick(faces),)), Rules(reroll=1)]))
    if rng.random() < 0.45:
        card = replace(card, rules=card.rules._replace(drop=(fatal,)), form=pick(["", "finally"]))
        card = replace(card, contest=pick(["most", "most", "least"]))
    else:
        risks = [t.has(fatal), t.of(t.has(fatal), "new"), t.compare(t.count(fatal), ">=", 1)]
        card = replace(card, unless=pick(risks))

    undecided = ["min", "max", "die"] * (card.contest == "least")
    now = until(
        lambda: write(lambda: writer.value(pick([0, 1])), *undecided),
        lambda value: not LOOKS_BACK.search(value.text),
    )
    total = t.total(writer.gain())
    values = [
        now,
        now,
        total,
        total,
        total,
        t.calculate(2, "*", total),
        t.calculate(total, "+", now),
    ]
    card = replace(card, score=pick(values))
    if card.contest == "most" and rng.random() < 0.3:
        tests = [write(lambda: writer.condition(0), "roll", "total")]
        tests += [t.compare(total, ">=", 3)] * (card.score is not now)
        card = replace(card, stages=(pick(tests),))
    may_have_powers = not HISTORY.search(card.goal) and dice not in SYMBOL_POOLS
    powers = some_powers(rng, dice, faces) if may_have_powers and rng.random() < 0.3 else Powers()
    return replace(card, powers=powers)
