"""Runs the groups named, or all, and exits with 1 if a target is missed."""

import importlib
import sys

# Always run in this order. A child's peak memory is never below its parent's, so the groups that
# start processes come before those that load libraries into this one.
GROUPS = (
    "commands",
    "report",
    "games",
    "clue_cards",
    "races",
    "fits",
    "studio",
    "small",
    "table",
    "forms",
    "reach",
    "sampling",
    "exact",
    "pools",
    "earlier",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(GROUPS):
        sys.exit(f"unknown group {min(unknown)}; the groups are {', '.join(GROUPS)}")
    print('"The import" is: python -c "import pandas, matplotlib.pyplot"')
    missed = False
    for group in sorted(sys.argv[1:] or GROUPS, key=GROUPS.index):
        print(f"\n{group}")
        for result in importlib.import_module(f"scripts.benchmarks.{group}").run():
            print(f"  {result}", flush=True)
            missed |= result.missed
    sys.exit(missed)
