"""How large a file may be. Each limit is checked before the memory for it is spent."""

from balance.errors import BalanceError
from balance.text.language import N_, say
from balance.text.numbers import whole

MB = 1_000_000
MAX_TEXT_FILE = 25 * MB
MAX_WORKBOOK = 100 * MB  # card art may be pasted in
MAX_UNPACKED = 200 * MB
MAX_SETTINGS = 1 * MB
MAX_ROWS = 250_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_CELL_LENGTH = 32_767  # as in Excel
MAX_NESTING = 50
MAX_OBJECTS = 500_000
MAX_VALUES = 2_000_000

SPLIT = N_("delete what is not part of the deck, or split it")


def at_most(place: object, size: int, limit: int, what: str, fix: str = SPLIT) -> None:
    """Refuses a `size` past its `limit`.

    `what` and `fix` are English constants, said only if the limit is passed.
    """
    if size > limit:
        raise BalanceError(
            say(
                "{place}: past the limit of {limit} {what}; {fix}",
                place=place,
                limit=whole(limit),
                what=say(what),
                fix=say(fix),
            )
        )


def check_bytes(place: object, size: int, limit: int, what: str) -> None:
    """Refuses a file of more than `limit` bytes."""
    if size > limit:
        raise BalanceError(
            say(
                "{place}: past the limit of {limit} MB for {what}; check that it "
                "is the right file, and delete what it does not need",
                place=place,
                limit=limit // MB,
                what=say(what),
            )
        )


def check_extent(place: object, rows: int, columns: int, fix: str = SPLIT) -> None:
    """Refuses a table with too many rows, columns or cells."""
    at_most(place, rows, MAX_ROWS, N_("rows"), fix)
    at_most(place, columns, MAX_COLUMNS, N_("columns"), fix)
    at_most(place, rows * columns, MAX_CELLS, N_("cells (rows times columns)"), fix)


def check_length(place: object, length: int, fix: str = N_("shorten it")) -> None:
    """Refuses a cell that is too long."""
    at_most(place, length, MAX_CELL_LENGTH, N_("characters in a cell"), fix)
