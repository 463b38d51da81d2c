"""Runs `simulate` for a clue deck: what any game gets, and the experiments on steals and skill."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.assumptions import all_assumptions, race_assumptions
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.reader import build_clue_deck
from balance.games.guessing.race import experiments
from balance.games.guessing.race.findings import caveats, side_findings
from balance.games.guessing.race.game import Race
from balance.games.guessing.race.result import (
    FIGURES,
    PAIRED_NOTE,
    RacedCard,
    RaceResult,
    RaceSeat,
    SkillWins,
)
from balance.games.guessing.race.setup import RaceComparison, RaceOutcome, RaceResults, RaceSetup
from balance.games.guessing.race.trace import RaceTrace, race_steps
from balance.games.guessing.rules import STRENGTH_WORDS
from balance.games.guessing.scoring.findings import default_notice
from balance.games.guessing.wording import card_names
from balance.results.finding import Finding
from balance.run import Run, listed_bots, one_a_seat
from balance.settings import Settings
from balance.sheets.deck import shuffled
from balance.sheets.read.header import find_header
from balance.sheets.read.table import Rows
from balance.sheets.result import about, deck_warnings
from balance.sim import wording as w
from balance.sim.changes import Change, win_changes
from balance.sim.findings import IDLE_WITH_DECK, Wording, length_finding, seat_finding
from balance.sim.open_rules import OtherReading
from balance.sim.play import Lineup
from balance.sim.result import Figure, Glance
from balance.sim.simulator import BothWays, Simulator
from balance.text.language import N_, say
from balance.text.numbers import counted, listed
from balance.text.phrase import Text, later, phrase

_OF_STEALS = ("steals", "stolen", "with_steal")  # which are 0 without steals, and so no news


class RaceSimulator(Simulator):
    """Whole races with a clue deck, with the table, policies and number of races of `run`."""

    report_rounds = 750_000
    wording = Wording(
        playing=N_("Playing races"),
        idle=IDLE_WITH_DECK,
        length=N_("A race takes about {rounds} rounds{usually}."),
        seats_spread=N_("The {best} player wins {most} of races, and the {worst} player {least}."),
        comebacks=N_(
            "Players who are behind at half time win {share} of races, and the lead changes about "
            "{changes} times a race."
        ),
        decided_fix=N_("Try a longer guessing.track, or another scoring table, with --compare."),
        players_differ=N_("The players differ, so this mixes their play with the seat."),
        unfinished_fix=N_(
            "Look at the scoring table and guessing.track, or raise guessing.round_limit."
        ),
        fewer_games=N_("These races are long, so fewer were played; --games asks for more."),
        findings_title=N_("What the races show"),
    )

    def __init__(self, deck: ClueDeck, run: Run) -> None:
        bots = listed_bots(run)
        if any(map(callable, bots)):
            raise BalanceError(say("a race takes no bot of your own; use always, never or smart"))
        policies = () if run.bots is None else one_a_seat(tuple(map(str, bots)), run)
        self.race = RaceSetup(deck.cards, run.players, run.settings.guessing, policies)
        lineup = replace(Race(self.race).lineup, name=deck.name)
        super().__init__(lineup, run.games, run.seed, run.step)
        self.decided_early = run.settings.warnings.decided_early
        self.deck, self.names = deck, card_names(deck.cards)
        unrated = default_notice(ClueAnalysis(deck, run))
        self.about = about(deck, run.players, deck_warnings(deck), unrated)
        self.warnings, self.notices = self.about["warnings"], self.about["notices"]

    @property
    def played(self) -> Text:
        """How many races, and by whom."""
        return later(_races_of, self.games, self.race)

    @property
    def players_alike(self) -> bool:
        """They differ by their skills, and by their policies if they can steal."""
        race = self.race
        return len(set(race.skills)) == 1 and (not race.has_chips or super().players_alike)

    @cached_property
    def found(self) -> RaceResults:
        """The main run, and the experiments beside it."""
        games = self.games
        return experiments.results(
            self.race, games, self.seed, self.step(say(self.wording.playing))
        )

    @cached_property
    def outcome(self) -> RaceOutcome:
        """The figures of the main run."""
        return self.found.outcome

    def glance(self) -> Glance:
        """Plays the main run alone, which `found` would play beside the races without steals."""
        step = self.step(say(self.wording.playing))
        self.outcome = experiments.outcome(self.race, self.games, self.seed, step)
        return super().glance()

    def main_findings(self) -> Iterator[Finding]:
        """What the finished races of the main run show."""
        yield from caveats(self.race, self.names)
        fix = phrase("Play several races, and let each player read first in turn.")
        yield seat_finding([self.outcome], self.players_alike, self.wording, fix)
        yield length_finding(self.outcome, self.wording)
        if share := self.outcome.overall["reader_share"]:
            message = phrase(
                "Reading earns {share} of the points, and guessing the rest.",
                share=later(w.share_range, [share]),
            )
            yield Finding("reader_share", "note", message)

    def side_findings(self) -> Iterator[Finding]:
        """What steals and skill do."""
        return side_findings(self.race, self.found)

    def assumptions(self, in_report: bool = False) -> tuple[str, ...]:
        """What the figures rest on. A report has those of a single round already."""
        return (race_assumptions if in_report else all_assumptions)(self.race)

    def result(self) -> RaceResult:
        """The result of a plain `simulate`."""
        found, overall = self.found, self.outcome.overall
        steals = _changes(found.steals) if found.steals else ()
        skill = (
            SkillWins.of(s.win, skill=s.skill, seat=s.seat, games=s.games) for s in found.skilled
        )
        figures = (
            Figure.of(key, name, overall[key], unit.figure) for key, (name, unit) in FIGURES.items()
        )
        single: dict[str, Any] = {key: overall[key] for key in FIGURES}
        return RaceResult(
            **self.about,
            **(single | self.shared_fields()),
            seats=tuple(self._seats()),
            steal_effects=tuple(row for row in steals if row.figure not in _OF_STEALS),
            skill=tuple(skill),
            cards=tuple(self._cards()),
            figures=tuple(figures),
        )

    def _seats(self) -> Iterator[RaceSeat]:
        for seat, (reading, guessing, stealing) in enumerate(self.outcome.points):
            yield RaceSeat.of(
                self.outcome.seats[seat],
                seat=seat,
                bot=self.bots[seat],
                skill=self.race.skills[seat],
                reading_points=reading,
                guessing_points=guessing,
                stealing_points=stealing,
            )

    def _cards(self) -> Iterator[RacedCard]:
        for card, played in zip(self.deck.cards, self.outcome.cards, strict=True):
            yield RacedCard(
                id=card.id,
                answer=card.shown_answer,
                category=card.category,
                rounds=played.rounds,
                deck=card.deck or self.deck.name,
                label=self.names[card.id],
                **{key: found for key, found in played.figures.items() if key != "chips_spent"},
            )

    def trace(self) -> RaceTrace:
        """The run's first race."""
        table = later(_name_table, self.race)
        return RaceTrace(
            **self.about,
            seed=self.seed,
            bots=self.bots,
            events=tuple(race_steps(self.race, self.seed, self.names)),
            assumptions=self.assumptions(),
            intro=phrase("One race of {table}, seed {seed}.", table=table, seed=self.seed),
        )

    def variant(self, label: str, settings: Settings) -> Lineup:
        """The race under the settings of one --compare, whose "KEY=VALUE" is `label`."""
        old, new = self.race.rules, settings.guessing
        race = replace(self.race, rules=new)
        if "guessing.steal_policy" in label:
            race = replace(race, bots=())
        if any(old.strength_of(word) != new.strength_of(word) for word in STRENGTH_WORDS):
            # The words became numbers when the deck was read.
            headers = filter(None, (find_header(part.sheet) for part in self.deck.files))
            deck = shuffled([build_clue_deck(Rows(header), new) for header in headers])
            played = {card.id: card for card in self.deck.cards if card.record}
            race = replace(race, cards=tuple(played.get(card.id, card) for card in deck.cards))
        return Race(race).lineup

    def other_readings(self) -> Iterator[OtherReading]:
        """Each open rule, read the other way."""
        rules = self.race.rules
        yield OtherReading("guessing", "chip_returns", not rules.chip_returns)
        first = "reader" if rules.moves_first == "solver" else "solver"
        yield OtherReading("guessing", "moves_first", first)

    def both_ways(self, variant: Lineup, progress: Progress | None) -> BothWays:
        """Plays the run's races as they are and as `variant`, with the same luck."""
        assert isinstance(variant.game, Race)
        changed = replace(variant.game.setup, rules=variant.settings)
        both = experiments.compare(self.race, changed, self.games, self.seed, progress)
        ruling = self.seat_ruling(both.base, both.variant, both.change.seats)
        return BothWays(both.base, both.variant, _changes(both), ruling)

    def paired_note(self) -> Text:
        """How to read a table of changes."""
        return PAIRED_NOTE


def _changes(both: RaceComparison) -> tuple[Change, ...]:
    old, new, change = both.base.overall, both.variant.overall, both.change.overall
    return (
        *win_changes(both.base.seats, both.variant.seats, both.change.seats),
        *(
            Change(key, phrase(name), old[key], new[key], change[key], unit)
            for key, (name, unit) in FIGURES.items()
        ),
    )


def _races_of(games: int, race: RaceSetup) -> str:
    return say("{races} of {table}", races=counted(games, "race", "races"), table=_name_table(race))


def _name_table(race: RaceSetup) -> str:
    policies = race.policies
    if not race.has_chips:
        return say("{players} players, without steals", players=race.players)
    if len(set(policies)) == 1:
        return say(
            "{players} players, steal policy {policy}", players=race.players, policy=policies[0]
        )
    return say(
        "{players} players, steal policies {policies} in turn order",
        players=race.players,
        policies=listed(policies, most=6),
    )
