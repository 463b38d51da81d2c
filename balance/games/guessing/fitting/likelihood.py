from balance.games.guessing.fit.likelihood import MOST_GUESSERS as MOST_GUESSERS
from balance.games.guessing.fit.likelihood import Likelihood as Likelihood
