"""The report's section on whole games of a task deck."""

from balance.decks.faults import DeckError
from balance.language import say
from balance.reporting import defaults
from balance.reporting.game_section import PILOT_GAMES, GameSection, affordable, for_the_top
from balance.reporting.games import tables
from balance.reporting.games.answer import games_answer
from balance.reporting.games.assumptions import game_assumptions
from balance.reporting.games.findings import game_findings
from balance.reporting.games.plots import game_plots
from balance.reporting.games.study import GameStudy
from balance.reporting.page import Block, Finding, Points, Prose
from balance.reporting.tasks.study import TaskStudy

MOST_ATTEMPTS = 1_500_000  # in the main run, unless a number of games was asked for


def game_section(tasks: TaskStudy) -> GameSection:
    if tasks.run.games == 0:
        return GameSection()
    try:
        study = GameStudy(tasks, tasks.run.games or _affordable(tasks))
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
        tables.figures(study),
        tables.seats(study),
        tables.actions(study),
        tables.cards(study),
        tables.table_sizes(study),
    )
    return GameSection(
        blocks,
        for_the_top(findings),
        game_assumptions(study),
        {"simulate": games_answer(study).document},
    )


def _affordable(tasks: TaskStudy) -> int:
    return affordable(MOST_ATTEMPTS, GameStudy(tasks, PILOT_GAMES).attempts_a_game(PILOT_GAMES))
