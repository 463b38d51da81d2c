"""Whole games of Zocken, as tables and findings."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import msgspec

from balance import defaults
from balance.analysis.games import ACTION_NAMES, GameAnalysis
from balance.analysis.run import name_bots
from balance.analysis.tasks import TaskAnalysis
from balance.decks.sheet import DeckError
from balance.games.zocken.play.setup import Setup
from balance.games.zocken.results import ActionWorth, Comparison, NeutralReward, Outcome, TableSize
from balance.games.zocken.rules import OPEN_POINTS, ZockenRules
from balance.statistics import Estimate
from balance.text import numbers
from balance.text.language import N_, language, say, say_for
from balance.text.numbers import counted, listed
from balance.views import table as e
from balance.views import table as t
from balance.views.answer import Answer, finding_records
from balance.views.games.plots import game_plots
from balance.views.games.simulation import (
    MEAN,
    PILOT_GAMES,
    POINTS,
    SHARE,
    SLIGHT,
    Compared,
    GameSection,
    Row,
    affordable,
    change_records,
    change_table,
    difference,
    for_the_top,
    seat_level,
    side_by_side,
    stopped,
    surely,
    win_rows,
)
from balance.views.page import Block, Finding, Findings, Level, Points, Prose
from balance.views.table import Column, Table, record, tabulate
from balance.views.tasks.cards import chance, method_notes, table_size_notes

Figure = tuple[str, str, Estimate | None, Callable[[Estimate], str]]
_NO_REWARD = {
    "too_weak": N_("none: hurts"),
    "too_strong": N_("none: helps"),
    "unclear": N_("unclear"),
}


def seats(study: GameAnalysis) -> Table:
    wins = study.found.outcome.seats
    columns, notes = seat_columns(wins, study.bots), [say("Seat 0 starts. A shared win is split.")]
    return tabulate(
        "game-seats",
        say("Wins in {setting}", setting=study.setting),
        columns,
        range(len(wins)),
        notes,
    )


def seat_columns(wins: Sequence[Estimate], bots: Sequence[str]) -> list[Column[int]]:
    return [
        Column("seat", say("Seat"), t.WHOLE, lambda seat: seat),
        Column("bot", say("Bot"), t.TEXT, lambda seat: bots[seat]),
        *e.win_columns(lambda seat: wins[seat]),
    ]


def table_sizes(study: GameAnalysis) -> Table:
    """A row for each seat of each table size."""

    def once(row: tuple[TableSize, int], value: object) -> object:
        return None if row[1] else value

    columns: list[Column[tuple[TableSize, int]]] = [
        Column("players", None, t.WHOLE, lambda r: r[0].players),
        Column(None, say("Players"), t.WHOLE, lambda r: once(r, r[0].players)),
        Column("seat", say("Seat"), t.WHOLE, lambda r: r[1]),
        Column("bot", say("Bot"), t.TEXT, lambda r: r[0].bots[r[1]]),
        *e.win_columns(lambda r: r[0].seats[r[1]]),
        Column("rounds", None, e.MEAN, lambda r: record(r[0].rounds)),
        Column(None, say("Rounds"), e.MEAN, lambda r: once(r, record(r[0].rounds))),
        Column("unfinished", None, e.SHARE, lambda r: record(r[0].unfinished)),
        Column(
            None,
            say("Unfinished"),
            e.SHARE,
            lambda r: once(r, record(r[0].unfinished)) if r[0].unfinished.value else None,
        ),
        Column("games", None, t.WHOLE, lambda r: r[0].games),
        Column(None, say("Games"), t.WHOLE, lambda r: once(r, r[0].games), spare=1),
    ]
    rows = [(size, seat) for size in study.found.tables for seat in range(size.players)]
    title = say("Wins at each table size that can be dealt")
    notes = table_size_notes((each.card for each in study.setup.cards), study.run.players)
    return tabulate("game-table-sizes", title, columns, rows, notes)


def figures(study: GameAnalysis) -> Table:
    outcome, chip = study.found.outcome, study.found.chip
    luck = outcome.luck
    rows: list[Figure] = [
        ("rounds", say("Rounds a game"), outcome.rounds, e.mean),
        ("attempts", say("Attempts a game"), outcome.attempts, e.mean),
        ("unfinished", say("Games unfinished"), outcome.unfinished, e.share),
        (
            "tie_breaks",
            say("Chips break a tie"),
            outcome.tie_breaks,
            e.share,
        ),
        ("ties", say("The win is shared"), outcome.ties, e.share),
        ("bank_dry", say("The bank runs dry"), outcome.bank_dry, e.share),
        ("favourite", say("The easiest hand wins"), luck.favourite if luck else None, e.share),
        ("effect_spread", say("Spread of effects, in points"), outcome.effect_spread, _spread),
        ("chip_win", say("A chip's worth, in points"), chip.win, e.points),
        ("turn_win", say("A turn's worth, in points"), chip.turn, e.points),
        (
            "chip_turns",
            say("A chip's worth, in turns"),
            chip.turns,
            lambda x: e.between(x, places=2),
        ),
    ]
    notes = [
        (
            say(
                "Points are percentage points of a player's chance of winning. The spread is the "
                "standard deviation of the cards' effects."
            )
            + " "
            + say(e.INTERVALS)
        )
    ]
    return tabulate("game-figures", say("How the games go"), figure_columns(), rows, notes)


def figure_columns() -> list[Column[Figure]]:
    return [
        Column("figure", None, t.TEXT, lambda r: r[0]),
        Column(None, say("Figure"), t.TEXT, lambda r: r[1]),
        Column(None, say("Value"), t.FIGURES, lambda r: r[3](r[2]) if r[2] else say("unclear")),
        Column("value", None, t.DECIMAL, lambda r: r[2] and r[2].value),
        Column("low", None, t.DECIMAL, lambda r: r[2] and r[2].low),
        Column("high", None, t.DECIMAL, lambda r: r[2] and r[2].high),
    ]


def actions(study: GameAnalysis) -> Table:
    columns: list[Column[ActionWorth]] = [
        Column("action", None, t.TEXT, lambda a: a.action),
        Column(None, say("Action"), t.TEXT, lambda a: say(ACTION_NAMES[a.action])),
        Column("cost", say("Cost"), t.WHOLE, lambda a: a.cost),
        Column("bought", say("Bought a game"), e.MEAN, lambda a: record(a.bought)),
        Column("loss", say("Loss without it"), e.SIZE, lambda a: record(a.loss)),
        Column("loss_per_chip", say("For each chip"), e.SIZE, lambda a: record(a.loss_per_chip)),
        Column("games", None, t.WHOLE, lambda a: a.games),
        Column(
            None, say("Remark"), t.TEXT, lambda a: "" if a.bought.value else say("never bought")
        ),
    ]
    notes = [
        say(
            "Bought: by the whole table. Loss: the points of winning chance lost by a player "
            "who alone may not buy it; below 0, these bots do better without it."
        )
    ]
    return tabulate(
        "game-actions", say("What each action is worth"), columns, study.found.actions, notes
    )


def cards(study: GameAnalysis) -> Table:
    solved, neutral = study.setup.cards, study.found.neutral
    played, rewards = study.found.outcome.cards, neutral.cards
    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: played[at].id),
        Column("name", None, t.TEXT, lambda at: solved[at].card.name),
        Column(None, say("Card"), t.TEXT, lambda at: study.tasks.names[played[at].id]),
        Column("players", None, t.TEXT, lambda at: str(solved[at].card.players)),
        Column("p", say("Odds"), t.CHANCE, lambda at: chance(solved[at].odds)),
        Column("method", None, t.TEXT, lambda at: solved[at].odds.method),
        Column("chips", say("Chips"), t.WHOLE, lambda at: solved[at].card.chips),
        Column("dealt", None, t.WHOLE, lambda at: played[at].dealt),
        Column("effect", say("Effect"), e.ESTIMATES_POINTS, lambda at: record(played[at].effect)),
        Column("held", say("Turns held"), e.MEAN, lambda at: record(played[at].held)),
        Column(
            "stuck", say("Held to the end"), e.SHARE, lambda at: record(played[at].stuck), spare=1
        ),
        Column("neutral_verdict", None, t.TEXT, lambda at: rewards[at].verdict),
        Column("neutral", None, e.BETWEEN, lambda at: record(rewards[at].reward)),
        Column("per_chip", None, e.ESTIMATES_POINTS, lambda at: record(rewards[at].per_chip)),
        Column(None, say("Neutral reward"), t.TEXT, lambda at: _neutral(rewards[at])),
        study.tasks.deck_column(lambda at: played[at].id),
    ]
    notes = [
        say(
            "Effect: the points that a player's chance of winning moves by when dealt this card "
            "rather than another. Neutral reward: the chips at which it would not move. None: "
            "the card hurts, or helps, at every reward from {least} to {most}. Unclear: more "
            "games are needed to tell.",
            least=neutral.least,
            most=neutral.most,
        ),
        say(
            "Turns held: the player's own turns until it is won, discarded or swapped, or play "
            "ends."
        ),
        *method_notes(each.odds for each in solved),
    ]
    if rare := sum(card.effect is None for card in played):
        notes.append(say("Too few games to measure {cards}.", cards=counted(rare, "card", "cards")))
    return tabulate(
        "game-cards", say("What being dealt a card does"), columns, range(len(solved)), notes
    )


def _neutral(card: NeutralReward) -> str:
    if card.verdict == "in_range" and card.reward:
        return e.between(card.reward)
    return say(_NO_REWARD[card.verdict])


def _spread(found: Estimate) -> str:
    return e.between(found, 100)


LOPSIDED = 1.5  # times an equal share of the wins


def game_findings(study: GameAnalysis) -> list[Finding]:
    outcome = study.found.outcome
    found = list(unfinished(outcome, study.setup.rules.round_limit))
    if outcome.unfinished.value < 1:
        for part in (
            _hard_cards,
            _extremes,
            _findings_neutral,
            _chip,
            _seats,
            _actions,
            _luck,
            _length,
        ):
            found += part(study)
    return [replace(each, deck=study.tasks.deck.name) for each in found]


def unfinished(outcome: Outcome, limit: int, rules: str = "") -> Iterator[Finding]:
    fix = say("Look for cards that are hardly ever won, or raise zocken.round_limit.")
    return stopped(outcome.unfinished, outcome.games, limit, rules, fix)


def _hard_cards(study: GameAnalysis) -> Iterator[Finding]:
    odds = [each.odds.p for each in study.setup.cards]
    if min(odds) == max(odds):
        yield Finding(
            "note", say("All cards are equally hard, so no reward has anything to make up.")
        )
        return
    ranked, third = sorted(odds), max(1, len(odds) // 3)
    hard = [at for at, p in enumerate(odds) if p <= ranked[third - 1] and p < ranked[-1]]
    easy = [at for at, p in enumerate(odds) if p >= ranked[-third] and at not in hard]
    hurt, helped = _mean_effect(study, hard), _mean_effect(study, easy)
    unclear = say("Too few games to tell whether a hard card's reward makes up for being dealt it.")
    if hurt is None or helped is None:
        yield Finding("note", unclear, say("Play more games."))
        return
    level: Level = "warning"
    if all(abs(end) < SLIGHT for end in (hurt.low, hurt.high, helped.value)):
        level, message = "fine", say("A hard card's reward about makes up for being dealt it.")
        if hurt.high < 0:
            message = say("A hard card's reward nearly makes up for being dealt it.")
    elif not surely(hurt):
        level, message = "note", unclear
    elif hurt.value < 0:
        message = say("A hard card's reward does not make up for being dealt it.")
    else:
        message = say("A hard card's reward more than makes up for being dealt it.")
    bots, most = name_bots(study.bots), numbers.percent(max(odds[at] for at in hard))
    hardest = say_for(
        len(hard), "the hardest card", "one of the {count} hardest cards", count=len(hard)
    )
    easiest = say_for(
        len(easy), "the easiest card", "one of the {count} easiest cards", count=len(easy)
    )
    detail = say(
        "With {bots}, being dealt {hardest} (odds up to {most}) moves a player's chance of "
        "winning by {hurt} points, and {easiest} by {helped}.",
        bots=bots,
        hardest=hardest,
        most=most,
        hurt=e.points(hurt),
        easiest=easiest,
        helped=e.points(helped),
    )
    seats = study.found.outcome.seats
    if level == "fine" and max(seat.low for seat in seats) > LOPSIDED / len(seats):
        level = "note"
        detail += " " + say(
            "But one seat wins so often that any card matters less; try simple bots too."
        )
    yield Finding(level, message, detail, weight=0.5)


def _mean_effect(study: GameAnalysis, rows: Sequence[int]) -> Estimate | None:
    """Errors are added as if independent. Cards compete for one win, so that errs wide."""
    effects = [effect for at in rows if (effect := study.found.outcome.cards[at].effect)]
    if len(effects) < len(rows):
        return None
    value = sum(each.value for each in effects) / len(rows)
    margin = math.hypot(*((each.high - each.low) / 2 for each in effects)) / len(rows)
    return Estimate(value, value - margin, value + margin)


def _extremes(study: GameAnalysis) -> Iterator[Finding]:
    cards = [(card.effect, card.id) for card in study.found.outcome.cards if card.effect]
    cards.sort(key=lambda card: card[0].value)
    sentences = (
        N_("The worst card to be dealt is {name}, at {effect} points."),
        N_("The best card to be dealt is {name}, at {effect} points."),
    )
    said = [
        say(sentence, name=study.tasks.names[id], effect=e.points(effect))
        for sentence, (effect, id) in zip(sentences, cards[:1] + cards[-1:], strict=False)
        if surely(effect)
    ]
    if said:
        yield Finding("note", " ".join(said))


def _findings_neutral(study: GameAnalysis) -> Iterator[Finding]:
    neutral = study.found.neutral
    count: Counter[str] = Counter(card.verdict for card in neutral.cards)
    beyond, rewards = (
        count["too_weak"] + count["too_strong"],
        say("{low} to {high}", low=neutral.least, high=neutral.most),
    )
    spread = study.found.outcome.effect_spread
    # Among many cards a few verdicts come by luck, so the deck must first be shown to be uneven.
    if not (spread and spread.low and (beyond or count["in_range"])):
        return
    rest = (
        (" " + say("For {unclear} the games cannot tell.", unclear=count["unclear"]))
        if count["unclear"]
        else ""
    )
    could = say(
        "A reward from {rewards} would make {cards} neutral.",
        rewards=rewards,
        cards=counted(count["in_range"], "card", "cards"),
    )
    if not beyond:
        yield Finding("note", could + rest)
        return
    ways = (
        ("too_weak", N_("{count} would still hurt")),
        ("too_strong", N_("{count} would still help")),
    )
    still = [say(words, count=count[verdict]) for verdict, words in ways if count[verdict]]
    yield Finding(
        "note",
        say(
            "No reward from {rewards} would make {beyond} of the {count} cards neutral: {still}.",
            rewards=rewards,
            beyond=beyond,
            count=len(neutral.cards),
            still=listed(still),
        ),
        " ".join(_evening_out(study)) + rest,
    )


def _evening_out(study: GameAnalysis) -> Iterator[str]:
    cards = zip(study.setup.cards, study.found.neutral.cards, strict=True)
    beyond = [each.card for each, reward in cards if reward.verdict in ("too_weak", "too_strong")]
    given = [study.tasks.names[card.id] for card in beyond if card.task is None]
    if len(given) < len(beyond):
        yield say(
            "To even those out, change their odds: tune proposes how, if told to vary dice "
            "and rolls. Give it the same bots, since effects depend on them."
        )
    if given:
        yield say(
            "Where the odds are given, only you can change the task and its figure: {cards}.",
            cards=listed(given),
        )


def _chip(study: GameAnalysis) -> Iterator[Finding]:
    chip = study.found.chip
    idle = not any(action.bought.value for action in study.found.actions)
    detail = say("These bots bought nothing, so chips only break ties.") if idle else ""
    if chip.win.low <= 0 <= chip.win.high:
        detail += " " + say("These games cannot tell that from nothing.")
    elif chip.win.high < 0:
        detail += " " + say("Below 0 means that these bots spend it badly, not that chips do harm.")
    if chip.turns:
        message = say(
            "One more chip is worth {win} points of winning chance, or {turns} turns.",
            win=e.points(chip.win),
            turns=e.between(chip.turns, places=2),
        )
    else:
        message = say(
            "One more chip is worth {win} points of winning chance.", win=e.points(chip.win)
        )
    yield Finding("note", message, detail.strip())


def _seats(study: GameAnalysis) -> Iterator[Finding]:
    outcome, bots = study.found.outcome, study.bots
    wins = outcome.seats
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    level = seat_level(wins, outcome.unfinished)
    most, least, best_bot, worst_bot = (
        e.share(wins[best]),
        e.share(wins[worst]),
        bots[best],
        bots[worst],
    )
    spread = say(
        "Seat {best} ({best_bot}) wins {most} of games, and seat {worst} ({worst_bot}) {least}.",
        best=best,
        best_bot=best_bot,
        most=most,
        worst=worst,
        worst_bot=worst_bot,
        least=least,
    )
    if len(set(bots)) > 1:
        yield Finding("note", spread, say("The bots differ, so this mixes skill with the seat."))
    elif level == "warning":
        rules = study.setup.rules
        forced = any(a.action == "force_draw" and a.bought.value for a in study.found.actions)
        if best > worst and forced and rules.last_round_draw:
            spread += " " + say(
                "Forced draws in the last round favour later seats; compare with the setting "
                "zocken.last_round_draw=false."
            )
        yield Finding("warning", say("The seats do not win equally often."), spread)
    elif level == "fine":
        yield Finding("fine", say("The seats win about equally often."), spread)
    else:
        yield Finding("note", spread)


def _actions(study: GameAnalysis) -> Iterator[Finding]:
    actions = study.found.actions
    priced = [(a.loss_per_chip, a.action) for a in actions if a.loss_per_chip]
    said = []
    if priced := [each for each in priced if each[0].low > 0]:
        loss, action = max(priced, key=lambda each: each[0].value)
        name = _in_a_sentence(action)
        said.append(
            say(
                "The {name} measured best for its price: a player who may not buy it loses "
                "{loss} points for each chip it costs.",
                name=name,
                loss=e.size(loss),
            )
        )
    unused = [
        say("the {action}", action=_in_a_sentence(a.action)) for a in actions if not a.bought.value
    ]
    if 0 < len(unused) < len(actions):
        said.append(say("These bots never bought {unused}.", unused=listed(unused, "or")))
    if said:
        yield Finding("note", " ".join(said))


def _in_a_sentence(action: str) -> str:
    name = say(ACTION_NAMES[action])
    return name if language() == "de" else name.lower()


def _luck(study: GameAnalysis) -> Iterator[Finding]:
    if luck := study.found.outcome.luck:
        yield Finding(
            "note",
            say(
                "The player dealt the easiest hand wins {favourite} of finished games.",
                favourite=e.share(luck.favourite),
            ),
            say(
                "If the deal did not matter, that would be {even}.", even=numbers.percent(luck.even)
            ),
        )


def _length(study: GameAnalysis) -> Iterator[Finding]:
    outcome = study.found.outcome
    yield Finding(
        "note",
        say("A game lasts {rounds} rounds.", rounds=e.mean(outcome.rounds)),
        say("The bank runs dry in {bank_dry} of games.", bank_dry=e.share(outcome.bank_dry)),
    )


# Bots that buy nothing, or only extra rolls, never meet the other open points.
_MET = {"simple": {"bank_limit"}, "extra-roll": {"bank_limit", "spent_chips_return"}}


def game_assumptions(study: GameAnalysis) -> tuple[str, ...]:
    setup = study.setup
    met = {
        point
        for bot in setup.bots
        for point in (_MET.get(bot, OPEN_POINTS) if isinstance(bot, str) else OPEN_POINTS)
    }
    return (
        say(
            "Whole games are played by {bots}; people may value chips and actions differently. "
            "Each attempt is drawn from the card's odds.",
            bots=name_bots(study.bots),
        ),
        *(
            f"{say(on if getattr(setup.rules, point) else off).rstrip('.')} (zocken.{point})."
            for point, (on, off) in OPEN_POINTS.items()
            if point in met
        ),
        say(
            "A game stops unfinished after {rounds} (zocken.round_limit).",
            rounds=counted(setup.rules.round_limit, "round", "rounds"),
        ),
    )


def compared(study: GameAnalysis, label: str, variant: Setup) -> Compared:
    both = study.compare(variant)
    rows = list(_rows(both))
    note = (
        "Both play the same deals and dice, so a change is measured game by game. A change of a "
        f"percentage is in points. Luck is 0 if the deal tells nothing, and 100 if the easiest "
        f"hand always wins. Actions are counted a game. {e.INTERVALS}"
    )
    table = change_table("game-compare", f"{label}, in {study.setting}", label, rows, note)
    document: dict[str, object] = {
        "setting": label,
        "figures": change_records(table),
        "cards": [
            {"id": old.id, "base": record(old.effect), "variant": record(new.effect)}
            | {"change": record(change), "deck": study.tasks.deck.home(old.id).name}
            for old, new, change in zip(
                both.base.cards, both.variant.cards, both.effects, strict=True
            )
        ],
    }
    stopped = unfinished(both.variant, variant.rules.round_limit, f" with {label}")
    return Compared((difference(label, rows), *stopped), table, document)


def _rows(both: Comparison) -> Iterator[Row]:
    old, new = both.base, both.variant
    yield from win_rows(old.seats, new.seats, both.seats)
    for key, label, writers in (
        ("rounds", "Rounds", MEAN),
        ("attempts", "Attempts", MEAN),
        ("unfinished", "Unfinished games", SHARE),
        ("tie_breaks", "Tie-breaks", SHARE),
        ("ties", "Shared wins", SHARE),
        ("bank_dry", "Dry banks", SHARE),
        ("effect_spread", "Card effect spread", POINTS),
    ):
        yield Row(key, label, getattr(old, key), getattr(new, key), getattr(both, key), writers)
    was, now = (each.luck.share if each.luck else None for each in (old, new))
    yield Row("luck", "Luck, of 100", was, now, both.luck, POINTS)
    bought = zip(ACTION_NAMES.items(), old.purchases, new.purchases, both.purchases, strict=True)
    for (action, name), before, after, change in bought:
        yield Row(f"bought_{action}", f"{name}s", before, after, change, MEAN)


def games_answer(study: GameAnalysis, changes: Mapping[str, ZockenRules] | None = None) -> Answer:
    """With rule changes, people get the comparisons alone; programs get everything."""
    variants = {label: study.variant(label, rules) for label, rules in (changes or {}).items()}
    findings, table = game_findings(study), cards(study)
    comparisons = [compared(study, label, variant) for label, variant in variants.items()]
    changed = [found for each in comparisons for found in each.findings]
    warnings = tuple(study.tasks.warnings())
    document = games_document(study) | {
        "comparisons": [each.document for each in comparisons],
        "assumptions": game_assumptions(study),
        "findings": finding_records([*changed, *findings]),
        "warnings": finding_records(warnings),
    }
    blocks: tuple[Block, ...] = (
        Prose(f"{study.tasks.deck.name}: {study.setting}."),
        Findings(tuple(findings)),
        seats(study),
        figures(study),
        actions(study),
        table,
        table_sizes(study),
        Points(say("Assumptions"), game_assumptions(study)),
    )
    if comparisons:
        changed += unfinished(study.found.outcome, study.setup.rules.round_limit, " as they are")
        table, blocks = side_by_side(comparisons, changed)
    return Answer(study.tasks.notices(), table, document, blocks, warnings)


def games_document(study: GameAnalysis) -> dict[str, object]:
    outcome, chip, neutral = study.found.outcome, study.found.chip, study.found.neutral
    luck = outcome.luck
    return study.tasks.about() | {
        "games": outcome.games,
        "seed": study.run.seed,
        "bots": study.bots,
        "rules": msgspec.to_builtins(study.setup.rules),
        "seats": seats(study).records(),
        "rounds": record(outcome.rounds, "mean"),
        "attempts": record(outcome.attempts, "mean"),
        "unfinished": outcome.unfinished.value,
        "unfinished_interval": [outcome.unfinished.low, outcome.unfinished.high],
        "ties": record(outcome.ties),
        "tie_breaks": record(outcome.tie_breaks),
        "bank_dry": record(outcome.bank_dry),
        "effect_spread": record(outcome.effect_spread),
        "luck": luck
        and {"favourite": record(luck.favourite), "even": luck.even, "share": record(luck.share)},
        "chip": {
            "games": chip.games,
            "win": record(chip.win),
            "turn": record(chip.turn),
            "turns": record(chip.turns),
        },
        "reward_range": [neutral.least, neutral.most],
        "actions": actions(study).records(),
        "table_sizes": table_sizes(study).records(),
        "cards": cards(study).records(),
    }


MOST_ATTEMPTS = 1_500_000  # in the main run, unless a number of games was asked for


def game_section(tasks: TaskAnalysis) -> GameSection:
    if tasks.run.games == 0:
        return GameSection()
    try:
        study = GameAnalysis(tasks, tasks.run.games or _affordable(tasks))
        findings = game_findings(study)
    except DeckError as error:
        why = say("Whole games are left out: {message}.", message=error.faults[0].message)
        return GameSection((Prose(why),), (Finding("note", why, deck=tasks.deck.name),))
    opening = say("These figures come from {setting}.", setting=study.setting)
    if not tasks.run.games and study.games < defaults.GAMES:
        opening += " " + say(
            "Games with this deck are long, so fewer were played; --games asks for more."
        )
    blocks: tuple[Block, ...] = (
        Prose(opening),
        Points(say("What the games show"), tuple(found.text for found in findings)),
        *game_plots(study),
        figures(study),
        seats(study),
        actions(study),
        cards(study),
        table_sizes(study),
    )
    return GameSection(
        blocks,
        for_the_top(findings),
        game_assumptions(study),
        {"simulate": games_answer(study).document},
    )


def _affordable(tasks: TaskAnalysis) -> int:
    return affordable(MOST_ATTEMPTS, GameAnalysis(tasks, PILOT_GAMES).attempts_a_game(PILOT_GAMES))
