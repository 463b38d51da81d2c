from balance.games.guessing.fit.playtest import Standing as Standing
from balance.games.guessing.fit.playtest import by_need as by_need
from balance.games.guessing.fit.playtest import check_round as check_round
from balance.games.guessing.fit.playtest import standing as standing
