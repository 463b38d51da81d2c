"""What races say about a clue deck, in a designer's words."""

from collections.abc import Iterator
from dataclasses import replace

from balance.guessing.race.results import Outcome
from balance.guessing.race.setup import Race
from balance.reporting import estimates as e
from balance.reporting.game_verdicts import seat_level, stopped, surely
from balance.reporting.numbers import listed, percent
from balance.reporting.page import Finding
from balance.reporting.race.study import RaceStudy


def race_findings(study: RaceStudy) -> list[Finding]:
    found = list(unfinished(study.found.outcome, study.race))
    if study.found.outcome.unfinished.value < 1:
        for part in (_seats, _length, _steals, _skill):
            found += part(study)
    return [replace(each, deck=study.deck.path.name) for each in found]


def unfinished(outcome: Outcome, race: Race, rules: str = "") -> Iterator[Finding]:
    fix = "Look at the scoring table and guessing.track, or raise guessing.round_limit."
    return stopped(outcome.unfinished, outcome.games, race.rules.round_limit, rules, fix)


def _seats(study: RaceStudy) -> Iterator[Finding]:
    outcome, race = study.found.outcome, study.race
    wins, level = outcome.seats, seat_level(outcome.seats, outcome.unfinished)
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    spread = (
        f"Seat {best} wins {e.share(wins[best])} of races, and seat {worst} {e.share(wins[worst])}."
    )
    if len(set(race.skills)) > 1 or (race.has_chips and len(set(race.policies)) > 1):
        yield Finding("note", spread, "The players differ, so this mixes their play with the seat.")
    elif level == "warning":
        yield Finding(level, "The seats do not win the race equally often.", spread)
    elif level == "fine":
        yield Finding(level, "The seats win the race about equally often.", spread)
    else:
        yield Finding(level, spread)


def _length(study: RaceStudy) -> Iterator[Finding]:
    outcome = study.found.outcome
    share = outcome.overall["reader_share"]
    yield Finding(
        "note",
        f"A race to field {study.race.rules.track} takes {e.mean(outcome.rounds)} rounds.",
        f"Reading earns {e.share(share)} of the points, and guessing the rest." if share else "",
    )


def _steals(study: RaceStudy) -> Iterator[Finding]:
    both = study.found.steals
    if not both:
        return
    count, stolen = both.variant.overall["steals"], both.variant.overall["stolen"]
    if not (count and count.value):
        yield Finding("note", "No steal won a round in these races.")
        return
    rounds, reader = both.change.overall["rounds"], both.change.overall["reader_share"]
    moved = [f"the length by {e.change(rounds)} rounds"] if rounds and surely(rounds) else []
    if reader and surely(reader):
        moved.append(f"the reader's share by {e.points(reader)} percentage points")
    seat, wins = max(enumerate(both.change.seats), key=lambda each: abs(each[1].value))
    if surely(wins):
        moved.append(f"seat {seat}'s wins by {e.points(wins)} percentage points")
    yield Finding(
        "note",
        f"A race has {e.mean(count)} steals"
        + (f", which end {e.share(stolen)} of the rounds." if stolen else "."),
        f"They change {listed(moved)}."
        if moved
        else "They change the length, the reader's share and the wins by no more than luck might.",
    )


def _skill(study: RaceStudy) -> Iterator[Finding]:
    best, race = study.found.skilled[-1], study.race
    even = f"An equal share is {percent(1 / race.players)}."
    if best.seat is None:
        who = f"One player of skill {best.skill:g} against skill {race.skills[0]:g}"
    else:
        who = f"Seat {best.seat}, with the top skill of {best.skill:g},"
    yield Finding("note", f"{who} wins {e.share(best.win)} of races.", even)
