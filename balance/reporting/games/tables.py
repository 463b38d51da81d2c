"""The tables of whole games of Zocken."""

from collections.abc import Callable, Sequence

from balance.language import later, say
from balance.reporting import estimates as e
from balance.reporting import table as t
from balance.reporting.estimates import record
from balance.reporting.games.study import ACTION_NAMES, GameStudy
from balance.reporting.numbers import counted
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.wording import (
    chance,
    method_notes,
    table_size_notes,
)
from balance.sampling import Estimate
from balance.zocken.study.results import ActionWorth, NeutralReward, TableSize

Figure = tuple[str, str, Estimate | None, Callable[[Estimate], str]]
_NO_REWARD = {
    "too_weak": later("none: hurts"),
    "too_strong": later("none: helps"),
    "unclear": later("unclear"),
}


def seats(study: GameStudy) -> Table:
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


def table_sizes(study: GameStudy) -> Table:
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


def figures(study: GameStudy) -> Table:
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


def actions(study: GameStudy) -> Table:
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


def cards(study: GameStudy) -> Table:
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
        Column("effect", say("Effect"), e.POINTS, lambda at: record(played[at].effect)),
        Column("held", say("Turns held"), e.MEAN, lambda at: record(played[at].held)),
        Column(
            "stuck", say("Held to the end"), e.SHARE, lambda at: record(played[at].stuck), spare=1
        ),
        Column("neutral_verdict", None, t.TEXT, lambda at: rewards[at].verdict),
        Column("neutral", None, e.BETWEEN, lambda at: record(rewards[at].reward)),
        Column("per_chip", None, e.POINTS, lambda at: record(rewards[at].per_chip)),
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
        notes.append(say("Too few games to measure {cards}.", cards=counted(rare, "card")))
    return tabulate(
        "game-cards", say("What being dealt a card does"), columns, range(len(solved)), notes
    )


def _neutral(card: NeutralReward) -> str:
    if card.verdict == "in_range" and card.reward:
        return e.between(card.reward)
    return say(_NO_REWARD[card.verdict])


def _spread(found: Estimate) -> str:
    return e.between(found, 100)
