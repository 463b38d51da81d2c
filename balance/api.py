"""One function for each command: it loads what it needs, and returns one typed result.

The command line, the documented Python functions and the studio all call these, so they cannot
disagree. They print nothing, and speak the language that their caller has set with `speaking`.
Each imports its work when it runs, so that no command pays for another's libraries.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, wraps
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

import msgspec

from balance import defaults
from balance.defaults import BOTS, PLAYERS, TUNING_GAMES
from balance.errors import BalanceError
from balance.project.naming import dismissing_by_id
from balance.project.project import DeckSource, Project
from balance.run import Bots
from balance.settings import CONFIG_NAME, Settings, load_settings
from balance.sim.statistics import DEFAULT_SEED
from balance.text.language import say
from balance.text.phrase import phrase

if TYPE_CHECKING:
    from balance.games.guessing.fit.result import FitResult
    from balance.games.guessing.quiz.result import Quiz
    from balance.games.guessing.scoring.result import CluesResult
    from balance.games.zocken.advice.result import AdviceResult
    from balance.games.zocken.chances.result import OddsResult
    from balance.games.zocken.idea.crib import Crib
    from balance.games.zocken.idea.result import TryResult
    from balance.games.zocken.invent.result import InventResult
    from balance.games.zocken.rewards.result import RewardsResult
    from balance.games.zocken.tune.result import TuneResult
    from balance.games.zocken.variants import Choices
    from balance.gate.result import Check, Diff
    from balance.gate.subject import Subject
    from balance.odds.induction import Play
    from balance.project.init import NewProject
    from balance.project.own_game import GameSource
    from balance.render.printed import Printed
    from balance.render.report import Written
    from balance.results.result import Result
    from balance.sheets.annotated import Annotated
    from balance.sim.compare import Reply

Flags = ParamSpec("Flags")
Answer = TypeVar("Answer", bound="Result")


def _dismissing(
    command: Callable[Concatenate[Project, Flags], Answer],
) -> Callable[Concatenate[Project, Flags], Answer]:
    """Makes a command move the warnings that the settings dismiss to its result's `dismissed`."""

    @wraps(command)
    def call(project: Project, /, *args: Flags.args, **flags: Flags.kwargs) -> Answer:
        given = signature(command).bind(project, *args, **flags).arguments
        deck = given.get("deck")
        project, unmatched = dismissing_by_id(project, [deck] if deck else given.get("sources"))
        found = command(project, *args, **flags)
        # Without a deck of their own, the other commands are not about the dismissed cards.
        if unmatched and (deck or command.__name__ not in ("try_goal", "advise", "invent")):
            found = replace(found, warnings=(*unmatched, *found.warnings))
        return project.settings.warnings.apply(found)

    return call


@_dismissing
def odds(
    project: Project,
    deck: DeckSource | None = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
    play: Play = "best",
    explain: bool = False,
) -> OddsResult:
    """Each card's odds, exact and by Monte Carlo. `explain` also says each goal back."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.chances.measure import measure_odds

    tasks = TaskAnalysis(project.task_deck(deck), project.plan(players, trials, seed, play))
    return measure_odds(tasks, explain)


@_dismissing
def rewards(
    project: Project,
    deck: DeckSource | None = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
) -> RewardsResult:
    """Whether harder cards pay more chips, and what each card should pay."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.rewards.measure import measure_rewards

    return measure_rewards(TaskAnalysis(project.task_deck(deck), project.plan(players, play=play)))


