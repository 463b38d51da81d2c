"""The balance gate: design rules, the baseline, and what changed since."""
