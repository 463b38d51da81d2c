"""Read-back: the idioms, and that goals which differ never read alike."""

import random
from itertools import product

import pytest
from hypothesis import given

from balance.dice.dice import parse_dice
from balance.explain.readback import read_back
from balance.goals.parse import parse_goal
from balance.odds.task import parse_keeping
from balance.text.language import LANGUAGES, speaking
from tests.oracle import terms as t
from tests.oracle.cards import POOLS, Writer, cards, examples
from tests.oracle.rules import Card, d


@pytest.fixture(params=LANGUAGES)
def each_language(request):
    with speaking(request.param):
        yield


def words(goal, dice=5, rolls=3, keep="no", seats=1):
    return read_back(parse_goal(goal), parse_dice(dice), rolls, keep, seats)


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("kind >= 4", "Win as soon as at least four dice show the same face."),
        ("3 < kind", "at least four dice show the same face"),
        ("kind == 3", "the most common face shows exactly three times"),
        ("count(even) == 5", "all five dice show an even number"),
        ("every not has(1)", "Win if, on every throw, no die shows a 1."),
        ("finally total(sum) <= 8", "on the last throw, the running total is at most 8"),
        ("5 <= sum <= 9", "the sum is from 5 to 9"),
        ("sum not in (7, 11)", "the sum is none of 7 and 11"),
        ("sum % 2 != 0", "the sum is odd"),
        ("has(4, 5, 8)", "separate dice show a 4, a 5 and an 8"),
        ("(max - min) * 2 > sum", "(the highest die minus the lowest die) times 2 is more than"),
        ("max > prev(max)", "is more than the previous throw's highest die"),
        ("total(has(6)) >= 2", "shows a 6 in at least two of the throws so far"),
        ("call each x in 1..6: has(x)", "Before each roll, call a number from 1 to 6."),
        ("has(6) unless has(1)", "as soon as at least one die shows a 1, you lose"),
    ],
)
def test_idioms(goal, said):
    assert said in words(goal)


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("3 < kind", "sobald gilt: mindestens vier Würfel zeigen dieselbe Seite."),
        ("count(even) == 5", "alle fünf Würfel zeigen eine gerade Zahl"),
        ("every not has(1)", "wenn in jedem Wurf gilt: kein Würfel zeigt eine 1."),
        ("finally total(sum) <= 8", "letzten Wurf gilt: die laufende Gesamtsumme ist höchstens 8"),
        ("total(count(6)) >= 2", "Gesamtsumme aus der Anzahl der 6er"),
        ("total(sum - 1) >= 9", "Gesamtsumme aus dem Wert (die "),
        ("5 <= sum <= 9", "die Summe ist im Bereich von 5 bis 9"),
        ("sum not in (7, 11)", "die Summe ist weder 7 noch 11"),
        ("sum % 2 != 0", "die Summe ist ungerade"),
        ("abs(max - product) > 3", "zwischen der höchsten Zahl und dem Produkt ist größer als 3"),
        ("sum % 3 != 0", "die Summe ist nicht durch 3 teilbar"),
        ("max > prev(max)", "ist größer als die höchste Zahl des vorigen Wurfs"),
        ("call x in (0, 1): sum % 2 == x", "wird „gerade“ oder „ungerade“ angesagt"),
        ("call x in (0, 1): sum % 2 == x", "wie angesagt gerade oder ungerade."),
        ("call x in (0, 1): not sum % 2 == x", "nicht (die Summe ist wie angesagt gerade oder"),
        ("call x in (0, 1): sum % 2 == x and max > x", "wird 0 oder 1 angesagt"),
        ("call x in (0, 1): sum % 2 == x and max > x", "gerade (0) oder ungerade (1)"),
        ("call each x in (-1, 1): (sum - prev(sum)) * x > 0", "höher oder niedriger als"),
        ("has(6) unless has(1)", "sobald gilt: mindestens ein Würfel zeigt eine 1."),
    ],
)
def test_german_idioms(goal, said):
    with speaking("de"):
        assert said in words(goal)


