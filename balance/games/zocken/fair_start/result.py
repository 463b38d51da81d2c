"""The result of `--fair-start`."""

from dataclasses import dataclass, fields

from balance.games.zocken.fair_start.findings import start_findings, toml_line
from balance.games.zocken.fair_start.measure import Trial, try_starts
from balance.games.zocken.rules import ZockenRules
from balance.games.zocken.simulate.result import ZockenResult
from balance.games.zocken.simulate.simulator import ZockenSimulator
from balance.results import table as t
from balance.results.data import ForPeople
from balance.results.finding import worst_first
from balance.results.page import Prose, Screen
from balance.results.table import Column, Table
from balance.sim import wording as w
from balance.sim.compare import Reply, unfinished_without
from balance.sim.result import SEAT, GamesResult, Seat
from balance.sim.statistics import Estimate
from balance.text.language import say
from balance.text.seats import place


@dataclass(frozen=True, kw_only=True)
class StartSeat(Seat):
    """What a seat starts with, and how often it then wins in fresh games."""

    start_chips: int
    extra_cards: int
    check_win: Estimate | None  # with the second kind of bot
    before: Estimate | None  # with today's start, if that can be played


@dataclass(frozen=True, kw_only=True)
class Start:
    """A start that was checked."""

    start_chips: tuple[int, ...]
    extra_cards: tuple[int, ...]
    seats: tuple[StartSeat, ...]
    even: bool | None  # None if too few games were finished to tell


@dataclass(frozen=True, kw_only=True)
class FairStart(Start):
    """The best start by chips alone. If that is not even, `with_card` deals one more card too."""

    with_card: Start | None
    checker: str | None  # the second kind of bot


@dataclass(frozen=True, kw_only=True)
class FairStartResult(ZockenResult):
    """A plain run with today's start, and the proposal."""

    fair_start: FairStart


@dataclass(frozen=True, kw_only=True)
class Proposal(Reply):
    """How each seat should start."""

    fair_start: FairStart
    best: ForPeople[Start]  # the one that the edits give

    def added_to(self, plain: GamesResult) -> GamesResult:
        """The plain run's result, with the proposal in it."""
        both = super().added_to(plain)
        held = {field.name: getattr(both, field.name) for field in fields(both)}
        return FairStartResult(**held, fair_start=self.fair_start)

    def table(self) -> Table[StartSeat]:
        """A row for each seat, with the best start."""
        seats, cards = self.best.seats, any(self.best.extra_cards)
        changed = any(found.edits for found in self.findings)
        columns: list[Column[StartSeat]] = [
            Column(say("Seat"), SEAT, lambda s: place(s.seat, len(seats))),
            Column(say("Chips"), t.WHOLE, lambda s: s.start_chips),
            Column(say("Extra cards"), t.WHOLE, lambda s: s.extra_cards if cards else None),
            Column(say("Wins today"), w.SIZE, lambda s: s.before if changed else None, spare=1),
            Column(say("Wins"), w.SIZE, lambda s: s.wins),
            Column(f"{say('Wins')}, {self.fair_start.checker}", w.SIZE, lambda s: s.check_win),
        ]
        title = say("Wins by seat in %, from {setting}", setting=self.played)
        note = say("The search saw none of these games.")
        notes = [f"{note} {say(w.INTERVALS)}" if changed else say(w.INTERVALS)]
        return Table("fair-start", title, columns, seats, notes, StartSeat)

    def screen(self) -> Screen:
        """The answer, any warnings, the lines to paste, and that table."""
        notes = [found for found in self.findings if found.level == "note"]
        verdict = " ".join(str(found.message) if found.edits else found.brief for found in notes)
        findings = worst_first((*self.warnings, *self.findings, *self.unfinished))
        lines = [toml_line(edit) for found in notes for edit in found.edits]
        paste = [say("Paste this under [zocken] in balance.toml:"), *lines] if lines else []
        return Screen(verdict, findings, (*map(Prose, paste), self.table()))


def propose_start(simulator: ZockenSimulator, today: ZockenRules | None = None) -> Proposal:
    """Searches a fair start for the run's table, and checks it.

    `today` are the designer's rules, if the simulator comes from `with_playable_start`.
    """
    setup = simulator.setup
    today = today or setup.rules
    trials = try_starts(simulator)
    checker = next(iter(simulator.seats_checked()), None)

    def start(trial: Trial) -> Start:
        own, *others = trial.runs
        seats = (
            StartSeat.of(
                wins,
                seat=at,
                bot=simulator.bots[at],
                start_chips=trial.chips[at],
                extra_cards=trial.extra_cards[at],
                check_win=others[0].seats[at] if others else None,
                before=trials.now.runs[0].seats[at] if setup.rules == today else None,
            )
            for at, wins in enumerate(own.seats)
        )
        return Start(
            start_chips=trial.chips,
            extra_cards=trial.extra_cards,
            seats=tuple(seats),
            even=None if trial.too_few else trial.even,
        )

    with_card = start(trials.card) if trials.card else None
    return Proposal(
        fair_start=FairStart(**vars(start(trials.chips)), with_card=with_card, checker=checker),
        best=start(trials.best),
        findings=tuple(start_findings(trials, setup, today, checker)),
        played=simulator.played,
        unfinished=unfinished_without(simulator, simulator.outcome),
        warnings=simulator.warnings,
        notices=simulator.notices,
    )
