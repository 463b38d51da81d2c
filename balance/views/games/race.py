"""Races with a clue deck, as tables and findings."""

from collections.abc import Iterable, Iterator

from balance import defaults
from balance.analysis.clues import ClueAnalysis
from balance.analysis.games import RaceAnalysis
from balance.decks.deck import ClueDeck
from balance.games.guessing.assumptions import all_assumptions, race_assumptions
from balance.games.guessing.race.game import StealVerdict
from balance.games.guessing.race.setup import RaceComparison, RaceSetup, SkilledWins
from balance.games.guessing.uncertainty import has_intervals, is_unrated
from balance.run import Run
from balance.text.language import N_, digits, say
from balance.text.numbers import counted, listed, percent
from balance.text.seats import ordinal, seat_name
from balance.views import table as t
from balance.views.answer import about, deck_warnings, starter_notice
from balance.views.clues.scores import file_columns
from balance.views.games.plots import SOURCES, race_plots
from balance.views.games.simulation import (
    MEAN,
    SHARE,
    ChangeRow,
    GameSection,
    GameView,
    Wording,
    change_table,
    win_rows,
)
from balance.views.page import Finding, Plot
from balance.views.table import Column, Table, record, tabulate

SKILL = t.Kind(lambda skill: digits(f"{skill:g}"))
FIGURES = {
    "rounds": (N_("Rounds a race"), MEAN),
    "unfinished": (N_("Unfinished races"), SHARE),
    "slots": (N_("Slots a round"), MEAN),
    "unsolved": (N_("Unsolved rounds"), SHARE),
    "reading_points": (N_("Reading points"), MEAN),
    "guessing_points": (N_("Guessing points"), MEAN),
    "stealing_points": (N_("Stealing points"), MEAN),
    "reader_share": (N_("Reader's share"), SHARE),
    "steals": (N_("Steals a race"), MEAN),
    "stolen": (N_("Stolen rounds"), SHARE),
    "with_steal": (N_("Races with a steal"), SHARE),
}
POINTS_NOTE = N_("Points are the whole table's in one race, as awarded, even past the finish.")


