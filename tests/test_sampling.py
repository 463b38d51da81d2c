import pytest
from scipy.stats import binom

from balance.games.guessing.scoring import score as scoring
from balance.games.zocken import card as solved
from balance.project.load import load_deck, starter_path
from balance.sim.statistics import FALSE_ALARM_RATE, surprising


@pytest.mark.parametrize("chance", [0, 1e-9, 0.01, 0.5, 0.93, 1])
@pytest.mark.parametrize("trials", [1, 40, 700])
def test_the_shortcut_changes_no_alarm(chance, trials):
    hits = range(trials + 1)
    tails = zip(
        binom.cdf(hits, trials, chance), binom.sf(range(-1, trials), trials, chance), strict=True
    )
    expected = [2 * min(pair) < 1e-7 for pair in tails]
    assert [surprising(hit, trials, chance, 1e-7) for hit in hits] == expected


def test_the_decks_of_a_report_share_one_false_alarm_rate(monkeypatch):
    spent = []
    monkeypatch.setattr(solved, "surprising", lambda *test: spent.append(test[-1]))
    monkeypatch.setattr(scoring, "disagree", lambda *test: spent.append(test[-1]))
    tasks, clues = (load_deck(starter_path(name)) for name in ("zocken.csv", "clues.csv"))
    for _ in range(3):  # decks of each kind
        solved.sample_cards([solved.solve_card(card, 4) for card in tasks.cards[:3]], 10)
        scoring.score_cards(clues.cards[:2], 2, trials=10)
    assert len(spent) == 15
    assert sum(spent) <= FALSE_ALARM_RATE / 3  # verdicts and whole games need the rest
