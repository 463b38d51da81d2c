"""The verdicts on whole games of Zocken as findings, each said as firmly as it may be."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.rewards.findings import flat_findings
from balance.games.zocken.rewards.judge import entries_of, flat_rewards
from balance.games.zocken.rewards.ranking import rank_cards
from balance.games.zocken.simulate.firmness import Opinion, firmness_of, singled_out
from balance.games.zocken.simulate.hard_cards import easier_goals
from balance.games.zocken.simulate.verdicts import NeutralVerdict, judge_hard_cards, judge_neutral
from balance.games.zocken.wording import luck_share
from balance.results.finding import Finding, Level
from balance.sim import wording as w
from balance.sim.findings import PLAY_MORE, SEATS, VerdictName, length_finding, seat_finding
from balance.sim.verdicts import Judgement
from balance.text.language import N_, say, say_for
from balance.text.numbers import counted, listed, percent, whole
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
FEWEST_OFFERS = 100  # of a card, before its share of picks is worth a word
_EXTREMES = {
    "worst_card": N_(
        "The worst card to be dealt was {name}. "
        "It moves the chance of winning by {effect} percentage points."
    ),
    "best_card": N_(
        "The best card to be dealt was {name}. "
        "It moves the chance of winning by {effect} percentage points."
    ),
}


def main_findings(simulator: "ZockenSimulator") -> Iterator[Finding]:
    """What the main run shows, and that of the bots that check it."""
    yield from _flat(simulator.tasks)
    if simulator.setup.rules.has_hands:
        yield from _hard_cards(simulator)
    yield _seats(simulator)
    yield from _picks_borne_out(simulator)
    yield _length(simulator)
    yield from _extremes(simulator)
    yield from _picked_in_play(simulator)
    if not (simulator.outcome.cut_short or simulator.skill.cut_short):
        yield _luck_and_skill(simulator)
    yield from _pure_luck(simulator.tasks)
    if len(simulator.opinions) == 1:
        yield _unchecked(simulator)


def side_findings(simulator: "ZockenSimulator") -> Iterator[Finding]:
    """What the experiments on rewards, chips, actions and table sizes show."""
    spread = simulator.outcome.effect_spread
    if neutral := judge_neutral(simulator.setup, simulator.found.neutral, spread):
        yield _neutral(simulator, neutral)
    yield _chip(simulator)
    yield from _actions(simulator)
    yield _box(simulator)


def _unchecked(simulator: "ZockenSimulator") -> Finding:
    if simulator.best_bot != "smart":
        message = phrase("These verdicts hold for these bots only.")
        remedy = phrase("With smart bots in every seat, expert bots check them.")
        return Finding("unchecked", "note", message, remedy=remedy, weight=0.1)
    message = phrase("These verdicts are unchecked: no second bot plays this kind of game.")
    return Finding("unchecked", "note", message, weight=0.1)


def _checked(
    simulator: "ZockenSimulator", opinions: Sequence[Opinion], key: str, finding: Finding | None
) -> Iterator[Finding]:
    """The finding as firmly as it may be said. Without one, only a disagreement is news."""
    firmness = firmness_of(opinions, key)
    if firmness == "depends":
        verdict = phrase(VERDICT_NAMES[key].long)
        message = phrase("{verdict} depends on how people play.", verdict=verdict)
        named = singled_out(opinions, key)
        both = joined(*(_with(simulator, key, each, named) for each in opinions))
        yield Finding("depends_on_play", "note", message, detail=both, weight=1)
    elif finding and firmness == "unclear" and finding.level != "note":
        doubt = phrase("It is unclear whether {other} bots agree.", other=opinions[1].bots[0])
        message = joined(finding.message, doubt)
        yield replace(finding, level="note", message=message, remedy=PLAY_MORE, weight=1)
    elif finding:
        yield finding


def _seats(simulator: "ZockenSimulator") -> Finding:
    opinions = simulator.opinions
    remedy = phrase("To find starting chips that even the seats, add `--fair-start` to `simulate`.")
    runs = [each.outcome for each in opinions]
    found = seat_finding(runs, simulator.players_alike, simulator.wording, remedy)
    return next(_checked(simulator, opinions, "seats", found))


def _with(simulator: "ZockenSimulator", key: str, opinion: Opinion, named: Sequence[str]) -> Text:
    if key not in opinion.judgements:
        return ""
    figures = simulator.judgement_text(key, opinion.judgements[key], named)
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
        return say("a hard card {hard} percentage points, an easy one {easy}", hard=hard, easy=easy)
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


def _hard_remedy(simulator: "ZockenSimulator", makes_up: str) -> Text:
    if makes_up == "too_much":
        return phrase("Pay fewer chips for those cards.")
    return easier_goals(simulator.setup.cards, simulator.outcome, simulator.tasks.names)


def _hard_cards(simulator: "ZockenSimulator") -> Iterator[Finding]:
    odds = [each.odds.p for each in simulator.setup.cards]
    if min(odds) == max(odds):
        same = phrase("All cards are equally hard, so no reward has anything to make up.")
        yield Finding("hard_cards", "note", same)
        return
    if not (verdict := judge_hard_cards(odds, simulator.outcome)):
        yield Finding("too_few_games", "note", phrase(_CANNOT_TELL), remedy=PLAY_MORE)
        return
    level, sentence = _MAKES_UP[verdict.makes_up]
    message: Text = phrase(sentence)
    figures: Text = phrase(
        "Being dealt {hardest} (odds up to {most}) moves the chance of winning by {hurt} "
        "percentage points.",
        hardest=later(_hardest, verdict.hard),
        most=later(percent, verdict.odds, 0),
        hurt=later(w.points, verdict.hard_effect),
    )
    remedy: Text = PLAY_MORE if verdict.makes_up == "unclear" else ""
    if level == "warning":
        remedy = _hard_remedy(simulator, verdict.makes_up)
    elif level == "fine" and verdict.lopsided:
        but = phrase("But one seat wins so often that any card matters less; try simple bots too.")
        level, message = "note", joined(message, but)
    found = Finding("hard_cards", level, message, detail=figures, remedy=remedy, weight=0.5)
    yield from _checked(simulator, simulator.opinions, "hard_cards", found)


def _hardest(count: int) -> str:
    return say_for(count, "the hardest card", "one of the {count} hardest cards", count=count)


def _extremes(simulator: "ZockenSimulator") -> Iterator[Finding]:
    for key, sentence in _EXTREMES.items():
        found, card = None, simulator.opinions[0].judgements.get(key)
        if card and card.sure:
            name, effect = simulator.tasks.names[card.answer], card.figures[card.answer]
            message = phrase(sentence, name=name, effect=later(w.points, effect))
            found = Finding(key, "note", message)
        yield from _checked(simulator, simulator.opinions, key, found)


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
            "Change their odds with `balance tune --vary dice,rolls`, or give them other goals."
        )
    if given:
        yield phrase(
            "Where the odds are given, only you can change the task and its figure: {cards}.",
            cards=later(listed, given),
        )


def _chip(simulator: "ZockenSimulator") -> Finding:
    win, detail = simulator.found.chip.win, ""
    spent = any(each.value for each in simulator.outcome.purchases)
    if not (spent or simulator.setup.rules.won_by_chips):
        detail = N_("In these games, chips only break ties.")
    elif spent and win.high < 0:
        detail = N_("Below 0 means that these bots spend it badly, not that chips do harm.")
    elif win.low <= 0:
        detail = N_("These games cannot tell that from nothing.")
    worth = later(w.points, win)
    message = phrase("One more chip is worth {win} points of winning chance.", win=worth)
    return Finding("chip", "note", message, detail=detail and phrase(detail))


def _actions(simulator: "ZockenSimulator") -> Iterator[Finding]:
    actions, best, never = simulator.found.actions, None, None
    losses = {a.action: loss.value for a in actions if (loss := a.loss_per_chip) and loss.low > 0}
    if losses and len(actions) > 1:
        name = later(_action_name, max(losses, key=losses.__getitem__))
        message = phrase("The {name} measured best for its price.", name=name)
        best = Finding("best_action", "note", message)
    unused = [later(_action_name, each.action) for each in actions if not each.bought.value]
    if 0 < len(unused) < len(actions):
        names = later(listed, [phrase("the {action}", action=each) for each in unused], "or")
        message = phrase("These bots never bought {unused}.", unused=names)
        never = Finding("unused_actions", "note", message)
    yield from _checked(simulator, simulator.full_opinions, "best_action", best)
    yield from _checked(simulator, simulator.full_opinions, "unused_actions", never)


def _luck_and_skill(simulator: "ZockenSimulator") -> Finding:
    luck = simulator.outcome.luck
    message = phrase(
        N_(
            "The best bot wins {skill} of games against random ones, and here the best starting "
            "hand wins {favourite}; chance alone gives {even}."
        )
        if luck
        else N_(
            "The best bot wins {skill} of games against random ones; chance alone gives {even}."
        ),
        skill=later(w.share_range, [simulator.skill.wins]),
        favourite=later(w.share_range, [luck.favourite]) if luck else "",
        even=later(percent, 1 / simulator.setup.players, 0),
    )
    return Finding("luck", "note", message)


def _pick_shares(simulator: "ZockenSimulator") -> dict[str, float]:
    """By id, the share of its offers at which a card was picked, if it had enough of them."""
    outcome = simulator.outcome
    counts = zip(simulator.setup.cards, outcome.offered, outcome.picked, strict=False)
    return {
        each.card.id: picked / offered
        for each, offered, picked in counts
        if offered >= FEWEST_OFFERS
    }


def _picks_borne_out(simulator: "ZockenSimulator") -> Iterator[Finding]:
    """The warnings by mean gain, but for those that play refutes: a long shot may pay to win."""
    setup, shares = simulator.setup, _pick_shares(simulator)
    even = 1 / max(1, setup.rules.market or setup.hand_size)
    for found in pick_findings(simulator.tasks):
        share = shares.get(found.card or "", even)
        if share <= even if found.kind == "rarely_picked" else share >= even:
            yield found


def _picked_in_play(simulator: "ZockenSimulator") -> Iterator[Finding]:
    names = simulator.tasks.names
    shares = sorted((share, names[id]) for id, share in _pick_shares(simulator).items())
    if shares and shares[0][0] < shares[-1][0]:
        message = phrase(
            "The bots pick {most} about {often} of the times that they can, and {least} about "
            "{seldom}.",
            most=shares[-1][1],
            often=f"{shares[-1][0]:.0%}",
            least=shares[0][1],
            seldom=f"{shares[0][0]:.0%}",
        )
        yield Finding("picked_in_play", "note", message)


def _pure_luck(tasks: TaskAnalysis) -> Iterator[Finding]:
    cards = tasks.in_play.items()
    choices = tuple((tasks.best_odds(id).has_choice, each.card.copies) for id, each in cards)
    if luck_share(choices):
        yield Finding("pure_luck", "note", later(luck_share, choices))


def _length(simulator: "ZockenSimulator") -> Finding:
    rounds = length_finding(simulator.outcome, simulator.wording)
    if simulator.outcome.cut_short:
        return rounds
    minutes = simulator.outcome.spread.minutes
    time = phrase(
        "At the assumed pace that is about {half} minutes{usually}.",
        half=later(whole, round(minutes.at(0.5).value)),
        usually=later(w.usually, minutes),
    )
    return replace(rounds, message=joined(rounds.message, time))


def _box(simulator: "ZockenSimulator") -> Finding:
    rules = simulator.setup.rules
    sizes = sorted(simulator.found.tables, key=lambda size: size.players != simulator.setup.players)
    size = max(sizes, key=lambda size: size.spread.chips.at(0.99).value)
    most = size.spread.chips.at(0.99)
    if rules.has_bank and rules.bank_limit and most.value >= rules.bank:
        message = phrase(
            "At a table of {players}, all {bank} chips are in play in 1% of games or more.",
            players=size.players,
            bank=rules.bank,
        )
        need = phrase("The setting zocken.bank_limit=false shows how many the box needs.")
        return Finding("box", "note", message, remedy=need)
    message = phrase(
        "The box needs {chips} chips for 99% of games at a table of {players}, which needs most.",
        chips=later(w.quantile, most),
        players=size.players,
    )
    leave = "spent_chips_return" in rules.open_points and not rules.spent_chips_return
    spent = phrase("Spent chips leave the game, so the box needs those too.")
    return Finding("box", "note", message, detail=spent if leave else "")
