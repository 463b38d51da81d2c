from balance.games.zocken.simulate.experiments import outcome as outcome
