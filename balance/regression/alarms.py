"""How the gate shares out its false alarms."""

from balance.sampling import FALSE_ALARM_RATE

# Half of a run's false alarms go to the cross-checks, and half to limits and drift.
HALF_RATE = FALSE_ALARM_RATE / 2
USUAL_TESTS = 5_000  # assumed even in a small run, so a verdict does not hang on the other decks


def alarm_rate(tests: int) -> float:
    return HALF_RATE / max(USUAL_TESTS, tests)
