"""`simulate` for Zocken: the experiments on whole games, their verdicts, and their results."""
