"""A task deck's odds and rewards, as tables, plots and findings."""
