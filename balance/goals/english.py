"""Numbers, lists and faces as they stand in a sentence."""

from collections.abc import Sequence

from balance.dice.dice import Face

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PLACES = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def spelled(number: int) -> str:
    """Amounts are words and faces are digits, as in "two 6s"."""
    return _NUMBERS[number] if 0 < number < len(_NUMBERS) else str(number)


def amount(number: int, one: str, many: str = "") -> str:
    return f"{spelled(number)} {one if number == 1 else many or one + 's'}"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number) or f"{spelled(number)} times"


def place(number: int) -> str:
    """The ordinal of a number above 1."""
    if 2 <= number <= 10:
        return _PLACES[number - 2]
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def listed(items: Sequence[str], word: str) -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def a_face(face: Face) -> str:
    """Names are quoted, because a designer may call a face anything."""
    if isinstance(face, str):
        return f'"{face}"'
    return f"an {face}" if str(face)[0] == "8" or face in (11, 18) else f"a {face}"
