"""The tables of whole games of Zocken."""

from collections.abc import Callable, Sequence

from balance.reporting import estimates as e
from balance.reporting import table as t
from balance.reporting.estimates import record
from balance.reporting.games.study import ACTION_NAMES, GameStudy
from balance.reporting.numbers import counted
from balance.reporting.table import Column, Table, tabulate
from balance.reporting.tasks.study import chance, method_notes
from balance.sampling import Estimate
from balance.zocken.study.results import ActionWorth, NeutralReward, TableSize

Figure = tuple[str, str, Estimate | None, Callable[[Estimate], str]]
_NO_REWARD = {"too_weak": "none: hurts", "too_strong": "none: helps", "unclear": "unclear"}


def seats(study: GameStudy) -> Table:
    wins = study.found.outcome.seats
    columns, notes = seat_columns(wins, study.bots), ["Seat 0 starts. A shared win is split."]
    return tabulate("game-seats", f"Wins in {study.setting}", columns, range(len(wins)), notes)


def seat_columns(wins: Sequence[Estimate], bots: Sequence[str]) -> list[Column[int]]:
    return [
        Column("seat", "Seat", t.WHOLE, lambda seat: seat),
        Column("bot", "Bot", t.TEXT, lambda seat: bots[seat]),
        Column(None, "Wins", e.SHARE, lambda seat: record(wins[seat])),
        Column("win", None, t.CHANCE, lambda seat: wins[seat].value),
        Column("low", None, t.CHANCE, lambda seat: wins[seat].low),
        Column("high", None, t.CHANCE, lambda seat: wins[seat].high),
    ]


def table_sizes(study: GameStudy) -> Table:
    """A row for each seat of each table size."""

    def once(row: tuple[TableSize, int], value: object) -> object:
        return None if row[1] else value

    columns: list[Column[tuple[TableSize, int]]] = [
        Column("players", None, t.WHOLE, lambda r: r[0].players),
        Column(None, "Players", t.WHOLE, lambda r: once(r, r[0].players)),
        Column("seat", "Seat", t.WHOLE, lambda r: r[1]),
        Column("bot", "Bot", t.TEXT, lambda r: r[0].bots[r[1]]),
        Column(None, "Wins", e.SHARE, lambda r: record(r[0].seats[r[1]])),
        Column("win", None, t.CHANCE, lambda r: r[0].seats[r[1]].value),
        Column("low", None, t.CHANCE, lambda r: r[0].seats[r[1]].low),
        Column("high", None, t.CHANCE, lambda r: r[0].seats[r[1]].high),
        Column("rounds", None, e.MEAN, lambda r: record(r[0].rounds)),
        Column(None, "Rounds", e.MEAN, lambda r: once(r, record(r[0].rounds))),
        Column("unfinished", None, e.SHARE, lambda r: record(r[0].unfinished)),
        Column(
            None,
            "Unfinished",
            e.SHARE,
            lambda r: once(r, record(r[0].unfinished)) if r[0].unfinished.value else None,
        ),
        Column("games", None, t.WHOLE, lambda r: r[0].games),
        Column(None, "Games", t.WHOLE, lambda r: once(r, r[0].games), spare=1),
    ]
    rows = [(size, seat) for size in study.found.tables for seat in range(size.players)]
    return tabulate("game-table-sizes", "Wins at each table size that can be dealt", columns, rows)


def figures(study: GameStudy) -> Table:
    outcome, chip = study.found.outcome, study.found.chip
    luck = outcome.luck
    rows: list[Figure] = [
        ("rounds", "Rounds a game", outcome.rounds, e.mean),
        ("attempts", "Attempts a game", outcome.attempts, e.mean),
        ("unfinished", "Games unfinished", outcome.unfinished, e.share),
        (
            "tie_breaks",
            "Chips break a tie",
            outcome.tie_breaks,
            e.share,
        ),
        ("ties", "The win is shared", outcome.ties, e.share),
        ("bank_dry", "The bank runs dry", outcome.bank_dry, e.share),
        ("favourite", "The easiest hand wins", luck.favourite if luck else None, e.share),
        ("effect_spread", "Spread of effects, in points", outcome.effect_spread, _spread),
        ("chip_win", "A chip's worth, in points", chip.win, e.points),
        ("turn_win", "A turn's worth, in points", chip.turn, e.points),
        ("chip_turns", "A chip's worth, in turns", chip.turns, lambda x: e.between(x, places=2)),
    ]
    notes = [
        "Points are percentage points of a player's chance of winning. The spread is the standard "
        f"deviation of the cards' effects. {e.INTERVALS}"
    ]
    return tabulate("game-figures", "How the games go", figure_columns(), rows, notes)


