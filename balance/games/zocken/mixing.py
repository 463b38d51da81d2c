"""Warns of two task decks that are each in order, but not when they are shuffled together."""

from collections.abc import Iterator

from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.rewards.judge import entries_of
from balance.games.zocken.tune.repair import conflicts
from balance.results.finding import Finding
from balance.run import Run
from balance.sheets.deck import shuffled
from balance.text.phrase import phrase


def mixing_findings(one: TaskDeck, other: TaskDeck, run: Run) -> Iterator[Finding]:
    """A warning if a card of one deck pays less than an easier card of the other."""
    ours, theirs = ({(card.name, card.task) for card in deck.cards} for deck in (one, other))
    if 2 * len(ours & theirs) > min(len(ours), len(theirs)):  # two versions of one deck
        return
    try:
        both = shuffled([one, other])
    except BalanceError:  # they share ids, so they are not meant to be mixed
        return
    tasks, settings = TaskAnalysis(both, run), run.settings.rewards
    first = {card.id for card in both.cards[: len(one.cards)]}
    pairs = conflicts(entries_of(list(tasks.in_play.values()), settings), settings)
    if across := [pair for pair in pairs if (pair[0] in first) != (pair[1] in first)]:
        harder, easier = (f"{tasks.names[id]} ({both.home(id).name})" for id in across[0])
        yield Finding(
            "mixed_decks",
            "warning",
            phrase(
                "{one} and {other} are out of order if they are shuffled together: {harder} pays "
                "less than the easier {easier}.",
                one=one.name,
                other=other.name,
                harder=harder,
                easier=easier,
            ),
            remedy=phrase("To judge them as one deck, name the second with --with."),
            deck=other.name,
            weight=2,
        )
