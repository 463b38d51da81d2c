from balance.games.guessing.fit.posterior import estimate as estimate
from balance.games.guessing.fit.prior import prior_for as prior_for
