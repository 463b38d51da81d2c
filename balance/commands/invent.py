"""The command that searches for new cards."""

from fractions import Fraction

from balance.analysis.odds_range import parse_odds_range
from balance.commands.project import DeckSource, Project
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.invention import MOST_CARDS, Search
from balance.games.zocken.variants import Choices, Span, Wishes
from balance.text.language import say
from balance.views.answer import Answer
from balance.views.tasks.invented import invent_answer

_ABOUT = Fraction(2, 100)


def run_invent(
    project: Project,
    odds: str | None = None,
    deck: "DeckSource | None" = None,
    *,
    count: int = 10,
    dice: Choices = None,
    rolls: Choices = None,
    keep: Choices = None,
    who: Choices = None,
    players: int = PLAYERS,
    seed: int | None = None,
) -> Answer:
    """Cards with these odds; without any, cards for the gaps of the deck."""
    if not 1 <= count <= MOST_CARDS:
        raise BalanceError(say("--count must be from 1 to {most}", most=MOST_CARDS))
    if not odds and deck is None:
        raise BalanceError(
            say("give the odds, as in --odds 20..30%, or a deck whose gaps to fill, with --deck")
        )
    if project.settings.decks.expansions and deck is None:
        raise BalanceError(say("--with adds to a deck; name that deck with --deck"))
    span, wishes = _span(odds) if odds else None, Wishes.read(dice, rolls, keep, who)
    run = project.plan(players, seed=seed)
    tasks = None if deck is None else TaskAnalysis(project.task_deck(deck), run)
    cards = tuple(tasks.solved.values()) if tasks else ()
    search = Search(wishes, cards, run.players, run.seed, run.settings.rewards)
    run.step(say("Inventing cards"))
    if span:
        search.with_odds(span, count)
    else:
        search.in_gaps(count)
    answer = invent_answer(search, span, count, tasks)
    return answer.on(tasks.deck) if tasks else answer


def _span(typed: str) -> Span:
    """One figure stands for those within 2 points, or within a fifth of it if that is less."""
    try:
        low, high = parse_odds_range(typed)
    except BalanceError as error:
        raise BalanceError(f"--odds: {error}") from None
    about = min(_ABOUT, low / 5, (1 - low) / 5) if low == high else 0
    return low - about, high + about
