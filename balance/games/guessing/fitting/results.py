from balance.games.guessing.fit.records import FittedCard as FittedCard
from balance.games.guessing.fit.records import FittedClue as FittedClue
from balance.games.guessing.fit.records import Round as Round
from balance.games.guessing.fit.records import digest as digest
