"""`clues`: what one round of each card pays, and whether the card is sound."""

from balance.games.guessing.scoring.sample import simulate_rounds as simulate_rounds
from balance.games.guessing.scoring.score import CardScore as CardScore
from balance.games.guessing.scoring.score import disagree as disagree
from balance.games.guessing.scoring.score import score_cards as score_cards
