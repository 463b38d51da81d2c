"""Prove the gate both ways on the starter decks: silent on harmless runs, loud on planted edits.

Usage: python scripts/prove_gate.py [--seeds 200] [--edits 20]. Exits 1 if either proof fails.
"""

import argparse
import csv
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from balance.api import check_project
from balance.games.zocken.card import solve_card
from balance.games.zocken.play.actions import ACTIONS
from balance.games.zocken.rules import ZockenRules
from balance.gate.result import Check
from balance.library import check
from balance.project.load import starter_path, task_deck
from balance.project.project import Project
from balance.settings import Settings, load_settings

Row = dict[str, str]
Edit = Callable[[Row], Row | None]  # the cells to change, or None if the row does not suit


def one_more_roll(row: Row) -> Row | None:
    return {"rolls": str(int(row["rolls"]) + 1)} if row["rolls"].isdigit() else None


def reward_off_by_two(row: Row) -> Row | None:
    chips = int(row["chips"])
    return {"chips": str(chips + 2 if chips <= 3 else chips - 2)}


def changed_dot(row: Row) -> Row | None:
    return None if row["rolls"] == "1" else {"keep": "yes" if row["keep"] == "no" else "no"}


def giveaway(row: Row) -> Row | None:
    return {"strength": "giveaway"} if row["strength"] not in ("", "giveaway") else None


EDITS: dict[str, tuple[str, Edit]] = {
    "One more roll": ("zocken.csv", one_more_roll),
    "A reward off by two": ("zocken.csv", reward_off_by_two),
    "A changed dot": ("zocken.csv", changed_dot),
    "A new giveaway clue": ("clues.csv", giveaway),
}


def read(name: str) -> list[Row]:
    with starter_path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path: Path, rows: list[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def false_alarms(folder: Path, baseline: Path, seeds: int) -> int:
    """Each run has its own seed and order of rows. No threshold shields the sampled figures."""
    settings = load_settings(None, ["check.chance_drift=0", "check.mean_drift=0"])
    rows, alarms = read("zocken.csv"), 0
    for seed in range(seeds):
        random.Random(seed).shuffle(rows)
        decks = [write(folder / "shuffled.csv", rows), starter_path("clues.csv")]
        alarms += not check(decks, settings, baseline=baseline, strict=True, seed=seed).passed
    return alarms


def plant(folder: Path, baseline: Path, name: str, edit: Edit, most: int) -> dict[str, Check]:
    rows, runs = read(name), {}
    suited = [(at, cells) for at, row in enumerate(rows) if (cells := edit(row))]
    for at, cells in random.Random(0).sample(suited, min(most, len(suited))):
        deck = write(folder / name, [*rows[:at], rows[at] | cells, *rows[at + 1 :]])
        runs[rows[at].get("id", f"row {at + 2}")] = check([deck], baseline=baseline, seed=at)
    return runs


def cheaper_actions(baseline: Path) -> dict[str, Check]:
    runs = {}
    for action, cost in zip(ACTIONS, ZockenRules().costs, strict=True):
        settings = load_settings(None, [f"zocken.{action}_cost={cost - 1}"])
        runs[action] = check([starter_path("zocken.csv")], settings, baseline=baseline, seed=cost)
    return runs


def dot_matters(id: str) -> bool:
    """With one die, or when every throw counts, keeping may change no chance at all."""
    deck = task_deck(starter_path("zocken.csv"), Settings())
    card = next(card for card in deck.cards if card.id == id)
    assert card.task
    no, yes = (
        solve_card(replace(card, task=replace(card.task, keep=keep)), 4).odds
        for keep in ("no", "yes")
    )
    return (no.exact_seats, no.p_extra_roll) != (yes.exact_seats, yes.p_extra_roll)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--edits", type=int, default=20, help="of each kind")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        baseline = folder / "baseline.json"
        decks = [starter_path("zocken.csv"), starter_path("clues.csv")]
        check_project(Project(), decks, baseline=baseline, update=True)
        planted = {
            label: plant(folder, baseline, name, edit, options.edits)
            for label, (name, edit) in EDITS.items()
        } | {"A cheaper action": cheaper_actions(baseline)}
        print("| Planted edit | Caught | Share | By rule | Missed |\n|---|---|---|---|---|")
        for label, runs in planted.items():
            missed = [card for card, run in runs.items() if run.passed]
            rules = [rule for run in runs.values() for rule in {f.rule for f in run.failures}]
            by = ", ".join(f"`{rule}` {rules.count(rule)}" for rule in sorted(set(rules)))
            caught = len(runs) - len(missed)
            cells = label, f"{caught} of {len(runs)}", f"{caught / len(runs):.0%}", by
            print(f"| {' | '.join(cells)} | {', '.join(missed)} |", flush=True)
        alarms = false_alarms(folder, baseline, options.seeds)
    print(f"\nFalse alarms: {alarms} in {options.seeds} seeds")
    escaped = [
        card
        for label, runs in planted.items()
        for card, run in runs.items()
        if run.passed and (label != "A changed dot" or dot_matters(card))
    ]
    print(f"Missed edits that change any odds: {len(escaped)}")
    return int(bool(alarms or escaped))


if __name__ == "__main__":
    sys.exit(main())
