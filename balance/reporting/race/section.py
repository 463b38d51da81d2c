"""The report's section on the race."""

from balance.decks.deck import ClueDeck
from balance.guessing.race.assumptions import race_assumptions
from balance.language import say
from balance.reporting import defaults
from balance.reporting.game_section import PILOT_GAMES, GameSection, affordable, for_the_top
from balance.reporting.page import Block, Points, Prose
from balance.reporting.race import tables
from balance.reporting.race.answer import race_answer
from balance.reporting.race.findings import race_findings
from balance.reporting.race.plot import race_plots
from balance.reporting.race.study import RaceStudy
from balance.reporting.run import Run

MOST_ROUNDS = 750_000  # in the main run, unless a number of games was asked for


def race_section(deck: ClueDeck, run: Run) -> GameSection:
    if run.games == 0:
        return GameSection()
    study = RaceStudy(deck, run, run.games or _affordable(deck, run))
    findings = race_findings(study)
    opening = say("These figures come from {setting}.", setting=study.setting)
    if not run.games and study.games < defaults.GAMES:
        opening += " " + say("These races are long, so fewer were played; --games asks for more.")
    blocks: tuple[Block, ...] = (
        Prose(opening),
        Points(say("What the races show"), tuple(found.text for found in findings)),
        *race_plots(study),
        *(table for part in tables.ALL if (table := part(study)).rows),
    )
    return GameSection(
        blocks,
        for_the_top(findings),
        race_assumptions(study.race),
        {"simulate": race_answer(study).document},
    )


def _affordable(deck: ClueDeck, run: Run) -> int:
    return affordable(MOST_ROUNDS, RaceStudy(deck, run, PILOT_GAMES).rounds_a_race())