@_dismissing
def try_goal(
    project: Project,
    goal: str,
    dice: Choices,
    rolls: Choices = 1,
    keep: Choices | None = None,
    who: Choices = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: DeckSource | None = None,
    play: Play = "best",
    trials: int | None = None,
    seed: int | None = None,
) -> TryResult:
    """The odds of an idea, for each variant of its `dice`, `rolls`, `keep` and `who` rolls."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.idea.measure import measure_idea
    from balance.games.zocken.idea.target import parse_target
    from balance.games.zocken.variants import variants
    from balance.goals.parse import parse_goal

    run = project.plan(players, trials, seed, play)
    parsed, tried = parse_goal(goal), variants(dice, rolls, "no" if keep is None else keep, who)
    tasks = None if deck is None else TaskAnalysis(project.task_deck(deck), run)
    aim = None if target is None else parse_target(target, parsed.form == "score")
    return measure_idea(parsed, tried, run, aim, tasks, keep_named=keep is not None)


@_dismissing
def advise(
    project: Project,
    card: str | None,
    deck: DeckSource | None = None,
    *,
    goal: str | None = None,
    dice: str | None = None,
    rolls: str | None = None,
    keep: str | None = None,
    who: str | None = None,
    throws: Sequence[str] = (),
    calls: Sequence[str] = (),
    locked: str | None = None,
    rival: str | None = None,
    beat: int | str | Sequence[int] | None = None,
    seat: int | None = None,
    players: int = PLAYERS,
) -> AdviceResult:
    """What to do after `throws`, on a `card` of the deck or on the one that `goal` describes."""
    from balance.games.zocken.advice.measure import measure_choices, typed_task
    from balance.games.zocken.wording import NO_KEEP

    cards = None
    if card is None and goal is not None and deck is None:
        task, seats = typed_task(goal, dice, rolls, keep, who, players)
    elif card is not None and all(each is None for each in (goal, dice, rolls, keep, who)):
        from balance.games.zocken.deck.deck import pick_task

        cards = project.task_deck(deck)
        task, seats = pick_task(cards, card, players)
    else:
        raise BalanceError(
            say(
                "name a card of a deck with --card, or else describe one with --goal, --dice, "
                "--rolls and --keep, and no deck"
            )
        )
    rules = project.settings.zocken
    chip = rules.take_back, "extra_roll" in rules.open_actions
    found = measure_choices(task, seats, players, throws, calls, locked, beat, seat, *chip, rival)
    if cards is not None:
        return found.with_deck(cards)
    return found if keep or task.rolls == 1 else replace(found, notices=(phrase(NO_KEEP),))


def goals() -> Crib:
    """The goal language in examples."""
    from balance.games.zocken.idea.crib import Crib

    return Crib()


@_dismissing
def invent(
    project: Project,
    odds: str | None = None,
    deck: DeckSource | None = None,
    *,
    count: int = 10,
    dice: Choices = None,
    rolls: Choices = None,
    keep: Choices = None,
    who: Choices = None,
    players: int = PLAYERS,
    seed: int | None = None,
) -> InventResult:
    """Cards with these odds; without any, cards for the gaps of the deck."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.idea.target import wanted_odds
    from balance.games.zocken.invent.measure import invent_cards
    from balance.games.zocken.invent.search import MOST_CARDS
    from balance.games.zocken.variants import Wishes

    if not 1 <= count <= MOST_CARDS:
        raise BalanceError(say("--count must be from 1 to {most}", most=MOST_CARDS))
    if not odds and deck is None:
        raise BalanceError(
            say("give the odds, as in --odds 20..30%, or a deck whose gaps to fill, with --deck")
        )
    span, wishes = wanted_odds(odds) if odds else None, Wishes.read(dice, rolls, keep, who)
    run = project.plan(players, seed=seed)
    tasks = None if deck is None else TaskAnalysis(project.task_deck(deck), run)
    return invent_cards(span, count, wishes, run, tasks)


