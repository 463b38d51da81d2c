from collections import Counter

import pytest

from scripts.fuzz import TARGETS, outcome


@pytest.mark.parametrize("target", TARGETS)
def test_random_input_gives_a_result_or_a_clear_error(target):
    outcomes = Counter(outcome(target, f"0-{case}") for case in range(300))
    assert min(outcomes["result"], outcomes["refusal"]) > 30
