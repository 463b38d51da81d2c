from balance.games.guessing.fit.likelihood import Likelihood as Likelihood
from balance.games.guessing.fit.terms import MOST_GUESSERS as MOST_GUESSERS
