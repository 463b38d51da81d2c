import pytest
from scipy.stats import binom

from balance.sampling import surprising


@pytest.mark.parametrize("chance", [0, 1e-9, 0.01, 0.5, 0.93, 1])
@pytest.mark.parametrize("trials", [1, 40, 700])
def test_the_shortcut_changes_no_alarm(chance, trials):
    hits = range(trials + 1)
    tails = zip(
        binom.cdf(hits, trials, chance), binom.sf(range(-1, trials), trials, chance), strict=True
    )
    expected = [2 * min(pair) < 1e-7 for pair in tails]
    assert [surprising(hit, trials, chance, 1e-7) for hit in hits] == expected