@_dismissing
def tune_deck(
    project: Project,
    deck: DeckSource | None = None,
    out: str | PathLike[str] | None = None,
    *,
    vary: str | Iterable[str] = (),
    max_changes: int | None = None,
    players: int = PLAYERS,
    games: int | None = None,
    bots: Bots = BOTS,
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> TuneResult:
    """The changes that balance the deck. With `out`, the tuned file is written there."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.tune.brief import read_brief
    from balance.games.zocken.tune.measure import tune_file
    from balance.project.files import protect_records
    from balance.sheets.deck import pick_file
    from balance.sheets.write.edit import check_target

    cards, target = project.task_deck(deck), None if out is None else Path(out)
    run = project.plan(players, seed=seed)
    brief = read_brief(run, vary, max_changes, TUNING_GAMES if games is None else games, bots)
    part = pick_file(cards, only, cards.files[-1], target)
    if target:
        protect_records(target, project.settings)
        check_target(target, force, part.path)
    return tune_file(TaskAnalysis(cards, run), part, brief, target, force)


@_dismissing
def clues(
    project: Project,
    deck: DeckSource | None = None,
    *,
    players: int = PLAYERS,
    trials: int | None = None,
    seed: int | None = None,
    compare: Iterable[str] = (),
    reader_share: str | float | None = None,
    plot: Path | None = None,
    force: bool = False,
) -> CluesResult:
    """Which clue cards are too easy, too hard or swingy, and who scores what.

    `compare` is as for `simulate_games`. `reader_share`, such as "25%", asks for a table of points.
    """
    from balance.games.guessing.analysis import ClueAnalysis
    from balance.games.guessing.points.compare import asked_rules
    from balance.games.guessing.points.proposal import wanted_share
    from balance.games.guessing.scoring.measure import measure_clues

    cards = project.clue_deck(deck)
    project = project.for_deck(cards)
    variants = asked_rules(compare, project.changed)
    wanted = None if reader_share is None else wanted_share(reader_share)
    analysis = ClueAnalysis(cards, project.plan(players, trials, seed))
    if plot is None:
        return measure_clues(analysis, variants, wanted)
    from balance.project.playing import check_plot, with_plot
    from balance.sheets.write.outputs import check_outputs

    check_plot(plot)
    check_outputs([plot], force)
    return with_plot(measure_clues(analysis, variants, wanted), plot, force)


@_dismissing
def fit_log(
    project: Project,
    log: str | PathLike[str] | None,
    deck: DeckSource | None = None,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    log_sheet: str | None = None,
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> FitResult:
    """Estimates the clues' strengths from a log, and with `out` writes them to a new deck."""
    from balance.games.guessing.fit.measure import measure_fit, open_log
    from balance.project.files import protect_records

    settings, target = project.settings, None if out is None else Path(out)
    # A log is of the user's own cards, so the starter deck never stands in.
    cards = project.written_clue_deck(deck) if deck is not None or settings.decks.clues else None
    project = project.for_deck(cards) if cards else project
    played = open_log(log, cards, log_sheet or (None if cards else project.sheet), settings)
    if target:
        if target.exists() and target.samefile(played.path):
            message = say("{path}: this is the log itself; choose another name", path=target)
            raise BalanceError(message)
        protect_records(target, settings)
    return measure_fit(played, cards, project.plan(players, seed=seed), target, force, only)


@_dismissing
def write_quiz(
    project: Project,
    deck: DeckSource | None,
    out: str | PathLike[str],
    *,
    cards: int = defaults.QUIZ_CARDS,
    players: int = PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> Quiz:
    """Writes a page on which one person plays the cards that most need testing."""
    from balance.games.guessing.analysis import ClueAnalysis
    from balance.games.guessing.quiz.result import make_quiz
    from balance.project.files import protect

    judged = project.clue_deck(deck)
    protect([Path(out)], project.settings, project.config, [part.path for part in judged.files])
    return make_quiz(
        ClueAnalysis(judged, project.plan(players, seed=seed)), Path(out), cards, force
    )


@_dismissing
def simulate_games(
    project: Project,
    deck: DeckSource | None = None,
    *,
    game: GameSource | None = None,
    games: int = defaults.GAMES,
    bots: Bots | None = None,
    compare: Iterable[str] = (),
    open_rules: bool = False,
    prices: bool = False,
    fair_start: bool = False,
    plot: Path | None = None,
    plain_run: bool = False,
    one_screen: bool = False,
    trace: bool = False,
    players: int = defaults.PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> Result:
    """Plays whole games with a deck, or of the user's own `game`.

    `compare` holds changes of the settings, as "KEY=VALUE", "KEY=LOW..HIGH" or "A=1 and B=2". That,
    `open_rules`, `prices` and `fair_start` get their answer alone, unless `plain_run` asks for the
    usual figures too, which takes time. `one_screen` leaves out of a plain run what a terminal
    does not show.
    """
    from balance.project.own_game import qualified
    from balance.project.playing import (
        ask_fair_start,
        ask_open_rules,
        ask_prices,
        check_questions,
        pick_for_fair_start,
        pick_simulator,
        with_plot,
    )
    from balance.sheets.write.outputs import check_outputs
    from balance.sim.compare import comparisons, what_if

    asked = list({each.text: each for each in map(what_if, compare)}.values())
    check_questions(asked, open_rules, prices, fair_start, plot, trace)
    check_outputs([plot] if plot else [], force)
    changes = {
        label: (tuple(map(qualified, each)) if game else each, question.text)
        for question in asked
        for label, each in question.variants.items()
    }
    settings = {label: project.changed(*each) for label, each in changes.items()}
    run = project.plan(players, 0, seed, games=games, bots=bots)
    changed = [change for each, _ in changes.values() for change in each]
    if fair_start:
        simulator = pick_for_fair_start(project, run, deck, game)
    else:
        simulator = pick_simulator(project, run, deck, game, changed)
    if trace:
        return simulator.trace()
    if asked:
        if cards := getattr(simulator, "deck", None):  # its log may set the order
            settings = {at: project.for_deck(cards).changed(*each) for at, each in changes.items()}
        # A change that cannot be played fails here, before any game is.
        variants = {label: simulator.variant(label, each) for label, each in settings.items()}
        reply: Reply = comparisons(simulator, asked, variants)
    elif open_rules or prices:
        reply = ask_open_rules(simulator) if open_rules else ask_prices(simulator)
    elif fair_start:
        reply = ask_fair_start(simulator, run)
    else:
        return simulator.glance() if one_screen else simulator.result()
    if plot:
        reply = with_plot(reply, plot, force)
    return reply.added_to(simulator.result()) if plain_run else reply


@_dismissing
def report(
    project: Project,
    sources: Sequence[DeckSource] | None = None,
    out: str | PathLike[str] = defaults.REPORT_FOLDER,
    *,
    game: GameSource | None = None,
    formats: str | Iterable[str] = defaults.REPORT_FORMATS,
    players: int = defaults.PLAYERS,
    trials: int | None = None,
    games: int | None = None,
    bots: Bots | None = None,
    seed: int | None = None,
    paper: str | None = None,
    force: bool = False,
) -> Written:
    """Writes a chapter on each deck, and on the user's own `game`, into the folder `out`.

    With a game, the bots are the game's, and only decks that are named get a chapter.
    """
    from balance.games.zocken.deck.deck import TaskDeck
    from balance.project.files import kind_of, used_files
    from balance.project.own_game import OwnSimulator
    from balance.project.publishing import own_bots, report_chapters, without_dismissed
    from balance.render.folder import check_folder, fill_folder
    from balance.render.pages import verdict
    from balance.render.provenance import Provenance
    from balance.render.report import Edition, Written, chosen_formats, chosen_paper
    from balance.results.finding import worst_first

    decks, settings = project.decks(sources) if sources or not game else (), project.settings
    run = project.plan(players, trials, seed, games=games, bots=bots)
    wanted, page = chosen_formats(formats), chosen_paper(paper, settings.publish)
    has_tasks = any(isinstance(deck, TaskDeck) for deck in decks)
    if wanted == ["pdf"] and not has_tasks:
        raise BalanceError(
            say("the PDF is the odds sheet of a task deck; name one, or use --formats html")
        )
    check_folder(Path(out), wanted, force)
    chapters = [without_dismissed(OwnSimulator(game, run).chapter(), run)] if game else []
    runs = [replace(run, bots=None) if game else own_bots(deck, decks, run) for deck in decks]
    runs = [
        replace(own, settings=project.for_deck(deck).settings)
        for deck, own in zip(decks, runs, strict=True)
    ]
    chapters += report_chapters(decks, runs, "html" in wanted)
    run.step(say("Writing the report"))
    pdf, warnings = b"", worst_first(found for each in chapters for found in each.warnings)
    if "pdf" in wanted and has_tasks:
        from balance.games.zocken.printing.sheet import players_sheet

        pdf, missing_letters = players_sheet(chapters, run, page)
        warnings += missing_letters
    publish = msgspec.structs.replace(settings.publish, page=page)
    edition = Edition(Provenance(chapters, run.players, run.seed), wanted, publish, pdf)
    read = [*(part.path for deck in decks for part in deck.files), *used_files(settings)]
    files = fill_folder(
        Path(out), edition.files(), read, partial(kind_of, settings=settings), force
    )
    notices = edition.designer.notices
    if "pdf" in wanted and decks and not has_tasks:
        notices += (say("There is no PDF, because the odds sheet needs a task deck."),)
    return Written(
        files=files,
        findings=worst_first(found for each in chapters for found in each.findings),
        verdict=verdict(chapters),
        dismissed=tuple(found for each in chapters for found in each.dismissed),
        warnings=warnings,
        notices=notices,
    )


@_dismissing
def print_deck(
    project: Project,
    deck: DeckSource | None,
    out: str | PathLike[str],
    *,
    odds: bool = False,
    backs: bool = False,
    bleed: float = 0,
    paper: str | None = None,
    changed_since: Sequence[DeckSource] = (),
    players: int = PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> Printed:
    """Writes the deck's cards, or those that the decks in `changed_since` lack.

    They are a PDF, or sheets for an online table if `out` ends in .png. `bleed` is in millimetres.
    """
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.project.files import protect
    from balance.project.publishing import cut_outs, remove_old_sheets, with_older
    from balance.render.card_sheets import sheet_file
    from balance.render.printed import is_for_online_table
    from balance.sheets.write.outputs import check_outputs, write_outputs

    target, run = Path(out), project.plan(players, seed=seed)
    decks = project.written_decks(None if deck is None else [deck])
    decks = tuple(sorted(decks, key=lambda each: isinstance(each, ClueDeck)))
    cards, old = with_older(project, decks, changed_since)
    read = [part.path for each in (*decks, old) if each for part in each.files]
    read += [Path(logo)] if (logo := project.settings.publish.logo) else []
    online = is_for_online_table(target)
    certain = [sheet_file(target, ending) for ending in (1, "back")] if online else [target]
    protect(certain, project.settings, project.config, read)
    if not online and target.suffix.lower() != ".pdf":
        raise BalanceError(
            say(
                "{path}: end the name in .pdf to print, or in .png for an online table", path=target
            )
        )
    check_outputs(certain, force)
    printed = cut_outs(cards, run, odds, old, target, backs, bleed, paper)
    protect(printed.files.keys() - certain, project.settings, project.config, read)
    write_outputs(printed.files, force)
    notices = [
        phrase(
            "{place} is not printed; to print it, name its file, or its sheet with --sheet.",
            place=each.sheet.place(),
        )
        for each in decks
        if each is not cards and not each.starter
    ]
    if printed.sheets:
        notices += remove_old_sheets(target, [*printed.files, *read])
    if online and bleed:
        notices.append(phrase("--bleed is for paper; the sheets have none."))
    if odds and isinstance(cards, ClueDeck):
        notices.append(phrase("--odds is for task cards; clue cards are printed without."))
    return replace(printed, notices=(*printed.notices, *notices))


@_dismissing
def annotate_deck(
    project: Project,
    deck: DeckSource | None = None,
    out: str | PathLike[str] | None = None,
    *,
    players: int = PLAYERS,
    play: Play = "best",
    seed: int | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> Annotated:
    """Works out each card's added columns. With `out`, writes a copy of the deck that has them."""
    from balance.games.guessing.deck.deck import ClueDeck
    from balance.project.files import protect_records
    from balance.project.publishing import annotations_of
    from balance.results.finding import Finding
    from balance.sheets.annotating import annotated_result, annotation_edits
    from balance.sheets.deck import pick_file
    from balance.sheets.write.atomic import same_file
    from balance.sheets.write.edit import check_target, write_deck

    decks, logged = (
        project.written_decks(None if deck is None else [deck]),
        project.sets("decks.log"),
    )
    cards, *others = sorted(decks, key=lambda each: isinstance(each, ClueDeck) != logged)
    cards = project.judged(cards)
    project = project.for_deck(cards)
    target, run = None if out is None else Path(out), project.plan(players, seed=seed, play=play)
    part = pick_file(cards, only, cards.files[0], target)
    if target:
        theirs = {file.path for each in others for file in each.files} - {part.path}
        if any(same_file(target, path) for path in theirs):
            raise BalanceError(
                say(
                    "{path}: it is in use as {what}; name another file",
                    path=target,
                    what=say("a deck"),
                )
            )
        protect_records(target, project.settings)
        check_target(target, force, part.path)
    found = annotations_of(cards, run)
    lost = write_deck(part, target, annotation_edits(part, found), force) if target else ()
    warnings = [Finding("writing", "warning", text, deck=part.name) for text in lost]
    for each in others:
        if isinstance(each, ClueDeck) and not each.starter:
            message = phrase(
                "The clue deck in {place} is not annotated; to do so, name its file, or its sheet "
                "with --sheet.",
                place=each.sheet.place(),
            )
            warnings.append(Finding("not_annotated", "warning", message, deck=part.name))
    return annotated_result(found, cards, part, run.players, target, warnings)


def check_project(
    project: Project,
    paths: Sequence[str | PathLike[str]] | None = None,
    *,
    game: str | PathLike[str] | None = None,
    baseline: str | PathLike[str] | None = None,
    update: bool = False,
    accept: bool = False,
    strict: bool = False,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    junit: Path | None = None,
    summary: Path | None = None,
    force: bool = False,
) -> Check:
    """`check`, or with `update` a new baseline, and then `junit` and `summary`: both, or neither.

    With `accept`, an update also records new design faults as known. Without `force`, the outputs
    replace only an empty file or our own unedited output.
    """
    from balance.gate.baseline import read_baseline
    from balance.gate.update import ProjectFiles, update_baseline
    from balance.project.gating import baseline_path, inspection, protect_inputs
    from balance.render.ci import render
    from balance.sheets.write.outputs import check_outputs, write_outputs

    run = inspection(project, paths, game, baseline, strict, players, seed)
    outputs = {format: path for format, path in (("junit", junit), ("md", summary)) if path}
    # Before the run, so that a refusal leaves the baseline alone.
    protect_inputs([*outputs.values()], project, run)
    check_outputs([*outputs.values()], force)
    if update:
        own = load_settings(project.config)
        decks = {"tasks": own.decks.task_files, "clues": own.decks.clue_files}
        files = ProjectFiles(CONFIG_NAME, baseline_path(None, own), decks, own.decks.expansions)
        found = update_baseline(run, files, accept)
    else:
        found = run.against(read_baseline(run.path))
    write_outputs({path: render(found, format) for format, path in outputs.items()}, force)
    return found


def diff(
    old: str | PathLike[str],
    new: str | PathLike[str],
    settings: Settings | None = None,
    *,
    players: int | None = None,
    seed: int = DEFAULT_SEED,
    sheet: str | None = None,
) -> Diff:
    """Lists what differs between two files, with its causes, the largest change first.

    Args:
        old: A deck or a baseline.
        new: A deck or a baseline. A deck is played at the table of the other side's baseline.
        settings: As from `load_settings`.
        players: The table size. Default: the baseline's, or else `check.players`.
        seed: For whole games.
        sheet: The sheet of a workbook.
    """
    from balance.games.guessing import gate as guessing
    from balance.games.zocken import gate as zocken
    from balance.gate.diff import diff_files
    from balance.project.gating import deck_subject

    project = Project.of(settings, sheet)

    def subjects(path: Path) -> list[Subject]:
        return [
            deck_subject(deck, project, players, seed) for deck in project.written_decks([path])
        ]

    schemes, limits = (zocken.SCHEME, guessing.SCHEME), project.settings.check
    return diff_files(Path(old), Path(new), subjects, schemes, limits, players)


def init(folder: Path, source: str | None = None, kind: str = "zocken") -> NewProject:
    """Writes decks, settings, a baseline, and a workflow that installs this tool from `source`.

    The `kind` is "zocken", with a clue deck too, or "market", a dice game won by chips.
    """
    from balance.project.init import start_project

    return start_project(
        folder, source, lambda config: check_project(Project.load(config), update=True), kind
    )
