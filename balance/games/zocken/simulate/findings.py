"""The verdicts on whole games of Zocken as findings, each said as firmly as it may be."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.rewards.findings import flat_findings
from balance.games.zocken.rewards.judge import entries_of, flat_rewards
from balance.games.zocken.rewards.ranking import rank_cards
from balance.games.zocken.simulate.firmness import Opinion, games_to_tell
from balance.games.zocken.simulate.verdicts import ChipVerdict, NeutralVerdict
from balance.results.finding import Finding, Level
from balance.sim import wording as w
from balance.sim.findings import SEATS, VerdictName
from balance.sim.verdicts import Judgement
from balance.text.language import N_, say, say_for
from balance.text.numbers import counted, listed, percent
from balance.text.phrase import Text, joined, later, phrase

if TYPE_CHECKING:
    from balance.games.zocken.simulate.simulator import ZockenSimulator

VERDICT_NAMES = {
    "seats": SEATS,
    "hard_cards": VerdictName(N_("hard cards"), N_("Whether a hard card's reward makes up for it")),
    "worst_card": VerdictName(N_("worst card"), N_("Which card is worst to be dealt")),
    "best_card": VerdictName(N_("best card"), N_("Which card is best to be dealt")),
    "best_action": VerdictName("", N_("Which actions are worth their price")),  # no rule flips it
    "unused_actions": VerdictName(N_("unused actions"), N_("Which actions go unused")),
}
_CANNOT_TELL = N_("Too few games to tell whether a hard card's reward makes up for being dealt it.")
_MAKES_UP: dict[str, tuple[Level, str]] = {
    "about": ("fine", N_("A hard card's reward about makes up for being dealt it.")),
    "nearly": ("fine", N_("A hard card's reward nearly makes up for being dealt it.")),
    "too_little": ("warning", N_("A hard card's reward does not make up for being dealt it.")),
    "too_much": ("warning", N_("A hard card's reward more than makes up for being dealt it.")),
    "unclear": ("note", _CANNOT_TELL),
}
_EXTREMES = {
    "worst_card": N_("The worst card to be dealt is {name}, at {effect} points."),
    "best_card": N_("The best card to be dealt is {name}, at {effect} points."),
}
_CHIP_SIGNS = {
    "helps": "",
    "hurts": N_("Below 0 means that these bots spend it badly, not that chips do harm."),
    "unclear": N_("These games cannot tell that from nothing."),
}


def game_findings(simulator: "ZockenSimulator") -> Iterator[Finding]:
    """Everything that the finished games show."""
    verdicts = simulator.verdicts
    yield from _flat(simulator.tasks)
    hard = _hard_cards(simulator)
    yield from _checked(simulator, "hard_cards", hard) if verdicts.hard_cards else [hard]
    yield from _extremes(simulator)
    if verdicts.neutral:
        neutral, bots = _neutral(simulator, verdicts.neutral), later(w.name_bots, simulator.bots)
        only = phrase("Not firm: only {bots} measured this.", bots=bots)
        yield replace(neutral, detail=joined(neutral.detail, only))
    yield _chip(verdicts.chip)
    late_draws = phrase(
        "Forced draws in the last round favour later seats; compare with the setting "
        "zocken.last_round_draw=false."
    )
    seats = simulator.seat_finding(late_draws if verdicts.late_draws else "")
    yield from _checked(simulator, "seats", seats)
    yield from _actions(simulator)
    yield from _luck(simulator)
    yield from _length(simulator)
    yield _box(simulator)
    if len(simulator.opinions) == 1:
        bots = later(listed, ("smart", "expert"), "or")
        yield Finding(
            "unchecked",
            "note",
            phrase("These verdicts hold for these bots only, and none is firm."),
            remedy=phrase("With {bots} in every seat, each is checked by the other.", bots=bots),
            weight=0.1,
        )


def _checked(simulator: "ZockenSimulator", key: str, finding: Finding | None) -> Iterator[Finding]:
    """The finding as firmly as it may be said. Without one, only a disagreement is news."""
    firmness = simulator.firmness(key)
    if firmness == "depends":
        verdict = phrase(VERDICT_NAMES[key].long)
        message = phrase("{verdict} depends on how people play.", verdict=verdict)
        both = joined(*(_with(simulator, key, each) for each in simulator.opinions))
        yield Finding("depends_on_play", "note", message, detail=both, weight=1)
    elif finding and firmness:
        own, other = simulator.opinions
        level, weight, checker = finding.level, finding.weight, other.bots[0]
        if firmness == "firm":
            said = phrase("Firm: {one} and {other} bots agree.", one=own.bots[0], other=checker)
        else:
            games = games_to_tell(simulator.setup, own, other, key)
            said = joined(
                phrase(
                    "Not firm: too few games to tell whether {other} bots agree.", other=checker
                ),
                phrase("If the figures hold, {games} games should tell.", games=games)
                if games
                else phrase("It is so close that more games are unlikely to tell."),
            )
            level, weight = "note", weight or float(level != "note")
        # What is firm and only a note needs no second set of figures; the tables have them.
        figures = "" if (firmness, level) == ("firm", "note") else _with(simulator, key, other)
        detail = joined(finding.detail, said, figures)
        yield replace(finding, level=level, detail=detail, weight=weight)
    elif finding:
        yield finding


def _with(simulator: "ZockenSimulator", key: str, opinion: Opinion) -> Text:
    if key not in opinion.judgements:
        return ""
    figures = simulator.judgement_text(key, opinion.judgements[key], simulator.singled_out(key))
    return phrase("With {name} bots, {figures}.", name=opinion.bots[0], figures=figures)


def judgement_text(
    names: Mapping[str, str], key: str, judgement: Judgement, named: Sequence[str] = ()
) -> str:
    """The figures behind a verdict. `named` adds those that another judgement singles out."""
    figures = judgement.figures
    shown = [name for name in dict.fromkeys((*judgement.named, *named)) if name in figures]
    if key == "seats":
        return say(
            "wins from the first player to the last: {wins}",
            wins="; ".join(map(w.share, figures.values())),
        )
    if key == "hard_cards":
        hard, easy = w.points(figures["hard"]), w.points(figures["easy"])
        return say("a hard card {hard} points, an easy one {easy}", hard=hard, easy=easy)
    if key == "best_action":
        ranked = sorted(figures, key=lambda action: -figures[action].value)
        losses = "; ".join(f"{_action_name(a)} {w.size(figures[a])}" for a in ranked)
        return say("points for each chip: {losses}", losses=losses)
    if key == "unused_actions":
        bought = "; ".join(f"{_action_name(a)} {w.mean(figures[a])}" for a in shown or figures)
        return say("bought a game: {bought}", bought=bought)
    effects = "; ".join(f"{names[id]} {w.points(figures[id])}" for id in shown)
    return say("effect in points: {effects}", effects=effects)


def _action_name(action: str) -> str:
    return w.in_a_sentence(say(ACTIONS[action].label))


def _flat(tasks: TaskAnalysis) -> Iterator[Finding]:
    settings = tasks.run.settings.rewards
    entries = entries_of(
        [each for each in tasks.solved.values() if each.reward is not None], settings
    )
    flat = flat_rewards(entries, rank_cards(entries, settings, explain=False), settings)
    return flat_findings(flat, tasks.solved, tasks.names)


def _hard_cards(simulator: "ZockenSimulator") -> Finding:
    if simulator.verdicts.equally_hard:
        return Finding(
            "hard_cards",
            "note",
            phrase("All cards are equally hard, so no reward has anything to make up."),
        )
    if not (verdict := simulator.verdicts.hard_cards):
        return Finding(
            "too_few_games", "note", phrase(_CANNOT_TELL), remedy=phrase("Play more games.")
        )
    hard, easy = verdict.hard, verdict.easy
    detail = phrase(
        "With {bots}, being dealt {hardest} (odds up to {most}) moves a player's chance of "
        "winning by {hurt} points, and {easiest} by {helped}.",
        bots=later(w.name_bots, simulator.bots),
        hardest=later(_hardest, hard),
        most=later(percent, verdict.odds),
        hurt=later(w.points, verdict.hard_effect),
        easiest=later(_easiest, easy),
        helped=later(w.points, verdict.easy_effect),
    )
    level, message = _MAKES_UP[verdict.makes_up]
    if level == "fine" and verdict.lopsided:
        level = "note"
        but = phrase("But one seat wins so often that any card matters less; try simple bots too.")
        detail = joined(detail, but)
    return Finding("hard_cards", level, phrase(message), detail=detail, weight=0.5)


def _hardest(count: int) -> str:
    return say_for(count, "the hardest card", "one of the {count} hardest cards", count=count)


def _easiest(count: int) -> str:
    return say_for(count, "the easiest card", "one of the {count} easiest cards", count=count)


def _extremes(simulator: "ZockenSimulator") -> Iterator[Finding]:
    for key, sentence in _EXTREMES.items():
        found = None
        if card := getattr(simulator.verdicts, key):
            name, effect = simulator.tasks.names[card[0]], later(w.points, card[1])
            found = Finding(key, "note", phrase(sentence, name=name, effect=effect))
        yield from _checked(simulator, key, found)


def _neutral(simulator: "ZockenSimulator", verdict: NeutralVerdict) -> Finding:
    neutral = simulator.found.neutral
    rewards = phrase("{low} to {high}", low=neutral.least, high=neutral.most)
    rest: Text = ""
    if verdict.unclear:
        rest = phrase("For {unclear} the games cannot tell.", unclear=verdict.unclear)
    if not verdict.beyond:
        cards = later(counted, verdict.in_range, "card", "cards")
        could = phrase(
            "A reward from {rewards} would make {cards} neutral.", rewards=rewards, cards=cards
        )
        return Finding("neutral_rewards", "note", could, detail=rest)
    ways = (
        (verdict.too_weak, N_("{count} would still hurt")),
        (verdict.too_strong, N_("{count} would still help")),
    )
    message = phrase(
        "No reward from {rewards} would make {beyond} of the {count} cards neutral: {still}.",
        rewards=rewards,
        beyond=len(verdict.beyond),
        count=len(neutral.cards),
        still=later(listed, [phrase(words, count=count) for count, words in ways if count]),
    )
    return Finding(
        "neutral_rewards",
        "note",
        message,
        detail=rest,
        remedy=joined(*_evening_out(simulator, verdict)),
    )


def _evening_out(simulator: "ZockenSimulator", verdict: NeutralVerdict) -> Iterator[Text]:
    given = [simulator.tasks.names[card.id] for card in verdict.beyond if card.task is None]
    if len(given) < len(verdict.beyond):
        yield phrase(
            "Where no reward would do, change the card's odds: tune proposes how, if told to vary "
            "dice and rolls. Give it the same bots, since effects depend on them."
        )
    if given:
        yield phrase(
            "Where the odds are given, only you can change the task and its figure: {cards}.",
            cards=later(listed, given),
        )


def _chip(verdict: ChipVerdict) -> Finding:
    chip = verdict.worth
    idle = phrase("These bots bought nothing, so chips only break ties.") if verdict.idle else ""
    if chip.turns:
        message = phrase(
            "One more chip is worth {win} points of winning chance, or {turns} turns.",
            win=later(w.points, chip.win),
            turns=later(w.between, chip.turns, places=2),
        )
    else:
        message = phrase(
            "One more chip is worth {win} points of winning chance.", win=later(w.points, chip.win)
        )
    return Finding("chip", "note", message, detail=joined(idle, phrase(_CHIP_SIGNS[verdict.sign])))


def _actions(simulator: "ZockenSimulator") -> Iterator[Finding]:
    best = never = None
    if action := simulator.verdicts.best_action:
        message = phrase(
            "The {name} measured best for its price: a player who may not buy it loses "
            "{loss} points for each chip it costs.",
            name=later(_action_name, action[0]),
            loss=later(w.size, action[1]),
        )
        best = Finding("best_action", "note", message)
    if unused := [
        phrase("the {action}", action=later(_action_name, a))
        for a in simulator.verdicts.never_bought
    ]:
        never = Finding(
            "unused_actions",
            "note",
            phrase("These bots never bought {unused}.", unused=later(listed, unused, "or")),
        )
    yield from _checked(simulator, "best_action", best)
    yield from _checked(simulator, "unused_actions", never)


def _luck(simulator: "ZockenSimulator") -> Iterator[Finding]:
    if luck := simulator.outcome.luck:
        yield Finding(
            "luck",
            "note",
            phrase(
                "The player dealt the easiest hand wins {favourite} of finished games.",
                favourite=later(w.share, luck.favourite),
            ),
            detail=phrase(
                "If the deal did not matter, that would be {even}.", even=later(percent, luck.even)
            ),
        )


def _length(simulator: "ZockenSimulator") -> Iterator[Finding]:
    outcome = simulator.outcome
    rounds, minutes = outcome.spread.rounds, outcome.spread.minutes
    detail = phrase(
        "At the assumed pace, half are over in {half} minutes; a tenth in {short}, and all but "
        "a tenth in {long}, or {rounds} rounds.",
        half=later(w.quantile, minutes.at(0.5)),
        short=later(w.quantile, minutes.at(0.1)),
        long=later(w.quantile, minutes.at(0.9)),
        rounds=later(w.quantile, rounds.at(0.9)),
    )
    for other in simulator.opinions[1:]:
        theirs = phrase(
            "With {name} bots a game lasts {rounds} rounds.",
            name=other.bots[0],
            rounds=later(w.mean, other.outcome.rounds),
        )
        detail = joined(detail, theirs)
    yield Finding(
        "length",
        "note",
        phrase("A game lasts {rounds} rounds.", rounds=later(w.mean, outcome.rounds)),
        detail=detail,
    )


def _box(simulator: "ZockenSimulator") -> Finding:
    rules = simulator.setup.rules
    sizes = sorted(simulator.found.tables, key=lambda size: size.players != simulator.setup.players)
    size = max(sizes, key=lambda size: size.spread.chips.at(0.99).value)
    most = size.spread.chips.at(0.99)
    message = phrase(
        "The box needs {chips} chips for 99% of games at a table of {players}, which needs most.",
        chips=later(w.quantile, most),
        players=size.players,
    )
    said = []
    if rules.bank_limit and most.value >= rules.bank:
        message = phrase(
            "At a table of {players}, all {bank} chips are in play in 1% of games or more.",
            players=size.players,
            bank=rules.bank,
        )
    if rules.bank_limit:
        said.append(
            phrase(
                "The bank of {bank} caps this figure; zocken.bank_limit=false shows what "
                "players would hold without it.",
                bank=rules.bank,
            )
        )
    if not rules.spent_chips_return:
        said.append(phrase("Spent chips leave the game, so the box needs those too."))
    for other in simulator.opinions[1:]:
        said.append(
            phrase(
                "At a table of {players}, {name} bots hold up to {chips} in 99% of games.",
                players=simulator.setup.players,
                name=other.bots[0],
                chips=later(w.quantile, other.outcome.spread.chips.at(0.99)),
            )
        )
    dry = later(w.share, simulator.outcome.bank_dry)
    said.append(phrase("The bank runs dry in {bank_dry} of games.", bank_dry=dry))
    return Finding("box", "note", message, detail=joined(*said))
