"""The tables of the race."""

from balance.guessing.race.results import Comparison, SkilledWins
from balance.reporting import estimates as e
from balance.reporting import table as t
from balance.reporting.comparison import MEAN, SHARE, Row, change_table, win_rows
from balance.reporting.estimates import record
from balance.reporting.games.tables import Figure, figure_columns, seat_columns
from balance.reporting.race.study import RaceStudy
from balance.reporting.table import Column, Table, tabulate

SKILL = t.Kind("{:g}".format)
FIGURES = {
    "rounds": ("Rounds a race", MEAN),
    "unfinished": ("Unfinished races", SHARE),
    "slots": ("Slots a round", MEAN),
    "unsolved": ("Unsolved rounds", SHARE),
    "reading_points": ("Reading points", MEAN),
    "guessing_points": ("Guessing points", MEAN),
    "stealing_points": ("Stealing points", MEAN),
    "reader_share": ("Reader's share", SHARE),
    "steals": ("Steals a race", MEAN),
    "stolen": ("Stolen rounds", SHARE),
    "with_steal": ("Races with a steal", SHARE),
}
POINTS_NOTE = "Points are the whole table's in one race, as awarded, even past the finish."
PAIRED_NOTE = (
    "Both play the same cards with the same luck, so a change is measured race by race. A change "
    f"of a percentage is in percentage points. {POINTS_NOTE} {e.INTERVALS}"
)


def seats(study: RaceStudy) -> Table:
    outcome, race = study.found.outcome, study.race

    def points(source: int, name: str) -> Column[int]:
        key, heading = f"{name}_points", name.capitalize()
        return Column(key, heading, e.MEAN, lambda at: record(outcome.points[at][source]), spare=1)

    columns = [
        *seat_columns(outcome.seats, race.policies),
        Column[int]("skill", "Skill", SKILL, lambda seat: race.skills[seat]),
        *map(points, range(3), ("reading", "guessing", "stealing")),
    ]
    notes = ["Seat 0 reads first. Reading, guessing and stealing are the seat's points a race."]
    return tabulate("race-seats", f"Wins in {study.setting}", columns, range(race.players), notes)


def figures(study: RaceStudy) -> Table:
    found = study.found.outcome.overall
    rows: list[Figure] = [(key, name, found[key], how[0]) for key, (name, how) in FIGURES.items()]
    notes = [f"{POINTS_NOTE} {e.INTERVALS}"]
    return tabulate("race-figures", "How the races go", figure_columns(), rows, notes)


def change_rows(both: Comparison) -> list[Row]:
    old, new, change = both.base, both.variant, both.change
    return [
        *win_rows(old.seats, new.seats, change.seats),
        *(
            Row(key, name, old.overall[key], new.overall[key], change.overall[key], how)
            for key, (name, how) in FIGURES.items()
        ),
    ]


def steals(study: RaceStudy) -> Table:
    """No rows if nobody can steal."""
    rows = change_rows(study.found.steals) if study.found.steals else []
    rows = [row for row in rows if row.key not in ("steals", "stolen", "with_steal")]
    headings = ("Without", "With steals")
    table = change_table("race-steals", "What steals change", "", rows, PAIRED_NOTE, headings)
    return table.only(lambda column: column.key != "setting")


def skill(study: RaceStudy) -> Table:
    columns: list[Column[SkilledWins]] = [
        Column("skill", "Skill", SKILL, lambda s: s.skill),
        Column("seat", None, t.WHOLE, lambda s: s.seat),
        Column(None, "Seat", t.TEXT, lambda s: "each in turn" if s.seat is None else str(s.seat)),
        Column(None, "Wins", e.SHARE, lambda s: record(s.win)),
        Column("win", None, t.CHANCE, lambda s: s.win.value),
        Column("low", None, t.CHANCE, lambda s: s.win.low),
        Column("high", None, t.CHANCE, lambda s: s.win.high),
        Column("games", "Races", t.WHOLE, lambda s: s.games),
    ]
    notes = ["A skill of 2 is like having two tries at each clue."]
    title = "How often a more skilled player wins"
    return tabulate("race-skill", title, columns, study.found.skilled, notes)


def cards(study: RaceStudy) -> Table:
    deck, played = study.deck.cards, study.found.outcome.cards

    def figure(key: str, heading: str | None, kind: t.Kind, spare: int = 0) -> Column[int]:
        return Column(key, heading, kind, lambda at: record(played[at].figures[key]), spare)

    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: deck[at].id),
        Column("answer", None, t.TEXT, lambda at: deck[at].answer),
        Column(None, "Card", t.TEXT, lambda at: study.names[deck[at].id]),
        Column("category", None, t.TEXT, lambda at: deck[at].category),
        Column("rounds", "Rounds", t.WHOLE, lambda at: played[at].rounds, spare=3),
        figure("slots", "Slots used", e.MEAN, spare=2),
        figure("reader_points", "Reader", e.MEAN),
        figure("solver_points", "Solver", e.MEAN),
        figure("reader_share", None, e.SHARE),
        figure("unsolved", "Unsolved", e.SHARE, spare=1),
        figure("stolen", "Stolen", e.SHARE),
    ]
    notes = [
        "Means over the rounds in which the card was read, with steals and missed rounds. A "
        "stealer counts as the solver. Blank: too few rounds to tell."
    ]
    return tabulate("race-cards", "Each card in the race", columns, range(len(deck)), notes)


ALL = (seats, figures, steals, skill, cards)
