"""The words of the goal language, each one entry of `WORDS`.

The parser's checks, face merging, folding, warnings, the read-back and `balance goals` all read
the table, so a new value needs no other code.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from balance.dice.dice import Dice
from balance.dice.face_merge import FaceMerge
from balance.goals.arguments import Faces, Use, fixed_number
from balance.goals.measures import (
    any_of,
    by_worth,
    can_sum,
    each_of,
    has_faces,
    has_groups,
    longest_run,
    matching_dice,
    most_sets,
    pairs_won,
    poker_rank,
    product_of,
)
from balance.goals.syntax import Kind, Node
from balance.text.language import N_

if TYPE_CHECKING:  # it reads the table of words, which is built on this module
    from balance.goals.throws import Throws

_MOST_LISTED = 999

Bounds: TypeAlias = tuple[float, float]
# What may stand in a word's brackets. Each is also a field of the word's phrase.
Argument: TypeAlias = Literal[
    "total",  # any fixed number
    "k",  # from 1 to the number of dice
    "dice",  # from 1 up
    "some_dice",  # the same, or left out
    "any_face",  # a list of faces and ranges
    "each_face",  # a list of faces
    "sizes",  # a list of fixed numbers
    "value",  # any value, which may change from throw to throw
]
LISTS = ("any_face", "each_face", "sizes")


@dataclass(frozen=True)
class Word:
    """One word of the language: how it is measured, worded and shown in the crib.

    The defaults are safe for any value: they only forgo a speed-up or a warning.
    """

    name: str
    # For the read-back. A German value is feminine or neuter, so one form is subject and object.
    english: str
    german: str
    measure: Callable[["Throws", Use], Any] | None  # None if `kind` is not "measure"
    # Its lines in `balance goals`: an example, what it gives on the throw there, and its meaning.
    crib: tuple[tuple[str, int, str], ...] = ()
    arguments: tuple[Argument, ...] = ()
    example: str = ""  # for errors in the arguments
    kind: Kind = "measure"
    is_condition: bool = False
    needs_numbers: bool = False  # refused on dice with named faces
    needs_rival: bool = False  # it compares the throw with the rival's
    reserved: bool = True  # refused as the called name
    fewest_dice: Callable[[Use], int] = lambda use: 0  # on fewer it is undecided; needs numbers
    any_size: bool = False  # it needs numbers, but not that all throws have as many dice
    bounds: Callable[[Dice], Bounds] = lambda dice: (-inf, inf)
    # Which faces it can tell apart; with none of these three, all of them.
    tallies: Callable[[Use], Counter[Faces]] | None = None  # it only counts these, up to a cap
    without_keeping: Callable[[Use], FaceMerge] | None = None
    with_keeping: Callable[[Use], list[Faces] | None] | None = None  # their counts settle it
    rises: bool = False  # with its tallies, so that a surplus die never hurts

    def __post_init__(self) -> None:
        if (self.kind == "measure") != (self.measure is not None):
            raise TypeError(f"{self.name}: a word read off the throw has a measure, and no other")

    @property
    def arity(self) -> tuple[int, int]:
        """The fewest and the most values in its brackets."""
        count, listed = len(self.arguments), set(self.arguments) & set(LISTS)
        return count - self.arguments.count("some_dice"), _MOST_LISTED if listed else count

    def argument(self, place: int) -> Argument:
        """What stands at a place in its brackets. A list comes last, and takes all the rest."""
        return self.arguments[min(place, len(self.arguments) - 1)]


def reads_rival(node: Node) -> bool:
    """Whether this node itself reads the rival's throw."""
    return node.throw == "rival" or (node.kind == "measure" and WORDS[node.word].needs_rival)


def _wanted(use: Use) -> Counter[Faces]:
    caps: Counter[Faces] = Counter()
    for worths, n in each_of(use):
        caps |= Counter(dict.fromkeys(by_worth(worths).values(), n))
    return caps


def _from_zero(dice: Dice) -> Bounds:
    return 0, inf


def _signed_as_faces(dice: Dice) -> Bounds:
    return 0 if all(isinstance(face, str) or face >= 0 for face in dice.faces) else -inf, inf


def _counted(use: Use) -> Counter[Faces]:
    cap = use.dice.count if use.limit is None else use.limit + 1
    return Counter(dict.fromkeys(by_worth(any_of(use)).values(), min(cap, use.dice.count)))


def _which_show(use: Use) -> FaceMerge:
    return FaceMerge(tuple((frozenset([face]), 1) for face in use.dice.faces))


