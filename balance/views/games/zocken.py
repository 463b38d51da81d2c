"""Whole games of Zocken, as tables and findings."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from balance import defaults
from balance.analysis.games import GameAnalysis
from balance.games.game import Quantiles
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.game import ChipVerdict, NeutralVerdict
from balance.games.zocken.play.actions import ACTIONS, CODES
from balance.games.zocken.ranking import rank_cards
from balance.games.zocken.results import ActionWorth, Comparison, NeutralReward, Spread, TableSize
from balance.games.zocken.rewards import entries_of, flat_rewards
from balance.games.zocken.rules import OPEN_POINTS
from balance.odds.solve import Odds
from balance.run import name_bots
from balance.statistics import Estimate
from balance.text.language import N_, say, say_for
from balance.text.numbers import Marked, counted, decimal, listed, percent, whole
from balance.text.seats import place
from balance.views import table as t
from balance.views.games.firmness import (
    action_name,
    checked,
    second_column,
    unchecked,
    verdict_records,
)
from balance.views.games.plots import game_plots
from balance.views.games.simulation import (
    MEAN,
    POINTS,
    SEAT,
    SHARE,
    ChangeRow,
    FigureRow,
    GameSection,
    GameView,
    Wording,
    win_rows,
)
from balance.views.page import Finding, Level, Plot
from balance.views.table import Column, Table, record, tabulate
from balance.views.tasks.cards import (
    CHIPS,
    about_tasks,
    chance,
    deck_column,
    input_warnings,
    method_notes,
    table_size_notes,
    task_notices,
)
from balance.views.tasks.flat import flat_findings

_NO_REWARD = {
    "too_weak": N_("none: hurts"),
    "too_strong": N_("none: helps"),
    "unclear": N_("unclear"),
}
_CANNOT_TELL = N_("Too few games to tell whether a hard card's reward makes up for being dealt it.")
_MAKES_UP: dict[str, tuple[Level, str]] = {
    "about": ("fine", N_("A hard card's reward about makes up for being dealt it.")),
    "nearly": ("fine", N_("A hard card's reward nearly makes up for being dealt it.")),
    "too_little": ("warning", N_("A hard card's reward does not make up for being dealt it.")),
    "too_much": ("warning", N_("A hard card's reward more than makes up for being dealt it.")),
    "unclear": ("note", _CANNOT_TELL),
}
_EXTREMES = {
    "worst_card": N_("The worst card to be dealt is {name}, at {effect} points."),
    "best_card": N_("The best card to be dealt is {name}, at {effect} points."),
}
_CHIP_SIGNS = {
    "helps": "",
    "hurts": N_("Below 0 means that these bots spend it badly, not that chips do harm."),
    "unclear": N_("These games cannot tell that from nothing."),
}
_COMPARED = {
    "rounds": (N_("Rounds"), MEAN),
    "attempts": (N_("Attempts"), MEAN),
    "unfinished": (N_("Unfinished games"), SHARE),
    "tie_breaks": (N_("Tie-breaks"), SHARE),
    "ties": (N_("Shared wins"), SHARE),
    "bank_dry": (N_("Dry banks"), SHARE),
    "effect_spread": (N_("Card effect spread"), POINTS),
}
# Bots that buy nothing, or only extra rolls, never meet the other open points.
_MET = {"simple": {"bank_limit"}, "extra-roll": {"bank_limit", "spent_chips_return", "take_back"}}


class ZockenView(GameView[GameAnalysis]):
    key = "game"
    wording = Wording(
        seats_unfair=N_("The seats do not win equally often."),
        seats_fair=N_("The seats win about equally often."),
        seats_spread=N_(
            "The {best} player ({best_bot}) wins {most} of games, and the {worst} player "
            "({worst_bot}) {least}."
        ),
        players_differ=N_("The bots differ, so this mixes skill with the seat."),
        unfinished_fix=N_("Look for cards that are hardly ever won, or raise zocken.round_limit."),
        fewer_games=N_(
            "Games with this deck are long, so fewer were played; --games asks for more."
        ),
        findings_title=N_("What the games show"),
    )

    def played(self) -> str:
        games = counted(self.analysis.games, "game", "games")
        return say("{games} with {bots}", games=games, bots=name_bots(self.analysis.bots))

    def own_findings(self) -> Iterator[Finding]:
        analysis, verdicts = self.analysis, self.analysis.verdicts
        yield from _flat(analysis.cards)
        hard_cards = _hard_cards(analysis)
        yield from (
            checked(analysis, "hard_cards", hard_cards) if verdicts.hard_cards else [hard_cards]
        )
        yield from _extremes(analysis)
        if verdicts.neutral:
            neutral = _neutral(analysis, verdicts.neutral)
            only = say("Not firm: only {bots} measured this.", bots=name_bots(analysis.bots))
            yield replace(neutral, detail=f"{neutral.detail} {only}".strip())
        yield _chip(verdicts.chip)
        late_draws = say(
            "Forced draws in the last round favour later seats; compare with the setting "
            "zocken.last_round_draw=false."
        )
        seats = self.seat_finding(late_draws if verdicts.late_draws else "")
        yield from checked(analysis, "seats", seats)
        yield from _actions(analysis)
        yield from _luck(analysis)
        yield from _length(analysis)
        yield _box(analysis)
        yield from unchecked(analysis)

    def own_tables(self) -> dict[str, Table]:
        points = say(
            "Points are percentage points of a player's chance of winning. The spread is the "
            "standard deviation of the cards' effects."
        )
        wins: Column[int] = second_column(
            self.analysis,
            "win",
            say("Wins"),
            t.SHARE,
            lambda other, seat: other.outcome.seats[seat],
        )
        return {
            "seats": self.seats_table(say("A shared win is split."), wins),
            "figures": self.figures_table(say("How the games go"), _figures(self.analysis), points),
            "actions": _actions_table(self.analysis),
            "cards": _cards_table(self.analysis),
            "table_sizes": _table_sizes_table(self.analysis),
            "lengths": _spread_table(self.analysis),
        }

    def report_tables(self) -> Iterable[Table]:
        return ({"figures": self.tables["figures"]} | self.tables).values()

    def own_document(self) -> dict[str, object]:
        found = self.analysis.found
        outcome, chip, neutral, luck = found.outcome, found.chip, found.neutral, found.outcome.luck
        spread = _spread_records(outcome.spread)
        sizes = {size.players: _spread_records(size.spread) for size in found.tables}
        return spread | {
            "rounds": {**(record(outcome.rounds, "mean") or {}), **spread["rounds"]},
            "attempts": record(outcome.attempts, "mean"),
            "unfinished": outcome.unfinished.value,
            "unfinished_interval": [outcome.unfinished.low, outcome.unfinished.high],
            "ties": record(outcome.ties),
            "tie_breaks": record(outcome.tie_breaks),
            "bank_dry": record(outcome.bank_dry),
            "effect_spread": record(outcome.effect_spread),
            "luck": luck
            and {
                "favourite": record(luck.favourite),
                "even": luck.even,
                "share": record(luck.share),
            },
            "chip": {
                "games": chip.games,
                "win": record(chip.win),
                "turn": record(chip.turn),
                "turns": record(chip.turns),
            },
            "reward_range": [neutral.least, neutral.most],
            "actions": self.tables["actions"].records(),
            "table_sizes": [
                row | more | {"rounds": row["rounds"] | more["rounds"]}
                for row in self.tables["table_sizes"].records()
                for more in [sizes[row["players"]]]
            ],
            "verdicts": verdict_records(self.analysis),
        }

    def changes(self, comparison: Comparison) -> tuple[list[ChangeRow], str, dict[str, object]]:
        note = say(
            "Both play the same deals and dice, so a change is measured game by game. A change of "
            "a percentage is in points. Luck is 0 if the deal tells nothing, and 100 if the "
            "easiest hand always wins. Actions are counted a game."
        )
        played = comparison.base.cards, comparison.variant.cards, comparison.effects
        cards = [
            {"id": old.id, "base": record(old.effect), "variant": record(new.effect)}
            | {"change": record(change), "deck": self.analysis.cards.deck.home(old.id).name}
            for old, new, change in zip(*played, strict=True)
        ]
        return list(_change_rows(comparison)), f"{note} {say(t.INTERVALS)}", {"cards": cards}

    def plots(self) -> Iterable[Plot]:
        return game_plots(self.analysis)

    def assumptions(self, in_report: bool = False) -> tuple[str, ...]:
        return game_assumptions(self.analysis)

    def about_deck(self) -> tuple[dict[str, object], tuple[str, ...], tuple[Finding, ...]]:
        tasks = self.analysis.cards
        return about_tasks(tasks), task_notices(tasks), tuple(input_warnings(tasks))


def game_section(tasks: TaskAnalysis) -> GameSection:
    section = ZockenView.section(GameAnalysis(tasks, tasks.run.games or defaults.GAMES))
    # The section on rewards already puts these at the top of the page.
    said = {found.message for found in _flat(tasks)} if section.documents else set()
    return replace(section, findings=tuple(f for f in section.findings if f.message not in said))


def _flat(tasks: TaskAnalysis) -> Iterator[Finding]:
    settings = tasks.run.settings.rewards
    entries = entries_of(
        [each for each in tasks.solved.values() if each.reward is not None], settings
    )
    flat = flat_rewards(entries, rank_cards(entries, settings, explain=False), settings)
    return flat_findings(flat, tasks.solved, tasks.names)


def game_assumptions(analysis: GameAnalysis) -> tuple[str, ...]:
    setup = analysis.setup
    met = {
        point
        for bot in setup.bots
        for point in (_MET.get(bot, OPEN_POINTS) if isinstance(bot, str) else OPEN_POINTS)
    }
    return (
        say(
            "Whole games are played by {bots}; people may value chips and actions differently. "
            "Each attempt is drawn from the card's odds.",
            bots=name_bots(analysis.bots),
        ),
        *(
            f"{say(on if getattr(setup.rules, point) else off).rstrip('.')} (zocken.{point})."
            for point, (on, off) in OPEN_POINTS.items()
            if point in met
        ),
        say(
            "Seconds for a roll: {roll} (zocken.seconds_per_roll), and for the rest of a turn: "
            "{turn} (zocken.seconds_per_turn). An attempt is timed with all its rolls, and "
            "players roll together.",
            roll=decimal(setup.rules.seconds_per_roll, 1),
            turn=decimal(setup.rules.seconds_per_turn, 1),
        ),
        say(
            "A game stops unfinished after {rounds} (zocken.round_limit).",
            rounds=counted(setup.rules.round_limit, "round", "rounds"),
        ),
    )


def _table_sizes_table(analysis: GameAnalysis) -> Table:
    """A row for each seat of each table size."""
    columns: list[Column[tuple[TableSize, int]]] = [
        Column("players", say("Players"), t.WHOLE, lambda r: r[0].players),
        Column("seat", None, t.WHOLE, lambda r: r[1]),
        Column(None, say("Seat"), SEAT, lambda r: place(r[1], r[0].players)),
        Column("bot", say("Bot"), t.TEXT, lambda r: r[0].bots[r[1]]),
        *t.win_columns(lambda r: r[0].seats[r[1]]),
        Column("rounds", say("Rounds"), t.MEAN, lambda r: record(r[0].rounds)),
        Column("unfinished", None, t.SHARE, lambda r: record(r[0].unfinished)),
        Column(
            None,
            say("Unfinished"),
            t.SHARE,
            lambda r: record(r[0].unfinished) if r[0].unfinished.value else None,
        ),
        Column("games", say("Games"), t.WHOLE, lambda r: r[0].games, spare=1),
    ]
    rows = [(size, seat) for size in analysis.found.tables for seat in range(size.players)]
    title = say("Wins at each table size that can be dealt")
    notes = table_size_notes(each.card for each in analysis.setup.cards)
    return tabulate("game-table-sizes", title, columns, rows, notes)


def _figures(analysis: GameAnalysis) -> list[FigureRow]:
    outcome, chip = analysis.found.outcome, analysis.found.chip
    luck = outcome.luck
    return [
        ("rounds", say("Rounds a game"), outcome.rounds, t.mean),
        ("attempts", say("Attempts a game"), outcome.attempts, t.mean),
        ("unfinished", say("Games unfinished"), outcome.unfinished, t.share),
        ("tie_breaks", say("Chips break a tie"), outcome.tie_breaks, t.share),
        ("ties", say("The win is shared"), outcome.ties, t.share),
        ("bank_dry", say("The bank runs dry"), outcome.bank_dry, t.share),
        ("favourite", say("The easiest hand wins"), luck.favourite if luck else None, t.share),
        ("effect_spread", say("Spread of effects, in points"), outcome.effect_spread, POINTS[0]),
        ("chip_win", say("A chip's worth, in points"), chip.win, t.points),
        ("turn_win", say("A turn's worth, in points"), chip.turn, t.points),
        (
            "chip_turns",
            say("A chip's worth, in turns"),
            chip.turns,
            lambda x: t.between(x, places=2),
        ),
    ]


def _actions_table(analysis: GameAnalysis) -> Table:
    columns: list[Column[ActionWorth]] = [
        Column("action", None, t.TEXT, lambda a: a.action),
        Column(None, say("Action"), t.TEXT, lambda a: say(ACTIONS[a.action].label)),
        Column("cost", say("Cost"), t.WHOLE, lambda a: a.cost),
        Column("bought", say("Bought a game"), t.MEAN, lambda a: record(a.bought)),
        Column("loss", say("Loss without it"), t.SIZE, lambda a: record(a.loss)),
        Column("loss_per_chip", say("For each chip"), t.SIZE, lambda a: record(a.loss_per_chip)),
        second_column(
            analysis,
            "loss_per_chip",
            say("For each chip"),
            t.SIZE,
            lambda other, a: other.actions[CODES[a.action]].loss_per_chip,
        ),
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
        "game-actions", say("What each action is worth"), columns, analysis.found.actions, notes
    )


def _cards_table(analysis: GameAnalysis) -> Table:
    solved, neutral = analysis.setup.cards, analysis.found.neutral
    played, rewards = analysis.found.outcome.cards, neutral.cards
    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: played[at].id),
        Column("name", None, t.TEXT, lambda at: solved[at].card.name),
        Column(None, say("Card"), t.TEXT, lambda at: analysis.cards.names[played[at].id]),
        Column("players", None, t.TEXT, lambda at: str(solved[at].card.players)),
        Column("p", say("Odds"), t.CHANCE, lambda at: chance(solved[at].odds)),
        Column(
            "p_extra_roll",
            say("With extra roll"),
            t.CHANCE,
            lambda at: _extra_roll(solved[at].odds),
        ),
        Column("method", None, t.TEXT, lambda at: solved[at].odds.method),
        Column("chips", say("Chips"), CHIPS, lambda at: solved[at].card.chips_cell),
        Column("dealt", None, t.WHOLE, lambda at: played[at].dealt),
        Column("effect", say("Effect"), t.ESTIMATES_POINTS, lambda at: record(played[at].effect)),
        second_column(
            analysis,
            "effect",
            say("Effect"),
            t.ESTIMATES_POINTS,
            lambda other, at: other.outcome.cards[at].effect,
        ),
        Column("held", say("Turns held"), t.MEAN, lambda at: record(played[at].held), spare=2),
        Column(
            "stuck", say("Held to the end"), t.SHARE, lambda at: record(played[at].stuck), spare=3
        ),
        Column("neutral_verdict", None, t.TEXT, lambda at: rewards[at].verdict),
        Column("neutral", None, t.BETWEEN, lambda at: record(rewards[at].reward)),
        Column("per_chip", None, t.ESTIMATES_POINTS, lambda at: record(rewards[at].per_chip)),
        Column(None, say("Neutral reward"), t.TEXT, lambda at: _neutral_cell(rewards[at])),
        deck_column(analysis.cards.deck, lambda at: played[at].id),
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


def _extra_roll(odds: Odds) -> Marked | None:
    p = odds.p_extra_roll
    return None if p is None else Marked(p, "assumed" if odds.method == "given" else odds.method)


def _neutral_cell(card: NeutralReward) -> str:
    if card.verdict == "in_range" and card.reward:
        return t.between(card.reward)
    return say(_NO_REWARD[card.verdict])


def _change_rows(both: Comparison) -> Iterator[ChangeRow]:
    old, new = both.base, both.variant
    yield from win_rows(old.seats, new.seats, both.seats)
    for key, (label, writers) in _COMPARED.items():
        before, after, change = (getattr(each, key) for each in (old, new, both))
        yield ChangeRow(key, say(label), before, after, change, writers)
    was, now = (each.luck.share if each.luck else None for each in (old, new))
    yield ChangeRow("luck", say("Luck, of 100"), was, now, both.luck, POINTS)
    bought = zip(ACTIONS, old.purchases, new.purchases, both.purchases, strict=True)
    for action, before, after, change in bought:
        label = say("{action}s", action=say(ACTIONS[action].label))
        yield ChangeRow(f"bought_{action}", label, before, after, change, MEAN)


def _hard_cards(analysis: GameAnalysis) -> Finding:
    if analysis.verdicts.equally_hard:
        return Finding(
            "note", say("All cards are equally hard, so no reward has anything to make up.")
        )
    if not (verdict := analysis.verdicts.hard_cards):
        return Finding("note", say(_CANNOT_TELL), say("Play more games."))
    hard, easy = verdict.hard, verdict.easy
    detail = say(
        "With {bots}, being dealt {hardest} (odds up to {most}) moves a player's chance of "
        "winning by {hurt} points, and {easiest} by {helped}.",
        bots=name_bots(analysis.bots),
        hardest=say_for(hard, "the hardest card", "one of the {count} hardest cards", count=hard),
        most=percent(verdict.odds),
        hurt=t.points(verdict.hard_effect),
        easiest=say_for(easy, "the easiest card", "one of the {count} easiest cards", count=easy),
        helped=t.points(verdict.easy_effect),
    )
    level, message = _MAKES_UP[verdict.makes_up]
    if level == "fine" and verdict.lopsided:
        level = "note"
        detail += " " + say(
            "But one seat wins so often that any card matters less; try simple bots too."
        )
    return Finding(level, say(message), detail, weight=0.5)


def _extremes(analysis: GameAnalysis) -> Iterator[Finding]:
    for key, sentence in _EXTREMES.items():
        found = None
        if card := getattr(analysis.verdicts, key):
            name, effect = analysis.cards.names[card[0]], t.points(card[1])
            found = Finding("note", say(sentence, name=name, effect=effect))
        yield from checked(analysis, key, found)


def _neutral(analysis: GameAnalysis, verdict: NeutralVerdict) -> Finding:
    neutral = analysis.found.neutral
    rewards = say("{low} to {high}", low=neutral.least, high=neutral.most)
    rest = ""
    if verdict.unclear:
        rest = " " + say("For {unclear} the games cannot tell.", unclear=verdict.unclear)
    if not verdict.beyond:
        cards = counted(verdict.in_range, "card", "cards")
        could = say(
            "A reward from {rewards} would make {cards} neutral.", rewards=rewards, cards=cards
        )
        return Finding("note", could + rest)
    ways = (
        (verdict.too_weak, N_("{count} would still hurt")),
        (verdict.too_strong, N_("{count} would still help")),
    )
    message = say(
        "No reward from {rewards} would make {beyond} of the {count} cards neutral: {still}.",
        rewards=rewards,
        beyond=len(verdict.beyond),
        count=len(neutral.cards),
        still=listed([say(words, count=count) for count, words in ways if count]),
    )
    return Finding("note", message, " ".join(_evening_out(analysis, verdict)) + rest)


def _evening_out(analysis: GameAnalysis, verdict: NeutralVerdict) -> Iterator[str]:
    given = [analysis.cards.names[card.id] for card in verdict.beyond if card.task is None]
    if len(given) < len(verdict.beyond):
        yield say(
            "To even those out, change their odds: tune proposes how, if told to vary dice "
            "and rolls. Give it the same bots, since effects depend on them."
        )
    if given:
        yield say(
            "Where the odds are given, only you can change the task and its figure: {cards}.",
            cards=listed(given),
        )


def _chip(verdict: ChipVerdict) -> Finding:
    chip = verdict.worth
    idle = say("These bots bought nothing, so chips only break ties.") if verdict.idle else ""
    if chip.turns:
        message = say(
            "One more chip is worth {win} points of winning chance, or {turns} turns.",
            win=t.points(chip.win),
            turns=t.between(chip.turns, places=2),
        )
    else:
        message = say(
            "One more chip is worth {win} points of winning chance.", win=t.points(chip.win)
        )
    return Finding("note", message, f"{idle} {say(_CHIP_SIGNS[verdict.sign])}".strip())


def _actions(analysis: GameAnalysis) -> Iterator[Finding]:
    best = never = None
    if action := analysis.verdicts.best_action:
        message = say(
            "The {name} measured best for its price: a player who may not buy it loses "
            "{loss} points for each chip it costs.",
            name=action_name(action[0]),
            loss=t.size(action[1]),
        )
        best = Finding("note", message)
    if unused := [
        say("the {action}", action=action_name(a)) for a in analysis.verdicts.never_bought
    ]:
        never = Finding(
            "note", say("These bots never bought {unused}.", unused=listed(unused, "or"))
        )
    yield from checked(analysis, "best_action", best)
    yield from checked(analysis, "unused_actions", never)


def _luck(analysis: GameAnalysis) -> Iterator[Finding]:
    if luck := analysis.found.outcome.luck:
        yield Finding(
            "note",
            say(
                "The player dealt the easiest hand wins {favourite} of finished games.",
                favourite=t.share(luck.favourite),
            ),
            say("If the deal did not matter, that would be {even}.", even=percent(luck.even)),
        )


def _length(analysis: GameAnalysis) -> Iterator[Finding]:
    outcome = analysis.found.outcome
    rounds, minutes = outcome.spread.rounds, outcome.spread.minutes
    detail = say(
        "At the assumed pace, half are over in {half} minutes; a tenth in {short}, and all but "
        "a tenth in {long}, or {rounds} rounds.",
        half=_quantile(minutes.at(0.5)),
        short=_quantile(minutes.at(0.1)),
        long=_quantile(minutes.at(0.9)),
        rounds=_quantile(rounds.at(0.9)),
    )
    for other in analysis.opinions[1:]:
        detail += " " + say(
            "With {name} bots a game lasts {rounds} rounds.",
            name=other.bots[0],
            rounds=t.mean(other.outcome.rounds),
        )
    yield Finding(
        "note", say("A game lasts {rounds} rounds.", rounds=t.mean(outcome.rounds)), detail
    )


def _box(analysis: GameAnalysis) -> Finding:
    rules = analysis.setup.rules
    sizes = sorted(analysis.found.tables, key=lambda size: size.players != analysis.run.players)
    size = max(sizes, key=lambda size: size.spread.chips.at(0.99).value)
    most = size.spread.chips.at(0.99)
    message = say(
        "The box needs {chips} chips for 99% of games at a table of {players}, which needs most.",
        chips=_quantile(most),
        players=size.players,
    )
    said = []
    if rules.bank_limit and most.value >= rules.bank:
        message = say(
            "At a table of {players}, all {bank} chips are in play in 1% of games or more.",
            players=size.players,
            bank=rules.bank,
        )
    if rules.bank_limit:
        said.append(
            say(
                "The bank of {bank} caps this figure; zocken.bank_limit=false shows what "
                "players would hold without it.",
                bank=rules.bank,
            )
        )
    if not rules.spent_chips_return:
        said.append(say("Spent chips leave the game, so the box needs those too."))
    for other in analysis.opinions[1:]:
        said.append(
            say(
                "At a table of {players}, {name} bots hold up to {chips} in 99% of games.",
                players=analysis.run.players,
                name=other.bots[0],
                chips=_quantile(other.outcome.spread.chips.at(0.99)),
            )
        )
    dry = t.share(analysis.found.outcome.bank_dry)
    said.append(say("The bank runs dry in {bank_dry} of games.", bank_dry=dry))
    return Finding("note", message, " ".join(said))


def _quantile(found: Estimate) -> str:
    """Its interval is rounded outwards."""
    low = whole(math.floor(found.low))
    value = whole(round(found.value))
    if math.isinf(found.high):
        return say("{value} (at least {low})", value=value, low=low)
    return say("{value} ({low} to {high})", value=value, low=low, high=whole(math.ceil(found.high)))


def _spread_records(spread: Spread) -> dict[str, dict[str, object]]:
    return {
        "rounds": spread.rounds.record(10, 50, 90),
        "minutes": spread.minutes.record(10, 50, 90),
        "chips_in_play": spread.chips.record(50, 99),
    }


def _spread_table(analysis: GameAnalysis) -> Table:
    def column(
        key: str, field: str, heading: str, share: int, spare: int = 0
    ) -> Iterator[Column[TableSize]]:
        def found(size: TableSize) -> Estimate:
            quantiles: Quantiles = getattr(size.spread, field)
            return quantiles.at(share / 100)

        shown = say("{figure}, {share}%", figure=heading, share=share)
        yield Column(None, shown, t.FIGURES, lambda size: _quantile(found(size)), spare=spare)
        yield Column(f"{key}_p{share}", None, t.BETWEEN, lambda size: record(found(size)))

    columns: list[Column[TableSize]] = [
        Column("players", say("Players"), t.WHOLE, lambda size: size.players)
    ]
    for key, heading in (("rounds", say("Rounds")), ("minutes", say("Minutes"))):
        for share, spare in ((10, 2), (50, 0), (90, int(key == "rounds"))):
            columns += column(key, key, heading, share, spare)
    for share, spare in ((50, 1), (99, 0)):
        columns += column("chips_in_play", "chips", say("Chips"), share, spare)
    note = say(
        "Each figure is what that share of games stays within. Chips: the most that all players "
        "hold at once."
    )
    title, notes = say("Length and chips in play"), [f"{note} {say(t.INTERVALS)}"]
    return tabulate("game-lengths", title, columns, analysis.found.tables, notes)
