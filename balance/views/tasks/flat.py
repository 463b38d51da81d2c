"""The warning, shared by `rewards`, `report` and `tune`, that harder cards pay no more."""

from collections.abc import Iterable, Iterator, Mapping

from balance.games.zocken.card import SolvedCard
from balance.games.zocken.verdicts import Flat
from balance.text.language import say
from balance.text.numbers import counted, whole
from balance.views.page import Finding
from balance.views.tasks.cards import chance_text


def flat_findings(
    flats: Iterable[Flat], solved: Mapping[str, SolvedCard], names: Mapping[str, str]
) -> Iterator[Finding]:
    for flat in flats:
        message = say(
            "The rewards do not rise with difficulty: {hard} at {low} pays no more than {easy} "
            "at {high}.",
            hard=names[flat.harder],
            low=chance_text(solved[flat.harder].odds),
            easy=names[flat.easier],
            high=chance_text(solved[flat.easier].odds),
        )
        detail = say(
            "So it is in {count} of {pairs} compared. Spread the rewards from easy to hard, "
            "or empty the chips column and let `balance tune` fill it.",
            count=whole(flat.level),
            pairs=counted(flat.pairs, "pair", "pairs"),
        )
        yield Finding("warning", message, detail, weight=3)
