"""Runs `simulate` for any game, and gives its results, its trace and its part of a report."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from balance import defaults
from balance.errors import BalanceError
from balance.results.dismissal import DECIDED_EARLY
from balance.results.finding import Finding
from balance.results.page import Block, Chapter, Input, Points, Prose, Section
from balance.sim import wording as w
from balance.sim.changes import MEAN, SHARE, UNVARIED, CardChange, Change, win_changes
from balance.sim.findings import (
    SEATS,
    VerdictName,
    Wording,
    length_finding,
    seat_finding,
    tension_findings,
    unfinished_findings,
)
from balance.sim.outcome import Outcome, compare, outcome
from balance.sim.play import Lineup
from balance.sim.result import Figure, GamesResult, Glance, OwnGameResult, Rounds, Seat
from balance.sim.script import file_of
from balance.sim.section import GameSection
from balance.sim.statistics import Estimate
from balance.sim.trace import Trace, own_steps
from balance.sim.verdicts import Judgement, Ruling, seat_judgement
from balance.text.language import N_, say
from balance.text.numbers import counted
from balance.text.phrase import Text, later, phrase

PILOT_GAMES = 200  # that show how many a report has time for


@dataclass(frozen=True)
class BothWays:
    """The same games as they are and with a change."""

    base: Outcome
    variant: Outcome
    figures: tuple[Change, ...]
    ruling: Ruling
    cards: tuple[CardChange, ...] = ()


class Simulator:
    """Plays a lineup, each part once and only when it is asked for.

    As it stands it serves any `Game`. Zocken and the race extend it with figures of their own.
    """

    wording: ClassVar[Wording] = Wording()
    verdict_names: ClassVar[Mapping[str, VerdictName]] = {"seats": SEATS}
    report_rounds: ClassVar[int] = 250_000  # that a report has time for
    warnings: tuple[Finding, ...] = ()  # about the input
    notices: tuple[Text, ...] = ()
    decided_early = DECIDED_EARLY  # the run's `warnings.decided_early`

    def __init__(
        self,
        lineup: Lineup,
        games: int | None,
        seed: int,
        step: Callable[[str], defaults.Progress | None] = lambda name: None,
    ) -> None:
        """With `games` None, it plays as many as a report has time for. `step` shows progress."""
        self.lineup, self.asked, self.seed, self.step = lineup, games, seed, step
        self.name, self.bots = lineup.name, lineup.bot_names

    @cached_property
    def games(self) -> int:
        """How many are played."""
        if self.asked is not None:
            return self.asked
        self.step(say("Loading the game"))
        return max(PILOT_GAMES, min(defaults.GAMES, int(round(self.affordable(), -2))))

    def affordable(self) -> float:
        """How many games a report has time for, going by the length of the first few."""
        return self.report_rounds / outcome(self.lineup, PILOT_GAMES, self.seed).rounds.value

    @property
    def played(self) -> Text:
        """How many games, and by whom."""
        return later(w.games_with, self.games, self.bots)

    @property
    def players_alike(self) -> bool:
        """If not, a seat's wins say nothing about the seat."""
        return len(set(self.lineup.bot_names)) == 1

    @cached_property
    def outcome(self) -> Outcome:
        """The figures of the main run."""
        return outcome(self.lineup, self.games, self.seed, self.step(say(self.wording.playing)))

    def findings(self, brief: bool = False) -> tuple[Finding, ...]:
        """What the games show, or if `brief`, the main run alone. Every warning comes from that."""
        found = list(unfinished_findings(self.outcome, self.lineup.round_limit, self.wording))
        if self.outcome.unfinished.value < 1:
            found += self.main_findings()
            runs = (self.outcome, *self.checking_runs())
            found += tension_findings(runs, self.players_alike, self.wording, self.decided_early)
            found += () if brief else self.side_findings()
        return tuple(replace(each, deck=self.name) for each in found)

    def main_findings(self) -> Iterator[Finding]:
        """What the finished games of the main run show."""
        fix = phrase("Give the weaker seats a head start as a setting, and try it with --compare.")
        yield seat_finding([self.outcome], self.players_alike, self.wording, fix)
        yield length_finding(self.outcome, self.wording)

    def side_findings(self) -> Iterator[Finding]:
        """The notes that one screen leaves out, such as those from further experiments."""
        return iter(())

    def checking_runs(self) -> tuple[Outcome, ...]:
        """The main run again with the bots that check it, if any do."""
        return ()

    def seats_checked(self) -> dict[str, tuple[Estimate, ...]]:
        """Each seat's wins with the bots that check this run, if any do."""
        return {}

    def assumptions(self, in_report: bool = False) -> tuple[str, ...]:
        """What the figures rest on."""
        limit = counted(self.lineup.round_limit, "round", "rounds")
        return (
            say("The games are played by {bots}; people may differ.", bots=w.name_bots(self.bots)),
            say("A game stops unfinished after {rounds}.", rounds=limit),
        )

    def shared_fields(self, brief: bool = False) -> dict[str, Any]:
        """The fields of a `GamesResult` that are filled in alike for every game."""
        found = self.outcome
        mean, unfinished = found.rounds, found.unfinished
        return {
            "games": self.games,
            "seed": self.seed,
            "bots": self.bots,
            "rules": self.lineup.rules,
            "rounds": Rounds(mean.value, mean.low, mean.high, **found.lengths.record(10, 50, 90)),
            "unfinished": unfinished.value,
            "unfinished_interval": (unfinished.low, unfinished.high),
            "tension": found.tension,
            "leader_wins": found.tension.stages,
            "assumptions": self.assumptions(),
            "findings": self.findings(brief),
            "name": self.name,
            "played": self.played,
        }

    def glance(self) -> Glance:
        """The part of `result` that a terminal shows, with no game played for the rest."""
        return Glance(
            players=self.lineup.players,
            seats=self._seat_rows(),
            seats_checked=self.seats_checked(),
            figures=(),
            warnings=self.warnings,
            notices=self.notices,
            **self.shared_fields(brief=True),
        )

    def _seat_rows(self) -> tuple[Seat, ...]:
        wins = enumerate(self.outcome.seats)
        return tuple(Seat.of(win, seat=seat, bot=self.bots[seat]) for seat, win in wins)

    def result(self) -> GamesResult:
        """The result of a plain `simulate`."""
        found = self.outcome
        write = w.at_least if found.cut_short else w.unvaried if found.one_length else w.mean
        figures = (
            Figure.of("rounds", N_("Rounds a game"), found.rounds, write),
            Figure.of("unfinished", N_("Games unfinished"), found.unfinished, w.share),
        )
        return OwnGameResult(
            game=self.name,
            players=self.lineup.players,
            seats=self._seat_rows(),
            figures=figures,
            **self.shared_fields(),
        )

    def trace(self) -> Trace:
        """The run's first game."""
        return Trace(
            players=self.lineup.players,
            seed=self.seed,
            bots=self.bots,
            events=tuple(own_steps(self.lineup, self.seed)),
            assumptions=(),
            intro=self.trace_intro(),
        )

    def trace_intro(self) -> Text:
        """The line that opens a trace."""
        bots = later(w.name_bots, self.bots)
        return phrase("One game with {bots}, seed {seed}.", bots=bots, seed=self.seed)

    def both_ways(self, variant: Lineup, progress: defaults.Progress | None) -> BothWays:
        """Plays the run's games as they are and as `variant`, with the same luck."""
        both = compare(self.lineup, variant, self.games, self.seed, progress)
        old, new = both.base, both.variant
        unit = UNVARIED if old.one_length and new.one_length else MEAN
        stopped = old.unfinished, new.unfinished, both.unfinished
        figures = (
            *win_changes(old.seats, new.seats, both.seats),
            Change("rounds", phrase("Rounds"), old.rounds, new.rounds, both.rounds, unit),
            Change("unfinished", phrase("Unfinished games"), *stopped, SHARE),
        )
        return BothWays(old, new, figures, self.seat_ruling(old, new, both.seats))

    def seat_ruling(self, base: Outcome, variant: Outcome, changes: Sequence[Estimate]) -> Ruling:
        """The verdict on the seats both ways, with the paired `changes` of their wins."""
        old, new = ({"seats": seat_judgement(each)} for each in (base, variant))
        by_seat = {str(seat): change for seat, change in enumerate(changes)}
        return Ruling(",".join(dict.fromkeys(self.bots)), old, new, {"seats": by_seat})

    def why_unused(self, setting: str, variant: Lineup) -> str:
        """Why this setting takes no part in that game, marked with `N_`. Blank if it may."""
        return ""

    def paired_note(self) -> Text:
        """How to read a table of changes."""
        return phrase(self.wording.paired)

    def second_rulings(self, variants: Mapping[str, Lineup]) -> dict[str, Ruling]:
        """What other bots make of each variant, if the game has any that check these."""
        return {}

    def judgement_text(self, key: str, judgement: Judgement, named: Sequence[str] = ()) -> Text:
        """The figures behind a verdict. `named` adds those that another judgement singles out."""
        return later(w.each, w.share, tuple(judgement.figures.values()), " / ")

    def section(self, alone: bool = False) -> GameSection:
        """The whole games of a report. If they are `alone` in it, all findings go to its top."""
        if self.asked == 0:
            return GameSection()
        result = self.result()
        opening = say("These figures come from {setting}.", setting=self.played)
        if self.asked is None and self.games < defaults.GAMES:
            opening += " " + say(self.wording.fewer_games)
        urgent = tuple(f for f in result.findings if alone or f.level != "note" or f.weight)
        rest = tuple(each.text for each in result.findings if each not in urgent)
        blocks: tuple[Block, ...] = (
            Prose(opening),
            *([Points(say(self.wording.findings_title), rest)] if rest else []),
            *result.plots(),
            *result.leader_plots(),
            *(table for table in result.report_tables() if table.rows),
        )
        return GameSection(blocks, urgent, self.assumptions(in_report=True), {"simulate": result})

    def chapter(self) -> Chapter:
        """The report on a game that has no deck."""
        if self.asked == 0:
            raise BalanceError(say("a game's report needs games; --games cannot be 0 with --game"))
        game, section = self.lineup.game, self.section(alone=True)
        digest = hashlib.sha256(Path(file_of(game)).read_bytes()).hexdigest()
        unchanged = replace(self.lineup, settings=game.settings)
        return Chapter(
            name=self.name,
            size=counted(self.games, "game", "games"),
            inputs=(Input(self.name, None, digest),),
            findings=section.findings,
            sections=(Section(say("Whole games"), section.blocks, self.name),),
            assumptions=section.assumptions,
            results=section.results,
            settings={f"game.{key}": value for key, value in self.lineup.rules.items()},
            defaults={f"game.{key}": value for key, value in unchanged.rules.items()},
        )
