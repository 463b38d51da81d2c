"""A project's files: which game's deck each holds, and which no output may replace."""
