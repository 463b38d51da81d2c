"""Seeded cards of up to ten dice in all forms, and a search for the slowest of them.

    python -m scripts.benchmarks.seeded [CARDS [SECONDS]]

prints a line of JSON for each card: its processor time in `balance try`, and its answer.
A card is stopped after SECONDS. The slowest belong in `small.py`.
"""

import io
import json
import os
import resource
import sys
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from random import Random

FORMS = ("plain", "plain", "then", "every", "finally", "contest", "relay")


@dataclass(frozen=True)
class Card:
    goal: str
    dice: str
    rolls: str
    keep: str = "no"
    who: str = "1"

    def __str__(self) -> str:
        return f"{self.goal}; {self.dice}, {self.rolls}, {self.keep}, for {self.who}"

    @property
    def command(self) -> list[str]:
        card = ["--dice", self.dice, "--rolls", self.rolls, "--keep", self.keep, "--for", self.who]
        return ["try", self.goal, *card, "--format", "json"]


class Writer:
    """Takes its constants from values that really come up."""

    def __init__(self, rng: Random) -> None:
        self.rng, self.count = rng, rng.randint(1, 10)
        self.sides = rng.choice([6] * 7 + [4, 8, 10, 12, 20])
        self.dice = f"{self.count}d{self.sides}"
        if self.count > 1 and rng.random() < 0.1:
            other = rng.randint(1, self.count // 2)
            self.dice = f"{self.count - other}d{self.sides}+{other}d{rng.choice([4, 8])}"

    def face(self) -> int:
        return self.rng.randint(1, self.sides)

    def value(self) -> tuple[str, int]:
        """A value, and what it is on one throw."""
        throw = sorted(self.face() for _ in range(self.count))
        face, k, product = self.face(), self.rng.randint(1, self.count), 1
        for die in throw:
            product *= die
        values = [("sum", sum(throw))] * 3 + [
            ("product", product),
            ("min", throw[0]),
            ("max", throw[-1]),
            ("distinct", len(set(throw))),
            ("kind", max(map(throw.count, throw))),
            ("pairs", sum(throw.count(f) // 2 for f in set(throw))),
            ("straight", min(k, self.sides)),
            (f"count({face})", throw.count(face)),
            ("count(even)", sum(f % 2 == 0 for f in throw)),
            (f"highest({k})", sum(throw[-k:])),
            (f"lowest({k})", sum(throw[:k])),
            (f"die({k})", throw[k - 1]),
            (f"sets({face + 1}, 2)", k // 3),
        ]
        return self.rng.choice(values)

    def condition(self, joined: bool = True) -> str:
        rng, (value, usual) = self.rng, self.value()
        sign = rng.choice([">=", ">=", ">", "<=", "<", "=="])
        if joined and rng.random() < 0.15:
            return f"{self.condition(False)} {rng.choice(['and', 'or'])} {self.condition(False)}"
        faces = ", ".join(str(self.face()) for _ in range(rng.randint(1, min(3, self.count))))
        return rng.choice(
            [f"{value} {sign} {usual}"] * 7
            + [f"total({value}) >= {usual * rng.randint(2, 4)}"] * 2
            + [
                f"{value} {sign} prev({value})",
                f"{value} {sign} first({value})",
                f"{value} % {rng.randint(2, 5)} == 0",
                f"{value} in {usual}..{usual + 2}",
                f"has({faces})",
                f"not has({faces})",
                f"groups({rng.randint(2, 3)}, 2)",
                f"can_sum({self.face() + self.face()})",
                rng.choice([f"seen >= {self.face()}", f"roll >= {rng.randint(2, 4)}"]),
            ]
        )

    def goal(self, form: str) -> str:
        rng, call = self.rng, ""
        body = self.condition()
        if form == "contest":
            score = rng.choice(["{}"] * 4 + ["total({})"]).format(self.value()[0])
            start = rng.choice(["most", "most", "least", "finally most", "finally least"])
            body = f"{start} {score}" + (f" if {body}" if rng.random() < 0.2 else "")
        elif form != "relay" and rng.random() < 0.12:
            call = f"call {rng.choice(['', 'each '])}x in 1..{min(self.sides, 6)}: "
            body = rng.choice([f"count(x) >= {rng.randint(1, self.count)}", f"has(x) and ({body})"])
        if form == "then":
            body = " then ".join([body, *(self.condition() for _ in range(rng.choice([1, 1, 2])))])
        elif form in ("every", "finally", "relay"):
            body = f"{form} {body}"
        return call + body + (f" unless {self.condition(False)}" if rng.random() < 0.2 else "")


def card(number: int) -> Card:
    rng = Random(number)
    writer, form = Writer(rng), rng.choice(FORMS)
    rolls = ["1", "2", "3", "3", "4", "5"] + ["unlimited"] * 3 * (
        form in ("plain", "then", "relay")
    )
    keep = "no" if form == "relay" else rng.choice(["no", "no", "yes", "yes", "lock"])
    who = rng.choice(["2", "all"] + ["1", "1"] * (form not in ("contest", "relay")))
    return Card(writer.goal(form), writer.dice, rng.choice(rolls), keep, who)


def answer(tried: Card) -> object:
    """What `balance try` says of the card, or None if it refuses."""
    from balance.cli import main

    out = io.StringIO()
    with redirect_stdout(out), redirect_stderr(io.StringIO()), suppress(SystemExit):
        main(tried.command)
    return json.loads(out.getvalue())["cards"][0] if out.getvalue() else None


def search(cards: int = 2000, seconds: int = 15) -> None:
    """Each card gets a copy of this process, which has its imports done and no tables built."""
    answer(Card("sum > 1", "1d3", "1"))
    for number in range(cards):
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            found = answer(card(number))
            line = {"card": str(card(number)), "seconds": time.process_time(), "answer": found}
            print(json.dumps(line), flush=True)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            print(json.dumps({"card": str(card(number)), "seconds": None}), flush=True)


if __name__ == "__main__":
    search(*map(int, sys.argv[1:]))
