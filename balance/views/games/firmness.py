"""How firm the verdicts on Zocken are: each beside what other bots make of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from balance.analysis.games import GameAnalysis
from balance.games.verdicts import Reading
from balance.games.zocken.game import Opinion
from balance.games.zocken.play.actions import ACTIONS
from balance.statistics import Estimate
from balance.text.language import N_, say
from balance.text.numbers import listed
from balance.views import table as t
from balance.views.answer import KeyNote
from balance.views.games.simulation import in_a_sentence
from balance.views.page import Finding
from balance.views.table import Column, Item, Kind, record

VERDICT_NAMES = {
    "seats": N_("Whether the seats are fair"),
    "hard_cards": N_("Whether a hard card's reward makes up for it"),
    "worst_card": N_("Which card is worst to be dealt"),
    "best_card": N_("Which card is best to be dealt"),
    "best_action": N_("Which actions are worth their price"),
    "unused_actions": N_("Which actions go unused"),
}


def action_name(action: str) -> str:
    return in_a_sentence(say(ACTIONS[action].label))


def reading_text(
    analysis: GameAnalysis, key: str, reading: Reading, named: Sequence[str] = ()
) -> str:
    """The figures behind a verdict. `named` adds those that another reading singles out."""
    figures = reading.figures
    shown = [name for name in dict.fromkeys((*reading.named, *named)) if name in figures]
    if key == "seats":
        return say(
            "wins from the first player to the last: {wins}",
            wins="; ".join(map(t.share, figures.values())),
        )
    if key == "hard_cards":
        hard, easy = t.points(figures["hard"]), t.points(figures["easy"])
        return say("a hard card {hard} points, an easy one {easy}", hard=hard, easy=easy)
    if key == "best_action":
        ranked = sorted(figures, key=lambda action: -figures[action].value)
        losses = "; ".join(f"{action_name(a)} {t.size(figures[a])}" for a in ranked)
        return say("points for each chip: {losses}", losses=losses)
    if key == "unused_actions":
        bought = "; ".join(f"{action_name(a)} {t.mean(figures[a])}" for a in shown or figures)
        return say("bought a game: {bought}", bought=bought)
    effects = "; ".join(f"{analysis.cards.names[id]} {t.points(figures[id])}" for id in shown)
    return say("effect in points: {effects}", effects=effects)


def checked(analysis: GameAnalysis, key: str, finding: Finding | None) -> Iterator[Finding]:
    """The finding as firmly as it may be said. Without one, only a disagreement is news."""
    firmness = analysis.firmness(key)
    if firmness == "depends":
        message = say("{verdict} depends on how people play.", verdict=say(VERDICT_NAMES[key]))
        both = " ".join(_with(analysis, key, each) for each in analysis.opinions)
        yield KeyNote("note", message, both, weight=1)
    elif finding and firmness:
        own, other = analysis.opinions
        level, weight = finding.level, finding.weight
        if firmness == "firm":
            said = say("Firm: {one} and {other} bots agree.", one=own.bots[0], other=other.bots[0])
        else:
            said = say(
                "Not firm: too few games to tell whether {other} bots agree.", other=other.bots[0]
            )
            games = analysis.games_to_tell(key)
            said += " " + (
                say("If the figures hold, {games} games should tell.", games=str(games))
                if games
                else say("It is so close that more games are unlikely to tell.")
            )
            level, weight = "note", weight or float(level != "note")
        # What is firm and only a note needs no second set of figures; the tables have them.
        figures = "" if (firmness, level) == ("firm", "note") else _with(analysis, key, other)
        detail = f"{finding.detail} {said} {figures}".strip()
        yield replace(finding, level=level, detail=detail, weight=weight)
    elif finding:
        yield finding


def _with(analysis: GameAnalysis, key: str, opinion: Opinion) -> str:
    if key not in opinion.readings:
        return ""
    figures = reading_text(analysis, key, opinion.readings[key], _named(analysis, key))
    return say("With {name} bots, {figures}.", name=opinion.bots[0], figures=figures)


def _named(analysis: GameAnalysis, key: str) -> list[str]:
    readings = (each.readings[key] for each in analysis.opinions if key in each.readings)
    return [name for reading in readings for name in reading.named]


def unchecked(analysis: GameAnalysis) -> Iterator[Finding]:
    if len(analysis.opinions) == 1:
        yield Finding(
            "note",
            say("These verdicts hold for these bots only, and none is firm."),
            say(
                "With {bots} in every seat, each is checked by the other.",
                bots=listed(("smart", "expert"), "or"),
            ),
            weight=0.1,
        )


def second_column(
    analysis: GameAnalysis,
    key: str,
    heading: str,
    kind: Kind,
    figure: Callable[[Opinion, Item], Estimate | None],
) -> Column[Item]:
    """A figure again, from the bots that check the run. Empty if none do."""
    other = analysis.opinions[-1]

    def value(item: Item) -> object:
        return record(figure(other, item)) if len(analysis.opinions) > 1 else None

    return Column(f"check_{key}", f"{heading}, {other.bots[0]}", kind, value)


def verdict_records(analysis: GameAnalysis) -> list[dict[str, object]]:
    def opinion(key: str, each: Opinion) -> dict[str, object]:
        reading = each.readings[key]
        shown = _named(analysis, key) if key.endswith("_card") else reading.figures
        return {
            "bots": each.bots,
            "games": each.outcome.games,
            "answer": reading.answer,
            "sure": reading.sure,
            "figures": [
                {"name": name, **(record(figure) or {})}
                for name, figure in reading.figures.items()
                if name in shown
            ],
        }

    return [
        {
            "verdict": key,
            "firmness": analysis.firmness(key) or "unchecked",
            "opinions": [opinion(key, each) for each in analysis.opinions if key in each.readings],
        }
        for key in analysis.opinions[0].readings
    ]