def figure_columns() -> list[Column[Figure]]:
    return [
        Column("figure", None, t.TEXT, lambda r: r[0]),
        Column(None, "Figure", t.TEXT, lambda r: r[1]),
        Column(None, "Value", t.FIGURES, lambda r: r[3](r[2]) if r[2] else "unclear"),
        Column("value", None, t.DECIMAL, lambda r: r[2] and r[2].value),
        Column("low", None, t.DECIMAL, lambda r: r[2] and r[2].low),
        Column("high", None, t.DECIMAL, lambda r: r[2] and r[2].high),
    ]


def actions(study: GameStudy) -> Table:
    columns: list[Column[ActionWorth]] = [
        Column("action", None, t.TEXT, lambda a: a.action),
        Column(None, "Action", t.TEXT, lambda a: ACTION_NAMES[a.action]),
        Column("cost", "Cost", t.WHOLE, lambda a: a.cost),
        Column("bought", "Bought a game", e.MEAN, lambda a: record(a.bought)),
        Column("loss", "Loss without it", e.SIZE, lambda a: record(a.loss)),
        Column("loss_per_chip", "For each chip", e.SIZE, lambda a: record(a.loss_per_chip)),
        Column("games", None, t.WHOLE, lambda a: a.games),
        Column(None, "Remark", t.TEXT, lambda a: "" if a.bought.value else "never bought"),
    ]
    notes = [
        "Bought: by the whole table. Loss: the points of winning chance lost by a player who alone "
        "may not buy it; below 0, these bots do better without it."
    ]
    return tabulate(
        "game-actions", "What each action is worth", columns, study.found.actions, notes
    )


def cards(study: GameStudy) -> Table:
    solved, neutral = study.setup.cards, study.found.neutral
    played, rewards = study.found.outcome.cards, neutral.cards
    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: played[at].id),
        Column("name", None, t.TEXT, lambda at: solved[at].card.name),
        Column(None, "Card", t.TEXT, lambda at: study.tasks.names[played[at].id]),
        Column("players", None, t.TEXT, lambda at: str(solved[at].card.players)),
        Column("p", "Odds", t.CHANCE, lambda at: chance(solved[at].odds)),
        Column("method", None, t.TEXT, lambda at: solved[at].odds.method),
        Column("chips", "Chips", t.WHOLE, lambda at: solved[at].card.chips),
        Column("dealt", None, t.WHOLE, lambda at: played[at].dealt),
        Column("effect", "Effect", e.POINTS, lambda at: record(played[at].effect)),
        Column("held", "Turns held", e.MEAN, lambda at: record(played[at].held)),
        Column("stuck", "Held to the end", e.SHARE, lambda at: record(played[at].stuck), spare=1),
        Column("neutral_verdict", None, t.TEXT, lambda at: rewards[at].verdict),
        Column("neutral", None, e.BETWEEN, lambda at: record(rewards[at].reward)),
        Column("per_chip", None, e.POINTS, lambda at: record(rewards[at].per_chip)),
        Column(None, "Neutral reward", t.TEXT, lambda at: _neutral(rewards[at])),
    ]
    notes = [
        "Effect: the points that a player's chance of winning moves by when dealt this card "
        "rather than another. Neutral reward: the chips at which it would not move. None: the "
        f"card hurts, or helps, at every reward from {neutral.least} to {neutral.most}. Unclear: "
        "more games are needed to tell.",
        "Turns held: the player's own turns until it is won, discarded or swapped, or play ends.",
        *method_notes(each.odds for each in solved),
    ]
    if rare := sum(card.effect is None for card in played):
        notes.append(f"Too few games to measure {counted(rare, 'card')}.")
    return tabulate(
        "game-cards", "What being dealt a card does", columns, range(len(solved)), notes
    )


def _neutral(card: NeutralReward) -> str:
    if card.verdict == "in_range" and card.reward:
        return e.between(card.reward)
    return _NO_REWARD[card.verdict]


def _spread(found: Estimate) -> str:
    return e.between(found, 100)
