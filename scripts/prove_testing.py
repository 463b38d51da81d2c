"""Plays decks with planted faults, to see what the verdicts and "test next" are worth.

    python scripts/prove_testing.py mild|clear|verdicts [DECKS] [FIRST SEED]

`mild` and `clear` search for the faults, with the advice and at random. `verdicts` holds each
verdict, chance of a fault and count of further rounds against what then happens.
Each deck starts without strengths. It is played by the rounds of prove_fit.py, fitted and judged.
"""

import math
import random
import sys
from collections import Counter

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.fit.estimate import fit_rounds
from balance.games.guessing.fit.records import with_intervals
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.score import score_cards
from balance.games.guessing.scoring.uncertainty import ROUNDS
from balance.games.guessing.scoring.verdicts import FAULTY, UNKNOWN, judge_cards, next_tests
from balance.sim.statistics import wilson

try:
    from scripts.prove_fit import play, unrated
except ModuleNotFoundError:  # run as a file
    from prove_fit import play, unrated

RULES, PLAYERS, SLOTS = GuessingRules(), 4, 20
SOUND, PLANTED = 24, ("too_easy", "too_hard", "unfamiliar", "too_easy", "too_hard", "swingy")
# How far past its limit a fault lies, in log hazard or in log odds of familiarity.
BEYOND = {"mild": (0.0, 0.5), "clear": (0.5, 1.5), "verdicts": (0.0, 1.5)}
TO_FIND = 3  # of the planted cards
EVENING, MOST_AT_ONCE = 60, 5  # rounds between two fits, and of one card among them
MOST_ROUNDS = 3030


def judged(cards):
    return judge_cards(score_cards(cards, PLAYERS, RULES, 0), RULES)


def invent(id, kind, beyond, rng):
    """A sound card, which may lie right at a limit, or one pushed from there into a fault."""
    level, odds = rng.gauss(-2.4, 0.5), rng.gauss(1.8, 1)
    hazards = [rng.gauss(level, 0.7) for _ in range(SLOTS)]

    def pushed(by):
        slots = []
        for number, hazard in enumerate(hazards, 1):
            hazard += by * {"too_easy": 1, "too_hard": -1, "swingy": number == 1}.get(kind, 0)
            slots.append(Slot("clue", f"Clue {number}", -math.expm1(-math.exp(hazard)), number))
        known = 1 / (1 + math.exp(by * (kind == "unfamiliar") - odds))
        return ClueCard(id, id, "", tuple(slots), known)

    def verdict(by):
        return judged([pushed(by)])[0].verdict

    if verdict(0) == "ok":
        wanted = kind.replace("unfamiliar", "too_hard")
        limit = next((step / 10 for step in range(60) if verdict(step / 10) == wanted), None)
        if limit is not None and verdict(by := limit + rng.uniform(*beyond)) == wanted:
            return pushed(by)
    return invent(id, kind, beyond, rng)


def deck(beyond, rng):
    """The true cards by id, and the ids of the faulty ones."""
    kinds = rng.sample(["ok"] * SOUND + [*PLANTED], SOUND + len(PLANTED))
    cards = {str(at): invent(str(at), kind, beyond, rng) for at, kind in enumerate(kinds)}
    return cards, {id for id, kind in zip(cards, kinds, strict=True) if kind != "ok"}


def after(log, cards):
    """The verdicts of one who knows only the log, by id."""
    known = unrated(cards.values())
    if log:
        known = [with_intervals(each) for each in fit_rounds(log, known, RULES).cards]
    return dict(zip(cards, judged(known), strict=True))


def played(ids, cards, rng):
    return [play(cards[id], PLAYERS - 1, RULES, False, rng) for id in ids]


def share(count, total):
    found = wilson(count, max(total, 1))
    return f"{count} of {total}, {found.value:.1%} ({found.low:.1%} to {found.high:.1%})"


def search(cards, faulty, guided, rng):
    """The rounds until enough planted cards are condemned, and the sound ones condemned then."""
    log = played(cards, cards, rng)  # both ways start with one round of each card
    while True:
        verdicts = after(log, cards)
        found = {id for id in cards if verdicts[id].verdict in FAULTY}
        if len(found & faulty) >= TO_FIND or len(log) >= MOST_ROUNDS:
            return len(log), len(found - faulty)
        advice = next_tests(verdicts.values()) if guided else ()
        ids = [each.card.id for each in advice for _ in range(min(each.rounds, MOST_AT_ONCE))]
        log += played((ids + rng.choices(list(cards), k=EVENING))[:EVENING], cards, rng)


def searches(decks):
    pairs, wrong = [], 0
    for cards, faulty, rng in decks:
        (blind, _), (guided, condemned) = (search(cards, faulty, way, rng) for way in (False, True))
        pairs.append((blind, guided))
        wrong += condemned
        print(f"{blind} rounds at random, {guided} guided", flush=True)

    def saved(some):
        return 1 - sum(guided for _, guided in some) / sum(blind for blind, _ in some)

    rng = random.Random(0)
    again = sorted(saved(rng.choices(pairs, k=len(pairs))) for _ in range(1000))
    print(f"Rounds saved: {saved(pairs):.0%} ({again[25]:.0%} to {again[974]:.0%}, bootstrap)")
    print(f"Sound cards condemned when guided: {share(wrong, len(pairs) * SOUND)}")
    return saved(pairs) < 0.25


def verdicts(decks):
    hits, tries = Counter(), Counter()

    def count(name, hit):
        hits[name] += hit
        tries[name] += 1

    for cards, faulty, rng in decks:
        for rounds in (0, 1, 3, 10, 30):
            log = played([*cards] * rounds, cards, rng)
            found = after(log, cards)
            for id, each in found.items() if rounds else ():
                if id in faulty:
                    count(f"Faulty cards cleared at {rounds:2}", each.verdict == "ok")
                else:
                    count(f"Sound cards condemned at {rounds:2}", each.verdict in FAULTY)
                fifth = min(int(5 * each.faulty), 4)
                count(
                    f"Truly faulty, of those given {fifth / 5} to {(fifth + 1) / 5}", id in faulty
                )
            # The highest count only says "at least".
            more = {
                t.card.id: t.rounds for t in next_tests(found.values()) if t.rounds < ROUNDS[-1]
            }
            then = after(log + played(Counter(more).elements(), cards, rng), cards)
            for id, advised in more.items():
                band = "under 10" if advised < 10 else "10 to 30" if advised <= 30 else "over 30"
                settled = then[id].verdict not in UNKNOWN
                count(f"Settled by the rounds advised at {rounds:2}", settled)
                count(f"Settled by the rounds advised, {band}", settled)
    for name in sorted(tries):
        print(f"{name}: {share(hits[name], tries[name])}")
    return any(hits[name] > 0.05 * tries[name] for name in tries if name.startswith("Sound"))


def main(trial="verdicts", decks=10, first=2000):
    rngs = map(random.Random, range(int(first), int(first) + int(decks)))
    made = ((*deck(BEYOND[trial], rng), rng) for rng in rngs)
    return verdicts(made) if trial == "verdicts" else searches(made)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
