"""What races say about a clue deck, in a designer's words."""

from collections.abc import Iterator
from dataclasses import replace

from balance.guessing.race.results import Outcome
from balance.guessing.race.setup import Race
from balance.language import digits, say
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
    return [replace(each, deck=study.deck.name) for each in found]


def unfinished(outcome: Outcome, race: Race, rules: str = "") -> Iterator[Finding]:
    fix = say("Look at the scoring table and guessing.track, or raise guessing.round_limit.")
    return stopped(outcome.unfinished, outcome.games, race.rules.round_limit, rules, fix)


def _seats(study: RaceStudy) -> Iterator[Finding]:
    outcome, race = study.found.outcome, study.race
    wins, level = outcome.seats, seat_level(outcome.seats, outcome.unfinished)
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    most, least = e.share(wins[best]), e.share(wins[worst])
    spread = say(
        "Seat {best} wins {most} of races, and seat {worst} {least}.",
        best=best,
        most=most,
        worst=worst,
        least=least,
    )
    if len(set(race.skills)) > 1 or (race.has_chips and len(set(race.policies)) > 1):
        yield Finding(
            "note", spread, say("The players differ, so this mixes their play with the seat.")
        )
    elif level == "warning":
        yield Finding(level, say("The seats do not win the race equally often."), spread)
    elif level == "fine":
        yield Finding(level, say("The seats win the race about equally often."), spread)
    else:
        yield Finding(level, spread)


def _length(study: RaceStudy) -> Iterator[Finding]:
    outcome = study.found.outcome
    share = outcome.overall["reader_share"]
    yield Finding(
        "note",
        say(
            "A race to field {track} takes {rounds} rounds.",
            track=study.race.rules.track,
            rounds=e.mean(outcome.rounds),
        ),
        say("Reading earns {share} of the points, and guessing the rest.", share=e.share(share))
        if share
        else "",
    )


def _steals(study: RaceStudy) -> Iterator[Finding]:
    both = study.found.steals
    if not both:
        return
    count, stolen = both.variant.overall["steals"], both.variant.overall["stolen"]
    if not (count and count.value):
        yield Finding("note", say("No steal won a round in these races."))
        return
    rounds, reader = both.change.overall["rounds"], both.change.overall["reader_share"]
    moved = (
        [say("the length by {rounds} rounds", rounds=e.change(rounds))]
        if rounds and surely(rounds)
        else []
    )
    if reader and surely(reader):
        moved.append(
            say("the reader's share by {reader} percentage points", reader=e.points(reader))
        )
    seat, wins = max(enumerate(both.change.seats), key=lambda each: abs(each[1].value))
    if surely(wins):
        moved.append(
            say("seat {seat}'s wins by {wins} percentage points", seat=seat, wins=e.points(wins))
        )
    yield Finding(
        "note",
        say(
            "A race has {count} steals, which end {stolen} of the rounds.",
            count=e.mean(count),
            stolen=e.share(stolen),
        )
        if stolen
        else say("A race has {count} steals.", count=e.mean(count)),
        say("They change {moved}.", moved=listed(moved))
        if moved
        else say(
            "They change the length, the reader's share and the wins by no more than luck might."
        ),
    )


def _skill(study: RaceStudy) -> Iterator[Finding]:
    best, race = study.found.skilled[-1], study.race
    even = say("An equal share is {share}.", share=percent(1 / race.players))
    if best.seat is None:
        others = race.skills[0]
        message = say(
            "One player of skill {skill} against skill {others} wins {win} of races.",
            skill=digits(f"{best.skill:g}"),
            others=digits(f"{others:g}"),
            win=e.share(best.win),
        )
    else:
        message = say(
            "Seat {seat}, with the top skill of {skill}, wins {win} of races.",
            seat=best.seat,
            skill=digits(f"{best.skill:g}"),
            win=e.share(best.win),
        )
    yield Finding("note", message, even)
