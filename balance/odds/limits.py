"""How much work the solver takes on. Past a limit it refuses before it starts."""

from balance.dice.pool import rough
from balance.errors import TooBigError

MAX_VERDICTS = 6_000_000  # readings × memories × calls, over all rolls
MAX_ENDLESS_MEMORIES = 20_000
MAX_WORK = 200_000_000  # table entries, weighted by the length of their numbers
MAX_TRIALS = 1_000_000_000


def check_work(entries: int, largest: int) -> None:
    """`largest` bounds the numbers. Past int64 each entry is an object, some ten times dearer."""
    bits = largest.bit_length()
    work = entries * (3 if bits < 64 else 12 + bits // 64)
    if work > MAX_WORK:
        raise TooBigError(
            f"solving this takes about {rough(work)} steps, and the limit is {MAX_WORK:,}; "
            "use fewer dice, rolls or players, less history in the goal, or no keeping",
            "dice",
        )
