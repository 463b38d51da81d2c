from balance.games.guessing.fit.estimate import blank_cards as blank_cards
from balance.games.guessing.fit.estimate import fit_rounds as fit_rounds
