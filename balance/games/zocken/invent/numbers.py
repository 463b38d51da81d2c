"""Draws the numbers that fill a pattern's braces, so that they suit the dice."""

from functools import lru_cache
from math import sqrt
from random import Random
from statistics import fmean, pvariance

from balance.dice.dice import Dice, Face, face_order


def draw_numbers(dice: Dice, rolls: int | None, random: Random) -> dict[str, Face]:
    """A value for each name that makes sense on these dice."""
    count = dice.count
    faces: list[Face] = [*dice.symbols, *(face for face in dice.faces if isinstance(face, int))]
    spans = {
        "n": (2, min(count, 6)),
        "few": (2, min(count, 3)),
        "most": (3, min(count, 6)),
        "several": (2, 6),
        "pairs": (2, count // 2),
        "group": (3, count - 2),
        "run": (3, min(count, len(faces), 6)),
    }
    drawn: dict[str, Face] = {"count": count, "sides": len(dice.faces)}
    drawn["face"] = random.choice(faces)
    if len(faces) > 1:
        drawn["one"], drawn["two"] = sorted(random.sample(faces, 2), key=face_order)
        drawn["bottom"], drawn["top"] = faces[0], faces[-1]
    if len(dice.palette) > 1:
        drawn["colour"], drawn["other_colour"] = random.sample(dice.palette, 2)
    if not dice.names:
        least, most, times = int(faces[0]), int(faces[-1]), rolls or 1
        middle, spread, highest = _sums(dice)

        def about(low: float, high: float, times: int = 1) -> tuple[int, int]:
            """Of the sum, in standard deviations."""
            ends = (round(middle * times + end * spread * sqrt(times)) for end in (low, high))
            return next(ends), min(next(ends), highest * times - 1)

        spans |= {
            "high": about(0.3, 2.3),
            "low": about(-1.7, -0.3),
            "exact": about(-1.7, 1.7),
            "total": about(-1.3, 2, times),
            "middle": (least + 1, most - 1),
            "near": (1, (most - least) // 2),
            "step": (2, round(2 * spread)),
            "pair": (2 * least + 2, 2 * most - 1),
            "top_pair": (2 * most - (most - least) // 2 - 1, 2 * most - 1),
        }
        reach = random.randint(1, max(1, (most - least) // 2))
        first, last = least + most - reach, least + most + reach
        drawn |= {"first_call": first, "last_call": last, "calls": f"{first}..{last}"}
        drawn["round"] = 5 * max(2, round(middle * random.uniform(2, 6) / 5))
    drawn |= {name: random.randint(low, high) for name, (low, high) in spans.items() if low <= high}
    if "exact" in drawn and (rival := random.randint(*spans["exact"])) != drawn["exact"]:
        drawn["rival"] = rival
    return drawn


@lru_cache(maxsize=256)
def _sums(dice: Dice) -> tuple[float, float, int]:
    """The mean, the standard deviation and the highest."""
    sides = [[int(face) for face in die] for die, n in dice.kinds for _ in range(n)]
    return sum(map(fmean, sides)), sqrt(sum(pvariance(die) for die in sides)), sum(map(max, sides))
