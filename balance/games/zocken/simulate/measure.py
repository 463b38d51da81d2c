"""Gathers a run of Zocken and its experiments into one `ZockenResult`."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.games.zocken.rules import ZockenRules
from balance.games.zocken.simulate import result as r
from balance.games.zocken.simulate.firmness import Opinion, firmness_of, singled_out
from balance.games.zocken.simulate.outcome import TableSize
from balance.games.zocken.wording import chance, table_size_notes, with_extra_roll
from balance.sim import wording as w
from balance.sim.result import Average, Figure, Percentiles
from balance.text.language import N_

if TYPE_CHECKING:
    from balance.games.zocken.simulate.simulator import ZockenSimulator


def zocken_result(simulator: "ZockenSimulator") -> r.ZockenResult:
    """Plays whatever has not been played yet."""
    found, outcome, tasks = simulator.found, simulator.outcome, simulator.tasks
    rules = simulator.setup.rules
    own, *others = simulator.full_opinions
    other = others[0] if others else None
    seats = (
        r.CheckedSeat.of(
            win,
            seat=at,
            bot=simulator.bots[at],
            check_win=other.outcome.seats[at] if other else None,
        )
        for at, win in enumerate(outcome.seats)
    )
    actions = (
        r.CheckedAction(
            **vars(each), check_loss_per_chip=other.actions[at].loss_per_chip if other else None
        )
        for at, each in enumerate(found.actions)
    )
    return r.ZockenResult(
        **simulator.about,
        **simulator.shared_fields(),
        play=tasks.run.play,
        seats=tuple(seats),
        minutes=Percentiles(**outcome.spread.minutes.record(10, 50, 90)),
        chips_in_play=r.ChipsInPlay(**outcome.spread.chips.record(50, 99)),
        attempts=Average(outcome.attempts.value, outcome.attempts.low, outcome.attempts.high),
        ties=outcome.ties,
        tie_breaks=None if rules.won_by_chips else outcome.tie_breaks,
        bank_dry=outcome.bank_dry if rules.has_bank else None,
        effect_spread=outcome.effect_spread,
        luck=outcome.luck,
        skill=simulator.skill,
        chip=found.chip,
        reward_range=(found.neutral.least, found.neutral.most),
        actions=tuple(actions),
        table_sizes=tuple(seat for size in found.tables for seat in _size_seats(size)),
        verdicts=tuple(_verdict(simulator, key) for key in own.judgements),
        cards=tuple(_cards(simulator, other)),
        figures=_figures(simulator),
        has_hands=rules.has_hands,
        caveats=tuple(map(str, tasks.deck.caveats())),
        checker=other.bots[0] if other else "",
        lengths=tuple(map(_lengths, found.tables)),
        size_notes=tuple(table_size_notes(each.card for each in simulator.setup.cards)),
    )


def lacking(rules: ZockenRules) -> set[str]:
    """The figures that have no meaning under these rules."""
    means = {
        "tie_breaks": not rules.won_by_chips,
        "bank_dry": rules.has_bank,
        "favourite": rules.has_hands,
        "effect_spread": rules.has_hands,
    }
    return {figure for figure, meant in means.items() if not meant}


def _figures(simulator: "ZockenSimulator") -> tuple[Figure, ...]:
    outcome, chip, rules = simulator.outcome, simulator.found.chip, simulator.setup.rules
    length = w.at_least if outcome.cut_short else w.mean
    skill = None if simulator.skill.cut_short else simulator.skill.wins
    favourite = outcome.luck.favourite if outcome.luck else None
    rows = (
        ("rounds", N_("Rounds a game"), outcome.rounds, length),
        ("attempts", N_("Attempts a game"), outcome.attempts, length),
        ("unfinished", N_("Games unfinished"), outcome.unfinished, w.share),
        ("tie_breaks", N_("Chips break a tie"), outcome.tie_breaks, w.share),
        ("ties", N_("The win is shared"), outcome.ties, w.share),
        ("bank_dry", N_("The bank runs dry"), outcome.bank_dry, w.share),
        ("favourite", N_("The best hand wins"), favourite, w.share),
        ("skill", N_("The best bot beats random ones"), skill, w.share),
        ("effect_spread", N_("Spread of effects, in points"), outcome.effect_spread, w.hundredths),
        ("chip_win", N_("A chip's worth, in points"), chip.win, w.points),
        ("turn_win", N_("A turn's worth, in points"), chip.turn, w.points),
        ("chip_turns", N_("A chip's worth, in turns"), chip.turns, partial(w.between, places=2)),
    )
    return tuple(Figure.of(*row) for row in rows if row[0] not in lacking(rules))


def _cards(simulator: "ZockenSimulator", other: Opinion | None) -> Iterator[r.DealtCard]:
    tasks, found, rules = simulator.tasks, simulator.found, simulator.setup.rules
    extra_roll, picks = "extra_roll" in rules.open_actions, rules.won_by_chips
    cards = zip(simulator.setup.cards, found.outcome.cards, found.neutral.cards, strict=True)
    for at, (solved, played, neutral) in enumerate(cards):
        card, odds = solved.card, chance(solved.odds)
        yield r.DealtCard(
            id=played.id,
            dealt=played.dealt if rules.has_hands else None,
            effect=played.effect,
            held=played.held,
            stuck=played.stuck,
            name=card.name,
            players=str(card.players),
            p=float(odds.value),
            p_extra_roll=solved.odds.p_extra_roll if extra_roll else None,
            method=solved.odds.method,
            chips=card.chips_cell,
            penalty=card.penalty,
            offered=found.outcome.offered[at] if picks else None,
            picked=found.outcome.picked[at] if picks else None,
            check_effect=other.outcome.cards[at].effect if other else None,
            neutral_verdict=neutral.verdict if rules.has_hands else None,
            neutral=neutral.reward,
            per_chip=neutral.per_chip,
            deck=card.deck or tasks.deck.name,
            label=tasks.names[card.id],
            odds=odds,
            odds_extra_roll=with_extra_roll(solved.odds) if extra_roll else None,
        )


def _size_seats(size: TableSize) -> Iterator[r.SizeSeat]:
    shared = {
        "players": size.players,
        "rounds": r.SizeRounds(**asdict(size.rounds), **size.lengths.record(10, 50, 90)),
        "unfinished": size.unfinished,
        "games": size.games,
        "minutes": Percentiles(**size.spread.minutes.record(10, 50, 90)),
        "chips_in_play": r.ChipsInPlay(**size.spread.chips.record(50, 99)),
    }
    for seat, win in enumerate(size.seats):
        yield r.SizeSeat.of(win, seat=seat, bot=size.bots[seat], **shared)


def _lengths(size: TableSize) -> r.Lengths:
    spread = size.spread
    lengths: Iterator[Any] = (
        each.at(share) if size.unfinished.value < 1 - share else None
        for each in (spread.rounds, spread.minutes)
        for share in (0.1, 0.5, 0.9)
    )
    return r.Lengths(size.players, *lengths, *map(spread.chips.at, (0.5, 0.99)))


def _verdict(simulator: "ZockenSimulator", key: str) -> r.CheckedVerdict:
    opinions = simulator.full_opinions

    def answer(opinion: Opinion) -> r.BotsAnswer:
        judgement = opinion.judgements[key]
        shown = singled_out(opinions, key) if key.endswith("_card") else judgement.figures
        figures = tuple(
            r.NamedFigure(name, **asdict(figure))
            for name, figure in judgement.figures.items()
            if name in shown
        )
        games = opinion.outcome.games
        return r.BotsAnswer(opinion.bots, games, judgement.answer, judgement.sure, figures)

    answers = tuple(answer(each) for each in opinions if key in each.judgements)
    return r.CheckedVerdict(key, firmness_of(opinions, key) or "unchecked", answers)