@pytest.mark.usefixtures("each_language")
def test_every_form_and_way_of_playing_reads_differently():
    bodies = ["{}", "every {}", "finally {}", "relay {}", "{} then has(2)", "has(2) then {}"]
    bodies += [
        f"{a}{b} sum{c}"
        for a in ("", "finally ")
        for b in ("most", "least")
        for c in ("", " if {}")
    ]
    said = [
        words(call + body.format("has(1)") + unless, seats=seats, keep=keep)
        for call in ("", "call x in 1..4: ", "call each x in 1..4: ", "call x in (1, 4): ")
        for body, unless in product(bodies, ("", " unless has(6)"))
        for seats, keep in product((1, 2, 4), ("no", "yes", "lock"))
        if "relay" not in body or (not call and keep == "no" and seats > 1)
    ]
    assert len(set(said)) == len(said)


def assert_unambiguous(conditions, dice, calls, probes):
    meanings = {}
    for condition in conditions:
        card = Card(dice, 3, "no", (condition,), calls=calls)
        meaning = [condition.on(history) for history in probes]
        other, known = meanings.setdefault(words(card.goal, card.fields["dice"]), (card, meaning))
        assert known == meaning, (card, other)


class SeededWriter(Writer):
    def pick(self, options):
        return self.draw.choice(options)


@pytest.mark.parametrize("dice", POOLS[::3], ids=str)
@pytest.mark.usefixtures("each_language")
def test_conditions_that_differ_read_differently(dice):
    writer = SeededWriter(random.Random(1), dice, (0, 1), 3)
    conditions = [writer.condition(n % 3) for n in range(200)]
    assert_unambiguous([*conditions, *map(t.negate, conditions)], dice, (0, 1), writer.probes)


@pytest.mark.usefixtures("each_language")
def test_grouping_is_never_lost():
    dice = (d(6),) * 3
    wraps = [lambda v: v, t.prev, t.total, t.minus, t.absolute]
    a, b, c = t.count(5, 6), t.MAX, t.SUM
    values = []
    for one, two, wrap in product(t.ARITHMETIC, ("+", "-", "*"), wraps):
        values += [
            t.calculate(wrap(t.calculate(a, one, b)), two, c),
            t.calculate(t.calculate(wrap(a), one, b), two, c),
            wrap(t.calculate(t.calculate(a, one, b), two, c)),
            t.calculate(c, two, wrap(t.calculate(a, one, b))),
            t.calculate(wrap(t.calculate(c, two, a)), one, b),
        ]
    conditions = [t.compare(value, ">", t.MIN) for value in values]
    p, q, r = t.has(1, 2), t.among(t.SUM, 9, 10), t.compare(2, "<", t.MAX, "<", 6)
    tests = [lambda v: v, t.negate, t.prev, lambda v: t.compare(t.total(v), ">=", 2)]
    for one, two, wrap in product((t.both, t.either), (t.both, t.either), tests):
        conditions += [one(wrap(two(p, q)), r), one(p, wrap(two(q, r))), wrap(one(p, two(q, r)))]
        conditions += [one(two(wrap(p), q), r), one(p, two(q, wrap(r)))]
    assert_unambiguous(conditions, dice, (None,), Writer(None, dice, (0,), 3).probes)


@pytest.mark.parametrize("language", LANGUAGES)
@examples(60)
@given(cards())
def test_any_card_reads_as_sentences(language, card):
    with speaking(language):
        said = words(card.goal, card.fields["dice"], card.rolls, card.keep, card.players)
    assert said[0].isupper() and said.endswith(".")
    assert said.count("(") == said.count(")")
    assert not set(said) & set("=<>*%_/")


@pytest.mark.usefixtures("each_language")
def test_deep_goals_stay_short():
    chain = "sum"
    for _ in range(40):
        chain = f"total(0 < {chain} < 9)"
    for goal in (f"{chain} > 1", " + ".join(["sum"] * 95) + " > 1"):
        assert len(words(goal)) < 10 * len(goal)


