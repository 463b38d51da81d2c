"""Each fault of a card's reward has its own kind, and reaches the card's annotation."""

import pytest

from balance import load_deck
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.annotations import task_annotations
from balance.games.zocken.rewards.findings import reward_findings
from balance.run import plan

DECK = """\
id,players,chips,dice,rolls,goal,odds
six,1,1,1,1,has(6),
high,1,3,1,1,sum >= 4,
even,1,3,1,1,sum % 2 == 0,
seven,1,5,1,1,has(7),
steps,1,5,1,1,has(1) then has(2),
sure,1,1,1,1,sum >= 1,
new,1,,1,1,sum >= 3,
race,all,2,,,,25%
"""


@pytest.fixture
def tasks(tmp_path):
    (tmp_path / "deck.csv").write_text(DECK)
    return TaskAnalysis(load_deck(tmp_path / "deck.csv"), plan(3))


def test_findings_are_told_apart_by_their_kind(tasks):
    found = {(each.kind, each.card): each for each in reward_findings(tasks)}
    assert {("certain", "sure"), ("unpriced", None)} <= found.keys()
    assert str(found["underpaid", "six"].remedy).startswith("Pay ")
    assert "no die of 1d6 can show 7" in str(found["impossible", "seven"].message)
    assert "each stage needs a roll of its own" in str(found["impossible", "steps"].message)
    # Two rolls, at 1 in 36, would make it an outlier. Three win in 16 of 216 ways.
    assert str(found["impossible", "steps"].remedy) == (
        "Set rolls to 3. It then succeeds 7.4% of the time."
    )


def test_a_card_without_odds_at_this_table_is_annotated_as_unranked(tasks):
    cards = {card.id: card for card in task_annotations(tasks).cards}
    assert (cards["race"].balance_verdict, cards["race"].balance_odds) == ("unranked", None)
    assert "Put them in a column odds_3" in str(cards["race"].balance_note)
    assert cards["six"].balance_odds == pytest.approx(1 / 6)
    assert str(cards["seven"].balance_note).count("never be won") == 1
