"""`try`, `advise` and `goals`: the commands about one dice card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.commands.project import DeckSource, Project
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.odds.induction import Play
from balance.settings import Settings
from balance.text.language import say
from balance.text.phrase import phrase

if TYPE_CHECKING:
    import pandas as pd

    from balance.games.zocken.advice.result import AdviceResult
    from balance.games.zocken.idea.crib import Crib
    from balance.games.zocken.idea.result import TryResult
    from balance.games.zocken.variants import Choices


def try_goal(
    project: Project,
    goal: str,
    dice: "Choices",
    rolls: "Choices" = 1,
    keep: "Choices | None" = None,
    who: "Choices" = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: "DeckSource | None" = None,
    play: Play = "best",
    trials: int | None = None,
    seed: int | None = None,
) -> "TryResult":
    """The odds of an idea, for each variant of its `dice`, `rolls`, `keep` and `who` rolls."""
    from balance.games.zocken.analysis import TaskAnalysis
    from balance.games.zocken.idea.measure import measure_idea
    from balance.games.zocken.idea.target import parse_target
    from balance.games.zocken.variants import variants
    from balance.goals.parse import parse_goal

    run = project.plan(players, trials, seed, play)
    parsed, tried = parse_goal(goal), variants(dice, rolls, "no" if keep is None else keep, who)
    tasks = None if deck is None else TaskAnalysis(project.task_deck(deck), run)
    aim = None if target is None else parse_target(target, parsed.form == "score")
    return measure_idea(parsed, tried, run, aim, tasks, keep_named=keep is not None)


def try_table(
    goal: str,
    dice: "Choices",
    rolls: "Choices" = 1,
    keep: "Choices" = "no",
    who: "Choices" = 1,
    *,
    players: int = PLAYERS,
    target: str | float | None = None,
    deck: "DeckSource | None" = None,
    play: Play = "best",
    trials: int = 0,
    seed: int | None = None,
    settings: Settings | None = None,
) -> "pd.DataFrame":
    """A row for each variant of an idea. `who` rolls (1, 2 or "all") at a table of `players`.

    `dice`, `rolls`, `keep` and `who` each take one value, several, or text such as "3..6".
    """
    found = try_goal(
        Project.of(settings),
        goal,
        dice,
        rolls,
        keep,
        who,
        players=players,
        target=target,
        deck=deck,
        play=play,
        trials=trials,
        seed=seed,
    )
    return found.table().frame()


def advise(
    project: Project,
    card: str | None,
    deck: "DeckSource | None" = None,
    *,
    goal: str | None = None,
    dice: str | None = None,
    rolls: str | None = None,
    keep: str | None = None,
    who: str | None = None,
    throws: Sequence[str] = (),
    calls: Sequence[str] = (),
    locked: str | None = None,
    beat: int | None = None,
    seat: int | None = None,
    players: int = PLAYERS,
) -> "AdviceResult":
    """What to do after `throws`, on a `card` of the deck or on the one that `goal` describes."""
    from balance.games.zocken.advice.measure import measure_choices, typed_task
    from balance.games.zocken.wording import NO_KEEP

    cards = None
    if card is None and goal is not None and deck is None:
        task, seats = typed_task(goal, dice, rolls, keep, who, players)
    elif card is not None and all(each is None for each in (goal, dice, rolls, keep, who)):
        from balance.games.zocken.deck.deck import pick_task

        cards = project.task_deck(deck)
        task, seats = pick_task(cards, card, players)
    else:
        raise BalanceError(
            say(
                "name a card of a deck with --card, or else describe one with --goal, --dice, "
                "--rolls and --keep, and no deck"
            )
        )
    take_back = project.settings.zocken.take_back
    found = measure_choices(task, seats, players, throws, calls, locked, beat, seat, take_back)
    if cards is not None:
        return found.with_deck(cards)
    return found if keep or task.rolls == 1 else replace(found, notices=(phrase(NO_KEEP),))


def goals() -> "Crib":
    """The goal language in examples."""
    from balance.games.zocken.idea.crib import Crib

    return Crib()