class RaceView(GameView[RaceAnalysis]):
    key = "race"
    wording = Wording(
        seats_unfair=N_("The seats do not win the race equally often."),
        seats_fair=N_("The seats win the race about equally often."),
        seats_spread=N_("The {best} player wins {most} of races, and the {worst} player {least}."),
        players_differ=N_("The players differ, so this mixes their play with the seat."),
        unfinished_fix=N_(
            "Look at the scoring table and guessing.track, or raise guessing.round_limit."
        ),
        fewer_games=N_("These races are long, so fewer were played; --games asks for more."),
        findings_title=N_("What the races show"),
    )

    def played(self) -> str:
        races = counted(self.analysis.games, "race", "races")
        return say("{races} of {table}", races=races, table=name_table(self.analysis.race))

    def own_findings(self) -> Iterator[Finding]:
        if unrated := [card.id for card in self.analysis.deck.cards if is_unrated(card)]:
            message = say(
                "These races include unrated cards at the default strength: {names}.",
                names=listed([self.analysis.names[id] for id in unrated]),
            )
            yield Finding("note", message)
        if any(map(has_intervals, self.analysis.deck.cards)):
            message = say(
                "These races take the fitted strengths as written, so their intervals allow for "
                "luck alone."
            )
            yield Finding("note", message)
        yield self.seat_finding()
        yield from _length(self.analysis)
        if steals := self.analysis.verdicts.steals:
            yield _steals(steals, self.analysis.race.players)
        yield from _skill(self.analysis)

    def own_tables(self) -> dict[str, Table]:
        analysis, outcome = self.analysis, self.analysis.found.outcome

        def points(source: int, name: str) -> Column[int]:
            key, heading = f"{name.lower()}_points", say(name)
            return Column(key, heading, t.MEAN, lambda at: record(outcome.points[at][source]), 1)

        seats = self.seats_table(
            say("Reading, guessing and stealing are the seat's points a race."),
            Column("skill", say("Skill"), SKILL, lambda seat: analysis.race.skills[seat]),
            *(points(source, name) for source, (name, _) in enumerate(SOURCES)),
        )
        rows = [
            (key, say(name), outcome.overall[key], how[0]) for key, (name, how) in FIGURES.items()
        ]
        return {
            "seats": seats,
            "figures": self.figures_table(say("How the races go"), rows, say(POINTS_NOTE)),
            "steals": _steals_table(analysis),
            "skill": _skill_table(analysis),
            "cards": _cards_table(analysis),
        }

    def own_document(self) -> dict[str, object]:
        outcome = self.analysis.found.outcome
        return {
            **{key: record(outcome.overall[key]) for key in FIGURES},
            "rounds": {
                **(record(outcome.rounds, "mean") or {}),
                **outcome.lengths.record(10, 50, 90),
            },
            "unfinished": outcome.unfinished.value,
            "unfinished_interval": [outcome.unfinished.low, outcome.unfinished.high],
            "steal_effects": self.tables["steals"].records(),
            "skill": self.tables["skill"].records(),
        }

    def changes(self, comparison: RaceComparison) -> tuple[list[ChangeRow], str, dict[str, object]]:
        return _change_rows(comparison), _paired_note(), {}

    def plots(self) -> Iterable[Plot]:
        return race_plots(self.analysis)

    def assumptions(self, in_report: bool = False) -> tuple[str, ...]:
        # A report has those of a single round already.
        return (race_assumptions if in_report else all_assumptions)(self.analysis.race)

    def about_deck(self) -> tuple[dict[str, object], tuple[str, ...], tuple[Finding, ...]]:
        deck = self.analysis.deck
        return about(deck, self.analysis.run), starter_notice(deck), tuple(deck_warnings(deck))


def race_section(deck: ClueDeck, run: Run) -> GameSection:
    return RaceView.section(RaceAnalysis(ClueAnalysis(deck, run), run.games or defaults.GAMES))


def name_table(race: RaceSetup) -> str:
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


def _paired_note() -> str:
    paired = say(
        "Both play the same cards with the same luck, so a change is measured race by race. A "
        "change of a percentage is in percentage points."
    )
    return f"{paired} {say(POINTS_NOTE)} {say(t.INTERVALS)}"


def _change_rows(both: RaceComparison) -> list[ChangeRow]:
    old, new, change = both.base, both.variant, both.change
    return [
        *win_rows(old.seats, new.seats, change.seats),
        *(
            ChangeRow(key, say(name), old.overall[key], new.overall[key], change.overall[key], how)
            for key, (name, how) in FIGURES.items()
        ),
    ]


def _steals_table(analysis: RaceAnalysis) -> Table:
    """No rows if nobody can steal."""
    rows = _change_rows(analysis.found.steals) if analysis.found.steals else []
    rows = [row for row in rows if row.key not in ("steals", "stolen", "with_steal")]
    headings = (say("Without"), say("With steals"))
    return change_table("race-steals", say("What steals change"), rows, _paired_note(), headings)


def _skill_table(analysis: RaceAnalysis) -> Table:
    players = analysis.race.players
    columns: list[Column[SkilledWins]] = [
        Column("skill", say("Skill"), SKILL, lambda s: s.skill),
        Column("seat", None, t.WHOLE, lambda s: s.seat),
        Column(
            None,
            say("Seat"),
            t.TEXT,
            lambda s: say("each in turn") if s.seat is None else seat_name(s.seat, players),
        ),
        *t.win_columns(lambda s: s.win),
        Column("games", say("Races"), t.WHOLE, lambda s: s.games),
    ]
    notes = [say("A skill of 2 is like having two tries at each clue.")]
    title = say("How often a more skilled player wins")
    return tabulate("race-skill", title, columns, analysis.found.skilled, notes)


