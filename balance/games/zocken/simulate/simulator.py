"""Runs `simulate` for a task deck: what any game gets, and the experiments on cards and chips."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis, basis_of
from balance.games.zocken.card import TaskCard
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.play.actions import ACTIONS, CODES
from balance.games.zocken.play.expert import untrained_for
from balance.games.zocken.play.game import Zocken
from balance.games.zocken.play.seating import seat_bots
from balance.games.zocken.play.setup import Setup, unpaid_score
from balance.games.zocken.rules import OPEN_POINTS, ZockenRules
from balance.games.zocken.simulate import experiments
from balance.games.zocken.simulate.assumptions import game_assumptions
from balance.games.zocken.simulate.findings import (
    VERDICT_NAMES,
    judgement_text,
    main_findings,
    side_findings,
)
from balance.games.zocken.simulate.firmness import (
    Opinion,
    checking_bot,
    checking_games,
    opinion,
    ruling,
    seated,
)
from balance.games.zocken.simulate.measure import lacking, zocken_result
from balance.games.zocken.simulate.outcome import Comparison, GameResults, Outcome, Skill
from balance.games.zocken.simulate.result import ZockenResult
from balance.games.zocken.simulate.trace import ZockenTrace, zocken_steps
from balance.games.zocken.warnings import input_warnings, play_notices
from balance.results.finding import Finding
from balance.settings import Settings
from balance.sheets.result import about
from balance.sheets.sheet import DeckError, error_at
from balance.sim.changes import MEAN, POINTS, SHARE, CardChange, Change, win_changes
from balance.sim.findings import IDLE_WITH_DECK, Wording
from balance.sim.open_rules import OtherReading
from balance.sim.play import Lineup
from balance.sim.simulator import PILOT_GAMES, BothWays, Simulator
from balance.sim.statistics import Estimate
from balance.sim.verdicts import Judgement, Ruling
from balance.text.language import N_, say
from balance.text.numbers import listed
from balance.text.phrase import Text, joined, later, phrase

MOST_LISTED = 10  # unpriced cards, in an error
MOST_ATTEMPTS = 1_500_000  # in a report's main run
SECOND_GAMES = 10_000  # past this, the second bot plays half as many games as the run
CROWDED = 5  # warnings, from which the screen leaves the spare notes to --all
_SPARE = ("worst_card", "best_card", "depends_on_play", "pure_luck")
_COMPARED = {
    "rounds": (N_("Rounds"), MEAN),
    "attempts": (N_("Attempts"), MEAN),
    "unfinished": (N_("Unfinished games"), SHARE),
    "tie_breaks": (N_("Tie-breaks"), SHARE),
    "ties": (N_("Shared wins"), SHARE),
    "bank_dry": (N_("Dry banks"), SHARE),
    "effect_spread": (N_("Card effect spread"), POINTS),
}


class ZockenSimulator(Simulator):
    """Whole games of a task deck, with the table, bots and number of games of its run."""

    verdict_names = VERDICT_NAMES
    wording = Wording(
        unfinished_fix=N_("Look for cards that are hardly ever won, or raise zocken.round_limit."),
        fewer_games=N_(
            "Games with this deck are long, so fewer were played; --games asks for more."
        ),
        idle=IDLE_WITH_DECK,
    )

    def __init__(self, tasks: TaskAnalysis) -> None:
        """Raises DeckError for a deck that cannot be played."""
        run, deck = tasks.run, tasks.deck
        self.tasks, self.setup = tasks, _setup(tasks)
        lineup = replace(Zocken(self.setup).lineup, name=deck.name)
        super().__init__(lineup, run.games, run.seed, run.step)
        self.decided_early = run.settings.warnings.decided_early
        self.about = about(deck, run.players, input_warnings(tasks), play_notices(run.play))
        self.warnings, self.notices = self.about["warnings"], self.about["notices"]

    def affordable(self) -> float:
        """How many games a report has time for. With a pay table they can be long."""
        return (
            MOST_ATTEMPTS / experiments.outcome(self.setup, PILOT_GAMES, self.seed).attempts.value
        )

    @cached_property
    def outcome(self) -> Outcome:
        """The figures of the main run."""
        games = self.games
        step = self.step(say(self.wording.playing))
        return experiments.outcome(self.setup, games, self.seed, step)

    @cached_property
    def found(self) -> GameResults:
        """The main run, and the experiments beside it."""
        run, main = self.tasks.run, self.outcome
        step, rewards = self.step(say("Measuring chips and actions")), run.settings.rewards
        return experiments.run_experiments(
            self.setup, main, self.seed, step, rewards=rewards, basis=basis_of(run)
        )

    @cached_property
    def opinions(self) -> tuple[Opinion, ...]:
        """The run's own, and then that of the bots that check it, from their main runs alone."""
        own = opinion(self.setup, self.outcome)
        if not (bot := checking_bot(self.setup)):
            return (own,)
        games, _ = checking_games(self.games, self.outcome.attempts.value)
        table, step = seated(self.setup, bot), self.step(say("Asking {bot} bots too", bot=bot))
        return own, opinion(table, experiments.outcome(table, games, self.seed, step))

    @cached_property
    def full_opinions(self) -> tuple[Opinion, ...]:
        """The same, with the experiments on what each action is worth."""
        found = [opinion(self.setup, self.outcome, self.found.actions)]
        _, games = checking_games(self.games, self.outcome.attempts.value)
        for other in self.opinions[1:]:
            self.step(say("Checking the verdicts with other bots"))
            table = seated(self.setup, other.bots[0])
            actions = experiments.action_worths(table, other.outcome, games, self.seed)
            found.append(opinion(table, other.outcome, actions))
        return tuple(found)

    @property
    def best_bot(self) -> str:
        """The strongest bot that plays this kind of game."""
        return "smart" if untrained_for(self.setup) else "expert"

    @cached_property
    def skill(self) -> Skill:
        """How the best bot for this game does against random ones."""
        return experiments.skill(self.setup, self.best_bot, self.games, self.seed)

    def checking_runs(self) -> tuple[Outcome, ...]:
        """The main run again with the bots that check it, if any do."""
        return tuple(other.outcome for other in self.opinions[1:])

    def seats_checked(self) -> dict[str, tuple[Estimate, ...]]:
        """Each seat's wins with the bots that check this run, if any do."""
        return {other.bots[0]: other.outcome.seats for other in self.opinions[1:]}

    def judgement_text(self, key: str, judgement: Judgement, named: Sequence[str] = ()) -> Text:
        """The figures behind a verdict. `named` adds those that another judgement singles out."""
        return later(judgement_text, self.tasks.names, key, judgement, named)

    def findings(self, brief: bool = False) -> tuple[Finding, ...]:
        """What the games show. If `brief`, notes on single cards make room for many warnings."""
        found = super().findings(brief)
        if brief and sum(f.level == "warning" for f in (*self.warnings, *found)) >= CROWDED:
            return tuple(each for each in found if each.kind not in _SPARE)
        return found

    def main_findings(self) -> Iterator[Finding]:
        """What the finished games of the main run show."""
        return main_findings(self)

    def side_findings(self) -> Iterator[Finding]:
        """What chips, actions and other table sizes show."""
        return side_findings(self)

    def assumptions(self, in_report: bool = False) -> tuple[str, ...]:
        """What the figures rest on."""
        return game_assumptions(self.setup)

    def result(self) -> ZockenResult:
        """The result of a plain `simulate`."""
        return zocken_result(self)

    def trace(self) -> ZockenTrace:
        """The run's first game."""
        return ZockenTrace(
            **self.about,
            play=self.tasks.run.play,
            seed=self.seed,
            bots=self.bots,
            events=tuple(zocken_steps(self.setup, self.seed, self.tasks.names)),
            assumptions=self.assumptions(),
            intro=self.trace_intro(),
        )

    def variant(self, label: str, settings: Settings) -> Lineup:
        """The game under the settings of one --compare, whose "KEY=VALUE" is `label`."""
        try:
            return Zocken(replace(self.setup, rules=settings.zocken)).lineup
        except BalanceError as error:
            raise BalanceError(f"--compare {label}: {error}") from None

    def other_readings(self) -> Iterator[OtherReading]:
        """Each open rule, read the other way."""
        for point in self.setup.rules.open_points:
            value, (on, off) = not getattr(self.setup.rules, point), OPEN_POINTS[point]
            yield OtherReading("zocken", point, value, on if value else off)

    def why_unused(self, setting: str, variant: Lineup) -> str:
        """Why this setting takes no part in that game, marked with `N_`. Blank if it may."""
        rules: ZockenRules = variant.settings
        return rules.unused.get(setting.removeprefix("zocken."), "")

    def paired_note(self) -> Text:
        """How to read a table of changes."""
        rules = self.setup.rules
        luck = phrase("Luck is 0 if the deal tells nothing, and 100 if the best hand always wins.")
        actions = phrase("Actions are counted a game.") if rules.open_actions else ""
        return joined(super().paired_note(), luck if rules.has_hands else "", actions)

    def both_ways(self, variant: Lineup, progress: Progress | None) -> BothWays:
        """Plays the run's games as they are and as `variant`, with the same deals and dice."""
        changed = replace(self.setup, rules=variant.settings)
        both = experiments.compare(self.setup, changed, self.games, self.seed, progress)
        cards = tuple(
            CardChange(old.id, old.effect, new.effect, change, self.tasks.deck.home(old.id).name)
            for old, new, change in zip(
                both.base.cards, both.variant.cards, both.effects, strict=True
            )
            if self.setup.rules.has_hands
        )
        figures = tuple(_changes(both, self.setup.rules, changed.rules))
        return BothWays(both.base, both.variant, figures, ruling(self.setup, both), cards)

    def second_rulings(self, variants: Mapping[str, Lineup]) -> dict[str, Ruling]:
        """What the other strong bot makes of each variant."""
        if not (bot := checking_bot(self.setup)):
            return {}
        base, games = seated(self.setup, bot), min(self.games, max(SECOND_GAMES, self.games // 2))
        progress, found = self.step(say("Asking {bot} bots too", bot=bot)), {}
        for label, variant in variants.items():
            changed = replace(base, rules=variant.settings)
            found[label] = ruling(base, experiments.compare(base, changed, games, self.seed))
            if progress:
                progress(len(found), len(variants))
        return found


def _changes(both: Comparison, rules: ZockenRules, changed: ZockenRules) -> Iterator[Change]:
    """The figures of the base game, and any actions that the change brings in."""
    old, new = both.base, both.variant
    yield from win_changes(old.seats, new.seats, both.seats)
    for key, (label, unit) in _COMPARED.items():
        before, after, change = (getattr(each, key) for each in (old, new, both))
        if key in lacking(changed):
            after = change = None
        if key not in lacking(rules):
            yield Change(key, phrase(label), before, after, change, unit)
    if rules.has_hands:
        was, now = (each.luck.share if each.luck else None for each in (old, new))
        yield Change("luck", phrase("Luck, of 100"), was, now, both.luck, POINTS)
    added = changed.open_actions if changed.actions != rules.actions else ()
    for action in dict.fromkeys((*rules.open_actions, *added)):
        before, after, change = (each.purchases[CODES[action]] for each in (old, new, both))
        name = phrase("{action}s", action=phrase(ACTIONS[action].label))
        yield Change(f"bought_{action}", name, before, after, change, MEAN)


def _setup(tasks: TaskAnalysis) -> Setup:
    run, deck, bots = tasks.run, tasks.deck, seat_bots(tasks.run)
    deck.require_odds(run.players)
    _check_priced(deck)
    cards = tuple(tasks.solved.values())
    try:
        return Setup(cards, run.players, run.settings.zocken, bots)
    except BalanceError as error:
        raise DeckError(deck.sheet, [error_at(str(error))]) from None


def _check_priced(deck: TaskDeck) -> None:
    if not (unpriced := _unpriced(deck)):
        return
    home = deck.home(unpriced[0].id)  # an error names one file
    own, column = _unpriced(home), "chips" if "chips" in home.columns else None
    lacks = N_('"{name}" has no chips; fill in the chips, or let `balance tune` price the deck')
    faults = [
        error_at(
            unpaid_score(card) if card.is_score else say(lacks, name=card.name),
            home.rows[card.id],
            column,
        )
        for card in own[:MOST_LISTED]
    ]
    needs = say("whole games need every card priced, and it has {count} unpriced", count=len(own))
    if others := [part.name for part in deck.files if part is not home and _unpriced(part)]:
        needs += "; " + say("there are more in {files}", files=listed(others))
    raise DeckError(home.sheet, [error_at(needs), *faults])


def _unpriced(deck: TaskDeck) -> list[TaskCard]:
    return [card for card in deck.cards if card.copies and card.chips_cell is None]
