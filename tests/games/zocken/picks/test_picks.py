"""The cards that leave no choice: their shares by brute force, and their remedies applied."""

from itertools import combinations

import numpy as np
import pytest

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.picks.offers import Offers
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.rules import ZockenRules
from balance.project.project import Project
from balance.settings import Settings

MARKET = {"win": "rounds", "market": 3}
EVEN = {f"even{at}": (50, 2) for at in range(8)} | {"third": (33, 3), "quarter": (25, 4)}


@pytest.fixture
def analyse(tmp_path):
    def analyse(cards, rules=MARKET):
        rows = [
            f"{id},{id},{p}%,{chips},{sum(penalty)}" for id, (p, chips, *penalty) in cards.items()
        ]
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_text("\n".join(["id,name,odds,chips,penalty", *rows]))
        project = Project.of(Settings(zocken=ZockenRules(**rules)))
        return TaskAnalysis(project.task_deck(path), project.plan(4, 0, None))

    return analyse


def edited(cards, edits):
    cells = {id: [p, chips, sum(penalty)] for id, (p, chips, *penalty) in cards.items()}
    for edit in edits:
        cells[edit.card][("odds", "chips", "penalty").index(edit.field)] = edit.value
    return cells


def kinds(tasks):
    return {found.card: found.kind for found in pick_findings(tasks)}


def out_of_order(tasks):
    return {card.price.id for card in tasks.rewards.cards if card.price.flagged}


@pytest.mark.parametrize("size", [2, 3, 5, 10])
def test_shares_are_those_of_every_offer_counted(size):
    gains, copies = np.array([-1, -0.9, 0, 1, 1.25, 2]), np.array([1, 2, 1, 3, 1, 2])
    beats = {(a, b) for a in range(6) for b in range(a)} - {(1, 0), (4, 3)}
    deck, picks = np.arange(6).repeat(copies).tolist(), Offers(copies, size).picks(gains)
    for card in range(6):
        rest = deck.copy()
        rest.remove(card)
        offers = [each for offer in combinations(rest, size - 1) if (each := {*offer} - {card})]
        worth = [all((other, card) not in beats for other in offer) for offer in offers]
        best = [all((card, other) in beats for other in offer) for offer in offers]
        assert (picks.worth[card], picks.best[card]) == pytest.approx(
            (np.mean(worth), np.mean(best))
        )


def test_names_both_kinds_with_the_reward_that_gives_the_typical_gain(analyse):
    found = pick_findings(analyse(EVEN | {"poor": (20, 2), "rich": (90, 2)}))
    assert [(each.kind, *map(str, each.edits)) for each in found] == [
        ("rarely_picked", "poor.chips=5"),
        ("always_picked", "rich.chips=1"),
    ]


@pytest.mark.parametrize("rules", [{}, {"win": "rounds", "market": 1}, {**MARKET, "market": 30}])
def test_nothing_is_said_without_a_choice_for_chips(analyse, rules):
    assert not kinds(analyse(EVEN | {"poor": (20, 2)}, rules))


def test_an_even_deck_is_left_alone_until_a_penalty_spoils_a_card(analyse):
    assert not kinds(analyse(EVEN))
    assert kinds(analyse(EVEN | {"third": (33, 3, 1)})) == {"third": "rarely_picked"}


def test_says_so_where_no_reward_mends_a_card(analyse):
    (found,) = pick_findings(analyse(EVEN | {"remote": (2, 5)}))
    assert not found.edits
    assert str(found.remedy).startswith("No reward from 1 to 5 mends it")


RISKY = {f"safe{at}": (80, 3) for at in range(4)} | {
    "middling": (50, 6, 1),
    "bold": (34, 11, 2),
    "bolder": (29, 13, 2),
    "boldest": (24, 16, 2),
}


@pytest.mark.parametrize("odd", [(30, 3), (30, 13), (26, 40), (30, 7, 6), (30, 12, 6)])
def test_all_findings_on_a_card_share_one_remedy_that_sets_its_penalty(analyse, odd):
    def on_the_card(cards):
        tasks = analyse(cards)
        return [f for f in (*reward_findings(tasks), *pick_findings(tasks)) if f.card == "odd"]

    cards = RISKY | {"odd": odd}
    (edits,) = {found.edits for found in on_the_card(cards)}
    assert "penalty" in {edit.field for edit in edits}
    assert not on_the_card(edited(cards, edits))


@pytest.mark.parametrize("seed", range(15))
def test_edits_mend_alone_and_together_and_keep_harder_paying_more(analyse, seed):
    rng = np.random.default_rng(seed)
    odds, chips = np.sort(rng.integers(8, 95, 14)), np.sort(rng.integers(1, 5, 14))[::-1]
    cards = {f"c{at}": (int(odds[at]), int(chips[at])) for at in range(14)}
    tasks = analyse(cards, MARKET if seed % 2 else {"win": "target"})
    mended = [found for found in pick_findings(tasks) if found.edits]
    for chosen in [*([found] for found in mended), mended]:
        edits = [edit for found in chosen for edit in found.edits]
        after = analyse(edited(cards, edits), MARKET if seed % 2 else {"win": "target"})
        assert kinds(after).keys() <= kinds(tasks).keys() - {found.card for found in chosen}
        assert not out_of_order(after)
