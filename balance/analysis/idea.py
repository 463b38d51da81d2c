from balance.games.zocken.analysis import TaskAnalysis as IdeaAnalysis  # noqa: F401