def _cards_table(analysis: RaceAnalysis) -> Table:
    deck, played = analysis.deck.cards, analysis.found.outcome.cards

    def figure(key: str, heading: str | None, kind: t.Kind, spare: int = 0) -> Column[int]:
        return Column(key, heading, kind, lambda at: record(played[at].figures[key]), spare)

    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: deck[at].id),
        Column("answer", None, t.TEXT, lambda at: deck[at].shown_answer),
        Column(None, say("Card"), t.TEXT, lambda at: analysis.names[deck[at].id]),
        Column("category", None, t.TEXT, lambda at: deck[at].category),
        Column("rounds", say("Rounds"), t.WHOLE, lambda at: played[at].rounds, spare=3),
        figure("slots", say("Slots used"), t.MEAN, spare=2),
        figure("reader_points", say("Reader"), t.MEAN),
        figure("solver_points", say("Solver"), t.MEAN),
        figure("reader_share", None, t.SHARE),
        figure("unsolved", say("Unsolved"), t.SHARE, spare=1),
        figure("stolen", say("Stolen"), t.SHARE),
        *file_columns(analysis.deck, deck.__getitem__),
    ]
    notes = [
        say(
            "Means over the rounds in which the card was read, with steals and missed rounds. A "
            "stealer counts as the solver. Blank: too few rounds to tell."
        )
    ]
    return tabulate("race-cards", say("Each card in the race"), columns, range(len(deck)), notes)


def _length(analysis: RaceAnalysis) -> Iterator[Finding]:
    outcome = analysis.found.outcome
    share = outcome.overall["reader_share"]
    yield Finding(
        "note",
        say(
            "A race to field {track} takes {rounds} rounds.",
            track=analysis.race.rules.track,
            rounds=t.mean(outcome.rounds),
        ),
        say("Reading earns {share} of the points, and guessing the rest.", share=t.share(share))
        if share
        else "",
    )


def _steals(verdict: StealVerdict, players: int) -> Finding:
    if not verdict.count:
        return Finding("note", say("No steal won a round in these races."))
    count, moved = t.mean(verdict.count), []
    message = say("A race has {count} steals.", count=count)
    if verdict.stolen:
        message = say(
            "A race has {count} steals, which end {stolen} of the rounds.",
            count=count,
            stolen=t.share(verdict.stolen),
        )
    if verdict.rounds:
        moved.append(say("the length by {rounds} rounds", rounds=t.change(verdict.rounds)))
    if verdict.reader_share:
        reader = t.points(verdict.reader_share)
        moved.append(say("the reader's share by {reader} percentage points", reader=reader))
    if verdict.wins:
        seat, wins = ordinal(verdict.seat, players), t.points(verdict.wins)
        moved.append(
            say("the {seat} player's wins by {wins} percentage points", seat=seat, wins=wins)
        )
    if moved:
        return Finding("note", message, say("They change {moved}.", moved=listed(moved)))
    same = say(
        "They change the length, the reader's share and the wins by no more than luck might."
    )
    return Finding("note", message, same)


def _skill(analysis: RaceAnalysis) -> Iterator[Finding]:
    best, race = analysis.verdicts.most_skilled, analysis.race
    even = say("An equal share is {share}.", share=percent(1 / race.players))
    if best.seat is None:
        others = race.skills[0]
        message = say(
            "One player of skill {skill} against skill {others} wins {win} of races.",
            skill=digits(f"{best.skill:g}"),
            others=digits(f"{others:g}"),
            win=t.share(best.win),
        )
    else:
        message = say(
            "The {seat} player, with the top skill of {skill}, wins {win} of races.",
            seat=ordinal(best.seat, race.players),
            skill=digits(f"{best.skill:g}"),
            win=t.share(best.win),
        )
    yield Finding("note", message, even)
