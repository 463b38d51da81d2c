"""The odds as players want them: what each card asks and how likely that is, with no verdicts."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from balance.decks.deck import keeping_notice
from balance.defaults import TABLE_SIZES
from balance.dice.dice import Dice, Face, Term
from balance.errors import TaskError
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import SolvedCard, TaskCard, solve_card
from balance.games.zocken.play.actions import CODES
from balance.odds.solve import Odds
from balance.odds.task import Rules
from balance.text import numbers
from balance.text.language import N_, language, say, say_for
from balance.text.numbers import Marked
from balance.views import table as t
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.assumptions import form_assumptions
from balance.views.tasks.cards import (
    CHIPS,
    FILL_ODDS,
    chance,
    deck_column,
    method_notes,
)

WHO = {1: N_("One player"), 2: N_("Two players"), "all": N_("Everyone")}
_COLOURS = (N_("red"), N_("yellow"), N_("green"), N_("blue"), N_("white"), N_("black"))
_NOISE = 2e-9  # two figures that are each solved to within one in a billion
BEST_SHARE = 5  # one card in so many is marked as a best buy
STAR = "★"
OF_TRIES = t.Kind(lambda p: say("{chance} of tries", chance=numbers.percent(p, 0)))
OF_THE_TIME = t.Kind(lambda p: say("{chance} of the time", chance=numbers.percent(p, 0)))
BySize = tuple[TaskCard, dict[int, Odds]]


def players_tables(analysis: TaskAnalysis) -> tuple[Table, Table]:
    return _cards(analysis), _table_sizes(analysis)


def players_assumptions(analysis: TaskAnalysis) -> tuple[str, ...]:
    return (*keeping_notice(analysis.deck), *_assumptions(analysis))


def _cards(analysis: TaskAnalysis) -> Table:
    cards, rules = analysis.in_play.values(), analysis.run.settings.zocken
    cost = rules.costs[CODES["extra_roll"]]
    price, best = numbers.counted(cost, "chip", "chips"), _best_buys(cards, cost)

    def advice(each: SolvedCard) -> str:
        if each.card.id in best:
            return say("{star} pays best", star=STAR)
        if each.card.task and not each.card.task.has_extra_roll(rules.take_back):
            return say("no extra roll")
        return say("never helps") if each.odds.p_chip_spent == 0 else ""

    columns: list[Column[SolvedCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", say("Card"), t.TEXT, lambda c: analysis.names[c.card.id]),
        Column("text", say("What to do"), t.TEXT, lambda c: c.card.shown_text),
        Column("rolling", say("How to roll"), t.TEXT, lambda c: _rolling(c.card)),
        Column("players", None, t.TEXT, lambda c: str(c.card.players)),
        Column(None, say("Who rolls"), t.TEXT, lambda c: say(WHO[c.card.players])),
        Column("chips", say("Chips"), CHIPS, lambda c: c.card.chips_cell),
        Column("mean", say("Mean score"), t.DECIMAL, lambda c: c.odds.mean),
        Column("p", say("Odds"), t.CHANCE, lambda c: chance(c.odds)),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        Column("interval", None, t.CHANCE_SPAN, lambda c: chance(c.odds).interval),
        Column("one_in", None, t.DECIMAL, lambda c: _tries(c.odds)),
        Column("p_extra_roll", None, t.CHANCE, lambda c: _extra_roll(c.odds)),
        Column("extra_roll_gain", None, t.POINTS, lambda c: _gain(c.odds)),
        Column("p_chip_spent", None, t.CHANCE, lambda c: c.odds.p_chip_spent),
        Column("p_bought_wins", None, t.CHANCE, lambda c: c.odds.p_bought_wins),
        Column("pays_best", None, t.TEXT, lambda c: c.card.id in best),
        Column(
            None,
            say("You buy the extra roll in"),
            OF_TRIES,
            lambda c: _bought(c.odds, c.odds.p_chip_spent),
        ),
        Column(
            None,
            say("Bought for {price}, it wins", price=price),
            OF_THE_TIME,
            lambda c: _bought(c.odds, c.odds.p_bought_wins),
        ),
        Column(None, say("Extra roll"), t.TEXT, advice),
    ]
    if any(each.card.shown_tip for each in cards):
        columns.append(Column("tip", say("Tip"), t.TEXT, lambda c: c.card.shown_tip))
    columns.append(deck_column(analysis.deck, lambda c: c.card.id))
    notes = [
        say("The odds are your chance to win a card on your own turn, if you play it well."),
        *_extra_roll_notes(list(cards), price, bool(best)),
        *method_notes(each.odds for each in cards),
    ]
    if any(each.odds.scores is not None for each in cards):
        notes.append(
            say(
                "Where you play for a score, the odds are your chance to score at all. The mean "
                "counts a miss as 0."
            )
        )
    title = say("Your chances with {players} at the table", players=analysis.run.players)
    return tabulate("players", title, columns, cards, notes)


def _missing_odds(analysis: TaskAnalysis) -> Iterator[str]:
    players = analysis.run.players
    if names := [analysis.names[c.id] for c in analysis.boxed if not c.has_odds_at(players)]:
        yield say(
            "No odds are given for a table of {players}: {cards}.",
            players=players,
            cards=numbers.listed(names, most=None),
        )
        yield say(FILL_ODDS, players=players)


def _extra_roll_notes(cards: list[SolvedCard], price: str, marked: bool) -> Iterator[str]:
    buying = [each for each in cards if each.odds.p_chip_spent]
    if buying:
        yield say(
            "The extra roll costs {price}. Buy it after a miss, if it can still win: its figure "
            "is how often it then does.",
            price=price,
        )
    if any(map(_is_contest, buying)):
        yield say(
            "On cards that the best score wins, it is bought before the others roll, so some of "
            "its wins would have been yours anyway."
        )
    if marked:
        yield say(
            "{star} marks the best buys: the roll's chance times the card's chips beats its price "
            "by the most. A win also rids you of the card.",
            star=STAR,
        )
    if buying and any(each.odds.p_chip_spent is None for each in cards):
        yield say("Where nothing is said of the extra roll, its chance is not known.")


def _is_contest(each: SolvedCard) -> bool:
    return each.card.task is not None and each.card.task.form == "contest"


def _best_buys(cards: Iterable[SolvedCard], cost: int) -> set[str]:
    """The top fifth, by the chips that a bought roll adds, if above its cost. Ties go together."""
    adds = {}
    for each in cards:
        spent, wins = each.odds.p_chip_spent, each.odds.p_bought_wins
        if spent and wins and each.card.chips:
            added = (_gain(each.odds) or 0) / spent if _is_contest(each) else wins
            adds[each.card.id] = round(added * each.card.chips, 8)
    ranked = sorted(adds.values(), reverse=True)
    least = ranked[(len(ranked) - 1) // BEST_SHARE] if ranked else 0
    return {id for id, added in adds.items() if added >= least and added > max(cost, ranked[-1])}


def _bought(odds: Odds, p: float | None) -> Marked | None:
    if p is None or not odds.p_chip_spent:
        return None
    return Marked(p, "numeric" if odds.exact_extra_roll is None else "exact")


def _table_sizes(analysis: TaskAnalysis) -> Table:
    def at(size: int) -> list[Column[BySize]]:
        def found(row: BySize) -> Marked | None:
            return chance(row[1][size]) if size in row[1] else None

        return [
            Column(f"p_{size}", say("Table of {size}", size=size), t.CHANCE, found),
            Column(f"method_{size}", None, t.TEXT, lambda r: (p := found(r)) and p.method),
            Column(
                f"interval_{size}", None, t.CHANCE_SPAN, lambda r: (p := found(r)) and p.interval
            ),
        ]

    columns: list[Column[BySize]] = [
        Column("id", None, t.TEXT, lambda row: row[0].id),
        Column("name", say("Card"), t.TEXT, lambda row: analysis.names[row[0].id]),
        Column("chips", say("Chips"), t.WHOLE, lambda row: row[0].chips),
        *(column for size in TABLE_SIZES for column in at(size)),
        deck_column(analysis.deck, lambda row: row[0].id),
    ]
    shared = [card for card in analysis.boxed if card.players == "all"]
    rows = [(card, dict(_by_size(card, analysis))) for card in shared]
    notes = method_notes(odds for _, sizes in rows for odds in sizes.values())
    notes += _missing_odds(analysis)
    title = say("When everyone rolls: your chance by the number of players")
    return tabulate("players-table-sizes", title, columns, rows, notes)


def _by_size(card: TaskCard, analysis: TaskAnalysis) -> Iterator[tuple[int, Odds]]:
    for size in filter(card.has_odds_at, TABLE_SIZES):
        try:
            yield size, solve_card(card, size, basis_of(analysis.run)).odds
        except TaskError:
            continue  # too big for this table; its cell stays blank


def _rolling(card: TaskCard) -> str:
    """A card shows these as symbols, so its text does not say them."""
    rolling = card.rolling
    parts = [_dice(rolling.dice)] if rolling.dice else []
    form, rules = card.task.form if card.task else None, rolling.rules
    if form == "knockout":
        parts.append(say("one roll a round"))
    elif rolling.rolls == "unlimited":
        parts.append(say("no limit on rolls"))
    elif rolling.rolls:
        parts.append(numbers.counted(rolling.rolls, "roll", "rolls"))
    if keeps_dice(card):
        parts.append(say("keep any") if rolling.keep == "yes" else say("kept dice stay aside"))
    clauses = [*(_explosions(rolling.dice) if rolling.dice else ()), *_rules(rules, form)]
    return "; ".join(filter(None, [", ".join(parts), *clauses]))


def dice_label(dice: Dice) -> str:
    """What stands beside the symbol of a die: "5", or "2d8 + 1d4"."""
    return str(dice.count) if str(dice) == f"{dice.count}d6" else _dice(dice)


def special_rules(card: TaskCard) -> str:
    """How a card is rolled, as far as no symbol says it."""
    rolling, form = card.rolling, card.task.form if card.task else None
    clauses = [say("one roll a round")] if form == "knockout" else []
    if rolling.keep == "lock" and keeps_dice(card):
        clauses.append(say("kept dice stay aside"))
    clauses += _explosions(rolling.dice) if rolling.dice else ()
    return "; ".join([*clauses, *_rules(rolling.rules, form)])


def keeps_dice(card: TaskCard) -> bool:
    passed = card.task is not None and card.task.form in ("relay", "knockout")
    return card.rolling.keep in ("yes", "lock") and not passed and not card.rolling.rules.opponent


def _dice(dice: Dice) -> str:
    if dice.palette or dice.explodes:
        return " + ".join(map(_term, dice.terms))
    text, count = str(dice), dice.count
    if text == f"{count}d6":
        return say_for(count, "{count} die", "{count} dice", count=count)
    return re.sub(r"(?<=\d)d(?=[\d{])", "W", text) if language() == "de" else text


def _term(term: Term) -> str:
    plain = _dice(Dice(((term.die, term.number),)))
    colour = say(term.colour) if term.colour in _COLOURS else term.colour
    return f"{plain} ({colour})" if colour else plain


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


def _tries(odds: Odds) -> float | None:
    return 1 / odds.p if odds.p else None


def _extra_roll(odds: Odds) -> Marked | None:
    if odds.method in ("given", "sampled") or odds.p_extra_roll is None:
        return None
    exact = odds.exact_extra_roll
    return Marked(odds.p_extra_roll, "numeric") if exact is None else Marked(exact)


def _gain(odds: Odds) -> Fraction | float | None:
    if (helped := _extra_roll(odds)) is None:
        return None
    gain = helped.value - chance(odds).value
    return gain if isinstance(gain, Fraction) or abs(gain) > _NOISE else 0.0


def _assumptions(analysis: TaskAnalysis) -> Iterator[str]:
    yield say("The dice are fair, and everyone makes the best choice for the card at hand.")
    cards = [each.card for each in analysis.in_play.values()]
    forms = {card.task.form for card in cards if card.task and card.players != 1}
    if "contest" in forms:
        yield say("For the best score, players are taken to roll in turn and know what to beat.")
    if "relay" in forms:
        yield say("Dice that are passed on are taken to go round the table, with no extra roll.")
    if forms - {"contest", "relay", "knockout"}:
        yield say("In a race, all are taken to roll in step; speed of hand does not count.")
    if forms - {"relay"}:
        yield say(
            "A tie goes to the first player, whose turn it is, or else to the next on the left."
        )
    take_back = analysis.run.settings.zocken.take_back
    if any(card.task for card in cards) and not take_back:
        yield say(
            "One extra roll at most is assumed, bought only when it helps: it adds a roll at the "
            "end, and takes no throw back."
        )
    elif any(card.task for card in cards):
        yield say(
            "One extra roll at most is assumed, bought only when it helps: it adds a roll at the "
            "end, or takes back a throw that would have ended the attempt."
        )
    yield from form_assumptions((card.task for card in cards if card.task), take_back)
