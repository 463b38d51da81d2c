"""What a task deck's figures rest on; only the points that matter to its cards."""

from collections.abc import Iterator, Sequence

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.wording import CASUAL, method_notes, table_size_notes
from balance.odds.task import Task
from balance.text.language import digits, say


def task_assumptions(tasks: TaskAnalysis) -> tuple[str, ...]:
    """For the designer: how the cards are taken to be played, and how rewards are judged."""
    return (
        *_play(tasks),
        *_rewards(tasks),
        *method_notes(each.odds.method for each in tasks.solved.values()),
    )


def players_assumptions(tasks: TaskAnalysis) -> tuple[str, ...]:
    """For the metadata of the players' files: only how the cards are taken to be played."""
    return (*map(str, tasks.deck.caveats()), *_play(tasks))


def _play(tasks: TaskAnalysis) -> Iterator[str]:
    cards = tasks.deck.cards
    yield say(
        "The dice are fair, and each player makes the best choice for the card at hand. "
        "Players who choose badly win less often."
    )
    yield say(
        "{casual} Real players may do better or worse. Rewards are judged on best play.",
        casual=say(CASUAL),
    )
    yield say(
        "The odds are those of a card's goal. Only you can check that its text says the same."
    )
    met = (card.task for card in cards if card.task and card.players != 1)
    shared = {"versus" if task.goal.versus else task.form for task in met}
    if "contest" in shared:
        yield say(
            "In a contest the players are taken to roll one after another, each knowing the "
            "score to beat. A tie goes to the earlier seat, as the rulebook says."
        )
    if "relay" in shared:
        yield say("In a relay the dice are taken to go round the table, one throw each.")
    if "potato" in shared:
        yield say("In a hot potato the active player is taken to throw first.")
    if "second" in shared:
        yield say("Where the second place wins, the earlier of two equal seats ranks higher.")
    if "versus" in shared:
        yield say("Against a rival's throw, the opponent wins whenever the active player does not.")
    if shared & {"plain", "every", "finally", "fill"}:
        yield say(
            "In a race everyone is taken to roll in step and to play as if alone; speed of "
            "hand does not count. A tie goes to the earlier seat, as the rulebook says."
        )
    rules, goals = tasks.run.settings.zocken, [card.task for card in cards if card.task]
    yield from _forms(goals)
    if len(goals) < len(cards):
        yield say("With given odds, other seats share the rest equally.")
    if "extra_roll" in rules.open_actions:
        yield from _extra_roll(goals, rules.take_back)
        if len(goals) < len(cards):
            yield say("The extra roll adds nothing to given odds.")
    yield from table_size_notes(cards)


def _forms(tasks: Sequence[Task]) -> Iterator[str]:
    if any(task.goal.powers for task in tasks):
        yield say(
            "Wild faces and other powers are taken to be there afresh on every throw. They change "
            "how the dice are read, not how they lie."
        )
    if any(task.has_opponent for task in tasks):
        yield say("An opponent who chooses is taken to choose what is worst for you.")
    if any(task.form == "score" for task in tasks):
        yield say(
            "A score card is taken to be played for its mean, not for the best chance to score."
        )
    if any(task.form == "knockout" for task in tasks):
        yield say("In a knock-out, a tie puts out the later seat.")


def _extra_roll(tasks: Sequence[Task], take_back: bool) -> Iterator[str]:
    if tasks and take_back:
        yield say(
            "The rulebook leaves the extra roll open. We assume one at most, bought only when "
            "it helps: it adds a roll at the end, or takes back a throw that would have "
            "ended the attempt. A relay has none. Rewards are judged without it."
        )
    elif tasks:
        yield say(
            "We assume one extra roll at most, bought only when it helps: it adds a roll at the "
            "end, and takes no throw back (zocken.take_back). Rewards are judged without it."
        )
    if any(task.rules for task in tasks):
        yield say("The extra roll obeys the card's keeping rules.")
    if any(task.has_opponent for task in tasks):
        yield say("A card on which an opponent chooses has no extra roll.")
    if any(task.form == "score" for task in tasks):
        yield (
            say("A score card's extra roll only takes back a throw that ends with no score.")
            if take_back
            else say("A score card has no extra roll.")
        )
    if any(task.form == "knockout" for task in tasks):
        yield say("A knock-out has no extra roll.")
    if any(task.form in ("unique", "second", "potato") for task in tasks):
        yield say("Placings and hot potatoes have no extra roll.")


def _rewards(tasks: TaskAnalysis) -> Iterator[str]:
    rules, (least, most) = tasks.rewards.settings, tasks.rewards.allowed
    yield say(
        "The rulebook asks only that harder tasks pay more. Here a card counts as harder "
        "when its odds are more than {points} percentage points lower "
        "(rewards.harder_points), or the other is more than {ratio} times as likely "
        "(rewards.harder_ratio).",
        points=digits(f"{rules.harder_points:g}"),
        ratio=digits(f"{rules.harder_ratio:g}"),
    )
    mixed = len({card.players for card in tasks.deck.cards}) > 1
    if mixed and rules.across_groups:
        yield say("Solo, duel and all-player cards are ranked together (rewards.across_groups).")
    elif mixed:
        yield say(
            "Solo, duel and all-player cards are ranked each among themselves "
            "(rewards.across_groups)."
        )
    if any(card.pays_score for card in tasks.deck.cards):
        yield say("A card that pays its score is ranked by its mean reward when won.")
    yield say(
        "Suggested rewards run from {least} to {most} chips (rewards.min_chips, max_chips).",
        least=least,
        most=most,
    )
    yield say(
        "A warning is given when one reward spans more than {points} points "
        "(rewards.band_points), or a card's chips a try are more than {ratio} times above "
        "or below a typical card's (rewards.outlier_ratio).",
        points=digits(f"{rules.band_points:g}"),
        ratio=digits(f"{rules.outlier_ratio:g}"),
    )
