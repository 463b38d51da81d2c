from balance.games.guessing.analysis import ClueAnalysis as ClueAnalysis
from balance.games.guessing.analysis import WatchedClues as WatchedClues
from balance.games.guessing.scoring.uncertainty import rests_on_default as rests_on_default
from balance.games.guessing.wording import card_names as card_names
