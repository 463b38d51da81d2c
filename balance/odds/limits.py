"""How much work the solver takes on. Past a limit it refuses before it starts."""

from balance.dice.pool import rough
from balance.errors import TooBigError
from balance.odds.patience import will_take_long

MAX_READINGS = 30_000_000  # throws × the values read off each
MAX_VERDICTS = 6_000_000  # readings × memories × calls, over all rolls
MAX_ENDLESS_MEMORIES = 20_000
MAX_WORK = 200_000_000  # table entries, weighted by the length of their numbers
MAX_WORK_A_ROLL = 50_000_000  # one roll's tables are in memory together
LONG_WORK = 40_000_000  # from here on a card takes seconds
WORTH_KEEPING = 300_000  # table entries; bigger tables are rebuilt when needed again


def check_size(size: int, limit: int, what: str, fix: str, field: str = "dice") -> None:
    if size > limit:
        raise TooBigError(
            f"solving this takes about {rough(size)} {what}, and the limit is {limit:,}; {fix}",
            field,
        )


def check_work(entries: int, largest: int, widest: int = 0) -> None:
    """`largest` bounds the numbers, and `widest` is the most entries for any one roll."""
    bits = largest.bit_length()
    weight = 4 if bits < 64 else 12 + bits // 64  # past int64, each entry is an object
    fix = "use fewer dice, rolls or players, less history in the goal, or no keeping"
    check_size(entries * weight, MAX_WORK, "steps", fix)
    check_size(widest * weight, MAX_WORK_A_ROLL, "steps for one roll", fix)
    if entries * weight > LONG_WORK:
        will_take_long()
