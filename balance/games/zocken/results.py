from balance.games.zocken.simulate.outcome import Outcome as Outcome
