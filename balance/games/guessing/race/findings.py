"""What whole races show, as findings."""

from collections.abc import Iterator, Mapping

from balance.games.guessing.race.result import skill_text
from balance.games.guessing.race.setup import RaceComparison, RaceResults, RaceSetup
from balance.games.guessing.scoring.uncertainty import has_intervals, is_unrated
from balance.results.finding import Finding
from balance.sim import wording as w
from balance.sim.verdicts import judge_changes
from balance.text.numbers import listed, percent
from balance.text.phrase import later, phrase
from balance.text.seats import ordinal


def caveats(race: RaceSetup, names: Mapping[str, str]) -> Iterator[Finding]:
    """What these races take on trust."""
    if unrated := [names[card.id] for card in race.cards if is_unrated(card)]:
        message = phrase(
            "These races include unrated cards at the default strength: {names}.",
            names=later(listed, unrated),
        )
        yield Finding("unrated_in_race", "note", message)
    if any(map(has_intervals, race.cards)):
        message = phrase(
            "These races take the fitted strengths as written, so their intervals allow for "
            "luck alone."
        )
        yield Finding("fitted_in_race", "note", message)


def side_findings(race: RaceSetup, found: RaceResults) -> Iterator[Finding]:
    """What the experiments on steals and skill show."""
    if found.steals:
        yield _steals(found.steals, race.players)
    yield from _skill(race, found)


def _steals(both: RaceComparison, players: int) -> Finding:
    """Names only those changes that are more than luck."""
    count, stolen = both.variant.overall["steals"], both.variant.overall["stolen"]
    if not (count and count.value):
        return Finding("steals", "note", phrase("No steal won a round in these races."))
    message = phrase("A race has {count} steals.", count=later(w.mean, count))
    if stolen:
        message = phrase(
            "A race has {count} steals, which end {stolen} of the rounds.",
            count=later(w.mean, count),
            stolen=later(w.share, stolen),
        )
    seat, wins = max(enumerate(both.change.seats), key=lambda each: abs(each[1].value))
    clear, moved = judge_changes({**both.change.overall, "wins": wins}).clear, []
    if rounds := clear.get("rounds"):
        moved.append(phrase("the length by {rounds} rounds", rounds=later(w.change, rounds)))
    if share := clear.get("reader_share"):
        reader = later(w.points, share)
        moved.append(phrase("the reader's share by {reader} percentage points", reader=reader))
    if "wins" in clear:
        player, points = later(ordinal, seat, players), later(w.points, wins)
        moved.append(
            phrase("the {seat} player's wins by {wins} percentage points", seat=player, wins=points)
        )
    detail = (
        phrase("They change {moved}.", moved=later(listed, moved))
        if moved
        else phrase(
            "They change the length, the reader's share and the wins by no more than luck might."
        )
    )
    return Finding("steals", "note", message, detail=detail)


def _skill(race: RaceSetup, found: RaceResults) -> Iterator[Finding]:
    best = found.skilled[-1]
    even = phrase("An equal share is {share}.", share=later(percent, 1 / race.players))
    if best.seat is None:
        others = race.skills[0]
        message = phrase(
            "One player of skill {skill} against skill {others} wins {win} of races.",
            skill=later(skill_text, best.skill),
            others=later(skill_text, others),
            win=later(w.share, best.win),
        )
    else:
        message = phrase(
            "The {seat} player, with the top skill of {skill}, wins {win} of races.",
            seat=later(ordinal, best.seat, race.players),
            skill=later(skill_text, best.skill),
            win=later(w.share, best.win),
        )
    yield Finding("skill", "note", message, detail=even)
