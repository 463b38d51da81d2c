"""What a task deck adds to a report."""

from collections.abc import Sequence

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.assumptions import task_assumptions
from balance.games.zocken.chances.measure import measure_odds
from balance.games.zocken.chances.plots import exact_against_sampled, score_bars
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.play.section import game_section
from balance.games.zocken.players.measure import measure_players
from balance.games.zocken.profiles import goals_table, task_profiles
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.rewards.measure import measure_rewards
from balance.games.zocken.rewards.plots import chips_against_odds, odds_by_table_size
from balance.games.zocken.warnings import alarms, input_warnings
from balance.results.page import Block, Chapter, PlayersPart, Plot, Prose, Section
from balance.results.plots import drawing_meanwhile
from balance.run import Run
from balance.sheets.chapter import deck_chapter
from balance.text.language import say
from balance.text.numbers import counted


def chapter(deck: TaskDeck, run: Run, waiting: Sequence[Plot] | None = None) -> Chapter:
    """The deck's odds, rewards, whole games and cards, and its tables for players.

    The plots that are `waiting`, and then its own, are drawn while the games are played.
    """
    tasks = TaskAnalysis(deck, run)
    odds, rewards = measure_odds(tasks, explain=True), measure_rewards(tasks)
    glance = chips_against_odds(rewards)
    chances: tuple[Block, ...] = (
        odds.table().without("text", "read_back", "winning", "losing"),  # goals.csv has them
        *exact_against_sampled(odds),
        *score_bars(odds),
        odds.scores_table(),
        odds.skill_table(),
        odds.seats_table(),
        *odds_by_table_size(rewards),
        rewards.sizes_table(),
    )
    own = [block for block in (glance, *chances) if isinstance(block, Plot)]
    with drawing_meanwhile([] if waiting is None else [*waiting, *own]):
        games, players = game_section(tasks), measure_players(tasks)
    picks = () if games.results else pick_findings(tasks)  # the games weigh them against play
    key = say(
        "“Fits” is the reward, in chips, that suits the card's odds. In an example, each number "
        "is a die."
    )
    by_card = Prose(key), goals_table(deck.cards, odds)
    return deck_chapter(
        deck,
        warnings=(
            *alarms(tasks.sampled, tasks.names.__getitem__),
            *input_warnings(tasks, beside_rewards=True),
        ),
        findings=(*reward_findings(tasks), *picks, *games.findings),
        sections=(
            Section(say("At a glance"), (glance,), deck.name),
            Section(say("Odds"), chances, deck.name),
            Section(say("Rewards"), (rewards.table(), rewards.bands_table()), deck.name),
            Section(say("Whole games"), games.blocks, deck.name),
        ),
        appendices=(
            Section(say("Card by card"), by_card, deck.name, tuple(task_profiles(odds, rewards))),
        ),
        assumptions=(*task_assumptions(tasks), *games.assumptions),
        results={"odds": odds, "rewards": rewards, **games.results},
        players=PlayersPart(
            counted(len(tasks.boxed), "card", "cards"), players.tables(), players.assumptions
        ),
    )
