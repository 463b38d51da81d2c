"""A task's odds: best play alone, contests, races and relays, exact and sampled."""
