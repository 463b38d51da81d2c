"""How well does the fit predict rounds that it has not seen?

    python scripts/cross_validate.py LOG [PLOT.png]

For logs in printed order with one guesser, as the two plain models know nothing of turns.
Whatever is fitted or chosen, smoothing included, sees only the nine folds that are not held out.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import betaln, logsumexp

from balance.errors import BalanceError
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.estimate import blank_cards
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.posterior import estimate
from balance.games.guessing.fit.prior import prior_for
from balance.games.guessing.rules import GuessingRules
from balance.results.plots import BLUE, GREY, ORANGE, drawing, new_figure
from balance.sim.statistics import DEFAULT_SEED, Z95, wilson

FOLDS = 10
RULES = GuessingRules(order="printed")
MODELS = ("Constant chance", "Per position", "balance fit")


def plain_chances(rounds, size):
    """The chance of a solve at each position if it is reached: constant, and by position.

    The second is drawn towards the first by the weight that makes these rounds likeliest.
    """
    reached = np.array([sum(len(r.clues) > at for r in rounds) for at in range(size)])
    solved = np.bincount([len(r.clues) - 1 for r in rounds if r.solved], minlength=size)
    constant = (solved.sum() + 0.5) / (reached.sum() + 1)

    def evidence(weight):
        yes, no = weight * constant, weight * (1 - constant)
        return (betaln(solved + yes, reached - solved + no) - betaln(yes, no)).sum()

    weight = max(np.geomspace(0.5, 5000, 41), key=evidence)
    return np.full(size, constant), (solved + weight * constant) / (reached + weight)


def predict(seen, unseen, cards, rng):
    """For each model and unseen round: its log-likelihood, and the chance of each position."""
    size, logs, chances = len(cards[0].slots), [], []
    for chance in plain_chances(seen, size):
        going = np.cumprod(np.append(1, 1 - chance))
        ends = going[:-1] * chance
        logs.append(
            np.log([ends[len(r.clues) - 1] if r.solved else going[len(r.clues)] for r in unseen])
        )
        chances.append(np.tile(ends, (len(unseen), 1)))

    posterior = estimate(Likelihood(seen, cards, RULES), prior_for(cards, RULES, printed=True), rng)
    draws = posterior.draws
    likelihood = Likelihood(unseen, cards, RULES)
    logs.append(
        logsumexp([likelihood.by_round(draw) for draw in draws], axis=0) - np.log(len(draws))
    )
    hazards, known = np.exp(draws[:, :, :-1]), 1 / (1 + np.exp(-draws[:, :, -1:]))
    ends = (known * np.exp(hazards - hazards.cumsum(axis=2)) * -np.expm1(-hazards)).mean(axis=0)
    by_card = dict(zip((card.id for card in cards), ends, strict=True))
    chances.append([by_card[each.card] for each in unseen])
    return np.array(logs), np.array(chances)


def cross_validate(rounds, whole_cards, seed=DEFAULT_SEED):
    rng, cards = np.random.default_rng(seed), blank_cards(rounds, alike=True)
    if whole_cards:
        fold_of = dict(zip((c.id for c in cards), rng.permutation(len(cards)), strict=True))
        folds = np.array([fold_of[each.card] for each in rounds]) % FOLDS
    else:
        folds = rng.permutation(len(rounds)) % FOLDS
    logs = np.zeros((len(MODELS), len(rounds)))
    chances = np.zeros((*logs.shape, len(cards[0].slots)))
    for fold in np.unique(folds):
        held = folds == fold
        seen, unseen = ([rounds[at] for at in np.flatnonzero(part)] for part in (~held, held))
        logs[:, held], chances[:, held] = predict(seen, unseen, cards, rng)
    return logs, chances


def mean_with_interval(values, rounds):
    """Rounds of one card are alike, so the interval counts cards as the independent units."""
    _, card = np.unique([each.card for each in rounds], return_inverse=True)
    sums = np.bincount(card, values - values.mean())
    reach = Z95 * np.sqrt(len(sums) * sums.var(ddof=1)) / len(values)
    return f"{values.mean():.3f} ({values.mean() - reach:.3f} to {values.mean() + reach:.3f})"


def plot(rounds, chances, path):
    """Compares solves among the rounds that reached each position, which censoring cannot bias."""
    positions = np.arange(1, chances.shape[2] + 1)
    lengths = np.array([len(each.clues) for each in rounds])[:, None]
    reached = lengths >= positions
    solves = ((lengths == positions) & np.array([[each.solved] for each in rounds])).sum(axis=0)
    expected = (chances / (1 - chances.cumsum(axis=2) + chances) * reached).sum(axis=1)
    counts = reached.sum(axis=0)
    seen = [wilson(int(hits), int(count)) for hits, count in zip(solves, counts, strict=True)]
    bars = abs(np.array([[each.low, each.high] for each in seen]).T * counts - solves)
    with drawing():
        figure = new_figure(3.2)
        figure.set_figwidth(7)
        axes = figure.subplots()
        axes.bar(positions, solves, yerr=bars, color="#d5dbe1", ecolor=GREY, label="Observed (95%)")
        for name, line, style, colour in zip(
            MODELS, expected, (":", "s--", "o-"), (GREY, ORANGE, BLUE), strict=True
        ):
            axes.plot(positions, line, style, color=colour, label=name, markersize=4)
        axes.set(xticks=positions, xlabel="Solved at slot", ylabel="Rounds")
        axes.set_title("Solve positions of held-out rounds, predicted and observed")
        axes.legend()
        figure.savefig(path, dpi=90)


def main(log, picture=None):
    rounds = load_log(Path(log), None).rounds
    if any(r.guessers > 1 or r.clues != tuple(range(1, len(r.clues) + 1)) for r in rounds):
        raise BalanceError(f"{log}: the plain models need one guesser and printed order")
    if len({each.card for each in rounds}) < FOLDS:
        raise BalanceError(f"{log}: {FOLDS} folds need at least {FOLDS} cards")
    (by_round, chances), (by_card, _) = (cross_validate(rounds, whole) for whole in (False, True))
    print("| Log-likelihood a round (95% interval) | Held-out rounds | Held-out cards |")
    print("|---|---|---|")
    rows = [(name, by_round[at], by_card[at]) for at, name in enumerate(MODELS)]
    rows += [
        (f"Gain over {name.lower()}", by_round[-1] - by_round[at], by_card[-1] - by_card[at])
        for at, name in enumerate(MODELS[:-1])
    ]
    for name, *columns in rows:
        print(f"| {name} | {' | '.join(mean_with_interval(each, rounds) for each in columns)} |")
    if picture:
        plot(rounds, chances, picture)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except BalanceError as error:
        sys.exit(str(error))
