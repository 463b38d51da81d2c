"""What can happen in a race, as a trace tells it."""

from dataclasses import dataclass

KINDS = (
    "read", "sits_out", "clue", "question", "action", "blank", "ask", "wrong", "right",
    "steal", "wrong_steal", "unsolved", "move", "chip", "win", "unfinished",
)  # fmt: skip
(
    READ, SITS_OUT, HEAR, QUESTION_SLOT, ACTION_SLOT, BLANK, ASK, WRONG, RIGHT,
    STEAL, WRONG_STEAL, UNSOLVED, MOVE, CHIP, WIN, UNFINISHED,
) = range(len(KINDS))  # fmt: skip


@dataclass(frozen=True)
class Event:
    """`fields` and `chips` are by seat, just after it."""

    kind: str
    round: int
    seat: int
    card: int  # its place in the deck
    position: int  # slots used so far
    slot: int | None  # the one just picked, by its place on the printed card
    other: int | None  # the guesser whom a steal interrupts
    amount: int  # fields moved
    fields: tuple[int, ...]
    chips: tuple[int, ...]
