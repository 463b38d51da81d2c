"""The CI gate: baseline, design rules and drift."""
