"""Is the scoring rule good? Points by position and by seat, verdicts, and other rules."""
