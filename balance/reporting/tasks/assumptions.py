"""What a task deck's figures rest on; only the points that matter to its cards."""

from collections.abc import Iterator

from balance.reporting.tasks.study import CASUAL, TaskStudy, method_notes


def task_assumptions(study: TaskStudy) -> tuple[str, ...]:
    return (
        *_play(study),
        *_rewards(study),
        *method_notes(each.odds for each in study.solved.values()),
    )


def _play(study: TaskStudy) -> Iterator[str]:
    cards = study.deck.cards
    yield (
        "The dice are fair, and each player makes the best choice for the card at hand. Players "
        "who choose badly win less often."
    )
    yield f"{CASUAL} Real players may do better or worse. Rewards are judged on best play."
    yield "The odds are those of a card's goal. Only you can check that its text says the same."
    shared = {card.task.form for card in cards if card.task and card.players != 1}
    if "contest" in shared:
        yield (
            "In a contest the players are taken to roll one after another, each knowing the score "
            "to beat. A tie goes to the earlier seat, as the rulebook says."
        )
    if "relay" in shared:
        yield "In a relay the dice are taken to go round the table, one throw each."
    if shared - {"contest", "relay"}:
        yield (
            "In a race everyone is taken to roll in step and to play as if alone; speed of hand "
            "does not count. A tie goes to the earlier seat, as the rulebook says."
        )
    if any(card.task for card in cards):
        yield (
            "The rulebook leaves the extra roll open. We assume one at most, bought only when it "
            "helps: it adds a roll at the end, or takes back a throw that would have ended the "
            "attempt. A relay has none. Rewards are judged without it."
        )
    if any(card.task is None for card in cards):
        yield "With given odds, other seats share the rest equally and the extra roll adds nothing."


def _rewards(study: TaskStudy) -> Iterator[str]:
    rules, (least, most) = study.rewards.settings, study.rewards.allowed
    yield (
        "The rulebook asks only that harder tasks pay more. Here a card counts as harder when its "
        f"odds are more than {rules.harder_points:g} percentage points lower "
        f"(rewards.harder_points), or the other is more than {rules.harder_ratio:g} times as "
        "likely (rewards.harder_ratio)."
    )
    ranked = "together" if rules.across_groups else "each among themselves"
    yield f"Solo, duel and all-player cards are ranked {ranked} (rewards.across_groups)."
    yield f"Suggested rewards run from {least} to {most} chips (rewards.min_chips, max_chips)."
    yield (
        f"A warning is given when one reward spans more than {rules.band_points:g} points "
        f"(rewards.band_points), or a card's chips a try are more than {rules.outlier_ratio:g} "
        "times above or below a typical card's (rewards.outlier_ratio)."
    )