def _k(use: Use) -> int:
    """Within the dice: measuring refuses any other."""
    return min(max(use.numbers[0], 1), use.dice.count)


def _from_nearer_end(use: Use) -> FaceMerge:
    k, count = _k(use), use.dice.count
    return FaceMerge((), highest=count + 1 - k) if 2 * k > count else FaceMerge((), lowest=k)


def _below_and_at_limit(use: Use) -> list[Faces] | None:
    if (limit := use.limit) is None:
        return None
    numbers = [face for face in use.dice.faces if isinstance(face, int)]
    return [frozenset(n for n in numbers if n < limit), frozenset({limit} & set(numbers))]


def _up_to_total(use: Use) -> list[Faces] | None:
    numbers = [face for face in use.dice.faces if isinstance(face, int)]
    if min(numbers) < 0:
        return None
    total = fixed_number(use.goal, use.node.parts[0], use.call)
    return [frozenset([n]) for n in numbers if n <= total]


_TABLE = (
    Word(
        "sum",
        "the sum",
        "die Summe",
        lambda throws, use: np.array(throws.numbers) @ throws.counts,
        crib=(("sum", 17, N_("all dice added")),),
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), sum=True),
    ),
    Word(
        "product",
        "the product",
        "das Produkt",
        product_of,
        crib=(("product", 216, N_("all multiplied")),),
        needs_numbers=True,
        bounds=_signed_as_faces,
    ),
    Word(
        "min",
        "the lowest die",
        "die niedrigste Zahl",
        lambda throws, use: throws.ordered[0],
        crib=(("min", 1, N_("the lowest die")),),
        fewest_dice=lambda use: 1,
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), lowest=1),
        with_keeping=_below_and_at_limit,
    ),
    Word(
        "max",
        "the highest die",
        "die höchste Zahl",
        lambda throws, use: throws.ordered[-1],
        crib=(("max", 6, N_("the highest die")),),
        fewest_dice=lambda use: 1,
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), highest=1),
        with_keeping=_below_and_at_limit,
    ),
    Word(
        "lowest",
        "the sum of the k lowest dice (k is {k})",
        "die Summe der k niedrigsten Würfel (k ist {k})",
        lambda throws, use: throws.ordered[: use.numbers[0]].sum(axis=0),
        crib=(("lowest(2)", 4, N_("two lowest added")),),
        arguments=("k",),
        example="lowest(2)",
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), lowest=_k(use)),
    ),
    Word(
        "highest",
        "the sum of the k highest dice (k is {k})",
        "die Summe der k höchsten Würfel (k ist {k})",
        lambda throws, use: throws.ordered[-use.numbers[0] :].sum(axis=0),
        crib=(("highest(2)", 10, N_("two highest added")),),
        arguments=("k",),
        example="highest(2)",
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=lambda use: FaceMerge((), highest=_k(use)),
    ),
    Word(
        "die",
        "the k-th lowest die (k is {k})",
        "die Zahl des k-ten Würfels von unten (k ist {k})",
        lambda throws, use: throws.ordered[use.numbers[0] - 1],
        crib=(("die(4)", 4, N_("the fourth lowest")),),
        arguments=("k",),
        example="die(1)",
        fewest_dice=lambda use: use.numbers[0],
        needs_numbers=True,
        bounds=_signed_as_faces,
        without_keeping=_from_nearer_end,
        with_keeping=_below_and_at_limit,
    ),
    Word(
        "distinct",
        "the number of different faces",
        "die Anzahl verschiedener Seiten",
        lambda throws, use: (throws.counts > 0).sum(axis=0),
        crib=(("distinct", 4, N_("different faces")),),
        bounds=_from_zero,
        without_keeping=_which_show,
    ),
    Word(
        "kind",
        "the size of the largest group of equal faces",
        "die größte Anzahl gleicher Seiten",
        lambda throws, use: throws.counts.max(axis=0).astype(np.int64),
        crib=(("kind", 2, N_("most dice alike")),),
        bounds=_from_zero,
    ),
    Word(
        "pairs",
        "the number of separate pairs",
        "die Anzahl getrennter Paare",
        lambda throws, use: (throws.counts // 2).sum(axis=0, dtype=np.int64),
        crib=(("pairs", 1, N_("separate pairs")),),
        bounds=_from_zero,
    ),
    Word(
        "straight",
        "the length of the longest run",
        "die Länge der längsten Straße",
        longest_run,
        crib=(("straight", 2, N_("longest run")),),
        any_size=True,
        needs_numbers=True,
        bounds=_from_zero,
        without_keeping=_which_show,
    ),
    Word(
        "sets",
        "the number of separate sets of {dice} adding up to {total}",
        "die Anzahl getrennter Gruppen aus je {dice} mit der Summe {total}",
        most_sets,
        crib=(("sets(7, 2)", 2, N_("2-dice sets of 7")),),
        arguments=("total", "dice"),
        example="sets(6, 2)",
        needs_numbers=True,
        bounds=_from_zero,
        with_keeping=_up_to_total,
    ),
    Word(
        "count",
        "the number of dice showing {any_face}",
        "die Anzahl der {any_face} zeigenden Würfel",
        lambda throws, use: throws.symbols(any_of(use)),
        crib=(
            ("count(3)", 2, N_("dice showing 3")),
            ("count(1, 6)", 2, N_("showing 1 or 6")),
            ("count(1..3)", 3, N_("showing 1 to 3")),
            ("count(even)", 2, N_("also odd, or a name")),
        ),
        arguments=("any_face",),
        example="count(6)",
        bounds=_from_zero,
        tallies=_counted,
        rises=True,
    ),
    Word(
        "has",
        "separate dice show {each_face}",
        "verschiedene Würfel zeigen {each_face}",
        has_faces,
        crib=(("has(3, 3, 6)", True, N_("each face on a die of its own")),),
        arguments=("each_face",),
        example="has(4, 5, 6)",
        is_condition=True,
        tallies=_wanted,
        rises=True,
    ),
    Word(
        "groups",
        "one face shows {sizes}",
        "eine Seite erscheint {sizes}",
        has_groups,
        crib=(("groups(2, 1)", True, N_("one face at least twice, another at least once")),),
        arguments=("sizes",),
        example="groups(3, 2)",
        is_condition=True,
    ),
    Word(
        "can_sum",
        "you can pick {some_dice} adding up to {total}",
        "aus {some_dice} lässt sich die Summe {total} bilden",
        can_sum,
        crib=(("can_sum(8) and can_sum(7, 2)", True, N_("some dice make 8, and two dice make 7")),),
        arguments=("total", "some_dice"),
        example="can_sum(7)",
        is_condition=True,
        needs_numbers=True,
        with_keeping=_up_to_total,
    ),
    Word(
        "poker",
        "the poker rank",
        "die Pokerstufe",
        poker_rank,
        crib=(("poker", 1, N_("poker rank, 0 to 7")),),
        reserved=False,
        bounds=lambda dice: (0, 7),
    ),
    Word(
        "matches",
        "the number of dice that match a rival die",
        "die Anzahl der zu einem gegnerischen passenden Würfel",
        matching_dice,
        needs_rival=True,
        reserved=False,
        bounds=_from_zero,
    ),
    Word(
        "ahead",
        "the number of pairs in which your die is higher",
        "die Anzahl der Paare mit höherem eigenen Würfel",
        lambda throws, use: pairs_won(throws, throws.rival),
        needs_numbers=True,
        any_size=True,
        needs_rival=True,
        reserved=False,
        bounds=_from_zero,
    ),
    Word(
        "behind",
        "the number of pairs in which your die is lower",
        "die Anzahl der Paare mit niedrigerem eigenen Würfel",
        lambda throws, use: pairs_won(throws.rival, throws),
        needs_numbers=True,
        any_size=True,
        needs_rival=True,
        reserved=False,
        bounds=_from_zero,
    ),
    # What looks back is kept in the machine's memory.
    Word(
        "roll",
        "the number of the roll",
        "die Nummer des Wurfs",
        None,
        kind="roll",
        bounds=lambda dice: (1, inf),
    ),
    Word(
        "seen",
        "the number of different faces seen so far",
        "die Anzahl bisher gesehener verschiedener Seiten",
        None,
        kind="seen",
        bounds=lambda dice: (1, len(dice.faces)),
        without_keeping=_which_show,
    ),
    # These take any value, and are worded around it.
    *(
        Word(name, "", "", None, arguments=("value",), example=f"{name}(sum)", kind="history")
        for name in ("prev", "first", "total")
    ),
    Word("abs", "", "", None, arguments=("value",), example="abs(sum - 7)", kind="unary"),
)
WORDS = {word.name: word for word in _TABLE}


def names_faces(node: Node) -> bool:
    """Whether its arguments are faces."""
    arguments = WORDS[node.word].arguments if node.kind == "measure" else ()
    return "any_face" in arguments or "each_face" in arguments
