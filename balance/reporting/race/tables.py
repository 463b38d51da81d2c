"""The tables of the race."""

from balance.guessing.race.results import Comparison, SkilledWins
from balance.language import digits, later, say
from balance.reporting import estimates as e
from balance.reporting import table as t
from balance.reporting.clues.tables import file_columns
from balance.reporting.comparison import MEAN, SHARE, Row, change_table, win_rows
from balance.reporting.estimates import record
from balance.reporting.games.tables import Figure, figure_columns, seat_columns
from balance.reporting.race.study import RaceStudy
from balance.reporting.table import Column, Table, tabulate

SKILL = t.Kind(lambda skill: digits(f"{skill:g}"))
FIGURES = {
    "rounds": (later("Rounds a race"), MEAN),
    "unfinished": (later("Unfinished races"), SHARE),
    "slots": (later("Slots a round"), MEAN),
    "unsolved": (later("Unsolved rounds"), SHARE),
    "reading_points": (later("Reading points"), MEAN),
    "guessing_points": (later("Guessing points"), MEAN),
    "stealing_points": (later("Stealing points"), MEAN),
    "reader_share": (later("Reader's share"), SHARE),
    "steals": (later("Steals a race"), MEAN),
    "stolen": (later("Stolen rounds"), SHARE),
    "with_steal": (later("Races with a steal"), SHARE),
}
POINTS_NOTE = later("Points are the whole table's in one race, as awarded, even past the finish.")


def paired_note() -> str:
    paired = say(
        "Both play the same cards with the same luck, so a change is measured race by race. A "
        "change of a percentage is in percentage points."
    )
    return f"{paired} {say(POINTS_NOTE)} {say(e.INTERVALS)}"


def seats(study: RaceStudy) -> Table:
    outcome, race = study.found.outcome, study.race

    def points(source: int, name: str, heading: str) -> Column[int]:
        key = f"{name}_points"
        return Column(key, heading, e.MEAN, lambda at: record(outcome.points[at][source]), spare=1)

    columns = [
        *seat_columns(outcome.seats, race.policies),
        Column[int]("skill", say("Skill"), SKILL, lambda seat: race.skills[seat]),
        *map(
            points,
            range(3),
            ("reading", "guessing", "stealing"),
            (say("Reading"), say("Guessing"), say("Stealing")),
        ),
    ]
    notes = [
        say("Seat 0 reads first. Reading, guessing and stealing are the seat's points a race.")
    ]
    return tabulate(
        "race-seats",
        say("Wins in {setting}", setting=study.setting),
        columns,
        range(race.players),
        notes,
    )


def figures(study: RaceStudy) -> Table:
    found = study.found.outcome.overall
    rows: list[Figure] = [
        (key, say(name), found[key], how[0]) for key, (name, how) in FIGURES.items()
    ]
    notes = [f"{say(POINTS_NOTE)} {say(e.INTERVALS)}"]
    return tabulate("race-figures", say("How the races go"), figure_columns(), rows, notes)


def change_rows(both: Comparison) -> list[Row]:
    old, new, change = both.base, both.variant, both.change
    return [
        *win_rows(old.seats, new.seats, change.seats),
        *(
            Row(key, say(name), old.overall[key], new.overall[key], change.overall[key], how)
            for key, (name, how) in FIGURES.items()
        ),
    ]


def steals(study: RaceStudy) -> Table:
    """No rows if nobody can steal."""
    rows = change_rows(study.found.steals) if study.found.steals else []
    rows = [row for row in rows if row.key not in ("steals", "stolen", "with_steal")]
    headings = (say("Without"), say("With steals"))
    table = change_table(
        "race-steals", say("What steals change"), "", rows, paired_note(), headings
    )
    return table.only(lambda column: column.key != "setting")


def skill(study: RaceStudy) -> Table:
    columns: list[Column[SkilledWins]] = [
        Column("skill", say("Skill"), SKILL, lambda s: s.skill),
        Column("seat", None, t.WHOLE, lambda s: s.seat),
        Column(
            None,
            say("Seat"),
            t.TEXT,
            lambda s: say("each in turn") if s.seat is None else str(s.seat),
        ),
        *e.win_columns(lambda s: s.win),
        Column("games", say("Races"), t.WHOLE, lambda s: s.games),
    ]
    notes = [say("A skill of 2 is like having two tries at each clue.")]
    title = say("How often a more skilled player wins")
    return tabulate("race-skill", title, columns, study.found.skilled, notes)


def cards(study: RaceStudy) -> Table:
    deck, played = study.deck.cards, study.found.outcome.cards

    def figure(key: str, heading: str | None, kind: t.Kind, spare: int = 0) -> Column[int]:
        return Column(key, heading, kind, lambda at: record(played[at].figures[key]), spare)

    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: deck[at].id),
        Column("answer", None, t.TEXT, lambda at: deck[at].answer),
        Column(None, say("Card"), t.TEXT, lambda at: study.names[deck[at].id]),
        Column("category", None, t.TEXT, lambda at: deck[at].category),
        Column("rounds", say("Rounds"), t.WHOLE, lambda at: played[at].rounds, spare=3),
        figure("slots", say("Slots used"), e.MEAN, spare=2),
        figure("reader_points", say("Reader"), e.MEAN),
        figure("solver_points", say("Solver"), e.MEAN),
        figure("reader_share", None, e.SHARE),
        figure("unsolved", say("Unsolved"), e.SHARE, spare=1),
        figure("stolen", say("Stolen"), e.SHARE),
        *file_columns(study.deck, deck.__getitem__),
    ]
    notes = [
        say(
            "Means over the rounds in which the card was read, with steals and missed rounds. A "
            "stealer counts as the solver. Blank: too few rounds to tell."
        )
    ]
    return tabulate("race-cards", say("Each card in the race"), columns, range(len(deck)), notes)


ALL = (seats, figures, steals, skill, cards)
