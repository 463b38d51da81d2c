from balance.games.guessing.scoring.uncertainty import has_intervals as has_intervals
from balance.games.guessing.scoring.uncertainty import is_unrated as is_unrated
