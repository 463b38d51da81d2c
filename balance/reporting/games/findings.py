"""What whole games say about a deck, in a designer's words."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.language import language, later, say, say_for
from balance.reporting import estimates as e
from balance.reporting import numbers
from balance.reporting.game_verdicts import SLIGHT, seat_level, stopped, surely
from balance.reporting.games.study import ACTION_NAMES, GameStudy
from balance.reporting.numbers import counted, listed
from balance.reporting.page import Finding, Level
from balance.reporting.seating import name_bots
from balance.sampling import Estimate
from balance.zocken.study.results import Outcome

LOPSIDED = 1.5  # times an equal share of the wins


def game_findings(study: GameStudy) -> list[Finding]:
    outcome = study.found.outcome
    found = list(unfinished(outcome, study.setup.rules.round_limit))
    if outcome.unfinished.value < 1:
        for part in (_hard_cards, _extremes, _neutral, _chip, _seats, _actions, _luck, _length):
            found += part(study)
    return [replace(each, deck=study.tasks.deck.name) for each in found]


def unfinished(outcome: Outcome, limit: int, rules: str = "") -> Iterator[Finding]:
    fix = say("Look for cards that are hardly ever won, or raise zocken.round_limit.")
    return stopped(outcome.unfinished, outcome.games, limit, rules, fix)


def _hard_cards(study: GameStudy) -> Iterator[Finding]:
    odds = [each.odds.p for each in study.setup.cards]
    if min(odds) == max(odds):
        yield Finding(
            "note", say("All cards are equally hard, so no reward has anything to make up.")
        )
        return
    ranked, third = sorted(odds), max(1, len(odds) // 3)
    hard = [at for at, p in enumerate(odds) if p <= ranked[third - 1] and p < ranked[-1]]
    easy = [at for at, p in enumerate(odds) if p >= ranked[-third] and at not in hard]
    hurt, helped = _mean_effect(study, hard), _mean_effect(study, easy)
    unclear = say("Too few games to tell whether a hard card's reward makes up for being dealt it.")
    if hurt is None or helped is None:
        yield Finding("note", unclear, say("Play more games."))
        return
    level: Level = "warning"
    if all(abs(end) < SLIGHT for end in (hurt.low, hurt.high, helped.value)):
        level, message = "fine", say("A hard card's reward about makes up for being dealt it.")
        if hurt.high < 0:
            message = say("A hard card's reward nearly makes up for being dealt it.")
    elif not surely(hurt):
        level, message = "note", unclear
    elif hurt.value < 0:
        message = say("A hard card's reward does not make up for being dealt it.")
    else:
        message = say("A hard card's reward more than makes up for being dealt it.")
    bots, most = name_bots(study.bots), numbers.percent(max(odds[at] for at in hard))
    hardest = say_for(
        len(hard), "the hardest card", "one of the {count} hardest cards", count=len(hard)
    )
    easiest = say_for(
        len(easy), "the easiest card", "one of the {count} easiest cards", count=len(easy)
    )
    detail = say(
        "With {bots}, being dealt {hardest} (odds up to {most}) moves a player's chance of "
        "winning by {hurt} points, and {easiest} by {helped}.",
        bots=bots,
        hardest=hardest,
        most=most,
        hurt=e.points(hurt),
        easiest=easiest,
        helped=e.points(helped),
    )
    seats = study.found.outcome.seats
    if level == "fine" and max(seat.low for seat in seats) > LOPSIDED / len(seats):
        level = "note"
        detail += " " + say(
            "But one seat wins so often that any card matters less; try simple bots too."
        )
    yield Finding(level, message, detail, weight=0.5)


def _mean_effect(study: GameStudy, rows: Sequence[int]) -> Estimate | None:
    """Errors are added as if independent. Cards compete for one win, so that errs wide."""
    effects = [effect for at in rows if (effect := study.found.outcome.cards[at].effect)]
    if len(effects) < len(rows):
        return None
    value = sum(each.value for each in effects) / len(rows)
    margin = math.hypot(*((each.high - each.low) / 2 for each in effects)) / len(rows)
    return Estimate(value, value - margin, value + margin)


def _extremes(study: GameStudy) -> Iterator[Finding]:
    cards = [(card.effect, card.id) for card in study.found.outcome.cards if card.effect]
    cards.sort(key=lambda card: card[0].value)
    sentences = (
        later("The worst card to be dealt is {name}, at {effect} points."),
        later("The best card to be dealt is {name}, at {effect} points."),
    )
    said = [
        say(sentence, name=study.tasks.names[id], effect=e.points(effect))
        for sentence, (effect, id) in zip(sentences, cards[:1] + cards[-1:], strict=False)
        if surely(effect)
    ]
    if said:
        yield Finding("note", " ".join(said))


def _neutral(study: GameStudy) -> Iterator[Finding]:
    neutral = study.found.neutral
    count: Counter[str] = Counter(card.verdict for card in neutral.cards)
    beyond, rewards = (
        count["too_weak"] + count["too_strong"],
        say("{low} to {high}", low=neutral.least, high=neutral.most),
    )
    spread = study.found.outcome.effect_spread
    # Among many cards a few verdicts come by luck, so the deck must first be shown to be uneven.
    if not (spread and spread.low and (beyond or count["in_range"])):
        return
    rest = (
        (" " + say("For {unclear} the games cannot tell.", unclear=count["unclear"]))
        if count["unclear"]
        else ""
    )
    could = say(
        "A reward from {rewards} would make {cards} neutral.",
        rewards=rewards,
        cards=counted(count["in_range"], "card"),
    )
    if not beyond:
        yield Finding("note", could + rest)
        return
    ways = (
        ("too_weak", later("{count} would still hurt")),
        ("too_strong", later("{count} would still help")),
    )
    still = [say(words, count=count[verdict]) for verdict, words in ways if count[verdict]]
    yield Finding(
        "note",
        say(
            "No reward from {rewards} would make {beyond} of the {count} cards neutral: {still}.",
            rewards=rewards,
            beyond=beyond,
            count=len(neutral.cards),
            still=listed(still),
        ),
        " ".join(_evening_out(study)) + rest,
    )


def _evening_out(study: GameStudy) -> Iterator[str]:
    cards = zip(study.setup.cards, study.found.neutral.cards, strict=True)
    beyond = [each.card for each, reward in cards if reward.verdict in ("too_weak", "too_strong")]
    given = [study.tasks.names[card.id] for card in beyond if card.task is None]
    if len(given) < len(beyond):
        yield say(
            "To even those out, change their odds: tune proposes how, if told to vary dice "
            "and rolls. Give it the same bots, since effects depend on them."
        )
    if given:
        yield say(
            "Where the odds are given, only you can change the task and its figure: {cards}.",
            cards=listed(given),
        )


def _chip(study: GameStudy) -> Iterator[Finding]:
    chip = study.found.chip
    idle = not any(action.bought.value for action in study.found.actions)
    detail = say("These bots bought nothing, so chips only break ties.") if idle else ""
    if chip.win.low <= 0 <= chip.win.high:
        detail += " " + say("These games cannot tell that from nothing.")
    elif chip.win.high < 0:
        detail += " " + say("Below 0 means that these bots spend it badly, not that chips do harm.")
    if chip.turns:
        message = say(
            "One more chip is worth {win} points of winning chance, or {turns} turns.",
            win=e.points(chip.win),
            turns=e.between(chip.turns, places=2),
        )
    else:
        message = say(
            "One more chip is worth {win} points of winning chance.", win=e.points(chip.win)
        )
    yield Finding("note", message, detail.strip())


def _seats(study: GameStudy) -> Iterator[Finding]:
    outcome, bots = study.found.outcome, study.bots
    wins = outcome.seats
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    level = seat_level(wins, outcome.unfinished)
    most, least, best_bot, worst_bot = (
        e.share(wins[best]),
        e.share(wins[worst]),
        bots[best],
        bots[worst],
    )
    spread = say(
        "Seat {best} ({best_bot}) wins {most} of games, and seat {worst} ({worst_bot}) {least}.",
        best=best,
        best_bot=best_bot,
        most=most,
        worst=worst,
        worst_bot=worst_bot,
        least=least,
    )
    if len(set(bots)) > 1:
        yield Finding("note", spread, say("The bots differ, so this mixes skill with the seat."))
    elif level == "warning":
        rules = study.setup.rules
        forced = any(a.action == "force_draw" and a.bought.value for a in study.found.actions)
        if best > worst and forced and rules.last_round_draw:
            spread += " " + say(
                "Forced draws in the last round favour later seats; compare with the setting "
                "zocken.last_round_draw=false."
            )
        yield Finding("warning", say("The seats do not win equally often."), spread)
    elif level == "fine":
        yield Finding("fine", say("The seats win about equally often."), spread)
    else:
        yield Finding("note", spread)


def _actions(study: GameStudy) -> Iterator[Finding]:
    actions = study.found.actions
    priced = [(a.loss_per_chip, a.action) for a in actions if a.loss_per_chip]
    said = []
    if priced := [each for each in priced if each[0].low > 0]:
        loss, action = max(priced, key=lambda each: each[0].value)
        name = _in_a_sentence(action)
        said.append(
            say(
                "The {name} measured best for its price: a player who may not buy it loses "
                "{loss} points for each chip it costs.",
                name=name,
                loss=e.size(loss),
            )
        )
    unused = [
        say("the {action}", action=_in_a_sentence(a.action)) for a in actions if not a.bought.value
    ]
    if 0 < len(unused) < len(actions):
        said.append(say("These bots never bought {unused}.", unused=listed(unused, "or")))
    if said:
        yield Finding("note", " ".join(said))


def _in_a_sentence(action: str) -> str:
    name = say(ACTION_NAMES[action])
    return name if language() == "de" else name.lower()


def _luck(study: GameStudy) -> Iterator[Finding]:
    if luck := study.found.outcome.luck:
        yield Finding(
            "note",
            say(
                "The player dealt the easiest hand wins {favourite} of finished games.",
                favourite=e.share(luck.favourite),
            ),
            say(
                "If the deal did not matter, that would be {even}.", even=numbers.percent(luck.even)
            ),
        )


def _length(study: GameStudy) -> Iterator[Finding]:
    outcome = study.found.outcome
    yield Finding(
        "note",
        say("A game lasts {rounds} rounds.", rounds=e.mean(outcome.rounds)),
        say("The bank runs dry in {bank_dry} of games.", bank_dry=e.share(outcome.bank_dry)),
    )