def card_words(goal, dice="2 red + 2 blue", rolls=3, keep="yes", seats=1):
    keep, rules = parse_keeping(keep)
    return read_back(parse_goal(goal), parse_dice(dice), rolls, keep, seats, rules)


@pytest.mark.usefixtures("each_language")
def test_colours_powers_rules_lines_and_scores_are_all_said():
    values = ["sum", "max", "kind", "count(6)", "count(5, 6)", "seen", "total(sum)", "prev(min)"]
    tests = [f"{v} {{}} >= 2" for v in values] + [f"{v} {{}} > min" for v in values]
    tests += ["has(6) {}", "has(5, 6) {}", "groups(2) {}", "can_sum(7) {}", "max(sum {}, 3) > 4"]
    goals = [test.format(of) for test in tests for of in ("", "of red", "of blue")]
    bodies = ["has(6)", "score sum", "score least sum", "finally score sum", "most sum"]
    bodies += [f"fill {s}has(6){j} has(5)" for s in ("", "several ") for j in (",", " then")]
    powers = ["wild(1)", "wild(1, 2)", "change(1)", "flip(1)", "nudge(1)", "flip(2) and nudge(1)"]
    goals += [f"{body} with {power}" for body in bodies for power in powers]
    goals += [f"{who}call x in 1..3: has(x)" for who in ("", "opponent ")]
    keeps = ["yes", "yes, opponent", "yes, reroll 2", "yes, reroll 2 in all", "yes, stuck(1)"]
    keeps += ["yes, drop(1)", "yes, lose 1", "yes, lose 2", "lock, at least 1", "lock, at least 2"]
    said = [card_words(goal, keep=keep) for goal in goals for keep in keeps]
    said += [card_words(f"knockout {end} sum", 2, 1, "no", 3) for end in ("most", "least")]
    assert len(set(said)) == len(said)


def test_dice_that_come_and_go_are_not_all_the_dice():
    assert "all three" in card_words("count(6) >= 3", "3d6", keep="no")
    assert "at least three" in card_words("count(6) >= 3", "3d6!", keep="no")
    assert "third lowest" in card_words("die(3) > 4", "3d6", keep="no, lose 1")
    assert 'shows "joker" as any' in card_words("kind > 2 with wild(joker)", "3d{1,2,joker}")


ARMOURY = "3d{sword, 2 sword, sword+shield, blank}"


@pytest.mark.parametrize(
    ("card", "english", "german"),
    [
        (
            ("has(6) + has(1) + (sum == 9) >= 2",),
            "at least two of these are true (at least one die shows a 6; ",
            "mindestens zwei dieser Bedingungen sind erfüllt (",
        ),
        (
            ("score 1000 * has(6)",),
            "(1000 if at least one die shows a 6, otherwise 0)",
            "(1000, falls gilt: mindestens ein Würfel zeigt eine 6; sonst 0)",
        ),
        (
            ("score total(sum) unless has(1)", 1, None, "no"),
            "Each throw adds the number shown to your score",
            "kommt zur Wertung hinzu: die Augenzahl",
        ),
        (
            ("sum > 9 unless not has(1) of new",),
            "no newly rolled die shows a 1",
            "kein neu geworfener Würfel zeigt eine 1",
        ),
        (
            ("versus count(6) of rival == 2", 3, 1, "no", 2),
            "Win if exactly two rival dice show a 6. If you do not win, the opponent does.",
            "genau zwei gegnerische Würfel zeigen eine 6",
        ),
        (
            ("versus matches == 4", 4, 3, "yes", 2),
            "your dice match the rival dice, one for one",
            "passen eins zu eins",
        ),
        (
            ("most count(6), least sum", 3, 1, "no", 2),
            "If scores are equal, the sum decides: lower wins. Any tie that is left",
            "entscheidet die Summe: weniger gewinnt",
        ),
        (
            ("sum > 9", 3, 2, "yes, only(1, 5)"),
            "Only dice that show a 1 or a 5 may be set aside",
            "Nur Würfel, die eine 1 oder eine 5 zeigen",
        ),
        (
            ("has(sword, sword)", ARMOURY),
            'the dice show "sword" at least twice',
            "die Würfel zeigen mindestens zweimal „sword“",
        ),
        (
            ("has(sword, shield)", ARMOURY),
            'the symbols on the dice include "sword" and "shield"',
            "unter den Symbolen auf den Würfeln sind „sword“ und „shield“",
        ),
    ],
)
def test_idioms_of_duels_luck_and_symbols(card, english, german):
    assert english in card_words(*card)
    with speaking("de"):
        assert german in card_words(*card)


@pytest.mark.usefixtures("each_language")
def test_ways_of_meeting_all_read_differently():
    ends = ("most", "least")
    goals = [f"{form.format(end)} sum" for end in ends for form in ("{}", "{} unique", "second {}")]
    goals += [f"{a} kind, {b} sum{c}" for a, b in product(ends, ends) for c in ("", ", most max")]
    goals += [
        f"{form} has(5)" for form in ("", "versus", "versus every", "relay", "knockout relay")
    ]
    values = ["matches", "ahead", "behind", "poker"]
    values += [
        f"{v} {of}" for v in ("sum", "kind", "count(6)") for of in ("", "of new", "of rival")
    ]
    for sign, value in product(("==", "!=", "<", "<=", ">", ">="), values):
        goals += [f"versus {value} {sign} {other}" for other in ("max", "behind")]
        goals += [f"versus {value} {sign} {n}" for n in (1, 2) if "=" in sign]
    said = [card_words(goal, 3, 2, "yes", 2) for goal in goals]
    assert len(set(said)) == len(said)


def _value(draw, depth):
    """A value as a goal writes it, and as a function of the throw."""
    if not depth:
        return draw.choice([("2", lambda _: 2), ("0", lambda _: 0), ("max", max), ("min", min)])
    (c, holds), (v, one), (w, two) = (
        make(draw, draw.randrange(depth))
        for make in (_condition, *draw.choices((_value, _value, _condition), k=2))
    )
    return draw.choice(
        [
            (f"if({c}, {v}, {w})", lambda throw: one(throw) if holds(throw) else two(throw)),
            (f"({v} + {c})", lambda throw: one(throw) + holds(throw)),
            (f"({v} + {w})", lambda throw: one(throw) + two(throw)),
            (f"({v} * {w})", lambda throw: one(throw) * two(throw)),
            (f"({v} - {w})", lambda throw: one(throw) - two(throw)),
        ]
    )


def _condition(draw, depth):
    if not depth:
        return draw.choice([(f"has({n})", lambda throw, n=n: n in throw) for n in (1, 2)])
    (c, holds), (v, one) = _condition(draw, draw.randrange(depth)), _value(draw, depth)
    return draw.choice(
        [
            (f"({v} >= 2)", lambda throw: one(throw) >= 2),
            (f"({c} or {v} == 1)", lambda throw: holds(throw) or one(throw) == 1),
            (f"({v} < 2 and {c})", lambda throw: one(throw) < 2 and holds(throw)),
        ]
    )


@pytest.mark.usefixtures("each_language")
def test_branches_and_counted_conditions_keep_their_grouping():
    draw, meanings = random.Random(1), {}
    for n in range(300):
        goal, holds = _condition(draw, 1 + n % 2)
        meaning = list(map(holds, product((1, 2, 3), repeat=2)))
        other, known = meanings.setdefault(words(goal, "2d3"), (goal, meaning))
        assert known == meaning, (goal, other)


@pytest.mark.parametrize("goal", ["has(6)", "most sum", "relay has(6)", "knockout most sum"])
def test_words_for_any_table_differ_only_in_its_size(goal):
    card = parse_goal(goal), parse_dice("1"), 1, "no"
    assert read_back(*card, "all").lower() == read_back(*card, 5).lower().replace("five", "all")
